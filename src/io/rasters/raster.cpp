#include "io/rasters/raster.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {

void survey(Raster& raster, std::span<float> values) {
    for (float& value : values) {
        if (std::isfinite(value)) {
            raster.lowest = std::min(raster.lowest, value);
            raster.highest = std::max(raster.highest, value);
        } else {
            value = void_height;
            ++raster.void_count;
        }
    }
}

Result<void> Raster::make_room(TerrainMemory memory) {
    const std::size_t count = static_cast<std::size_t>(columns) * rows;
    if (count * sizeof(float) > memory.most_bytes) {
        TARN_ASSIGN(on_disk, ScratchGrid::create(columns, rows));
    } else {
        values.reserve(count); // and untouched, in case the file is shorter than its header says
    }
    return {};
}

Result<void> Raster::read(Window window, std::span<float> part) const {
    if (on_disk) {
        return on_disk->read(window, part);
    }
    for (std::size_t row = 0; row < static_cast<std::size_t>(window.rows); ++row) {
        std::copy_n(&values[(window.row + row) * columns + window.column], window.columns,
                    &part[row * window.columns]);
    }
    return {};
}

Result<void> Raster::write(Window window, std::span<const float> part) {
    if (!on_disk) {
        values.resize(std::max(values.size(), Window{0, 0, columns, window.row + window.rows}.size()));
    }
    for (int row = 0; row < window.rows; ++row) {
        const auto line = part.subspan(static_cast<std::size_t>(row) * window.columns, window.columns);
        if (on_disk) {
            TARN_TRY(on_disk->write(window.column, window.row + row, line));
        } else {
            std::ranges::copy(line,
                              &values[static_cast<std::size_t>(window.row + row) * columns + window.column]);
        }
    }
    return {};
}

Result<void> Raster::visit_rows(const RowWork& visit) const {
    std::vector<float> line(columns);
    for (int row = 0; row < rows; ++row) {
        TARN_TRY(read({0, row, columns, 1}, line));
        visit(row, line);
    }
    return {};
}

Result<void> Raster::change_rows(const RowWork& change) {
    lowest = Raster{}.lowest;
    highest = Raster{}.highest;
    void_count = 0;
    std::vector<float> line(columns);
    for (int row = 0; row < rows; ++row) {
        TARN_TRY(read({0, row, columns, 1}, line));
        change(row, line);
        survey(*this, line);
        TARN_TRY(write({0, row, columns, 1}, line));
    }
    return {};
}

Result<void> collect_rows(Raster& raster, TerrainMemory memory,
                          const std::function<Result<void>(int row, std::span<float> values)>& read_row) {
    TARN_TRY(raster.make_room(memory));
    const bool upright = raster.placement && !is_rotated(*raster.placement);
    const bool from_east = upright && raster.placement->east_per_column < 0;
    const bool from_south = upright && raster.placement->north_per_row > 0;
    std::vector<float> values(raster.columns);
    for (int row = 0; row < raster.rows; ++row) {
        TARN_TRY(read_row(row, values));
        survey(raster, values);
        if (from_east) {
            std::ranges::reverse(values);
        }
        TARN_TRY(raster.write({0, from_south ? raster.rows - 1 - row : row, raster.columns, 1}, values));
    }
    if (upright) {
        const GeoTransform given = *raster.placement;
        const Xz corner = map_point(given, from_east ? raster.columns : 0, from_south ? raster.rows : 0);
        raster.placement = {corner.x, std::abs(given.east_per_column), 0, corner.z,
                            0,        -std::abs(given.north_per_row)};
    }
    return {};
}

Result<void> check_raster_size(double columns, double rows) {
    if (!(columns >= 2 && rows >= 2)) {
        return Error{fmt::format("has {} x {} samples, and a terrain needs at least 2 x 2", columns, rows)};
    }
    if (columns * rows > double{max_terrain_side} * max_terrain_side) {
        return Error{
            fmt::format("has {} x {} samples, more than the limit of {} x {} in all; crop it or make it "
                        "coarser, as gdal_translate can",
                        columns, rows, max_terrain_side, max_terrain_side)};
    }
    return {};
}

bool is_grey(float red, float green, float blue, double white) {
    const double tolerance = white > 0 ? white * 3 / 255 : 1e-3 * std::max(1.0F, std::abs(green));
    return !(std::abs(red - green) > tolerance || std::abs(blue - green) > tolerance);
}

Error colour_refusal() {
    return {
        "is a colour picture, not a height map; use a grey image or an elevation model, or set encoding to "
        "\"terrarium\" or \"terrain-rgb\" if its colours are packed heights"};
}

} // namespace tarn::io
