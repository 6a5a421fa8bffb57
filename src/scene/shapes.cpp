#include "scene/shapes.hpp"

#include "bake/bodies/segments.hpp"
#include "core/try.hpp"
#include "scene/keys.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tarn {
namespace {

constexpr double least_area_m2 = 1e-4;
constexpr double least_length_m = 1e-6;

/// An error about one element of a list, at the list's line.
Error element_error(const Source& source, std::string_view key, std::size_t index, std::string message) {
    Error error = source.error(key, std::move(message));
    error.field += fmt::format("[{}]", index);
    return error;
}

using Line = std::vector<glm::dvec2>;

bool in_world(glm::dvec2 point) {
    return std::abs(point.x) <= keys::reach_m && std::abs(point.y) <= keys::reach_m;
}

bool meets_terrain(std::span<const glm::dvec2> points, bool closed, const Terrain& terrain) {
    const Box extent = extent_of(terrain);
    for (std::size_t index = 0; index + (closed ? 0 : 1) < points.size(); ++index) {
        const glm::dvec2 a = points[index];
        const glm::dvec2 b = points[(index + 1) % points.size()];
        // An edge whose box meets the rectangle misses it only if all four corners lie to one side.
        const auto [least, most] = std::minmax({turn(a, b, extent.low), turn(a, b, extent.high),
                                                turn(a, b, {extent.low.x, extent.high.y}),
                                                turn(a, b, {extent.high.x, extent.low.y})});
        if (Box::between(a, b).meets(extent) && least <= 0 && most >= 0) {
            return true;
        }
    }
    return closed && encloses(points, extent.low);
}

/// The way out for a point that is not where it should be.
std::string placement_hint(Xz point, const Terrain& terrain) {
    const MapFrame& map = terrain.map;
    const Xz as_world{(point.x - map.easting) * map.metres_per_unit,
                      (map.northing - point.z) * map.metres_per_unit};
    if ((map.easting != 0 || map.northing != 0) && terrain.contains(as_world)) {
        return fmt::format(
            "these look like map coordinates, and in the scene's metres ({}, {}) is ({:.1f}, {:.1f})",
            point.x, point.z, as_world.x, as_world.z);
    }
    return "x and z are metres east and south of the terrain's north-west corner, not map coordinates";
}

/// The points without repeats, once they are known to be numbers within the world.
Result<Line> distinct_points(const Source& source, std::string_view key, std::span<const Xz> points,
                             const Terrain& terrain) {
    Line distinct;
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Xz point = points[index];
        if (!in_world(to_glm(point))) {
            const std::string rule =
                std::isfinite(point.x) && std::isfinite(point.z)
                    ? "on the terrain and within 1,000 km of the origin; " + placement_hint(point, terrain)
                    : "finite numbers";
            return element_error(source, key, index,
                                 fmt::format("is [{}, {}], must be {}", point.x, point.z, rule));
        }
        if (distinct.empty() || distinct.back() != to_glm(point)) {
            distinct.push_back(to_glm(point));
        }
    }
    return distinct;
}

Result<void> check_on_terrain(const Source& source, std::string_view key, std::span<const glm::dvec2> points,
                              bool closed, const Terrain& terrain) {
    if (meets_terrain(points, closed, terrain)) {
        return {};
    }
    const Box extent = extent_of(terrain);
    return source.error(
        key, fmt::format("lies wholly off the terrain, which spans x {:g} to {:g} and z {:g} to {:g}; {}",
                         extent.low.x, extent.high.x, extent.low.y, extent.high.y,
                         placement_hint(to_api(points.front()), terrain)));
}

/// The ring's distinct points, if they make one. `key` names it, and `noun` what it goes around.
Result<Line> checked_ring(const Source& source, std::string_view key, std::string_view noun,
                          std::span<const Xz> points, const Terrain& terrain) {
    TARN_ASSIGN(Line ring, distinct_points(source, key, points, terrain));
    if (ring.size() > 1 && ring.front() == ring.back()) {
        ring.pop_back();
    }
    if (ring.size() < 3) {
        return source.error(
            key, fmt::format("needs at least 3 distinct points, and has {}; add more around the {}",
                             ring.size(), noun));
    }
    // Unsigned, so that the halves of a figure of eight do not cancel.
    double swept_m2 = 0;
    for (std::size_t index = 2; index < ring.size(); ++index) {
        swept_m2 += std::abs(turn(ring[0], ring[index - 1], ring[index])) / 2;
    }
    if (swept_m2 < least_area_m2) {
        return source.error(
            key, fmt::format("encloses no area; spread its points around the {}, in metres", noun));
    }
    if (const auto edges = find_self_crossing(ring)) {
        const auto edge_text = [&](std::size_t first) {
            const glm::dvec2 next = ring[(first + 1) % ring.size()];
            return fmt::format("({:g}, {:g}) to ({:g}, {:g})", ring[first].x, ring[first].y, next.x, next.y);
        };
        return source.error(key, fmt::format("crosses itself where the edge from {} meets the edge from "
                                             "{}; list the points in order around the {}",
                                             edge_text(edges->first), edge_text(edges->second), noun));
    }
    return ring;
}

