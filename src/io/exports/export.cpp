// What an export may ask for, the grid that it gets, and who writes it.
#include "core/try.hpp"
#include "io/exports/export_image.hpp"
#include "io/exports/export_mesh.hpp"
#include "io/exports/export_output.hpp"
#include "io/exports/export_tables.hpp"
#include "io/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr double furthest_m = 1e6;
constexpr double most_default_side = 8193; // the largest landscape that engines commonly take
constexpr int most_tiles_a_side = 256;

std::vector<std::string_view> endings_of(Layer layer) {
    switch (layer) {
    case Layer::flow:
    case Layer::material:
    case Layer::foam:
        return {".tif", ".exr", ".png"};
    case Layer::terrain:
        return {".tif", ".exr", ".png", ".r16"};
    case Layer::mesh:
    case Layer::falls:
        return {".glb", ".gltf"};
    case Layer::props:
        return {".csv"};
    case Layer::splines:
        return {".json", ".csv"};
    default:
        return {".tif", ".exr"};
    }
}

Result<void> check_pixels(const ExportDesc& desc, double columns, double rows) {
    if (!(columns >= 1 && rows >= 1 && columns * rows <= double{max_export_side} * max_export_side)) {
        return Error{
            fmt::format("would be {:.0f} x {:.0f} pixels, and must have from 1 to {} x {} in all; choose "
                        "a larger cell or a smaller area",
                        columns, rows, max_export_side, max_export_side),
            utf8(desc.path)};
    }
    return {};
}

/// Of one file. Neighbouring tiles repeat a row or a column.
Result<Exported> lay_grid(const WorldInfo& info, const ExportDesc& desc) {
    Exported grid{.origin_m = desc.area ? desc.area->front() : info.terrain_origin_m};
    const glm::dvec2 size_m =
        desc.area ? to_glm(desc.area->back()) - to_glm(grid.origin_m) : to_glm(info.terrain_size_m);
    const glm::dvec2 tiles(tiles_of(desc));
    double cell_m = desc.cell_m.value_or(info.cell_m);
    while (!desc.cell_m && std::max(size_m.x / tiles.x, size_m.y / tiles.y) / cell_m > most_default_side) {
        cell_m *= 2;
    }
    constexpr double rounding = 1e-3; // of a cell
    const glm::dvec2 in_all = glm::max(glm::ceil(size_m / cell_m - rounding), 1.0);
    glm::dvec2 pixels = glm::ceil((in_all - 1.0) / tiles) + 1.0;
    grid.cell_m = {cell_m, cell_m};
    if (desc.size) {
        pixels = {desc.size->front(), desc.size->back()};
        grid.cell_m = to_api(size_m / (tiles * (pixels - 1.0) + 1.0));
    } else if (!desc.cell_m && cell_m > info.cell_m && is_image(desc.layer)) {
        grid.warnings.push_back(
            fmt::format("pixels are {} m so that the whole area fits, and the bake has {} m; "
                        "for its detail choose a cell, tiles or a smaller area",
                        cell_m, info.cell_m));
    }
    TARN_TRY(check_pixels(desc, pixels.x, pixels.y));
    if (desc.tiles && std::min(pixels.x, pixels.y) < 2) {
        return Error{"would have tiles of one pixel, which cannot share their edges; choose a larger size",
                     utf8(desc.path)};
    }
    grid.columns = static_cast<int>(pixels.x);
    grid.rows = static_cast<int>(pixels.y);
    return grid;
}

