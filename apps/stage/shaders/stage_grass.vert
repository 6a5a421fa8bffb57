#version 460
#extension GL_GOOGLE_include_directive : require
// A tuft of grass or a clump of reeds, one quad to a blade. A far tuft has fewer and wider blades.
#include "prop.glsl"

void main() {
    int blade, corner; // left, tip, right, root: the blade folds between its two triangles
    Instance tuft = find_prop(blade, corner);
    vec4 random = prop_random(tuft, blade);
    vec3 outward = vec3(cos(6.28 * random.x), 0.0, sin(6.28 * random.x));
    float length_m = tuft.size_m * mix(0.55, 1.25, random.z);
    bool reeds = draw.kind == kind_reeds;
    float bend = (0.1 + 0.8 * random.w * random.w) * (reeds ? 0.35 : 1.0);
    float along = corner == 3 ? -0.25 : corner == 1 ? 1.0 : 0.55;
    vec3 spine = outward * ((reeds ? 0.45 * tuft.size_m * sqrt(random.y) : 0.17 * random.y) +
                            bend * length_m * along * along) +
                 vec3(0.0, length_m * along * (1.0 - 0.35 * bend * along), 0.0);
    vec3 side = normalize(vec3(tuft.foot.z, 0.0, 1e-4 - tuft.foot.x) / (length(tuft.foot) + 1e-3) +
                          0.5 * outward.zyx);
    float half_width_m = (reeds ? 0.2 : 0.036) * pow(float(draw.quads), -0.55) *
                         (corner == 0   ? -1.0
                          : corner == 2 ? 1.0
                                        : 0.0);

    place_vertex(tuft.foot + spine + side * half_width_m);
    out_frond = vec4(0.0, 0.0, 0.0, tuft.trait);
    out_normal = vec3(0.0, 1.0, 0.0) + 0.6 * outward;
    float dryness = 0.5 * fract(31.0 * random.y) + 0.5 * fract(17.0 * tuft.random.x);
    out_cover = vec4(dryness, tuft.open_sky, max(along, 0.0), 0.0);
}
