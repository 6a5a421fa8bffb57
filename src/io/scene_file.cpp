// A scene file's terrain, lakes and rivers. docs/scenes.md is their manual.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/numbers.hpp"
#include "io/outlines.hpp"
#include "io/scene_keys.hpp"
#include "io/scene_memo.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t scene_version = 1;
constexpr std::int64_t default_seed = 7;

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
    std::string_view generator{}; // empty for a file
    std::uint64_t seed = default_seed;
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
    if (const auto generator = read_choice(table, "generate", "terrain", generated_terrain_names())) {
        plan.generator = generated_terrain_names()[*generator];
        assign(plan.seed, table.integer("seed"));
    }
    return plan;
}

Result<Terrain> make_terrain(const TerrainPlan& plan, const Tasks& tasks,
                             std::vector<std::string>* warnings) {
    if (!plan.generator.empty()) {
        TARN_ASSIGN(Terrain terrain, generate_terrain(plan.generator, plan.seed, tasks));
        terrain.origin_m = {terrain.origin_m.x + plan.file.origin_m.x,
                            terrain.origin_m.z + plan.file.origin_m.z};
        return terrain;
    }
    tasks.report("Reading terrain", 0);
    TARN_ASSIGN(Terrain terrain, load_terrain(plan.file, warnings));
    tasks.report("Reading terrain", 1);
    return terrain;
}

/// Differs once the file has been written again.
std::string stamp_of(const fs::path& path) {
    std::error_code ignored;
    return fmt::format("{:?} {} {}", utf8(fs::weakly_canonical(path, ignored)), fs::file_size(path, ignored),
                       fs::last_write_time(path, ignored).time_since_epoch().count());
}

std::string key_of(const TerrainPlan& plan) {
    const TerrainFile& file = plan.file;
    const auto [low_m, high_m] = file.height_range_m.value_or(std::array<double, 2>{NAN, NAN});
    return fmt::format("{} {} {} {} {} {:?} {} {}",
                       plan.generator.empty() ? stamp_of(file.path) : std::string(plan.generator), plan.seed,
                       file.cell_m.value_or(NAN), low_m, high_m, file.unit, file.origin_m.x, file.origin_m.z);
}

std::string key_of(const OutlineFile& file) {
    std::string key = fmt::format("{} {} {:?} {:?}", stamp_of(file.path), static_cast<int>(file.kind),
                                  file.layer, file.filter);
    for (const auto& [scene_key, attribute] : file.fields) {
        key += fmt::format(" {} {:?}", scene_key, attribute);
    }
    return key;
}

class SharedHeights : public HeightSource {
public:
    explicit SharedHeights(std::shared_ptr<const Terrain> terrain) : terrain_(std::move(terrain)) {}

    [[nodiscard]] float at(int column, int row) const override { return terrain_->at(column, row); }
    [[nodiscard]] Result<void> status() const override { return {}; }

private:
    std::shared_ptr<const Terrain> terrain_;
};

