// What the stage's C++ and its shaders share. Both languages include this file.
#ifndef TARN_STAGE_PARAMS_HPP
#define TARN_STAGE_PARAMS_HPP

#ifdef __cplusplus
#include <glm/glm.hpp>
namespace tarn::stage {
using glm::ivec4;
using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
#endif

const int cascade_count = 3;

// What a sample shows.
const int kind_tree = 0;
const int kind_stone = 1;
const int kind_grass = 2;
const int kind_ground = 3;

const int globals_binding = 0;
const int projection_binding = 1;
const int transforms_binding = 2;
const int fog_binding = 3;
const int scenery_binding = 4;
const int props_binding = 5;
const int sky_binding = 6;
const int shadows_binding = 7;
const int surface_binding = 8;
const int depth_binding = 9;
const int lit_binding = 10;

// In std140: each vec3 is followed by a float.
struct SceneryParams {
    mat4 shadow_from_relative[cascade_count]; // to (u, v, depth) within one cascade
    vec4 shadow_texel_m;                      // of each cascade
    ivec4 pattern_origin;                     // world position from which procedural patterns are measured
    vec3 sun_direction;
    float exposure;
    vec3 sun_irradiance;
    float tree_line_m;
    vec3 sky_irradiance;
    float snow_line_m;
    vec3 cloud_sun_irradiance;
    float cloud_base_m; // over the viewpoint
    float tree_reach_m;
    float sun_disc; // 1 to draw it, 0 not to
};

struct DrawParams {
    vec3 offset; // added to a vertex of the ground to make it relative to the viewpoint
    int kind;
    int quads; // of each prop
    int first_prop;
};

struct Prop {
    vec3 foot;
    float size_m; // a plant's height or a stone's length
    vec2 random;  // from 0 to 1
    float trait;  // a tree's: the density of its stand; otherwise the foot's height over water, in m
    float open_sky;
};

#ifdef __cplusplus
static_assert(sizeof(SceneryParams) == 64 * cascade_count + 104 && sizeof(DrawParams) == 24 &&
              sizeof(Prop) == 32);
} // namespace tarn::stage
#endif

#endif
