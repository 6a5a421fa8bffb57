#include "io/fixtures.hpp"

#include <tarn/csv.hpp>

#include <tinyexr.h>

#include <cmath>

namespace tarn::test {
namespace {

Result<PointTable> points_from(const std::string& text, bool map_columns = false) {
    const Scratch scratch;
    return load_points(scratch.write("points.csv", text), map_columns);
}

std::vector<double> flattened(const PointTable& table) {
    std::vector<double> values;
    for (const Xz point : table.points) {
        values.insert(values.end(), {point.x, point.z});
    }
    return values;
}

std::string as_utf16(const std::string& ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : ascii) {
        bytes += {letter, '\0'};
    }
    return bytes;
}

TEST(Points, EveryWayOfSavingGivesTheSamePoints) {
    const std::string files[] = {
        "x,z\n1200.5,-3\n4,0.25\n",
        "\xEF\xBB\xBFX,Z\r\n1200.5,-3\r\n4,0.25",
        "x,z\r1200.5,-3\r4,0.25\r",
        as_utf16("x\tz\r\n1200.5\t-3\r\n4\t0.25\r\n"),
        "x;z\n1200,5;-3\n4;0,25\n",
        "x;z\n1.200,500;-3,000\n4,000;0,250\n",
        "x|z\n1\302\240200,5|\342\210\2223\n+4|2.5e-1\n", // a no-break space and a minus sign
        "x   z\n  1200.5  -3\n4 .25\n",
        "\"x\",\"z\"\n\"1,200.5\",\"-3\"\n\"4\",\"0,25\"\n",
        "Survey of x and z, spring\n\nsep=;\n X (m) ; z_m ;\n;;\n 1200.5 ; -3 ;\n\n4;0.25;\n;;\n",
        "note,z,x\n\"two\nlines, \"\"quoted\"\"\",-3,1200.5\n#2,0.25,4\n",
        "# x,z\n1200.5,-3\n# a remark\n# x,z\n4,0.25\n",
    };
    for (const std::string& text : files) {
        SCOPED_TRACE(text);
        const Result<PointTable> table = points_from(text);
        ASSERT_TRUE(table) << table.error().text();
        EXPECT_EQ(flattened(*table), (std::vector{1200.5, -3.0, 4.0, 0.25}));
        EXPECT_TRUE(table->heights_m.empty());
    }
}

TEST(Points, TheFileSettlesWhatAMarkBeforeThreeDigitsMeans) {
    EXPECT_EQ(flattened(must(points_from("x,z\n1.250,2\n"))), (std::vector{1.25, 2.0}));
    EXPECT_EQ(flattened(must(points_from("x;z\n1,250;2\n"))), (std::vector{1.25, 2.0}));
    EXPECT_EQ(flattened(must(points_from("x;z\n1.250;2,5\n"))), (std::vector{1250.0, 2.5}));
    EXPECT_EQ(flattened(must(points_from("x;z\n1,250;2.5\n"))), (std::vector{1250.0, 2.5}));
    EXPECT_TRUE(
        mentions(error_text(points_from("x\tz\n1,250\t2\n")), ":2: x: \"1,250\" could be 1250 or 1.25"));
}

TEST(Points, ReadsHeightsMapColumnsAndNumbersThatAreNotFinite) {
    EXPECT_EQ(must(points_from("x,y,z\n1,2,3\n4,5,6\n")).heights_m, (std::vector{2.0, 5.0}));
    EXPECT_EQ(flattened(must(points_from("Northing,Easting\n2,1\n", true))), (std::vector{1.0, 2.0}));
    EXPECT_EQ(flattened(must(points_from("x,z\n1,2\n", true))), (std::vector{1.0, 2.0}));
    EXPECT_TRUE(must(points_from("x,z\n")).points.empty());
    EXPECT_EQ(must(points_from("name,x,z\nSummit,1,2\nTotal Peak,3,4\n")).points.size(), 2U);
    const Xz point = must(points_from("x,z\nNaN,-inf\n")).points.at(0);
    EXPECT_TRUE(std::isnan(point.x));
    EXPECT_EQ(point.z, -INFINITY);
}

TEST(Points, ErrorsGiveTheLineAndTheCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "points.csv:1: has no header"},
        {"1,2\n3,4\n", "points.csv:1: has no header"},
        {"title\nx,y\n1,2\n", ":2: has columns x and y but no z"},
        {"easting,northing\n1,2\n", "add --map"},
        {"x,z,X\n1,2,3\n", ":1: x: names two columns"},
        {"x,z\r\n\r\n1,2\r\n3,4 m\r\n", ":4: z: is \"4 m\", must be a number"},
        {"x,z,note\n1,2,\"a\nb\"\n#N/A,4,c\n", ":4: x: is \"#N/A\""},
        {"x,z\n1.2.3,4\n", ":2: x: is \"1.2.3\""},
        {"x,z\n1\n", ":2: z: is empty"},
        {"name,x,z\nford,1,2\nweir,3,4\nTOTAL:,4,6\n",
         ":4: starts with \"TOTAL:\", so it sums up other rows"},
        {"x,z\n1,5,2,5\n", ":2: has 4 cells, but the header has 2"},
        {"x,z,note\n1,2,5\" pipe\n3,4,6\" pipe\n", ":2: has a stray quote"},
        {"x,z,note\n1,2,\"open\n3,4,shut\n", ":2: has a stray quote"},
        {std::string("x,z").append(10'000'001, '\n'), "limit of 10000000 lines; split it"},
        {std::string("PK\3\4\0\0", 6), "is not a text file"},
    };
    for (const auto& [text, expected] : cases) {
        EXPECT_TRUE(mentions(error_text(points_from(text)), expected));
    }
}

