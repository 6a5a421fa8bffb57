#include "render/splashes.hpp"

#include "core/try.hpp"
#include "world/queries/query_checks.hpp"

#include <algorithm>
#include <vector>

namespace tarn::render {
namespace {

static_assert(simulated_wakes == most_wakes);

/// As long as drops that are thrown up at about half its speed stay in the air.
float life_s(const Splash& splash) {
    return std::clamp(0.11F * splash.speed_mps, 0.4F, 1.0F + splash.radius_m);
}

Result<void> check_range(const char* list, std::size_t index, const char* member, double value, double low,
                         double high) {
    if (value >= low && value <= high) {
        return {};
    }
    return Error{fmt::format("is {}, and must be from {} to {}", value, low, high), "", 0,
                 fmt::format("{}[{}].{}", list, index, member)};
}

} // namespace

Result<void> check_stirring(const Stirring& stirring) {
    if (!(glm::length(to_glm(stirring.centre)) <= world_reach_m)) {
        return Error{"must be within 1e9 m of the origin", "", 0, "centre"};
    }
    if (stirring.wakes.size() > most_wakes) {
        return Error{fmt::format("has {}; pass the {} that matter most", stirring.wakes.size(), most_wakes),
                     "", 0, "wakes"};
    }
    for (std::size_t at = 0; const Splash& splash : stirring.splashes) {
        TARN_TRY(
            check_range("splashes", at, "position", glm::length(to_glm(splash.position)), 0, world_reach_m));
        TARN_TRY(check_range("splashes", at, "time_s", splash.time_s, -most_time_s, most_time_s));
        TARN_TRY(check_range("splashes", at, "radius_m", splash.radius_m, 0.001, 10));
        TARN_TRY(check_range("splashes", at++, "speed_mps", splash.speed_mps, 0, 100));
    }
    for (std::size_t at = 0; const Wake& wake : stirring.wakes) {
        TARN_TRY(check_range("wakes", at, "position", glm::length(to_glm(wake.position)), 0, world_reach_m));
        TARN_TRY(check_range("wakes", at, "velocity_mps",
                             std::hypot(wake.velocity_mps.x, wake.velocity_mps.y), 0, 100));
        TARN_TRY(check_range("wakes", at, "heading", std::hypot(wake.heading.x, wake.heading.y), 1e-6, 1e6));
        TARN_TRY(check_range("wakes", at, "length_m", wake.length_m, 0, 500));
        TARN_TRY(check_range("wakes", at, "beam_m", wake.beam_m, 0, 500));
        TARN_TRY(check_range("wakes", at++, "draught_m", wake.draught_m, 0, 10));
    }
    return {};
}

void Splashes::add(std::span<const Splash> splashes, std::int64_t next_step, double step_s) {
    for (const Splash& splash : splashes) {
        next_seed_ = (next_seed_ + 1) % 65'536;
        alive_.push_back({splash,
                          std::max(next_step, static_cast<std::int64_t>(std::ceil(splash.time_s / step_s))),
                          next_seed_});
        if (alive_.size() > most_splashes) {
            alive_.pop_front();
        }
    }
}

void Splashes::retire(double time_s, std::int64_t next_step) {
    std::erase_if(alive_, [&](const Alive& alive) {
        return alive.step < next_step && time_s > alive.splash.time_s + life_s(alive.splash);
    });
}

int Splashes::write(glm::dvec3 origin, double time_s, std::int64_t first_step,
                    const std::function<bool(const SplashRecord&)>& wanted, StirBlock& block) const {
    const auto nearer = [](const SplashRecord& a, const SplashRecord& b) {
        return glm::length(glm::vec3(a.place)) < glm::length(glm::vec3(b.place));
    };
    // A heap in the block itself, with the farthest on top, so that a frame allocates nothing.
    const auto first = block.splashes.begin();
    auto end = first;
    for (const auto& [splash, step, seed] : alive_) {
        const SplashRecord record{
            .place = vec4(to_glm(splash.position) - origin, splash.radius_m),
            .age_s = static_cast<float>(std::min<double>(time_s - splash.time_s, life_s(splash))),
            .life_s = life_s(splash),
            .height_m = std::min({0.12F * splash.speed_mps * splash.radius_m, splash.radius_m, stir_bound_m}),
            .step = static_cast<int>(std::clamp<std::int64_t>(step - first_step, -1, 1'000'000)),
            .seed = seed};
        const bool full = end == block.splashes.end();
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

WakeRecord record_of(const Wake& wake, glm::dvec3 origin, double cell_m) {
    // A body that is narrower than the cells is spread over them, and displaces as much.
    const vec2 radii(wake.length_m / 2, wake.beam_m / 2);
    const vec2 spread = glm::max(radii, static_cast<float>(2 * cell_m));
    return {
        vec4(to_glm(wake.position) - origin, wake.draught_m * radii.x * radii.y / (spread.x * spread.y)),
        vec4(wake.velocity_mps.x, wake.velocity_mps.y, glm::normalize(vec2(wake.heading.x, wake.heading.y))),
        vec4(spread, wake.draught_m, 0)};
}

} // namespace tarn::render
