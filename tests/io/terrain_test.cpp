#include "io/fixtures.hpp"

#include <tinyexr.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <thread>

namespace tarn::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

TEST_F(TerrainFiles, KeepsCellsThatAreNotSquareAndTiesTheMapToTheOrigin) {
    const Terrain terrain = load({.placement = Affine{500000, 2, 0, 4000000, 0, -5}, .crs = "EPSG:32611"},
                                 {.origin_m = {100, -40}});
    EXPECT_EQ(terrain.size_m().x, 8);
    EXPECT_EQ(terrain.size_m().z, 15);
    const Xz centre_of_sample = to_world(terrain, {500000 + 2.5 * 2, 4000000 - 1.5 * 5});
    EXPECT_DOUBLE_EQ(centre_of_sample.x, 105);
    EXPECT_DOUBLE_EQ(centre_of_sample.z, -32.5);
    EXPECT_DOUBLE_EQ(terrain.height_at(centre_of_sample), 12);
    EXPECT_EQ(joined(warnings), "");
}

TEST_F(TerrainFiles, TurnsSouthUpAndEastFirstGridsRound) {
    const Terrain terrain = load({.placement = Affine{104, -1, 0, 200, 0, 1}});
    EXPECT_EQ(terrain.at(0, 0), 23);
    EXPECT_EQ(terrain.at(3, 2), 0);
    EXPECT_EQ(terrain.map.easting, 100);
    EXPECT_EQ(terrain.map.northing, 203);
}

TEST_F(TerrainFiles, ResamplesARotatedGrid) {
    const Affine turned{1000, 0.8, 0.6, 2000, 0.6, -0.8};
    const auto easting = [&](int column, int row, int) {
        return turned[0] + (column + 0.5) * turned[1] + (row + 0.5) * turned[2];
    };
    const Terrain terrain = load({.columns = 40, .rows = 40, .value = easting, .placement = turned});
    EXPECT_NEAR(terrain.height_at(to_world(terrain, {1020, 1999})), 1020, 0.02);
    EXPECT_NEAR(terrain.height_at(to_world(terrain, {1035, 1990})), 1035, 0.02);
}

TEST_F(TerrainFiles, FeetComeFromTheSceneTheBandOrTheCoordinateSystem) {
    const auto thousand = [](int, int, int) { return 1000.0; };
    const Affine placement{6748000, 3, 0, 2207000, 0, -3};
    const auto in_unit = [](const char* unit) {
        return [unit](GDALRasterBandH band) { GDALSetRasterUnitType(band, unit); };
    };
    EXPECT_FLOAT_EQ(load({.value = thousand, .placement = placement}, {.unit = "ft"}).at(0, 0), 304.8F);
    EXPECT_FLOAT_EQ(
        load({.value = thousand, .placement = placement, .describe_band = in_unit("Feet")}).at(0, 0), 304.8F);
    EXPECT_FLOAT_EQ(
        load({.value = thousand, .placement = placement, .crs = "EPSG:6418", .describe_band = in_unit("m")})
            .at(0, 0),
        1000);
    EXPECT_FLOAT_EQ(
        load({.value = thousand, .placement = placement, .crs = "EPSG:6418"}, {.unit = "m"}).at(0, 0), 1000);
    const Terrain compound =
        load({.value = thousand, .placement = Affine{5e5, 3, 0, 4e6, 0, -3}, .crs = "EPSG:26911+6360"});
    EXPECT_FLOAT_EQ(compound.at(0, 0), 304.8006F);
    EXPECT_EQ(compound.cell_m.x, 3);
    EXPECT_EQ(joined(warnings), "");

    const Terrain assumed = load({.value = thousand, .placement = placement, .crs = "EPSG:6418"});
    EXPECT_FLOAT_EQ(assumed.at(0, 0), 304.8006F);
    EXPECT_NEAR(assumed.cell_m.x, 3 * 1200.0 / 3937, 1e-9);
    EXPECT_TRUE(mentions(joined(warnings), "US survey foot"));
}

TEST_F(TerrainFiles, AppliesScaleAndOffset) {
    const auto scaled = [](GDALRasterBandH band) {
        GDALSetRasterScale(band, 0.5);
        GDALSetRasterOffset(band, 100);
    };
    EXPECT_EQ(load({.type = GDT_Int16, .describe_band = scaled}).at(2, 1), 106);
}

