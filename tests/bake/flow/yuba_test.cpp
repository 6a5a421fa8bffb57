// A gravel reach of the lower Yuba River, from a scene file to queries, against another model's output.
#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <fmt/core.h>
#include <gdal.h>

#include <cmath>
#include <map>

namespace tarn {
namespace {

using test::must;

constexpr double foot_m = 1200.0 / 3937;
constexpr double cell_m = 3 * foot_m;
constexpr int columns = 359;
constexpr int rows = 173;
constexpr int first_column = 46; // x = 42 m
constexpr int last_column = 315; // x = 289 m
constexpr double discharge_m3s = 28.317;

std::filesystem::path yuba_file(const std::string& name) {
    return test::data_folder() / "terrain/yuba" / name;
}

/// In metres, and negative where there is no data.
std::vector<double> read_feet(const std::string& name) {
    GDALAllRegister();
    GDALDatasetH file = GDALOpen(yuba_file(name).string().c_str(), GA_ReadOnly);
    std::vector<double> values(columns * rows);
    EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file, 1), GF_Read, 0, 0, columns, rows, values.data(), columns,
                           rows, GDT_Float64, 0, 0),
              CE_None);
    GDALClose(file);
    for (double& value : values) {
        value *= foot_m;
    }
    return values;
}

World open_reach(const std::string& flow_keys, double flow_m3s) {
    const test::Scratch scratch;
    const Scene scene = must(load_scene(
        scratch.write("yuba.toml", fmt::format(R"(version = 1
[terrain]
file = '{}'
unit = "ft"
[[river]]
points = [[295, 45], [252, 48], [209, 57], [166, 67], [122, 73], [79, 85], [36, 86]]
width_m = 60
discharge_m3s = {}
carve = false
{}
)",
                                               yuba_file("bed_ft.tif").string(), flow_m3s, flow_keys))));
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());
    return world;
}

/// At each cell of the reference.
std::vector<SurfaceSample> water_of(const World& world) {
    std::vector<DVec3> points;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            points.push_back({(column + 0.5) * cell_m, 0, (row + 0.5) * cell_m});
        }
    }
    std::vector<SurfaceSample> water(points.size());
    must(sample_still_water(world.snapshot(), points, water));
    return water;
}

std::vector<SurfaceSample> bake_reach(const std::string& flow_keys, double flow_m3s = discharge_m3s) {
    return water_of(open_reach(flow_keys, flow_m3s));
}

struct Agreement {
    double overlap = 0;       // intersection over union of the wet areas
    double depth_error_m = 0; // root mean square where both are wet
    double speed_correlation = 0;
};

/// Relative, in the worst column.
double discharge_error(const std::vector<SurfaceSample>& water, double flow_m3s) {
    double worst = 0;
    for (int column = first_column; column <= last_column; ++column) {
        double westward_m3s = 0;
        for (int at = column; at < columns * rows; at += columns) {
            westward_m3s -= water[at].flow_mps.x * water[at].depth_m * cell_m;
        }
        worst = std::max(worst, std::abs(westward_m3s / flow_m3s - 1));
    }
    return worst;
}

Agreement compare(const std::vector<SurfaceSample>& water, const std::string& label) {
    const std::vector<double> depths = read_feet("depth_1000cfs_ft.tif");
    const std::vector<double> speeds = read_feet("speed_1000cfs_ftps.tif");
    Agreement found;
    double both = 0, either = 0, squared_error = 0;
    double sum_x = 0, sum_y = 0, sum_xx = 0, sum_yy = 0, sum_xy = 0;
    for (int column = first_column; column <= last_column; ++column) {
        for (int at = column; at < columns * rows; at += columns) {
            const SurfaceSample& ours = water[at];
            either += ours.wet() || depths[at] > 0 ? 1 : 0;
            if (ours.wet() && depths[at] > 0) {
                const double speed = std::hypot(ours.flow_mps.x, ours.flow_mps.z);
                ++both;
                squared_error += std::pow(ours.depth_m - depths[at], 2);
                sum_x += speed;
                sum_y += speeds[at];
                sum_xx += speed * speed;
                sum_yy += speeds[at] * speeds[at];
                sum_xy += speed * speeds[at];
            }
        }
    }
    found.overlap = both / either;
    found.depth_error_m = std::sqrt(squared_error / both);
    found.speed_correlation = (both * sum_xy - sum_x * sum_y) /
                              std::sqrt((both * sum_xx - sum_x * sum_x) * (both * sum_yy - sum_y * sum_y));
    testing::Test::RecordProperty(
        "agreement " + label,
        fmt::format("overlap {:.3f}, depth {:.3f} m, speed {:.3f}, discharge {:.3f}", found.overlap,
                    found.depth_error_m, found.speed_correlation, discharge_error(water, discharge_m3s)));
    return found;
}

