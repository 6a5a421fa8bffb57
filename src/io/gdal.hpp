// GDAL kept silent and off the network, and owners for its handles.
#pragma once

#include <tarn/result.hpp>
#include <tarn/vectors.hpp>

#include <gdal.h>
#include <ogr_srs_api.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tarn::io {

template <auto release>
struct Releaser {
    template <class T>
    void operator()(T* handle) const {
        release(handle);
    }
};
template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<release>>;

using Dataset = Owned<GDALDatasetH, GDALClose>;
using Crs = Owned<OGRSpatialReferenceH, OSRRelease>;
using Transformation = Owned<OGRCoordinateTransformationH, OCTDestroyCoordinateTransformation>;

/// While one lives, GDAL on this thread prints nothing and fetches nothing. Every use of GDAL is inside one.
class GdalScope {
public:
    GdalScope();
    GdalScope(const GdalScope&) = delete;
    GdalScope& operator=(const GdalScope&) = delete;
    ~GdalScope();

    /// GDAL's first complaint since the last call; empty if it had none.
    std::string take_failure() { return std::exchange(failure_, {}); }

    /// Whether a file has asked for a URL.
    [[nodiscard]] bool refused_fetch() const { return refused_fetch_; }

private:
    std::string failure_;
    bool refused_fetch_ = false;
    std::vector<std::pair<const char*, std::optional<std::string>>> host_options_;
};

/// A file that only this process's GDAL can see, gone with this object.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view ending = "");
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();

    [[nodiscard]] const char* name() const { return name_.c_str(); }
    [[nodiscard]] std::span<const std::byte> bytes() const;

private:
    std::string name_;
};

/// Opens a local file with one of `drivers`. Null if none knows its format. The error holds only a message.
Result<Dataset> open_dataset(GdalScope& gdal, const std::string& name, unsigned kind,
                             const char* const* drivers, const char* const* open_options = nullptr);

std::string_view driver_of(GDALDatasetH dataset);

/// Whether GDAL finds a file of this name, which may be in an archive.
bool exists(const std::string& name);

/// The WKT of the .prj beside a file, which many formats have and few drivers read. Empty without one.
std::string crs_beside(const std::string& name);

std::string wkt_of_epsg(int code);

/// A dataset over the caller's samples, with the bands of a pixel side by side. Null on failure.
Dataset wrap_samples(void* samples, int columns, int rows, int bands, GDALDataType type);

/// The horizontal part of a system, with easting or longitude first. Null if the text is empty or not WKT.
Crs crs_from_wkt(const std::string& wkt);

/// Empty for null.
std::string wkt_of(OGRSpatialReferenceH crs);

/// Moves (easting, northing), held in x and z, to the other system. A point that has no place there is NaN.
void transform(const Transformation& transformation, std::span<Xz> points);

} // namespace tarn::io
