// The level of a river along its length.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace tarn {

struct ProfilePoint {
    double distance_m = 0; // from the source
    double wanted_m = 0;   // the level that the terrain here suggests
    double width_m = 0;
    std::optional<double> fixed_m{}; // the level of other water that the river runs through here
};

/// Levels that never rise downstream, cut through whatever the terrain puts in the way, and meet other water
/// without a step. The fixed levels must not rise downstream either.
std::vector<double> river_levels(std::span<const ProfilePoint> points);

} // namespace tarn