TEST_F(TerrainFiles, LongitudeAndLatitudeBecomeTrueMetres) {
    const auto slope = [](int column, int row, int) { return 3.0 * column + row; };
    const Terrain terrain = load({.columns = 100,
                                  .rows = 100,
                                  .value = slope,
                                  .placement = Affine{9.95, 0.001, 0, 60.05, 0, -0.001},
                                  .crs = "EPSG:4326"});
    // On WGS 84 at 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    const Xz middle = to_world(terrain, {10, 60});
    EXPECT_NEAR(to_world(terrain, {10.01, 60}).x - middle.x, 558.00, 0.01);
    EXPECT_NEAR(to_world(terrain, {10, 60.01}).z - middle.z, -1114.12, 0.01);
    EXPECT_NEAR(terrain.height_at(to_world(terrain, {9.9705, 60.0195})), slope(20, 30, 0), 0.05);
    EXPECT_EQ(joined(warnings), "");

    std::array eastings{Xz{500000, 6650000}};
    EXPECT_TRUE(mentions(error_text(world_from_map(terrain.map, eastings)), "longitude, then latitude"));
    EXPECT_TRUE(std::isnan(to_world(terrain, {NAN, 60}).x));
}

TEST_F(TerrainFiles, WebMercatorIsShrunkToTrueSize) {
    const double northing = 6378137 * std::log(std::tan((45 + 60.0 / 2) * degree));
    const Terrain terrain = load({.columns = 50,
                                  .rows = 50,
                                  .placement = Affine{0, 20, 0, northing + 500, 0, -20},
                                  .crs = "EPSG:3857"});
    EXPECT_NEAR(terrain.size_m().x, 1000 * std::cos(60 * degree), 11); // within a cell
}

TEST_F(TerrainFiles, FillsVoidsWithTheHarmonicSurfaceAroundThem) {
    // A saddle satisfies Laplace's equation, so the fill should bring it back.
    const auto saddle = [](int column, int row) {
        return 500 + 0.5 * column + 0.002 * (column * column - row * row);
    };
    const auto holed = [&](int column, int row, int) {
        return std::hypot(column - 140, row - 97) < 70 ? -1.0
               : column == 9 && row == 9               ? -9999.0
               : column == 5 && row == 5               ? NAN
                                                       : saddle(column, row);
    };
    const Terrain terrain =
        load({.columns = 257,
              .rows = 199,
              .value = holed,
              .describe_band = [](GDALRasterBandH band) { GDALSetRasterNoDataValue(band, -1); }},
             {.cell_m = 1});
    double worst_m = 0;
    for (int index = 0; index < 257 * 199; ++index) {
        const double error_m = std::abs(terrain.heights_m[index] - saddle(index % 257, index / 257));
        worst_m = error_m <= worst_m ? worst_m : error_m;
        ASSERT_FALSE(std::isnan(error_m));
    }
    // The sweeps stop short of convergence. This is 0.5% of the 150 m by which the rim rises.
    EXPECT_LT(worst_m, 0.75);
    EXPECT_TRUE(mentions(joined(warnings), "have no data"));
    EXPECT_TRUE(mentions(refusal({.value = [](int, int, int) { return NAN; }}), "has no heights"));
}

TEST_F(TerrainFiles, GreyImagesSpanTheHeightRange) {
    const TerrainFile keys{.cell_m = 2, .height_range_m = Range{100, 610}};
    for (const auto& [driver, bands] :
         {std::pair{"PNG", 1}, {"PNG", 3}, {"BMP", 1}, {"BMP", 3}, {"GTiff", 3}}) {
        const Terrain terrain = load({.bands = bands, .type = GDT_Byte, .driver = driver}, keys);
        EXPECT_FLOAT_EQ(terrain.at(3, 2), 100 + 2 * 23) << driver << bands;
        EXPECT_EQ(terrain.cell_m.z, 2);
    }
    EXPECT_FLOAT_EQ(
        load({.value = [](int, int, int) { return 65535; }, .type = GDT_UInt16, .driver = "PNG"}, keys)
            .at(0, 0),
        610);
    EXPECT_FLOAT_EQ(load({.value = [](int, int, int) { return 0.5; }}, keys).at(0, 0), 355);
    EXPECT_EQ(joined(warnings), "");

    EXPECT_EQ(load({}, keys).at(3, 2), 23);
    EXPECT_TRUE(mentions(joined(warnings), "range is not used"));
    EXPECT_TRUE(
        mentions(refusal({.value = [](int, int, int) { return 65535; }, .type = GDT_UInt16, .driver = "PNG"}),
                 "set height_range_m"));
}

TEST_F(TerrainFiles, TransparentPixelsAreVoids) {
    const auto value = [](int column, int row, int band) {
        return column == 1 && row == 1 ? 0 : band == 3 ? 255 : 80;
    };
    EXPECT_FLOAT_EQ(load({.value = value, .bands = 4, .type = GDT_Byte, .driver = "PNG"}).at(1, 1), 80);
}

