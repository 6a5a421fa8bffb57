#include "render/passes/motion/motion.hpp"

namespace tarn::render {

void add_motion(const Frame& frame, const Surface& surface, const Falls& falls, const Spray& spray) {
    if (frame.desc.target_motion || frame.desc.target_reactive) {
        frame.steps.begin_pass("motion");
    }
    if (frame.desc.target_motion) {
        const Targets motion{frame.pixels,
                             {"target_motion", 0, frame.given.target_motion, Format::host_motion}};
        frame.steps.draw({.vertex = shaders::wet_squares_vert,
                          .fragment = shaders::motion_frag,
                          .targets = motion,
                          .vertices = square_vertices,
                          .instances = surface.tiles.squares,
                          .reads = {surface.all, surface.motion}});
        move_falls(frame, surface, falls, motion);
    }
    if (frame.desc.target_reactive) {
        const Targets mask{frame.pixels,
                           {"target_reactive", 0, frame.given.target_reactive, Format::host_reactive}};
        frame.steps.draw({.vertex = shaders::wet_squares_vert,
                          .fragment = shaders::reactive_frag,
                          .targets = mask,
                          .blend = plan::Blend::over,
                          .vertices = square_vertices,
                          .instances = surface.tiles.squares,
                          .reads = {surface.all}});
        mask_falls(frame, surface, falls, mask);
        mask_spray(frame, surface, spray, mask);
    }
}

} // namespace tarn::render
