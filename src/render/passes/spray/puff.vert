#version 460
#extension GL_GOOGLE_include_directive : require
// One triangle around each puff, stretched along its path.
#include "render/passes/spray/spray_shared.glsl"
#include "render/shaderlib/camera.glsl"

layout(std430) readonly buffer Puffs {
    PuffRecord puffs[];
};

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 detail;   // across, along, opacity, age
layout(location = 2) flat out vec3 own; // a seed, its radius, its water
layout(location = 3) flat out vec2 up;  // the picture's, across and along

void main() {
    PuffRecord puff = puffs[gl_VertexIndex / 3];
    float radius_m = puff.place.w;
    float corner = float(gl_VertexIndex % 3 - 1);
    detail = vec4(sqrt(3.0) * corner, 2.0 - 3.0 * abs(corner), unpackHalf2x16(puff.opacity_and_age));
    own = vec3(puff.seed, radius_m, puff.water);
    vec2 streak = unpackHalf2x16(puff.streak_m) + vec2(0.0, 1e-5);
    up = normalize(streak);
    position = puff.place.xyz +
               relative_from_view(
                   vec3(detail.x * radius_m * vec2(-up.y, up.x) + detail.y * (radius_m * up + streak), 0.0));
    gl_Position = radius_m > 0.0 ? clip_from_screen(screen_from_relative(position), ScreenSize) : nowhere;
}
