// Image writers. Each asks for a strip of rows at a time, so no image need be in memory whole.
#pragma once

#include "io/exports/outputs.hpp"

#include <tarn/io.hpp>

namespace tarn::io {

/// A whole number of GeoTIFF tiles and of OpenEXR blocks.
inline constexpr int strip_rows = 512;

enum class SampleType : std::uint8_t { uint8, uint16, float32, float64 };

template <class Sample>
inline constexpr SampleType sample_type = sizeof(Sample) == 1   ? SampleType::uint8
                                          : sizeof(Sample) == 2 ? SampleType::uint16
                                          : sizeof(Sample) == 4 ? SampleType::float32
                                                                : SampleType::float64;

struct Strips {
    int columns = 0;
    int rows = 0;
    int bands = 1;
    SampleType type = SampleType::float32;

    /// The samples of `count` rows from `top` down, with the bands of a pixel side by side. They last until
    /// the next call.
    std::function<Result<std::span<const std::byte>>(int top, int count)> read{};
};

/// The image must outlive them.
template <class Channel>
Strips strips_of(const RgbImage<Channel>& image) {
    const std::size_t row = std::size_t{3} * image.width;
    return {image.width, image.height, 3, sample_type<Channel>, [&image, row](int top, int count) {
                return std::as_bytes(std::span(image.channels).subspan(top * row, count * row));
            }};
}

struct BandLabel {
    const char* name;
    const char* unit;
};

struct Georeference {
    std::array<double, 6> affine{}; // GDAL's geotransform
    std::string crs{};              // WKT, or empty
    std::vector<BandLabel> bands{};
};

/// Grey, RGB or RGBA, of 8 or 16 bits.
Result<void> write_as_png(const Output& output, const Strips& image);

/// Of floats: a picture in RGB, or with `map` a tiled and compressed GeoTIFF whose no-data is NaN.
Result<void> write_as_tiff(const Output& output, const Strips& image, const Georeference* map = nullptr);

/// Of 32-bit floats. One band becomes the channel Y; two or three become R, G and B, with 0 for a missing
/// blue.
Result<void> write_as_exr(const Output& output, const Strips& image);

/// Of 16 bits, little-endian, with no header.
Result<void> write_as_r16(const Output& output, const Strips& image);

} // namespace tarn::io
