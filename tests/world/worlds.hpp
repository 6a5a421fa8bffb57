// World files written straight from formulas, so that every answer is known without the bake.
#pragma once

#include "core/math.hpp"
#include "world/file/format.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

namespace tarn::test {

using Bytes = std::vector<std::byte>;
using Formula = std::function<Texel(glm::dvec2 place)>; // from the terrain's corner, at 1 m a cell

inline float rounded(double value) {
    return static_cast<float>(std::round(value * 1024) / 1024);
}

inline std::unique_ptr<Tile> tile_of(const Formula& formula, GridPlace place, int step) {
    auto tile = std::make_unique<Tile>();
    for (int row = 0; row < tile_side; ++row) {
        for (int column = 0; column < tile_side; ++column) {
            tile->at(column, row) =
                formula({(place.column * tile_cells + column) * step, (place.row * tile_cells + row) * step});
        }
    }
    return tile;
}

/// A tile lies wherever the shore is within 50 m of its middle. The formula repeats every `period` sectors.
inline Bytes write_world(FileIndex index, const Formula& formula, int period = most_sectors_a_side) {
    FileWriter file;
    std::map<std::pair<GridPlace, int>, Bytes> packed;
    const auto append = [&](GridPlace place, int step) {
        const int repeat = period * sector_tiles / step;
        Bytes& bytes = packed[{{place.column % repeat, place.row % repeat}, step}];
        if (bytes.empty()) {
            bytes = pack_tile(*tile_of(formula, place, step));
        }
        return file.append(bytes);
    };
    const Xz size = index.info.terrain_size_m;
    for (GridPlace sector{}; sector.row * sector_cells < size.z; ++sector.row) {
        for (sector.column = 0; sector.column * sector_cells < size.x; ++sector.column) {
            std::vector<Triangle> mesh;
            for (int square = 0; square < sector_tiles * sector_tiles; ++square) {
                const GridPlace place{sector.column * sector_tiles + square % sector_tiles,
                                      sector.row * sector_tiles + square / sector_tiles};
                const int x = place.column * tile_cells;
                const int z = place.row * tile_cells;
                const Texel middle = formula({x + tile_cells / 2, z + tile_cells / 2});
                if (std::abs(middle.shore_m) < 50) {
                    index.tiles.push_back({place, append(place, 1)});
                }
                if (const float y = middle.level_m; middle.shore_m > -50) {
                    mesh.push_back({{{x, z, y}, {x, z + tile_cells, y}, {x + tile_cells, z, y}}});
                    mesh.push_back({{{x + tile_cells, z, y},
                                     {x, z + tile_cells, y},
                                     {x + tile_cells, z + tile_cells, y}}});
                }
            }
            index.sectors.push_back({sector, append(sector, sector_tiles), file.append(pack_mesh(mesh))});
        }
    }
    return std::move(file).finish(std::move(index));
}

/// The wind does not move a flat one at all.
inline WaterType water_named(std::string name, float amplitude = 1) {
    return {std::move(name),
            {0.25F, 0.0625F, 0.03125F},
            {0.125F, 0.25F, 0.5F},
            0.015625F,
            {.amplitude = amplitude, .drift = amplitude > 0 ? 1.0F : 0.0F}};
}

/// A river 12 m wide runs east along z = 32 at 1.5 m/s, drops 2 m at x = 64 and enters a square lake at x =
/// 128. Banks rise 1 in 4. A flume crosses 5 m over the river at x = 100.
namespace brook {

inline constexpr std::uint16_t lake = 0, river = 1, flume = 2;
inline constexpr double lake_level_m = 10;
inline constexpr float speed_mps = 1.5F;
inline constexpr double grade = 1.0 / 128;

inline double river_level_m(double x) {
    return lake_level_m + grade * (128 - x) + 2 * std::clamp(65 - x, 0.0, 1.0);
}

inline Texel texel(glm::dvec2 place) {
    const double in_lake_m = 32 - std::max(std::abs(place.x - 160), std::abs(place.y - 32));
    const double in_river_m = std::min({6 - std::abs(place.y - 32), place.x - 2, 140 - place.x});
    const double shore_m = std::max(in_lake_m, in_river_m);
    if (shore_m < -16) {
        return {.level_m = 20, .bed_m = 20};
    }
    const bool is_lake = in_lake_m >= 0 || in_lake_m >= in_river_m;
    const double level_m = is_lake ? lake_level_m : river_level_m(std::min(place.x, 128.0));
    const std::uint16_t water = is_lake ? 0 : 1;
    return {.level_m = rounded(level_m),
            .bed_m = rounded(level_m - std::min(shore_m / 4, 4.0)),
            .shore_m = rounded(shore_m),
            .fetch_m = is_lake ? 64.0F : 4.0F,
            .flow_x_mps = in_river_m > -2 ? speed_mps : 0,
            .body = is_lake ? lake : river,
            .water = water,
            .river_water = water,
            .ground_weight = 255,
            .bed = is_lake ? BedMaterial::silt : BedMaterial::gravel};
}

inline FileIndex index(float amplitude = 1) {
    const std::vector<ModelVertex> triangle{
        {{0, 0, 0}}, {{1, 0, 0}}, {{0, 0, 1}, {0, 1, 0}, {0.5F, 1}, {0, 0.25F, 1}}};
    return {.info = {.terrain_size_m = {256, 128},
                     .map = {"projected", "geographic", 500'000, 4'000'000, 0.3048},
                     .wind = {6, 250, 2000},
                     .bodies = {{"lake", BodyKind::lake, 0, lake_level_m, lake_level_m, 4096},
                                {"river", BodyKind::river, 1, lake_level_m, river_level_m(0), 1512},
                                {"flume", BodyKind::surface, 0, 15, 16, 96}},
                     .waters = {water_named("clear", amplitude), water_named("brown", amplitude)},
                     .falls = {{{64, 12.5, 32}, {1, 0}, 12, 2, speed_mps, river}},
                     .props = {{{40, 13, 24}, 1.5F, 30, 0, PropKind::model, 7}},
                     .models = {{"marker", triangle, 2, {{1, 2, 3, 4}, {5, 6, 7, 8}}}}},
            .longest_fetch_m = 64,
            .layers = {
                {flume,
                 0.5,
                 {{99, 16, 16}, {102, 16, 16}, {99, 15, 48}, {102, 16, 16}, {102, 15, 48}, {99, 15, 48}}}}};
}

inline Bytes file(float amplitude = 1) {
    return write_world(index(amplitude), texel);
}

/// With what format 2 added: waves of 0.1 m that stand 4 m apart above the fall, its discharge, a pool that
/// heaves below it, and the land's heights.
inline Bytes file_with_rapids() {
    FileIndex with_rapids = index();
    with_rapids.highest_rapids_m = 0.4F;
    with_rapids.info.falls[0].discharge_m3s = 13.5F;
    with_rapids.height_map = {.cell_m = 128, .lowest_m = 9, .step_m = 0.5F, .columns = 2, .rises = {22, 2}};
    return write_world(with_rapids, [](glm::dvec2 place) {
        Texel wild = texel(place);
        if (wild.body == river && wild.shore_m > 0) {
            constexpr std::array<std::int8_t, 4> cosine{20, 0, -20, 0};
            const auto column = static_cast<std::size_t>(place.x);
            wild.standing_real = cosine.at(place.x < 60 ? column % 4 : 1);
            wild.standing_imaginary = cosine.at(place.x < 60 ? (column + 3) % 4 : 1);
            wild.churn =
                static_cast<std::uint8_t>(place.x > 65 ? std::max(180 - 9 * (place.x - 66), 0.0) : 0);
            wild.lace = 99;
        }
        return wild;
    });
}

} // namespace brook

/// A sea at level 0 with a round island in every 2,048 m square, a rolling bed and a sheltered lee.
namespace isles {

inline constexpr double spacing_m = 2048;
inline constexpr double radius_m = 500;

inline Texel texel(glm::dvec2 place) {
    const glm::dvec2 from_island = glm::mod(place, spacing_m) - spacing_m / 2;
    const double shore_m = glm::length(from_island) - radius_m;
    const glm::dvec2 angle = place * (2 * pi / spacing_m);
    const double roll = 1 + 0.2 * std::sin(11 * angle.x) * std::sin(7 * angle.y);
    const float bed_m = rounded(-0.05 * shore_m * roll);
    if (shore_m < -24) {
        return {.level_m = bed_m, .bed_m = bed_m};
    }
    return {.bed_m = bed_m,
            .shore_m = rounded(shore_m),
            .fetch_m =
                std::round(static_cast<float>(15'000 + 14'000 * std::sin(angle.x) * std::cos(angle.y))),
            .body = 0};
}

inline Bytes file(double side_m, double wind_mps = 8) {
    return write_world({.info = {.terrain_size_m = {side_m, side_m},
                                 .wind = {wind_mps, 270, 30'000},
                                 .bodies = {{"sea", BodyKind::ocean}},
                                 .waters = {water_named("salt")}},
                        .open_sea_depth_m = 200,
                        .longest_fetch_m = 30'000},
                       texel, static_cast<int>(spacing_m) / sector_cells);
}

} // namespace isles

} // namespace tarn::test
