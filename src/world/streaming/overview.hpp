// A sector's overview as it stays in memory: a block for each tile's square, whose values take only the bits
// that their range in the block needs. Open water and bare land then cost a few bytes a texel or less.
#pragma once

#include "world/tile.hpp"

#include <algorithm>

namespace tarn {

inline constexpr int block_cells = tile_cells / sector_tiles;
inline constexpr int block_side = block_cells + 1;
inline constexpr int sector_squares = sector_tiles * sector_tiles;

/// Of heights, or of distances along a ray. It is empty when low is above high.
struct Range {
    double low = 1;
    double high = 0;

    [[nodiscard]] bool empty() const { return !(low <= high); }
    [[nodiscard]] Range with(Range other) const {
        return empty()         ? other
               : other.empty() ? *this
                               : Range{std::min(low, other.low), std::max(high, other.high)};
    }
};

/// Levels and kinds are kept exactly, depth to 1/128 m, shore to 1/16 m, flow to 1/256 m/s, fetch to 0.1%.
class Overview {
public:
    Overview() = default;
    explicit Overview(const Tile& tile);

    /// `square` counts a sector's tiles by rows; column and row go from 0 to `block_cells`.
    [[nodiscard]] Texel at(int square, int column, int row) const;

    /// A cell's north-west, north-east, south-west and south-east corners.
    void corners(int square, int column, int row, std::array<Texel, 4>& out) const;

    [[nodiscard]] Range levels(int square) const {
        return {blocks_[square].lowest_level_m, blocks_[square].highest_level_m};
    }
    [[nodiscard]] std::size_t packed_bytes() const { return bits_.capacity(); }

    static constexpr std::size_t word_count = sizeof(Texel) / sizeof(std::uint32_t);

private:
    /// Word n of a texel is base[n] plus its next width[n] bits, moved up by shift[n].
    struct Block {
        std::array<std::uint32_t, word_count> base{};
        std::array<std::uint8_t, word_count> width{};
        std::array<std::uint8_t, word_count> shift{};
        std::uint16_t texel_bits = 0;
        std::uint32_t first_bit = 0;
        float lowest_level_m = 1;
        float highest_level_m = 0;
    };

    /// Fills `out` with one texel for each offset from `first_texel`.
    template <int... Offsets>
    void unpack(const Block& block, int first_texel, Texel* out) const;

    std::array<Block, sector_squares> blocks_{};
    std::vector<std::byte> bits_;
};

} // namespace tarn
