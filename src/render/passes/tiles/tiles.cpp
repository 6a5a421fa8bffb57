#include "render/passes/tiles/tiles.hpp"

namespace tarn::render {

GridTiles add_tiles(const Frame& frame, const Grid& grid) {
    struct TileArguments {
        IndexedArguments draw{.indices = tile_index_count};
        DispatchArguments groups{0, 1, 1};
    };
    frame.steps.begin_pass("tiles");
    const Ref list = frame.buffer("grid_tiles", area_of(frame.all_vertices / tile_quads) * sizeof(uint));
    const Ref arguments = frame.buffer_of("tile_arguments", TileArguments{});
    frame.steps.dispatch(
        {.shader = frame.desc.features.subgroup_ballot ? shaders::tiles_ballot_comp : shaders::tiles_comp,
         .groups = groups_over(frame.constants.grid_size / tile_quads, {group_side, group_side / 2}),
         .reads = {grid.blocks},
         .writes = {grid.vertices, list, arguments}});
    return {grid.vertices, list, arguments, arguments.from(offsetof(TileArguments, groups))};
}

} // namespace tarn::render