Result<void> check_numbers(const ExportDesc& desc) {
    const auto rises = [](double low, double high) {
        return -furthest_m <= low && low < high && high <= furthest_m;
    };
    if (const auto& area = desc.area;
        area && !(rises(area->front().x, area->back().x) && rises(area->front().z, area->back().z))) {
        return Error{
            "the area must be west, north, east and south in that order, as x and z within 1,000 km of 0"};
    }
    if (desc.cell_m && !rises(0, *desc.cell_m)) {
        return Error{
            fmt::format("the cell is {} m, must be greater than 0 and at most 1,000 km", *desc.cell_m)};
    }
    if (desc.height_range_m && !rises(desc.height_range_m->front(), desc.height_range_m->back())) {
        return Error{"the height range must be the lowest and then the highest, within 1,000 km of 0"};
    }
    if (desc.max_speed_mps && !rises(0, *desc.max_speed_mps)) {
        return Error{fmt::format("the most speed is {} m/s, must be greater than 0", *desc.max_speed_mps)};
    }
    if (desc.spacing_m && !rises(0, *desc.spacing_m)) {
        return Error{fmt::format("the spacing is {} m, must be greater than 0", *desc.spacing_m)};
    }
    if (const glm::ivec2 tiles = tiles_of(desc);
        std::min(tiles.x, tiles.y) < 1 || std::max(tiles.x, tiles.y) > most_tiles_a_side) {
        return Error{fmt::format("there are {} x {} tiles, must be from 1 to {} each way", tiles.x, tiles.y,
                                 most_tiles_a_side)};
    }
    return desc.size ? check_pixels(desc, desc.size->front(), desc.size->back()) : Result<void>{};
}

} // namespace
} // namespace tarn::io

namespace tarn {

std::filesystem::path tile_path(const std::filesystem::path& path, int column, int row) {
    std::filesystem::path name = path.stem();
    name += fmt::format("_x{}_y{}", column, row);
    name += path.extension();
    return path.parent_path() / name;
}

Result<void> check_export(const ExportDesc& desc) {
    const auto refusal = [&](std::string message) { return Error{std::move(message), io::utf8(desc.path)}; };
    const std::string ending = io::ending_of(desc);
    if (const auto endings = io::endings_of(desc.layer); std::ranges::count(endings, ending) == 0) {
        return refusal(fmt::format("cannot hold the {} layer; end its name with one of {}",
                                   layer_names.at(static_cast<std::size_t>(desc.layer)),
                                   fmt::join(endings, ", ")));
    }
    if (desc.size && desc.cell_m) {
        return refusal("cannot take both a size and a cell; leave out one of them");
    }
    if (desc.tiles && !io::is_image(desc.layer) && desc.layer != Layer::mesh) {
        return refusal("takes no tiles, which are for images and the mesh; choose an area instead");
    }
    if (desc.spacing_m && desc.layer != Layer::mesh) {
        return refusal("takes no spacing, which is for the mesh; leave it out");
    }
    if (desc.height_range_m && !io::is_16_bit(desc)) {
        return refusal("takes no height range, which is for terrain as .png or .r16; leave it out");
    }
    if ((desc.max_speed_mps || desc.green_north) && (desc.layer != Layer::flow || ending != ".png")) {
        return refusal("takes no most speed or green direction, which are for flow as .png; leave them out");
    }
    return io::check_numbers(desc);
}

Result<Exported> export_layer(World& world, const Terrain* terrain, const ExportDesc& desc,
                              const Tasks& tasks) {
    return io::without_exceptions(desc.path, [&]() -> Result<Exported> {
        TARN_TRY(check_export(desc));
        const std::vector<io::Part> parts = io::parts_of(desc, terrain != nullptr);
        for (const io::Part& part : parts) {
            TARN_TRY(io::check_output(part.output));
        }
        TARN_ASSIGN(Exported grid, io::lay_grid(world.info(), desc));
        if (io::is_image(desc.layer)) {
            TARN_TRY(io::export_images(world, terrain, desc, parts, tasks, grid));
        } else if (desc.layer == Layer::mesh) {
            TARN_TRY(io::export_mesh(world, desc, parts, tasks, grid));
        } else {
            const io::Output& output = parts.front().output;
            TARN_ASSIGN(grid.count, desc.layer == Layer::props ? io::export_props(world, desc, output, tasks)
                                    : desc.layer == Layer::falls
                                        ? io::export_falls(world.info(), desc, output)
                                        : io::export_splines(world, desc, output));
            grid.files = {output.path};
        }
        return grid;
    });
}

} // namespace tarn
