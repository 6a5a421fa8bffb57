// Everything that would stop a bake, said in the scene's own terms.
#include "bake/bodies/segments.hpp"
#include "core/suggest.hpp"
#include "core/try.hpp"

#include <tarn/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

namespace tarn {
namespace {

constexpr double world_reach_m = 1e6;
constexpr std::size_t most_bodies = 65000;     // a body's index has 16 bits
constexpr std::size_t most_points = 2'000'000; // of all shores, islands, centre lines and surfaces
constexpr std::size_t most_models = 4096;
constexpr double widest_river_m = 20000;
constexpr double deepest_m = 12000;
constexpr double most_discharge_m3s = 1e6; // about five Amazons
constexpr double least_lake_area_m2 = 1e-4;

/// A scene built in code has no file, but its errors should still name the table.
Source named(Source source, std::string_view table, std::optional<std::size_t> index = {}) {
    if (source.table.empty()) {
        source.table = index ? fmt::format("{}[{}]", table, *index) : std::string(table);
    }
    return source;
}

/// An error about one element of a list, at the list's line.
Error element_error(const Source& source, std::string_view key, std::size_t index, std::string message) {
    Error error = source.error(key, std::move(message));
    error.field += fmt::format("[{}]", index);
    return error;
}

Result<void> check_range(const Source& source, std::string_view key, double value, double lowest,
                         double highest) {
    if (!std::isfinite(value)) {
        return source.error(key, fmt::format("is {}, must be a finite number", value));
    }
    if (value < lowest || value > highest) {
        return source.error(key, fmt::format("is {}, must be from {} to {}", value, lowest, highest));
    }
    return {};
}

Result<void> check_positive(const Source& source, std::string_view key, double value, double highest) {
    if (value <= 0) {
        return source.error(key, fmt::format("is {}, must be greater than 0", value));
    }
    if (std::isfinite(value) && value > highest) {
        return source.error(key, fmt::format("is {}, must be at most {}", value, highest));
    }
    return check_range(source, key, value, 0, highest);
}

Result<void> check_profile(const Source& source, std::string_view key, std::span<const double> values,
                           double highest) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (const auto checked = check_positive(source, key, values[index], highest); !checked) {
            return values.size() == 1 ? checked.error()
                                      : element_error(source, key, index, checked.error().message);
        }
    }
    return {};
}

Result<void> check_interval(const Source& source, std::string_view key, Interval interval, double lowest,
                            double highest) {
    TARN_TRY(check_range(source, key, interval.low, lowest, highest));
    TARN_TRY(check_range(source, key, interval.high, lowest, highest));
    if (interval.low > interval.high) {
        return source.error(key,
                            fmt::format("is [{}, {}]; put the lower first", interval.low, interval.high));
    }
    return {};
}

/// As it was typed: the double nearest to a float would show as 0.10000000149011612.
Result<void> check_float(const Source& source, std::string_view key, float value, float lowest,
                         float highest) {
    if (!(value >= lowest && value <= highest)) {
        return source.error(key, fmt::format("is {}, must be from {} to {}", value, lowest, highest));
    }
    return {};
}

Result<void> check_rgb(const Source& source, std::string_view key, Vec3 rgb, float lowest, float highest) {
    for (const float channel : {rgb.x, rgb.y, rgb.z}) {
        TARN_TRY(check_float(source, key, channel, lowest, highest));
    }
    return {};
}

Result<void> check_look(const Source& source, const WaterLook& look) {
    TARN_TRY(check_float(source, "amplitude", look.amplitude, 0, 4));
    TARN_TRY(check_float(source, "scale", look.scale, 0.25F, 4));
    TARN_TRY(check_float(source, "speed", look.speed, 0, 4));
    TARN_TRY(check_float(source, "roughness", look.roughness, 0, 4));
    TARN_TRY(check_float(source, "foam", look.foam, 0, 4));
    return check_float(source, "algae", look.algae, 0, 1);
}

