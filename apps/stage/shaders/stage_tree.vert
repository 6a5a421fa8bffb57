#version 460
#extension GL_GOOGLE_include_directive : require
// A spruce: a spiral of drooping branches around a dark heart and a trunk. Or a broadleaf tree: sprays of
// leaves on a few lobes.
#include "prop.glsl"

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
TreeVertex branch_corner(Instance tree, int branch, int branches, int corner, float radius) {
    vec4 random = prop_random(tree, branch);
    float down = pow((float(branch) + 0.3 + 0.7 * random.x) / float(branches), 0.68); // 0 at the top
    float angle = 2.39996 * float(branch) + 6.28 * tree.random.x + 0.9 * random.y;
    vec3 outward = vec3(cos(angle), 0.0, sin(angle));
    float reach = radius * (0.06 + 1.15 * down * (1.0 - 0.22 * down * down * down)) * (0.7 + 0.45 * random.z);
    float half_width = (0.5 * reach + 0.3 * radius) * 3.0 * inversesqrt(float(branches));
    float droop = mix(-0.25, 0.5, sqrt(down)) + 0.25 * (random.w - 0.5);

    float along = corner == 0 ? 0.0 : corner == 2 ? 1.0 : 0.62;
    float across = corner == 1 ? -1.0 : corner == 3 ? 1.0 : 0.0;
    vec3 side = vec3(outward.z, 0.0, -outward.x) * across;
    float height =
        mix(0.99, crown_base + 0.06, down) - droop * along * reach - 0.9 * half_width * abs(across);
    return TreeVertex(
        outward * (along * reach) + side * (0.8 * half_width) + vec3(0.0, height, 0.0),
        outward + 0.6 * side + vec3(0.0, 0.75 - 0.5 * abs(across), 0.0),
        vec4(0.25 * (random.w - 0.5), down, max(along, 0.6 - down) * (1.0 - 0.35 * abs(across)), 0.0),
        vec3(along, across, 1.0 + floor(random.y * 64.0)));
}

vec3 on_sphere(vec2 random) {
    float up = 2.0 * random.y - 1.0;
    return vec3(sqrt(1.0 - up * up) * vec2(cos(6.28 * random.x), sin(6.28 * random.x)), up).xzy;
}

TreeVertex spray_corner(Instance tree, int spray, int sprays, int corner, vec3 to_viewer) {
    const int lobes = 13;
    vec4 lobe = prop_random(tree, 1000 + spray % lobes);
    vec4 random = prop_random(tree, spray);
    vec3 lobe_way = on_sphere(
        vec2(0.382 * float(spray % lobes) + 0.2 * lobe.x, (float(spray % lobes) + lobe.y) / float(lobes)));
    vec3 way = on_sphere(random.xy);
    float spread = sprays == 1 ? 0.0 : 1.0;
    vec3 centre = spread * (lobe_way * vec3(0.24, 0.29, 0.24) * mix(0.65, 1.1, lobe.z) +
                            way * vec3(0.12, 0.09, 0.12) * sqrt(random.z));
    vec3 facing = normalize(to_viewer + 0.6 * spread * way);
    vec3 side = normalize(vec3(facing.z + 1e-4, 0.0, -facing.x));
    vec2 place = vec2(corner == 1 || corner == 2 ? 1.0 : -1.0, corner >= 2 ? 1.0 : -1.0);
    vec3 off = place.x * side + place.y * cross(facing, side);
    vec3 point = centre + off * (0.5 * pow(float(sprays), -0.35));
    return TreeVertex(point + vec3(0.0, 0.56, 0.0),
                      0.7 * (spread * (way + 0.6 * lobe_way) + 0.45 * off + 0.4 * facing) +
                          vec3(0.0, 0.35, 0.0),
                      vec4(0.3 * (lobe.w - 0.5), clamp(0.45 - 1.2 * point.y, 0.0, 1.0),
                           clamp(2.4 * length(point) + 0.15 * way.y, 0.0, 1.0), 0.0),
                      vec3(place, -1.0 - floor(random.w * 32.0)));
}

void main() {
    int quad, corner;
    Instance tree = find_prop(quad, corner);
    int branches = draw.quads - 2; // then the heart and the trunk
    bool outline = draw.quads == 1;
    bool from_sun = ProjMat[3][3] == 1.0;
    float radius = mix(0.14, 0.22, fract(7.0 * tree.random.x)) + 0.5 / (tree.size_m + 5.0); // of the height

    bool broadleaf = tree.trait < 0.0;
    vec3 to_viewer =
        from_sun ? ambience.sun_direction : -normalize(tree.foot + vec3(0.0, 0.5 * tree.size_m, 0.0));

    TreeVertex vertex;
    if (broadleaf && quad < max(draw.quads - 1, 1)) {
        vertex = spray_corner(tree, quad, max(draw.quads - 1, 1), corner, to_viewer);
    } else if (quad < branches) {
        vertex = branch_corner(tree, quad, branches, corner, radius);
    } else {
        bool trunk = !outline && quad > branches;
        float heart = outline ? 0.9 : branches > 100 ? 0.22 : 0.55;
        vec3 outward;
        vertex.relative = cone_corner(corner, to_viewer, trunk ? (broadleaf ? 0.026 : 0.014) : radius * heart,
                                      trunk     ? -0.05
                                      : outline ? 0.6 * crown_base
                                                : 2.0 * crown_base,
                                      broadleaf ? 0.8 : 1.0, outward);
        vertex.normal = outward + vec3(0.0, trunk ? 0.1 : 0.5, 0.0);
        vertex.cover = vec4(0.0, corner == 0 ? 0.0 : 1.0,
                            corner == 0 ? 0.7
                            : outline   ? 0.3
                                        : 0.0,
                            trunk ? 1.0 : 0.0);
        vertex.frond = vec3(0.0);
    }
    vec2 lean = 0.06 * (fract(tree.random.x * vec2(29.0, 53.0)) - 0.5);
    vertex.relative.xz += lean * vertex.relative.y;
    // Moved down the sun's rays, a bare outline does not shade the branches that it stands for.
    vec3 back = ambience.sun_direction * (from_sun && outline ? 2.0 : 0.0);
    place_vertex(tree.foot + vertex.relative * tree.size_m - back);
    out_frond = vec4(vertex.frond, broadleaf ? 1.0 : 0.0);
    out_normal = vertex.normal;
    // Neighbours hide the sky from the lower branches.
    float open_sky =
        tree.open_sky * (1.0 - vertex.cover.y * mix(0.3, 0.7, broadleaf ? -1.0 - tree.trait : tree.trait));
    out_cover = vec4(vertex.cover.x + fract(13.0 * tree.random.x), open_sky, vertex.cover.zw);
}
