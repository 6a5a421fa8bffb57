#include "io/vectors/map_layers.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <regex>

namespace tarn::io {
namespace {

// Left out: web services, databases, and formats that name other datasets.
constexpr const char* map_drivers[] = {"ESRI Shapefile",
                                       "GeoJSON",
                                       "GeoJSONSeq",
                                       "TopoJSON",
                                       "ESRIJSON",
                                       "GPKG",
                                       "FlatGeobuf",
                                       "LIBKML",
                                       "KML",
                                       "GPX",
                                       "OSM",
                                       "OpenFileGDB",
                                       "GML",
                                       "DXF",
                                       "CSV",
                                       "MapInfo File",
                                       nullptr};

// Among other files, only these are looked at.
constexpr std::string_view map_endings[] = {".csv",  ".dxf", ".fgb",  ".geojson", ".geojsonl", ".gml",
                                            ".gpkg", ".gpx", ".json", ".kml",     ".mif",      ".osm",
                                            ".pbf",  ".shp", ".tab",  ".topojson"};

/// Which ways are areas, and which tags become attributes. The others are in `other_tags`.
constexpr std::string_view osm_settings =
    R"(closed_ways_are_polygons=natural,landuse,leisure,building,waterway=riverbank
[points]
[lines]
osm_id=yes
attributes=name,waterway,natural,water,landuse,width,depth,ele,tunnel,intermittent
[multipolygons]
osm_id=yes
attributes=name,waterway,natural,water,landuse,width,depth,ele,tunnel,intermittent
[multilinestrings]
[other_relations]
)";

/// From the header on, which is the first line with a cell that is named for shapes, and with no empty rows.
std::string table_of_shapes(const std::string& text) {
    static const std::regex shapes_name(
        R"((^|[,;|\t])[ "]*(wkt\w*|\w*wkt|geom|geometry|the_geom|shape|geo)[ "]*($|[,;|\t]))",
        std::regex::icase);
    constexpr std::size_t longest_header = 10'000;
    std::string table;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::string line = text.substr(start, end - start);
        start = end + 1;
        if (table.empty() ? line.size() < longest_header && std::regex_search(line, shapes_name)
                          : line.find_first_not_of(" \t,;|") != std::string::npos) {
            table.append(line).push_back('\n');
        }
    }
    return table;
}

} // namespace

const char* MapLayers::keep_in_memory(std::string text, std::string_view ending) {
    std::string& kept = texts_.emplace_back(std::move(text));
    const char* name = files_.emplace_back(ending).name();
    VSIFCloseL(VSIFileFromMemBuffer(name, reinterpret_cast<GByte*>(kept.data()), kept.size(), FALSE));
    return name;
}

Result<Dataset> MapLayers::open_one(GdalScope& gdal, const InputFile& input) {
    std::string name = input.name;
    const std::string ending = input.ending();
    if (ending == ".csv" || ending == ".tsv" || ending == ".txt") {
        TARN_ASSIGN(const std::string bytes, read_whole(input));
        const Result<std::string> text = decode_text(bytes, {}, "save it as UTF-8 text");
        if (!text) {
            return text.error();
        }
        if (std::string table = table_of_shapes(*text); !table.empty()) {
            name = keep_in_memory(std::move(table), ".csv");
        } else if (input.asked_for && ending != ".txt") {
            return Error{"holds no lines or polygons; a table needs a header, and a column WKT of them"};
        }
    }
    const std::string osm = std::string("@CONFIG_FILE=") + keep_in_memory(std::string(osm_settings), ".ini");
    // With @, the drivers that do not know an option ignore it.
    const char* options[] = {"@NATIVE_DATA=YES", // GeoJSON, to check its spelling
                             "@WRITE_GFS=NO",
                             "@DOWNLOAD_SCHEMA=NO", // GML
                             "@AUTODETECT_TYPE=YES",
                             "@AUTODETECT_SIZE_LIMIT=0",
                             "@KEEP_GEOM_COLUMNS=NO", // CSV
                             "@GEOM_POSSIBLE_NAMES=wkt*,*wkt,geom,geometry,the_geom,shape,geo",
                             osm.c_str(),
                             nullptr};
    return open_dataset(gdal, name, GDAL_OF_VECTOR, map_drivers, options);
}

Result<void> MapLayers::open(GdalScope& gdal, const std::filesystem::path& path) {
    TARN_ASSIGN(std::vector<InputFile> inputs, files_within(gdal, path));
    for (InputFile& input : inputs) {
        if (input.shown.filename() ==
            "a00000001.gdbtable") { // a File Geodatabase is the folder round its catalogue
            input.name = CPLGetPath(input.name.c_str());
        } else if (!input.asked_for && std::ranges::count(map_endings, input.ending()) == 0) {
            continue;
        }
        Result<Dataset> dataset = open_one(gdal, input);
        if (!dataset) {
            return Error{(input.asked_for ? "" : utf8(input.shown.filename()) + " ") +
                         dataset.error().message};
        }
        for (int index = 0; *dataset && index < GDALDatasetGetLayerCount(dataset->get()); ++index) {
            OGRLayerH layer = GDALDatasetGetLayer(dataset->get(), index);
            const std::string crs = wkt_of(OGR_L_GetSpatialRef(layer));
            layers_.push_back(
                {dataset->get(), layer,
                 driver_of(dataset->get()) == "CSV" ? utf8(input.shown.stem()) : OGR_L_GetName(layer),
                 crs.empty() ? crs_beside(input.name) : crs});
        }
        if (*dataset) {
            datasets_.push_back(*std::move(dataset));
        }
    }
    if (datasets_.empty()) {
        return Error{"is not in a format that Tarn reads; convert it to GeoPackage, GeoJSON or a shapefile "
                     "with ogr2ogr"};
    }
    return {};
}

} // namespace tarn::io
