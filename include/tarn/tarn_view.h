// What tarn_render.h and tarn_plan.h share: the types of view.hpp and ripples.hpp that hold no handle. Each of
// those headers has its own tarn_init_ functions, so that a program finds them in the library that it uses.
#ifndef TARN_VIEW_H
#define TARN_VIEW_H

#ifdef TARN_NO_VULKAN
#include <tarn/tarn.h>
#else
#define TARN_NO_VULKAN
#include <tarn/tarn.h>
#undef TARN_NO_VULKAN
#endif

typedef uint32_t TarnFeatures;
enum {
    TARN_FEATURE_INT64_ATOMICS = 1,
    TARN_FEATURE_CONDITIONAL_RENDERING = 2,
    TARN_FEATURE_FLOAT16 = 4,
    TARN_FEATURE_SUBGROUP_BALLOT = 8
};

typedef struct TarnRippleDesc {
    uint32_t side;
    double cell_m, step_s;
} TarnRippleDesc;

enum { TARN_WATER_TEXTURE_SIDE = 256 };
enum { TARN_TEXTURE_DONE, TARN_TEXTURE_NONE, TARN_TEXTURE_LATER };

typedef struct TarnHostShader {
    const char* name;
    const uint32_t* spirv;
    size_t word_count;
} TarnHostShader;

enum { TARN_TESSELLATION_AUTOMATIC, TARN_TESSELLATION_RASTER, TARN_TESSELLATION_COMPUTE };
enum { TARN_QUALITY_LOW, TARN_QUALITY_MEDIUM, TARN_QUALITY_HIGH, TARN_QUALITY_REFERENCE };

typedef struct TarnViewDesc {
    uint32_t struct_size;
    uint32_t width, height;
    uint8_t tessellation; // TARN_TESSELLATION_
    uint8_t quality;      // TARN_QUALITY_
    bool timestamps, veil;
    bool reuse_last_frame;
} TarnViewDesc;

typedef struct TarnMat4 {
    float m[16]; // column-major
} TarnMat4;

// The uniform blocks of block_members.h, byte for byte.
typedef struct TarnGlobals {
    int32_t CameraBlockPos[3], padding_a;
    TarnVec3 CameraOffset;
    float padding_b;
    TarnVec2 ScreenSize;
    float GlintAlpha, GameTime;
    int32_t MenuBlurRadius, UseRgss, padding_c[2];
} TarnGlobals;

typedef struct TarnProjection {
    TarnMat4 ProjMat;
} TarnProjection;

typedef struct TarnDynamicTransforms {
    TarnMat4 ModelViewMat;
    float ColorModulator[4];
    TarnVec3 ModelOffset;
    float padding;
    TarnMat4 TextureMat;
} TarnDynamicTransforms;

typedef struct TarnFog {
    float FogColor[4];
    float FogEnvironmentalStart, FogEnvironmentalEnd, FogRenderDistanceStart, FogRenderDistanceEnd;
    float FogSkyEnd, FogCloudsEnd, padding[2];
} TarnFog;

typedef struct TarnLocalLight {
    TarnDVec3 position;
    TarnVec3 intensity;
    float range_m;
    TarnVec3 direction;
    float cone_cosine; // -1 for a point light
} TarnLocalLight;

enum { TARN_CLIP_ZERO_TO_ONE, TARN_CLIP_MINUS_ONE_TO_ONE };

typedef struct TarnSplash {
    TarnDVec3 position;
    double time_s;
    float radius_m, speed_mps;
} TarnSplash;

typedef struct TarnWake {
    TarnDVec3 position;
    TarnVec2 velocity_mps, heading;
    float length_m, beam_m, draught_m;
} TarnWake;

enum { TARN_READ_NOTHING, TARN_READ_RIPPLES, TARN_READ_RIPPLES_AND_WAVES };

typedef struct TarnStirring {
    uint32_t struct_size;
    uint8_t read_back; // TARN_READ_
    TarnDVec3 centre;
    const TarnSplash* splashes;
    size_t splash_count;
    const TarnWake* wakes;
    size_t wake_count;
} TarnStirring;

#endif
