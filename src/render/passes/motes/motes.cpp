#include "render/passes/motes/motes.hpp"

#include "render/passes/motes/motes_shared.glsl"

namespace tarn::render {

void add_motes(const Frame& frame, const Surface& surface, const Caustics& caustics) {
    frame.steps.begin_pass("motes");
    frame.steps.draw({.when = frame.constants.lens != lens_in_air && frame.given.water_volume,
                      .vertex = shaders::motes_vert,
                      .fragment = shaders::motes_frag,
                      .targets = frame.color_target,
                      .blend = plan::Blend::over,
                      .vertices = 3 * motes_a_cube,
                      .instances = mote_cubes,
                      .reads = {surface.all, caustics, frame.scene_depth, frame.host_light}});
}

} // namespace tarn::render