TEST(CsvText, FollowsRfc4180AndDisarmsFormulas) {
    EXPECT_EQ(csv_text("Storm Lake"), "Storm Lake");
    EXPECT_EQ(csv_text("a,\"b"), "\"a,\"\"b\"");
    EXPECT_EQ(csv_text("a\nb"), "\"a\nb\"");
    EXPECT_EQ(csv_text("=1+1"), "'=1+1");
    EXPECT_EQ(csv_text(" @a,b"), "\"' @a,b\"");
    EXPECT_EQ(csv_text(""), "");
}

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

TEST(WriteFile, ReplacesTheFileInsteadOfWritingIntoIt) {
    const Scratch scratch;
    std::filesystem::create_hard_link(scratch.write("world", "old contents"), scratch / "same file");
    must(write_file(scratch / "world", bytes_of("new")));
    EXPECT_EQ(read_file(scratch / "world"), "new");
    EXPECT_EQ(read_file(scratch / "same file"), "old contents");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 2);
}

TEST(WriteFile, WritesThroughASymbolicLink) {
    const Scratch scratch;
    std::filesystem::create_symlink(scratch.write("world", "old"), scratch / "link");
    must(write_file(scratch / "link", bytes_of("new")));
    EXPECT_EQ(read_file(scratch / "world"), "new");
}

TEST(WriteFile, AFailureSaysWhyAndLeavesTheOldFile) {
    const Scratch scratch;
    EXPECT_TRUE(
        mentions(error_text(write_file(scratch / "absent/world", bytes_of("a"))), "there is no folder"));
    EXPECT_TRUE(mentions(error_text(write_file(scratch / "", bytes_of("a"))), "is a folder"));
    const auto path = scratch.write("picture", "old");
    EXPECT_TRUE(mentions(error_text(write_png(path, {2, 2, {1, 2, 3}})), "three values for each"));
    EXPECT_TRUE(mentions(error_text(write_exr(path, {})), "needs pixels"));
    EXPECT_EQ(read_file(path), "old");
}

/// An image of 2 x 1 or 1 x 2 pixels, as GDAL reads it.
struct ReadBack {
    std::string driver;
    GDALDataType type;
    int width;
    std::vector<double> channels;
};

