// For vertex shaders that have an instance for each fall that shows.
#ifndef TARN_RENDER_FALL_INSTANCE_GLSL
#define TARN_RENDER_FALL_INSTANCE_GLSL

#include "render/passes/falls/fall_records.glsl"

layout(std430) readonly buffer ShownFalls {
    uint shown_falls[];
};

layout(location = 0) flat out vec4 fall_lip;
layout(location = 1) flat out vec4 fall_course;
layout(location = 2) flat out vec4 fall_size;

// Also hands it on to fall_fragment.glsl.
Fall take_fall() {
    Fall fall = fall_at(shown_falls[gl_InstanceIndex]);
    fall_lip = vec4(fall.lip, fall.seed);
    fall_course = vec4(fall.heading, fall.sheet.speed_mps, fall.sheet.apron_m);
    fall_size = vec4(fall.sheet.depth_m, fall.sheet.half_width_m, fall.sheet.drop_m, fall.water);
    return fall;
}

#endif
