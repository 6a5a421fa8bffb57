#include "io/exports/river_room.hpp"

#include "world/state.hpp"

#include <algorithm>

namespace tarn::io {
namespace {

constexpr double kept_depth_share = 0.5;
constexpr double most_kept_depth_m = 0.25;
constexpr double coarser = 1.01; // beyond rounding

/// North-west, north-east, south-west and south-east.
using Corners = std::array<double, 4>;

/// Of each corner at a place in the unit square, for a cut along each diagonal.
std::array<Corners, 2> triangle_weights(glm::dvec2 at) {
    const auto [low, high] = std::minmax(at.x, at.y);
    const double beyond = std::max(at.x + at.y - 1, 0.0);
    return {Corners{1 - high, at.x - low, at.y - low, low},
            Corners{1 - at.x - at.y + beyond, at.x - beyond, at.y - beyond, beyond}};
}

/// The height at which to cut off the corners, so that their weighted mean is at most `target_m`.
double ceiling_for(const Corners& heights_m, const Corners& weights, double target_m) {
    // The mean is the least of these sums, over every choice of the corners to cut.
    double ceiling_m = target_m;
    for (const double kept_up_to_m : heights_m) {
        double kept_m = 0;
        double cut_weight = 0;
        for (std::size_t corner = 0; corner < heights_m.size(); ++corner) {
            const bool is_kept = heights_m[corner] <= kept_up_to_m;
            kept_m += is_kept ? weights[corner] * heights_m[corner] : 0;
            cut_weight += is_kept ? 0 : weights[corner];
        }
        if (cut_weight > 0) {
            ceiling_m = std::max(ceiling_m, (target_m - kept_m) / cut_weight);
        } else if (kept_m <= target_m) {
            return HUGE_VAL;
        }
    }
    return ceiling_m;
}

class Room {
public:
    Room(const WorldInfo& info, const Terrain* terrain, const Exported& grid, PixelBlock block,
         std::span<float> heights_m)
        : info_(info), grid_(grid), block_(block), heights_m_(heights_m),
          sampled_m_(heights_m.begin(), heights_m.end()) {
        const double pixel_m = std::max(grid.cell_m.x, grid.cell_m.z);
        // A grid as fine as the bake's keeps its banks, and one as fine as the terrain's its uncarved ground.
        least_shore_m_ = pixel_m > coarser * info.cell_m ? 0 : info.cell_m;
        lowers_uncarved_ = terrain != nullptr && (grid.cell_m.x > coarser * terrain->cell_m.x ||
                                                  grid.cell_m.z > coarser * terrain->cell_m.z);
    }

    [[nodiscard]] bool meets(GridPlace sector) const {
        const glm::ivec2 first = glm::ivec2(sector.column, sector.row) * sector_cells;
        return glm::all(glm::lessThan(pixel_of(first), glm::dvec2(block_.first + block_.size))) &&
               glm::all(glm::greaterThan(pixel_of(first + sector_cells), glm::dvec2(block_.first)));
    }

    void clear(const Tile& tile, GridPlace place) {
        for (int row = 0; row < tile_cells; ++row) {
            for (int column = 0; column < tile_cells; ++column) {
                const Texel& texel = tile.at(column, row);
                if (texel.body != no_body && texel.shore_m > least_shore_m_ && texel.level_m > texel.bed_m &&
                    info_.bodies[texel.body].kind == BodyKind::river &&
                    (texel.ground_weight > 0 || lowers_uncarved_)) {
                    clear(texel, glm::ivec2(place.column, place.row) * tile_cells + glm::ivec2(column, row));
                }
            }
        }
    }

private:
    [[nodiscard]] glm::dvec2 pixel_of(glm::ivec2 cells) const {
        const glm::dvec2 place = to_glm(info_.terrain_origin_m) + glm::dvec2(cells) * info_.cell_m;
        return (place - to_glm(grid_.origin_m)) / to_glm(grid_.cell_m) - 0.5;
    }

    void clear(const Texel& texel, glm::ivec2 cells) {
        const glm::dvec2 pixel = pixel_of(cells);
        const glm::dvec2 square = glm::floor(pixel) - glm::dvec2(block_.first);
        if (std::min(square.x, square.y) < 0 || square.x + 1 >= block_.size.x ||
            square.y + 1 >= block_.size.y) {
            return;
        }
        const auto first = static_cast<std::size_t>(square.y * block_.size.x + square.x);
        const std::array indices{first, first + 1, first + block_.size.x, first + block_.size.x + 1};
        Corners corners_m{};
        std::ranges::transform(indices, corners_m.begin(), [&](std::size_t at) { return sampled_m_[at]; });
        if (std::ranges::any_of(corners_m, [](double height_m) { return std::isnan(height_m); })) {
            return;
        }
        const double target_m =
            texel.level_m - std::min(kept_depth_share * (texel.level_m - texel.bed_m), most_kept_depth_m);
        for (const Corners& weights : triangle_weights(glm::fract(pixel))) {
            const auto ceiling_m = static_cast<float>(ceiling_for(corners_m, weights, target_m));
            for (std::size_t corner = 0; corner < indices.size(); ++corner) {
                if (weights[corner] > 0) {
                    heights_m_[indices[corner]] = std::min(heights_m_[indices[corner]], ceiling_m);
                }
            }
        }
    }

    const WorldInfo& info_;
    const Exported& grid_;
    PixelBlock block_;
    std::span<float> heights_m_;
    std::vector<float> sampled_m_; // so that the order of the places does not matter
    double least_shore_m_ = 0;
    bool lowers_uncarved_ = false;
};

} // namespace

Result<void> make_room_for_rivers(World& world, const Terrain* terrain, const Exported& grid,
                                  PixelBlock block, std::span<float> heights_m, const Tasks& tasks) {
    const Snapshot start = world.snapshot();
    const Resident& resident = *start.state().resident;
    Room room(start.info(), terrain, grid, block, heights_m);
    for (const Sector& sector : resident.sectors) {
        if (!room.meets(sector.place)) {
            continue;
        }
        TARN_ASSIGN(const Snapshot loaded, load_sector(world, sector.place, tasks));
        for (const std::int32_t tile : sector.tiles) {
            if (tile != absent) {
                room.clear(*loaded.state().tiles[tile], resident.index.tiles[tile].place);
            }
        }
    }
    return {};
}

} // namespace tarn::io
