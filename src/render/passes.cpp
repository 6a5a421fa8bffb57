#include "render/passes.hpp"

#include <tarn/floating.hpp>

#include <algorithm>
#include <cstdint>

#include "spirv/composite.frag.h"
#include "spirv/composite.vert.h"
#include "spirv/debug.frag.h"
#include "spirv/displacement.comp.h"
#include "spirv/distant.frag.h"
#include "spirv/fall.frag.h"
#include "spirv/fall.vert.h"
#include "spirv/hull.frag.h"
#include "spirv/hull.vert.h"
#include "spirv/large_quads.comp.h"
#include "spirv/lights.comp.h"
#include "spirv/materials.comp.h"
#include "spirv/normals.comp.h"
#include "spirv/occlusion.frag.h"
#include "spirv/occlusion.vert.h"
#include "spirv/position.frag.h"
#include "spirv/pyramid.comp.h"
#include "spirv/reflections.comp.h"
#include "spirv/small_quads.comp.h"
#include "spirv/smear.comp.h"
#include "spirv/smoothness.comp.h"
#include "spirv/spray.frag.h"
#include "spirv/spray.vert.h"
#include "spirv/still.vert.h"
#include "spirv/tessellation.frag.h"
#include "spirv/tessellation.vert.h"
#include "spirv/tiles.comp.h"
#include "spirv/visibility.comp.h"

namespace tarn::render {
namespace {

constexpr VkClearValue zero{};

constexpr auto tile_indices = [] {
    constexpr int side = tile_quads + 1;
    std::array<std::uint16_t, indices_a_tile> indices{};
    auto next = indices.begin();
    for (int quad = 0; quad < tile_quads * tile_quads; ++quad) {
        for (const int corner : {0, side, 1, 1, side, side + 1}) {
            *next++ = static_cast<std::uint16_t>(quad / tile_quads * side + quad % tile_quads + corner);
        }
    }
    return indices;
}();

VkExtent2D pixels_of(const PassContext& pass) {
    return {pass.desc.width, pass.desc.height};
}

void dispatch(const PassContext& pass, ivec2 size, ivec2 group = {8, 8}) {
    const ivec2 groups = (size + group - 1) / group;
    pass.device.vkCmdDispatch(pass.commands, groups.x, groups.y, 1);
}

void record_upload(const PassContext& pass) {
    const auto upload = [&](const gpu::Buffer& buffer, const auto& value) {
        pass.device.vkCmdUpdateBuffer(pass.commands, buffer.handle, 0, sizeof value, &value);
    };
    upload(pass.view.uniforms, pass.uniforms);
    upload(pass.view.tile_indices, tile_indices);
    upload(pass.view.work, WorkCounts{.tile_indices = indices_a_tile,
                                      .tile_groups_y = 2,
                                      .tile_groups_z = 1,
                                      .large_groups_y = 1 + pass.desc.width * pass.desc.height / 1'000'000,
                                      .large_groups_z = 1,
                                      .cluster_vertices = 3 * cluster_triangles});
    pass.device.vkCmdFillBuffer(pass.commands, pass.view.pyramid.handle, 0, VK_WHOLE_SIZE, ~0U);
}

void record_materials(const PassContext& pass) {
    dispatch(pass, {most_water_types, 1}, {64, 1});
}

void push(const PassContext& pass, const DrawConstants& constants) {
    pass.device.vkCmdPushConstants(pass.commands, pass.layout, VK_SHADER_STAGE_ALL, 0, sizeof constants,
                                   &constants);
}

void record_pyramid(const PassContext& pass) {
    dispatch(pass, (ivec2(pass.desc.width, pass.desc.height) + 15) / 16);
}

void record_visibility(const PassContext& pass) {
    dispatch(pass, {pass.uniforms.frame.cluster_count, 1}, {64, 1});
}

void record_occlusion(const PassContext& pass) {
    constexpr int box_vertices = 36;
    pass.device.vkCmdResetQueryPool(pass.commands, pass.view.occlusion, 0, most_queries);
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {});
    for (std::uint32_t query = 0; query < most_queries; ++query) {
        pass.device.vkCmdBeginQuery(pass.commands, pass.view.occlusion, query, 0);
        pass.device.vkCmdDraw(pass.commands, box_vertices, 1, 0, query);
        pass.device.vkCmdEndQuery(pass.commands, pass.view.occlusion, query);
    }
    pass.device.vkCmdEndRendering(pass.commands);
}

void record_query_results(const PassContext& pass) {
    pass.device.vkCmdCopyQueryPoolResults(pass.commands, pass.view.occlusion, 0, most_queries,
                                          pass.view.work.handle, offsetof(WorkCounts, samples_passed),
                                          sizeof(uint), VK_QUERY_RESULT_WAIT_BIT);
}

void draw_queried_clusters(const PassContext& pass) {
    if (!pass.device.host.enabled.conditional_rendering) {
        pass.device.vkCmdDraw(pass.commands, 3 * cluster_triangles, most_queries, 0, 0);
        return;
    }
    for (std::uint32_t query = 0; query < most_queries; ++query) {
        const VkConditionalRenderingBeginInfoEXT condition{
            .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
            .buffer = pass.view.work.handle,
            .offset = offsetof(WorkCounts, samples_passed) + query * sizeof(uint)};
        pass.device.vkCmdBeginConditionalRenderingEXT(pass.commands, &condition);
        pass.device.vkCmdDraw(pass.commands, 3 * cluster_triangles, 1, 0, query);
        pass.device.vkCmdEndConditionalRenderingEXT(pass.commands);
    }
}

void record_lights(const PassContext& pass) {
    dispatch(pass, (ivec2(pass.desc.width, pass.desc.height) + light_tile_pixels - 1) / light_tile_pixels);
}

void draw_still_water(const PassContext& pass, int through_projector) {
    if (through_projector == 0 || pass.uniforms.frame.wave_reach_m > 0) {
        push(pass, {.through_projector = through_projector});
        pass.device.vkCmdDrawIndirect(pass.commands, pass.view.work.handle,
                                      offsetof(WorkCounts, cluster_vertices), 1, 0);
        push(pass, {.through_projector = through_projector, .queried = 1});
        draw_queried_clusters(pass);
        if (pass.uniforms.frame.has_sea != 0) {
            push(pass, {.through_projector = through_projector, .open_sea = 1});
            pass.device.vkCmdDraw(pass.commands, 3, 1, 0, 0);
        }
    }
    pass.device.vkCmdEndRendering(pass.commands);
}

void record_position(const PassContext& pass) {
    const gpu::Image& planes = pass.view.planes;
    gpu::begin_rendering(pass.device, pass.commands, {planes.desc.width, planes.desc.height},
                         {{planes.view, zero}}, {pass.view.plane_depth.view, zero});
    draw_still_water(pass, 1);
}

void record_distant(const PassContext& pass) {
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.view.hits.view, zero}},
                         {pass.view.hit_depth.view, zero});
    draw_still_water(pass, 0);
}

