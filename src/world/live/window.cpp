#include "world/live/window.hpp"

#include "world/live/shown_run.hpp"
#include "world/live/start.hpp"

#include <algorithm>
#include <map>

namespace tarn {
namespace {

using Kind = Window::Kind;

constexpr int side = Window::side;
constexpr int seam_cells = 8;

std::vector<Backdrop::Flood> floods_in(const Resident& resident, const LiveWater& live) {
    std::vector<std::map<std::uint16_t, double>> depths_m(live.setup.regions.size()); // summed, by body
    for (const LiveBlock& block : live.grid.layout.blocks) {
        const BakedSquares::Square* square = live.grid.baked.find(block.corner);
        block.for_each([&](std::uint32_t cell, glm::ivec2 place) {
            if (const Texel& texel = BakedSquares::in_tile(*square->tile, place); is_wet(texel)) {
                depths_m[live.grid.layout.regions[cell]][texel.body] += texel.level_m - texel.bed_m;
            }
        });
    }
    std::vector<Backdrop::Flood> floods;
    for (const RegionSetup& region : live.setup.regions) {
        const auto& own_m = depths_m[floods.size()];
        Backdrop::Flood& flood = floods.emplace_back();
        if (!own_m.empty()) {
            flood.body =
                std::ranges::max_element(own_m, {}, [](const auto& entry) { return entry.second; })->first;
            flood.water = resident.index.info.bodies[flood.body].water;
        }
        flood.water = region.water != usual_water ? region.water : flood.water;
    }
    return floods;
}

void show_live(const LiveGrid& grid, const Backdrop& backdrop, Moment moment, const Texel& baked,
               const ShownRun& run, int lane, int at, Window& window) {
    const std::uint32_t cell = run.first_cell + lane;
    const float floor_m = grid.floor_m[cell];
    float depth_m = run.depth_m[lane];
    if (const std::uint8_t liveness = backdrop.liveness[cell]; liveness < UINT8_MAX) {
        const float baked_m =
            baked_level_m(baked, floor_m, grid.layout.frame.cell_m, moment.levels).value_or(floor_m) -
            floor_m;
        depth_m = baked_m + (depth_m - baked_m) * (static_cast<float>(liveness) / UINT8_MAX);
    }
    window.kind[at] = depth_m > shown_depth_m ? Kind::wet : Kind::dry;
    window.cell[at] = cell;
    window.floor_m[at] = floor_m;
    window.level_m[at] = floor_m + depth_m;
    window.flow_mps[at] = {run.flow_mps[0][lane], run.flow_mps[1][lane]};
}

void show_baked(Texel texel, Moment moment, int at, Window& window) {
    if (moment.levels != nullptr) {
        moment.levels->apply(texel);
    }
    window.kind[at] = is_wet(texel) ? Kind::wet : Kind::dry;
    window.floor_m[at] = texel.bed_m;
    window.level_m[at] = texel.level_m;
}

/// A dry cell beside water takes its level, and each pair of the two finds the shore between them.
void find_shore(Window& window) {
    constexpr std::array nearest{-1, 1, -side, side};
    constexpr std::array diagonal{-side - 1, -side + 1, side - 1, side + 1};
    for (int row = 1; row + 1 < side; ++row) {
        for (int at = row * side + 1; at + 1 < (row + 1) * side; ++at) {
            if (window.kind[at] != Kind::dry) {
                continue;
            }
            float sum_m = 0;
            float count = 0;
            const auto add = [&](const std::array<int, 4>& ways) {
                for (const int way : ways) {
                    if (window.kind[at + way] == Kind::wet) {
                        sum_m += window.level_m[at + way] - window.floor_m[at];
                        ++count;
                    }
                }
                return count > 0;
            };
            const bool is_beside = add(nearest);
            if (!is_beside && !add(diagonal)) {
                continue;
            }
            window.level_m[at] = window.floor_m[at] + sum_m / count;
            const float over_m = std::max(-sum_m / count, least_clearance_m);
            window.away_cells[at] = 1;
            for (const int way : is_beside ? std::span<const int>(nearest) : std::span<const int>()) {
                if (window.kind[at + way] == Kind::wet) {
                    const float depth_m = window.level_m[at + way] - window.floor_m[at + way];
                    const float share = std::clamp(depth_m / (depth_m + over_m), 0.01F, 0.99F);
                    window.away_cells[at + way] = std::min(window.away_cells[at + way], share);
                    window.away_cells[at] = std::min(window.away_cells[at], 1 - share);
                }
            }
        }
    }
}

/// One sweep of a chamfer distance, down the rows (1) or up them (-1).
void spread_distances(int way, Window& window) {
    const auto reach = [&](int at, int from, float cells) {
        if (const float away = window.away_cells[from] + cells; away < window.away_cells[at]) {
            window.away_cells[at] = away;
            if (window.kind[at] == Kind::dry && away > 1) {
                window.level_m[at] = window.level_m[from];
            }
        }
    };
    for (int rows = 1; rows + 1 < side; ++rows) {
        const int row = way > 0 ? rows : side - 1 - rows;
        for (int columns = 1; columns + 1 < side; ++columns) {
            const int at = row * side + (way > 0 ? columns : side - 1 - columns);
            reach(at, at - way, 1);
            reach(at, at - way * side, 1);
            reach(at, at - way * side - 1, std::numbers::sqrt2_v<float>);
            reach(at, at - way * side + 1, std::numbers::sqrt2_v<float>);
        }
    }
}

} // namespace

Backdrop::Backdrop(const Resident& resident, const LiveWater& live)
    : floods(floods_in(resident, live)), liveness(live.grid.floor_m.size(), UINT8_MAX) {
    for (const Edge& edge : live.edges) {
        // A shore or a bank is no opening, although a flood could leave there.
        const bool is_tidal = edge.outside.body != no_body && resident.meets_the_sea(edge.outside.body);
        if (!is_wet(edge.outside) && !is_tidal) {
            continue;
        }
        CellBox{edge.place - seam_cells, edge.place + seam_cells}.for_each([&](glm::ivec2 place) {
            if (const LiveCell near = live.grid.layout.at(place); near.is_inside) {
                const double share =
                    glm::smoothstep(0.0, double{seam_cells}, glm::length(glm::dvec2(place - edge.place)));
                liveness[near.cell] =
                    std::min(liveness[near.cell], static_cast<std::uint8_t>(UINT8_MAX * share));
            }
        });
    }
}

void Window::look(const LiveWater& live, const Backdrop& backdrop, Moment moment, GridPlace square) {
    const LiveLayout& layout = live.grid.layout;
    const glm::ivec2 first = glm::ivec2(square.column, square.row) * tile_cells - halo;
    const CellBox whole{first, first + side - 1};
    kind.fill(Kind::unknown);
    block.fill(LiveBlock::none);
    away_cells.fill(reach);
    level_m.fill(0);
    ShownRun run;
    whole.counted_in(LiveBlock::side).for_each([&](glm::ivec2 block_place) {
        const glm::ivec2 corner = block_place * LiveBlock::side;
        const BakedSquares::Square* baked = live.grid.baked.find(corner);
        const int number = layout.block_at(corner);
        if (baked == nullptr) {
            return;
        }
        const CellBox part = whole.within({corner, corner + LiveBlock::side - 1});
        for (int row = part.low.y; row <= part.high.y; ++row) {
            const unsigned inside =
                number != LiveBlock::none ? layout.blocks[number].inside[row - corner.y] : 0;
            if (inside != 0) {
                run.first_cell = layout.blocks[number].cell(0, row - corner.y);
                show_run(live.grid, moment.step_share, run);
            }
            const Texel* const texels = &BakedSquares::in_tile(*baked->tile, {corner.x, row});
            for (int lane = part.low.x - corner.x; lane <= part.high.x - corner.x; ++lane) {
                const int at = (row - first.y) * side + corner.x + lane - first.x;
                if ((inside >> lane & 1) != 0) {
                    block[at] = number;
                    show_live(live.grid, backdrop, moment, texels[lane], run, lane, at, *this);
                } else {
                    show_baked(texels[lane], moment, at, *this);
                }
            }
        }
    });
    if (std::ranges::find(kind, Kind::wet) != kind.end() &&
        std::ranges::find(kind, Kind::dry) != kind.end()) {
        find_shore(*this);
        spread_distances(1, *this);
        spread_distances(-1, *this);
    }
}

} // namespace tarn
