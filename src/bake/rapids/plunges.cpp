#include "bake/rapids/plunges.hpp"

#include "core/noise.hpp"
#include "world/waves/wave_bank.hpp"

namespace tarn {
namespace {

constexpr double lumpiness = 0.06; // of the churn, which bends the rings

Plunge plunge_of(const Fall& fall) {
    // The amplitude goes as the root of the power that each metre of the sheet brings.
    constexpr double heave_per_root_power = 0.15; // power over ρg, in m³/s
    constexpr double highest_heave_m = 0.75;
    constexpr double core_share = 0.6; // of its width
    const double speed_mps = fall.speed_mps;
    const double discharge_m2s = fall.discharge_m3s / std::max(fall.width_m, 0.1F);
    const glm::dvec2 heading(fall.heading.x, fall.heading.y);
    const glm::dvec2 foot = glm::dvec2(fall.lip.x, fall.lip.z) +
                            heading * (speed_mps * std::sqrt(2 * fall.drop_m / gravity_mps2));
    const glm::dvec2 half = glm::dvec2(-heading.y, heading.x) * (core_share * fall.width_m / 2);
    const double heave_m =
        std::min(heave_per_root_power * std::sqrt(discharge_m2s * fall.drop_m), highest_heave_m);
    return {foot - half, foot + half, fall.lip.y - fall.drop_m, fall.drop_m, std::sqrt(std::sqrt(heave_m))};
}

} // namespace

double Plunge::churn_at(glm::dvec2 place, double water_m) const {
    constexpr double lowest_m = 3; // water further below the pool is another's
    if (water_m > level_m + drop_m / 2 || water_m < level_m - lowest_m) {
        return 0;
    }
    const glm::dvec2 run = to - from;
    const double share =
        std::clamp(glm::dot(place - from, run) / std::max(glm::dot(run, run), 1e-9), 0.0, 1.0);
    const double left = churn - glm::distance(place, from + share * run) / heave_reach_m;
    return left > 0 ? left * (1 + lumpiness * value_noise(24, place / 2.5)) : 0;
}

Plunges::Plunges(std::span<const Fall> falls) {
    std::vector<Segment> boxes;
    for (const Fall& fall : falls) {
        const Plunge& plunge = plunges_.emplace_back(plunge_of(fall));
        const Box box = Box::between(plunge.from, plunge.to).grown(plunge.churn * heave_reach_m);
        boxes.push_back({box.low, box.high, static_cast<std::uint32_t>(boxes.size())});
    }
    boxes_ = Segments(std::move(boxes));
}

std::vector<Plunge> Plunges::reaching(const Box& box) const {
    std::vector<Plunge> found;
    for (const std::uint32_t number : boxes_.meeting(box)) {
        found.push_back(plunges_[number]);
    }
    return found;
}

} // namespace tarn
