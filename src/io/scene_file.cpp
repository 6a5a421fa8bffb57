// The scene file's keys. docs/scenes.md is their manual.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/numbers.hpp"
#include "io/outlines.hpp"
#include "io/scene_table.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t scene_version = 1;
constexpr std::int64_t default_seed = 7;

template <class T>
void assign(T& target, std::optional<T> value) {
    if (value) {
        target = *std::move(value);
    }
}

void refuse_unsupported(const SceneTable& table, std::string_view key, std::string_view feature) {
    if (table.has(key)) {
        table.fail(key, fmt::format("this version of Tarn does not support {}; remove it", feature));
    }
}

void refuse_without(const SceneTable& table, std::string_view key, std::string_view partner) {
    if (table.has(key) && !table.has(partner)) {
        table.fail(key, fmt::format("applies only with {}; remove it", partner));
    }
}

void require_one_of(const SceneTable& table, std::string_view first, std::string_view second) {
    if (table.has(first) && table.has(second)) {
        table.fail(second, fmt::format("cannot go with {}; remove one of them", first));
    } else if (!table.has(first) && !table.has(second)) {
        table.fail(first, fmt::format("is missing; give {} or {}", first, second));
    }
}

fs::path read_path(const SceneTable& table, const fs::path& folder) {
    const fs::path path = path_from_utf8(table.text("file").value_or(""));
    if (is_remote(path)) {
        table.fail("file", fmt::format("\"{}\" is not a local file; download or unpack it, and give its path",
                                       *table.text("file")));
    }
    return folder / path;
}

void read_version(const SceneTable& root) {
    const std::int64_t version = root.integer("version").value_or(scene_version);
    if (version > scene_version) {
        root.fail("version", fmt::format("is {}, but this Tarn reads version {}; use a newer Tarn", version,
                                         scene_version));
    } else if (version < 1) {
        root.fail("version", fmt::format("is {}, must be {}", version, scene_version));
    }
}

struct TerrainPlan {
    TerrainFile file{};
    std::optional<std::uint64_t> seed{}; // set for a generated terrain
};

TerrainPlan read_terrain(const SceneTable& table, const fs::path& folder) {
    table.allow_only({"file", "generate", "seed", "cell_m", "height_range_m", "unit", "origin_m"});
    require_one_of(table, "file", "generate");
    refuse_without(table, "seed", "generate");
    for (const std::string_view key : {"cell_m", "height_range_m", "unit"}) {
        refuse_without(table, key, "file");
    }

    TerrainPlan plan{
        {.path = read_path(table, folder), .cell_m = table.number("cell_m"), .source = table.source()}};
    assign(plan.file.unit, table.text("unit"));
    if (const auto range = table.tuple("height_range_m", 2, "[lowest, highest]")) {
        plan.file.height_range_m = {range->front(), range->back()};
    }
    if (const auto origin = table.tuple("origin_m", 2, "[x, z]")) {
        plan.file.origin_m = {origin->front(), origin->back()};
    }
    if (const auto generator = table.text("generate")) {
        if (*generator != "valley") {
            table.fail("generate",
                       fmt::format("unknown terrain \"{}\"; the only one is \"valley\"", *generator));
        }
        plan.seed = static_cast<std::uint64_t>(table.integer("seed").value_or(default_seed));
    }
    return plan;
}

Result<Terrain> make_terrain(const TerrainPlan& plan, const Tasks& tasks,
                             std::vector<std::string>* warnings) {
    if (plan.seed) {
        Terrain terrain = generate_valley(*plan.seed, tasks);
        terrain.origin_m = {terrain.origin_m.x + plan.file.origin_m.x,
                            terrain.origin_m.z + plan.file.origin_m.z};
        return terrain;
    }
    tasks.report("reading terrain", 0);
    TARN_ASSIGN(Terrain terrain, load_terrain(plan.file, warnings));
    tasks.report("reading terrain", 1);
    return terrain;
}

/// A [[lake]] or [[river]]. With a file, `body` is the pattern for each of the file's outlines.
template <class Body>
struct BodyPlan {
    Body body{};
    std::optional<OutlineFile> file{};
    Outlines outlines{};
};

std::optional<OutlineFile> read_outline_keys(const SceneTable& table, const fs::path& folder,
                                             OutlineKind kind) {
    refuse_without(table, "layer", "file");
    if (!table.has("file")) {
        return std::nullopt;
    }
    return OutlineFile{read_path(table, folder), kind, table.text("layer").value_or(""), table.source()};
}

