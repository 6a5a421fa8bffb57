#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "cli/workbench.hpp"
#include "core/suggest.hpp"
#include "core/try.hpp"
#include "io/files.hpp"

#include <tarn/csv.hpp>
#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace tarn::cli {
namespace {

constexpr std::array measures{"level_m",  "surface_m", "depth_m",  "flow_x_mps", "flow_z_mps",
                              "normal_x", "normal_y",  "normal_z", "shore_m"};
constexpr double band_m = 2048; // of the world, whose tiles are in memory together

std::array<double, measures.size()> measures_of(const SurfaceSample& s) {
    std::array<double, measures.size()> values{s.level_m,    s.surface_m,  s.depth_m,
                                               s.flow_mps.x, s.flow_mps.z, s.normal.x,
                                               s.normal.y,   s.normal.z,   s.shore_m};
    for (double& value : values) {
        value = std::round(value * 1e5) / 1e5 + 0.0; // adding 0 turns -0 into 0
    }
    return values;
}

/// The names of what a sample points at.
struct Names {
    const WorldInfo& info;
    std::map<PoolId, std::string> pools{};

    [[nodiscard]] const std::string& body(const SurfaceSample& sample) const {
        return sample.pool != PoolId::none ? pools.at(sample.pool) : info.bodies[sample.body].name;
    }
    [[nodiscard]] const std::string& water(const SurfaceSample& sample) const {
        return info.waters[sample.water].name;
    }
};

std::optional<Xz> pair_of(const nlohmann::json& value) {
    if (value.is_array() && value.size() == 2 && value[0].is_number() && value[1].is_number()) {
        return Xz{value[0].get<double>(), value[1].get<double>()};
    }
    return std::nullopt;
}

Result<PoolId> add_pool(World& world, const nlohmann::json& entry) {
    if (!entry.is_object() || !entry.contains("outline") || !entry.contains("level_m")) {
        return Error{"must be an object with an outline and a level_m"};
    }
    PoolDesc desc;
    std::vector<Xz> outline;
    for (const auto& item : entry.items()) {
        const std::string& key = item.key();
        const nlohmann::json& value = item.value();
        const auto wrong = [&](std::string message) { return Error{std::move(message), "", 0, key}; };
        if (key == "level_m" || key == "depth_m") {
            if (!value.is_number()) {
                return wrong("must be a number");
            }
            (key == "level_m" ? desc.level_m : desc.depth_m) = value.get<double>();
        } else if (key == "outline") {
            if (!value.is_array() ||
                !std::ranges::all_of(value, [](const auto& one) { return pair_of(one).has_value(); })) {
                return wrong("must be a list of [x, z]");
            }
            std::ranges::transform(value, std::back_inserter(outline),
                                   [](const auto& one) { return *pair_of(one); });
        } else if (key == "flow_mps") {
            const std::optional<Xz> flow = pair_of(value);
            if (!flow) {
                return wrong("must be [x, z]");
            }
            desc.flow_mps = {static_cast<float>(flow->x), static_cast<float>(flow->z)};
        } else if (key != "name" && key != "water") {
            const std::vector<std::string_view> keys{"name",    "outline",  "level_m",
                                                     "depth_m", "flow_mps", "water"};
            return wrong("unknown key; " + suggest(key, keys));
        } else if (!value.is_string()) {
            return wrong("must be a string");
        } else if (key == "water") {
            std::vector<std::string_view> waters;
            for (const WaterType& water : world.info().waters) {
                waters.emplace_back(water.name);
            }
            const auto name = value.get<std::string>();
            const auto found = std::ranges::find(waters, name);
            if (found == waters.end()) {
                return wrong("is not a water of this world; " + suggest(name, waters));
            }
            desc.water = static_cast<std::uint16_t>(found - waters.begin());
        }
    }
    desc.outline = outline;
    return world.add_pool(desc);
}

Result<void> add_pools(World& world, const std::filesystem::path& path, Names& names) {
    TARN_ASSIGN(const std::string text, io::read_text(path));
    nlohmann::json entries;
    try {
        entries = nlohmann::json::parse(text, nullptr, true, true); // with comments, as state files have them
    } catch (const nlohmann::json::exception& fault) {
        const std::string_view cause = fault.what();
        return Error{fmt::format("is not JSON: {}", cause.substr(cause.find(' ') + 1)), io::utf8(path)};
    }
    if (!entries.is_array()) {
        return Error{"must hold a list of pools", io::utf8(path)};
    }
    for (const nlohmann::json& entry : entries) {
        const std::string place = fmt::format("pool[{}]", names.pools.size());
        const Result<PoolId> pool = add_pool(world, entry);
        if (!pool) {
            const Error& error = pool.error();
            return Error{error.message, io::utf8(path), 0,
                         error.field.empty() ? place : place + "." + error.field};
        }
        names.pools[*pool] = entry.value("name", place);
    }
    return {};
}

/// `heights_m` is empty to ask for the topmost water.
Result<std::vector<SurfaceSample>> sample_all(World& world, std::span<const Xz> places,
                                              std::span<const double> heights_m, double time_s,
                                              const Tasks& tasks) {
    const auto band_of = [&](std::size_t at) {
        return std::isfinite(places[at].z) ? std::floor(places[at].z / band_m) : 0;
    };
    std::vector<std::size_t> order(places.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, band_of);
    std::vector<SurfaceSample> samples(places.size());
    for (auto first = order.begin(); first != order.end();) {
        const auto end = std::ranges::upper_bound(first, order.end(), band_of(*first), {}, band_of);
        std::vector<Xz> centres;
        std::vector<DVec3> points;
        for (auto at = first; at != end; ++at) {
            centres.push_back(places[*at]);
            points.push_back({places[*at].x, heights_m.empty() ? topmost : heights_m[*at], places[*at].z});
        }
        std::vector<SurfaceSample> answers(points.size());
        TARN_TRY(world.load_around(centres, 0, tasks));
        TARN_TRY(sample_surface(world.snapshot(), time_s, points, answers));
        for (const SurfaceSample& answer : answers) {
            samples[*first++] = answer;
        }
    }
    return samples;
}

void print_csv(const Names& names, std::span<const Xz> given, std::span<const SurfaceSample> samples) {
    // A file or a pipe gets the names as they are.
    const auto cell = [escaped = results_go_to_terminal()](const std::string& text) {
        return csv_text(escaped ? printable(text) : text);
    };
    fmt::print("x,z,wet,{},body,water\n", fmt::join(measures, ","));
    for (std::size_t at = 0; at < given.size(); ++at) {
        if (const SurfaceSample& sample = samples[at]; sample.wet()) {
            fmt::print("{},{},1,{:.5f},{},{}\n", given[at].x, given[at].z,
                       fmt::join(measures_of(sample), ","), cell(names.body(sample)),
                       cell(names.water(sample)));
        } else {
            fmt::print("{},{},0{}\n", given[at].x, given[at].z, std::string(measures.size() + 2, ','));
        }
    }
}

/// A row at a time, since millions of them would not fit in one tree.
void print_rows(const Names& names, std::span<const Xz> given, std::span<const SurfaceSample> samples) {
    fmt::print("{{\"rows\": [");
    for (std::size_t at = 0; at < given.size(); ++at) {
        const SurfaceSample& sample = samples[at];
        nlohmann::ordered_json row{{"x", given[at].x}, {"z", given[at].z}, {"wet", sample.wet() ? 1 : 0}};
        if (sample.wet()) {
            for (std::size_t measure = 0; const double value : measures_of(sample)) {
                row[measures.at(measure++)] = value;
            }
            row["body"] = names.body(sample);
            row["water"] = names.water(sample);
        }
        fmt::print("{}\n  {}", at == 0 ? "" : ",",
                   printable_json(row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
    }
    fmt::print("\n]}}\n");
}

} // namespace

Result<void> run_query(const QueryOptions& options) {
    const Tasks tasks = make_tasks();
    TARN_ASSIGN(const PointTable table, load_points(options.points, options.map));
    TARN_ASSIGN(World world, open_scene_or_world(options.input, tasks));
    std::vector<Xz> places = table.points;
    if (options.map) {
        TARN_TRY(world_from_map(world.info().map, places));
    }
    Names names{world.info()};
    if (!options.pools.empty()) {
        TARN_TRY(add_pools(world, options.pools, names));
    }
    TARN_ASSIGN(const auto samples, sample_all(world, places, table.heights_m, options.time_s, tasks));
    (options.json ? print_rows : print_csv)(names, table.points, samples);
    return {};
}

} // namespace tarn::cli
