#include <tarn/bake.hpp>

#include "bake/field.hpp"
#include "bake/surface_mesh.hpp"
#include "core/try.hpp"
#include "world/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <map>

namespace tarn {
namespace {

using Shapes = std::vector<std::unique_ptr<Shape>>;

constexpr std::size_t most_sectors = 10'000; // their overviews, always in memory, then take 1.4 GB
constexpr std::size_t sectors_between_reports = 8;
constexpr int tiles_in_sector = sector_tiles * sector_tiles;

struct SectorPlan {
    std::bitset<tiles_in_sector> detailed{};
    std::vector<std::uint16_t> nearby{};
};
using Plan = std::map<GridPlace, SectorPlan>;

/// What one square of a sector holds: a tile, open water, or nothing.
struct Square {
    std::vector<std::byte> packed{};
    std::vector<Triangle> mesh{};
    std::map<std::uint16_t, double> areas_m2{};
    float longest_fetch_m = 0;
};

Error too_large(const Scene& scene, std::string_view what, std::size_t most) {
    return scene.bake_source.error(
        "cell_m", fmt::format("is {} m, at which this scene needs more than {} {}; use a larger cell",
                              scene.bake_cell_m, most, what));
}

/// Refuses what is plainly too large before any work is spent on it.
Result<void> check_size(const Scene& scene) {
    const Xz size = scene.terrain.size_m();
    const double sector_m = sector_cells * scene.bake_cell_m;
    if (std::max(size.x, size.z) / sector_m > most_sectors_a_side) {
        return too_large(scene, "sectors a side", most_sectors_a_side);
    }
    if (scene.ocean && size.x * size.z / (sector_m * sector_m) > most_sectors) {
        return too_large(scene, "sectors", most_sectors);
    }
    double length_m = 0;
    const auto measure = [&](const std::vector<Xz>& line) {
        for (std::size_t at = 1; at < line.size(); ++at) {
            length_m += glm::distance(to_glm(line[at - 1]), to_glm(line[at]));
        }
    };
    std::ranges::for_each(scene.lakes, measure, &Lake::shore);
    std::ranges::for_each(scene.rivers, measure, &River::points);
    if (length_m / (tile_cells * scene.bake_cell_m) > most_tiles) {
        return too_large(scene, "tiles", most_tiles);
    }
    return {};
}

Result<Shapes> make_shapes(const Scene& scene, const BakeGround& ground, const Tasks& tasks,
                           WorldInfo& info) {
    Shapes shapes(scene.lakes.size());
    std::vector<std::string_view> waters;
    tasks.run(shapes.size(), [&](std::size_t lake) { shapes[lake] = make_lake(ground, scene.lakes[lake]); });
    std::ranges::transform(scene.lakes, std::back_inserter(waters), &Lake::water);
    if (scene.ocean) {
        shapes.push_back(make_sea(ground, *scene.ocean));
        waters.emplace_back(scene.ocean->water);
    }
    TARN_ASSIGN(Shapes rivers, make_rivers(ground, scene.rivers, shapes));
    std::ranges::move(rivers, std::back_inserter(shapes));
    std::ranges::transform(scene.rivers, std::back_inserter(waters), &River::water);
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        const auto known = std::ranges::find(info.waters, waters[at], &WaterType::name);
        shapes[at]->body.water = static_cast<std::uint16_t>(known - info.waters.begin());
        if (known == info.waters.end()) {
            info.waters.push_back(*find_water_type(waters[at]));
        }
        info.bodies.push_back(shapes[at]->body);
    }
    return shapes;
}

Result<Plan> plan_sectors(const Scene& scene, const BakeGround& ground, const Shapes& shapes) {
    Plan plan;
    std::size_t tile_count = 0;
    const auto mark = [&](std::uint16_t shape, Box box, bool detailed) {
        const Box limit =
            ground.bounds().grown(shapes[shape]->body.kind == BodyKind::ocean ? sea_margin_m : ground.cell_m);
        box = {glm::max(box.low, limit.low), glm::min(box.high, limit.high)};
        if (box.low.x > box.high.x || box.low.y > box.high.y) {
            return;
        }
        const auto tile_of = [&](glm::dvec2 place) {
            return glm::ivec2(glm::floor((place - ground.bounds().low) / (tile_cells * ground.cell_m)));
        };
        const glm::ivec2 first = tile_of(box.low);
        const glm::ivec2 last = tile_of(box.high);
        for (int row = floor_div(first.y, sector_tiles); row <= floor_div(last.y, sector_tiles); ++row) {
            for (int column = floor_div(first.x, sector_tiles);
                 column <= floor_div(last.x, sector_tiles) && plan.size() <= most_sectors; ++column) {
                SectorPlan& sector = plan[{column, row}];
                if (sector.nearby.empty() || sector.nearby.back() != shape) {
                    sector.nearby.push_back(shape);
                }
                const glm::ivec2 corner = glm::ivec2(column, row) * sector_tiles;
                const glm::ivec2 from = glm::max(first - corner, 0);
                const glm::ivec2 to = glm::min(last - corner, sector_tiles - 1);
                for (int j = from.y; detailed && j <= to.y; ++j) {
                    for (int i = from.x; i <= to.x; ++i) {
                        tile_count += sector.detailed[j * sector_tiles + i] ? 0 : 1;
                        sector.detailed.set(j * sector_tiles + i);
                    }
                }
            }
        }
    };
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        const auto shape = static_cast<std::uint16_t>(at);
        mark(shape, shapes[at]->open_water(), false);
        shapes[at]->detailed_parts([&](const Box& box) { mark(shape, box, true); });
    }
    if (plan.size() > most_sectors) {
        return too_large(scene, "sectors", most_sectors);
    }
    if (tile_count > most_tiles) {
        return too_large(scene, "tiles", most_tiles);
    }
    return plan;
}

