// Height grids in the formats that GDAL reads.
#include "io/gdal.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/rasters/raster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <regex>

namespace tarn::io {
namespace {

/// The bands that make up the heights.
struct Bands {
    GDALRasterBandH first = nullptr;
    GDALRasterBandH green = nullptr; // with blue, in an RGB file
    GDALRasterBandH blue = nullptr;
    GDALRasterBandH alpha = nullptr;
    GDALRasterBandH mask = nullptr;
    GDALColorTableH palette = nullptr;
    bool signed_bytes = false; // which GDAL before 3.7 reads as unsigned
    std::optional<HeightEncoding> encoding{};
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

Bands find_bands(GDALDatasetH dataset, std::optional<HeightEncoding> encoding) {
    Bands bands{.first = GDALGetRasterBand(dataset, 1), .encoding = encoding};
    const char* pixel_type = GDALGetMetadataItem(bands.first, "PIXELTYPE", "IMAGE_STRUCTURE");
    bands.signed_bytes = pixel_type != nullptr && std::string_view(pixel_type) == "SIGNEDBYTE";
    bands.white = bands.signed_bytes ? 0 : white_of(bands.first);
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
    if (const int flags = GDALGetMaskFlags(bands.first);
        (flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA) {
        bands.mask = GDALGetMaskBand(bands.first);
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

/// By Mapzen's and Mapbox's definitions, in metres.
float unpacked(HeightEncoding encoding, double red, double green, double blue) {
    const double number = (red * 256 + green) * 256 + blue;
    return static_cast<float>(encoding == HeightEncoding::terrarium ? number / 256 - 32768
                                                                    : (number - 100'000) / 10);
}

/// Reads one row into `out`, as grey with NaN in voids.
Result<void> read_row(GdalScope& gdal, const Bands& bands, int row, std::span<float> out) {
    const int columns = static_cast<int>(out.size());
    std::vector<float> green(bands.green != nullptr ? columns : 0);
    std::vector<float> blue(green.size());
    std::vector<float> alpha(bands.alpha != nullptr ? columns : 0);
    std::vector<float> mask(bands.mask != nullptr ? columns : 0);
    const auto read = [&](GDALRasterBandH band, std::span<float> into) {
        return band == nullptr || GDALRasterIO(band, GF_Read, 0, row, columns, 1, into.data(), columns, 1,
                                               GDT_Float32, 0, 0) == CE_None;
    };
    if (!read(bands.first, out) || !read(bands.green, green) || !read(bands.blue, blue) ||
        !read(bands.alpha, alpha) || !read(bands.mask, mask)) {
        return Error{fmt::format("cannot be read ({}); check that the file is whole", gdal.take_failure())};
    }

    for (int column = 0; column < columns; ++column) {
        float& value = out[column];
        const float stored = value;
        value -= bands.signed_bytes && value > 127 ? 256 : 0;
        std::array rgb{value, green.empty() ? value : green[column], blue.empty() ? value : blue[column]};
        const bool marked = (value == bands.no_data || stored == bands.no_data) &&
                            (!bands.encoding || (rgb[1] == value && rgb[2] == value));
        if (marked || (!alpha.empty() && alpha[column] == 0) || (!mask.empty() && mask[column] == 0)) {
            value = void_height;
            continue;
        }
        if (bands.palette != nullptr) {
            const GDALColorEntry* colour = GDALGetColorEntry(bands.palette, static_cast<int>(value));
            if (colour == nullptr) {
                return colour_refusal();
            }
            rgb = {static_cast<float>(colour->c1), static_cast<float>(colour->c2),
                   static_cast<float>(colour->c3)};
            value = rgb[1];
        }
        if (bands.encoding) {
            value = unpacked(*bands.encoding, rgb[0], rgb[1], rgb[2]);
        } else if (!is_grey(rgb[0], rgb[1], rgb[2], bands.white)) {
            return colour_refusal();
        }
    }
    return {};
}

/// A BAG holds heights even where it names a system of depths.
bool holds_depths(GDALDatasetH dataset) {
    OGRAxisOrientation direction = OAO_Other;
    if (OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset); crs != nullptr && OSRIsVertical(crs) != 0) {
        OSRGetAxis(crs, "VERT_CS", 0, &direction);
    }
    const char* positive =
        GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "positive", nullptr); // netCDF's
    return (direction == OAO_Down && driver_of(dataset) != "BAG") ||
           (positive != nullptr && lower_case(positive) == "down");
}

/// A web map's tile is placed by its path, ZOOM/COLUMN/ROW, in Web Mercator.
void place_web_tile(const InputFile& input, Raster& raster) {
    constexpr double half_world_m = std::numbers::pi * 6378137;
    static const std::regex pattern(R"(.*/([12]?\d)/(\d{1,9})/(\d{1,9})(@2x)?\.\w+)");
    if (std::smatch parts; std::regex_match(input.name, parts, pattern)) {
        const double tiles = std::exp2(std::stoi(parts[1]));
        const double tile_m = 2 * half_world_m / tiles;
        if (std::stod(parts[2]) < tiles && std::stod(parts[3]) < tiles) {
            raster.placement = {std::stod(parts[2]) * tile_m - half_world_m,
                                tile_m / raster.columns,
                                0,
                                half_world_m - std::stod(parts[3]) * tile_m,
                                0,
                                -tile_m / raster.rows};
            raster.crs = wkt_of_epsg(3857);
        }
    }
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

Raster describe_raster(GDALDatasetH dataset, const InputFile& input, const TerrainFile& keys) {
    Raster raster{.columns = GDALGetRasterXSize(dataset), .rows = GDALGetRasterYSize(dataset)};
    // Some drivers report the identity for a file that has no place on a map.
    constexpr std::array<double, 6> identity{0, 1, 0, 0, 0, 1};
    if (std::array<double, 6> affine{};
        GDALGetGeoTransform(dataset, affine.data()) == CE_None && affine != identity) {
        raster.placement = std::bit_cast<GeoTransform>(affine);
        OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset);
        raster.crs = crs != nullptr ? wkt_of(crs) : crs_beside(input.name);
    } else if (keys.encoding) {
        place_web_tile(input, raster);
    }
    return raster;
}

Result<Raster> read_gdal_raster(GdalScope& gdal, GDALDatasetH dataset, const InputFile& input,
                                const TerrainFile& keys) {
    if (GDALGetRasterCount(dataset) == 0) {
        return Error{"holds several grids or none; save the heights alone with gdal_translate"};
    }
    Raster raster = describe_raster(dataset, input, keys);
    TARN_TRY(check_raster_size(raster.columns, raster.rows));

    const Bands bands = find_bands(dataset, keys.encoding);
    if (keys.encoding && (bands.white != 255 || (bands.green == nullptr && bands.palette == nullptr))) {
        return Error{"is not an 8-bit colour picture, so it holds no packed heights; remove encoding"};
    }
    if (keys.encoding && driver_of(dataset) == "JPEG") {
        return Error{"is a JPEG, whose compression has spoilt the packed heights; use the PNG"};
    }
    const double scale = GDALGetRasterScale(bands.first, nullptr);
    const double offset = GDALGetRasterOffset(bands.first, nullptr);
    const bool scaled = scale != 1 || offset != 0;
    const double upwards = holds_depths(dataset) ? -1 : 1;
    raster.white = scaled || keys.encoding || upwards < 0 ? 0 : bands.white;
    raster.unit = keys.encoding ? "m" : unit_of(bands.first, GDALGetSpatialRef(dataset));

    // GDAL would otherwise cache a second copy of the grid.
    constexpr int rows_between_flushes = 512;
    const auto next_row = [&](int row, std::span<float> values) -> Result<void> {
        TARN_TRY(read_row(gdal, bands, row, values));
        for (float& value : values) {
            // Scaled integers use their whole range.
            value = !scaled && is_customary_void(value)
                        ? void_height
                        : static_cast<float>(upwards * (offset + scale * value));
        }
        if ((row + 1) % rows_between_flushes == 0) {
            GDALFlushCache(dataset);
        }
        return {};
    };
    TARN_TRY(collect_rows(raster, keys.memory, next_row));
    return raster;
}

} // namespace tarn::io
