// An image layer's values, a strip of rows at a time, read through the queries that gameplay uses.
#pragma once

#include "core/math.hpp"
#include "core/try.hpp"
#include "io/images/image_writers.hpp"
#include "world/streaming/overview.hpp"

#include <tarn/export.hpp>
#include <tarn/query.hpp>

#include <map>

namespace tarn::io {

inline constexpr double loaded_cells = 2048; // the tiles of one such square are in memory at once

inline constexpr Range no_values{HUGE_VAL, -HUGE_VAL};

std::vector<BandLabel> bands_of(Layer layer);

/// Loads that sector's tiles, in place of all others.
Result<Snapshot> load_sector(World& world, GridPlace sector, const Tasks& tasks);

/// Some of a grid's pixels.
struct PixelBlock {
    glm::ivec2 first{0};
    glm::ivec2 size{0};
};

class Sampler {
public:
    /// Its image has the size of `grid`, and starts at that pixel of it.
    Sampler(World& world, const Terrain* terrain, Layer layer, const Exported& grid, glm::ivec2 first_pixel,
            const Tasks& tasks)
        : world_(world), terrain_(terrain), layer_(layer), grid_(grid), first_pixel_(first_pixel),
          tasks_(tasks), bands_(bands_of(layer).size()) {}

    /// Samples all, for `range`. The strips that there is no room to keep are sampled again.
    Result<void> measure();

    /// The lowest and the highest value of any band so far.
    [[nodiscard]] Range range() const { return range_; }

    Strips floats();

    /// `encode` turns the bands of one pixel into an array of codes.
    template <class Encode>
    Strips codes(Encode encode) {
        using Pixel = decltype(encode(std::span<const float>()));
        return {grid_.columns, grid_.rows, std::tuple_size_v<Pixel>, sample_type<typename Pixel::value_type>,
                [this, encode, source = floats(), pixels = std::vector<Pixel>()](
                    int top, int count) mutable -> Result<std::span<const std::byte>> {
                    TARN_TRY(source.read(top, count));
                    pixels.resize(values_.size() / bands_);
                    for (std::size_t index = 0; index < pixels.size(); ++index) {
                        pixels[index] = encode(std::span(values_).subspan(index * bands_, bands_));
                    }
                    return std::as_bytes(std::span(pixels));
                }};
    }

private:
    Result<void> sample_strip(int top, int rows);
    Result<void> sample_terrain(PixelBlock block);
    Result<void> sample_block(PixelBlock block);
    Result<void> sample_row(const Snapshot& world, glm::ivec2 first, std::span<float> values) const;
    [[nodiscard]] Xz place_of(glm::dvec2 pixel) const;
    [[nodiscard]] std::array<float, 3> pixel(const Snapshot& world, Xz place, const SurfaceSample& water,
                                             const GroundSample& ground, const FloodSample& flood) const;

    World& world_;
    const Terrain* terrain_;
    Layer layer_;
    const Exported& grid_;
    glm::ivec2 first_pixel_;
    const Tasks& tasks_;
    std::size_t bands_;
    std::vector<float> values_;              // of a strip: by rows, with the bands of a pixel side by side
    std::map<int, std::vector<float>> kept_; // by top row
    Range range_ = no_values;
};

} // namespace tarn::io
