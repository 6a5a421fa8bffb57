// The trains of waves that stand in a river's fast water, and the foam that its white water sends downstream.
#pragma once

#include "bake/bodies/shape.hpp"

namespace tarn {

/// The main current at one station.
struct Thread {
    glm::dvec2 place{};
    double level_m = 0;
    double depth_m = 0;
    double speed_mps = 0;
    double white_water = 0;
};

/// All doubles, so that its bytes can be digested. A train is a few waves long, so an edit changes only those
/// near it.
struct Train {
    double turns = 0;       // since it began
    double amplitude_m = 0; // in the main current
    double speed_mps = 0;   // of that
    double cycles_per_m = 0;
    double churn = 0;  // see heave.glsl
    double roller = 0; // the white water of a hydraulic jump
    double lace = 0;
};

/// One for each, upstream first.
std::vector<Train> lay_trains(std::span<const Thread> threads);

/// Gives `water`, which has its heading and current, its part of the train `share` of the way to the next.
/// `offset_m` is from the centre line.
void add_train(const Train& from, const Train& to, double share, glm::dvec2 place, double offset_m,
               ShapeSample& water);

} // namespace tarn
