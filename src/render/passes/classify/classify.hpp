// Lists the screen's tiles that show water, and those near a shore. Later passes run on those alone.
#pragma once

#include "render/passes/still/still.hpp"

namespace tarn::render {

struct ScreenTiles {
    Ref list;
    Ref each_pixel, each_patch; // the arguments of a dispatch over the wet tiles
    Ref each_bank;              // and of a draw
    int squares = 0;            // the instances of wet_squares.vert
};

ScreenTiles add_classify(const Frame& frame, const Hits& hits, const Ref& scene_depth);

} // namespace tarn::render
