#include "io/fixtures.hpp"

#include <cpl_http.h>
#include <fmt/core.h>
#include <gdal_utils.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tarn::test {
namespace {

const std::string shore = "shore = [[100, 100], [300, 100], [200, 300]]\n";
const std::string course = "points = [[0, 0], [50, 50], [90, 50]]\n";

/// Scenes on a flat square kilometre whose north-west corner is at (500000, 1000) in UTM zone 31 north.
class SceneFiles : public testing::Test {
protected:
    SceneFiles() {
        write_raster(scratch / "flat.tif", {.columns = 10,
                                            .rows = 10,
                                            .value = [](int, int, int) { return 50; },
                                            .placement = std::array<double, 6>{500000, 100, 0, 1000, 0, -100},
                                            .crs = "EPSG:32631"});
    }

    /// `rest` starts on line 3.
    Result<Scene> load(const std::string& rest) {
        return load_scene(scratch.write("valley.toml", "[terrain]\nfile = \"flat.tif\"\n" + rest), {},
                          &warnings);
    }

    std::string refusal(const std::string& text) {
        return error_text(parse_scene(text, scratch / "valley.toml"));
    }

    /// Each feature is its properties and its geometry.
    void write_geojson(const std::vector<std::pair<std::string, std::string>>& features,
                       const std::string& crs = "") {
        std::string list;
        for (const auto& [properties, geometry] : features) {
            list += fmt::format(R"({}{{"type": "Feature", "properties": {{{}}}, "geometry": {{{}}}}})",
                                list.empty() ? "" : ",", properties, geometry);
        }
        scratch.write("water.geojson",
                      fmt::format(R"({{"type": "FeatureCollection", {} "features": [{}]}})", crs, list));
    }

    void translate(const std::string& name, std::vector<std::string> options) {
        std::vector<char*> arguments(options.size() + 1);
        std::ranges::transform(options, arguments.begin(), [](std::string& option) { return option.data(); });
        GDALDatasetH from = GDALOpenEx((scratch / "water.geojson").string().c_str(), GDAL_OF_VECTOR, nullptr,
                                       nullptr, nullptr);
        GDALVectorTranslateOptions* parsed = GDALVectorTranslateOptionsNew(arguments.data(), nullptr);
        GDALClose(GDALVectorTranslate((scratch / name).string().c_str(), nullptr, 1, &from, parsed, nullptr));
        GDALVectorTranslateOptionsFree(parsed);
        GDALClose(from);
    }

    Scratch scratch;
    std::vector<std::string> warnings;
};

double area_m2(const std::vector<Xz>& ring) {
    double twice = 0;
    for (std::size_t index = 0; index < ring.size(); ++index) {
        const Xz next = ring[(index + 1) % ring.size()];
        twice += ring[index].x * next.z - next.x * ring[index].z;
    }
    return std::abs(twice) / 2;
}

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
        {"[[river]]\n" + course + "flow = \"hydraulic\"",
         ":5: river[0].flow: this version of Tarn does not support"},
        {"[[river]]\n" + course + "flow = \"fast\"", ":5: river[0].flow: unknown flow"},
        {"[[river]]\n" + course + "manning_n = 0.04",
         ":5: river[0].manning_n: this version of Tarn does not support"},
        {"[[river]]\n" + course + "outflow_level_m = 4",
         ":5: river[0].outflow_level_m: this version of Tarn does not support"},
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
        {"[[surface]]\nfile = \"fountain.glb\"", ":3: surface: this version of Tarn does not support"},
        {"[[ocean]]", ":3: ocean: is a list of 1, must be one table, headed [ocean]"},
        {"[ocean]\nwater = \"lava\"", ":4: ocean.water: unknown water type"},
        {"[bake]\ncell_m = 0.01", ":4: bake.cell_m: is 0.01, must be from 0.1 to 16"},
        {"[wind]\nspeed_mps = 41", ":4: wind.speed_mps: is 41, must be from 0 to 40"},
        {"[wind]\nfetch_m = 0", ":4: wind.fetch_m: is 0, must be greater than 0"},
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

// At the equator, zone 31's meridian of 3 degrees east is at easting 500000. A thousandth of a degree is
// 111.3195 m of longitude and 110.5743 m of latitude, and UTM scales both by 0.9996.
const std::string square_in_degrees = R"("type": "Polygon", "coordinates": [[[3.001, 0.001], [3.002, 0.001],
    [3.002, 0.001], [3.002, 0.002], [3.001, 0.002], [3.001, 0.001]]])";