void record_displacement(const PassContext& pass) {
    dispatch(pass, pass.uniforms.frame.grid_size);
}

void record_tiles(const PassContext& pass) {
    dispatch(pass, pass.uniforms.frame.grid_size / tile_quads, {8, 4});
}

void record_raster(const PassContext& pass) {
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.view.hits.view}},
                         {pass.view.hit_depth.view});
    pass.device.vkCmdBindIndexBuffer(pass.commands, pass.view.tile_indices.handle, 0, VK_INDEX_TYPE_UINT16);
    pass.device.vkCmdDrawIndexedIndirect(pass.commands, pass.view.work.handle,
                                         offsetof(WorkCounts, tile_indices), 1, 0);
    pass.device.vkCmdEndRendering(pass.commands);
}

void record_clear_hits(const PassContext& pass) {
    pass.device.vkCmdFillBuffer(pass.commands, pass.view.atomic_hits.handle, 0, VK_WHOLE_SIZE, 0);
}

void record_small_quads(const PassContext& pass) {
    pass.device.vkCmdDispatchIndirect(pass.commands, pass.view.work.handle,
                                      offsetof(WorkCounts, tile_groups_x));
}

void record_large_quads(const PassContext& pass) {
    pass.device.vkCmdDispatchIndirect(pass.commands, pass.view.work.handle,
                                      offsetof(WorkCounts, large_groups_x));
}

void record_hulls(const PassContext& pass) {
    if (pass.uniforms.frame.has_hulls == 0) {
        return;
    }
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.view.hull_counts.view, zero}});
    for (std::uint32_t first = 0; const Hull& hull : hulls_of(pass.snapshot)) {
        const auto count = static_cast<std::uint32_t>(hull.solid.triangles().size());
        push(pass,
             {.hull_origin = vec4(to_glm(hull.pose.position) - camera_position(pass.uniforms.globals), 0)});
        pass.device.vkCmdDraw(pass.commands, count, 1, first, 0);
        first += count;
    }
    pass.device.vkCmdEndRendering(pass.commands);
}

