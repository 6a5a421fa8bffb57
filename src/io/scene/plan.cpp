#include "io/scene/plan.hpp"

#include "core/try.hpp"
#include "io/scene/keys.hpp"
#include "io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

using keys::scene_version;

void read_version(const SceneTable& root) {
    const std::int64_t version = root.integer("version").value_or(scene_version);
    if (version > scene_version) {
        root.fail("version", fmt::format("is {}, but this Tarn reads version {}; use a newer Tarn", version,
                                         scene_version));
    } else if (version < 1) {
        root.fail("version", fmt::format("is {}, must be {}", version, scene_version));
    }
}

TerrainPlan read_terrain(const SceneTable& table, const fs::path& folder) {
    const Stated stated(table, keys::terrain(), folder);
    TerrainPlan plan{stated.over({.source = table.source()}), stated.get<std::string>("generate"),
                     stated.get<std::uint64_t>("seed")};
    for (const fs::path& path : stated.get<keys::Paths>("file")) {
        (plan.file.path.empty() ? plan.file.path : plan.file.more_paths.emplace_back()) = path;
    }
    return plan;
}

/// Validates what the scene file itself says, before any slow reading. A flat terrain as large as the world
/// stands in for the real one, and a small shape for each file of outlines.
Result<void> validate_plan(const ScenePlan& plan) {
    Scene scene = plan.settings;
    scene.terrain = {2, 2, {keys::reach_m, keys::reach_m}, {-keys::reach_m, -keys::reach_m}, {0, 0, 0, 0}};
    const std::vector<Xz> stand_in{{0, 0}, {100, 0}, {0, 100}};
    for (const auto& lake : plan.bodies.lakes) {
        scene.lakes.emplace_back(lake.body).shore = lake.file ? stand_in : lake.body.shore;
    }
    for (const auto& river : plan.bodies.rivers) {
        scene.rivers.emplace_back(river.body).points = river.file ? stand_in : river.body.points;
    }
    return validate(scene);
}

template <class Thing>
void name_the_nameless(std::vector<Thing>& things, std::string_view kind, Names& names) {
    for (const Thing& thing : things) {
        names.reserve(thing.name);
    }
    for (std::size_t index = 0; index < things.size(); ++index) {
        if (things[index].name.empty()) {
            things[index].name = names.claim(fmt::format("{}{}", kind, index + 1));
        }
    }
}

template <class Owner>
void warn_of_idle_keys(const keys::Table<Owner>& table, const Owner& owner,
                       std::vector<std::string>* warnings) {
    for (const keys::Key& key : table.keys) {
        if (!key.is_used(&owner) && owner.source.key_lines.contains(key.name)) {
            warn(warnings, owner.source.error(key.name, "is used only " + keys::plain(key.notes.used.words)));
        }
    }
}

void warn_if_too_narrow(const Surface& surface, double cell_m, std::vector<std::string>* warnings) {
    const auto [west, east] = std::ranges::minmax(surface.vertices, {}, &DVec3::x);
    const auto [north, south] = std::ranges::minmax(surface.vertices, {}, &DVec3::z);
    if (const double width_m = std::min(east.x - west.x, south.z - north.z); width_m < 2 * cell_m) {
        warn(warnings,
             surface.source.error("file", fmt::format("is {:.2g} m across, and cells of {} m may miss it; "
                                                      "export it in metres, or lower bake.cell_m",
                                                      width_m, cell_m)));
    }
}

} // namespace

Result<SceneTable> open_scene(std::string_view text, const std::string& file) {
    TARN_ASSIGN(SceneTable root, SceneTable::parse(text, file));
    read_version(root); // first, since a newer scene has keys that this version does not know
    std::vector<std::string_view> names{"version", "environment"};
    std::ranges::transform(keys::tables(), std::inserter(names, names.begin() + 1), &keys::AnyTable::name);
    root.allow_only(names);
    return root;
}

Result<ScenePlan> read_plan(const SceneTable& root, const NamedFiles& files, bool has_heights,
                            std::vector<std::string>* warnings) {
    ScenePlan plan;
    if (const auto table = root.table("terrain")) {
        plan.terrain = read_terrain(*table, files.folder);
    }
    plan.settings = read_settings(root, files);
    plan.bodies = read_bodies(root, files.folder, plan.settings.waters);
    for (const auto& [file, outlines] : plan.bodies.map_files()) {
        plan.settings.shape_files.push_back(file->path);
    }
    if (plan.bodies.ocean) {
        plan.settings.ocean = plan.bodies.ocean->body;
        plan.terrain.file.sea_level_m = plan.settings.ocean->level_m;
    }
    if (!root.has("terrain") && !has_heights) {
        root.fail("terrain",
                  "is missing; add [terrain] with file = \"heights.tif\" or generate = \"valley\"");
    }
    TARN_TRY(root.status());
    TARN_TRY(validate_plan(plan));
    for (const BodyPlan<Lake>& lake : plan.bodies.lakes) {
        warn_of_idle_keys(keys::lake(), lake.body, warnings);
    }
    for (const BodyPlan<River>& river : plan.bodies.rivers) {
        warn_of_idle_keys(keys::river(), river.body, warnings);
    }
    for (const Paint& paint : plan.settings.paints) {
        warn_of_idle_keys(keys::paint(), paint, warnings);
    }
    for (const Surface& surface : plan.settings.surfaces) {
        warn_of_idle_keys(keys::surface(), surface, warnings);
        warn_if_too_narrow(surface, plan.settings.bake_cell_m, warnings);
    }
    return plan;
}

Result<Terrain> generated_terrain(const TerrainPlan& plan, const Tasks& tasks) {
    TARN_ASSIGN(Terrain terrain, generate_terrain(plan.generator, plan.seed, tasks));
    terrain.origin_m = {terrain.origin_m.x + plan.file.origin_m.x, terrain.origin_m.z + plan.file.origin_m.z};
    return terrain;
}

Names names_of(const BodyPlans& bodies, Scene& scene) {
    Names names;
    const auto reserve_name = [&](const auto& one) { names.reserve(one.body.name); };
    std::ranges::for_each(bodies.lakes, reserve_name);
    std::ranges::for_each(bodies.rivers, reserve_name);
    name_the_nameless(scene.surfaces, "surface", names);
    return names;
}

Result<Scene> finished(Scene scene, const TerrainPlan& terrain) {
    Names camera_names;
    name_the_nameless(scene.cameras, "camera", camera_names);
    if (const Result<void> valid = validate(scene); !valid) {
        // A Terrain does not know where it was written, so its faults come without a place.
        const Error& fault = valid.error();
        return fault.field == "terrain" ? terrain.file.source.error("", fault.message) : fault;
    }
    return scene;
}

} // namespace tarn::io
