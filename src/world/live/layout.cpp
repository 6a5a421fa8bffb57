#include "world/live/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace tarn {
namespace {

constexpr int side = LiveBlock::side;
constexpr int margin_cells = 6; // past the reach of a neighbour's mesh into a tile
constexpr std::size_t most_squares = 2048;

Error too_large(const CellFrame& frame) {
    return {
        fmt::format("takes live water past its limit of {} cells of {} m, in {} tiles; make it smaller, or "
                    "bake with a larger cell",
                    most_live_cells, frame.cell_m, most_squares),
        "", 0, "outline"};
}

class Surveyor {
public:
    explicit Surveyor(LiveLayout& layout) : layout_(layout) {}

    /// False once there is too much.
    bool add(CellSpan span) {
        const CellBox cells{{span.first, span.row}, {span.last, span.row}};
        const auto grown = [&](int by) { return CellBox{cells.low - by, cells.high + by}; };
        layout_.bounds = layout_.bounds.with(cells.low).with(cells.high);
        grown(margin_cells)
            .within(layout_.frame.terrain)
            .counted_in(tile_cells)
            .for_each([&](glm::ivec2 square) { squares_.insert({square.x, square.y}); });
        if (squares_.size() > most_squares) {
            return false;
        }
        grown(1).counted_in(side).for_each([&](glm::ivec2 place) {
            LiveBlock& block = blocks_[{place.y, place.x}];
            block.corner = place * side;
            if (const CellBox own = cells.within({block.corner, block.corner + side - 1}); !own.empty()) {
                const unsigned bits =
                    (2U << (own.high.x - block.corner.x)) - (1U << (own.low.x - block.corner.x));
                std::uint16_t& inside = block.inside[span.row - block.corner.y];
                layout_.inside_count += std::popcount(bits & ~unsigned{inside});
                inside = static_cast<std::uint16_t>(inside | bits);
            }
        });
        return layout_.inside_count <= most_live_cells;
    }

    void finish() {
        layout_.squares.assign(squares_.begin(), squares_.end());
        for (const auto& [place, block] : blocks_) {
            layout_.blocks.push_back(block);
        }
    }

private:
    LiveLayout& layout_;
    std::map<std::pair<int, int>, LiveBlock> blocks_;
    std::set<GridPlace> squares_;
};

/// A row of cells runs through all the blocks of its band, so that neighbours are neighbours in memory.
void number_runs(LiveLayout& layout) {
    std::uint32_t runs = 2;
    for (auto first = layout.blocks.begin(); first != layout.blocks.end();) {
        const auto end = std::find_if(first, layout.blocks.end(), [&](const LiveBlock& block) {
            return block.corner.y != first->corner.y;
        });
        const auto stride = static_cast<std::uint32_t>(end - first);
        for (std::uint32_t run = runs; first != end; ++first) {
            first->first_run = run++;
            first->stride = stride;
        }
        runs += side * stride;
    }
    layout.links.resize(runs + 1);
}

void link_blocks(LiveLayout& layout) {
    for (LiveBlock& block : layout.blocks) {
        block.is_whole = std::ranges::count(block.inside, 0xFFFF) == side;
        for (int at = 0; at < 9; ++at) {
            block.around[at] = layout.block_at(block.corner + side * glm::ivec2(at % 3 - 1, at / 3 - 1));
        }
        const auto run_at = [&](int row) {
            const int other = block.beside({0, floor_div(row, side)});
            return other == LiveBlock::none ? RunLinks{}.north : layout.blocks[other].run(row & (side - 1));
        };
        for (int row = 0; row < side; ++row) {
            layout.links[block.run(row)] = {run_at(row - 1), run_at(row + 1)};
        }
    }
}

void mark_regions(std::span<const RegionSetup> regions, LiveLayout& layout) {
    layout.regions.resize(layout.links.size() * run_cells);
    for (std::size_t number = 1; number < regions.size(); ++number) {
        for_spans_in(layout.frame, regions[number].outline, layout.frame.terrain, [&](CellSpan span) {
            std::fill_n(&layout.regions[layout.at({span.first, span.row}).cell], span.last - span.first + 1,
                        static_cast<std::uint16_t>(number));
            return true;
        });
    }
}

} // namespace

Result<LiveLayout> LiveLayout::create(const CellFrame& frame, std::span<const RegionSetup> regions) {
    LiveLayout layout{frame};
    Surveyor surveyor(layout);
    for (const RegionSetup& region : regions) {
        bool fits = true;
        bool covers = false;
        for_spans_in(frame, region.outline, frame.terrain, [&](CellSpan span) {
            covers = true;
            return fits = surveyor.add(span);
        });
        if (!fits) {
            return too_large(frame);
        }
        if (!covers) {
            return Error{
                fmt::format("holds no corner of the terrain's cells, which are {} m wide", frame.cell_m), "",
                0, "outline"};
        }
    }
    surveyor.finish();
    number_runs(layout);
    link_blocks(layout);
    mark_regions(regions, layout);
    return layout;
}

int LiveLayout::block_at(glm::ivec2 place) const {
    const glm::ivec2 corner = place & ~(side - 1);
    const auto found =
        std::ranges::lower_bound(blocks, std::pair(corner.y, corner.x), {}, [](const LiveBlock& block) {
            return std::pair(block.corner.y, block.corner.x);
        });
    return found != blocks.end() && found->corner == corner ? static_cast<int>(found - blocks.begin())
                                                            : LiveBlock::none;
}

LiveCell LiveLayout::at(glm::ivec2 place) const {
    const int block = block_at(place);
    if (block == LiveBlock::none) {
        return {};
    }
    const glm::ivec2 own = place & (side - 1);
    return {blocks[block].cell(own.x, own.y), block, blocks[block].holds(own.x, own.y)};
}

std::vector<CutFace> LiveLayout::faces_along(std::span<const Xz> line,
                                             std::span<const GateSetup> gates) const {
    std::vector<CutFace> faces = tarn::faces_along(frame, line, bounds, gates);
    std::erase_if(faces, [&](const CutFace& face) {
        return !at(face.cell).is_inside || !at(face.cell + along_axis(face.axis)).is_inside;
    });
    return faces;
}

Result<void> LiveLayout::check_place(const GateSetup& gate) const {
    if (faces_along(gate.points).empty()) {
        return Error{"cross no live water; draw a live region around the gate", "", 0, "points"};
    }
    return {};
}

Result<void> LiveLayout::check_place(const SpringSetup& spring) const {
    if (!at(frame.nearest(spring.at)).is_inside) {
        return Error{fmt::format("is ({:g}, {:g}), outside live water; draw a live region around the spring",
                                 spring.at.x, spring.at.z),
                     "", 0, "at"};
    }
    return {};
}

} // namespace tarn
