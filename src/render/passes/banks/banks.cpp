#include "render/passes/banks/banks.hpp"

#include "render/passes/banks/banks_shared.glsl"

namespace tarn::render {
namespace {

bool has_swash(const Frame& frame) {
    return frame.given.wet_banks && frame.uniforms.waves.most_runup_m > 0;
}

} // namespace

Ref add_wash(const Frame& frame, const Ref& materials, const ScreenTiles& tiles) {
    frame.steps.begin_pass("wash");
    const glm::uvec2 size =
        groups_over(frame.all_pixels, ivec2(screen_tile_pixels)) * (screen_tile_pixels / wash_pixels);
    const Ref wash = frame.workspace.declare("wash",
                                             {.kind = plan::ResourceKind::image_array,
                                              .format = Format::rgba16_float,
                                              .width = size.x,
                                              .height = size.y,
                                              .layers = 2},
                                             Keep::for_its_passes);
    frame.steps.dispatch(
        {.when = has_swash(frame),
         .shader = shaders::wash_comp,
         .arguments = tiles.each_wash,
         .reads = {tiles.tally, tiles.counts, materials, frame.scene_depth, frame.world.field},
         .writes = {wash.as("new_wash")}});
    return frame.either(has_swash(frame), wash, frame.cascades.image);
}

void add_banks(const Frame& frame, const Surface& surface, const Ref& hull_counts, const Ref& wash) {
    frame.steps.begin_pass("banks");
    frame.steps.draw({.when = frame.given.wet_banks,
                      .vertex = shaders::banks_vert,
                      .fragment = shaders::banks_frag,
                      .variants = {usual_frames & ~(with_pools | with_levels)},
                      .parameters = BankParameters{0},
                      .targets = frame.color_target,
                      .blend = plan::Blend::over,
                      .arguments = surface.tiles.each_bank,
                      .reads = {surface.all, surface.tiles.tally, hull_counts, wash, frame.scene_depth,
                                frame.world.field}});
    frame.steps.draw({.when = has_swash(frame),
                      .vertex = shaders::banks_vert,
                      .fragment = shaders::sand_frag,
                      .variants = {frames_in_air & ~with_hulls},
                      .parameters = BankParameters{1},
                      .targets = frame.color_target,
                      .blend = plan::Blend::over,
                      .arguments = surface.tiles.each_sandy,
                      .reads = {surface.all, surface.tiles.tally, hull_counts, wash, frame.scene_depth}});
}

} // namespace tarn::render