void record_each_pixel(const PassContext& pass) {
    dispatch(pass, {pass.desc.width, pass.desc.height});
}

void record_composite(const PassContext& pass) {
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.frame.target_color}},
                         {pass.frame.target_depth.view});
    pass.device.vkCmdDraw(pass.commands, 3, 1, 0, 0);
    pass.device.vkCmdEndRendering(pass.commands);
}

/// The host's target has no tracked use, and one pass's blend reads what the pass before it wrote.
void draw_over_target(const PassContext& pass) {
    constexpr VkPipelineStageFlags2 stage = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                   nullptr,
                                   stage,
                                   VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                                   stage,
                                   VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
                                       VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    pass.device.vkCmdPipelineBarrier2(pass.commands, &info);
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.frame.target_color}});
}

void record_falls(const PassContext& pass) {
    constexpr int vertices = 6 * (sheet_layers * sheet_columns * sheet_rows + mist_puffs);
    constexpr double least_angle =
        1e-3; // a smaller fall is about a pixel, and the white water under it will do
    draw_over_target(pass);
    for (int number = 0; const Fall& fall : pass.snapshot.info().falls) {
        const glm::dvec3 lip = to_glm(fall.lip) - camera_position(pass.uniforms.globals);
        number = (number + 1) % 256;
        if (fall.body < pass.snapshot.info().bodies.size() && fall.drop_m > least_angle * glm::length(lip)) {
            push(pass, {.fall_lip = vec4(lip, fall.width_m),
                        .fall_course = {fall.heading.x, fall.heading.y, fall.drop_m, fall.speed_mps},
                        .fall_seed = static_cast<float>(number),
                        .fall_water = pass.snapshot.info().bodies[fall.body].water});
            pass.device.vkCmdDraw(pass.commands, vertices, 1, 0, 0);
        }
    }
    pass.device.vkCmdEndRendering(pass.commands);
}

void record_spray(const PassContext& pass) {
    if (pass.uniforms.frame.splash_count > 0) {
        draw_over_target(pass);
        pass.device.vkCmdDraw(pass.commands, 6 * splash_drops, pass.uniforms.frame.splash_count, 0, 0);
        pass.device.vkCmdEndRendering(pass.commands);
    }
}

void record_debug_view(const PassContext& pass) {
    if (!pass.frame.debug_view.empty()) {
        draw_over_target(pass);
        pass.device.vkCmdDraw(pass.commands, 3, 1, 0, 0);
        pass.device.vkCmdEndRendering(pass.commands);
    }
}

void record_readback(const PassContext& pass) {
    const VkBufferCopy head{0, 0, sizeof(WorkCounts)};
    pass.device.vkCmdCopyBuffer(pass.commands, pass.view.work.handle, pass.view.counts.handle, 1, &head);
    gpu::use(pass.device, pass.commands, pass.view.counts, gpu::Use::host_read);
    if (pass.frame.surface_positions != VK_NULL_HANDLE) {
        gpu::use(pass.device, pass.commands, pass.view.surface, gpu::Use::transfer_read);
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                       .imageExtent = {pass.desc.width, pass.desc.height, 1}};
        pass.device.vkCmdCopyImageToBuffer(pass.commands, pass.view.surface.handle,
                                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pass.frame.surface_positions,
                                           1, &region);
    }
}

} // namespace

