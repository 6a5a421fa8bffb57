// Image writers. Each encodes in memory, and leaves the disk to `write_file`.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>
#include <tinyexr.h>

#include <cstdlib>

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
                                GDALDataType type, const char* driver_name,
                                std::vector<const char*> options) {
    return io::without_exceptions(path, [&]() -> Result<void> {
        TARN_TRY(check_size(path, image));
        io::GdalScope gdal;
        const io::MemoryFile encoded;
        options.push_back(nullptr);
        // GDAL's signatures lack const; it only reads the samples and the options.
        const io::Dataset samples = io::wrap_samples(const_cast<Channel*>(image.channels.data()), image.width,
                                                     image.height, channel_count, type);
        io::Dataset copy(GDALCreateCopy(GDALGetDriverByName(driver_name), encoded.name(), samples.get(), TRUE,
                                        const_cast<char**>(options.data()), nullptr, nullptr));
        const bool created = copy != nullptr;
        copy.reset();
        if (const std::string failure = gdal.take_failure(); !created || !failure.empty()) {
            return Error{"cannot be encoded: " + failure, io::utf8(path)};
        }
        return write_file(path, encoded.bytes());
    });
}

Result<void> write_through_tinyexr(const std::filesystem::path& path, const RgbImage<float>& image) {
    TARN_TRY(check_size(path, image));
    const std::size_t pixels = image.channels.size() / channel_count;
    std::vector<float> planes(image.channels.size());
    std::array<unsigned char*, channel_count> plane_starts{};
    std::array<EXRChannelInfo, channel_count> channels{};
    for (std::size_t plane = 0; plane < channel_count; ++plane) {
        channels[plane].name[0] = "BGR"[plane]; // OpenEXR stores channels in alphabetical order
        plane_starts[plane] = reinterpret_cast<unsigned char*>(&planes[plane * pixels]);
        for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
            planes[plane * pixels + pixel] = image.channels[pixel * channel_count + 2 - plane];
        }
    }

    std::array<int, channel_count> types{};
    types.fill(TINYEXR_PIXELTYPE_FLOAT);
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = channel_count;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage planar;
    InitEXRImage(&planar);
    planar.num_channels = channel_count;
    planar.images = plane_starts.data();
    planar.width = image.width;
    planar.height = image.height;

    unsigned char* encoded = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&planar, &header, &encoded, nullptr);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(encoded, std::free);
    if (size == 0) {
        return Error{"cannot be encoded as OpenEXR", io::utf8(path)};
    }
    return write_file(path, std::as_bytes(std::span(encoded, size)));
}

} // namespace

Result<void> write_png(const std::filesystem::path& path, const RgbImage<std::uint8_t>& image) {
    return write_through_gdal(path, image, GDT_Byte, "PNG", {"ZLEVEL=3"});
}

Result<void> write_exr(const std::filesystem::path& path, const RgbImage<float>& image) {
    return io::without_exceptions(path, [&] { return write_through_tinyexr(path, image); });
}

Result<void> write_tiff(const std::filesystem::path& path, const RgbImage<float>& image) {
    return write_through_gdal(path, image, GDT_Float32, "GTiff", {"PHOTOMETRIC=RGB"});
}

Result<void> write_tiff(const std::filesystem::path& path, const RgbImage<double>& image) {
    return write_through_gdal(path, image, GDT_Float64, "GTiff", {"PHOTOMETRIC=RGB"});
}

} // namespace tarn
