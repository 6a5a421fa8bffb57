// Elevation models that do not say all that they mean.
#include "io/fixtures.hpp"

#include <cpl_conv.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace tarn::test {
namespace {

constexpr Affine in_utm{500000, 30, 0, 4000000, 0, -30};

double slope(int column, int row, int /*band*/ = 0) {
    return 1000 + 2.0 * column + row;
}

/// The slope, with `value` where `marked` says so.
RasterFixture slope_with(double value, const std::function<bool(int, int)>& marked) {
    return {
        .columns = 40,
        .rows = 30,
        .value = [=](int column, int row, int) { return marked(column, row) ? value : slope(column, row); },
        .placement = in_utm,
        .crs = "EPSG:32611"};
}

bool in_patch(int column, int row) {
    return column >= 10 && column < 14 && row >= 8 && row < 11;
}

bool outside_disc(int column, int row) {
    return std::hypot(column - 20, row - 15) > 12;
}

TEST_F(TerrainFiles, AMaskMakesVoidsInsideTheFileOrBesideIt) {
    for (const char* internal : {"YES", "NO"}) {
        CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", internal);
        RasterFixture raster = slope_with(7, in_patch);
        raster.describe_band = [](GDALRasterBandH band) {
            std::vector<std::uint8_t> mask(std::size_t{40} * 30);
            for (int index = 0; index < 40 * 30; ++index) {
                mask[index] = in_patch(index % 40, index / 40) ? 0 : 255;
            }
            GDALCreateMaskBand(band, GMF_PER_DATASET);
            EXPECT_EQ(GDALRasterIO(GDALGetMaskBand(band), GF_Write, 0, 0, 40, 30, mask.data(), 40, 30,
                                   GDT_Byte, 0, 0),
                      CE_None);
        };
        EXPECT_NEAR(load(raster).at(11, 9), slope(11, 9), 0.01) << internal;
        CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", nullptr);
    }
    EXPECT_TRUE(std::filesystem::exists(scratch / "terrain.msk"));
}

TEST_F(TerrainFiles, UndeclaredMarksOfNoDataAreVoids) {
    for (const double mark :
         {-999.0, -999.9, -99.0, -1000.0, -9998.0, -32000.0, -500.0, -1.0, 0.0, 9999.0, 32767.0, 65535.0}) {
        EXPECT_NEAR(load(slope_with(mark, in_patch)).at(11, 9), slope(11, 9), 0.01) << mark;
    }
    EXPECT_EQ(load(slope_with(-500, in_patch), {.sea_level_m = 0}).at(11, 9), -500) << "a bed that was made";
    // A sea bed passes through such depths, and keeps them.
    EXPECT_EQ(load({.columns = 40, .value = [](int column, int, int) { return -960 - column; }}).at(39, 0),
              -999);
}

TEST_F(TerrainFiles, ZerosRoundAClippedModelAreVoidsButNotThoseRoundAnIsland) {
    for (const std::size_t most_bytes : {SIZE_MAX, std::size_t{1}}) {
        const Terrain clipped = load(slope_with(0, outside_disc), {.memory = {most_bytes}});
        EXPECT_EQ(clipped.at(20, 15), slope(20, 15));
        EXPECT_NEAR(clipped.at(0, 0), slope(10, 10), 30); // the rim's heights span 54 m
    }
    EXPECT_TRUE(mentions(joined(warnings), "a border of"));

    RasterFixture blended = slope_with(0, outside_disc);
    blended.value = [](int column, int row, int) {
        return slope(column, row) * std::clamp(12.6 - std::hypot(column - 20, row - 15), 0.0, 1.0);
    };
    EXPECT_GT(std::ranges::min(load(blended).heights_m), 1000);
    EXPECT_EQ(load({.value = [](int column, int, int) { return column < 2 ? 60 : 0; }}).at(3, 0), 0)
        << "a cliff";

    RasterFixture island = slope_with(0, outside_disc);
    island.value = [](int column, int row, int) {
        return std::max(60 - 5 * std::hypot(column - 20, row - 15), 0.0);
    };
    EXPECT_EQ(load(island).at(0, 0), 0);
    EXPECT_EQ(load(slope_with(0, outside_disc), {.sea_level_m = 0}).at(0, 0), 0)
        << "cliffs, where the scene has a sea";
}

TEST_F(TerrainFiles, ShadesOnAMapNeedARangeOrAUnit) {
    const RasterFixture bytes{.type = GDT_Byte, .placement = in_utm, .crs = "EPSG:32611"};
    const RasterFixture fractions{
        .value = [](int column, int, int) { return column / 3.0; }, .placement = in_utm, .crs = "EPSG:32611"};
    EXPECT_TRUE(mentions(refusal(bytes), "may be shades of grey and not heights; set height_range_m"));
    EXPECT_TRUE(mentions(refusal(fractions), "may be shades of grey"));
    EXPECT_FLOAT_EQ(load(bytes, {.height_range_m = Range{100, 610}}).at(3, 2), 146);
    EXPECT_FLOAT_EQ(load(fractions, {.height_range_m = Range{100, 700}}).at(2, 0), 500);
    EXPECT_EQ(load(bytes, {.unit = "m"}).at(3, 2), 23);
}

TEST_F(TerrainFiles, AGridInDegreesWithoutASystemIsPutOnTheGlobe) {
    for (const double cell : {0.001, 0.02}) {
        const Terrain terrain = load({.columns = 20,
                                      .rows = 20,
                                      .value = slope,
                                      .driver = "AAIGrid",
                                      .placement = Affine{10, cell, 0, 60 + 10 * cell, 0, -cell}});
        // At 60 degrees north, a degree is 55,800 m of longitude.
        EXPECT_NEAR(terrain.cell_m.x, 55800 * cell, 55800 * cell * 0.001);
        EXPECT_NEAR(terrain.height_at(to_world(terrain, {10 + 10.5 * cell, 60 + 0.5 * cell})), slope(10, 9),
                    0.05);
    }
    const auto flume = [](int column, int, int) { return 0.002 * column; };
    EXPECT_EQ(load({.columns = 50, .value = flume, .placement = Affine{10, 0.05, 0, 20, 0, -0.05}}).cell_m.x,
              0.05);
}

TEST_F(TerrainFiles, SignedBytesAndDepthsLieBelowZero) {
    const auto as_signed = [](GDALRasterBandH band) {
        GDALSetMetadataItem(band, "PIXELTYPE", "SIGNEDBYTE", "IMAGE_STRUCTURE");
    };
    const auto wrapped = [](int column, int, int) { return column == 0 ? 256 - 20 : 15; };
    const Terrain bytes =
        load({.value = wrapped, .type = GDT_Byte, .placement = in_utm, .describe_band = as_signed});
    EXPECT_EQ(std::pair(bytes.at(0, 0), bytes.at(1, 0)), std::pair(-20.0F, 15.0F));
    // EPSG:5715 is depth below mean sea level, and 5714 height above it.
    EXPECT_EQ(load({.placement = in_utm, .crs = "EPSG:32611+5715"}).at(3, 2), -23);
    EXPECT_EQ(load({.placement = in_utm, .crs = "EPSG:32611+5714"}).at(3, 2), 23);
}

Xz reprojected(Xz point, const char* from, const char* to) {
    std::array<OGRSpatialReferenceH, 2> systems{};
    for (std::size_t at = 0; const char* name : {from, to}) {
        systems.at(at) = OSRNewSpatialReference(nullptr);
        OSRSetFromUserInput(systems.at(at), name);
        OSRSetAxisMappingStrategy(systems.at(at++), OAMS_TRADITIONAL_GIS_ORDER);
    }
    OGRCoordinateTransformationH way = OCTNewCoordinateTransformation(systems[0], systems[1]);
    OCTTransform(way, 1, &point.x, &point.z, nullptr);
    OCTDestroyCoordinateTransformation(way);
    std::ranges::for_each(systems, OSRRelease);
    return point;
}

TEST_F(TerrainFiles, NorthIsTrueNorthWhateverTheGrid) {
    // Polar, South African (west and south), Krovak (south and west), and an equal-area cone far from its
    // meridian.
    const std::pair<const char*, Xz> grids[] = {{"EPSG:3413", {-146, 70}},
                                                {"EPSG:2053", {29.2, -26}},
                                                {"EPSG:5513", {15, 50}},
                                                {"EPSG:5070", {-122, 47}}};
    for (const auto& [crs, degrees] : grids) {
        SCOPED_TRACE(crs);
        const Xz middle = reprojected(degrees, "EPSG:4326", crs);
        const Affine placement{middle.x - 200, 10, 0, middle.z + 200, 0, -10};
        const RasterFixture raster{
            .columns = 40, .rows = 40, .value = slope, .placement = placement, .crs = crs};
        const Terrain terrain = load(raster);
        const Xz here = to_world(terrain, middle);
        const Xz north = to_world(terrain, reprojected({degrees.x, degrees.z + 0.001}, "EPSG:4326", crs));
        const Xz east = to_world(terrain, reprojected({degrees.x + 0.001, degrees.z}, "EPSG:4326", crs));
        EXPECT_NEAR(north.x - here.x, 0, 0.1);
        EXPECT_NEAR(north.z - here.z, -111.2, 0.5);
        EXPECT_NEAR(east.x - here.x, 111.5 * std::cos(degrees.z * std::numbers::pi / 180), 0.5);
        EXPECT_NEAR(terrain.height_at(to_world(terrain, {middle.x + 55, middle.z - 35})), slope(25, 23),
                    0.05);
        EXPECT_EQ(load(raster, {.keep_grid_north = true}).at(25, 23), slope(25, 23));
    }
}

double hills(int column, int row) {
    return std::round(9000 + 5000 * std::sin(column / 19.0) * std::cos(row / 23.0) + 11.0 * row);
}

template <class Sample>
std::string raw_bytes(int columns, int rows, bool big_endian, double offset = 0) {
    std::string bytes;
    for (int index = 0; index < columns * rows; ++index) {
        auto sample = std::bit_cast<std::array<char, sizeof(Sample)>>(
            static_cast<Sample>(hills(index % columns, index / columns) + offset));
        if (big_endian == (std::endian::native == std::endian::little)) {
            std::ranges::reverse(sample);
        }
        bytes.append(sample.data(), sample.size());
    }
    return bytes;
}

TEST_F(TerrainFiles, RawFilesShowTheirOwnLayout) {
    // 256 x 64 has as many samples as a square.
    for (const auto& [columns, rows] :
         {std::pair{129, 129}, {128, 128}, {256, 64}, {65, 129}, {64, 256}, {200, 120}}) {
        for (const bool big_endian : {false, true}) {
            const std::tuple<std::string, std::string, double> files[] = {
                {"a.r16", raw_bytes<std::uint16_t>(columns, rows, big_endian), 0},
                {"a.RAW", raw_bytes<std::uint16_t>(columns, rows, big_endian), 0},
                {"signed.raw", raw_bytes<std::int16_t>(columns, rows, big_endian, -9000), -9000},
                {"a.r32", raw_bytes<float>(columns, rows, big_endian, 0.3), 0.3},
                {"floats.raw", raw_bytes<float>(columns, rows, big_endian, 0.3), 0.3}};
            for (const auto& [name, bytes, offset] : files) {
                SCOPED_TRACE(fmt::format("{} {} x {} {}", name, columns, rows, big_endian));
                const Terrain terrain = must(load_terrain({scratch.write(name, bytes)}));
                ASSERT_EQ(std::pair(terrain.columns, terrain.rows), std::pair(columns, rows));
                EXPECT_FLOAT_EQ(terrain.at(40, 50), static_cast<float>(hills(40, 50) + offset));
            }
        }
    }
    const std::string bytes = raw_bytes<std::uint16_t>(129, 129, false);
    EXPECT_TRUE(mentions(
        error_text(load_terrain({scratch.write("cut.r16", bytes.substr(0, bytes.size() - 2))})), "set size"));
    EXPECT_EQ(
        must(load_terrain({.path = scratch.write("a.r16", bytes), .size = std::array{387, 43}})).columns,
        387);
    EXPECT_TRUE(mentions(error_text(load_terrain({.path = scratch / "a.r16", .size = std::array{100, 100}})),
                         "not 100 x 100"));
}

TEST_F(TerrainFiles, PackedColoursAreHeights) {
    const auto coloured = [](std::array<double, 3> rgb) {
        return RasterFixture{.value = [rgb](int, int, int band) { return rgb.at(band); },
                             .bands = 3,
                             .type = GDT_Byte,
                             .driver = "PNG"};
    };
    // (137 * 256 + 219 + 68 / 256) - 32768, and -10000 + (1 * 65536 + 150 * 256 + 136) / 10.
    EXPECT_EQ(load(coloured({137, 219, 68}), {.encoding = HeightEncoding::terrarium}).at(0, 0), 2523.265625F);
    EXPECT_FLOAT_EQ(load(coloured({1, 150, 136}), {.encoding = HeightEncoding::terrain_rgb}).at(0, 0),
                    407.2F);
    EXPECT_TRUE(mentions(refusal(coloured({137, 219, 68})), "set encoding"));
    EXPECT_TRUE(mentions(refusal(coloured({137, 219, 68}), {.encoding = HeightEncoding::terrain_rgb}),
                         "check encoding"));

    // At zoom 12 a tile is 9,784 m wide at the equator, where row 2048 starts.
    for (const std::string column : {"2100", "2101"}) {
        std::filesystem::create_directories(scratch / ("tiles/12/" + column));
        write_raster(scratch / ("tiles/12/" + column + "/2048.png"), coloured({137, 219, 68}));
    }
    EXPECT_NEAR(
        must(load_terrain({.path = scratch / "tiles", .encoding = HeightEncoding::terrarium})).size_m().x,
        2 * 9784, 2);
}

TEST_F(TerrainFiles, VoidsAlongACoastAreSeaAndOthersAreFilled) {
    const auto island = [](int column, int row, int) {
        const double height_m = 60 - 5 * std::hypot(column - 20, row - 15);
        return height_m <= 0 || (column == 20 && row == 12) ? NAN : height_m;
    };
    for (const std::size_t most_bytes : {SIZE_MAX, std::size_t{1}}) {
        // In degrees, so that resampling leaves corners.
        const Terrain terrain = load({.columns = 40,
                                      .rows = 30,
                                      .value = island,
                                      .placement = Affine{10, 0.03, 0, 70, 0, -0.01},
                                      .crs = "EPSG:4326"},
                                     {.memory = {most_bytes}, .sea_level_m = 0});
        for (int column = 0; column < terrain.columns; ++column) {
            ASSERT_EQ(std::pair(terrain.at(column, 0), terrain.at(column, terrain.rows - 1)),
                      std::pair(0.0F, 0.0F));
        }
        EXPECT_NEAR(terrain.height_at(to_world(terrain, {10 + 20.5 * 0.03, 70 - 12.5 * 0.01})), 45, 2);
    }
}

} // namespace
} // namespace tarn::test
