// What live water runs over: the ground, the world's props, and what a game digs, raises or puts in its way.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

/// Raises `props_m` to the boulders, logs and models that stand on the natural ground.
void stand_props(const WorldInfo& info, LiveGrid& grid);

/// Sets the whole floor and its faces, and leaves the water as it is.
void lay_floor(std::span<const ObstacleSetup> obstacles, LiveGrid& grid);

/// Sets them anew in `box`, after a change. The water that a rising floor displaces goes to the cells around
/// it, whose box this returns.
CellBox change_floor(std::span<const ObstacleSetup> obstacles, const CellBox& box, LiveGrid& grid);

/// Changes `raised_m`. False if that reaches no live cell.
bool reshape_ground(const GroundChange& change, LiveGrid& grid);

/// Calls visit(index) for the blocks that meet a box.
template <class Visit>
void for_blocks_in(const LiveLayout& layout, const CellBox& box, const Visit& visit) {
    const CellBox wanted = box.counted_in(LiveBlock::side);
    for (int number = 0; number < std::ssize(layout.blocks) && !box.empty(); ++number) {
        if (const glm::ivec2 place = layout.blocks[number].corner / LiveBlock::side;
            !wanted.within({place, place}).empty()) {
            visit(number);
        }
    }
}

} // namespace tarn
