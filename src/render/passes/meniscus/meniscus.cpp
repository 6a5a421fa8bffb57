#include "render/passes/meniscus/meniscus.hpp"

namespace tarn::render {

void add_meniscus(const Frame& frame, const Surface& surface, const Ref& lit) {
    frame.steps.begin_pass("meniscus");
    frame.steps.draw({.when = frame.constants.lens == lens_at_surface,
                      .vertex = shaders::whole_target_vert,
                      .fragment = shaders::meniscus_frag,
                      .targets = frame.color_target,
                      .blend = plan::Blend::over,
                      .vertices = whole_target_vertices,
                      .reads = {surface.all, lit, frame.scene_color, frame.surroundings}});
}

} // namespace tarn::render
