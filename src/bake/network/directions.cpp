// Which way each line runs. A map cuts a river into reaches, each of which may fall by less than the
// terrain's noise, so lines that continue each other are judged together, and then the whole network that
// they are in.
#include "bake/network/course.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tarn {
namespace {

constexpr double usual_doubt_m = 2;
constexpr double sole_outlet_doubt_m = 20;

/// River r's head is 2r, and its mouth 2r + 1.
using End = std::size_t;

/// Reaches that continue each other, each given by the end at which the strand enters it.
using Strand = std::vector<End>;

class Directions {
public:
    Directions(const BakeGround& ground, const StillWaters& still, std::span<const Course> courses,
               const Tasks& tasks)
        : still_(still), courses_(courses), met_(2 * courses.size()),
          noise_m_(std::max({usual_doubt_m / 2, ground.terrain.cell_m.x / 4, ground.terrain.cell_m.z / 4})) {
        const CourseIndex index(courses);
        tasks.run(met_.size(), [&](End end) {
            met_[end] = index.others_near(end / 2, courses[end / 2].stations[station_of(end)].place, 0);
        });
    }

    /// For each river that is drawn backwards, the climb that shows it.
    [[nodiscard]] std::vector<std::optional<double>> backward_climbs_m() const {
        std::vector<Strand> strands;
        std::vector<bool> taken(courses_.size());
        for (End end = 0; end < met_.size(); ++end) {
            if (!taken[end / 2] && !continuation_of(end)) {
                split(follow(end, taken), strands);
            }
        }
        for (std::size_t river = 0; river < courses_.size(); ++river) {
            if (!taken[river]) { // a ring
                strands.push_back({2 * river});
            }
        }
        const std::vector<std::optional<double>> networks_m = backward_networks_m();
        std::vector<std::optional<double>> climbs_m(courses_.size());
        for (Strand& strand : strands) {
            run_as_mostly_drawn(strand);
            const double climb_m = height_m(strand.back() ^ 1U) - height_m(strand.front());
            const double doubt = doubt_m(strand);
            const std::optional<double> network_m = networks_m[strand.front() / 2];
            const bool turns =
                climb_m > doubt || (network_m && climb_m > -std::min(usual_doubt_m, noise_m_ / 2));
            for (const End entry : strand) {
                if (turns == (entry % 2 == 0)) {
                    climbs_m[entry / 2] = turns && climb_m <= doubt ? *network_m : std::abs(climb_m);
                }
            }
        }
        return climbs_m;
    }

private:
    [[nodiscard]] std::size_t station_of(End end) const {
        return end % 2 == 0 ? 0 : courses_[end / 2].stations.size() - 1;
    }
    [[nodiscard]] bool in_still_water(End end) const {
        return courses_[end / 2].stills[station_of(end)].touches;
    }

    [[nodiscard]] double height_m(const Course& course, std::size_t at) const {
        const StillContact& contact = course.stills[at];
        return contact.touches ? still_.shapes[contact.body]->body.lowest_level_m
                               : course.stations[at].ground_m;
    }
    [[nodiscard]] double height_m(End end) const { return height_m(courses_[end / 2], station_of(end)); }

    [[nodiscard]] bool meets(End end, Part part) const {
        return std::ranges::any_of(met_[end], [&](const StationPlace& other) {
            return part_of(courses_[other.river], other.station) == part;
        });
    }

    [[nodiscard]] std::optional<End> only_end_at(End end) const {
        if (met_[end].size() != 1 || in_still_water(end) || meets(end, Part::middle)) {
            return std::nullopt;
        }
        return 2 * met_[end].front().river + (meets(end, Part::mouth) ? 1 : 0);
    }

    /// Of the one other reach that ends where this does.
    [[nodiscard]] std::optional<End> continuation_of(End end) const {
        const std::optional<End> other = only_end_at(end);
        return other && only_end_at(*other) == end ? other : std::nullopt;
    }

    [[nodiscard]] Strand follow(End first, std::vector<bool>& taken) const {
        Strand strand;
        for (std::optional<End> entry = first; entry; entry = continuation_of(*entry ^ 1U)) {
            strand.push_back(*entry);
            taken[*entry / 2] = true;
        }
        return strand;
    }

    /// Where reaches join at a summit or in a sink, they are two rivers. It takes more to show that where
    /// they are drawn as one.
    void split(const Strand& whole, std::vector<Strand>& strands) const {
        for (std::vector<Strand> open{whole}; !open.empty();) {
            Strand strand = std::move(open.back());
            open.pop_back();
            const auto [low_m, high_m] =
                std::minmax({height_m(strand.front()), height_m(strand.back() ^ 1U)});
            std::pair<double, std::size_t> worst{0, 0};
            for (std::size_t join = 1; join < strand.size(); ++join) {
                const double beyond_m =
                    std::max(low_m - height_m(strand[join]), height_m(strand[join]) - high_m);
                const bool as_one = strand[join] % 2 == strand[join - 1] % 2;
                worst = std::max(worst, {beyond_m - (as_one ? sole_outlet_doubt_m : noise_m_), join});
            }
            if (worst.first > 0) {
                open.emplace_back(strand.begin() + static_cast<std::ptrdiff_t>(worst.second), strand.end());
                strand.resize(worst.second);
                open.push_back(std::move(strand));
            } else {
                strands.push_back(std::move(strand));
            }
        }
    }