TEST_F(TerrainFiles, RefusesColour) {
    const auto green = [](int, int, int band) { return band == 1 ? 140 : 60; };
    EXPECT_TRUE(mentions(refusal({.value = green, .bands = 3, .type = GDT_Byte, .driver = "JPEG"}),
                         "colour picture"));
    const auto red_palette = [](GDALRasterBandH band) {
        GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
        const GDALColorEntry black{0, 0, 0, 255};
        const GDALColorEntry red{255, 0, 0, 255};
        GDALCreateColorRamp(palette, 0, &black, 30, &red);
        GDALSetRasterColorTable(band, palette);
        GDALSetRasterColorInterpretation(band, GCI_PaletteIndex);
        GDALDestroyColorTable(palette);
    };
    EXPECT_TRUE(mentions(refusal({.type = GDT_Byte, .driver = "PNG", .describe_band = red_palette}),
                         "colour picture"));
    must(write_exr(scratch / "photo.exr", {2, 2, {1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3}}));
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch / "photo.exr"})), "colour picture"));
}

TEST_F(TerrainFiles, R16IsSquareAndLittleEndian) {
    const std::string bytes("\x00\x00\x01\x00\x00\x01\xFF\xFF", 8);
    const Terrain terrain = must(load_terrain({scratch.write("map.R16", bytes), 1, Range{-100, 6453.5}}));
    EXPECT_EQ(terrain.heights_m, (std::vector{-100.0F, -99.9F, -74.4F, 6453.5F}));
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch.write("short.r16", bytes + "ab")})), "no square"));
}

TEST_F(TerrainFiles, ExrKeepsItsRowsWhateverTheirOrderOnDisk) {
    const std::vector<float> heights{1, 2, 3, 4, 5, 6};
    const std::filesystem::path path = scratch / "half.exr";
    ASSERT_EQ(SaveEXR(heights.data(), 2, 3, 1, 1, path.string().c_str(), nullptr), TINYEXR_SUCCESS);
    EXPECT_EQ(must(load_terrain({path})).heights_m, heights);

    std::string bytes = read_file(path);
    const std::string attribute("lineOrder\0lineOrder\0\1\0\0\0", 24);
    bytes.at(bytes.find(attribute) + attribute.size()) = 1; // DECREASING_Y
    EXPECT_EQ(must(load_terrain({scratch.write("decreasing.exr", bytes)})).heights_m, heights);
    EXPECT_TRUE(
        mentions(error_text(load_terrain({scratch.write("cut.exr", bytes.substr(0, bytes.size() - 9))})),
                 "cannot be read"));
}

TEST_F(TerrainFiles, CellSizeIsGuessedAloudOrOverriddenAloud) {
    EXPECT_EQ(load({}).cell_m.x, 1);
    EXPECT_TRUE(mentions(joined(warnings), "set cell_m"));
    const Terrain stretched = load({.placement = Affine{0, 2, 0, 12, 0, -4}}, {.cell_m = 6});
    EXPECT_EQ(stretched.cell_m.z, 12);
    EXPECT_EQ(to_world(stretched, {8, 0}).x, 24);
    EXPECT_TRUE(mentions(joined(warnings), "stretched"));
    EXPECT_TRUE(
        mentions(refusal({.placement = Affine{700, 0.0003, 0, 460, 0, -0.0003}}), "too small for metres"));
}

TEST_F(TerrainFiles, RefusesWhatIsTooLargeFromItsHeader) {
    const auto path =
        scratch.write("vast.asc", "ncols 20000\nnrows 20000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n");
    EXPECT_TRUE(mentions(error_text(load_terrain({path})), "limit of 16385 x 16385"));
    EXPECT_TRUE(
        mentions(refusal({.placement = Affine{0, 10, 0, 60, 0, -10}, .crs = "EPSG:4326"}), "over 1,000 km"));
    EXPECT_TRUE(mentions(refusal({.columns = 1}), "at least 2 x 2"));
}

