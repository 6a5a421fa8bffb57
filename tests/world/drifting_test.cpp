// Bodies that a host steps with the water's forces.
#include "world/bodies.hpp"

#include <iostream>

namespace tarn::test {
namespace {

constexpr glm::dvec3 air_bed_m{2, 0.15, 0.7};
constexpr double air_bed_kgpm3 = 1 / (2 * 0.15 * 0.7);

TEST(Floating, ASlabOfHalfTheDensityFloatsHalfUnderAndRightsItself) {
    const World calm = loaded(brook::file(0));
    for (const int rate : {20, 60, 240}) {
        RigidBody slab({2, 0.5, 2}, 500, tilted({170, 10.4, 20}, 30, {1, 0, 2}));
        slab.run(calm, 20, rate);
        EXPECT_NEAR(slab.last.submerged_m3, 1, 0.01) << rate;
        EXPECT_NEAR(slab.motion.pose.position.y, brook::lake_level_m, 0.0025) << rate;
        EXPECT_LT(slab.tilt_deg(), 0.1) << rate;
    }
}

TEST(Floating, ALogReachesTheRiversSpeed) {
    const World world = loaded(brook::file());
    RigidBody log({4, 0.4, 0.5}, 700, {{68, 10.5, 32}});
    log.run(world, 25);
    const double from_m = log.motion.pose.position.x;
    log.run(world, 10);
    EXPECT_NEAR((log.motion.pose.position.x - from_m) / 10 / brook::speed_mps, 1, 0.05);
    RecordProperty("speed_mps", std::to_string((log.motion.pose.position.x - from_m) / 10));
}

TEST(Floating, ALightRaftRidesAStormAtALongStep) {
    const World sea = opened(isles::file(512, 15));
    RigidBody raft({3, 0.5, 3}, 60, {{-500, 2, -500}});
    raft.run(sea, 3, 30);
    for (int second = 0; second < 20; ++second) {
        raft.run(sea, 1, 30);
        const DVec3 place = raft.motion.pose.position;
        ASSERT_NEAR(place.y, surface_at(sea, raft.time_s, place).surface_m, 0.8);
    }
}

TEST(Floating, AnAirBedLandsAndStaysAtAnyStep) {
    const World sea = still_sea();
    const double resting_m = 0.075 - 1 / (1000 * 2 * 0.7);
    for (const int rate : {20, 60, 240}) {
        RigidBody bed(air_bed_m, air_bed_kgpm3, {{-500, 1.075, -500}});
        bed.run(sea, 0.6, rate);
        bed.highest_m = -topmost;
        bed.run(sea, 2, rate);
        EXPECT_LT(bed.highest_m, resting_m + 0.001) << rate;
        EXPECT_NEAR(bed.motion.pose.position.y, resting_m, 1e-5) << rate;
    }
}

TEST(Floating, SeededBodiesNeverRiseAboveTheirFallAndSettleAtTheirDraught) {
    const World sea = still_sea();
    for (std::uint64_t seed = 0; seed < seeds(18); ++seed) {
        Dice dice(seed);
        const double scale_m = dice.spread(0.02, 8);
        const glm::dvec3 size_m = scale_m * glm::dvec3{1, dice.spread(0.05, 1), dice.spread(0.2, 1)};
        const double density_kgpm3 = seed % 4 == 3 ? dice.between(200, 2000) : dice.spread(1, 1000);
        const double rate = dice.spread(20, 240);
        const glm::dvec3 off_centre_m = seed % 2 == 0 ? dice.within(0.25) * size_m : glm::dvec3();
        const bool flat = seed % 5 == 1;
        const double start_m = (flat ? size_m.y / 2 - off_centre_m.y : scale_m) + dice.spread(0.01, 10);
        RigidBody body(moved(any_mesh(seed, size_m), off_centre_m), size_m, density_kgpm3,
                       pose_of({-500, start_m, -500}, flat ? glm::dquat(1, 0, 0, 0) : dice.turn()),
                       {.spacing_m = std::max(scale_m / 2, 1.0)});
        body.inertia_kgm2 *= dice.spread(0.1, 3); // ballasted, or hollow
        body.motion.spin_radps = to_api(dice.within(flat ? 0 : 3 / std::max(scale_m, 0.3)));
        SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << scale_m << " m, " << density_kgpm3
                                        << " kg/m3, " << rate << " Hz");

        const auto at_rest = [&] {
            return std::abs(body.motion.velocity_mps.y) < 0.002 &&
                   scale_m * glm::length(to_glm(body.motion.spin_radps) * glm::dvec3(1, 0, 1)) < 0.01 &&
                   std::abs(1000 * body.last.submerged_m3 / body.mass_kg - 1) < 0.01;
        };
        int seconds_at_rest = 0;
        while (body.time_s < (density_kgpm3 < 1000 ? 90 : 4) && seconds_at_rest < 2) {
            body.run(sea, 1, rate);
            seconds_at_rest = at_rest() ? seconds_at_rest + 1 : 0;
        }
        EXPECT_LT(body.highest_m, start_m);
        if (density_kgpm3 < 1000) {
            EXPECT_TRUE(at_rest()) << body.last.submerged_m3 * 1000 / body.mass_kg
                                   << " of its mass displaced, at " << body.motion.velocity_mps.y
                                   << " m/s and " << glm::length(to_glm(body.motion.spin_radps)) << " rad/s";
        } else {
            EXPECT_LT(body.motion.velocity_mps.y, 0);
            EXPECT_LT(body.motion.pose.position.y, 0);
        }
    }
}

/// A body's velocity against that of the water where it is, along some axes.
struct Following {
    double body = 0;
    double water = 0;
    double both = 0;

