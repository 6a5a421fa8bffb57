// Hashes and noise that are the same on every platform, which the standard library's distributions are not.
#pragma once

#include "core/math.hpp"

#include <cstdint>

namespace tarn {

/// SplitMix64's finaliser (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix_bits(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15ULL;
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

/// In [0, 1).
constexpr double hash_unit(std::uint64_t seed, std::int64_t a, std::int64_t b = 0) {
    const auto bits = mix_bits(mix_bits(seed + static_cast<std::uint64_t>(a) * 0x632be59bd9b4e019ULL) +
                               static_cast<std::uint64_t>(b));
    return static_cast<double>(bits >> 11U) * 0x1p-53;
}

/// Smooth, in [-1, 1], with features about 1 apart.
inline double value_noise(std::uint64_t seed, glm::dvec2 point) {
    const glm::dvec2 corner = glm::floor(point);
    const glm::dvec2 t = glm::smoothstep(0.0, 1.0, point - corner);
    const auto i = static_cast<std::int64_t>(corner.x);
    const auto j = static_cast<std::int64_t>(corner.y);
    const double north = glm::mix(hash_unit(seed, i, j), hash_unit(seed, i + 1, j), t.x);
    const double south = glm::mix(hash_unit(seed, i, j + 1), hash_unit(seed, i + 1, j + 1), t.x);
    return 2 * glm::mix(north, south, t.y) - 1;
}

} // namespace tarn
