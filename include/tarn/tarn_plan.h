// The frame as a plan, in C: plan.hpp and planner.hpp, which give each member's meaning. tarn.h gives the
// conventions, and docs/plan.md is the manual. This file is in tarn::plan, and needs no graphics API.
#ifndef TARN_PLAN_H
#define TARN_PLAN_H

#include <tarn/tarn_view.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Resources ----

typedef uint32_t TarnResourceId;
typedef uint32_t TarnPipelineId;
typedef uint64_t TarnHostHandle;

enum {
    TARN_FORMAT_NONE,
    TARN_FORMAT_RGBA8_UNORM,
    TARN_FORMAT_RG16_FLOAT,
    TARN_FORMAT_RGBA16_FLOAT,
    TARN_FORMAT_R32_FLOAT,
    TARN_FORMAT_RG32_FLOAT,
    TARN_FORMAT_RGBA32_FLOAT,
    TARN_FORMAT_RG32_UINT,
    TARN_FORMAT_RGBA32_UINT,
    TARN_FORMAT_DEPTH32_FLOAT,
    TARN_FORMAT_HOST_COLOR,
    TARN_FORMAT_HOST_DEPTH,
    TARN_FORMAT_HOST_MOTION,
    TARN_FORMAT_HOST_REACTIVE
};

enum {
    TARN_USE_UNIFORM,
    TARN_USE_STORAGE_READ,
    TARN_USE_STORAGE_WRITE,
    TARN_USE_SAMPLED,
    TARN_USE_COLOR_TARGET,
    TARN_USE_DEPTH_TARGET,
    TARN_USE_ARGUMENTS,
    TARN_USE_INDICES,
    TARN_USE_CONDITION,
    TARN_USE_COPY_SOURCE,
    TARN_USE_COPY_DESTINATION,
    TARN_USE_QUERY
};

enum {
    TARN_RESOURCE_BUFFER,
    TARN_RESOURCE_READBACK,
    TARN_RESOURCE_IMAGE,
    TARN_RESOURCE_IMAGE_ARRAY,
    TARN_RESOURCE_QUERIES
};

typedef struct TarnPlanResource {
    const char* name;
    TarnResourceId id;
    uint32_t uses; // 1 << TARN_USE_ for each
    uint64_t bytes;
    uint32_t width, height, levels, layers;
    uint32_t first_use, last_use;
    uint8_t kind;   // TARN_RESOURCE_
    uint8_t format; // TARN_FORMAT_
    bool transient;
} TarnPlanResource;

// ---- Shaders and pipelines ----

enum { TARN_STAGE_VERTEX, TARN_STAGE_FRAGMENT, TARN_STAGE_COMPUTE };

enum {
    TARN_SLOT_UNIFORM_BUFFER,
    TARN_SLOT_READ_BUFFER,
    TARN_SLOT_WRITTEN_BUFFER,
    TARN_SLOT_TEXTURE,
    TARN_SLOT_READ_IMAGE,
    TARN_SLOT_WRITTEN_IMAGE,
    TARN_SLOT_NEAREST_SAMPLER,
    TARN_SLOT_LINEAR_SAMPLER,
    TARN_SLOT_REPEATING_SAMPLER
};

enum { TARN_SHAPE_FLAT, TARN_SHAPE_ARRAY, TARN_SHAPE_CUBE };

typedef struct TarnPlanSlot {
    const char* name;
    uint32_t binding;
    uint8_t stage;  // TARN_STAGE_
    uint8_t kind;   // TARN_SLOT_
    uint8_t shape;  // TARN_SHAPE_
    uint8_t format; // TARN_FORMAT_
    bool unsigned_texels, filtered;
} TarnPlanSlot;

/// All zero for a stage that a pipeline lacks.
typedef struct TarnPlanShader {
    const char* name;
    const uint32_t* spirv;
    size_t word_count;
} TarnPlanShader;

/// Every shader that a pipeline may have.
TARN_API size_t tarn_plan_shader_count(void);
TARN_API TarnStatus tarn_plan_shader(size_t index, TarnPlanShader* shader, TarnError* error);

enum { TARN_DEPTH_GREATER, TARN_DEPTH_ALWAYS };
enum { TARN_BLEND_REPLACE, TARN_BLEND_OVER, TARN_BLEND_HIGHEST };
enum { TARN_MOST_PARAMETER_BYTES = 64 };

