// What is read off live water after each step: the marks that it leaves, and how it is to be stepped next.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

inline constexpr float arrival_depth_m = 0.01F;
inline constexpr float wetting_depth_m = 0.002F; // the film that never runs off is thinner

struct BlockSurvey {
    float signal_mps = 0; // the quickest that a step must keep up with
    float change_m = 0;   // the most that the last step moved a depth
    float highest_m = no_height_m; // of the levels
};

/// `step_s` is the step that led to `time_s`, or 0.
BlockSurvey survey_block(const LiveBlock& block, float time_s, float step_s, LiveGrid& grid);

} // namespace tarn