ReadBack read_back(const std::filesystem::path& path) {
    GDALAllRegister();
    GDALDatasetH dataset = GDALOpen(path.string().c_str(), GA_ReadOnly);
    ReadBack image{GDALGetDriverShortName(GDALGetDatasetDriver(dataset)),
                   GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)), GDALGetRasterXSize(dataset),
                   std::vector<double>(6)};
    const int height = 2 / image.width;
    EXPECT_EQ(GDALDatasetRasterIO(dataset, GF_Read, 0, 0, image.width, height, image.channels.data(),
                                  image.width, height, GDT_Float64, 3, nullptr, 24, 24 * image.width, 8),
              CE_None);
    GDALClose(dataset);
    return image;
}

TEST(Images, PngKeepsRowsAndChannelsInOrder) {
    const Scratch scratch;
    must(write_png(scratch / "a.png", {1, 2, {1, 2, 3, 4, 5, 255}}));
    const ReadBack image = read_back(scratch / "a.png");
    EXPECT_EQ(std::tuple(image.driver, image.type, image.width), std::tuple("PNG", GDT_Byte, 1));
    EXPECT_EQ(image.channels, (std::vector<double>{1, 2, 3, 4, 5, 255}));
}

TEST(Images, TiffKeepsEveryBitAndNan) {
    const Scratch scratch;
    must(write_tiff(scratch / "a.tif", RgbImage<double>{2, 1, {100000.000000001, -2, 3, 4, 5, NAN}}));
    const ReadBack doubles = read_back(scratch / "a.tif");
    EXPECT_EQ(std::tuple(doubles.driver, doubles.type, doubles.width), std::tuple("GTiff", GDT_Float64, 2));
    EXPECT_EQ(doubles.channels[0], 100000.000000001);
    EXPECT_TRUE(std::isnan(doubles.channels[5]));

    must(write_tiff(scratch / "a.tif", RgbImage<float>{2, 1, {NAN, 0.1F, 3, 4, 5, 6}}));
    const ReadBack floats = read_back(scratch / "a.tif");
    EXPECT_EQ(floats.type, GDT_Float32);
    EXPECT_EQ(floats.channels[1], 0.1F);
    EXPECT_TRUE(std::isnan(floats.channels[0]));
}

TEST(Images, ExrKeepsValuesPastHalfFloats) {
    const Scratch scratch;
    must(write_exr(scratch / "a.exr", {1, 2, {222208, 0.1F, 3, 4, 5, 6}}));
    float* rgba = nullptr;
    int width = 0;
    int height = 0;
    ASSERT_EQ(LoadEXR(&rgba, &width, &height, (scratch / "a.exr").string().c_str(), nullptr),
              TINYEXR_SUCCESS);
    ASSERT_EQ(std::pair(width, height), std::pair(1, 2));
    EXPECT_EQ(std::vector(rgba, rgba + 8), (std::vector<float>{222208, 0.1F, 3, 1, 4, 5, 6, 1}));
    std::free(rgba);
}

TEST(Images, SkiesAndTexturesLoadTopRowFirst) {
    const Scratch scratch;
    // RGBE: each byte is worth 2 to the power of (the fourth - 136).
    const auto radiance = scratch.write(
        "sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x40\x20\x81\x80\x80\x80\x93");
    EXPECT_EQ(must(load_hdr_image(radiance)).channels,
              (std::vector<float>{1, 0.5F, 0.25F, 262144, 262144, 262144}));
    must(write_exr(scratch / "sky.exr", {1, 2, {1, 2, 3, -1, NAN, INFINITY}}));
    EXPECT_EQ(must(load_hdr_image(scratch / "sky.exr")).channels, (std::vector<float>{1, 2, 3, 0, 0, 65504}));

    const auto grey = write_raster(scratch / "grey.png", {.type = GDT_Byte, .driver = "PNG"});
    EXPECT_EQ(must(load_rgba_image(grey)).pixels.at(2 * 4 + 1),
              (std::array<std::uint8_t, 4>{21, 21, 21, 255}));
    EXPECT_TRUE(mentions(error_text(load_hdr_image(grey)), "grey.png: is neither Radiance"));
    EXPECT_TRUE(mentions(error_text(load_rgba_image(radiance)), "sky.hdr: is not a whole PNG"));
}

} // namespace
} // namespace tarn::test
