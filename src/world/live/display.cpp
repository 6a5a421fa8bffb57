#include "world/live/display.hpp"

#include <algorithm>

namespace tarn {

LiveDisplay::LiveDisplay(const Resident& resident, const LiveWater& live)
    : backdrop_(resident, live), squares_(live.grid.layout.squares.size()) {}

void LiveDisplay::mark(const LiveLayout& layout, const CellBox& cells, bool Square::* flag) {
    // A tile repeats the first cells of the next.
    CellBox{cells.low - 1, cells.high}.counted_in(tile_cells).for_each([&](glm::ivec2 place) {
        for (const GridPlace& square :
             std::ranges::equal_range(layout.squares, GridPlace{place.x, place.y})) {
            squares_[&square - layout.squares.data()].*flag = true;
        }
    });
}

void LiveDisplay::note_ground(const LiveLayout& layout, const CellBox& box) {
    mark(layout, box.within(layout.bounds), &Square::has_stale_ground);
    has_stale_ground_ = true;
}

void LiveDisplay::mark_changes(LiveWater& live, const std::shared_ptr<const LevelChanges>& levels) {
    const LiveLayout& layout = live.grid.layout;
    for (const int block : live.take_touched()) {
        const glm::ivec2 corner = layout.blocks[block].corner;
        mark(layout, {corner - Window::halo, corner + LiveBlock::side + Window::halo}, &Square::is_stale);
        has_stale_ = true;
    }
    const std::int64_t second = live.step / live_steps_a_second;
    if (levels != levels_ || second != second_) {
        for (Square& square : squares_) {
            square.is_stale = square.is_stale || levels != levels_ || square.water->is_drying;
            has_stale_ = has_stale_ || square.is_stale;
        }
    }
    levels_ = levels;
    second_ = second;
}

void LiveDisplay::show_ground(const LiveGrid& grid) {
    LiveTiles all;
    for (std::size_t at = 0; Square & square : squares_) {
        const GridPlace place = grid.layout.squares[at++];
        if (std::exchange(square.has_stale_ground, false)) {
            square.ground = tarn::show_ground(grid, place);
        }
        if (square.ground) {
            all.add(place, square.ground);
        }
    }
    shown_.ground = all.tiles.empty() ? nullptr : std::make_shared<const LiveTiles>(std::move(all));
}

void LiveDisplay::show_gates(const LiveWater& live, double time_s) {
    const auto open_of = [&](const GateSetup& gate) {
        return gate.open.at(gate.open.over_s > 0 ? time_s : time_of_step(live.step));
    };
    const auto is_shown = [&](const GateSetup& gate, const Gate& shown) {
        return gate.id == shown.id && open_of(gate) == shown.open &&
               live.sluices()[&gate - live.setup.gates.data()].foot_m == shown.foot_m;
    };
    if (shown_.gates && std::ranges::equal(live.setup.gates, *shown_.gates, is_shown)) {
        return;
    }
    std::vector<Gate> gates(live.setup.gates.size());
    std::ranges::transform(live.setup.gates, live.sluices(), gates.begin(),
                           [&](const GateSetup& gate, const Sluice& sluice) {
                               return Gate{gate.id, gate.points, gate.crest_m, sluice.foot_m, open_of(gate)};
                           });
    shown_.gates = std::make_shared<const std::vector<Gate>>(std::move(gates));
}

const LiveShown& LiveDisplay::show(LiveWater& live, double time_s,
                                   const std::shared_ptr<const LevelChanges>& levels,
                                   std::uint64_t& last_revision, const Tasks& tasks) {
    mark_changes(live, levels);
    show_gates(live, time_s);
    if (std::exchange(has_stale_ground_, false)) {
        show_ground(live.grid);
    }
    if (!std::exchange(has_stale_, false)) {
        return shown_;
    }
    const double steps_ahead = static_cast<double>(live.step) - time_s * live_steps_a_second;
    const Moment moment{static_cast<float>(std::clamp(1 - steps_ahead, 0.0, 1.0)), levels.get()};
    const std::vector<GridPlace>& places = live.grid.layout.squares;
    std::vector<std::size_t> stale;
    for (std::size_t at = 0; at < squares_.size(); ++at) {
        if (std::exchange(squares_[at].is_stale, false)) {
            stale.push_back(at);
        }
    }
    tasks.run(stale.size(), [&](std::size_t job) {
        std::shared_ptr<LiveTile> tile = show_square(live, backdrop_, moment, places[stale[job]]);
        tile->revision = last_revision + 1 + job;
        squares_[stale[job]].water = std::move(tile);
    });
    last_revision += stale.size();
    LiveTiles all;
    for (std::size_t at = 0; at < squares_.size(); ++at) {
        all.add(places[at], squares_[at].water);
    }
    shown_.water = places.empty() ? nullptr : std::make_shared<const LiveTiles>(std::move(all));
    return shown_;
}

} // namespace tarn
