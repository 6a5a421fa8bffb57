#include "world/live/grid.hpp"

#include <algorithm>
#include <limits>

namespace tarn {

LiveGrid::LiveGrid(LiveLayout cells, BakedSquares squares, std::span<const RegionSetup> regions)
    : layout(std::move(cells)), baked(std::move(squares)), water(layout.links), natural_m(water.depth_m),
      raised_m(natural_m), props_m(natural_m.size(), no_height_m), floor_m(natural_m), white(natural_m),
      carried_white(natural_m), greatest_m(natural_m),
      arrival_s(natural_m.size(), std::numeric_limits<float>::infinity()),
      wet_until_s(natural_m.size(), -std::numeric_limits<float>::infinity()) {
    step_before.fill(natural_m);
    last_judged.fill(natural_m);
    for (const LiveBlock& block : layout.blocks) {
        for (int row = 0; row < LiveBlock::side; ++row) {
            const std::uint32_t first =
                block.cell(std::countr_zero(block.inside[row]) % LiveBlock::side, row);
            water.beds[block.run(row)].manning_n =
                static_cast<float>(regions[layout.regions[first]].manning_n);
        }
    }
}

void LiveGrid::fit_faces(const LiveBlock& block) {
    constexpr int side = LiveBlock::side;
    for (int row = 0; row < side; ++row) {
        float lowest_m = wall_m;
        for (int column = 0; column < side; ++column) {
            if (!block.holds(column, row)) {
                continue;
            }
            const std::uint32_t cell = block.cell(column, row);
            lowest_m = std::min(lowest_m, floor_m[cell]);
            for (const int axis : {0, 1}) {
                const glm::ivec2 next = glm::ivec2(column, row) + along_axis(axis);
                if (layout.blocks[block.beside(next / side)].holds(next.x % side, next.y % side)) {
                    const float beyond_m = floor_m[water.across(axis, cell)];
                    water.rise_m[axis][cell] = beyond_m - floor_m[cell];
                    lowest_m = std::min(lowest_m, beyond_m);
                }
            }
        }
        water.beds[block.run(row)].lowest_m = lowest_m;
    }
}

void LiveGrid::set_face(int axis, std::uint32_t face, float speed_mps, float flux_m2s) {
    water.speed_mps[axis][face] = water.next_speed_mps[axis][face] = speed_mps;
    water.flux_m2s[axis][face] = water.next_flux_m2s[axis][face] = flux_m2s;
}

void LiveGrid::remember(const LiveBlock& block, Memory& memory) const {
    const std::array now{&water.depth_m, &water.flux_m2s[0], &water.flux_m2s[1]};
    for (std::size_t part = 0; part < now.size(); ++part) {
        for (int row = 0; row < LiveBlock::side; ++row) {
            const std::uint32_t first = block.cell(0, row);
            std::memcpy(&memory[part][first], &(*now[part])[first], run_cells * sizeof(float));
        }
    }
}

void LiveGrid::clear_outside(const LiveBlock& block) {
    for (int row = 0; row < LiveBlock::side && !block.is_whole; ++row) {
        const unsigned inside = block.inside[row]; // a run with none is never stepped
        for (unsigned outside = inside == 0 ? 0 : inside ^ 0xFFFFU; outside != 0; outside &= outside - 1) {
            const std::uint32_t cell = block.cell(std::countr_zero(outside), row);
            water.depth_m[cell] = water.depth_error_m[cell] = water.lead_m[cell] = 0;
        }
    }
}

std::size_t LiveGrid::bytes() const {
    std::size_t arrays = 9; // the rises, the second buffers, the props and the floor
    for_saved([&](const Cells&) { ++arrays; }, *this);
    return arrays * natural_m.size() * sizeof(float) + layout.squares.size() * sizeof(Tile);
}

} // namespace tarn
