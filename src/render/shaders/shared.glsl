// What the renderer's C++ and its shaders both need to know. "Relative" is world space minus the camera.

const int bind_globals = 0;
const int bind_projection = 1;
const int bind_transforms = 2;
const int bind_fog = 3;
const int bind_frame = 4;
const int bind_waves = 5;
const int bind_pages = 6;
const int bind_mesh = 7;
const int bind_water_types = 8;
const int bind_materials = 9;
const int bind_grid = 10;
const int bind_work = 11;
const int bind_atomic_hits = 12;
const int bind_planes = 13;
const int bind_hits = 14;
const int bind_surface = 15;
const int bind_slopes = 16;
const int bind_mixture = 17;
const int bind_shading = 18;
const int bind_atlas_level = 19;
const int bind_atlas_water = 20;
const int bind_atlas_kind = 21;
const int bind_scene_color = 22;
const int bind_scene_depth = 23;
const int bind_surroundings = 24;
const int bind_shadow = 25;
const int binding_count = 26;

const int tile_quads = 16;              // a side of a screen tile, each about 2 pixels
const int atlas_tile_side = 65;         // texels
const float atlas_fetch_unit_m = 64.0f; // keeps a fetch within a half float
const float nearest_water_m = 0.02f;
const int most_water_types = 2048;

struct FrameConstants {
    mat4 shadow_from_relative;
    // The projector lays the grid on the water. It has the camera's rotation, and a frustum that holds the
    // camera's.
    vec4 projector_position; // relative
    vec4 projector_window; // view-space tangents: xy of the first grid vertex, zw from one vertex to the next
    vec4 sun_direction;
    vec4 sun_irradiance;
    vec4 sky_irradiance;
    vec4 terrain_bounds; // relative: lowest xz, highest xz
    vec4 open_sea;       // relative level, depth, fetch, water type
    ivec4 sector_grid;   // first column and row, then their counts
    ivec2 camera_cell;
    vec2 camera_in_cell;
    ivec2 grid_size; // vertices
    float cell_m;
    float wave_reach_m; // from the camera; further waves would move the surface less than half a pixel
    float clip_y_sign;  // of clip y along the images' rows
    float depth_scale;  // clip z / w = depth_scale * stored depth + depth_bias
    float depth_bias;
    float far_depth; // as stored
    float pre_exposure;
    int atlas_columns;
    int has_sea;
    int has_shadow;
    int under_water;
    int has_atomic_hits;
    vec2 gust_offset_m; // the camera's place in the drifting pattern of gusts
};

// The head of the work buffer. A list of screen tiles follows it, and then a list of large quads.
struct WorkCounts {
    uint tile_indices; // VkDrawIndexedIndirectCommand
    uint tile_instances;
    uint unused_0;
    uint unused_1;
    uint unused_2;
    uint tile_groups_x; // VkDispatchIndirectCommand
    uint tile_groups_y;
    uint tile_groups_z;
    uint large_groups_x; // VkDispatchIndirectCommand
    uint large_groups_y;
    uint large_groups_z;
    uint large_quads;
};

struct WaterOptics {
    vec4 absorption; // per metre
    vec4 scattering; // per metre; w is the share sent backwards
};

struct Material {
    vec4 view_loss;     // per metre along the line of sight
    vec4 light_loss;    // per metre of depth
    vec4 deep_radiance; // of bottomless water, as it leaves the surface
};
