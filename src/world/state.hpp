// What a Snapshot holds, and the lookup of a place in it.
#pragma once

#include "core/math.hpp"
#include "world/format.hpp"
#include "world/wave_bank.hpp"

#include <memory>
#include <optional>

namespace tarn {

inline constexpr std::int32_t absent = -1;

struct Sector {
    GridPlace place{};
    Tile overview{};
    std::vector<Triangle> mesh{};
    std::array<std::int32_t, std::size_t{sector_tiles} * sector_tiles> tiles{}; // into the index's, by rows
};

/// The part of a world that is always in memory.
struct Resident {
    FileIndex index{};
    std::vector<Sector> sectors{};
    GridPlace grid_first{};
    GridPlace grid_size{};
    std::vector<std::int32_t> grid{}; // into sectors, by rows
    std::optional<Texel> open_sea{};  // what lies off the terrain where there is no sector
    WaveBank waves{};

    [[nodiscard]] const Sector* sector_at(GridPlace place) const;

    /// A place in world space, in cells from the terrain's corner.
    [[nodiscard]] glm::dvec2 cells_of(glm::dvec2 place) const {
        return (place - to_glm(index.info.terrain_origin_m)) / index.info.cell_m;
    }
};

struct WorldState {
    std::shared_ptr<const Resident> resident;
    std::vector<std::shared_ptr<const Tile>> tiles; // as the index's; null when not loaded
};

/// The first `count` waves at a time, for positions measured from `origin`.
WaveTable waves_at(const WorldState& world, double time_s, glm::dvec2 origin, int count);
std::span<const WaterType> waters_of(const WorldState& world);

/// The finest tile in memory at a place, and the place in its cells.
struct TilePoint {
    const Tile* tile = nullptr;
    glm::vec2 cells{};
    bool awaits_tile = false;
    float texel_m = 1;
};

TilePoint locate(const WorldState& world, glm::dvec2 place);

/// The world between texels.
struct FieldSample {
    Texel texel{}; // its floats are bilinear; the rest is of the wettest corner
    float ground_weight = 0;
    bool awaits_tile = false;
    glm::vec2 offshore{}; // the gradient of shore_m
    float river_share = 0;

    [[nodiscard]] float depth_m() const { return texel.level_m - texel.bed_m; }
    [[nodiscard]] bool wet() const { return texel.body != no_body && texel.shore_m > 0 && depth_m() > 0; }
};

FieldSample sample_field(const WorldState& world, glm::dvec2 place);

} // namespace tarn