Result<void> check_water_type(const WaterType& type, const Source& source) {
    if (type.name.empty()) {
        return source.error("name", "is missing; bodies choose a water type by it");
    }
    // Even pure water absorbs 0.004 a metre, and the optics divide by the total.
    TARN_TRY(check_rgb(source, "absorption_per_m", type.absorption_per_m, 0.001F, 1000));
    TARN_TRY(check_rgb(source, "scattering_per_m", type.scattering_per_m, 0, 10000));
    TARN_TRY(check_float(source, "backscatter_share", type.backscatter_share, 0, 0.5F));
    return check_look(source, type.look);
}

/// The waters that bodies use. Each pair of a type and a look takes one place in the world's table.
class WatersInUse {
public:
    explicit WatersInUse(std::span<const WaterType> own) {
        for (const std::span<const WaterType> types : {own, water_types()}) {
            for (const WaterType& type : types) {
                looks_.emplace(type.name, type.look);
            }
        }
    }

    template <class Body>
    Result<void> add(const Body& body, const Source& source) {
        const auto type = looks_.find(body.water);
        if (type == looks_.end()) {
            std::vector<std::string_view> known;
            known.reserve(looks_.size());
            for (const auto& named_look : looks_) {
                known.push_back(named_look.first);
            }
            return source.error("water", fmt::format("unknown water type \"{}\"; {}", body.water,
                                                     suggest(body.water, known)));
        }
        const WaterLook look = body.look.value_or(type->second);
        TARN_TRY(check_look(source, look));
        used_.insert(
            {type->first, {look.amplitude, look.scale, look.speed, look.roughness, look.foam, look.algae}});
        if (used_.size() > most_waters) {
            return source.error(
                "water",
                fmt::format("makes more than {} different waters; let bodies share a type and a look",
                            most_waters));
        }
        return {};
    }

private:
    std::map<std::string_view, WaterLook> looks_;
    std::set<std::pair<std::string_view, std::array<float, 6>>> used_;
};

using Line = std::vector<glm::dvec2>;

bool in_world(glm::dvec2 point) {
    return std::abs(point.x) <= world_reach_m && std::abs(point.y) <= world_reach_m;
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
    if (swept_m2 < least_lake_area_m2) {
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

Result<void> check_lake(const Lake& lake, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_range(source, "level_m", lake.level_m.value_or(0), -world_reach_m, world_reach_m));
    TARN_TRY(check_positive(source, "depth_m", lake.depth_m, deepest_m));
    TARN_ASSIGN(const Line shore, checked_ring(source, "shore", "lake", lake.shore, terrain));
    TARN_TRY(check_on_terrain(source, "shore", shore, true, terrain));
    for (std::size_t index = 0; index < lake.islands.size(); ++index) {
        const Result<Line> island = checked_ring(source, "islands", "island", lake.islands[index], terrain);
        if (!island) {
            return element_error(source, "islands", index, island.error().message);
        }
        if (std::ranges::none_of(*island, [&](glm::dvec2 point) { return encloses(shore, point); })) {
            return element_error(source, "islands", index, "lies outside the shore; move it into the lake");
        }
    }
    return {};
}

Result<void> check_ocean(const Ocean& ocean, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_positive(source, "depth_m", ocean.depth_m.value_or(1), deepest_m));
    TARN_ASSIGN(const Line places, distinct_points(source, "at", ocean.at, terrain));
    for (const glm::dvec2 place : places) {
        TARN_TRY(check_on_terrain(source, "at", std::array{place, place}, false, terrain));
    }
    for (const Polygon& polygon : ocean.polygons) {
        TARN_TRY(distinct_points(source, "file", polygon.outline, terrain));
        for (const std::vector<Xz>& hole : polygon.holes) {
            TARN_TRY(distinct_points(source, "file", hole, terrain));
        }
    }
    return {};
}

