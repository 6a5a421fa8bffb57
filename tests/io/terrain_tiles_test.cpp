// Terrain in archives, in tiles and behind a VRT.
#include "io/fixtures.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tarn::test {
namespace {

namespace fs = std::filesystem;

double plane_m(Xz point) {
    return 300 + 0.1 * (point.x - 500000) + 0.03 * (point.z - 4000000);
}

class Tiles : public TerrainFiles {
protected:
    Tiles() { fs::create_directories(scratch / "survey/north"); }

    /// A square of the plane whose north-west corner is so many metres east and south of the survey's.
    fs::path tile(const std::string& name, Xz offset_m, int side = 10, double cell_m = 10,
                  const char* driver = "GTiff") {
        const Affine placement{500000 + offset_m.x, cell_m, 0, 4000000 - offset_m.z, 0, -cell_m};
        const auto value = [&](int column, int row, int) {
            return plane_m({placement[0] + (column + 0.5) * cell_m, placement[3] - (row + 0.5) * cell_m});
        };
        return write_raster(scratch / name, {.columns = side,
                                             .rows = side,
                                             .value = value,
                                             .driver = driver,
                                             .placement = placement,
                                             .crs = "EPSG:32611"});
    }

    /// Of a square of 20 samples. The eastern ones overlap the others, as SRTM's do.
    std::vector<fs::path> quarters() {
        return {tile("survey/north/a.tif", {0, 0}), tile("survey/north/b.TIF", {90, 0}, 11),
                tile("survey/c.tif", {0, 100}), tile("survey/d.tif", {90, 90}, 11)};
    }

    void expect_whole(const TerrainFile& file) {
        const Terrain whole = must(load_terrain({tile("whole.tif", {0, 0}, 20)}));
        const Terrain read = must(load_terrain(file, &warnings));
        ASSERT_EQ(std::tuple(read.columns, read.rows, read.map.easting, read.map.northing, read.map.crs),
                  std::tuple(20, 20, whole.map.easting, whole.map.northing, whole.map.crs))
            << file.path;
        for (int index = 0; index < 400; ++index) {
            ASSERT_EQ(read.at(index % 20, index / 20), whole.heights_m[index]) << file.path;
        }
    }

    static std::string vrt_of(const std::string& source, bool relative = true) {
        return fmt::format(R"(<VRTDataset rasterXSize="20" rasterYSize="20"><SRS>EPSG:32611</SRS>
            <GeoTransform>500000, 10, 0, 4000000, 0, -10</GeoTransform><VRTRasterBand dataType="Float32" band="1">
            <SimpleSource><SourceFilename relativeToVRT="{:d}">{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
                           relative, source);
    }
};

TEST_F(Tiles, AFolderAListAndArchivesGiveTheWholeGrid) {
    const std::vector<fs::path> files = quarters();
    scratch.write("survey/README.txt", "Flown in spring.");
    scratch.write("survey/._c.tif", "what a Mac leaves");
    write_raster(scratch / "survey/preview.jpg", {.bands = 3, .type = GDT_Byte, .driver = "JPEG"});
    write_raster(scratch / "survey/c_num.tif", {.placement = Affine{500000, 10, 0, 4000000, 0, -10}});
    expect_whole({scratch / "survey"});
    EXPECT_TRUE(mentions(joined(warnings), "left out: 1, the first being preview.jpg"));
    expect_whole({.path = scratch / "survey/", .memory = {1}});
    expect_whole({.path = files[3], .more_paths = {files[0], files[2], files[1]}});

    fs::create_directory(scratch / "zipped");
    std::vector<std::pair<std::string, std::string>> archives;
    for (const fs::path& file : files) {
        const std::string name = file.stem().string() + ".zip";
        const fs::path zip =
            write_zip(scratch / ("zipped/" + name), {{"data/" + file.filename().string(), read_file(file)}});
        archives.emplace_back(name, read_file(zip));
    }
    expect_whole({scratch / "zipped"});
    expect_whole({write_zip(scratch / "order.zip", archives)});
}

TEST_F(Tiles, AGzippedFileIsReadAndNothingIsLeftBesideIt) {
    const std::string bytes = read_file(tile("whole.tif", {0, 0}, 20));
    VSILFILE* packed =
        VSIFOpenL(("/vsigzip/" + (scratch / "survey/north/dem.tif.gz").string()).c_str(), "wb");
    VSIFWriteL(bytes.data(), 1, bytes.size(), packed);
    VSIFCloseL(packed);
    expect_whole({scratch / "survey/north/dem.tif.gz"});
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "survey/north"), {}), 1);
}

