#include "world/asking.hpp"
#include "world/waves/wave_kernel.hpp"

#include <tarn/bake.hpp>
#include <tarn/floating.hpp>
#include <tarn/ground.hpp>

#include <atomic>

namespace {
std::atomic<std::size_t> allocations = 0;
}

// Not inlined, or the compiler takes malloc and free for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) {
        return memory;
    }
    throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace tarn::test {
namespace {

/// The wave function in doubles, run forwards from an undisplaced point, with no reduction of its position.
struct ExactWaves {
    using real = double;
    WaveTable table;

    static real min(real a, real b) { return std::min(a, b); }
    static real max(real a, real b) { return std::max(a, b); }
    static real abs(real a) { return std::abs(a); }
    static real sqrt(real a) { return std::sqrt(a); }
    static real nearest_whole(real a) { return std::nearbyint(a); }
    static bool any_above_zero(real a) { return a > 0; }
    static real share_resolved(const Wave& /*wave*/) { return 1; }

#include "world/waves/waves.glsl"

#include "world/waves/surf.glsl"

    ExactWaves(const World& world, double time_s) : table(waves_at(world.snapshot().state(), 0, {0, 0})) {
        for (Wave& wave : table.waves) {
            wave.phase = static_cast<float>(glm::fract(wave.phase - wave.hertz * time_s));
            wave.bend_phase = static_cast<float>(glm::fract(wave.bend_phase - wave.bend_hertz * time_s));
        }
    }

    DVec3 displaced(DVec3 rest) {
        const SeaState sea =
            sea_state({.depth_m = 200, .fetch_m = 30'000, .shore_m = 1000, .amplitude = 1, .scale = 1});
        const WaveSum sum =
            meet_the_bed(sum_waves(0, surface_wave_count, sea, rest.x, rest.z), no_surf(), sea);
        return {rest.x + sum.x, sum.y, rest.z + sum.z};
    }
};

World open_sea(double wind_mps) {
    return opened(isles::file(512, wind_mps));
}

double worst_error_m(const World& sea, Xz corner, double time_s) {
    ExactWaves exact(sea, time_s);
    std::vector<DVec3> points = scattered(1000, corner, {300, 300});
    for (DVec3& point : points) {
        point = exact.displaced(point);
    }
    double worst_m = 0;
    for (std::size_t at = 0; const SurfaceSample& sample : surface_at(sea, time_s, points)) {
        worst_m = std::max(worst_m, std::abs(sample.surface_m - points[at++].y));
    }
    return worst_m;
}

TEST(Queries, FindTheDisplacedPointInSteepWaves) {
    EXPECT_LT(worst_error_m(open_sea(20), {-400, -400}, 7), 0.01);
}

TEST(Queries, MatchDoublesFarOutAndLateInTime) {
    const World sea = open_sea(8);
    for (const double out_m : {-400.0, 100'000.0}) {
        for (const double time_s : {0.0, 3600.0, 30 * 86'400.0}) {
            EXPECT_LT(worst_error_m(sea, {out_m, out_m}, time_s + 1.0 / 60), 0.001)
                << out_m << " m, " << time_s << " s";
        }
    }
}

TEST(Queries, FramesDifferAsMuchFarOutAndAfterThirtyDays) {
    const World sea = open_sea(8);
    const auto change_m = [&](double out_m, double start_s) {
        const std::vector<DVec3> points = scattered(1000, {out_m, out_m}, {900, 900});
        double sum_m = 0;
        for (int frame = 0; frame < 5; ++frame) {
            const auto before = surface_at(sea, start_s + frame / 60.0, points);
            for (std::size_t at = 0;
                 const SurfaceSample& after : surface_at(sea, start_s + (frame + 1) / 60.0, points)) {
                sum_m += std::abs(after.surface_m - before[at++].surface_m);
            }
        }
        return sum_m;
    };
    const double first_m = change_m(-1000, 0);
    EXPECT_NEAR(change_m(-1000, 3600) / first_m, 1, 0.1);
    EXPECT_NEAR(change_m(-1000, 30 * 86'400) / first_m, 1, 0.1);
    EXPECT_NEAR(change_m(100'000, 0) / first_m, 1, 0.1);
}

TEST(Queries, AHostMayKeepFloatsAroundAnyOrigin) {
    const World sea = open_sea(8);
    for (const DVec3 point : scattered(200, {100'000, -70'000}, {100, 100})) {
        const Xz origin{100'317.77, -70'123.45};
        const DVec3 through_floats{origin.x + static_cast<float>(point.x - origin.x), 0,
                                   origin.z + static_cast<float>(point.z - origin.z)};
        ASSERT_NEAR(surface_at(sea, 5, through_floats).surface_m, surface_at(sea, 5, point).surface_m, 0.001);
    }
}

TEST(Queries, DoNotDependOnWhereTheCameraIs) {
    World world = opened(isles::file(2048));
    const auto with_camera = [&](DVec3 point, std::vector<Interest> interests) {
        must(world.stream({.interests = interests, .most_loads = 1000}));
        return hash_of(surface_at(world, 9, {&point, 1}));
    };
    const DVec3 offshore{200, 0, 200};
    EXPECT_EQ(with_camera(offshore, {{{202, 200}, 900}}), with_camera(offshore, {}));
    EXPECT_EQ(with_camera(offshore, {{{5200, 200}, 900}}), with_camera(offshore, {}));
    const DVec3 in_surf{510, 0, 1024}; // in a tile, so it needs an interest of its own
    const Interest own{{in_surf.x, in_surf.z}, 0};
    EXPECT_EQ(with_camera(in_surf, {own, {{512, 1024}, 900}}), with_camera(in_surf, {own}));
    EXPECT_EQ(with_camera(in_surf, {own, {{5510, 1024}, 900}}), with_camera(in_surf, {own}));
}

/// Sea, surf, river, lake and flume.
std::uint64_t hash_of_all_waters() {
    static const World coast = loaded(isles::file(1024));
    static const World inland = loaded(brook::file());
    return mix_bits(hash_of(surface_at(coast, 600, scattered(2000, {-200, 900}, {800, 100})))) ^
           hash_of(surface_at(inland, 600, scattered(2000, {0, 0}, {200, 64}, topmost)));
}

TEST(Queries, EveryVectorTargetGivesTheSameBits) {
    const std::uint64_t best = hash_of_all_waters();
    for (const std::string_view target : vector_targets()) {
        use_vector_target(target);
        EXPECT_EQ(hash_of_all_waters(), best) << target;
    }
    use_vector_target({});
}

TEST(Queries, DoNotDependOnTheRestOfTheBatch) {
    const World world = loaded(brook::file());
    std::vector<DVec3> points = scattered(500, {-10, 20}, {210, 24});
    for (double x = 60; x < 130; x += 0.25) { // along cells' and tiles' edges
        points.push_back({x, 0, 32});
    }
    for (std::size_t at = 0; const SurfaceSample& together : surface_at(world, 4, points)) {
        ASSERT_EQ(hash_of({&together, 1}), hash_of(surface_at(world, 4, {&points[at], 1}))) << at;
        ++at;
    }
}

/// Of surfaces and motions, asked for so many at a time.
std::uint64_t hash_in_calls_of(std::size_t count, const World& world, double time_s,
                               std::span<const DVec3> points) {
    std::uint64_t hash = 0;
    for (std::size_t first = 0; first < points.size(); first += count) {
        const auto some = points.subspan(first, std::min(count, points.size() - first));
        std::vector<MotionSample> motions(some.size());
        must(sample_motion(world.snapshot(), time_s, some, motions));
        for (std::size_t at = 0; const SurfaceSample& surface : surface_at(world, time_s, some)) {
            const MotionSample& motion = motions[at++];
            hash = mix_bits(hash ^ hash_of(std::array{surface, motion.surface}));
            for (const float speed : {motion.velocity_mps.x, motion.velocity_mps.y, motion.velocity_mps.z}) {
                hash = mix_bits(hash ^ std::bit_cast<std::uint32_t>(speed));
            }
        }
    }
    return hash;
}

// A few points put waves in a vector's lanes, and many put points there. Counts between mix the two.
TEST(Queries, GiveTheSameBitsInCallsOfAnySizeOnEveryTarget) {
    const auto expect_same = [](const World& world, double time_s, const std::vector<DVec3>& points) {
        const std::uint64_t together = hash_in_calls_of(points.size(), world, time_s, points);
        for (const std::string_view target : vector_targets()) {
            use_vector_target(target);
            for (const std::size_t count : {1, 2, 5, 9, 19, 65}) {
                EXPECT_EQ(hash_in_calls_of(count, world, time_s, points), together)
                    << target << ", " << count;
            }
        }
        use_vector_target({});
    };
    World coast = loaded(isles::file(1024));
    const std::vector<DVec3> to_the_surf = scattered(600, {-200, 900}, {800, 100}, -1);
    expect_same(coast, 30 * 86'400.3, to_the_surf);
    must(coast.change_wind(15, 40, 10));
    must(coast.advance(4));
    expect_same(coast, 4, to_the_surf);
    expect_same(loaded(brook::file()), -7.7, scattered(600, {0, 16}, {200, 32}, topmost));
    expect_same(loaded(brook::file(0)), 0, scattered(100, {0, 16}, {200, 32}, 9.5)); // without any wave
}

TEST(Queries, FindTheSameTilesOnEverySideOfTheTerrainsCorner) {
    // A level that tells the place, in four sectors around the corner.
    const Formula tilted = [](glm::dvec2 place) {
        return Texel{
            .level_m = rounded(place.x / 64 + place.y / 16), .bed_m = -100, .shore_m = 10, .body = 0};
    };
    FileIndex index = brook::index();
    index.layers = {};
    FileWriter file;
    for (const GridPlace place : {GridPlace{-1, -1}, {0, -1}, {-1, 0}, {0, 0}}) {
        index.tiles.push_back({place, file.append(pack_tile(*tile_of(tilted, place, 1)))});
        index.sectors.push_back({place, file.append(pack_tile(*tile_of(tilted, place, sector_tiles))),
                                 file.append(pack_mesh({}))});
    }
    const World world = loaded(std::move(file).finish(std::move(index)));
    std::vector<DVec3> points = scattered(500, {-100, -100}, {200, 200});
    points.insert(points.end(), {{-64, 0, -64}, {-1e-12, 0, 5}, {0, 0, 0}, {64, 0, -65}, {-512, 0, -512}});
    const std::size_t wet_count = points.size();
    // Looking ahead to these must not read anything.
    points.insert(points.end(),
                  {{-512.01, 0, 0}, {NAN, 0, 0}, {0, 0, -1e300}, {6e9, 0, INFINITY}, {-6e9, 0, 6e9}});
    std::vector<SurfaceSample> samples(points.size());
    must(sample_still_water(world.snapshot(), points, samples));
    for (std::size_t at = 0; at < points.size(); ++at) {
        ASSERT_EQ(samples[at].wet(), at < wet_count) << at;
        if (at < wet_count) {
            ASSERT_NEAR(samples[at].level_m, points[at].x / 64 + points[at].z / 16, 1e-5) << at;
        }
    }
}

TEST(Queries, AreBilinearInTheRiver) {
    const World world = loaded(brook::file());
    for (const DVec3 point : scattered(300, {70, 27}, {50, 4})) {
        const SurfaceSample sample = still_at(world, point);
        ASSERT_NEAR(sample.level_m, brook::river_level_m(point.x), 1e-5);
        ASSERT_NEAR(sample.depth_m, (point.z - 26) / 4, 1e-5);
        ASSERT_NEAR(sample.normal.x / sample.normal.y, brook::grade, 1e-6);
    }
}

TEST(Queries, NanAndFarAwayPointsAreDryEvenAtSea) {
    const World sea = open_sea(8);
    EXPECT_TRUE(surface_at(sea, 0, DVec3{9e8, 0, 0}).wet());
    for (const DVec3 point :
         {DVec3{NAN, 0, 0}, {0, NAN, 0}, {0, 0, NAN}, {INFINITY, 0, 0}, {0, 0, -1e300}, {2e9, 0, 0}}) {
        EXPECT_EQ(surface_at(sea, 0, point).status, SampleStatus::dry);
        const std::array rays{Ray{point}, Ray{{0, 5, 0}, {point.x * 0, point.y, 0}}};
        std::array<RayHit, 2> hits;
        must(cast_rays(sea.snapshot(), 0, rays, hits));
        EXPECT_FALSE(hits[0].hit || hits[1].hit);
    }
    const DVec3 point;
    SurfaceSample sample;
    EXPECT_THAT(error_text(sample_surface(sea.snapshot(), NAN, {&point, 1}, {&sample, 1})),
                HasSubstr("time"));
    EXPECT_THAT(error_text(sample_surface(sea.snapshot(), 0, {&point, 1}, {})), HasSubstr("room for 0"));
}

TEST(Queries, NeverAllocate) {
    World world = opened(brook::file());
    const Xz centre{100, 32};
    must(world.load_around({&centre, 1}, 0));
    must(world.change_level(brook::lake, 11));
    must(world.change_wind(9, 0, 10));
    const Hull hull{must(Solid::box({9, 9, 9})), {{160, 10, 32}}};
    must(world.set_hulls({&hull, 1}));
    Floater floater = must(Floater::create(hull.solid, {.mass_kg = 1e5}));
    const std::vector<DVec3> points = scattered(300, {0, 0}, {200, 64}, 10);
    std::vector<SurfaceSample> surfaces(points.size());
    std::vector<MotionSample> motions(points.size());
    const Ray ray{{90, 20, 32}, {2, -1, 0}};
    RayHit hit;
    GroundSample ground;

    const std::size_t before = allocations;
    const Snapshot snapshot = world.snapshot();
    const bool answered =
        sample_still_water(snapshot, points, surfaces) && sample_surface(snapshot, 1, points, surfaces) &&
        sample_motion(snapshot, 1, points, motions) && cast_rays(snapshot, 1, {&ray, 1}, {&hit, 1}) &&
        sample_ground(snapshot, {&centre, 1}, {&ground, 1}) && floater.forces(snapshot, 1, 0.01, {hull.pose});
    EXPECT_EQ(allocations, before);
    EXPECT_TRUE(answered && hit.hit && before > 0);
}

TEST(Queries, BakedLakesKeepTheirLevelsAtAnyHeightFarFromTheOrigin) {
    const std::array levels_m{-400.0, 0.0, 4000.0};
    constexpr double out_m = 100'000;
    Scene scene{.terrain = {24, 4, {32, 32}, {out_m, -out_m}}, .wind = {8}};
    for (int at = 0; at < 24 * 4; ++at) {
        scene.terrain.heights_m.push_back(static_cast<float>(levels_m[at % 24 / 8] + 1));
    }
    for (int lake = 0; lake < 3; ++lake) {
        const auto shore =
            rectangle({out_m + 256 * lake + 100, 34 - out_m}, {out_m + 256 * lake + 160, 94 - out_m});
        scene.lakes.push_back({.name = "lake " + std::to_string(lake),
                               .shore = {shore.begin(), shore.end()},
                               .level_m = levels_m[lake]});
    }
    const World world = loaded(must(bake(scene)));
    for (int lake = 0; lake < 3; ++lake) {
        double highest_m = 0;
        for (const SurfaceSample& sample :
             surface_at(world, 2, scattered(100, {out_m + 256 * lake + 120, 54 - out_m}, {20, 20}))) {
            ASSERT_NEAR(sample.level_m, levels_m[lake], 0.001);
            highest_m = std::max(highest_m, sample.surface_m - sample.level_m);
        }
        EXPECT_GT(highest_m, 0.005);
    }
}

TEST(Motion, WavesDieAwayWithDepthAndTheCurrentDoesNot) {
    const World sea = open_sea(10);
    const auto mean_speed_mps = [&](double y) {
        std::vector<MotionSample> motions(200);
        must(sample_motion(sea.snapshot(), 5, scattered(motions.size(), {-400, -400}, {300, 300}, y),
                           motions));
        double sum = 0;
        for (const MotionSample& motion : motions) {
            sum += glm::length(to_glm(motion.velocity_mps));
        }
        return sum / 200;
    };
    // JONSWAP's peak is 27 m long here, and half a wavelength down exp(-π) is left.
    EXPECT_LT(mean_speed_mps(-13.5), std::exp(-pi) * mean_speed_mps(5));
    EXPECT_GT(mean_speed_mps(-1), 0.5 * mean_speed_mps(5));

    const DVec3 point{90, 9.5, 32};
    MotionSample river;
    must(sample_motion(loaded(brook::file(0)).snapshot(), 0, {&point, 1}, {&river, 1}));
    EXPECT_TRUE(river.submerged);
    EXPECT_FLOAT_EQ(river.velocity_mps.x, brook::speed_mps);
    EXPECT_NEAR(river.velocity_mps.y, -brook::speed_mps * brook::grade, 1e-6);
}

/// The first change of side between two wet samples 5 mm apart, in the tiles' water or in a layer's.
std::optional<double> brute_force(const World& world, const Ray& ray, double time_s) {
    constexpr double step_m = 0.005;
    std::optional<double> nearest;
    for (const double layer : {-topmost, topmost}) {
        const auto at = [&](std::size_t step) {
            return to_glm(ray.origin) +
                   glm::normalize(to_glm(ray.direction)) * (step_m * static_cast<double>(step));
        };
        std::vector<DVec3> points(static_cast<std::size_t>(nearest.value_or(ray.reach_m) / step_m));
        for (std::size_t step = 0; step < points.size(); ++step) {
            points[step] = {at(step).x, layer, at(step).z};
        }
        const auto water = surface_at(world, time_s, points);
        for (std::size_t step = 1; step < points.size(); ++step) {
            if (water[step - 1].wet() && water[step].wet() &&
                std::abs(water[step].level_m - water[step - 1].level_m) < 0.1 &&
                (at(step - 1).y > water[step - 1].surface_m) != (at(step).y > water[step].surface_m)) {
                nearest = step_m * (static_cast<double>(step) - 0.5);
                break;
            }
        }
    }
    return nearest;
}

void expect_rays_match(const World& world, Xz corner, Xz size, double level_m) {
    constexpr int count = 80;
    int hits = 0;
    for (int at = 0; const DVec3 place : scattered(count, corner, size)) {
        const double height_m = 9 * hash_unit(3, at) - 2;
        const double angle = at % 8 == 0 ? pi : 2 * pi * hash_unit(4, at);
        const Ray ray{{place.x, level_m + height_m, place.z},
                      {std::cos(angle), -height_m * (0.03 + 0.2 * hash_unit(5, at)), std::sin(angle)},
                      30};
        RayHit hit;
        must(cast_rays(world.snapshot(), 2, {&ray, 1}, {&hit, 1}));
        const std::optional<double> expected = brute_force(world, ray, 2);
        EXPECT_EQ(hit.hit, expected.has_value()) << "ray " << at;
        if (hit.hit && expected) {
            EXPECT_NEAR(hit.distance_m, *expected, 0.005) << "ray " << at;
            EXPECT_NEAR(hit.position.y, hit.water.surface_m, 0.002) << "ray " << at;
            ++hits;
        }
        ++at;
    }
    EXPECT_GT(hits, count / 5);
}

TEST(Rays, MatchBruteForceAtSeaAndInSurf) {
    World world = loaded(isles::file(1024, 12));
    expect_rays_match(world, {-30, -30}, {60, 60}, 0);
    must(world.change_level(0, -0.75));
    expect_rays_match(world, {470, 970}, {60, 30}, 0);
}

TEST(Rays, MatchBruteForceOnARiverARaisedLakeAndLayers) {
    FileIndex index = brook::index();
    index.info.falls.clear(); // the brute force knows only heights
    World world = loaded(write_world(index, brook::texel));
    expect_rays_match(world, {55, 27}, {120, 10}, 10);
    must(world.change_level(brook::lake, 12));
    must(world.add_pool({.outline = rectangle({150, 20}, {165, 40}), .level_m = 14}));
    expect_rays_match(world, {90, 25}, {90, 14}, 12);
    must(world.load_around({}, 0));
    expect_rays_match(world, {90, 25}, {90, 14}, 12);
}

TEST(Rays, EndWhenTheyRunAlongATilesEdge) {
    const Ray ray{{64, 11.9, 200}, {-1e-20, 0, 1}, 1e6};
    RayHit hit;
    must(cast_rays(loaded(brook::file()).snapshot(), 0, {&ray, 1}, {&hit, 1}));
    EXPECT_FALSE(hit.hit);
}

TEST(GroundPatches, HoldTheBedAndSayWhenATileIsMissing) {
    World world = opened(brook::file());
    const GroundPatch patch{{20, 10}, 0.5, 7, 90};
    std::vector<float> heights(630);
    std::vector<float> weights(630);
    EXPECT_FALSE(must(sample_ground_patch(world.snapshot(), patch, heights, weights)).complete);
    must(world.load_all());
    const std::size_t before = allocations;
    const PatchReport report = must(sample_ground_patch(world.snapshot(), patch, heights, weights));
    EXPECT_EQ(allocations, before);
    EXPECT_TRUE(report.complete && report.carved);
    for (int row = 0; row < 90; row += 2) {
        const Texel expected = brook::texel({22, 10 + row / 2});
        EXPECT_EQ(heights[row * 7 + 4], expected.bed_m) << row;
        EXPECT_EQ(weights[row * 7 + 4], expected.ground_weight / 255) << row;
    }
    EXPECT_FALSE(must(sample_ground_patch(world.snapshot(), {{20, 70}, 1, 7, 40}, heights, weights)).carved);
    EXPECT_THAT(error_text(sample_ground_patch(world.snapshot(), {{}, 1, 7, 91}, heights, weights)),
                HasSubstr("room for 630"));
    EXPECT_THAT(error_text(sample_ground_patch(world.snapshot(), {{}, 0, 1, 1}, heights, weights)),
                HasSubstr("spacing_m"));
}

TEST(GroundPatches, CoverAllThatABakeCarves) {
    Scene scene{{64, 64, {32, 32}, {-300, 1000}, std::vector<float>(4096, 5)}, 2};
    scene.lakes = {
        {.shore = {{0, 1300}, {900, 1300}, {900, 2200}, {0, 2200}}, .smooth = false, .level_m = 4}};
    const Snapshot world = loaded(must(bake(scene))).snapshot();
    const std::vector<GroundPatch> patches = carved_patches(world, {-topmost, -topmost}, {topmost, topmost});
    EXPECT_LT(patches.size(), 256 / 2); // of the terrain's squares
    EXPECT_THAT(patches, testing::Contains(testing::Field(&GroundPatch::spacing_m, 16))); // the lake's middle
    int carved = 0;
    for (const DVec3 point : scattered(3000, {-300, 1000}, {2048, 2048})) {
        const Xz place{point.x, point.z};
        GroundSample ground;
        must(sample_ground(world, {&place, 1}, {&ground, 1}));
        if (ground.weight > 0) {
            const std::vector<GroundPatch> here = carved_patches(world, place, place);
            ASSERT_EQ(here.size(), 1) << place.x << ", " << place.z;
            const double half_m = here[0].spacing_m * (here[0].columns - 1) / 2;
            EXPECT_NEAR(here[0].origin.x + half_m, place.x, half_m);
            EXPECT_NEAR(here[0].origin.z + half_m, place.z, half_m);
            ++carved;
        }
    }
    EXPECT_GT(carved, 500); // the lake covers 19% of the terrain
}

} // namespace
} // namespace tarn::test
