#include "render/ripples.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "spirv/materials.comp.h"
#include "spirv/ripple_banks.comp.h"
#include "spirv/ripple_image.comp.h"
#include "spirv/ripple_readback.comp.h"
#include "spirv/ripple_sources.comp.h"
#include "spirv/ripple_travel.comp.h"

namespace tarn::render {
namespace {

using gpu::Use;

constexpr std::int64_t most_steps_a_frame = 256; // a longer jump of the clock starts from calm water
constexpr double longest_unstirred_s = 1;        // views leave out ripples that are older

static_assert(sizeof(RippleTexel) == 2 * sizeof(vec4));

Result<gpu::Layout> create_ripple_layout(const gpu::Device& device) {
    std::array<VkDescriptorType, bind_ripple_target + 1> types{};
    types.fill(gpu::no_binding);
    std::fill_n(types.begin(), bind_pages, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    for (const int binding :
         {bind_pages, bind_water_types, bind_ripple_state, bind_ripple_work, bind_readback}) {
        types[binding] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
    for (const int binding : {bind_atlas_level, bind_atlas_water, bind_atlas_kind}) {
        types[binding] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
    types[bind_materials] = types[bind_ripple_target] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    return gpu::Layout::create(device, types, sizeof(RippleStep));
}

/// All ripples travel as they do at the centre's depth.
float depth_at(const Snapshot& world, DVec3 centre) {
    SurfaceSample water;
    const bool wet = sample_still_water(world, {&centre, 1}, {&water, 1}) && water.wet();
    return wet ? std::max(water.depth_m, 0.5F) : 2;
}

} // namespace

Result<void> check_ripple_desc(const RippleDesc& desc) {
    if (!std::has_single_bit(desc.side) || desc.side < 16 || desc.side > most_ripple_side) {
        return Error{
            fmt::format("is {}, and must be a power of two from 16 to {}", desc.side, most_ripple_side), "",
            0, "ripples.side"};
    }
    if (!(desc.cell_m >= 0.02 && desc.cell_m <= 4)) {
        return Error{fmt::format("is {}, and must be from 0.02 to 4", desc.cell_m), "", 0, "ripples.cell_m"};
    }
    if (!(desc.step_s >= 1.0 / 240 && desc.step_s <= 0.1)) {
        return Error{fmt::format("is {}, and must be from 1/240 to 1/10", desc.step_s), "", 0,
                     "ripples.step_s"};
    }
    return {};
}

Result<Ripples> Ripples::create(const gpu::Device& device, const RendererDesc& desc) {
    Ripples made;
    made.device_ = &device;
    made.desc_ = desc.ripples;
    TARN_ASSIGN(made.layout_, create_ripple_layout(device));
    TARN_ASSIGN(made.sets_, gpu::DescriptorSets::create(device, made.layout_, desc.frames_in_flight));
    const std::array<gpu::Spirv, kernel_count> shaders{ripple_sources_comp, ripple_travel_comp,
                                                       ripple_banks_comp,   ripple_image_comp,
                                                       materials_comp,      ripple_readback_comp};
    for (std::size_t kernel = 0; kernel < shaders.size(); ++kernel) {
        TARN_ASSIGN(made.pipelines_[kernel], gpu::create_compute(device, made.layout_, shaders[kernel]));
    }
    const std::uint32_t side = desc.ripples.side;
    const auto storage = [&](std::size_t size, gpu::Memory where = gpu::Memory::device) {
        return gpu::Buffer::create(device, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, where);
    };
    TARN_ASSIGN(made.uniforms_, gpu::Buffer::create(device, sizeof(Uniforms),
                                                    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, gpu::Memory::device));
    TARN_ASSIGN(made.materials_, create_materials(device));
    TARN_ASSIGN(made.state_, storage(sizeof(RippleCell) * side * side));
    TARN_ASSIGN(made.work_, storage(sizeof(RippleCell) * side * side));
    TARN_ASSIGN(made.image_,
                gpu::Image::create(device, {VK_FORMAT_R16G16B16A16_SFLOAT, side, side,
                                            VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, 1, false,
                                            0, gpu::Queues::both}));
    made.slots_.resize(desc.frames_in_flight);
    for (Slot& slot : made.slots_) {
        TARN_ASSIGN(slot.buffer, storage(sizeof(RippleTexel) * side * side, gpu::Memory::host));
    }
    return made;
}

void Ripples::bind(VkCommandBuffer commands, const WorldResources& world, const Samplers& samplers,
                   std::size_t slot) {
    VkDescriptorSet set = sets_.sets[slot];
    write_world_descriptors(*device_, layout_, set, samplers, uniforms_, world);
    gpu::write_image(*device_, set, bind_materials, materials_.view);
    gpu::write_buffer(*device_, layout_, set, bind_ripple_state, state_.handle);
    gpu::write_buffer(*device_, layout_, set, bind_ripple_work, work_.handle);
    gpu::write_buffer(*device_, layout_, set, bind_readback, slots_[slot].buffer.handle);
    gpu::write_image(*device_, set, bind_ripple_target, image_.view);
    device_->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.pipeline, 0, 1, &set,
                                     0, nullptr);
}

void Ripples::run(VkCommandBuffer commands, Kernel kernel, std::uint32_t groups_x, std::uint32_t groups_y) {
    device_->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_[kernel]);
    device_->vkCmdDispatch(commands, groups_x, groups_y, 1);
}

void Ripples::take_steps(VkCommandBuffer commands, RippleStep& tick, std::int64_t first, std::int64_t last,
                         double time_s) {
    const auto push = [&] {
        device_->vkCmdPushConstants(commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof tick, &tick);
    };
    for (std::int64_t step = first; step <= last; ++step) {
        tick.number = static_cast<int>(step - first);
        tick.before_s = static_cast<float>(time_s - (static_cast<double>(step) - 0.5) * desc_.step_s);
        push();
        for (const Kernel kernel : {sources, travel, banks}) {
            gpu::use(*device_, commands, state_, kernel == banks ? Use::storage_write : Use::storage_read);
            gpu::use(*device_, commands, work_, Use::storage_write);
            run(commands, kernel, desc_.side);
        }
        tick.moved = {};
    }
    push();
    gpu::use(*device_, commands, state_, Use::storage_read);
}

void Ripples::record(VkCommandBuffer commands, const WorldCache& world, const Samplers& samplers,
                     const Stirring& stirring, double time_s, std::uint64_t frame) {
    const gpu::Device& device = *device_;
    const auto last = static_cast<std::int64_t>(std::floor(time_s / desc_.step_s + 1e-6));
    if (!last_step_ || last < *last_step_ || last - *last_step_ > most_steps_a_frame) {
        gpu::use(device, commands, state_, Use::transfer_write);
        device.vkCmdFillBuffer(commands, state_.handle, 0, VK_WHOLE_SIZE, 0);
        splashes_ = {};
        last_step_ = last - 1;
    }
    const std::int64_t first = std::exchange(*last_step_, last) + 1;
    splashes_.retire(time_s, first);
    splashes_.add(stirring.splashes, first, desc_.step_s);

    // The square moves by whole cells, and only in a step.
    const double side = desc_.side;
    const glm::dvec2 wanted =
        glm::round(glm::dvec2(stirring.centre.x, stirring.centre.z) / desc_.cell_m) - side / 2;
    const glm::dvec2 was = std::exchange(first_cell_, first <= last ? wanted : first_cell_);
    const glm::dvec3 origin = glm::floor(to_glm(stirring.centre));
    const glm::dvec2 corner = first_cell_ * desc_.cell_m;
    RippleStep tick{.corner = corner - glm::dvec2(origin.x, origin.z),
                    .moved = glm::clamp(first_cell_ - was, -2 * side, 2 * side),
                    .side = static_cast<int>(desc_.side),
                    .cell_m = static_cast<float>(desc_.cell_m),
                    .step_s = static_cast<float>(desc_.step_s),
                    .depth_m = depth_at(*world.snapshot(), stirring.centre),
                    .read_waves = stirring.read_back == ReadBack::ripples_and_waves ? 1 : 0};

    Uniforms uniforms = uniforms_around(origin, world, time_s);
    const auto in_square = [&](const SplashRecord& splash) {
        return glm::length(vec2(splash.place.x, splash.place.z)) < side * desc_.cell_m;
    };
    uniforms.frame.splash_count = splashes_.write(origin, time_s, first, in_square, uniforms.stir);
    for (const Wake& wake : stirring.wakes) {
        uniforms.stir.wakes[uniforms.frame.wake_count++] = record_of(wake, origin, desc_.cell_m);
    }
    gpu::use(device, commands, uniforms_, Use::transfer_write);
    device.vkCmdUpdateBuffer(commands, uniforms_.handle, 0, sizeof uniforms, &uniforms);
    gpu::use(device, commands, uniforms_, Use::storage_read);
    gpu::use(device, commands, image_, Use::storage_write);
    bind(commands, world.resources(), samplers, frame % slots_.size());
    take_steps(commands, tick, first, last, time_s);
    run(commands, publish, desc_.side / 8, desc_.side / 8);

    if (stirring.read_back != ReadBack::nothing) {
        Slot& slot = slots_[frame % slots_.size()];
        gpu::use(device, commands, materials_, Use::storage_write);
        run(commands, materials, most_water_types / 64);
        gpu::use(device, commands, materials_, Use::storage_read);
        gpu::use(device, commands, slot.buffer, Use::storage_write);
        run(commands, read, desc_.side / 8, desc_.side / 8);
        gpu::use(device, commands, slot.buffer, Use::host_read);
        slot.awaited = RippleSquare{time_s, {corner.x, origin.y, corner.y}, desc_.cell_m, desc_.side};
    }
    gpu::use(device, commands, image_, Use::sampled);
}

void Ripples::collect(std::uint64_t frame) {
    Slot& slot = slots_[frame % slots_.size()];
    if (std::optional<RippleSquare> arrived = std::exchange(slot.awaited, std::nullopt)) {
        auto spare = std::ranges::find_if(recycled_, [](const auto& kept) { return kept.use_count() <= 1; });
        if (spare == recycled_.end()) { // the host holds them all, and keeps this one
            spare = recycled_.begin() + frame % recycled_.size();
            spare->reset();
        }
        if (!*spare) {
            *spare = std::make_shared<RippleSquare>();
        }
        std::atomic_thread_fence(std::memory_order_acquire); // after the last reader's release of it
        arrived->texels = std::move((*spare)->texels);
        arrived->texels.resize(std::size_t{desc_.side} * desc_.side);
        std::memcpy(static_cast<void*>(arrived->texels.data()), slot.buffer.bytes(), slot.buffer.size);
        **spare = *std::move(arrived);
        readback_ = *spare;
    }
}

void Ripples::describe(double time_s, Uniforms& uniforms) const {
    const glm::dvec3 camera = camera_position(uniforms.globals);
    if (last_step_ &&
        std::abs(time_s - static_cast<double>(*last_step_) * desc_.step_s) < longest_unstirred_s) {
        uniforms.frame.ripple_square =
            vec4((first_cell_ - 0.5) * desc_.cell_m - glm::dvec2(camera.x, camera.z),
                 1 / (desc_.side * desc_.cell_m), 0);
    }
    const mat4 rows = glm::transpose(to_glm(uniforms.projection.ProjMat) *
                                     mat4(glm::mat3(to_glm(uniforms.transforms.ModelViewMat))));
    const auto shows = [&](const SplashRecord& splash) {
        const float reach_m =
            5 * splash.place.w + 3 * splash.life_s * splash.life_s; // of its decal and its drops
        return splash.age_s < splash.life_s &&
               std::ranges::all_of(
                   std::array{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]},
                   [&](vec4 plane) {
                       return glm::dot(plane, vec4(glm::vec3(splash.place), 1)) >
                              -reach_m * glm::length(glm::vec3(plane));
                   });
    };
    uniforms.frame.splash_count = splashes_.write(camera, time_s, 0, shows, uniforms.stir);
    uniforms.frame.stirred_m =
        uniforms.frame.splash_count > 0 || uniforms.frame.ripple_square.z > 0 ? stir_bound_m : 0;
}

} // namespace tarn::render