TEST_F(TerrainFiles, DamagedFilesAreRefusedWithoutPrinting) {
    const std::string whole = read_file(write_raster(scratch / "whole.tif", {.columns = 200, .rows = 200}));
    testing::internal::CaptureStderr();
    for (const std::size_t size : {std::size_t{20}, whole.size() / 2}) {
        EXPECT_TRUE(mentions(error_text(load_terrain({scratch.write("cut.tif", whole.substr(0, size))})),
                             "check that the file is whole"));
    }
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch.write("empty.tif", "")})), "not in a format"));
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch / "absent.tif"})), "absent.tif: no such file"));
    std::filesystem::create_directory(scratch / "bare");
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch / "bare"})), "holds no elevation model"));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(TerrainFiles, ReadsOnlyPlainLocalFiles) {
    const std::string real = write_raster(scratch / "real.tif", {}).string();
    const std::string virtual_path = write_raster("/vsimem/real.tif", {}).string();
    for (const std::string& path : {virtual_path, "file://" + real, "/vsicurl/file://" + real}) {
        EXPECT_TRUE(mentions(error_text(load_terrain({path})), "not a local file"));
    }
    VSIUnlink(virtual_path.c_str());
    EXPECT_TRUE(mentions(error_text(load_terrain({"GTIFF_DIR:1:" + real})), "no such file"));
}

double hills(int column, int row, int /*band*/) {
    return std::hypot(column - 1020, row - 200) < 60
               ? NAN
               : 500 + 40 * std::sin(column / 31.0) * std::cos(row / 17.0);
}

TEST_F(TerrainFiles, PagedHeightsAreThoseOfTheWholeFile) {
    const std::pair<Affine, const char*> placements[] = {{{5e5, 2, 0, 4e6, 0, -2}, "EPSG:32611"},
                                                         {{5e5, -2, 0, 4e6, 0, 2}, "EPSG:32611"},
                                                         {{244, 1e-4, 0, 46, 0, 1e-4}, "EPSG:4326"}};
    for (const auto& [placement, crs] : placements) {
        const RasterFixture raster{
            .columns = 1100, .rows = 300, .value = hills, .placement = placement, .crs = crs};
        const Terrain whole = load(raster, {.unit = "ft"});
        const Terrain paged = load(raster, {.unit = "ft", .memory = {1}});
        ASSERT_TRUE(paged.heights_m.empty());
        ASSERT_EQ(std::tuple(paged.columns, paged.rows, paged.map.easting, paged.map.northing),
                  std::tuple(whole.columns, whole.rows, whole.map.easting, whole.map.northing));
        // Three readers start in different places, and fight over room for four of the ten pages.
        std::array<int, 3> wrong{};
        std::vector<std::jthread> readers;
        readers.reserve(wrong.size());
        for (int reader = 0; reader < std::ssize(wrong); ++reader) {
            readers.emplace_back([&, reader] {
                for (int step = 0; step < whole.columns * whole.rows; ++step) {
                    const int column = (step / whole.rows + 400 * reader) % whole.columns;
                    const int row = step % whole.rows;
                    wrong[reader] += paged.at(column, row) == whole.at(column, row) ? 0 : 1;
                }
            });
        }
        readers.clear();
        EXPECT_EQ(wrong, (std::array{0, 0, 0})) << crs;
        must(paged.paged->status());
    }
}

TEST_F(TerrainFiles, ResampledWindowsMeetWithoutASeam) {
    // A plane comes through any filter unchanged, unless the filter is cut short.
    const Affine turned{1000, 0.8, 0.6, 2000, 0.6, -0.8};
    const Terrain terrain = load({.columns = 1500,
                                  .rows = 80,
                                  .value = [](int column, int, int) { return column + 0.5; },
                                  .placement = turned});
    ASSERT_GT(terrain.columns, 1024);
    for (int along = 10; along < 1490; ++along) {
        const Xz middle = to_world(terrain, {1000 + 0.8 * along + 0.6 * 40, 2000 + 0.6 * along - 0.8 * 40});
        ASSERT_NEAR(terrain.height_at(middle), along, 0.02);
    }
}

TEST_F(SceneFiles, APagedTerrainBakesToTheSameBytes) {
    write_raster(scratch / "hills.tif", {.columns = 1100, .rows = 300, .value = hills});
    const std::string text =
        "[terrain]\nfile = \"hills.tif\"\ncell_m = 1\n[[river]]\npoints = [[200, 200], [300, 290]]\n"
        "[[lake]]\nshore = [[1000, 150], [1090, 200], [1000, 280]]";
    const Scene paged = must(parse_scene(text, scratch / "a.toml", {}, nullptr, {1}));
    ASSERT_TRUE(paged.terrain.heights_m.empty());
    EXPECT_TRUE(must(bake(paged)) == must(bake(must(parse_scene(text, scratch / "a.toml")))));
}

// The figures below are from the data's own README.
constexpr double missoula_cell_m = 30.923611111;

Terrain load_missoula(const std::string& ending, TerrainFile file = {}) {
    file.path = data_folder() / ("formats/missoula_513" + ending);
    return must(load_terrain(file));
}

