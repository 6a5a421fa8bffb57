// From a map file's coordinates to the terrain's.
#include "bake/bodies/segments.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/vectors/map_frame.hpp"
#include "io/vectors/outline_geometry.hpp"
#include "io/vectors/river_banks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr double kept_margin_m = 2000; // round the terrain: past any bank's reach, and most of a lake's fetch

bool could_be_degrees(const Outline& outline) {
    return std::ranges::all_of(outline.points,
                               [](Xz point) { return std::abs(point.x) <= 360 && std::abs(point.z) <= 90; });
}

bool spans_under_one_unit(const Outline& outline) {
    return std::ranges::all_of(outline.points, [&](Xz point) {
        return std::hypot(point.x - outline.points.front().x, point.z - outline.points.front().z) < 1;
    });
}

/// From the outlines' system to the terrain grid's. Null where they are taken to be the same.
Result<Transformation> way_to_grid(const Outlines& outlines, const Terrain& terrain,
                                   std::vector<std::string>* warnings) {
    const MapFrame& map = terrain.map;
    Crs from = crs_from_wkt(outlines.crs);
    const Crs to = crs_from_wkt(map.crs);
    // GeoJSON that names no system counts as longitude and latitude, whatever its numbers are.
    const bool claims_degrees = from && OSRIsGeographic(from.get()) != 0;
    const bool in_degrees = claims_degrees && std::ranges::any_of(outlines.parts, could_be_degrees);
    if (!to) {
        if (in_degrees && std::ranges::all_of(outlines.parts, spans_under_one_unit)) {
            return outlines.file.about(
                "is in longitude and latitude, but the terrain has no coordinate system; give the "
                "terrain one with gdal_translate -a_srs");
        }
        return Transformation{};
    }
    const auto lies_on_grid = [&](const Outline& outline) {
        return terrain.contains(world_from_grid(map, outline.points.front()));
    };
    if (!from && std::ranges::all_of(outlines.parts, could_be_degrees) &&
        (!map.source_crs.empty() || std::ranges::none_of(outlines.parts, lies_on_grid))) {
        warn(warnings,
             outlines.file.about("names no coordinate system, so longitude and latitude are assumed"));
        from = crs_from_wkt(wkt_of_epsg(4326));
    } else if (!from || OSRIsLocal(from.get()) != 0 || claims_degrees != in_degrees) {
        warn(warnings, outlines.file.about(
                           "names no coordinate system that fits its numbers, so the terrain's is assumed"));
        from = crs_from_wkt(map.source_crs);
    }
    if (!from || OSRIsSame(from.get(), to.get()) != 0) {
        return Transformation{};
    }
    Transformation transformation(OCTNewCoordinateTransformation(from.get(), to.get()));
    if (!transformation) {
        return outlines.file.about(
            "its coordinate system cannot be turned into the terrain's; reproject it with ogr2ogr -t_srs");
    }
    return transformation;
}

/// That of the vertical system, or else that of the eastings.
double metres_per_height(const std::string& wkt) {
    const Crs crs(wkt.empty() ? nullptr : OSRNewSpatialReference(wkt.c_str()));
    if (crs && OSRIsVertical(crs.get()) != 0) {
        return OSRGetTargetLinearUnits(crs.get(), "VERT_CS", nullptr);
    }
    return crs && OSRIsProjected(crs.get()) != 0 ? OSRGetLinearUnits(crs.get(), nullptr) : 1;
}

Geometry geometry_of(const Outline& outline) {
    return outline.is_area ? as_polygon(outline.points, outline.islands) : as_line(outline.points);
}

Geometry geometry_of(const Box& box) {
    return as_polygon(
        std::array{to_api(box.low), Xz{box.high.x, box.low.y}, to_api(box.high), Xz{box.low.x, box.high.y}});
}

bool is_in(const Box& box, Xz point) {
    return box.distance_squared(to_glm(point)) == 0;
}

bool meets(const Outline& outline, const Box& box) {
    return std::ranges::any_of(outline.points, [&](Xz point) { return is_in(box, point); }) ||
           OGR_G_Intersects(geometry_of(outline).get(), geometry_of(box).get()) != 0;
}

/// The parts of a line that are in the box, each in the line's own direction (Liang and Barsky 1984).
std::vector<Outline> cropped_line(std::span<const Xz> points, const Box& box) {
    std::vector<Outline> pieces;
    for (std::size_t at = 0; at + 1 < points.size(); ++at) {
        const glm::dvec2 from = to_glm(points[at]);
        const glm::dvec2 run = to_glm(points[at + 1]) - from;
        double enters = 0;
        double leaves = 1;
        for (int axis = 0; axis < 2; ++axis) {
            const double pace = run[axis] != 0 ? run[axis] : 1e-30;
            const auto [sooner, later] =
                std::minmax({(box.low[axis] - from[axis]) / pace, (box.high[axis] - from[axis]) / pace});
            enters = std::max(enters, sooner);
            leaves = std::min(leaves, later);
        }
        if (enters < leaves) {
            if (enters > 0 || pieces.empty() || !is_in(box, points[at])) {
                pieces.push_back({.points = {to_api(from + enters * run)}});
            }
            pieces.back().points.push_back(leaves == 1 ? points[at + 1] : to_api(from + leaves * run));
        }
    }
    return pieces;
}

