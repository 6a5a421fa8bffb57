#include <tarn/renderer.hpp>

#include "core/try.hpp"
#include "render/host_checks.hpp"
#include "render/program.hpp"
#include "render/ripples.hpp"
#include "world/queries/query_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <list>

namespace tarn {

using namespace render;

namespace {

constexpr std::uint32_t most_frames_in_flight = 8;
constexpr std::uint32_t queries_a_frame = 48;

/// The message is short enough to need no memory itself.
template <class Work>
auto unless_out_of_memory(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return Error{"out of memory"};
    }
}

} // namespace

struct Renderer::State {
    RendererDesc desc;
    std::unique_ptr<gpu::Device> device;
    gpu::Layout layout{};
    Samplers samplers{};
    Patterns patterns{};
    std::optional<WorldCache> world{};
    std::list<Program> programs{};
    std::uint64_t frame = 0; // from 1
    double time_s = 0;
    std::optional<Ripples> ripples{}; // from the first `stir` on
    std::uint64_t stirred_frame = 0;
    bool lost = false; // the device

    void warn(std::string_view message) const {
        if (desc.warn) {
            desc.warn(message);
        }
    }
    Result<void> check_size(const ViewDesc& view) const;
    Result<const Program*> program_for(const ViewDesc& view);
    Result<void> draw(const SplitCommands& commands, bool split, View::State& view, const ViewFrame& given);
};

struct View::State {
    struct Retired {
        std::uint64_t frame = 0; // the last that used them
        ViewResources resources;
    };

    Renderer::State* renderer = nullptr;
    ViewDesc desc{};
    const Program* program = nullptr;
    ViewResources resources{};
    std::vector<Retired> retired{};
    gpu::DescriptorSets descriptors{};
    gpu::Owned<VkQueryPool> timestamps{};
    std::vector<PassTime> times{};
    std::optional<History> history{};
    std::uint64_t drawn_frame = 0;

    [[nodiscard]] std::uint32_t slot() const {
        return static_cast<std::uint32_t>(drawn_frame % descriptors.sets.size());
    }
};

Result<void> Renderer::State::check_size(const ViewDesc& view) const {
    if (view.width == 0 || view.height == 0) {
        return Error{"a view needs a width and a height"};
    }
    if (view.tessellation == Tessellation::compute &&
        (!desc.host.enabled.int64_atomics || sizeof(std::uint64_t) * view.width * view.height >
                                                 device->properties.limits.maxStorageBufferRange)) {
        return Error{"compute tessellation needs 64-bit buffer atomics and a buffer of 8 bytes a pixel; "
                     "choose raster"};
    }
    return {};
}

Result<const Program*> Renderer::State::program_for(const ViewDesc& view) {
    for (const Program& program : programs) {
        if (program.serves(view)) {
            return &program;
        }
    }
    TARN_ASSIGN(Program made, Program::create(*device, layout, desc, view));
    return &programs.emplace_back(std::move(made));
}

Result<void> Renderer::State::draw(const SplitCommands& commands, bool split, View::State& view,
                                   const ViewFrame& given) {
    if (view.renderer != this) {
        return Error{"this view was made by another renderer"};
    }
    if (world->snapshot() == nullptr || view.drawn_frame == frame) {
        return Error{"call update before drawing a view, and draw each view once after it"};
    }
    TARN_TRY(check_images(given, desc, view.desc));
    TARN_ASSIGN(Uniforms uniforms, make_uniforms(given, view.desc, *world, time_s));
    TARN_TRY(view.resources.provide(*device, uniforms.frame.has_hulls != 0, split,
                                    given.surface_positions != VK_NULL_HANDLE));
    std::erase_if(view.retired, [&](const auto& old) { return old.frame + desc.frames_in_flight <= frame; });
    if (ripples) {
        ripples->describe(time_s, uniforms);
    }
    const History now = history_of(given, view.desc, time_s);
    describe_motion(given.reset_history ? now : view.history.value_or(now), now, uniforms.frame);
    view.history = now;
    view.drawn_frame = frame;

    VkDescriptorSet set = view.descriptors.sets[view.slot()];
    write_descriptors(*device, layout, set, samplers, patterns, view.resources, *world, given,
                      ripples ? ripples->image() : VK_NULL_HANDLE, split);
    const Timestamps timestamps{view.timestamps, view.slot() * queries_a_frame};
    if (view.desc.timestamps) {
        device->vkCmdResetQueryPool(commands.before, timestamps.pool, timestamps.first, queries_a_frame);
    }
    view.program->record(commands,
                         {*device, commands.before, layout.pipeline, view.desc, view.resources,
                          world->resources(), given, uniforms, *world->snapshot(), split},
                         set, timestamps);
    return {};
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
    if (state_->resources.counts.last_use != gpu::Use::none) {
        std::memcpy(&counts, state_->resources.counts.bytes(), sizeof counts);
    }
    return counts.cluster_instances + most_queries -
           static_cast<std::uint32_t>(std::ranges::count(counts.samples_passed, 0U));
}

