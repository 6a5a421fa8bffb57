// An engine joins a terrain's pixels with planes, which can pass over a river that runs between them.
#pragma once

#include "io/exports/sampler.hpp"

namespace tarn::io {

/// Lowers the highest of the `heights_m` around each such place, just enough that the river shows, whichever
/// way their square is cut into triangles. Those on the block's rim lack neighbours, and are not finished.
Result<void> make_room_for_rivers(World& world, const Terrain* terrain, const Exported& grid,
                                  PixelBlock block, std::span<float> heights_m, const Tasks& tasks);

} // namespace tarn::io
