// tarn_render.h: the renderer and its views.
#include "capi/boundary.hpp"

#include <tarn/renderer.hpp>
#include <tarn/tarn_render.h>

struct TarnRenderer {
    tarn::Renderer value;
};

struct TarnView {
    tarn::View value;
};

namespace tarn::capi {

TARN_TWINS(Globals, CameraBlockPos, CameraOffset, ScreenSize, GlintAlpha, GameTime, MenuBlurRadius, UseRgss);
TARN_TWINS(Projection, ProjMat);
TARN_TWINS(DynamicTransforms, ModelViewMat, ColorModulator, ModelOffset, TextureMat);
TARN_TWINS(Fog, FogColor, FogEnvironmentalStart, FogEnvironmentalEnd, FogRenderDistanceStart,
           FogRenderDistanceEnd, FogSkyEnd, FogCloudsEnd);
TARN_TWINS(DeviceMemory, memory, offset, mapped, user);
TARN_TWINS(RippleDesc, side, cell_m, step_s);
TARN_TWINS(Sun, direction, irradiance, shadow_depth, shadow_from_camera);
TARN_TWINS(LocalLight, position, intensity, range_m, direction, cone_cosine);
TARN_TWINS(ImageFacts, format, width, height, usage);
TARN_TWINS(FrameImageFacts, scene_color, scene_depth, target_color, target_depth, target_motion,
           target_reactive);
TARN_TWINS(Splash, position, time_s, radius_m, speed_mps);
TARN_TWINS(Wake, position, velocity_mps, heading, length_m, beam_m, draught_m);
TARN_TWINS(SplitCommands, before, compute, after);

TARN_COPIED(OptionalFeatures, 3);
TARN_COPIED(DeviceAllocator, 2);
TARN_COPIED(HostDevice, 11);
TARN_COPIED(WaterTextures, 2);
TARN_COPIED(RendererDesc, 12);
TARN_COPIED(ViewDesc, 6);
TARN_COPIED(ViewFrame, 36);
TARN_COPIED(Stirring, 4);
TARN_COPIED(PassTime, 2);

TARN_SAME_VALUES(Tessellation, (automatic, TARN_TESSELLATION_AUTOMATIC), (raster, TARN_TESSELLATION_RASTER),
                 (compute, TARN_TESSELLATION_COMPUTE));
TARN_SAME_VALUES(Quality, (low, TARN_QUALITY_LOW), (medium, TARN_QUALITY_MEDIUM), (high, TARN_QUALITY_HIGH),
                 (reference, TARN_QUALITY_REFERENCE));
TARN_SAME_VALUES(ClipDepth, (zero_to_one, TARN_CLIP_ZERO_TO_ONE),
                 (minus_one_to_one, TARN_CLIP_MINUS_ONE_TO_ONE));
TARN_SAME_VALUES(ReadBack, (nothing, TARN_READ_NOTHING), (ripples, TARN_READ_RIPPLES),
                 (ripples_and_waves, TARN_READ_RIPPLES_AND_WAVES));
TARN_SAME_VALUES(TextureLoad, (done, TARN_TEXTURE_DONE), (none, TARN_TEXTURE_NONE),
                 (later, TARN_TEXTURE_LATER));
static_assert(TARN_WATER_TEXTURE_SIDE == water_texture_side);

namespace {

/// An Error has no code, so the renderer's are told apart by their words.
template <class T>
T rendered(Result<T>&& result, TarnStatus otherwise = TARN_ERROR_ARGUMENT) {
    constexpr std::pair<const char*, TarnStatus> signs[]{
        {"device was lost", TARN_ERROR_DEVICE_LOST}, {"out of memory", TARN_ERROR_MEMORY},
        {"no memory left", TARN_ERROR_MEMORY},       {"allocator refused", TARN_ERROR_MEMORY},
        {"Vulkan failed", TARN_ERROR_DEVICE},        {"Tarn needs", TARN_ERROR_DEVICE},
        {"the device ", TARN_ERROR_DEVICE}};
    if (!result) {
        const auto* found = std::ranges::find_if(signs, [&](const auto& sign) {
            return result.error().message.find(sign.first) != std::string::npos;
        });
        throw Failure{result.error(), found != std::end(signs) ? found->second : otherwise};
    }
    return value_of(std::move(result));
}

void check_choice(std::uint8_t value, int last, const char* name) {
    if (value > last) {
        refuse(name, fmt::format("is {}, must be from 0 to {}", value, last));
    }
}

VkCommandBuffer commands_of(VkCommandBuffer commands) {
    if (commands == VK_NULL_HANDLE) {
        refuse("commands", "is null");
    }
    return commands;
}

OptionalFeatures features_of(TarnFeatures bits) {
    return {(bits & TARN_FEATURE_INT64_ATOMICS) != 0, (bits & TARN_FEATURE_CONDITIONAL_RENDERING) != 0,
            (bits & TARN_FEATURE_FLOAT16) != 0};
}

void copy_host(auto& to, const auto& from) {
    TARN_COPY(get_instance_proc_addr, instance, physical_device, device, pipeline_cache, allocation_callbacks,
              debug_labels, graphics_family, compute_family);
}

void copy_renderer(auto& to, const auto& from) {
    TARN_COPY(frames_in_flight, color_format, depth_format, motion_format, reactive_format, ripples,
              host_bindings_layout);
}

void copy_view(auto& to, const auto& from) {
    TARN_COPY(width, height, tessellation, quality, timestamps, veil);
}

void copy_frame(auto& to, const auto& from) {
    TARN_COPY(globals, projection, transforms, fog, clip_depth, clip_y_up, reset_history, jitter_pixels);
    TARN_COPY(sun, sky_irradiance, pre_exposure, surroundings, scene_color, target_color, target_motion,
              target_reactive, surface_positions, foam_texture, algae_texture, facts);
    TARN_COPY(rain, screen_reflections, reflection_filter, culling, water_volume, wet_banks);
    TARN_COPY(render_width, render_height, orthographic_looks_down_plus_z, ambient_image, host_bindings);
}

HostDevice host_of(const TarnHostDevice* given) {
    const TarnHostDevice from = read_sized(given, tarn_init_host_device, "host");
    HostDevice to{.enabled = features_of(from.enabled)};
    copy_host(to, from);
    if (from.allocate != nullptr) {
        to.allocator.allocate = [from](const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
            TarnDeviceMemory memory{};
            return from.allocate(from.user, &needs, flags, &memory) ? twin(memory) : DeviceMemory{};
        };
    }
    if (from.release != nullptr) {
        to.allocator.release = [from](const DeviceMemory& memory) {
            const auto copy = std::bit_cast<TarnDeviceMemory>(memory);
            from.release(from.user, &copy);
        };
    }
    return to;
}

/// The result points into `shaders`.
RendererDesc renderer_desc_of(const TarnRendererDesc* given, std::vector<HostShader>& shaders) {
    const TarnRendererDesc from = read_sized(given, tarn_init_renderer_desc, "desc");
    RendererDesc to{.host = host_of(from.host), .water_textures = {.slots = from.water_texture_slots}};
    copy_renderer(to, from);
    to.splash_shape = {from.splash_shape_side, span_of(from.splash_shape_texels,
                                                       from.splash_shape_texel_count, "splash_shape_texels")};
    for (const TarnHostShader& shader : span_of(from.host_shaders, from.host_shader_count, "host_shaders")) {
        shaders.push_back({&required(shader.name, "host_shaders.name"),
                           span_of(shader.spirv, shader.word_count, "host_shaders.spirv")});
    }
    to.host_shaders = shaders;
    if (from.load_water_textures != nullptr) {
        to.water_textures.load = [from](std::size_t water, const WaterType& type, auto foam, auto algae) {
            const auto answer =
                from.load_water_textures(from.user, water, type.name.c_str(), foam.data(), algae.data());
            return answer == TARN_TEXTURE_DONE    ? TextureLoad::done
                   : answer == TARN_TEXTURE_LATER ? TextureLoad::later
                                                  : TextureLoad::none;
        };
    }
    if (from.warn != nullptr) {
        to.warn = [from](std::string_view message) {
            char text[sizeof(TarnError::message)];
            copy_text(text, message);
            from.warn(from.user, text);
        };
    }
    return to;
}

ViewFrame frame_of(const TarnViewFrame* given) {
    const TarnViewFrame from = read_sized(given, tarn_init_view_frame, "frame");
    check_choice(from.clip_depth, TARN_CLIP_MINUS_ONE_TO_ONE, "clip_depth");
    ViewFrame to{.scene_depth = {from.scene_depth},
                 .target_depth = {from.target_depth},
                 .lights = span_of(from.lights, from.light_count, "lights"),
                 .debug_view = from.debug_view != nullptr ? from.debug_view : "",
                 .ambient_harmonics = span_of(
                     from.ambient_harmonics, from.ambient_harmonics != nullptr ? 9 : 0, "ambient_harmonics")};
    copy_frame(to, from);
    return to;
}

auto& renderer_of(auto* renderer) {
    return required(renderer, "renderer").value;
}

auto& view_of(auto* view) {
    return required(view, "view").value;
}

} // namespace
} // namespace tarn::capi