BodyPlan<Lake> read_lake(const SceneTable& table, const fs::path& folder) {
    table.allow_only({"name", "shore", "file", "layer", "smooth", "level_m", "depth_m", "water"});
    require_one_of(table, "shore", "file");
    Lake lake{.smooth = !table.has("file"), .level_m = table.number("level_m"), .source = table.source()};
    assign(lake.name, table.text("name"));
    assign(lake.shore, table.points("shore"));
    assign(lake.smooth, table.flag("smooth"));
    assign(lake.depth_m, table.number("depth_m"));
    assign(lake.water, table.text("water"));
    return {std::move(lake), read_outline_keys(table, folder, OutlineKind::shore)};
}

void read_flow(const SceneTable& table) {
    const std::string flow = table.text("flow").value_or("guided");
    if (flow == "hydraulic") {
        table.fail("flow", "this version of Tarn does not support hydraulic flow; use \"guided\"");
    } else if (flow != "guided") {
        table.fail("flow", fmt::format("unknown flow \"{}\"; use \"guided\"", flow));
    }
    for (const std::string_view key : {"manning_n", "outflow_level_m"}) {
        refuse_unsupported(table, key, "hydraulic flow, which this key is for");
    }
}

BodyPlan<River> read_river(const SceneTable& table, const fs::path& folder) {
    read_flow(table);
    table.allow_only(
        {"name", "points", "file", "layer", "width_m", "depth_m", "discharge_m3s", "carve", "flow", "water"});
    require_one_of(table, "points", "file");
    River river{.source = table.source()};
    assign(river.name, table.text("name"));
    assign(river.points, table.points("points"));
    assign(river.discharge_m3s, table.number("discharge_m3s"));
    assign(river.carve, table.flag("carve"));
    assign(river.water, table.text("water"));
    for (const auto& [key, values] : {std::pair{"width_m", &river.width_m}, {"depth_m", &river.depth_m}}) {
        assign(*values, table.numbers(key));
        if (river.points.size() > 1 && values->size() != 1 && values->size() != river.points.size()) {
            table.fail(key, fmt::format("has {} values for {} points; give one number, or one for each point",
                                        values->size(), river.points.size()));
        }
    }
    return {std::move(river), read_outline_keys(table, folder, OutlineKind::centre_line)};
}

Camera read_camera(const SceneTable& table) {
    table.allow_only({"name", "position", "look_at", "fov_deg"});
    Camera camera{.source = table.source()};
    assign(camera.name, table.text("name"));
    assign(camera.fov_deg, table.number("fov_deg"));
    for (const auto& [key, place] : {std::pair{"position", &camera.position}, {"look_at", &camera.look_at}}) {
        if (const auto xyz = table.tuple(key, 3, "[x, y, z]")) {
            *place = {(*xyz)[0], (*xyz)[1], (*xyz)[2]};
        } else {
            table.fail(key, "is missing; give it as [x, y, z]");
        }
    }
    return camera;
}

/// Everything but the terrain, the lakes and the rivers.
Scene read_settings(const SceneTable& root) {
    Scene scene;
    if (const auto table = root.table("bake")) {
        table->allow_only({"cell_m"});
        assign(scene.bake_cell_m, table->number("cell_m"));
        scene.bake_source = table->source();
    }
    if (const auto table = root.table("wind")) {
        table->allow_only({"speed_mps", "from_deg", "fetch_m"});
        assign(scene.wind.speed_mps, table->number("speed_mps"));
        assign(scene.wind.from_deg, table->number("from_deg"));
        assign(scene.wind.fetch_m, table->number("fetch_m"));
        scene.wind_source = table->source();
    }
    if (const auto table = root.table("ocean")) {
        table->allow_only({"level_m", "water"});
        scene.ocean = Ocean{.source = table->source()};
        assign(scene.ocean->level_m, table->number("level_m"));
        assign(scene.ocean->water, table->text("water"));
    }
    for (const SceneTable& table : root.tables("camera")) {
        scene.cameras.push_back(read_camera(table));
    }
    if (const auto table = root.table("environment")) {
        scene.environment_json = table->json();
        scene.environment_source = table->source();
    }
    return scene;
}

