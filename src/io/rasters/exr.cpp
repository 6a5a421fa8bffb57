// Height grids in OpenEXR.
#include "core/try.hpp"
#include "io/rasters/raster.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>
#include <tinyexr.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

struct ExrFile {
    EXRHeader header{};
    EXRImage image{};
    const char* failure = nullptr;

    ExrFile() = default;
    ExrFile(const ExrFile&) = delete;
    ExrFile& operator=(const ExrFile&) = delete;
    ~ExrFile() {
        FreeEXRImage(&image);
        FreeEXRHeader(&header);
        FreeEXRErrorMessage(failure);
    }

    [[nodiscard]] int find_channel(std::string_view name) const {
        for (int channel = 0; channel < header.num_channels; ++channel) {
            if (name == header.channels[channel].name) {
                return channel;
            }
        }
        return -1;
    }

    [[nodiscard]] std::vector<float> plane(int channel) const {
        std::vector<float> values(static_cast<std::size_t>(image.width) * image.height, void_height);
        const auto copy = [&](const unsigned char* block, std::int64_t left, std::int64_t top, int width,
                              int height) {
            if (left < 0 || top < 0 || left >= image.width) {
                return;
            }
            for (std::int64_t row = 0; row < height && top + row < image.height; ++row) {
                std::copy_n(reinterpret_cast<const float*>(block) + row * width,
                            std::min<std::int64_t>(width, image.width - left),
                            &values[(top + row) * image.width + left]);
            }
        };
        if (image.images != nullptr) {
            copy(image.images[channel], 0, 0, image.width, image.height);
        }
        for (const EXRTile& tile : std::span(image.tiles, image.num_tiles)) {
            copy(tile.images[channel], std::int64_t{tile.offset_x} * header.tile_size_x,
                 std::int64_t{tile.offset_y} * header.tile_size_y, header.tile_size_x, header.tile_size_y);
        }
        return values;
    }
};

Result<void> decode(const InputFile& input, ExrFile& exr) {
    TARN_ASSIGN(const std::string contents, read_whole(input));
    const auto* bytes = reinterpret_cast<const unsigned char*>(contents.data());
    const auto refusal = [&](const char* fallback) {
        const std::string_view reason = exr.failure != nullptr ? exr.failure : fallback;
        return Error{fmt::format(
            "cannot be read ({}); save it as a single OpenEXR image of floats, with ZIP compression",
            reason.substr(0, reason.find('\n')))};
    };
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, bytes, contents.size()) != TINYEXR_SUCCESS) {
        return refusal("it is not OpenEXR");
    }
    if (version.multipart != 0 || version.non_image != 0) {
        return refusal("it is deep or has several parts");
    }
    if (ParseEXRHeaderFromMemory(&exr.header, &version, bytes, contents.size(), &exr.failure) !=
        TINYEXR_SUCCESS) {
        return refusal("its header is damaged");
    }
    const EXRBox2i& window = exr.header.data_window;
    if (const auto size =
            check_raster_size(1.0 + window.max_x - window.min_x, 1.0 + window.max_y - window.min_y);
        !size) {
        return size.error();
    }
    for (int channel = 0; channel < exr.header.num_channels; ++channel) {
        if (exr.header.pixel_types[channel] == TINYEXR_PIXELTYPE_UINT) {
            return refusal("it holds integers");
        }
        exr.header.requested_pixel_types[channel] = TINYEXR_PIXELTYPE_FLOAT;
    }
    // The line order only says how blocks are stored, but tinyexr would turn the image over for it.
    exr.header.line_order = 0;
    if (LoadEXRImageFromMemory(&exr.image, &exr.header, bytes, contents.size(), &exr.failure) !=
        TINYEXR_SUCCESS) {
        exr.image = {}; // tinyexr frees a failed image on some paths and keeps the pointers
        return refusal("its pixels are damaged");
    }
    return {};
}

} // namespace

Result<Raster> read_exr(const InputFile& input) {
    ExrFile exr;
    TARN_TRY(decode(input, exr));
    int heights = exr.header.num_channels == 1 ? 0 : -1;
    for (const char* name : {"Y", "R", "Z"}) {
        heights = heights < 0 ? exr.find_channel(name) : heights;
    }
    if (heights < 0) {
        return Error{"has no channel Y, R or Z; save the heights as its only channel"};
    }
    Raster raster{.columns = exr.image.width, .rows = exr.image.height, .values = exr.plane(heights)};

    if (heights == exr.find_channel("R") && exr.find_channel("G") >= 0 && exr.find_channel("B") >= 0) {
        const std::vector<float> green = exr.plane(exr.find_channel("G"));
        const std::vector<float> blue = exr.plane(exr.find_channel("B"));
        bool grey = true;
        bool red_only = true; // as game engines export heights
        for (std::size_t index = 0; index < green.size(); ++index) {
            grey = grey && is_grey(raster.values[index], green[index], blue[index], 0);
            red_only = red_only && green[index] == 0 && blue[index] == 0;
        }
        if (!grey && !red_only) {
            return colour_refusal();
        }
    }
    survey(raster, raster.values);
    return raster;
}

} // namespace tarn::io
