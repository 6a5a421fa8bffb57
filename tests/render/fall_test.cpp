// Falls in the picture: what their discharge and their water make of them, and that queries find the same
// sheet.
#include "render/host.hpp"

#include <tarn/water_types.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tarn::test {
namespace {

/// A river runs east along z = 32, over a cliff at x = 30 whose foot is near y = 0. Nothing on it foams.
Snapshot cliff(double discharge_m3s, double width_m, double drop_m = 10,
               const std::string& water = "alpine") {
    return baked(
        {.terrain = terrain_of(
             128, 0.5, [&](double x, double) { return drop_m * std::clamp(31 - x, 0.0, 1.0) - 0.002 * x; }),
         .wind = {0},
         .rivers = {{.name = "river",
                     .points = {{2, 32}, {32, 32}, {61, 32}},
                     .width_m = {width_m},
                     .depth_m = {2},
                     .discharge_m3s = discharge_m3s,
                     .water = water,
                     .look = WaterLook{.amplitude = 0, .roughness = 0, .foam = 0}}}});
}

/// In white light, with nothing behind the water and nothing for it to mirror.
Take looking_at(const Snapshot& world, glm::dvec3 from_middle) {
    const Fall& fall = world.info().falls.at(0);
    const glm::dvec3 middle = to_glm(fall.lip) + glm::dvec3(1, -fall.drop_m / 2, 0);
    Take take{.eye = middle + from_middle, .target = middle, .width = 96, .height = 96};
    take.scene = [](const Ray&) { return Opaque{}; };
    take.frame.sun = {{0.6F, 0.8F, 0}, {2, 2, 2}};
    take.surroundings = [](glm::dvec3) { return glm::vec3(0); };
    return take;
}

std::vector<RayHit> hits_of(const Snapshot& world, const Take& take, double time_s = 0) {
    std::vector<Ray> rays(take.pixels());
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        rays[pixel] = take.ray(pixel);
    }
    std::vector<RayHit> hits(rays.size());
    must(cast_rays(world, time_s, rays, hits));
    return hits;
}

MotionSample motion_at(const Snapshot& world, glm::dvec3 place) {
    const DVec3 point = to_api(place);
    MotionSample sample;
    must(sample_motion(world, 0, {&point, 1}, {&sample, 1}));
    return sample;
}

/// The lying water has the height that a query for the surface gives.
bool is_on_sheet(const Snapshot& world, const RayHit& hit) {
    return hit.hit &&
           std::abs(water_at(world, hit.position.x, hit.position.z).surface_m - hit.position.y) > 0.5;
}

/// Of the pixels whose rays meet the sheet.
glm::dvec3 mean_on_sheet(const Snapshot& world, const Take& take, double time_s) {
    const Frame frame = host().draw(world, take, time_s);
    glm::dvec4 sum{};
    for (int pixel = 0; const RayHit& hit : hits_of(world, take)) {
        sum += is_on_sheet(world, hit) ? glm::dvec4(frame.color[pixel], 1) : glm::dvec4();
        ++pixel;
    }
    EXPECT_GT(sum.w, 100);
    return glm::dvec3(sum) / sum.w;
}

/// The share of a white wall behind it that it hides. The eye is so low that the pool is not behind it too.
double opacity_of(const Snapshot& world, double time_s) {
    const Fall& fall = world.info().falls.at(0);
    Take take = looking_at(world, {1.2 * fall.drop_m, 0.1 - fall.drop_m / 2, 0});
    take.frame.wet_banks = false;
    const auto before = [&](float wall) {
        take.scene = [&](const Ray& ray) {
            return Opaque{glm::vec3(wall), (fall.lip.x - ray.origin.x) / ray.direction.x};
        };
        return mean_on_sheet(world, take, time_s).g;
    };
    return 1 - (before(1) - before(0));
}

double hue_deg(glm::dvec3 color) {
    return glm::degrees(
        std::atan2(std::numbers::sqrt3 * (color.g - color.b), 2 * color.r - color.g - color.b));
}

