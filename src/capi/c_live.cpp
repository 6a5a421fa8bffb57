// tarn.h: live water.
#include "capi/worlds.hpp"

#include <cmath>
#include <limits>

struct TarnLiveState {
    std::vector<std::byte> bytes;
};

namespace tarn::capi {

TARN_TWINS(FloodSample, is_live, greatest_depth_m, arrival_s);

TARN_COPIED(LiveDesc, 6);
TARN_COPIED(GateDesc, 4);
TARN_COPIED(Gate, 5);
TARN_COPIED(ObstacleDesc, 2);
TARN_COPIED(SpringDesc, 2);
TARN_COPIED(GroundChange, 4);
TARN_COPIED(LiveReport, 6);

TARN_SAME_VALUES(LiveEdge, (downhill, TARN_EDGE_DOWNHILL), (wall, TARN_EDGE_WALL), (open, TARN_EDGE_OPEN));

namespace {

/// The host's heights, where they lie.
class HostHeights final : public HeightSource {
public:
    explicit HostHeights(const TarnLiveDesc& desc) : heights_m_(desc.heights_m), columns_(desc.columns) {}

    [[nodiscard]] float at(int column, int row) const override { return heights_m_[row * columns_ + column]; }
    [[nodiscard]] Result<void> status() const override { return {}; }

private:
    const float* heights_m_;
    std::size_t columns_;
};

/// Writes 0 first, which stays if the call fails.
void name(std::uint32_t* id, const char* field, const auto& make) {
    std::uint32_t& made = required(id, field) = 0;
    made = static_cast<std::uint32_t>(value_of(make()));
}

} // namespace
} // namespace tarn::capi

using namespace tarn;
using namespace tarn::capi;

TarnStatus tarn_world_advance_with(TarnWorld* world, double time_s, const TarnTasks* tasks,
                                   TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).advance(time_s, tasks_of(tasks))); });
}

void tarn_init_live_desc(TarnLiveDesc* desc, size_t size) {
    initialise(desc, size, {.manning_n = LiveDesc{}.manning_n, .water = TARN_USUAL_WATER, .cell_m = {1, 1}});
}

void tarn_init_gate_desc(TarnGateDesc* desc, size_t size) {
    initialise(desc, size, {.opens_s = std::numeric_limits<double>::infinity()});
}

void tarn_init_ground_change(TarnGroundChange* change, size_t size) {
    initialise(change, size, {.to_m = std::numeric_limits<double>::quiet_NaN()});
}

TarnStatus tarn_world_add_live(TarnWorld* world, const TarnLiveDesc* desc, const TarnTasks* tasks,
                               uint32_t* region, TarnError* error) {
    return guarded(error, [&] {
        name(region, "region", [&] {
            const TarnLiveDesc from = read_sized(desc, tarn_init_live_desc, "desc");
            const Terrain ground{.columns = static_cast<int>(from.columns),
                                 .rows = static_cast<int>(from.rows),
                                 .cell_m = twin(from.cell_m),
                                 .origin_m = twin(from.origin_m),
                                 .paged = std::make_shared<HostHeights>(from)};
            LiveDesc to{.outline = span_of(from.outline, from.corner_count, "outline"),
                        .water = from.water != TARN_USUAL_WATER ? std::optional(from.water) : std::nullopt,
                        .ground = from.heights_m != nullptr ? &ground : nullptr};
            TARN_COPY(manning_n, edge, rain_mmph);
            return world_of(world).add_live(to, tasks_of(tasks));
        });
    });
}

TarnStatus tarn_world_remove_live(TarnWorld* world, uint32_t region, const TarnTasks* tasks,
                                  TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).remove_live(LiveId{region}, tasks_of(tasks))); });
}

TarnStatus tarn_world_add_gate(TarnWorld* world, const TarnGateDesc* desc, uint32_t* gate, TarnError* error) {
    return guarded(error, [&] {
        name(gate, "gate", [&] {
            const TarnGateDesc from = read_sized(desc, tarn_init_gate_desc, "desc");
            const bool opens = from.opens_s != std::numeric_limits<double>::infinity();
            return world_of(world).add_gate({span_of(from.points, from.point_count, "points"), from.crest_m,
                                             opens ? std::optional(from.opens_s) : std::nullopt,
                                             from.opening_s});
        });
    });
}

TarnStatus tarn_world_move_gate(TarnWorld* world, uint32_t gate, double open, double over_s,
                                TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).move_gate(GateId{gate}, open, over_s)); });
}

TarnStatus tarn_world_remove_gate(TarnWorld* world, uint32_t gate, TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).remove_gate(GateId{gate})); });
}

TarnStatus tarn_world_add_obstacle(TarnWorld* world, const TarnXz* outline, size_t corner_count, double top_m,
                                   uint32_t* obstacle, TarnError* error) {
    return guarded(error, [&] {
        name(obstacle, "obstacle", [&] {
            return world_of(world).add_obstacle({span_of(outline, corner_count, "outline"), top_m});
        });
    });
}