const std::string line_in_degrees =
    R"("type": "LineString", "coordinates": [[3.001, 0.001], [3.002, 0.003]])";

TEST_F(SceneFiles, OutlinesAreReprojectedFromEveryFormat) {
    write_geojson({{R"("NAME": "Étang", "level_m": 48.5, "depth_m": 2)", square_in_degrees}});
    translate("water.shp", {"-t_srs", "EPSG:3857"});
    translate("water.gpkg", {"-t_srs", "EPSG:32632"});
    translate("water.fgb", {});
    for (const std::string name : {"water.geojson", "water.shp", "water.gpkg", "water.fgb"}) {
        SCOPED_TRACE(name);
        const Lake lake = must(load("[[lake]]\ndepth_m = 9\nfile = \"" + name + "\"")).lakes.at(0);
        EXPECT_EQ(std::tuple(lake.name, lake.level_m, lake.depth_m, lake.smooth),
                  std::tuple("Étang", 48.5, 9, false));
        ASSERT_EQ(lake.shore.size(), 4U);
        EXPECT_NEAR(lake.shore[0].x, 111.3195 * 0.9996, 1e-3);
        EXPECT_NEAR(lake.shore[0].z, 1000 - 110.5743 * 0.9996, 1e-3);
    }
    EXPECT_EQ(joined(warnings), "");
}

TEST_F(SceneFiles, EachPartOnTheTerrainIsABodyWithItsOwnName) {
    write_geojson(
        {{R"("name": "Aar", "width_m": "2,5", "discharge_m3s": 7)", line_in_degrees},
         {R"("name": "Aar")",
          R"("type": "MultiLineString", "coordinates": [[[3, 0], [3.001, 0.001]], [[2.99, 0.005], [3.02, 0.005]]])"},
         {"", line_in_degrees},
         {"", R"("type": "LineString", "coordinates": [[4, 1], [4.1, 1]])"},
         {"", square_in_degrees}});
    const auto names = [](const Scene& scene) {
        std::vector<std::string> found;
        std::ranges::transform(scene.rivers, std::back_inserter(found), &River::name);
        return joined(found);
    };
    const Scene scene = must(load("[[river]]\nfile = \"water.geojson\""));
    EXPECT_EQ(names(scene), "Aar\nAar 2\nAar 3\nriver4\n");
    EXPECT_EQ(scene.rivers.at(0).width_m, std::vector{2.5});
    EXPECT_EQ(scene.rivers.at(0).discharge_m3s, 7);
    EXPECT_EQ(scene.rivers.at(1).width_m, River{}.width_m);
    EXPECT_TRUE(mentions(joined(warnings), "off the terrain are left out: 1 of 5"));
    EXPECT_TRUE(mentions(joined(warnings), "not lines are left out: 1"));
    EXPECT_EQ(names(must(load("[[river]]\nname = \"b\"\nfile = \"water.geojson\""))), "b\nb 2\nb 3\nb 4\n");
}