std::vector<Outline> cropped(Outline outline, const Box& box) {
    if (outline.points.size() < (outline.is_area ? 3U : 2U)) {
        return {};
    }
    if (std::ranges::all_of(outline.points, [&](Xz point) { return is_in(box, point); })) {
        return {std::move(outline)};
    }
    Box own;
    for (const Xz point : outline.points) {
        own.add(to_glm(point));
    }
    if (!own.meets(box)) {
        return {};
    }
    bool repaired = false;
    const auto cropped_area = [&] {
        const Geometry whole(OGR_G_MakeValid(geometry_of(outline).get()));
        return shores_of(
            Geometry(whole ? OGR_G_Intersection(whole.get(), geometry_of(box).get()) : nullptr).get(),
            repaired);
    };
    std::vector<Outline> pieces = outline.is_area ? cropped_area() : cropped_line(outline.points, box);
    for (Outline& piece : pieces) {
        piece = {outline.feature,    std::move(piece.points), std::move(piece.islands),
                 outline.attributes, outline.is_area,         outline.height,
                 outline.tag};
    }
    return pieces;
}

} // namespace

Result<void> place_outlines(Outlines& outlines, const Terrain& terrain, std::vector<std::string>* warnings) {
    const GdalScope gdal;
    const Box extent = extent_of(terrain);
    const Box near = extent.grown(kept_margin_m);
    TARN_ASSIGN(const Transformation to_grid, way_to_grid(outlines, terrain, warnings));
    Xz zero{};
    if (to_grid) {
        transform(to_grid, {&zero, 1});
    }
    const bool zero_is_near =
        near.distance_squared(to_glm(world_from_grid(terrain.map, zero))) == 0 && std::isfinite(zero.x);
    const auto place = [&](std::vector<Xz>& points) {
        if (to_grid) {
            // A point whose place was never filled in stands at zero.
            const auto is_unset = [](Xz point) { return point.x == 0 && point.z == 0; };
            if (points.size() > 2 && !zero_is_near) {
                std::erase_if(points, is_unset);
            }
            transform(to_grid, points);
        }
        std::erase_if(points, [](Xz point) { return !std::isfinite(point.x + point.z); });
        for (Xz& point : points) {
            point = world_from_grid(terrain.map, point);
        }
    };
    for (Outline& outline : outlines.parts) {
        place(outline.points);
        std::ranges::for_each(outline.islands, place);
    }

    const std::vector<Xz>& first_line = outlines.parts.front().points;
    const Xz first = first_line.empty() ? Xz{NAN, NAN} : first_line.front();
    const std::size_t count = outlines.parts.size();
    std::vector<Outline> kept;
    std::size_t missed = 0;
    for (Outline& outline : outlines.parts) {
        std::vector<Outline> pieces = cropped(std::move(outline), near);
        std::erase_if(pieces, [&](const Outline& piece) { return !meets(piece, extent); });
        missed += pieces.empty() ? 1 : 0;
        std::ranges::move(pieces, std::back_inserter(kept));
    }
    outlines.parts = std::move(kept);
    if (outlines.parts.empty()) {
        const Xz low = terrain.origin_m;
        return outlines.file.about(fmt::format(
            "lies wholly off the terrain, which spans x {:g} to {:g} and z {:g} to {:g}: it starts "
            "at ({:.0f}, {:.0f}); check the coordinate systems of both files",
            low.x, low.x + terrain.size_m().x, low.z, low.z + terrain.size_m().z, first.x, first.z));
    }
    if (missed > 0) {
        warn(warnings, outlines.file.about(
                           fmt::format("outlines off the terrain are left out: {} of {}", missed, count)));
    }
    const std::string& terrains_crs =
        terrain.map.source_crs.empty() ? terrain.map.crs : terrain.map.source_crs;
    const double scale = metres_per_height(outlines.crs.empty() ? terrains_crs : outlines.crs);
    for (Outline& outline : outlines.parts) {
        outline.height = outline.height ? std::optional(*outline.height * scale) : std::nullopt;
    }
    if (outlines.file.kind != OutlineKind::sea) {
        find_river_banks(outlines.parts, outlines.file.kind, terrain);
    }
    return {};
}

} // namespace tarn::io