bool has_water(const Tile& tile) {
    return std::ranges::any_of(tile.texels, [](const Texel& texel) { return texel.body != no_body; });
}

/// Adds up the wet texels of a square of `side` from `first`. `corner` is the tile's, and `step` its cell, in
/// cells.
void tally(const BakeGround& ground, const Tile& tile, glm::ivec2 corner, int step, glm::ivec2 first,
           int side, Square& square) {
    const double texel_m = step * ground.cell_m;
    const glm::dvec2 size = to_glm(ground.terrain.size_m());
    for (int row = first.y; row < first.y + side; ++row) {
        for (int column = first.x; column < first.x + side; ++column) {
            const Texel& texel = tile.at(column, row);
            if (texel.shore_m > 0 && texel.level_m > texel.bed_m) {
                const glm::dvec2 middle = glm::dvec2(corner + glm::ivec2(column, row) * step) * ground.cell_m;
                const glm::dvec2 on_terrain =
                    glm::max(glm::min(middle + texel_m / 2, size) - glm::max(middle - texel_m / 2, 0.0), 0.0);
                square.areas_m2[texel.body] += on_terrain.x * on_terrain.y;
                square.longest_fetch_m = std::max(square.longest_fetch_m, texel.fetch_m);
            }
        }
    }
}

struct SectorWork {
    GridPlace place;
    const SectorPlan* plan = nullptr;
    std::unique_ptr<Tile> overview = std::make_unique<Tile>();
    std::array<Square, tiles_in_sector> squares{};

    [[nodiscard]] glm::ivec2 corner() const { return glm::ivec2(place.column, place.row) * sector_cells; }
    [[nodiscard]] GridPlace tile_place(int square) const {
        return {place.column * sector_tiles + square % sector_tiles,
                place.row * sector_tiles + square / sector_tiles};
    }
};

