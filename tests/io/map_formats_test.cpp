// Map data as people have it: in any format, with faults, and with rivers as polygons.
#include "io/map_files.hpp"

#include <cmath>

namespace tarn::test {
namespace {

namespace fs = std::filesystem;

/// GeoJSON's coordinates in UTM, of points in world space.
std::string listed(const std::vector<Xz>& points, const std::string& height = "") {
    std::string text;
    for (const Xz point : points) {
        text +=
            fmt::format("{}[{}, {}{}]", text.empty() ? "" : ", ", 500000 + point.x, 1000 - point.z, height);
    }
    return "[" + text + "]";
}

std::string line(const std::vector<Xz>& points) {
    return R"("type": "LineString", "coordinates": )" + listed(points);
}

std::string polygon(std::vector<Xz> ring, const std::string& height = "", const std::string& holes = "") {
    ring.push_back(ring.front());
    return R"("type": "Polygon", "coordinates": [)" + listed(ring, height) + holes + "]";
}

const std::vector<Xz> brook{{100, 200}, {300, 250}, {500, 220}};
const std::vector<Xz> pond{{600, 600}, {700, 600}, {700, 700}, {600, 700}};

void expect_at(const std::vector<Xz>& points, const std::vector<Xz>& expected) {
    ASSERT_EQ(points.size(), expected.size());
    for (const Xz place : expected) { // a format may turn a ring round; OpenStreetMap keeps a centimetre
        EXPECT_EQ(
            std::ranges::count_if(
                points, [&](Xz point) { return std::hypot(point.x - place.x, point.z - place.z) < 0.02; }),
            1);
    }
}

TEST_F(MapFiles, EveryFormatGivesTheSameLineAndShore) {
    const std::vector<std::string> degrees{"-t_srs", "EPSG:4326"};
    for (const bool is_river : {true, false}) {
        const std::string stem = is_river ? "brook" : "pond";
        write_geojson({{R"("name": "Aar")", is_river ? line(brook) : polygon(pond)}}, in_utm);
        CPLPushErrorHandler(CPLQuietErrorHandler); // DXF keeps no name
        translate(stem + ".kml", degrees);
        translate(stem + ".gpx", {"-t_srs", "EPSG:4326", "-nlt", "MULTILINESTRING"});
        translate(stem + ".gml", {"-t_srs", "EPSG:4326", "-dsco", "XSISCHEMA=OFF"});
        translate(stem + ".gdb", {"-f", "OpenFileGDB"});
        translate(stem + ".dxf", {"-nlt", "MULTILINESTRING"});
        translate(stem + ".csv", {"-t_srs", "EPSG:4326", "-lco", "GEOMETRY=AS_WKT"});
        translate(stem + ".shp", {"-t_srs", "EPSG:3857"});
        CPLPopErrorHandler();
        std::vector<std::pair<std::string, std::string>> parts;
        for (const std::string ending : {".shp", ".shx", ".dbf", ".prj"}) {
            parts.emplace_back(fmt::format("download/{}{}", stem, ending),
                               read_file(scratch / (stem + ending)));
        }
        write_zip(scratch / (stem + ".zip"), parts);
        write_zip(scratch / (stem + ".kmz"), {{"doc.kml", read_file(scratch / (stem + ".kml"))}});
        std::vector<Xz> ring = pond;
        ring.push_back(ring.front());
        scratch.write(
            stem + ".json",
            fmt::format(R"({{"geometryType": "esriGeometry{}", "spatialReference": {{"wkid": 32631}},
            "fields": [{{"name": "name", "type": "esriFieldTypeString"}}],
            "features": [{{"attributes": {{"name": "Aar"}}, "geometry": {{"{}": [{}]}}}}]}})",
                        is_river ? "Polyline" : "Polygon", is_river ? "paths" : "rings",
                        listed(is_river ? brook : ring)));
        scratch.write(stem + ".txt", "\xEF\xBB\xBFWaters of the valley\r\n\r\n" +
                                         read_file(scratch / (stem + ".csv")) + ",\r\n");

