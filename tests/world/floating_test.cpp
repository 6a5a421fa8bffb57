#include "world/asking.hpp"

#include <tarn/floating.hpp>

#include <glm/gtc/quaternion.hpp>

namespace tarn::test {
namespace {

Pose tilted(DVec3 position, double degrees, glm::dvec3 axis = {0, 0, 1}) {
    const glm::dquat turn = glm::angleAxis(glm::radians(degrees), glm::normalize(axis));
    return {position, {turn.x, turn.y, turn.z, turn.w}};
}

/// A box of even density, stepped by symplectic Euler.
class Box {
public:
    Box(Vec3 size_m, double density_kgpm3, Pose pose)
        : motion{pose}, size_m_(to_glm(size_m)), mass_kg_(density_kgpm3 * size_m.x * size_m.y * size_m.z),
          floater_(must(Floater::create(must(Solid::box(size_m)), {.mass_kg = mass_kg_}))) {}

    void run(const World& world, double seconds, int steps_a_second = 60) {
        const double step_s = 1.0 / steps_a_second;
        const glm::dvec3 squares = size_m_ * size_m_;
        const glm::dvec3 inertia = mass_kg_ / 12 * (squares.x + squares.y + squares.z - squares);
        for (int step = 0; step < seconds * steps_a_second; ++step, time_s += step_s) {
            last = must(floater_.forces(world.snapshot(), time_s, step_s, motion));
            const glm::dvec3 velocity =
                to_glm(motion.velocity_mps) +
                (to_glm(last.force_n) / mass_kg_ - glm::dvec3(0, gravity_mps2, 0)) * step_s;
            const glm::dvec3 spin =
                to_glm(motion.spin_radps) +
                turn() * (glm::inverse(turn()) * to_glm(last.torque_nm) / inertia) * step_s;
            const glm::dquat next = glm::normalize(turn() + glm::dquat(0, spin * (step_s / 2)) * turn());
            motion = {
                {to_api(to_glm(motion.pose.position) + velocity * step_s), {next.x, next.y, next.z, next.w}},
                to_api(velocity),
                to_api(spin)};
        }
    }

    [[nodiscard]] double tilt_deg() const {
        return glm::degrees(std::acos(std::min((turn() * glm::dvec3(0, 1, 0)).y, 1.0)));
    }

    BodyMotion motion;
    WaterForces last{};
    double time_s = 0;

private:
    [[nodiscard]] glm::dquat turn() const {
        const auto [x, y, z, w] = motion.pose.rotation;
        return {w, x, y, z};
    }

