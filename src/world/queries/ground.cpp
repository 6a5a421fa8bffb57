#include <tarn/ground.hpp>

#include "core/try.hpp"
#include "world/queries/cursor.hpp"
#include "world/queries/query_checks.hpp"

#include <algorithm>

namespace tarn {
namespace {

/// A rectangle of world space, in tiles from the terrain's corner.
struct TileRectangle {
    TileRectangle(const Resident& resident, Xz lowest, Xz highest)
        : first(resident.cells_of(to_glm(lowest)) / double{tile_cells}),
          last(resident.cells_of(to_glm(highest)) / double{tile_cells}) {}

    /// `place` counts squares of `size` tiles.
    [[nodiscard]] bool meets(GridPlace place, int size) const {
        const glm::dvec2 corner = glm::dvec2(place.column, place.row) * static_cast<double>(size);
        return corner.x <= last.x && corner.y <= last.y && corner.x + size >= first.x &&
               corner.y + size >= first.y;
    }

    glm::dvec2 first;
    glm::dvec2 last;
};

bool is_carved(const Overview& overview, int square) {
    for (int texel = 0; texel < block_side * block_side; ++texel) {
        if (overview.at(square, texel % block_side, texel / block_side).ground_weight > 0) {
            return true;
        }
    }
    return false;
}

/// Those whose ground a game has changed, ascending.
std::span<const GridPlace> reshaped_squares(const WorldState& world) {
    return world.live.ground ? std::span(world.live.ground->places) : std::span<const GridPlace>();
}

} // namespace

Result<void> sample_ground(const Snapshot& world, std::span<const Xz> points, std::span<GroundSample> out) {
    TARN_TRY(check_query(points.size(), out.size()));
    FieldCursor cursor(world.state());
    for (std::size_t at = 0; at < points.size(); ++at) {
        cursor.seek(points, at);
        const FieldSample field = cursor.field();
        out[at] = {field.texel.bed_m, field.ground_weight, field.texel.level_m, field.texel.shore_m,
                   field.texel.bed};
    }
    return {};
}

Result<PatchReport> sample_ground_patch(const Snapshot& world, const GroundPatch& patch,
                                        std::span<float> heights_m, std::span<float> weights) {
    TARN_TRY(
        check_query(std::size_t{patch.columns} * patch.rows, std::min(heights_m.size(), weights.size())));
    if (!(patch.spacing_m > 0 && std::isfinite(patch.spacing_m))) {
        return Error{fmt::format("is {}, must be greater than 0", patch.spacing_m), "", 0, "patch.spacing_m"};
    }
    if (!std::isfinite(patch.origin.x + patch.origin.z)) {
        return Error{"must be finite", "", 0, "patch.origin"};
    }
    FieldCursor cursor(world.state());
    PatchReport report;
    for (std::size_t row = 0, at = 0; row < patch.rows; ++row) {
        for (std::size_t column = 0; column < patch.columns; ++column, ++at) {
            cursor.seek(to_glm(patch.origin) + glm::dvec2(column, row) * patch.spacing_m);
            const FieldSample field = cursor.field();
            heights_m[at] = field.texel.bed_m;
            weights[at] = field.ground_weight;
            report = {report.carved || field.ground_weight > 0, report.complete && !field.awaits_tile};
        }
    }
    return report;
}

std::vector<GroundPatch> carved_patches(const Snapshot& world, Xz lowest, Xz highest) {
    const Resident& resident = *world.state().resident;
    const WorldInfo& info = world.info();
    const TileRectangle wanted(resident, lowest, highest);
    const std::span<const GridPlace> reshaped = reshaped_squares(world.state());
    std::vector<GroundPatch> patches;
    const auto add = [&](GridPlace place, bool is_fine) {
        const glm::dvec2 corner = glm::dvec2(place.column, place.row) * (tile_cells * info.cell_m);
        const std::uint32_t side = is_fine ? tile_side : block_side;
        patches.push_back({to_api(to_glm(info.terrain_origin_m) + corner),
                           info.cell_m * (is_fine ? 1 : sector_tiles), side, side});
    };
    for (const Sector& sector : resident.sectors) {
        for (int square = 0; square < sector_squares && wanted.meets(sector.place, sector_tiles); ++square) {
            const GridPlace place{sector.place.column * sector_tiles + square % sector_tiles,
                                  sector.place.row * sector_tiles + square / sector_tiles};
            const bool has_tile = sector.tiles[square] != absent;
            if (wanted.meets(place, 1) && !std::ranges::binary_search(reshaped, place) &&
                (has_tile || is_carved(sector.overview, square))) {
                add(place, has_tile);
            }
        }
    }
    for (const GridPlace place : reshaped) {
        if (wanted.meets(place, 1)) {
            add(place, true);
        }
    }
    return patches;
}

bool near_shore(const Snapshot& world, Xz lowest, Xz highest) {
    const Resident& resident = *world.state().resident;
    const TileRectangle wanted(resident, lowest, highest);
    const auto is_wanted = [&](GridPlace place) { return wanted.meets(place, 1); };
    return std::ranges::any_of(reshaped_squares(world.state()), is_wanted) ||
           std::ranges::any_of(resident.sectors, [&](const Sector& sector) {
               return wanted.meets(sector.place, sector_tiles) &&
                      std::ranges::any_of(sector.tiles, [&](std::int32_t tile) {
                          return tile != absent && is_wanted(resident.index.tiles[tile].place);
                      });
           });
}

} // namespace tarn
