// Reads a scene file: checks what it says itself, and then the files that it names. docs/scenes.md is its
// manual.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/scene/bodies.hpp"
#include "io/scene/keys.hpp"
#include "io/scene/settings.hpp"
#include "io/scene/terrain.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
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

std::string key_of(const OutlineFile& file) {
    std::string key = fmt::format("{} {} {:?} {:?}", stamp_of(file.path), static_cast<int>(file.kind),
                                  file.layer, file.filter);
    for (const auto& [scene_key, attribute] : file.fields) {
        key += fmt::format(" {} {:?}", scene_key, attribute);
    }
    return key;
}

Result<Outlines> recall_outlines(const OutlineFile& file, SceneMemo& memo,
                                 std::vector<std::string>& warnings) {
    const std::string key = key_of(file);
    if (!memo.outlines.contains(key)) {
        std::vector<std::string> doubts;
        TARN_ASSIGN(Outlines outlines, read_outlines(file, &doubts));
        TARN_TRY(place_outlines(outlines, *memo.terrain, &doubts));
        memo.outlines[key] = {std::move(outlines), std::move(doubts)};
    }
    const auto& [outlines, doubts] = memo.outlines[key];
    warnings.insert(warnings.end(), doubts.begin(), doubts.end());
    return outlines;
}

struct ScenePlan {
    Scene settings{};
    TerrainPlan terrain{};
    BodyPlans bodies{};
};

