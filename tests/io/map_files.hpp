// Map files in any format, made by GDAL from a GeoJSON file.
#pragma once

#include "io/fixtures.hpp"

#include <fmt/core.h>
#include <gdal_utils.h>

#include <algorithm>

namespace tarn::test {

class MapFiles : public SceneFiles {
protected:
    /// Each feature is its properties and its geometry.
    void write_geojson(const std::vector<std::pair<std::string, std::string>>& features,
                       const std::string& crs = "") {
        std::string list;
        for (const auto& [properties, geometry] : features) {
            list += fmt::format(R"({}{{"type": "Feature", "properties": {{{}}}, "geometry": {{{}}}}})",
                                list.empty() ? "" : ",", properties, geometry);
        }
        scratch.write("water.geojson",
                      fmt::format(R"({{"type": "FeatureCollection", {} "features": [{}]}})", crs, list));
    }

    void translate(const std::string& name, std::vector<std::string> options) {
        std::vector<char*> arguments(options.size() + 1);
        std::ranges::transform(options, arguments.begin(), [](std::string& option) { return option.data(); });
        GDALDatasetH from = GDALOpenEx((scratch / "water.geojson").string().c_str(), GDAL_OF_VECTOR, nullptr,
                                       nullptr, nullptr);
        GDALVectorTranslateOptions* parsed = GDALVectorTranslateOptionsNew(arguments.data(), nullptr);
        GDALClose(GDALVectorTranslate((scratch / name).string().c_str(), nullptr, 1, &from, parsed, nullptr));
        GDALVectorTranslateOptionsFree(parsed);
        GDALClose(from);
    }
};

inline const std::string in_utm = R"("crs": {"type": "name", "properties": {"name": "EPSG:32631"}},)";

} // namespace tarn::test
