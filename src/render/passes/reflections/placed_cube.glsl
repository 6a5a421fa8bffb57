// Where to look in a cube map that was taken somewhere else than on the ray.
#ifndef TARN_RENDER_PLACED_CUBE_GLSL
#define TARN_RENDER_PLACED_CUBE_GLSL

#include "render/passes/reflections/land.glsl"

uniform texture2D skyline;

// As skyline.comp has it.
vec2 skyline_towards(vec3 direction) {
    const float radius = 0.45; // within the image
    return textureLod(filtered(skyline), 0.5 + radius / max(length(direction.xz), 1e-6) * direction.xz, 0.0)
        .xy;
}

// How far a ray is worth marching. Rough water, which blurs what it mirrors, does without well above the cube
// map's skyline.
float worth_marching(vec3 direction, vec2 line, float spread) {
    const vec2 rough_spread = vec2(0.05, 0.12);
    const vec2 clearing_slope = vec2(0.0, 0.1);
    const float skyline_leeway = 1.5;
    return 1.0 - ramp(rough_spread, spread) * ramp(clearing_slope, direction.y - skyline_leeway * line.x);
}

// Land is looked for where it stands. Sky that land hides from the cube map is taken from just over that
// land. `blur` is the lookup's, in radians.
vec3 placed_direction(vec3 position, vec3 direction, Landfall met, vec2 line, float blur) {
    const vec2 parallax_radians = vec2(0.1, 0.5); // under these, the ray's skyline is the cube map's
    const vec2 land_slope = vec2(0.0, 0.05);
    vec3 offset = position - outskirts.cube_position.xyz;
    vec3 way = direction + offset * (met.nearness * met.share);
    float elsewhere = ramp(parallax_radians, length(offset) * line.y / max(line.x, 1e-6));
    float open_y = length(way.xz) * (line.x + blur * ramp(land_slope, line.x));
    way.y += max(open_y - way.y, 0.0) * elsewhere * (1.0 - met.share);
    return way;
}

#endif