TEST(Falls, AreAsOpaqueAsTheirDischargeMakesThem) {
    for (const auto& [width_m, drop_m] : {std::pair{1.5, 15.0}, {1.2, 4}, {4, 10}, {8, 15}}) {
        const double opacity = opacity_of(cliff(0.05, width_m, drop_m), width_m);
        fmt::print("0.05 m³/s, {} m wide and {} m high: {:.1f}% opaque\n", width_m, drop_m, 100 * opacity);
        EXPECT_LT(opacity, 0.2);
        EXPECT_GT(opacity, 0.02);
    }
    const double veil = opacity_of(cliff(1, 8, 15), 3), torrent = opacity_of(cliff(11, 8, 15), 3);
    fmt::print("1 m³/s: {:.1f}%, 11 m³/s: {:.1f}%\n", 100 * veil, 100 * torrent);
    EXPECT_TRUE(veil > 0.2 && veil < 0.6);
    EXPECT_GT(torrent, 0.85);
}

TEST(Falls, HaveTheHueOfTheirRiver) {
    for (const WaterType& water : water_types()) {
        const Snapshot world = cliff(11, 8, 10, water.name);
        Take take = looking_at(world, {11, 0, 0});
        const double fall_deg = hue_deg(mean_on_sheet(world, take, 3));
        take.eye = {15, 14, 32};
        take.target = {15.5, 0, 32};
        const double river_deg = hue_deg(host().draw(world, take, 3).at(48, 48));
        fmt::print("{}: the fall's hue is {:.1f}°, and the river's {:.1f}°\n", water.name, fall_deg,
                   river_deg);
        EXPECT_LT(std::abs(std::remainder(fall_deg - river_deg, 360)), 10) << water.name;
    }
}

TEST(Falls, AreWhereRaysAndMotionFindThem) {
    const Snapshot world = cliff(11, 8);
    for (const glm::dvec3 from :
         {glm::dvec3(12, 0, 0), {7, -3, 7}, {1.5, 0, -13}, {6, 14, 3}, {300, 20, 90}}) {
        SCOPED_TRACE(fmt::format("from {}, {}, {}", from.x, from.y, from.z));
        Take take = looking_at(world, from);
        take.fov_deg = glm::degrees(2 * std::atan(7 / glm::length(from)));
        const Frame frame = host().draw(world, take, 3);
        int on_sheet = 0, placed = 0, moving = 0, white = 0;
        for (int pixel = -1; const RayHit& hit : hits_of(world, take)) {
            if (++pixel; is_on_sheet(world, hit) && hit.position.x > world.info().falls[0].lip.x + 1) {
                ++on_sheet;
                const glm::dvec3 drawn = take.eye + glm::dvec3(frame.surface[pixel]);
                placed += frame.wet(pixel) && glm::distance(drawn, to_glm(hit.position)) < 0.01 ? 1 : 0;
                // Just inside, it has gained the speed of its fall along the sheet. Just outside there is
                // air.
                const glm::dvec3 normal = to_glm(hit.water.normal);
                const MotionSample inside = motion_at(world, drawn - 0.005 * normal);
                const glm::dvec3 velocity = to_glm(inside.velocity_mps);
                const double fallen_m = world.info().falls[0].lip.y - drawn.y;
                moving += inside.submerged && !motion_at(world, drawn + 0.005 * normal).submerged &&
                                  std::abs(velocity.y * velocity.y / (2 * 9.81) - fallen_m) < 0.6 &&
                                  std::abs(glm::dot(velocity, normal)) < 0.1
                              ? 1
                              : 0;
                white += frame.color[pixel].g > 0.1 ? 1 : 0;
            }
        }
        fmt::print("of {} pixels, {} are placed, {} move and {} are white\n", on_sheet, placed, moving,
                   white);
        EXPECT_GT(on_sheet, 200);
        EXPECT_GE(placed, 0.995 * on_sheet);
        EXPECT_GE(moving, 0.99 * on_sheet);
        EXPECT_GE(white, 0.9 * on_sheet);
    }
}

