// What a world is made of. A tile covers 64 cells a side. A sector covers 8 by 8 tiles, and holds their
// surface mesh and an overview, which is a tile with cells eight times as large.
#pragma once

#include "core/math.hpp"

#include <tarn/query.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace tarn {

inline constexpr int tile_cells = 64;
inline constexpr int tile_side = tile_cells + 1; // neighbours repeat an edge, so a lookup needs one tile
inline constexpr int sector_tiles = 8;
inline constexpr int sector_cells = sector_tiles * tile_cells;

/// The world at one corner of a cell. On land near water, the water's values are those of the nearest body.
struct Texel {
    float level_m = 0;
    float bed_m = 0;
    float shore_m = -shore_reach_m; // positive in water
    float fetch_m = 1;              // open water upwind
    float flow_x_mps = 0;
    float flow_z_mps = 0;
    std::uint16_t body = no_body;
    std::uint16_t water = 0;        // two that blend: first that of a lake, the sea or a receiving river
    std::uint16_t river_water = 0;  // and then that of a river, or of whatever else mixes with it
    std::uint8_t river_share = 0;   // of 255
    std::uint8_t ground_weight = 0; // of 255; see GroundSample
    std::uint8_t white_water = 0;   // of 255: how much rapids, falls and eddies churn it
    BedMaterial bed = BedMaterial::none;
    std::int8_t wave_gain = 0;     // painted: the waves' height is 1 + this / wave_gain_steps times their own
    std::uint8_t paint = 0;        // the flags below, over six bits of foam
    std::int8_t standing_real = 0; // of standing_steps; see standing_waves.glsl
    std::int8_t standing_imaginary = 0;
    std::uint8_t churn = 0; // of 255; see heave.glsl
    std::uint8_t lace = 0;  // of 255: how much old foam the current has brought

    static constexpr float standing_steps = 200; // a metre
    static constexpr float wave_gain_steps = 32;
    static constexpr std::uint8_t has_painted_water = 0x40; // the greater of its two, and not its body's
    static constexpr std::uint8_t at_cut_edge = 0x80; // the water stays out, although the ground may be lower
    static constexpr int foam_steps = 31;

    /// Above 0, the least that there is. Below, the share of the water's own that is cleared.
    [[nodiscard]] float painted_foam() const {
        return static_cast<float>((paint & 0x1F) - (paint & 0x20)) / foam_steps;
    }
    void paint_foam(int steps) { paint = static_cast<std::uint8_t>((paint & 0xC0) | (steps & 0x3F)); }

    [[nodiscard]] glm::vec2 standing_wave() const {
        return glm::vec2(standing_real, standing_imaginary) / standing_steps;
    }
    void scale_standing_wave(float share) {
        standing_real = static_cast<std::int8_t>(share * static_cast<float>(standing_real));
        standing_imaginary = static_cast<std::int8_t>(share * static_cast<float>(standing_imaginary));
    }

    [[nodiscard]] std::uint16_t greater_water() const { return river_share > 127 ? river_water : water; }
};
static_assert(sizeof(Texel) == 40);

struct Tile {
    std::array<Texel, std::size_t{tile_side} * tile_side> texels{};
    // The range of level_m where there is a body. Empty, lowest above highest, when there is none.
    float lowest_level_m = 1;
    float highest_level_m = 0;

    Texel& at(int column, int row) { return texels[row * tile_side + column]; }
    [[nodiscard]] const Texel& at(int column, int row) const { return texels[row * tile_side + column]; }
};

/// In cells from the terrain's corner, so that meshes meet exactly however far out they lie.
struct MeshVertex {
    std::int32_t column = 0;
    std::int32_t row = 0;
    float level_m = 0;
};
using Triangle = std::array<MeshVertex, 3>;

/// Of a tile or a sector, counted from the terrain's corner.
struct GridPlace {
    std::int32_t column = 0;
    std::int32_t row = 0;

    auto operator<=>(const GridPlace&) const = default;
};

/// In cells from the terrain's corner. Both ends are included.
struct CellBox {
    glm::ivec2 low{0};
    glm::ivec2 high{-1};

    [[nodiscard]] bool empty() const { return low.x > high.x || low.y > high.y; }
    [[nodiscard]] CellBox within(const CellBox& other) const {
        return {glm::max(low, other.low), glm::min(high, other.high)};
    }
    [[nodiscard]] CellBox with(glm::ivec2 cell) const {
        return empty() ? CellBox{cell, cell} : CellBox{glm::min(low, cell), glm::max(high, cell)};
    }
    [[nodiscard]] CellBox counted_in(int size) const {
        return {{floor_div(low.x, size), floor_div(low.y, size)},
                {floor_div(high.x, size), floor_div(high.y, size)}};
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int row = low.y; row <= high.y; ++row) {
            for (int column = low.x; column <= high.x; ++column) {
                visit(glm::ivec2(column, row));
            }
        }
    }
};

} // namespace tarn
