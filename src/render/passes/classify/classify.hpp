// Lists the screen's tiles that show water, and those near a shore. Later passes run on those alone.
#pragma once

#include "render/passes/classify/classify_shared.glsl"
#include "render/passes/still/still.hpp"

namespace tarn::render {

inline constexpr uint groups_a_tile = screen_tile_pixels * screen_tile_pixels / group_size;

struct ScreenTiles {
    Ref counts, tally;
    Ref table;                             // whole only after the nodes pass
    Ref each_node, each_pixel, each_patch; // the arguments of a dispatch over the wet tiles
    Ref each_wash;                         // and over the sandy ones
    Ref each_bank, each_sandy;             // those of draws
    int squares = 0;                       // the instances of wet_squares.vert
};

ScreenTiles add_classify(const Frame& frame, const Hits& hits, const Ref& quad_tally,
                         const Visibility& visibility);

} // namespace tarn::render
