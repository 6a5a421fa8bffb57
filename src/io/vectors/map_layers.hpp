// The layers of a map file, or of the map files in a folder or an archive.
#pragma once

#include "io/archives.hpp"

#include <ogr_api.h>

#include <list>

namespace tarn::io {

struct MapLayer {
    GDALDatasetH dataset = nullptr;
    OGRLayerH layer = nullptr;
    std::string name{};
    std::string crs{}; // WKT, or empty
};

class MapLayers {
public:
    /// Errors hold only a message.
    Result<void> open(GdalScope& gdal, const std::filesystem::path& path);

    [[nodiscard]] std::span<const MapLayer> all() const { return layers_; }

private:
    Result<Dataset> open_one(GdalScope& gdal, const InputFile& input);
    const char* keep_in_memory(std::string text, std::string_view ending);

    std::list<std::string> texts_;
    std::list<MemoryFile> files_; // over those texts
    std::vector<Dataset> datasets_;
    std::vector<MapLayer> layers_;
};

} // namespace tarn::io
