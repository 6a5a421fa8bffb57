// GDAL opens a VRT's sources, and the masks and overviews beside a file, with every driver that it has. Some
// of those connect to servers, so each such file is first opened here with the drivers that cannot.
#include "io/rasters/open.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tarn::io {
namespace {

// Left out: web services, databases, and formats that name other datasets.
constexpr const char* grid_drivers[] = {
    "GTiff",       "PNG",     "JPEG",           "BMP",  "TGA",  "PNM",      "GIF",      "WEBP",
    "JP2OpenJPEG", "AAIGrid", "GRASSASCIIGrid", "AIG",  "XYZ",  "SRTMHGT",  "DTED",     "USGSDEM",
    "JDEM",        "HFA",     "EHdr",           "ENVI", "BT",   "Terragen", "Leveller", "HF2",
    "GSAG",        "GSBG",    "GS7BG",          "SAGA", "RST",  "PCRaster", "RRASTER",  "SIGDEM",
    "ZMap",        "GXF",     "netCDF",         "BAG",  "GPKG", nullptr};
constexpr const char* vrt_driver[] = {"VRT", nullptr};
constexpr int most_nesting = 8;

/// Without the prefixes of archives, which read a local file.
std::string unwrapped(std::string name) {
    for (const std::string_view prefix : {"/vsizip/", "/vsitar/", "/vsigzip/", "{"}) {
        if (name.starts_with(prefix)) {
            return unwrapped(name.substr(prefix.size()));
        }
    }
    return name;
}

/// A colon, but for a drive's, is a driver's prefix or a URL's; an angle bracket starts a dataset in place.
bool is_plain_path(const std::string& name) {
    const std::string path = unwrapped(name);
    const bool has_drive = path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
    return path.find(':', has_drive ? 2 : 0) == std::string::npos && path.find('<') == std::string::npos &&
           !is_remote(path_from_utf8(path));
}

class RasterOpener {
public:
    RasterOpener(GdalScope& gdal, std::vector<std::filesystem::path>& parts) : gdal_(gdal), parts_(parts) {}

    Result<Dataset> open(const std::string& name, int nesting) {
        const bool is_vrt =
            GDALIdentifyDriverEx(name.c_str(), GDAL_OF_RASTER, vrt_driver, nullptr) != nullptr;
        if (is_vrt) {
            const CPLXMLTreeCloser tree(CPLParseXMLFile(name.c_str()));
            if (!tree) {
                return Error{
                    fmt::format("cannot be read ({}); check that the file is whole", gdal_.take_failure())};
            }
            TARN_TRY(check_sources(tree.get(), CPLGetPath(name.c_str()), nesting));
        }
        TARN_ASSIGN(Dataset dataset,
                    open_dataset(gdal_, name, GDAL_OF_RASTER, is_vrt ? vrt_driver : grid_drivers));
        if (!dataset) {
            return dataset;
        }
        for (const char* ending : {".msk", ".MSK", ".ovr", ".OVR"}) {
            if (exists(name + ending)) {
                TARN_TRY(check_named(name + ending, nesting));
            }
        }
        if (const char* overviews = GDALGetMetadataItem(dataset.get(), "OVERVIEW_FILE", "OVERVIEWS");
            overviews != nullptr) {
            return Error{fmt::format(
                "keeps its overviews in \"{:.80}\"; save it as one file with gdal_translate", overviews)};
        }
        return dataset;
    }

private:
    Result<void> check_named(const std::string& name, int nesting) {
        if (checked_.contains(name)) {
            return {};
        }
        const auto fault = [&](const std::string& what) {
            return Error{fmt::format("names {}, which {}", name, what)};
        };
        if (nesting >= most_nesting) {
            return Error{"leads back to itself, or through too many others"};
        }
        if (!exists(name)) {
            return fault("is not there; check the path");
        }
        const Result<Dataset> dataset = open(name, nesting + 1);
        if (!dataset) {
            return fault(dataset.error().message);
        }
        if (!*dataset || GDALGetDatasetDriver(dataset->get()) != GDALIdentifyDriver(name.c_str(), nullptr)) {
            return fault("is not in a format that Tarn reads; convert it to GeoTIFF with gdal_translate");
        }
        checked_.insert(name);
        parts_.push_back(path_from_utf8(name));
        return {};
    }

    Result<void> check_sources(const CPLXMLNode* first, const std::string& folder, int nesting) {
        // These open datasets by names of their own.
        constexpr std::string_view indirect[] = {
            "rpctransformer",  "geoloctransformer", "verticalshiftgrids", "pansharpeningoptions",
            "processingsteps", "arraysource",       "root_path"};
        for (const CPLXMLNode* node = first; node != nullptr; node = node->psNext) {
            const std::string word = lower_case(node->pszValue);
            if (std::ranges::count(indirect, word) > 0) {
                return Error{fmt::format("is a VRT that uses {}; convert it to GeoTIFF with gdal_translate",
                                         node->pszValue)};
            }
            if (node->eType != CXT_Text && (word == "sourcefilename" || word == "sourcedataset")) {
                const std::string given = CPLGetXMLValue(node, nullptr, "");
                if (!is_plain_path(given)) {
                    return Error{
                        fmt::format("names {:.200}, which is not a local file; download it, and make the "
                                    "VRT again",
                                    given)};
                }
                const bool relative =
                    std::strtol(CPLGetXMLValue(node, "relativeToVRT", "0"), nullptr, 10) != 0;
                TARN_TRY(check_named(
                    relative ? CPLProjectRelativeFilename(folder.c_str(), given.c_str()) : given, nesting));
            }
            TARN_TRY(check_sources(node->psChild, folder, nesting));
        }
        return {};
    }

    GdalScope& gdal_;
    std::vector<std::filesystem::path>& parts_;
    std::set<std::string> checked_;
};

} // namespace

Result<Dataset> open_raster(GdalScope& gdal, const std::string& name,
                            std::vector<std::filesystem::path>& parts) {
    return RasterOpener(gdal, parts).open(name, 0);
}

} // namespace tarn::io
