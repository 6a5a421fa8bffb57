// The camera's blocks and the frame's constants, with the ways between pixels, rays and depths.
#include "render/shaders/shared.glsl"

#define TARN_GLOBALS_BINDING bind_globals
#define TARN_PROJECTION_BINDING bind_projection
#define TARN_TRANSFORMS_BINDING bind_transforms
#include "tarn/globals.glsl"
#include "tarn/projection.glsl"
#include "tarn/transforms.glsl"

layout(std140, binding = bind_frame) uniform FrameBlock {
    FrameConstants frame;
};

const float pi = 3.14159265;
const float water_index = 1.333; // of refraction
const float no_water = -1e9;     // as the depth in the surface image

float relative_height(float world_y) {
    return world_y - float(CameraBlockPos.y) + CameraOffset.y;
}

vec3 view_from_relative(vec3 relative) {
    return mat3(ModelViewMat) * relative;
}
vec3 relative_from_view(vec3 view) {
    return view * mat3(ModelViewMat);
}

// The ray through a place in pixels, scaled to one metre of view depth.
vec3 pixel_ray(vec2 pixel) {
    vec2 clip = (2.0 * pixel / ScreenSize - 1.0) * vec2(1.0, frame.clip_y_sign);
    return relative_from_view(vec3((clip + ProjMat[2].xy) / vec2(ProjMat[0].x, ProjMat[1].y), -1.0));
}

// Homogeneous pixels: xy over z is the place on screen, and z is the view depth.
vec3 screen_from_relative(vec3 relative) {
    vec4 clip = ProjMat * vec4(view_from_relative(relative), 1.0);
    return vec3((clip.xy * vec2(1.0, frame.clip_y_sign) + clip.w) * 0.5 * ScreenSize, clip.w);
}

// For Tarn's own depth buffers, which are reversed and have no far plane whatever the host's are.
vec4 clip_from_screen(vec3 screen, vec2 size) {
    return vec4(2.0 * screen.xy / size - screen.z, nearest_water_m, screen.z);
}

vec3 projector_ray(vec2 vertex) {
    return relative_from_view(vec3(frame.projector_window.xy + vertex * frame.projector_window.zw, -1.0));
}

// A plane is y = dot(plane.xy, xz) + plane.z. Gives the multiple of `ray` that reaches it, or else 0 or less.
float plane_distance(vec3 plane, vec3 origin, vec3 ray) {
    float closing = ray.y - dot(plane.xy, ray.xz);
    return abs(closing) < 1e-9 ? 0.0 : (dot(plane.xy, origin.xz) + plane.z - origin.y) / closing;
}

// One over the view depth that a value in the host's depth buffer stands for. 0 where nothing was drawn.
float inverse_depth_of(float stored) {
    return stored == frame.far_depth
               ? 0.0
               : (frame.depth_scale * stored + frame.depth_bias + ProjMat[2].z) / ProjMat[3].z;
}

float stored_depth_of(float view_depth) {
    return (ProjMat[3].z / view_depth - ProjMat[2].z - frame.depth_bias) / frame.depth_scale;
}