void bake_square(const BakeGround& ground, const Shapes& shapes, SectorWork& sector, int number) {
    Square& square = sector.squares[number];
    const GridPlace place = sector.tile_place(number);
    if (sector.plan->detailed[number]) {
        const auto tile = std::make_unique<Tile>();
        const glm::ivec2 corner = glm::ivec2(place.column, place.row) * tile_cells;
        Field(ground, shapes, sector.plan->nearby).fill(*tile, corner, 1);
        if (has_water(*tile)) {
            square.packed = pack_tile(*tile);
            add_tile_mesh(*tile, place, ground.cell_m, square.mesh);
            tally(ground, *tile, corner, 1, {0, 0}, tile_cells, square);
        }
        return;
    }
    constexpr int side = tile_cells / sector_tiles;
    const glm::ivec2 first = glm::ivec2(number % sector_tiles, number / sector_tiles) * side;
    if (const Texel& middle = sector.overview->at(first.x + side / 2, first.y + side / 2);
        middle.shore_m > 0) {
        add_open_water_mesh(place, middle.level_m, square.mesh);
        tally(ground, *sector.overview, sector.corner(), sector_tiles, first, side, square);
    }
}

void write_sector(const SectorWork& sector, FileWriter& file, FileIndex& index) {
    std::vector<Triangle> mesh;
    const std::size_t tiles_before = index.tiles.size();
    for (int number = 0; const Square& square : sector.squares) {
        if (!square.packed.empty()) {
            index.tiles.push_back({sector.tile_place(number), file.append(square.packed)});
        }
        mesh.insert(mesh.end(), square.mesh.begin(), square.mesh.end());
        for (const auto& [body, area_m2] : square.areas_m2) {
            index.info.bodies[body].area_m2 += area_m2;
        }
        index.longest_fetch_m = std::max<double>(index.longest_fetch_m, square.longest_fetch_m);
        ++number;
    }
    if (index.tiles.size() > tiles_before || !mesh.empty()) {
        index.sectors.push_back(
            {sector.place, file.append(pack_tile(*sector.overview)), file.append(pack_mesh(mesh))});
    }
}

} // namespace

Result<std::vector<std::byte>> bake(const Scene& scene, const Tasks& tasks, const BakeDesc& /*desc*/) {
    TARN_TRY(validate(scene));
    TARN_TRY(check_size(scene));
    const BakeGround ground{scene.terrain, scene.bake_cell_m, scene.wind};
    FileIndex index{.info = {.cell_m = scene.bake_cell_m,
                             .terrain_origin_m = scene.terrain.origin_m,
                             .terrain_size_m = scene.terrain.size_m(),
                             .map = scene.terrain.map,
                             .wind = scene.wind},
                    .open_sea_depth_m = open_sea_depth_m,
                    .longest_fetch_m = scene.ocean ? scene.wind.fetch_m : 1};
    tasks.report("Baking", 0);
    TARN_ASSIGN(const Shapes shapes, make_shapes(scene, ground, tasks, index.info));
    TARN_ASSIGN(const Plan plan, plan_sectors(scene, ground, shapes));

    FileWriter file;
    std::size_t done = 0;
    for (auto next = plan.begin(); next != plan.end();) {
        std::vector<SectorWork> batch;
        for (; next != plan.end() && batch.size() < sectors_between_reports; ++next) {
            batch.push_back({next->first, &next->second});
        }
        tasks.run(batch.size(), [&](std::size_t at) {
            Field(ground, shapes, batch[at].plan->nearby)
                .fill(*batch[at].overview, batch[at].corner(), sector_tiles);
        });
        tasks.run(batch.size() * tiles_in_sector, [&](std::size_t job) {
            bake_square(ground, shapes, batch[job / tiles_in_sector],
                        static_cast<int>(job % tiles_in_sector));
        });
        for (const SectorWork& sector : batch) {
            write_sector(sector, file, index);
        }
        done += batch.size();
        tasks.report("Baking", static_cast<double>(done) / static_cast<double>(plan.size()));
    }
    return std::move(file).finish(std::move(index));
}

} // namespace tarn
