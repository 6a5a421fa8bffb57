#include "io/images/image_writers.hpp"

#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"

#include <cpl_conv.h>
#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <csetjmp>
#include <cstring>

namespace tarn::io {
namespace {

static_assert(std::endian::native == std::endian::little, "samples go into .r16 and OpenEXR as they are");

constexpr int deflate_level = 3; // higher levels take far longer, for little

using Bytes = std::span<const std::byte>;

/// Calls `take(top, count, samples)` from the top down.
template <class Take>
Result<void> for_each_strip(const Strips& image, const Take& take) {
    for (int top = 0; top < image.rows; top += strip_rows) {
        const int count = std::min(strip_rows, image.rows - top);
        TARN_ASSIGN(const Bytes samples, image.read(top, count));
        TARN_TRY(take(top, count, samples));
    }
    return {};
}

Error unencodable(const Output& output, std::string_view reason) {
    return {fmt::format("cannot be encoded: {}", reason), utf8(output.path)};
}

// PNG

class PngEncoder {
public:
    PngEncoder(const Output& output, OutputDraft& draft) : output_(output), draft_(draft) {
        if (info_ == nullptr) {
            png_destroy_write_struct(&png_, nullptr);
            throw std::bad_alloc();
        }
    }
    PngEncoder(const PngEncoder&) = delete;
    PngEncoder& operator=(const PngEncoder&) = delete;
    ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

    Result<void> begin(const Strips& image) {
        return run([&] {
            const int colours = image.bands == 1   ? PNG_COLOR_TYPE_GRAY
                                : image.bands == 3 ? PNG_COLOR_TYPE_RGB
                                                   : PNG_COLOR_TYPE_RGB_ALPHA;
            png_set_write_fn(png_, this, keep_bytes, [](png_structp) {});
            png_set_compression_level(png_, deflate_level);
            png_set_IHDR(png_, info_, image.columns, image.rows, image.type == SampleType::uint8 ? 8 : 16,
                         colours, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_write_info(png_, info_);
            png_set_swap(png_); // 16-bit samples are stored big-endian
        });
    }

    Result<void> add_rows(int count, Bytes samples) {
        return run([&] {
            for (std::size_t at = 0; at < samples.size(); at += samples.size() / count) {
                png_write_row(png_, reinterpret_cast<png_const_bytep>(&samples[at]));
            }
        });
    }

    /// The mark is the text of a last chunk.
    Result<void> end() {
        constexpr std::string_view keyword("Software\0", 9);
        const auto unsigned_bytes = [](std::string_view text) {
            return reinterpret_cast<png_const_bytep>(text.data());
        };
        TARN_TRY(run([&] {
            png_write_chunk_start(png_, unsigned_bytes("tEXt"),
                                  static_cast<png_uint_32>(keyword.size() + mark_length(output_.kind)));
            png_write_chunk_data(png_, unsigned_bytes(keyword), keyword.size());
        }));
        const std::string mark = draft_.take_mark();
        return run([&] {
            png_write_chunk_data(png_, unsigned_bytes(mark), mark.size());
            png_write_chunk_end(png_);
            png_write_end(png_, nullptr);
        });
    }

private:
    /// libpng fails by a long jump, so `calls` may hold nothing that has a destructor.
    template <class Calls>
    Result<void> run(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
            return unencodable(output_, failure_.data());
        }
        calls();
        draft_.append(encoded_);
        encoded_.clear();
        return {};
    }

    static void keep_bytes(png_structp png, png_bytep bytes, std::size_t count) {
        try {
            static_cast<PngEncoder*>(png_get_io_ptr(png))
                ->encoded_.append(reinterpret_cast<char*>(bytes), count);
            return;
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the jump must start outside it
        }
        png_error(png, "there is not enough memory");
    }

    static void fail(png_structp png, const char* reason) {
        auto& failure = static_cast<PngEncoder*>(png_get_error_ptr(png))->failure_;
        std::string_view(reason).copy(failure.data(), failure.size() - 1);
        png_longjmp(png, 1);
    }

