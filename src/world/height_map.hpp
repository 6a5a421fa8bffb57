// The terrain around the water, coarsely. It tells a reflected ray how far off the land is.
#pragma once

#include <tarn/vectors.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace tarn {

/// Sample (i, j) stands at origin + (i + 1/2, j + 1/2) cells, in rows from north to south.
struct HeightMap {
    static constexpr std::uint32_t most_a_side = 1024;

    Xz origin_m{};
    double cell_m = 1;
    float lowest_m = 0;
    float step_m = 1;
    std::uint32_t columns = 1;
    std::vector<std::uint16_t> rises{}; // steps over the sample before, modulo 2^16, as these pack well

    [[nodiscard]] bool empty() const { return rises.empty(); }
    [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(rises.size() / columns); }
    [[nodiscard]] bool makes_sense() const;

    /// Rounds to steps of at least `finest_step_m`. There must be a height.
    void set_heights(std::span<const float> heights_m, float finest_step_m);
    [[nodiscard]] std::vector<float> heights_m() const;
};

} // namespace tarn