VkImageView View::veil() const {
    return state_->desc.veil ? VkImageView{state_->resources.veil.view} : VK_NULL_HANDLE;
}

std::span<const PassTime> View::pass_times() {
    if (!state_->desc.timestamps || state_->drawn_frame == 0) {
        return {};
    }
    const gpu::Device& device = *state_->renderer->device;
    std::vector<PassTime>& times = state_->times;
    std::array<std::uint64_t, queries_a_frame> ticks{};
    const VkResult result =
        device.vkGetQueryPoolResults(device.handle, state_->timestamps, state_->slot() * queries_a_frame,
                                     static_cast<std::uint32_t>(2 * times.size()), sizeof ticks, ticks.data(),
                                     sizeof ticks[0], VK_QUERY_RESULT_64_BIT);
    if (result != VK_SUCCESS) {
        state_->renderer->lost |= result == VK_ERROR_DEVICE_LOST;
        return {};
    }
    for (std::size_t at = 0; at < times.size(); ++at) {
        times[at].milliseconds = static_cast<double>(ticks[2 * at + 1] - ticks[2 * at]) *
                                 device.properties.limits.timestampPeriod * 1e-6;
    }
    return times;
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Result<Renderer> Renderer::create(const RendererDesc& desc) {
    return unless_out_of_memory([&]() -> Result<Renderer> {
        if (desc.frames_in_flight < 1 || desc.frames_in_flight > most_frames_in_flight) {
            return Error{fmt::format("must be from 1 to {}", most_frames_in_flight), "", 0,
                         "frames_in_flight"};
        }
        TARN_TRY(check_ripple_desc(desc.ripples));
        TARN_ASSIGN(auto created, gpu::Device::create(desc.host));
        TARN_TRY(check_device(desc));
        auto state = std::make_unique<State>(desc, std::move(created));
        const gpu::Device& device = *state->device;
        TARN_ASSIGN(state->layout, create_layout(device));
        TARN_ASSIGN(state->samplers.nearest, gpu::create_sampler(device, VK_FILTER_NEAREST));
        TARN_ASSIGN(state->samplers.linear, gpu::create_sampler(device, VK_FILTER_LINEAR));
        TARN_ASSIGN(state->samplers.repeating,
                    gpu::create_sampler(device, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT));
        TARN_ASSIGN(state->patterns, Patterns::create(device));
        TARN_ASSIGN(TextureSlots textures, TextureSlots::create(device, state->desc, state->patterns));
        state->world.emplace(device, desc.frames_in_flight, std::move(textures));
        return Renderer(std::move(state));
    });
}

Result<View> Renderer::create_view(const ViewDesc& desc) {
    return unless_out_of_memory([&]() -> Result<View> {
        const gpu::Device& device = *state_->device;
        TARN_TRY(state_->check_size(desc));
        auto view = std::make_unique<View::State>(state_.get(), desc);
        if (desc.tessellation == Tessellation::automatic) {
            view->desc.tessellation = Tessellation::compute;
            if (desc.quality == Quality::reference || !state_->check_size(view->desc)) {
                view->desc.tessellation = Tessellation::raster;
            }
        }
        if (desc.timestamps && device.properties.limits.timestampComputeAndGraphics != VK_TRUE) {
            view->desc.timestamps = false;
            state_->warn("this device has no timestamps, so pass_times stays empty");
        }
        const std::uint32_t frames = state_->desc.frames_in_flight;
        TARN_ASSIGN(
            view->resources,
            ViewResources::create(device, view->desc, state_->desc.motion_format != VK_FORMAT_UNDEFINED));
        TARN_ASSIGN(view->program, state_->program_for(view->desc));
        TARN_ASSIGN(view->descriptors, gpu::DescriptorSets::create(device, state_->layout, frames));
        if (view->desc.timestamps) {
            const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                             .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                             .queryCount = frames * queries_a_frame};
            TARN_ASSIGN(view->timestamps, gpu::make(device, device.vkCreateQueryPool,
                                                    device.vkDestroyQueryPool, info, "timestamps"));
            view->times = view->program->timed_passes();
        }
        return View(std::move(view));
    });
}

