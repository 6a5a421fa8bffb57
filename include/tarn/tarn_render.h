// The renderer's half of the C API. tarn.h gives its conventions, and renderer.hpp each image's layout and
// usage.
#ifndef TARN_RENDER_H
#define TARN_RENDER_H

#include <tarn/tarn_view.h>

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- The device and the renderer ----

typedef struct TarnRenderer TarnRenderer;

/// Before the host makes its device: which of the `known` features to enable, or why this one will not do.
TARN_API TarnStatus tarn_device_requirements(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                             VkInstance instance, VkPhysicalDevice physical_device,
                                             TarnFeatures known, TarnFeatures* offered, TarnError* error);

typedef struct TarnDeviceMemory {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void* mapped;
    void* user;
} TarnDeviceMemory;

typedef struct TarnHostDevice {
    uint32_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    TarnFeatures enabled;
    /// Both or neither. `allocate` returns false on failure.
    bool (*allocate)(void* user, const VkMemoryRequirements* needs, VkMemoryPropertyFlags flags,
                     TarnDeviceMemory* memory);
    void (*release)(void* user, const TarnDeviceMemory* memory);
    void* user;
    VkPipelineCache pipeline_cache;
    const VkAllocationCallbacks* allocation_callbacks;
    bool debug_labels;
    uint32_t graphics_family, compute_family;
} TarnHostDevice;
TARN_API void tarn_init_host_device(TarnHostDevice* host, size_t size);

typedef struct TarnRendererDesc {
    uint32_t struct_size;
    const TarnHostDevice* host;
    uint32_t frames_in_flight;
    VkFormat color_format, depth_format, motion_format, reactive_format;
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
    VkDescriptorSetLayout host_bindings_layout;
} TarnRendererDesc;
TARN_API void tarn_init_renderer_desc(TarnRendererDesc* desc, size_t size);

TARN_API TarnStatus tarn_renderer_create(const TarnRendererDesc* desc, TarnRenderer** renderer,
                                         TarnError* error);
TARN_API TarnStatus tarn_renderer_device_bytes(const TarnRenderer* renderer, uint64_t* bytes,
                                               TarnError* error);
/// After its views, and once the GPU is done with it.
TARN_API void tarn_renderer_destroy(TarnRenderer* renderer);

// ---- Views ----

typedef struct TarnView TarnView;

TARN_API void tarn_init_view_desc(TarnViewDesc* desc, size_t size);

typedef struct TarnViewInfo {
    uint32_t struct_size;
    uint8_t tessellation; // the path in use
    VkImageView veil;
    uint32_t clusters_drawn; // valid once the GPU is done with the frame drawn last
} TarnViewInfo;

typedef struct TarnPassTime {
    char pass[32];
    double milliseconds;
} TarnPassTime;

TARN_API TarnStatus tarn_view_create(TarnRenderer* renderer, const TarnViewDesc* desc, TarnView** view,
                                     TarnError* error);
TARN_API TarnStatus tarn_view_resize(TarnRenderer* renderer, TarnView* view, uint32_t width, uint32_t height,
                                     TarnError* error);
TARN_API TarnStatus tarn_view_info(const TarnView* view, TarnViewInfo* info, TarnError* error);
/// Writes the first `room` of them, and how many there are.
TARN_API TarnStatus tarn_view_pass_times(TarnView* view, TarnPassTime* times, size_t room, size_t* count,
                                         TarnError* error);
TARN_API void tarn_view_destroy(TarnView* view);

// ---- A frame ----

typedef struct TarnSun {
    TarnVec3 direction, irradiance;
    VkImageView shadow_depth;
    TarnMat4 shadow_from_camera;
} TarnSun;

typedef struct TarnPlanarReflection {
    VkImageView color, depth;
    double level_m;
    TarnMat4 image_from_camera;
} TarnPlanarReflection;

typedef struct TarnImageFacts {
    VkFormat format;
    uint32_t width, height;
    VkImageUsageFlags usage;
} TarnImageFacts;

typedef struct TarnFrameImageFacts {
    TarnImageFacts scene_color, scene_depth, target_color, target_depth, target_motion, target_reactive;
} TarnFrameImageFacts;

typedef struct TarnViewFrame {
    uint32_t struct_size;
    TarnGlobals globals;
    TarnProjection projection;
    TarnDynamicTransforms transforms;
    TarnFog fog;
    uint8_t clip_depth; // TARN_CLIP_
    bool clip_y_up, reset_history;
    TarnVec2 jitter_pixels;

    TarnSun sun;
    TarnVec3 sky_irradiance;
    float pre_exposure;
    VkImageView surroundings;
    const TarnLocalLight* lights;
    size_t light_count;

    VkImageView scene_color, scene_depth;
    VkImageView target_color, target_depth, target_motion, target_reactive;
    VkBuffer surface_positions;
    VkImageView foam_texture, algae_texture;
    TarnFrameImageFacts facts;

    float rain;
    bool screen_reflections, reflection_filter, culling, water_volume, wet_banks;
    const char* debug_view; // null, or a name from tarn_debug_view

    uint32_t render_width, render_height;
    bool orthographic_looks_down_plus_z;
    const TarnVec3* ambient_harmonics; // null, or 9
    VkImageView ambient_image;
    VkDescriptorSet host_bindings;

    const TarnDVec3* surroundings_position; // null for a sky
    TarnPlanarReflection planar_reflection;
} TarnViewFrame;
TARN_API void tarn_init_view_frame(TarnViewFrame* frame, size_t size);

/// The names of the debug views from index 0, and then null.
TARN_API const char* tarn_debug_view(size_t index);

TARN_API void tarn_init_stirring(TarnStirring* stirring, size_t size);

typedef struct TarnSplitCommands {
    VkCommandBuffer before, compute, after;
} TarnSplitCommands;

TARN_API TarnStatus tarn_renderer_update(TarnRenderer* renderer, VkCommandBuffer commands,
                                         const TarnSnapshot* snapshot, double time_s, TarnError* error);
TARN_API TarnStatus tarn_renderer_stir(TarnRenderer* renderer, VkCommandBuffer commands,
                                       const TarnStirring* stirring, TarnError* error);
/// Gives `readback` the newest that has come back. No other thread may be reading that one.
TARN_API TarnStatus tarn_renderer_readback(const TarnRenderer* renderer, TarnReadback* readback,
                                           TarnError* error);
TARN_API TarnStatus tarn_renderer_draw(TarnRenderer* renderer, VkCommandBuffer commands, TarnView* view,
                                       const TarnViewFrame* frame, TarnError* error);
TARN_API TarnStatus tarn_renderer_draw_split(TarnRenderer* renderer, const TarnSplitCommands* commands,
                                             TarnView* view, const TarnViewFrame* frame, TarnError* error);

#ifdef __cplusplus
}
#endif

#endif
