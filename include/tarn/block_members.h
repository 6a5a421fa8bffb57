// The members of Minecraft 1.21.11's uniform blocks, in order. C++ (blocks.hpp) and GLSL both expand these
// lists. A row is MEMBER(GLSL type, name, (the value it starts with in C++)).
#ifndef TARN_BLOCK_MEMBERS_H
#define TARN_BLOCK_MEMBERS_H

// The largest finite float: a fog distance that nothing reaches.
#define TARN_NO_FOG 3.40282347e+38F

#define TARN_GLSL_MEMBER(type, name, initial) type name;

// CameraBlockPos is the floor of the camera's position, and CameraOffset that minus the position.
// GameTime is the phase of a cycle of 24,000 ticks.
#define TARN_GLOBALS_MEMBERS(MEMBER) \
    MEMBER(ivec3, CameraBlockPos, ()) \
    MEMBER(vec3, CameraOffset, ()) \
    MEMBER(vec2, ScreenSize, ()) \
    MEMBER(float, GlintAlpha, (1)) \
    MEMBER(float, GameTime, (0)) \
    MEMBER(int, MenuBlurRadius, (0)) \
    MEMBER(int, UseRgss, (0))

// Environmental fog is spherical and render-distance fog cylindrical. FogColor's alpha scales both.
#define TARN_FOG_MEMBERS(MEMBER) \
    MEMBER(vec4, FogColor, ()) \
    MEMBER(float, FogEnvironmentalStart, (TARN_NO_FOG)) \
    MEMBER(float, FogEnvironmentalEnd, (TARN_NO_FOG)) \
    MEMBER(float, FogRenderDistanceStart, (TARN_NO_FOG)) \
    MEMBER(float, FogRenderDistanceEnd, (TARN_NO_FOG)) \
    MEMBER(float, FogSkyEnd, (TARN_NO_FOG)) \
    MEMBER(float, FogCloudsEnd, (TARN_NO_FOG))

// ModelViewMat is the camera's rotation alone: positions arrive relative to the camera.
#define TARN_TRANSFORMS_MEMBERS(MEMBER) \
    MEMBER(mat4, ModelViewMat, ()) \
    MEMBER(vec4, ColorModulator, (1, 1, 1, 1)) \
    MEMBER(vec3, ModelOffset, ()) \
    MEMBER(mat4, TextureMat, ())

#define TARN_PROJECTION_MEMBERS(MEMBER) \
    MEMBER(mat4, ProjMat, ())

#define TARN_LIGHTMAP_MEMBERS(MEMBER) \
    MEMBER(float, AmbientLightFactor, (0)) \
    MEMBER(float, SkyFactor, (1)) \
    MEMBER(float, BlockFactor, (1.5F)) \
    MEMBER(float, NightVisionFactor, (0)) \
    MEMBER(float, DarknessScale, (0)) \
    MEMBER(float, DarkenWorldFactor, (0)) \
    MEMBER(float, BrightnessFactor, (0.5F)) \
    MEMBER(vec3, SkyLightColor, (1, 1, 1)) \
    MEMBER(vec3, AmbientColor, (1, 1, 1))

// Terrain takes this block in place of DynamicTransforms. ChunkPosition is the section's lowest corner.
#define TARN_CHUNK_SECTION_MEMBERS(MEMBER) \
    MEMBER(mat4, ModelViewMat, ()) \
    MEMBER(float, ChunkVisibility, (1)) \
    MEMBER(ivec2, TextureSize, ()) \
    MEMBER(ivec3, ChunkPosition, ())

#define TARN_LIGHTING_MEMBERS(MEMBER) \
    MEMBER(vec3, Light0_Direction, (0, 1, 0)) \
    MEMBER(vec3, Light1_Direction, (0, 1, 0))

#endif
