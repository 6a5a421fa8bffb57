// What a game does to live water, and asks of it.
#include "core/try.hpp"
#include "world/live/floor.hpp"
#include "world/live/live.hpp"
#include "world/parts.hpp"
#include "world/queries/query_checks.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// `change` takes the water, and alters nothing if it fails.
template <class Change>
std::invoke_result_t<Change, LiveWater&> change_live(World::Parts& parts, const Change& change) {
    const std::scoped_lock lock(parts.simulating);
    if (!parts.live || parts.live->water.setup.regions.empty()) {
        return Error{"the world has no live water; add a region first, or bake a scene with [[live]]"};
    }
    auto result = change(parts.live->water);
    TARN_TRY(result ? show_live(parts) : Result<void>{});
    return result;
}

template <class Thing, class Id>
Result<Thing*> find(std::vector<Thing>& things, Id id, const char* kind) {
    const auto found = std::ranges::find(things, id, &Thing::id);
    if (found == things.end()) {
        return Error{fmt::format("names no {} of this world; it may have been removed", kind), "", 0, kind};
    }
    return &*found;
}

/// Gives it its id.
template <class Thing>
Result<void> add(std::vector<Thing>& things, Thing& thing, std::uint32_t& last_id, const char* kinds) {
    if (things.size() == most_live_things) {
        return Error{
            fmt::format("the world has {} {}, which is the most; remove one", most_live_things, kinds)};
    }
    thing.id = static_cast<decltype(thing.id)>(++last_id);
    things.push_back(thing);
    return {};
}

template <class Thing>
void remove(std::vector<Thing>& things, const Thing* thing) {
    things.erase(things.begin() + (thing - things.data()));
}

CellBox with_rim(const CellBox& box) {
    return {box.low - 1, box.high + 1};
}

/// After a change to the obstacles or the ground there.
void renew_floor(LiveWater& water, const CellBox& box) {
    water.stir(with_rim(box));
    const CellBox raised = change_floor(water.setup.obstacles, box, water.grid);
    water.stir(raised);
    water.survey(with_rim(box));
    water.survey(raised);
}

/// Leaving nothing removes it.
template <class Replace>
Result<void> replace_obstacle(World::Parts& parts, ObstacleId id, const Replace& replace) {
    return change_live(parts, [&](LiveWater& water) -> Result<void> {
        TARN_ASSIGN(ObstacleSetup * obstacle, find(water.setup.obstacles, id, "obstacle"));
        const CellFrame& frame = water.grid.layout.frame;
        const CellBox before = frame.around(obstacle->outline);
        std::optional<ObstacleSetup> next = replace(*obstacle);
        if (!next) {
            remove(water.setup.obstacles, obstacle);
            renew_floor(water, before);
            return {};
        }
        TARN_TRY(check(*next));
        next->id = id;
        *obstacle = *std::move(next);
        renew_floor(water, frame.around(obstacle->outline));
        renew_floor(water, before);
        return {};
    });
}

void stir_spring(LiveWater& water, const SpringSetup& spring) {
    for (const LiveCell cell : cells_of(spring, water.grid.layout, {})) {
        water.stir(cell.block);
    }
}

/// After a gate has come or gone.
void renew_gates(LiveWater& water) {
    for (const SpringSetup& spring : water.setup.springs) {
        stir_spring(water, spring);
    }
    water.renew_sluices();
    water.renew_sources();
}

/// As baked, where it first comes in.
std::optional<double> entering_m3s(const LiveWater& water, std::size_t body) {
    for (const RiverEnd& end : water.river_ends) {
        if (end.body == body && end.is_source) {
            return end.carried_m3s;
        }
    }
    const Edge* highest = nullptr;
    for (const Edge& edge : water.edges) {
        if (edge.spate_share_per_m > 0 && edge.outside.body == body &&
            (highest == nullptr || edge.outside.level_m > highest->outside.level_m)) {
            highest = &edge;
        }
    }
    return highest != nullptr ? std::optional<double>(highest->crossing_m3s) : std::nullopt;
}

} // namespace

std::span<const Gate> Snapshot::gates() const {
    return state_->live.gates ? std::span(*state_->live.gates) : std::span<const Gate>();
}

std::uint64_t Snapshot::ground_revision() const {
    return state_->ground_revision;
}

