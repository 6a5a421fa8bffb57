// The water's motion, for callers that choose the layer themselves.
#pragma once

#include "world/state.hpp"

namespace tarn {

/// As `sample_motion` at `columns`, which choose the place and the layer, but at the heights of `points`.
/// It takes no notice of hulls, and checks nothing.
void sample_motion_at(const WorldState& world, double time_s, std::span<const DVec3> columns,
                      std::span<const DVec3> points, std::span<MotionSample> out);

} // namespace tarn
