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

struct Fall {
    vec3 lip; // relative
    vec3 ahead;
    float width_m;
    float drop_m;
    float speed_mps;
    float flight_s;
};

Fall fall_at(uint number) {
    const float least_speed_mps = 1.0;
    FallRecord record = falls[number];
    return Fall(relative_place(record.whole_m.xyz, record.lip.xyz),
                vec3(record.course.x, 0.0, record.course.y), record.lip.w, record.course.z,
                max(record.course.w, least_speed_mps), sqrt(2.0 * record.course.z / gravity));
}

// Half the side of a puff of mist, before its age and chance scale it.
float puff_size_m(Fall fall) {
    return 0.8 + 0.55 * sqrt(fall.drop_m);
}

#endif
