// tarn::Renderer: the planner, with the Vulkan executor.
#include <tarn/renderer.hpp>

#include "core/out_of_memory.hpp"
#include "executors/vulkan/executor.hpp"
#include "executors/vulkan/host_checks.hpp"
#include "world/queries/query_checks.hpp"

#include <tarn/planner.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace tarn {

struct Renderer::State {
    RendererDesc desc;
    std::unique_ptr<gpu::Device> device;
    std::unique_ptr<vulkan::Executor> executor{};
    std::unique_ptr<plan::Planner> planner{};
    bool lost = false; // the device, as `pass_times` found

    Result<void> draw(const SplitCommands& commands, View::State& view, const ViewFrame& frame) const;
};

struct View::State {
    Renderer::State* renderer;
    plan::View planned;
    std::optional<vulkan::Timers> timers{};
};

Result<void> Renderer::State::draw(const SplitCommands& commands, View::State& view,
                                   const ViewFrame& frame) const {
    TARN_TRY(vulkan::check_facts(frame.facts, desc));
    executor->record_into(commands, view.timers ? &*view.timers : nullptr);
    // The two differ only in the names of their handles' types.
    return planner->draw(view.planned, std::bit_cast<plan::ViewFrame>(frame),
                         commands.before != commands.compute);
}

View::View(std::unique_ptr<State> state) : state_(std::move(state)) {}
View::View(View&&) noexcept = default;
View& View::operator=(View&&) noexcept = default;
View::~View() = default;

Tessellation View::tessellation() const {
    return state_->planned.desc().tessellation;
}

std::uint32_t View::clusters_drawn() const {
    return state_->planned.clusters_drawn();
}

VkImageView View::veil() const {
    const plan::ResourceId veil = state_->planned.veil();
    return veil != 0 ? state_->renderer->executor->view_of(veil) : VK_NULL_HANDLE;
}

std::span<const PassTime> View::pass_times() {
    std::optional<vulkan::Timers>& timers = state_->timers;
    if (!timers) {
        return {};
    }
    const VkResult result = timers->collect();
    state_->renderer->lost |= result == VK_ERROR_DEVICE_LOST;
    return result < VK_SUCCESS ? std::span<const PassTime>() : timers->times();
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Result<Renderer> Renderer::create(const RendererDesc& desc) {
    return unless_out_of_memory([&]() -> Result<Renderer> {
        TARN_ASSIGN(auto device, gpu::Device::create(desc.host));
        TARN_TRY(vulkan::check_device(desc));
        auto state = std::make_unique<State>(desc, std::move(device));
        TARN_ASSIGN(vulkan::Programs programs, vulkan::Programs::create(*state->device, state->desc));
        state->executor =
            std::make_unique<vulkan::Executor>(*state->device, state->desc, std::move(programs));
        const VkPhysicalDeviceLimits& limits = state->device->properties.limits;
        TARN_ASSIGN(
            plan::Planner planner,
            plan::Planner::create({.frames_in_flight = desc.frames_in_flight,
                                   .features = desc.host.enabled,
                                   .limits = {limits.maxImageDimension2D, limits.maxStorageBufferRange},
                                   .target_depth = desc.depth_format != VK_FORMAT_UNDEFINED,
                                   .target_motion = desc.motion_format != VK_FORMAT_UNDEFINED,
                                   .target_reactive = desc.reactive_format != VK_FORMAT_UNDEFINED,
                                   .ripples = desc.ripples,
                                   .water_textures = desc.water_textures,
                                   .warn = desc.warn,
                                   .splash_shape = desc.splash_shape,
                                   .host_shaders = desc.host_shaders},
                                  *state->executor));
        state->planner = std::make_unique<plan::Planner>(std::move(planner));
        return Renderer(std::move(state));
    });
}

Result<View> Renderer::create_view(const ViewDesc& desc) {
    return unless_out_of_memory([&]() -> Result<View> {
        TARN_ASSIGN(plan::View planned, state_->planner->create_view(desc));
        auto view = std::make_unique<View::State>(state_.get(), std::move(planned));
        if (desc.timestamps && state_->device->properties.limits.timestampComputeAndGraphics == VK_TRUE) {
            TARN_ASSIGN(view->timers, vulkan::Timers::create(*state_->device, state_->desc.frames_in_flight,
                                                             view->planned.passes()));
        } else if (desc.timestamps && state_->desc.warn) {
            state_->desc.warn("this device has no timestamps, so pass_times stays empty");
        }
        return View(std::move(view));
    });
}

Result<void> Renderer::resize(View& view, std::uint32_t width, std::uint32_t height) {
    return state_->planner->resize(view.state_->planned, width, height);
}

std::uint64_t Renderer::device_bytes() const {
    return state_->device->held_bytes;
}

Result<void> Renderer::update(VkCommandBuffer commands, const Snapshot& world, double time_s) {
    return unless_out_of_memory([&]() -> Result<void> {
        TARN_TRY(gpu::check(state_->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS, "the timestamps"));
        TARN_TRY(check_query(0, 0, time_s)); // a refused call starts no frame
        state_->executor->begin_frame();
        state_->executor->record_into({commands, commands, commands});
        return state_->planner->update(world, time_s);
    });
}

Result<void> Renderer::stir(VkCommandBuffer commands, const Stirring& stirring) {
    state_->executor->record_into({commands, commands, commands});
    return state_->planner->stir(stirring);
}

std::shared_ptr<const RippleSquare> Renderer::readback() const {
    return state_->planner->readback();
}

Result<void> Renderer::draw(VkCommandBuffer commands, View& view, const ViewFrame& frame) {
    return unless_out_of_memory(
        [&] { return state_->draw({commands, commands, commands}, *view.state_, frame); });
}

Result<void> Renderer::draw_split(const SplitCommands& commands, View& view, const ViewFrame& frame) {
    return unless_out_of_memory([&]() -> Result<void> {
        const std::array given{commands.before, commands.compute, commands.after};
        for (VkCommandBuffer one : given) {
            if (one == VK_NULL_HANDLE || std::ranges::count(given, one) > 1) {
                return Error{"needs three different command buffers", "", 0, "commands"};
            }
        }
        return state_->draw(commands, *view.state_, frame);
    });
}

} // namespace tarn
