#include "io/vectors/map_frame.hpp"

#include "core/math.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"

#include <tarn/io.hpp>

#include <cpl_string.h>
#include <fmt/core.h>
#include <gdalwarper.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <map>

namespace tarn::io {
namespace {

// UTM is true to 0.1% and equal-area grids to about 1%. Web Mercator is 41% out at 45 degrees.
constexpr double most_scale_error = 0.02;
constexpr double most_north_error_deg = 5; // UTM is up to 3 out, and a polar grid up to 180
constexpr double widest_reprojection_m = 1e6;

double distance(Xz a, Xz b) {
    return std::hypot(a.x - b.x, a.z - b.z);
}

/// The middle cell's width and height, in the system that `onwards` leads to if there is one.
Xz middle_cell(const Raster& raster, const Transformation& onwards) {
    const double column = raster.columns / 2.0;
    const double row = raster.rows / 2.0;
    std::array points{map_point(*raster.placement, column, row),
                      map_point(*raster.placement, column + 1, row),
                      map_point(*raster.placement, column, row + 1)};
    if (onwards) {
        transform(onwards, points);
    }
    return {distance(points[0], points[1]), distance(points[0], points[2])};
}

/// Transverse Mercator about the raster's middle, on its own datum. Null if the raster is not on a globe.
Crs local_projection(const Raster& raster, const Crs& crs) {
    if (!crs || (OSRIsGeographic(crs.get()) == 0 && OSRIsProjected(crs.get()) == 0)) {
        return nullptr;
    }
    const Crs globe = crs_from_wkt(wkt_of(Crs(OSRCloneGeogCS(crs.get())).get()));
    const Transformation to_globe(globe ? OCTNewCoordinateTransformation(crs.get(), globe.get()) : nullptr);
    if (!to_globe) {
        return nullptr;
    }
    Xz middle = map_point(*raster.placement, raster.columns / 2.0, raster.rows / 2.0);
    transform(to_globe, {&middle, 1});
    const double degrees_per_unit = OSRGetAngularUnits(globe.get(), nullptr) * 180 / pi;
    if (!(std::abs(middle.z * degrees_per_unit) <= 90)) {
        return nullptr;
    }
    const Crs local(OSRNewSpatialReference(nullptr));
    OSRSetProjCS(local.get(), "Local transverse Mercator");
    OSRCopyGeogCSFrom(local.get(), globe.get());
    OSRSetTM(local.get(), middle.z * degrees_per_unit, std::remainder(middle.x * degrees_per_unit, 360), 1, 0,
             0);
    OSRSetLinearUnits(local.get(), SRS_UL_METER, 1);
    return crs_from_wkt(wkt_of(local.get()));
}

/// Not finite if a part of the raster has no place in the system that `onwards` leads to.
Footprint footprint_through(const Raster& raster, const Transformation& onwards) {
    constexpr int steps = 32;
    std::vector<Xz> border;
    for (int step = 0; step <= steps; ++step) {
        const double along = static_cast<double>(step) / steps;
        for (const double side : {0.0, 1.0}) {
            border.push_back(map_point(*raster.placement, along * raster.columns, side * raster.rows));
            border.push_back(map_point(*raster.placement, side * raster.columns, along * raster.rows));
        }
    }
    if (onwards) {
        transform(onwards, border);
    }
    const auto [west, east] = std::ranges::minmax(border, {}, &Xz::x);
    const auto [south, north] = std::ranges::minmax(border, {}, &Xz::z);
    const bool lost = std::ranges::any_of(border, [](Xz point) { return std::isnan(point.x); });
    return {{lost ? NAN : west.x, south.z},
            {east.x, north.z},
            middle_cell(raster, onwards),
            !onwards && !is_rotated(*raster.placement)};
}

/// An empty north-up grid of `cell` that covers the raster.
Result<Raster> covering_grid(const Raster& raster, const Transformation& onwards, Xz cell) {
    const Footprint footprint = footprint_through(raster, onwards);
    const Xz size{footprint.high.x - footprint.low.x, footprint.high.z - footprint.low.z};
    if (onwards && !(size.x <= widest_reprojection_m && size.z <= widest_reprojection_m)) {
        return Error{
            "spans over 1,000 km, too much of the globe to lay flat; crop it, as gdal_translate can"};
    }
    const double columns = std::round(size.x / cell.x);
    const double rows = std::round(size.z / cell.z);
    if (const auto fits = check_raster_size(columns, rows); !fits) {
        return Error{"once resampled, " + fits.error().message};
    }
    return Raster{.columns = static_cast<int>(columns),
                  .rows = static_cast<int>(rows),
                  .placement = GeoTransform{footprint.low.x, cell.x, 0, footprint.high.z, 0, -cell.z}};
}

Dataset as_dataset(const Raster& raster, Window window, std::span<float> values) {
    Dataset dataset = wrap_samples(values.data(), window.columns, window.rows, 1, GDT_Float32);
    if (dataset) {
        GeoTransform placement = *raster.placement;
        const Xz corner = map_point(placement, window.column, window.row);
        placement.easting = corner.x;
        placement.northing = corner.z;
        GDALSetGeoTransform(dataset.get(), std::bit_cast<std::array<double, 6>>(placement).data());
        GDALSetSpatialRef(dataset.get(), crs_from_wkt(raster.crs).get());
        GDALSetRasterNoDataValue(GDALGetRasterBand(dataset.get(), 1), void_height);
    }
    return dataset;
}

/// Warps a raster onto a grid, one window at a time. The windows are the same in memory as on disk, so that
/// the heights are too.
class Resampler {
public:
    Resampler(const Raster& raster, const Transformation& onwards, Raster& grid)
        : raster_(raster), grid_(grid) {
        const Xz cell = middle_cell(raster, onwards);
        scale_ = glm::min(to_glm(cell) / to_glm(middle_cell(grid, nullptr)), 1.0);
        const double least_scale = std::min(scale_.x, scale_.y);
        side_ = std::max(static_cast<int>(1024 * least_scale), 16);
        margin_ = 2 + static_cast<int>(2 / least_scale);
        find_sources(onwards);
    }

