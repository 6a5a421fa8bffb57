// For fragment shaders after fall_instance.glsl.
#ifndef TARN_RENDER_FALL_FRAGMENT_GLSL
#define TARN_RENDER_FALL_FRAGMENT_GLSL

#include "render/passes/falls/falls.glsl"

layout(location = 0) flat in vec4 fall_lip;
layout(location = 1) flat in vec4 fall_course;
layout(location = 2) flat in vec4 fall_size;

Fall own_fall() {
    return unpack_fall(fall_lip, fall_course, fall_size);
}

#endif