        const auto files_before = std::distance(fs::directory_iterator(scratch / ""), {});
        for (const std::string ending :
             {".kml", ".kmz", ".gpx", ".gml", ".gdb", ".dxf", ".csv", ".txt", ".zip", ".json"}) {
            SCOPED_TRACE(stem + ending);
            const Scene scene =
                must(parse_scene(fmt::format("[terrain]\nfile = 'flat.tif'\n[[{}]]\nfile = '{}{}'",
                                             is_river ? "river" : "lake", stem, ending),
                                 scratch / "a.toml"));
            ASSERT_EQ(scene.rivers.size() + scene.lakes.size(), 1U);
            expect_at(is_river ? scene.rivers.at(0).points : scene.lakes.at(0).shore,
                      is_river ? brook : pond);
            EXPECT_TRUE(is_river || !scene.lakes.at(0).level_m);
            EXPECT_TRUE(ending == ".dxf" ||
                        (is_river ? scene.rivers.at(0).name : scene.lakes.at(0).name) == "Aar");
        }
        EXPECT_EQ(std::distance(fs::directory_iterator(scratch / ""), {}), files_before);
    }
}

TEST_F(MapFiles, ATableOfShapesIsReadAsASpreadsheetSavesIt) {
    scratch.write("ways.csv", "Brooks\nName;Geometry;Width (m)\n-;-;m\n\"Upper\nAar\";LINESTRING (500100 "
                              "800, 500300 750);6,5\n;;\n");
    const Scene scene = must(load("[[river]]\nfile = 'ways.csv'"));
    ASSERT_EQ(scene.rivers.size(), 1U);
    EXPECT_EQ(std::pair(scene.rivers[0].points.at(1).x, scene.rivers[0].width_m),
              std::pair(300.0, std::vector{6.5}));
}

TEST_F(MapFiles, OpenStreetMapGivesItsWaterAndNotItsRoads) {
    scratch.write("map.osm", R"(<?xml version="1.0"?><osm version="0.6">
        <node id="1" lat="0.001" lon="3.001"/><node id="2" lat="0.001" lon="3.002"/><node id="3" lat="0.002" lon="3.002"/>
        <node id="4" lat="0.005" lon="3.003"/><node id="5" lat="0.005" lon="3.006"/>
        <way id="10"><nd ref="4"/><nd ref="5"/><tag k="waterway" v="stream"/><tag k="name" v="Aar"/><tag k="width" v="3 m"/></way>
        <way id="11"><nd ref="1"/><nd ref="5"/><tag k="highway" v="track"/></way>
        <way id="12"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/><tag k="natural" v="water"/></way>
        <way id="13"><nd ref="3"/><nd ref="4"/><nd ref="5"/><nd ref="3"/><tag k="landuse" v="forest"/></way></osm>)");
    const Scene scene = must(load("[[river]]\nfile = 'map.osm'\n[[lake]]\nfile = 'map.osm'"));
    ASSERT_EQ(std::pair(scene.rivers.size(), scene.lakes.size()), std::pair(std::size_t{1}, std::size_t{1}));
    EXPECT_EQ(std::pair(scene.rivers[0].name, scene.rivers[0].width_m),
              std::pair(std::string("Aar"), std::vector{3.0}));
    EXPECT_EQ(must(load("[[river]]\nfile = 'map.osm'\nwhere = \"waterway = 'stream'\"")).rivers.size(), 1U);
}

TEST_F(MapFiles, AnOddValueIsReadAsMeantOrTakenAsNotGiven) {
    constexpr double fallback_m = 4;
    const std::pair<std::string, double> widths[] = {{"0", fallback_m},
                                                     {"-9999", fallback_m},
                                                     {"9999", fallback_m},
                                                     {"wide", fallback_m},
                                                     {"1,500", fallback_m},
                                                     {"2-3", 2.5},
                                                     {"2 – 3 m", 2.5},
                                                     {"2m-4m", 3},
                                                     {"2;3", 2.5},
                                                     {"5 meters", 5},
                                                     {"5 Metres", 5},
                                                     {"5m", 5},
                                                     {"~7", 7},
                                                     {"ca. 1,5", 1.5},
                                                     {"10 feet", 3.048},
                                                     {"10'6\\\"", 3.2004},
                                                     {"1e1", 10},
                                                     {"250 cm", 2.5}};
    std::vector<std::pair<std::string, std::string>> features;
    for (const auto& [text, width_m] : widths) {
        features.emplace_back(fmt::format(R"("width": "{}")", text), line(brook));
    }
    write_geojson(features, in_utm);
    const Scene scene =
        must(load("[[river]]\nfile = 'water.geojson'\nattributes.width_m = 'width'\nwidth_m = 4"));
    for (std::size_t at = 0; const auto& [text, width_m] : widths) {
        EXPECT_NEAR(scene.rivers.at(at++).width_m.at(0), width_m, 1e-9) << text;
    }
    EXPECT_TRUE(mentions(joined(warnings),
                         "width_m that cannot be used are taken as not given: 5, the first being feature 0"));
}

