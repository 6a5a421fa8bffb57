// What every shader is told of a frame. "Relative" is world space minus the camera.
#ifndef TARN_RENDER_FRAME_SHARED_GLSL
#define TARN_RENDER_FRAME_SHARED_GLSL

#include "render/passes/cascades/cascades_shared.glsl"

TARN_SHARED_BEGIN

// What a pipeline is specialised for. Those in with_any_frame change from frame to frame, and the rest are a
// view's.
const uint with_pools = 1u << 0;
const uint with_hulls = 1u << 1;
const uint with_stirring = 1u << 2;
const uint with_rain = 1u << 3;
const uint with_lamps = 1u << 4;
const uint with_wet_lens = 1u << 5;
const uint with_algae = 1u << 6;
const uint with_host_ambient = 1u << 7;
const uint with_unusual_camera = 1u << 8; // orthographic, or with an oblique near plane
const uint with_paint = 1u << 9;          // in the tiles, or a water that glows or has coloured foam
const uint with_levels = 1u << 10;        // a lake or the sea has left its baked one
const uint with_rapids = 1u << 11;        // standing waves, heave or lace
const uint with_any_frame = (1u << 12) - 1u;
const uint with_one_water = 1u << 15; // of a variant, which its pass offers only in such a world
const uint with_atomic_hits = 1u << 16;
const uint with_motion = 1u << 17;
const uint with_water_textures = 1u << 18;
const uint with_low_quality = 1u << 19;
const uint with_every_tile = 1u << 20;
const uint with_shared_shading = 1u << 21;
const uint with_splash_shape = 1u << 22;
const uint with_reuse = 1u << 23;

const int lens_in_air = 0;
const int lens_in_water = 1;
const int lens_at_surface = 2;
const int harmonic_count = 9;
const float stir_bound_m = 0.6f; // splashes and ripples move the surface no further

// Shaders read these where they need them, as copies would take too many registers.
struct BulkyConstants {
    mat4 shadow_from_relative;
    mat4 last_clip_from_relative; // of the view's frame before, without jitter, and with y down the image
    vec4 ambient[harmonic_count]; // irradiance, as factors of 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy
    vec4 wave_speeds[most_wave_speeds / 4]; // those that have cascades; the last fills the rest
};

// It holds no array, as glslang would give its copy a layout that Vulkan forbids there.
struct FrameConstants {
    mat4 screen_from_relative; // to homogeneous pixels in xyz
    vec4 spread_a_column;      // relative, across the view
    vec4 spread_a_row;
    vec4 first_spread;
    vec4 ahead; // the way that the camera looks
    // The projector lays the grid on the water. It has the camera's rotation, and a frustum that holds the
    // camera's.
    vec4 projector_position; // relative
    vec4 projector_window; // view-space tangents: xy of the first grid vertex, zw from one vertex to the next
    vec4 sun_direction;
    vec4 sun_irradiance;
    vec4 sky_irradiance;
    vec4 terrain_bounds; // relative: lowest xz, highest xz
    vec4 open_sea;       // relative level, depth, fetch, water type
    vec4 ripple_square;  // relative: its lowest xz, and one over its side, which is 0 without ripples
    vec4 camera_water;   // the water at the camera: relative level, two types, the second's share
    vec4 depth_tilt;     // what an oblique near plane adds to clip z / w: dot(xy, pixel) + z
    vec4 cascade_x;      // the camera's place in each cascade, in sides
    vec4 cascade_z;
    ivec4 sector_grid; // first column and row, then their counts
    ivec2 camera_cell;
    vec2 camera_in_cell;
    vec2 camera_place_m; // within wave_period_m
    vec2 gust_offset_m;  // the camera's place in the drifting pattern of gusts
    vec2 jitter_pixels;
    vec2 image_size;      // of the view's images, of which ScreenSize is drawn
    vec2 grid_image_size; // likewise, of which grid_size is used
    ivec2 grid_size;      // vertices
    ivec2 tile_grid;      // the screen's tiles
    vec2 downwind;
    int long_wave_count; // the first of the table; the cascades have the slopes of the rest
    float pixel_span;    // at one metre of depth, or at any without perspective
    float cell_m;
    float wave_reach_m; // from the camera; further waves would move the surface less than half a pixel
    float clip_y_sign;  // of clip y along the images' rows
    float depth_scale;  // clip z / w = depth_scale * stored depth + depth_bias
    float depth_bias;
    float inverse_depth_scale; // 1 / ProjMat[3].z
    float far_depth;           // as stored
    float near_m;
    float pre_exposure;
    float elapsed_s;   // since the view's frame before
    float second;      // the fraction of it
    int whole_seconds; // within speed_steps * wave_period_s
    float rain;
    float stirred_m; // stir_bound_m, or 0 while nothing is stirred
    int age;         // frames since the view's last cut or change of size
    int lens;
    int orthographic;
    int atlas_columns;
    int water_count;
    int light_count;
    int splash_count;
    int culling;
    int screen_reflections;
    int reflection_filter;
    int water_volume;
    int wet_banks;
    int has_sea;
    int sea_body;
    int live_sea_body; // its twin in live tiles
    int body_count;
    int has_levels;
    int has_pools;
    int has_hulls;
    int has_algae;
    int has_tints;
    int has_paint;
    int has_rapids;
    int has_foam_texture; // of the host's
    int has_shadow;
    int has_harmonics;
    int has_ambient_image;
};

TARN_SHARED_END

#endif
