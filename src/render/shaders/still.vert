#version 460
#extension GL_GOOGLE_include_directive : require
// The still surface. Each triangle hands its plane on, since interpolated depth is too coarse at a grazing
// angle.
#include "render/shaders/frame.glsl"
#include "render/shaders/draw.glsl"

#include "render/shaders/cluster.glsl"

#define GRID_ACCESS readonly
#define WORK_ACCESS readonly
#include "render/shaders/grid.glsl"

struct MeshVertex {
    int column;
    int row;
    float level_m;
};
layout(std430, binding = bind_mesh) readonly buffer Mesh {
    MeshVertex mesh[];
};

layout(std430, binding = bind_visible) readonly buffer Visible {
    uint visible[]; // clusters
};

layout(location = 0) flat out vec3 plane;

vec3 position_of(int index) {
    MeshVertex vertex = mesh[index];
    vec2 place =
        (vec2(ivec2(vertex.column, vertex.row) - frame.camera_cell) - frame.camera_in_cell) * frame.cell_m;
    return vec3(place.x, relative_height(vertex.level_m), place.y);
}

void main() {
    if (draw.open_sea != 0) {
        plane = vec3(0.0, 0.0, frame.open_sea.x);
        gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.5, 1.0);
        return;
    }
    // Without conditional rendering a hidden cluster gets this far.
    if (draw.queried != 0 && counts.samples_passed[gl_InstanceIndex] == 0u) {
        plane = vec3(0.0);
        gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
        return;
    }
    Cluster cluster =
        clusters[draw.queried != 0 ? counts.queried_clusters[gl_InstanceIndex] : visible[gl_InstanceIndex]];
    // Vertices beyond the cluster's own have no area.
    int vertex = cluster.first_vertex + (gl_VertexIndex < cluster.vertex_count ? gl_VertexIndex : 0);
    int first = vertex - vertex % 3;
    vec3 a = position_of(first);
    vec3 normal = cross(position_of(first + 1) - a, position_of(first + 2) - a);
    vec2 slope = abs(normal.y) > 1e-6 ? -normal.xz / normal.y : vec2(0.0);
    plane = vec3(slope, a.y - dot(slope, a.xz));

    vec3 position = position_of(vertex);
    if (draw.through_projector != 0) {
        vec3 view = view_from_relative(position - frame.projector_position.xyz);
        vec2 texels =
            (view.xy + view.z * frame.projector_window.xy) / frame.projector_window.zw - 0.5 * view.z;
        gl_Position = clip_from_screen(vec3(texels, -view.z), vec2(frame.grid_size));
    } else {
        gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
    }
}
