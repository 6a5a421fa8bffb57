#include "cli/commands.hpp"
#include "cli/workbench.hpp"
#include "core/try.hpp"

#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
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

Result<std::vector<SurfaceSample>> sample_all(World& world, std::span<const Xz> places, double time_s,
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
            points.push_back({places[*at].x, 0, places[*at].z});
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

void print_csv(const WorldInfo& info, std::span<const Xz> given, std::span<const SurfaceSample> samples) {
    fmt::print("x,z,wet,{},body,water\n", fmt::join(measures, ","));
    for (std::size_t at = 0; at < given.size(); ++at) {
        if (const SurfaceSample& sample = samples[at]; sample.wet()) {
            fmt::print("{},{},1,{:.5f},{},{}\n", given[at].x, given[at].z,
                       fmt::join(measures_of(sample), ","), csv_text(info.bodies[sample.body].name),
                       csv_text(info.waters[sample.water].name));
        } else {
            fmt::print("{},{},0{}\n", given[at].x, given[at].z, std::string(measures.size() + 2, ','));
        }
    }
}

void print_rows(const WorldInfo& info, std::span<const Xz> given, std::span<const SurfaceSample> samples) {
    auto rows = nlohmann::ordered_json::array();
    for (std::size_t at = 0; at < given.size(); ++at) {
        const SurfaceSample& sample = samples[at];
        nlohmann::ordered_json row{{"x", given[at].x}, {"z", given[at].z}, {"wet", sample.wet() ? 1 : 0}};
        if (sample.wet()) {
            for (std::size_t measure = 0; const double value : measures_of(sample)) {
                row[measures.at(measure++)] = value;
            }
            row["body"] = info.bodies[sample.body].name;
            row["water"] = info.waters[sample.water].name;
        }
        rows.push_back(std::move(row));
    }
    print_json({{"rows", std::move(rows)}});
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
    // A world has one surface at each place, so a y column has nothing to choose between.
    TARN_ASSIGN(const auto samples, sample_all(world, places, options.time_s, tasks));
    (options.json ? print_rows : print_csv)(world.info(), table.points, samples);
    return {};
}

} // namespace tarn::cli
