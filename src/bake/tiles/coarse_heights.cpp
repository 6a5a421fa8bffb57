#include "bake/tiles/coarse_heights.hpp"

#include "bake/bodies/segments.hpp"

#include <tarn/query.hpp>

#include <algorithm>

namespace tarn {
namespace {

constexpr double reach_m = 6000;           // from the water; further land looks the same from all of it
constexpr double paged_reach_cells = 1024; // as each page of a paged terrain is a read from disk
constexpr double usual_cell_m = 16;
constexpr double fewest_samples = 64; // along the longer side, as is the next
constexpr double most_samples = 256;
constexpr double steps_a_cell = 32;
constexpr int block_side = 8; // of samples that are taken together, from the same pages

/// For each sector, the terrain within reach of it.
std::vector<Box> surroundings_of(const Terrain& terrain, const FileIndex& index) {
    const double margin_m = terrain.paged ? std::min(reach_m, paged_reach_cells * terrain.cell_m.x) : reach_m;
    const double sector_m = sector_cells * index.info.cell_m;
    const Box whole{to_glm(terrain.origin_m), to_glm(terrain.origin_m) + to_glm(terrain.size_m())};
    std::vector<Box> boxes;
    for (const SectorEntry& sector : index.sectors) {
        const glm::dvec2 corner = whole.low + sector_m * glm::dvec2(sector.place.column, sector.place.row);
        if (const Box box = Box{corner, corner + sector_m}.grown(margin_m); box.meets(whole)) {
            boxes.push_back({glm::max(box.low, whole.low), glm::min(box.high, whole.high)});
        }
    }
    return boxes;
}

} // namespace

HeightMap coarse_heights(const Terrain& terrain, const FileIndex& index) {
    const std::vector<Box> wanted = surroundings_of(terrain, index);
    if (wanted.empty() || index.info.bodies.empty()) {
        return {};
    }
    Box all;
    for (const Box& box : wanted) {
        all.add(box);
    }
    const glm::dvec2 size_m = all.high - all.low;
    const double side_m = std::max(size_m.x, size_m.y);
    const double cell_m = std::clamp(usual_cell_m, side_m / most_samples, side_m / fewest_samples);
    const glm::ivec2 size = glm::max(glm::round(size_m / cell_m), 1.0);
    const auto place_of = [&](glm::dvec2 cells) { return all.low + cells * cell_m; };

    // What lies under all the water is never mirrored above it.
    const auto floor_m =
        static_cast<float>(std::ranges::min(index.info.bodies, {}, &Body::lowest_level_m).lowest_level_m);
    std::vector<float> heights_m(static_cast<std::size_t>(size.x) * size.y, floor_m);
    const auto fill = [&](glm::ivec2 first, glm::ivec2 end) {
        const Box block{place_of(first), place_of(end)};
        if (std::ranges::none_of(wanted, [&](const Box& box) { return box.meets(block); })) {
            return;
        }
        for (int row = first.y; row < end.y; ++row) {
            for (int column = first.x; column < end.x; ++column) {
                const double height_m = terrain.height_at(to_api(place_of({column + 0.5, row + 0.5})));
                heights_m[row * size.x + column] =
                    std::max(floor_m, static_cast<float>(std::min(height_m, world_reach_m)));
            }
        }
    };
    for (int row = 0; row < size.y; row += block_side) {
        for (int column = 0; column < size.x; column += block_side) {
            fill({column, row}, glm::min(glm::ivec2(column, row) + block_side, size));
        }
    }
    HeightMap map{
        .origin_m = to_api(all.low), .cell_m = cell_m, .columns = static_cast<std::uint32_t>(size.x)};
    map.set_heights(heights_m, static_cast<float>(cell_m / steps_a_cell));
    return std::ranges::max(heights_m) > floor_m && map.makes_sense() ? map : HeightMap{};
}

} // namespace tarn