using namespace tarn;
using namespace tarn::capi;

TarnStatus tarn_device_requirements(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                    VkPhysicalDevice physical_device, TarnFeatures known,
                                    TarnFeatures* offered, TarnError* error) {
    return guarded(error, [&] {
        if (get_instance_proc_addr == nullptr || instance == nullptr || physical_device == nullptr) {
            refuse("", "needs get_instance_proc_addr, instance and physical_device");
        }
        const OptionalFeatures found = rendered(
            device_requirements(get_instance_proc_addr, instance, physical_device, features_of(known)),
            TARN_ERROR_DEVICE);
        required(offered, "offered") =
            (found.int64_atomics ? TARN_FEATURE_INT64_ATOMICS : 0) |
            (found.conditional_rendering ? TARN_FEATURE_CONDITIONAL_RENDERING : 0) |
            (found.float16 ? TARN_FEATURE_FLOAT16 : 0);
    });
}

void tarn_init_host_device(TarnHostDevice* host, size_t size) {
    TarnHostDevice defaults{};
    copy_host(defaults, HostDevice{});
    initialise(host, size, defaults);
}

void tarn_init_renderer_desc(TarnRendererDesc* desc, size_t size) {
    TarnRendererDesc defaults{.water_texture_slots = WaterTextures{}.slots};
    copy_renderer(defaults, RendererDesc{});
    initialise(desc, size, defaults);
}

