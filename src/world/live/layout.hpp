// Which cells are live, and where the solver keeps them. All regions are one grid, so those that touch are
// one water.
#pragma once

#include "shallow/shallow_water.hpp"
#include "world/live/footprint.hpp"

namespace tarn {

/// A square of cells that wakes and rests together.
struct LiveBlock {
    static constexpr int side = run_cells;
    static constexpr int none = -1;

    glm::ivec2 corner{};
    std::uint32_t first_run = 0;
    std::uint32_t stride = 0;                 // in runs, from one row to the next
    std::array<std::uint16_t, side> inside{}; // for each row, a bit for each column
    std::array<int, 9> around{};              // the blocks of a 3 by 3 with this in its middle, by rows
    bool is_whole = false;                    // all of it is inside

    [[nodiscard]] std::uint32_t run(int row) const { return first_run + row * stride; }
    [[nodiscard]] std::uint32_t cell(int column, int row) const { return run(row) * run_cells + column; }
    [[nodiscard]] bool holds(int column, int row) const { return (inside[row] >> column & 1) != 0; }
    [[nodiscard]] int beside(glm::ivec2 way) const { return around[3 * way.y + way.x + 4]; }

    /// Calls visit(cell, place) for those that are inside.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                if (holds(column, row)) {
                    visit(cell(column, row), corner + glm::ivec2(column, row));
                }
            }
        }
    }
};

struct LiveCell {
    std::uint32_t cell = 0;
    int block = LiveBlock::none; // where it is not stored
    bool is_inside = false;
};

struct LiveLayout {
    /// Fails if a region covers no cell of the terrain, or all together cover too many.
    static Result<LiveLayout> create(const CellFrame& frame, std::span<const RegionSetup> regions);

    [[nodiscard]] int block_at(glm::ivec2 place) const;
    [[nodiscard]] LiveCell at(glm::ivec2 place) const;

    /// Those of a line that have live cells on both sides.
    [[nodiscard]] std::vector<CutFace> faces_along(std::span<const Xz> line,
                                                   std::span<const GateSetup> gates = {}) const;

    /// Of a gate and of a spring: that it lies in live water.
    [[nodiscard]] Result<void> check_place(const GateSetup& gate) const;
    [[nodiscard]] Result<void> check_place(const SpringSetup& spring) const;

    CellFrame frame;
    CellBox bounds{};                // of the cells inside
    std::vector<LiveBlock> blocks{}; // by rows; they hold every cell that is inside or next to one
    std::vector<RunLinks> links{};
    std::vector<std::uint16_t> regions{}; // for each cell inside, the index of the last that holds it
    std::vector<GridPlace> squares{};     // ascending: the tiles that show it, and a margin of baked water
    std::size_t inside_count = 0;
};

} // namespace tarn