TEST_F(MapFiles, ShapesThatGoFarOffAreCutShort) {
    write_geojson({{"", line({{100, 500}, {600, 500}, {4e6, 500}})},
                   {"", polygon({{800, 800}, {3e6, 800}, {3e6, 900}, {800, 900}})},
                   {"", polygon({{10, 10}, {10.001, 10}, {10, 10.001}})}},
                  in_utm);
    const World world =
        baked(must(load("[[river]]\nfile = 'water.geojson'\n[[lake]]\nfile = 'water.geojson'")));
    EXPECT_GT(water_at(world.snapshot(), {950, 500}).flow_mps.x, 0);
    EXPECT_TRUE(water_at(world.snapshot(), {950, 850}).wet());
    EXPECT_TRUE(mentions(joined(warnings), "cannot be baked are left out: 1"));
}

TEST_F(MapFiles, APolygonsHeightIsItsLevelUnlessItIsABlank) {
    const auto level_of = [&](const std::string& properties, const std::string& height,
                              const std::string& keys = "") {
        write_geojson({{properties, polygon(pond, height)}}, in_utm);
        return must(load("[[lake]]\nfile = 'water.geojson'\n" + keys)).lakes.at(0).level_m;
    };
    EXPECT_EQ(level_of("", ", 48.25"), 48.25);
    EXPECT_EQ(level_of("", ", 0"), std::nullopt);
    EXPECT_EQ(level_of("", ", 158.3"), std::nullopt) << "feet";
    EXPECT_EQ(level_of(R"("altitudeMode": "clampToGround")", ", 48.25"), std::nullopt);
    EXPECT_EQ(level_of(R"("level_m": -9999)", ", 48.25"), 48.25);
    EXPECT_EQ(level_of(R"("level_m": 47)", ", 48.25"), 47);
    EXPECT_EQ(level_of("", ", 48.25", "level_m = 46"), 46);
}

/// A valley that falls 1 in 100 to the east, with a winding river 30 m wide.
class Banks : public MapFiles {
protected:
    Banks() {
        write_raster(scratch / "flat.tif", {.columns = 200,
                                            .rows = 200,
                                            .value = [](int column, int, int) { return 60 - 0.05 * column; },
                                            .placement = Affine{500000, 5, 0, 1000, 0, -5},
                                            .crs = "EPSG:32631"});
        for (const double side : {-15.0, 15.0}) {
            for (int step = 0; step <= 30; ++step) {
                const double x = side < 0 ? 100 + 20 * step : 700 - 20 * step;
                const double turn = std::atan(0.4 * std::cos(x / 100));
                ring.push_back({x - side * std::sin(turn), middle_z(x) + side * std::cos(turn)});
            }
        }
    }

    static double middle_z(double x) { return 500 + 40 * std::sin(x / 100); }

    std::vector<Xz> ring;
};

TEST_F(Banks, APolygonOfBanksIsOneSlopingRiverWhicheverTableReadsIt) {
    write_geojson({{"", polygon(ring)}, {"", polygon(pond)}}, in_utm);
    const std::string lakes = "[[lake]]\nfile = 'water.geojson'\n";
    const std::string rivers = "[[river]]\nfile = 'water.geojson'\n";
    for (const std::string& tables : {lakes, rivers, lakes + rivers}) {
        const Scene scene = must(load(tables));
        ASSERT_EQ(std::pair(scene.rivers.size(), scene.lakes.size()),
                  std::pair(std::size_t{1}, std::size_t{tables == rivers ? 0U : 1U}));
        const River& river = scene.rivers[0];
        EXPECT_NEAR(river.points.front().x, 100, 3);
        EXPECT_NEAR(river.points.back().x, 700, 3);
        for (std::size_t at = 0; at < river.points.size(); ++at) {
            EXPECT_NEAR(river.points[at].z, middle_z(river.points[at].x), 2.5);
            EXPECT_NEAR(river.width_m.at(at), 30, 2);
        }
    }
    const World world = baked(must(load(rivers)));
    const SurfaceSample upper = water_at(world.snapshot(), {200, middle_z(200)});
    EXPECT_NEAR(upper.level_m - water_at(world.snapshot(), {600, middle_z(600)}).level_m, 4, 0.1);
    EXPECT_GT(upper.flow_mps.x, 0);
    EXPECT_EQ(must(load(lakes + "level_m = 52")).lakes.size(), 2U) << "a stated level is obeyed";
}

