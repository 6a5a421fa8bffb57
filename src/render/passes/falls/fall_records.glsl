// The world's falls.
#ifndef TARN_RENDER_FALL_RECORDS_GLSL
#define TARN_RENDER_FALL_RECORDS_GLSL

#include "render/passes/falls/falls.glsl"
#include "render/shaderlib/world_shared.glsl"

layout(std430) readonly buffer Falls {
    FallRecord falls[];
};

Fall fall_at(uint number) {
    FallRecord record = falls[number];
    return unpack_fall(vec4(relative_place(record.whole_m.xyz, record.lip.xyz), record.lip.w), record.course,
                       vec4(record.size.xyz, float(record.whole_m.w)));
}

#endif
