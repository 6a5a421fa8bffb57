// Live water through tarn.h, against the same calls in C++.
#include "bake/live/flood.hpp"

#include <tarn/tarn.h>

#include <array>

namespace tarn::test {
namespace {

TEST(CLive, DoesWhatTheCppDoes) {
    Scene scene = basin({64, 32}, [](double x, double z) { return rough(x, z) - 0.02 * x; });
    scene.live_regions[0].outline = rectangle({0, 0}, {40, 32});
    scene.rivers = {{"river", {{0, 28}, {64, 28}}, {4}, {}, 1}};
    const std::vector<std::byte> file = must(bake(scene));
    Flood expected(file);
    TarnError error{};
    const auto ok = [&](TarnStatus status) { ASSERT_EQ(status, TARN_OK) << error.message; };
    TarnWorld* world = nullptr;
    ok(tarn_world_open_bytes(file.data(), file.size(), nullptr, &world, &error));
    const auto expect_same_at = [&](double time_s) {
        expected.run_to(time_s);
        ok(tarn_world_advance_with(world, time_s, nullptr, &error));
        std::uint64_t checksum = 0;
        ok(tarn_world_live_checksum(world, &checksum, &error));
        EXPECT_EQ(checksum, expected.live_checksum()) << time_s;
    };

    const std::array<TarnXz, 4> east{{{40, 0}, {64, 0}, {64, 32}, {40, 32}}};
    TarnLiveDesc region;
    tarn_init_live_desc(&region, sizeof region);
    region.outline = east.data();
    region.corner_count = east.size();
    region.edge = TARN_EDGE_OPEN;
    std::uint32_t id = 0;
    ok(tarn_world_add_live(world, &region, nullptr, &id, &error));
    EXPECT_EQ(LiveId{id},
              must(expected.add_live({.outline = rectangle({40, 0}, {64, 32}), .edge = LiveEdge::open})));
    ok(tarn_world_change_rain(world, id, 80, &error));
    must(expected.change_rain(LiveId{id}, 80));

    const std::array<TarnXz, 4> box{{{20, 4}, {26, 4}, {26, 12}, {20, 12}}};
    const std::vector<Xz> outline = rectangle({20, 4}, {26, 12});
    TarnGateDesc gate;
    tarn_init_gate_desc(&gate, sizeof gate);
    gate.points = box.data();
    gate.point_count = box.size();
    gate.crest_m = 2;
    ok(tarn_world_add_gate(world, &gate, &id, &error));
    must(expected.add_gate({outline, 2}));
    ok(tarn_world_add_spring(world, {23, 8}, 2, &id, &error));
    must(expected.add_spring({{23, 8}, 2}));
    ok(tarn_world_add_obstacle(world, box.data(), 3, 1, &id, &error));
    must(expected.add_obstacle({std::span(outline).first(3), 1}));
    expect_same_at(5);

    TarnGroundChange dig;
    tarn_init_ground_change(&dig, sizeof dig);
    dig.outline = box.data();
    dig.corner_count = box.size();
    dig.by_m = -1;
    ok(tarn_world_change_ground(world, &dig, &error));
    must(expected.change_ground({outline, -1}));
    ok(tarn_world_move_gate(world, 1, 1, 4, &error));
    must(expected.move_gate(GateId{1}, 1, 4));
    ok(tarn_world_move_obstacle(world, 1, {8, 0, 2}, &error));
    must(expected.move_obstacle(ObstacleId{1}, {8, 0, 2}));
    ok(tarn_world_change_discharge(world, 0, 6, 2, &error));
    must(expected.change_discharge(0, 6, 2));
    expect_same_at(6);

    TarnSnapshot* snapshot = nullptr;
    ok(tarn_snapshot_create(world, &snapshot, &error));
    TarnGate shown{sizeof shown};
    ok(tarn_snapshot_gate(snapshot, 0, &shown, &error));
    EXPECT_EQ(shown.top_m, expected.snapshot().gates()[0].top_m());
    EXPECT_EQ(shown.points[2].z, 12);
    EXPECT_EQ(tarn_snapshot_gate(snapshot, 1, &shown, &error), TARN_ERROR_ARGUMENT);
    tarn_snapshot_destroy(snapshot);

    TarnLiveState* state = nullptr;
    const void* bytes = nullptr;
    std::size_t count = 0;
    ok(tarn_world_save_live(world, &state, &bytes, &count, &error));
    ok(tarn_world_remove_spring(world, 1, &error));
    EXPECT_NE(tarn_world_load_live(world, bytes, count - 1, nullptr, &error), TARN_OK);
    ok(tarn_world_load_live(world, bytes, count, nullptr, &error));
    tarn_live_state_destroy(state);
    expect_same_at(9);

    TarnLiveReport report{sizeof report};
    ok(tarn_world_live_report(world, &report, &error));
    EXPECT_EQ(report.volume_m3, expected.volume_m3());
    const TarnXz place{21, 10};
    TarnFloodSample flood{};
    ok(tarn_world_sample_flood(world, &place, 1, &flood, &error));
    EXPECT_EQ(flood.arrival_s, expected.flood({21, 10}).arrival_s);
    tarn_world_destroy(world);
}

} // namespace
} // namespace tarn::test
