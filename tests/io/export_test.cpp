// Each exported file is read back with its format's own library, and decoded as docs/export.md says.
#include "io/fixtures.hpp"

#include <tarn/export.hpp>

#include <cpl_string.h>
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>

namespace tarn::test {
namespace {

constexpr double foot_m = 1200.0 / 3937;

struct Image {
    int columns = 0;
    int rows = 0;
    int bands = 0;
    GDALDataType type = GDT_Unknown;
    std::array<double, 6> placement{};
    std::string epsg{};
    std::vector<float> values{};

    [[nodiscard]] float at(int column, int row, int band = 0) const {
        return values.at((static_cast<std::size_t>(band) * rows + row) * columns + column);
    }
};

Image read_image(const std::filesystem::path& path) {
    GDALDatasetH file = GDALOpen(path.string().c_str(), GA_ReadOnly);
    Image image{GDALGetRasterXSize(file), GDALGetRasterYSize(file), GDALGetRasterCount(file),
                GDALGetRasterDataType(GDALGetRasterBand(file, 1))};
    GDALGetGeoTransform(file, image.placement.data());
    if (OGRSpatialReferenceH crs = GDALGetSpatialRef(file); crs != nullptr) {
        const char* code = OSRGetAuthorityCode(crs, nullptr);
        image.epsg = code != nullptr ? code : "";
    }
    image.values.resize(static_cast<std::size_t>(image.bands) * image.columns * image.rows);
    EXPECT_EQ(GDALDatasetRasterIO(file, GF_Read, 0, 0, image.columns, image.rows, image.values.data(),
                                  image.columns, image.rows, GDT_Float32, image.bands, nullptr, 0, 0, 0),
              CE_None);
    GDALClose(file);
    return image;
}

bool same(float a, float b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

/// 200 x 120 m of a slope mapped in feet, with its corner at (-50, 30): a river runs south-east into a lake.
class Export : public testing::Test {
protected:
    static double ground_m(Xz place) { return 100 - 0.01 * (place.x + 50); }

    static Scene make_scene(const Scratch& scratch) {
        write_raster(scratch / "slope.tif",
                     {.columns = 100,
                      .rows = 60,
                      .value = [](int column, int, int) { return ground_m({2.0 * column + 1 - 50, 0}); },
                      .placement = std::array<double, 6>{6748000, 2 / foot_m, 0, 2207000, 0, -2 / foot_m},
                      .crs = "EPSG:6418"});
        write_gltf(scratch, "-raft.gltf", {0, 0, 0, 0, 0, 2, 8, 0, 0});
        return must(parse_scene(R"(terrain = { file = "slope.tif", unit = "m", origin_m = [-50, 30] }
            lake = [{ name = "=1+1", shore = [[60, 70], [130, 60], [135, 135], [65, 130]], level_m = 98, depth_m = 3 }]
            river = [{ name = 'a,"b', points = [[-40, 45], [10, 70], [70, 100]], width_m = 10, discharge_m3s = 4 }]
            prop = [{ kind = "boulder", position = [10, 70], size_m = 3 },
                    { file = "-raft.gltf", position = [100, 98, 100], size_m = 4, yaw_deg = 30 }])",
                                scratch / "scene.toml"));
    }

    Exported write(Layer layer, const std::string& name, ExportDesc desc = {}) {
        desc.layer = layer;
        desc.path = scratch / name;
        return must(export_layer(world, &scene.terrain, desc));
    }

    Image image_of(Layer layer, const std::string& name, const ExportDesc& desc = {}) {
        write(layer, name, desc);
        return read_image(scratch / name);
    }

    /// Calls `check` with the column, the row and the world's answers for each pixel of 1 m.
    template <class Check>
    void for_each_pixel(const Check& check) const {
        for (int index = 0; index < 200 * 120 && !HasFailure(); ++index) {
            const int column = index % 200;
            const int row = index / 200;
            const Xz place{column + 0.5 - 50, row + 0.5 + 30};
            GroundSample ground;
            must(sample_ground(whole, {&place, 1}, {&ground, 1}));
            check(column, row, water_at(whole, place), ground);
        }
    }

    Scratch scratch;
    Scene scene = make_scene(scratch);
    World world = baked(scene);
    Snapshot whole = world.snapshot();
};

TEST_F(Export, GeoTiffsLieOnTheTerrainAndHoldWhatQueriesAnswer) {
    std::map<Layer, Image> layers;
    for (const Layer layer : {Layer::level, Layer::depth, Layer::speed, Layer::flow, Layer::shore,
                              Layer::terrain, Layer::material}) {
        const Image& image = layers[layer] = image_of(layer, "a.TIFF");
        ASSERT_EQ(std::tuple(image.columns, image.rows, image.epsg), std::tuple(200, 120, "6418"));
        const std::array<double, 6> expected{6748000, 1 / foot_m, 0, 2207000, 0, -1 / foot_m};
        for (std::size_t term = 0; term < expected.size(); ++term) {
            EXPECT_NEAR(image.placement[term], expected[term], 1e-6);
        }
    }
    int wet = 0;
    for_each_pixel([&](int column, int row, const SurfaceSample& water, const GroundSample& ground) {
        const auto pixel = [&](Layer layer, int band = 0) { return layers[layer].at(column, row, band); };
        EXPECT_NEAR(pixel(Layer::shore), ground.shore_m, 1e-3);
        EXPECT_EQ(pixel(Layer::material), static_cast<float>(ground.bed));
        EXPECT_NEAR(pixel(Layer::flow, 0), water.flow_mps.x, 1e-4);
        EXPECT_NEAR(pixel(Layer::flow, 1), water.flow_mps.z, 1e-4);
        EXPECT_FLOAT_EQ(pixel(Layer::speed), std::hypot(pixel(Layer::flow, 0), pixel(Layer::flow, 1)));
        if (!water.wet()) {
            EXPECT_TRUE(std::isnan(pixel(Layer::level)) && std::isnan(pixel(Layer::material, 2)));
            EXPECT_EQ(pixel(Layer::depth), 0);
            return;
        }
        ++wet;
        EXPECT_NEAR(pixel(Layer::level), water.level_m, 1e-4);
        EXPECT_NEAR(pixel(Layer::depth), water.depth_m, 1e-4);
        EXPECT_NEAR(pixel(Layer::terrain), water.level_m - water.depth_m, 0.01) << column << ", " << row;
        EXPECT_EQ(pixel(Layer::material, 1), water.water);
        EXPECT_EQ(pixel(Layer::material, 2), water.body);
    });
    EXPECT_GT(wet, 5000);
    EXPECT_NEAR(layers[Layer::level].at(150, 60), 98, 1e-3);
    EXPECT_NEAR(layers[Layer::terrain].at(150, 60), 95, 0.05);
    EXPECT_NEAR(layers[Layer::terrain].at(5, 115), ground_m({5.5 - 50, 0}), 1e-4);

    double discharge_m3s = 0; // through one column of pixels
    for (int row = 0; row < 120; ++row) {
        discharge_m3s += layers[Layer::depth].at(35, row) * layers[Layer::flow].at(35, row);
    }
    EXPECT_NEAR(discharge_m3s, 4, 0.4);
}

TEST_F(Export, ExrHoldsTheSameFloatsAsGeoTiff) {
    for (const Layer layer : {Layer::level, Layer::depth, Layer::speed, Layer::flow, Layer::shore,
                              Layer::terrain, Layer::material}) {
        const Image tiff = image_of(layer, "a.tif");
        write(layer, "a.exr");
        const auto [columns, rows, rgba] = ExrPixels(scratch / "a.exr");
        ASSERT_EQ(std::pair(columns, rows), std::pair(tiff.columns, tiff.rows));
        for (int index = 0; index < columns * rows * tiff.bands; ++index) {
            ASSERT_TRUE(
                same(rgba[index % (columns * rows) * 4 + index / (columns * rows)], tiff.values[index]));
        }
    }
}

TEST_F(Export, AFlowMapDecodesToTheFlow) {
    const double most_mps = write(Layer::flow, "south.png").max_speed_mps.value();
    const Image south = read_image(scratch / "south.png");
    const Image north = image_of(Layer::flow, "north.png", {.green_north = true});
    const Image slow = image_of(Layer::flow, "slow.png", {.max_speed_mps = 0.1});
    ASSERT_EQ(std::tuple(south.type, south.bands), std::tuple(GDT_Byte, 3));
    for_each_pixel([&](int column, int row, const SurfaceSample& water, const GroundSample&) {
        const double half_step_mps = 0.501 * most_mps / 127;
        EXPECT_NEAR((south.at(column, row, 0) - 128) / 127 * most_mps, water.flow_mps.x, half_step_mps);
        EXPECT_NEAR((south.at(column, row, 1) - 128) / 127 * most_mps, water.flow_mps.z, half_step_mps);
        EXPECT_EQ(north.at(column, row, 1), 256 - south.at(column, row, 1));
    });
    // In mid-stream the river runs 2 east for 1 south, and so it does when it is too fast for the image.
    EXPECT_EQ(slow.at(35, 27, 0), 255);
    EXPECT_NEAR(slow.at(35, 27, 1), 128 + 127 / 2.0, 8);
}

TEST_F(Export, ASplatMapHasAChannelForEachBedMaterial) {
    const Image splat = image_of(Layer::material, "bed.png");
    for_each_pixel([&](int column, int row, const SurfaceSample&, const GroundSample& ground) {
        for (int band = 0; const BedMaterial bed :
                           {BedMaterial::rock, BedMaterial::gravel, BedMaterial::sand, BedMaterial::silt}) {
            const float code = splat.at(column, row, band++);
            const float weight = bed == BedMaterial::silt ? std::max(code - 20, 0.0F) / 235 : code / 255;
            EXPECT_EQ(weight, ground.bed == bed ? 1 : 0);
        }
    });
}

TEST_F(Export, SixteenBitTerrainDecodesToTheCarvedGround) {
    const ExportDesc square{.size = std::array{129, 129}};
    const Image exact = image_of(Layer::terrain, "a.tif", square);
    const auto [low_m, high_m] = write(Layer::terrain, "a.png", square).height_range_m.value();
    const Image png = read_image(scratch / "a.png");
    ASSERT_EQ(std::tuple(png.type, png.bands), std::tuple(GDT_UInt16, 1));
    write(Layer::terrain, "a.r16", square);
    const std::string raw = read_file(scratch / "a.r16");
    ASSERT_EQ(raw.size(), 2 * png.values.size());
    const double step_m = (high_m - low_m) / 65535;
    for (std::size_t index = 0; index < png.values.size(); ++index) {
        ASSERT_NEAR(low_m + png.values[index] * step_m, exact.values[index], 0.501 * step_m);
        ASSERT_EQ(static_cast<std::uint8_t>(raw[2 * index]) +
                      256 * static_cast<std::uint8_t>(raw[2 * index + 1]),
                  png.values[index]);
    }

    const Exported cut = write(Layer::terrain, "a.r16", {.height_range_m = std::array{96.0, 200.0}});
    EXPECT_EQ(read_file(scratch / "a.r16").size(), 2U * 200 * 120) << "on the grid of the other layers";
    EXPECT_TRUE(mentions(joined(cut.warnings), "cut off"));
}

TEST_F(Export, TilesShareTheirEdgesAndMakeUpTheWhole) {
    for (const Layer layer : {Layer::terrain, Layer::flow}) {
        const Image all = image_of(layer, "all.png", {.size = std::array{3 * 16 + 1, 2 * 16 + 1}});
        const Exported tiles = write(layer, "a.png", {.size = std::array{17, 17}, .tiles = std::array{3, 2}});
        ASSERT_EQ(tiles.files.size(), 6U);
        EXPECT_EQ(tiles.files[5].filename(), "a_x2_y1.png");
        for (int number = 0; number < 6; ++number) {
            const Image tile = read_image(tiles.files[number]);
            for (int pixel = 0; pixel < 17 * 17; ++pixel) {
                ASSERT_EQ(tile.at(pixel % 17, pixel / 17),
                          all.at(number % 3 * 16 + pixel % 17, number / 3 * 16 + pixel / 17));
            }
        }
    }
    const Exported placed = write(Layer::depth, "a.tif", {.tiles = std::array{2, 1}});
    EXPECT_NEAR(read_image(placed.files.at(1)).placement[0], 6748000 + (placed.columns - 1) / foot_m, 1e-6);
}

TEST_F(Export, TheRiverLiesAboveItsTerrainAtAnySize) {
    scene.rivers[0].width_m = {4};
    scene.falls = {{.at = {-15, 58}, .drop_m = 0.5}};
    world = baked(scene);
    whole = world.snapshot();
    for (const int side : {9, 23, 64, 150}) {
        const Image terrain = image_of(Layer::terrain, "a.tif", {.size = std::array{side, side}});
        int wet = 0;
        for (int index = 0; index < 200 * 120; ++index) {
            const glm::dvec2 place(index % 200, index / 200);
            const glm::dvec2 pixel = place / glm::dvec2(200, 120) * double(side) - 0.5;
            const SurfaceSample water = water_at(whole, {place.x - 50, place.y + 30});
            if (!water.wet() || water.body != 1 || glm::clamp(pixel, 0.0, side - 1.001) != pixel) {
                continue;
            }
            ++wet;
            const glm::ivec2 low(pixel);
            const auto row = [&](int number) {
                return std::lerp(terrain.at(low.x, number), terrain.at(low.x + 1, number), pixel.x - low.x);
            };
            ASSERT_LT(std::lerp(row(low.y), row(low.y + 1), pixel.y - low.y), water.level_m + 1e-4)
                << side << ": " << index;
        }
        EXPECT_GT(wet, 300);
        EXPECT_NEAR(terrain.at(side - 1, 0), ground_m({150 - 100.0 / side, 0}), 0.02)
            << "far from it, nothing changes";
    }
}

TEST_F(Export, UncarvedTerrainIsTheInput) {
    scene.lakes[0].carve = scene.rivers[0].carve = false;
    scene.lakes[0].level_m = 98.6;
    scene.dressing = {};
    world = baked(scene);
    const Image terrain = image_of(Layer::terrain, "a.tif", {.size = std::array{100, 60}});
    for (std::size_t index = 0; index < terrain.values.size(); ++index) {
        ASSERT_NEAR(terrain.values[index], scene.terrain.heights_m[index], 1e-4) << index;
    }
}

TEST_F(Export, FoamShowsFallsAndPaint) {
    scene.falls = {{.at = {-15, 58}, .drop_m = 0.5}};
    scene.paints = {{.outline = {{100, 90}, {120, 90}, {120, 110}, {100, 110}}, .foam = 0.6}};
    world = baked(scene);
    const Image foam = image_of(Layer::foam, "a.tif");
    EXPECT_NEAR(foam.at(160, 70), 0.6, 0.02);
    EXPECT_EQ(foam.at(160, 70, 1) + foam.at(160, 45) + foam.at(5, 110), 0);
    EXPECT_GT(std::min(foam.at(38, 29), foam.at(38, 29, 1)), 0.5);
    EXPECT_NEAR(image_of(Layer::foam, "a.png").at(160, 70), 255 * foam.at(160, 70), 0.5);
}

TEST_F(Export, FallsAreSheetsOfThrownWater) {
    EXPECT_TRUE(
        mentions(error_text(export_layer(world, nullptr, {Layer::falls, scratch / "a.glb"})), "no fall"));
    scene.lakes.clear();
    scene.falls = {{.at = {-15, 58}, .drop_m = 4}};
    world = baked(scene);
    EXPECT_EQ(write(Layer::falls, "a.glb").count, 1U);
    const Fall& fall = world.info().falls.at(0);
    double lowest_m = 0;
    for (const ModelVertex& vertex : must(load_model(scratch / "a.glb")).vertices) {
        const glm::dvec3 way(vertex.position.x - fall.lip.x, vertex.position.y - fall.lip.y,
                             vertex.position.z - fall.lip.z);
        const double time_s = (way.x * fall.heading.x + way.z * fall.heading.y) / fall.speed_mps;
        ASSERT_NEAR(way.y, -9.81 * time_s * time_s / 2, 0.002);
        lowest_m = std::min(lowest_m, way.y);
    }
    EXPECT_NEAR(lowest_m, -4, 0.01);
    write(Layer::falls, "a.gltf");
    const auto node = nlohmann::json::parse(read_file(scratch / "a.gltf")).at("nodes").at(0);
    EXPECT_EQ(node.at("extras").at("discharge_m3s"), 4); // its river's
}

TEST_F(Export, SplinesHoldWhatQueriesAnswer) {
    EXPECT_EQ(write(Layer::splines, "a.json").count, 1U);
    const auto river = nlohmann::json::parse(read_file(scratch / "a.json")).at("rivers").at(0);
    EXPECT_EQ(river["name"], "a,\"b");
    ASSERT_GT(river["points"].size(), 4U);
    for (const auto& point : river["points"]) {
        const SurfaceSample water = water_at(whole, {point["x"], point["z"]});
        EXPECT_NEAR(point["level_m"], water.level_m, 0.01);
        EXPECT_EQ(point["width_m"], 10);
        EXPECT_NEAR(point["speed_mps"], 4 / (10 * 0.8 * 2 / 3), 0.01); // through a parabola
        EXPECT_TRUE(water.body == 0 || std::abs(point["depth_m"].get<double>() - water.depth_m) < 0.03);
    }
    write(Layer::splines, "a.csv");
    EXPECT_EQ(std::ranges::count(read_file(scratch / "a.csv"), '\n'), river["points"].size() + 1);
    EXPECT_TRUE(mentions(read_file(scratch / "a.csv"), "\n\"a,\"\"b\",river,-40.000,45.000,"));
}

TEST_F(Export, AMeshIsAsFineAsAskedAndHasNoCracksEvenInTiles) {
    scene = {.terrain = {2, 2, {256, 256}, {}, {0, 0, 0, 0}},
             .lakes = {{.shore = {{9, 9}, {500, 9}, {500, 500}, {9, 500}}, .smooth = false}}};
    world = baked(scene);
    for (const double spacing_m : {2, 5, 16, 100}) {
        const Exported done =
            write(Layer::mesh, "a.glb", {.tiles = std::array{2, 1}, .spacing_m = spacing_m});
        std::map<std::array<float, 4>, int> edges; // the times that each is run one way, less the other
        for (const std::filesystem::path& file : done.files) {
            const Model mesh = must(load_model(file));
            for (std::size_t at = 0; at < mesh.vertices.size(); ++at) {
                const Vec3 from = mesh.vertices[at].position;
                const Vec3 to = mesh.vertices[at / 3 * 3 + (at + 1) % 3].position;
                ASSERT_LE(std::max(std::abs(to.x - from.x), std::abs(to.z - from.z)), spacing_m);
                ++edges[{from.x, from.z, to.x, to.z}];
                --edges[{to.x, to.z, from.x, from.z}];
            }
        }
        for (const auto& [ends, unmatched] : edges) {
            ASSERT_TRUE(unmatched == 0 || std::max(std::abs(ends[0] - 255), std::abs(ends[1] - 255)) > 245)
                << spacing_m << " m: " << ends[0] << ", " << ends[1];
        }
    }
    EXPECT_EQ(write(Layer::mesh, "a.glb", {.area = std::array{Xz{0, 0}, Xz{99, 99}}}).spacing_m, 1);
}

TEST_F(Export, AnAreaIsAPieceOfTheWhole) {
    const Image all = image_of(Layer::depth, "all.tif");
    const Image piece = image_of(Layer::depth, "piece.tif", {.area = std::array{Xz{0, 60}, Xz{80, 110}}});
    ASSERT_EQ(std::pair(piece.columns, piece.rows), std::pair(80, 50));
    EXPECT_NEAR(piece.placement[0], 6748000 + 50 / foot_m, 1e-6);
    EXPECT_NEAR(piece.placement[3], 2207000 - 30 / foot_m, 1e-6);
    for (int index = 0; index < 80 * 50; ++index) {
        ASSERT_EQ(piece.values[index], all.at(50 + index % 80, 30 + index / 80));
    }
}

template <class Element>
std::vector<Element> elements_of(const tinygltf::Model& file, int index) {
    const tinygltf::Accessor& accessor = file.accessors.at(index);
    std::vector<Element> elements(accessor.count);
    std::memcpy(elements.data(),
                &file.buffers.at(0).data.at(file.bufferViews.at(accessor.bufferView).byteOffset),
                elements.size() * sizeof(Element));
    return elements;
}

TEST_F(Export, TheMeshCoversAllWaterOnceAtItsLevel) {
    write(Layer::mesh, "water.glb");
    write(Layer::mesh, "water.gltf");
    tinygltf::Model file;
    tinygltf::Model as_text;
    std::string failure;
    ASSERT_TRUE(
        tinygltf::TinyGLTF().LoadBinaryFromFile(&file, &failure, &failure, (scratch / "water.glb").string()))
        << failure;
    ASSERT_TRUE(tinygltf::TinyGLTF().LoadASCIIFromFile(&as_text, &failure, &failure,
                                                       (scratch / "water.gltf").string()))
        << failure;
    EXPECT_EQ(as_text.buffers.at(0).data, file.buffers.at(0).data);
    EXPECT_EQ(std::tuple(file.nodes.at(0).name, file.nodes.at(1).name), std::tuple("=1+1", "a,\"b"));

    std::vector<std::array<glm::dvec3, 3>> triangles;
    for (const tinygltf::Node& node : file.nodes) {
        const tinygltf::Primitive& primitive = file.meshes.at(node.mesh).primitives.at(0);
        const auto positions = elements_of<glm::vec3>(file, primitive.attributes.at("POSITION"));
        const auto uvs = elements_of<glm::vec2>(file, primitive.attributes.at("TEXCOORD_0"));
        const glm::dvec3 origin(node.translation.at(0), node.translation.at(1), node.translation.at(2));
        for (std::size_t corner = 0; const auto index : elements_of<std::uint32_t>(file, primitive.indices)) {
            const glm::dvec3 place = origin + glm::dvec3(positions.at(index));
            ASSERT_NEAR(uvs.at(index).x, (place.x + 50) / 200, 1e-5);
            ASSERT_NEAR(uvs.at(index).y, (place.z - 30) / 120, 1e-5);
            (corner % 3 == 0 ? triangles.emplace_back() : triangles.back()).at(corner % 3) = place;
            ++corner;
        }
    }
    std::mt19937 random(1);
    std::uniform_real_distribution<double> share;
    for (int wet = 0; wet < 1000;) {
        const glm::dvec3 place(200 * share(random) - 50, 0, 120 * share(random) + 30);
        const SurfaceSample water = water_at(whole, {place.x, place.z});
        if (!water.wet()) {
            continue;
        }
        ++wet;
        int covers = 0;
        for (const auto& [a, b, c] : triangles) {
            // All three are positive only inside a triangle that faces up.
            const glm::dvec3 weights(glm::cross(b - place, c - place).y, glm::cross(c - place, a - place).y,
                                     glm::cross(a - place, b - place).y);
            if (std::min({weights.x, weights.y, weights.z}) > 0) {
                ++covers;
                EXPECT_NEAR(glm::dot(weights, {a.y, b.y, c.y}) / (weights.x + weights.y + weights.z),
                            water.level_m, 0.03);
            }
        }
        ASSERT_EQ(covers, 1) << place.x << ", " << place.z;
    }
}

TEST_F(Export, TheMeshHasASurfaceThatCrossesOtherWater) {
    scene.surfaces = {{.name = "aqueduct", .vertices = {{0, 110, 40}, {8, 110, 40}, {4, 110, 140}}}};
    world = baked(scene);
    write(Layer::mesh, "water.glb", {.spacing_m = 128});
    const Model mesh = must(load_model(scratch / "water.glb"));
    const auto is_aloft = [](const ModelVertex& vertex) { return vertex.position.y > 109.99; };
    EXPECT_EQ(std::ranges::count_if(mesh.vertices, is_aloft), 3);
}

TEST_F(Export, PropsAreATableInWhichNamesStayText) {
    EXPECT_EQ(write(Layer::props, "props.csv").count, 2U);
    std::istringstream lines(read_file(scratch / "props.csv"));
    std::string line;
    const auto next_cells = [&] {
        std::getline(lines, line);
        return CPLStringList(CSLTokenizeString2(line.c_str(), ",", CSLT_ALLOWEMPTYTOKENS));
    };
    const CPLStringList header = next_cells();
    std::getline(lines, line);
    EXPECT_TRUE(line.starts_with("boulder,,10.000,")) << line;
    EXPECT_TRUE(mentions(line, ",70.000,3,3,0.00,"));
    EXPECT_TRUE(mentions(line, R"(,"a,""b",)"));
    const CPLStringList cells = next_cells();
    ASSERT_EQ(cells.size(), header.size());
    const auto cell = [&](const char* column) { return std::string(cells[header.FindString(column)]); };
    EXPECT_EQ(std::tuple(cell("model"), cell("body")), std::tuple("'-raft", "'=1+1"));
    EXPECT_EQ(std::tuple(cell("y"), cell("size_m"), cell("scale"), cell("yaw_deg")),
              std::tuple("98.000", "4", "0.5", "30.00"));
    EXPECT_NEAR(std::stod(cell("easting")), 6748000 + 150 / foot_m, 1e-3);
    EXPECT_NEAR(std::stod(cell("northing")), 2207000 - 70 / foot_m, 1e-3);
    EXPECT_EQ(write(Layer::props, "props.csv", {.area = std::array{Xz{0, 0}, Xz{50, 200}}}).count, 1U);
}

TEST_F(Export, WhatCannotBeWrittenIsRefusedAndTheOldFileKept) {
    const std::pair<ExportDesc, std::string> cases[] = {
        {{Layer::depth, "old.png"}, "end its name with one of .tif, .exr"},
        {{.path = "old.tif", .cell_m = 0.001}, "choose a larger cell"},
        {{.path = "old.tif", .cell_m = NAN}, "must be greater than 0"},
        {{.path = "old.tif", .area = std::array{Xz{5, 5}, Xz{0, 9}}}, "west, north, east and south"},
        {{.path = "old.tif", .max_speed_mps = 2}, "for flow as .png"},
        {{.layer = Layer::props, .path = "old.csv", .tiles = std::array{2, 2}}, "takes no tiles"},
        {{.path = "old.tif", .tiles = std::array{0, 2}}, "from 1 to 256"},
        {{.layer = Layer::mesh, .path = "old.glb", .spacing_m = 0.001}, "choose a larger spacing"},
        {{Layer::terrain, "old.png"}, "export from the scene"},
        {{Layer::mesh, "old.glb", std::array{Xz{5000, 0}, Xz{5100, 9}}}, "no water in the area"}};
    for (auto [desc, expected] : cases) {
        desc.path = scratch.write(desc.path.string(), "old");
        EXPECT_TRUE(mentions(error_text(export_layer(world, nullptr, desc)), expected));
        EXPECT_EQ(read_file(desc.path), "old");
    }
}

} // namespace
} // namespace tarn::test
