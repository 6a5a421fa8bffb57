// One set of waves serves a whole world. Each place weights them by its own fetch, depth and current.
#pragma once

#include "core/math.hpp"

#include <tarn/water_types.hpp>

#include <cmath>
#include <span>

namespace tarn {

#include "world/waves/wave_table.glsl"

class WaveBank {
public:
    WaveBank() = default;
    WaveBank(const Wind& wind, double longest_fetch_m, std::span<const WaterType> waters);

    /// The first `count` waves at a time, for positions from `origin`. Phases are reduced in doubles.
    [[nodiscard]] WaveTable at(double time_s, glm::dvec2 origin, int count) const;

private:
    WaveTable table_{};
};

/// While one wind gives way to another, each wave fades out and its successor in at a time of its own.
WaveTable blend_waves(const WaveTable& from, const WaveTable& to, float share);

/// A look's speed, as the waves can follow it.
inline double stepped_speed(float speed) {
    return std::round(double{speed} * speed_steps) / speed_steps;
}

} // namespace tarn