TEST_F(Banks, PiecesOfABranchingRiverRunToItsMouth) {
    write_geojson({{"", polygon({{100, 485}, {400, 485}, {400, 515}, {100, 515}})},
                   {"", polygon({{400, 485}, {500, 485}, {500, 515}, {400, 515}})},
                   {"", polygon({{100, 900}, {370, 515}, {400, 515}, {125, 917}})}},
                  in_utm);
    const Scene scene = must(load("[[lake]]\nfile = 'water.geojson'"));
    ASSERT_EQ(std::pair(scene.rivers.size(), scene.lakes.size()), std::pair(std::size_t{2}, std::size_t{0}));
    const World world = baked(scene);
    for (const Xz place : {Xz{200, 500}, {250, 710}, {470, 500}}) {
        EXPECT_GT(water_at(world.snapshot(), place).flow_mps.x, 0.05) << place.x << ", " << place.z;
    }
}

TEST_F(Banks, BanksRoundAMappedLineOnlyGiveItsWidth) {
    std::vector<Xz> middle;
    for (double x = 100; x <= 700; x += 50) {
        middle.push_back({x, middle_z(x) + 3});
    }
    write_geojson({{R"("waterway": "riverbank")", polygon(ring)}, {"", line(middle)}}, in_utm);
    const Scene scene = must(load("[[river]]\nfile = 'water.geojson'"));
    ASSERT_EQ(scene.rivers.size(), 1U);
    EXPECT_NEAR(scene.rivers[0].width_m.at(6), 30, 1);
}

TEST_F(Banks, AnIslandStaysDryBetweenTwoArms) {
    const std::string island =
        ", " + listed({{300, 500}, {330, 490}, {470, 490}, {500, 500}, {470, 510}, {330, 510}, {300, 500}});
    write_geojson({{R"("water": "river")", polygon({{100, 485},
                                                    {270, 485},
                                                    {320, 465},
                                                    {480, 465},
                                                    {530, 485},
                                                    {700, 485},
                                                    {700, 515},
                                                    {530, 515},
                                                    {480, 535},
                                                    {320, 535},
                                                    {270, 515},
                                                    {100, 515}},
                                                   "", island)}},
                  in_utm);
    const World world = baked(must(load("[[river]]\nfile = 'water.geojson'")));
    EXPECT_FALSE(water_at(world.snapshot(), {400, 500}).wet());
    for (const Xz place :
         {Xz{350, 478}, {400, 478}, {450, 478}, {350, 522}, {400, 522}, {450, 522}, {650, 500}}) {
        EXPECT_GT(water_at(world.snapshot(), place).flow_mps.x, 0.05) << place.x << ", " << place.z;
    }
}

TEST_F(MapFiles, PointsOnAMapAreReadAsTheyAreMeant) {
    const World world = baked(must(load("[[lake]]\nshore = [[100, 800], [200, 800], [200, 900]]")));
    // At the equator a thousandth of a degree is 111.3195 m of longitude and 110.5743 m of latitude; UTM
    // scales by 0.9996.
    const Xz expected{111.275, 1000 - 221.060};
    for (const char* text :
         {"lat,lon\n0.002,3.001", "Longitude (deg);Latitude (deg)\n3,001;0,002", "id,LAT,LNG\n7,0.002,3.001",
          "Latitude,Long\n0.002° N,3.001E", "X,Y\n3.001,0.002", "X,Y,Z\n500111.275,221.06,49.5",
          "x,y,z\n500111.275,49.5,221.06", "X,Y\n500111.275,221.06",
          "Point,N,E,Z\n1,221.06,500111.275,49.5"}) {
        PointTable table = must(load_points(scratch.write("points.csv", text), true));
        const Xz place = must(place_on_world(table, world.info())).at(0);
        EXPECT_NEAR(std::hypot(place.x - expected.x, place.z - expected.z), 0, 0.002) << text;
        EXPECT_TRUE(table.heights_m.empty() || table.heights_m[0] == 49.5) << text;
    }
}

} // namespace
} // namespace tarn::test
