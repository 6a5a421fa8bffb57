// The lines along the middle of a polygon.
#pragma once

#include "io/vectors/outlines.hpp"

namespace tarn::io {

double length_of(const Channel& channel);

/// The longest first. The main one of each part of the polygon reaches its lowest end. The edge is sampled
/// every `spacing_m`, and a narrower neck parts it. Call it in a GdalScope.
std::vector<Channel> medial_channels(const Outline& outline, double spacing_m, const Terrain& terrain);

} // namespace tarn::io
