#include "render/passes/nodes/nodes.hpp"

#include "render/passes/nodes/nodes_shared.glsl"

namespace tarn::render {

Nodes add_nodes(const Frame& frame, const Ref& materials, const Hits& hits, const ScreenTiles& tiles) {
    frame.steps.begin_pass("nodes");
    const glm::uvec2 size = shares_shading(frame.view)
                                ? groups_over(frame.all_pixels, ivec2(screen_tile_pixels)) * nodes_a_tile
                                : ivec2(1);
    const Ref image = frame.workspace.declare("nodes",
                                              {.kind = plan::ResourceKind::image_array,
                                               .format = Format::rgba16_float,
                                               .width = size.x,
                                               .height = size.y,
                                               .layers = node_layers},
                                              Keep::for_its_passes);
    constexpr DispatchArguments none{list_row * groups_a_tile, 0, 1};
    const Ref work = frame.buffer_of("list_arguments", ListWork{{none, none, none}, {}});
    frame.steps.dispatch(
        {.shader = shaders::nodes_comp,
         .variants = {usual_frames & ~(with_pools | with_paint | with_levels | with_rapids)},
         .arguments = tiles.each_node,
         .reads = {tiles.counts, hits.either(), materials, frame.world.field, frame.cascades.image},
         .writes = {image.as("new_nodes"), tiles.table.as("new_table"), tiles.tally, work}});
    return {image, work};
}

} // namespace tarn::render
