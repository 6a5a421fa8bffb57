// How a snapshot lies in the buffers and images of the world cache.
#ifndef TARN_RENDER_WORLD_SHARED_GLSL
#define TARN_RENDER_WORLD_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

#include "tarn/look_members.h"

TARN_SHARED_BEGIN

const int atlas_tile_side = 65;         // texels
const float atlas_fetch_unit_m = 64.0f; // keeps a fetch within a half float
const int atlas_standing_steps = 200;   // a metre
const int sector_pages = 65;            // in each of a sector's two layers
const int page_row = 2048;              // entries in a row of the page table's image
const int body_texels = 2;              // for each body, at the head of the image `bodies`
const int body_row = 1024;              // texels in a row of it
const int cluster_triangles = 64;
const int most_clusters = 500000; // each view keeps a list of this length
const int most_water_types = 2048;

#define TARN_COUNT_LOOK(name, initial, lowest, highest, meaning) +1 // NOLINT(bugprone-macro-parentheses)
const int look_texels = (3 TARN_LOOK_MEMBERS(TARN_COUNT_LOOK)) / 4; // four parameters each
const int light_texels = 3;                                         // of a material, before its look
const int material_texels = light_texels + look_texels;

// A run of at most cluster_triangles of the mesh, and its box: x and z in cells, y in metres.
struct Cluster {
    ivec4 cells; // lowest column and row, highest column and row
    float lowest_m;
    float highest_m;
    int first_vertex;
    int vertex_count;
};

struct WaterOptics {
    vec4 absorption; // per metre; w is its slot among the waters' textures
    vec4 scattering; // per metre; w is the share sent backwards
    vec4 look[look_texels];
};

struct FallRecord {
    ivec4 whole_m; // of its lip; w is its water type
    vec4 lip;      // from there; w is its seed
    vec4 course;   // heading x and z, and its Sheet's speed and apron
    vec4 size;     // the Sheet's depth, half width and drop
};

TARN_SHARED_END

#endif
