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

const float base_exposure = 7.0F;   // puts sunlit grass a little under middle grey
const float game_irradiance = 0.9F; // where the game's light map is white

// The bake measures the distance to a shore this far inland, so whatever follows it must end sooner.
const float known_inland_m = 24.0F;
const float widest_beach_m = 17.5F; // on average

// What a sample shows.
const int kind_tree = 0;
const int kind_stone = 1;
const int kind_grass = 2;
const int kind_ground = 3;
const int kind_boulder = 4; // a stone of the bake's, which is as round as the flow takes it to be
const int kind_reeds = 5;
const int kind_log = 6;
const int kind_post = 7;
const int kind_globe = 8;
const int kind_model = 9;
const int kind_portal = 10;

// Logs, posts and globes are outlines turned about an axis.
const int turned_sides = 12;
const int turned_rings = 10;
const float globe_radius_m = 0.2F;

const int sky_from_air = 0;
const int sky_from_image = 1;
const int sky_of_the_game = 2; // this and the next light the ground by the light map
const int sky_of_fog = 3;

const int tone_film = 0;
const int tone_srgb = 1;
const int tone_none = 2;

const int globals_binding = 0;
const int projection_binding = 1;
const int transforms_binding = 2;
const int fog_binding = 3;
const int lightmap_binding = 4;
const int scenery_binding = 5;
const int props_binding = 6;
const int lights_binding = 7;
const int sky_binding = 8;
const int shadows_binding = 9;
const int surface_binding = 10;
const int depth_binding = 11;
const int lit_binding = 12;
const int texture_binding = 13;

// In std140: each vec3 is followed by a float.
struct Ambience {
    vec3 sun_direction; // the moon's, at night
    float moon;         // 1 then, and else 0
    vec3 sun_irradiance;
    float overcast; // from 0 to 1
    vec3 sky_irradiance;
    float stars; // from 0 to 1
    vec3 cloud_sun_irradiance;
    float wetness;  // of the ground, from 0 to 1
    vec3 sky_color; // the game's, or the factor on an image
    int sky_kind;

    // For the game's sky and light.
    vec4 glow; // of sunrise and sunset, with its opacity
    vec4 cloud_color;
    float cloud_height_m;
    float direct_share; // of the light, the part that casts shadows
    vec2 padding;

#ifdef __cplusplus
    bool operator==(const Ambience&) const = default;
#endif
};

struct SceneryParams {
    mat4 shadow_from_relative[cascade_count]; // to (u, v, depth) within one cascade
    vec4 shadow_texel_m;                      // of each cascade
    ivec4 pattern_origin;                     // world position from which procedural patterns are measured
    Ambience ambience;
    vec3 camera; // from the viewpoint
    int light_count;
    float exposure;
    float tree_line_m;
    float snow_line_m;
    float cloud_base_m; // over the viewpoint
    float tree_reach_m;
    float sun_disc;     // 1 to draw it, 0 not to
    int subsampled;     // 1 where a pixel has samples at its corners and edges too
    float night_lights; // 1 to draw stars, the moon and halos, 0 not to
    vec2 kept_heights;  // what lies at a relative height y is drawn where kept_heights.x * y + kept_heights.y
                        // > 0
};

struct LightParams {
    vec3 position; // from the camera
    float range_m;
    vec3 intensity;
    float cone_cosine;
    vec3 direction;
    float padding;
};

struct DisplayParams {
    int tone;
    int samples; // along each side of a pixel
    float rain;
    float time_s;
};

struct DrawParams {
    vec4 tilt;   // of a model: a quaternion
    vec3 offset; // added to a vertex of the ground, or a prop's foot, to make it relative to the viewpoint
    int kind;
    int quads; // of each prop
    int first_prop;
    int portal_layers;
};

struct Instance {
    vec3 foot;
    float size_m; // a plant's height or a stone's length
    vec2 random;  // from 0 to 1; for what the bake placed, y is the yaw in turns
    // A spruce's is the density of its stand, and a broadleaf tree's -1 minus that. Otherwise, the foot's
    // height over water in m.
    float trait;
    float open_sky;
};

#ifdef __cplusplus
static_assert(sizeof(Ambience) == 128 && sizeof(SceneryParams) == 64 * cascade_count + 216 &&
              sizeof(DrawParams) == 44 && sizeof(Instance) == 32);
} // namespace tarn::stage
#endif

#endif
