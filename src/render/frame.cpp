// The passes of a view, in order.
#include "render/view/frame.hpp"

#include "render/passes/banks/banks.hpp"
#include "render/passes/cascades/cascades.hpp"
#include "render/passes/caustics/caustics.hpp"
#include "render/passes/classify/classify.hpp"
#include "render/passes/composite/composite.hpp"
#include "render/passes/displacement/displacement.hpp"
#include "render/passes/falls/falls.hpp"
#include "render/passes/hulls/hulls.hpp"
#include "render/passes/lighting/lighting.hpp"
#include "render/passes/lights/lights.hpp"
#include "render/passes/materials/materials.hpp"
#include "render/passes/meniscus/meniscus.hpp"
#include "render/passes/motes/motes.hpp"
#include "render/passes/motion/motion.hpp"
#include "render/passes/nodes/nodes.hpp"
#include "render/passes/normals/normals.hpp"
#include "render/passes/occlusion/occlusion.hpp"
#include "render/passes/readback/readback.hpp"
#include "render/passes/reflections/reflections.hpp"
#include "render/passes/splashes/splashes.hpp"
#include "render/passes/spray/spray.hpp"
#include "render/passes/still/still.hpp"
#include "render/passes/tessellation/tessellation.hpp"
#include "render/passes/tiles/tiles.hpp"
#include "render/passes/transport/transport.hpp"
#include "render/passes/veil/veil.hpp"
#include "render/passes/visibility/visibility.hpp"

namespace tarn {

std::span<const std::string_view> debug_views() {
    static constexpr auto names = std::to_array<std::string_view>(
        {"pyramid", "position", "lights", "medium", "displacement", "tiles", "sectors", "flow", "depth",
         "shore", "material", "normals", "smoothness", "foam", "reflections"});
    return names;
}

void render::add_passes(const Frame& frame) {
    share_uniforms(frame.steps, frame.buffer("uniforms", sizeof(Uniforms)), frame.uniforms);

    // From the world to the nearest water at each pixel.
    const Ref materials = add_materials(frame);
    add_spectra(frame);
    const Visibility visibility = add_visibility(frame);
    add_cascades_along_x(frame);
    const Ref samples_passed = add_occlusion(frame, visibility);
    add_cascades_along_z(frame);
    const Planes planes = add_position(frame, visibility, samples_passed);
    const Hits hits = add_distant(frame, visibility, samples_passed);
    const Splashes splashes = add_splashes(frame, materials, planes, hits);
    const Grid grid = add_displacement(frame, materials, planes, splashes);
    const Ref quad_tally = add_tessellation(frame, add_tiles(frame, grid), hits);
    const Ref hull_counts = add_hulls(frame, hits);

    // From there to the host's colour.
    const ScreenTiles tiles = add_classify(frame, hits, quad_tally, visibility);
    const Nodes nodes = add_nodes(frame, materials, hits, tiles);
    const Caustics caustics = add_caustics(frame, materials);
    const Surface surface =
        add_normals(frame, materials, hits, visibility.depth, hull_counts, splashes, tiles, nodes);
    const Lights lights = add_lights(frame);
    const Outskirts outskirts = add_skyline(frame);
    frame.steps.end_compute_part();
    const Ref transport = add_transport(frame, surface, caustics, splashes);
    const Ref lit = lit_image(frame);
    const Ref mirror = add_reflections(frame, surface, outskirts, lit);
    add_veil(frame, surface, lights, mirror);
    const Ref wash = add_wash(frame, materials, tiles);
    const Spray spray = add_puffs(frame, materials, splashes);
    const Falls falls = add_falls_in_view(frame);
    add_lighting(frame, surface, lights, mirror, transport, lit);
    add_composite(frame, surface, lit);
    add_banks(frame, surface, hull_counts, wash);
    add_falls(frame, surface, falls);
    add_spray(frame, surface, spray);
    add_motes(frame, surface, caustics);
    add_meniscus(frame, surface, lit);

    // What else the host has asked for.
    add_motion(frame, surface, falls, spray);
    add_readback(frame, surface, falls, visibility, samples_passed);
}

} // namespace tarn
