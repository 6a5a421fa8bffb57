#include "stage/scenery.hpp"

#include "core/try.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include <spirv/stage_compose.frag.h>
#include <spirv/stage_grass.vert.h>
#include <spirv/stage_ground.frag.h>
#include <spirv/stage_ground.vert.h>
#include <spirv/stage_ground_shadow.vert.h>
#include <spirv/stage_light.frag.h>
#include <spirv/stage_model.frag.h>
#include <spirv/stage_model.vert.h>
#include <spirv/stage_model_shadow.frag.h>
#include <spirv/stage_prop.frag.h>
#include <spirv/stage_prop_shadow.frag.h>
#include <spirv/stage_screen.vert.h>
#include <spirv/stage_stone.vert.h>
#include <spirv/stage_tree.vert.h>
#include <spirv/stage_turned.vert.h>

namespace tarn::stage {

using gpu::Use;

constexpr std::uint32_t pass_count = cascade_count + 6 + 1;

struct Scenery::Pass {
    const DrawList* list = nullptr;
    Samples* samples = nullptr; // null for a shadow
    SceneryParams params{};
    std::uint32_t index = 0;
    const Fog* fog = nullptr;
    const ModelMeshes* models = nullptr;
    std::vector<std::int32_t> first_vertices{}; // of each chunk
    int first_prop = 0;

