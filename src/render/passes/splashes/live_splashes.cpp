#include "render/passes/splashes/live_splashes.hpp"

#include "render/shaderlib/frame_shared.glsl"
#include <algorithm>

namespace tarn::render {
namespace {

constexpr float life_s_per_mps =
    0.11F; // as long as drops that are thrown up at about half its speed stay in the air
constexpr float shortest_life_s = 0.4F;
constexpr float height_per_mps = 0.12F; // of its radius

float life_s(const Splash& splash) {
    return std::clamp(life_s_per_mps * splash.speed_mps, shortest_life_s, 1.0F + splash.radius_m);
}

} // namespace

float lift_at(const Snapshot& world, DVec3 place, double time_s) {
    SurfaceSample water;
    if (!sample_surface(world, time_s, {&place, 1}, {&water, 1}) || !water.wet()) {
        return 0;
    }
    const double wave_m = water.surface_m - water.level_m;
    return static_cast<float>(
        std::clamp(place.y - water.level_m, std::min(wave_m, 0.0), std::max(wave_m, 0.0)));
}

void LiveSplashes::add(const Snapshot& world, std::span<const Splash> splashes, std::int64_t next_step,
                       double step_s) {
    for (const Splash& splash : splashes.last(std::min(splashes.size(), most_splashes))) {
        next_seed_ = (next_seed_ + 1) % 65'536;
        alive_.push_back({splash,
                          std::max(next_step, static_cast<std::int64_t>(std::ceil(splash.time_s / step_s))),
                          next_seed_, lift_at(world, splash.position, splash.time_s)});
        if (alive_.size() > most_splashes) {
            alive_.pop_front();
        }
    }
}

void LiveSplashes::retire(double time_s, std::int64_t next_step) {
    std::erase_if(alive_, [&](const Alive& alive) {
        return alive.step < next_step && time_s > alive.splash.time_s + life_s(alive.splash);
    });
}

int LiveSplashes::write(glm::dvec3 origin, double time_s, std::int64_t first_step,
                        const std::function<bool(const SplashRecord&)>& wanted,
                        SplashRecords& records) const {
    const auto nearer = [](const SplashRecord& a, const SplashRecord& b) {
        return glm::length(glm::vec3(a.place)) < glm::length(glm::vec3(b.place));
    };
    // A heap in the records themselves, with the farthest on top, so that a frame allocates nothing.
    const auto first = records.begin();
    auto end = first;
    for (const auto& [splash, step, seed, lift_m] : alive_) {
        const SplashRecord record{
            .place = vec4(to_glm(splash.position) - origin, splash.radius_m),
            .age_s = static_cast<float>(std::min<double>(time_s - splash.time_s, life_s(splash))),
            .life_s = life_s(splash),
            .height_m = std::min(
                {height_per_mps * splash.speed_mps * splash.radius_m, splash.radius_m, stir_bound_m}),
            .step = static_cast<int>(std::clamp<std::int64_t>(step - first_step, -1, 1'000'000)),
            .seed = seed,
            .lift_m = lift_m};
        const bool full = end == records.end();
        if (record.age_s < 0 || !wanted(record) || (full && !nearer(record, *first))) {
            continue;
        }
        if (full) {
            std::pop_heap(first, end--, nearer);
        }
        *end++ = record;
        std::push_heap(first, end, nearer);
    }
    std::sort_heap(first, end, nearer);
    return static_cast<int>(end - first);
}

} // namespace tarn::render
