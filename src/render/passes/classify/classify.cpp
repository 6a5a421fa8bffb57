#include "render/passes/classify/classify.hpp"

#include "render/passes/classify/classify_shared.glsl"
#include <limits>

namespace tarn::render {

ScreenTiles add_classify(const Frame& frame, const Hits& hits, const Ref& scene_depth) {
    constexpr uint groups_a_tile = screen_tile_pixels * screen_tile_pixels / group_size;
    constexpr int past_all = std::numeric_limits<std::uint16_t>::max();
    Steps& steps = frame.steps;
    steps.begin_pass("classify");
    const std::size_t list_bytes =
        area_of(groups_over(frame.all_pixels, ivec2(screen_tile_pixels))) * sizeof(uint);
    const Ref list = frame.buffer("screen_tiles", sizeof(TileCounts) + 3 * list_bytes);
    steps.start_with(
        list, TileCounts{.bare_west = past_all, .bare_north = past_all, .bare_east = -1, .bare_south = -1});
    steps.start_at_zero(list.part(sizeof(TileCounts), list_bytes));
    const Ref work = frame.buffer_of(
        "screen_arguments",
        ScreenWork{
            .pixels = {list_row, 0, groups_a_tile},
            .patches = {list_row, 0, groups_a_tile / static_cast<uint>(area_of(patch_size_for(frame.view)))},
            .banks = {.vertices = square_vertices}});
    steps.dispatch({.shader = shaders::classify_comp,
                    .variants = {usual_frames & ~with_pools},
                    .groups = groups_over(groups_over(frame.pixels, ivec2(classified_pixels))),
                    .reads = {hits.all(), scene_depth, frame.world.field},
                    .writes = {list, work}});
    return {list, work, work.from(offsetof(ScreenWork, patches)), work.from(offsetof(ScreenWork, banks)),
            static_cast<int>(area_of(groups_over(frame.pixels, ivec2(square_tiles * screen_tile_pixels))))};
}

} // namespace tarn::render
