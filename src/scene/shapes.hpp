// Whether a scene's points make the shapes that they stand for, and lie on its terrain.
#pragma once

#include "scene/key.hpp"

namespace tarn {

Result<void> check_terrain(const Terrain& terrain);

/// Of every key of `owner` that holds points.
Result<void> check_figures(const keys::AnyTable& table, const void* owner, const Source& source,
                           const Terrain& terrain);

// What those keys' rows cannot say.
Result<void> check_shape(const Lake& lake, const Source& source, const Terrain& terrain);
Result<void> check_shape(const River& river, const Source& source, const Terrain& terrain);
Result<void> check_shape(const Paint& paint, const Source& source, const Terrain& terrain);
Result<void> check_shape(const Ocean& ocean, const Source& source, const Terrain& terrain);
Result<void> check_shape(const Surface& surface, const Source& source, const Terrain& terrain);
Result<void> check_shape(const PlacedProp& prop, const Source& source, const Terrain& terrain);
Result<void> check_shape(const Lamp& lamp, const Source& source, const Terrain& terrain);
Result<void> check_shape(const Camera& camera, const Source& source, const Terrain& terrain);

} // namespace tarn