/// Against a row of docs/flow.md, which is rounded to three decimals.
void expect_as_published(const std::string& keys, const Agreement& published, double discharge_off) {
    constexpr double rounding = 0.0005;
    SCOPED_TRACE(keys);
    const auto water = bake_reach(keys);
    const Agreement found = compare(water, keys);
    EXPECT_GE(found.overlap, published.overlap - rounding);
    EXPECT_LE(found.depth_error_m, published.depth_error_m + rounding);
    EXPECT_GE(found.speed_correlation, published.speed_correlation - rounding);
    EXPECT_LE(discharge_error(water, discharge_m3s), discharge_off + rounding);
}

TEST(Yuba, HydraulicFlowAgreesWithTheReference) {
    TARN_NEEDS_DATA();
    expect_as_published("flow = 'hydraulic'\nmanning_n = 0.04\noutflow_level_m = 57.77",
                        {0.969, 0.067, 0.976}, 0.012);
}

TEST(Yuba, GuidedFlowCarriesTheDischarge) {
    TARN_NEEDS_DATA();
    expect_as_published("outflow_level_m = 57.77", {0.975, 0.081, 0.837}, 0.087);
    expect_as_published("depth_m = 1.7", {0.888, 0.318, 0.795}, 0.068);
    expect_as_published("", {0.945, 0.224, 0.791}, 0.085);
}

/// There is no reference for these, so the checks are conservation and hydraulic geometry.
TEST(Yuba, BothFlowsHoldAtOtherDischarges) {
    TARN_NEEDS_DATA();
    std::map<double, double> hydraulic_depths_m; // by discharge
    for (const auto& [keys, discharge_off] :
         {std::pair{"flow = 'hydraulic'", 0.0155}, {"flow = 'guided'", 0.0555}}) {
        double last_m3s = 0;
        double last_depth_m = 0;
        std::string found;
        for (const double flow_m3s : {8.5, 85.0, 200.0}) {
            const auto water = bake_reach(keys, flow_m3s);
            EXPECT_LE(discharge_error(water, flow_m3s), discharge_off) << keys << " at " << flow_m3s;
            const double depth_m = water[72 * columns + 181].depth_m; // on the centre line, halfway
            EXPECT_NEAR(depth_m / hydraulic_depths_m.emplace(flow_m3s, depth_m).first->second, 1, 0.12);
            if (last_m3s > 0) { // depth grows more slowly than in a wide channel of uniform flow
                EXPECT_GT(depth_m, last_depth_m + 0.1) << keys << " at " << flow_m3s;
                EXPECT_LT(depth_m, last_depth_m * std::pow(flow_m3s / last_m3s, 0.6));
            }
            found += fmt::format("{} m3/s: {:.2f} m, discharge {:.3f}; ", flow_m3s, depth_m,
                                 discharge_error(water, flow_m3s));
            last_m3s = flow_m3s;
            last_depth_m = depth_m;
        }
        RecordProperty(std::string(keys).substr(8, 6), found);
    }
}

TEST(Yuba, RaisedLiveItSettlesToTheBakeOfThatDischarge) {
    TARN_NEEDS_DATA();
    constexpr double raised_m3s = 85;
    const std::vector<SurfaceSample> baked = bake_reach("flow = 'hydraulic'", raised_m3s);
    World world = open_reach("flow = 'hydraulic'\n[[live]]\nmanning_n = 0.04\n"
                             "outline = [[42, 0], [289, 0], [289, 158], [42, 158]]",
                             discharge_m3s);
    must(world.change_discharge(0, raised_m3s, 60));
    must(world.advance(1500));
    const std::vector<SurfaceSample> live = water_of(world);
    double squares = 0, count = 0;
    constexpr int seam_cells = 9; // where it fades into the river as baked
    for (int column = first_column + seam_cells; column <= last_column - seam_cells; ++column) {
        for (int at = column; at < columns * rows; at += columns) {
            squares += std::pow(live[at].depth_m - baked[at].depth_m, 2);
            count += live[at].wet() || baked[at].wet() ? 1 : 0;
        }
    }
    RecordProperty("depth", fmt::format("{:.4f} m", std::sqrt(squares / count)));
    EXPECT_LT(std::sqrt(squares / count), 0.0425);
}

} // namespace
} // namespace tarn
