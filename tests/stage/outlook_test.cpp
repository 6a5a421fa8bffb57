#include "stage/light/outlook.hpp"
#include "support/support.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace tarn::stage {
namespace {

using test::must;

/// From 0 to 1 across the picture and down it.
glm::vec2 place_in(const Viewpoint& viewpoint, glm::vec3 direction) {
    const glm::vec4 clip = viewpoint.clip_from_view * viewpoint.view_from_world * glm::vec4(direction, 1);
    EXPECT_GT(clip.w, 0);
    return 0.5F + glm::vec2(0.5F, -0.5F) * glm::vec2(clip) / clip.w;
}

TEST(StageOutlook, CubeFacesFollowVulkansTable) {
    // "Cube Map Face Selection": the direction that each face shows at (sc, tc).
    const float s = 0.5F;
    const float t = -0.25F;
    const std::array<glm::vec3, 6> directions{
        {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
    for (int face = 0; face < 6; ++face) {
        const glm::vec2 place = place_in(cube_face({}, face, 16), directions[face]);
        EXPECT_LT(glm::distance(place, 0.5F + 0.5F * glm::vec2(s, t)), 1e-6) << "face " << face;
    }
}

TEST(StageOutlook, ShadowsCoverTheViewAndGrowDeeperAwayFromTheSun) {
    const Shot shot{.camera = {.position = {5e5, 900, -2e5}, .look_at = {5e5 + 30, 890, -2e5 - 10}}};
    const Outlook outlook = must(set_up_outlook(shot, 0));
    const glm::mat4 shadow =
        image_from_relative(sun_view({&outlook.camera, 1}, outlook.daylight.ambience.sun_direction, 200, 256),
                            outlook.camera.position);
    for (const glm::vec3 seen :
         {glm::vec3(0), glm::vec3(0, 0, -200), glm::vec3(130, 70, -130), glm::vec3(-130, -70, -130)}) {
        const glm::vec4 point = glm::transpose(outlook.camera.view_from_world) * glm::vec4(seen, 1);
        const glm::vec3 place = shadow * point;
        const glm::vec3 blocker =
            shadow * (point + glm::vec4(50.0F * outlook.daylight.ambience.sun_direction, 0));
        EXPECT_TRUE(glm::all(glm::lessThan(glm::abs(place - 0.5F), glm::vec3(0.5F))));
        EXPECT_LT(glm::distance(glm::vec2(place), glm::vec2(blocker)), 1e-5);
        EXPECT_LT(blocker.z, place.z);
    }
}

TEST(StageOutlook, NamesTheFieldOfABadShot) {
    const auto field_of = [](const Shot& shot) {
        const auto outlook = set_up_outlook(shot, 0);
        return outlook ? "" : outlook.error().field;
    };
    using testing::HasSubstr;
    EXPECT_EQ(field_of({.width = 0}), "width");
    EXPECT_EQ(field_of({.sun_direction = {NAN, 0, 0}}), "sun_direction");
    EXPECT_EQ(field_of({.time_s = NAN}), "time_s");
    EXPECT_THAT(field_of({.camera = {.position = {NAN, 0, 0}}}), HasSubstr("position"));
    EXPECT_THAT(field_of({.camera = {.look_at = {}}}), HasSubstr("look_at"));
    EXPECT_THAT(field_of({.camera = {.fov_deg = 180}}), HasSubstr("fov_deg"));
}

TEST(StageSky, OverheadSunFollowsBeersLaw) {
    // Green light from space down to 1 km: two exponential layers, and an ozone tent of 15 km equivalent.
    const double depth =
        13.558e-3 * 8 * std::exp(-1 / 8.0) + 1.11 * 1.1e-2 * 2 * std::exp(-1 / 2.0) + 1.881e-3 * 15;
    EXPECT_NEAR(compute_sky(1, 1000).sun_irradiance.g, std::exp(-depth), 2e-3); // 24 midpoint steps
}

TEST(StageSky, IsBlueByDayRedAtSunsetAndDarkAtNight) {
    const Sky day = compute_sky(0.7F, 0);
    EXPECT_GT(day.irradiance.b, 1.5F * day.irradiance.r);
    const glm::vec3 sunset = compute_sky(0.03F, 0).sun_irradiance;
    EXPECT_GT(sunset.r, 5 * sunset.b);
    const Sky night = compute_sky(-0.4F, 0);
    EXPECT_EQ(night.sun_irradiance.r, 0);
    EXPECT_LT(night.irradiance.b, 1e-3F * day.irradiance.b);
}

} // namespace
} // namespace tarn::stage
