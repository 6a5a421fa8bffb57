// The rows about the water's time and memory on the device. The stage draws the scene behind it only once.
#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/try.hpp"
#include "stage/stage.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <map>

namespace tarn::cli {
namespace {

constexpr int rounds = 8;

struct Place {
    Scene scene;
    Snapshot world;
    std::shared_ptr<const stage::Setting> setting;
};

/// With the tiles within `radius_m` of the full view's camera.
Result<Place> place_of(Scene scene, double radius_m = 1e5) {
    auto setting = std::make_shared<stage::Setting>();
    setting->environment.state.day_time = 9300;
    TARN_ASSIGN(auto bytes, bake(scene, make_tasks()));
    TARN_ASSIGN(World world, World::open_bytes(std::move(bytes)));
    TARN_TRY(world.load_around(std::array{Xz{770, 650}}, radius_m));
    return Place{std::move(scene), world.snapshot(), std::move(setting)};
}

/// As in `tarn demo coast`.
Result<Place> coast_of(double radius_m = 1e5) {
    Scene scene{.wind = {9, 215, 40'000}, .ocean = Ocean{}};
    TARN_ASSIGN(scene.terrain, generate_terrain("coast", 7, make_tasks()));
    return place_of(std::move(scene), radius_m);
}

/// A river 60 m wide that runs east at 3 m/s, down a slope of 1 in 60.
Result<Place> rapids_of() {
    constexpr int side = 256;
    Scene scene{.terrain = {side, side, {1, 1}}, .wind = {2}};
    for (int at = 0; at < side * side; ++at) {
        scene.terrain.heights_m.push_back((0.5F * side - static_cast<float>(at % side)) / 60);
    }
    scene.rivers = {{.name = "river",
                     .points = {{4, 128}, {252, 128}},
                     .width_m = {60},
                     .depth_m = {1.8},
                     .speed_mps = 2.5}};
    return place_of(std::move(scene));
}

/// One view, and what it has cost.
struct Take {
    const Place* place = nullptr;
    stage::Stage* stage = nullptr;
    stage::Shot shot{};
    std::map<std::string, Rounds> ms{}; // by pass, and "all"
    stage::Picture picture{};

    Result<void> draw() {
        TARN_ASSIGN(picture, stage->render(place->scene.terrain, place->world, shot, make_tasks()));
        if (picture.water_passes.empty()) {
            return Error{"this device has no timestamps; choose another with --device"};
        }
        double all = 0;
        for (const PassTime& time : picture.water_passes) {
            ms[std::string(time.pass)].push_back(time.milliseconds);
            all += time.milliseconds;
        }
        ms["all"].push_back(all);
        return {};
    }

    /// In percent. It draws a frame of its own.
    Result<double> water_share() {
        stage::Shot asking = shot;
        asking.surface_positions = true;
        TARN_ASSIGN(const stage::Picture shown, stage->render(place->scene.terrain, place->world, asking));
        const std::vector<double>& places = shown.surface_positions.channels;
        return 100.0 *
               static_cast<double>(std::ranges::count_if(places, [](double x) { return !std::isnan(x); })) /
               static_cast<double>(places.size());
    }
};

/// Between the tone-mapped pictures.
double decibels(const Take& a, const Take& b) {
    double squares = 0;
    const auto& others = b.picture.display.channels;
    for (std::size_t at = 0; const int value : a.picture.display.channels) {
        squares += std::pow(value - others[at++], 2);
    }
    return 10 * std::log10(255.0 * 255.0 * static_cast<double>(others.size()) / squares);
}

void add_row(Bench& bench, std::string name, const Take& take, const Take& baseline, std::string compares,
             const std::string& pass = "all") {
    bench.add(std::move(name), "ms", take.ms.at(pass), baseline.ms.at(pass), std::move(compares));
}

/// Each take has a stage of its own, which keeps its images from round to round.
class Run {
public:
    explicit Run(std::string& device) : device_(device) {}

    Result<Take*> add(const Place& place, stage::Shot shot) {
        TARN_ASSIGN(stage::Stage made, stage::Stage::create({.device = device_, .split = false}));
        device_ = made.device_name();
        shot.setting = place.setting;
        return &takes_.emplace_back(Take{&place, &stages_.emplace_back(std::move(made)), std::move(shot)});
    }

    Result<void> draw_each() {
        for (Take& take : takes_) {
            TARN_TRY(take.draw());
        }
        return {};
    }

    Result<void> time() {
        for (int round = 0; round < rounds; ++round) {
            TARN_TRY(draw_each());
        }
        return {};
    }

private:
    std::string& device_;
    std::list<stage::Stage> stages_;
    std::list<Take> takes_;
};

stage::Shot full_view(Quality quality = Quality::medium, int height = 720) {
    return {.camera = {"", {770, 9, 650}, {755, 0, 665}, 45},
            .width = height * 16 / 9,
            .height = height,
            .quality = quality};
}

stage::Shot dry_view() {
    return {.camera = {"", {770, 9, 590}, {780, 6, 540}, 45}};
}

} // namespace

Result<void> bench_arrangements(Bench& bench) {
    TARN_ASSIGN(const Place coast, coast_of());
    Run run(bench.device);
    TARN_ASSIGN(Take * high, run.add(coast, full_view(Quality::high)));
    TARN_ASSIGN(Take * reference, run.add(coast, full_view(Quality::reference)));
    TARN_TRY(run.time());
    const double agreement = decibels(*high, *reference);
    TARN_ASSIGN(const double share, high->water_share());
    add_row(bench, "frame", *high, *reference,
            fmt::format("high against reference, {:.1f} dB apart, {:.0f}% water", agreement, share));
    add_row(bench, "tessellation", *high, *reference, "compute against raster", "tessellation");
    return {};
}

Result<void> bench_floor(Bench& bench) {
    TARN_ASSIGN(const Place coast, coast_of());
    Run run(bench.device);
    TARN_ASSIGN(Take * low, run.add(coast, full_view(Quality::low)));
    TARN_ASSIGN(Take * medium, run.add(coast, full_view()));
    TARN_ASSIGN(Take * high, run.add(coast, full_view(Quality::high)));
    TARN_ASSIGN(Take * dry, run.add(coast, dry_view()));
    TARN_ASSIGN(const Place river, rapids_of());
    TARN_ASSIGN(Take * rapids, run.add(river, {.camera = {"", {140, 7, 128}, {131, 0, 128}, 45}}));
    Take sampling;
    TARN_ASSIGN(sampling.ms["all"],
                time_sampling(bench.device, 1280, 720, rounds, [&] { return run.draw_each(); }));
    add_row(bench, "frame_floor", *low, sampling,
            fmt::format("low against 16 samples a pixel; {:.1f} dB from high", decibels(*low, *high)));
    add_row(bench, "frame_floor_medium", *medium, sampling,
            fmt::format("medium against the same; {:.1f} dB from high", decibels(*medium, *high)));
    add_row(bench, "frame_floor_high", *high, sampling, "high against the same");
    TARN_ASSIGN(const double share, rapids->water_share());
    add_row(bench, "frame_floor_rapids", *rapids, sampling,
            fmt::format("medium, {:.0f}% rapids, against the same", share));
    add_row(bench, "frame_dry_floor", *dry, sampling, "medium with no water in view, against the same");
    for (const PassTime& time : medium->picture.water_passes) {
        add_row(bench, fmt::format("pass_{}", time.pass), *low, *medium, "low against medium",
                std::string(time.pass));
    }
    add_row(bench, "pass_all", *low, *medium, "low against medium");
    return {};
}

Result<void> bench_sharing(Bench& bench) {
    TARN_ASSIGN(const Place coast, coast_of());
    Run run(bench.device);
    stage::Shot shot{.camera = {"", {740, 3, 720}, {770, 0, 650}, 45}};
    TARN_ASSIGN(Take * fresh, run.add(coast, shot));
    shot.reuse_last_frame = true;
    TARN_ASSIGN(Take * reusing, run.add(coast, shot));
    const Camera diving{"", {740, -1, 720}, {770, -1, 650}, 60};
    TARN_ASSIGN(Take * shared, run.add(coast, {.camera = diving}));
    TARN_ASSIGN(Take * unshared, run.add(coast, {.camera = diving, .quality = Quality::high}));
    for (int round = 0; round < rounds; ++round) {
        fresh->shot.time_s = reusing->shot.time_s = round / 60.0;
        TARN_TRY(run.draw_each());
    }
    add_row(bench, "frame_reuse", *reusing, *fresh,
            fmt::format("a shore's reflections with reuse against without, {:.1f} dB apart",
                        decibels(*reusing, *fresh)),
            "reflections");
    for (Take* take : {shared, unshared}) {
        Rounds& lighting_ms = take->ms.at("lighting");
        std::ranges::transform(lighting_ms, take->ms.at("transport"), lighting_ms.begin(), std::plus());
    }
    add_row(bench, "frame_transport", *shared, *unshared,
            fmt::format("transport and lighting under water, against high's, {:.1f} dB apart",
                        decibels(*shared, *unshared)),
            "lighting");
    return {};
}

Result<void> bench_shares(Bench& bench) {
    TARN_ASSIGN(const Place coast, coast_of());
    Run run(bench.device);
    TARN_ASSIGN(Take * full, run.add(coast, full_view()));
    TARN_ASSIGN(Take * sparse, run.add(coast, {.camera = {"", {770, 9, 600}, {790, 0, 603}, 45}}));
    TARN_ASSIGN(Take * dry, run.add(coast, dry_view()));
    TARN_TRY(run.time());
    for (const auto& [name, take] : {std::pair{"frame_sparse", sparse}, {"frame_dry", dry}}) {
        TARN_ASSIGN(const double share, take->water_share());
        add_row(bench, name, *take, *full, fmt::format("{:.0f}% water against the full view", share));
    }
    return {};
}

Result<void> bench_sizes(Bench& bench) {
    TARN_ASSIGN(const Place coast, coast_of());
    Run run(bench.device);
    TARN_ASSIGN(Take * small, run.add(coast, full_view(Quality::medium, 1080)));
    TARN_ASSIGN(Take * large, run.add(coast, full_view(Quality::medium, 2160)));
    TARN_TRY(run.time());
    add_row(bench, "frame_pixels", *large, *small, "3840x2160 against 1920x1080");
    return {};
}

Result<void> bench_memory(Bench& bench) {
    TARN_ASSIGN(const Place coast, coast_of());
    TARN_ASSIGN(const Place around, place_of(coast.scene, Interest{}.radius_m));
    std::vector<double> mebibytes;
    for (const Place* place : {&around, &coast}) {
        Run run(bench.device);
        TARN_ASSIGN(Take * take, run.add(*place, full_view(Quality::medium, 1080)));
        for (int frame = 0; frame < 2; ++frame) { // the second frees what the first uploaded from
            TARN_TRY(take->draw());
        }
        mebibytes.push_back(static_cast<double>(take->picture.water_bytes) / (1 << 20));
    }
    bench.rows.push_back({"memory", "MiB", mebibytes[0], mebibytes[1],
                          fmt::format("at 1920x1080, with {} tiles against the whole coast's {}",
                                      around.world.loaded_tile_count(), coast.world.loaded_tile_count())});
    return {};
}

Result<void> bench_worlds(Bench& bench) {
    TARN_ASSIGN(const Place many, place_of(lakes_scene(900)));
    TARN_ASSIGN(const Place few, place_of(lakes_scene(9)));
    Run run(bench.device);
    const stage::Shot shot{.camera = {"", {50, 20, 75}, {50, 0, 50}}};
    TARN_ASSIGN(Take * large, run.add(many, shot));
    TARN_ASSIGN(Take * small, run.add(few, shot));
    TARN_TRY(run.time());
    add_row(bench, "frame_world", *large, *small, "one lake of 900 against one of 9");
    return {};
}

} // namespace tarn::cli
