#include "stage/ground/survey.hpp"
#include "stage/scenes.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

using test::baked;
using test::must;

std::shared_ptr<const Terrain> terrain_of(const Scene& scene) {
    return std::make_shared<const Terrain>(scene.terrain);
}

Survey survey_of(const Scene& scene, const Shot& shot, Coverage coverage = Coverage::exact) {
    return *must(Surveyor().survey(terrain_of(scene), baked(scene), shot, coverage));
}

/// The height of the drawn triangles over a point, once for each chunk that covers it.
std::vector<double> drawn_heights_m(const DrawList& list, glm::dvec2 point) {
    std::vector<double> heights_m;
    for (const auto& chunk : list.chunks) {
        const glm::dvec2 place = (point - glm::dvec2(chunk->lowest.x, chunk->lowest.z)) / chunk->cell_m;
        if (std::min(place.x, place.y) < 0 || std::max(place.x, place.y) >= Chunk::cells) {
            continue;
        }
        const glm::ivec2 cell(place);
        const auto at = [&](int i, int j) -> double {
            return chunk->vertices[(cell.y + j) * (Chunk::cells + 1) + cell.x + i].position.y;
        };
        const glm::dvec2 t = glm::fract(place);
        const double middle_m = t.x > t.y ? at(1, 0) : at(0, 1);
        heights_m.push_back(at(0, 0) + std::max(t.x, t.y) * (middle_m - at(0, 0)) +
                            std::min(t.x, t.y) * (at(1, 1) - middle_m));
    }
    return heights_m;
}

TEST(StageGround, ACoarseTerrainIsCurvedBetweenItsSamples) {
    const auto bowl_m = [](double x, double z) {
        return 100 + 1e-3 * (std::pow(x - 250, 2) + std::pow(z - 250, 2));
    };
    const Scene scene = test::pond_on(test::terrain_of(24, 30, bowl_m));
    const Landscape land(terrain_of(scene), baked(scene), {});
    // Catmull-Rom splines reproduce a parabola. Straight lines would be 0.45 m off here, between four
    // samples.
    EXPECT_NEAR(land.natural_height_m({450, 480}), bowl_m(450, 480), 1e-3);
    EXPECT_NEAR(land.natural_height_m({720.01, 300}), land.natural_height_m({719.99, 300}), 0.05);
}

TEST(StageGround, ANarrowRiverInACoarseTerrainStaysOpenAtADistance) {
    Scene scene{.terrain = test::terrain_of(
                    100, 30, [](double x, double z) { return 500 - 0.01 * x + 0.05 * std::abs(z - 1500); })};
    scene.rivers.push_back(
        {.name = "creek", .points = {{300, 1480}, {1500, 1507}, {2700, 1523}}, .width_m = {10}});
    const Landscape land(terrain_of(scene), baked(scene), {});
    const Shot shot{.camera = {.position = {200, 700, 1500}, .look_at = {1200, 490, 1500}}};
    const Survey lists = survey_of(scene, shot);

    int checked = 0;
    for (int x = 600; x < 1900; x += 7) {
        std::vector<Xz> across;
        for (int z = 1470; z < 1530; ++z) {
            across.push_back({static_cast<double>(x), static_cast<double>(z)});
        }
        const std::vector<GroundSample> samples = land.carving(across);
        const auto middle = std::ranges::max_element(samples, {}, &GroundSample::shore_m);
        const auto drawn_m = drawn_heights_m(lists.camera, to_glm(across[middle - samples.begin()]));
        ASSERT_EQ(drawn_m.size(), 1U) << "at x = " << x;
        EXPECT_LT(drawn_m[0], middle->level_m) << "at x = " << x;
        checked += middle->shore_m > 3 ? 1 : 0;
    }
    EXPECT_GT(checked, 150);
}

Scene pond_on_a_slope() {
    return test::pond_on(test::terrain_of(40, 30, [](double x, double z) { return 98 + 0.005 * (x + z); }));
}

const Shot over_the_pond{{"", {250, 130, 380}, {250, 100, 250}}, 320, 180};

TEST(StageGround, ANewWorldRebuildsOnlyWhatItChangesAndAllOfThat) {
    Scene scene = pond_on_a_slope();
    const auto terrain = terrain_of(scene);
    Surveyor surveyor;
    const DrawList before = must(surveyor.survey(terrain, baked(scene), over_the_pond))->camera;
    scene.lakes[0].shore[2].x += 30;
    const DrawList followed = must(surveyor.survey(terrain, baked(scene), over_the_pond))->camera;
    const DrawList rebuilt = survey_of(scene, over_the_pond).camera;

    const auto same_bytes = [](const auto& a, const auto& b) {
        return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
    };
    EXPECT_TRUE(
        std::ranges::equal(followed.chunks, rebuilt.chunks, same_bytes, &Chunk::vertices, &Chunk::vertices));
    EXPECT_TRUE(
        std::ranges::equal(followed.props, rebuilt.props, same_bytes, &PropBatch::props, &PropBatch::props));
    const auto untouched = std::ranges::count_if(
        followed.chunks, [&](const auto& chunk) { return std::ranges::count(before.chunks, chunk) > 0; });
    EXPECT_GT(untouched, std::ssize(followed.chunks) / 2);
    EXPECT_LT(untouched, std::ssize(followed.chunks));
}

