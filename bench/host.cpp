// The rows that need a device and no picture.
#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/math.hpp"
#include "core/try.hpp"
#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "host/context.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include "spirv/bench_sampling.comp.h"

namespace tarn::cli {
namespace {

using gpu::Use;

constexpr VkFormat half_floats = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr double lake_spacing_m = 100;

/// Images for a frame whose picture nobody looks at.
struct Blanks {
    static constexpr std::uint32_t side = 16;

    static Result<Blanks> create(const gpu::Device& device) {
        Blanks made;
        TARN_ASSIGN(made.color,
                    gpu::Image::create(device, {half_floats, side, side, VK_IMAGE_USAGE_SAMPLED_BIT}));
        TARN_ASSIGN(made.depth, gpu::Image::create(
                                    device, {VK_FORMAT_D32_SFLOAT, side, side, VK_IMAGE_USAGE_SAMPLED_BIT}));
        TARN_ASSIGN(made.sky,
                    gpu::Image::create(device, {half_floats, 1, 1, VK_IMAGE_USAGE_SAMPLED_BIT, 1, true}));
        TARN_ASSIGN(made.target, gpu::Image::create(
                                     device, {half_floats, side, side, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
        return made;
    }

    ViewFrame frame(const gpu::Device& device, VkCommandBuffer commands) {
        for (gpu::Image* input : {&color, &depth, &sky}) {
            gpu::use(device, commands, *input, Use::sampled);
        }
        gpu::use(device, commands, target, Use::color_target);
        return {.globals = {.CameraBlockPos = {50, 20, 90}},
                .projection = {to_api(glm::perspectiveRH_ZO(1.0F, 1.0F, 0.1F, 1e4F))},
                .transforms = {.ModelViewMat = to_api(glm::mat4(1))},
                .surroundings = sky.view,
                .scene_color = color.view,
                .scene_depth = {depth.view},
                .target_color = target.view};
    }

    gpu::Image color, depth, sky, target;
};

} // namespace

Scene lakes_scene(int count) {
    const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
    Scene scene{.terrain = {columns,
                            columns,
                            {lake_spacing_m, lake_spacing_m},
                            {},
                            std::vector<float>(static_cast<std::size_t>(columns) * columns, 1)},
                .bake_cell_m = 2};
    for (int lake = 0; lake < count; ++lake) {
        const auto [row, column] = std::div(lake, columns);
        const double x = lake_spacing_m * column;
        const double z = lake_spacing_m * row;
        scene.lakes.push_back(
            {.name = std::to_string(lake),
             .shore = {{x + 25, z + 25}, {x + 75, z + 25}, {x + 75, z + 75}, {x + 25, z + 75}},
             .level_m = 0});
    }
    return scene;
}

Result<void> bench_record(Bench& bench) {
    constexpr int rounds = 42;
    TARN_ASSIGN(const auto context, host::Context::create({.device = bench.device}));
    bench.device = context->device_name();
    TARN_ASSIGN(Blanks blanks, Blanks::create(context->device()));
    struct Side {
        Snapshot world;
        Renderer renderer;
        View view;
        Rounds ms{};
    };
    std::vector<Side> sides;
    for (const int bodies : {1000, 10}) {
        TARN_ASSIGN(auto bytes, bake(lakes_scene(bodies), make_tasks()));
        TARN_ASSIGN(World world, World::open_bytes(std::move(bytes)));
        TARN_TRY(world.load_all());
        TARN_ASSIGN(Renderer renderer,
                    Renderer::create({context->host(), 1, half_floats, VK_FORMAT_UNDEFINED}));
        TARN_ASSIGN(View view, renderer.create_view({Blanks::side, Blanks::side}));
        sides.push_back({world.snapshot(), std::move(renderer), std::move(view)});
    }
    for (int round = 0; round < rounds; ++round) {
        for (Side& side : sides) {
            const auto record = [&](VkCommandBuffer commands) -> Result<void> {
                const ViewFrame frame = blanks.frame(context->device(), commands);
                const Stopwatch watch;
                TARN_TRY(side.renderer.update(commands, side.world, round / 60.0));
                TARN_TRY(side.renderer.draw(commands, side.view, frame));
                side.ms.push_back(1e3 * watch.seconds());
                return {};
            };
            TARN_TRY(context->submit(record));
        }
    }
    bench.add("record", "ms", sides[0].ms, sides[1].ms,
              "CPU time to record a frame, 1,000 bodies against 10");
    return {};
}

Result<Rounds> time_sampling(const std::string& device_name, int width, int height, int rounds,
                             const std::function<Result<void>()>& after_each) {
    TARN_ASSIGN(const auto context, host::Context::create({.device = device_name}));
    const gpu::Device& device = context->device();
    const gpu::ImageDesc desc{
        half_floats, static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    TARN_ASSIGN(gpu::Image source, gpu::Image::create(device, desc));
    TARN_ASSIGN(gpu::Image target, gpu::Image::create(device, desc));
    TARN_ASSIGN(const auto sampler, gpu::create_sampler(device, VK_FILTER_LINEAR));
    TARN_ASSIGN(const auto layout,
                gpu::Layout::create(device, std::array{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                       VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}));
    TARN_ASSIGN(const auto sets, gpu::DescriptorSets::create(device, layout, 1));
    TARN_ASSIGN(const auto pipeline, gpu::create_compute(device, layout, bench_sampling_comp));
    const VkQueryPoolCreateInfo two{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                    .queryCount = 2};
    TARN_ASSIGN(const auto stamps,
                gpu::make(device, device.vkCreateQueryPool, device.vkDestroyQueryPool, two, "timestamps"));
    gpu::write_image(device, sets.sets[0], 0, source.view, sampler);
    gpu::write_image(device, sets.sets[0], 1, target.view);
    const auto record = [&](VkCommandBuffer commands) -> Result<void> {
        const VkClearColorValue grey{{0.5F, 0.5F, 0.5F, 1}};
        const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        gpu::use(device, commands, source, Use::transfer_write);
        device.vkCmdClearColorImage(commands, source.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &grey, 1,
                                    &all);
        gpu::use(device, commands, source, Use::sampled);
        gpu::use(device, commands, target, Use::storage_write);
        device.vkCmdResetQueryPool(commands, stamps, 0, 2);
        device.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        device.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1,
                                       sets.sets.data(), 0, nullptr);
        device.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, stamps, 0);
        device.vkCmdDispatch(commands, desc.width / 8, desc.height / 8, 1);
        device.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, stamps, 1);
        return {};
    };
    Rounds ms;
    for (int round = 0; round < rounds; ++round) {
        TARN_TRY(context->submit(record));
        std::array<std::uint64_t, 2> ticks{};
        TARN_TRY(gpu::check(device.vkGetQueryPoolResults(device.handle, stamps, 0, 2, sizeof ticks,
                                                         ticks.data(), sizeof ticks[0],
                                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                            "timestamps"));
        ms.push_back(static_cast<double>(ticks[1] - ticks[0]) * device.properties.limits.timestampPeriod *
                     1e-6);
        TARN_TRY(after_each());
    }
    return ms;
}

} // namespace tarn::cli
