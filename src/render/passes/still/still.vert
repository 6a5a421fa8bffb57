#version 460
#extension GL_GOOGLE_include_directive : require
// The still surface. Each triangle hands its plane on, since interpolated depth is too coarse at a grazing
// angle.
#include "render/passes/still/still_shared.glsl"
#include "render/passes/visibility/cluster.glsl"

struct MeshVertex {
    int column;
    int row;
    float level_m;
};
layout(std430) readonly buffer Mesh {
    MeshVertex mesh[];
};

layout(std430) readonly buffer SamplesPassed {
    uvec2 samples_passed[most_queries]; // 64 bits each
};

layout(location = 0) flat out vec3 plane;

// A level cluster moves with the tide, and its vertices are not uploaded again.
vec3 position_of(int index, Cluster cluster) {
    MeshVertex vertex = mesh[index];
    vec2 place =
        (vec2(ivec2(vertex.column, vertex.row) - frame.camera_cell) - frame.camera_in_cell) * frame.cell_m;
    return vec3(place.x,
                relative_height(cluster.lowest_m == cluster.highest_m ? cluster.lowest_m : vertex.level_m),
                place.y);
}

// Whether a ray between two heights in clip space can reach the open sea, which begins past the terrain.
bool strip_shows_sea(vec2 heights) {
    bool projected = given.through_projector != 0;
    vec3 origin = projected ? frame.projector_position.xyz : vec3(0.0);
    vec2 inside = min(origin.xz - frame.terrain_bounds.xy, frame.terrain_bounds.zw - origin.xz);
    float least_m = max(min(inside.x, inside.y), projected ? 1e-3 : frame.wave_reach_m);
    float rise_m = frame.open_sea.x - origin.y;
    vec2 towards = vec2(1e30, -1e30); // the least and most that its corners' rays close on the sea
    float longest = 0.0;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 share = vec2(corner & 1, 0.5 + 0.5 * heights[corner >> 1]);
        vec3 ray =
            projected ? projector_ray(share * vec2(frame.grid_size) - 0.5) : pixel_ray(share * ScreenSize);
        towards = vec2(min(towards.x, ray.y * sign(rise_m)), max(towards.y, ray.y * sign(rise_m)));
        longest = max(longest, length(ray));
    }
    return is_orthographic() || (towards.y >= 0.0 && towards.x * least_m <= abs(rise_m) * longest);
}

void main() {
    if (given.instances == open_sea_strips) {
        plane = vec3(0.0, 0.0, frame.open_sea.x);
        ivec2 corner = square_corner(gl_VertexIndex);
        vec2 heights = 2.0 * vec2(gl_InstanceIndex, gl_InstanceIndex + 1) / float(sea_strips) - 1.0;
        gl_Position =
            strip_shows_sea(heights) ? vec4(2 * corner.x - 1, heights[corner.y], 0.5, 1.0) : nowhere;
        return;
    }
    bool queried = given.instances == queried_clusters;
    int query = queried ? given.first_query + gl_InstanceIndex : 0;
    // Without conditional rendering a hidden cluster gets this far.
    if (queried && samples_passed[query] == uvec2(0u)) {
        plane = vec3(0.0);
        gl_Position = nowhere;
        return;
    }
    Cluster cluster = clusters[queried ? in_doubt.clusters[query]
                                       : visible[given.instances == far_clusters ? far_entry(gl_InstanceIndex)
                                                                                 : gl_InstanceIndex]];
    // Vertices beyond the cluster's own have no area.
    int vertex = cluster.first_vertex + (gl_VertexIndex < cluster.vertex_count ? gl_VertexIndex : 0);
    int first = vertex - vertex % 3;
    vec3 a = position_of(first, cluster), b = position_of(first + 1, cluster),
         c = position_of(first + 2, cluster);
    vec3 normal = cross(b - a, c - a);
    vec2 slope = abs(normal.y) > 1e-6 ? -normal.xz / normal.y : vec2(0.0);
    plane = vec3(slope, a.y - dot(slope, a.xz));

    vec3 position = vertex == first ? a : vertex == first + 1 ? b : c;
    if (given.through_projector != 0) {
        gl_Position = clip_from_screen(grid_from_relative(position), vec2(frame.grid_size));
    } else {
        gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
        // Clips most of what the fragments would discard, as it is within the waves' reach.
        const float margin = 0.99;
        gl_Position.z = max(gl_Position.z, margin * frame.wave_reach_m / longest_ray());
    }
}
