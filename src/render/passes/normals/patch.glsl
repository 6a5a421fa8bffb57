// All that is known of the water at a pixel before its fine slopes and its foam's pattern. It changes slowly.
#ifndef TARN_RENDER_PATCH_GLSL
#define TARN_RENDER_PATCH_GLSL

#include "render/passes/cascades/cascades_shared.glsl"

const float edge_foam_m = 0.35;                  // from a bank, or from whatever stands in the water
const vec2 fine_detail_pixel_m = vec2(0.3, 1.5); // pixels this wide lose ripples and lines of foam
const float least_pixel_pitch = 0.03;            // flatter rays take the footprint of this one

struct Patch {
    vec4 bands;      // the deviation of the slopes that each cascade adds
    vec2 slope;      // of the level, the long waves and the surf
    float roughness; // the deviation of the long waves' slopes that it cannot show; negative on a steep level
    float depth_m;
    vec2 flow;
    float river_share;
    float crest_m;
    float length_m; // of the pixel on level water
    vec2 waters;
    float slots;
    float level;
    float foam;
    float weed;
    vec2 foam_drag;
    vec3 velocity;
};

// A water's cascades and its textures, as one whole number that a half float holds.
float both_slots(float speed_slot, float texture_slot) {
    return speed_slot + float(most_wave_speeds) * texture_slot;
}
float texture_slot_of(float slots) {
    return floor(slots / float(most_wave_speeds));
}
float speed_slot_of(float slots) {
    return slots - float(most_wave_speeds) * texture_slot_of(slots);
}

#endif
