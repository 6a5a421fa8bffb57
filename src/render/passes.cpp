#include "render/passes.hpp"

#include <algorithm>
#include <cstdint>

#include "spirv/composite.frag.h"
#include "spirv/composite.vert.h"
#include "spirv/displacement.comp.h"
#include "spirv/distant.frag.h"
#include "spirv/large_quads.comp.h"
#include "spirv/materials.comp.h"
#include "spirv/normals.comp.h"
#include "spirv/position.frag.h"
#include "spirv/small_quads.comp.h"
#include "spirv/smoothness.comp.h"
#include "spirv/still.vert.h"
#include "spirv/tessellation.frag.h"
#include "spirv/tessellation.vert.h"
#include "spirv/tiles.comp.h"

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
                                      .large_groups_z = 1});
}

void record_materials(const PassContext& pass) {
    dispatch(pass, {most_water_types, 1}, {64, 1});
}

void draw_still_water(const PassContext& pass, bool through_projector) {
    const auto push = [&](bool open_sea) {
        const ivec2 flags(through_projector, open_sea);
        pass.device.vkCmdPushConstants(pass.commands, pass.layout, VK_SHADER_STAGE_ALL, 0, sizeof flags,
                                       &flags);
    };
    push(false);
    const glm::dvec3 camera = camera_position(pass.uniforms.globals);
    const double reach_m = pass.uniforms.frame.wave_reach_m;
    for (const MeshRange& range : pass.world.ranges) {
        const double distance_m = glm::distance(camera, range.centre);
        const bool in_reach = through_projector ? distance_m - range.radius_m < 1.5 * reach_m
                                                : distance_m + range.radius_m > reach_m;
        if (in_reach && in_view(pass.uniforms, range)) {
            pass.device.vkCmdDraw(pass.commands, range.vertex_count, 1, range.first_vertex, 0);
        }
    }
    if (pass.uniforms.frame.has_sea != 0) {
        push(true);
        pass.device.vkCmdDraw(pass.commands, 3, 1, 0, 0);
    }
    pass.device.vkCmdEndRendering(pass.commands);
}

void record_position(const PassContext& pass) {
    const gpu::Image& planes = pass.view.planes;
    gpu::begin_rendering(pass.device, pass.commands, {planes.desc.width, planes.desc.height},
                         {{planes.view, zero}}, {pass.view.plane_depth.view, zero});
    draw_still_water(pass, true);
}

void record_distant(const PassContext& pass) {
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.view.hits.view, zero}},
                         {pass.view.hit_depth.view, zero});
    draw_still_water(pass, false);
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

void record_each_pixel(const PassContext& pass) {
    dispatch(pass, {pass.desc.width, pass.desc.height});
}

void record_composite(const PassContext& pass) {
    gpu::begin_rendering(pass.device, pass.commands, pixels_of(pass), {{pass.frame.target_color}},
                         {pass.frame.target_depth.view});
    pass.device.vkCmdDraw(pass.commands, 3, 1, 0, 0);
    pass.device.vkCmdEndRendering(pass.commands);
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
                     {&R::work, transfer_write}},
         .record = record_upload},
        {.name = "materials",
         .compute = materials_comp,
         .buffers = {{&R::uniforms, storage_read}, {&R::materials, storage_write}},
         .record = record_materials},
        {.name = "position",
         .graphics = {still_vert, position_frag, {plane_format}, own_depth_format},
         .images = {{&R::planes, color_target}, {&R::plane_depth, depth_target}},
         .record = record_position},
        {.name = "distant",
         .graphics = {still_vert, distant_frag, {hit_format}, own_depth_format},
         .images = {{&R::hits, color_target}, {&R::hit_depth, depth_target}},
         .record = record_distant},
        {.name = "displacement",
         .compute = displacement_comp,
         .buffers = {{&R::grid, storage_write}},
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
        {.name = "normals",
         .compute = normals_comp,
         .buffers = {{&R::atomic_hits, storage_read}},
         .images = {{&R::hits, storage_read},
                    {&R::surface, storage_write},
                    {&R::slopes, storage_write},
                    {&R::mixture, storage_write}},
         .record = record_each_pixel},
        {.name = "smoothness",
         .compute = smoothness_comp,
         .images = {{&R::slopes, storage_read}, {&R::shading, storage_write}},
         .record = record_each_pixel},
        {.name = "composite",
         .graphics =
             {composite_vert, composite_frag, {desc.color_format}, desc.depth_format, VK_COMPARE_OP_ALWAYS},
         .buffers = {{&R::materials, storage_read}},
         .images = {{&R::surface, storage_read}, {&R::shading, storage_read}, {&R::mixture, storage_read}},
         .record = record_composite},
    };
}

} // namespace tarn::render
