#include "cli/commands.hpp"
#include "cli/conditions.hpp"
#include "cli/console.hpp"
#include "cli/loading.hpp"
#include "cli/pools_file.hpp"
#include "cli/terminal.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/numbers.hpp"

#include <tarn/csv.hpp>
#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace tarn::cli {
namespace {

constexpr std::array measures{"level_m",  "surface_m", "depth_m",  "flow_x_mps", "flow_z_mps",
                              "normal_x", "normal_y",  "normal_z", "shore_m"};
constexpr std::array motions{"velocity_x_mps", "velocity_y_mps", "velocity_z_mps"};
constexpr double band_m = 2048; // of the world, whose tiles are in memory together

double rounded(double value) {
    return std::round(value * 1e5) / 1e5 + 0.0; // adding 0 turns -0 into 0
}

std::array<double, measures.size()> measures_of(const SurfaceSample& s) {
    std::array<double, measures.size()> values{s.level_m,    s.surface_m,  s.depth_m,
                                               s.flow_mps.x, s.flow_mps.z, s.normal.x,
                                               s.normal.y,   s.normal.z,   s.shore_m};
    std::ranges::transform(values, values.begin(), rounded);
    return values;
}

std::array<double, motions.size()> motions_of(Vec3 velocity_mps) {
    return {rounded(velocity_mps.x), rounded(velocity_mps.y), rounded(velocity_mps.z)};
}

/// The names of what a sample points at.
struct Names {
    const WorldInfo& info;
    std::map<PoolId, std::string> pools{};
    std::string flood = "live";

    [[nodiscard]] const std::string& body(const SurfaceSample& sample) const {
        return sample.pool != PoolId::none ? pools.at(sample.pool)
               : sample.body == no_body    ? flood
                                           : info.bodies[sample.body].name;
    }
    [[nodiscard]] const std::string& water(const SurfaceSample& sample) const {
        return info.waters[sample.water].name;
    }
};

struct Answers {
    std::vector<SurfaceSample> samples{};
    std::vector<Vec3> velocities_mps{}; // if they were asked for
};

/// `heights_m` is empty to ask for the topmost water.
Result<Answers> sample_all(World& world, std::span<const Xz> places, std::span<const double> heights_m,
                           const QueryOptions& options, const Tasks& tasks) {
    const auto band_of = [&](std::size_t at) {
        return std::isfinite(places[at].z) ? std::floor(places[at].z / band_m) : 0;
    };
    std::vector<std::size_t> order(places.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, band_of);
    Answers all{std::vector<SurfaceSample>(places.size()),
                std::vector<Vec3>(options.motion ? places.size() : 0)};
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
        TARN_TRY(sample_surface(world.snapshot(), options.time_s, points, answers));
        std::vector<MotionSample> moving(options.motion ? points.size() : 0);
        for (std::size_t at = 0; at < moving.size(); ++at) { // the surface's own, however deep the point
            points[at].y = answers[at].wet() ? std::max(points[at].y, answers[at].surface_m) : points[at].y;
        }
        TARN_TRY(
            sample_motion(world.snapshot(), options.time_s, std::span(points).first(moving.size()), moving));
        for (std::size_t at = 0; at < answers.size(); ++at, ++first) {
            all.samples[*first] = answers[at];
            if (options.motion) {
                all.velocities_mps[*first] = moving[at].velocity_mps;
            }
        }
    }
    return all;
}

/// Those of the input's other columns, each changed if an answer or an earlier one has it.
std::vector<std::string> kept_names(const PointTable& table) {
    std::set<std::string> taken{"", "x", "z", "wet", "body", "water"};
    taken.insert(measures.begin(), measures.end());
    taken.insert(motions.begin(), motions.end());
    std::vector<std::string> names = table.other_names;
    for (std::string& name : names) {
        while (!taken.insert(name).second) {
            name.insert(0, "input_");
        }
    }
    return names;
}

std::span<const std::string> kept_cells(const PointTable& table, std::size_t point) {
    return std::span(table.other_cells).subspan(point * table.other_names.size(), table.other_names.size());
}

