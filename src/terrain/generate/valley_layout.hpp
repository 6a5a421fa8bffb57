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
    {1790, 1130}, {1806, 1205}, {1858, 1268}, {1884, 1345}, {1876, 1425}, {1908, 1500},
    {1975, 1552}, {2030, 1615}, {2046, 1700}, {2078, 1778}, {2122, 1845}, {2126, 1920},
    {2082, 1978}, {2018, 2018}, {1984, 2078}, {1996, 2145}, {2030, 2205}, {2026, 2268},
    {1978, 2316}, {1934, 2362}, {1926, 2420}, {1962, 2468}, {2020, 2492}, {2066, 2526},
    {2076, 2578}, {2046, 2622}, {2010, 2660}, {2002, 2712}, {2026, 2762}, {2048, 2820},
});

} // namespace tarn::valley