TEST(StageGround, WindAndHullsLeaveItAloneAndALevelDoesNot) {
    const Scene scene = pond_on_a_slope();
    const auto terrain = terrain_of(scene);
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());
    Surveyor surveyor;
    const auto survey = [&] { return must(surveyor.survey(terrain, world.snapshot(), over_the_pond)); };
    const auto first = survey();
    must(world.change_wind(12, 90));
    must(world.set_hulls({}));
    EXPECT_NE(&world.snapshot().state(), &first->world.state());
    EXPECT_EQ(survey(), first);
    must(world.change_level(0, 99.5));
    EXPECT_NE(survey(), first);
}

TEST(StageGround, ASurveyForNearbyCamerasHasGroundOnceInEveryDirection) {
    const Scene scene = pond_on_a_slope();
    const DrawList nearby = survey_of(scene, over_the_pond, Coverage::nearby).camera;
    for (int step = 0; step < 200; ++step) {
        const glm::dvec2 away = std::exp2(step / 15.0) * glm::dvec2(std::cos(step), std::sin(step));
        EXPECT_EQ(drawn_heights_m(nearby, glm::dvec2(250, 380) + away).size(), 1U) << step;
    }
    EXPECT_TRUE(drawn_heights_m(survey_of(scene, over_the_pond).camera, {250, 9000}).empty());
}

TEST(StageGround, NothingGrowsInTheWater) {
    const Scene scene = test::pond_on(test::terrain_of(50, 10, [](double, double) { return 100.5; }));
    const Shot shot{.camera = {.position = {190, 102, 250}, .look_at = {300, 100, 250}}};
    const Survey lists = survey_of(scene, shot);
    std::array<int, kind_ground> counts{};
    for (const PropBatch& batch : lists.camera.props) {
        for (const Instance& prop : batch.props) {
            const glm::dvec3 foot = glm::dvec3(prop.foot) + to_glm(shot.camera.position);
            const bool in_pond = std::max(std::abs(foot.x - 250), std::abs(foot.z - 250)) < 49.5;
            ASSERT_TRUE(batch.kind == kind_stone || !in_pond) << foot.x << ", " << foot.z;
            ++counts[batch.kind];
        }
    }
    EXPECT_GT(std::ranges::min(counts), 50);
}

TEST(StageGround, ItsOwnBouldersKeepClearOfTheSurface) {
    const Scene scene = test::pond_on(test::terrain_of(50, 10, [](double, double) { return 100.5; }));
    const Shot shot{.camera = {.position = {250, 200, 250}, .look_at = {250, 100, 250}}};
    const Survey lists = survey_of(scene, shot);
    int boulders = 0;
    for (const PropBatch& batch : lists.camera.props) {
        for (const Instance& prop : batch.props) {
            const glm::dvec3 foot = glm::dvec3(prop.foot) + to_glm(shot.camera.position);
            const double ashore_m =
                glm::length(glm::max(glm::abs(glm::dvec2(foot.x, foot.z) - 250.0) - 50.0, 0.0));
            if (batch.kind == kind_stone && prop.size_m > 0.4) {
                EXPECT_TRUE(ashore_m > prop.size_m / 2 || foot.y + prop.size_m / 2 < 100)
                    << foot.x << ", " << foot.z;
                ++boulders;
            }
        }
    }
    EXPECT_GT(boulders, 20);
}

TEST(StageGround, AFlatBeachGivesWayToGrassWithoutALeap) {
    const Scene scene{.terrain = test::terrain_of(50, 4, [](double x, double) { return 0.02 * (x - 50); }),
                      .ocean = Ocean{}};
    const Landscape land(terrain_of(scene), baked(scene), {});
    const auto up_bank = [&](double x) {
        const GroundSample carved = land.carving({{x, 100}})[0];
        return land.waterside({x, 100}, land.height_m({x, 100}, carved), carved).up_bank();
    };
    int x = 51;
    for (; x < 150 && up_bank(x) < 1.2; ++x) {
        EXPECT_NEAR(up_bank(x + 1), up_bank(x), 0.1) << "at x = " << x;
    }
    EXPECT_TRUE(x > 60 && x < 150) << x;
}

TEST(StageGround, LowHillsGetNoAlpineCover) {
    const Scene scene = test::pond_on(
        test::terrain_of(50, 40, [](double x, double) { return 100.5 + std::max(0.5 * (x - 400), 0.0); }));
    const Landscape land(terrain_of(scene), baked(scene), {});
    EXPECT_GT(land.tree_line_m(), land.highest_m() + 200);
    EXPECT_GT(land.snow_line_m(), land.tree_line_m());
}

} // namespace
} // namespace tarn::stage
