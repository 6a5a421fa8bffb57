#include "render/passes/falls/falls.hpp"

#include "render/passes/falls/falls_shared.glsl"

namespace tarn::render {
namespace {

/// One indirect call, with an instance for each fall that shows.
struct FallStep {
    bool when = true;
    const plan::Shader& vertex;
    const plan::Shader& fragment;
    std::size_t arguments_at = offsetof(FallDraws, bounds);
    FallParameters parameters{};
    plan::Blend blend = plan::Blend::over;
};

void draw(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& targets,
          const FallStep& step) {
    const std::array scene{frame.scene_depth, frame.scene_color, frame.surroundings};
    frame.steps.draw({.when = step.when && frame.world.fall_count > 0,
                      .vertex = step.vertex,
                      .fragment = step.fragment,
                      .parameters = step.parameters,
                      .targets = targets,
                      .blend = step.blend,
                      .arguments = falls.arguments.from(step.arguments_at),
                      .reads = {frame.world.falls, falls.shown, surface.all, scene, frame.host_light}});
}

void draw_water(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& targets,
                int as_mask) {
    draw(frame, surface, falls, targets,
         {.vertex = shaders::fall_vert,
          .fragment = shaders::fall_frag,
          .arguments_at = offsetof(FallDraws, strips),
          .parameters = {.as_mask = as_mask}});
    draw(frame, surface, falls, targets,
         {.vertex = shaders::fall_mist_vert,
          .fragment = shaders::fall_mist_frag,
          .arguments_at = offsetof(FallDraws, mist),
          .parameters = {.as_mask = as_mask}});
}

} // namespace

Falls add_falls_in_view(const Frame& frame) {
    constexpr FallDraws draws{
        .bounds = {.vertices = square_vertices},
        .strips = {.vertices = square_vertices * fall_strips * (apron_rows + flight_rows)},
        .mist = {.vertices = square_vertices * (foot_bursts + mist_puffs)}};
    frame.steps.begin_pass("falls_in_view");
    const Falls falls{frame.buffer("shown_falls", most_shown_falls * sizeof(uint)),
                      frame.buffer_of("fall_arguments", draws)};
    frame.steps.dispatch({.when = frame.world.fall_count > 0,
                          .shader = shaders::falls_in_view_comp,
                          .parameters = FallParameters{frame.world.fall_count},
                          .groups = {1, 1},
                          .reads = {frame.world.falls},
                          .writes = {falls.shown, falls.arguments}});
    return falls;
}

void add_falls(const Frame& frame, const Surface& surface, const Falls& falls) {
    frame.steps.begin_pass("falls");
    draw(frame, surface, falls, frame.color_target,
         {.when = frame.given.wet_banks,
          .vertex = shaders::fall_bounds_vert,
          .fragment = shaders::wet_rock_frag,
          .parameters = {.around = around_wet_rock}});
    draw(frame, surface, falls, frame.color_target,
         {.vertex = shaders::fall_mirror_vert,
          .fragment = shaders::fall_mirror_frag,
          .parameters = {.around = around_mirror_image}});
    draw_water(frame, surface, falls, frame.color_target, 0);
}

void mask_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& mask) {
    draw_water(frame, surface, falls, mask, 1);
}

void move_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& motion) {
    draw(frame, surface, falls, motion,
         {.vertex = shaders::fall_bounds_vert,
          .fragment = shaders::fall_motion_frag,
          .parameters = {.around = around_sheet},
          .blend = plan::Blend::replace});
}

} // namespace tarn::render