Result<void> check_points(const keys::Key& key, std::span<const Xz> points, const Source& source,
                          const Terrain& terrain) {
    if (key.allowed.figure == keys::Figure::ring) {
        TARN_ASSIGN(const Line ring, checked_ring(source, key.name, key.allowed.noun, points, terrain));
        return check_on_terrain(source, key.name, ring, true, terrain);
    }
    TARN_ASSIGN(const Line line, distinct_points(source, key.name, points, terrain));
    if (key.allowed.figure == keys::Figure::places) {
        for (const glm::dvec2 place : line) {
            TARN_TRY(check_on_terrain(source, key.name, std::array{place, place}, false, terrain));
        }
        return {};
    }
    if (line.size() < 2) {
        return source.error(key.name,
                            fmt::format("needs at least 2 distinct points, and has {}", line.size()));
    }
    return check_on_terrain(source, key.name, line, false, terrain);
}

Result<void> check_place(const Source& source, DVec3 place) {
    return keys::prop()["position"].check(keys::Numbers{place.x, place.y, place.z}, source);
}

} // namespace

Result<void> check_terrain(const Terrain& terrain) {
    const auto fault = [](std::string message) {
        return Error{.message = std::move(message), .field = "terrain"};
    };
    const bool is_paged = terrain.heights_m.empty() && terrain.paged;
    if (terrain.columns < 1 || terrain.rows < 1 ||
        (!is_paged && terrain.heights_m.size() != static_cast<std::size_t>(terrain.columns) * terrain.rows)) {
        return fault(
            fmt::format("has {} heights for {} x {} samples; it needs samples, and one height for each",
                        terrain.heights_m.size(), terrain.columns, terrain.rows));
    }
    if (!(terrain.cell_m.x > 0 && terrain.cell_m.z > 0)) {
        return fault(fmt::format("has cells of {} x {} m, must be greater than 0", terrain.cell_m.x,
                                 terrain.cell_m.z));
    }
    if (const Box extent = extent_of(terrain); !in_world(extent.low) || !in_world(extent.high)) {
        return fault(fmt::format("spans x {:.0f} to {:.0f} and z {:.0f} to {:.0f}, must lie within 1,000 km "
                                 "of the origin; crop it, or change origin_m or cell_m",
                                 extent.low.x, extent.high.x, extent.low.y, extent.high.y));
    }
    const auto wild = std::ranges::find_if(terrain.heights_m,
                                           [](float height) { return !(std::abs(height) <= keys::reach_m); });
    if (wild != terrain.heights_m.end()) {
        const auto index = wild - terrain.heights_m.begin();
        return fault(
            fmt::format("has the height {} at column {}, row {}, must be finite and within 1,000 km of 0",
                        *wild, index % terrain.columns, index / terrain.columns));
    }
    return {};
}

Result<void> check_figures(const keys::AnyTable& table, const void* owner, const Source& source,
                           const Terrain& terrain) {
    for (const keys::Key& key : table.keys) {
        if (key.type.form != keys::Form::points && key.type.form != keys::Form::outlines) {
            continue;
        }
        const keys::Value value = key.get(owner);
        if (const auto* points = std::get_if<keys::Points>(&value)) {
            TARN_TRY(check_points(key, *points, source, terrain));
        } else if (const auto* rings = std::get_if<keys::Outlines>(&value)) {
            for (std::size_t index = 0; index < rings->size(); ++index) {
                if (const auto ring =
                        checked_ring(source, key.name, key.allowed.noun, (*rings)[index], terrain);
                    !ring) {
                    return element_error(source, key.name, index, ring.error().message);
                }
            }
        } else if (key.is_required() &&
                   (key.notes.unless.empty() || !keys::is_stated(table[key.notes.unless].get(owner)))) {
            TARN_TRY(check_points(key, {}, source, terrain));
        }
    }
    return {};
}

Result<void> check_shape(const Lake& lake, const Source& source, const Terrain& terrain) {
    TARN_ASSIGN(const Line shore, distinct_points(source, "shore", lake.shore, terrain));
    for (std::size_t index = 0; index < lake.islands.size(); ++index) {
        if (std::ranges::none_of(lake.islands[index],
                                 [&](Xz point) { return encloses(shore, to_glm(point)); })) {
            return element_error(source, "islands", index, "lies outside the shore; move it into the lake");
        }
    }
    return {};
}