typedef struct TarnPlanPipeline {
    uint32_t struct_size; // the library's
    TarnPipelineId id;
    const char* pass;
    const char* serves;
    TarnPlanShader compute, vertex, fragment;
    const TarnPlanSlot* slots;
    size_t slot_count;
    uint32_t features;
    bool has_host_bindings;
    uint8_t color, depth; // TARN_FORMAT_
    uint8_t depth_test;   // TARN_DEPTH_
    uint8_t blend;        // TARN_BLEND_
    uint32_t group_size[3];
    bool has_host_shader;
} TarnPlanPipeline;

// ---- Steps ----

#define TARN_NO_SLOT UINT32_MAX

typedef struct TarnPlanUse {
    TarnResourceId resource; // 0 for one of the host's
    TarnHostHandle host;
    uint8_t use; // TARN_USE_
    uint32_t slot;
    uint64_t offset, bytes;
} TarnPlanUse;

typedef struct TarnPlanRegion {
    uint32_t x, y, width, height, level, layer;
} TarnPlanRegion;

enum { TARN_STEP_UPLOAD, TARN_STEP_CLEAR, TARN_STEP_COPY, TARN_STEP_DISPATCH, TARN_STEP_DRAW };
enum { TARN_PART_BEFORE, TARN_PART_COMPUTE, TARN_PART_AFTER };

typedef struct TarnPlanStep {
    uint8_t kind; // TARN_STEP_
    uint8_t part; // TARN_PART_
    uint32_t pass;
    TarnPipelineId pipeline;
    uint32_t counts[3];
    TarnPlanRegion region;
    const TarnPlanUse* uses;
    size_t use_count;
    const void* bytes;
    size_t byte_count;
} TarnPlanStep;

/// The step's first use of that TARN_USE_ kind, or null.
TARN_API const TarnPlanUse* tarn_plan_find_use(const TarnPlanStep* step, uint8_t use);

typedef struct TarnPlan {
    uint32_t struct_size; // the library's
    const char* const* passes;
    size_t pass_count;
    const TarnPlanStep* steps;
    size_t step_count;
    TarnHostHandle host_bindings;
} TarnPlan;

// ---- The executor ----

/// Names and shaders last as long as the planner, and all else only for the call. A status other than TARN_OK
/// comes out of the planner's call, with the message and the field that were written to `error`, which is never
/// null. That call may be made again.
typedef struct TarnExecutor {
    uint32_t struct_size;
    /// All or none of them.
    TarnStatus (*create_resources)(void* user, const TarnPlanResource* resources, size_t count,
                                   TarnError* error);
    void (*destroy_resource)(void* user, TarnResourceId resource);
    TarnStatus (*create_pipeline)(void* user, const TarnPlanPipeline* pipeline, TarnError* error);
    /// Records every step, or none.
    TarnStatus (*run)(void* user, const TarnPlan* plan, TarnError* error);
    /// A readback's bytes and their count, or null if they have not arrived. Without it none ever do.
    const void* (*contents)(void* user, TarnResourceId readback, size_t* byte_count);
    void* user; // outlives the planner
} TarnExecutor;
TARN_API void tarn_init_executor(TarnExecutor* executor, size_t size);

// ---- The planner and its views ----

typedef struct TarnPlanner TarnPlanner;

typedef struct TarnPlannerDesc {
    uint32_t struct_size;
    uint32_t frames_in_flight;
    TarnFeatures features;
    uint32_t most_image_side;
    uint64_t most_storage_buffer_bytes;
    bool target_depth, target_motion, target_reactive;
    TarnRippleDesc ripples;
    /// May be null. It fills two RGBA8 squares of TARN_WATER_TEXTURE_SIDE, and returns a TARN_TEXTURE_ value.
    int32_t (*load_water_textures)(void* user, size_t water, const char* name, uint8_t* foam, uint8_t* algae);
    uint32_t water_texture_slots;
    void (*warn)(void* user, const char* message); // may be null
    void* user;
    uint32_t splash_shape_side;
    const TarnVec2* splash_shape_texels;
    size_t splash_shape_texel_count;
    const TarnHostShader* host_shaders;
    size_t host_shader_count;
} TarnPlannerDesc;
TARN_API void tarn_init_planner_desc(TarnPlannerDesc* desc, size_t size);

/// Copies both structs.
TARN_API TarnStatus tarn_planner_create(const TarnPlannerDesc* desc, const TarnExecutor* executor,
                                        TarnPlanner** planner, TarnError* error);
