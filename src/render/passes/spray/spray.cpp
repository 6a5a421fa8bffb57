#include "render/passes/spray/spray.hpp"

#include "render/passes/spray/spray_shared.glsl"

namespace tarn::render {
namespace {

void draw_spray(const Frame& frame, const Surface& surface, const Spray& spray, const Targets& targets,
                int as_mask) {
    frame.steps.draw({.when = frame.constants.splash_count > 0,
                      .vertex = shaders::spray_vert,
                      .fragment = shaders::spray_frag,
                      .parameters = SprayParameters{as_mask},
                      .targets = targets,
                      .blend = plan::Blend::over,
                      .vertices = square_vertices * splash_drops,
                      .instances = frame.constants.splash_count,
                      .reads = {spray.splashes, surface.all, frame.scene_depth, frame.host_light}});
    frame.steps.draw({.when = spray.has_puffs,
                      .vertex = shaders::puff_vert,
                      .fragment = shaders::puff_frag,
                      .parameters = SprayParameters{as_mask},
                      .targets = targets,
                      .blend = plan::Blend::over,
                      .arguments = spray.each_puff,
                      .reads = {spray.puffs, surface.all, frame.scene_depth, frame.host_light}});
}

} // namespace

Spray add_puffs(const Frame& frame, const Ref& materials, const Splashes& splashes) {
    static_assert(spray_plots % group_size == 0);
    const WaveTable& waves = frame.uniforms.waves;
    const bool is_rough =
        waves.highest_surf_m > least_spraying_surf_m || waves.wind_mps > least_spraying_wind_mps;
    frame.steps.begin_pass("puffs");
    const Spray spray{splashes.records,
                      frame.buffer("puffs", sizeof(PuffRecord) * spray_plots * spray_squares),
                      frame.buffer_of("puff_draw", DrawArguments{.instances = 1}),
                      frame.constants.lens != lens_in_water &&
                          ((frame.constants.has_sea != 0 && is_rough) || frame.constants.has_rapids != 0)};
    frame.steps.dispatch(
        {.when = spray.has_puffs,
         .shader = shaders::puffs_comp,
         .variants = {with_any_frame & ~(with_levels | with_paint | with_rapids)},
         .groups = {spray_plots / group_size, spray_squares - 1 + frame.constants.has_rapids},
         .reads = {materials, frame.world.field},
         .writes = {spray.puffs, spray.each_puff}});
    return spray;
}

void add_spray(const Frame& frame, const Surface& surface, const Spray& spray) {
    frame.steps.begin_pass("spray");
    draw_spray(frame, surface, spray, frame.color_target, 0);
}

void mask_spray(const Frame& frame, const Surface& surface, const Spray& spray, const Targets& mask) {
    draw_spray(frame, surface, spray, mask, 1);
}

} // namespace tarn::render
