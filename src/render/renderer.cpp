#include <tarn/renderer.hpp>

#include "core/try.hpp"
#include "render/passes.hpp"
#include "render/ripples.hpp"
#include "world/query_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace tarn {

using namespace render;

namespace {

constexpr std::uint32_t most_frames_in_flight = 8;
constexpr std::uint32_t queries_a_frame = 32;

Result<gpu::Pipeline> create_pipeline(const gpu::Device& device, const gpu::Layout& layout,
                                      const Pass& pass) {
    if (pass.only_with == Tessellation::compute && !device.host.enabled.int64_atomics) {
        return gpu::Pipeline{};
    }
    if (!pass.compute.empty()) {
        return gpu::create_compute(device, layout, pass.compute);
    }
    return pass.graphics.vertex.empty() ? gpu::Pipeline{}
                                        : gpu::create_graphics(device, layout, pass.graphics);
}

Result<void> check_images(const ViewFrame& frame, const RendererDesc& desc) {
    for (const auto& [view, name] : {std::pair{frame.scene_color, "scene_color"},
                                     {frame.scene_depth.view, "scene_depth"},
                                     {frame.surroundings, "surroundings"},
                                     {frame.target_color, "target_color"}}) {
        if (view == VK_NULL_HANDLE) {
            return Error{"needs an image view", "", 0, name};
        }
    }
    if ((frame.target_depth.view == VK_NULL_HANDLE) != (desc.depth_format == VK_FORMAT_UNDEFINED)) {
        return Error{"must be given exactly when RendererDesc::depth_format is", "", 0, "target_depth"};
    }
    if (frame.target_color == frame.scene_color || frame.target_depth.view == frame.scene_depth.view) {
        return Error{
            "water reads the scene while it draws: copy the scene's colour and depth to other images first"};
    }
    return {};
}

} // namespace

struct Renderer::State {
    RendererDesc desc;
    std::unique_ptr<gpu::Device> device;
    WorldCache world{*device, desc.frames_in_flight};
    std::vector<Pass> passes = pass_table(desc);
    gpu::Layout layout{};
    Samplers samplers{};
    Patterns patterns{};
    std::vector<gpu::Pipeline> pipelines{}; // one for each pass
    std::uint64_t frame = 0;                // from 1
    double time_s = 0;
    std::optional<Ripples> ripples{}; // from the first `stir` on
    std::uint64_t stirred_frame = 0;
};

struct View::State {
    const Renderer::State* renderer = nullptr;
    ViewDesc desc{};
    ViewResources resources{};
    gpu::DescriptorSets descriptors{};
    gpu::Owned<VkQueryPool> timestamps{};
    std::vector<PassTime> times{};
    std::uint64_t drawn_frame = 0;

    [[nodiscard]] bool runs(const Pass& pass) const {
        return pass.only_with == Tessellation::automatic || pass.only_with == desc.tessellation;
    }
    [[nodiscard]] std::uint32_t slot() const {
        return static_cast<std::uint32_t>(drawn_frame % descriptors.sets.size());
    }
};

Result<OptionalFeatures> device_requirements(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                             VkInstance instance, VkPhysicalDevice physical_device) {
    VkPhysicalDeviceProperties properties{};
    TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkGetPhysicalDeviceProperties)(physical_device,
                                                                                      &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3) {
        return Error{fmt::format("{} has Vulkan {}.{}, and Tarn needs 1.3; update its driver",
                                 properties.deviceName, VK_API_VERSION_MAJOR(properties.apiVersion),
                                 VK_API_VERSION_MINOR(properties.apiVersion))};
    }
    const auto get_features =
        TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkGetPhysicalDeviceFeatures2);
    if (get_features == nullptr) {
        return Error{"create the instance with apiVersion 1.3 or later"};
    }
    const auto get_extensions =
        TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkEnumerateDeviceExtensionProperties);
    std::uint32_t count = 0;
    TARN_TRY(gpu::check(get_extensions(physical_device, nullptr, &count, nullptr), "the extensions"));
    std::vector<VkExtensionProperties> extensions(count);
    TARN_TRY(
        gpu::check(get_extensions(physical_device, nullptr, &count, extensions.data()), "the extensions"));
    const bool extended = std::ranges::any_of(extensions, [](const VkExtensionProperties& extension) {
        return std::string_view(extension.extensionName) == VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME;
    });
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT};
    VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                           .pNext = extended ? &conditions : nullptr};
    VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = &newer};
    get_features(physical_device, &features);
    return OptionalFeatures{features.features.shaderInt64 == VK_TRUE &&
                                newer.shaderBufferInt64Atomics == VK_TRUE,
                            conditions.conditionalRendering == VK_TRUE};
}

