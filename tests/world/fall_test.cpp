// Falls in the file, and in rays and `sample_motion`.
#include "world/asking.hpp"

namespace tarn::test {
namespace {

// As docs/falls.md has them.
constexpr double front_share = 1.15; // of the speed at the lip
constexpr double back_share = 0.85;

/// High over the brook, so that no other water is near. Each lies its own way, and has its own size.
std::vector<Fall> falls_in_a_grid(int count) {
    constexpr double spacing_m = 100;
    std::vector<Fall> falls;
    for (int number = 0; number < count; ++number) {
        const auto chance = [&](int which, double low, double high) {
            return static_cast<float>(glm::mix(low, high, double{hash_unit(which, number)}));
        };
        const float angle = chance(1, 0, 2 * pi);
        const float width_m = chance(2, 1, 20);
        const int row = number / 40;
        falls.push_back({.lip = {spacing_m * (number % 40), 200, spacing_m * row},
                         .heading = {std::cos(angle), std::sin(angle)},
                         .width_m = width_m,
                         .drop_m = chance(3, 4, 60),
                         .speed_mps = chance(4, 1.5, 5),
                         .body = brook::river,
                         .discharge_m3s = width_m * chance(5, 0.01, 2)});
    }
    return falls;
}

Result<World> brook_with(std::vector<Fall> falls) {
    FileIndex index = brook::index(0);
    index.info.falls = std::move(falls);
    return World::open_bytes(write_world(index, brook::texel));
}

/// A drop that left the lip some time ago.
struct Drop {
    glm::dvec3 position, velocity;
};

/// `aside` is from -1 to 1.
Drop thrown(const Fall& fall, double speed_share, double under_m, double aside, double flight_share) {
    const glm::dvec3 ahead(fall.heading.x, 0, fall.heading.y), right(-ahead.z, 0, ahead.x);
    const glm::dvec3 start = ahead * (fall.speed_mps * speed_share), gravity(0, -9.81, 0);
    const double time_s = flight_share * std::sqrt(2 * (fall.drop_m - under_m) / 9.81);
    return {to_glm(fall.lip) + right * (aside * fall.width_m / 2) - glm::dvec3(0, under_m, 0) +
                (start + gravity * (time_s / 2)) * time_s,
            start + gravity * time_s};
}

RayHit hit_of(const World& world, glm::dvec3 from, glm::dvec3 towards, double reach_m = 1e5) {
    const Ray ray{to_api(from), to_api(towards - from), reach_m};
    RayHit hit;
    must(cast_rays(world.snapshot(), 0, {&ray, 1}, {&hit, 1}));
    return hit;
}

MotionSample motion_in(const World& world, glm::dvec3 place) {
    const DVec3 point = to_api(place);
    MotionSample sample;
    must(sample_motion(world.snapshot(), 0, {&point, 1}, {&sample, 1}));
    return sample;
}

TEST(Falls, KeepTheirDischargeOrElseHaveCriticalFlow) {
    std::vector<Fall> falls = falls_in_a_grid(5);
    const World stated = must(brook_with(falls));
    for (std::size_t at = 0; at < falls.size(); ++at) {
        EXPECT_EQ(stated.info().falls[at].discharge_m3s, std::exchange(falls[at].discharge_m3s, 0));
    }
    const World unstated = must(brook_with(falls));
    for (const Fall& fall : unstated.info().falls) {
        const double depth_m = fall.discharge_m3s / (fall.width_m * fall.speed_mps);
        EXPECT_NEAR(fall.speed_mps / std::sqrt(9.81 * depth_m), 1, 1e-6); // the Froude number
    }
    for (const float bad : {-1.0F, HUGE_VALF, NAN}) {
        falls[2].discharge_m3s = bad;
        EXPECT_FALSE(brook_with(falls)) << bad;
    }
}

TEST(Falls, StopARayWhereThrownWaterIsAmongAThousand) {
    const World world = must(brook_with(falls_in_a_grid(1000)));
    for (int number = 0; const Fall& fall : world.info().falls) {
        SCOPED_TRACE(++number);
        const bool is_front = number % 2 == 0;
        const double flux_m2s = fall.discharge_m3s / fall.width_m;
        const Drop drop =
            thrown(fall, is_front ? front_share : back_share, is_front ? 0 : flux_m2s / fall.speed_mps,
                   1.8 * hash_unit(6, number) - 0.9, 0.05 + 0.9 * hash_unit(7, number));
        const glm::dvec3 right(-fall.heading.y, 0, fall.heading.x);
        const glm::dvec3 outwards =
            glm::normalize(glm::cross(right, drop.velocity)) * (is_front ? 1.0 : -1.0);
        const glm::dvec3 eye =
            drop.position + (is_front ? 20.0 : 0.2) * (outwards + right * (hash_unit(8, number) - 0.5));
        const RayHit hit = hit_of(world, eye, drop.position);
        ASSERT_TRUE(hit.hit && hit.water.wet());
        ASSERT_LT(glm::distance(to_glm(hit.position), drop.position), 1e-3);
        ASSERT_LT(glm::distance(glm::dvec3(to_glm(hit.water.normal)), outwards), 1e-3);
        ASSERT_EQ(std::pair(hit.water.body, hit.water.water), std::pair(brook::river, std::uint16_t{1}));
        // As much water passes as left the lip, to within what the face's speed differs from the middle's.
        ASSERT_NEAR(hit.water.depth_m * glm::length(drop.velocity) / flux_m2s, 1, is_front ? 0.15 : 0.7);
        ASSERT_FALSE(hit_of(world, eye, drop.position, 0.99 * hit.distance_m).hit);
    }
}

TEST(Falls, HaveSidesAndAreFoundFromAfarAndFromAbove) {
    const World world = must(brook_with(falls_in_a_grid(1)));
    const Fall& fall = world.info().falls[0];
    const glm::dvec3 right(-fall.heading.y, 0, fall.heading.x), up(0, 1, 0);
    for (const double side : {-1, 1}) {
        const glm::dvec3 edge = thrown(fall, 1, 0, side, 0.8).position;
        const RayHit hit = hit_of(world, edge + right * (5e4 * side), edge);
        EXPECT_NEAR(hit.distance_m, 5e4, 0.01); // the heading has a float's length
        EXPECT_NEAR(glm::dot(glm::dvec3(to_glm(hit.water.normal)), right), side, 1e-5);
        const glm::dvec3 past = thrown(fall, 1, 0, 1.02 * side, 0.8).position;
        EXPECT_FALSE(hit_of(world, past + 100.0 * up, past, 200).hit);
    }
    for (const double flight_share : {0.0, 0.3, 0.9}) {
        const glm::dvec3 front = thrown(fall, front_share, 0, 0.5, flight_share).position;
        EXPECT_NEAR(hit_of(world, front + 100.0 * up, front).distance_m, 100, 1e-3);
    }
}

TEST(Falls, CarryAPointAsGravityDoes) {
    const World world = must(brook_with(falls_in_a_grid(100)));
    for (int number = 0; const Fall& fall : world.info().falls) {
        SCOPED_TRACE(++number);
        const double depth_m = fall.discharge_m3s / (fall.width_m * fall.speed_mps);
        const glm::dvec3 start =
            thrown(fall, 1, depth_m * (0.1 + 0.8 * hash_unit(6, number)), 0.7, 0.01).position;
        const MotionSample first = motion_in(world, start);
        const glm::dvec3 velocity = to_glm(first.velocity_mps), gravity(0, -9.81, 0);
        ASSERT_NEAR(glm::length(velocity) / fall.speed_mps, 1, 0.16);
        for (const double share : {0.2, 0.5, 0.8}) {
            const double time_s = share * std::sqrt(2 * (fall.drop_m - depth_m) / 9.81);
            const MotionSample later = motion_in(world, start + (velocity + gravity * (time_s / 2)) * time_s);
            ASSERT_TRUE(later.submerged);
            ASSERT_LT(glm::distance(glm::dvec3(to_glm(later.velocity_mps)), velocity + gravity * time_s),
                      0.01);
        }
        for (const Drop& outside : {thrown(fall, 1.2, 0, 0, 0.5), thrown(fall, 0.8, depth_m, 0, 0.5),
                                    thrown(fall, 1, 0, 1.05, 0.5), thrown(fall, 1, 0, 0, 1.05)}) {
            ASSERT_FALSE(motion_in(world, outside.position).submerged);
        }
    }
}

TEST(Falls, EndAtALakeThatHasRisenOverTheirFoot) {
    const Fall fall{{160, brook::lake_level_m + 5, 32}, {1, 0}, 6, 5, 2, brook::river, 4};
    World world = must(brook_with({fall}));
    const glm::dvec3 low = thrown(fall, 1, 0, 0, 0.95).position;
    const glm::dvec3 on_front = thrown(fall, front_share, 0, 0, 0.95).position, above(0, 1, 0);
    EXPECT_LT(motion_in(world, low).velocity_mps.y, -9);
    EXPECT_EQ(hit_of(world, on_front + above, on_front).water.body, brook::river);
    must(world.change_level(brook::lake, brook::lake_level_m + 1, 0));
    EXPECT_EQ(motion_in(world, low).velocity_mps.y, 0);
    EXPECT_EQ(hit_of(world, on_front + above, on_front).water.body, brook::lake);
}

} // namespace
} // namespace tarn::test
