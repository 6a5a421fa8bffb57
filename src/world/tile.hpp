// What a world is made of. A tile covers 64 cells a side. A sector covers 8 by 8 tiles, and holds their
// surface mesh and an overview, which is a tile with cells eight times as large.
#pragma once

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
    std::uint16_t water = 0;        // of the lake or sea here, or else as river_water
    std::uint16_t river_water = 0;  // of the river here, or else as water
    std::uint8_t river_share = 0;   // of 255
    std::uint8_t ground_weight = 0; // of 255; see GroundSample
    std::uint8_t white_water = 0;   // of 255: how much rapids, falls and eddies churn it
    BedMaterial bed = BedMaterial::none;
    std::uint16_t unused = 0;
};
static_assert(sizeof(Texel) == 36);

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

} // namespace tarn