TarnStatus tarn_renderer_create(const TarnRendererDesc* desc, TarnRenderer** renderer, TarnError* error) {
    return guarded(error, [&] {
        TarnRenderer*& made = cleared(renderer, "renderer");
        std::vector<HostShader> shaders;
        made = new TarnRenderer{rendered(Renderer::create(renderer_desc_of(desc, shaders)))};
    });
}

TarnStatus tarn_renderer_device_bytes(const TarnRenderer* renderer, uint64_t* bytes, TarnError* error) {
    return guarded(error, [&] { required(bytes, "bytes") = renderer_of(renderer).device_bytes(); });
}

void tarn_renderer_destroy(TarnRenderer* renderer) {
    delete renderer;
}

void tarn_init_view_desc(TarnViewDesc* desc, size_t size) {
    TarnViewDesc defaults{};
    copy_view(defaults, ViewDesc{});
    initialise(desc, size, defaults);
}

TarnStatus tarn_view_create(TarnRenderer* renderer, const TarnViewDesc* desc, TarnView** view,
                            TarnError* error) {
    return guarded(error, [&] {
        TarnView*& made = cleared(view, "view");
        const TarnViewDesc given = read_sized(desc, tarn_init_view_desc, "desc");
        check_choice(given.tessellation, TARN_TESSELLATION_COMPUTE, "tessellation");
        check_choice(given.quality, TARN_QUALITY_REFERENCE, "quality");
        ViewDesc wanted;
        copy_view(wanted, given);
        made = new TarnView{rendered(renderer_of(renderer).create_view(wanted))};
    });
}

