#include "render/passes/caustics/caustics.hpp"

#include "render/passes/caustics/caustics_shared.glsl"

namespace tarn::render {

Caustics add_caustics(const Frame& frame, const Ref& materials) {
    frame.steps.begin_pass("caustics");
    const CascadeWork& cascades = frame.cascades;
    const bool has_caustics = frame.view.quality != Quality::low;
    if (has_caustics) {
        frame.steps.dispatch(
            {.shader = shaders::lenses_comp,
             .groups = groups_over({cascade_side, cascades.speeds * cascade_count * cascade_side}),
             .reads = {cascades.image},
             .writes = {cascades.lenses.as("new_lenses")}});
    }
    const Ref overhead = frame.workspace.declare("overhead",
                                                 {.kind = plan::ResourceKind::image_array,
                                                  .format = Format::rgba16_float,
                                                  .width = overhead_side,
                                                  .height = overhead_side,
                                                  .layers = overhead_layers},
                                                 Keep::between_frames); // shared memory would need a barrier
    frame.steps.dispatch({.when = has_sun_patterns(frame),
                          .shader = shaders::overhead_comp,
                          .variants = {with_any_frame & ~(with_pools | with_paint | with_levels)},
                          .groups = groups_over(ivec2(overhead_side)),
                          .reads = {materials, frame.world.field},
                          .writes = {overhead.as("new_overhead")}});
    return {has_caustics ? cascades.lenses : cascades.image.as("lenses"), overhead};
}

} // namespace tarn::render
