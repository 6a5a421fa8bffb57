#include "editor/drawing/effects.hpp"

#include "editor/drawing/sketch.hpp"

#include <algorithm>

#include <spirv/editor_changes.frag.h>
#include <spirv/editor_drape.frag.h>
#include <spirv/editor_relief.frag.h>
#include <spirv/stage_screen.vert.h>

namespace tarn::editor {
namespace {

constexpr int most_heights = 4096;       // along a side, which every device can hold
constexpr double contour_spacing_px = 4; // on a slope of 1 in 1
constexpr VkImageUsageFlags uploaded = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

/// As shaders/editor_relief.frag has it.
struct MapParams {
    glm::vec3 eye;
    float focal_px;
    glm::vec2 terrain_size_m;
    float middle_m;
    float pixel_m;
    float interval_m;
};

} // namespace

Result<Effects> Effects::create(const gpu::Device& device) {
    Effects made;
    TARN_ASSIGN(made.layout_,
                gpu::Layout::create(device, std::vector(3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER),
                                    sizeof(MapParams)));
    TARN_ASSIGN(made.relief_, gpu::create_graphics(device, made.layout_,
                                                   {.vertex = stage_screen_vert,
                                                    .fragment = editor_relief_frag,
                                                    .colors = {stage::display_format},
                                                    .blends = true}));
    TARN_ASSIGN(made.changes_,
                gpu::create_graphics(device, made.layout_,
                                     {stage_screen_vert, editor_changes_frag, {stage::display_format}}));
    TARN_ASSIGN(made.drape_,
                gpu::create_graphics(device, made.layout_,
                                     {stage_screen_vert, editor_drape_frag, {stage::display_format}}));
    TARN_ASSIGN(made.linear_, gpu::create_sampler(device, VK_FILTER_LINEAR));
    TARN_ASSIGN(made.nearest_, gpu::create_sampler(device, VK_FILTER_NEAREST));
    return made;
}

Result<void> Effects::upload_heights(host::Frame& frame, const Terrain& terrain) {
    const glm::uvec2 size(glm::min(glm::ivec2(terrain.columns, terrain.rows), most_heights));
    const glm::dvec2 cell_m = to_glm(terrain.size_m()) / glm::dvec2(size);
    std::vector<float> heights_m(std::size_t{size.x} * size.y);
    for (std::uint32_t index = 0; index < heights_m.size(); ++index) {
        const glm::dvec2 cell(glm::uvec2(index % size.x, index / size.x));
        heights_m[index] =
            static_cast<float>(terrain.height_at(to_api(to_glm(terrain.origin_m) + (cell + 0.5) * cell_m)));
    }
    TARN_TRY(frame.fit(heights_, {VK_FORMAT_R32_SFLOAT, size.x, size.y, uploaded}));
    return frame.upload(std::as_bytes(std::span(heights_m)), sizeof(float), heights_);
}

Result<void> Effects::fill(host::Frame& frame, VkPipeline pipeline, const std::array<gpu::Image*, 3>& inputs,
                           gpu::Image& target, VkSampler sampler) const {
    const gpu::Device& device = frame.device();
    TARN_ASSIGN(VkDescriptorSet set, frame.allocate_set(layout_));
    for (std::uint32_t binding = 0; gpu::Image * input : inputs) {
        gpu::write_image(device, set, binding++, input->view, sampler);
        gpu::use(device, frame.commands, *input, gpu::Use::sampled);
    }
    gpu::use(device, frame.commands, target, gpu::Use::color_target);
    gpu::begin_rendering(device, frame.commands, {target.desc.width, target.desc.height}, {{target.view}});
    vkCmdBindPipeline(frame.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(frame.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1, &set, 0,
                            nullptr);
    vkCmdDraw(frame.commands, 3, 1, 0, 0);
    device.vkCmdEndRendering(frame.commands);
    return {};
}

Result<void> Effects::add_relief(host::Frame& frame, stage::Targets& targets, const Camera& camera,
                                 const std::shared_ptr<const Terrain>& terrain) {
    if (uploaded_.lock() != terrain) {
        TARN_TRY(upload_heights(frame, *terrain));
        uploaded_ = terrain;
    }
    const Lens lens(camera, {{}, {targets.finished.desc.width, targets.finished.desc.height}});
    const double middle_m = std::min(terrain->height_at(place_of(lens.eye)), lens.eye.y - 1);
    const double pixel_m = (lens.eye.y - middle_m) / lens.focal_px;
    const MapParams params{lens.eye - glm::dvec3(terrain->origin_m.x, 0, terrain->origin_m.z),
                           static_cast<float>(lens.focal_px),
                           to_glm(terrain->size_m()),
                           static_cast<float>(middle_m),
                           static_cast<float>(pixel_m),
                           static_cast<float>(round_length_m(contour_spacing_px * pixel_m))};
    vkCmdPushConstants(frame.commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof params, &params);
    return fill(frame, relief_, {&heights_, &targets.depth, &targets.scenery.depth}, targets.finished,
                nearest_);
}

Result<void> Effects::find_changes(host::Frame& frame, gpu::Image& before, gpu::Image& now,
                                   gpu::Image& changes) const {
    TARN_TRY(frame.fit(changes, now.desc));
    return fill(frame, changes_, {&now, &before, &before}, changes, nearest_);
}

Result<gpu::Image*> Effects::stand_in(host::Frame& frame, const Land& land, const Lens& lens,
                                      gpu::Image* picture, const Lens& earlier) {
    const Sketch made = sketch(land, lens, earlier);
    TARN_TRY(frame.fit(sketch_relief_, {VK_FORMAT_R8G8B8A8_UNORM, Sketch::side, Sketch::side, uploaded}));
    TARN_TRY(frame.upload(std::as_bytes(std::span(made.relief)), sizeof made.relief[0], sketch_relief_));
    if (picture == nullptr) {
        return &sketch_relief_;
    }
    TARN_TRY(frame.fit(sketch_drape_, {VK_FORMAT_R16G16B16A16_SFLOAT, Sketch::side, Sketch::side, uploaded}));
    TARN_TRY(frame.upload(std::as_bytes(std::span(made.drape)), sizeof made.drape[0], sketch_drape_));
    TARN_TRY(frame.fit(draped_, picture->desc));
    const glm::vec2 size(draped_.desc.width, draped_.desc.height);
    vkCmdPushConstants(frame.commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof size, &size);
    TARN_TRY(fill(frame, drape_, {picture, &sketch_drape_, &sketch_relief_}, draped_, linear_));
    return &draped_;
}

} // namespace tarn::editor
