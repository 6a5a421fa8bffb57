#version 460
#extension GL_GOOGLE_include_directive : require
// Shapes that are an outline turned about an axis: a log, a lamp's post and its globe.
#include "prop.glsl"

// The distance from the axis and along it, in metres, of one ring.
vec2 outline(Instance prop, int ring) {
    float share = float(ring) / float(turned_rings);
    if (draw.kind == kind_globe) {
        return prop.size_m * vec2(sin(pi * share), -cos(pi * share));
    }
    if (draw.kind == kind_post) {
        // A plinth, the shaft, and a cup under the globe.
        float top = prop.size_m - 0.8 * globe_radius_m;
        float radius = ring < 2 ? 0.12 : ring == turned_rings ? 0.13 : mix(0.07, 0.045, share);
        return vec2(radius, ring == 0
                                ? -0.5
                                : top * (ring == turned_rings
                                             ? 1.0
                                             : mix(0.15, 0.96, float(ring - 1) / float(turned_rings - 2))));
    }
    // The first and last rings close the ends.
    float along = clamp(float(ring - 1) / float(turned_rings - 2), 0.0, 1.0);
    float radius =
        (0.06 + 0.028 * prop.size_m) * mix(1.15, 0.7, along) * (0.9 + 0.2 * prop_random(prop, ring).x);
    return vec2(ring == 0 || ring == turned_rings ? 0.0 : radius, (along - 0.5) * prop.size_m);
}

void main() {
    int quad, corner;
    Instance prop = find_prop(quad, corner);
    int ring = quad / turned_sides + (corner >= 2 ? 1 : 0);
    float turn = float(quad % turned_sides + (corner == 1 || corner == 2 ? 1 : 0)) / float(turned_sides);
    vec2 around = vec2(cos(2.0 * pi * turn), sin(2.0 * pi * turn));
    vec2 here = outline(prop, ring);
    vec2 run = normalize(outline(prop, min(ring + 1, turned_rings)) - outline(prop, max(ring - 1, 0)));
    vec3 point = vec3(around * here.x, here.y).xzy;
    vec3 normal = vec3(around * run.y, -run.x).xzy;
    if (draw.kind == kind_log) {
        vec3 heading = vec3(cos(2.0 * pi * prop.random.y), 0.0, sin(2.0 * pi * prop.random.y));
        mat3 lying = mat3(vec3(0.0, 1.0, 0.0), heading, vec3(-heading.z, 0.0, heading.x));
        point.z += 0.15 * (prop.random.x - 0.5) * here.y * here.y / prop.size_m;
        point = lying * point + vec3(0.0, 0.02 * prop.size_m, 0.0);
        normal = lying * normal;
    }
    place_vertex(prop.foot + point);
    out_frond = vec4(0.0, 0.0, 0.0, prop.trait);
    out_normal = normal;
    out_cover = vec4(fract(5.0 * prop.random.x), prop.open_sky, turn, here.x == 0.0 ? 1.0 : 0.0);
}
