#include "io/outlines.hpp"

#include "core/suggest.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"
#include "io/map_frame.hpp"

#include <cpl_string.h>
#include <fmt/format.h>
#include <ogr_api.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

using Feature = Owned<OGRFeatureH, OGR_F_Destroy>;
using Geometry = Owned<OGRGeometryH, OGR_G_DestroyGeometry>;

Error about(const OutlineFile& file, const std::string& message) {
    return file.source.error("file", fmt::format("{}: {}", utf8(file.path), message));
}

std::string_view wanted_shapes(OutlineKind kind) {
    return kind == OutlineKind::shore ? "polygons or closed lines" : "lines";
}

std::vector<Xz> points_of(OGRGeometryH line) {
    std::vector<Xz> points(OGR_G_GetPointCount(line));
    if (!points.empty()) {
        OGR_G_GetPoints(line, &points[0].x, sizeof(Xz), &points[0].z, sizeof(Xz), nullptr, 0);
    }
    return points;
}

void collect_parts(OGRGeometryH geometry, OutlineKind kind, std::vector<Outline>& parts) {
    if (geometry == nullptr || OGR_G_IsEmpty(geometry) != 0) {
        return;
    }
    const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbLineString) {
        std::vector<Xz> points = points_of(geometry);
        const bool closed = points.front().x == points.back().x && points.front().z == points.back().z;
        if (kind == OutlineKind::centre_line || closed) {
            parts.push_back({.points = std::move(points)});
        }
    } else if (type == wkbPolygon && kind == OutlineKind::shore) {
        parts.push_back({.points = points_of(OGR_G_GetGeometryRef(geometry, 0)),
                         .has_islands = OGR_G_GetGeometryCount(geometry) > 1});
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
        for (int index = 0; index < OGR_G_GetGeometryCount(geometry); ++index) {
            collect_parts(OGR_G_GetGeometryRef(geometry, index), kind, parts);
        }
    }
}

std::map<std::string, std::string, std::less<>> attributes_of(OGRFeatureH feature) {
    constexpr std::size_t shapefile_name_length = 10;
    std::map<std::string, std::string, std::less<>> attributes;
    for (const std::string key : {"name", "level_m", "depth_m", "width_m", "discharge_m3s"}) {
        int field = OGR_F_GetFieldIndex(feature, key.c_str()); // in any letter case
        if (field < 0) {
            field = OGR_F_GetFieldIndex(feature, key.substr(0, shapefile_name_length).c_str());
        }
        if (field < 0 || OGR_F_IsFieldSetAndNotNull(feature, field) == 0) {
            continue;
        }
        std::string text(trimmed(OGR_F_GetFieldAsString(feature, field)));
        if (CPLIsUTF8(text.c_str(), -1) == 0) { // a shapefile that does not name its encoding
            text = Owned<char*, VSIFree>(CPLRecode(text.c_str(), CPL_ENC_ISO8859_1, CPL_ENC_UTF8)).get();
        }
        if (!text.empty()) {
            attributes.emplace(key, std::move(text));
        }
    }
    return attributes;
}

struct LayerContents {
    std::vector<Outline> parts{};
    std::size_t unfit_features = 0;
};

Result<LayerContents> read_layer(GdalScope& gdal, OGRLayerH layer, const OutlineFile& file) {
    LayerContents contents;
    while (const Feature feature{OGR_L_GetNextFeature(layer)}) {
        OGRGeometryH geometry = OGR_F_GetGeometryRef(feature.get());
        const bool curved = geometry != nullptr && OGR_G_HasCurveGeometry(geometry, FALSE) != 0;
        const Geometry straightened(curved ? OGR_G_GetLinearGeometry(geometry, 0, nullptr) : nullptr);
        const std::size_t first = contents.parts.size();
        collect_parts(curved ? straightened.get() : geometry, file.kind, contents.parts);
        contents.unfit_features += contents.parts.size() == first ? 1 : 0;
        for (Outline& part : std::span(contents.parts).subspan(first)) {
            part.feature = OGR_F_GetFID(feature.get());
            part.attributes = attributes_of(feature.get());
        }
        if (contents.parts.size() > max_outlines) {
            return about(file,
                         fmt::format("has more than {} outlines; crop it with ogr2ogr -spat", max_outlines));
        }
    }
    if (const std::string failure = gdal.take_failure(); !failure.empty()) {
        return about(file, fmt::format("cannot be read ({}); check that the file is whole", failure));
    }
    return contents;
}

