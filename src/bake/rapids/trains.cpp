#include "bake/rapids/trains.hpp"

#include "bake/network/course.hpp"
#include "core/noise.hpp"
#include "world/waves/rapids.hpp"
#include "world/waves/wave_bank.hpp"

namespace tarn {
namespace {

constexpr double steepest_wave = 0.068; // amplitude over length (Miche 1944)

double froude_of(const Thread& thread) {
    return thread.speed_mps / std::sqrt(gravity_mps2 * std::max(thread.depth_m, 0.01));
}

double step_to(std::span<const Thread> threads, std::size_t at) {
    return at == 0 ? 0 : glm::distance(threads[at - 1].place, threads[at].place);
}

/// From 0 to 1. Fast water has waves where it is shallow for its speed, or steep.
double wildness_of(std::span<const Thread> threads, std::size_t at) {
    const std::size_t to = std::max<std::size_t>(at, 1);
    const double slope =
        (threads[to - 1].level_m - threads[to].level_m) / std::max(step_to(threads, to), 1e-3);
    return glm::smoothstep(1.2, 2.0, threads[at].speed_mps) *
           std::max(glm::smoothstep(0.33, 0.5, froude_of(threads[at])), glm::smoothstep(0.004, 0.015, slope));
}

/// Of a jump that ends at this station, the height that the level does not make up; else 0.
double missing_jump_m(std::span<const Thread> threads, std::size_t at) {
    constexpr double jump_depths = 25; // of the water before it: how far back its toe may lie
    if (at == 0 || froude_of(threads[at]) >= 1 || froude_of(threads[at - 1]) < 1) {
        return 0;
    }
    const Thread* toe = &threads[at - 1];
    for (std::size_t before = at - 1;
         before-- > 0 &&
         glm::distance(threads[before].place, threads[at].place) < jump_depths * toe->depth_m;) {
        toe = froude_of(threads[before]) > froude_of(*toe) ? &threads[before] : toe;
    }
    // Bélanger's conjugate depth.
    const double froude = froude_of(*toe);
    const double jump_m = toe->depth_m * (std::sqrt(1 + 8 * froude * froude) - 3) / 2;
    const double risen_m = threads[std::min(at + 1, threads.size() - 1)].level_m - toe->level_m;
    return std::max(jump_m - std::max(risen_m, 0.0), 1e-3);
}

/// A train begins where the water grows wild, at a jump, and otherwise on entering a new square of the map.
void count_turns(std::span<const Thread> threads, std::span<Train> trains) {
    constexpr double square_m = 24;
    constexpr double fewest_waves = 3.5;
    constexpr double most_waves = 12;
    constexpr double amplitude_per_mps = 0.095;
    constexpr double first_gain = 1.15; // the first wave, below the tongue, is the highest
    constexpr double last_gain = 0.8;
    constexpr double roller_m = 0.25; // a jump so high is all white
    double jump_m = 0;
    for (std::size_t at = 0; at < threads.size(); ++at) {
        const Thread& thread = threads[at];
        Train& train = trains[at];
        train.speed_mps = thread.speed_mps;
        train.cycles_per_m =
            standing_cycles(static_cast<float>(thread.speed_mps), static_cast<float>(thread.depth_m));
        const double wildness = wildness_of(threads, at);
        const double jumping_m = missing_jump_m(threads, std::min(at + 1, threads.size() - 1));
        const Train before = at > 0 ? trains[at - 1] : Train{};
        const bool is_spent = at > 0 && before.turns > (glm::floor(thread.place / square_m) !=
                                                                glm::floor(threads[at - 1].place / square_m)
                                                            ? fewest_waves
                                                            : most_waves);
        const bool begins =
            at == 0 || is_spent || jumping_m > 0 || (wildness == 0 && (jump_m == 0 || before.turns > 2));
        jump_m = begins ? jumping_m : jump_m;
        train.turns =
            begins ? 0 : before.turns + step_to(threads, at) * (before.cycles_per_m + train.cycles_per_m) / 2;
        const double own_m =
            std::min(amplitude_per_mps * thread.speed_mps, steepest_wave / train.cycles_per_m) * wildness *
            glm::mix(first_gain, last_gain, glm::smoothstep(1.0, 6.0, train.turns));
        const double in_roller = glm::smoothstep(2.5, 1.0, train.turns);
        train.amplitude_m = begins ? 0 : std::max(own_m, in_roller * jump_m / 2);
        train.roller = begins ? 0 : in_roller * std::min(jump_m / roller_m, 1.0);
        // The phase between this station and the last is lost, so no wave may stand there.
        if (begins && at > 0) {
            trains[at - 1].amplitude_m = 0;
        }
    }
}

/// Waves heave by a share of their height. A churn that changed quickly would make rings too short.
void spread_churn(std::span<const Thread> threads, std::span<Train> trains) {
    constexpr double heaving_share = 0.3;
    for (std::size_t at = 0; at < trains.size(); ++at) {
        trains[at].churn =
            coarsely(std::max(std::sqrt(std::sqrt(heaving_share * trains[at].amplitude_m)),
                              at > 0 ? trains[at - 1].churn - step_to(threads, at) / heave_reach_m : 0));
    }
    for (std::size_t at = trains.size() - 1; at > 0; --at) {
        trains[at - 1].churn =
            coarsely(std::max(trains[at - 1].churn, trains[at].churn - step_to(threads, at) / heave_reach_m));
    }
}

void carry_lace(std::span<const Thread> threads, std::span<Train> trains) {
    constexpr double slowest_mps = 0.2;
    constexpr double faintest = 0.02;
    double lace = 0;
    for (std::size_t at = 0; at < trains.size(); ++at) {
        const double age_s = step_to(threads, at) / std::max(threads[at].speed_mps, slowest_mps);
        lace = std::max({lace * foam_left(static_cast<float>(age_s), lace_life_s), threads[at].white_water,
                         trains[at].roller});
        trains[at].lace = lace = lace > faintest ? coarsely(lace) : 0;
    }
}

} // namespace

std::vector<Train> lay_trains(std::span<const Thread> threads) {
    std::vector<Train> trains(threads.size());
    count_turns(threads, trains);
    spread_churn(threads, trains);
    carry_lace(threads, trains);
    return trains;
}

void add_train(const Train& from, const Train& to, double share, glm::dvec2 place, double offset_m,
               ShapeSample& water) {
    constexpr double first_crest_turns = 0.75; // so that the tongue runs down into a trough
    constexpr double sweep = 0.5;              // waves from the banks meet downstream, in a V
    constexpr double rounding_m = 1;
    constexpr double wander_turns = 0.3;
    constexpr double boil_churn = 0.07;
    const auto between = [&](double Train::* member) { return glm::mix(from.*member, to.*member, share); };
    const double pace = glm::dot(water.flow_mps, water.heading) / std::max(between(&Train::speed_mps), 0.1);
    if (const double amplitude_m = between(&Train::amplitude_m); amplitude_m > 0) {
        const double aside_m = std::sqrt(offset_m * offset_m + rounding_m * rounding_m) - rounding_m;
        const double turns =
            between(&Train::turns) - first_crest_turns + sweep * aside_m * between(&Train::cycles_per_m) +
            wander_turns * value_noise(21, place / 6.0) * std::min(aside_m / rounding_m, 1.0);
        const double stacks = 1 + 0.45 * value_noise(22, place / 2.6) * (1 - between(&Train::roller));
        water.standing_m = glm::dvec2(phasor(static_cast<float>(turns))) *
                           (amplitude_m * stacks * glm::smoothstep(0.25, 0.9, pace));
    }
    // Water that is still speeding up is glassy.
    const double tongue =
        std::min(between(&Train::churn) * 4, 1.0) *
        glm::smoothstep(0.7, 0.2,
                        std::min(from.turns, to.turns) > 0 || to.turns > 0 ? between(&Train::turns) : 1.0);
    water.white_water = std::max(water.white_water * (1 - tongue * glm::smoothstep(0.3, 0.9, pace)),
                                 between(&Train::roller) * glm::smoothstep(0.1, 0.6, pace));
    const double churn = between(&Train::churn);
    water.churn = churn + std::min(boil_churn, churn) * value_noise(23, place / 3.0);
    water.lace = between(&Train::lace);
}

} // namespace tarn
