#include "render/passes/lighting/lighting.hpp"

namespace tarn::render {

Ref lit_image(const Frame& frame) {
    return frame.image("lit", Format::rgba16_float, frame.all_pixels);
}

void add_lighting(const Frame& frame, const Surface& surface, const Lights& lights, const Ref& mirror,
                  const Ref& transport, const Ref& lit) {
    frame.steps.begin_pass("lighting");
    const bool half = frame.desc.features.float16 && frame.view.quality != Quality::reference;
    constexpr uint plain = frames_in_air & ~(with_lamps | with_host_ambient | with_paint);
    const bool one_water = frame.constants.water_count == 1 || frame.steps.rehearsing();
    frame.steps.dispatch({.shader = half ? shaders::lighting_half_comp : shaders::lighting_comp,
                          .variants = {one_water ? plain | with_one_water : plain, plain, frames_in_air},
                          .arguments = surface.tiles.each_pixel,
                          .reads = {surface.all, lights, mirror, transport, frame.scene_color,
                                    frame.scene_depth, frame.surroundings, frame.host_light},
                          .writes = {lit}});
}

} // namespace tarn::render
