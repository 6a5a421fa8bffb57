#include "render/passes/composite/composite.hpp"

namespace tarn::render {

void add_composite(const Frame& frame, const Surface& surface, const Ref& lit) {
    frame.steps.begin_pass("composite");
    Targets targets = frame.color_target;
    if (frame.desc.target_depth) {
        targets.depth = {"target_depth", 0, frame.given.target_depth.view, Format::host_depth};
    }
    frame.steps.draw({.vertex = shaders::wet_squares_vert,
                      .fragment = shaders::composite_frag,
                      .variants = {frames_in_air},
                      .targets = targets,
                      .depth_test = plan::DepthTest::always,
                      .vertices = square_vertices,
                      .instances = surface.tiles.squares,
                      .reads = {surface.all, lit, frame.scene_depth}});
}

} // namespace tarn::render
