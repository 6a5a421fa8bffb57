#include "world/queries/cursor.hpp"

#include <cmath>

namespace tarn {

void FieldCursor::leave_sectors(glm::dvec2 place) {
    const WorldInfo& info = resident_.index.info;
    const glm::dvec2 local = place - to_glm(info.terrain_origin_m);
    const bool off_terrain =
        local.x < 0 || local.y < 0 || local.x > info.terrain_size_m.x || local.y > info.terrain_size_m.z;
    const bool in_reach = std::abs(place.x) < world_reach_m && std::abs(place.y) < world_reach_m;
    copied_.fill(world_.open_sea && off_terrain && in_reach ? *world_.open_sea : Texel{});
    corner_.x = std::numeric_limits<double>::quiet_NaN();
    share_ = {};
}

void FieldCursor::copy_corners(glm::ivec2 cell) {
    if (const Tile* tile = square_.tile) {
        copied_ = {tile->at(cell.x, cell.y), tile->at(cell.x + 1, cell.y), tile->at(cell.x, cell.y + 1),
                   tile->at(cell.x + 1, cell.y + 1)};
    } else {
        square_.sector->overview.corners(square_.number, cell.x, cell.y, copied_);
    }
    if (world_.levels) {
        for (Texel& texel : copied_) {
            world_.levels->apply(texel);
        }
    }
    copied_cell_ = cell;
}

FieldSample sample_field(const WorldState& world, glm::dvec2 place) {
    FieldCursor cursor(world);
    cursor.seek(place);
    return cursor.field();
}

} // namespace tarn
