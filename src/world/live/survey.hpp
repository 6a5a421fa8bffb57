// What is read off live water after each step: the marks that it leaves, and how it is to be stepped next.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

inline constexpr float arrival_depth_m = 0.01F;
inline constexpr float wetting_depth_m = 0.002F; // the film that never runs off is thinner

struct BlockSurvey {
    float signal_mps = 0;          // the quickest that a step must keep up with
    float change_m = 0;            // the most that the last step moved a depth
    float highest_m = no_height_m; // of the levels
    bool may_be_white = true;
};

/// Sets `carried_white` of some runs to the white water that a step of the current leaves there.
void carry_white(Runs runs, StepSize step, LiveGrid& grid);

inline constexpr std::size_t most_surveyed_blocks = 32;

/// Writes the survey of each of `blocks` at its number in `surveys`. `step_s` is the step that led to
/// `time_s`, or 0. Neighbours in a row are quickest.
void survey_blocks(std::span<const int> blocks, float time_s, float step_s, const CellValues& white_before,
                   LiveGrid& grid, std::span<BlockSurvey> surveys);

} // namespace tarn
