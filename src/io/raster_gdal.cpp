// Height grids in the formats that GDAL reads.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"
#include "io/raster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace tarn::io {
namespace {

/// The bands that make up the heights.
struct Bands {
    GDALRasterBandH first = nullptr;
    GDALRasterBandH green = nullptr; // with blue, in an RGB file
    GDALRasterBandH blue = nullptr;
    GDALRasterBandH alpha = nullptr;
    GDALColorTableH palette = nullptr;
    double white = 0;
    std::optional<float> no_data{};
};

double white_of(GDALRasterBandH band) {
    const GDALDataType type = GDALGetRasterDataType(band);
    if (type != GDT_Byte && type != GDT_UInt16) {
        return 0;
    }
    const char* bits = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    return std::exp2(bits != nullptr ? std::strtod(bits, nullptr) : GDALGetDataTypeSizeBits(type)) - 1;
}

Bands find_bands(GDALDatasetH dataset) {
    Bands bands{.first = GDALGetRasterBand(dataset, 1)};
    bands.white = white_of(bands.first);
    const int count = GDALGetRasterCount(dataset);
    const GDALColorInterp role = GDALGetRasterColorInterpretation(bands.first);
    if (count >= 3 && (role == GCI_RedBand || bands.white > 0)) {
        bands.green = GDALGetRasterBand(dataset, 2);
        bands.blue = GDALGetRasterBand(dataset, 3);
    } else if (role == GCI_PaletteIndex) {
        bands.palette = GDALGetRasterColorTable(bands.first);
    }
    if (bands.palette != nullptr) {
        bands.white = 255;
    }
    if (GDALRasterBandH last = GDALGetRasterBand(dataset, count);
        count > 1 && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand) {
        bands.alpha = last;
    }
    int has_no_data = 0;
    const double no_data = GDALGetRasterNoDataValue(bands.first, &has_no_data);
    if (has_no_data != 0 && std::abs(no_data) <= std::numeric_limits<float>::max()) {
        bands.no_data = static_cast<float>(no_data);
    }
    return bands;
}

/// Values that programs write for "no data", often without saying so.
bool is_customary_void(float value) {
    return !(std::abs(value) < 1e30F) || value == -9999 || value == -99999 || value == -32767 ||
           value == -32768;
}

/// Reads one row into `out`, as grey with NaN in voids. GDAL's mask bands are not asked for, because it
/// looks for them in other files with every driver it has.
Result<void> read_row(GdalScope& gdal, const std::filesystem::path& path, const Bands& bands, int row,
                      std::span<float> out) {
    const int columns = static_cast<int>(out.size());
    std::vector<float> green(bands.green != nullptr ? columns : 0);
    std::vector<float> blue(green.size());
    std::vector<float> alpha(bands.alpha != nullptr ? columns : 0);
    const auto read = [&](GDALRasterBandH band, std::span<float> into) {
        return band == nullptr || GDALRasterIO(band, GF_Read, 0, row, columns, 1, into.data(), columns, 1,
                                               GDT_Float32, 0, 0) == CE_None;
    };
    if (!read(bands.first, out) || !read(bands.green, green) || !read(bands.blue, blue) ||
        !read(bands.alpha, alpha)) {
        return Error{fmt::format("cannot be read ({}); check that the file is whole", gdal.take_failure()),
                     utf8(path)};
    }

    for (int column = 0; column < columns; ++column) {
        float& value = out[column];
        if (value == bands.no_data || (!alpha.empty() && alpha[column] == 0)) {
            value = void_height;
        } else if (bands.palette != nullptr) {
            const GDALColorEntry* colour = GDALGetColorEntry(bands.palette, static_cast<int>(value));
            if (colour == nullptr || !is_grey(colour->c1, colour->c2, colour->c3, bands.white)) {
                return colour_refusal(path);
            }
            value = colour->c2;
        } else if (!green.empty() && !is_grey(value, green[column], blue[column], bands.white)) {
            return colour_refusal(path);
        }
    }
    return {};
}

std::string unit_of(GDALRasterBandH band, OGRSpatialReferenceH crs) {
    std::string unit = GDALGetRasterUnitType(band);
    if (unit.empty() && crs != nullptr && OSRIsVertical(crs) != 0) {
        char* name = nullptr;
        OSRGetTargetLinearUnits(crs, "VERT_CS", &name);
        unit = name != nullptr ? name : "";
    }
    return unit;
}

} // namespace

Result<Raster> read_gdal_raster(const std::filesystem::path& path, TerrainMemory memory) {
    GdalScope gdal;
    TARN_ASSIGN(const Dataset dataset, open_raster(gdal, path));
    if (GDALGetRasterCount(dataset.get()) == 0) {
        return Error{"holds several grids or none; save the heights alone with gdal_translate", utf8(path)};
    }
    Raster raster{.columns = GDALGetRasterXSize(dataset.get()), .rows = GDALGetRasterYSize(dataset.get())};
    if (const auto size = check_raster_size(raster.columns, raster.rows); !size) {
        return Error{size.error().message, utf8(path)};
    }

    const Bands bands = find_bands(dataset.get());
    const double scale = GDALGetRasterScale(bands.first, nullptr);
    const double offset = GDALGetRasterOffset(bands.first, nullptr);
    const bool scaled = scale != 1 || offset != 0;
    raster.white = scaled ? 0 : bands.white;

    // Some drivers report the identity for a file that has no place on a map.
    constexpr std::array<double, 6> identity{0, 1, 0, 0, 0, 1};
    if (std::array<double, 6> affine{};
        GDALGetGeoTransform(dataset.get(), affine.data()) == CE_None && affine != identity) {
        raster.placement = std::bit_cast<GeoTransform>(affine);
        raster.crs = wkt_of(GDALGetSpatialRef(dataset.get()));
    }
    raster.unit = unit_of(bands.first, GDALGetSpatialRef(dataset.get()));

    // GDAL would otherwise cache a second copy of the grid.
    constexpr int rows_between_flushes = 512;
    TARN_TRY(collect_rows(raster, memory, [&](int row, std::span<float> values) -> Result<void> {
        TARN_TRY(read_row(gdal, path, bands, row, values));
        for (float& value : values) {
            // Scaled integers use their whole range.
            value = !scaled && is_customary_void(value) ? void_height
                                                        : static_cast<float>(offset + scale * value);
        }
        if ((row + 1) % rows_between_flushes == 0) {
            GDALFlushCache(dataset.get());
        }
        return {};
    }));
    return raster;
}

} // namespace tarn::io
