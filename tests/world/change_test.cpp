#include "world/asking.hpp"
#include "world/drawing.hpp"

namespace tarn::test {
namespace {

TEST(Pools, TheQuerysHeightChoosesAmongLayers) {
    World world = loaded(brook::file());
    const auto outline = rectangle({30, 20}, {34, 44});
    const PoolId aqueduct = must(world.add_pool({.outline = outline, .level_m = 20, .flow_mps = {0, 2}}));
    const PoolId cellar = must(world.add_pool({.outline = outline, .level_m = 5, .depth_m = 2, .water = 1}));
    const auto pool_at = [&](double y) { return still_at(world, {31, y, 32}).pool; };
    EXPECT_EQ(pool_at(topmost), aqueduct);
    EXPECT_EQ(pool_at(19), aqueduct);
    EXPECT_EQ(pool_at(18.9), PoolId::none);
    EXPECT_EQ(pool_at(12), PoolId::none);
    EXPECT_EQ(pool_at(8), cellar);
    EXPECT_EQ(pool_at(3), cellar);
    EXPECT_EQ(pool_at(2.9), PoolId::none);
    EXPECT_FALSE(still_at(world, {31, 2.9, 21}).wet());
    const SurfaceSample top = still_at(world, {31, 30, 32});
    EXPECT_EQ(std::tuple(top.level_m, top.depth_m, top.shore_m, top.flow_mps.z, top.body),
              std::tuple(20, 1, 1, 2, no_body));
}

TEST(Pools, MoveChangeAndLeaveWhileOldSnapshotsStay) {
    World world = opened(brook::file());
    const PoolId pool = must(world.add_pool({.outline = rectangle({-900, 0}, {-890, 10}), .level_m = 3}));
    const Snapshot first = world.snapshot();
    must(world.move_pool(pool, {100'000, 1, 0}));
    EXPECT_FALSE(still_at(world, {-895, 9, 5}).wet());
    EXPECT_EQ(still_at(world, {99'105, 9, 5}).level_m, 4);
    EXPECT_THAT(error_text(world.move_pool(pool, {0, NAN, 0})), HasSubstr("by_m"));
    EXPECT_EQ(still_at(world, {99'105, 9, 5}).level_m, 4);
    must(world.change_pool(pool, {.outline = rectangle({0, 100}, {9, 109}), .level_m = 7}));
    EXPECT_EQ(still_at(world, {5, 9, 105}).pool, pool);
    must(world.remove_pool(pool));
    EXPECT_FALSE(still_at(world, {5, 9, 105}).wet());
    EXPECT_NE(must(world.add_pool({.outline = rectangle({0, 0}, {1, 1})})), pool);
    EXPECT_THAT(error_text(world.remove_pool(pool)), HasSubstr("names no pool"));
    EXPECT_THAT(error_text(world.remove_pool(PoolId::none)), HasSubstr("names no pool"));

    const DVec3 point{-895, 9, 5};
    SurfaceSample sample;
    must(sample_still_water(first, {&point, 1}, {&sample, 1}));
    EXPECT_EQ(sample.level_m, 3);
}

TEST(Pools, TheQuadtreeFindsWhatASearchOfAllWould) {
    World world = opened(brook::file());
    struct Diamond {
        DVec3 middle;
        double radius_m;
    };
    std::vector<Diamond> diamonds;
    for (int at = 0; DVec3 middle : scattered(300, {-3000, 200}, {2000, 2000})) {
        middle.y = ++at;
        middle.x += at % 50 == 0 ? 5e8 : 0;
        const double r = 1 + 150 * std::pow(hash_unit(3, at), 3);
        const std::array<Xz, 4> outline{{{middle.x - r, middle.z},
                                         {middle.x, middle.z - r},
                                         {middle.x + r, middle.z},
                                         {middle.x, middle.z + r}}};
        must(world.add_pool({.outline = outline, .level_m = middle.y}));
        diamonds.push_back({middle, r});
    }
    std::vector<DVec3> points = scattered(5000, {-3200, 100}, {2400, 2300}, 200.5);
    for (const Diamond& diamond : diamonds) {
        points.push_back(diamond.middle);
    }
    for (const DVec3 point : points) {
        double expected_m = 0;
        for (const auto& [middle, radius_m] : diamonds) {
            if (std::abs(point.x - middle.x) + std::abs(point.z - middle.z) < radius_m &&
                middle.y - 1 <= point.y) {
                expected_m = middle.y;
            }
        }
        ASSERT_EQ(still_at(world, point).level_m, expected_m);
    }
}

TEST(Pools, BadOnesAreRefusedByField) {
    World world = opened(brook::file());
    const auto good = rectangle({0, 0}, {4, 4});
    const auto refusal = [&](const PoolDesc& desc) { return error_text(world.add_pool(desc)); };
    EXPECT_THAT(refusal({}), HasSubstr("either an outline or triangles"));
    EXPECT_THAT(refusal({.outline = rectangle({0, 0}, {4, 0})}), HasSubstr("no area"));
    EXPECT_THAT(refusal({.outline = rectangle({0, 0}, {NAN, 4})}), HasSubstr("outline"));
    EXPECT_THAT(refusal({.outline = rectangle({0, 0}, {1e5, 4})}), HasSubstr("bake it as a lake"));
    EXPECT_THAT(refusal({.outline = good, .level_m = INFINITY}), HasSubstr("level_m"));
    EXPECT_THAT(refusal({.outline = good, .depth_m = 0}), HasSubstr("depth_m"));
    EXPECT_THAT(refusal({.outline = good, .flow_mps = {NAN, 0}}), HasSubstr("flow_mps"));
    EXPECT_THAT(refusal({.outline = good, .water = 2}), HasSubstr("has 2 waters"));
}

TEST(Levels, ALakeClimbsItsBanksAndBacksUpItsRiver) {
    World world = loaded(brook::file());
    must(world.change_level(brook::lake, 10.25));
    EXPECT_EQ(still_at(world, {160, 0, 32}).depth_m, 4.25);
    EXPECT_NEAR(still_at(world, {192.9, 0, 32}).shore_m, 0.1, 1e-3); // the banks rise 1 in 4
    EXPECT_FALSE(still_at(world, {193.1, 0, 32}).wet());
    for (double x = 70; x < 140; x += 0.5) {
        ASSERT_NEAR(still_at(world, {x, 0, 32}).level_m, std::max(brook::river_level_m(x), 10.25), 0.002)
            << x;
    }
    must(world.change_level(brook::lake, 9));
    EXPECT_TRUE(still_at(world, {187.9, 0, 32}).wet());
    EXPECT_FALSE(still_at(world, {188.1, 0, 32}).wet());
    EXPECT_EQ(still_at(world, {96, 0, 32}).level_m, brook::river_level_m(96));

    must(world.change_level(brook::lake, brook::lake_level_m));
    const auto points = scattered(500, {0, 0}, {200, 64});
    EXPECT_EQ(hash_of(surface_at(world, 1, points)), hash_of(surface_at(loaded(brook::file()), 1, points)));
    EXPECT_THAT(error_text(world.change_level(brook::river, 11)), HasSubstr("not a lake or the sea"));
    EXPECT_THAT(error_text(world.change_level(brook::lake, NAN)), HasSubstr("level_m"));
    EXPECT_THAT(error_text(world.change_level(brook::lake, 11, -1)), HasSubstr("over_s"));
}

TEST(Levels, APitBehindTheBankStaysDry) {
    World world = loaded(write_world(brook::index(), [](glm::dvec2 place) {
        Texel texel = brook::texel(place);
        texel.bed_m = place.x > 200 ? 0 : texel.bed_m;
        return texel;
    }));
    must(world.change_level(brook::lake, 11));
    EXPECT_TRUE(still_at(world, {195, 0, 32}).wet());
    EXPECT_FALSE(still_at(world, {203, 0, 32}).wet());
}

TEST(Levels, TheTideEasesInEverywhereAndReachesTilesThatComeLater) {
    World world = opened(isles::file(1024));
    must(world.advance(100));
    must(world.change_level(0, 0.5, 60));
    EXPECT_EQ(still_at(world, {-5000, 0, 0}).level_m, 0);
    must(world.advance(130));
    must(world.load_all());
    for (const DVec3 point : {DVec3{-5000, 0, 0}, {100, 0, 100}, {526, 0, 1000}}) {
        EXPECT_EQ(still_at(world, point).level_m, 0.25);
    }
    must(world.change_level(0, -1, 10)); // it turns from where it is
    EXPECT_EQ(still_at(world, {100, 0, 100}).level_m, 0.25);
    must(world.advance(1000));
    EXPECT_EQ(still_at(world, {100, 0, 100}).level_m, -1);
}

/// The largest change of height that one 60th of a second of the changes makes, with the waves' clock
/// stopped.
double largest_step_m(World& world, double from_s, double to_s) {
    const auto points = scattered(64, {-400, -400}, {300, 300});
    auto before = surface_at(world, 5000, points);
    double largest_m = 0;
    for (int frame = 1; frame <= 60 * (to_s - from_s); ++frame) {
        must(world.advance(from_s + frame / 60.0));
        auto now = surface_at(world, 5000, points);
        for (std::size_t at = 0; at < points.size(); ++at) {
            largest_m = std::max(largest_m, std::abs(now[at].surface_m - before[at].surface_m));
        }
        before = std::move(now);
    }
    return largest_m;
}

TEST(Wind, ChangesWithoutAJumpEvenWhenInterruptedAndEndsAsIfBaked) {
    World world = opened(isles::file(512, 5));
    const auto points = scattered(200, {-400, -400}, {300, 300});
    must(world.change_wind(12, 90, 20));
    EXPECT_LT(largest_step_m(world, 0, 8), 0.02); // of waves a metre high
    const std::uint64_t midway = hash_of(surface_at(world, 8, points));
    must(world.change_wind(10, 270, 20));
    EXPECT_EQ(hash_of(surface_at(world, 8, points)), midway);
    EXPECT_LT(largest_step_m(world, 8, 29), 0.02);
    EXPECT_EQ(hash_of(surface_at(world, 29, points)),
              hash_of(surface_at(opened(isles::file(512, 10)), 29, points)));
}

TEST(Wind, TooManyChangesAtOnceAreRefused) {
    World world = opened(brook::file());
    for (int change = 0; change < 8; ++change) {
        must(world.change_wind(10 + change, 0, 100 + change));
    }
    EXPECT_THAT(error_text(world.change_wind(3, 0, 5)), HasSubstr("wait for one to end"));
    must(world.change_wind(3, 0));
    must(world.change_wind(4, 0, 5));
    EXPECT_THAT(error_text(world.change_wind(-1, 0)), HasSubstr("speed_mps"));
}

TEST(Waters, ARunningSeaGoesFlatSmoothly) {
    World world = opened(isles::file(1024, 10));
    WaterType oil = water_named("oil", 0);
    oil.absorption_per_m.x = 0.75;
    must(world.change_water(0, oil, 10));
    EXPECT_LT(largest_step_m(world, 0, 5), 0.02);
    EXPECT_EQ(world.snapshot().waters()[0].absorption_per_m.x, 0.5);
    must(world.advance(10));
    for (const SurfaceSample& sample : surface_at(world, 10, scattered(2000, {-100, 900}, {700, 100}))) {
        ASSERT_NEAR(sample.surface_m, 0, 0.001);
    }
    oil.look.scale = 0;
    EXPECT_THAT(error_text(world.change_water(0, oil)), HasSubstr("scale above 0"));
    EXPECT_THAT(error_text(world.change_water(1, oil)), HasSubstr("has 1 waters"));
}

TEST(Waters, OneAddedAtRunTimeFillsAPool) {
    World world = loaded(brook::file());
    const Snapshot before = world.snapshot();
    const auto outline = rectangle({10, 80}, {50, 120});
    PoolDesc pool{.outline = outline, .level_m = 21, .water = 2};
    EXPECT_THAT(error_text(world.add_pool(pool)), HasSubstr("has 2 waters"));
    const auto on_the_lake = scattered(100, {140, 10}, {40, 40});
    const std::uint64_t waves = hash_of(surface_at(world, 3, on_the_lake));

    EXPECT_EQ(must(world.add_water(water_named("oil", 0))), 2);
    must(world.change_pool(must(world.add_pool(pool)), pool));
    const SurfaceSample oil = surface_at(world, 3, {30, 21, 100});
    EXPECT_TRUE(world.snapshot().waters()[oil.water].name == "oil" && oil.surface_m == 21);
    EXPECT_EQ(hash_of(surface_at(world, 3, on_the_lake)), waves);
    EXPECT_EQ(before.waters().size(), 2);
    must(world.change_water(2, water_named("oil", 1)));
    EXPECT_NE(surface_at(world, 3, {30, 21, 100}).surface_m, 21);

    EXPECT_THAT(error_text(world.add_water(water_named("sunken", -1))), HasSubstr("not negative"));
    for (std::size_t count = 3; count < most_waters; ++count) {
        must(world.add_water({}));
    }
    EXPECT_THAT(error_text(world.add_water({})), HasSubstr("2048 waters, which is the most"));
}

TEST(Waters, ANewSpeedAndScaleComeWithoutAJump) {
    World world = opened(isles::file(512, 8));
    WaterType type = water_named("slow");
    type.look.speed = 0.5;
    type.look.scale = 1.5;
    must(world.change_water(0, type, 20));
    EXPECT_LT(largest_step_m(world, 0, 20), 0.02);
    EXPECT_EQ(world.snapshot().waters()[0].look, type.look);
}

TEST(Changes, SteppingAndJumpingToATimeGiveTheSameBits) {
    const auto points = scattered(500, {-100, 900}, {700, 100});
    const auto reached_in = [&](int steps) {
        World world = loaded(isles::file(1024));
        must(world.change_wind(14, 30, 900));
        must(world.change_level(0, 0.7, 200));
        must(world.change_water(0, water_named("calm", 0.5), 1000));
        for (int step = 1; step <= steps; ++step) {
            must(world.advance(600.0 * step / steps));
            surface_at(world, 600.0 * step / steps, points[0]);
        }
        return hash_of(surface_at(world, 600, points));
    };
    EXPECT_EQ(reached_in(6000), reached_in(1));
}

/// The highest level that the page table leads to at a whole cell, if it is wet there.
std::optional<float> drawn_level(const Drawing& drawing, glm::ivec2 cell) {
    const Resident& resident = *drawing.snapshot().state().resident;
    const std::size_t sector =
        drawing.grid()[cell.y / sector_cells * resident.grid_size.column + cell.x / sector_cells];
    const glm::ivec2 square = cell % sector_cells / tile_cells;
    std::optional<float> highest;
    for (const std::size_t layer : {0, 1}) {
        const auto pages =
            drawing.pages().subspan((2 * sector + layer) * Drawing::layer_pages, Drawing::layer_pages);
        const std::int32_t number = pages[square.y * sector_tiles + square.x];
        const auto tile = std::make_unique<Tile>();
        *tile = Tile(drawing.texels_of(drawing.tiles()[number == absent ? pages.back() : number], *tile));
        const glm::ivec2 at = number == absent ? cell % sector_cells / sector_tiles : cell % tile_cells;
        FieldSample field{tile->at(at.x, at.y)};
        if (layer == 0) { // as the shaders do
            drawing.snapshot().state().levels->apply(field.texel);
        }
        if (field.wet()) {
            highest = std::max(highest, std::optional(field.texel.level_m));
        }
    }
    return highest;
}

bool mesh_covers(const Drawing& drawing, glm::dvec2 place, float level_m) {
    std::vector<Triangle> mesh;
    for (std::size_t sector = 0; sector < drawing.sector_count(); ++sector) {
        for (const MeshPiece& piece : drawing.mesh_of(sector)) {
            for (Triangle triangle : piece.triangles) {
                triangle[0].level_m = triangle[1].level_m = triangle[2].level_m =
                    piece.body != no_body ? drawing.level_of(piece.body) : triangle[0].level_m;
                mesh.push_back(triangle);
            }
        }
    }
    return std::ranges::any_of(mesh, [&](const Triangle& triangle) {
        return std::ranges::all_of(std::array{0, 1, 2}, [&](int edge) {
            const MeshVertex a = triangle[edge];
            const MeshVertex b = triangle[(edge + 1) % 3];
            return a.level_m == level_m &&
                   (b.column - a.column) * (place.y - a.row) <= (b.row - a.row) * (place.x - a.column);
        });
    });
}

TEST(Drawing, HoldsChangedLevelsAndPoolsWhereQueriesFindThem) {
    FileIndex index = brook::index();
    World world = loaded(write_world(index, brook::texel));
    EXPECT_TRUE(mesh_covers(Drawing(world.snapshot()), {160, 30}, 10));
    must(world.change_level(brook::lake, 11));
    must(world.add_pool({.outline = rectangle({300, 300}, {330, 310}), .level_m = 25}));
    must(world.add_pool({.outline = rectangle({150, 10}, {170, 20}), .level_m = 2}));
    const Drawing drawing(world.snapshot());
    for (const glm::ivec2 cell : {glm::ivec2{160, 32},
                                  {192, 32},
                                  {200, 32},
                                  {120, 32},
                                  {100, 32},
                                  {160, 15},
                                  {321, 305},
                                  {331, 305}}) {
        const SurfaceSample asked = still_at(world, {1.0 * cell.x, topmost, 1.0 * cell.y});
        EXPECT_EQ(drawn_level(drawing, cell),
                  asked.wet() ? std::optional<float>(asked.level_m) : std::nullopt)
            << cell.x;
    }
    EXPECT_FALSE(mesh_covers(drawing, {160, 30}, 10));
    EXPECT_TRUE(mesh_covers(drawing, {195, 32}, 11));
    EXPECT_TRUE(mesh_covers(drawing, {120, 32}, 11));
    EXPECT_TRUE(mesh_covers(drawing, {329.5, 309.5}, 25));
    EXPECT_FALSE(mesh_covers(drawing, {333, 305}, 25));
}

TEST(Drawing, APoolChangesOnlyTheTilesThatItTouches) {
    World world = loaded(brook::file());
    const Drawing before(world.snapshot());
    must(world.add_pool({.outline = rectangle({10, 10}, {20, 20}), .level_m = 25}));
    const Drawing after(world.snapshot());
    const auto is_new = [&](const DrawnTile& tile) { return std::ranges::count(before.tiles(), tile) == 0; };
    EXPECT_EQ(std::ranges::count_if(after.tiles(), is_new), 2); // one tile, and its overview
}

} // namespace
} // namespace tarn::test