    /// A pass has one descriptor set for each model, to hold its texture. The first serves all else too.
    [[nodiscard]] std::size_t set_index(std::size_t model) const { return model * pass_count + index; }
};

namespace {

constexpr VkFormat surface_format = VK_FORMAT_R32G32B32A32_UINT; // see shaders/surface.glsl

constexpr VkDeviceSize block_bytes = 512; // a multiple of every device's alignment
constexpr std::uint32_t blocks_per_pass = scenery_binding + 1;
constexpr std::uint32_t quads_per_draw = 16384; // as many as 16-bit indices reach
constexpr VkClearValue cleared{};
constexpr VkImageUsageFlags copied = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageUsageFlags color_usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
constexpr VkImageUsageFlags depth_usage =
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

VkExtent2D extent_of(const gpu::Image& image) {
    return {image.desc.width, image.desc.height};
}

/// Twice as fine and half a sample wider all round, so that odd samples lie on the centres of pixels.
Viewpoint supersampled(Viewpoint viewpoint) {
    const glm::ivec2 size = 2 * viewpoint.size + 1;
    for (int axis = 0; axis < 2; ++axis) {
        viewpoint.clip_from_view[axis][axis] *=
            static_cast<float>(size[axis] - 1) / static_cast<float>(size[axis]);
    }
    viewpoint.size = size;
    return viewpoint;
}

Result<void> reserve(const gpu::Device& device, gpu::Buffer& buffer, std::size_t bytes,
                     VkBufferUsageFlags usage) {
    if (buffer.size <= bytes) {
        TARN_ASSIGN(buffer, gpu::Buffer::create(device, bytes + bytes / 4 + 256, usage, gpu::Memory::host));
    }
    return {};
}

SceneryParams params_of(const DrawList& list, const Survey& lists, const Outlook& outlook,
                        const Landscape& land) {
    const Xz origin = land.terrain().origin_m;
    SceneryParams params{.pattern_origin = glm::ivec4(origin.x, 0, origin.z, 0),
                         .ambience = outlook.daylight.ambience,
                         .camera = outlook.camera.position - list.viewpoint.position,
                         .light_count = static_cast<int>(outlook.lights.size()),
                         .exposure = 1,
                         .tree_line_m = land.tree_line_m(),
                         .snow_line_m = land.snow_line_m(),
                         // They are part of the sky, so they stay over a camera that climbs.
                         .cloud_base_m = std::max(land.lowest_m() + cloud_height_m -
                                                      static_cast<float>(list.viewpoint.position.y),
                                                  cloud_height_m / 2),
                         .tree_reach_m = static_cast<float>(list.tree_reach_m),
                         .subsampled = 1};
    for (int cascade = 0; cascade < cascade_count; ++cascade) {
        const Viewpoint& sun = lists.cascades[cascade].viewpoint;
        params.shadow_from_relative[cascade] = shadow_from_relative(sun, list.viewpoint.position);
        params.shadow_texel_m[cascade] = static_cast<float>(sun.pixel_span());
    }
    return params;
}

} // namespace

Result<void> fit(const gpu::Device& device, gpu::Image& image, const gpu::ImageDesc& desc) {
    if (image.handle == VK_NULL_HANDLE || image.desc.width != desc.width ||
        image.desc.height != desc.height) {
        TARN_ASSIGN(image, gpu::Image::create(device, desc));
    }
    return {};
}

void copy(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& from, gpu::Image& to, int from_x) {
    gpu::use(device, commands, from, Use::transfer_read);
    gpu::use(device, commands, to, Use::transfer_write);
    const VkImageSubresourceLayers layers{from.aspect(), 0, 0, 1};
    const VkImageCopy region{layers, {from_x, 0, 0}, layers, {}, {to.desc.width, to.desc.height, 1}};
    vkCmdCopyImage(commands, from.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.handle,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

Scenery::Shape Scenery::shape_of(int kind) {
    switch (kind) {
    case kind_tree:
        return tree;
    case kind_stone:
    case kind_boulder:
        return stone;
    case kind_grass:
    case kind_reeds:
        return blades;
    default:
        return turned;
    }
}

Result<Scenery> Scenery::create(const gpu::Device& device) {
    Scenery made;
    made.device_ = &device;
    std::vector<VkDescriptorType> types(texture_binding + 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    std::fill_n(types.begin(), blocks_per_pass, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    types[props_binding] = types[lights_binding] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    TARN_ASSIGN(made.layout_, gpu::Layout::create(device, types, sizeof(DrawParams)));

    const std::vector<VkVertexInputAttributeDescription> attributes{
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(GroundVertex, position)},
        {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(GroundVertex, form)},
        {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(GroundVertex, cover)},
        {3, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(GroundVertex, bed)}};
    const auto pipeline = [&](const gpu::GraphicsDesc& desc) {
        return gpu::create_graphics(device, made.layout_, desc);
    };
    TARN_ASSIGN(made.surfaces_[ground], pipeline({stage_ground_vert,
                                                  stage_ground_frag,
                                                  {surface_format},
                                                  depth_format,
                                                  VK_COMPARE_OP_GREATER,
                                                  sizeof(GroundVertex),
                                                  attributes}));
    TARN_ASSIGN(made.casters_[ground], pipeline({stage_ground_shadow_vert,
                                                 {},
                                                 {},
                                                 depth_format,
                                                 VK_COMPARE_OP_LESS,
                                                 sizeof(GroundVertex),
                                                 {attributes[0]}}));
    gpu::GraphicsDesc model{stage_model_vert,
                            stage_model_frag,
                            {surface_format},
                            depth_format,
                            VK_COMPARE_OP_GREATER,
                            sizeof(ModelVertex),
                            {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, position)},
                             {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, normal)},
                             {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ModelVertex, uv)},
                             {3, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, color)}}};
    TARN_ASSIGN(made.surfaces_[mesh], pipeline(model));
    model.fragment = stage_model_shadow_frag;
    model.colors = {};
    model.depth_test = VK_COMPARE_OP_LESS;
    TARN_ASSIGN(made.casters_[mesh], pipeline(model));
    const std::array<gpu::Spirv, ground> shapes{stage_tree_vert, stage_stone_vert, stage_grass_vert,
                                                stage_turned_vert};
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        TARN_ASSIGN(made.surfaces_[shape],
                    pipeline({shapes[shape], stage_prop_frag, {surface_format}, depth_format}));
        TARN_ASSIGN(made.casters_[shape],
                    pipeline({shapes[shape], stage_prop_shadow_frag, {}, depth_format, VK_COMPARE_OP_LESS}));
    }
    TARN_ASSIGN(made.light_, pipeline({stage_screen_vert, stage_light_frag, {color_format}}));
    TARN_ASSIGN(
        made.compose_,
        pipeline(
            {stage_screen_vert, stage_compose_frag, {color_format}, depth_format, VK_COMPARE_OP_ALWAYS}));

    TARN_ASSIGN(made.nearest_, gpu::create_sampler(device, VK_FILTER_NEAREST));
    TARN_ASSIGN(made.linear_, gpu::create_sampler(device, VK_FILTER_LINEAR));
    TARN_ASSIGN(made.repeating_, create_repeating_sampler(device));
    TARN_TRY(reserve(device, made.lights_, most_local_lights * sizeof(LightParams),
                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    TARN_TRY(reserve(device, made.uniforms_, block_bytes * blocks_per_pass * pass_count,
                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
    TARN_TRY(reserve(device, made.sky_upload_, sizeof(std::uint64_t) * Sky::columns * Sky::rows, 0));
    TARN_TRY(
        fit(device, made.sky_, {color_format, Sky::columns, Sky::rows, VK_IMAGE_USAGE_SAMPLED_BIT | copied}));

    std::vector<std::uint16_t> indices = Chunk::indices();
    made.chunk_index_count_ = static_cast<std::uint32_t>(indices.size());
    for (std::uint32_t quad = 0; quad < quads_per_draw; ++quad) {
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) {
            indices.push_back(static_cast<std::uint16_t>(4 * quad + corner));
        }
    }
    const auto bytes = std::as_bytes(std::span(indices));
    TARN_TRY(reserve(device, made.indices_, bytes.size(), VK_BUFFER_USAGE_INDEX_BUFFER_BIT));
    std::ranges::copy(bytes, made.indices_.bytes());
    return made;
}

Result<void> Scenery::fit_images(const Survey& lists, const Outlook& outlook) {
    const gpu::Device& device = *device_;
    const glm::uvec2 size(lists.camera.viewpoint.size);
    const glm::uvec2 face(lists.faces[0].viewpoint.size);
    for (const auto& [samples, fine] :
         {std::pair{&camera_samples_, outlook.samples > 1 ? size : 2U * size + 1U},
          std::pair{&face_samples_, 2U * face + 1U}}) {
        TARN_TRY(fit(device, samples->surface, {surface_format, fine.x, fine.y, color_usage}));
        TARN_TRY(fit(device, samples->depth, {depth_format, fine.x, fine.y, depth_usage}));
        TARN_TRY(fit(device, samples->lit, {color_format, fine.x, fine.y, color_usage}));
    }
    TARN_TRY(fit(device, color, {color_format, size.x, size.y, color_usage | copied}));
    TARN_TRY(fit(device, depth, {depth_format, size.x, size.y, depth_usage | copied}));
    const auto side = static_cast<std::uint32_t>(lists.cascades[0].viewpoint.size.x);
    TARN_TRY(fit(device, shadows_, {depth_format, side * cascade_count, side, depth_usage | copied}));
    TARN_TRY(fit(device, water_shadow, {depth_format, side, side, depth_usage | copied}));
    TARN_TRY(fit(device, face_depth_, {depth_format, face.x, face.y, depth_usage}));
    face_views_ = {};
    const auto levels = static_cast<std::uint32_t>(std::bit_width(face.x));
    TARN_TRY(fit(device, surroundings, {color_format, face.x, face.y, color_usage | copied, levels, true}));
    TARN_TRY(fit(device, halved_, {color_format, face.x / 2, face.y / 2, color_usage | copied, 1, true}));
    for (std::uint32_t index = 0; index < face_views_.size(); ++index) {
        TARN_ASSIGN(face_views_[index], surroundings.face_view(device, index, 0));
    }
    return {};
}

Result<void> Scenery::upload(VkCommandBuffer commands, std::span<Pass> passes, const Outlook& outlook) {
    std::map<const Chunk*, std::int32_t> first_vertices;
    std::size_t vertex_count = 0;
    std::size_t prop_count = 0;
    for (Pass& pass : passes) {
        for (const Chunk* chunk : pass.list->chunks) {
            const auto [entry, added] =
                first_vertices.emplace(chunk, static_cast<std::int32_t>(vertex_count));
            vertex_count += added ? chunk->vertices.size() : 0;
            pass.first_vertices.push_back(entry->second);
        }
        pass.first_prop = static_cast<int>(prop_count);
        for (const PropBatch& batch : pass.list->props) {
            prop_count += batch.props.size();
        }
    }
    TARN_TRY(
        reserve(*device_, vertices_, vertex_count * sizeof(GroundVertex), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    TARN_TRY(reserve(*device_, props_, prop_count * sizeof(Instance), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    for (const auto& [chunk, first] : first_vertices) {
        std::ranges::copy(std::as_bytes(std::span(chunk->vertices)),
                          vertices_.bytes() + first * sizeof(GroundVertex));
    }
    std::byte* next = props_.bytes();
    for (const Pass& pass : passes) {
        for (const PropBatch& batch : pass.list->props) {
            next = std::ranges::copy(std::as_bytes(std::span(batch.props)), next).out;
        }
    }

    next = lights_.bytes();
    for (const LocalLight& light : outlook.lights) {
        const LightParams params{to_glm(light.position) - outlook.camera.position,
                                 light.range_m,
                                 to_glm(light.intensity),
                                 light.cone_cosine,
                                 to_glm(light.direction),
                                 0};
        next = std::ranges::copy(std::as_bytes(std::span(&params, 1)), next).out;
    }

    const std::vector<glm::vec3>& table = outlook.daylight.sky_table;
    for (std::size_t index = 0; index < table.size(); ++index) {
        const std::uint64_t texel = glm::packHalf4x16({table[index], 1});
        std::memcpy(sky_upload_.bytes() + index * sizeof(texel), &texel, sizeof(texel));
    }
    gpu::use(*device_, commands, sky_, Use::transfer_write);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {Sky::columns, Sky::rows, 1}};
    vkCmdCopyBufferToImage(commands, sky_upload_.handle, sky_.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &region);
    gpu::use(*device_, commands, sky_, Use::sampled);
    return {};
}

void Scenery::describe(const Pass& pass, const Daylight& daylight, VkImageView sky) {
    const gpu::Device& device = *device_;
    const auto offset_of = [&](std::uint32_t binding) {
        return (pass.index * blocks_per_pass + binding) * block_bytes;
    };
    const auto write_block = [&](std::uint32_t binding, const auto& block) {
        static_assert(sizeof(block) <= block_bytes);
        std::memcpy(uniforms_.bytes() + offset_of(binding), &block, sizeof(block));
    };
    const Viewpoint viewpoint = pass.samples != nullptr && pass.params.subsampled != 0
                                    ? supersampled(pass.list->viewpoint)
                                    : pass.list->viewpoint;
    write_block(globals_binding, viewpoint.globals(daylight.globals));
    write_block(projection_binding, Projection{to_api(viewpoint.clip_from_view)});
    write_block(transforms_binding, DynamicTransforms{.ModelViewMat = to_api(viewpoint.view_from_world)});
    write_block(fog_binding, *pass.fog);
    write_block(lightmap_binding, daylight.lightmap);
    write_block(scenery_binding, pass.params);

    // A shadow reads no image, but lavapipe follows every descriptor of a bound set.
    const Samples& samples = pass.samples != nullptr ? *pass.samples : face_samples_;
    const auto& meshes = pass.models->meshes;
    for (std::size_t model = 0; model < std::max<std::size_t>(meshes.size(), 1); ++model) {
        VkDescriptorSet set = sets_.sets[pass.set_index(model)];
        for (std::uint32_t binding = 0; binding < blocks_per_pass; ++binding) {
            gpu::write_buffer(device, layout_, set, binding, uniforms_.handle, offset_of(binding),
                              block_bytes);
        }
        gpu::write_buffer(device, layout_, set, props_binding, props_.handle);
        gpu::write_buffer(device, layout_, set, lights_binding, lights_.handle);
        gpu::write_image(device, set, sky_binding, sky, sky == sky_.view ? linear_ : repeating_);
        gpu::write_image(device, set, shadows_binding, shadows_.view, nearest_);
        gpu::write_image(device, set, surface_binding, samples.surface.view, nearest_);
        gpu::write_image(device, set, depth_binding, samples.depth.view, nearest_);
        gpu::write_image(device, set, lit_binding, samples.lit.view, nearest_);
        gpu::write_image(device, set, texture_binding, (meshes.empty() ? sky_ : meshes[model].texture).view,
                         repeating_);
    }
}

void Scenery::draw_models(VkCommandBuffer commands, const Pass& pass, const PropBatch& batch, int first_prop,
                          bool shadow) const {
    const ModelMeshes::Mesh& model = pass.models->meshes[batch.model];
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, (shadow ? casters_ : surfaces_)[mesh]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1,
                            &sets_.sets[pass.set_index(batch.model)], 0, nullptr);
    VkBuffer vertices = pass.models->vertices.handle;
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &start);
    const DrawParams params{.tilt = batch.tilt,
                            .kind = kind_model,
                            .first_prop = first_prop,
                            .portal_layers = model.portal_layers};
    vkCmdPushConstants(commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof(params), &params);
    vkCmdDraw(commands, model.vertex_count, static_cast<std::uint32_t>(batch.props.size()),
              model.first_vertex, 0);
}

void Scenery::draw_geometry(VkCommandBuffer commands, const Pass& pass, bool shadow) const {
    const DrawList& list = *pass.list;
    const auto& pipelines = shadow ? casters_ : surfaces_;
    const auto push = [&](const DrawParams& params) {
        vkCmdPushConstants(commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof(params), &params);
    };
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1,
                            &sets_.sets[pass.index], 0, nullptr);
    vkCmdBindIndexBuffer(commands, indices_.handle, 0, VK_INDEX_TYPE_UINT16);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[ground]);
    VkBuffer vertices = vertices_.handle;
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &start);
    for (std::size_t index = 0; index < list.chunks.size(); ++index) {
        const Chunk& chunk = *list.chunks[index];
        // A coarse caster bridges hollows of the finer ground that the camera sees, and would shade them.
        const double sunk_m = shadow ? 0.1 * chunk.cell_m + chunk.roughness_m : 0;
        push({.offset = glm::dvec3(chunk.lowest.x, -sunk_m, chunk.lowest.z) - list.viewpoint.position});
        vkCmdDrawIndexed(commands, chunk_index_count_, 1, 0, pass.first_vertices[index], 0);
    }

    // Props are runs of quads, not instances, which cost a software driver a draw each.
    int first_prop = pass.first_prop;
    for (const PropBatch& batch : list.props) {
        const int count = static_cast<int>(batch.props.size());
        if (batch.kind == kind_model) {
            draw_models(commands, pass, batch, first_prop, shadow);
            first_prop += count;
            continue;
        }
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[shape_of(batch.kind)]);
        const int per_draw = static_cast<int>(quads_per_draw) / batch.quads;
        for (int done = 0; done < count; done += per_draw) {
            push({.kind = batch.kind, .quads = batch.quads, .first_prop = first_prop + done});
            vkCmdDrawIndexed(commands, 6 * batch.quads * std::min(per_draw, count - done), 1,
                             chunk_index_count_, 0, 0);
        }
        first_prop += count;
    }
}

