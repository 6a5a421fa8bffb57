#include "world/shelter/refraction.hpp"

namespace tarn {
namespace {

constexpr double never_s = 1e30;

/// When the first crest reaches each open node: the eikonal equation by fast sweeping (Zhao 2005), which
/// passes over the nodes whose neighbours have not changed.
class Arrivals {
public:
    Arrivals(const Basin& basin, const NodeValues& slowness)
        : times_s(basin.lattice.count(), never_s), basin_(basin), slowness_(slowness),
          size_(basin.lattice.size), stale_(times_s.size()) {}

    void set(glm::ivec2 at, double time_s) {
        const int node = at.y * size_.x + at.x;
        times_s[node] = time_s;
        const auto wake = [&](bool exists, int other) {
            if (exists && times_s[other] > time_s) {
                stale_[other] = basin_.open[other];
            }
        };
        wake(at.x > 0, node - 1);
        wake(at.x < size_.x - 1, node + 1);
        wake(at.y > 0, node - size_.x);
        wake(at.y < size_.y - 1, node + size_.x);
    }

    /// The first sweep follows `heading`, and settles all that lies in the open.
    void spread(glm::dvec2 heading) {
        constexpr int most_sweeps = 32;
        constexpr std::array<glm::ivec2, 4> turns{{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
        const glm::ivec2 first(heading.x < 0 ? -1 : 1, heading.y < 0 ? -1 : 1);
        for (int number = 0; number < most_sweeps && sweep(first * turns[number % turns.size()]); ++number) {
        }
    }

    std::vector<double> times_s;

private:
    /// False if there was nothing to do.
    bool sweep(glm::ivec2 way) {
        constexpr double settled_s = 2e-3;
        bool worked = false;
        for (int row = 0; row < size_.y; ++row) {
            for (int column = 0; column < size_.x; ++column) {
                const glm::ivec2 at(way.x > 0 ? column : size_.x - 1 - column,
                                    way.y > 0 ? row : size_.y - 1 - row);
                const int node = at.y * size_.x + at.x;
                if (std::exchange(stale_[node], 0) == 0) {
                    continue;
                }
                worked = true;
                const auto earlier = [&](int axis, int stride) {
                    return std::min(at[axis] > 0 ? times_s[node - stride] : never_s,
                                    at[axis] < size_[axis] - 1 ? times_s[node + stride] : never_s);
                };
                const double a = earlier(0, 1);
                const double b = earlier(1, size_.x);
                const double crossing_s = double{slowness_[node]} * basin_.spacing_m;
                const double time_s =
                    std::abs(a - b) >= crossing_s
                        ? std::min(a, b) + crossing_s
                        : (a + b + std::sqrt(2 * crossing_s * crossing_s - (a - b) * (a - b))) / 2;
                if (time_s < times_s[node] - settled_s) {
                    set(at, time_s);
                }
            }
        }
        return worked;
    }

    const Basin& basin_;
    const NodeValues& slowness_;
    glm::ivec2 size_;
    std::vector<std::uint8_t> stale_;
};

/// The delay grows across the bed's contours, so Snell's law gives how far the crests have stretched.
NodeValues stretch_of(const Basin& basin, const NodeValues& delay_s, const NodeValues& slowness,
                      glm::vec2 open_slowness) {
    constexpr float least_energy = 0.5F;
    const glm::ivec2 size = basin.lattice.size;
    const float open = glm::length(open_slowness);
    NodeValues share(delay_s.size(), 1);
    CellBox{{1, 1}, size - 2}.for_each([&](glm::ivec2 at) {
        const int node = at.y * size.x + at.x;
        const float slowed = glm::smoothstep(1.0F, 1.1F, slowness[node] / open);
        if (basin.open[node] == 0 || slowed == 0) {
            return;
        }
        const glm::vec2 lag = glm::vec2(delay_s[node + 1] - delay_s[node - 1],
                                        delay_s[node + size.x] - delay_s[node - size.x]) /
                              (2 * basin.spacing_m);
        const float before = glm::dot(open_slowness, lag) / open;
        const float after =
            glm::dot(open_slowness + lag, lag) / std::max(glm::length(open_slowness + lag), open);
        const float energy = after > 0 ? std::clamp(before / after, least_energy, 1.0F) : 1;
        share[node] = glm::mix(1.0F, std::sqrt(energy), slowed);
    });
    return share;
}

} // namespace

Refraction refract(const Basin& basin, const Swell& waves, double open_depth_m, float beach_m) {
    const glm::ivec2 size = basin.lattice.size;
    const auto deep_m = static_cast<float>(deep_length_m(waves.period_s));
    const auto slowness_at = [&](float depth_m) {
        return static_cast<float>(waves.period_s) / (deep_m * slowing_at(depth_m, deep_m));
    };
    const float least_depth_m = (beach_m + beach_overrun_m) / 30;
    NodeValues slowness(basin.lattice.count());
    std::ranges::transform(basin.depth_m, slowness.begin(),
                           [&](float depth_m) { return slowness_at(std::max(depth_m, least_depth_m)); });
    const glm::dvec2 heading = heading_from(waves.from_deg);
    const glm::dvec2 open_slowness = heading * double{slowness_at(static_cast<float>(open_depth_m))};
    const auto open_time_s = [&](glm::ivec2 at) {
        return glm::dot(glm::dvec2(at - size / 2), open_slowness) * basin.spacing_m;
    };
    const CellBox all{{0, 0}, size - 1};
    Arrivals arrivals(basin, slowness);
    all.for_each([&](glm::ivec2 at) {
        if (at.x == (heading.x > 0 ? 0 : size.x - 1) || at.y == (heading.y > 0 ? 0 : size.y - 1)) {
            arrivals.set(at, open_time_s(at));
        }
    });
    arrivals.spread(heading);

    Refraction found{NodeValues(slowness.size())};
    all.for_each([&](glm::ivec2 at) {
        const int node = at.y * size.x + at.x;
        const double time_s = arrivals.times_s[node];
        found.delay_s[node] = static_cast<float>(time_s < never_s ? time_s : open_time_s(at));
    });
    basin.spread_ashore(found.delay_s, 0.5F * beach_run_s / std::sqrt(beach_m + beach_overrun_m));
    all.for_each(
        [&](glm::ivec2 at) { found.delay_s[at.y * size.x + at.x] -= static_cast<float>(open_time_s(at)); });
    found.share = stretch_of(basin, found.delay_s, slowness, open_slowness);
    return found;
}

} // namespace tarn