Result<ScenePlan> read_plan(std::string_view text, const fs::path& path) {
    TARN_ASSIGN(const SceneTable root, SceneTable::parse(text, utf8(path)));
    read_version(root); // first, since a newer scene has keys that this version does not know
    std::vector<std::string_view> names{"version", "environment"};
    std::ranges::transform(keys::tables(), std::inserter(names, names.begin() + 1), &keys::AnyTable::name);
    root.allow_only(names);
    ScenePlan plan;
    const fs::path folder = path.parent_path();
    if (const auto table = root.table("terrain")) {
        plan.terrain = read_terrain(*table, folder);
    }
    plan.settings = read_settings(root, folder);
    plan.bodies = read_bodies(root, folder, plan.settings.waters);
    for (const auto& [file, outlines] : plan.bodies.map_files()) {
        plan.settings.shape_files.push_back(file->path);
    }
    if (plan.bodies.ocean) {
        plan.settings.ocean = plan.bodies.ocean->body;
        plan.terrain.file.sea_level_m = plan.settings.ocean->level_m;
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

template <class Body>
void warn_of_idle_keys(const keys::Table<Body>& table, const std::vector<BodyPlan<Body>>& plans,
                       std::vector<std::string>* warnings) {
    for (const BodyPlan<Body>& plan : plans) {
        for (const keys::Key& key : table.keys) {
            if (!key.is_used(&plan.body) && plan.body.source.key_lines.contains(key.name)) {
                warn(warnings,
                     plan.body.source.error(key.name, "is used only " + keys::plain(key.notes.used.words)));
            }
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

Result<Scene> build_scene(std::string_view text, const fs::path& path, const Tasks& tasks,
                          std::vector<std::string>* warnings, TerrainMemory memory,
                          SceneMemo* memo = nullptr) {
    TARN_ASSIGN(ScenePlan plan, read_plan(text, path));
    TARN_TRY(validate_plan(plan));
    plan.terrain.file.memory = memory;
    warn_of_idle_keys(keys::lake(), plan.bodies.lakes, warnings);
    warn_of_idle_keys(keys::river(), plan.bodies.rivers, warnings);
    for (const Surface& surface : plan.settings.surfaces) {
        warn_if_too_narrow(surface, plan.settings.bake_cell_m, warnings);
    }
    // Map files are read before the terrain, which may take long, so that a fault in one shows at once.
    for (const auto& [file, outlines] : plan.bodies.map_files()) {
        if (memo == nullptr) {
            TARN_ASSIGN(*outlines, read_outlines(*file, warnings));
        }
    }
    Scene scene = std::move(plan.settings);
    TARN_TRY(add_terrain(plan.terrain, memo, tasks, warnings, scene));
    for (const auto& [file, outlines] : plan.bodies.map_files()) {
        if (memo != nullptr) {
            TARN_ASSIGN(*outlines, recall_outlines(*file, *memo, *warnings));
        } else {
            TARN_TRY(place_outlines(*outlines, scene.terrain, warnings));
        }
    }

    Names names;
    const auto reserve_name = [&](const auto& one) { names.reserve(one.body.name); };
    std::ranges::for_each(plan.bodies.lakes, reserve_name);
    std::ranges::for_each(plan.bodies.rivers, reserve_name);
    name_the_nameless(scene.surfaces, "surface", names);
    TARN_TRY(add_bodies(plan.bodies, names, warnings, scene));
    Names camera_names;
    name_the_nameless(scene.cameras, "camera", camera_names);
    if (const Result<void> valid = validate(scene); !valid) {
        // A Terrain does not know where it was written, so its faults come without a place.
        const Error& fault = valid.error();
        return fault.field == "terrain" ? plan.terrain.file.source.error("", fault.message) : fault;
    }
    return scene;
}

} // namespace

Result<Scene> parse_scene_again(std::string_view text, const fs::path& path, SceneMemo& memo,
                                const Tasks& tasks, std::vector<std::string>& warnings) {
    return without_exceptions(path, [&] { return build_scene(text, path, tasks, &warnings, {}, &memo); });
}

} // namespace tarn::io

namespace tarn {

Result<void> check_not_read(const std::filesystem::path& output, const Scene& scene) {
    std::vector<std::pair<std::filesystem::path, std::string_view>> inputs{{scene.terrain_file, "terrain"}};
    for (const keys::Key& key : keys::images().keys) {
        if (const keys::Value image = key.get(&scene); const auto* paths = std::get_if<keys::Paths>(&image)) {
            inputs.emplace_back(paths->front(), key.name);
        }
    }
    for (const std::filesystem::path& file : scene.terrain_parts) {
        inputs.emplace_back(file, "terrain");
    }
    for (const std::filesystem::path& file : scene.shape_files) {
        inputs.emplace_back(file, "map or mesh");
    }
    // Shapefiles and many rasters keep a part in a file of the same name with another ending.
    constexpr std::string_view part_endings[] = {".dbf", ".shx", ".prj", ".cpg", ".hdr",
                                                 ".tfw", ".pgw", ".jgw", ".wld"};
    const bool may_be_part =
        std::ranges::count(part_endings, io::lower_case(io::utf8(output.extension()))) > 0;
    for (auto& [input, role] : inputs) {
        if (std::error_code ignored;
            !input.empty() &&
            (std::filesystem::equivalent(output, input, ignored) ||
             (may_be_part &&
              std::filesystem::equivalent(output, input.replace_extension(output.extension()), ignored)))) {
            return Error{fmt::format("is the scene's own {}; name another file to write", role),
                         io::utf8(output)};
        }
    }
    return {};
}

Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& path, const Tasks& tasks,
                          std::vector<std::string>* warnings, TerrainMemory memory) {
    return io::without_exceptions(path, [&] { return io::build_scene(text, path, tasks, warnings, memory); });
}

Result<Scene> load_scene(const std::filesystem::path& path, const Tasks& tasks,
                         std::vector<std::string>* warnings, TerrainMemory memory) {
    return io::without_exceptions(path, [&]() -> Result<Scene> {
        TARN_ASSIGN(const std::string text,
                    io::read_text(path, "a scene is UTF-8 text, and `tarn init` writes one for a terrain"));
        return io::build_scene(text, path, tasks, warnings, memory);
    });
}

} // namespace tarn
