#include "render/passes/displacement/displacement.hpp"

namespace tarn::render {

Grid add_displacement(const Frame& frame, const Ref& materials, const Planes& planes,
                      const Splashes& splashes) {
    Steps& steps = frame.steps;
    steps.begin_pass("displacement");
    const Ref blocks =
        frame.buffer("blocks", (1 + 2 * area_of(frame.all_vertices / block_side + 1)) * sizeof(uint));
    steps.start_with(blocks, uint{0});
    const Ref groups = frame.buffer_of("block_groups", DispatchArguments{list_row, 0, 1});
    steps.dispatch({.shader = shaders::blocks_comp,
                    .groups = groups_over(groups_over(frame.constants.grid_size, ivec2(block_side))),
                    .reads = {planes.depth},
                    .writes = {blocks, groups}});

    const Ref grid = frame.buffer("grid", area_of(frame.all_vertices) * sizeof(glm::uvec4));
    steps.dispatch({.shader = shaders::displacement_comp,
                    .variants = {with_any_frame &
                                 ~(with_pools | with_stirring | with_paint | with_levels | with_rapids)},
                    .arguments = groups,
                    .reads = {blocks, planes.planes, materials, frame.world.field, splashes.stirred},
                    .writes = {grid}});
    return {grid, blocks};
}

} // namespace tarn::render