    const Output& output_;
    OutputDraft& draft_;
    std::string encoded_;
    std::array<char, 200> failure_{};
    png_structp png_ =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {});
    png_infop info_ = png_create_info_struct(png_);
};

// TIFF

constexpr int tiff_tile_side = 256; // GDAL's default

GDALDataType gdal_type_of(const Strips& image) {
    return image.type == SampleType::float64 ? GDT_Float64 : GDT_Float32;
}

Dataset create_tiff(const std::string& name, const Strips& image, const Georeference* map) {
    const std::string level = fmt::format("ZLEVEL={}", deflate_level);
    std::vector<const char*> options{"PHOTOMETRIC=RGB", nullptr};
    if (map != nullptr) {
        options = {"TILED=YES",   "COMPRESS=DEFLATE", "PREDICTOR=3",
                   level.c_str(), "BIGTIFF=IF_SAFER", nullptr};
    }
    // GDAL's signatures lack const; it only reads what it is given.
    Dataset tiff(GDALCreate(GDALGetDriverByName("GTiff"), name.c_str(), image.columns, image.rows,
                            image.bands, gdal_type_of(image), const_cast<char**>(options.data())));
    if (tiff && map != nullptr) {
        GDALSetGeoTransform(tiff.get(), const_cast<double*>(map->affine.data()));
        GDALSetProjection(tiff.get(), map->crs.c_str());
        for (int number = 1; const BandLabel& label : map->bands) {
            GDALRasterBandH band = GDALGetRasterBand(tiff.get(), number++);
            GDALSetDescription(band, label.name);
            GDALSetRasterUnitType(band, label.unit);
            GDALSetRasterNoDataValue(band, NAN);
        }
    }
    return tiff;
}

/// A tile at a time, or the size of GDAL's cache would decide their order in the file.
bool add_tiff_rows(GDALDatasetH tiff, const Strips& image, int top, int count, Bytes samples) {
    const GSpacing sample_bytes = GDALGetDataTypeSizeBytes(gdal_type_of(image));
    const GSpacing pixel_bytes = sample_bytes * image.bands;
    const GSpacing row_bytes = pixel_bytes * image.columns;
    int block_columns = 0;
    int block_rows = 0;
    GDALGetBlockSize(GDALGetRasterBand(tiff, 1), &block_columns, &block_rows);
    bool written = true;
    for (int row = 0; row < count; row += tiff_tile_side) {
        for (int left = 0; written && left < image.columns; left += block_columns) {
            const int across = std::min(block_columns, image.columns - left);
            const int down = std::min(tiff_tile_side, count - row);
            auto* corner = const_cast<std::byte*>(&samples[row * row_bytes + left * pixel_bytes]);
            written = GDALDatasetRasterIOEx(tiff, GF_Write, left, top + row, across, down, corner, across,
                                            down, gdal_type_of(image), image.bands, nullptr, pixel_bytes,
                                            row_bytes, sample_bytes, nullptr) == CE_None;
            for (int band = 1; written && band <= image.bands; ++band) {
                written = GDALFlushRasterCache(GDALGetRasterBand(tiff, band)) == CE_None;
            }
        }
    }
    return written;
}

// OpenEXR, as one part of scan lines. tinyexr can encode only an image that is whole in memory.

constexpr int exr_block_rows = 16; // of ZIP compression

template <class... Numbers>
std::string packed(Numbers... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

/// In the alphabetical order that the format wants, which is that of the bands backwards.
std::string_view exr_channels(const Strips& image) {
    return image.bands == 1 ? "Y" : "BGR";
}

std::string exr_header(const Strips& image) {
    constexpr std::int32_t magic = 20000630;
    constexpr std::int32_t version = 2;
    constexpr std::int32_t float_samples = 2;
    constexpr std::uint8_t zip = 3;
    constexpr std::uint8_t increasing_y = 0;
    std::string channels;
    for (const char name : exr_channels(image)) {
        channels += packed(name, '\0', float_samples, 0, 1, 1); // then flags, and the steps in x and y
    }
    const std::string window = packed(0, 0, image.columns - 1, image.rows - 1);
    const std::array<std::string, 3> attributes[] = {{"channels", "chlist", channels + '\0'},
                                                     {"compression", "compression", packed(zip)},
                                                     {"dataWindow", "box2i", window},
                                                     {"displayWindow", "box2i", window},
                                                     {"lineOrder", "lineOrder", packed(increasing_y)},
                                                     {"pixelAspectRatio", "float", packed(1.0F)},
                                                     {"screenWindowCenter", "v2f", packed(0.0F, 0.0F)},
                                                     {"screenWindowWidth", "float", packed(1.0F)}};
    std::string header = packed(magic, version);
    for (const auto& [name, type, value] : attributes) {
        header +=
            fmt::format("{}{}{}{}{}", name, '\0', type, packed('\0', static_cast<int>(value.size())), value);
    }
    return header + '\0';
}

/// Each row holds one channel after another.
std::string exr_rows(const Strips& image, Bytes samples) {
    const std::size_t channels = exr_channels(image).size();
    const auto columns = static_cast<std::size_t>(image.columns);
    const std::size_t rows = samples.size() / sizeof(float) / image.bands / columns;
    std::string planar(rows * channels * columns * sizeof(float), '\0');
    for (std::size_t row = 0; row < rows; ++row) {
        for (int band = 0; band < image.bands; ++band) {
            const std::size_t first = (row * channels + channels - 1 - band) * columns;
            for (std::size_t column = 0; column < columns; ++column) {
                std::memcpy(&planar[(first + column) * sizeof(float)],
                            &samples[((row * columns + column) * image.bands + band) * sizeof(float)],
                            sizeof(float));
            }
        }
    }
    return planar;
}

/// The even bytes and then the odd, each as its step from the one before, deflated. Rows that would not
/// shrink are stored as they are.
std::string exr_zipped(std::string rows) {
    constexpr int no_step = 128;
    const std::size_t half = rows.size() / 2;
    std::string steps(rows.size(), '\0');
    for (std::size_t at = 0; at < half; ++at) {
        steps[at] = rows[2 * at];
        steps[half + at] = rows[2 * at + 1];
    }
    for (std::size_t at = steps.size() - 1; at > 0; --at) {
        steps[at] = static_cast<char>(steps[at] - steps[at - 1] + no_step);
    }
    std::string zipped(rows.size() - 1, '\0');
    std::size_t size = 0;
    if (CPLZLibDeflate(steps.data(), steps.size(), deflate_level, zipped.data(), zipped.size(), &size) ==
        nullptr) {
        return rows;
    }
    zipped.resize(size);
    return zipped;
}

template <class Channel>
Result<void> check_size(const std::filesystem::path& path, const RgbImage<Channel>& image) {
    if (image.width < 1 || image.height < 1 ||
        image.channels.size() != static_cast<std::size_t>(image.width) * image.height * 3) {
        return Error{
            fmt::format("the image is {} x {} with {} values; it needs pixels, and three values for each",
                        image.width, image.height, image.channels.size()),
            utf8(path)};
    }
    return {};
}

} // namespace

Result<void> write_as_png(const Output& output, const Strips& image) {
    return write_output(output, [&](OutputDraft& draft) -> Result<void> {
        PngEncoder png(output, draft);
        TARN_TRY(png.begin(image));
        TARN_TRY(
            for_each_strip(image, [&](int, int count, Bytes rows) { return png.add_rows(count, rows); }));
        return png.end();
    });
}

// A reader of TIFF or OpenEXR follows offsets, and never comes to the mark after the last block.

Result<void> write_as_tiff(const Output& output, const Strips& image, const Georeference* map) {
    return write_output(output, [&](OutputDraft& draft) -> Result<void> {
        GdalScope gdal;
        Dataset tiff = create_tiff(utf8(draft.handle()), image, map);
        if (!tiff) {
            return unencodable(output, gdal.take_failure());
        }
        TARN_TRY(for_each_strip(image, [&](int top, int count, Bytes rows) {
            return add_tiff_rows(tiff.get(), image, top, count, rows)
                       ? Result<void>{}
                       : unencodable(output, gdal.take_failure());
        }));
        tiff.reset();
        if (const std::string failure = gdal.take_failure(); !failure.empty()) {
            return unencodable(output, failure);
        }
        draft.append(draft.take_mark());
        return {};
    });
}

Result<void> write_as_exr(const Output& output, const Strips& image) {
    return write_output(output, [&](OutputDraft& draft) -> Result<void> {
        const GdalScope gdal;
        draft.append(exr_header(image));
        const std::uint64_t table = draft.size();
        std::vector<std::uint64_t> offsets((image.rows + exr_block_rows - 1) / exr_block_rows);
        draft.append(std::as_bytes(std::span(offsets)));
        TARN_TRY(for_each_strip(image, [&](int top, int count, Bytes rows) -> Result<void> {
            const std::size_t row_bytes = rows.size() / count;
            for (int row = 0; row < count; row += exr_block_rows) {
                const std::string block = exr_zipped(exr_rows(
                    image, rows.subspan(row * row_bytes, std::min(exr_block_rows, count - row) * row_bytes)));
                offsets[(top + row) / exr_block_rows] = draft.size();
                draft.append(packed(top + row, static_cast<int>(block.size())) + block);
            }
            return {};
        }));
        draft.overwrite(table, std::as_bytes(std::span(offsets)));
        draft.append(draft.take_mark());
        return {};
    });
}

Result<void> write_as_r16(const Output& output, const Strips& image) {
    return write_output(output, [&](OutputDraft& draft) {
        return for_each_strip(image, [&](int, int, Bytes rows) -> Result<void> {
            draft.append(rows);
            return {};
        });
    });
}

} // namespace tarn::io

namespace tarn {

Result<void> write_png(const std::filesystem::path& path, const RgbImage<std::uint8_t>& image) {
    TARN_TRY(io::check_size(path, image));
    return io::write_as_png({path, Replace::anything}, io::strips_of(image));
}

Result<void> write_exr(const std::filesystem::path& path, const RgbImage<float>& image) {
    TARN_TRY(io::check_size(path, image));
    return io::write_as_exr({path, Replace::anything}, io::strips_of(image));
}

Result<void> write_tiff(const std::filesystem::path& path, const RgbImage<float>& image) {
    TARN_TRY(io::check_size(path, image));
    return io::write_as_tiff({path, Replace::anything}, io::strips_of(image));
}

Result<void> write_tiff(const std::filesystem::path& path, const RgbImage<double>& image) {
    TARN_TRY(io::check_size(path, image));
    return io::write_as_tiff({path, Replace::anything}, io::strips_of(image));
}

} // namespace tarn
