// The C structs as version 0.1 laid them out on 64-bit machines. Programs built then depend on these numbers.
#include <tarn/tarn_render.h>

#include <assert.h>

#if UINTPTR_MAX == UINT64_MAX
#define GROWS_AFTER(type, last, offset) static_assert(offsetof(type, last) == (offset), "add members at the end")
#define FIXED(type, size) static_assert(sizeof(type) == (size), "this struct cannot grow")

GROWS_AFTER(TarnTasks, user, 16);
GROWS_AFTER(TarnWorldReader, name, 32);
GROWS_AFTER(TarnWorldInfo, resident_bytes, 176);
GROWS_AFTER(TarnBody, area_m2, 32);
GROWS_AFTER(TarnModel, texture_height, 44);
GROWS_AFTER(TarnStreamDesc, most_loads, 32);
GROWS_AFTER(TarnStreamReport, unavailable, 40);
GROWS_AFTER(TarnPoolDesc, water, 64);
GROWS_AFTER(TarnWaterType, look, 44);
GROWS_AFTER(TarnPatchReport, complete, 5);
GROWS_AFTER(TarnFloaterDesc, damping_mps, 48);
GROWS_AFTER(TarnWaterForces, approximate, 88);
GROWS_AFTER(TarnReadbackInfo, texels, 48);
GROWS_AFTER(TarnHostDevice, compute_family, 96);
GROWS_AFTER(TarnRendererDesc, user, 88);
GROWS_AFTER(TarnViewDesc, veil, 15);
GROWS_AFTER(TarnViewInfo, clusters_drawn, 16);
GROWS_AFTER(TarnViewFrame, debug_view, 672);
GROWS_AFTER(TarnStirring, wake_count, 56);

FIXED(TarnError, 1024);
FIXED(TarnVec2, 8);
FIXED(TarnVec3, 12);
FIXED(TarnDVec3, 24);
FIXED(TarnXz, 16);
FIXED(TarnFall, 48);
FIXED(TarnSwell, 24);
FIXED(TarnProp, 40);
FIXED(TarnModelVertex, 44);
FIXED(TarnInterest, 24);
FIXED(TarnUnavailableTile, 1056);
FIXED(TarnWaterLook, 24);
FIXED(TarnSurfaceSample, 64);
FIXED(TarnMotionSample, 80);
FIXED(TarnRay, 56);
FIXED(TarnRayHit, 104);
FIXED(TarnGroundSample, 20);
FIXED(TarnGroundPatch, 32);
FIXED(TarnWaveConstants, 3152);
FIXED(TarnWaveSite, 64);
FIXED(TarnPose, 56);
FIXED(TarnHull, 64);
FIXED(TarnBodyMotion, 104);
FIXED(TarnReadbackTexel, 32);
FIXED(TarnDeviceMemory, 32);
FIXED(TarnRippleDesc, 24);
FIXED(TarnPassTime, 40);
FIXED(TarnMat4, 64);
FIXED(TarnGlobals, 64);
FIXED(TarnProjection, 64);
FIXED(TarnDynamicTransforms, 160);
FIXED(TarnFog, 48);
FIXED(TarnSun, 96);
FIXED(TarnLocalLight, 56);
FIXED(TarnImageFacts, 16);
FIXED(TarnFrameImageFacts, 96);
FIXED(TarnSplash, 40);
FIXED(TarnWake, 56);
FIXED(TarnSplitCommands, 24);
#endif