void Scenery::draw_shadows(VkCommandBuffer commands, std::span<const Pass> cascades) {
    gpu::use(*device_, commands, shadows_, Use::depth_target);
    gpu::begin_rendering(*device_, commands, extent_of(shadows_), {},
                         {shadows_.view, VkClearValue{.depthStencil = {1, 0}}});
    const std::uint32_t side = shadows_.desc.height;
    for (const Pass& pass : cascades) {
        const auto length = static_cast<float>(side);
        const VkViewport viewport{static_cast<float>(pass.index) * length, 0, length, length, 0, 1};
        const VkRect2D scissor{{static_cast<std::int32_t>(pass.index * side), 0}, {side, side}};
        vkCmdSetViewport(commands, 0, 1, &viewport);
        vkCmdSetScissor(commands, 0, 1, &scissor);
        draw_geometry(commands, pass, true);
    }
    device_->vkCmdEndRendering(commands);
}

void Scenery::draw_view(VkCommandBuffer commands, const Pass& pass, VkImageView target,
                        gpu::Image& target_depth) {
    const gpu::Device& device = *device_;
    Samples& samples = *pass.samples;
    const auto fill = [&](VkPipeline pipeline) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdDraw(commands, 3, 1, 0, 0);
    };
    gpu::use(device, commands, samples.surface, Use::color_target);
    gpu::use(device, commands, samples.depth, Use::depth_target);
    gpu::begin_rendering(device, commands, extent_of(samples.depth), {{samples.surface.view, cleared}},
                         {samples.depth.view, cleared});
    draw_geometry(commands, pass, false);
    device.vkCmdEndRendering(commands);

    gpu::use(device, commands, samples.surface, Use::sampled);
    gpu::use(device, commands, samples.depth, Use::sampled);
    gpu::use(device, commands, samples.lit, Use::color_target);
    gpu::begin_rendering(device, commands, extent_of(samples.lit), {{samples.lit.view, cleared}});
    if (!pass.list->chunks.empty()) {
        fill(light_);
    }
    device.vkCmdEndRendering(commands);

    gpu::use(device, commands, samples.lit, Use::sampled);
    gpu::use(device, commands, target_depth, Use::depth_target);
    gpu::begin_rendering(device, commands, extent_of(target_depth), {{target, cleared}},
                         {target_depth.view, cleared});
    fill(compose_);
    device.vkCmdEndRendering(commands);
}

