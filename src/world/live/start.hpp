// How live water begins: as it was baked, or as it was before its regions changed.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

/// From the baked tiles, or else from `earlier`, or else from `given`. Both may be null.
Result<void> take_ground(const LiveGrid* earlier, const Terrain* given, LiveGrid& grid);

/// The level of a texel's baked water over a floor, if it has any there. `levels` may be null.
std::optional<float> baked_level_m(Texel texel, float floor_m, double cell_m, const LevelChanges* levels);

/// Fills it with the baked water, which each shut gate holds back exactly at its line.
void start_as_baked(const LiveSetup& setup, double time_s, const LevelChanges* levels, LiveGrid& grid);

/// Takes the water of the cells that are live in both.
void carry_over(const LiveGrid& earlier, LiveGrid& grid);

} // namespace tarn
