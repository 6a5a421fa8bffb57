// What white water adds to the other waves' height: standing waves, and heave.
#pragma once

#include "core/math.hpp"

namespace tarn {

class FieldCursor;
struct WaveSpot;

struct Rapids {
    float height_m = 0;
    glm::vec2 slope{};
    float rise_mps = 0;
};

/// The part that stands still, and the churn that `heave_of` takes.
struct StandingRapids {
    Rapids waves{};
    float churn = 0;
};

/// Both are for the place that `cursor` is at, of which `spot` is known.
StandingRapids standing_rapids(const FieldCursor& cursor, const WaveSpot& spot);
Rapids rapids_at(const FieldCursor& cursor, const WaveSpot& spot, double time_s);

// For the bake, from standing_waves.glsl and foam_life.glsl.
glm::vec2 phasor(float turns);
float standing_cycles(float speed_mps, float depth_m);
float foam_left(float age_s, float life_s);

} // namespace tarn