Result<void> Renderer::resize(View& view, std::uint32_t width, std::uint32_t height) {
    return unless_out_of_memory([&]() -> Result<void> {
        View::State& resized = *view.state_;
        if (resized.renderer != state_.get()) {
            return Error{"this view was made by another renderer"};
        }
        ViewDesc desc = resized.desc;
        desc.width = width;
        desc.height = height;
        TARN_TRY(state_->check_size(desc));
        if (width != resized.desc.width || height != resized.desc.height) {
            TARN_ASSIGN(ViewResources fresh,
                        ViewResources::create(*state_->device, desc,
                                              state_->desc.motion_format != VK_FORMAT_UNDEFINED));
            // Images that no frame has used need not wait for one.
            if (resized.resources.uniforms.last_use != gpu::Use::none) {
                resized.retired.reserve(resized.retired.size() + 1);
                resized.retired.push_back({resized.drawn_frame, std::move(resized.resources)});
            }
            resized.resources = std::move(fresh);
            resized.desc = desc;
        }
        return {};
    });
}

std::uint64_t Renderer::device_bytes() const {
    return state_->device->held_bytes;
}

Result<void> Renderer::update(VkCommandBuffer commands, const Snapshot& world, double time_s) {
    return unless_out_of_memory([&]() -> Result<void> {
        TARN_TRY(gpu::check(state_->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS, "the timestamps"));
        TARN_TRY(check_query(0, 0, time_s));
        state_->time_s = time_s;
        if (state_->frame == 0) {
            state_->patterns.upload(*state_->device, commands);
        } else if (state_->frame == state_->desc.frames_in_flight) {
            state_->patterns.staging = {};
        }
        ++state_->frame;
        TARN_TRY(state_->world->update(commands, world, state_->frame));
        if (state_->ripples) {
            state_->ripples->collect(state_->frame);
        }
        return {};
    });
}

Result<void> Renderer::stir(VkCommandBuffer commands, const Stirring& stirring) {
    return unless_out_of_memory([&]() -> Result<void> {
        State& state = *state_;
        if (state.world->snapshot() == nullptr || state.stirred_frame == state.frame) {
            return Error{"call update before stir, and stir once after it"};
        }
        TARN_TRY(check_stirring(stirring));
        if (!state.ripples) {
            TARN_ASSIGN(state.ripples, Ripples::create(*state.device, state.desc));
        }
        state.stirred_frame = state.frame;
        state.ripples->record(commands, *state.world, state.samplers, stirring, state.time_s, state.frame);
        return {};
    });
}

std::shared_ptr<const RippleSquare> Renderer::readback() const {
    return state_->ripples ? state_->ripples->readback() : nullptr;
}

Result<void> Renderer::draw(VkCommandBuffer commands, View& view, const ViewFrame& frame) {
    return unless_out_of_memory(
        [&] { return state_->draw({commands, commands, commands}, false, *view.state_, frame); });
}

Result<void> Renderer::draw_split(const SplitCommands& commands, View& view, const ViewFrame& frame) {
    return unless_out_of_memory([&]() -> Result<void> {
        const std::array given{commands.before, commands.compute, commands.after};
        for (VkCommandBuffer one : given) {
            if (one == VK_NULL_HANDLE || std::ranges::count(given, one) > 1) {
                return Error{"needs three different command buffers", "", 0, "commands"};
            }
        }
        return state_->draw(commands, true, *view.state_, frame);
    });
}

} // namespace tarn