Result<LiveId> World::add_live(const LiveDesc& desc, const Tasks& tasks) {
    RegionSetup region = setup_of(desc);
    TARN_TRY(check(region));
    if (const Terrain* ground = desc.ground;
        ground != nullptr &&
        (ground->columns < 1 || ground->rows < 1 || !(ground->cell_m.x > 0 && ground->cell_m.z > 0) ||
         (ground->heights_m.empty()
              ? !ground->paged
              : ground->heights_m.size() != static_cast<std::uint64_t>(ground->columns) * ground->rows))) {
        return Error{"needs cells larger than 0 and a height for each column and row", "", 0, "ground"};
    }
    const std::scoped_lock lock(parts_->simulating);
    LiveSetup setup = parts_->live ? parts_->live->water.setup : LiveSetup{};
    TARN_TRY(add(setup.regions, region, setup.last.region, "live regions"));
    TARN_TRY(make_live(*parts_, std::move(setup), desc.ground, tasks));
    return region.id;
}

Result<void> World::remove_live(LiveId region, const Tasks& tasks) {
    const std::scoped_lock lock(parts_->simulating);
    LiveSetup setup = parts_->live ? parts_->live->water.setup : LiveSetup{};
    TARN_ASSIGN(const RegionSetup* found, find(setup.regions, region, "region"));
    remove(setup.regions, found);
    if (setup.regions.empty()) {
        setup = {.last = setup.last};
    }
    return make_live(*parts_, std::move(setup), nullptr, tasks);
}

Result<void> World::change_rain(LiveId region, double rain_mmph) {
    TARN_TRY(check_range("rain_mmph", rain_mmph, 0, most_rain_mmph));
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        TARN_ASSIGN(RegionSetup * found, find(water.setup.regions, region, "region"));
        const LiveLayout& layout = water.grid.layout;
        for (int block = 0; block < std::ssize(layout.blocks); ++block) {
            layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2) {
                if (&water.setup.regions[layout.regions[cell]] == found) {
                    water.stir(block);
                    float& until_s = water.grid.wet_until_s[cell];
                    until_s = found->rain_mmph > 0 ? static_cast<float>(time_of_step(water.step)) : until_s;
                }
            });
        }
        found->rain_mmph = rain_mmph;
        water.renew_sources();
        return {};
    });
}

Result<GateId> World::add_gate(const GateDesc& desc) {
    GateSetup gate = setup_of(desc);
    TARN_TRY(check(gate));
    return change_live(*parts_, [&](LiveWater& water) -> Result<GateId> {
        TARN_TRY(water.grid.layout.check_place(gate));
        TARN_TRY(add(water.setup.gates, gate, water.setup.last.gate, "gates"));
        water.stir_gate(gate);
        renew_gates(water);
        return gate.id;
    });
}

Result<void> World::move_gate(GateId gate, double open, double over_s) {
    TARN_TRY(check_range("open", open, 0, 1));
    TARN_TRY(check_range("over_s", over_s, 0, longest_opening_s));
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        TARN_ASSIGN(GateSetup * found, find(water.setup.gates, gate, "gate"));
        water.stir_gate(*found);
        found->open = found->open.towards(open, time_of_step(water.step), over_s);
        water.renew_sluices();
        return {};
    });
}

Result<void> World::remove_gate(GateId gate) {
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        TARN_ASSIGN(const GateSetup* found, find(water.setup.gates, gate, "gate"));
        water.stir_gate(*found);
        remove(water.setup.gates, found);
        renew_gates(water);
        return {};
    });
}

Result<ObstacleId> World::add_obstacle(const ObstacleDesc& desc) {
    ObstacleSetup obstacle = setup_of(desc);
    TARN_TRY(check(obstacle));
    return change_live(*parts_, [&](LiveWater& water) -> Result<ObstacleId> {
        TARN_TRY(add(water.setup.obstacles, obstacle, water.setup.last.obstacle, "obstacles"));
        renew_floor(water, water.grid.layout.frame.around(obstacle.outline));
        return obstacle.id;
    });
}

Result<void> World::change_obstacle(ObstacleId obstacle, const ObstacleDesc& desc) {
    return replace_obstacle(*parts_, obstacle, [&](const ObstacleSetup&) { return setup_of(desc); });
}

Result<void> World::move_obstacle(ObstacleId obstacle, DVec3 by_m) {
    return replace_obstacle(*parts_, obstacle, [&](ObstacleSetup moved) {
        for (Xz& corner : moved.outline) {
            corner = {corner.x + by_m.x, corner.z + by_m.z};
        }
        moved.top_m += by_m.y;
        return moved;
    });
}

Result<void> World::remove_obstacle(ObstacleId obstacle) {
    return replace_obstacle(*parts_, obstacle, [](const ObstacleSetup&) { return std::nullopt; });
}

Result<SpringId> World::add_spring(const SpringDesc& desc) {
    SpringSetup spring = setup_of(desc);
    TARN_TRY(check(spring));
    return change_live(*parts_, [&](LiveWater& water) -> Result<SpringId> {
        TARN_TRY(water.grid.layout.check_place(spring));
        TARN_TRY(add(water.setup.springs, spring, water.setup.last.spring, "springs"));
        stir_spring(water, spring);
        water.renew_sources();
        return spring.id;
    });
}

