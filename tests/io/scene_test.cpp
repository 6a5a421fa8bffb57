#include "io/fixtures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tarn::test {
namespace {

const std::string shore = "shore = [[100, 100], [300, 100], [200, 300]]\n";
const std::string course = "points = [[0, 0], [50, 50], [90, 50]]\n";

TEST_F(SceneFiles, ReadsEveryKey) {
    const Scene scene = must(load(R"(origin_m = [-10, -20]
[bake]
cell_m = 0.5
[wind]
speed_mps = 9
from_deg = 45.5
fetch_m = 2e3
[ocean]
level_m = -2
water = "ocean"
[[lake]]
name = "upper"
shore = [[120, 80], [300, 60], [340, 220.5]]
smooth = false
level_m = 49.0
depth_m = 3
water = "river"
[[river]]
name = "creek"
points = [[330, 200], [420, 260], [600, 300]]
width_m = [6, 8, 12]
depth_m = 0.4
discharge_m3s = 2.5
carve = false
flow = "guided"
water = "alpine"
[[camera]]
name = "shore"
position = [100, 93, 300]
look_at = [250, 90, 150]
fov_deg = 40
[environment]
day_time = 6000
weather.rain = 0.5
)"));
    EXPECT_EQ(scene.terrain.origin_m.z, -20);
    EXPECT_EQ(scene.bake_cell_m, 0.5);
    EXPECT_EQ(std::tuple(scene.wind.speed_mps, scene.wind.from_deg, scene.wind.fetch_m),
              std::tuple(9, 45.5, 2000));
    EXPECT_EQ(std::tuple(scene.ocean.value().level_m, scene.ocean.value().water), std::tuple(-2, "ocean"));
    const Lake& lake = scene.lakes.at(0);
    EXPECT_EQ(std::tuple(lake.name, lake.shore.at(2).z, lake.smooth, lake.level_m, lake.depth_m, lake.water),
              std::tuple("upper", 220.5, false, 49, 3, "river"));
    const River& river = scene.rivers.at(0);
    EXPECT_EQ(std::tuple(river.name, river.points.at(1).x, river.discharge_m3s, river.carve, river.water),
              std::tuple("creek", 420, 2.5, false, "alpine"));
    EXPECT_EQ(river.width_m, (std::vector<double>{6, 8, 12}));
    EXPECT_EQ(river.depth_m, std::vector{0.4});
    const Camera& camera = scene.cameras.at(0);
    EXPECT_EQ(std::tuple(camera.name, camera.position.y, camera.look_at.z, camera.fov_deg),
              std::tuple("shore", 93, 150, 40));
    std::string json = scene.environment_json;
    std::erase_if(json, [](char letter) { return letter == ' ' || letter == '\n'; });
    EXPECT_EQ(json, R"({"day_time":6000,"weather":{"rain":0.5}})");
    EXPECT_TRUE(mentions(scene.environment_source.error("weather.rain", "").text(),
                         "valley.toml:36: environment.weather.rain"));
    EXPECT_EQ(joined(warnings), "");
}

TEST_F(SceneFiles, ReadsWatersLooksDressingAndLamps) {
    const Scene scene = must(load(R"([[water]]
name = "tea"
like = "peat"
scattering_per_m = [1, 2, 3]
turbidity = 2
foam = 0.5
[[river]]
points = [[0, 0], [50, 50]]
water = "tea"
amplitude = 2
flow = "hydraulic"
manning_n = 0.03
outflow_level_m = 49
blend_m = 12
[dressing]
seed = 5
[[scatter]]
kind = "reeds"
per_hectare = 300
size_m = [1, 2]
shore_m = [-1, 4]
speed_mps = [0, 0.5]
[[prop]]
kind = "log"
position = [10, 51, 20]
yaw_deg = 30
[[lamp]]
position = [1, 60, 3]
candela = 900
cone_deg = 25
)"));
    const WaterType& tea = scene.waters.at(0);
    EXPECT_EQ(tea.absorption_per_m.z, find_water_type("peat")->absorption_per_m.z);
    EXPECT_EQ(tea.scattering_per_m.y, 4);
    const River& river = scene.rivers.at(0);
    EXPECT_EQ(river.look, (WaterLook{.amplitude = 2, .foam = 0.5F}));
    EXPECT_EQ(std::tuple(river.flow, river.manning_n, river.outflow_level_m, river.blend_m),
              std::tuple(FlowModel::hydraulic, 0.03, 49, 12));
    EXPECT_EQ(std::tuple(scene.dressing.seed, scene.dressing.built_in_rules), std::tuple(5U, true));
    const ScatterRule& rule = scene.dressing.rules.at(0);
    EXPECT_EQ(
        std::tuple(rule.kind, rule.per_hectare, rule.size_m.high, rule.shore_m.low, rule.speed_mps.high),
        std::tuple(PropKind::reeds, 300, 2, -1, 0.5));
    const PlacedProp& prop = scene.dressing.props.at(0);
    EXPECT_EQ(std::tuple(prop.kind, prop.place.z, prop.height_m, prop.yaw_deg),
              std::tuple(PropKind::log, 20, 51, 30));
    EXPECT_EQ(std::tuple(scene.lamps.at(0).candela, scene.lamps.at(0).cone_deg), std::tuple(900, 25));
}

TEST(SceneVersion1, OpensWhole) {
    const Scene scene = must(load_scene(TARN_SOURCE_DIR "/tests/io/version-1.toml"));
    EXPECT_EQ(scene.bake_cell_m, 2);
    EXPECT_EQ(scene.wind.fetch_m, 5000);
    EXPECT_EQ(scene.ocean.value_or(Ocean{}).level_m, 10);
    EXPECT_EQ(scene.lakes.at(0).water, "peat");
    EXPECT_EQ(scene.rivers.at(0).width_m.at(2), 12);
    EXPECT_EQ(scene.dressing.rules.at(0).per_hectare, 20);
    EXPECT_EQ(scene.lamps.at(0).position.y, 104);
    EXPECT_EQ(scene.cameras.at(0).fov_deg, 50);
    EXPECT_TRUE(mentions(scene.environment_json, "7000"));
}

TEST_F(SceneFiles, TakesAWindowsPath) {
    std::filesystem::create_directory(scratch / "scenes");
    EXPECT_EQ(
        must(parse_scene("[terrain]\nfile = '..\\flat.tif'", scratch / "scenes/a.toml")).terrain.columns, 10);
}

TEST_F(SceneFiles, DefaultNamesCountUpAndAvoidGivenOnes) {
    const Scene scene = must(load("[[lake]]\n" + shore + "[[lake]]\n" + shore + "[[river]]\n" + course +
                                  "[[river]]\nname = \"lake2\"\n" + course +
                                  "[[camera]]\nposition = [0, 9, 0]\nlook_at = [0, 0, 0]\n"));
    EXPECT_EQ(scene.lakes.at(0).name, "lake1");
    EXPECT_EQ(scene.lakes.at(1).name, "lake2 2");
    EXPECT_EQ(scene.rivers.at(0).name, "river1");
    EXPECT_EQ(scene.cameras.at(0).name, "camera1");
    EXPECT_TRUE(scene.lakes.at(0).smooth);
    EXPECT_FALSE(scene.lakes.at(0).level_m || scene.ocean);
}

TEST_F(SceneFiles, DropsRepeatedPointsWithTheirWidths) {
    const Scene scene =
        must(load("[[lake]]\nshore = [[0, 0], [9, 0], [9, 0], [0, 9], [0, 0]]\n"
                  "[[river]]\npoints = [[0, 0], [0, 0], [5, 5], [9, 5]]\nwidth_m = [1, 2, 3, 4]\n"));
    EXPECT_EQ(scene.lakes.at(0).shore.size(), 3U);
    EXPECT_EQ(scene.rivers.at(0).points.size(), 3U);
    EXPECT_EQ(scene.rivers.at(0).width_m, (std::vector<double>{1, 3, 4}));
}

TEST_F(SceneFiles, GeneratesTheValleyOfItsSeed) {
    const Scene scene =
        must(parse_scene("[terrain]\ngenerate = \"valley\"\nseed = 3\norigin_m = [5000, 0]", "valley.toml"));
    const Terrain expected = generate_valley(3);
    EXPECT_TRUE(scene.terrain.heights_m == expected.heights_m);
    EXPECT_EQ(scene.terrain.origin_m.x, expected.origin_m.x + 5000);
}

TEST_F(SceneFiles, ErrorsGiveLineFieldAndWayOut) {
    const std::pair<std::string, std::string> cases[] = {
        {"[[river]]\n" + course + "[[river]]\n" + course + "width_m = -3",
         ":7: river[1].width_m: is -3, must be greater than 0"},
        {"[[river]]\n" + course + "depth_m = [1, 0, 1]",
         ":5: river[0].depth_m[1]: is 0, must be greater than 0"},
        {"[[river]]\n" + course + "width_m = [1, 2]", ":5: river[0].width_m: has 2 values for 3 points"},
        {"[[river]]\n" + course + "width_m = []",
         ":5: river[0].width_m: is a list of 0, must be at least one number"},
        {"[[river]]\n" + course + "width_m = \"8\"",
         ":5: river[0].width_m: is the text \"8\", must be a number"},
        {"[[river]]\n" + course + "widht_m = 3",
         ":5: river[0].widht_m: unknown key; did you mean \"width_m\"?"},
        {"[[river]]\n" + course + "discharge_m3s = -1", ":5: river[0].discharge_m3s: is -1, must be from 0"},
        {"[[river]]\n" + course + "carve = 1", ":5: river[0].carve: is 1, must be true or false"},
        {"[[river]]\n" + course + "flow = \"fast\"", ":5: river[0].flow: unknown flow"},
        {"[[river]]\n" + course + "manning_n = -1", ":5: river[0].manning_n: is -1"},
        {"[[river]]\n" + course + "where = \"a = 1\"", ":5: river[0].where: applies only with file"},
        {"[[lake]]\n" + shore + "islands = [[[0, 0], [9, 0], [0, 9]]]",
         ":5: lake[0].islands[0]: lies outside the shore"},
        {"[[lake]]\n" + shore + "islands = [[0, 0], [9, 0], [0, 9]]", "must be a list of outlines"},
        {"[[lake]]\n" + shore + "algae = 2", ":5: lake[0].algae: is 2, must be from 0 to 1"},
        {"[[water]]\nname = \"a\"\nlike = \"peet\"", ":5: water[0].like: unknown built-in water type"},
        {"[[scatter]]\nkind = \"log\"", ":3: scatter[0].per_hectare: is missing"},
        {"[[scatter]]\nkind = \"log\"\nper_hectare = 1\nshore_m = [2, 1]",
         ":6: scatter[0].shore_m: is [2, 1]; put the lower first"},
        {"[[prop]]\nkind = \"log\"\nposition = [-5, 5]", ":5: prop[0].position: lies wholly off the terrain"},
        {"[[lamp]]\nposition = [1, 2, 3]\ndirection = [0, 0, 0]", ":5: lamp[0].direction: has no length"},
        {"[images]\nsky = \"absent.hdr\"", ":4: images.sky: "},
        {"[[river]]\n" + course + "file = \"a.shp\"", ":5: river[0].file: cannot go with points"},
        {"[[river]]\nname = \"a\"", ":3: river[0].points: is missing"},
        {"[[river]]\npoints = [[1, 1], [1, 1]]", ":4: river[0].points: needs at least 2 distinct points"},
        {"[[river]]\npoints = [\n[1, 1],\n[2, nan],\n]",
         ":6: river[0].points[1][1]: is nan, must be a finite number"},
        {"[[river]]\npoints = [[1, 1, 1], [2, 2, 2]]",
         ":4: river[0].points[0]: is a list of 3, must be a point, [x, z]"},
        {"[[river]]\npoints = [[-90, 10], [10, -90]]",
         ":4: river[0].points: lies wholly off the terrain, which spans x 0 to 1000 and z 0 to 1000"},
        {"[[river]]\npoints = [[500100, 900], [500200, 800]]",
         "look like map coordinates, and in the scene's metres (500100, 900) is (100.0, 100.0)"},
        {"[[river]]\npoints = [[500100, 5e6], [500200, 5e6]]", "not map coordinates"},
        {"[[lake]]\nshore = [[0, 0], [9, 9], [0, 0]]",
         ":4: lake[0].shore: needs at least 3 distinct points, and has 2"},
        {"[[lake]]\nshore = [[0, 0], [5, 5], [9, 9]]", ":4: lake[0].shore: encloses no area"},
        {"[[lake]]\nshore = [[0, 0], [9, 9], [9, 0], [0, 9]]",
         ":4: lake[0].shore: crosses itself where the edge from (0, 0) to (9, 9) meets"},
        {"[[lake]]\n" + shore + "level_m = inf", ":5: lake[0].level_m: is inf, must be a finite number"},
        {"[[lake]]\n" + shore + "water = \"alpin\"",
         ":5: lake[0].water: unknown water type \"alpin\"; did you mean \"alpine\"?"},
        {"[[lake]]\nname = \"a\"\n" + shore + "[[river]]\nname = \"a\"\n" + course,
         ":7: river[0].name: \"a\" is already the name of lake[0]"},
        {"[[lake]]\nfile = \"absent.shp\"", "absent.shp: no such file"},
        {"[[lake]]\nfile = \"file:///lakes.shp\"",
         ":4: lake[0].file: \"file:///lakes.shp\" is not a local file"},
        {"[lake]\n" + shore, ":3: lake: is a table, must be headed [[lake]]"},
        {"[[lakes]]\n" + shore, ":3: lakes: unknown key; did you mean \"lake\"?"},
        {"[[surface]]\nfile = \"fountain.glb\"", ":4: surface[0].file: "},
        {"[[ocean]]", ":3: ocean: is a list of 1, must be one table, headed [ocean]"},
        {"[ocean]\nwater = \"lava\"", ":4: ocean.water: unknown water type"},
        {"[bake]\ncell_m = 0.01", ":4: bake.cell_m: is 0.01, must be from 0.1 to 16"},
        {"[wind]\nspeed_mps = 41", ":4: wind.speed_mps: is 41, must be from 0 to 40"},
        {"[wind]\nfetch_m = 0", ":4: wind.fetch_m: is 0, must be greater than 0"},
        {"[wind]\nspeed_mps =\302\2404", "retype the line"},
        {"[ocean]\nwater = \342\200\234ocean\342\200\235", "retype the line"},
        {"[wind]\rspeed_mps = 4\r", "LF or CRLF"},
        {"[wind]\nspeed_mps = 4,5", ":4: is not valid TOML"},
        {"[[camera]]\nposition = [1, 2, 3]", ":3: camera[0].look_at: is missing"},
        {"[[camera]]\nposition = [1, 2, 3]\nlook_at = [1, 2, 3]",
         ":5: camera[0].look_at: is the camera's own position"},
        {"[[camera]]\nposition = [1, 2, 3]\nlook_at = [0, 0, 0]\nfov_deg = 180",
         ":6: camera[0].fov_deg: is 180"},
        {"seed = 1", ":3: terrain.seed: applies only with generate"},
        {"unit = \"yard\"", ":3: terrain.unit: unknown unit"},
        {"cell_m = -1", ":3: terrain.cell_m: is -1"},
        {"height_range_m = [9, 1]", ":3: terrain.height_range_m: is [9, 1]"},
        {"origin_m = [2e6, 0]", ":1: terrain: spans x 2000000 to 2001000"},
    };
    for (const auto& [rest, expected] : cases) {
        EXPECT_TRUE(mentions(error_text(load(rest)), expected));
    }
    EXPECT_TRUE(mentions(refusal(""), "terrain: is missing"));
    EXPECT_TRUE(
        mentions(refusal("[terrain]\ngenerate = \"desert\""), ":2: terrain.generate: unknown terrain"));
    EXPECT_TRUE(mentions(refusal("[terrain]\nfile = \"maps\\dem.tif\""), "write paths with /"));
    EXPECT_TRUE(
        mentions(refusal("tides = true\nversion = 2"), ":2: version: is 2, but this Tarn reads version 1"));
    EXPECT_TRUE(mentions(error_text(load_scene(scratch / "absent.toml")), "absent.toml: no such file"));
}

TEST_F(SceneFiles, ReportsCheapErrorsBeforeReadingTheTerrain) {
    const std::string terrain = "[terrain]\nfile = \"absent.tif\"\n";
    EXPECT_TRUE(mentions(refusal(terrain), ":2: terrain.file: "));
    EXPECT_TRUE(mentions(refusal(terrain + "[[river]]\nfile = \"a.shp\"\nwidth_m = -1"), "river[0].width_m"));
    EXPECT_TRUE(mentions(refusal(terrain + "[[river]]\nfile = \"a.shp\""), "river[0].file"));
}

TEST_F(SceneFiles, BodiesMayLiePartlyOffTheTerrain) {
    EXPECT_EQ(error_text(load("[[lake]]\nshore = [[-3e3, -3e3], [9e3, -3e3], [-3e3, 9e3]]\n[[river]]\npoints "
                              "= [[-10, 90], [90, -10]]")),
              "(no error)");
}

Scene scene_with_shore(std::vector<Xz> points) {
    return {.terrain = {2, 2, {500, 500}, {}, {0, 0, 0, 0}}, .lakes = {{.shore = std::move(points)}}};
}

TEST(Validate, NamesTheFieldInASceneBuiltInCode) {
    const auto fault = [](const std::function<void(Scene&)>& spoil) {
        Scene scene = scene_with_shore({{0, 0}, {9, 0}, {0, 9}});
        scene.rivers = {{.points = {{0, 0}, {5, 5}, {9, 5}}, .width_m = {1, 2}}};
        scene.cameras = {{.name = "a"}};
        spoil(scene);
        return error_text(validate(scene));
    };
    EXPECT_EQ(fault([](Scene&) {}), "(no error)");
    EXPECT_EQ(fault([](Scene& scene) { scene.wind.from_deg = NAN; }),
              "wind.from_deg: is nan, must be a finite number");
    EXPECT_EQ(fault([](Scene& scene) { scene.rivers[0].width_m[1] = NAN; }),
              "river[0].width_m[1]: is nan, must be a finite number");
    EXPECT_EQ(fault([](Scene& scene) { scene.lakes[0].shore[1].z = NAN; }),
              "lake[0].shore[1]: is [9, nan], must be finite numbers");
    EXPECT_TRUE(
        mentions(fault([](Scene& scene) { scene.rivers[0].depth_m = {0}; }), "river[0].depth_m: is 0"));
    EXPECT_TRUE(
        mentions(fault([](Scene& scene) { scene.cameras[0].position.y = NAN; }), "camera[0].position"));
    EXPECT_TRUE(
        mentions(fault([](Scene& scene) { scene.cameras.push_back({.name = "a"}); }), "camera[1].name"));
    EXPECT_TRUE(
        mentions(fault([](Scene& scene) { scene.terrain.rows = 3; }), "terrain: has 4 heights for 2 x 3"));
    EXPECT_TRUE(
        mentions(fault([](Scene& scene) { scene.terrain.cell_m.z = 0; }), "terrain: has cells of 500 x 0"));
    EXPECT_TRUE(mentions(fault([](Scene& scene) { scene.terrain.heights_m[2] = NAN; }), "column 0, row 1"));
    EXPECT_EQ(fault([](Scene& scene) { scene.lakes.resize(64999, Lake(scene.lakes[0])); }), "(no error)");
    EXPECT_TRUE(mentions(fault([](Scene& scene) { scene.lakes.resize(65000, Lake(scene.lakes[0])); }),
                         "the limit is 65000"));
    EXPECT_TRUE(mentions(fault([](Scene& scene) { scene.rivers[0].points.resize(1'999'998); }),
                         "river[0]: takes the scene past the limit of 2000000 points; simplify"));
}

/// Solves for where each pair of edges meets. The points are in general position.
bool crosses_by_brute_force(const std::vector<Xz>& ring) {
    const std::size_t count = ring.size();
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = i + 2; j < count - (i == 0 ? 1 : 0); ++j) {
            const Xz first{ring[i + 1].x - ring[i].x, ring[i + 1].z - ring[i].z};
            const Xz second{ring[(j + 1) % count].x - ring[j].x, ring[(j + 1) % count].z - ring[j].z};
            const Xz gap{ring[j].x - ring[i].x, ring[j].z - ring[i].z};
            const double determinant = first.x * second.z - first.z * second.x;
            const double along_first = (gap.x * second.z - gap.z * second.x) / determinant;
            const double along_second = (gap.x * first.z - gap.z * first.x) / determinant;
            if (along_first > 0 && along_first < 1 && along_second > 0 && along_second < 1) {
                return true;
            }
        }
    }
    return false;
}

std::vector<Xz> wavy_ring(int count) {
    std::vector<Xz> ring;
    for (int index = 0; index < count; ++index) {
        const double angle = 2 * std::numbers::pi * index / count;
        const double radius_m = 300 + 100 * std::sin(50.3 * angle);
        ring.push_back({500 + radius_m * std::cos(angle), 500 + radius_m * std::sin(angle)});
    }
    return ring;
}

TEST(Validate, FindsTheSameCrossingsAsBruteForce) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> anywhere_m(0, 1000);
    int crossed = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        std::vector<Xz> ring = wavy_ring(4 + trial % 30);
        ring[random() % ring.size()] = {anywhere_m(random), anywhere_m(random)};
        const bool crosses = crosses_by_brute_force(ring);
        crossed += crosses ? 1 : 0;
        ASSERT_TRUE(
            mentions(error_text(validate(scene_with_shore(ring))), crosses ? "crosses itself" : "(no error)"))
            << trial;
    }
    EXPECT_GT(crossed, 200);
    EXPECT_LT(crossed, 1800);
}

TEST(Validate, FindsOneTwistInAMillionPoints) {
    Scene scene = scene_with_shore(wavy_ring(1'000'000));
    EXPECT_EQ(error_text(validate(scene)), "(no error)");
    scene.lakes[0].shore[700'000] = {500, 1000};
    EXPECT_TRUE(mentions(error_text(validate(scene)), "crosses itself"));
}

} // namespace
} // namespace tarn::test
