#include "render/passes/spray/spray.hpp"

#include "render/passes/spray/spray_shared.glsl"

namespace tarn::render {
namespace {

void draw_spray(const Frame& frame, const Surface& surface, const Splashes& splashes, const Targets& targets,
                int as_mask) {
    frame.steps.draw({.when = frame.constants.splash_count > 0,
                      .vertex = shaders::spray_vert,
                      .fragment = shaders::spray_frag,
                      .parameters = SprayParameters{as_mask},
                      .targets = targets,
                      .blend = plan::Blend::over,
                      .vertices = square_vertices * splash_drops,
                      .instances = frame.constants.splash_count,
                      .reads = {splashes.records, surface.all, frame.scene_depth, frame.host_light}});
    const WaveTable& waves = frame.uniforms.waves;
    frame.steps.draw(
        {.when = frame.constants.has_sea != 0 && frame.constants.lens != lens_in_water &&
                 (waves.highest_surf_m > least_spraying_surf_m || waves.wind_mps > least_spraying_wind_mps),
         .vertex = shaders::sea_spray_vert,
         .fragment = shaders::sea_spray_frag,
         .parameters = SprayParameters{as_mask},
         .targets = targets,
         .blend = plan::Blend::over,
         .vertices = 3 * spray_plots_a_side * spray_plots_a_side,
         .instances = spray_squares,
         .reads = {frame.world.field, surface.all, frame.scene_depth, frame.host_light}});
}

} // namespace

void add_spray(const Frame& frame, const Surface& surface, const Splashes& splashes) {
    frame.steps.begin_pass("spray");
    draw_spray(frame, surface, splashes, frame.color_target, 0);
}

void mask_spray(const Frame& frame, const Surface& surface, const Splashes& splashes, const Targets& mask) {
    draw_spray(frame, surface, splashes, mask, 1);
}

} // namespace tarn::render
