#include "render/passes/lighting/lighting.hpp"

namespace tarn::render {

Ref add_lighting(const Frame& frame, const Surface& surface, const Lights& lights, const Ref& mirror,
                 const Ref& transport) {
    frame.steps.begin_pass("lighting");
    const bool half = frame.desc.features.float16 && frame.view.quality != Quality::reference;
    const Ref lit = frame.image("lit", Format::rgba16_float, frame.all_pixels);
    frame.steps.dispatch(
        {.shader = half ? shaders::lighting_half_comp : shaders::lighting_comp,
         .variants = {frames_in_air & ~(with_lamps | with_host_ambient | with_paint), frames_in_air},
         .arguments = surface.tiles.each_pixel,
         .reads = {surface.all, lights, mirror, transport, frame.scene_color, frame.scene_depth,
                   frame.surroundings, frame.host_light, frame.world.caustics},
         .writes = {lit}});
    return lit;
}

} // namespace tarn::render