Result<void> check_river(const River& river, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_profile(source, "width_m", river.width_m, widest_river_m));
    TARN_TRY(check_profile(source, "depth_m", river.depth_m, deepest_m));
    TARN_TRY(check_range(source, "discharge_m3s", river.discharge_m3s.value_or(0), 0, most_discharge_m3s));
    TARN_TRY(check_range(source, "manning_n", river.manning_n, 0, 1));
    TARN_TRY(check_range(source, "outflow_level_m", river.outflow_level_m.value_or(0), -world_reach_m,
                         world_reach_m));
    TARN_TRY(check_range(source, "blend_m", river.blend_m.value_or(0), 0, widest_river_m));
    TARN_ASSIGN(const Line line, distinct_points(source, "points", river.points, terrain));
    if (line.size() < 2) {
        return source.error("points",
                            fmt::format("needs at least 2 distinct points, and has {}", line.size()));
    }
    return check_on_terrain(source, "points", line, false, terrain);
}

Result<void> check_place(const Source& source, std::string_view key, DVec3 place) {
    if (!in_world({place.x, place.z}) || !(std::abs(place.y) <= world_reach_m)) {
        return source.error(key,
                            fmt::format("is [{}, {}, {}], must be finite and within 1,000 km of the origin",
                                        place.x, place.y, place.z));
    }
    return {};
}

Result<void> check_surface(const Surface& surface, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_positive(source, "depth_m", surface.depth_m, deepest_m));
    if (surface.vertices.empty() || surface.vertices.size() % 3 != 0) {
        return source.error("file", fmt::format("has {} vertices; it needs triangles, and three for each",
                                                surface.vertices.size()));
    }
    double covered_m2 = 0;
    bool on_terrain = false;
    std::array<glm::dvec2, 3> triangle{};
    for (std::size_t index = 0; index < surface.vertices.size(); ++index) {
        TARN_TRY(check_place(source, "position", surface.vertices[index]));
        triangle[index % 3] = {surface.vertices[index].x, surface.vertices[index].z};
        if (index % 3 == 2) {
            covered_m2 += std::abs(turn(triangle[0], triangle[1], triangle[2])) / 2;
            on_terrain = on_terrain || meets_terrain(triangle, true, terrain);
        }
    }
    if (covered_m2 < least_lake_area_m2) {
        return source.error("file", "covers no area seen from above; export it in metres, with y up");
    }
    return on_terrain ? Result<void>{} : check_on_terrain(source, "position", triangle, true, terrain);
}

template <class PropOrRule>
Result<void> check_prop_shape(const PropOrRule& prop, Interval size, const Source& source,
                              const Dressing& dressing) {
    if (prop.kind != PropKind::model) {
        return check_interval(source, "size_m", size, 0.01, 200);
    }
    if (prop.model >= dressing.models.size()) {
        return source.error("file", fmt::format("is model {} of {}; add the model to the dressing",
                                                prop.model, dressing.models.size()));
    }
    return check_interval(source, "size_m", size, 1e-6, 1e6); // a scale, of a model in any unit
}

Result<void> check_dressing(const Dressing& dressing, const Terrain& terrain) {
    const Source whole = named(dressing.source, "dressing");
    if (dressing.models.size() > most_models) {
        return whole.error("", fmt::format("has {} models, and the limit is {}; reuse some",
                                           dressing.models.size(), most_models));
    }
    for (const Model& model : dressing.models) {
        const bool whole_rows = model.texture.empty() ||
                                (model.texture_width > 0 && model.texture.size() % model.texture_width == 0);
        if (model.vertices.empty() || model.vertices.size() % 3 != 0 || !whole_rows) {
            return whole.error(
                "", fmt::format(
                        "the model \"{}\" needs three vertices for each triangle, and whole rows of texture",
                        model.name));
        }
    }
    for (std::size_t index = 0; index < dressing.rules.size(); ++index) {
        const ScatterRule& rule = dressing.rules[index];
        const Source source = named(rule.source, "scatter", index);
        TARN_TRY(check_prop_shape(rule, rule.size_m, source, dressing));
        TARN_TRY(check_range(source, "per_hectare", rule.per_hectare, 0, 10000));
        TARN_TRY(check_interval(source, "shore_m", rule.shore_m, -widest_river_m, widest_river_m));
        TARN_TRY(check_interval(source, "speed_mps", rule.speed_mps, 0, 100));
    }
    for (std::size_t index = 0; index < dressing.props.size(); ++index) {
        const PlacedProp& prop = dressing.props[index];
        const Source source = named(prop.source, "prop", index);
        TARN_TRY(check_prop_shape(prop, {prop.size_m, prop.size_m}, source, dressing));
        TARN_TRY(check_range(source, "yaw_deg", prop.yaw_deg, -360, 360));
        TARN_TRY(check_place(source, "position", {prop.place.x, prop.height_m.value_or(0), prop.place.z}));
        TARN_TRY(check_on_terrain(source, "position", std::array{to_glm(prop.place), to_glm(prop.place)},
                                  false, terrain));
    }
    return {};
}

