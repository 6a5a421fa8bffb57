// The blocks that describe a view, and the ways between its spaces. "Relative" is world minus the viewpoint.
#include "stage/shaders/params.hpp"

#define TARN_GLOBALS_BINDING globals_binding
#define TARN_PROJECTION_BINDING projection_binding
#define TARN_TRANSFORMS_BINDING transforms_binding
#define TARN_FOG_BINDING fog_binding
#define TARN_LIGHTMAP_BINDING lightmap_binding
#include "tarn/fog.glsl"
#include "tarn/globals.glsl"
#include "tarn/lightmap.glsl"
#include "tarn/projection.glsl"
#include "tarn/transforms.glsl"

layout(std140, binding = scenery_binding) uniform Scenery {
    SceneryParams scenery;
};
#define ambience scenery.ambience

layout(push_constant) uniform Draw {
    DrawParams draw;
};

const float pi = 3.14159265;
const float brightest = 30000.0; // within a half float

// The ray through a point of the picture, 1 m long along the view's axis.
vec3 ray_through(vec2 pixel) {
    vec2 clip = (2.0 * pixel / ScreenSize - 1.0) * vec2(1.0, -1.0);
    return vec3(clip / vec2(ProjMat[0][0], ProjMat[1][1]), -1.0) * mat3(ModelViewMat);
}

float sample_rad() {
    return 2.0 / (ProjMat[1][1] * ScreenSize.y);
}

// World height, with x and z measured from the terrain, which keeps them small.
vec3 pattern_from_relative(vec3 relative) {
    return vec3(CameraBlockPos - scenery.pattern_origin.xyz) + (relative - CameraOffset);
}
