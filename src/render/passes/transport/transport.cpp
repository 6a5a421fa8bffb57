#include "render/passes/transport/transport.hpp"

namespace tarn::render {

Ref add_transport(const Frame& frame, const Surface& surface, const Caustics& caustics,
                  const Splashes& splashes) {
    frame.steps.begin_pass("transport");
    const bool needed = has_sun_patterns(frame);
    const Ref transport = frame.image("transport", Format::r32_float, frame.all_patches());
    frame.steps.dispatch({.when = needed,
                          .shader = shaders::transport_comp,
                          .variants = {frames_in_air & ~with_stirring, frames_in_air},
                          .arguments = surface.tiles.each_patch,
                          .reads = {surface.all, frame.scene_depth, caustics, splashes.stirred},
                          .writes = {transport}});
    return frame.either(needed, transport, frame.world.blank);
}

} // namespace tarn::render
