#include "bake/baked.hpp"
#include "core/math.hpp"
#include "terrain/generate/valley_layout.hpp"

#include <tarn/terrain.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

const Terrain& demo_valley() {
    static const Terrain terrain = generate_valley(7);
    return terrain;
}

double height_at(glm::dvec2 point) {
    return demo_valley().height_at(to_api(point));
}

TEST(Valley, IsTheSameOnAnyThreads) {
    const Terrain threaded = generate_valley(7, test::on_threads(3));
    EXPECT_TRUE(threaded.heights_m == demo_valley().heights_m);
}

TEST(Valley, SeedMovesTheMountainsButNotTheFloor) {
    const Terrain other = generate_valley(8);
    ASSERT_EQ(other.heights_m.size(), demo_valley().heights_m.size());
    double difference_m = 0;
    for (std::size_t index = 0; index < other.heights_m.size(); ++index) {
        difference_m += std::abs(other.heights_m[index] - demo_valley().heights_m[index]);
    }
    EXPECT_GT(difference_m / static_cast<double>(other.heights_m.size()), 20);
    for (const Xz point : valley::course) {
        EXPECT_EQ(other.height_at(point), demo_valley().height_at(point));
    }
    for (const Xz point : valley::shore) {
        EXPECT_EQ(other.height_at(point), demo_valley().height_at(point));
    }
}

TEST(Valley, FloorDescendsAlongTheCourseBetweenHigherBanks) {
    double length_m = 0;
    for (std::size_t i = 1; i + 1 < valley::course.size(); ++i) {
        const glm::dvec2 above = to_glm(valley::course[i - 1]);
        const glm::dvec2 here = to_glm(valley::course[i]);
        const double reach_m = glm::distance(above, here);
        const double grade = (height_at(above) - height_at(here)) / reach_m;
        // A reach that swings across the valley falls more gently than the floor does.
        EXPECT_GT(grade, 0.003) << "point " << i;
        EXPECT_LT(grade, 0.035) << "point " << i;
        const glm::dvec2 along = glm::normalize(to_glm(valley::course[i + 1]) - above);
        const glm::dvec2 to_bank = 40.0 * glm::dvec2(-along.y, along.x);
        EXPECT_GT(std::min(height_at(here + to_bank), height_at(here - to_bank)), height_at(here))
            << "point " << i;
        length_m += reach_m;
    }
    const double mean_grade =
        (demo_valley().height_at(valley::course.front()) - valley::lake_level_m) / length_m;
    EXPECT_GT(mean_grade, 0.01);
    EXPECT_LT(mean_grade, 0.03);
}

TEST(Valley, BasinIsFlatOutToItsShore) {
    EXPECT_EQ(demo_valley().height_at(valley::course.back()), valley::lake_level_m);
    for (const Xz point : valley::shore) {
        // Samples straddle the shore, so the bank's first cell shows a little.
        EXPECT_NEAR(demo_valley().height_at(point), valley::lake_level_m, 0.4);
    }
}

TEST(Valley, ReliefIsAlpineAndNothingLiesBelowTheLake) {
    const auto& heights_m = demo_valley().heights_m;
    ASSERT_TRUE(std::ranges::all_of(heights_m, [](float height_m) { return std::isfinite(height_m); }));
    const auto [lowest_m, highest_m] = std::ranges::minmax(heights_m);
    EXPECT_EQ(lowest_m, valley::lake_level_m);
    EXPECT_GT(highest_m - lowest_m, 700);
    EXPECT_LT(highest_m - lowest_m, 1000);
}

} // namespace
} // namespace tarn