Result<void> World::change_spring(SpringId spring, double discharge_m3s) {
    TARN_TRY(check(SpringSetup{.discharge_m3s = discharge_m3s}));
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        TARN_ASSIGN(SpringSetup * found, find(water.setup.springs, spring, "spring"));
        stir_spring(water, *found);
        found->discharge_m3s = discharge_m3s;
        stir_spring(water, *found);
        water.renew_sources();
        return {};
    });
}

Result<void> World::remove_spring(SpringId spring) {
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        TARN_ASSIGN(const SpringSetup* found, find(water.setup.springs, spring, "spring"));
        stir_spring(water, *found);
        remove(water.setup.springs, found);
        water.renew_sources();
        return {};
    });
}

Result<void> World::change_ground(const GroundChange& change) {
    constexpr double widest_fade_m = 1000;
    TARN_TRY(check_corners("outline", change.outline, 3));
    TARN_TRY(check_range("by_m", change.by_m, -most_live_height_m, most_live_height_m));
    TARN_TRY(check_range("to_m", change.to_m.value_or(0), -most_live_height_m, most_live_height_m));
    TARN_TRY(check_range("fade_m", change.fade_m, 0, widest_fade_m));
    if (change.to_m && change.by_m != 0) {
        return Error{"takes the place of by_m; give one or the other", "", 0, "to_m"};
    }
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        if (!reshape_ground(change, water.grid)) {
            return Error{"holds no cell of live water; add a live region there first", "", 0, "outline"};
        }
        const CellBox box = water.grid.layout.frame.around(change.outline, change.fade_m);
        renew_floor(water, box);
        water.renew_sluices();
        parts_->live->display.note_ground(water.grid.layout, box);
        return {};
    });
}

Result<void> World::change_discharge(std::size_t river, double discharge_m3s, double over_s) {
    TARN_TRY(check_range("discharge_m3s", discharge_m3s, 0, most_live_discharge_m3s));
    TARN_TRY(check_range("over_s", over_s, 0, longest_opening_s));
    return change_live(*parts_, [&](LiveWater& water) -> Result<void> {
        const std::optional<double> baked_m3s = entering_m3s(water, river);
        if (!baked_m3s) {
            return Error{
                fmt::format("is {}, which is no river that enters live water or begins in it", river), "", 0,
                "river"};
        }
        const auto body = static_cast<std::uint16_t>(river);
        std::vector<Spate>& spates = water.setup.spates;
        const auto known = std::ranges::find(spates, body, &Spate::body);
        Ramp& more_m3s = (known != spates.end() ? *known : spates.emplace_back(Spate{body})).more_m3s;
        water.stir_river(body);
        more_m3s = more_m3s.towards(discharge_m3s - *baked_m3s, time_of_step(water.step), over_s);
        water.renew_sources();
        return {};
    });
}

LiveReport World::live_report() const {
    const std::scoped_lock lock(parts_->simulating);
    if (!parts_->live) {
        return {};
    }
    const LiveWater& water = parts_->live->water;
    const LiveLayout& layout = water.grid.layout;
    LiveReport report{.step = water.step,
                      .volume_m3 = water.volume_m3(),
                      .cells = layout.inside_count,
                      .bytes = water.grid.bytes() + layout.squares.size() * sizeof(LiveTile)};
    for (int block = 0; block < std::ssize(layout.blocks); ++block) {
        layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2) {
            report.wet_cells += water.grid.water.depth_m[cell] > shown_depth_m ? 1 : 0;
            report.stepped_cells += water.is_awake(block) ? 1 : 0;
        });
    }
    return report;
}

Result<void> World::sample_flood(std::span<const Xz> points, std::span<FloodSample> out) const {
    TARN_TRY(check_query(points.size(), out.size()));
    const std::scoped_lock lock(parts_->simulating);
    for (std::size_t at = 0; at < points.size(); ++at) {
        out[at] = {.arrival_s = std::numeric_limits<float>::infinity()};
        if (!parts_->live || std::isnan(points[at].x + points[at].z)) {
            continue;
        }
        const LiveGrid& grid = parts_->live->water.grid;
        if (const LiveCell found = grid.layout.at(grid.layout.frame.nearest(points[at])); found.is_inside) {
            const float greatest_m = grid.greatest_m[found.cell];
            out[at] = {true, greatest_m > shown_depth_m ? greatest_m : 0, grid.arrival_s[found.cell]};
        }
    }
    return {};
}

} // namespace tarn
