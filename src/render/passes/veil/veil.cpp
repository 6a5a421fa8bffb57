#include "render/passes/veil/veil.hpp"

namespace tarn::render {

void add_veil(const Frame& frame, const Surface& surface, const Lights& lights, const Ref& mirror) {
    if (!frame.view.veil) {
        return;
    }
    frame.steps.begin_pass("veil");
    const glm::uvec2 size = frame.all_pixels;
    const Ref veil = frame.workspace.declare("veil",
                                             {.kind = plan::ResourceKind::image,
                                              .uses = bits_of(Use::sampled),
                                              .format = Format::rgba32_uint,
                                              .width = size.x,
                                              .height = size.y},
                                             Keep::between_frames);
    frame.steps.clear({frame.pixels, veil}); // a host has no tiles' flags to tell it where the water is
    frame.steps.dispatch({.shader = shaders::veil_comp,
                          .arguments = surface.tiles.each_pixel,
                          .reads = {surface.all, lights, mirror, frame.host_light},
                          .writes = {veil}});
}

} // namespace tarn::render
