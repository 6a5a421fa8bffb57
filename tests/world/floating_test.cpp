// The forces on a body where it is, against statics.
#include "world/bodies.hpp"

#include <set>

namespace tarn::test {
namespace {

TEST(Floating, ATiltedBoxHasTheTextbookRightingArm) {
    // The wall-sided formula: GZ = sin θ (GM + BM tan² θ / 2), with BM = beam² / (12 draught).
    const double angle = glm::radians(20.0);
    const double bm_m = 4.0 / (12 * 0.5);
    const double arm_m = std::sin(angle) * (bm_m - 0.25 + bm_m * std::pow(std::tan(angle), 2) / 2);
    const WaterForces forces =
        forces_on(loaded(brook::file(0)), box_mesh({2, 1, 3}), {tilted({170, 10, 20}, 20)});
    EXPECT_NEAR(forces.force_n.y, 3 * 1000 * 9.81, 1e-3);
    EXPECT_NEAR(forces.torque_nm.z / forces.force_n.y, -arm_m, 1e-6);
    EXPECT_NEAR(forces.centre_of_buoyancy.x, 170 - arm_m, 1e-6);
}

TEST(Floating, DragOnASunkenPlateIsHalfRhoVSquaredA) {
    const WaterForces forces =
        forces_on(loaded(brook::file(0)), box_mesh({0.01, 1, 2}), {{{170, 8, 20}}, {3, 0, 0}},
                  {.mass_kg = 1, .skin_drag = 0, .damping_mps = 0});
    EXPECT_NEAR(forces.force_n.x, -0.5 * 1000 * 9 * 2, 1e-3);
    EXPECT_NEAR(forces.submerged_m3, 0.02, 1e-8);
    EXPECT_NEAR(forces.centre_of_buoyancy.y, 8, 1e-6);
}

TEST(Floating, OnlyTheWaterThatABodyIsInLiftsIt) {
    World world = loaded(brook::file(0));
    must(world.add_pool({.outline = rectangle({20, 80}, {30, 90}), .level_m = 30, .depth_m = 1}));
    const auto wet_m3 = [&](DVec3 place) {
        return forces_on(world, box_mesh({1, 1, 1}), {{place}}).submerged_m3;
    };
    EXPECT_NEAR(wet_m3({25, 30, 85}), 0.5, 1e-6);
    EXPECT_NEAR(wet_m3({25, 29.49, 85}), 1, 1e-6);                            // resting on its floor
    EXPECT_EQ(wet_m3({25, 25, 85}), 0);                                       // under it
    EXPECT_EQ(wet_m3({170, 0, 20}), 0);                                       // in a cave under the lake
    EXPECT_NEAR(wet_m3({100.5, brook::river_level_m(100.5), 32}), 0.5, 1e-4); // under the flume
    EXPECT_FALSE(forces_on(world, box_mesh({1, 1, 1}), {{{170, 10, 20}}}).approximate);
    must(world.load_around({}, 0));
    EXPECT_TRUE(forces_on(world, box_mesh({1, 1, 1}), {{{170, 10, 20}}}).approximate);
}

TEST(Floating, OnlyWhatIsBehindTheLipOfAFallIsBorne) {
    const World world = loaded(brook::file(0));
    const double level_m = brook::river_level_m(63.75);
    const Mesh raft = box_mesh({3, 0.3, 2});
    // Half a metre of it is 0.15 m under, and the water falls away by 2 in 1 beyond.
    const double wet_m3 = 2 * (0.5 * 0.15 + 0.15 * 0.075 / 2);
    for (const double spacing_m : {0.3, 1.0, 4.0}) {
        const WaterForces forces =
            forces_on(world, raft, {{{65, level_m, 32}}}, {.mass_kg = 900, .spacing_m = spacing_m});
        EXPECT_NEAR(forces.submerged_m3, wet_m3, 0.006 * 0.9) << spacing_m;
        EXPECT_LT(forces.centre_of_buoyancy.x, 64);
        RecordProperty("share", std::to_string(forces.submerged_m3 / 0.9));
    }
}

/// By counting points on a jittered grid, which knows nothing of the skin.
double counted_wet_m3(const World& world, glm::dvec3 size_m, const Pose& pose) {
    constexpr int side = 24;
    const auto [x, y, z, w] = pose.rotation;
    std::vector<DVec3> points;
    for (int at = 0; at < side * side * side; ++at) {
        const glm::dvec3 cell = glm::dvec3(at % side, at / side % side, at / (side * side)) +
                                glm::dvec3(hash_unit(1, at), hash_unit(2, at), hash_unit(3, at));
        points.push_back(
            to_api(to_glm(pose.position) + glm::dquat(w, x, y, z) * ((cell / double{side} - 0.5) * size_m)));
    }
    std::vector<MotionSample> water(points.size());
    must(sample_motion(world.snapshot(), 0, points, water));
    double wet = 0;
    for (std::size_t at = 0; const MotionSample& sample : water) {
        // A fall's sheet bears nothing.
        const double under_m = sample.surface.surface_m - points[at++].y;
        wet +=
            sample.submerged && sample.surface.wet() && under_m > 0 && under_m < sample.surface.depth_m + 0.02
                ? 1
                : 0;
    }
    return size_m.x * size_m.y * size_m.z * wet / static_cast<double>(points.size());
}

TEST(Floating, SeededBoxesOverEdgesDisplaceWhatIsInWater) {
    World world = loaded(brook::file(0));
    must(world.add_pool({.outline = rectangle({20, 80}, {30, 100}), .level_m = 30, .depth_m = 5}));
    must(world.add_pool({.outline = rectangle({30, 90}, {40, 100}), .level_m = 29.6, .depth_m = 5}));
    const std::map<std::string, glm::dvec3> edges{
        {"a fall's lip", {64, 12.5, 32}}, {"its foot", {65.5, 10.6, 32}},  {"a shore", {170, 10, 1}},
        {"a pool's edge", {20, 30, 90}},  {"far down it", {20, 27.5, 90}}, {"a weir", {30, 29.8, 95}}};
    for (const auto& [name, place] : edges) {
        for (std::uint64_t seed = 0; seed < seeds(6); ++seed) {
            Dice dice(seed);
            const glm::dvec3 size_m{dice.spread(0.4, 3), dice.spread(0.2, 1), dice.spread(0.4, 2)};
            const Pose pose = pose_of(to_api(place + dice.within(0.3) * size_m), dice.turn());
            // The bed's slack of 2 cm is most of the tolerance.
            EXPECT_NEAR(forces_on(world, box_mesh(size_m), {pose}).submerged_m3,
                        counted_wet_m3(world, size_m, pose), 0.05 * size_m.x * size_m.y * size_m.z)
                << name << ", seed " << seed;
        }
    }
}

TEST(Floating, AThinSunkenPlateKeepsItsVolumeUnderWaves) {
    const World sea = opened(isles::file(512, 10));
    EXPECT_NEAR(
        forces_on(sea, box_mesh({3, 0.01, 2}), {tilted({-100, -3, -100}, 25, {1, 0, 2})}).submerged_m3, 0.06,
        1e-7);
}

TEST(Floating, ABodyThatIsHeldGetsArchimedesForceAtAnyStep) {
    const World sea = still_sea();
    Floater floater = must(Floater::create(must(Solid::box({2, 1, 1})), {.mass_kg = 600}));
    for (int step = 0; step < 20; ++step) {
        EXPECT_NEAR(
            must(floater.forces(sea.snapshot(), step / 60.0, 1.0 / 60, {{{-500, 0, -500}}})).force_n.y, 9810,
            1);
    }
}

TEST(Solids, AreTheUnionOfSeededBoxesThatOverlapNestAndTouch) {
    const World sea = still_sea();
    for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
        // On a grid of whole cells, so that faces often lie on one another, and the volume can be counted.
        constexpr int side = 4;
        Dice dice(seed);
        Mesh mesh;
        std::set<std::array<int, 3>> filled;
        for (std::uint64_t box = 0; box < 2 + seed % 4; ++box) {
            const glm::ivec3 a(dice.within(side / 2.0) + side / 2.0);
            const glm::ivec3 b(dice.within(side / 2.0) + side / 2.0);
            const glm::ivec3 low = glm::min(a, b);
            const glm::ivec3 size = glm::abs(a - b) + 1;
            Mesh part = box_mesh(size, glm::dvec3(low) + glm::dvec3(size) / 2.0);
            if (dice.between(0, 1) < 0.3) {
                std::ranges::reverse(part);
            }
            mesh = joined(mesh, part);
            for (int cell = 0; cell < size.x * size.y * size.z; ++cell) {
                filled.insert({low.x + cell % size.x, low.y + cell / size.x % size.y,
                               low.z + cell / (size.x * size.y)});
            }
        }
        const glm::dquat turn = seed % 2 == 0 ? dice.turn() : glm::dquat(1, 0, 0, 0);
        mesh = moved(mesh, {}, turn);
        const Solid solid = must(Solid::create(mesh));
        EXPECT_NEAR(solid.volume_m3(), static_cast<double>(filled.size()), 1e-3) << seed;
        const Pose upright = pose_of({-500, -2, -500}, glm::inverse(turn));
        const auto under = std::ranges::count_if(filled, [](const auto& cell) { return cell[1] < 2; });
        EXPECT_NEAR(forces_on(sea, mesh, {upright}).submerged_m3, static_cast<double>(under), 1e-3) << seed;
        for (int x = 0; x < side; ++x) {
            EXPECT_EQ(solid.contains(upright, {-499.5 + x, -0.5, -498.5}), filled.contains({x, 1, 1}))
                << seed;
        }
    }
}

TEST(Solids, CountWhatTheirPartsShareOnce) {
    const auto volume_m3 = [](const Mesh& a, const Mesh& b) {
        return must(Solid::create(joined(a, b))).volume_m3();
    };
    const Mesh cube = box_mesh({1, 1, 1});
    EXPECT_NEAR(volume_m3(cube, moved(cube, {0.5, 0, 0})), 1.5, 1e-9);
    EXPECT_NEAR(volume_m3(cube, cube), 1, 1e-9);
    // Two squares an eighth of a turn apart share an octagon of 2 (√2 - 1).
    EXPECT_NEAR(volume_m3(cube, moved(cube, {}, glm::angleAxis(pi / 4, glm::dvec3(0, 1, 0)))),
                4 - 2 * std::sqrt(2.0), 1e-6);
    // Spheres a radius apart share 5/16 of one. The tolerance is for their facets.
    const Mesh ball = ball_mesh({2, 2, 2}, 16);
    EXPECT_NEAR(volume_m3(ball, moved(ball, {0.6, 0.8, 0})) / must(Solid::create(ball)).volume_m3(),
                27.0 / 16, 0.005);
}

TEST(Hulls, KeepWaterOutAndLeaveBuoyancyAlone) {
    World sea = opened(isles::file(512, 10));
    const Hull hull{must(Solid::box({6, 4, 2})), tilted({-100, 0, -100}, 90, {0, 1, 0})};
    const std::array<DVec3, 2> points{{{-100, -1.5, -97.5}, {-98.5, -1.5, -100}}};
    std::array<MotionSample, 2> motions;
    const double lift_n = forces_on(sea, box_mesh({6, 4, 2}), {hull.pose}).force_n.y;
    const std::uint64_t surface = hash_of(surface_at(sea, 0, points));
    must(sea.set_hulls({&hull, 1}));
    must(sample_motion(sea.snapshot(), 0, points, motions));
    EXPECT_FALSE(motions[0].submerged);
    EXPECT_TRUE(motions[1].submerged);
    EXPECT_EQ(forces_on(sea, box_mesh({6, 4, 2}), {hull.pose}).force_n.y, lift_n);
    EXPECT_EQ(hash_of(surface_at(sea, 0, points)), surface);
    must(sea.set_hulls({}));
    must(sample_motion(sea.snapshot(), 0, points, motions));
    EXPECT_TRUE(motions[0].submerged);
}

TEST(Solids, TakeEitherWindingAndRefuseWhatIsNotClosed) {
    const Solid box = must(Solid::box({1, 2, 3}));
    std::vector<Vec3> triangles(box.triangles().rbegin(), box.triangles().rend());
    EXPECT_DOUBLE_EQ(must(Solid::create(triangles)).volume_m3(), 6);
    EXPECT_TRUE(must(Solid::create(triangles)).contains({}, {0.4, 0.9, 1.4}));
    std::swap(triangles[0], triangles[1]);
    EXPECT_THAT(error_text(Solid::create(triangles)), HasSubstr("not all wound the same way"));
    EXPECT_THAT(error_text(Solid::create(box.triangles().subspan(3))), HasSubstr("not closed"));
    EXPECT_THAT(error_text(Solid::create({})), HasSubstr("no volume"));
    EXPECT_THAT(error_text(Solid::box({1, INFINITY, 1})), HasSubstr("finite"));
    EXPECT_THAT(error_text(Floater::create(box, {})), HasSubstr("mass_kg"));
    EXPECT_THAT(error_text(Floater::create(box, {.mass_kg = 1, .spacing_m = 1e-9})),
                HasSubstr("larger spacing"));
    EXPECT_THAT(error_text(must(Floater::create(box, {.mass_kg = 1}))
                               .forces(opened(brook::file()).snapshot(), 0, 0, {{{}, {0, 0, 0, 0}}})),
                HasSubstr("pose.rotation"));
}

} // namespace
} // namespace tarn::test
