#include "world/height_map.hpp"

#include <tarn/query.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace tarn {

bool HeightMap::makes_sense() const {
    const auto modest = [](double value) { return std::abs(value) <= world_reach_m; }; // false for a NaN
    constexpr double least_cell_m = 1e-3;
    return columns >= 1 && columns <= most_a_side && rises.size() % columns == 0 && rows() <= most_a_side &&
           cell_m >= least_cell_m && step_m > 0 && modest(cell_m) && modest(step_m) && modest(lowest_m) &&
           modest(origin_m.x) && modest(origin_m.z);
}

void HeightMap::set_heights(std::span<const float> heights_m, float finest_step_m) {
    const auto [low_m, high_m] = std::ranges::minmax(heights_m);
    lowest_m = low_m;
    step_m = std::max(finest_step_m, (high_m - low_m) / std::numeric_limits<std::uint16_t>::max());
    rises.clear();
    long before = 0;
    for (const float height_m : heights_m) {
        const long steps = std::lround((height_m - lowest_m) / step_m);
        rises.push_back(static_cast<std::uint16_t>(steps - std::exchange(before, steps)));
    }
}

std::vector<float> HeightMap::heights_m() const {
    std::vector<float> heights;
    heights.reserve(rises.size());
    std::uint16_t steps = 0;
    for (const std::uint16_t rise : rises) {
        steps += rise;
        heights.push_back(lowest_m + step_m * static_cast<float>(steps));
    }
    return heights;
}

} // namespace tarn
