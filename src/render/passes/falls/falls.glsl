// The world's falls, and the shape of one's flight.
#ifndef TARN_RENDER_FALLS_GLSL
#define TARN_RENDER_FALLS_GLSL

#include "render/passes/falls/falls_shared.glsl"
#include "render/shaderlib/camera.glsl"
#include "render/shaderlib/world_shared.glsl"

layout(push_constant) uniform Parameters {
    FallParameters given;
};
layout(std430) readonly buffer Falls {
    FallRecord falls[];
};

// The shape that fall.vert draws, and that falls_in_view.comp must bound.
const float sheet_overrun = 1.03;                    // of the flight's time, so that it ends under water
const vec2 sheet_spread_by_layer = vec2(0.03, 0.06); // of its width, for each second squared
const vec2 sheet_throw_by_layer = vec2(0.75, 0.2);   // of the river's speed
const float strand_throw_mps = 0.5;
const vec2 mist_width_by_age = vec2(0.9, 0.6); // of the fall's
const vec2 puff_scale_by_age = vec2(0.5, 1.1);
const vec2 puff_scale_by_chance = vec2(0.7, 0.6);
const float puff_drift = 2.0; // downstream, in its own sizes
const float puff_rise = 1.3;
const float least_fall_speed_mps = 1.0;

struct Fall {
    vec3 lip; // relative
    vec3 ahead;
    float width_m;
    float drop_m;
    float speed_mps;
    float flight_s;
};

Fall fall_at(uint number) {
    FallRecord record = falls[number];
    return Fall(relative_place(record.whole_m.xyz, record.lip.xyz),
                vec3(record.course.x, 0.0, record.course.y), record.lip.w, record.course.z,
                max(record.course.w, least_fall_speed_mps), sqrt(2.0 * record.course.z / gravity));
}

// Half the side of a puff of mist, before its age and chance scale it.
float puff_size_m(Fall fall) {
    const vec2 size_m_by_root_drop = vec2(0.8, 0.55);
    return on_line(size_m_by_root_drop, sqrt(fall.drop_m));
}

#endif
