#include "render/passes/classify/classify.hpp"

#include "render/passes/nodes/nodes_shared.glsl"
#include <limits>

namespace tarn::render {

ScreenTiles add_classify(const Frame& frame, const Hits& hits, const Ref& quad_tally,
                         const Visibility& visibility) {
    constexpr int past_all = std::numeric_limits<std::uint16_t>::max();
    Steps& steps = frame.steps;
    steps.begin_pass("classify");
    const ivec2 tiles = groups_over(frame.all_pixels, ivec2(screen_tile_pixels));
    const std::size_t list_bytes = area_of(tiles) * sizeof(uint);
    const Ref tally = frame.buffer("tile_tally", 4 * list_bytes);
    const Ref counts = frame.buffer_of(
        "counts",
        TileCounts{.bare_west = past_all, .bare_north = past_all, .bare_east = -1, .bare_south = -1});
    steps.start_at_zero(tally.part(0, list_bytes));
    const Ref table = frame.image(
        "tile_table", Format::rgba32_float,
        {std::max(tiles.x, table_row), 1 + tiles.y + tile_lists * (tiles.x * tiles.y / table_row + 1)},
        Keep::between_frames);
    const Ref work = frame.buffer_of(
        "screen_arguments", ScreenWork{.nodes = {node_groups_a_row, 0, 1},
                                       .pixels = {list_row * groups_a_tile, 0, 1},
                                       .patches = {list_row * groups_a_tile /
                                                       static_cast<uint>(area_of(patch_size_for(frame.view))),
                                                   0, 1},
                                       .wash = {list_row, 0, 1},
                                       .banks = {.vertices = square_vertices},
                                       .sand = {.vertices = square_vertices}});
    steps.dispatch(
        {.shader = shaders::classify_comp,
         .variants = {usual_frames & ~with_pools},
         .groups = groups_over(groups_over(frame.pixels, ivec2(classified_pixels))),
         .reads = {hits.depth, quad_tally, visibility.cluster_draw, visibility.depth, frame.world.field},
         .writes = {hits.atomic, counts, tally, table.as("new_table"), work}});
    return {counts,
            tally,
            table,
            work,
            work.from(offsetof(ScreenWork, pixels)),
            work.from(offsetof(ScreenWork, patches)),
            work.from(offsetof(ScreenWork, wash)),
            work.from(offsetof(ScreenWork, banks)),
            work.from(offsetof(ScreenWork, sand)),
            static_cast<int>(area_of(groups_over(frame.pixels, ivec2(square_tiles * screen_tile_pixels))))};
}

} // namespace tarn::render