// An image has one layout for all its levels here, so each is halved into another image and copied back.
void Scenery::blur_surroundings(VkCommandBuffer commands) {
    const auto blit = [&](gpu::Image& from, std::uint32_t from_level, int from_side, gpu::Image& to,
                          std::uint32_t to_level, int to_side) {
        gpu::use(*device_, commands, from, Use::transfer_read);
        gpu::use(*device_, commands, to, Use::transfer_write);
        for (std::uint32_t face = 0; face < 6; ++face) {
            const VkImageBlit region{{VK_IMAGE_ASPECT_COLOR_BIT, from_level, face, 1},
                                     {{}, {from_side, from_side, 1}},
                                     {VK_IMAGE_ASPECT_COLOR_BIT, to_level, face, 1},
                                     {{}, {to_side, to_side, 1}}};
            vkCmdBlitImage(commands, from.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.handle,
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region, VK_FILTER_LINEAR);
        }
    };
    for (std::uint32_t level = 1; level < surroundings.desc.levels; ++level) {
        const auto side = static_cast<int>(surroundings.desc.width >> level);
        blit(surroundings, level - 1, 2 * side, halved_, 0, side);
        blit(halved_, 0, side, surroundings, level, side);
    }
}

Result<void> Scenery::record(VkCommandBuffer commands, const Survey& lists, const Outlook& outlook,
                             const Landscape& land, const SettingImages& images, const ModelMeshes& models) {
    TARN_TRY(fit_images(lists, outlook));
    const auto set_count =
        static_cast<std::uint32_t>(pass_count * std::max<std::size_t>(models.meshes.size(), 1));
    if (sets_.sets.size() < set_count) {
        TARN_ASSIGN(sets_, gpu::DescriptorSets::create(*device_, layout_, set_count));
    }
    std::vector<Pass> passes;
    const auto add = [&](const DrawList& list, Samples* samples) {
        passes.push_back({&list, samples, params_of(list, lists, outlook, land),
                          static_cast<std::uint32_t>(passes.size()), &outlook.daylight.air_fog, &models});
        passes.back().params.ambience.sky_color *= images.sky_unit;
    };
    for (const DrawList& list : lists.cascades) {
        add(list, nullptr);
    }
    for (const DrawList& list : lists.faces) {
        add(list, &face_samples_);
    }
    add(lists.camera, &camera_samples_);
    passes.back().params.exposure = outlook.exposure;
    passes.back().params.sun_disc = 1;
    passes.back().params.subsampled = outlook.samples == 1 ? 1 : 0;
    passes.back().fog = &outlook.daylight.fog;
    TARN_TRY(upload(commands, passes, outlook));
    for (const Pass& pass : passes) {
        describe(pass, outlook.daylight, (images.sky.handle != VK_NULL_HANDLE ? images.sky : sky_).view);
    }

    draw_shadows(commands, std::span(passes).first(cascade_count));
    copy(*device_, commands, shadows_, water_shadow,
         lists.water_cascade * static_cast<int>(water_shadow.desc.width));
    water_shadow_from_camera = passes.back().params.shadow_from_relative[lists.water_cascade];
    gpu::use(*device_, commands, shadows_, Use::sampled);

    gpu::use(*device_, commands, surroundings, Use::color_target);
    for (std::size_t face = 0; face < face_views_.size(); ++face) {
        draw_view(commands, passes[cascade_count + face], face_views_[face], face_depth_);
    }
    blur_surroundings(commands);

    gpu::use(*device_, commands, color, Use::color_target);
    draw_view(commands, passes.back(), color.view, depth);
    return {};
}

} // namespace tarn::stage
