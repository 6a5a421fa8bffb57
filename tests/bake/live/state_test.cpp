// Live water is the same everywhere, and can be saved.
#include "bake/live/flood.hpp"
#include "world/waves/wave_kernel.hpp"

#include <cstring>

namespace tarn::test {
namespace {

constexpr int last_step = 10'000;

/// A river runs past a reservoir into the sea.
Scene estuary(double scale) {
    Scene scene = basin({96 * scale, 64 * scale}, [&](double x, double z) {
        return 2.2 - 0.03 * x / scale + 0.02 * std::abs(z / scale - 44) + 0.3 * rough(x, z);
    });
    scene.live_regions[0] = {rectangle({8, 2}, {90 * scale, 62 * scale})};
    scene.ocean = Ocean{.tide_m = Interval{-0.5, 1}};
    scene.rivers = {{"river", {{0, 44 * scale}, {40 * scale, 46 * scale}, {84 * scale, 44 * scale}}, {6}}};
    fill(scene, {10.5, 4.5}, {30.5, 20.5}, 4);
    scene.gates = {{{{10.5, 4.5}, {30.5, 4.5}, {30.5, 20.5}, {10.5, 20.5}, {10.5, 4.5}}, 5, 2, 3}};
    return scene;
}

/// Does a little of everything, each at its step.
void play(Flood& world, int from_step, int to_step, int stride, const Tasks& tasks = {}) {
    for (int step = from_step; step < to_step; step += stride) {
        if (step == 0) {
            must(world.add_obstacle({rectangle({30, 40}, {34, 45}), 4}));
            must(world.add_spring({{50, 20}, 1.5}));
        } else if (step == 1000) {
            must(world.change_discharge(world.info().bodies.size() - 1, 25, 200));
        } else if (step == 2000) {
            must(world.change_ground({rectangle({40, 10}, {46, 50}), -0.7, {}, 3}));
        } else if (step == 4000) {
            must(world.change_level(1, 0.8, 90));
            must(world.change_rain(LiveId{1}, 40));
        } else if (step == 7000) {
            must(world.move_obstacle(ObstacleId{1}, {9, 0, 1}));
        }
        world.run_to(static_cast<double>(step + stride) / live_steps_a_second, tasks);
    }
}

const std::vector<std::byte>& small_world() {
    static const std::vector<std::byte> bytes = must(bake(estuary(1)));
    return bytes;
}

// After a deliberate change to the solver or the bake, copy the new value here.
constexpr std::uint64_t pinned = 1612200859331567890U;

TEST(LiveState, IsTheSameOnEveryVectorTargetAndPlatform) {
    for (const std::string_view target : vector_targets()) {
        use_vector_target(target);
        Flood world(small_world());
        play(world, 0, last_step, 1000);
        EXPECT_EQ(world.live_checksum(), pinned) << target;
        EXPECT_EQ(world.live_report().step, last_step);
        EXPECT_GT(world.live_report().stepped_cells, 2000);
    }
    use_vector_target({});
}

TEST(LiveState, IsTheSameAtAnyFrameRate) {
    Flood world(small_world());
    play(world, 0, last_step, 25);
    EXPECT_EQ(world.live_checksum(), pinned);
}

TEST(LiveState, IsTheSameAfterLoadingHalfWay) {
    Flood server(small_world());
    play(server, 0, last_step / 2, 1000);
    Flood client(small_world());
    client.run_to(7);
    EXPECT_NE(client.live_checksum(), server.live_checksum());
    must(client.load_live(server.save_live()));
    EXPECT_EQ(client.live_checksum(), server.live_checksum());
    EXPECT_EQ(client.at(50, 44).level_m, server.at(50, 44).level_m);
    EXPECT_EQ(client.at(95, 44).level_m, server.at(95, 44).level_m) << "the tide";
    play(client, last_step / 2, last_step, 1000);
    EXPECT_EQ(client.live_checksum(), pinned);
    play(server, last_step / 2, last_step, 1000);
    EXPECT_TRUE(client.save_live() == server.save_live()) << "with all that the checksum leaves out";
}

TEST(LiveState, IsTheSameOnAnyThreads) {
    Scene scene = estuary(2.3);
    scene.live_regions[0].rain_mmph = 900;
    const std::vector<std::byte> bytes = must(bake(scene));
    Flood alone(bytes);
    Flood shared(bytes);
    std::size_t most_jobs = 0;
    const Tasks three = on_threads(3);
    const Tasks counted{[&](std::size_t count, const std::function<void(std::size_t)>& job) {
        most_jobs += count > 3 ? 1 : 0;
        three.parallel_for(count, job);
    }};
    play(alone, 0, last_step, 1000);
    play(shared, 0, last_step, 1000, counted);
    EXPECT_GT(most_jobs, last_step / 4) << "steps were shared out";
    EXPECT_EQ(shared.live_checksum(), alone.live_checksum());
}

TEST(LiveState, Version1Loads) {
    Scene scene = basin({12, 4}, [](double, double) { return 0; });
    dam_up(scene, 5.5, 1, 0.5);
    Flood world(scene);
    const double volume_m3 = world.volume_m3();
    const std::string saved = read_file(TARN_SOURCE_DIR "/tests/bake/live/version-1.live");
    must(world.load_live(std::as_bytes(std::span(saved))));
    EXPECT_EQ(world.live_report().step, 60);
    EXPECT_EQ(world.snapshot().gates()[0].open, 1);
    world.run_to(10);
    EXPECT_NEAR(world.volume_m3(), volume_m3 + 10 * 0.5, 1e-3) << "with its spring";
    EXPECT_FALSE(world.at(8, 1).wet()) << "and its obstacle";
}

TEST(LiveState, AStateFromBeforeAnyRegionLeavesNoTrace) {
    Scene scene = estuary(1);
    scene.live_regions.clear();
    scene.gates.clear();
    Flood server(scene);
    Flood client(scene);
    must(client.load_live(server.save_live()));
    for (Flood* world : {&server, &client}) {
        must(world->add_live({.outline = rectangle({8, 30}, {60, 60}), .ground = &scene.terrain}));
        world->run_to(2);
    }
    EXPECT_TRUE(client.save_live() == server.save_live());
}

TEST(LiveState, ADriftedClientIsFound) {
    Flood one(small_world());
    Flood other(small_world());
    const SpringId spring = must(one.add_spring({{50, 44}, 1e-3}));
    must(other.remove_spring(must(other.add_spring({{50, 44}, 1e-3}))));
    one.run_to(0.1);
    must(one.remove_spring(spring));
    other.run_to(0.1);
    EXPECT_NE(one.live_checksum(), other.live_checksum());
}

TEST(LiveState, WhatIsDamagedOrForeignIsRefusedAndChangesNothing) {
    Flood world(small_world());
    world.run_to(4);
    const std::vector<std::byte> good = world.save_live();
    world.run_to(5);
    const std::uint64_t before = world.live_checksum();
    for (std::size_t at = 0; at < good.size(); at += 1 + at / 8) {
        std::vector<std::byte> bad = good;
        bad[at] ^= std::byte{0x10};
        EXPECT_FALSE(world.load_live(bad)) << at;
        EXPECT_FALSE(world.load_live(std::span(good).first(at))) << at;
    }
    std::vector<std::byte> newer = good;
    newer[8] = std::byte{2};
    EXPECT_TRUE(error_text(world.load_live(newer)).find("has version 2") != std::string::npos);
    Scene changed = estuary(1);
    changed.lakes[0].level_m = 3.5;
    EXPECT_TRUE(error_text(world.load_live(Flood(changed).save_live())).find("another world") !=
                std::string::npos);
    changed = estuary(1);
    changed.dressing.props = {{.place = {50, 8}, .size_m = 3}};
    EXPECT_FALSE(world.load_live(Flood(changed).save_live())) << "a boulder on dry land";
    EXPECT_EQ(world.live_checksum(), before);
}

} // namespace
} // namespace tarn::test
