// The sand that swash has left.
#ifndef TARN_RENDER_WET_SAND_GLSL
#define TARN_RENDER_WET_SAND_GLSL

#include "render/passes/banks/banks_shared.glsl"
#include "render/shaderlib/frame.glsl"

// First the heights over the sea that the last three waves and the highest reach. Then how wet those three
// have left it, and how much of a film it keeps.
uniform texture2DArray wash;

const float soaked_sand = 0.56; // of its dry albedo

struct Sand {
    float wetness; // 0 to 1
    float flatness;
};

Sand sand_at(ivec2 pixel, vec3 position) {
    const vec2 damp_fade = vec2(0.8, 1.1); // of the highest reach
    const float edge_m = 0.015;
    vec4 reached_m = load(wash, ivec3(pixel / wash_pixels, 0)),
         left = load(wash, ivec3(pixel / wash_pixels, 1));
    float up_m = position.y - frame.open_sea.x;
    vec3 wet = left.xyz * (1.0 - smoothstep(-edge_m, edge_m, up_m - reached_m.xyz));
    float damp = min(left.z, damp_sand) * fade_out(damp_fade, up_m / max(reached_m.w, 1e-3));
    return Sand(max(max(wet.x, wet.y), max(wet.z, damp)), left.w);
}

#endif
