// tarn_render.h: the renderer and its views.
#include "capi/views.hpp"

#include <tarn/renderer.hpp>
#include <tarn/tarn_render.h>

struct TarnRenderer {
    tarn::Renderer value;
};

struct TarnView {
    tarn::View value;
};

namespace tarn::capi {

TARN_TWINS(DeviceMemory, memory, offset, mapped, user);
TARN_TWINS(Sun, direction, irradiance, shadow_depth, shadow_from_camera);
TARN_TWINS(PlanarReflection, color, depth, level_m, image_from_camera);
TARN_TWINS(ImageFacts, format, width, height, usage);
TARN_TWINS(FrameImageFacts, scene_color, scene_depth, target_color, target_depth, target_motion,
           target_reactive);
TARN_TWINS(SplitCommands, before, compute, after);

TARN_COPIED(DeviceAllocator, 2);
TARN_COPIED(HostDevice, 11);
TARN_COPIED(RendererDesc, 12);
TARN_COPIED(PassTime, 2);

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

VkCommandBuffer commands_of(VkCommandBuffer commands) {
    if (commands == VK_NULL_HANDLE) {
        refuse("commands", "is null");
    }
    return commands;
}

void copy_host(auto& to, const auto& from) {
    TARN_COPY(get_instance_proc_addr, instance, physical_device, device, pipeline_cache, allocation_callbacks,
              debug_labels, graphics_family, compute_family);
}

void copy_renderer(auto& to, const auto& from) {
    TARN_COPY(frames_in_flight, color_format, depth_format, motion_format, reactive_format, ripples,
              host_bindings_layout);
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
    RendererDesc to{.host = host_of(from.host)};
    copy_renderer(to, from);
    take_hooks(to, from, shaders);
    return to;
}

ViewFrame frame_of(const TarnViewFrame* given) {
    return frame_from<ViewFrame>(given);
}

auto& renderer_of(auto* renderer) {
    return required(renderer, "renderer").value;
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
            (found.float16 ? TARN_FEATURE_FLOAT16 : 0) |
            (found.subgroup_ballot ? TARN_FEATURE_SUBGROUP_BALLOT : 0);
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
    init_view_desc(desc, size);
}

TarnStatus tarn_view_create(TarnRenderer* renderer, const TarnViewDesc* desc, TarnView** view,
                            TarnError* error) {
    return guarded(error, [&] {
        TarnView*& made = cleared(view, "view");
        const ViewDesc wanted = view_desc_of(desc);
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
    init_frame<ViewFrame>(frame, size);
}

const char* tarn_debug_view(size_t index) {
    return debug_view_name(index);
}

void tarn_init_stirring(TarnStirring* stirring, size_t size) {
    init_stirring(stirring, size);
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
    return guarded(
        error, [&] { rendered(renderer_of(renderer).stir(commands_of(commands), stirring_of(stirring))); });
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
