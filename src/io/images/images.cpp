// Image readers. Whatever order a file stores its pixels in, they come out by rows from the top left.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"
#include "io/images/image_files.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>
#include <stb_image.h>
#include <tinyexr.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace tarn {
namespace {

constexpr int channel_count = 3;

Result<void> check_sides(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1 || width > max_image_side || height > max_image_side) {
        return Error{fmt::format("is {} x {} pixels, and a side must be from 1 to {}; resize it", width,
                                 height, max_image_side)};
    }
    return {};
}

const unsigned char* start_of(std::span<const std::byte> bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

int length_of(std::span<const std::byte> bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}

Error unreadable_image() {
    return {"cannot be decoded; check that the file is whole"};
}

std::string_view text_of(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Half of a Radiance file's resolution line, such as "-Y 512". Its X runs to the right, and its Y up.
struct RadianceAxis {
    std::string name{};
    int count = 0;

    [[nodiscard]] bool is(char letter) const {
        return name == std::string{'+', letter} || name == std::string{'-', letter};
    }

    /// The column, or the row from the top, of the pixel that is stored at `index` along this axis.
    [[nodiscard]] std::size_t place_of(int index) const {
        return name == "+X" || name == "-Y" ? index : count - 1 - index;
    }
};

Result<RgbImage<float>> decode_radiance(std::span<const std::byte> bytes) {
    const std::string_view text = text_of(bytes);
    const std::size_t blank_line = text.find("\n\n");
    const std::size_t line_end =
        blank_line == std::string::npos ? blank_line : text.find('\n', blank_line + 2);
    if (line_end == std::string::npos) {
        return unreadable_image();
    }
    RadianceAxis lines;
    RadianceAxis along;
    std::istringstream(std::string(text.substr(blank_line, line_end - blank_line))) >> lines.name >>
        lines.count >> along.name >> along.count;
    const bool by_rows = lines.is('Y') && along.is('X');
    if (!by_rows && !(lines.is('X') && along.is('Y'))) {
        return unreadable_image();
    }
    RgbImage<float> image{by_rows ? along.count : lines.count, by_rows ? lines.count : along.count};
    TARN_TRY(check_sides(image.width, image.height));

    // stb takes only the usual order, so it is told that, and gives the pixels as they are stored.
    const std::string usual = fmt::format("{}\n\n-Y {} +X {}{}", text.substr(0, blank_line), lines.count,
                                          along.count, text.substr(line_end));
    const auto usual_bytes = std::as_bytes(std::span(usual));
    const io::Owned<float*, stbi_image_free> values(stbi_loadf_from_memory(
        start_of(usual_bytes), length_of(usual_bytes), &along.count, &lines.count, nullptr, channel_count));
    if (!values) {
        return unreadable_image();
    }
    image.channels.resize(static_cast<std::size_t>(image.width) * image.height * channel_count);
    const float* stored = values.get();
    for (int line = 0; line < lines.count; ++line) {
        const std::size_t first = lines.place_of(line) * (by_rows ? image.width : 1);
        for (int index = 0; index < along.count; ++index, stored += channel_count) {
            const std::size_t pixel = first + along.place_of(index) * (by_rows ? 1 : image.width);
            std::copy_n(stored, channel_count, &image.channels[pixel * channel_count]);
        }
    }
    return image;
}

/// An OpenEXR file that claims increasing Y. The line order only says how blocks are stored, and each names
/// its own rows, but tinyexr would turn the image, or each of its tiles, over for any other.
std::string with_increasing_lines(std::span<const std::byte> bytes) {
    using namespace std::string_view_literals;
    constexpr std::string_view attribute = "lineOrder\0lineOrder\0\1\0\0\0"sv; // name, type and size
    std::string file(text_of(bytes));
    if (const std::size_t at = file.find(attribute); at != std::string::npos) {
        file[at + attribute.size()] = '\0';
    }
    return file;
}

Result<RgbImage<float>> decode_exr(std::span<const std::byte> bytes) {
    EXRVersion version{};
    EXRHeader header;
    InitEXRHeader(&header);
    const io::Owned<EXRHeader*, FreeEXRHeader> header_owner(&header);
    if (ParseEXRVersionFromMemory(&version, start_of(bytes), bytes.size()) != TINYEXR_SUCCESS) {
        return Error{"is neither Radiance .hdr nor OpenEXR; convert it to one of them"};
    }
    if (ParseEXRHeaderFromMemory(&header, &version, start_of(bytes), bytes.size(), nullptr) !=
        TINYEXR_SUCCESS) {
        return Error{"cannot be decoded; check that it is whole, and save it with ZIP or PIZ compression"};
    }
    const EXRBox2i& window = header.data_window;
    TARN_TRY(check_sides(std::int64_t{window.max_x} - window.min_x + 1,
                         std::int64_t{window.max_y} - window.min_y + 1));
    const std::string reordered = header.line_order != 0 ? with_increasing_lines(bytes) : "";
    bytes = reordered.empty() ? bytes : std::as_bytes(std::span(reordered));
    RgbImage<float> image;
    float* rgba = nullptr;
    if (LoadEXRFromMemory(&rgba, &image.width, &image.height, start_of(bytes), bytes.size(), nullptr) !=
        TINYEXR_SUCCESS) {
        return unreadable_image();
    }
    const std::unique_ptr<float, decltype(&std::free)> owner(rgba, std::free);
    image.channels.resize(static_cast<std::size_t>(image.width) * image.height * channel_count);
    for (std::size_t index = 0; index < image.channels.size(); ++index) {
        constexpr float largest_half = 65504; // a sun saved as half floats overflows to infinity
        const float value = rgba[index / channel_count * 4 + index % channel_count];
        image.channels[index] = value > 0 ? (std::isinf(value) ? largest_half : value) : 0;
    }
    return image;
}

Result<RgbImage<float>> decode_hdr(std::span<const std::byte> bytes) {
    return stbi_is_hdr_from_memory(start_of(bytes), length_of(bytes)) != 0 ? decode_radiance(bytes)
                                                                           : decode_exr(bytes);
}

/// stb heeds whether a TGA starts at the top or the bottom, but not whether it starts at the right.
bool is_tga_from_the_right(std::span<const std::byte> bytes) {
    constexpr std::size_t palette_type_at = 1; // 0 or 1, which no other format has here
    constexpr std::size_t descriptor_at = 17;
    constexpr std::byte right_to_left{0x10};
    return bytes.size() > descriptor_at && bytes[palette_type_at] <= std::byte{1} &&
           (bytes[descriptor_at] & right_to_left) == right_to_left;
}

template <class Image>
Result<Image> load_image(const std::filesystem::path& path,
                         Result<Image> (*decode)(std::span<const std::byte>)) {
    return io::without_exceptions(path, [&]() -> Result<Image> {
        TARN_TRY(io::local_file(path));
        TARN_ASSIGN(const std::string bytes, io::read_bytes(path));
        Result<Image> image = decode(std::as_bytes(std::span(bytes)));
        return image ? std::move(image) : Error{image.error().message, io::utf8(path)};
    });
}

} // namespace

Result<RgbaImage> io::decode_rgba(std::span<const std::byte> bytes) {
    RgbaImage image;
    if (stbi_is_hdr_from_memory(start_of(bytes), length_of(bytes)) != 0 ||
        stbi_info_from_memory(start_of(bytes), length_of(bytes), &image.width, &image.height, nullptr) == 0) {
        return Error{"is not a whole PNG, JPEG, TGA or BMP; convert it to one of them"};
    }
    TARN_TRY(check_sides(image.width, std::abs(std::int64_t{image.height}))); // a top-down BMP's is negative
    const Owned<stbi_uc*, stbi_image_free> values(stbi_load_from_memory(
        start_of(bytes), length_of(bytes), &image.width, &image.height, nullptr, STBI_rgb_alpha));
    if (!values) {
        return unreadable_image();
    }
    image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    std::memcpy(image.pixels.data(), values.get(), std::span(image.pixels).size_bytes());
    if (is_tga_from_the_right(bytes)) {
        for (auto row = image.pixels.begin(); row != image.pixels.end(); row += image.width) {
            std::reverse(row, row + image.width);
        }
    }
    return image;
}

Result<RgbImage<float>> load_hdr_image(const std::filesystem::path& path) {
    return load_image(path, decode_hdr);
}

Result<RgbaImage> load_rgba_image(const std::filesystem::path& path) {
    return load_image(path, io::decode_rgba);
}

} // namespace tarn