Result<void> check_shape(const River& river, const Source& source, const Terrain& /*terrain*/) {
    const std::vector<double>& levels_m = river.level_m;
    if (levels_m.size() > 1 && levels_m.size() != river.points.size()) {
        return source.error("level_m",
                            fmt::format("has {} values for {} points; give one number, or one for each point",
                                        levels_m.size(), river.points.size()));
    }
    std::optional<std::size_t> before;
    for (std::size_t at = 0; at < levels_m.size(); ++at) {
        if (before && levels_m[at] > levels_m[*before]) {
            const Xz low = river.points[*before];
            const Xz high = river.points[at];
            return element_error(
                source, "level_m", at,
                fmt::format("is {} at ({:g}, {:g}), and climbs from {} at ({:g}, {:g}); lower it, or "
                            "list the points from upstream to downstream",
                            levels_m[at], high.x, high.z, levels_m[*before], low.x, low.z));
        }
        before = std::isnan(levels_m[at]) ? before : at;
    }
    if (river.flow == FlowModel::hydraulic && (before || river.speed_mps)) {
        return source.error(
            before ? "level_m" : "speed_mps",
            "cannot go with flow = \"hydraulic\", which finds levels and speeds; remove one of them");
    }
    return {};
}

Result<void> check_shape(const Paint& paint, const Source& source, const Terrain& /*terrain*/) {
    if (!paint.outline.empty() && !paint.points.empty()) {
        return source.error("points", "cannot go with outline; remove one of them");
    }
    if (paint.speed_mps && paint.points.empty()) {
        return source.error("speed_mps", "runs along a stroke, and this is an outline; give flow_mps");
    }
    if (!paint.flow_mps && !paint.speed_mps && !paint.foam && !paint.waves && paint.water.empty() &&
        !paint.dry) {
        return source.error("", "paints nothing; give flow_mps, speed_mps, foam, waves, water or dry");
    }
    return {};
}

Result<void> check_shape(const Ocean& ocean, const Source& source, const Terrain& terrain) {
    for (const Polygon& polygon : ocean.polygons) {
        TARN_TRY(distinct_points(source, "file", polygon.outline, terrain));
        for (const std::vector<Xz>& hole : polygon.holes) {
            TARN_TRY(distinct_points(source, "file", hole, terrain));
        }
    }
    return {};
}

Result<void> check_shape(const Surface& surface, const Source& source, const Terrain& terrain) {
    if (surface.vertices.empty() || surface.vertices.size() % 3 != 0) {
        return source.error("file", fmt::format("has {} vertices; it needs triangles, and three for each",
                                                surface.vertices.size()));
    }
    const auto is_share = [](Xz flow) { return std::abs(flow.x) <= 1 && std::abs(flow.z) <= 1; };
    if (surface.flow_mps.kind == SurfaceFlow::Kind::mesh &&
        (surface.vertex_flows.size() != surface.vertices.size() ||
         !std::ranges::all_of(surface.vertex_flows, is_share))) {
        return source.error("flow_mps", "is \"mesh\", which needs a flow from -1 to 1 for each vertex");
    }
    double covered_m2 = 0;
    bool on_terrain = false;
    std::array<glm::dvec2, 3> triangle{};
    for (std::size_t index = 0; index < surface.vertices.size(); ++index) {
        const DVec3 vertex = surface.vertices[index];
        triangle[index % 3] = {vertex.x, vertex.z};
        if (!in_world(triangle[index % 3]) || !(std::abs(vertex.y) <= keys::reach_m)) {
            return check_place(source, vertex);
        }
        if (index % 3 == 2) {
            covered_m2 += std::abs(turn(triangle[0], triangle[1], triangle[2])) / 2;
            on_terrain = on_terrain || meets_terrain(triangle, true, terrain);
        }
    }
    if (covered_m2 < least_area_m2) {
        return source.error("file", "covers no area seen from above; export it in metres, with y up");
    }
    return on_terrain ? Result<void>{} : check_on_terrain(source, "position", triangle, true, terrain);
}

Result<void> check_shape(const PlacedProp& prop, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_place(source, {prop.place.x, prop.height_m.value_or(0), prop.place.z}));
    return check_on_terrain(source, "position", std::array{to_glm(prop.place), to_glm(prop.place)}, false,
                            terrain);
}

Result<void> check_shape(const Lamp& lamp, const Source& source, const Terrain& /*terrain*/) {
    if (glm::length(to_glm(lamp.direction)) < least_length_m) {
        return source.error("direction", "has no length; give the way that the lamp shines");
    }
    return {};
}

Result<void> check_shape(const Camera& camera, const Source& source, const Terrain& /*terrain*/) {
    if (glm::distance(to_glm(camera.look_at), to_glm(camera.position)) < least_length_m) {
        return source.error("look_at", "is the camera's own position; give a point that it should face");
    }
    return {};
}

} // namespace tarn
