// A spruce from its vertex index alone: a spiral of drooping branches around a dark heart and a trunk.
#include "noise.glsl"
#include "view.glsl"

struct Tree { // TreeInstance
    vec3 foot;
    float height_m;
    vec4 traits;
};

layout(std430, binding = trees_binding) readonly buffer Trees {
    Tree trees[];
};

struct TreeVertex {
    vec3 relative;
    vec3 normal;
    vec4 cover; // as in Surface
    vec3 frond; // see tree_frond.glsl
};

const float crown_base = 0.1; // of the height

// One quad that has a cone's outline from any side, above included. Corners: top, left, front, right.
vec3 cone_corner(int corner, vec3 to_viewer, float radius, float base, float top, out vec3 outward) {
    vec3 front = normalize(vec3(to_viewer.x + 1e-4, 0.0, to_viewer.z));
    vec3 side = vec3(front.z, 0.0, -front.x);
    outward = corner == 0 ? vec3(0.0) : corner == 2 ? front : side * float(corner - 2);
    // From steeply above, the tip falls inside the base, whose far rim takes its place.
    float behind = smoothstep(0.8, 0.99, abs(to_viewer.y));
    return corner == 0 ? vec3(0.0, top, 0.0) - front * (radius * behind)
                       : outward * radius + vec3(0.0, base, 0.0);
}

// Corners: root, left, tip, right. The sides hang from the line between root and tip.
TreeVertex branch_corner(int branch, int corner, float radius, vec4 traits) {
    vec4 random = random4(ivec2(branch, int(traits.x * 65536.0)));
    float down = pow((float(branch) + 0.3 + 0.7 * random.x) / float(draw.branches), 0.68); // 0 at the top
    float angle = 2.39996 * float(branch) + 6.28 * traits.x + 0.9 * random.y;
    vec3 outward = vec3(cos(angle), 0.0, sin(angle));
    float length_ =
        radius * (0.06 + 1.15 * down * (1.0 - 0.22 * down * down * down)) * (0.7 + 0.45 * random.z);
    float half_width = (0.5 * length_ + 0.3 * radius) * 3.0 * inversesqrt(float(draw.branches));
    float droop = mix(-0.25, 0.5, sqrt(down)) + 0.25 * (random.w - 0.5);

    float along = corner == 0 ? 0.0 : corner == 2 ? 1.0 : 0.62;
    float across = corner == 1 ? -1.0 : corner == 3 ? 1.0 : 0.0;
    vec3 side = vec3(outward.z, 0.0, -outward.x) * across;
    float height =
        mix(0.99, crown_base + 0.06, down) - droop * along * length_ - 0.9 * half_width * abs(across);
    return TreeVertex(
        outward * (along * length_) + side * (0.8 * half_width) + vec3(0.0, height, 0.0),
        outward + 0.6 * side + vec3(0.0, 0.75 - 0.5 * abs(across), 0.0),
        vec4(0.25 * (random.w - 0.5), down, max(along, 0.6 - down) * (1.0 - 0.35 * abs(across)), 0.0),
        vec3(along, across, 1.0 + floor(random.y * 64.0)));
}

TreeVertex tree_vertex(bool from_sun) {
    int quads = draw.branches > 0 ? draw.branches + tree_core_quads : 1;
    int corner = gl_VertexIndex & 3;
    int index = int((float(gl_VertexIndex >> 2) + 0.5) / float(quads));
    int part = (gl_VertexIndex >> 2) - index * quads;
    Tree tree = trees[draw.first_tree + index];
    float radius = mix(0.15, 0.21, fract(7.0 * tree.traits.x)) + 0.5 / (tree.height_m + 5.0); // of the height

    TreeVertex vertex;
    if (part < draw.branches) {
        vertex = branch_corner(part, corner, radius, tree.traits);
    } else {
        vec3 to_viewer =
            from_sun ? scenery.sun_direction : -normalize(tree.foot + vec3(0.0, 0.5 * tree.height_m, 0.0));
        bool trunk = part > draw.branches;
        bool outline = draw.branches == 0;
        float heart = draw.branches > 100 ? 0.25 : 0.55;
        vec3 outward;
        vertex.relative = cone_corner(corner, to_viewer, trunk ? 0.014 : radius * (outline ? 1.0 : heart),
                                      trunk     ? -0.05
                                      : outline ? 0.6 * crown_base
                                                : 2.0 * crown_base,
                                      1.0, outward);
        vertex.normal = outward + vec3(0.0, trunk ? 0.1 : 0.5, 0.0);
        vertex.cover = vec4(0.0, corner == 0 ? 0.0 : 1.0,
                            corner == 0 ? 0.8
                            : outline   ? 0.5
                                        : 0.0,
                            trunk ? 1.0 : 0.0);
        vertex.frond = vec3(0.0);
    }
    vertex.relative = tree.foot + vertex.relative * tree.height_m;
    vertex.cover.x += fract(13.0 * tree.traits.x);
    // Neighbours hide the sky from the lower branches.
    vertex.cover.y = tree.traits.w * (1.0 - vertex.cover.y * mix(0.3, 0.75, tree.traits.z));
    return vertex;
}