TEST(Falls, AreHiddenByWhatStandsBeforeThem) {
    const Snapshot world = cliff(11, 8);
    Take take = looking_at(world, {12, 0, 0});
    take.scene = [](const Ray&) { return Opaque{glm::vec3(0.25F), 1}; };
    const Frame frame = host().draw(world, take, 3);
    EXPECT_EQ(std::ranges::count(frame.color, glm::vec3(0.25F)), take.pixels());
    EXPECT_TRUE(std::ranges::none_of(frame.surface, [](glm::vec4 surface) { return surface.w > 0; }));
}

TEST(Falls, HaveTheMotionVectorsOfTheirWater) {
    constexpr double step_s = 0.05;
    Host moving(true, [](RendererDesc& desc) {
        desc.motion_format = VK_FORMAT_R16G16_SFLOAT;
        desc.reactive_format = VK_FORMAT_R8_UNORM;
    });
    const Snapshot world = cliff(11, 8);
    const Take take = looking_at(world, {10, 2, 5});
    const Frame frame = moving.film({{world, take, 3 - step_s}, {world, take, 3}}, false).back();
    const auto on_screen = [&](glm::dvec3 place) {
        const glm::dvec3 view = (place - take.eye) * take.world_from_view();
        return glm::dvec2(view.x, -view.y) *
               (take.height / 2.0 / std::tan(glm::radians(take.fov_deg / 2)) / -view.z);
    };
    int on_sheet = 0, agreeing = 0;
    for (int pixel = -1; const RayHit& hit : hits_of(world, take)) {
        if (++pixel; is_on_sheet(world, hit) && hit.position.x > world.info().falls[0].lip.x + 1) {
            const glm::dvec3 now = to_glm(hit.position), normal = to_glm(hit.water.normal);
            const glm::dvec3 velocity = to_glm(motion_at(world, now - 0.005 * normal).velocity_mps);
            const glm::dvec3 before = now - (velocity + glm::dvec3(0, 9.81 * step_s / 2, 0)) * step_s;
            ++on_sheet;
            agreeing +=
                glm::distance(glm::dvec2(frame.motion[pixel]), on_screen(before) - on_screen(now)) < 0.05 ? 1
                                                                                                          : 0;
        }
    }
    EXPECT_GT(on_sheet, 1000);
    EXPECT_GE(agreeing, 0.99 * on_sheet);
}

TEST(Falls, ShowInTheirPoolAsFresnelSays) {
    const Snapshot world = cliff(11, 8, 10, "peat");
    const Fall& fall = world.info().falls[0];
    Take take = looking_at(world, {24, -3, 0});
    take.target.y -= fall.drop_m / 2;
    const Frame frame = host().draw(world, take, 3);
    const double sheet = mean_on_sheet(world, take, 3).r;
    glm::dvec2 mirrored{}, beside{}; // sums of light and of pixels
    double expected = 0;
    for (int pixel = -1; const RayHit& hit : hits_of(world, take)) {
        // Clear of the mist.
        if (++pixel; hit.hit && hit.position.x > fall.lip.x + 16) {
            const glm::dvec3 normal = to_glm(hit.water.normal);
            const glm::dvec3 away = glm::reflect(to_glm(take.ray(pixel).direction), normal);
            const Ray ray{to_api(to_glm(hit.position) + 0.1 * away), to_api(away)};
            RayHit met;
            must(cast_rays(world, 0, {&ray, 1}, {&met, 1}));
            const bool shows = is_on_sheet(world, met);
            (shows ? mirrored : beside) += glm::dvec2(frame.color[pixel].r, 1);
            expected +=
                shows ? sheet * (0.02 + 0.98 * std::pow(1 - glm::dot(away, normal), 5)) : 0; // Schlick 1994
        }
    }
    ASSERT_GT(std::min(mirrored.y, beside.y), 100);
    const double added = mirrored.x - beside.x / beside.y * mirrored.y;
    fmt::print("the pool gives back {:.2f} of what a mirror would\n", added / expected);
    EXPECT_NEAR(added / expected, 1, 0.25);
}

} // namespace
} // namespace tarn::test