    glm::dvec3 size_m_;
    double mass_kg_;
    Floater floater_;
};

WaterForces forces_on(const World& world, Vec3 size_m, const BodyMotion& motion,
                      FloaterDesc desc = {.mass_kg = 1}) {
    return must(must(Floater::create(must(Solid::box(size_m)), desc)).forces(world.snapshot(), 0, 0, motion));
}

TEST(Floating, ASlabOfHalfTheDensityFloatsHalfUnderAndRightsItself) {
    const World calm = loaded(brook::file(0));
    for (const int rate : {20, 60, 240}) {
        Box slab({2, 0.5, 2}, 500, tilted({170, 10.4, 20}, 30, {1, 0, 2}));
        slab.run(calm, 20, rate);
        EXPECT_NEAR(slab.last.submerged_m3, 1, 0.01) << rate;
        EXPECT_NEAR(slab.motion.pose.position.y, brook::lake_level_m, 0.0025) << rate;
        EXPECT_LT(slab.tilt_deg(), 0.1) << rate;
    }
}

TEST(Floating, ALogReachesTheRiversSpeed) {
    const World world = loaded(brook::file());
    Box log({4, 0.4F, 0.5}, 700, {{68, 10.5, 32}});
    log.run(world, 25);
    const double from_m = log.motion.pose.position.x;
    log.run(world, 10);
    EXPECT_NEAR((log.motion.pose.position.x - from_m) / 10 / brook::speed_mps, 1, 0.05);
    RecordProperty("speed_mps", std::to_string((log.motion.pose.position.x - from_m) / 10));
}

TEST(Floating, ATiltedBoxHasTheTextbookRightingArm) {
    // The wall-sided formula: GZ = sin θ (GM + BM tan² θ / 2), with BM = beam² / (12 draught).
    const double angle = glm::radians(20.0);
    const double bm_m = 4.0 / (12 * 0.5);
    const double arm_m = std::sin(angle) * (bm_m - 0.25 + bm_m * std::pow(std::tan(angle), 2) / 2);
    const WaterForces forces = forces_on(loaded(brook::file(0)), {2, 1, 3}, {tilted({170, 10, 20}, 20)});
    EXPECT_NEAR(forces.force_n.y, 3 * 1000 * 9.81, 1e-3);
    EXPECT_NEAR(forces.torque_nm.z / forces.force_n.y, -arm_m, 1e-6);
    EXPECT_NEAR(forces.centre_of_buoyancy.x, 170 - arm_m, 1e-6);
}

TEST(Floating, DragOnASunkenPlateIsHalfRhoVSquaredA) {
    const WaterForces forces = forces_on(loaded(brook::file(0)), {0.01F, 1, 2}, {{{170, 8, 20}}, {3, 0, 0}},
                                         {.mass_kg = 1, .skin_drag = 0, .damping_mps = 0});
    EXPECT_NEAR(forces.force_n.x, -0.5 * 1000 * 9 * 2, 1e-3);
    EXPECT_NEAR(forces.submerged_m3, 0.02, 1e-8);
    EXPECT_NEAR(forces.centre_of_buoyancy.y, 8, 1e-6);
}

TEST(Floating, ALightRaftRidesAStormAtALongStep) {
    const World sea = opened(isles::file(512, 15));
    Box raft({3, 0.5, 3}, 60, {{-500, 2, -500}});
    raft.run(sea, 3, 30);
    for (int second = 0; second < 20; ++second) {
        raft.run(sea, 1, 30);
        const DVec3 place = raft.motion.pose.position;
        ASSERT_NEAR(place.y, surface_at(sea, raft.time_s, place).surface_m, 0.8);
    }
}

TEST(Floating, OnlyTheWaterThatABodyIsInLiftsIt) {
    World world = loaded(brook::file(0));
    must(world.add_pool({.outline = rectangle({20, 80}, {30, 90}), .level_m = 30, .depth_m = 1}));
    const auto wet_m3 = [&](DVec3 place) { return forces_on(world, {1, 1, 1}, {{place}}).submerged_m3; };
    EXPECT_NEAR(wet_m3({25, 30, 85}), 0.5, 1e-6);
    EXPECT_NEAR(wet_m3({25, 29.49, 85}), 1, 1e-6);                            // resting on its floor
    EXPECT_EQ(wet_m3({25, 25, 85}), 0);                                       // under it
    EXPECT_EQ(wet_m3({170, 0, 20}), 0);                                       // in a cave under the lake
    EXPECT_NEAR(wet_m3({100.5, brook::river_level_m(100.5), 32}), 0.5, 1e-4); // under the flume
    EXPECT_FALSE(forces_on(world, {1, 1, 1}, {{{170, 10, 20}}}).approximate);
    must(world.load_around({}, 0));
    EXPECT_TRUE(forces_on(world, {1, 1, 1}, {{{170, 10, 20}}}).approximate);
}

TEST(Hulls, KeepWaterOutAndLeaveBuoyancyAlone) {
    World sea = opened(isles::file(512, 10));
    const Hull hull{must(Solid::box({6, 4, 2})), tilted({-100, 0, -100}, 90, {0, 1, 0})};
    const std::array<DVec3, 2> points{{{-100, -1.5, -97.5}, {-98.5, -1.5, -100}}};
    std::array<MotionSample, 2> motions;
    const double lift_n = forces_on(sea, {6, 4, 2}, {hull.pose}).force_n.y;
    const std::uint64_t surface = hash_of(surface_at(sea, 0, points));
    must(sea.set_hulls({&hull, 1}));
    must(sample_motion(sea.snapshot(), 0, points, motions));
    EXPECT_FALSE(motions[0].submerged);
    EXPECT_TRUE(motions[1].submerged);
    EXPECT_EQ(forces_on(sea, {6, 4, 2}, {hull.pose}).force_n.y, lift_n);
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
