#ifndef TARN_RENDER_RIPPLES_SHARED_GLSL
#define TARN_RENDER_RIPPLES_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int simulated_wakes = 32;
const int ripple_threads = 32;
const int most_ripple_side = 512;

struct WakeRecord {
    vec4 place;  // relative; w is how far it presses the surface down
    vec4 course; // velocity, and heading
    vec4 size;   // half its length and beam, and its draught
};

struct RippleCell {
    vec2 wave;
    float foam;
    float draught_m;
    float kept; // the share that outlasts a step: 0 on land
    float unused;
};

struct RippleStep {
    vec2 corner; // relative
    ivec2 moved; // cells, since the step before
    int side;
    float cell_m;
    float step_s;
    float depth_m;
    int read_waves;
    int wake_count;
    int number;     // in this frame
    float before_s; // from the step's middle to the frame's time
};

TARN_SHARED_END

#endif