TEST_F(SceneFiles, OutlinesThatNameNoSystemTakeTheTerrains) {
    write_geojson(
        {{"",
          R"("type": "Polygon", "coordinates": [[[500100, 900], [500400, 900], [500100, 600], [500100, 900]],
        [[500110, 890], [500120, 890], [500110, 880], [500110, 890]]])"}});
    EXPECT_EQ(must(load("[[lake]]\nfile = \"water.geojson\"")).lakes.at(0).shore.at(2).z, 400);
    EXPECT_TRUE(mentions(joined(warnings), "the terrain's is assumed"));
    EXPECT_TRUE(mentions(joined(warnings), "islands"));
}

TEST_F(SceneFiles, ALinkToACoordinateSystemIsNotFollowed) {
    // This stands in for GDAL's HTTP client, so no request leaves the process whatever Tarn does.
    const auto count_request = [](const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc,
                                  void*, void* count) {
        ++*static_cast<int*>(count);
        return static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    };
    int requests = 0;
    ASSERT_TRUE(CPLHTTPPushFetchCallback(count_request, &requests));
    write_geojson({{"", line_in_degrees}},
                  R"("crs": {"type": "link", "properties": {"href": "http://mock.invalid/crs"}},)");
    EXPECT_TRUE(mentions(error_text(load("[[river]]\nfile = \"water.geojson\"")), "only local files"));
    EXPECT_EQ(requests, 0);

    CPLPushErrorHandler(CPLQuietErrorHandler);
    translate("copy.gpkg", {});
    CPLPopErrorHandler();
    CPLHTTPPopFetchCallback();
    EXPECT_GT(requests, 0) << "GDAL on its own should follow the link";
}

TEST_F(SceneFiles, FaultsInOutlineFilesNameTheFeature) {
    const std::string rivers = "[[river]]\nfile = \"water.geojson\"";
    write_geojson({{"", line_in_degrees}, {R"("width_m": -3)", line_in_degrees}});
    EXPECT_TRUE(
        mentions(error_text(load(rivers)), ":4: river[0].feature[1].width_m: is -3, must be greater than 0"));
    EXPECT_TRUE(mentions(error_text(load("[[lake]]\nfile = \"water.geojson\"")), "holds no polygons"));
    write_geojson({{R"("width_m": "wide")", line_in_degrees}});
    EXPECT_TRUE(mentions(error_text(load(rivers)), "feature[0].width_m: is \"wide\""));
    write_geojson({{"", R"("type": "LineString", "coordinates": [[4, 1], [4.1, 1]])"}});
    EXPECT_TRUE(mentions(error_text(load(rivers)), "wholly off the terrain"));

    write_geojson({{"", line_in_degrees}});
    translate("map.gpkg", {"-nln", "roads"});
    translate("map.gpkg", {"-nln", "streams", "-update"});
    EXPECT_TRUE(
        mentions(error_text(load("[[river]]\nfile = \"map.gpkg\"")), "set layer to one of roads, streams"));
    EXPECT_TRUE(mentions(error_text(load("[[river]]\nfile = \"map.gpkg\"\nlayer = \"stream\"")),
                         "did you mean \"streams\""));
    EXPECT_EQ(must(load("[[river]]\nfile = \"map.gpkg\"\nlayer = \"streams\"")).rivers.size(), 1U);

    write_raster(scratch / "flat.tif", {});
    EXPECT_TRUE(mentions(error_text(load(rivers)), "the terrain has no coordinate system"));
}

Scene real_scene(const std::string& folder, const std::string& terrain, const std::string& bodies) {
    return must(parse_scene("[terrain]\nfile = \"" + terrain + "\"\n" + bodies,
                            data_folder() / "terrain" / folder / "scene.toml"));
}

// The figures are from the data's own README.
TEST(RealScenes, StormLakeLiesOnItsFlat) {
    TARN_NEEDS_DATA();
    for (const std::string ending : {"shp", "geojson"}) {
        const Scene scene =
            real_scene("storm_lake", "storml_elev.tif", "[[lake]]\nfile = \"storm_lake." + ending + "\"");
        const Lake& lake = scene.lakes.at(0);
        EXPECT_EQ(std::tuple(lake.name, lake.level_m), std::tuple("Storm Lake", 2495));
        EXPECT_NEAR(area_m2(lake.shore), 27.1e4, 0.05e4);
        std::array centre{Xz{324793, 5104449}};
        must(world_from_map(scene.terrain.map, centre));
        EXPECT_EQ(scene.terrain.height_at(centre[0]), 2495);
        // The outline's first corner, from the north-west corner that gdalinfo reports.
        EXPECT_NEAR(lake.shore.at(0).x, 324646.07 - 323476.07, 0.01);
        EXPECT_NEAR(lake.shore.at(0).z, 5105081.98 - 5104841.98, 0.01);
    }
}

TEST(RealScenes, PiruCreekAndAndorraLoadAsTheyAre) {
    TARN_NEEDS_DATA();
    const Scene piru = real_scene("piru_creek", "dem.tif", "[[river]]\nfile = \"flowlines.gpkg\"");
    EXPECT_EQ(piru.rivers.size(), 22U);
    double length_m = 0;
    for (const River& river : piru.rivers) {
        for (std::size_t index = 1; index < river.points.size(); ++index) {
            length_m += std::hypot(river.points[index].x - river.points[index - 1].x,
                                   river.points[index].z - river.points[index - 1].z);
        }
    }
    EXPECT_NEAR(length_m, 40300, 50);

    const Scene andorra =
        real_scene("andorra", "N42E001.hgt",
                   "[[river]]\nfile = \"waterways.geojson\"\n[[lake]]\nfile = \"lakes.geojson\"");
    EXPECT_EQ(std::tuple(andorra.rivers.size(), andorra.lakes.size()), std::tuple(146U, 89U));
    EXPECT_NEAR(andorra.terrain.cell_m.x, 68, 1);
    EXPECT_NEAR(andorra.terrain.cell_m.z, 93, 1);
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
        mentions(fault([](Scene& scene) { scene.rivers[0].depth_m.clear(); }), "river[0].depth_m: is empty"));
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
