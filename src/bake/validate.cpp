// Everything that would stop a bake, said in the scene's own terms.
#include "core/suggest.hpp"
#include "core/try.hpp"

#include <tarn/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace tarn {
namespace {

constexpr double world_reach_m = 1e6;
constexpr std::size_t max_bodies = 65000; // a body's index has 16 bits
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
    if (values.empty()) {
        return source.error(key, "is empty; give one number, or one for each point");
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (const auto checked = check_positive(source, key, values[index], highest); !checked) {
            return values.size() == 1 ? checked.error()
                                      : element_error(source, key, index, checked.error().message);
        }
    }
    return {};
}

Result<void> check_water(const Source& source, const std::string& water) {
    if (find_water_type(water) != nullptr) {
        return {};
    }
    std::vector<std::string_view> known;
    for (const WaterType& type : water_types()) {
        known.emplace_back(type.name);
    }
    return source.error("water", fmt::format("unknown water type \"{}\"; {}", water, suggest(water, known)));
}

struct Box {
    Xz low, high;

    static Box around(Xz a, Xz b) {
        return {{std::min(a.x, b.x), std::min(a.z, b.z)}, {std::max(a.x, b.x), std::max(a.z, b.z)}};
    }
    [[nodiscard]] Box joined(const Box& other) const {
        return {around(low, other.low).low, around(high, other.high).high};
    }
    [[nodiscard]] bool meets(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.z <= other.high.z &&
               other.low.z <= high.z;
    }
};

Box extent_of(const Terrain& terrain) {
    return {terrain.origin_m,
            {terrain.origin_m.x + terrain.size_m().x, terrain.origin_m.z + terrain.size_m().z}};
}

bool in_world(Xz point) {
    return std::abs(point.x) <= world_reach_m && std::abs(point.z) <= world_reach_m;
}

