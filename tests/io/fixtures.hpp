// Small map files, written by GDAL itself.
#pragma once

#include "support/support.hpp"

#include <tarn/io.hpp>

#include <gdal.h>
#include <ogr_srs_api.h>

#include <functional>

namespace tarn::test {

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "\"" << part << "\" is not in \"" << text << "\"";
}

inline std::string joined(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += line + "\n";
    }
    return text;
}

struct RasterFixture {
    int columns = 4;
    int rows = 3;
    std::function<double(int column, int row, int band)> value = [](int column, int row, int) {
        return 10.0 * row + column;
    };
    int bands = 1;
    GDALDataType type = GDT_Float32;
    const char* driver = "GTiff";
    std::optional<std::array<double, 6>> placement{}; // GDAL's geotransform
    const char* crs = nullptr;
    std::function<void(GDALRasterBandH)> describe_band{};
};

inline std::filesystem::path write_raster(const std::filesystem::path& path, RasterFixture raster) {
    GDALAllRegister();
    GDALDatasetH memory = GDALCreate(GDALGetDriverByName("MEM"), "", raster.columns, raster.rows,
                                     raster.bands, raster.type, nullptr);
    std::vector<double> values;
    for (int band = 0; band < raster.bands; ++band) {
        for (int index = 0; index < raster.columns * raster.rows; ++index) {
            values.push_back(raster.value(index % raster.columns, index / raster.columns, band));
        }
    }
    EXPECT_EQ(GDALDatasetRasterIO(memory, GF_Write, 0, 0, raster.columns, raster.rows, values.data(),
                                  raster.columns, raster.rows, GDT_Float64, raster.bands, nullptr, 0, 0, 0),
              CE_None);
    if (raster.placement) {
        GDALSetGeoTransform(memory, raster.placement->data());
    }
    if (raster.crs != nullptr) {
        OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
        OSRSetFromUserInput(crs, raster.crs);
        OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
        GDALSetSpatialRef(memory, crs);
        OSRRelease(crs);
    }
    if (raster.describe_band) {
        raster.describe_band(GDALGetRasterBand(memory, 1));
    }
    GDALClose(GDALCreateCopy(GDALGetDriverByName(raster.driver), path.string().c_str(), memory, FALSE,
                             nullptr, nullptr, nullptr));
    GDALClose(memory);
    return path;
}

} // namespace tarn::test
