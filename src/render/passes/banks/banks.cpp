#include "render/passes/banks/banks.hpp"

namespace tarn::render {

void add_banks(const Frame& frame, const Surface& surface, const Ref& hull_counts) {
    frame.steps.begin_pass("banks");
    frame.steps.draw(
        {.when = frame.given.wet_banks,
         .vertex = shaders::banks_vert,
         .fragment = shaders::banks_frag,
         .variants = {usual_frames & ~(with_pools | with_levels)},
         .targets = frame.color_target,
         .blend = plan::Blend::over,
         .arguments = surface.tiles.each_bank,
         .reads = {surface.all, surface.tiles.tally, hull_counts, frame.scene_depth, frame.world.field}});
    frame.steps.draw({.when = frame.constants.lens == lens_at_surface,
                      .vertex = shaders::whole_target_vert,
                      .fragment = shaders::meniscus_frag,
                      .targets = frame.color_target,
                      .blend = plan::Blend::over,
                      .vertices = whole_target_vertices,
                      .reads = {surface.all}});
}

} // namespace tarn::render
