// Real elevation models and mapped water, baked as they are.
#include "bake/baked.hpp"
#include "bake/bodies/segments.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace tarn::test {
namespace {

using testing::HasSubstr;

/// Paths in `text` start at the folder of real terrain.
Scene real_scene(std::string_view text) {
    return must(parse_scene(text, data_folder() / "terrain/scene.toml"));
}

glm::dvec2 from_map(const Scene& scene, double easting, double northing) {
    Xz place{easting, northing};
    must(world_from_map(scene.terrain.map, {&place, 1}));
    return to_glm(place);
}

/// Every river's line, the way that it flows, is wet and never rises.
void expect_downhill(const Scene& scene, const Baked& world) {
    const std::string report = "\n" + world.report();
    double length_m = 0;
    double dry_m = 0;
    double backward_m = 0;
    double most_rise_m = 0;
    for (River river : scene.rivers) {
        if (report.find("\n" + river.name + ": was drawn backwards") != std::string::npos) {
            std::ranges::reverse(river.points);
        }
        const Profile found = world.profile(river.points, 0.5);
        EXPECT_LE(found.most_rise_m, 1e-3)
            << river.name << " at " << found.rises_at.x << ", " << found.rises_at.y;
        length_m += found.length_m;
        dry_m += found.dry_m;
        backward_m += found.backward_m;
        most_rise_m = std::max(most_rise_m, found.most_rise_m);
    }
    EXPECT_LT(dry_m + backward_m, 1e-3 * length_m); // ends that were cut short, and mouths that face upstream
    testing::Test::RecordProperty("lines", fmt::format("{:.0f} m, {:.1f} dry, {:.1f} backward, rise {:.5f}",
                                                       length_m, dry_m, backward_m, most_rise_m));
}

TEST(RealTerrain, StormLakeKeepsItsLevelAndAreaAndDoesNotLeak) {
    TARN_NEEDS_DATA();
    const Scene scene = real_scene(R"(terrain.file = "storm_lake/storml_elev.tif"
        lake = [{file = "storm_lake/storm_lake.shp"}])");
    const Baked world(scene);
    const glm::dvec2 middle = from_map(scene, 324793, 5104449);
    EXPECT_NEAR(world.at(middle).level_m, 2495, 0.005);
    EXPECT_NEAR(world.info().bodies[0].area_m2, 27.1e4, 0.075e4);

    // The outlet's cells lie 1 to 3 m below the lake, and the ground falls on from there to the north edge.
    const Segments shore = Segments::along([&] {
        std::vector<glm::dvec2> ring;
        std::ranges::transform(scene.lakes[0].shore, std::back_inserter(ring),
                               [](Xz at) { return to_glm(at); });
        ring.push_back(ring.front());
        return ring;
    }());
    double wet_m2 = 0;
    for (double x = 1; x < scene.terrain.size_m().x; x += 4) {
        for (double z = 1; z < scene.terrain.size_m().z; z += 4) {
            if (world.at({x, z}).wet()) {
                wet_m2 += 16;
                ASSERT_TRUE(shore.encloses({x, z}) || shore.nearest({x, z}, 0.5)) << x << ", " << z;
            }
        }
    }
    EXPECT_NEAR(wet_m2, 27.1e4, 0.05 * 27.1e4);
    for (double angle = 0; angle < 2 * pi; angle += 0.01) {
        ASSERT_LT(world.edge_gap_m(middle, {std::cos(angle), std::sin(angle)}), 0.02) << angle;
    }
    RecordProperty("area_m2", std::to_string(world.info().bodies[0].area_m2));

    Scene unlevelled = scene;
    unlevelled.lakes[0].level_m.reset();
    EXPECT_NEAR(Baked(unlevelled).at(middle).level_m, 2495, 0.005);
}

TEST(RealTerrain, TheSeaCoversPyramidRocksBay) {
    TARN_NEEDS_DATA();
    const Scene scene = real_scene(R"(terrain.file = "pyramid_rock/pyramid_rock_2x1m.tif"
        ocean.level_m = 0)");
    const Baked world(scene);
    const Xz size = scene.terrain.size_m();
    EXPECT_NEAR(world.info().bodies[0].area_m2 / (size.x * size.z), 0.77, 0.01);
    double steepest = 0; // along the north edge
    for (int x = 0; x < size.x; ++x) {
        steepest = std::max(steepest, std::abs(scene.terrain.height_at({x + 1.0, 0}) -
                                               scene.terrain.height_at({x + 0.0, 0})));
    }
    for (double x = 5; x < size.x; x += 10) {
        EXPECT_NEAR(world.at({x, 1}).depth_m, -scene.terrain.height_at({x, 1}), 0.02) << x;
        for (double z = 0; z > -1200; --z) { // the open north side
            ASSERT_NEAR(world.at({x, z - 1}).depth_m, world.at({x, z}).depth_m, z > -20 ? steepest : 0.15)
                << x << ", " << z;
        }
    }
    EXPECT_EQ(world.at({400, -30'000}).level_m, 0);
    EXPECT_TRUE(world.at({400, -30'000}).wet());
}

TEST(RealTerrain, TheClarkForkRunsDownMissoulaValley) {
    TARN_NEEDS_DATA();
    Scene scene = real_scene(R"(terrain.file = "missoula/missoula_valley.tif"
        bake.cell_m = 2)");
    River& river = scene.rivers.emplace_back(River{"Clark Fork", {}, {60}, {2}, 85});
    river.points = {{736810, 5195680}, {734330, 5197160}, {733590, 5196510}, {733810, 5195430},
                    {732760, 5194530}, {730680, 5194350}, {728210, 5195620}, {725370, 5195340},
                    {724190, 5194630}, {721130, 5194410}, {718750, 5195030}, {717200, 5196640},
                    {716990, 5198920}, {714760, 5199050}};
    must(world_from_map(scene.terrain.map, river.points));
    const Baked world(scene);
    expect_downhill(scene, world);
    EXPECT_NEAR(world.info().bodies[0].highest_level_m, 989, 2);
    EXPECT_NEAR(world.info().bodies[0].lowest_level_m, 931, 2);
    const std::vector<glm::dvec2> line = spline_through(river.points, Ends::open, 5).points;
    for (std::size_t at = 50; at + 50 < line.size(); at += 50) {
        const glm::dvec2 ahead = glm::normalize(line[at + 1] - line[at - 1]);
        const glm::dvec2 aside(-ahead.y, ahead.x);
        ASSERT_NEAR(world.discharge(line[at] - 50.0 * aside, line[at] + 50.0 * aside), 85, 8.5) << at;
        ASSERT_LT(std::max(world.edge_gap_m(line[at], aside), world.edge_gap_m(line[at], -aside)), 0.02)
            << at;
    }
}

TEST(RealTerrain, PiruCreeksLinesJoinAndRunDownhill) {
    TARN_NEEDS_DATA();
    const Scene scene = real_scene(R"(terrain.file = "piru_creek/dem.tif"
        river = [{file = "piru_creek/flowlines.gpkg"}])");
    ASSERT_EQ(scene.rivers.size(), 22U);
    const Baked world(scene);
    expect_downhill(scene, world);
    for (const char* name : {"river6", "river9", "river13", "river19", "river21", "river22"}) {
        EXPECT_THAT(world.report(), HasSubstr(fmt::format("{}: stops ", name)));
    }
    EXPECT_THAT(world.report(), testing::Not(HasSubstr("backwards")));

    // Each line that starts from no other brings the default discharge, and all of it leaves by the first.
    const auto sources = std::ranges::count_if(scene.rivers, [&](const River& river) {
        return std::ranges::none_of(scene.rivers, [&](const River& other) {
            return glm::distance(to_glm(other.points.back()), to_glm(river.points.front())) < 1;
        });
    });
    const std::vector<glm::dvec2> outlet = spline_through(scene.rivers[0].points, Ends::open, 1).points;
    const glm::dvec2 ahead = glm::normalize(outlet[121] - outlet[119]);
    const glm::dvec2 aside = 25.0 * glm::dvec2(-ahead.y, ahead.x);
    EXPECT_NEAR(world.discharge(outlet[120] - aside, outlet[120] + aside) / River::usual_discharge_m3s,
                static_cast<double>(sources), 0.3);
}

TEST(RealTerrain, AndorrasRiversAndLakesRunDownhill) {
    TARN_NEEDS_DATA();
    const Scene scene = real_scene(R"toml(terrain.file = "andorra/N42E001.hgt"
        bake.cell_m = 4
        lake = [{file = "andorra/lakes.geojson"}]
        river = [{file = "andorra/waterways.geojson", where = "waterway IN ('river', 'stream')"}])toml");
    ASSERT_EQ(scene.rivers.size(), 106U);
    ASSERT_EQ(scene.lakes.size(), 89U);
    const Baked world(scene, on_threads(2));
    expect_downhill(scene, world);
    EXPECT_THAT(world.report(), HasSubstr("was drawn backwards, climbing 6"));
}

} // namespace
} // namespace tarn::test
