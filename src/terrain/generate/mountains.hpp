// Mountains grown by erosion, coarse to fine.
#pragma once

#include "terrain/generate/erosion.hpp"

#include <span>

namespace tarn::erosion {

/// About [-1, 1]. Each octave is turned against the last, which hides the noise's lattice.
double fractal_noise(std::uint64_t seed, glm::dvec2 point, int octaves);

/// Height above the floor, eight times as fine as `foot_m`, which says how far each sample is beyond the foot
/// of the mountains. They stand highest around `massifs`.
Field grow_mountains(Field foot_m, std::span<const Xz> massifs, double summit_m, std::uint64_t seed,
                     const Tasks& tasks);

} // namespace tarn::erosion
