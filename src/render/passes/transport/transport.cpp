#include "render/passes/transport/transport.hpp"

namespace tarn::render {

Ref add_transport(const Frame& frame, const Surface& surface) {
    if (!shares_shading(frame.view)) {
        return frame.world.blank.as("transport");
    }
    frame.steps.begin_pass("transport");
    const bool needed = frame.view.quality != Quality::low || frame.constants.lens != lens_in_air;
    const Ref transport = frame.image("transport", Format::r32_float, frame.all_patches());
    frame.steps.dispatch({.when = needed,
                          .shader = shaders::transport_comp,
                          .variants = {frames_in_air},
                          .arguments = surface.tiles.each_patch,
                          .reads = {surface.all, frame.scene_depth, frame.world.caustics},
                          .writes = {transport}});
    return frame.either(needed, transport, frame.world.blank);
}

} // namespace tarn::render