struct ScenePlan {
    Scene settings{};
    TerrainPlan terrain{};
    std::vector<BodyPlan<Lake>> lakes{};
    std::vector<BodyPlan<River>> rivers{};
};

Result<ScenePlan> read_plan(std::string_view text, const fs::path& path) {
    TARN_ASSIGN(const SceneTable root, SceneTable::parse(text, utf8(path)));
    read_version(root); // first, since a newer scene has keys that this version does not know
    refuse_unsupported(root, "surface", "[[surface]] meshes");
    root.allow_only(
        {"version", "terrain", "bake", "wind", "ocean", "lake", "river", "camera", "environment"});
    ScenePlan plan;
    const fs::path folder = path.parent_path();
    if (const auto table = root.table("terrain")) {
        plan.terrain = read_terrain(*table, folder);
    }
    plan.settings = read_settings(root);
    for (const SceneTable& table : root.tables("lake")) {
        plan.lakes.push_back(read_lake(table, folder));
    }
    for (const SceneTable& table : root.tables("river")) {
        plan.rivers.push_back(read_river(table, folder));
    }
    if (!root.has("terrain")) {
        root.fail("terrain",
                  "is missing; add [terrain] with file = \"heights.tif\" or generate = \"valley\"");
    }
    TARN_TRY(root.status());
    return plan;
}

/// Validates what the scene file itself says, before any slow reading. A flat terrain as large as the world
/// stands in for the real one, and a small shape for each file of outlines.
Result<void> validate_plan(const ScenePlan& plan) {
    constexpr double world_reach_m = 1e6;
    Scene scene = plan.settings;
    scene.terrain = {2, 2, {world_reach_m, world_reach_m}, {-world_reach_m, -world_reach_m}, {0, 0, 0, 0}};
    const std::vector<Xz> stand_in{{0, 0}, {100, 0}, {0, 100}};
    for (const auto& lake : plan.lakes) {
        scene.lakes.emplace_back(lake.body).shore = lake.file ? stand_in : lake.body.shore;
    }
    for (const auto& river : plan.rivers) {
        scene.rivers.emplace_back(river.body).points = river.file ? stand_in : river.body.points;
    }
    return validate(scene);
}

bool same_place(Xz a, Xz b) {
    return a.x == b.x && a.z == b.z;
}

void drop_repeats(Lake& lake) {
    lake.shore.erase(std::unique(lake.shore.begin(), lake.shore.end(), same_place), lake.shore.end());
    if (lake.shore.size() > 1 && same_place(lake.shore.front(), lake.shore.back())) {
        lake.shore.pop_back();
    }
}

void drop_repeats(River& river) {
    const std::vector<Xz> given = river.points;
    const auto thin = [&](auto& values) {
        if (values.size() == given.size()) {
            std::size_t kept = 0;
            for (std::size_t index = 0; index < given.size(); ++index) {
                if (index == 0 || !same_place(given[index - 1], given[index])) {
                    values[kept++] = values[index];
                }
            }
            values.resize(kept);
        }
    };
    thin(river.points);
    thin(river.width_m);
    thin(river.depth_m);
}

/// Sets `target` from the outline's attribute, unless the scene gives that key.
template <class Target>
Result<void> adopt(Target& target, std::string_view key, const Outline& outline, const Source& source) {
    const auto found = outline.attributes.find(key);
    if (found == outline.attributes.end() || source.key_lines.contains(key)) {
        return {};
    }
    const NumberReadings number = read_number(found->second);
    const bool has_comma = found->second.find(',') != std::string::npos;
    if ((!number.with_point && !number.with_comma) || (has_comma && number.ambiguous())) {
        return source.error(
            key,
            fmt::format("is \"{:.40}\", must be a plain number; correct the file, or set {} in the scene",
                        found->second, key));
    }
    target = Target{number.with_point ? *number.with_point : *number.with_comma};
    return {};
}

Result<void> take_outline(Lake& lake, const Outline& outline) {
    lake.shore = outline.points;
    TARN_TRY(adopt(lake.level_m, "level_m", outline, lake.source));
    return adopt(lake.depth_m, "depth_m", outline, lake.source);
}

Result<void> take_outline(River& river, const Outline& outline) {
    river.points = outline.points;
    TARN_TRY(adopt(river.width_m, "width_m", outline, river.source));
    TARN_TRY(adopt(river.depth_m, "depth_m", outline, river.source));
    return adopt(river.discharge_m3s, "discharge_m3s", outline, river.source);
}

