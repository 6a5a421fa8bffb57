#include "io/vectors/outline_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tarn::io {
namespace {

std::pair<double, double> place_of(Xz point) {
    return {point.x, point.z};
}

Geometry through(std::span<const Xz> points, OGRwkbGeometryType type) {
    Geometry line(OGR_G_CreateGeometry(type));
    for (const Xz point : points) {
        OGR_G_AddPoint_2D(line.get(), point.x, point.z);
    }
    return line;
}

/// The median of a ring's third coordinate, where it has one.
std::optional<double> height_of(OGRGeometryH ring) {
    std::vector<double> heights;
    for (int point = 0; OGR_G_Is3D(ring) != 0 && point < OGR_G_GetPointCount(ring); ++point) {
        heights.push_back(OGR_G_GetZ(ring, point));
    }
    std::erase_if(heights, [](double height) { return !std::isfinite(height); });
    std::ranges::sort(heights);
    return heights.empty() ? std::nullopt : std::optional(heights[heights.size() / 2]);
}

/// Calls `visit` with each line and polygon, however deep in collections.
template <class Visit>
void for_each_part(OGRGeometryH geometry, const Visit& visit) {
    if (geometry == nullptr || OGR_G_IsEmpty(geometry) != 0) {
        return;
    }
    const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbLineString || type == wkbPolygon) {
        visit(geometry, type);
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
        for (int index = 0; index < OGR_G_GetGeometryCount(geometry); ++index) {
            for_each_part(OGR_G_GetGeometryRef(geometry, index), visit);
        }
    }
}

/// A part that starts where another ends continues it, in whatever order they are stored.
std::vector<Outline> join_lines(std::vector<Outline> lines) {
    using Place = std::pair<double, double>;
    std::multimap<Place, std::size_t> starts;
    std::set<Place> ends;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        starts.emplace(place_of(lines[index].points.front()), index);
        ends.insert(place_of(lines[index].points.back()));
    }
    std::vector<Outline> joined;
    for (const bool heads_only : {true, false}) {
        for (Outline& line : lines) {
            if (line.points.empty() || (heads_only && ends.contains(place_of(line.points.front())))) {
                continue;
            }
            std::vector<Xz> points = std::exchange(line.points, {});
            for (auto next = starts.find(place_of(points.back())); next != starts.end();
                 next = starts.find(place_of(points.back()))) {
                if (const std::vector<Xz> more = std::exchange(lines[next->second].points, {});
                    !more.empty()) {
                    points.insert(points.end(), more.begin() + 1, more.end());
                }
                starts.erase(next);
            }
            joined.push_back({.points = std::move(points)});
        }
    }
    return joined;
}

} // namespace

std::vector<Xz> points_of(OGRGeometryH line) {
    std::vector<Xz> points(OGR_G_GetPointCount(line));
    if (!points.empty()) {
        OGR_G_GetPoints(line, &points[0].x, sizeof(Xz), &points[0].z, sizeof(Xz), nullptr, 0);
    }
    return points;
}

Geometry as_line(std::span<const Xz> points) {
    return through(points, wkbLineString);
}

Geometry as_polygon(std::span<const Xz> ring, std::span<const std::vector<Xz>> holes) {
    Geometry polygon(OGR_G_CreateGeometry(wkbPolygon));
    OGR_G_AddGeometry(polygon.get(), through(ring, wkbLinearRing).get());
    for (const std::vector<Xz>& hole : holes) {
        OGR_G_AddGeometry(polygon.get(), through(hole, wkbLinearRing).get());
    }
    OGR_G_CloseRings(polygon.get());
    return polygon;
}

std::vector<Outline> lines_of(OGRGeometryH geometry) {
    std::vector<Outline> lines;
    for_each_part(geometry, [&](OGRGeometryH part, OGRwkbGeometryType type) {
        if (const double length = type == wkbLineString ? OGR_G_Length(part) : 0;
            length > 0 && std::isfinite(length)) {
            lines.push_back({.points = points_of(part)});
        }
    });
    return join_lines(std::move(lines));
}

std::vector<Outline> shores_of(OGRGeometryH geometry, bool& repaired) {
    std::vector<Outline> shores;
    std::optional<double> height;
    const auto keep = [&](OGRGeometryH part, OGRwkbGeometryType type) {
        if (type == wkbPolygon) {
            Outline& shore = shores.emplace_back(Outline{
                .points = points_of(OGR_G_GetGeometryRef(part, 0)), .is_area = true, .height = height});
            for (int ring = 1; ring < OGR_G_GetGeometryCount(part); ++ring) {
                shore.islands.push_back(points_of(OGR_G_GetGeometryRef(part, ring)));
            }
        }
    };
    for_each_part(geometry, [&](OGRGeometryH part, OGRwkbGeometryType type) {
        const bool is_line = type == wkbLineString;
        const std::vector<Xz> line = is_line ? points_of(part) : std::vector<Xz>{};
        if (is_line && place_of(line.front()) != place_of(line.back())) {
            return;
        }
        height = height_of(is_line ? part : OGR_G_GetGeometryRef(part, 0));
        const Geometry polygon = is_line ? as_polygon(line) : Geometry(OGR_G_Clone(part));
        OGR_G_CloseRings(polygon.get());
        if (OGR_G_IsValid(polygon.get()) != 0) {
            keep(polygon.get(), wkbPolygon);
        } else {
            repaired = true;
            for_each_part(Geometry(OGR_G_MakeValid(polygon.get())).get(), keep);
        }
    });
    return shores;
}

} // namespace tarn::io