TEST_F(Tiles, TilesOfOtherCellsAreResampledToTheFinest) {
    tile("survey/a.tif", {0, 0}, 10, 20);
    tile("survey/b.asc", {200, 0}, 20, 10, "AAIGrid");
    const Terrain terrain = must(load_terrain({scratch / "survey"}));
    EXPECT_EQ(std::tuple(terrain.columns, terrain.rows, terrain.cell_m.x), std::tuple(40, 20, 10));
    for (const Xz point : {Xz{500085, 3999905}, Xz{500305, 3999885}}) {
        EXPECT_NEAR(terrain.height_at(to_world(terrain, point)), plane_m(point), 1e-3);
    }
}

TEST_F(Tiles, ADamagedOrRivalTileIsNamed) {
    const std::vector<fs::path> files = quarters();
    write_raster(scratch / "survey/trees.tif",
                 {.columns = 20, .rows = 20, .placement = Affine{500000, 10, 0, 4000000, 0, -10}});
    EXPECT_TRUE(
        mentions(error_text(load_terrain({scratch / "survey"})), "trees.tif: covers the same ground"));
    scratch.write("survey/trees.tif", read_file(files[0]).substr(0, 20));
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch / "survey"})), "trees.tif: cannot be read"));
    EXPECT_TRUE(
        mentions(error_text(load_terrain({scratch.write("cut.zip", "PK\3\4")})), "cannot be unpacked"));
}

TEST_F(Tiles, NoOutputReplacesATile) {
    const std::vector<fs::path> files = quarters();
    scratch.write("mosaic.vrt", vrt_of("survey/c.tif"));
    for (const std::string file : {"'survey'", "['survey/d.tif', 'survey/c.tif']", "'mosaic.vrt'"}) {
        const Scene scene = must(parse_scene("[terrain]\nfile = " + file, scratch / "a.toml"));
        EXPECT_TRUE(mentions(error_text(check_not_read(files[2], scene)), "the scene's own terrain")) << file;
    }
}

TEST_F(Tiles, AVrtMayNameOnlyLocalGrids) {
    const fs::path whole = tile("whole.tif", {0, 0}, 20);
    write_zip(scratch / "whole.zip", {{"whole.tif", read_file(whole)}});
    expect_whole({scratch.write("near.vrt", vrt_of("whole.tif"))});
    expect_whole({scratch.write("nested.vrt", vrt_of("near.vrt"))});
    expect_whole({scratch.write("zipped.vrt",
                                vrt_of("/vsizip/" + (scratch / "whole.zip/whole.tif").string(), false))});

    // Each of these would lead GDAL to this test's own file, and to nothing else.
    for (const std::string& source :
         {"/vsicurl/file://" + whole.string(), "file://" + whole.string(), "GTIFF_DIR:1:" + whole.string()}) {
        scratch.write("far.vrt", vrt_of(source, false));
        EXPECT_TRUE(mentions(error_text(load_terrain({scratch.write("outer.tif", vrt_of("far.vrt"))})),
                             "not a local file"));
    }
    write_raster(scratch / "other.pix", {.driver = "PCIDSK"});
    EXPECT_TRUE(
        mentions(error_text(load_terrain({scratch.write("a.vrt", vrt_of("other.pix"))})), "not in a format"));
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch.write("a.vrt", vrt_of("gone.tif"))})),
                         "gone.tif, which is not there"));
    EXPECT_TRUE(mentions(error_text(load_terrain({scratch.write("a.vrt", vrt_of("a.vrt"))})),
                         "leads back to itself"));
    fs::copy_file(scratch / "far.vrt", scratch / "whole.tif.msk");
    EXPECT_TRUE(mentions(error_text(load_terrain({whole})), "not a local file"));
}

} // namespace
} // namespace tarn::test