/// Hands out names that differ from each other and from those that the scene spells out.
class Names {
public:
    void reserve(const std::string& name) { taken_.insert(name); }

    /// `wish` itself if it is free, and otherwise "wish 2", "wish 3" and so on.
    std::string claim(const std::string& wish) {
        int& count = claims_[wish];
        std::string name;
        do {
            name = ++count == 1 ? wish : fmt::format("{} {}", wish, count);
        } while (!taken_.insert(name).second);
        return name;
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, int> claims_;
};

template <class Body>
Result<void> prepare_bodies(std::vector<BodyPlan<Body>>& plans, Names& names,
                            std::vector<std::string>* warnings) {
    for (BodyPlan<Body>& plan : plans) {
        names.reserve(plan.body.name);
        if (plan.file) {
            TARN_ASSIGN(plan.outlines, read_outlines(*plan.file, warnings));
        }
    }
    return {};
}

template <class Body>
Result<std::vector<Body>> make_bodies(std::vector<BodyPlan<Body>>& plans, std::string_view kind,
                                      const Terrain& terrain, Names& names,
                                      std::vector<std::string>* warnings) {
    std::vector<Body> bodies;
    const auto add = [&](Body body) {
        if (body.name.empty()) {
            body.name = names.claim(fmt::format("{}{}", kind, bodies.size() + 1));
        }
        drop_repeats(body);
        bodies.push_back(std::move(body));
    };
    for (BodyPlan<Body>& plan : plans) {
        if (!plan.file) {
            add(std::move(plan.body));
            continue;
        }
        TARN_TRY(place_outlines(plan.outlines, terrain, warnings));
        for (const Outline& outline : plan.outlines.parts) {
            Body body = plan.body;
            body.source.table += fmt::format(".feature[{}]", outline.feature);
            body.source.line = body.source.key_lines.at("file");
            TARN_TRY(take_outline(body, outline));
            if (body.name.empty() && outline.attributes.contains("name")) {
                body.name = names.claim(outline.attributes.at("name"));
            } else if (!body.name.empty() && &outline != &plan.outlines.parts.front()) {
                body.name = names.claim(body.name);
            }
            add(std::move(body));
        }
    }
    return bodies;
}

void name_cameras(std::vector<Camera>& cameras) {
    Names names;
    for (const Camera& camera : cameras) {
        names.reserve(camera.name);
    }
    for (std::size_t index = 0; index < cameras.size(); ++index) {
        if (cameras[index].name.empty()) {
            cameras[index].name = names.claim(fmt::format("camera{}", index + 1));
        }
    }
}

Result<Scene> build_scene(std::string_view text, const fs::path& path, const Tasks& tasks,
                          std::vector<std::string>* warnings) {
    TARN_ASSIGN(ScenePlan plan, read_plan(text, path));
    TARN_TRY(validate_plan(plan));
    Names names;
    TARN_TRY(prepare_bodies(plan.lakes, names, warnings));
    TARN_TRY(prepare_bodies(plan.rivers, names, warnings));

    Scene scene = std::move(plan.settings);
    TARN_ASSIGN(scene.terrain, make_terrain(plan.terrain, tasks, warnings));
    TARN_ASSIGN(scene.lakes, make_bodies(plan.lakes, "lake", scene.terrain, names, warnings));
    TARN_ASSIGN(scene.rivers, make_bodies(plan.rivers, "river", scene.terrain, names, warnings));
    name_cameras(scene.cameras);
    if (const Result<void> valid = validate(scene); !valid) {
        // A Terrain does not know where it was written, so its faults come without a place.
        const Error& fault = valid.error();
        return fault.field == "terrain" ? plan.terrain.file.source.error("", fault.message) : fault;
    }
    return scene;
}

} // namespace
} // namespace tarn::io

namespace tarn {

Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& path, const Tasks& tasks,
                          std::vector<std::string>* warnings) {
    return io::without_exceptions(path, [&] { return io::build_scene(text, path, tasks, warnings); });
}

Result<Scene> load_scene(const std::filesystem::path& path, const Tasks& tasks,
                         std::vector<std::string>* warnings) {
    return io::without_exceptions(path, [&]() -> Result<Scene> {
        TARN_ASSIGN(const std::string text, io::read_text(path));
        return io::build_scene(text, path, tasks, warnings);
    });
}

} // namespace tarn