    Result<void> run(GdalScope& gdal) {
        for (int top = 0; top < grid_.rows; top += side_) {
            for (int left = 0; left < grid_.columns; left += side_) {
                const Window window{left, top, std::min(side_, grid_.columns - left),
                                    std::min(side_, grid_.rows - top)};
                std::vector<float> values(window.size(), void_height);
                if (const auto source = sources_.find({left / side_, top / side_});
                    source != sources_.end()) {
                    TARN_TRY(warp(gdal, source->second, window, values));
                }
                survey(grid_, values);
                TARN_TRY(grid_.write(window, values));
            }
        }
        return {};
    }

private:
    struct Bounds {
        glm::ivec2 low{INT_MAX}, high{0};
    };

    /// Carries blocks of the raster forwards, to see which windows of the grid each falls in.
    void find_sources(const Transformation& onwards) {
        constexpr int block = 64;
        const GeoTransform& to = *grid_.placement;
        const glm::ivec2 size(raster_.columns, raster_.rows);
        for (int top = 0; top < size.y; top += block) {
            for (int left = 0; left < size.x; left += block) {
                const glm::ivec2 first(left, top);
                const glm::ivec2 end = glm::min(first + block, size);
                const auto corner = [&](int column, int row) {
                    return map_point(*raster_.placement, column, row);
                };
                std::array corners{corner(left, top), corner(end.x, top), corner(left, end.y),
                                   corner(end.x, end.y)};
                if (onwards) {
                    transform(onwards, corners);
                }
                glm::dvec2 low(grid_.columns, grid_.rows);
                glm::dvec2 high(0);
                for (const Xz point : corners) { // a NaN changes neither
                    const glm::dvec2 sample((point.x - to.easting) / to.east_per_column,
                                            (point.z - to.northing) / to.north_per_row);
                    low = glm::min(low, sample);
                    high = glm::max(high, sample);
                }
                for (int row = static_cast<int>(low.y) / side_; row * side_ <= high.y; ++row) {
                    for (int column = static_cast<int>(low.x) / side_; column * side_ <= high.x; ++column) {
                        Bounds& bounds = sources_[{column, row}];
                        bounds = {glm::min(bounds.low, glm::max(first - margin_, 0)),
                                  glm::max(bounds.high, glm::min(end + margin_, size))};
                    }
                }
            }
        }
    }