Result<void> check_lamp(const Lamp& lamp, const Source& source) {
    TARN_TRY(check_place(source, "position", lamp.position));
    TARN_TRY(check_place(source, "direction", lamp.direction));
    if (std::hypot(lamp.direction.x, lamp.direction.y, lamp.direction.z) < 1e-6) {
        return source.error("direction", "has no length; give the way that the lamp shines");
    }
    TARN_TRY(check_rgb(source, "color", lamp.color, 0, 1));
    TARN_TRY(check_range(source, "candela", lamp.candela, 0, 1e9));
    TARN_TRY(check_positive(source, "range_m", lamp.range_m, 1e5));
    return check_positive(source, "cone_deg", lamp.cone_deg, 180);
}

Result<void> check_camera(const Camera& camera, const Source& source) {
    TARN_TRY(check_place(source, "position", camera.position));
    TARN_TRY(check_place(source, "look_at", camera.look_at));
    constexpr double least_sight_m = 1e-6;
    if (std::hypot(camera.look_at.x - camera.position.x, camera.look_at.y - camera.position.y,
                   camera.look_at.z - camera.position.z) < least_sight_m) {
        return source.error("look_at", "is the camera's own position; give a point that it should face");
    }
    return check_range(source, "fov_deg", camera.fov_deg, 0.1, 170);
}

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
                                           [](float height) { return !(std::abs(height) <= world_reach_m); });
    if (wild != terrain.heights_m.end()) {
        const auto index = wild - terrain.heights_m.begin();
        return fault(
            fmt::format("has the height {} at column {}, row {}, must be finite and within 1,000 km of 0",
                        *wild, index % terrain.columns, index / terrain.columns));
    }
    return {};
}

Result<void> check_settings(const Scene& scene) {
    TARN_TRY(check_range(named(scene.bake_source, "bake"), "cell_m", scene.bake_cell_m, 0.1, 16));
    const Source wind = named(scene.wind_source, "wind");
    TARN_TRY(check_range(wind, "speed_mps", scene.wind.speed_mps, 0, 40));
    TARN_TRY(check_range(wind, "from_deg", scene.wind.from_deg, -360, 360));
    TARN_TRY(check_positive(wind, "fetch_m", scene.wind.fetch_m, 2e7)); // half way round the Earth
    if (scene.ocean) {
        const Source ocean = named(scene.ocean->source, "ocean");
        TARN_TRY(check_range(ocean, "level_m", scene.ocean->level_m, -world_reach_m, world_reach_m));
    }
    return {};
}

Result<void> check_body_count(const Scene& scene) {
    const std::size_t count =
        scene.lakes.size() + scene.rivers.size() + scene.surfaces.size() + (scene.ocean ? 1 : 0);
    if (count <= most_bodies) {
        return {};
    }
    const Source last = !scene.rivers.empty()  ? named(scene.rivers.back().source, "river")
                        : !scene.lakes.empty() ? named(scene.lakes.back().source, "lake")
                                               : named(scene.surfaces.back().source, "surface");
    return last.error(
        "", fmt::format(
                "makes {} bodies of water, and the limit is {}; leave out the smallest, or split the world",
                count, most_bodies));
}

