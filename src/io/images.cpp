// Image readers and writers. Each writer encodes in memory, and leaves the disk to `write_file`.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"
#include "io/image_files.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>
#include <stb_image.h>
#include <tinyexr.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace tarn {
namespace {

constexpr int channel_count = 3;

template <class Channel>
Result<void> check_size(const std::filesystem::path& path, const RgbImage<Channel>& image) {
    if (image.width < 1 || image.height < 1 ||
        image.channels.size() != static_cast<std::size_t>(image.width) * image.height * channel_count) {
        return Error{
            fmt::format("the image is {} x {} with {} values; it needs pixels, and three values for each",
                        image.width, image.height, image.channels.size()),
            io::utf8(path)};
    }
    return {};
}

template <class Channel>
Result<void> write_through_gdal(const std::filesystem::path& path, const RgbImage<Channel>& image,
                                GDALDataType type, const char* driver, const char* option) {
    return io::without_exceptions(path, [&]() -> Result<void> {
        TARN_TRY(check_size(path, image));
        return io::write_with_gdal(
            path, {image.channels.data(), image.width, image.height, channel_count, type}, driver, {option});
    });
}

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

Result<RgbImage<float>> decode_radiance(std::span<const std::byte> bytes) {
    RgbImage<float> image;
    if (stbi_info_from_memory(start_of(bytes), length_of(bytes), &image.width, &image.height, nullptr) == 0) {
        return unreadable_image();
    }
    TARN_TRY(check_sides(image.width, image.height));
    const io::Owned<float*, stbi_image_free> values(stbi_loadf_from_memory(
        start_of(bytes), length_of(bytes), &image.width, &image.height, nullptr, channel_count));
    if (!values) {
        return unreadable_image();
    }
    image.channels.assign(values.get(), values.get() + static_cast<std::size_t>(image.width) * image.height *
                                                           channel_count);
    return image;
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

Result<void> io::write_with_gdal(const std::filesystem::path& path, const Samples& samples,
                                 const char* driver, std::vector<const char*> options,
                                 const std::function<void(GDALDatasetH)>& describe) {
    GdalScope gdal;
    const MemoryFile encoded;
    options.push_back(nullptr);
    // GDAL's signatures lack const; it only reads the samples and the options.
    const Dataset source = wrap_samples(const_cast<void*>(samples.values), samples.columns, samples.rows,
                                        samples.bands, samples.type);
    if (source && describe) {
        describe(source.get());
    }
    Dataset copy(GDALCreateCopy(GDALGetDriverByName(driver), encoded.name(), source.get(), TRUE,
                                const_cast<char**>(options.data()), nullptr, nullptr));
    const bool created = copy != nullptr;
    copy.reset();
    if (const std::string failure = gdal.take_failure(); !created || !failure.empty()) {
        return Error{"cannot be encoded: " + failure, utf8(path)};
    }
    return write_file(path, encoded.bytes());
}

Result<void> io::write_with_tinyexr(const std::filesystem::path& path, const Samples& samples) {
    const std::string_view names = samples.bands == 1 ? "Y" : "BGR"; // OpenEXR wants alphabetical order
    const std::size_t pixels = static_cast<std::size_t>(samples.columns) * samples.rows;
    const auto* values = static_cast<const float*>(samples.values);
    std::vector<float> planes(pixels * names.size());
    std::array<unsigned char*, channel_count> plane_starts{};
    std::array<EXRChannelInfo, channel_count> channels{};
    for (std::size_t plane = 0; plane < names.size(); ++plane) {
        channels[plane].name[0] = names[plane];
        plane_starts[plane] = reinterpret_cast<unsigned char*>(&planes[plane * pixels]);
        const auto band = static_cast<int>(names.size() - 1 - plane);
        for (std::size_t pixel = 0; band < samples.bands && pixel < pixels; ++pixel) {
            planes[plane * pixels + pixel] = values[pixel * samples.bands + band];
        }
    }

    std::array<int, channel_count> types{};
    types.fill(TINYEXR_PIXELTYPE_FLOAT);
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = static_cast<int>(names.size());
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage planar;
    InitEXRImage(&planar);
    planar.num_channels = header.num_channels;
    planar.images = plane_starts.data();
    planar.width = samples.columns;
    planar.height = samples.rows;

    unsigned char* encoded = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&planar, &header, &encoded, nullptr);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(encoded, std::free);
    if (size == 0) {
        return Error{"cannot be encoded as OpenEXR", utf8(path)};
    }
    return write_file(path, std::as_bytes(std::span(encoded, size)));
}

Result<RgbaImage> io::decode_rgba(std::span<const std::byte> bytes) {
    RgbaImage image;
    if (stbi_is_hdr_from_memory(start_of(bytes), length_of(bytes)) != 0 ||
        stbi_info_from_memory(start_of(bytes), length_of(bytes), &image.width, &image.height, nullptr) == 0) {
        return Error{"is not a whole PNG, JPEG, TGA or BMP; convert it to one of them"};
    }
    TARN_TRY(check_sides(image.width, image.height));
    const Owned<stbi_uc*, stbi_image_free> values(stbi_load_from_memory(
        start_of(bytes), length_of(bytes), &image.width, &image.height, nullptr, STBI_rgb_alpha));
    if (!values) {
        return unreadable_image();
    }
    image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    std::memcpy(image.pixels.data(), values.get(), std::span(image.pixels).size_bytes());
    return image;
}

Result<RgbImage<float>> load_hdr_image(const std::filesystem::path& path) {
    return load_image(path, decode_hdr);
}

Result<RgbaImage> load_rgba_image(const std::filesystem::path& path) {
    return load_image(path, io::decode_rgba);
}

Result<void> write_png(const std::filesystem::path& path, const RgbImage<std::uint8_t>& image) {
    return write_through_gdal(path, image, GDT_Byte, "PNG", "ZLEVEL=3");
}

Result<void> write_exr(const std::filesystem::path& path, const RgbImage<float>& image) {
    return io::without_exceptions(path, [&]() -> Result<void> {
        TARN_TRY(check_size(path, image));
        return io::write_with_tinyexr(path,
                                      {image.channels.data(), image.width, image.height, channel_count});
    });
}

Result<void> write_tiff(const std::filesystem::path& path, const RgbImage<float>& image) {
    return write_through_gdal(path, image, GDT_Float32, "GTiff", "PHOTOMETRIC=RGB");
}

Result<void> write_tiff(const std::filesystem::path& path, const RgbImage<double>& image) {
    return write_through_gdal(path, image, GDT_Float64, "GTiff", "PHOTOMETRIC=RGB");
}

} // namespace tarn
