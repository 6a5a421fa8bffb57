// Live water as texels, so that it is ordinary water to queries and to the renderer.
#pragma once

#include "world/live/window.hpp"

namespace tarn {

/// It depends on the water and the moment alone, and not on what was shown before.
std::shared_ptr<LiveTile> show_square(const LiveWater& live, const Backdrop& backdrop, Moment moment,
                                      GridPlace square);

/// The baked tile with the game's changes to the ground. Null where there are none.
std::shared_ptr<LiveTile> show_ground(const LiveGrid& grid, GridPlace square);

} // namespace tarn