Result<void> check_point_count(const Scene& scene) {
    std::size_t count = 0;
    const auto add_each = [&](const auto& bodies, std::string_view table,
                              const auto& points_of) -> Result<void> {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            count += points_of(bodies[index]);
            if (count > most_points) {
                return named(bodies[index].source, table, index)
                    .error("",
                           fmt::format("takes the scene past the limit of {} points; simplify the shapes, "
                                       "as ogr2ogr -simplify can, or split the world",
                                       most_points));
            }
        }
        return {};
    };
    TARN_TRY(add_each(scene.lakes, "lake", [](const Lake& lake) {
        std::size_t points = lake.shore.size();
        for (const std::vector<Xz>& island : lake.islands) {
            points += island.size();
        }
        return points;
    }));
    TARN_TRY(add_each(scene.rivers, "river", [](const River& river) { return river.points.size(); }));
    return add_each(scene.surfaces, "surface",
                    [](const Surface& surface) { return surface.vertices.size(); });
}

/// From each name to the table that has it. Things without a name do not clash.
using NameOwners = std::map<std::string_view, std::string>;

Result<void> claim_name(NameOwners& owners, const std::string& name, const Source& source) {
    if (const auto [owner, is_new] = owners.emplace(name, source.table); !is_new && !name.empty()) {
        return source.error(
            "name", fmt::format("\"{}\" is already the name of {}; rename one of them", name, owner->second));
    }
    return {};
}

Result<void> check_water_types(const Scene& scene) {
    NameOwners names;
    for (std::size_t index = 0; index < scene.waters.size(); ++index) {
        const Source source =
            named(index < scene.water_sources.size() ? scene.water_sources[index] : Source{}, "water", index);
        if (index == most_waters) {
            return source.error("",
                                fmt::format("passes the limit of {} water types; merge some", most_waters));
        }
        TARN_TRY(check_water_type(scene.waters[index], source));
        TARN_TRY(claim_name(names, scene.waters[index].name, source));
    }
    return {};
}

Result<void> check_bodies(const Scene& scene) {
    WatersInUse waters(scene.waters);
    if (scene.ocean) {
        const Source source = named(scene.ocean->source, "ocean");
        TARN_TRY(waters.add(*scene.ocean, source));
        TARN_TRY(check_ocean(*scene.ocean, source, scene.terrain));
    }
    NameOwners names;
    const auto check_each = [&](const auto& bodies, std::string_view table,
                                const auto& check) -> Result<void> {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            const Source source = named(bodies[index].source, table, index);
            TARN_TRY(waters.add(bodies[index], source));
            TARN_TRY(check(bodies[index], source, scene.terrain));
            TARN_TRY(claim_name(names, bodies[index].name, source));
        }
        return {};
    };
    TARN_TRY(check_each(scene.lakes, "lake", check_lake));
    TARN_TRY(check_each(scene.rivers, "river", check_river));
    return check_each(scene.surfaces, "surface", check_surface);
}

} // namespace

Result<void> validate(const Scene& scene) {
    TARN_TRY(check_settings(scene));
    TARN_TRY(check_body_count(scene));
    TARN_TRY(check_point_count(scene));
    TARN_TRY(check_terrain(scene.terrain));
    TARN_TRY(check_water_types(scene));
    TARN_TRY(check_bodies(scene));
    TARN_TRY(check_dressing(scene.dressing, scene.terrain));
    for (std::size_t index = 0; index < scene.lamps.size(); ++index) {
        TARN_TRY(check_lamp(scene.lamps[index], named(scene.lamps[index].source, "lamp", index)));
    }
    NameOwners cameras;
    for (std::size_t index = 0; index < scene.cameras.size(); ++index) {
        const Source source = named(scene.cameras[index].source, "camera", index);
        TARN_TRY(check_camera(scene.cameras[index], source));
        TARN_TRY(claim_name(cameras, scene.cameras[index].name, source));
    }
    return {};
}

} // namespace tarn