Result<std::vector<OGRLayerH>> candidate_layers(GDALDatasetH dataset, const OutlineFile& file) {
    std::vector<OGRLayerH> layers;
    std::vector<std::string_view> names;
    for (int index = 0; index < GDALDatasetGetLayerCount(dataset); ++index) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, index);
        names.emplace_back(OGR_L_GetName(layer));
        if (file.layer.empty() || file.layer == names.back()) {
            layers.push_back(layer);
        }
    }
    if (layers.empty() && !file.layer.empty()) {
        return file.source.error(
            "layer", fmt::format("unknown layer \"{}\"; {}", file.layer, suggest(file.layer, names)));
    }
    return layers;
}

bool could_be_degrees(const Outline& outline) {
    return std::ranges::all_of(outline.points,
                               [](Xz point) { return std::abs(point.x) <= 360 && std::abs(point.z) <= 90; });
}

bool spans_under_one_unit(const Outline& outline) {
    return std::ranges::all_of(outline.points, [&](Xz point) {
        return std::hypot(point.x - outline.points.front().x, point.z - outline.points.front().z) < 1;
    });
}

/// From the outlines' system to the terrain grid's. Null where they are taken to be the same.
Result<Transformation> way_to_grid(const Outlines& outlines, const MapFrame& map,
                                   std::vector<std::string>* warnings) {
    Crs from = crs_from_wkt(outlines.crs);
    const Crs to = crs_from_wkt(map.crs);
    // GeoJSON that names no system counts as longitude and latitude, whatever its numbers are.
    const bool claims_degrees = from && OSRIsGeographic(from.get()) != 0;
    const bool in_degrees = claims_degrees && std::ranges::any_of(outlines.parts, could_be_degrees);
    if (!to) {
        if (in_degrees && std::ranges::all_of(outlines.parts, spans_under_one_unit)) {
            return about(outlines.file,
                         "is in longitude and latitude, but the terrain has no coordinate system; give the "
                         "terrain one with gdal_translate -a_srs");
        }
        return Transformation{};
    }
    if (!from || OSRIsLocal(from.get()) != 0 || claims_degrees != in_degrees) {
        warn(warnings,
             about(outlines.file,
                   "names no coordinate system that fits its numbers, so the terrain's is assumed"));
        from = crs_from_wkt(map.source_crs);
    }
    if (!from || OSRIsSame(from.get(), to.get()) != 0) {
        return Transformation{};
    }
    Transformation transformation(OCTNewCoordinateTransformation(from.get(), to.get()));
    if (!transformation) {
        return about(
            outlines.file,
            "its coordinate system cannot be turned into the terrain's; reproject it with ogr2ogr -t_srs");
    }
    return transformation;
}

Geometry as_geometry(std::span<const Xz> points, OutlineKind kind) {
    Geometry line(OGR_G_CreateGeometry(kind == OutlineKind::shore ? wkbLinearRing : wkbLineString));
    for (const Xz point : points) {
        OGR_G_AddPoint_2D(line.get(), point.x, point.z);
    }
    if (kind == OutlineKind::centre_line) {
        return line;
    }
    Geometry polygon(OGR_G_CreateGeometry(wkbPolygon));
    OGR_G_AddGeometry(polygon.get(), line.get());
    OGR_G_CloseRings(polygon.get());
    return polygon;
}