    Result<void> warp(GdalScope& gdal, Bounds bounds, Window window, std::span<float> values) const {
        const Window source{bounds.low.x, bounds.low.y, bounds.high.x - bounds.low.x,
                            bounds.high.y - bounds.low.y};
        std::vector<float> known(source.size());
        TARN_TRY(raster_.read(source, known));
        // Left to itself, GDAL sizes its filter by the windows' shapes, and would blur the narrow ones.
        const Owned<GDALWarpOptions*, GDALDestroyWarpOptions> options(GDALCreateWarpOptions());
        for (const auto& [key, scale] : {std::pair{"XSCALE", scale_.x}, {"YSCALE", scale_.y}}) {
            options->papszWarpOptions =
                CSLSetNameValue(options->papszWarpOptions, key, fmt::format("{}", scale).c_str());
        }
        constexpr double most_error_cells = 0.01;
        gdal.take_failure();
        if (const Dataset from = as_dataset(raster_, source, known), to = as_dataset(grid_, window, values);
            !from || !to ||
            GDALReprojectImage(from.get(), nullptr, to.get(), nullptr, GRA_Bilinear, 0, most_error_cells,
                               nullptr, nullptr, options.get()) != CE_None) {
            return Error{
                fmt::format("cannot be resampled ({}); project it with gdalwarp", gdal.take_failure())};
        }
        return {};
    }

