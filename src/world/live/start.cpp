#include "world/live/start.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn {
namespace {

Result<double> given_ground_m(const Terrain* given, Xz place) {
    if (given == nullptr || !given->contains(place)) {
        return Error{fmt::format("{} at ({:.0f}, {:.0f}), where the world does not hold the ground; give the "
                                 "terrain there, or bake a [[live]] region over it",
                                 given == nullptr ? "is needed" : "has no height", place.x, place.z),
                     "", 0, "ground"};
    }
    const double height_m = given->height_at(place);
    if (!(std::abs(height_m) <= most_live_height_m)) {
        return Error{fmt::format("has the height {} at ({:.0f}, {:.0f})", height_m, place.x, place.z), "", 0,
                     "ground"};
    }
    return height_m;
}

/// A baked shore and a gate's line are up to a cell apart, so the cell beside the gate follows the next.
void fill_up_to_gate(glm::ivec2 place, glm::ivec2 away, LiveGrid& grid) {
    constexpr double same_level_m = 0.25;
    const std::uint32_t cell = grid.layout.at(place).cell;
    const LiveCell next = grid.layout.at(place + away);
    if (!next.is_inside) {
        return;
    }
    float& depth_m = grid.water.depth_m[cell];
    const double next_m = grid.level_m(next.cell);
    if (grid.water.depth_m[next.cell] == 0) {
        depth_m = grid.level_m(cell) > next_m + same_level_m ? 0 : depth_m;
    } else if (depth_m == 0 || std::abs(grid.level_m(cell) - next_m) > same_level_m) {
        depth_m = static_cast<float>(std::max(next_m - grid.floor_m[cell], 0.0));
    }
}

void start_faces(const LiveBlock& block, LiveGrid& grid) {
    const WaterGrid& water = grid.water;
    block.for_each([&](std::uint32_t cell, glm::ivec2 place) {
        for (const int axis : {0, 1}) {
            const float depth_m = std::min(water.depth_m[cell], water.depth_m[water.across(axis, cell)]);
            if (depth_m > 0) {
                const auto flow = axis == 0 ? &Texel::flow_x_mps : &Texel::flow_z_mps;
                const float speed_mps =
                    (grid.baked.at(place).*flow + grid.baked.at(place + along_axis(axis)).*flow) / 2;
                grid.set_face(axis, cell, speed_mps, speed_mps * depth_m);
            }
        }
    });
}

} // namespace

Result<void> take_ground(const LiveGrid* earlier, const Terrain* given, LiveGrid& grid) {
    for (const LiveBlock& block : grid.layout.blocks) {
        const BakedSquares::Square* square = grid.baked.find(block.corner);
        Result<void> taken;
        block.for_each([&](std::uint32_t cell, glm::ivec2 place) {
            const Texel& texel = BakedSquares::in_tile(*square->tile, place);
            if (const LiveCell old = earlier != nullptr ? earlier->layout.at(place) : LiveCell{};
                old.is_inside) {
                grid.natural_m[cell] = earlier->natural_m[old.cell];
                grid.raised_m[cell] = earlier->raised_m[old.cell];
            } else if (square->has_ground || is_wet(texel)) {
                grid.natural_m[cell] = in_height_steps(texel.bed_m);
            } else if (taken) {
                const Result<double> height_m = given_ground_m(given, grid.layout.frame.place_of(place));
                taken = height_m ? Result<void>{} : height_m.error();
                grid.natural_m[cell] = in_height_steps(height_m ? *height_m : 0);
            }
        });
        if (!taken) {
            return taken;
        }
    }
    return given != nullptr && given->paged ? given->paged->status() : Result<void>{};
}

std::optional<float> baked_level_m(Texel texel, float floor_m, double cell_m, const LevelChanges* levels) {
    if (levels != nullptr) {
        levels->apply(texel);
    }
    // Low ground just past a shore would be flooded at once, unless the water was cut off there.
    const double reach_m = (texel.paint & Texel::at_cut_edge) != 0 ? 0 : 1.5 * cell_m;
    return texel.body != no_body && texel.shore_m >= -reach_m && texel.level_m > floor_m
               ? std::optional(texel.level_m)
               : std::nullopt;
}

void start_as_baked(const LiveSetup& setup, double time_s, const LevelChanges* levels, LiveGrid& grid) {
    const LiveLayout& layout = grid.layout;
    for (const LiveBlock& block : layout.blocks) {
        const BakedSquares::Square* square = grid.baked.find(block.corner);
        block.for_each([&](std::uint32_t cell, glm::ivec2 place) {
            const float floor_m = grid.floor_m[cell];
            const Texel& texel = BakedSquares::in_tile(*square->tile, place);
            grid.water.depth_m[cell] =
                baked_level_m(texel, floor_m, layout.frame.cell_m, levels).value_or(floor_m) - floor_m;
        });
    }
    for (const GateSetup& gate : setup.gates) {
        const bool was_shut = gate.open.from == 0 && gate.open.start_s >= time_s;
        for (const CutFace& face : was_shut || gate.open.at(time_s) == 0 ? layout.faces_along(gate.points)
                                                                         : std::vector<CutFace>()) {
            const glm::ivec2 way = along_axis(face.axis);
            fill_up_to_gate(face.cell, -way, grid);
            fill_up_to_gate(face.cell + way, way, grid);
        }
    }
    for (const LiveBlock& block : layout.blocks) {
        start_faces(block, grid);
    }
}

void carry_over(const LiveGrid& earlier, LiveGrid& grid) {
    for (const LiveBlock& block : grid.layout.blocks) {
        block.for_each([&](std::uint32_t cell, glm::ivec2 place) {
            const LiveCell old = earlier.layout.at(place);
            if (!old.is_inside) {
                return;
            }
            LiveGrid::for_saved([&](const auto& from, auto& to) { to[cell] = from[old.cell]; }, earlier,
                                grid);
            for (const int axis : {0, 1}) {
                const float open = grid.water.rise_m[axis][cell] < wall_m ? 1 : 0;
                grid.set_face(axis, cell, open * grid.water.speed_mps[axis][cell],
                              open * grid.water.flux_m2s[axis][cell]);
            }
        });
    }
}

} // namespace tarn
