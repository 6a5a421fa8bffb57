#include "io/gdal.hpp"

#include "io/files.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <mutex>

namespace tarn::io {
namespace {

constexpr std::pair<const char*, const char*> options[] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"}, // shuts /vsicurl and the cloud stores built on it
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},   // nothing is written beside an input
    {"CPL_VSIL_GZIP_SAVE_INFO", "NO"},          // or a file that has changed is read by its old index
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},           // a file is data, never a program
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE"},  // or a file cut short reads as grey
    {"GDAL_NUM_THREADS", "1"},                  // other threads would be outside this scope
    {"GTIFF_REPORT_COMPD_CS", "TRUE"},          // the vertical system holds the heights' unit
};

void CPL_STDCALL keep_first_failure(CPLErr severity, CPLErrorNum /*number*/, const char* message) {
    auto* failure = static_cast<std::string*>(CPLGetErrorHandlerUserData());
    if (severity >= CE_Failure && failure->empty()) {
        *failure = trimmed(message);
    }
}

/// A GeoJSON file may give its coordinate system as a link, which GDAL would follow.
CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* refused) {
    *static_cast<bool*>(refused) = true;
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("refused");
    return result;
}

} // namespace

GdalScope::GdalScope() {
    CPLPushErrorHandlerEx(keep_first_failure, &failure_);
    CPLHTTPPushFetchCallback(refuse_fetch, &refused_fetch_);
    for (const auto& [key, value] : options) {
        const char* old = CPLGetThreadLocalConfigOption(key, nullptr);
        host_options_.emplace_back(key, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
        CPLSetThreadLocalConfigOption(key, value);
    }
    static std::once_flag registered;
    std::call_once(registered, GDALAllRegister);
    OSRSetPROJEnableNetwork(FALSE); // GDAL has this switch only for the whole process
    failure_.clear();
}

GdalScope::~GdalScope() {
    for (const auto& [key, value] : host_options_) {
        CPLSetThreadLocalConfigOption(key, value ? value->c_str() : nullptr);
    }
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
}

MemoryFile::MemoryFile(std::string_view ending)
    : name_(fmt::format("/vsimem/tarn-{}{}", static_cast<const void*>(this), ending)) {}

MemoryFile::~MemoryFile() {
    VSIUnlink(name());
    VSIUnlink((name_ + ".aux.xml").c_str());
}

std::span<const std::byte> MemoryFile::bytes() const {
    vsi_l_offset size = 0;
    const GByte* start = VSIGetMemFileBuffer(name(), &size, FALSE);
    return std::as_bytes(std::span(start, static_cast<std::size_t>(size)));
}

Result<Dataset> open_dataset(GdalScope& gdal, const std::string& name, unsigned kind,
                             const char* const* drivers, const char* const* open_options) {
    gdal.take_failure();
    Dataset dataset(GDALOpenEx(name.c_str(), kind | GDAL_OF_READONLY, drivers, open_options, nullptr));
    const std::string failure = gdal.take_failure();
    if (gdal.refused_fetch()) {
        return Error{
            "links to a URL, and only local files are read; name its coordinate system by an EPSG code"};
    }
    if (!dataset && !failure.empty()) {
        return Error{fmt::format("cannot be read ({}); check that the file is whole", failure)};
    }
    return dataset;
}

std::string_view driver_of(GDALDatasetH dataset) {
    return GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
}

bool exists(const std::string& name) {
    VSIStatBufL status;
    return VSIStatExL(name.c_str(), &status, VSI_STAT_EXISTS_FLAG) == 0;
}

std::string crs_beside(const std::string& name) {
    constexpr std::string_view gzip = "/vsigzip/";
    const std::string plain =
        name.starts_with(gzip) ? name.substr(gzip.size(), name.rfind('.') - gzip.size()) : name;
    if (exists(CPLResetExtension(plain.c_str(), "shp"))) { // it is the shapefile's, which reads it itself
        return {};
    }
    for (const char* ending : {"prj", "PRJ"}) {
        if (const std::string sidecar = CPLResetExtension(plain.c_str(), ending); exists(sidecar)) {
            const Owned<char**, CSLDestroy> lines(CSLLoad(sidecar.c_str()));
            const Crs crs(OSRNewSpatialReference(nullptr));
            return lines && OSRImportFromESRI(crs.get(), lines.get()) == OGRERR_NONE ? wkt_of(crs.get()) : "";
        }
    }
    return {};
}

std::string wkt_of_epsg(int code) {
    const Crs crs(OSRNewSpatialReference(nullptr));
    OSRImportFromEPSG(crs.get(), code);
    return wkt_of(crs.get());
}

Dataset wrap_samples(void* samples, int columns, int rows, int bands, GDALDataType type) {
    Dataset dataset(GDALCreate(GDALGetDriverByName("MEM"), "", columns, rows, 0, type, nullptr));
    const std::ptrdiff_t size = GDALGetDataTypeSizeBytes(type);
    for (int band = 0; dataset && band < bands; ++band) {
        std::string start =
            fmt::format("DATAPOINTER={}", static_cast<void*>(static_cast<std::byte*>(samples) + band * size));
        std::string pixel_step = fmt::format("PIXELOFFSET={}", size * bands);
        std::string row_step = fmt::format("LINEOFFSET={}", size * bands * columns);
        std::array<char*, 4> layout{start.data(), pixel_step.data(), row_step.data(), nullptr};
        if (GDALAddBand(dataset.get(), type, layout.data()) != CE_None) {
            return nullptr;
        }
    }
    return dataset;
}

Crs crs_from_wkt(const std::string& wkt) {
    Crs crs(wkt.empty() ? nullptr : OSRNewSpatialReference(wkt.c_str()));
    if (crs) {
        if (OSRGetAxesCount(crs.get()) > 2) {
            OSRDemoteTo2D(crs.get(), nullptr);
        }
        OSRSetAxisMappingStrategy(crs.get(), OAMS_TRADITIONAL_GIS_ORDER);
    }
    return crs;
}

std::string wkt_of(OGRSpatialReferenceH crs) {
    if (crs == nullptr) {
        return {};
    }
    constexpr const char* format[] = {"FORMAT=WKT2_2018", nullptr};
    char* text = nullptr;
    OSRExportToWktEx(crs, &text, format);
    const Owned<char*, VSIFree> owner(text);
    return text != nullptr ? text : "";
}

void transform(const Transformation& transformation, std::span<Xz> points) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    for (Xz& point : points) {
        const bool moved = std::isfinite(point.x + point.z) &&
                           OCTTransform(transformation.get(), 1, &point.x, &point.z, nullptr) != 0;
        if (!moved || !std::isfinite(point.x + point.z)) {
            point = {nan, nan};
        }
    }
}

} // namespace tarn::io