/// Twice the signed area of the triangle.
double turn(Xz a, Xz b, Xz c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

/// Touching counts.
bool segments_meet(Xz a, Xz b, Xz c, Xz d) {
    return Box::around(a, b).meets(Box::around(c, d)) && turn(a, b, c) * turn(a, b, d) <= 0 &&
           turn(c, d, a) * turn(c, d, b) <= 0;
}

/// Finds two edges of a ring that meet without being neighbours. Edges that follow each other lie close
/// together, so a tree of boxes over runs of them rules out nearly all pairs.
class CrossingSearch {
public:
    using Edges = std::pair<std::size_t, std::size_t>; // each by its first point

    explicit CrossingSearch(std::span<const Xz> ring) : ring_(ring), boxes_(4 * ring.size()) {
        build(root());
    }

    [[nodiscard]] std::optional<Edges> find() const { return within(root()); }

private:
    struct Node {
        std::size_t index, first, end;

        [[nodiscard]] std::size_t size() const { return end - first; }
        [[nodiscard]] Node left() const { return {2 * index, first, first + size() / 2}; }
        [[nodiscard]] Node right() const { return {2 * index + 1, first + size() / 2, end}; }
    };

    [[nodiscard]] Node root() const { return {1, 0, ring_.size()}; }
    [[nodiscard]] Xz point(std::size_t index) const { return ring_[index % ring_.size()]; }

    Box build(Node node) {
        return boxes_[node.index] = node.size() == 1 ? Box::around(point(node.first), point(node.end))
                                                     : build(node.left()).joined(build(node.right()));
    }

    [[nodiscard]] std::optional<Edges> within(Node node) const {
        if (node.size() == 1) {
            return std::nullopt;
        }
        std::optional<Edges> found = within(node.left());
        found = found ? found : within(node.right());
        return found ? found : between(node.left(), node.right());
    }

    /// `early` comes before `late` along the ring.
    [[nodiscard]] std::optional<Edges> between(Node early, Node late) const {
        if (!boxes_[early.index].meets(boxes_[late.index])) {
            return std::nullopt;
        }
        if (early.size() == 1 && late.size() == 1) {
            const bool neighbours = early.end == late.first || late.end % ring_.size() == early.first;
            const bool meet = !neighbours && segments_meet(point(early.first), point(early.end),
                                                           point(late.first), point(late.end));
            return meet ? std::optional(Edges{early.first, late.first}) : std::nullopt;
        }
        if (early.size() > late.size()) {
            const auto found = between(early.left(), late);
            return found ? found : between(early.right(), late);
        }
        const auto found = between(early, late.left());
        return found ? found : between(early, late.right());
    }

    std::span<const Xz> ring_;
    std::vector<Box> boxes_;
};

/// By the even-odd rule.
bool encloses(std::span<const Xz> ring, Xz point) {
    bool inside = false;
    Xz previous = ring.back();
    for (const Xz next : ring) {
        if ((previous.z > point.z) != (next.z > point.z) &&
            (turn(previous, next, point) > 0) == (next.z > previous.z)) {
            inside = !inside;
        }
        previous = next;
    }
    return inside;
}

bool meets_terrain(std::span<const Xz> points, bool closed, const Terrain& terrain) {
    const Box extent = extent_of(terrain);
    for (std::size_t index = 0; index + (closed ? 0 : 1) < points.size(); ++index) {
        const Xz a = points[index];
        const Xz b = points[(index + 1) % points.size()];
        // An edge whose box meets the rectangle misses it only if all four corners lie to one side.
        const auto [least, most] = std::minmax({turn(a, b, extent.low), turn(a, b, extent.high),
                                                turn(a, b, {extent.low.x, extent.high.z}),
                                                turn(a, b, {extent.high.x, extent.low.z})});
        if (Box::around(a, b).meets(extent) && least <= 0 && most >= 0) {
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
Result<std::vector<Xz>> distinct_points(const Source& source, std::string_view key,
                                        std::span<const Xz> points, const Terrain& terrain) {
    std::vector<Xz> distinct;
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Xz point = points[index];
        if (!in_world(point)) {
            const std::string rule =
                std::isfinite(point.x) && std::isfinite(point.z)
                    ? "on the terrain and within 1,000 km of the origin; " + placement_hint(point, terrain)
                    : "finite numbers";
            return element_error(source, key, index,
                                 fmt::format("is [{}, {}], must be {}", point.x, point.z, rule));
        }
        if (distinct.empty() || distinct.back().x != point.x || distinct.back().z != point.z) {
            distinct.push_back(point);
        }
    }
    return distinct;
}

Result<void> check_on_terrain(const Source& source, std::string_view key, std::span<const Xz> points,
                              bool closed, const Terrain& terrain) {
    if (meets_terrain(points, closed, terrain)) {
        return {};
    }
    const Box extent = extent_of(terrain);
    return source.error(
        key, fmt::format("lies wholly off the terrain, which spans x {:g} to {:g} and z {:g} to {:g}; {}",
                         extent.low.x, extent.high.x, extent.low.z, extent.high.z,
                         placement_hint(points.front(), terrain)));
}

Result<void> check_shore(const Source& source, std::span<const Xz> shore, const Terrain& terrain) {
    TARN_ASSIGN(std::vector<Xz> ring, distinct_points(source, "shore", shore, terrain));
    if (ring.size() > 1 && ring.front().x == ring.back().x && ring.front().z == ring.back().z) {
        ring.pop_back();
    }
    if (ring.size() < 3) {
        return source.error("shore",
                            fmt::format("needs at least 3 distinct points, and has {}", ring.size()));
    }
    // Unsigned, so that the halves of a figure of eight do not cancel.
    double swept_m2 = 0;
    for (std::size_t index = 2; index < ring.size(); ++index) {
        swept_m2 += std::abs(turn(ring[0], ring[index - 1], ring[index])) / 2;
    }
    if (swept_m2 < least_lake_area_m2) {
        return source.error("shore", "encloses no area; spread its points around the lake, in metres");
    }
    if (const auto edges = CrossingSearch(ring).find()) {
        const auto edge_text = [&](std::size_t first) {
            const Xz next = ring[(first + 1) % ring.size()];
            return fmt::format("({:g}, {:g}) to ({:g}, {:g})", ring[first].x, ring[first].z, next.x, next.z);
        };
        return source.error("shore", fmt::format("crosses itself where the edge from {} meets the edge from "
                                                 "{}; list the points in order around the lake",
                                                 edge_text(edges->first), edge_text(edges->second)));
    }
    return check_on_terrain(source, "shore", ring, true, terrain);
}

Result<void> check_lake(const Lake& lake, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_range(source, "level_m", lake.level_m.value_or(0), -world_reach_m, world_reach_m));
    TARN_TRY(check_positive(source, "depth_m", lake.depth_m, deepest_m));
    TARN_TRY(check_water(source, lake.water));
    return check_shore(source, lake.shore, terrain);
}

Result<void> check_river(const River& river, const Source& source, const Terrain& terrain) {
    TARN_TRY(check_profile(source, "width_m", river.width_m, widest_river_m));
    TARN_TRY(check_profile(source, "depth_m", river.depth_m, deepest_m));
    TARN_TRY(check_range(source, "discharge_m3s", river.discharge_m3s, 0, most_discharge_m3s));
    TARN_TRY(check_water(source, river.water));
    TARN_ASSIGN(const std::vector<Xz> line, distinct_points(source, "points", river.points, terrain));
    if (line.size() < 2) {
        return source.error("points",
                            fmt::format("needs at least 2 distinct points, and has {}", line.size()));
    }
    return check_on_terrain(source, "points", line, false, terrain);
}

Result<void> check_camera(const Camera& camera, const Source& source) {
    for (const auto& [key, place] : {std::pair{"position", camera.position}, {"look_at", camera.look_at}}) {
        if (!in_world({place.x, place.z}) || !(std::abs(place.y) <= world_reach_m)) {
            return source.error(
                key, fmt::format("is [{}, {}, {}], must be finite and within 1,000 km of the origin", place.x,
                                 place.y, place.z));
        }
    }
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
    if (terrain.columns < 1 || terrain.rows < 1 ||
        terrain.heights_m.size() != static_cast<std::size_t>(terrain.columns) * terrain.rows) {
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
                                 extent.low.x, extent.high.x, extent.low.z, extent.high.z));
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
        TARN_TRY(check_water(ocean, scene.ocean->water));
    }
    return {};
}

