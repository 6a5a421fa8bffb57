#include "world/asking.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace tarn::test {
namespace {

/// A reader that counts, and fails on demand.
struct Disk {
    Bytes file;
    std::vector<std::uint64_t> offsets{};
    std::function<bool()> works = [] { return true; };

    WorldReader reader() {
        return {file.size(),
                [this](std::uint64_t offset, std::span<std::byte> bytes) {
                    offsets.push_back(offset);
                    std::copy_n(&file[offset], bytes.size(), bytes.begin());
                    return works();
                },
                "disk"};
    }
};

void on_two_threads(std::size_t count, const std::function<void(std::size_t)>& job) {
    const auto every_other = [&](std::size_t first) {
        for (std::size_t at = first; at < count; at += 2) {
            job(at);
        }
    };
    const std::jthread other(every_other, 1);
    every_other(0);
}

StreamReport stream_to(World& world, std::vector<Interest> interests, std::size_t tiles = 100,
                       std::size_t most_loads = 100) {
    return must(world.stream({interests, tiles * sizeof(Tile), most_loads}));
}

TEST(Streaming, AnswersFromTheOverviewUntilTheTileComesAndSaysSo) {
    World world = opened(brook::file());
    const DVec3 river{35, 0, 33};
    const DVec3 bank{35, 0, 45};
    EXPECT_EQ(still_at(world, river).status, SampleStatus::wet_from_overview);
    EXPECT_NEAR(still_at(world, river).level_m, brook::river_level_m(35), 1e-5);
    EXPECT_EQ(still_at(world, bank).status, SampleStatus::not_loaded);
    EXPECT_EQ(stream_to(world, {{{35, 33}, 0}}).loaded, 1);
    EXPECT_EQ(still_at(world, river).status, SampleStatus::wet);
    EXPECT_EQ(still_at(world, bank).status, SampleStatus::dry);
    EXPECT_EQ(stream_to(world, {}).evicted, 1);
    EXPECT_EQ(still_at(world, river).status, SampleStatus::wet_from_overview);
}

TEST(Streaming, ATightBudgetGoesToTheTilesUnderEachInterest) {
    World world = opened(brook::file());
    stream_to(world, {{{10, 32}, 500}}, 2);
    const StreamReport report = stream_to(world, {{{60, 32}, 500}, {{170, 32}, 500}}, 2);
    EXPECT_EQ(report.over_budget, world.info().tile_count - 2);
    EXPECT_EQ(world.memory().tile_bytes, 2 * sizeof(Tile));
    EXPECT_EQ(still_at(world, {60, 0, 32}).status, SampleStatus::wet);
    EXPECT_EQ(still_at(world, {170, 0, 32}).status, SampleStatus::wet);
}

TEST(Streaming, TilesThatAnOldSnapshotHoldsCountAgainstTheBudget) {
    World world = opened(brook::file());
    stream_to(world, {{{10, 32}, 0}}, 1);
    std::optional<Snapshot> old = world.snapshot();
    EXPECT_EQ(stream_to(world, {{{170, 32}, 0}}, 1).over_budget, 1);
    EXPECT_EQ(old->loaded_tile_count(), 1);
    old.reset();
    EXPECT_EQ(stream_to(world, {{{170, 32}, 0}}, 1).loaded, 1);
}

TEST(Streaming, LoadsAFewTilesACallAndDoesNotDitherAtAnEdge) {
    World world = opened(brook::file());
    for (std::size_t left = world.info().tile_count; left-- > 0;) {
        EXPECT_EQ(stream_to(world, {{{0, 0}, 1e9}}, 100, 1).pending, left);
    }
    stream_to(world, {{{63, 10}, 0}});
    stream_to(world, {{{65, 10}, 0}});
    const Snapshot before = world.snapshot();
    stream_to(world, {{{63, 10}, 0}});
    EXPECT_EQ(&before.state(), &world.snapshot().state());
}

TEST(Streaming, AFailedReadIsTriedAgainAtGrowingIntervals) {
    Disk disk{brook::file()};
    World world = must(World::open(disk.reader()));
    disk.works = []() -> bool { throw std::runtime_error("ejected"); };
    std::vector<int> tries;
    for (int call = 0; call < 20; ++call) {
        disk.offsets.clear();
        EXPECT_EQ(stream_to(world, {{{70, 32}, 0}}).unavailable, 1);
        tries.insert(tries.end(), disk.offsets.size(), call);
    }
    EXPECT_THAT(tries, testing::ElementsAre(0, 1, 3, 7, 15));
    EXPECT_EQ(world.unavailable_tiles().at(0).lowest.x, 64);
    EXPECT_THAT(world.unavailable_tiles().at(0).error.text(), HasSubstr("disk: cannot be read at byte"));
    EXPECT_THAT(error_text(world.load_all()), HasSubstr("cannot be read"));

    disk.works = [] { return true; };
    for (int call = 20; call <= 31; ++call) {
        EXPECT_EQ(stream_to(world, {{{70, 32}, 0}}).loaded, call == 31 ? 1 : 0);
    }
    EXPECT_TRUE(world.unavailable_tiles().empty());
}

TEST(Streaming, RefusesBadArgumentsAndIgnoresInterestsThatAreNowhere) {
    World world = opened(brook::file());
    const Interest bad{{0, 0}, NAN};
    EXPECT_THAT(error_text(world.stream({.interests = {&bad, 1}})), HasSubstr("radius_m"));
    EXPECT_THAT(error_text(world.stream({.most_loads = 0})), HasSubstr("most_loads"));
    EXPECT_EQ(stream_to(world, {{{NAN, 0}, 100}, {{1e300, 0}, 100}}).loaded, 0);
}

TEST(Threads, QueriesAndChangesDoNotWaitForTheReader) {
    Disk disk{brook::file()};
    World world = must(World::open(disk.reader()));
    std::promise<void> reading;
    std::promise<void> may_finish;
    disk.works = [&] {
        reading.set_value();
        may_finish.get_future().wait();
        return true;
    };
    std::jthread streamer([&] { stream_to(world, {{{170, 32}, 0}}); });
    reading.get_future().wait();
    must(world.change_level(brook::lake, 10.5));
    EXPECT_EQ(still_at(world, {170, 0, 32}).status, SampleStatus::wet_from_overview);
    may_finish.set_value();
    streamer.join();
    EXPECT_EQ(still_at(world, {170, 0, 32}).status, SampleStatus::wet);
    EXPECT_EQ(still_at(world, {170, 0, 32}).level_m, 10.5);
}

TEST(Threads, AnswersStayRightWhileTilesAndPoolsChange) {
    const std::vector<DVec3> points = scattered(100, {0, 0}, {200, 64});
    const std::vector<SurfaceSample> coarse = surface_at(opened(brook::file()), 3, points);
    const std::vector<SurfaceSample> fine = surface_at(loaded(brook::file()), 3, points);
    World world = must(World::open_bytes(brook::file(), {on_two_threads}));
    std::atomic<int> rounds = 0;
    std::atomic<int> wrong = 0;
    const auto query = [&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); ++rounds) {
            const std::vector<SurfaceSample> samples = surface_at(world, 3, points);
            for (std::size_t at = 0; at < points.size(); ++at) {
                const auto& expected = samples[at].status > SampleStatus::wet ? coarse : fine;
                wrong += hash_of({&samples[at], 1}) != hash_of({&expected[at], 1}) ? 1 : 0;
            }
        }
    };
    const auto edit = [&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            must(world.remove_pool(
                must(world.add_pool({.outline = rectangle({0, 0}, {50, 50}), .level_m = 90}))));
        }
    };
    {
        const std::array threads{std::jthread(query), std::jthread(query), std::jthread(query),
                                 std::jthread(edit)};
        for (int step = 0; step < 60 || rounds < 60; ++step) {
            const Interest interest{{200 * hash_unit(1, step), 32}, 40};
            must(world.stream({{&interest, 1}, 4 * sizeof(Tile)}, {on_two_threads}));
            EXPECT_LE(world.memory().tile_bytes, 4 * sizeof(Tile));
        }
    }
    EXPECT_EQ(wrong, 0);
}

