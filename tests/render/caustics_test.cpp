// Caustics against rays that are refracted and counted on the CPU, through the surface that the renderer
// shows.
#include "render/measures.hpp"

#include <fmt/core.h>

namespace tarn::test {
namespace {

constexpr double water_index = 1.333;
constexpr double time_s = 1.5;
constexpr double blur_pixels = 2; // a deviation: caustics are worked out for each 2 by 2 pixels
constexpr int side = 96;          // of the pictures of the bed, in pixels

/// Water that neither scatters light nor tints it.
Scene clear(Scene scene) {
    scene.waters = {{"clear", {0.01F, 0.01F, 0.01F}, {}, 0, {.foam = 0}}};
    for (River& river : scene.rivers) {
        river.water = "clear";
    }
    if (scene.ocean) {
        scene.ocean->water = "clear";
    }
    return scene;
}

/// A square of a plane under the water, in the sun.
struct Bed {
    double depth_m = 2;
    double side_m = 3;
    double sun_deg = 90; // above the horizon
    double rise = 0;     // along x
    glm::dvec3 over{256, 0, 256};

    [[nodiscard]] glm::dvec3 middle() const { return over - glm::dvec3(0, depth_m, 0); }
    [[nodiscard]] glm::dvec3 to_sun() const {
        const double across = std::cos(glm::radians(sun_deg));
        return {0.6 * across, std::sin(glm::radians(sun_deg)), -0.8 * across};
    }
    [[nodiscard]] double distance_along(glm::dvec3 from, glm::dvec3 direction) const {
        const glm::dvec3 normal(-rise, 1, 0);
        return glm::dot(middle() - from, normal) / glm::dot(direction, normal);
    }
    /// In sides from its middle.
    [[nodiscard]] glm::dvec2 met_by(glm::dvec3 from, glm::dvec3 direction) const {
        const glm::dvec3 met = from + direction * distance_along(from, direction) - middle();
        return glm::dvec2(met.x, met.z) / side_m;
    }
};

Take looking_down(const Bed& bed, double height_m, int pixels = side) {
    Take take{.eye = bed.over + glm::dvec3(0, height_m, 0),
              .target = bed.middle(),
              .fov_deg = glm::degrees(2 * std::atan(0.5 * bed.side_m / (height_m + bed.depth_m))),
              .width = pixels,
              .height = pixels,
              .sky = {}};
    take.frame.sun.direction = to_api(glm::vec3(bed.to_sun()));
    return take;
}

struct Spot {
    glm::dvec2 place{}; // as Bed::met_by
    double light = 0;
};

/// What each pixel shows of the bed, and how much brighter that is than without a sun. The bed's green and
/// blue say where it is, as refraction moves it.
std::vector<Spot> drawn_light(const Snapshot& world, const Bed& bed, Take take) {
    const auto drawn = [&](float albedo, float sun) {
        take.frame.sun.irradiance = {sun, sun, sun};
        take.scene = [&](const Ray& ray) {
            const glm::dvec3 from = to_glm(ray.origin), direction = to_glm(ray.direction);
            return Opaque{albedo * glm::vec3(1, 1.0 + bed.met_by(from, direction)),
                          bed.distance_along(from, direction)};
        };
        return host().draw(world, take, time_s).color;
    };
    constexpr float faint_sun = 1e-3F; // with no sky it is still all of the light, and its glitter is nothing
    const auto sunny = drawn(1, faint_sun), even = drawn(1, 0);
    std::vector<Spot> spots;
    spots.reserve(even.size());
    for (std::size_t pixel = 0; pixel < even.size(); ++pixel) {
        spots.push_back({glm::dvec2(even[pixel].g, even[pixel].b) / double{even[pixel].r} - 1.0,
                         sunny[pixel].r / even[pixel].r});
    }
    return spots;
}

/// At each spot, the rays that land within about two pixels of it.
std::vector<double> counted_light(const Snapshot& world, const Bed& bed, std::span<const Spot> spots) {
    constexpr double margin = 1.75; // of the surface that sends rays, over the bed
    constexpr int rays_a_pixel = 2; // along a side
    constexpr double height_m = 12;
    const glm::dvec3 sunken = glm::refract(-bed.to_sun(), {0, 1, 0}, 1 / water_index);
    const Bed entry{.depth_m = 0,
                    .side_m = margin * bed.side_m,
                    .over = bed.middle() + sunken * (bed.depth_m / sunken.y)};
    const Take take = looking_down(entry, height_m, static_cast<int>(margin * rays_a_pixel * side));
    const Frame slopes = host().draw(world, take.showing("normals"), time_s);

    constexpr int cells = 4 * side; // across two sides
    const auto cell_of = [](glm::dvec2 place) { return (place + 1.0) * (cells / 2.0); };
    std::vector<double> counts(std::size_t{cells} * cells);
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const glm::dvec3 normal(1 - 2 * slopes.color[pixel].r, 1, 1 - 2 * slopes.color[pixel].g);
        const glm::dvec3 from(slopes.surface[pixel]);
        const glm::ivec2 cell(cell_of(bed.met_by(
            take.eye + from, glm::refract(-bed.to_sun(), glm::normalize(normal), 1 / water_index))));
        if (cell == glm::clamp(cell, 0, cells - 1)) {
            counts[cell.y * cells + cell.x] += from.y * from.y * glm::dot(normal, bed.to_sun());
        }
    }
    std::vector<double> light;
    for (const Spot& spot : spots) {
        constexpr int reach = 10;
        double sum = 0;
        for (int row = -reach; row <= reach; ++row) {
            for (int column = -reach; column <= reach; ++column) {
                const glm::ivec2 cell = glm::ivec2(cell_of(spot.place)) + glm::ivec2(column, row);
                const glm::dvec2 away = (glm::dvec2(cell) + 0.5 - cell_of(spot.place)) / (2 * blur_pixels);
                sum += counts.at(cell.y * cells + cell.x) * std::exp(-glm::dot(away, away) / 2);
            }
        }
        light.push_back(sum);
    }
    return light;
}

std::vector<double> blurred_light(std::span<const Spot> spots) {
    constexpr int reach = 5;
    std::vector<double> light;
    for (int pixel = 0; pixel < side * side; ++pixel) {
        glm::dvec2 sum{};
        for (int row = -reach; row <= reach; ++row) {
            for (int column = -reach; column <= reach; ++column) {
                const glm::ivec2 at =
                    glm::clamp(glm::ivec2(pixel % side + column, pixel / side + row), 0, side - 1);
                sum += glm::dvec2(spots[at.y * side + at.x].light, 1) *
                       std::exp(-(row * row + column * column) / (2 * blur_pixels * blur_pixels));
            }
        }
        light.push_back(sum.x / sum.y);
    }
    return light;
}

Frame as_row(const auto& values, const auto& light_of) {
    Frame row{.width = static_cast<int>(values.size())};
    for (const auto& value : values) {
        row.color.emplace_back(static_cast<float>(std::invoke(light_of, value)));
    }
    return row;
}

double deviation_from_one(std::span<const Spot> spots) {
    return std::sqrt(mean_red(as_row(spots, [](const Spot& spot) { return std::pow(spot.light - 1, 2); })));
}

void expect_the_rays_pattern(const Snapshot& world, const Bed& bed) {
    for (const double height_m : {8.0, -0.3 * bed.depth_m}) {
        const std::string seen = fmt::format("{} m deep, sun at {}°, from {}", bed.depth_m, bed.sun_deg,
                                             height_m > 0 ? "above" : "below");
        const std::vector<Spot> spots = drawn_light(world, bed, looking_down(bed, height_m));
        const Frame drawn = as_row(spots, &Spot::light);
        const Frame counted = as_row(counted_light(world, bed, spots), std::identity());
        const double likeness = correlation(as_row(blurred_light(spots), std::identity()), counted, {});
        fmt::print("{}: correlation {:.2f}, mean {:.2f}, deviation {:.2f}\n", seen, likeness, mean_red(drawn),
                   deviation_from_one(spots));
        EXPECT_GT(likeness, 0.7) << seen;
        EXPECT_NEAR(mean_red(drawn), 1, 0.06) << seen;
        EXPECT_GT(deviation_from_one(spots), 0.08) << seen;
    }
}

TEST(Caustics, FollowTheWavesAtAnyDepthAndSun) {
    const Snapshot pond = baked(clear(sea_scene({3, 250, 300}, 6)));
    expect_the_rays_pattern(pond, {.depth_m = 0.6, .side_m = 1.2, .sun_deg = 60});
    expect_the_rays_pattern(pond, {.depth_m = 1.5, .side_m = 2});
    expect_the_rays_pattern(pond, {.depth_m = 3, .side_m = 3, .sun_deg = 30});
    const Snapshot bay = baked(clear(sea_scene({5, 250, 5000}, 6)));
    expect_the_rays_pattern(bay, {.depth_m = 2, .side_m = 3, .sun_deg = 45});
    expect_the_rays_pattern(bay, {.depth_m = 6, .side_m = 6, .sun_deg = 70});
}

TEST(Caustics, LieOnWhatStandsInTheWater) {
    expect_the_rays_pattern(baked(clear(sea_scene({3, 250, 300}, 30))),
                            {.depth_m = 2.5, .side_m = 2, .sun_deg = 70, .rise = -0.5});
}

TEST(Caustics, AreCarriedByACurrent) {
    Scene scene = clear(lake_and_river_scene());
    scene.wind = {1};
    scene.rivers[0].discharge_m3s = 3;
    const Snapshot world = baked(scene);
    const SurfaceSample water = water_at(world, 340, 128);
    ASSERT_LT(water.flow_mps.x, -0.3);
    expect_the_rays_pattern(world,
                            {.depth_m = 1, .side_m = 2, .sun_deg = 60, .over = {340, water.level_m, 128}});
}

TEST(Caustics, VanishInDeadCalmUntilARippleComes) {
    const Snapshot world = baked(clear(sea_scene({0}, 3)));
    const Bed bed{.depth_m = 3, .side_m = 4, .sun_deg = 55};
    for (const double height_m : {8, -1}) {
        EXPECT_LT(deviation_from_one(drawn_light(world, bed, looking_down(bed, height_m))), 0.01) << height_m;
    }
    host().restart({128, 0.1, 1.0 / 30});
    const Splash pebble{{257.5, 0, 254.5}, 0, 0.35F, 4};
    must(host().stir(world, 0, {.centre = {256, 0, 256}, .splashes = {&pebble, 1}}));
    must(host().stir(world, time_s, {.centre = {256, 0, 256}}));
    expect_the_rays_pattern(world, bed);
    host().restart();
}

/// Aliased light would change with the places that the pixels happen to sample.
TEST(Caustics, KeepStillFarOffWhenTheCameraMovesByAPixel) {
    const Snapshot world = baked(clear(sea_scene({5, 250, 5000}, 3)));
    for (const double side_m : {10, 30, 100}) {
        const Bed bed{.depth_m = 3, .side_m = side_m, .sun_deg = 50};
        Take take = looking_down(bed, 2 * side_m);
        const std::vector<Spot> before = drawn_light(world, bed, take);
        take.jitter = {1, 0};
        const std::vector<Spot> after = drawn_light(world, bed, take);
        const int shift = glm::distance(before[side + 2].place, after[side + 3].place) <
                                  glm::distance(before[side + 2].place, after[side + 1].place)
                              ? 1
                              : -1;
        std::vector<Spot> changes;
        for (int pixel = 0; pixel < side * side; ++pixel) {
            if (pixel % side > 1 && pixel % side < side - 2) {
                changes.push_back({.light = 1 + after[pixel + shift].light - before[pixel].light});
            }
        }
        fmt::print("{:.2f} m a pixel: deviation {:.3f}, change {:.3f}\n", side_m / side,
                   deviation_from_one(before), deviation_from_one(changes));
        EXPECT_LT(deviation_from_one(changes), 0.6 * deviation_from_one(before) + 0.002) << side_m;
    }
}

} // namespace
} // namespace tarn::test
