// The water that `tarn init` finds, on terrains whose answer is known.
#include "io/fixtures.hpp"

#include <tarn/starter.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace tarn::test {
namespace {

class Starter : public testing::Test {
protected:
    /// On 120 x 120 cells of 5 m. `height_m` takes x and z.
    Scene start(const std::function<double(double, double)>& height_m, StarterDesc desc = {}) {
        const auto value = [&](int column, int row, int) {
            return height_m(5 * column + 2.5, 5 * row + 2.5);
        };
        desc.terrain = {write_raster(scratch / "a \"made\" terrain.tif", {120, 120, value}), 5};
        return start(desc);
    }

    Scene start(StarterDesc desc) {
        desc.scene_path = scratch / "scene.toml";
        return must(parse_scene(must(starter_scene(desc, &warnings)).text, desc.scene_path));
    }

    Scratch scratch;
    std::vector<std::string> warnings;
};

double floor_z(double x) {
    return 300 + 60 * std::sin(x / 90);
}

TEST_F(Starter, TheMainStreamRunsDownTheValleysFloor) {
    const Scene scene =
        start([](double x, double z) { return 200 - 0.02 * x + 0.2 * std::abs(z - floor_z(x)); });
    EXPECT_TRUE(scene.lakes.empty() && !scene.ocean);
    const River& river = scene.rivers.at(0);
    EXPECT_GT(river.points.back().x, 595);
    const World world = baked(scene);
    const Camera& camera = scene.cameras.at(0);
    EXPECT_NEAR(camera.look_at.z, floor_z(camera.look_at.x), 6);
    EXPECT_GT(camera.position.x, camera.look_at.x) << "it looks upstream";
    double above_m = INFINITY;
    for (int x = 200; x < 590; x += 10) {
        SurfaceSample water;
        for (int off_m = -6; off_m <= 6 && !(water.wet() && water.body == 0); ++off_m) { // about a cell
            water = water_at(world.snapshot(), {1.0 * x, floor_z(x) + off_m});
        }
        ASSERT_TRUE(water.wet()) << x;
        EXPECT_LT(water.level_m, std::exchange(above_m, water.level_m)) << x;
    }
}

TEST_F(Starter, AHollowFillsToItsOutletAndKeepsItsIsland) {
    // A cone with a peak in its middle, and a notch to the east whose sill is at 120 m, 200 m out.
    const Scene scene = start([](double x, double z) {
        const double out_m = std::hypot(x - 300, z - 300);
        if (x > 500 && std::abs(z - 300) < 10) {
            return 120 - 0.05 * (x - 500);
        }
        return std::max(100 + 0.1 * out_m, 140 - 0.5 * out_m);
    });
    ASSERT_EQ(scene.lakes.size(), 1U);
    EXPECT_NEAR(scene.lakes[0].level_m.value(), 120, 0.25); // the slope over half a cell
    const World world = baked(scene);
    EXPECT_FALSE(water_at(world.snapshot(), {300, 300}).wet());
    const double ring_m2 = std::numbers::pi * (200 * 200 - 40 * 40);
    EXPECT_NEAR(world.info().bodies.at(0).area_m2, ring_m2, 0.03 * ring_m2);
    EXPECT_TRUE(std::ranges::any_of(scene.rivers, [](const River& river) {
        return river.points.front().x < 505 && river.points.back().x > 595;
    })) << "the outlet";
}

TEST_F(Starter, LandThatSlopesBelowZeroHasASeaUnlessToldOtherwise) {
    const auto beach = [](double x, double) { return 0.05 * (x - 200); };
    EXPECT_EQ(start(beach).ocean.value().level_m, 0);
    EXPECT_EQ(start(beach, {.sea_level_m = 3}).ocean.value().level_m, 3);
    const Scene dry = start(beach, {.most_rivers = 0, .sea = false});
    EXPECT_TRUE(!dry.ocean && dry.rivers.empty());
    EXPECT_TRUE(mentions(joined(warnings), "shows no stream, lake or sea"));
}

// The figures are from the data's own README.
TEST_F(Starter, AMarshAtSeaLevelIsALakeAmongItsHummocksAndNoIsland) {
    const auto marsh_m = [](double x, double z) {
        return 0.5 * std::sin(x / 13) * std::sin(z / 17) + 0.4 * std::sin((x + z) / 60);
    };
    const Scene scene = start(marsh_m);
    EXPECT_FALSE(scene.ocean.has_value());
    const World world = baked(scene);
    EXPECT_FALSE(water_at(world.snapshot(), {-50, 300}).wet());
    int right = 0;
    for (int index = 0; index < 2500; ++index) {
        const Xz place{6.0 + 12 * (index % 50), 6.0 + 12 * std::floor(index / 50.0)};
        right += water_at(world.snapshot(), place).wet() == (marsh_m(place.x, place.z) < 0) ? 1 : 0;
    }
    EXPECT_GT(right, 0.95 * 2500);
    EXPECT_TRUE(start(marsh_m, {.sea_level_m = 0}).ocean.has_value());
}

TEST_F(Starter, AStreamWindsAcrossAFlat) {
    // A valley opens onto a plain that shows no way down.
    const Scene scene = start(
        [](double x, double z) {
            return 50 + std::max(150 - x, 0.0) * (0.05 + 0.002 * std::abs(z - 300)) +
                   (std::abs(z - 300) > 200 ? 0.1 * (std::abs(z - 300) - 200) : 0);
        },
        {.most_lakes = 0});
    const River& river = *std::ranges::max_element(
        scene.rivers, {}, [](const River& one) { return one.points.back().x - one.points.front().x; });
    double length_m = 0;
    double run_m = 0;
    for (std::size_t at = 1; at < river.points.size(); ++at) {
        if (const Xz from = river.points[at - 1], to = river.points[at]; from.x > 200) {
            length_m += std::hypot(to.x - from.x, to.z - from.z);
            run_m += to.x - from.x;
        }
    }
    EXPECT_GT(run_m, 300);
    EXPECT_GT(length_m / run_m, 1.1);
    EXPECT_LT(length_m / run_m, 2);
}

TEST_F(Starter, RealRiversDifferInWidthAndHaveNoLongStraightLegs) {
    TARN_NEEDS_DATA();
    const Scene scene = start({.terrain = {data_folder() / "terrain/missoula/missoula_valley.tif"}});
    std::set<double> widths_m;
    for (const River& river : scene.rivers) {
        widths_m.insert(river.widths_m().back());
        EXPECT_GT(river.widths_m().back(), river.widths_m().front()) << river.name;
        for (std::size_t at = 1; at < river.points.size(); ++at) {
            const Xz from = river.points[at - 1];
            EXPECT_LT(std::hypot(river.points[at].x - from.x, river.points[at].z - from.z), 600)
                << river.name << " at " << from.x << ", " << from.z;
        }
    }
    EXPECT_GT(widths_m.size(), scene.rivers.size() / 2);
}

TEST_F(Starter, FindsStormLake) {
    TARN_NEEDS_DATA();
    const Scene scene =
        start({.terrain = {data_folder() / "terrain/storm_lake/storml_elev.tif"}, .most_rivers = 3});
    const World world = baked(scene);
    std::array centre{Xz{324793, 5104449}};
    must(world_from_map(scene.terrain.map, centre));
    const SurfaceSample water = water_at(world.snapshot(), centre[0]);
    EXPECT_NEAR(water.level_m, 2495, 0.01);
    EXPECT_NEAR(world.info().bodies.at(water.body).area_m2, 27.1e4, 0.1 * 27.1e4);
}

double distance_to(const River& river, Xz place) {
    double least_m = INFINITY;
    for (std::size_t index = 1; index < river.points.size(); ++index) {
        const Xz from = river.points[index - 1];
        const Xz run{river.points[index].x - from.x, river.points[index].z - from.z};
        const double along = std::clamp(((place.x - from.x) * run.x + (place.z - from.z) * run.z) /
                                            (run.x * run.x + run.z * run.z),
                                        0.0, 1.0);
        least_m =
            std::min(least_m, std::hypot(from.x + along * run.x - place.x, from.z + along * run.z - place.z));
    }
    return least_m;
}

TEST_F(Starter, TracesPiruCreekWhereItIsMapped) {
    TARN_NEEDS_DATA();
    const auto folder = data_folder() / "terrain/piru_creek";
    const Scene traced = start({.terrain = {folder / "dem.tif"}});
    const Scene mapped = must(parse_scene(
        "[terrain]\nfile = \"dem.tif\"\n[[river]]\nfile = \"flowlines.gpkg\"", folder / "scene.toml"));
    std::vector<double> distances_m;
    for (const River& line : mapped.rivers) {
        for (const Xz place : line.points) {
            double& least_m = distances_m.emplace_back(INFINITY);
            for (const River& stream : traced.rivers) {
                least_m = std::min(least_m, distance_to(stream, place));
            }
        }
    }
    std::ranges::sort(distances_m);
    const double median_m = distances_m.at(distances_m.size() / 2);
    RecordProperty("median_m", std::to_string(median_m));
    EXPECT_LT(median_m, 14); // a cell and a half

    // Nearly all of the water leaves by the main stream, whose mouth must carry it at a lowland river's pace.
    double discharge_m3s = 0;
    for (const River& stream : traced.rivers) {
        discharge_m3s += stream.discharge_m3s.value_or(0);
    }
    const River& main = traced.rivers.at(0);
    const double parabola_m2 = 2.0 / 3 * main.width_m.back() * main.depth_m.back();
    EXPECT_NEAR(discharge_m3s / parabola_m2, 0.7, 0.4);
}

} // namespace
} // namespace tarn::test
