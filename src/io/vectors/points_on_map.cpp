// Which of the things that a table of map coordinates could mean fits the world.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"

#include <tarn/io.hpp>
#include <tarn/world.hpp>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr std::size_t most_trial_points = 1000;

struct Reading {
    const MapFrame* map = nullptr;
    bool y_is_northing = false;
};

/// The terrain's frame for longitude and latitude: its own datum if it came in degrees, and otherwise GPS's.
MapFrame in_degrees(MapFrame map) {
    const GdalScope gdal;
    if (const Crs own = crs_from_wkt(map.source_crs); !own || OSRIsGeographic(own.get()) == 0) {
        map.source_crs = wkt_of_epsg(4326);
    }
    return map;
}

/// How many of some points fall on the terrain, and how near their heights are to the world's water.
std::pair<std::size_t, double> fit_of(const PointTable& table, Reading reading, const WorldInfo& world) {
    const Terrain extent{1, 1, world.terrain_size_m, world.terrain_origin_m};
    const std::size_t step = table.points.size() / most_trial_points + 1;
    std::vector<Xz> places;
    double misfit_m = 0;
    for (std::size_t at = 0; at < table.points.size(); at += step) {
        const Xz point = table.points[at];
        places.push_back({point.x, reading.y_is_northing ? table.heights_m[at] : point.z});
        double least_m = 1e6;
        for (const Body& body : table.y_may_be_northing ? std::span(world.bodies) : std::span<const Body>()) {
            const double height_m = reading.y_is_northing ? point.z : table.heights_m[at];
            least_m = std::min(
                least_m, std::max({body.lowest_level_m - height_m, height_m - body.highest_level_m, 0.0}));
        }
        misfit_m += least_m;
    }
    if (!world_from_map(*reading.map, places)) {
        return {0, -HUGE_VAL};
    }
    return {std::ranges::count_if(places, [&](Xz place) { return extent.contains(place); }), -misfit_m};
}

Result<std::vector<Xz>> place(PointTable& table, const WorldInfo& world) {
    if (table.in_degrees && world.map.crs.empty()) {
        return Error{
            "the points are in longitude and latitude, but the terrain has no coordinate system; give it one "
            "with gdal_translate -a_srs"};
    }
    const MapFrame degrees = in_degrees(world.map);
    std::vector<Reading> readings;
    for (const MapFrame* map : {&world.map, &degrees}) {
        if (map == &degrees ? !world.map.crs.empty() : !table.in_degrees) {
            readings.push_back({map, false});
            if (table.y_may_be_northing) {
                readings.push_back({map, true});
            }
        }
    }
    Reading best = readings.front();
    auto best_fit = fit_of(table, best, world);
    for (const Reading reading : std::span(readings).subspan(1)) {
        // Degrees that the header does not name have to prove themselves.
        if (const auto fit = fit_of(table, reading, world);
            reading.map == best.map ? fit > best_fit : fit.first > best_fit.first) {
            best = reading;
            best_fit = fit;
        }
    }
    for (std::size_t at = 0; best.y_is_northing && at < table.points.size(); ++at) {
        std::swap(table.points[at].z, table.heights_m[at]);
    }
    table.y_may_be_northing = false;
    std::vector<Xz> places = table.points;
    TARN_TRY(world_from_map(*best.map, places));
    return places;
}

} // namespace
} // namespace tarn::io

namespace tarn {

Result<std::vector<Xz>> place_on_world(PointTable& table, const WorldInfo& world) {
    return io::without_exceptions({}, [&] { return io::place(table, world); });
}

} // namespace tarn
