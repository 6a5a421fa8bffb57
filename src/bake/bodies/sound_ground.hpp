// An elevation model's faults that must not shape a river: stray samples, and heights that were rounded.
#pragma once

#include "bake/network/course.hpp"

#include <climits>

namespace tarn {

inline constexpr double stray_m = 0.5; // beyond all the ground around it
inline constexpr int widest_stray = 3; // samples

/// A terrain with its stray pits and spikes brought to the ground around them. For one thread.
class SoundGround {
public:
    explicit SoundGround(const Terrain& terrain) : terrain_(terrain) {}

    double height_at(glm::dvec2 place);

private:
    struct Sample {
        glm::ivec2 at{INT_MIN};
        double height_m = 0;
    };
    static constexpr int kept_side = 16;

    const Terrain& terrain_;
    std::array<Sample, std::size_t{kept_side} * kept_side> kept_{}; // those last asked for
};

/// Fills each short dip in a line's ground that lies far below all the ground before and after it, as a bad
/// row of samples or a wider pit does.
void fill_lone_dips(double terrain_cell_m, double spacing_m, std::span<Station> stations);

/// The step to which the heights were rounded, or 0.
double find_height_step_m(const Terrain& terrain);

/// Makes slopes of the terraces that rounding has left in a carved river's levels, which never rise. None is
/// raised.
void slope_terraces(double step_m, Course& course);

} // namespace tarn
