#version 460
#extension GL_GOOGLE_include_directive : require
// A stone: the top and sides of a cube, pushed out to where a few random planes meet in rounded edges.
#include "prop.glsl"

vec3 cube_point(int quad, int corner) {
    float side = round(sqrt(float(draw.quads) / 5.0));
    float row = floor((float(quad) + 0.5) / side);
    float face = floor((row + 0.5) / side);
    vec2 cell = vec2(float(quad) - row * side, row - face * side);
    vec2 place = 2.0 * (cell + vec2(corner == 1 || corner == 2, corner >= 2)) / side - 1.0;
    float facing = face == 1.0 || face == 3.0 ? 1.0 : -1.0;
    return face == 0.0 ? vec3(place.x, 1.0, place.y) : face < 3.0 ? vec3(facing, place) : vec3(place, facing);
}

void main() {
    int quad, corner;
    Instance stone = find_prop(quad, corner);
    vec3 direction = normalize(cube_point(quad, corner));

    bool baked = draw.kind == kind_boulder;
    // A smooth maximum of the inverse distances to a sphere and to the planes. Water rounds the small ones.
    float sharpness = stone.size_m > 0.4 ? 14.0 : 6.0;
    float total = 1.0;
    vec3 normal = direction;
    for (int plane = 0; plane < 12; ++plane) {
        vec4 random = prop_random(stone, plane);
        vec3 facing = normalize(random.xyz - vec3(0.501, 0.4, 0.501));
        float weight =
            exp(sharpness * (dot(facing, direction) / mix(baked ? 0.66 : 0.55, 0.9, random.w) - 1.0));
        total += weight;
        normal += weight * facing;
    }
    vec4 random = prop_random(stone, 12);
    vec3 radii = stone.size_m * (baked ? vec3(0.65, 0.62, 0.62)
                                       : vec3(0.7, mix(0.35, 0.6, random.x), mix(0.45, 0.65, random.y)));
    vec3 point = radii * (direction / (1.0 + log(total) / sharpness) + vec3(0.0, baked ? 0.0 : 0.18, 0.0));
    normal = normalize(normal / radii);
    vec2 heading = vec2(cos(6.28 * random.z), sin(6.28 * random.z));
    mat2 turn = mat2(heading, -heading.y, heading.x);
    point.xz = turn * point.xz;
    normal.xz = turn * normal.xz;

    place_vertex(stone.foot + point);
    out_frond = vec4(0.0, 0.0, 0.0, stone.trait + point.y);
    out_normal = normal;
    out_cover =
        vec4(random.w, stone.open_sky, clamp(point.y / (0.6 * radii.y), 0.0, 1.0), fract(9.0 * random.x));
}