    void add(glm::dvec3 body_mps, glm::dvec3 water_mps) {
        body += glm::dot(body_mps, body_mps);
        water += glm::dot(water_mps, water_mps);
        both += glm::dot(body_mps, water_mps);
    }
    [[nodiscard]] double ratio() const { return std::sqrt(body / water); }
    [[nodiscard]] double correlation() const { return both / std::sqrt(body * water); }
};

TEST(Floating, SeededSmallFloatsFollowTheWaves) {
    World sea = loaded(isles::file(1024));
    for (std::uint64_t seed = 0; seed < seeds(9); ++seed) {
        Dice dice(seed);
        must(sea.change_wind(dice.between(5, 14), dice.between(0, 360)));
        const glm::dvec3 size_m = dice.spread(0.05, 0.3) * glm::dvec3{1, dice.between(0.4, 1), 1};
        const double density_kgpm3 = seed % 2 == 0 ? dice.between(100, 950) : dice.spread(1, 100);
        const double rate = dice.spread(20, 240);
        const DVec3 start = seed % 5 == 4 ? DVec3{990, 0, 485} : DVec3{-500, 0, -500}; // in surf, or at sea
        RigidBody body(any_mesh(seed, size_m), size_m, density_kgpm3,
                       {{start.x, surface_at(sea, 0, start).surface_m, start.z}});
        body.run(sea, 3, rate);
        Following sideways;
        Following upwards;
        while (body.time_s < 13) {
            body.run(sea, 0.05, rate);
            MotionSample water;
            must(sample_motion(sea.snapshot(), body.time_s, {&body.motion.pose.position, 1}, {&water, 1}));
            const glm::dvec3 own = to_glm(body.motion.velocity_mps);
            const glm::dvec3 theirs = to_glm(water.velocity_mps);
            sideways.add({own.x, 0, own.z}, {theirs.x, 0, theirs.z});
            upwards.add({0, own.y, 0}, {0, theirs.y, 0});
        }
        std::cout << "seed " << seed << ": " << size_m.x << " m, " << density_kgpm3 << " kg/m3, " << rate
                  << " Hz:";
        for (const Following& following : {sideways, upwards}) {
            std::cout << " speed " << following.ratio() << ", correlation " << following.correlation() << ";";
            EXPECT_GT(following.ratio(), 0.88) << seed;
            EXPECT_LT(following.ratio(), 1.09) << seed;
            EXPECT_GT(following.correlation(), 0.93) << seed;
        }
        std::cout << "\n";
    }
}

TEST(Floating, ASunkenBallRisesAsItsAddedMassAllows) {
    // A sphere takes along half of the water that it displaces, so it starts at (ρw - ρ) g / (ρ + ρw / 2).
    const World sea = still_sea();
    for (const double density_kgpm3 : {1, 300, 2000}) {
        RigidBody ball(ball_mesh({1, 1, 1}, 8), {1, 1, 1}, density_kgpm3, {{-500, -20, -500}},
                       {.form_drag = 0, .skin_drag = 0});
        ball.run(sea, 0.25);
        const double expected_mps =
            ball.time_s * (1000 - density_kgpm3) * gravity_mps2 / (density_kgpm3 + 500);
        EXPECT_NEAR(ball.motion.velocity_mps.y / expected_mps, 1, 0.2) << density_kgpm3;
    }
}

TEST(Floating, TheHostsOwnForcesAreBalancedInFull) {
    const World sea = still_sea();
    RigidBody raft({3, 0.5, 2}, 50, {{-500, 0.2, -500}});
    raft.push_n.y = -600 * gravity_mps2;
    raft.twist_nm.x = 500;
    raft.run(sea, 20, 30);
    EXPECT_NEAR(raft.last.submerged_m3, 0.75, 0.005);
    // For a small heel, the righting moment is the displacement times GM, which is BM less BG.
    const double gm_m = 2 * 2 / (12 * 0.125) - (0.25 - 0.125 / 2);
    EXPECT_NEAR(glm::radians(raft.tilt_deg()) * 750 * gravity_mps2 * gm_m / 500, 1, 0.03);

    RigidBody plate({0.02, 1, 1}, 1000, {{-500, -20, -500}}, {.skin_drag = 0, .damping_mps = 0});
    plate.push_n.x = 0.5 * 1000 * 2 * 2;
    plate.run(sea, 4, 30);
    EXPECT_NEAR(plate.motion.velocity_mps.x, 2, 0.002);
}

TEST(Floating, CargoThatTheFloaterWasNotToldOfSettlesToo) {
    const World sea = still_sea();
    for (const double cargo_kg : {150, 1500}) {
        RigidBody raft({3, 0.5, 2}, 50, tilted({-500, 0.5, -500}, 5));
        raft.inertia_kgm2 *= 1 + cargo_kg / raft.mass_kg;
        raft.mass_kg += cargo_kg;
        raft.run(sea, 20);
        EXPECT_NEAR(1000 * raft.last.submerged_m3 / raft.mass_kg, 1, 0.01) << cargo_kg;
        EXPECT_LT(raft.tilt_deg(), 0.1) << cargo_kg;
    }
}

TEST(Floating, OneFloaterCanServeSeveralBodies) {
    const World sea = still_sea();
    std::array beds{RigidBody(air_bed_m, air_bed_kgpm3, tilted({-500, 1, -500}, 20)),
                    RigidBody(air_bed_m, air_bed_kgpm3, {{-490, 2, -500}})};
    for (int step = 0; step < 600; ++step) {
        beds[step % 2].floater = beds[1 - step % 2].floater;
        beds[step % 2].step(sea.snapshot(), 1.0 / 60);
    }
    for (const RigidBody& bed : beds) {
        EXPECT_NEAR(bed.last.submerged_m3, 0.001, 1e-5);
    }
}

TEST(Floating, AStepThatIsAskedForAgainHasTheSameAnswer) {
    const World sea = opened(isles::file(512, 10));
    RigidBody raft({3, 0.5, 2}, 200, {{-500, 0.5, -500}});
    raft.push_n.x = 300;
    raft.run(sea, 1);
    Floater saved = raft.floater;
    const auto lift_n = [&](Floater& floater) {
        return must(floater.forces(sea.snapshot(), raft.time_s, 1.0 / 60, raft.motion)).force_n.y;
    };
    const double first_n = lift_n(raft.floater);
    EXPECT_EQ(lift_n(raft.floater), first_n);
    EXPECT_EQ(lift_n(saved), first_n);
}

TEST(Floating, SeededBodiesGoOverAFallWithoutBeingThrown) {
    const World world = loaded(brook::file());
    for (std::uint64_t seed = 0; seed < seeds(6); ++seed) {
        Dice dice(seed);
        const glm::dvec3 size_m = dice.spread(0.2, 2) * glm::dvec3{1, 0.15, 0.6};
        const double level_m = brook::river_level_m(58);
        RigidBody body(any_mesh(seed, size_m), size_m, dice.spread(1, 500),
                       {{58, level_m + size_m.y / 2, 32}});
        body.motion.velocity_mps.x = brook::speed_mps;
        const double rate = dice.spread(20, 120);
        body.run(world, 10, rate);
        EXPECT_LT(body.highest_m, level_m + size_m.y + 0.2) << seed; // the river's waves are under 0.2 m
        const DVec3 place = body.motion.pose.position;
        EXPECT_GT(place.x, 66) << seed;
        EXPECT_NEAR(place.y, brook::river_level_m(place.x), size_m.x / 2 + 0.2)
            << seed; // it may stand on end
    }
}

} // namespace
} // namespace tarn::test