bool meets_terrain(const Outline& outline, OutlineKind kind, const Terrain& terrain) {
    if (std::ranges::any_of(outline.points, [&](Xz point) { return terrain.contains(point); })) {
        return true;
    }
    if (std::ranges::any_of(outline.points, [](Xz point) { return std::isnan(point.x); })) {
        return false;
    }
    const Xz low = terrain.origin_m;
    const Xz high{low.x + terrain.size_m().x, low.z + terrain.size_m().z};
    const std::array corners{low, Xz{high.x, low.z}, high, Xz{low.x, high.z}};
    return OGR_G_Intersects(as_geometry(outline.points, kind).get(),
                            as_geometry(corners, OutlineKind::shore).get()) != 0;
}

} // namespace

Result<Outlines> read_outlines(const OutlineFile& file, std::vector<std::string>* warnings) {
    GdalScope gdal;
    const Result<Dataset> dataset = open_vectors(gdal, file.path);
    if (!dataset) {
        return about(file, dataset.error().message);
    }
    TARN_ASSIGN(const auto layers, candidate_layers(dataset->get(), file));
    Outlines outlines{.file = file};
    std::vector<std::string_view> fitting_layers;
    std::size_t unfit_features = 0;
    for (OGRLayerH layer : layers) {
        TARN_ASSIGN(LayerContents contents, read_layer(gdal, layer, file));
        if (!contents.parts.empty()) {
            fitting_layers.emplace_back(OGR_L_GetName(layer));
            outlines.crs = wkt_of(OGR_L_GetSpatialRef(layer));
            outlines.parts = std::move(contents.parts);
            unfit_features = contents.unfit_features;
        }
    }
    if (fitting_layers.empty()) {
        return about(file, fmt::format("holds no {}; a lake takes polygons and a river takes lines",
                                       wanted_shapes(file.kind)));
    }
    if (fitting_layers.size() > 1) {
        return about(file, fmt::format("has several layers of {}; set layer to one of {}",
                                       wanted_shapes(file.kind), fmt::join(fitting_layers, ", ")));
    }
    if (unfit_features > 0) {
        warn(warnings, about(file, fmt::format("features that are not {} are left out: {}",
                                               wanted_shapes(file.kind), unfit_features)));
    }
    return outlines;
}

Result<void> place_outlines(Outlines& outlines, const Terrain& terrain, std::vector<std::string>* warnings) {
    const GdalScope gdal;
    TARN_ASSIGN(const Transformation to_grid, way_to_grid(outlines, terrain.map, warnings));
    for (Outline& outline : outlines.parts) {
        if (to_grid) {
            transform(to_grid, outline.points);
        }
        for (Xz& point : outline.points) {
            point = world_from_grid(terrain.map, point);
        }
    }

    const Xz first = outlines.parts.front().points.front();
    const std::size_t count = outlines.parts.size();
    std::erase_if(outlines.parts, [&](const Outline& outline) {
        return !meets_terrain(outline, outlines.file.kind, terrain);
    });
    if (outlines.parts.empty()) {
        const Xz low = terrain.origin_m;
        return about(
            outlines.file,
            fmt::format(
                "lies wholly off the terrain, which spans x {:g} to {:g} and z {:g} to {:g}: it starts "
                "at ({:.0f}, {:.0f}); check the coordinate systems of both files",
                low.x, low.x + terrain.size_m().x, low.z, low.z + terrain.size_m().z, first.x, first.z));
    }
    if (outlines.parts.size() < count) {
        warn(warnings, about(outlines.file, fmt::format("outlines off the terrain are left out: {} of {}",
                                                        count - outlines.parts.size(), count)));
    }
    if (const auto with_islands = std::ranges::count_if(outlines.parts, &Outline::has_islands);
        with_islands > 0) {
        warn(warnings, about(outlines.file,
                             fmt::format("this version does not support islands; lakes that lose theirs: {}",
                                         with_islands)));
    }
    return {};
}

} // namespace tarn::io
