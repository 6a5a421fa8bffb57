#include "stage/drawing/recorder.hpp"

#include "stage/ground/gates.hpp"

#include <cmath>

namespace tarn::stage {
namespace {

using gpu::Use;

DisplayParams display_params(const Shot& shot, const Daylight& daylight) {
    const bool debug = !shot.debug_view.empty();
    return {.tone = debug                                           ? tone_none
                    : daylight.ambience.sky_kind >= sky_of_the_game ? tone_srgb
                                                                    : tone_film,
            .samples = shot.samples,
            .rain = debug ? 0 : daylight.rain,
            .time_s = static_cast<float>(std::fmod(shot.time_s, 256.0))};
}

ViewDesc view_desc_of(const gpu::Device& device, const Shot& shot) {
    return {static_cast<std::uint32_t>(shot.width * shot.samples),
            static_cast<std::uint32_t>(shot.height * shot.samples),
            shot.tessellation,
            device.properties.limits.timestampComputeAndGraphics == VK_TRUE,
            shot.quality,
            false,
            shot.reuse_last_frame};
}

} // namespace

Result<Recorder> Recorder::create(const gpu::Device& device, const HostDevice& host,
                                  std::uint32_t frames_in_flight) {
    TARN_ASSIGN(auto pipelines, Pipelines::create(device));
    TARN_ASSIGN(auto renderer, Renderer::create({host, frames_in_flight, color_format, depth_format}));
    return Recorder(device, std::move(renderer), std::move(pipelines));
}

Result<void> Recorder::warm_up(Targets& targets, const Shot& shot) {
    if (!targets.water) {
        targets.water_desc = view_desc_of(*device_, shot);
        TARN_ASSIGN(targets.water, renderer.create_view(targets.water_desc));
    }
    return {};
}

Result<PendingPicture> Recorder::begin(Targets& targets, std::shared_ptr<const Survey> survey, Snapshot world,
                                       Shot shot, int slices) {
    shot.setting = survey->setting;
    if (shot.draw_ground) {
        add_gates(world.gates(), survey->world.gates(), static_cast<int>(setting_of(shot).models.size()),
                  shot.movers);
    }
    TARN_ASSIGN(Outlook outlook, set_up_outlook(shot, survey->lowest_m, is_submerged(world, shot)));
    PictureContents contents{std::move(survey), std::move(shot), std::move(outlook)};
    auto steps = targets.scenery.steps_for(contents, slices);
    return PendingPicture{&targets, std::move(world), std::move(contents), std::move(steps)};
}

Result<void> Recorder::step(host::Frame& frame, PendingPicture& picture) const {
    TARN_TRY(picture.targets->scenery.record(frame, pipelines_, picture.contents, picture.steps.front()));
    picture.steps.pop_front();
    return {};
}

Result<void> Recorder::finish(host::Frame& frame, PendingPicture& picture, const Stirring* stirring) {
    return finish_split(frame, {frame.commands, frame.commands, frame.commands}, frame.commands, picture,
                        stirring);
}

Result<void> Recorder::finish_split(host::Frame& frame, const SplitCommands& parts, VkCommandBuffer meanwhile,
                                    PendingPicture& picture, const Stirring* stirring) {
    frame.commands = parts.before;
    while (!picture.steps.empty()) {
        TARN_TRY(step(frame, picture));
    }
    TARN_TRY(fit_water(frame, *picture.targets, picture.contents.shot));
    TARN_TRY(renderer.update(parts.before, picture.world, picture.contents.shot.time_s));
    if (stirring != nullptr) {
        TARN_TRY(renderer.stir(parts.before, *stirring));
    }
    TARN_TRY(record_water(parts, meanwhile, picture));
    frame.commands = parts.after;
    return record_display(frame, picture);
}

Result<void> Recorder::fit_water(host::Frame& frame, Targets& targets, const Shot& shot) {
    const ViewDesc desc = view_desc_of(*device_, shot);
    const ViewDesc& held = targets.water_desc;
    if (desc.tessellation != held.tessellation || desc.quality != held.quality ||
        desc.reuse_last_frame != held.reuse_last_frame) {
        frame.retire(targets.water);
    }
    TARN_TRY(warm_up(targets, shot));
    if (desc.width != held.width || desc.height != held.height) {
        TARN_TRY(renderer.resize(*targets.water, desc.width, desc.height));
        targets.water_desc = desc;
    }
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    TARN_TRY(frame.fit(targets.color,
                       {color_format, desc.width, desc.height, usage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
    TARN_TRY(frame.fit(targets.depth, {depth_format, desc.width, desc.height,
                                       usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}));
    const VkDeviceSize bytes = sizeof(glm::vec4) * desc.width * desc.height;
    if (shot.surface_positions && targets.positions.size != bytes) {
        frame.retire(targets.positions);
        TARN_ASSIGN(targets.positions, gpu::Buffer::create(*device_, bytes, 0, gpu::Memory::readback));
    }
    return {};
}

/// All four command buffers are the same unless the frame is split.
Result<void> Recorder::record_water(const SplitCommands& parts, VkCommandBuffer meanwhile,
                                    const PendingPicture& picture) {
    const gpu::Device& device = *device_;
    const Survey& survey = *picture.contents.survey;
    const Shot& shot = picture.contents.shot;
    const Outlook& outlook = picture.contents.outlook;
    Targets& targets = *picture.targets;
    Scenery& scenery = targets.scenery;
    gpu::use(device, parts.before, scenery.depth, Use::sampled);
    copy(device, meanwhile, scenery.color, targets.color);
    copy(device, meanwhile, scenery.depth, targets.depth);
    for (gpu::Image* input : {&scenery.color, &scenery.depth, &scenery.surroundings, &scenery.water_shadow}) {
        gpu::use(device, meanwhile, *input, Use::sampled);
    }
    gpu::use(device, meanwhile, targets.color, Use::color_target);
    gpu::use(device, meanwhile, targets.depth, Use::depth_target);
    const Daylight& daylight = outlook.daylight;
    const Ambience& ambience = daylight.ambience;
    ViewFrame frame{.globals = outlook.camera.globals(daylight.globals),
                    .projection = {to_api(outlook.camera.clip_from_view)},
                    .transforms = {.ModelViewMat = to_api(outlook.camera.view_from_world)},
                    .fog = daylight.fog,
                    .sun = {to_api(ambience.sun_direction), to_api(ambience.sun_irradiance)},
                    .sky_irradiance = to_api(ambience.sky_irradiance),
                    .surroundings = scenery.surroundings.view,
                    .pre_exposure = outlook.exposure,
                    .scene_color = scenery.color.view,
                    .scene_depth = {scenery.depth.view},
                    .target_color = targets.color.view,
                    .target_depth = {targets.depth.view},
                    .lights = outlook.lights,
                    .foam_texture = scenery.uploads.foam.view,
                    .algae_texture = scenery.uploads.algae.view,
                    .rain = daylight.rain,
                    .screen_reflections = shot.screen_reflections,
                    .reflection_filter = shot.reflection_filter,
                    .culling = shot.culling,
                    .water_volume = daylight.water_has_own_optics,
                    .wet_banks = shot.wet_banks,
                    .debug_view = shot.debug_view};
    if (shot.draw_ground) {
        frame.sun.shadow_depth = scenery.water_shadow.view;
        frame.sun.shadow_from_camera = to_api(
            image_from_relative(survey.cascades[survey.water_cascade].viewpoint, outlook.camera.position));
        frame.surroundings_position = to_api(survey.faces[0].viewpoint.position);
    }
    if (survey.mirror_level_m) {
        gpu::use(device, meanwhile, scenery.mirror_color, Use::sampled);
        gpu::use(device, meanwhile, scenery.mirror_depth, Use::sampled);
        frame.planar_reflection = {
            scenery.mirror_color.view, scenery.mirror_depth.view, *survey.mirror_level_m,
            to_api(image_from_relative(picture.contents.mirror(), outlook.camera.position))};
    }
    if (shot.surface_positions) {
        gpu::use(device, meanwhile, targets.positions, Use::transfer_write);
        frame.surface_positions = targets.positions.handle;
    }
    TARN_TRY(parts.before == parts.after ? renderer.draw(meanwhile, *targets.water, frame)
                                         : renderer.draw_split(parts, *targets.water, frame));
    if (shot.surface_positions) {
        gpu::use(device, parts.after, targets.positions, Use::host_read);
    }
    return {};
}

/// Tone-maps, averages the samples or else smooths the water's edges, and dithers.
Result<void> Recorder::record_display(host::Frame& frame, const PendingPicture& picture) const {
    const gpu::Device& device = *device_;
    VkCommandBuffer commands = frame.commands;
    Targets& targets = *picture.targets;
    const DisplayParams params = display_params(picture.contents.shot, picture.contents.outlook.daylight);
    const gpu::ImageDesc& size = targets.color.desc;
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    TARN_TRY(frame.fit(targets.toned, {color_format, size.width, size.height, usage}));
    TARN_TRY(frame.fit(targets.finished,
                       {display_format, size.width / params.samples, size.height / params.samples, usage}));
    const gpu::Layout& layout = pipelines_.display_layout;
    TARN_ASSIGN(VkDescriptorSet set, frame.allocate_set(layout));
    std::uint32_t binding = 0;
    for (gpu::Image* input : {&targets.color, &targets.depth, &targets.scenery.depth}) {
        gpu::write_image(device, set, binding++, input->view, pipelines_.nearest);
        gpu::use(device, commands, *input, Use::sampled);
    }
    gpu::write_image(device, set, binding, targets.toned.view, pipelines_.linear);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &set, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof(params), &params);

    const auto fill = [&](gpu::Image& target, VkPipeline pipeline) {
        gpu::use(device, commands, target, Use::color_target);
        gpu::begin_rendering(device, commands, {target.desc.width, target.desc.height},
                             {{target.view, VkClearValue{}}});
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdDraw(commands, 3, 1, 0, 0);
        device.vkCmdEndRendering(commands);
    };
    fill(targets.toned, pipelines_.tone);
    gpu::use(device, commands, targets.toned, Use::sampled);
    fill(targets.finished, pipelines_.edges);
    return {};
}

} // namespace tarn::stage
