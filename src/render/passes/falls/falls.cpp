#include "render/passes/falls/falls.hpp"

#include "render/passes/falls/falls_shared.glsl"

namespace tarn::render {
namespace {

void draw_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& targets,
                int as_mask) {
    frame.steps.draw(
        {.when = frame.world.fall_count > 0,
         .vertex = shaders::fall_vert,
         .fragment = shaders::fall_frag,
         .parameters = FallParameters{frame.world.fall_count, as_mask},
         .targets = targets,
         .blend = plan::Blend::over,
         .arguments = falls.arguments,
         .reads = {frame.world.falls, falls.shown, surface.all, frame.scene_depth, frame.host_light}});
}

} // namespace

Falls add_falls(const Frame& frame, const Surface& surface) {
    constexpr uint vertices = square_vertices * (sheet_layers * sheet_columns * sheet_rows + mist_puffs);
    frame.steps.begin_pass("falls");
    const Falls falls{frame.buffer("shown_falls", most_shown_falls * sizeof(uint)),
                      frame.buffer_of("fall_draw", DrawArguments{.vertices = vertices})};
    frame.steps.dispatch({.when = frame.world.fall_count > 0,
                          .shader = shaders::falls_in_view_comp,
                          .parameters = FallParameters{frame.world.fall_count},
                          .groups = {1, 1},
                          .reads = {frame.world.falls},
                          .writes = {falls.shown, falls.arguments}});
    draw_falls(frame, surface, falls, frame.color_target, 0);
    return falls;
}

void mask_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& mask) {
    draw_falls(frame, surface, falls, mask, 1);
}

} // namespace tarn::render
