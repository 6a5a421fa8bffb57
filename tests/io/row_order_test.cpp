// Images come out by rows from the top left, in whatever order a file stores them. Each file here is put
// together from its format's specification.
#include "support/support.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

namespace tarn::test {
namespace {

// The picture is   1 2 3
//                  4 5 6
const std::vector<int> picture{1, 2, 3, 4, 5, 6};

template <class... Numbers>
std::string packed(Numbers... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

std::vector<int> reds_of_sky(const std::string& file) {
    const Scratch scratch;
    const RgbImage<float> image = must(load_hdr_image(scratch.write("sky", file)));
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(3, 2));
    std::vector<int> reds;
    for (std::size_t at = 0; at < image.channels.size(); at += 3) {
        reds.push_back(static_cast<int>(image.channels[at]));
    }
    return reds;
}

std::vector<int> reds_of_texture(const std::string& file) {
    const Scratch scratch;
    std::vector<int> reds;
    for (const auto& pixel : must(load_rgba_image(scratch.write("texture", file))).pixels) {
        reds.push_back(pixel[0]);
    }
    return reds;
}

TEST(RowOrder, RadianceHasEightOrientations) {
    const std::pair<const char*, std::string> cases[] = {
        {"-Y 2 +X 3", "123456"}, {"-Y 2 -X 3", "321654"}, {"+Y 2 +X 3", "456123"}, {"+Y 2 -X 3", "654321"},
        {"+X 3 -Y 2", "142536"}, {"+X 3 +Y 2", "415263"}, {"-X 3 -Y 2", "362514"}, {"-X 3 +Y 2", "635241"}};
    for (const auto& [resolution, stored] : cases) {
        std::string file = fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{}\n", resolution);
        for (const char digit : stored) {
            file += packed(static_cast<char>(16 * (digit - '0')), '\0', '\0', '\x84'); // in sixteenths
        }
        EXPECT_EQ(reds_of_sky(file), picture) << resolution;
    }
}

/// Uncompressed, with one channel of floats. `blocks` are from the top, and so is the table of their offsets.
std::string exr_file(char line_order, bool tiled, const std::vector<std::string>& blocks) {
    const auto attribute = [](const char* name, const char* type, const std::string& value) {
        return std::string(name) + '\0' + type + '\0' + packed(static_cast<int>(value.size())) + value;
    };
    std::string file = packed(20000630, tiled ? 0x202 : 2) +
                       attribute("channels", "chlist", packed('Y', '\0', 2, 0, 1, 1, '\0')) +
                       attribute("compression", "compression", packed('\0')) +
                       attribute("dataWindow", "box2i", packed(0, 0, 2, 1)) +
                       attribute("displayWindow", "box2i", packed(0, 0, 2, 1)) +
                       attribute("lineOrder", "lineOrder", packed(line_order)) +
                       attribute("pixelAspectRatio", "float", packed(1.0F)) +
                       attribute("screenWindowCenter", "v2f", packed(0.0F, 0.0F)) +
                       attribute("screenWindowWidth", "float", packed(1.0F)) +
                       (tiled ? attribute("tiles", "tiledesc", packed(3, 2, '\0')) : "") + '\0';
    const std::uint64_t first = file.size() + sizeof(std::uint64_t) * blocks.size();
    std::string stored;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const std::size_t place = line_order == 0 ? index : blocks.size() - 1 - index;
        file += packed(first + place * blocks[index].size());
        stored += blocks[place];
    }
    return file + stored;
}

TEST(RowOrder, OpenExrsLineOrderDoesNotTurnThePictureOver) {
    const std::string top = packed(1.0F, 2.0F, 3.0F);
    const std::string bottom = packed(4.0F, 5.0F, 6.0F);
    for (const char order : {'\0', '\1'}) { // increasing and decreasing
        EXPECT_EQ(reds_of_sky(exr_file(order, false, {packed(0, 12) + top, packed(1, 12) + bottom})),
                  picture);
    }
    const std::string tile = packed(0, 0, 0, 0, 24) + top + bottom;
    for (const char order : {'\0', '\1', '\2'}) { // tiles may be in random order too
        EXPECT_EQ(reds_of_sky(exr_file(order, true, {tile})), picture);
    }
}

/// Blue, green and red for each digit, and 0 for a space.
std::string bgr_of(std::string_view digits) {
    std::string bytes;
    for (const char digit : digits) {
        bytes += packed('\0', '\0', static_cast<char>(digit == ' ' ? 0 : digit - '0'));
    }
    return bytes;
}

TEST(RowOrder, TgaStartsAtAnyCorner) {
    const std::pair<char, const char*> cases[] = {
        {0x00, "456123"}, {0x10, "654321"}, {0x20, "123456"}, {0x30, "321654"}};
    for (const auto& [descriptor, stored] : cases) {
        const std::string header = packed('\0', '\0', '\2') + std::string(9, '\0') +
                                   packed(std::int16_t{3}, std::int16_t{2}, char{24}, descriptor);
        EXPECT_EQ(reds_of_texture(header + bgr_of(stored)), picture) << stored;
    }
}

TEST(RowOrder, BmpStartsAtTheTopIfItsHeightIsNegative) {
    for (const auto& [height, stored] :
         {std::pair(2, "456 123 "), std::pair(-2, "123 456 ")}) { // rows of 12 bytes
        const std::string header =
            "BM" + packed(78, 0, 54, 40, 3, height, std::int16_t{1}, std::int16_t{24}, 0, 24, 0, 0, 0, 0);
        EXPECT_EQ(reds_of_texture(header + bgr_of(stored)), picture) << height;
    }
}

} // namespace
} // namespace tarn::test
