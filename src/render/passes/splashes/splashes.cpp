#include "render/passes/splashes/splashes.hpp"

namespace tarn::render {

Splashes add_splashes(const Frame& frame, const Ref& materials, const Planes& planes, const Hits& hits) {
    Steps& steps = frame.steps;
    steps.begin_pass("splashes");
    const bool any = !frame.stirred.splashes.empty();
    const Ref records = frame.buffer("splashes", shown_splashes * sizeof(SplashRecord));
    steps.fill(records, std::as_bytes(frame.stirred.splashes));
    const Ref decals =
        frame.image("splash_decals", Format::rgba16_float, frame.all_vertices, Keep::if_ever_used);
    const Targets targets{frame.constants.grid_size, decals};
    steps.clear(targets, any);
    steps.draw({.when = any,
                .vertex = shaders::decal_vert,
                .fragment = shaders::decal_frag,
                .targets = targets,
                .blend = plan::Blend::highest,
                .vertices = square_vertices,
                .instances = frame.constants.splash_count,
                .reads = {records, frame.world.splash_shape, frame.world.field, materials, planes.planes,
                          hits.depth}});
    const Ref& ripples = frame.stirred.ripples ? frame.stirred.ripples : frame.world.blank;
    return {records, {ripples.as("ripple_image"), frame.either(any, decals, frame.world.blank)}};
}

} // namespace tarn::render