/// After its views, and once the GPU is done with it. It destroys every resource that is left.
TARN_API void tarn_planner_destroy(TarnPlanner* planner);

typedef struct TarnPlanView TarnPlanView;

typedef struct TarnPlanViewInfo {
    uint32_t struct_size;
    uint32_t width, height;
    uint8_t tessellation; // the path in use
    TarnResourceId veil;
    uint32_t clusters_drawn;
    const char* const* passes; // they last as long as the view
    size_t pass_count;
} TarnPlanViewInfo;

TARN_API void tarn_init_plan_view_desc(TarnViewDesc* desc, size_t size);
TARN_API TarnStatus tarn_plan_view_create(TarnPlanner* planner, const TarnViewDesc* desc, TarnPlanView** view,
                                          TarnError* error);
TARN_API TarnStatus tarn_plan_view_resize(TarnPlanner* planner, TarnPlanView* view, uint32_t width,
                                          uint32_t height, TarnError* error);
TARN_API TarnStatus tarn_plan_view_info(const TarnPlanView* view, TarnPlanViewInfo* info, TarnError* error);
TARN_API void tarn_plan_view_destroy(TarnPlanView* view);

// ---- A frame ----

typedef struct TarnPlanSun {
    TarnVec3 direction, irradiance;
    TarnHostHandle shadow_depth;
    TarnMat4 shadow_from_camera;
} TarnPlanSun;

typedef struct TarnPlanPlanarReflection {
    TarnHostHandle color, depth;
    double level_m;
    TarnMat4 image_from_camera;
} TarnPlanPlanarReflection;

/// The planner checks only the size.
typedef struct TarnPlanImageFacts {
    uint32_t format, width, height, usage;
} TarnPlanImageFacts;

typedef struct TarnPlanFrameFacts {
    TarnPlanImageFacts scene_color, scene_depth, target_color, target_depth, target_motion, target_reactive;
} TarnPlanFrameFacts;

typedef struct TarnPlanFrame {
    uint32_t struct_size;
    TarnGlobals globals;
    TarnProjection projection;
    TarnDynamicTransforms transforms;
    TarnFog fog;
    uint8_t clip_depth; // TARN_CLIP_
    bool clip_y_up, reset_history, orthographic_looks_down_plus_z;
    TarnVec2 jitter_pixels;
    uint32_t render_width, render_height;

    TarnPlanSun sun;
    TarnVec3 sky_irradiance;
    float pre_exposure;
    TarnHostHandle surroundings;
    const TarnLocalLight* lights;
    size_t light_count;
    const TarnVec3* ambient_harmonics; // null, or 9
    TarnHostHandle ambient_image;

    TarnHostHandle scene_color, scene_depth;
    TarnHostHandle target_color, target_depth, target_motion, target_reactive;
    TarnHostHandle surface_positions;
    TarnHostHandle foam_texture, algae_texture;
    TarnHostHandle host_bindings;
    TarnPlanFrameFacts facts;

    float rain;
    bool screen_reflections, reflection_filter, culling, water_volume, wet_banks;
    const char* debug_view; // null, or a name from tarn_plan_debug_view

    const TarnDVec3* surroundings_position; // null for a sky
    TarnPlanPlanarReflection planar_reflection;
} TarnPlanFrame;
TARN_API void tarn_init_plan_frame(TarnPlanFrame* frame, size_t size);

/// The names of the debug views from index 0, and then null.
TARN_API const char* tarn_plan_debug_view(size_t index);

TARN_API void tarn_init_plan_stirring(TarnStirring* stirring, size_t size);

TARN_API TarnStatus tarn_planner_update(TarnPlanner* planner, const TarnSnapshot* snapshot, double time_s,
                                        TarnError* error);
TARN_API TarnStatus tarn_planner_stir(TarnPlanner* planner, const TarnStirring* stirring, TarnError* error);
/// Gives `readback` the newest that has come back. No other thread may be reading that one.
TARN_API TarnStatus tarn_planner_readback(const TarnPlanner* planner, TarnReadback* readback,
                                          TarnError* error);
TARN_API TarnStatus tarn_planner_draw(TarnPlanner* planner, TarnPlanView* view, const TarnPlanFrame* frame,
                                      bool split, TarnError* error);

#ifdef __cplusplus
}
#endif

#endif
