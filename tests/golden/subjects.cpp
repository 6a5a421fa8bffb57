#include "golden/subjects.hpp"

#include "golden/scenery.hpp"

#include <tarn/bake.hpp>
#include <tarn/floating.hpp>

#include <algorithm>

namespace tarn::test {
namespace {

const glm::vec3 red{0.8F, 0.08F, 0.05F};
const glm::vec3 white{0.9F};
const glm::vec3 rock{0.04F, 0.035F, 0.03F};
const glm::vec3 pale_rock{0.2F, 0.18F, 0.15F};

Waters waters_of(const Scene& scene, const std::vector<Pool>& pools = {},
                 std::optional<Vec3> hull_size_m = {}) {
    const std::vector<std::byte> file = must(bake(scene));
    World world = must(World::open_bytes(file));
    must(world.load_all());
    for (const Pool& pool : pools) {
        must(world.add_pool({.outline = pool.outline,
                             .level_m = pool.level_m,
                             .flow_mps = pool.flow_mps,
                             .water = must(world.add_water(*find_water_type(pool.water)))}));
    }
    if (hull_size_m) {
        const Hull boat{must(Solid::box(*hull_size_m)), {{0, 0, 0}}};
        must(world.set_hulls({&boat, 1}));
    }
    return {world.snapshot(), file, pools, hull_size_m};
}

struct Place {
    Waters world;
    Terrain ground;
};

Place place_of(const Scene& scene) {
    const Waters world = waters_of(scene);
    return {world, carved_ground(scene.terrain, world.snapshot)};
}

Scene sea_of(const char* water, double wind_mps, double depth_m, double fetch_m = 30'000) {
    Scene scene = sea_scene({wind_mps, 250, fetch_m}, depth_m);
    scene.ocean->water = water;
    return scene;
}

/// Three rivers run east, over a cliff of 9 m at x = 50 and one of 4 m at x = 105.
Scene cliffs_scene() {
    return {.terrain = terrain_of(128, 1,
                                  [](double x, double) {
                                      return 14 - 0.004 * x - 3 * std::clamp(x - 49, 0.0, 3.0) -
                                             2 * std::clamp(x - 104, 0.0, 2.0);
                                  }),
            .wind = {2},
            .rivers = {{"north", {{4, 48}, {64, 48}, {124, 48}}, {4}, {}, 2},
                       {"middle", {{4, 64}, {64, 64}, {124, 64}}, {9}, {}, 10},
                       {"south", {{4, 82}, {64, 82}, {124, 82}}, {6}, {}, 5, true, "peat"}}};
}

/// A muddy river runs west down rapids, into a clear lake at 10 m. A pond lies south of it.
Scene valley_scene() {
    return {
        .terrain = terrain_of(64, 2, [](double x, double) { return 10.4 + 0.04 * std::max(x - 75, 0.0); }),
        .wind = {3},
        .lakes =
            {{.name = "lake", .shore = {{10, 50}, {40, 24}, {70, 50}, {40, 76}}, .level_m = 10, .depth_m = 3},
             {.name = "pond",
              .shore = {{25, 105}, {40, 93}, {55, 105}, {40, 117}},
              .level_m = 10,
              .depth_m = 1.5,
              .water = "pond"}},
        .rivers = {{.name = "river",
                    .points = {{126, 44}, {100, 52}, {62, 50}},
                    .width_m = {8},
                    .discharge_m3s = 6,
                    .water = "muddy",
                    .blend_m = 20}}};
}

const Place& cliffs() {
    static const Place place = place_of(cliffs_scene());
    return place;
}

const Place& valley() {
    static const Place place = place_of(valley_scene());
    return place;
}

const Place& beach() {
    static const Place place{waters_of(beach_scene()), beach_scene().terrain};
    return place;
}

Shot at_cliffs(glm::dvec3 eye, glm::dvec3 target) {
    return {cliffs().world,
            set_in({.ground = cliffs().ground, .albedo = rock, .to_sun = {0.6, 0.7, 0.3}}, {eye, target}), 3};
}

/// One river over the same cliff, in the calm.
Shot at_fall(double discharge_m3s, const char* water, glm::vec3 albedo, const Take& take) {
    Scene scene = cliffs_scene();
    scene.wind = {0};
    scene.rivers = {{"river", {{4, 64}, {64, 64}, {124, 64}}, {9}, {}, discharge_m3s, true, water}};
    scene.rivers[0].look = WaterLook{.amplitude = 0.3F, .foam = 0};
    const Place place = place_of(scene);
    return {place.world, set_in({.ground = place.ground, .albedo = albedo, .to_sun = {0.6, 0.7, 0.3}}, take),
            3};
}

Shot in_valley(const Take& take) {
    return {valley().world, set_in({.ground = valley().ground}, take), 3};
}

/// Red and white in turn, across the view of a camera at the origin that looks along x.
std::vector<Box> posts(double x, double width_m, double bottom_m, double top_m) {
    std::vector<Box> boxes;
    for (int post = -3; post <= 3; ++post) {
        const double z = 2.5 * width_m * post;
        boxes.push_back({{x, bottom_m, z}, {x + width_m, top_m, z + width_m}, post % 2 == 0 ? red : white});
    }
    return boxes;
}

// Light on and in the water.

Shot caustics() {
    return {waters_of(sea_of("pool", 3, 1.5, 500)), set_in({level_ground(-1.5)}, {{0, 2, 0}, {1, 0, 0}}), 3};
}

Shot refraction() {
    return {waters_of(sea_of("pool", 3, 1.5, 500)),
            set_in({.ground = level_ground(-1.5),
                    .chequer = 0.8F,
                    .boxes = posts(4, 0.3, -2, 0.6),
                    .sun = 0,
                    .sky = 3},
                   {{0, 2.5, 0}, {3.5, 0, 0.5}}),
            3};
}

Shot glitter() {
    return {waters_of(sea_of("ocean", 4, 30)),
            set_in({.to_sun = {1, 0.4, 0}, .sun = 2}, {{0, 4, 0}, {12, 0, 0}, 0, 40}), 3};
}

Shot shadows() {
    return {waters_of(sea_of("glacial", 3, 30, 2000)),
            set_in({.boxes = posts(12, 1.2, -2, 9),
                    .to_sun = {1, 0.9, 0.4},
                    .sun = 8,
                    .sky = 0.5F,
                    .shadow_map = true},
                   {{0, 7, 0}, {7, 0, 0}}),
            3};
}

Shot fog() {
    return {waters_of(sea_of("ocean", 5, 30)),
            set_in({.boxes = posts(25, 2, -2, 6), .fog_end_m = 60}, {{0, 4, 0}, {16, 0, 0}}), 3};
}

Shot whitecaps() {
    return {waters_of(sea_of("ocean", 16, 30)), set_in({}, {{34, 7, -21}, {41, 1, -20.5}}), 3};
}

Shot storm() {
    return {waters_of(sea_of("coastal", 24, 100, 60'000)), set_in({.sky = 0.5F}, {{700, 9, 0}, {712, 2, 30}}),
            3};
}

Shot crests() {
    Scene scene = sea_of("tropical", 12, 30);
    scene.ocean->look = WaterLook{.foam = 0};
    return {waters_of(scene),
            set_in({.to_sun = {1, 0.15, 0.8}, .sun = 20, .sky = 0.5F}, {{0, 2.5, 0}, {24, 0, 0}, 0, 10}), 3};
}

Shot mirrored(double wind_mps, float roughness) {
    Scene scene = sea_of("peat", wind_mps, 30, 300);
    scene.ocean->look = WaterLook{.roughness = roughness, .foam = 0};
    std::vector<Box> bars;
    bars.reserve(6);
    for (int bar = 0; bar < 6; ++bar) {
        bars.push_back(
            {{40, 1.0 * bar, -9.0 + bar}, {41, 1.0 + bar, 9.0 - bar}, bar % 2 == 0 ? white : 0.1F * red});
    }
    return {waters_of(scene),
            set_in({.boxes = bars, .to_sun = {-1, 0.4, 0}, .sun = 12}, {{0, 2, 0}, {40, -1.5, 0}, 0, 22}), 3};
}

/// The hills and the bridge that it mirrors are out of frame.
Shot mirrored_hills(bool planar) {
    Scene scene = lake_in_hills_scene();
    scene.wind.speed_mps = planar ? 1.5 : 0;
    const Box bridge{{505, 107, 400}, {512, 108, 600}, red};
    Take take = set_in(
        {.ground = scene.terrain, .boxes = planar ? std::vector{bridge} : std::vector<Box>{}, .sky = 3},
        {{480, 104, 512}, {490, 100.8, 513}, 0, 32});
    take.cube_position = {560, 125, 580};
    take.cube_side = 64;
    take.mirror_level_m = planar ? std::optional(100.0) : std::nullopt;
    return {waters_of(scene), take, 3};
}

Shot lamps() {
    static const std::array<LocalLight, 3> lights{{{{14, 2, -5}, {8, 4, 1}},
                                                   {{20, 3, 1}, {2, 6, 12}},
                                                   {{6, 3, 3}, {60, 60, 60}, 40, {0, -1, 0}, 0.85F}}};
    Shot shot{waters_of(sea_of("glacial", 3, 30, 2000)),
              set_in({.sun = 0, .sky = 0.03F}, {{0, 3, 0}, {9, 0, 0}}), 3};
    shot.take.frame.lights = lights;
    return shot;
}

Shot rain() {
    Shot shot{waters_of(sea_of("peat", 0, 30)),
              set_in({.sun = 0, .sky = 8}, {{0, 0.7, 0}, {1.2, 0, 0}, 0, 35}), 3};
    shot.take.frame.rain = 0.8F;
    return shot;
}

// Under water.

Shot shafts() {
    return {waters_of(sea_of("tropical", 4, 30)),
            set_in({.to_sun = {0.5, 1, 0.2}, .sun = 12}, {{0, -4, 0}, {10, -3, 0}}), 3};
}

Shot in_shallows(const Take& take) {
    return {waters_of(sea_of("spring", 4, 3, 2000)),
            set_in({.ground = level_ground(-3), .chequer = 0.4F, .boxes = posts(6, 0.5, -3, 1.5)}, take), 3};
}

Shot motes() {
    return {waters_of(sea_of("harbour", 2, 30)),
            set_in({.boxes = {{{1.5, -9, -9}, {4, 0, 9}, rock}}, .to_sun = {1, 1, 0}, .sun = 12},
                   {{0, -0.8, 0}, {6, -0.8, 0}, 0, 9}),
            3};
}

/// The surface mirrors a pale bed, most of which is out of frame.
Shot mirrored_bed() {
    return {waters_of(sea_of("spring", 1.5, 2, 2000)),
            set_in({.ground = level_ground(-2), .albedo = white, .chequer = 0.4F},
                   {{0, -1, 0}, {10, 2.5, 0}, 0, 70}),
            3};
}

// Rivers, lakes and shores.

Shot plume() {
    Scene scene = beach_scene({2, 270, 500});
    scene.ocean->water = "tropical";
    scene.rivers = {
        {.points = {{215, 128}, {195, 128}}, .width_m = {8}, .discharge_m3s = 3, .water = "muddy"}};
    return {waters_of(scene), set_in({.ground = beach().ground}, {{150, 90, 150}, {150, 0, 128}}), 3};
}

Shot surf(Quality quality = Quality::medium, Tessellation tessellation = Tessellation::automatic) {
    const std::vector<Box> pier{{{172, -2, 136}, {173, 3, 137}, red}, {{182, -2, 136}, {183, 3, 137}, white}};
    return {beach().world,
            set_in({.ground = beach().ground, .boxes = pier}, {.eye = {196, 6, 120},
                                                               .target = {180, 0, 130},
                                                               .tessellation = tessellation,
                                                               .quality = quality}),
            3};
}

Shot in_swell(const Take& take, double time_s) {
    static const Waters world = [] {
        Scene scene = beach_scene({3});
        scene.swells = {{1.6, 10, 265}};
        return waters_of(scene);
    }();
    return {world, set_in({.ground = beach().ground, .sun = 2}, take), time_s};
}

Shot in_rapids(glm::dvec3 eye, glm::dvec3 target) {
    static const Place place = place_of(rapids_scene());
    return {place.world,
            set_in({.ground = place.ground, .albedo = 3.0F * rock, .to_sun = {0.3, 0.7, 0.6}, .sun = 2},
                   {eye, target}),
            3};
}

Shot in_flood(double time_s, glm::dvec3 eye, glm::dvec3 target) {
    static const Place place = place_of(flood_scene());
    World world = must(World::open_bytes(place.world.file));
    must(world.load_all());
    must(world.advance(time_s));
    return {{.snapshot = world.snapshot(), .file = place.world.file, .live_s = time_s},
            set_in({.ground = place.ground, .albedo = pale_rock, .to_sun = {0.3, 0.7, 0.6}, .sun = 2},
                   {eye, target}),
            time_s};
}

Shot wet_banks() {
    static const Waters calm = waters_of(beach_scene({1.5, 270, 40'000}));
    return {calm, set_in({.ground = beach().ground, .sun = 2}, {{201.5, 3, 123}, {201.5, 0, 126}}), 3};
}

Shot pools() {
    const auto pool = [](const char* water, double x, double level_m, Vec2 flow_mps) {
        return Pool{water, {{{x, 46}, {x + 5, 46}, {x + 6, 54}, {x, 53}}}, level_m, flow_mps};
    };
    return {waters_of(valley_scene(), {pool("glacial", 33, 11, {}), pool("peat", 41, 12, {0, 1.5F})}),
            in_valley({{40, 19, 60}, {40, 11, 51}}).take, 3};
}

/// A stroke of foam, a dry square, and a patch of water that glows and has red foam.
Shot paint() {
    Scene scene = valley_scene();
    WaterType& magic = scene.waters.emplace_back(*find_water_type("glacial"));
    magic.name = "magic";
    magic.look = {.foam_green = 0.1F, .foam_blue = 0.1F, .glow_green = 0.15F, .glow_blue = 0.3F};
    scene.paints = {{.points = {{30, 55}, {50, 54}}, .width_m = 2, .speed_mps = 1, .foam = 0.9},
                    {.outline = {{32, 46}, {37, 46}, {37, 50}, {32, 50}}, .dry = true},
                    {.outline = {{43, 46}, {52, 46}, {52, 58}, {43, 58}}, .water = "magic"}};
    return {waters_of(scene), in_valley({{40, 19, 61}, {40, 10, 52}}).take, 3};
}

Shot hull() {
    const std::vector<Box> planks{{{-2, -1, -1}, {2, -0.9, 1}, red},
                                  {{-2.05, -1, -1}, {-1.9, 1, 1}, white},
                                  {{1.9, -1, -1}, {2.05, 1, 1}, white},
                                  {{-2, -1, -1.05}, {2, 1, -0.9}, white},
                                  {{-2, -1, 0.9}, {2, 1, 1.05}, white}};
    return {waters_of(sea_of("tropical", 7, 30), {}, Vec3{4, 2, 2}),
            set_in({.boxes = planks}, {{1, 4.5, 1.8}, {0, 0, 0}}), 3};
}

Shot veil() {
    Shot shot = in_shallows({{0, 2, 0}, {4, -0.5, 0}});
    shot.world = waters_of(sea_of("coastal", 4, 3, 2000));
    shot.take.glass = [](const Ray& ray) { return Opaque{white, 4 / ray.direction.x}; };
    return shot;
}

// Stirred water.

Shot calm(glm::dvec3 eye, double time_s) {
    return {waters_of(sea_of("tropical", 1, 30, 500)),
            set_in({.to_sun = {1, 1.2, 1}, .sky = 2}, {eye, {0, 0.3, 0}}), time_s};
}

auto splashing(std::vector<Splash> splashes) {
    return [splashes = std::move(splashes)](double time_s) {
        return std::vector<Stir>{{0, splashes}, {time_s}};
    };
}

Shot calm_shallows() {
    return {
        waters_of(sea_of("pool", 0, 5)),
        set_in({.ground = level_ground(-5), .to_sun = {0, 1, 0}, .sky = 0.3F}, {{-1, -0.8, 0}, {0, -5, 0}}),
        1.5};
}

std::vector<Stir> run_a_boat(double until_s) {
    constexpr int steps = 60;
    Wake boat{.velocity_mps = {0, 3}, .heading = {0, 1}, .length_m = 3, .beam_m = 1.2F, .draught_m = 0.3F};
    std::vector<Stir> stirs(steps + 1);
    for (int step = 0; step <= steps; ++step) {
        const double time_s = until_s * step / steps;
        boat.position.z = 4 + boat.velocity_mps.y * (time_s - until_s);
        stirs[step] = {time_s, {}, {boat}};
    }
    return stirs;
}

Shot showing(Shot shot, std::string_view debug_view) {
    shot.take.frame.debug_view = debug_view;
    return shot;
}

Shot from_the_air() {
    return in_valley({.eye = {66, 200, 62}, .target = {66, 0, 62}, .orthographic_height_m = 76});
}

Scene dressed(Scene scene, const char* environment_json) {
    scene.dressing.built_in_rules = true;
    scene.environment_json = environment_json;
    return scene;
}

} // namespace

Shot Shot::before() const {
    Shot earlier = *this;
    earlier.time_s -= 0.1;
    earlier.take.eye.z -= 0.2;
    return earlier;
}

Host& host_for(const Subject& subject) {
    static bool started = false;
    static bool stirred = false;
    if (!started || (stirred && !subject.stirs)) {
        host().restart(subjects_ripples);
    }
    started = true;
    stirred = static_cast<bool>(subject.stirs);
    if (subject.stirs) {
        constexpr double long_after_s = 1000; // the splashes end, and the ripples when the clock goes back
        must(host().stir(subject.shot().world.snapshot, long_after_s, {}));
    }
    return host();
}

const std::vector<Subject>& subjects() {
    static const std::vector<Subject> all{
        {"caustics", caustics},
        {"refraction", refraction},
        {"glitter", glitter},
        {"shadows", shadows},
        {"fog", fog},
        {"whitecaps", whitecaps},
        {"crests", crests},
        {"reflections_sharp", [] { return mirrored(0, 1); }},
        {"reflections_blurred", [] { return mirrored(3.5, 1); }},
        {"reflections_placed", [] { return mirrored_hills(false); }},
        {"reflections_planar", [] { return mirrored_hills(true); }},
        {"reflections_below", mirrored_bed},
        {"lamps", lamps},
        {"rain", rain},
        {"shafts", shafts},
        {"snells_window", [] { return in_shallows({{0, -2, 0}, {0.4, 0, 0}, 0, 110}); }},
        {"under_water", [] { return in_shallows({{0, -1.2, 0}, {6, -1.4, 0}}); }},
        {"waterline", [] { return in_shallows({{0, 0, 0}, {6, 0, 0}, 10}); }},
        {"motes", motes},
        {"meniscus", [] { return in_shallows({{0, 0, 0}, {6, 0, 0}, 25}); }},
        {"fall_sheet", [] { return at_cliffs({63, 10, 66}, {51, 9.5, 64}); }},
        {"fall_mist", [] { return at_cliffs({62, 7, 59}, {53, 6.5, 59}); }},
        {"falls_several", [] { return at_cliffs({78, 12, 65}, {51, 9, 65}); }},
        {"fall_off_screen", [] { return at_cliffs({54, 7, 60}, {62, 5.5, 66}); }},
        {"standing_waves", [] { return in_rapids({42, 13, 62}, {34, 11.2, 64}); }},
        {"pillow_and_hole", [] { return in_rapids({63, 15, 70}, {61, 11, 66}); }},
        {"plunge_pool", [] { return in_rapids({111, 8, 70}, {103, 5, 64}); }},
        {"fall_torrent", [] { return at_fall(16, "muddy", rock, {{64, 13, 71}, {53, 9.5, 64}}); }},
        {"fall_veil", [] { return at_fall(0.8, "alpine", rock, {{61, 9, 66}, {51, 9.5, 64}}); }},
        {"fall_wet_rock", [] { return at_fall(0.3, "alpine", pale_rock, {{57, 8, 66}, {51, 8, 67}}); }},
        {"fall_mirrored", [] { return at_fall(4, "peat", rock, {{84, 5.4, 64}, {51, 3, 64}, 0, 25}); }},
        {"river_foam", [] { return in_valley({{94, 16, 57}, {98, 11, 52}}); }},
        {"two_waters", [] { return in_valley({{62, 28, 62}, {62, 10, 50}}); }},
        {"plume", plume},
        {"algae", [] { return in_valley({{40, 16, 119}, {40, 10, 111}}); }},
        {"flood_front", [] { return in_flood(5, {72, 15, 72}, {50, 9, 63}); }},
        {"flood_breach", [] { return in_flood(0.04, {37, 11.5, 66}, {30, 10.5, 64}); }},
        {"flood_soaked", [] { return in_flood(60, {72, 19, 64}, {50, 9, 64}); }},
        {"wet_banks", wet_banks},
        {"surf", [] { return surf(); }},
        {"storm", storm},
        {"breaker", [] { return in_swell({{172, 4, 105}, {150, 0, 128}}, 3); }},
        {"swash", [] { return in_swell({{222, 9, 112}, {208, 0, 128}}, 3); }},
        {"pools", pools},
        {"paint", paint},
        {"hull", hull},
        {"distant", [] { return in_valley({{66, 500, 1200}, {66, 10, 66}, 0, 3}); }},
        {"orthographic", from_the_air},
        {"debug_flow", [] { return showing(from_the_air(), "flow"); }},
        {"debug_normals", [] { return showing(surf(), "normals"); }},
        {"debug_foam", [] { return showing(surf(), "foam"); }},
        {"quality_low", [] { return surf(Quality::low); }},
        {"quality_high", [] { return surf(Quality::high); }},
        {"quality_reference", [] { return surf(Quality::reference); }},
        {"raster", [] { return surf(Quality::medium, Tessellation::raster); }},
        {"veil", veil, Output::glass},
        {"motion", whitecaps, Output::motion},
        {"reactive", [] { return at_cliffs({70, 12, 68}, {51, 8, 64}); }, Output::reactive},
        {"splash_crown", [] { return calm({-2.6, 1.8, 0}, 0.25); }, Output::color,
         splashing({{{}, 0, 0.8F, 5}})},
        {"splashes_overlapping", [] { return calm({-3, 3, 0}, 0.7); }, Output::color,
         splashing({{{0, 0, -1.4}, 0, 0.7F}, {{0, 0, 1.2}, 0.3, 0.8F}, {{0.9, 0, 0}, 0.5, 0.5F}})},
        {"spray", [] { return calm({-3, 3.2, 0}, 0.45); }, Output::color, splashing({{{}, 0, 0.6F, 10}})},
        {"ripple_caustics", calm_shallows, Output::color, splashing({{{}, 0, 0.45F, 6}})},
        {"wake", [] { return calm({-5, 5, 0}, 4); }, Output::color, run_a_boat},
    };
    return all;
}

const std::vector<StagedSubject>& staged_subjects() {
    static const std::vector<StagedSubject> all{
        {"stage_falls",
         [] { return dressed(cliffs_scene(), R"({"day_time": 3000})"); },
         {"", {72, 10, 66}, {51, 9, 64}}},
        {"stage_lake",
         [] { return dressed(valley_scene(), R"({"day_time": 8000})"); },
         {"", {30, 13, 52}, {70, 8, 50}}},
        {"stage_beach",
         [] { return dressed(beach_scene(), R"({"day_time": 10000})"); },
         {"", {200, 4, 120}, {180, 0, 134}}},
        {"stage_under_water",
         [] { return dressed(valley_scene(), R"({"day_time": 6000})"); },
         {"", {45, 8.8, 50}, {60, 9.5, 40}}},
    };
    return all;
}

} // namespace tarn::test