Result<Terrain> recall_terrain(const TerrainPlan& plan, SceneMemo& memo, const Tasks& tasks,
                               std::vector<std::string>& warnings) {
    if (std::string key = key_of(plan); key != memo.terrain_key) {
        std::vector<std::string> doubts;
        TARN_ASSIGN(Terrain terrain, make_terrain(plan, tasks, &doubts));
        if (const Result<void> valid = validate({.terrain = terrain}); !valid) {
            return plan.file.source.error("", valid.error().message);
        }
        memo = {std::move(key), std::make_shared<const Terrain>(std::move(terrain)), std::move(doubts)};
    }
    warnings.insert(warnings.end(), memo.terrain_warnings.begin(), memo.terrain_warnings.end());
    const Terrain& whole = *memo.terrain;
    return Terrain{whole.columns,
                   whole.rows,
                   whole.cell_m,
                   whole.origin_m,
                   {},
                   whole.map,
                   std::make_shared<SharedHeights>(memo.terrain)};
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

/// A [[lake]] or [[river]]. With a file, `body` is the pattern for each of the file's outlines.
template <class Body>
struct BodyPlan {
    Body body{};
    std::optional<OutlineFile> file{};
    Outlines outlines{};
};

/// `from_attributes` lists the keys that a feature's attributes can stand for.
std::optional<OutlineFile> read_outline_keys(const SceneTable& table, const fs::path& folder,
                                             OutlineKind kind,
                                             std::initializer_list<std::string_view> from_attributes) {
    for (const std::string_view key : {"layer", "where", "attributes"}) {
        refuse_without(table, key, "file");
    }
    if (!table.has("file")) {
        return std::nullopt;
    }
    OutlineFile file{read_path(table, folder), kind, table.text("layer").value_or(""), table.source(),
                     table.text("where").value_or("")};
    const auto attributes = table.table("attributes");
    if (attributes) {
        attributes->allow_only(from_attributes);
    }
    for (const std::string_view key : from_attributes) {
        const auto named = attributes ? attributes->text(key) : std::nullopt;
        if (named || !table.has(key)) {
            file.fields.emplace(key, named.value_or(""));
        }
    }
    return file;
}

BodyPlan<Lake> read_lake(const SceneTable& table, const fs::path& folder, std::span<const WaterType> waters) {
    table.allow_only({"name", "shore", "islands", "file", "layer", "where", "attributes", "smooth", "level_m",
                      "depth_m", "water"},
                     look_keys);
    refuse_without(table, "islands", "shore");
    require_one_of(table, "shore", "file");
    Lake lake{.smooth = !table.has("file"), .level_m = table.number("level_m"), .source = table.source()};
    assign(lake.name, table.text("name"));
    assign(lake.shore, table.points("shore"));
    assign(lake.smooth, table.flag("smooth"));
    assign(lake.depth_m, table.number("depth_m"));
    assign(lake.water, table.text("water"));
    assign(lake.islands, table.rings("islands"));
    lake.look = read_look(table, lake.water, waters);
    return {std::move(lake),
            read_outline_keys(table, folder, OutlineKind::shore, {"name", "level_m", "depth_m"})};
}

BodyPlan<River> read_river(const SceneTable& table, const fs::path& folder,
                           std::span<const WaterType> waters) {
    constexpr std::string_view flows[] = {"guided", "hydraulic"}; // in FlowModel's order
    table.allow_only({"name", "points", "file", "layer", "where", "attributes", "width_m", "depth_m",
                      "discharge_m3s", "carve", "flow", "manning_n", "outflow_level_m", "blend_m", "water"},
                     look_keys);
    require_one_of(table, "points", "file");
    River river{.source = table.source()};
    assign(river.name, table.text("name"));
    assign(river.points, table.points("points"));
    river.discharge_m3s = table.number("discharge_m3s");
    assign(river.carve, table.flag("carve"));
    assign(river.water, table.text("water"));
    assign(river.flow, read_choice(table, "flow", "flow", flows));
    assign(river.manning_n, table.number("manning_n"));
    river.outflow_level_m = table.number("outflow_level_m");
    river.blend_m = table.number("blend_m");
    river.look = read_look(table, river.water, waters);
    for (const auto& [key, values] : {std::pair{"width_m", &river.width_m}, {"depth_m", &river.depth_m}}) {
        assign(*values, table.numbers(key));
        if (river.points.size() > 1 && values->size() > 1 && values->size() != river.points.size()) {
            table.fail(key, fmt::format("has {} values for {} points; give one number, or one for each point",
                                        values->size(), river.points.size()));
        }
    }
    return {std::move(river), read_outline_keys(table, folder, OutlineKind::centre_line,
                                                {"name", "width_m", "depth_m", "discharge_m3s"})};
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
    root.allow_only({"version", "terrain", "bake", "wind", "water", "ocean", "lake", "river", "surface",
                     "dressing", "scatter", "prop", "lamp", "images", "camera", "environment"});
    ScenePlan plan;
    const fs::path folder = path.parent_path();
    if (const auto table = root.table("terrain")) {
        plan.terrain = read_terrain(*table, folder);
    }
    plan.settings = read_settings(root, folder);
    for (const SceneTable& table : root.tables("lake")) {
        plan.lakes.push_back(read_lake(table, folder, plan.settings.waters));
    }
    for (const SceneTable& table : root.tables("river")) {
        plan.rivers.push_back(read_river(table, folder, plan.settings.waters));
    }
    const auto list_file = [&](const auto& body) {
        if (body.file) {
            plan.settings.shape_files.push_back(body.file->path);
        }
    };
    std::ranges::for_each(plan.lakes, list_file);
    std::ranges::for_each(plan.rivers, list_file);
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

void drop_repeats(std::vector<Xz>& ring) {
    ring.erase(std::unique(ring.begin(), ring.end(), same_place), ring.end());
    if (ring.size() > 1 && same_place(ring.front(), ring.back())) {
        ring.pop_back();
    }
}

void drop_repeats(Lake& lake) {
    drop_repeats(lake.shore);
    for (std::vector<Xz>& island : lake.islands) {
        drop_repeats(island);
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

/// Takes a unit of length off the end of the text, as OpenStreetMap's widths and heights may have one.
double take_metres_per_unit(std::string_view& text) {
    constexpr std::pair<std::string_view, double> units[] = {
        {"km", 1000}, {"cm", 0.01}, {"m", 1}, {"ft", 0.3048}, {"'", 0.3048}};
    for (const auto& [unit, metres] : units) {
        if (text.ends_with(unit)) {
            text = trimmed(text.substr(0, text.size() - unit.size()));
            return metres;
        }
    }
    return 1;
}

/// Sets `target` from the outline's attribute, if it has one for that key.
template <class Target>
Result<void> adopt(Target& target, std::string_view key, const Outline& outline, Source& source) {
    const auto found = outline.attributes.find(key);
    if (found == outline.attributes.end()) {
        return {};
    }
    source.key_lines.erase(std::string(key)); // a fault in this value is the map file's
    std::string_view text = found->second;
    const double scale = key.ends_with("_m") ? take_metres_per_unit(text) : 1;
    const NumberReadings number = read_number(text);
    const bool has_comma = text.find(',') != std::string_view::npos;
    if ((!number.with_point && !number.with_comma) || (has_comma && number.ambiguous())) {
        return source.error(key, fmt::format("is \"{:.40}\", must be a plain number; correct the file, or "
                                             "leave the feature out with where",
                                             found->second));
    }
    target = Target{scale * (number.with_point ? *number.with_point : *number.with_comma)};
    return {};
}

Result<void> take_outline(Lake& lake, const Outline& outline) {
    lake.shore = outline.points;
    lake.islands = outline.islands;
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
                            std::vector<std::string>* warnings, const SceneMemo* memo) {
    for (BodyPlan<Body>& plan : plans) {
        names.reserve(plan.body.name);
        if (plan.file && memo == nullptr) {
            TARN_ASSIGN(plan.outlines, read_outlines(*plan.file, warnings));
        }
    }
    return {};
}

template <class Body>
Result<std::vector<Body>> make_bodies(std::vector<BodyPlan<Body>>& plans, std::string_view kind,
                                      const Terrain& terrain, Names& names,
                                      std::vector<std::string>* warnings, SceneMemo* memo) {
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
        if (memo != nullptr) {
            TARN_ASSIGN(plan.outlines, recall_outlines(*plan.file, *memo, *warnings));
        } else {
            TARN_TRY(place_outlines(plan.outlines, terrain, warnings));
        }
        bool own_name_used = false;
        for (const Outline& outline : plan.outlines.parts) {
            Body body = plan.body;
            body.source.table += fmt::format(".feature[{}]", outline.feature);
            body.source.line = body.source.key_lines.at("file");
            TARN_TRY(take_outline(body, outline));
            if (outline.attributes.contains("name")) {
                body.name = names.claim(outline.attributes.at("name"));
            } else if (!body.name.empty() && std::exchange(own_name_used, true)) {
                body.name = names.claim(body.name);
            }
            add(std::move(body));
        }
    }
    return bodies;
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

void warn_of_idle_keys(const River& river, std::vector<std::string>* warnings) {
    for (const std::string_view key : {"manning_n", "outflow_level_m"}) {
        const bool finds_depth = !river.carve && river.depth_m.empty();
        if (river.flow == FlowModel::guided && !finds_depth && river.source.key_lines.contains(key)) {
            warn(warnings,
                 river.source.error(
                     key, "is used only with flow = \"hydraulic\", or with carve = false and no depth_m"));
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
    for (const BodyPlan<River>& river : plan.rivers) {
        warn_of_idle_keys(river.body, warnings);
    }
    for (const Surface& surface : plan.settings.surfaces) {
        warn_if_too_narrow(surface, plan.settings.bake_cell_m, warnings);
    }
    Names names;
    TARN_TRY(prepare_bodies(plan.lakes, names, warnings, memo));
    TARN_TRY(prepare_bodies(plan.rivers, names, warnings, memo));

    Scene scene = std::move(plan.settings);
    scene.terrain_file = plan.terrain.generator.empty() ? plan.terrain.file.path : fs::path{};
    name_the_nameless(scene.surfaces, "surface", names);
    TARN_ASSIGN(scene.terrain, memo != nullptr ? recall_terrain(plan.terrain, *memo, tasks, *warnings)
                                               : make_terrain(plan.terrain, tasks, warnings));
    TARN_ASSIGN(scene.lakes, make_bodies(plan.lakes, "lake", scene.terrain, names, warnings, memo));
    TARN_ASSIGN(scene.rivers, make_bodies(plan.rivers, "river", scene.terrain, names, warnings, memo));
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
    std::vector<std::pair<std::filesystem::path, std::string_view>> inputs{{scene.terrain_file, "terrain"},
                                                                           {scene.sky_image, "sky"},
                                                                           {scene.foam_image, "foam"},
                                                                           {scene.algae_image, "algae"}};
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
