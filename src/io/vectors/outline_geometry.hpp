// Between GDAL's geometries and outlines.
#pragma once

#include "io/gdal.hpp"
#include "io/vectors/outlines.hpp"

#include <ogr_api.h>

namespace tarn::io {

using Geometry = Owned<OGRGeometryH, OGR_G_DestroyGeometry>;

std::vector<Xz> points_of(OGRGeometryH line);
Geometry as_line(std::span<const Xz> points);
Geometry as_polygon(std::span<const Xz> ring, std::span<const std::vector<Xz>> holes = {});

/// Parts that continue each other are one line.
std::vector<Outline> lines_of(OGRGeometryH geometry);

/// Of its polygons and closed lines. Sets `repaired` if a ring crossed or touched itself, as those traced
/// from a raster do.
std::vector<Outline> shores_of(OGRGeometryH geometry, bool& repaired);

} // namespace tarn::io