    const Raster& raster_;
    Raster& grid_;
    glm::dvec2 scale_{1}; // samples of the grid for one of the raster, and at most 1
    int side_ = 0;        // of a window
    int margin_ = 0;      // samples of the raster that the filter reaches over
    std::map<std::pair<int, int>, Bounds> sources_;
};

Result<void> resample(GdalScope& gdal, Raster& raster, const Transformation& onwards, const std::string& crs,
                      Xz cell, TerrainMemory memory) {
    TARN_ASSIGN(Raster grid, covering_grid(raster, onwards, cell));
    grid.crs = crs;
    return resample_onto(gdal, raster, std::move(grid), memory);
}

Result<void> move_to_grid_system(const MapFrame& map, std::span<Xz> points) {
    const GdalScope gdal;
    const Crs from = crs_from_wkt(map.source_crs);
    const Crs to = crs_from_wkt(map.crs);
    const Transformation to_grid(from && to ? OCTNewCoordinateTransformation(from.get(), to.get()) : nullptr);
    if (!to_grid) {
        return Error{"the terrain's coordinate system is not understood; give points as x and z instead"};
    }
    for (Xz& point : points) {
        const Xz given = point;
        transform(to_grid, {&point, 1});
        if (std::isfinite(given.x + given.z) && std::isnan(point.x)) {
            return Error{fmt::format(
                "the point ({}, {}) has no place near the terrain in its system, {}; give {}", given.x,
                given.z, OSRGetName(from.get()),
                OSRIsGeographic(from.get()) != 0 ? "longitude, then latitude" : "easting, then northing")};
        }
    }
    return {};
}

/// Whether lengths in the raster's own system are too far from those on the ground.
bool is_distorted(const Raster& raster, const Crs& crs, const Transformation& to_local) {
    if (!to_local || OSRIsGeographic(crs.get()) != 0) {
        return static_cast<bool>(to_local);
    }
    const Xz cell = middle_cell(raster, nullptr);
    const Xz true_cell_m = middle_cell(raster, to_local);
    const double metres_per_unit = OSRGetLinearUnits(crs.get(), nullptr);
    return std::max(std::abs(cell.x * metres_per_unit / true_cell_m.x - 1),
                    std::abs(cell.z * metres_per_unit / true_cell_m.z - 1)) > most_scale_error;
}

/// How far the system's axes are turned from east and north at the raster's middle, whichever is further.
double turn_from_north_deg(const Raster& raster, const Transformation& to_local) {
    const Xz middle = map_point(*raster.placement, raster.columns / 2.0, raster.rows / 2.0);
    const double step = middle_cell(raster, nullptr).x;
    std::array points{middle, Xz{middle.x + step, middle.z}, Xz{middle.x, middle.z + step}};
    transform(to_local, points);
    const glm::dvec2 east = to_glm(points[1]) - to_glm(points[0]);
    const glm::dvec2 north = to_glm(points[2]) - to_glm(points[0]);
    return glm::degrees(
        std::max(std::abs(std::atan2(east.y, east.x)), std::abs(std::atan2(north.x, north.y))));
}

/// Null where either system is unknown, or both are one.
Transformation way_between(const Crs& from, const Crs& to) {
    return Transformation(from && to && OSRIsSame(from.get(), to.get()) == 0
                              ? OCTNewCoordinateTransformation(from.get(), to.get())
                              : nullptr);
}

} // namespace

Result<Footprint> footprint_of(const Raster& raster, const std::string& crs) {
    const Footprint footprint = footprint_through(
        raster, raster.crs == crs ? nullptr : way_between(crs_from_wkt(raster.crs), crs_from_wkt(crs)));
    if (!(footprint.cell.x > 0 && footprint.cell.z > 0 &&
          std::isfinite(footprint.low.x + footprint.high.z))) {
        return Error{"has tiles that cannot be placed in one coordinate system; join them with gdalwarp"};
    }
    return footprint;
}

Result<void> resample_onto(GdalScope& gdal, Raster& raster, Raster grid, TerrainMemory memory) {
    raster.crs = raster.crs.empty() ? grid.crs : raster.crs;
    const Transformation onwards = way_between(crs_from_wkt(raster.crs), crs_from_wkt(grid.crs));
    TARN_TRY(grid.make_room(memory));
    TARN_TRY(Resampler(raster, onwards, grid).run(gdal));
    raster = std::move(grid);
    return {};
}

Result<MapFrame> align_to_north(Raster& raster, const TerrainFile& keys, std::vector<std::string>& doubts) {
    GdalScope gdal;
    const Xz cell = middle_cell(raster, nullptr);
    if (!(cell.x > 0 && cell.z > 0 && std::isfinite(cell.x + cell.z))) {
        return Error{"gives its cells no size; set its extent with gdal_translate -a_ullr"};
    }
    const Crs crs = crs_from_wkt(raster.crs);
    const bool in_degrees = crs && OSRIsGeographic(crs.get()) != 0;
    const Crs local = local_projection(raster, crs);
    const Transformation to_local = way_between(crs, local);
    if (in_degrees && !to_local) {
        return Error{"claims longitude and latitude, but its coordinates are not; set its system with "
                     "gdal_translate -a_srs"};
    }

    raster.crs = wkt_of(crs.get());
    MapFrame map{.crs = raster.crs,
                 .metres_per_unit = crs && !in_degrees ? OSRGetLinearUnits(crs.get(), nullptr) : 1};
    const Xz true_cell_m = middle_cell(raster, to_local);
    const bool distorted = is_distorted(raster, crs, to_local);
    const double turn_deg =
        to_local && !distorted && !keys.keep_grid_north ? turn_from_north_deg(raster, to_local) : 0;
    if (turn_deg > most_north_error_deg) {
        doubts.push_back(fmt::format(
            "its grid is {:.0f} degrees off true north, and is turned to it; set north = \"grid\" "
            "for points that were drawn on the grid as it is",
            turn_deg));
    }
    if (distorted || turn_deg > most_north_error_deg) {
        map = {.crs = wkt_of(local.get()), .source_crs = raster.crs};
        const double mean_m = std::sqrt(true_cell_m.x * true_cell_m.z);
        const Xz own_m = distorted ? true_cell_m : Xz{mean_m, mean_m};
        TARN_TRY(resample(gdal, raster, to_local, map.crs,
                          keys.cell_m ? Xz{*keys.cell_m, *keys.cell_m} : own_m, keys.memory));
    } else if (is_rotated(*raster.placement)) {
        TARN_TRY(resample(gdal, raster, nullptr, map.crs, cell, keys.memory));
    }
    map.easting = raster.placement->easting;
    map.northing = raster.placement->northing;
    return map;
}

} // namespace tarn::io

namespace tarn {

Result<void> world_from_map(const MapFrame& map, std::span<Xz> points) {
    return io::without_exceptions({}, [&]() -> Result<void> {
        if (!map.source_crs.empty()) {
            TARN_TRY(io::move_to_grid_system(map, points));
        }
        for (Xz& point : points) {
            point = io::world_from_grid(map, point);
        }
        return {};
    });
}

} // namespace tarn