TarnStatus tarn_view_resize(TarnRenderer* renderer, TarnView* view, uint32_t width, uint32_t height,
                            TarnError* error) {
    return guarded(error, [&] { rendered(renderer_of(renderer).resize(view_of(view), width, height)); });
}

TarnStatus tarn_view_info(const TarnView* view, TarnViewInfo* info, TarnError* error) {
    return guarded(error, [&] {
        const View& from = view_of(view);
        write_sized(info,
                    {.tessellation = static_cast<std::uint8_t>(from.tessellation()),
                     .veil = from.veil(),
                     .clusters_drawn = from.clusters_drawn()},
                    "info");
    });
}

TarnStatus tarn_view_pass_times(TarnView* view, TarnPassTime* times, size_t room, size_t* count,
                                TarnError* error) {
    return guarded(error, [&] {
        const std::span<const PassTime> found = view_of(view).pass_times();
        for (std::size_t at = 0; TarnPassTime & to : span_of(times, std::min(room, found.size()), "times")) {
            copy_text(to.pass, found[at].pass);
            to.milliseconds = found[at++].milliseconds;
        }
        required(count, "count") = found.size();
    });
}

void tarn_view_destroy(TarnView* view) {
    delete view;
}

void tarn_init_view_frame(TarnViewFrame* frame, size_t size) {
    TarnViewFrame defaults{};
    copy_frame(defaults, ViewFrame{});
    initialise(frame, size, defaults);
}

const char* tarn_debug_view(size_t index) {
    return index < debug_views().size() ? debug_views()[index].data() : nullptr; // they are whole literals
}

void tarn_init_stirring(TarnStirring* stirring, size_t size) {
    initialise(stirring, size, {});
}

TarnStatus tarn_renderer_update(TarnRenderer* renderer, VkCommandBuffer commands,
                                const TarnSnapshot* snapshot, double time_s, TarnError* error) {
    return guarded(error, [&] {
        rendered(renderer_of(renderer).update(commands_of(commands), required(snapshot, "snapshot").value,
                                              time_s));
    });
}

TarnStatus tarn_renderer_stir(TarnRenderer* renderer, VkCommandBuffer commands, const TarnStirring* stirring,
                              TarnError* error) {
    return guarded(error, [&] {
        const TarnStirring from = read_sized(stirring, tarn_init_stirring, "stirring");
        check_choice(from.read_back, TARN_READ_RIPPLES_AND_WAVES, "read_back");
        Stirring to{.splashes = span_of(from.splashes, from.splash_count, "splashes"),
                    .wakes = span_of(from.wakes, from.wake_count, "wakes")};
        TARN_COPY(centre, read_back);
        rendered(renderer_of(renderer).stir(commands_of(commands), to));
    });
}

TarnStatus tarn_renderer_readback(const TarnRenderer* renderer, TarnReadback* readback, TarnError* error) {
    return guarded(error, [&] { required(readback, "readback").value = renderer_of(renderer).readback(); });
}

TarnStatus tarn_renderer_draw(TarnRenderer* renderer, VkCommandBuffer commands, TarnView* view,
                              const TarnViewFrame* frame, TarnError* error) {
    return guarded(error, [&] {
        rendered(renderer_of(renderer).draw(commands_of(commands), view_of(view), frame_of(frame)));
    });
}

TarnStatus tarn_renderer_draw_split(TarnRenderer* renderer, const TarnSplitCommands* commands, TarnView* view,
                                    const TarnViewFrame* frame, TarnError* error) {
    return guarded(error, [&] {
        rendered(renderer_of(renderer).draw_split(twin(required(commands, "commands")), view_of(view),
                                                  frame_of(frame)));
    });
}