std::vector<Pass> pass_table(const RendererDesc& desc) {
    using enum gpu::Use;
    using R = ViewResources;
    return {
        {.name = "materials",
         .buffers = {{&R::uniforms, transfer_write},
                     {&R::tile_indices, transfer_write},
                     {&R::work, transfer_write},
                     {&R::pyramid, transfer_write}},
         .record = record_upload},
        {.name = "materials",
         .compute = materials_comp,
         .buffers = {{&R::uniforms, storage_read}, {&R::materials, storage_write}},
         .record = record_materials},
        {.name = "visibility",
         .compute = pyramid_comp,
         .buffers = {{&R::pyramid, storage_write}},
         .record = record_pyramid},
        {.name = "visibility",
         .compute = visibility_comp,
         .buffers = {{&R::pyramid, storage_read}, {&R::work, storage_write}, {&R::visible, storage_write}},
         .record = record_visibility},
        {.name = "occlusion",
         .graphics = {occlusion_vert, occlusion_frag},
         .buffers = {{&R::work, geometry}},
         .record = record_occlusion},
        {.name = "occlusion", .buffers = {{&R::work, transfer_write}}, .record = record_query_results},
        {.name = "position",
         .graphics = {still_vert, position_frag, {plane_format}, own_depth_format},
         .buffers = {{&R::work, geometry}, {&R::visible, storage_read}},
         .images = {{&R::planes, color_target}, {&R::plane_depth, depth_target}},
         .record = record_position},
        {.name = "distant",
         .graphics = {still_vert, distant_frag, {hit_format}, own_depth_format},
         .images = {{&R::hits, color_target}, {&R::hit_depth, depth_target}},
         .record = record_distant},
        {.name = "displacement",
         .compute = displacement_comp,
         .buffers = {{&R::materials, storage_read}, {&R::grid, storage_write}},
         .images = {{&R::planes, storage_read}},
         .record = record_displacement},
        {.name = "tiles",
         .compute = tiles_comp,
         .buffers = {{&R::grid, storage_read}, {&R::work, storage_write}},
         .record = record_tiles},
        {.name = "tessellation",
         .only_with = Tessellation::raster,
         .graphics = {tessellation_vert, tessellation_frag, {hit_format}, own_depth_format},
         .buffers = {{&R::work, geometry}, {&R::tile_indices, geometry}},
         .images = {{&R::hits, color_target}, {&R::hit_depth, depth_target}},
         .record = record_raster},
        {.name = "tessellation",
         .only_with = Tessellation::compute,
         .buffers = {{&R::atomic_hits, transfer_write}},
         .record = record_clear_hits},
        {.name = "tessellation",
         .only_with = Tessellation::compute,
         .compute = small_quads_comp,
         .buffers = {{&R::work, arguments_write}, {&R::atomic_hits, storage_write}},
         .record = record_small_quads},
        {.name = "tessellation",
         .only_with = Tessellation::compute,
         .compute = large_quads_comp,
         .buffers = {{&R::work, arguments_write}, {&R::atomic_hits, storage_write}},
         .record = record_large_quads},
        {.name = "hulls",
         .graphics =
             {.vertex = hull_vert, .fragment = hull_frag, .colors = {hull_count_format}, .blends = true},
         .buffers = {{&R::atomic_hits, storage_read}},
         .images = {{&R::hits, storage_read}, {&R::hull_counts, color_target}},
         .record = record_hulls},
        {.name = "normals",
         .compute = normals_comp,
         .images = {{&R::hull_counts, storage_read},
                    {&R::surface, storage_write},
                    {&R::slopes, storage_write},
                    {&R::mixture, storage_write},
                    {&R::cover, storage_write}},
         .record = record_each_pixel},
        {.name = "smoothness",
         .compute = smoothness_comp,
         .images = {{&R::slopes, storage_read}, {&R::shading, storage_write}},
         .record = record_each_pixel},
        {.name = "reflections",
         .compute = reflections_comp,
         .images = {{&R::surface, storage_read}, {&R::shading, storage_read}, {&R::mirror, storage_write}},
         .record = record_each_pixel},
        {.name = "reflections",
         .compute = smear_comp,
         .images = {{&R::mirror, storage_read}, {&R::blurred, storage_write}},
         .record = record_each_pixel},
        {.name = "lights",
         .compute = lights_comp,
         .buffers = {{&R::light_masks, storage_write}},
         .record = record_lights},
        {.name = "composite",
         .graphics =
             {composite_vert, composite_frag, {desc.color_format}, desc.depth_format, VK_COMPARE_OP_ALWAYS},
         .buffers = {{&R::light_masks, storage_read}},
         .images = {{&R::mixture, storage_read}, {&R::cover, storage_read}, {&R::blurred, storage_read}},
         .record = record_composite},
        {.name = "falls",
         .graphics =
             {.vertex = fall_vert, .fragment = fall_frag, .colors = {desc.color_format}, .blends = true},
         .record = record_falls},
        {.name = "spray",
         .graphics =
             {.vertex = spray_vert, .fragment = spray_frag, .colors = {desc.color_format}, .blends = true},
         .record = record_spray},
        {.name = "readback",
         .graphics = {composite_vert, debug_frag, {desc.color_format}},
         .record = record_debug_view},
        {.name = "readback",
         .buffers = {{&R::work, transfer_read}, {&R::counts, transfer_write}},
         .record = record_readback},
    };
}

} // namespace tarn::render
