// What the generated valley keeps for every seed. scenes/valley.toml repeats these numbers.
#pragma once

#include <tarn/vectors.hpp>

#include <array>

namespace tarn::valley {

inline constexpr double lake_level_m = 1200;

/// A closed spline round the flat of the basin, clockwise on a map from the river's mouth.
inline constexpr auto shore = std::to_array<Xz>({
    {2040, 2790}, {2105, 2782}, {2170, 2752}, {2240, 2775}, {2272, 2845}, {2335, 2905},
    {2372, 2990}, {2338, 3058}, {2262, 3072}, {2208, 3105}, {2240, 3160}, {2292, 3215},
    {2268, 3300}, {2175, 3345}, {2075, 3322}, {1985, 3352}, {1895, 3305}, {1868, 3215},
    {1800, 3150}, {1768, 3055}, {1815, 2978}, {1872, 2925}, {1890, 2842}, {1958, 2796},
});

/// An open spline along the floor's lowest line, upstream first. The last point is in the lake.
inline constexpr auto course = std::to_array<Xz>({
    {1790, 1130}, {1815, 1210}, {1880, 1275}, {1895, 1360}, {1868, 1440}, {1905, 1520}, {1990, 1565},
    {2050, 1635}, {2045, 1720}, {2075, 1795}, {2135, 1860}, {2130, 1945}, {2060, 2000}, {1990, 2050},
    {1975, 2125}, {2020, 2190}, {2035, 2255}, {1985, 2315}, {1925, 2365}, {1920, 2435}, {1980, 2485},
    {2052, 2520}, {2075, 2580}, {2035, 2635}, {2005, 2690}, {2022, 2750}, {2048, 2820},
});

} // namespace tarn::valley