TEST(LargeWorld, TwentyKilometresAreCrossedInside64MiBWithTheOverviewCounted) {
    constexpr std::size_t budget = std::size_t{64} << 20U;
    Disk disk{isles::file(20'000)};
    World world = must(World::open(disk.reader()));
    EXPECT_EQ(disk.offsets.size(), 2 + 2 * world.info().sector_count); // the header, the index, and no tile
    ASSERT_GT(world.info().tile_count * sizeof(Tile), 10 * budget);
    ASSERT_LT(world.memory().resident_bytes, std::size_t{56} << 20U); // 16 of them are its shelter

    std::size_t peak = 0;
    double worst_jump_m = 0;
    for (int frame = 0; frame < 2800; ++frame) { // the diagonal at 100 m/s, streaming ten times a second
        const double along_m = frame * 10 / std::sqrt(2.0);
        const Interest interest{{along_m, along_m}, 2200};
        const Snapshot before = world.snapshot();
        const StreamReport report =
            must(world.stream({{&interest, 1}, budget - world.memory().resident_bytes, 8}));
        peak = std::max(peak, world.memory().tile_bytes + world.memory().resident_bytes);
        ASSERT_LE(still_at(world, {along_m + 100, 0, along_m + 100}).status,
                  frame < 10 ? SampleStatus::not_loaded : SampleStatus::wet);
        if (report.loaded > 0 && frame % 8 == 0) {
            const auto points = scattered(4000, {along_m - 1500, along_m - 1500}, {3000, 3000});
            std::vector<SurfaceSample> old(points.size());
            must(sample_surface(before, 0, points, old));
            for (std::size_t at = 0; const SurfaceSample& now : surface_at(world, 0, points)) {
                const SurfaceSample& was = old[at++];
                worst_jump_m = std::max(worst_jump_m,
                                        now.wet() && was.wet() ? std::abs(now.surface_m - was.surface_m) : 0);
            }
        }
    }
    EXPECT_LE(peak, budget);
    EXPECT_GT(peak, budget - sizeof(Tile)); // the budget was what held it back
    EXPECT_LT(worst_jump_m, 0.007);
    RecordProperty("resident_bytes", std::to_string(world.memory().resident_bytes));
    RecordProperty("worst_jump_m", std::to_string(worst_jump_m));
}

} // namespace
} // namespace tarn::test