std::span<const std::string_view> debug_views() {
    static constexpr auto names = std::to_array<std::string_view>(
        {"pyramid", "position", "lights", "medium", "displacement", "tiles", "sectors", "flow", "depth",
         "shore", "material", "normals", "smoothness", "foam", "reflections"});
    return names;
}

View::View(std::unique_ptr<State> state) : state_(std::move(state)) {}
View::View(View&&) noexcept = default;
View& View::operator=(View&&) noexcept = default;
View::~View() = default;

Tessellation View::tessellation() const {
    return state_->desc.tessellation;
}

std::uint32_t View::clusters_drawn() const {
    WorkCounts counts{};
    if (state_->drawn_frame > 0) {
        std::memcpy(&counts, state_->resources.counts.bytes(), sizeof counts);
    }
    return counts.cluster_instances + most_queries -
           static_cast<std::uint32_t>(std::ranges::count(counts.samples_passed, 0U));
}

std::span<const PassTime> View::pass_times() {
    const gpu::Device& device = *state_->renderer->device;
    std::vector<PassTime>& times = state_->times;
    std::array<std::uint64_t, queries_a_frame> ticks{};
    if (!state_->desc.timestamps || state_->drawn_frame == 0 ||
        device.vkGetQueryPoolResults(device.handle, state_->timestamps, state_->slot() * queries_a_frame,
                                     static_cast<std::uint32_t>(times.size() + 1), sizeof ticks, ticks.data(),
                                     sizeof ticks[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS) {
        return {};
    }
    for (std::size_t at = 0; at < times.size(); ++at) {
        times[at].milliseconds =
            static_cast<double>(ticks[at + 1] - ticks[at]) * device.properties.limits.timestampPeriod * 1e-6;
    }
    return times;
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Result<Renderer> Renderer::create(const RendererDesc& desc) {
    if (desc.frames_in_flight < 1 || desc.frames_in_flight > most_frames_in_flight) {
        return Error{fmt::format("must be from 1 to {}", most_frames_in_flight), "", 0, "frames_in_flight"};
    }
    TARN_TRY(check_ripple_desc(desc.ripples));
    TARN_ASSIGN(auto created, gpu::Device::create(desc.host));
    auto state = std::make_unique<State>(desc, std::move(created));
    const gpu::Device& device = *state->device;
    TARN_ASSIGN(state->layout, create_layout(device));
    TARN_ASSIGN(state->samplers.nearest, gpu::create_sampler(device, VK_FILTER_NEAREST));
    TARN_ASSIGN(state->samplers.linear, gpu::create_sampler(device, VK_FILTER_LINEAR));
    TARN_ASSIGN(state->samplers.repeating,
                gpu::create_sampler(device, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT));
    TARN_ASSIGN(state->patterns, Patterns::create(device));
    for (const Pass& pass : state->passes) {
        TARN_ASSIGN(state->pipelines.emplace_back(), create_pipeline(device, state->layout, pass));
    }
    return Renderer(std::move(state));
}

Result<View> Renderer::create_view(const ViewDesc& desc) {
    const gpu::Device& device = *state_->device;
    const VkPhysicalDeviceLimits& limits = device.properties.limits;
    if (desc.width == 0 || desc.height == 0) {
        return Error{"a view needs a width and a height"};
    }
    const bool can_compute = device.host.enabled.int64_atomics &&
                             sizeof(std::uint64_t) * desc.width * desc.height <= limits.maxStorageBufferRange;
    if (desc.tessellation == Tessellation::compute && !can_compute) {
        return Error{"compute tessellation needs 64-bit buffer atomics and a buffer of 8 bytes a pixel; "
                     "choose raster"};
    }
    auto view = std::make_unique<View::State>(state_.get(), desc);
    if (desc.tessellation == Tessellation::automatic) {
        view->desc.tessellation = can_compute ? Tessellation::compute : Tessellation::raster;
    }
    view->desc.timestamps = desc.timestamps && limits.timestampComputeAndGraphics == VK_TRUE;
    const std::uint32_t frames = state_->desc.frames_in_flight;
    TARN_ASSIGN(view->resources, ViewResources::create(device, view->desc));
    TARN_ASSIGN(view->descriptors, gpu::DescriptorSets::create(device, state_->layout, frames));
    if (view->desc.timestamps) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = frames * queries_a_frame};
        TARN_ASSIGN(view->timestamps, gpu::make(device, device.vkCreateQueryPool, device.vkDestroyQueryPool,
                                                info, "timestamps"));
    }
    for (const Pass& pass : state_->passes) {
        if (view->runs(pass) && (view->times.empty() || view->times.back().pass != pass.name)) {
            view->times.push_back({pass.name});
        }
    }
    return View(std::move(view));
}

Result<void> Renderer::update(VkCommandBuffer commands, const Snapshot& world, double time_s) {
    TARN_TRY(check_query(0, 0, time_s));
    state_->time_s = time_s;
    if (state_->frame == 0) {
        state_->patterns.upload(*state_->device, commands);
    } else if (state_->frame == state_->desc.frames_in_flight) {
        state_->patterns.staging = {};
    }
    ++state_->frame;
    if (state_->ripples) {
        state_->ripples->collect(state_->frame);
    }
    return state_->world.update(commands, world, state_->frame);
}

Result<void> Renderer::stir(VkCommandBuffer commands, const Stirring& stirring) {
    State& state = *state_;
    if (state.world.snapshot() == nullptr || state.stirred_frame == state.frame) {
        return Error{"call update before stir, and stir once after it"};
    }
    TARN_TRY(check_stirring(stirring));
    if (!state.ripples) {
        TARN_ASSIGN(state.ripples, Ripples::create(*state.device, state.desc));
    }
    state.stirred_frame = state.frame;
    state.ripples->record(commands, state.world, state.samplers, stirring, state.time_s, state.frame);
    return {};
}

std::shared_ptr<const Readback> Renderer::readback() const {
    return state_->ripples ? state_->ripples->readback() : nullptr;
}

Result<void> Renderer::draw(VkCommandBuffer commands, View& drawn, const ViewFrame& frame) {
    View::State& view = *drawn.state_;
    const gpu::Device& device = *state_->device;
    if (view.renderer != state_.get()) {
        return Error{"this view was made by another renderer"};
    }
    if (state_->world.snapshot() == nullptr || view.drawn_frame == state_->frame) {
        return Error{"call update before drawing a view, and draw each view once after it"};
    }
    TARN_TRY(check_images(frame, state_->desc));
    TARN_ASSIGN(Uniforms uniforms, make_uniforms(frame, view.desc, state_->world, state_->time_s));
    view.drawn_frame = state_->frame;
    if (state_->ripples) {
        state_->ripples->describe(state_->time_s, uniforms);
    }

    const PassContext context{device,    commands,       state_->layout.pipeline,
                              view.desc, view.resources, state_->world.resources(),
                              frame,     uniforms,       *state_->world.snapshot()};
    VkDescriptorSet set = view.descriptors.sets[view.slot()];
    write_descriptors(device, state_->layout, set, state_->samplers, state_->patterns, view.resources,
                      context.world, frame, state_->ripples ? state_->ripples->image() : VK_NULL_HANDLE);
    for (const auto point : {VK_PIPELINE_BIND_POINT_COMPUTE, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
        device.vkCmdBindDescriptorSets(commands, point, context.layout, 0, 1, &set, 0, nullptr);
    }
    std::uint32_t query = view.slot() * queries_a_frame;
    const auto stamp = [&] {
        if (view.desc.timestamps) {
            device.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, view.timestamps,
                                        query++);
        }
    };
    if (view.desc.timestamps) {
        device.vkCmdResetQueryPool(commands, view.timestamps, query, queries_a_frame);
    }
    std::string_view timed;
    for (std::size_t row = 0; row < state_->passes.size(); ++row) {
        const Pass& pass = state_->passes[row];
        if (!view.runs(pass)) {
            continue;
        }
        if (std::exchange(timed, pass.name) != pass.name) {
            stamp();
        }
        for (const auto& [buffer, use] : pass.buffers) {
            gpu::use(device, commands, view.resources.*buffer, use);
        }
        for (const auto& [image, use] : pass.images) {
            gpu::use(device, commands, view.resources.*image, use);
        }
        if (VkPipeline pipeline = state_->pipelines[row]; pipeline != VK_NULL_HANDLE) {
            device.vkCmdBindPipeline(commands,
                                     pass.compute.empty() ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                          : VK_PIPELINE_BIND_POINT_COMPUTE,
                                     pipeline);
        }
        pass.record(context);
    }
    stamp();
    return {};
}

} // namespace tarn