Result<void> check_body_count(const Scene& scene) {
    const std::size_t count = scene.lakes.size() + scene.rivers.size() + (scene.ocean ? 1 : 0);
    if (count <= max_bodies) {
        return {};
    }
    const Source last = scene.rivers.empty() ? named(scene.lakes.back().source, "lake")
                                             : named(scene.rivers.back().source, "river");
    return last.error(
        "", fmt::format(
                "makes {} bodies of water, and the limit is {}; leave out the smallest, or split the world",
                count, max_bodies));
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

} // namespace

Result<void> validate(const Scene& scene) {
    TARN_TRY(check_settings(scene));
    TARN_TRY(check_body_count(scene));
    TARN_TRY(check_terrain(scene.terrain));
    NameOwners bodies;
    for (std::size_t index = 0; index < scene.lakes.size(); ++index) {
        const Source source = named(scene.lakes[index].source, "lake", index);
        TARN_TRY(check_lake(scene.lakes[index], source, scene.terrain));
        TARN_TRY(claim_name(bodies, scene.lakes[index].name, source));
    }
    for (std::size_t index = 0; index < scene.rivers.size(); ++index) {
        const Source source = named(scene.rivers[index].source, "river", index);
        TARN_TRY(check_river(scene.rivers[index], source, scene.terrain));
        TARN_TRY(claim_name(bodies, scene.rivers[index].name, source));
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
