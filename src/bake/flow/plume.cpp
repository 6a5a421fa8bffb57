#include "bake/flow/plume.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <queue>

namespace tarn {
namespace {

constexpr double reach_per_root_discharge = 70; // metres, for 1 m³/s: it covers an area in step with its load
constexpr double least_reach_widths = 4;
constexpr int most_side = 97;
constexpr float oldest = 1.5F;       // past the end, so that billows can reach out
constexpr double billow_size = 0.11; // of the reach, for the largest
constexpr int billow_octaves = 4;
constexpr double billow_ratio = 2.1;

/// Moves that reach no further than two cells, and none of which is twice another.
constexpr std::array<glm::ivec2, 16> moves{{{1, 0},
                                            {2, 1},
                                            {1, 1},
                                            {1, 2},
                                            {0, 1},
                                            {-1, 2},
                                            {-1, 1},
                                            {-2, 1},
                                            {-1, 0},
                                            {-2, -1},
                                            {-1, -1},
                                            {-1, -2},
                                            {0, -1},
                                            {1, -2},
                                            {1, -1},
                                            {2, -1}}};

/// Eddies of each size wind the place round their middles, the larger ones first.
glm::dvec2 stirred(glm::dvec2 place, double size_m, double strength) {
    constexpr int steps = 3;
    constexpr double step_sizes = 0.09;
    constexpr double hair = 0.05;
    for (std::uint64_t octave = 0; octave < billow_octaves; ++octave, size_m /= billow_ratio) {
        const auto stream = [&](glm::dvec2 at) { // askew, which hides the noise's lattice
            return value_noise(octave + 1, glm::dvec2(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x)) +
                   value_noise(octave + 11, at);
        };
        for (int step = 0; step < steps; ++step) {
            const glm::dvec2 at = place / size_m;
            const double here = stream(at);
            const glm::dvec2 curl(stream(at + glm::dvec2(0, hair)) - here,
                                  here - stream(at + glm::dvec2(hair, 0)));
            place += curl * (strength * step_sizes * size_m / hair);
        }
    }
    return place;
}

} // namespace

Plume::Plume(const Jet& jet, std::uint16_t water, double finest_m, const Current& current_at)
    : mouth_(jet.mouth), water_(water),
      reach_m_(std::max(reach_per_root_discharge * std::sqrt(jet.discharge_m3s),
                        least_reach_widths * jet.width_m)),
      cell_m_(std::max(2 * reach_m_ / (most_side - 1), finest_m)),
      side_(2 * static_cast<int>(std::ceil(reach_m_ / cell_m_ - 1e-6)) + 1),
      ages_(static_cast<std::size_t>(side_) * side_, oldest) {
    spread(jet, current_at);
    bounds_.add(mouth_);
    for (int node = 0; node < side_ * side_; ++node) {
        if (ages_[node] < 1) {
            bounds_.add(place_of(node));
        }
    }
    bounds_ = bounds_.grown(cell_m_ + billow_size * reach_m_);
    key_ = Digest().add(mouth_, water_, reach_m_, cell_m_).add_all(ages_).key();
}

glm::dvec2 Plume::place_of(int node) const {
    return mouth_ + glm::dvec2(glm::ivec2(node % side_, node / side_) - side_ / 2) * cell_m_;
}

/// The quickest way to each node, by Dijkstra's method. Speeds are multiples of that at which it spreads by
/// itself.
void Plume::spread(const Jet& jet, const Current& current_at) {
    constexpr double own_speed = 0.12;   // of the river's
    constexpr double own_reach = 0.3;    // of the whole, in still water
    constexpr double fastest_ride = 2.2; // which keeps it on the grid
    constexpr double coasting = 0.7;     // the river's momentum outlasts its current
    const double own_mps = own_speed * jet.discharge_m3s / (jet.width_m * jet.depth_m);
    std::vector<std::optional<std::optional<glm::dvec2>>> currents(ages_.size()); // found when first needed
    const auto current_of = [&](glm::ivec2 at) -> const std::optional<glm::dvec2>& {
        auto& known = currents[at.y * side_ + at.x];
        return known ? *known : known.emplace(current_at(place_of(at.y * side_ + at.x)));
    };
    using Arrival = std::pair<float, int>;
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> front;
    const auto arrive = [&](glm::ivec2 at, double age) {
        if (const int node = at.y * side_ + at.x; static_cast<float>(age) < ages_[node]) {
            front.emplace(ages_[node] = static_cast<float>(age), node);
        }
    };
    const auto on_grid = [&](glm::ivec2 at) { return at == glm::clamp(at, 0, side_ - 1); };
    const int source = std::min(static_cast<int>(jet.width_m / 2 / cell_m_) + 1, side_ / 2);
    for (int row = -source; row <= source; ++row) {
        for (int column = -source; column <= source; ++column) {
            const double beyond_m = glm::length(glm::dvec2(column, row)) * cell_m_ - jet.width_m / 2;
            arrive(side_ / 2 + glm::ivec2(column, row), std::max(beyond_m, 0.0) / reach_m_);
        }
    }
    while (!front.empty()) {
        const auto [age, node] = front.top();
        front.pop();
        const glm::ivec2 from(node % side_, node / side_);
        if (age > ages_[node] || !current_of(from)) {
            continue;
        }
        const glm::dvec2 current = *current_of(from) / own_mps + coasting * jet.heading;
        for (const glm::ivec2 move : moves) {
            // It goes one node onto land, so that it lies right up to the shore.
            if (!on_grid(from + move) || !current_of(from + move / 2)) {
                continue;
            }
            const double cells = glm::length(glm::dvec2(move));
            const double ride = glm::dot(current, glm::dvec2(move)) / cells;
            const double speed = ride > 0 ? 1 + ride * fastest_ride / (ride + fastest_ride) : 1 / (1 - ride);
            arrive(from + move, age + cells * cell_m_ / (speed * own_reach * reach_m_));
        }
    }
    // Land takes the age of the water beside it, or billows would carry clear water out from the shore.
    const auto is_land = [&](int node) { return !current_of({node % side_, node / side_}); };
    for (int node = 0; node < side_ * side_; ++node) {
        if (ages_[node] < 1 && is_land(node)) {
            front.emplace(ages_[node], node);
        }
    }
    while (!front.empty()) {
        const auto [age, node] = front.top();
        front.pop();
        for (std::size_t move = 0; move < moves.size(); move += 2) {
            if (const glm::ivec2 to = glm::ivec2(node % side_, node / side_) + moves[move];
                on_grid(to) && !current_of(to)) {
                arrive(to, age + glm::length(glm::dvec2(moves[move])) * cell_m_ / (own_reach * reach_m_));
            }
        }
    }
}

double Plume::age_at(glm::dvec2 place) const {
    const glm::dvec2 at = (place - mouth_) / cell_m_ + std::floor(0.5 * side_);
    if (at != glm::clamp(at, 0.0, side_ - 1.0)) {
        return oldest;
    }
    const glm::ivec2 low = glm::min(glm::ivec2(at), side_ - 2);
    const glm::dvec2 share = at - glm::dvec2(low);
    const auto row = [&](int number) {
        return glm::mix<double>(ages_[number * side_ + low.x], ages_[number * side_ + low.x + 1], share.x);
    };
    return glm::mix(row(low.y), row(low.y + 1), share.y);
}

double Plume::finest_m() const {
    return billow_size * reach_m_ / (billow_ratio * billow_ratio * billow_ratio);
}

Plume::Share Plume::at(glm::dvec2 place) const {
    constexpr double billowing_age = 0.45; // eddies have grown to their full strength by then
    constexpr double fresh_age = 0.15;
    constexpr double front_age = 0.86; // much of it ends together, at a front
    constexpr double front_share = 0.35;
    constexpr double too_old = 1.4; // for a billow to reach
    const double age = bounds_.meets({place, place}) ? age_at(place) : oldest;
    if (age >= too_old) {
        return {water_, 0};
    }
    const glm::dvec2 source =
        mouth_ + stirred(place - mouth_, billow_size * reach_m_, std::min(age / billowing_age, 1.0));
    const glm::dvec2 inside = glm::min(place - bounds_.low, bounds_.high - place);
    const double fading =
        glm::smoothstep(too_old, 1.0, age) * std::min(std::min(inside.x, inside.y) / cell_m_, 1.0);
    const double stirred_age = age_at(source);
    return {water_, fading * glm::mix(glm::smoothstep(1.0, fresh_age, stirred_age),
                                      glm::smoothstep(1.0, front_age, stirred_age), front_share)};
}

} // namespace tarn
