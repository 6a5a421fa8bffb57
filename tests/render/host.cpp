#include "render/host.hpp"

#include "core/try.hpp"
#include "executors/vulkan/gpu/pipelines.hpp"
#include "render/inputs.hpp"

#include <tarn/bake.hpp>

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "spirv/glass.comp.h"

namespace tarn::test {
namespace {

using gpu::Use;

constexpr VkFormat half_floats = VK_FORMAT_R16G16B16A16_SFLOAT;

/// The images of one view, with the host's scene in a buffer that is read back into afterwards.
struct Target {
    gpu::Image scene_color{}, scene_depth{}, sky{}, color{}, depth{};
    gpu::Buffer colors{}, depths{}, positions{};
    gpu::Image motion{}, reactive{};
    gpu::Buffer motions{}, reactives{}, glass{};
    gpu::Image shadow{}, ambient{};
    gpu::Buffer skies{}, shadows{}, ambients{};
    gpu::Image mirror_color{}, mirror_depth{};
    gpu::Buffer mirror_colors{}, mirror_depths{};
};

template <class Value>
void store(gpu::Buffer& buffer, const std::vector<Value>& values) {
    std::memcpy(buffer.bytes(), values.data(), std::span(values).size_bytes());
}

template <class Value>
gpu::Buffer buffer_of(const gpu::Device& device, const std::vector<Value>& values) {
    auto buffer = must(gpu::Buffer::create(device, std::span(values).size_bytes(), 0, gpu::Memory::host));
    store(buffer, values);
    return buffer;
}

ViewDesc view_of(const Take& take) {
    return {static_cast<std::uint32_t>(take.width + take.spare_pixels.x),
            static_cast<std::uint32_t>(take.height + take.spare_pixels.y),
            take.tessellation,
            false,
            take.quality,
            static_cast<bool>(take.glass),
            take.reuse_last_frame};
}

Target make_target(const gpu::Device& device, const RendererDesc& desc, const Take& take) {
    const auto width = view_of(take).width;
    const auto height = view_of(take).height;
    const auto image = [&](VkFormat format, VkImageUsageFlags usage) {
        return must(gpu::Image::create(
            device, {format, width, height,
                     usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
    };
    const auto buffer = [&](std::size_t pixel_bytes) {
        return must(gpu::Buffer::create(device, pixel_bytes * width * height,
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::Memory::host));
    };
    Target target{
        image(half_floats, VK_IMAGE_USAGE_SAMPLED_BIT),
        image(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT),
        must(gpu::Image::create(device, {half_floats, take.cube_side, take.cube_side,
                                         VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                         static_cast<std::uint32_t>(std::bit_width(take.cube_side)), true})),
        image(half_floats, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        image(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
        buffer(8),
        buffer(4),
        buffer(16)};
    const Painted scene = painted_scene(take);
    store(target.colors, scene.colors);
    store(target.depths, scene.depths);
    target.skies = buffer_of(device, sky_texels(take));
    if (!take.ambient.empty()) {
        std::vector<std::uint64_t> texels;
        std::ranges::transform(take.ambient, std::back_inserter(texels),
                               [](glm::vec3 color) { return glm::packHalf4x16({color, 1}); });
        target.ambient =
            must(gpu::Image::create(device, {half_floats, static_cast<std::uint32_t>(texels.size()), 1,
                                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
        target.ambients = buffer_of(device, texels);
    }
    if (take.mirror_level_m) {
        const Painted mirrored = painted_mirror(take);
        target.mirror_color = image(half_floats, VK_IMAGE_USAGE_SAMPLED_BIT);
        target.mirror_depth = image(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT);
        target.mirror_colors = buffer_of(device, mirrored.colors);
        target.mirror_depths = buffer_of(device, mirrored.depths);
    }
    if (!take.shadow_depths.empty()) {
        target.shadow =
            must(gpu::Image::create(device, {VK_FORMAT_D32_SFLOAT, shadow_side, shadow_side,
                                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
        target.shadows = buffer_of(device, take.shadow_depths);
    }
    if (desc.motion_format != VK_FORMAT_UNDEFINED) {
        target.motion = image(desc.motion_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        target.reactive = image(desc.reactive_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        target.motions = buffer(4);
        target.reactives = buffer(1);
        std::memset(target.motions.bytes(), 0, target.motions.size);
        std::memset(target.reactives.bytes(), 0, target.reactives.size);
    }
    if (take.glass) {
        target.glass = buffer(2 * sizeof(glm::vec4));
        store(target.glass, glass_fragments(take));
    }
    return target;
}

ViewFrame frame_of(const Take& take, const Target& target) {
    ViewFrame frame = take.frame;
    const glm::ivec3 block = glm::ivec3(glm::floor(take.eye)) + take.shift;
    frame.globals.CameraBlockPos = {block.x, block.y, block.z};
    frame.globals.CameraOffset = to_api(glm::vec3(glm::dvec3(block) - take.eye));
    frame.projection.ProjMat = to_api(glm::mat4(projection_of(take)));
    frame.transforms.ModelViewMat = to_api(glm::mat4(glm::mat3(glm::transpose(take.world_from_view()))));
    frame.clip_depth = take.depth == Depth::opengl ? ClipDepth::minus_one_to_one : ClipDepth::zero_to_one;
    frame.sky_irradiance = to_api(take.sky * static_cast<float>(pi));
    frame.surroundings = target.sky.view;
    frame.sun.shadow_depth = target.shadow.view;
    frame.scene_color = target.scene_color.view;
    frame.scene_depth = {target.scene_depth.view};
    frame.target_color = target.color.view;
    frame.target_depth = {target.depth.view};
    frame.surface_positions = target.positions.handle;
    frame.target_motion = target.motion.view;
    frame.target_reactive = target.reactive.view;
    frame.jitter_pixels = {static_cast<float>(-take.jitter.x), static_cast<float>(-take.jitter.y)};
    frame.ambient_image = target.ambient.view;
    if (take.cube_position) {
        frame.surroundings_position = to_api(*take.cube_position);
    }
    if (take.mirror_level_m) {
        frame.planar_reflection = {target.mirror_color.view, target.mirror_depth.view, *take.mirror_level_m,
                                   to_api(mirror_from_camera(take))};
    }
    if (take.spare_pixels != glm::ivec2(0)) {
        frame.render_width = take.width;
        frame.render_height = take.height;
    }
    if (take.adjust) {
        take.adjust(frame);
    }
    return frame;
}

/// Fills an image with what would show if it were read.
void spoil(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& image) {
    const VkImageSubresourceRange all = image.whole();
    const VkClearColorValue glare{{900, 0, 900, 1}};
    const VkClearDepthStencilValue close{0.5F, 0};
    gpu::use(device, commands, image, Use::transfer_write);
    if (image.aspect() == VK_IMAGE_ASPECT_DEPTH_BIT) {
        vkCmdClearDepthStencilImage(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &close, 1,
                                    &all);
    } else {
        vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &glare, 1, &all);
    }
}

Result<void> record_view(const gpu::Device& device, const SplitCommands& parts, Renderer& renderer,
                         View& view, const Take& take, Target& target) {
    VkCommandBuffer commands = parts.before;
    const auto region_of = [&](const gpu::Image& image) {
        const glm::uvec2 spare =
            image.desc.height == view_of(take).height ? take.spare_pixels : glm::ivec2(0);
        return VkBufferImageCopy{.imageSubresource = {image.aspect(), 0, 0, 1},
                                 .imageExtent = {image.desc.width - spare.x, image.desc.height - spare.y, 1}};
    };
    const auto fill = [&](gpu::Image& image, gpu::Buffer& from, Use next) {
        const VkBufferImageCopy region = region_of(image);
        gpu::use(device, commands, from, Use::transfer_read);
        gpu::use(device, commands, image, Use::transfer_write);
        device.vkCmdCopyBufferToImage(commands, from.handle, image.handle,
                                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        gpu::use(device, commands, image, next);
    };
    const auto read = [&](gpu::Image& image, gpu::Buffer& to) {
        const VkBufferImageCopy region = region_of(image);
        gpu::use(device, commands, to, Use::transfer_write);
        gpu::use(device, commands, image, Use::transfer_read);
        device.vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.handle,
                                      1, &region);
        gpu::use(device, commands, to, Use::host_read);
    };
    if (take.spare_pixels != glm::ivec2(0)) {
        spoil(device, commands, target.scene_color);
        spoil(device, commands, target.scene_depth);
    }
    if (!take.ambient.empty()) {
        fill(target.ambient, target.ambients, Use::sampled);
    }
    if (take.mirror_level_m) {
        fill(target.mirror_color, target.mirror_colors, Use::sampled);
        fill(target.mirror_depth, target.mirror_depths, Use::sampled);
    }
    fill(target.scene_color, target.colors, Use::sampled);
    fill(target.color, target.colors, Use::color_target);
    fill(target.scene_depth, target.depths, Use::sampled);
    fill(target.depth, target.depths, Use::depth_target);
    if (!take.shadow_depths.empty()) {
        fill(target.shadow, target.shadows, Use::sampled);
    }
    gpu::use(device, commands, target.sky, Use::transfer_write);
    VkDeviceSize offset = 0;
    for (std::uint32_t level = 0; level < target.sky.desc.levels; ++level) {
        const std::uint32_t side = take.cube_side >> level;
        const VkBufferImageCopy faces{.bufferOffset = offset,
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 6},
                                      .imageExtent = {side, side, 1}};
        device.vkCmdCopyBufferToImage(commands, target.skies.handle, target.sky.handle,
                                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &faces);
        offset += sizeof(std::uint64_t) * 6 * side * side;
    }
    gpu::use(device, commands, target.sky, Use::sampled);
    gpu::use(device, commands, target.positions, Use::transfer_write);

    const bool moves = target.motion.handle != VK_NULL_HANDLE;
    if (moves) {
        fill(target.motion, target.motions, Use::color_target);
        fill(target.reactive, target.reactives, Use::color_target);
    }

    const ViewFrame frame = frame_of(take, target);
    TARN_TRY(parts.before == parts.after ? renderer.draw(commands, view, frame)
                                         : renderer.draw_split(parts, view, frame));

    commands = parts.after;
    if (moves) {
        read(target.motion, target.motions);
        read(target.reactive, target.reactives);
    }
    gpu::use(device, commands, target.positions, Use::host_read);
    read(target.color, target.colors);
    read(target.depth, target.depths);
    return {};
}

/// Runs the host's own shader over Take::glass, once the frame is done.
void draw_glass(host::Context& context, const View& view, const Take& take, Target& target) {
    const gpu::Device& device = context.device();
    const auto layout = must(gpu::Layout::create(
        device, std::array{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}));
    const auto sets = must(gpu::DescriptorSets::create(device, layout, 1));
    const auto pipeline = must(gpu::create_compute(device, layout, glass_comp));
    const auto sampler = must(gpu::create_sampler(device, VK_FILTER_NEAREST));
    gpu::write_image(device, sets.sets[0], 0, view.veil(), sampler);
    gpu::write_buffer(device, layout, sets.sets[0], 1, target.glass.handle);
    must(context.submit([&](VkCommandBuffer commands) -> Result<void> {
        gpu::use(device, commands, target.glass, Use::storage_write);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1,
                                sets.sets.data(), 0, nullptr);
        vkCmdDispatch(commands, take.width, take.height, 1);
        gpu::use(device, commands, target.glass, Use::host_read);
        return {};
    }));
}

template <class Value>
Value value_at(const gpu::Buffer& buffer, std::size_t index) {
    Value value{};
    std::memcpy(static_cast<void*>(&value), buffer.bytes() + sizeof value * index, sizeof value);
    return value;
}

Frame read_frame(const Take& take, const Target& target, const View& view) {
    const auto count = static_cast<std::size_t>(take.width) * take.height;
    Frame frame{
        take.width, {}, std::vector<float>(count), std::vector<glm::vec4>(count), view.clusters_drawn()};
    std::memcpy(frame.depth.data(), target.depths.bytes(), count * sizeof(float));
    std::memcpy(&frame.surface[0].x, target.positions.bytes(), count * sizeof(glm::vec4));
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
        frame.color.emplace_back(glm::unpackHalf4x16(value_at<std::uint64_t>(target.colors, pixel)) /
                                 take.frame.pre_exposure);
        if (target.motion.handle != VK_NULL_HANDLE) {
            frame.motion.push_back(glm::unpackHalf2x16(value_at<std::uint32_t>(target.motions, pixel)));
            frame.reactive.push_back(glm::unpackUnorm1x8(value_at<std::uint8_t>(target.reactives, pixel)));
        }
        if (take.glass) {
            frame.glass.emplace_back(value_at<glm::vec4>(target.glass, 2 * pixel) / take.frame.pre_exposure);
        }
    }
    return frame;
}

std::string chosen_device() {
    const char* name = std::getenv("TARN_TEST_DEVICE");
    return name != nullptr ? name : "";
}

struct SharedHost : testing::Environment {
    std::unique_ptr<Host> host;

    void TearDown() override { host.reset(); } // while the driver is still loaded
};

auto* const shared_host = dynamic_cast<SharedHost*>(testing::AddGlobalTestEnvironment(new SharedHost));

} // namespace

glm::vec3 in_8_bits(glm::vec3 color) {
    return 255.0F * glm::convertLinearToSRGB(color);
}

double share_apart(const Frame& a, const Frame& b, float steps) {
    double apart = 0;
    for (std::size_t pixel = 0; pixel < a.color.size(); ++pixel) {
        const glm::vec3 gap = glm::abs(in_8_bits(a.color[pixel]) - in_8_bits(b.color[pixel]));
        apart += glm::any(glm::greaterThan(gap, glm::vec3(steps))) ? 1 : 0;
    }
    return apart / static_cast<double>(a.color.size());
}

double decibels(const Frame& a, const Frame& b) {
    double squares = 0;
    for (std::size_t pixel = 0; pixel < a.color.size(); ++pixel) {
        const glm::vec3 gap = in_8_bits(a.color[pixel]) - in_8_bits(b.color[pixel]);
        squares += glm::dot(gap, gap);
    }
    return 10 * std::log10(3 * 255.0 * 255.0 * static_cast<double>(a.color.size()) / squares);
}

Host& host() {
    if (!shared_host->host) {
        shared_host->host = std::make_unique<Host>();
    }
    return *shared_host->host;
}

Host::Host(bool optional_features, const std::function<void(RendererDesc&)>& adjust)
    : context_(must(host::Context::create(
          {.device = chosen_device(), .validate = true, .optional_features = optional_features}))),
      desc_([&] {
          RendererDesc desc{context_->host()};
          if (adjust) {
              adjust(desc);
          }
          return desc;
      }()),
      renderer_(must(Renderer::create(desc_))) {}

void Host::restart(const RippleDesc& ripples) {
    desc_.ripples = ripples;
    renderer_ = must(Renderer::create(desc_));
}

Result<void> Host::stir(const Snapshot& world, double time_s, const Stirring& stirring) {
    return context_->submit([&](VkCommandBuffer commands) -> Result<void> {
        TARN_TRY(renderer_.update(commands, world, time_s));
        return renderer_.stir(commands, stirring);
    });
}

Result<std::vector<Frame>> Host::draw_all(const Snapshot& world, const std::vector<Take>& takes,
                                          double time_s) {
    std::vector<Target> targets;
    std::vector<View> views;
    for (const Take& take : takes) {
        targets.push_back(make_target(context_->device(), desc_, take));
        views.push_back(must(renderer_.create_view(view_of(take))));
    }
    TARN_TRY(context_->submit([&](VkCommandBuffer commands) -> Result<void> {
        TARN_TRY(renderer_.update(commands, world, time_s));
        for (std::size_t view = 0; view < takes.size(); ++view) {
            TARN_TRY(record_view(context_->device(), {commands, commands, commands}, renderer_, views[view],
                                 takes[view], targets[view]));
        }
        return {};
    }));
    std::vector<Frame> frames;
    for (std::size_t view = 0; view < takes.size(); ++view) {
        if (takes[view].glass) {
            draw_glass(*context_, views[view], takes[view], targets[view]);
        }
        frames.push_back(read_frame(takes[view], targets[view], views[view]));
    }
    return frames;
}

std::vector<Frame> Host::film(const std::vector<Moment>& moments, bool split) {
    const gpu::Device& device = context_->device();
    const auto succeed = [](VkResult result) { must(gpu::check(result, "a film")); };
    const auto make = [&](auto create, auto destroy, const auto& info) {
        return must(gpu::make(device, create, destroy, info, "a film"));
    };
    const std::array families{device.host.graphics_family, device.host.compute_family,
                              device.host.graphics_family};
    std::vector<gpu::Owned<VkCommandPool>> pools;
    std::vector<gpu::Owned<VkSemaphore>> semaphores;
    std::vector<gpu::Owned<VkFence>> fences;
    std::vector<Target> targets;
    View view = must(renderer_.create_view(view_of(moments[0].take)));
    for (const auto& [world, take, time_s] : moments) {
        if (fences.size() >= desc_.frames_in_flight) {
            VkFence oldest = fences[fences.size() - desc_.frames_in_flight];
            succeed(vkWaitForFences(device.handle, 1, &oldest, VK_TRUE, UINT64_MAX));
        }
        std::vector<VkCommandBuffer> parts(split ? 3 : 1);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            pools.push_back(make(vkCreateCommandPool, vkDestroyCommandPool,
                                 VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                         0, families[part]}));
            const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                                  pools.back(), VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
            const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
            succeed(vkAllocateCommandBuffers(device.handle, &one, &parts[part]));
            succeed(vkBeginCommandBuffer(parts[part], &begin));
        }
        must(renderer_.resize(view, view_of(take).width, view_of(take).height));
        must(renderer_.update(parts[0], world, time_s));
        must(record_view(device, {parts[0], parts[parts.size() / 2], parts.back()}, renderer_, view, take,
                         targets.emplace_back(make_target(device, desc_, take))));
        fences.push_back(
            make(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}));
        VkSemaphore earlier = VK_NULL_HANDLE;
        for (std::size_t part = 0; part < parts.size(); ++part) {
            constexpr VkPipelineStageFlags everything = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
            VkSemaphore done =
                semaphores.emplace_back(make(vkCreateSemaphore, vkDestroySemaphore,
                                             VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}));
            const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                    nullptr,
                                    part > 0 ? 1U : 0U,
                                    &earlier,
                                    &everything,
                                    1,
                                    &parts[part],
                                    1,
                                    &done};
            VkQueue queue = VK_NULL_HANDLE;
            vkGetDeviceQueue(device.handle, families[part], 0, &queue);
            succeed(vkEndCommandBuffer(parts[part]));
            succeed(vkQueueSubmit(queue, 1, &info,
                                  part + 1 == parts.size() ? VkFence{fences.back()} : VK_NULL_HANDLE));
            earlier = done;
        }
    }
    succeed(vkDeviceWaitIdle(device.handle));
    must(context_->submit([](VkCommandBuffer) { return Result<void>(); })); // collects validation's messages
    if (moments.back().take.glass) {
        draw_glass(*context_, view, moments.back().take, targets.back());
    }
    std::vector<Frame> frames;
    frames.reserve(moments.size());
    for (std::size_t at = 0; at < moments.size(); ++at) {
        frames.push_back(read_frame(moments[at].take, targets[at], view));
    }
    return frames;
}

Snapshot baked(const Scene& scene) {
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());
    return world.snapshot();
}

SurfaceSample water_at(const Snapshot& world, double x, double z, double time_s) {
    const DVec3 point{x, topmost, z};
    SurfaceSample water;
    must(sample_surface(world, time_s, {&point, 1}, {&water, 1}));
    return water;
}

Terrain terrain_of(int side, double cell_m, const std::function<double(double x, double z)>& height_m) {
    Terrain terrain{side, side, {cell_m, cell_m}};
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            terrain.heights_m.push_back(
                static_cast<float>(height_m((column + 0.5) * cell_m, (row + 0.5) * cell_m)));
        }
    }
    return terrain;
}

Scene sea_scene(Wind wind, double depth_m) {
    return {.terrain = terrain_of(2, 256, [=](double, double) { return -depth_m; }),
            .bake_cell_m = 4,
            .wind = wind,
            .ocean = Ocean{}};
}

Scene rapids_scene() {
    return {.terrain = terrain_of(
                128, 1, [](double x, double) { return 12 - 0.015 * x - 3 * std::clamp(x - 99, 0.0, 2.0); }),
            .wind = {1},
            .rivers = {{.name = "river",
                        .points = {{2, 64}, {126, 64}},
                        .width_m = {14},
                        .depth_m = {1.3},
                        .discharge_m3s = 28,
                        .water = "alpine"}},
            .dressing = {.props = {{.place = {60, 66}, .size_m = 2.5}}}};
}

Scene flood_scene() {
    return {.terrain = terrain_of(
                128, 1, [](double x, double z) { return 10 - 0.02 * x + 0.01 * (z - 64) * (z - 64); }),
            .wind = {2},
            .lakes = {{.name = "pond",
                       .shore = {{-2, 30}, {30.5, 30}, {30.5, 98}, {-2, 98}},
                       .smooth = false,
                       .level_m = 12,
                       .carve = false}},
            .dressing = {.props = {{.place = {48, 62}, .size_m = 3}}},
            .live_regions = {{{{0, 30}, {128, 30}, {128, 98}, {0, 98}}}},
            .gates = {{{{30.5, 30}, {30.5, 98}}, 13, 0}}};
}

Scene flat_sea_scene(double depth_m) {
    Scene scene = sea_scene({}, depth_m);
    scene.ocean->look = WaterLook{.amplitude = 0, .foam = 0};
    return scene;
}

Scene beach_scene(Wind wind) {
    return {.terrain = terrain_of(64, 4, [](double x, double) { return (x - 200) / 25; }),
            .wind = wind,
            .ocean = Ocean{}};
}

Scene lake_and_river_scene() {
    return {
        .terrain =
            terrain_of(128, 4, [](double x, double) { return 100.5 + 0.015 * std::max(x - 200, 0.0); }),
        .wind = {7},
        .lakes = {{.name = "lake", .shore = {{100, 128}, {150, 78}, {200, 128}, {150, 178}}, .level_m = 100}},
        .rivers = {{.name = "river",
                    .points = {{480, 128}, {340, 128}, {180, 128}},
                    .width_m = {12},
                    .discharge_m3s = 8}}};
}

Scene lake_in_hills_scene() {
    const auto height_m = [](double x, double z) {
        const glm::dvec2 place(x - 512, z - 512);
        const double peaks_m = 75 + 25 * std::sin(9 * std::atan2(place.y, place.x));
        return 94 + peaks_m * glm::smoothstep(170.0, 370.0, glm::length(place));
    };
    Lake lake{.name = "lake", .level_m = 100, .water = "peat"};
    for (int corner = 0; corner < 24; ++corner) {
        lake.shore.push_back(
            {512 + 204 * std::cos(corner * pi / 12), 512 + 204 * std::sin(corner * pi / 12)});
    }
    return {.terrain = terrain_of(128, 8, height_m), .bake_cell_m = 4, .wind = {0}, .lakes = {lake}};
}

std::function<Opaque(const Ray&)> floor_at(double y, glm::vec3 radiance, glm::vec3 sky) {
    return [=](const Ray& ray) {
        const double distance_m = (y - ray.origin.y) / ray.direction.y;
        return distance_m > 0 && distance_m < 1e6 ? Opaque{radiance, distance_m} : Opaque{sky};
    };
}

} // namespace tarn::test
