// The coarse map of the terrain that a world keeps.
#include "support/support.hpp"
#include "world/state.hpp"

#include <tarn/bake.hpp>

#include <mutex>
#include <set>

namespace tarn {
namespace {

using test::must;

double hills_m(double x, double z) {
    return 160 + 0.01 * std::abs(x) + 50 * std::sin(x / 170) * std::cos(z / 230);
}

Scene pond_at(Xz corner, Terrain terrain) {
    const auto [x, z] = corner;
    return {
        .terrain = std::move(terrain),
        .lakes = {
            {.name = "pond", .shore = {{x, z}, {x + 40, z}, {x + 40, z + 40}, {x, z + 40}}, .level_m = 100}}};
}

HeightMap map_of(const Scene& scene) {
    return must(World::open_bytes(must(bake(scene)))).snapshot().state().resident->index.height_map;
}

TEST(HeightMap, HoldsTheTerrainToHalfAStep) {
    for (const double cell_m : {2.0, 10.0, 40.0}) {
        Terrain terrain{150, 100, {cell_m, cell_m}, {-70, 900}};
        for (int at = 0; at < terrain.columns * terrain.rows; ++at) {
            const glm::dvec2 place =
                to_glm(terrain.origin_m) + (glm::dvec2(glm::ivec2(at % 150, at / 150)) + 0.5) * cell_m;
            terrain.heights_m.push_back(static_cast<float>(hills_m(place.x, place.y)));
        }
        const HeightMap map = map_of(pond_at({0, 950}, terrain));
        EXPECT_NEAR(map.columns * map.cell_m, terrain.size_m().x, map.cell_m);
        EXPECT_NEAR(map.rows() * map.cell_m, terrain.size_m().z, map.cell_m);
        EXPECT_LE(map.columns, 256U);
        const std::vector<float> heights_m = map.heights_m();
        for (std::uint32_t at = 0; at < heights_m.size(); ++at) {
            const glm::dvec2 cells = glm::dvec2(glm::uvec2(at % map.columns, at / map.columns)) + 0.5;
            ASSERT_NEAR(heights_m[at], terrain.height_at(to_api(to_glm(map.origin_m) + cells * map.cell_m)),
                        map.step_m / 2 + 1e-3);
        }
    }
}

TEST(HeightMap, ReadsOnlyThePagesOfAHugeTerrainThatAreNearWater) {
    struct Pages : HeightSource {
        float at(int column, int row) const override {
            const std::scoped_lock lock(mutex);
            read.emplace(column / 256, row / 256);
            return static_cast<float>(hills_m(column, row));
        }
        Result<void> status() const override { return {}; }

        mutable std::mutex mutex;
        mutable std::set<std::pair<int, int>> read;
    };
    const auto pages = std::make_shared<Pages>();
    Scene scene = pond_at({5000, 5000}, {.columns = 32'768, .rows = 32'768, .paged = pages});
    scene.lakes.push_back(pond_at({28'000, 27'000}, {}).lakes[0]);
    scene.lakes[1].name = "far";
    EXPECT_FALSE(map_of(scene).empty());
    EXPECT_LT(pages->read.size(), 128 * 128 / 25);
}

TEST(HeightMap, OneThatMakesNoSenseIsRefused) {
    const auto opens = [](HeightMap map) {
        return bool{
            World::open_bytes(FileWriter().finish({.info = {.cell_m = 1}, .height_map = std::move(map)}))};
    };
    EXPECT_TRUE(opens({.columns = 2, .rises = {1, 2, 3, 4}}));
    EXPECT_FALSE(opens({.columns = 0, .rises = {1}}));
    EXPECT_FALSE(opens({.columns = 3, .rises = {1, 2, 3, 4}}));
    EXPECT_FALSE(opens({.cell_m = NAN, .rises = {1}}));
    EXPECT_FALSE(opens({.rises = std::vector<std::uint16_t>(HeightMap::most_a_side + 1)}));
}

} // namespace
} // namespace tarn
