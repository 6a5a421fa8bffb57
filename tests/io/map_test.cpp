// Water and props from map files and meshes.
#include "io/map_files.hpp"

#include <cpl_http.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::test {
namespace {

double area_m2(const std::vector<Xz>& ring) {
    double twice = 0;
    for (std::size_t index = 0; index < ring.size(); ++index) {
        const Xz next = ring[(index + 1) % ring.size()];
        twice += ring[index].x * next.z - next.x * ring[index].z;
    }
    return std::abs(twice) / 2;
}

// At the equator, zone 31's meridian of 3 degrees east is at easting 500000. A thousandth of a degree is
// 111.3195 m of longitude and 110.5743 m of latitude, and UTM scales both by 0.9996.
const std::string square_in_degrees = R"("type": "Polygon", "coordinates": [[[3.001, 0.001], [3.002, 0.001],
    [3.002, 0.001], [3.002, 0.002], [3.001, 0.002], [3.001, 0.001]]])";
const std::string line_in_degrees =
    R"("type": "LineString", "coordinates": [[3.001, 0.001], [3.002, 0.003]])";

TEST_F(MapFiles, OutlinesAreReprojectedFromEveryFormat) {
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

TEST_F(MapFiles, EachPartOnTheTerrainIsABodyWithItsOwnName) {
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
    EXPECT_TRUE(mentions(joined(warnings), "off the terrain are left out: 1 of 6"));
    EXPECT_TRUE(mentions(joined(warnings), "not shaped like a river are left out: 1"));
    EXPECT_EQ(names(must(load("[[river]]\nname = \"b\"\nfile = \"water.geojson\""))), "b\nb 2\nb 3\nb 4\n");
}

TEST_F(MapFiles, OutlinesThatNameNoSystemTakeTheTerrains) {
    write_geojson(
        {{"",
          R"("type": "Polygon", "coordinates": [[[500100, 900], [500400, 900], [500100, 600], [500100, 900]],
        [[500110, 890], [500120, 890], [500110, 880], [500110, 890]]])"}});
    EXPECT_EQ(must(load("[[lake]]\nfile = \"water.geojson\"")).lakes.at(0).shore.at(2).z, 400);
    EXPECT_TRUE(mentions(joined(warnings), "the terrain's is assumed"));
}

TEST_F(MapFiles, ALinkToACoordinateSystemIsNotFollowed) {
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

TEST_F(MapFiles, AFileThatGivesNoWaterIsRefusedWithItsCause) {
    const std::string rivers = "[[river]]\nfile = \"water.geojson\"";
    write_geojson({{"", line_in_degrees}});
    EXPECT_TRUE(mentions(error_text(load("[[lake]]\nfile = \"water.geojson\"")), "holds no polygons"));
    write_geojson({{"", square_in_degrees}});
    EXPECT_TRUE(mentions(error_text(load(rivers)), "holds no lines"));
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

TEST_F(MapFiles, FiltersAndNamedAttributesWorkAlikeInEveryFormat) {
    write_geojson(
        {{R"("kind": "river", "rank": 3, "label": "Aar", "channel_width": "12 ft")", line_in_degrees},
         {R"("kind": "ditch", "rank": 3, "label": "Drain", "channel_width": "1")", line_in_degrees},
         {R"("kind": "stream", "rank": 1, "label": "Rill", "channel_width": "2")", line_in_degrees},
         {R"("kind": "stream", "rank": 2, "label": null, "channel_width": null)", line_in_degrees}});
    CPLPushErrorHandler(CPLQuietErrorHandler); // a shapefile cuts the long name to channel_wi
    translate("water.shp", {"-t_srs", "EPSG:2154"});
    CPLPopErrorHandler();
    translate("water.gpkg", {"-t_srs", "EPSG:3857"});
    for (const std::string name : {"water.geojson", "water.shp", "water.gpkg"}) {
        SCOPED_TRACE(name);
        const std::string table = "[[river]]\nfile = \"" + name + "\"\n";
        const Scene scene = must(load(table + R"(where = "kind IN ('river', 'stream') AND rank > 1"
attributes = { name = "label", width_m = "channel_width" }
width_m = 5)"));
        ASSERT_EQ(scene.rivers.size(), 2U);
        EXPECT_EQ(std::tuple(scene.rivers[0].name, scene.rivers[1].name), std::tuple("Aar", "river2"));
        EXPECT_DOUBLE_EQ(scene.rivers[0].width_m.at(0), 3.6576);
        EXPECT_EQ(scene.rivers[1].width_m.at(0), 5);

        EXPECT_TRUE(
            mentions(error_text(load(table + "where = \"knd = 'river'\"")), "with these: kind, rank, label"));
        EXPECT_TRUE(mentions(error_text(load(table + "where = \"rank > 9\"")),
                             ":5: river[0].where: leaves no lines"));
        EXPECT_TRUE(mentions(
            error_text(load(table + "attributes.name = \"lable\"")),
            ":5: river[0].attributes.name: the file has no attribute \"lable\"; did you mean \"label\"?"));
    }
}

TEST_F(MapFiles, PartsThatContinueEachOtherAreOneRiver) {
    write_geojson({{"", R"("type": "MultiLineString", "coordinates": [[[500200, 800], [500300, 800]],
        [[500100, 900], [500200, 800]]])"}},
                  in_utm);
    const Scene scene = must(load("[[river]]\nfile = \"water.geojson\""));
    ASSERT_EQ(scene.rivers.size(), 1U);
    ASSERT_EQ(scene.rivers[0].points.size(), 3U);
    EXPECT_EQ(std::tuple(scene.rivers[0].points[0].x, scene.rivers[0].points[2].x), std::tuple(100, 300));
}

TEST_F(MapFiles, AHoleIsADryIslandAndEachPolygonALake) {
    write_geojson({{R"("name": "Twin", "ele": 49.5)", R"("type": "MultiPolygon", "coordinates": [
        [[[500100, 900], [500200, 900], [500200, 800], [500100, 800], [500100, 900]],
         [[500130, 870], [500130, 830], [500170, 830], [500170, 870], [500130, 870]]],
        [[[500300, 900], [500350, 900], [500350, 850], [500300, 850], [500300, 900]]]])"}},
                  in_utm);
    translate("water.shp", {"-t_srs", "EPSG:4326"});
    const World world = baked(must(load("[[lake]]\nfile = \"water.shp\"\nattributes.level_m = \"ele\"")));
    EXPECT_FALSE(water_at(world.snapshot(), {150, 150}).wet());
    EXPECT_EQ(water_at(world.snapshot(), {115, 150}).level_m, 49.5);
    EXPECT_EQ(world.info().bodies.at(water_at(world.snapshot(), {325, 125}).body).name, "Twin 2");
    // Half a cell along the 560 m of shore would be 280 m2.
    EXPECT_NEAR(world.info().bodies.at(0).area_m2, 100 * 100 - 40 * 40, 280);
}

TEST_F(MapFiles, AMappedShoreThatCrossesItselfIsSplit) {
    write_geojson({{"", R"("type": "Polygon", "coordinates": [[[500100, 900], [500200, 800], [500200, 900],
        [500100, 800], [500100, 900]]])"}},
                  in_utm);
    const Scene scene = must(load("[[lake]]\nfile = \"water.geojson\""));
    ASSERT_EQ(scene.lakes.size(), 2U);
    EXPECT_DOUBLE_EQ(area_m2(scene.lakes[0].shore) + area_m2(scene.lakes[1].shore), 100 * 100 / 2.0);
    EXPECT_TRUE(mentions(joined(warnings), "split there"));
}

TEST_F(MapFiles, AMisspeltFeatureDoesNotLoseItsAttributesQuietly) {
    write_geojson({{R"("width_m": 3)", line_in_degrees}});
    const std::string whole = read_file(scratch / "water.geojson");
    const std::array<std::string, 3> cases[] = {{R"("Feature")", R"("Featuer")", R"(the type "Featuer")"},
                                                {"properties", "propreties", R"(needs "properties")"}};
    for (const auto& [from, to, expected] : cases) {
        scratch.write("water.geojson", std::string(whole).replace(whole.find(from), from.size(), to));
        EXPECT_TRUE(mentions(error_text(load("[[river]]\nfile = \"water.geojson\"")), expected));
    }
}

TEST_F(MapFiles, NoOutputReplacesAMapOrAMeshOrAPartOfOne) {
    write_geojson({{"", line_in_degrees}});
    translate("water.shp", {});
    write_gltf(scratch, "jetty.gltf", {0, 0, 0, 0, 0, 2, 8, 0, 0});
    const Scene scene =
        must(load("[[river]]\nfile = \"water.shp\"\n[[prop]]\nfile = \"jetty.gltf\"\nposition = [5, 5]"));
    for (const char* name : {"water.shp", "water.dbf", "./jetty.gltf", "corners.bin"}) {
        EXPECT_TRUE(mentions(error_text(check_not_read(scratch / name, scene)), "is the scene's own"))
            << name;
    }
    EXPECT_TRUE(check_not_read(scratch / "water.geojson", scene));
    EXPECT_TRUE(check_not_read(scratch / "new.dbf", scene));
}

class MeshFiles : public SceneFiles {};

// 20 m along x and 10 m along z, falling 1 m along x.
const std::vector<float> ramp{0, 1, 0, 0, 1, 10, 20, 0, 0, 20, 0, 0, 0, 1, 10, 20, 0, 10};

TEST_F(MeshFiles, ASurfaceIsBakedWhereItsMeshIsPut) {
    write_gltf(scratch, "flume.gltf", ramp, R"("translation": [0, 2, 0], "scale": [2, 1, 1],)");
    const World world = baked(must(load("[[surface]]\nname = \"flume\"\nfile = \"flume.gltf\"\nposition = "
                                        "[300, 60, 200]\nyaw_deg = 90\ndepth_m = 0.25")));
    // The quarter turn takes the mesh's x to the south, and its z to the west.
    const SurfaceSample water = water_at(world.snapshot(), {295, 230});
    ASSERT_TRUE(water.wet());
    EXPECT_NEAR(water.level_m, 60 + 2 + (1 - 30.0 / 40), 0.002);
    EXPECT_NEAR(water.depth_m, 0.25, 0.005);
    EXPECT_EQ(world.info().bodies.at(water.body).name, "flume");
    EXPECT_FALSE(water_at(world.snapshot(), {305, 230}).wet());
    EXPECT_EQ(joined(warnings), "");
    must(load("[bake]\ncell_m = 8\n[[surface]]\nfile = \"flume.gltf\""));
    EXPECT_TRUE(mentions(joined(warnings), "is 10 m across, and cells of 8 m may miss it"));
}

TEST_F(MeshFiles, APropsSizeIsItsLongestSideAndItsModelIsKeptOnce) {
    write_gltf(scratch, "jetty.gltf", ramp);
    const Dressing dressing = must(load(R"([[prop]]
file = "jetty.gltf"
position = [5, 5]
size_m = 5
[[prop]]
file = "./jetty.gltf"
position = [9, 9])"))
                                  .dressing;
    ASSERT_EQ(dressing.models.size(), 1U);
    EXPECT_EQ(dressing.models[0].name, "jetty");
    EXPECT_EQ(std::tuple(dressing.props.at(0).size_m, dressing.props.at(1).size_m), std::tuple(0.25, 1));
}

TEST_F(MeshFiles, AMirroredMeshStillFacesUp) {
    const Model model = must(load_model(write_gltf(scratch, "a.gltf", ramp, R"("scale": [-1, 1, 1],)")));
    ASSERT_EQ(model.vertices.size(), 6U);
    EXPECT_NEAR(model.vertices[0].normal.y, 20 / std::hypot(20, 1), 1e-6);
}

TEST_F(MeshFiles, ADamagedMeshIsRefusedWithItsCause) {
    const std::string whole = read_file(write_gltf(scratch, "a.gltf", ramp));
    const std::array<std::string, 3> cases[] = {
        {R"("count": 6)", R"("count": 7)", "accessor 0 does not fit"},
        {R"("mesh": 0)", R"("mesh": 4)", "it has no mesh 4"},
        {R"("mesh": 0)", R"("mesh": 0, "children": [0])", "do not form a tree"},
        {R"("mesh": 0)", R"("name": "empty")", "holds no triangles"},
        {"corners.bin", "absent.bin", "absent.bin"},
        {R"("scenes")", R"("extensionsRequired": ["KHR_texture_basisu"], "scenes")", "KHR_texture_basisu"},
        {"}]}", "", "cannot be read as glTF"}};
    for (const auto& [from, to, expected] : cases) {
        scratch.write("b.gltf", std::string(whole).replace(whole.rfind(from), from.size(), to));
        const std::string refusal = error_text(load("[[surface]]\nfile = \"b.gltf\""));
        EXPECT_TRUE(mentions(refusal, ":4: surface[0].file: "));
        EXPECT_TRUE(mentions(refusal, expected));
    }
    write_gltf(scratch, "wall.gltf", {0, 0, 0, 9, 0, 0, 0, 9, 0});
    EXPECT_TRUE(mentions(error_text(load("[[surface]]\nfile = \"wall.gltf\"")), "with y up"));
}

// The counts and heights are from the data's own README. Five of the boat's triangles have no area.
TEST(RealMeshes, HaveTheirTrianglesHeightsAndTextures) {
    TARN_NEEDS_DATA();
    for (const auto& [name, triangles, height_m, textured] : {std::tuple{"boat.glb", 126U - 5, 0.35, false},
                                                              {"rock.glb", 40U, 0.19, true},
                                                              {"tree.glb", 50U, 1.20, true}}) {
        const Model model = must(load_model(data_folder() / "props" / name));
        EXPECT_EQ(model.vertices.size(), 3 * triangles) << name;
        const auto [low, high] = std::ranges::minmax(
            model.vertices, {}, [](const ModelVertex& vertex) { return vertex.position.y; });
        EXPECT_NEAR(high.position.y - low.position.y, height_m, 0.01) << name;
        EXPECT_EQ(!model.texture.empty(), textured) << name;
    }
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
    // Nine of the 146 lines are banks, round rivers that are among the others.
    EXPECT_EQ(std::tuple(andorra.rivers.size(), andorra.lakes.size()), std::tuple(137U, 89U));
    EXPECT_NEAR(andorra.terrain.cell_m.x, 68, 1);
    EXPECT_NEAR(andorra.terrain.cell_m.z, 93, 1);
}

} // namespace
} // namespace tarn::test
