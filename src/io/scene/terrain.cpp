#include "io/scene/terrain.hpp"

#include "core/try.hpp"
#include "io/files.hpp"
#include "io/rasters/raster.hpp"
#include "io/scene/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

Result<Terrain> make_terrain(const TerrainPlan& plan, const Tasks& tasks, std::vector<std::string>* warnings,
                             TerrainFindings& findings) {
    if (!plan.generator.empty()) {
        TARN_ASSIGN(Terrain terrain, generate_terrain(plan.generator, plan.seed, tasks));
        terrain.origin_m = {terrain.origin_m.x + plan.file.origin_m.x,
                            terrain.origin_m.z + plan.file.origin_m.z};
        return terrain;
    }
    tasks.report("Reading terrain", 0);
    TARN_ASSIGN(Terrain terrain, load_terrain(plan.file, warnings, findings));
    tasks.report("Reading terrain", 1);
    return terrain;
}

std::string key_of(const TerrainPlan& plan) {
    const TerrainFile& file = plan.file;
    std::string key = plan.generator.empty() ? stamp_of(file.path) : std::string(plan.generator);
    for (const fs::path& path : file.more_paths) {
        key += stamp_of(path);
    }
    for (const auto& [name, value] : terrain_keys(file)) {
        key.append(name).append(value);
    }
    return fmt::format("{} {}", key, plan.seed);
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
    if (std::string key = key_of(plan);
        key != memo.terrain_key || (memo.heeds_sea_level && memo.sea_level_m != plan.file.sea_level_m)) {
        std::vector<std::string> doubts;
        TerrainFindings findings;
        TARN_ASSIGN(Terrain terrain, make_terrain(plan, tasks, &doubts, findings));
        if (const Result<void> valid = validate({.terrain = terrain}); !valid) {
            return plan.file.source.error("", valid.error().message);
        }
        memo = {std::move(key),
                std::make_shared<const Terrain>(std::move(terrain)),
                std::move(doubts),
                {},
                std::move(findings.parts),
                findings.heeds_sea_level,
                plan.file.sea_level_m};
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

} // namespace

std::string stamp_of(const fs::path& path) {
    std::error_code ignored;
    std::string stamp =
        fmt::format("{:?} {} {}", utf8(fs::weakly_canonical(path, ignored)), fs::file_size(path, ignored),
                    fs::last_write_time(path, ignored).time_since_epoch().count());
    for (fs::recursive_directory_iterator entry(path, ignored), end; entry != end; entry.increment(ignored)) {
        stamp += fmt::format(" {}", entry->last_write_time(ignored).time_since_epoch().count());
    }
    return stamp;
}

std::vector<std::pair<std::string, std::string>> terrain_keys(const TerrainFile& file) {
    std::vector<std::pair<std::string, std::string>> keys;
    if (file.cell_m) {
        keys.emplace_back("cell_m", fmt::format("{}", *file.cell_m));
    }
    if (file.height_range_m) {
        keys.emplace_back("height_range_m", fmt::format("[{}]", fmt::join(*file.height_range_m, ", ")));
    }
    if (!file.unit.empty()) {
        keys.emplace_back("unit", quoted_text(file.unit));
    }
    if (file.encoding) {
        keys.emplace_back("encoding", quoted_text(encoding_names[static_cast<std::size_t>(*file.encoding)]));
    }
    if (file.size) {
        keys.emplace_back("size", fmt::format("[{}]", fmt::join(*file.size, ", ")));
    }
    if (file.keep_grid_north) {
        keys.emplace_back("north", quoted_text("grid"));
    }
    if (file.origin_m.x != 0 || file.origin_m.z != 0) {
        keys.emplace_back("origin_m", fmt::format("[{}, {}]", file.origin_m.x, file.origin_m.z));
    }
    return keys;
}

std::string terrain_name(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    const fs::path named = whole.has_filename() ? whole : whole.parent_path();
    const std::string ending = lower_case(utf8(named.extension()));
    return utf8(ending == ".gz" || ending == ".zip" ? named.stem().stem() : named.stem());
}

TerrainPlan read_terrain(const SceneTable& table, const fs::path& folder) {
    constexpr std::string_view norths[] = {"true", "grid"};
    constexpr std::string_view file_keys[] = {"cell_m",   "height_range_m", "unit",
                                              "encoding", "size",           "north"};
    table.allow_only({"file", "generate", "seed", "origin_m"}, file_keys);
    require_one_of(table, "file", "generate");
    refuse_without(table, "seed", "generate");
    for (const std::string_view key : file_keys) {
        refuse_without(table, key, "file");
    }

    TerrainPlan plan{{.cell_m = table.number("cell_m"), .source = table.source()}};
    for (const std::string& text : table.texts("file")) {
        (plan.file.path.empty() ? plan.file.path : plan.file.more_paths.emplace_back()) =
            path_of(table, folder, "file", text);
    }
    assign(plan.file.unit, table.text("unit"));
    if (const auto encoding = read_choice(table, "encoding", "encoding", encoding_names)) {
        plan.file.encoding = static_cast<HeightEncoding>(*encoding);
    }
    plan.file.keep_grid_north = read_choice(table, "north", "north", norths) == 1U;
    if (const auto size = table.tuple("size", 2, "[columns, rows]")) {
        if (std::ranges::all_of(*size, [](double count) {
                return count >= 2 && count <= 1e9 && count == std::floor(count);
            })) {
            plan.file.size = {static_cast<int>(size->front()), static_cast<int>(size->back())};
        } else {
            table.fail("size", fmt::format("is [{}], must be whole numbers from 2", fmt::join(*size, ", ")));
        }
    }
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

Result<void> add_terrain(const TerrainPlan& plan, SceneMemo* memo, const Tasks& tasks,
                         std::vector<std::string>* warnings, Scene& scene) {
    scene.terrain_file = plan.file.path;
    TerrainFindings findings;
    TARN_ASSIGN(scene.terrain, memo != nullptr ? recall_terrain(plan, *memo, tasks, *warnings)
                                               : make_terrain(plan, tasks, warnings, findings));
    scene.terrain_parts = memo != nullptr ? memo->terrain_parts : findings.parts;
    return {};
}

} // namespace tarn::io
