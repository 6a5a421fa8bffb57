#include "stage/drawing/scenery.hpp"

#include "stage/ground/dressing.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <bit>

namespace tarn::stage {
namespace {

using gpu::Use;

constexpr VkDeviceSize block_bytes = 512; // a multiple of every device's alignment
constexpr float mirror_overlap_m = 0.03F; // drawn beyond the water's level, so that no sky shows at a shore
constexpr std::uint32_t blocks_per_pass = scenery_binding + 1;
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

/// What is drawn in slices is cleared by the first.
gpu::Target target_of(VkImageView view, Scenery::Step step, VkClearValue clear = {}) {
    return {view, step.index == 0 ? std::optional(clear) : std::nullopt};
}

SceneryParams params_of(const PictureContents& contents, const DrawList& list, const Viewpoint& viewpoint) {
    const Survey& survey = *contents.survey;
    const Outlook& outlook = contents.outlook;
    const Xz origin = survey.terrain->origin_m;
    SceneryParams params{
        .pattern_origin = glm::ivec4(origin.x, 0, origin.z, 0),
        .ambience = outlook.daylight.ambience,
        .camera = outlook.camera.position - viewpoint.position,
        .light_count = static_cast<int>(outlook.lights.size()),
        .exposure = 1,
        .tree_line_m = survey.tree_line_m,
        .snow_line_m = survey.snow_line_m,
        // They are part of the sky, so they stay over a camera that climbs.
        .cloud_base_m = std::max(survey.lowest_m + cloud_height_m - static_cast<float>(viewpoint.position.y),
                                 cloud_height_m / 2),
        .tree_reach_m = static_cast<float>(list.tree_reach_m),
        .subsampled = 1,
        .kept_heights = {0, 1}};
    params.ambience.sky_color *= survey.textures->sky_unit;
    for (int cascade = 0; cascade < cascade_count; ++cascade) {
        const Viewpoint& sun = survey.cascades[cascade].viewpoint;
        params.shadow_from_relative[cascade] = image_from_relative(sun, viewpoint.position);
        params.shadow_texel_m[cascade] = static_cast<float>(sun.pixel_span());
    }
    return params;
}

std::vector<LightParams> lights_of(const Outlook& outlook) {
    std::vector<LightParams> lights(outlook.lights.size());
    std::ranges::transform(outlook.lights, lights.begin(), [&](const LocalLight& light) {
        return LightParams{to_glm(light.position) - outlook.camera.position,
                           light.range_m,
                           to_glm(light.intensity),
                           light.cone_cosine,
                           to_glm(light.direction),
                           0};
    });
    return lights;
}

} // namespace

void copy(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& from, gpu::Image& to, int from_x) {
    gpu::use(device, commands, from, Use::transfer_read);
    gpu::use(device, commands, to, Use::transfer_write);
    const VkImageSubresourceLayers layers{from.aspect(), 0, 0, 1};
    const VkImageCopy region{layers, {from_x, 0, 0}, layers, {}, {to.desc.width, to.desc.height, 1}};
    vkCmdCopyImage(commands, from.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.handle,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

class Scenery::Pass {
public:
    enum Role : std::uint8_t { sun, cube, mirror, camera };

    Pass(Scenery& scenery, host::Frame& frame, const Pipelines& pipelines, const PictureContents& contents,
         const DrawList& list, Role role)
        : scenery_(scenery), frame_(frame), device_(frame.device()), commands_(frame.commands),
          pipelines_(pipelines), contents_(contents), list_(list), role_(role),
          viewpoint_(role == camera   ? contents.outlook.camera
                     : role == mirror ? contents.mirror()
                                      : list.viewpoint),
          // A shadow reads no image, but lavapipe follows every descriptor of a bound set.
          samples_(role == camera   ? scenery.camera_samples_
                   : role == mirror ? scenery.mirror_samples_
                                    : scenery.face_samples_) {}

    /// Comes before any drawing.
    Result<void> write_blocks() {
        const Outlook& outlook = contents_.outlook;
        const Daylight& daylight = outlook.daylight;
        SceneryParams params = params_of(contents_, list_, viewpoint_);
        if (role_ == camera || role_ == mirror) {
            params.exposure = outlook.exposure;
            params.night_lights = 1;
        }
        if (role_ == mirror) { // it stands half as far from the water as from the camera
            const float side = params.camera.y > 0 ? 1 : -1;
            params.kept_heights = {side, mirror_overlap_m - side * params.camera.y / 2};
        }
        if (role_ == camera) {
            params.sun_disc = 1;
            params.subsampled = outlook.samples == 1 ? 1 : 0;
        }
        TARN_ASSIGN(blocks_, frame_.allocate(blocks_per_pass * block_bytes));
        const auto write = [&](std::uint32_t binding, const auto& block) {
            static_assert(sizeof(block) <= block_bytes);
            std::memcpy(blocks_.bytes + binding * block_bytes, &block, sizeof(block));
        };
        const Viewpoint drawn =
            role_ != sun && params.subsampled != 0 ? supersampled(viewpoint_) : viewpoint_;
        write(globals_binding, drawn.globals(daylight.globals));
        write(projection_binding, Projection{to_api(drawn.clip_from_view)});
        write(transforms_binding, DynamicTransforms{.ModelViewMat = to_api(drawn.view_from_world)});
        write(fog_binding, role_ == camera || role_ == mirror ? daylight.fog : daylight.air_fog);
        write(lightmap_binding, daylight.lightmap);
        write(scenery_binding, params);
        TARN_ASSIGN(lights_, frame_.write<LightParams>(lights_of(outlook)));
        return bind(surveyed_props(), scenery_.sky_);
    }

    Result<void> draw_shadow(Step step) {
        gpu::Image& shadows = scenery_.shadows_;
        gpu::use(device_, commands_, shadows, Use::depth_target);
        gpu::begin_rendering(device_, commands_, extent_of(shadows), {},
                             target_of(shadows.view, step, {.depthStencil = {1, 0}}));
        const std::uint32_t side = shadows.desc.height;
        const auto length = static_cast<float>(side);
        const VkViewport viewport{static_cast<float>(step.index) * length, 0, length, length, 0, 1};
        const VkRect2D scissor{{step.index * static_cast<std::int32_t>(side), 0}, {side, side}};
        vkCmdSetViewport(commands_, 0, 1, &viewport);
        vkCmdSetScissor(commands_, 0, 1, &scissor);
        return draw_and_end({});
    }

    Result<void> draw_surfaces(Step step) {
        gpu::use(device_, commands_, samples_.surface, Use::color_target);
        gpu::use(device_, commands_, samples_.depth, Use::depth_target);
        gpu::begin_rendering(device_, commands_, extent_of(samples_.depth),
                             {target_of(samples_.surface.view, step)}, target_of(samples_.depth.view, step));
        return draw_and_end(step);
    }

    void light(Step step) {
        gpu::use(device_, commands_, samples_.surface, Use::sampled);
        gpu::use(device_, commands_, samples_.depth, Use::sampled);
        gpu::use(device_, commands_, samples_.lit, Use::color_target);
        gpu::begin_rendering(device_, commands_, extent_of(samples_.lit),
                             {target_of(samples_.lit.view, step)});
        if (!list_.chunks.empty()) {
            fill(pipelines_.light, extent_of(samples_.lit), step);
        }
        device_.vkCmdEndRendering(commands_);
    }

    void compose(Step step, VkImageView target, gpu::Image& target_depth) {
        gpu::use(device_, commands_, samples_.lit, Use::sampled);
        gpu::use(device_, commands_, target_depth, Use::depth_target);
        gpu::begin_rendering(device_, commands_, extent_of(target_depth), {target_of(target, step)},
                             target_of(target_depth.view, step));
        fill(pipelines_.compose, extent_of(target_depth), step);
        device_.vkCmdEndRendering(commands_);
    }

private:
    [[nodiscard]] host::BufferRange surveyed_props() const {
        return {scenery_.uploads.props.handle, 0, VK_WHOLE_SIZE};
    }

    Result<void> bind(const host::BufferRange& props, const gpu::Image& texture) {
        const gpu::Layout& layout = pipelines_.scenery_layout;
        TARN_ASSIGN(VkDescriptorSet set, frame_.allocate_set(layout));
        for (std::uint32_t binding = 0; binding < blocks_per_pass; ++binding) {
            gpu::write_buffer(device_, layout, set, binding, blocks_.buffer,
                              blocks_.offset + binding * block_bytes, block_bytes);
        }
        gpu::write_buffer(device_, layout, set, props_binding, props.buffer, props.offset, props.size);
        gpu::write_buffer(device_, layout, set, lights_binding, lights_.buffer, lights_.offset, lights_.size);
        if (const gpu::Image& panorama = scenery_.uploads.sky; panorama.handle != VK_NULL_HANDLE) {
            gpu::write_image(device_, set, sky_binding, panorama.view, pipelines_.repeating);
        } else {
            gpu::write_image(device_, set, sky_binding, scenery_.sky_.view, pipelines_.linear);
        }
        gpu::write_image(device_, set, shadows_binding, scenery_.shadows_.view, pipelines_.nearest);
        gpu::write_image(device_, set, surface_binding, samples_.surface.view, pipelines_.nearest);
        gpu::write_image(device_, set, depth_binding, samples_.depth.view, pipelines_.nearest);
        gpu::write_image(device_, set, lit_binding, samples_.lit.view, pipelines_.nearest);
        gpu::write_image(device_, set, texture_binding, texture.view, pipelines_.repeating);
        vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &set, 0,
                                nullptr);
        return {};
    }

    void bind(Pipelines::Shape shape) const {
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          (role_ == sun ? pipelines_.casters : pipelines_.surfaces)[shape]);
    }

    void bind_vertices(VkBuffer vertices) const {
        const VkDeviceSize start = 0;
        vkCmdBindVertexBuffers(commands_, 0, 1, &vertices, &start);
    }

    void push(const DrawParams& params) const {
        vkCmdPushConstants(commands_, pipelines_.scenery_layout.pipeline, VK_SHADER_STAGE_ALL, 0,
                           sizeof(params), &params);
    }

    /// A slice is a band of rows.
    void fill(VkPipeline pipeline, VkExtent2D size, Step step) const {
        const auto row = [&](int slice) { return size.height * slice / step.count; };
        const VkRect2D band{{0, static_cast<std::int32_t>(row(step.index))},
                            {size.width, row(step.index + 1) - row(step.index)}};
        vkCmdSetScissor(commands_, 0, 1, &band);
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdDraw(commands_, 3, 1, 0, 0);
    }

    /// A slice is an even share of the chunks and of each batch. The last also has what moves.
    Result<void> draw_and_end(Step step) {
        vkCmdBindIndexBuffer(commands_, pipelines_.indices.handle, 0, VK_INDEX_TYPE_UINT16);
        draw_ground(step);
        Result<void> drawn = draw_props(list_.props, surveyed_props(), scenery_.uploads.first_prop(list_),
                                        list_.viewpoint.position - viewpoint_.position, step);
        if (drawn && step.index + 1 == step.count && role_ != cube && contents_.shot.draw_ground) {
            drawn = draw_moving_props();
        }
        device_.vkCmdEndRendering(commands_);
        return drawn;
    }

    void draw_ground(Step step) const {
        bind(Pipelines::ground);
        bind_vertices(scenery_.uploads.ground.handle);
        const Frustum frustum(viewpoint_);
        const std::size_t count = list_.chunks.size();
        for (std::size_t at = count * step.index / step.count; at < count * (step.index + 1) / step.count;
             ++at) {
            const Chunk& chunk = *list_.chunks[at];
            if (!frustum.meets(chunk.lowest, chunk.highest)) {
                continue;
            }
            // A coarse caster bridges hollows of the finer ground that the camera sees, and would shade them.
            const double sunk_m = role_ == sun ? 0.1 * chunk.cell_m + chunk.roughness_m : 0;
            push({.offset = glm::dvec3(chunk.lowest.x, -sunk_m, chunk.lowest.z) - viewpoint_.position});
            vkCmdDrawIndexed(commands_, pipelines_.chunk_index_count, 1, 0,
                             scenery_.uploads.first_vertex(chunk), 0);
        }
    }

    Result<void> draw_moving_props() {
        std::vector<PropBatch> batches;
        select_movers(contents_.shot.movers, contents_.survey->models->first_mover, viewpoint_, batches);
        // The water lights itself by the lamps, so the cube map leaves their globes out.
        if (role_ == camera && !contents_.outlook.lights.empty()) {
            select_globes(contents_.outlook.lights, viewpoint_, batches);
        }
        if (batches.empty()) {
            return {};
        }
        std::vector<Instance> instances;
        for (const PropBatch& batch : batches) {
            instances.insert(instances.end(), batch.props.begin(), batch.props.end());
        }
        TARN_ASSIGN(const host::BufferRange props, frame_.write<Instance>(instances));
        TARN_TRY(bind(props, scenery_.sky_));
        return draw_props(batches, props, 0, {}, {});
    }

    /// `props` must be bound.
    Result<void> draw_props(std::span<const PropBatch> batches, const host::BufferRange& props,
                            int first_prop, glm::vec3 offset, Step step) {
        for (const PropBatch& batch : batches) {
            const int count = static_cast<int>(batch.props.size());
            const int begin = first_prop + count * step.index / step.count;
            const int end = first_prop + count * (step.index + 1) / step.count;
            first_prop += count;
            DrawParams params{batch.tilt, offset, batch.kind, batch.quads, begin};
            if (batch.kind == kind_model) {
                const ModelSet::Mesh& mesh = contents_.survey->models->meshes[batch.model];
                TARN_TRY(bind(props, scenery_.uploads.model_textures[batch.model]));
                bind(Pipelines::mesh);
                bind_vertices(scenery_.uploads.model_vertices.handle);
                params.portal_layers = mesh.portal_layers;
                push(params);
                vkCmdDraw(commands_, mesh.vertex_count, end - begin, mesh.first_vertex, 0);
                continue;
            }
            // These are runs of quads, not instances, which cost a software driver a draw each.
            bind(Pipelines::shape_of(batch.kind));
            const int per_draw = static_cast<int>(quads_per_draw) / batch.quads;
            for (; params.first_prop < end; params.first_prop += per_draw) {
                push(params);
                vkCmdDrawIndexed(commands_, 6 * batch.quads * std::min(per_draw, end - params.first_prop), 1,
                                 pipelines_.chunk_index_count, 0, 0);
            }
        }
        return {};
    }

    Scenery& scenery_;
    host::Frame& frame_;
    const gpu::Device& device_;
    VkCommandBuffer commands_;
    const Pipelines& pipelines_;
    const PictureContents& contents_;
    const DrawList& list_;
    Role role_;
    Viewpoint viewpoint_;
    Samples& samples_;
    host::BufferRange blocks_, lights_;
};

std::deque<Scenery::Step> Scenery::steps_for(const PictureContents& contents, int slices) {
    const Outlook& outlook = contents.outlook;
    const bool drifts = std::ranges::any_of(contents.survey->models->meshes,
                                            [](const auto& mesh) { return mesh.portal_layers > 0; });
    const bool has_shadows =
        held_ && held_->survey == contents.survey && held_->shot.movers == contents.shot.movers;
    const bool has_cube = has_shadows && !drifts && held_->outlook.daylight.looks_like(outlook.daylight);
    if (has_cube && held_->outlook.camera == outlook.camera && held_->outlook.exposure == outlook.exposure &&
        held_->outlook.samples == outlook.samples &&
        mirror_coarseness(held_->shot) == mirror_coarseness(contents.shot)) {
        return {};
    }
    held_.reset();
    const int mirror_slices = contents.survey->mirror_level_m ? slices : 0;
    std::deque<Step> steps;
    for (const auto& [kind, count] : {std::pair{Step::prepare, 1},
                                      {Step::shadow, has_shadows ? 0 : cascade_count},
                                      {Step::face, has_cube ? 0 : 6},
                                      {Step::mirror_geometry, mirror_slices},
                                      {Step::mirror_light, mirror_slices},
                                      {Step::mirror_compose, mirror_slices},
                                      {Step::geometry, slices},
                                      {Step::light, slices},
                                      {Step::compose, slices}}) {
        for (int index = 0; index < count; ++index) {
            steps.push_back({kind, index, count});
        }
    }
    return steps;
}

Result<void> Scenery::record(host::Frame& frame, const Pipelines& pipelines, const PictureContents& contents,
                             Step step) {
    const Survey& survey = *contents.survey;
    if (step.kind == Step::prepare) {
        TARN_TRY(fit_images(frame, contents));
        TARN_TRY(upload_sky(frame, contents.outlook.daylight));
        return uploads.update(frame, contents.survey);
    }
    const auto pass_of = [&](const DrawList& list, Pass::Role role) {
        return Pass(*this, frame, pipelines, contents, list, role);
    };
    Pass pass = step.kind == Step::shadow    ? pass_of(survey.cascades[step.index], Pass::sun)
                : step.kind == Step::face    ? pass_of(survey.faces[step.index], Pass::cube)
                : step.kind < Step::geometry ? pass_of(survey.mirror, Pass::mirror)
                                             : pass_of(survey.camera, Pass::camera);
    TARN_TRY(pass.write_blocks());
    const gpu::Device& device = frame.device();
    const bool last = step.index + 1 == step.count;
    switch (step.kind) {
    case Step::shadow:
        TARN_TRY(pass.draw_shadow(step));
        if (last) {
            copy(device, frame.commands, shadows_, water_shadow,
                 survey.water_cascade * static_cast<int>(water_shadow.desc.width));
            gpu::use(device, frame.commands, shadows_, Use::sampled);
        }
        break;
    case Step::face:
        TARN_TRY(pass.draw_surfaces({}));
        pass.light({});
        gpu::use(device, frame.commands, surroundings, Use::color_target);
        pass.compose({}, face_views_[step.index], face_depth_);
        if (last) {
            blur_surroundings(frame);
        }
        break;
    case Step::mirror_compose:
        gpu::use(device, frame.commands, mirror_color, Use::color_target);
        pass.compose(step, mirror_color.view, mirror_depth);
        break;
    case Step::mirror_geometry:
    case Step::geometry:
        return pass.draw_surfaces(step);
    case Step::mirror_light:
    case Step::light:
        pass.light(step);
        break;
    default:
        gpu::use(device, frame.commands, color, Use::color_target);
        pass.compose(step, color.view, depth);
        if (last) {
            held_ = contents;
        }
    }
    return {};
}

Result<void> Scenery::fit_images(host::Frame& frame, const PictureContents& contents) {
    const Survey& lists = *contents.survey;
    const Outlook& outlook = contents.outlook;
    const glm::uvec2 size(outlook.camera.size);
    const glm::uvec2 face(lists.faces[0].viewpoint.size);
    const glm::uvec2 mirror(lists.mirror_level_m ? contents.mirror().size : glm::ivec2(1));
    for (const auto& [samples, fine] :
         {std::pair{&camera_samples_, outlook.samples > 1 ? size : 2U * size + 1U},
          std::pair{&face_samples_, 2U * face + 1U}, std::pair{&mirror_samples_, 2U * mirror + 1U}}) {
        TARN_TRY(frame.fit(samples->surface, {surface_format, fine.x, fine.y, color_usage}));
        TARN_TRY(frame.fit(samples->depth, {depth_format, fine.x, fine.y, depth_usage}));
        TARN_TRY(frame.fit(samples->lit, {color_format, fine.x, fine.y, color_usage}));
    }
    TARN_TRY(frame.fit(color, {color_format, size.x, size.y, color_usage | copied}));
    TARN_TRY(frame.fit(depth, {depth_format, size.x, size.y, depth_usage | copied}));
    TARN_TRY(frame.fit(mirror_color, {color_format, mirror.x, mirror.y, color_usage}));
    TARN_TRY(frame.fit(mirror_depth, {depth_format, mirror.x, mirror.y, depth_usage}));
    const auto side = static_cast<std::uint32_t>(lists.cascades[0].viewpoint.size.x);
    TARN_TRY(frame.fit(shadows_, {depth_format, side * cascade_count, side, depth_usage | copied}));
    TARN_TRY(frame.fit(water_shadow, {depth_format, side, side, depth_usage | copied}));
    TARN_TRY(frame.fit(face_depth_, {depth_format, face.x, face.y, depth_usage}));
    frame.retire(face_views_);
    const auto levels = static_cast<std::uint32_t>(std::bit_width(face.x));
    TARN_TRY(frame.fit(surroundings, {color_format, face.x, face.y, color_usage | copied, levels, true}));
    TARN_TRY(frame.fit(halved_, {color_format, face.x / 2, face.y / 2, color_usage | copied, 1, true}));
    for (std::uint32_t index = 0; index < face_views_.size(); ++index) {
        TARN_ASSIGN(face_views_[index], surroundings.face_view(frame.device(), index, 0));
    }
    return {};
}

Result<void> Scenery::upload_sky(host::Frame& frame, const Daylight& daylight) {
    TARN_TRY(frame.fit(sky_, {color_format, Sky::columns, Sky::rows, VK_IMAGE_USAGE_SAMPLED_BIT | copied}));
    std::vector<std::uint64_t> texels(std::size_t{Sky::columns} * Sky::rows);
    std::ranges::transform(daylight.sky_table, texels.begin(),
                           [](glm::vec3 light) { return glm::packHalf4x16({light, 1}); });
    return frame.upload(std::as_bytes(std::span(texels)), sizeof texels[0], sky_);
}

// An image has one layout for all its levels here, so each is halved into another image and copied back.
void Scenery::blur_surroundings(const host::Frame& frame) {
    VkCommandBuffer commands = frame.commands;
    const auto blit = [&](gpu::Image& from, std::uint32_t from_level, int from_side, gpu::Image& to,
                          std::uint32_t to_level, int to_side) {
        gpu::use(frame.device(), commands, from, Use::transfer_read);
        gpu::use(frame.device(), commands, to, Use::transfer_write);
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

} // namespace tarn::stage
