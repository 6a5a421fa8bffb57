#include "render/passes/reflections/reflections.hpp"

namespace tarn::render {
namespace {

struct RememberedSteps {
    Ref before, now;
};

/// Two images that take turns. A view that reuses nothing never touches them.
RememberedSteps remembered_steps(const Frame& frame) {
    const bool reuses = frame.view.reuse_last_frame;
    const glm::uvec2 size = reuses ? frame.all_patches() : ivec2(1);
    const auto image = [&](Name name) {
        const Ref made = frame.workspace.declare(name,
                                                 {.kind = plan::ResourceKind::image,
                                                  .uses = bits_of(Use::sampled, Use::storage_write),
                                                  .format = Format::r32_float,
                                                  .width = size.x,
                                                  .height = size.y},
                                                 Keep::between_frames);
        if (reuses) {
            frame.steps.clear({size, made}, frame.constants.age == 0);
        }
        return made;
    };
    if (!reuses) { // an image that lasts needs no change of layout in each frame
        return {frame.world.blank.as("old_steps"), image("new_steps")};
    }
    const std::array images{image("even_steps"), image("odd_steps")};
    const int turn = frame.constants.age % 2;
    return {images[1 - turn].as("old_steps"), images[turn].as("new_steps")};
}

} // namespace

Ref add_reflections(const Frame& frame, const Surface& surface, const Outskirts& outskirts,
                    const Ref& scratch) {
    Steps& steps = frame.steps;
    steps.begin_pass("reflections");
    steps.draw({.vertex = shaders::whole_target_vert,
                .fragment = shaders::touch_cube_frag,
                .targets = {{1, 1}},
                .vertices = whole_target_vertices,
                .reads = {frame.surroundings}});
    const ivec2 patches = frame.all_patches();
    const RememberedSteps remembered = remembered_steps(frame);
    const Ref mirror = frame.image("mirror", Format::rgba16_float, patches);
    const auto trace = [&](const plan::Shader& shader, Sources sources) {
        steps.dispatch({.when = outskirts.sources == sources,
                        .shader = shader,
                        .variants = {frames_in_air},
                        .arguments = surface.tiles.each_patch,
                        .reads = {surface.all, frame.scene_color, frame.scene_depth, frame.surroundings,
                                  remembered.before, frame.world.field, outskirts.all},
                        .writes = {mirror, remembered.now}});
    };
    trace(shaders::reflections_comp, Sources::sky);
    trace(shaders::reflections_placed_comp, Sources::placed_cube);
    trace(shaders::reflections_planar_comp, Sources::planar_image);
    if (frame.view.quality != Quality::low) {
        const auto smear = [&](const Ref& from, const Ref& to, const plan::Shader& shader) {
            steps.dispatch({.shader = shader,
                            .arguments = surface.tiles.each_patch,
                            .reads = {from.as("sharp"), surface.tiles.table},
                            .writes = {to.as("smeared")}});
        };
        smear(mirror, scratch, shaders::smear_wide_comp);
        smear(scratch, mirror, shaders::smear_fine_comp);
    }
    steps.draw_last({.when = frame.given.debug_view == "reflections",
                     .vertex = shaders::whole_target_vert,
                     .fragment = shaders::reflections_debug_frag,
                     .targets = frame.color_target,
                     .vertices = whole_target_vertices,
                     .reads = {surface.all, mirror}});
    return mirror;
}

} // namespace tarn::render