TarnStatus tarn_world_change_obstacle(TarnWorld* world, uint32_t obstacle, const TarnXz* outline,
                                      size_t corner_count, double top_m, TarnError* error) {
    return guarded(error, [&] {
        value_of(world_of(world).change_obstacle(ObstacleId{obstacle},
                                                 {span_of(outline, corner_count, "outline"), top_m}));
    });
}

TarnStatus tarn_world_move_obstacle(TarnWorld* world, uint32_t obstacle, TarnDVec3 by_m, TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).move_obstacle(ObstacleId{obstacle}, twin(by_m))); });
}

TarnStatus tarn_world_remove_obstacle(TarnWorld* world, uint32_t obstacle, TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).remove_obstacle(ObstacleId{obstacle})); });
}

TarnStatus tarn_world_add_spring(TarnWorld* world, TarnXz at, double discharge_m3s, uint32_t* spring,
                                 TarnError* error) {
    return guarded(error, [&] {
        name(spring, "spring", [&] { return world_of(world).add_spring({twin(at), discharge_m3s}); });
    });
}

TarnStatus tarn_world_change_spring(TarnWorld* world, uint32_t spring, double discharge_m3s,
                                    TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).change_spring(SpringId{spring}, discharge_m3s)); });
}

TarnStatus tarn_world_remove_spring(TarnWorld* world, uint32_t spring, TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).remove_spring(SpringId{spring})); });
}

TarnStatus tarn_world_change_ground(TarnWorld* world, const TarnGroundChange* change, TarnError* error) {
    return guarded(error, [&] {
        const TarnGroundChange from = read_sized(change, tarn_init_ground_change, "change");
        value_of(world_of(world).change_ground(
            {span_of(from.outline, from.corner_count, "outline"), from.by_m,
             std::isnan(from.to_m) ? std::nullopt : std::optional(from.to_m), from.fade_m}));
    });
}

TarnStatus tarn_world_change_rain(TarnWorld* world, uint32_t region, double rain_mmph, TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).change_rain(LiveId{region}, rain_mmph)); });
}

TarnStatus tarn_world_change_discharge(TarnWorld* world, size_t river, double discharge_m3s, double over_s,
                                       TarnError* error) {
    return guarded(error, [&] { value_of(world_of(world).change_discharge(river, discharge_m3s, over_s)); });
}

TarnStatus tarn_world_save_live(const TarnWorld* world, TarnLiveState** state, const void** bytes,
                                size_t* count, TarnError* error) {
    return guarded(error, [&] {
        TarnLiveState*& made = cleared(state, "state");
        const void*& first = cleared(bytes, "bytes");
        std::size_t& size = required(count, "count") = 0;
        made = new TarnLiveState{world_of(world).save_live()};
        first = made->bytes.data();
        size = made->bytes.size();
    });
}

void tarn_live_state_destroy(TarnLiveState* state) {
    delete state;
}

TarnStatus tarn_world_load_live(TarnWorld* world, const void* bytes, size_t count, const TarnTasks* tasks,
                                TarnError* error) {
    return guarded(error, [&] {
        value_of(world_of(world).load_live(span_of(static_cast<const std::byte*>(bytes), count, "bytes"),
                                           tasks_of(tasks)));
    });
}

TarnStatus tarn_world_live_checksum(const TarnWorld* world, uint64_t* checksum, TarnError* error) {
    return guarded(error, [&] { required(checksum, "checksum") = world_of(world).live_checksum(); });
}

TarnStatus tarn_world_live_report(const TarnWorld* world, TarnLiveReport* report, TarnError* error) {
    return guarded(error, [&] {
        const LiveReport from = world_of(world).live_report();
        TarnLiveReport to{.step = static_cast<double>(from.step)};
        TARN_COPY(volume_m3, cells, wet_cells, stepped_cells, bytes);
        write_sized(report, to, "report");
    });
}

TarnStatus tarn_world_sample_flood(const TarnWorld* world, const TarnXz* points, size_t count,
                                   TarnFloodSample* out, TarnError* error) {
    return guarded(error, [&] {
        value_of(world_of(world).sample_flood(span_of(points, count, "points"), span_of(out, count, "out")));
    });
}

TarnStatus tarn_snapshot_gate_count(const TarnSnapshot* snapshot, size_t* count, TarnError* error) {
    return guarded(error, [&] { required(count, "count") = snapshot_of(snapshot).gates().size(); });
}

TarnStatus tarn_snapshot_gate(const TarnSnapshot* snapshot, size_t index, TarnGate* gate, TarnError* error) {
    return guarded(error, [&] {
        const std::span<const Gate> gates = snapshot_of(snapshot).gates();
        const Gate& from = element(gates, index, "gates");
        TarnGate to{.points = array_of<TarnXz>(from.points),
                    .point_count = from.points.size(),
                    .top_m = from.top_m()};
        TARN_COPY(id, crest_m, foot_m, open);
        write_sized(gate, to, "gate");
    });
}

TarnStatus tarn_snapshot_ground_revision(const TarnSnapshot* snapshot, uint32_t* revision, TarnError* error) {
    return guarded(error, [&] {
        required(revision, "revision") = static_cast<std::uint32_t>(snapshot_of(snapshot).ground_revision());
    });
}