void print_csv(const Names& names, const PointTable& table, const Answers& answers, bool motion) {
    // A file or a pipe gets the names as they are.
    const auto cell = [escaped = results_go_to_terminal()](const std::string& text) {
        return csv_text(escaped ? printable(text) : text);
    };
    const auto end_row = [&](std::span<const std::string> kept) {
        for (const std::string& text : kept) {
            // A number's sign starts no formula.
            const bool is_number = text.find_first_not_of("+-.0123456789eE") == std::string::npos &&
                                   io::read_number(text).with_point;
            fmt::print(",{}", is_number ? text : cell(text));
        }
        fmt::print("\n");
    };
    fmt::print("x,z,wet,{},body,water{}", fmt::join(measures, ","),
               motion ? fmt::format(",{}", fmt::join(motions, ",")) : "");
    end_row(kept_names(table));
    for (std::size_t at = 0; const Xz given : table.points) {
        if (const SurfaceSample& sample = answers.samples[at]; sample.wet()) {
            fmt::print("{},{},1,{:.5f},{},{}", given.x, given.z, fmt::join(measures_of(sample), ","),
                       cell(names.body(sample)), cell(names.water(sample)));
            if (motion) {
                fmt::print(",{:.5f}", fmt::join(motions_of(answers.velocities_mps[at]), ","));
            }
        } else {
            fmt::print("{},{},0{}", given.x, given.z,
                       std::string(measures.size() + 2 + (motion ? motions.size() : 0), ','));
        }
        end_row(kept_cells(table, at++));
    }
}

/// A row at a time, since millions of them would not fit in one tree.
void print_rows(const Names& names, const PointTable& table, const Answers& answers, bool motion) {
    const std::vector<std::string> kept = kept_names(table);
    fmt::print("{{\"rows\": [");
    for (std::size_t at = 0; at < table.points.size(); ++at) {
        const SurfaceSample& sample = answers.samples[at];
        nlohmann::ordered_json row{
            {"x", table.points[at].x}, {"z", table.points[at].z}, {"wet", sample.wet() ? 1 : 0}};
        if (sample.wet()) {
            for (std::size_t measure = 0; const double value : measures_of(sample)) {
                row[measures.at(measure++)] = value;
            }
            row["body"] = names.body(sample);
            row["water"] = names.water(sample);
            for (std::size_t axis = 0; motion && axis < motions.size(); ++axis) {
                row[motions.at(axis)] = motions_of(answers.velocities_mps[at]).at(axis);
            }
        }
        for (std::size_t column = 0; const std::string& text : kept_cells(table, at)) {
            row[kept[column++]] = text;
        }
        fmt::print("{}\n  {}", at == 0 ? "" : ",",
                   printable_json(row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
    }
    fmt::print("\n]}}\n");
}

void warn_if_all_off(const WorldInfo& info, std::span<const Xz> places, const QueryOptions& options) {
    const Terrain extent{1, 1, info.terrain_size_m, info.terrain_origin_m};
    if (places.empty() || std::ranges::any_of(places, [&](Xz place) { return extent.contains(place); })) {
        return;
    }
    const Xz low = info.terrain_origin_m;
    print_remark("warning: {}: every point is off the terrain, which spans x {:g} to {:g} and z {:g} to "
                 "{:g}: the first "
                 "is at ({:.0f}, {:.0f}); {}",
                 io::utf8(options.points), low.x, low.x + info.terrain_size_m.x, low.z,
                 low.z + info.terrain_size_m.z, places.front().x, places.front().z,
                 options.map ? "check their coordinate system, and that their columns are not swapped"
                             : "add --map if they are a map's coordinates");
}

} // namespace

Result<void> run_query(const QueryOptions& options) {
    const Tasks tasks = make_tasks();
    TARN_ASSIGN(PointTable table, load_points(options.points, options.map, options.keep));
    TARN_ASSIGN(World world, open_scene_or_world(options.input, tasks));
    TARN_ASSIGN(const std::vector<Xz> places,
                options.map ? place_on_world(table, world.info()) : Result(table.points));
    TARN_TRY(set_conditions(options.conditions, world));
    TARN_TRY(step_to(options.time_s, world, tasks));
    Names names{world.info()};
    if (!options.pools.empty()) {
        TARN_ASSIGN(names.pools, add_pools(world, options.pools));
    }
    warn_if_all_off(world.info(), places, options);
    TARN_ASSIGN(const Answers answers, sample_all(world, places, table.heights_m, options, tasks));
    (options.json ? print_rows : print_csv)(names, table, answers, options.motion);
    return {};
}

} // namespace tarn::cli
