// Marks, drafts, and images that are written a strip at a time.
#include "io/fixtures.hpp"
#include "io/images/image_writers.hpp"

#include <tarn/export.hpp>

namespace tarn::test {
namespace {

namespace fs = std::filesystem;

/// Of two strips and a bit, and wider than a tile. Its top can be compressed, and its bottom cannot.
RgbImage<float> tall_image() {
    RgbImage<float> image{260, 2 * io::strip_rows + 5};
    std::mt19937 random(1);
    for (int index = 0; index < image.width * image.height * 3; ++index) {
        const bool noise = index / 3 / image.width >= image.height - 21;
        image.channels.push_back(
            noise ? std::bit_cast<float>(static_cast<std::uint32_t>(random()) & ~(1U << 23U))
                  : static_cast<float>(index % 251));
    }
    return image;
}

std::vector<float> read_with_gdal(const fs::path& path, int bands) {
    GDALAllRegister();
    GDALDatasetH file = GDALOpen(path.string().c_str(), GA_ReadOnly);
    const int columns = GDALGetRasterXSize(file);
    const int rows = GDALGetRasterYSize(file);
    std::vector<float> values(static_cast<std::size_t>(columns) * rows * bands);
    EXPECT_EQ(GDALDatasetRasterIO(file, GF_Read, 0, 0, columns, rows, values.data(), columns, rows,
                                  GDT_Float32, bands, nullptr, 4 * bands, 4 * bands * columns, 4),
              CE_None);
    GDALClose(file);
    return values;
}

TEST(Strips, JoinUpInEveryFormat) {
    const Scratch scratch;
    const RgbImage<float> image = tall_image();
    const io::Georeference map{{0, 1, 0, 0, 0, -1}};
    must(write_tiff(scratch / "picture.tif", image));
    must(io::write_as_tiff({scratch / "map.tif"}, io::strips_of(image), &map));
    EXPECT_TRUE(read_with_gdal(scratch / "picture.tif", 3) == image.channels);
    EXPECT_TRUE(read_with_gdal(scratch / "map.tif", 3) == image.channels);

    must(write_exr(scratch / "a.exr", image));
    const auto [columns, rows, rgba] = ExrPixels(scratch / "a.exr");
    ASSERT_EQ(std::pair(columns, rows), std::pair(image.width, image.height));
    RgbImage<std::uint8_t> bytes{columns, rows};
    for (std::size_t index = 0; index < image.channels.size(); ++index) {
        ASSERT_EQ(rgba[index / 3 * 4 + index % 3], image.channels[index]) << index;
        bytes.channels.push_back(static_cast<std::uint8_t>(index % 251));
    }
    must(write_png(scratch / "a.png", bytes));
    EXPECT_TRUE(std::ranges::equal(read_with_gdal(scratch / "a.png", 3), bytes.channels));
}

TEST(Strips, AnExportTallerThanOneHasEachRowInItsPlace) {
    const Scratch scratch;
    write_raster(scratch / "slope.tif", {.columns = 8,
                                         .rows = 1100,
                                         .value = [](int, int row, int) { return 100 + 0.5 * row; },
                                         .placement = std::array<double, 6>{5000, 1, 0, 9000, 0, -1}});
    const Scene scene = must(parse_scene("terrain.file = 'slope.tif'", scratch / "scene.toml"));
    World world = baked(scene);
    const Exported done = must(export_layer(world, &scene.terrain, {Layer::terrain, scratch / "a.png"}));
    ASSERT_EQ(done.height_range_m, (std::array{100.0, 650.0}));
    const std::vector<float> codes = read_with_gdal(scratch / "a.png", 1);
    for (int row = 0; row < 1100; ++row) {
        ASSERT_NEAR(codes.at(row * 8 + 3), 0.5 * row / 550 * 65535, 0.51) << row;
    }
}

TEST(Marks, AreVoidOnceGdalHasRewrittenOrUpdatedTheFile) {
    const Scratch scratch;
    const fs::path own = scratch / "own.tif";
    must(write_tiff(own, RgbImage<float>{1, 1, {1, 2, 3}}));
    must(io::check_output({own}));
    fs::copy_file(own, scratch / "moved.tif");
    must(io::check_output({scratch / "moved.tif"}));

    GDALDatasetH file = GDALOpen(own.string().c_str(), GA_Update);
    GDALClose(GDALCreateCopy(GDALGetDriverByName("GTiff"), (scratch / "copy.tif").string().c_str(), file,
                             FALSE, nullptr, nullptr, nullptr));
    ASSERT_EQ(GDALFillRaster(GDALGetRasterBand(file, 1), 7, 0), CE_None);
    GDALClose(file);
    EXPECT_TRUE(mentions(error_text(io::check_output({scratch / "copy.tif"})), "--force"));
    EXPECT_TRUE(mentions(error_text(io::check_output({own})), "has been changed"));
}

TEST(Marks, ASidecarVouchesOnlyForTheBytesThatItWasWrittenWith) {
    const Scratch scratch;
    const io::Output table{scratch / "props.csv"};
    const auto bytes = std::as_bytes(std::span("kind,x", 6));
    must(io::write_output(table, bytes));
    must(io::write_output(table, bytes));
    scratch.write("props.csv", "name,x");
    EXPECT_FALSE(io::write_output(table, bytes));
    EXPECT_EQ(read_file(table.path), "name,x");

    fs::remove(table.path);
    scratch.write(".props.csv.tarn-mark", "the user's");
    EXPECT_FALSE(io::write_output(table, bytes));
    EXPECT_EQ(read_file(scratch / ".props.csv.tarn-mark"), "the user's");
}

TEST(Outputs, AFileThatAppearsDuringTheWorkIsKept) {
    const Scratch scratch;
    const Result<void> written =
        io::write_output({scratch / "a.csv"}, [&](io::OutputDraft& draft) -> Result<void> {
            draft.append("Tarn's");
            scratch.write("a.csv", "the user's");
            return {};
        });
    EXPECT_FALSE(written);
    EXPECT_EQ(read_file(scratch / "a.csv"), "the user's");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / ""), {}), 1);
}

TEST(Outputs, ThePublicWritersReplaceWhatTheyAreToldTo) {
    const Scratch scratch;
    const fs::path path = scratch.write("a.png", "old");
    const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(path, owner_only);
    const fs::perms before = fs::status(path).permissions();
    must(write_png(path, {1, 1, {1, 2, 3}}));
    EXPECT_EQ(read_with_gdal(path, 3), (std::vector<float>{1, 2, 3}));
    EXPECT_EQ(fs::status(path).permissions(), before);
}

} // namespace
} // namespace tarn::test
