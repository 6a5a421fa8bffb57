// The splashes that are alive, and the records of them that shaders read.
#pragma once

#include "render/passes/splashes/splashes_shared.glsl"
#include <array>
#include <deque>
#include <functional>
#include <tarn/ripples.hpp>

namespace tarn::render {

using SplashRecords = std::array<SplashRecord, shown_splashes>;

/// How much of a place's height over the still water is the wave's that it lies on.
float lift_at(const Snapshot& world, DVec3 place, double time_s);

class LiveSplashes {
public:
    /// Each enters the simulation in the first step from `next_step` on that does not end before it.
    void add(const Snapshot& world, std::span<const Splash> splashes, std::int64_t next_step, double step_s);

    /// Forgets those that were over at `time_s`, and have entered the simulation.
    void retire(double time_s, std::int64_t next_step);

    /// Writes the nearest to `origin` of those that have begun and that `wanted` accepts, and returns their
    /// count. Steps are counted from `first_step`.
    int write(glm::dvec3 origin, double time_s, std::int64_t first_step,
              const std::function<bool(const SplashRecord&)>& wanted, SplashRecords& records) const;

private:
    struct Alive {
        Splash splash{};
        std::int64_t step = 0;
        std::int32_t seed = 0;
        float lift_m = 0;
    };

    std::deque<Alive> alive_;
    std::int32_t next_seed_ = 0;
};

} // namespace tarn::render