TEST(RealTerrain, ElevenEncodingsOfOneGridAgree) {
    TARN_NEEDS_DATA();
    const Terrain plain = load_missoula("_plain.tif");
    EXPECT_EQ((std::array{plain.at(0, 0), plain.at(512, 0), plain.at(0, 512), plain.at(512, 512),
                          plain.at(256, 256)}),
              (std::array<float, 5>{1165, 1237, 1082, 1431, 1038}));
    EXPECT_NEAR(std::accumulate(plain.heights_m.begin(), plain.heights_m.end(), 0.0) / (513 * 513), 1144.7216,
                1e-4);

    const TerrainFile grey{.cell_m = missoula_cell_m, .height_range_m = Range{900, 2538.375}};
    const std::tuple<std::string, double, TerrainFile> encodings[] = {
        {".png", 0.0125, grey},
        {".r16", 0.0125, grey},
        {".exr", 0, {.cell_m = missoula_cell_m}},
        {".asc", 0.0005, {}},
        {"_tiled_deflate.tif", 0, {}},
        {"_lzw_predictor3.tif", 0, {}},
        {"_big_endian.tif", 0, {}},
        {"_bigtiff.tif", 0, {}},
        {"_south_up.tif", 0, {}},
        {"_int16_scaled.tif", 0.025, {}}};
    for (const auto& [ending, error_m, keys] : encodings) {
        SCOPED_TRACE(ending);
        const Terrain terrain = load_missoula(ending, keys);
        ASSERT_EQ(terrain.heights_m.size(), plain.heights_m.size());
        EXPECT_NEAR(terrain.cell_m.z, missoula_cell_m, 1e-6);
        if (!keys.cell_m) {
            EXPECT_NEAR(terrain.map.easting, 720959.2707, 1e-3);
            EXPECT_NEAR(terrain.map.northing, 5205093.9137, 1e-3);
        }
        const double float_step_m = error_m > 0 ? 1.3e-4 : 0; // at 1,024 to 2,048 m
        for (std::size_t index = 0; index < plain.heights_m.size(); ++index) {
            ASSERT_NEAR(terrain.heights_m[index], plain.heights_m[index], error_m + float_step_m);
        }
    }
}

TEST(RealTerrain, TheLongitudeAndLatitudeCopyLiesOverTheOriginal) {
    TARN_NEEDS_DATA();
    const Terrain plain = load_missoula("_plain.tif");
    const Terrain lonlat = load_missoula("_lonlat.tif");
    MapFrame utm_to_lonlat_world = lonlat.map;
    utm_to_lonlat_world.source_crs = plain.map.crs;

    const auto rms_difference_m = [&](Xz shift_m) {
        std::vector<Xz> points;
        std::vector<double> expected_m;
        for (int row = 4; row < 509; row += 3) {
            for (int column = 4; column < 509; column += 3) {
                points.push_back({plain.map.easting + (column + 0.5) * missoula_cell_m + shift_m.x,
                                  plain.map.northing - (row + 0.5) * missoula_cell_m + shift_m.z});
                expected_m.push_back(plain.at(column, row));
            }
        }
        must(world_from_map(utm_to_lonlat_world, points));
        double sum = 0;
        for (std::size_t index = 0; index < points.size(); ++index) {
            sum += std::pow(lonlat.height_at(points[index]) - expected_m[index], 2);
        }
        return std::sqrt(sum / static_cast<double>(points.size()));
    };
    // Three bilinear passes blur a model of whole metres by about one of them, but must not move it.
    const double aligned_m = rms_difference_m({0, 0});
    RecordProperty("rms_m", std::to_string(aligned_m));
    EXPECT_LT(aligned_m, 1.5);
    for (const Xz shift_m : {Xz{3, 0}, Xz{-3, 0}, Xz{0, 3}, Xz{0, -3}}) {
        EXPECT_GT(rms_difference_m(shift_m), aligned_m);
    }
}

TEST(RealTerrain, YubaIsInFeetAndItsVoidsAddNoPeaksOrPits) {
    TARN_NEEDS_DATA();
    const Terrain terrain = must(load_terrain({data_folder() / "terrain/yuba/bed_ft.tif"}));
    const auto [lowest_m, highest_m] = std::ranges::minmax(terrain.heights_m);
    EXPECT_NEAR(lowest_m, 182.6 * 0.3048, 0.02);
    EXPECT_NEAR(highest_m, 223.1 * 0.3048, 0.02);
    EXPECT_NEAR(terrain.cell_m.x, 0.9144, 1e-4);
}

} // namespace
} // namespace tarn::test