    void run_as_mostly_drawn(Strand& strand) const {
        double forwards_m = 0;
        for (const End entry : strand) {
            forwards_m += (entry % 2 == 0 ? 1 : -1) * length_of(courses_[entry / 2]);
        }
        if (forwards_m < 0) {
            std::ranges::reverse(strand);
            std::ranges::for_each(strand, [](End& entry) { entry ^= 1U; });
        }
    }

    /// The noisier the ground and the better the strand fits its neighbours, the more climb it takes to doubt
    /// it.
    [[nodiscard]] double doubt_m(const Strand& strand) const {
        const End head = strand.front();
        const End mouth = strand.back() ^ 1U;
        double descent_m = 0;
        bool carved = true;
        for (const End entry : strand) {
            const Course& course = courses_[entry / 2];
            for (std::size_t at = 0; at + 1 < course.stations.size(); ++at) {
                descent_m += std::max(
                    (height_m(course, at) - height_m(course, at + 1)) * (entry % 2 == 0 ? 1 : -1), 0.0);
            }
            carved = carved && course.river->carve;
        }
        double doubt = std::clamp(descent_m, 0.1, usual_doubt_m);
        if (in_still_water(head) && in_still_water(mouth)) {
            doubt = 0.001;
        } else if (in_still_water(mouth)) {
            doubt = usual_doubt_m;
        } else if (meets(mouth, Part::head) || meets(mouth, Part::middle) || meets(head, Part::mouth)) {
            doubt = std::max(usual_doubt_m, noise_m_);
        }
        // Turned round, it would leave the river that feeds it no way out.
        if (meets(head, Part::mouth) && !meets(head, Part::head) && !meets(head, Part::middle) &&
            !in_still_water(head) && !meets(mouth, Part::mouth)) {
            doubt = std::max(doubt, sole_outlet_doubt_m);
        }
        return carved ? doubt : std::max(doubt, usual_doubt_m); // a pool at its start and a riffle at its end
    }

    /// Rivers gather. A network that as drawn spreads out, and uphill, is backwards. Gives its climb, by
    /// river.
    [[nodiscard]] std::vector<std::optional<double>> backward_networks_m() const {
        Groups networks(courses_.size());
        for (End end = 0; end < met_.size(); ++end) {
            for (const StationPlace& other : met_[end]) {
                networks.join(end / 2, other.river);
            }
        }
        struct Tips {
            std::array<double, 2> count{}; // of heads, and of mouths
            std::array<double, 2> sum_m{};
            double climb_m = 0; // of all its lines together
        };
        std::map<std::size_t, Tips> tips;
        for (End end = 0; end < met_.size(); ++end) {
            Tips& own = tips[networks.of(end / 2)];
            own.climb_m += end % 2 == 0 ? -height_m(end) : height_m(end);
            own.count[end % 2] += met_[end].empty() ? 1 : 0;
            own.sum_m[end % 2] += met_[end].empty() ? height_m(end) : 0;
        }
        std::vector<std::optional<double>> climbs_m(courses_.size());
        for (std::size_t river = 0; river < courses_.size(); ++river) {
            const auto& [count, sum_m, all_m] = tips[networks.of(river)];
            if (count[0] > 0 && count[1] > count[0] && all_m > noise_m_) {
                const double climb_m = sum_m[1] / count[1] - sum_m[0] / count[0];
                climbs_m[river] = climb_m > noise_m_ ? std::optional(climb_m) : std::nullopt;
            }
        }
        return climbs_m;
    }

    const StillWaters& still_;
    std::span<const Course> courses_;
    std::vector<std::vector<StationPlace>> met_; // the other rivers at each end
    double noise_m_;                             // of the terrain
};

} // namespace

void turn_backward_lines(const BakeGround& ground, const StillWaters& still, std::span<Course> courses,
                         const Tasks& tasks) {
    const std::vector<std::optional<double>> climbs_m =
        Directions(ground, still, courses, tasks).backward_climbs_m();
    tasks.run(courses.size(), [&](std::size_t river) {
        if (Course& course = courses[river]; climbs_m[river] && !course.states_levels()) {
            std::ranges::reverse(course.stations);
            survey_course(ground, still, course);
            course.note(course.stations.front().place,
                        fmt::format("was drawn backwards, climbing {:.1f} m; turned round to start here",
                                    *climbs_m[river]));
        }
    });
}

} // namespace tarn
