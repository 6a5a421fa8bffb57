// Where a fragment's ray meets its triangle's plane, as a multiple of the ray. Discards a miss.
#include "render/shaders/draw.glsl"

layout(location = 0) flat in vec3 plane;

float still_hit(vec3 origin, vec3 ray) {
    float distance = plane_distance(plane, origin, ray);
    vec2 place = origin.xz + ray.xz * distance;
    bool over_land =
        all(greaterThan(place, frame.terrain_bounds.xy)) && all(lessThan(place, frame.terrain_bounds.zw));
    if (distance < frame.near_m || (draw.open_sea != 0 && over_land)) {
        discard;
    }
    gl_FragDepth = frame.near_m / distance;
    return distance;
}
