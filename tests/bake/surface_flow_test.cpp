// An artist's mesh as full water.
#include "bake/baked.hpp"

#include "world/state.hpp"

namespace tarn::test {
namespace {

/// From z = 40 to 60, through these (x, y).
Surface strip(const std::vector<glm::dvec2>& profile) {
    Surface surface{.name = "mesh", .depth_m = 1};
    for (std::size_t at = 1; at < profile.size(); ++at) {
        const auto corner = [&](std::size_t which, double z) {
            return DVec3{profile[which].x, profile[which].y, z};
        };
        surface.vertices.insert(surface.vertices.end(),
                                {corner(at - 1, 40), corner(at - 1, 60), corner(at, 40), corner(at, 40),
                                 corner(at - 1, 60), corner(at, 60)});
    }
    return surface;
}

Scene level_ground() {
    return scene_on({200, 100}, [](double, double) { return 0; });
}

double white_water_at(const Baked& world, glm::dvec2 place) {
    return sample_field(world.snapshot().state(), place).texel.white_water / 255.0;
}

TEST(Surfaces, FlowAsStatedOrAsPainted) {
    Scene scene = level_ground();
    Surface& surface = scene.surfaces.emplace_back(strip({{20, 0.8}, {180, 0.8}}));
    surface.flow_mps = {.mps = {0.8, -0.2}};
    EXPECT_LT(glm::distance(flow_of(Baked(scene).at({100, 50})), {0.8, -0.2}), 0.003);

    surface.flow_mps = {SurfaceFlow::Kind::mesh};
    surface.speed_mps = 2;
    for (const DVec3& vertex : surface.vertices) {
        surface.vertex_flows.push_back({(vertex.x - 20) / 160, 0});
    }
    EXPECT_NEAR(Baked(scene).at({60, 50}).flow_mps.x, 0.5, 0.003);
}

TEST(Surfaces, RunDownhillAtManningsSpeed) {
    Scene scene = level_ground();
    scene.surfaces = {strip({{20, 5}, {180, 5.32}})};
    scene.surfaces[0].flow_mps = {SurfaceFlow::Kind::downhill};
    const SurfaceSample water = Baked(scene).at({100, 50});
    EXPECT_NEAR(water.level_m, 5.16, 0.002);
    EXPECT_NEAR(water.flow_mps.x, -std::sqrt(0.002) / 0.04, 0.01); // in water 1 m deep
}

TEST(Surfaces, FallOverASteepFaceIntoWhiteWater) {
    Scene scene = level_ground();
    scene.surfaces = {strip({{20, 8}, {100, 8}, {100.5, 2}, {180, 2}})};
    scene.surfaces[0].flow_mps = {.mps = {1, 0}};
    const Baked world(scene);
    ASSERT_EQ(world.info().falls.size(), 1U);
    const Fall& fall = world.info().falls[0];
    EXPECT_LT(glm::distance(to_glm(fall.lip), {100, 8, 50}), 0.01);
    EXPECT_EQ(std::tuple(fall.width_m, fall.drop_m, fall.heading.x), std::tuple(20, 6, 1));
    EXPECT_FLOAT_EQ(fall.discharge_m3s, 20 * world.at({60, 50}).depth_m * world.at({60, 50}).flow_mps.x);
    EXPECT_GT(white_water_at(world, {103, 50}), 0.7);
    EXPECT_EQ(white_water_at(world, {60, 50}) + white_water_at(world, {150, 50}), 0);
}

TEST(Surfaces, HaveTheirShoreWhereTheGroundComesThroughAndAreDressed) {
    Scene scene = scene_on({200, 100}, [](double x, double) { return 0.05 * (x - 120); });
    scene.surfaces = {strip({{20, 0}, {180, 0}})};
    scene.surfaces[0].depth_m = 10;
    scene.dressing.rules = {{.kind = PropKind::reeds, .per_hectare = 3000, .shore_m = {0, 2}}};
    const Baked world(scene);
    EXPECT_NEAR(world.at({116, 50}).shore_m, 4, 0.1);
    EXPECT_FALSE(world.at({121, 50}).wet());
    EXPECT_NE(world.ground({116, 50}).bed, BedMaterial::none);
    EXPECT_GT(std::ranges::count_if(world.info().props,
                                    [](const Prop& prop) { return std::abs(prop.position.x - 119) < 1.2; }),
              4);
    EXPECT_EQ(
        std::ranges::count_if(world.info().props, [](const Prop& prop) { return prop.position.x > 121; }), 0);
}

} // namespace
} // namespace tarn::test
