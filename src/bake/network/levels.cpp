// The levels of all rivers together. Each rule bounds the difference between two stations' levels, so the
// highest levels that keep every rule are the shortest paths in the graph of those rules.
#include "bake/network/course.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <queue>

namespace tarn {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The stations of every river in one row, river after river.
class LevelGraph {
public:
    LevelGraph(const BakeGround& ground, std::size_t still_count, const CourseIndex& index,
               std::span<Course> courses, const Tasks& tasks)
        : courses_(courses), still_stations_(still_count) {
        for (const Course& course : courses) {
            firsts_.push_back(nodes_.size());
            for (std::size_t at = 0; at < course.stations.size(); ++at) {
                const bool stated = course.stations[at].is_stated();
                nodes_.push_back({.tied = static_cast<std::uint32_t>(nodes_.size()),
                                  .flows_on = at + 1 < course.stations.size(),
                                  .meets = stated,
                                  .stated = stated});
            }
        }
        std::vector<Ties> ties(courses.size());
        tasks.run(courses.size(), [&](std::size_t river) {
            ties[river] = overlaps_of(ground, index, river);
            Ties loops = index.loops_of(river);
            std::erase_if(loops, [&](const auto& pair) {
                return nodes_[firsts_[river] + pair.first].stated &&
                       nodes_[firsts_[river] + pair.second].stated;
            });
            for (const auto& [earlier, later] : loops) {
                ties[river].emplace_back(firsts_[river] + earlier, firsts_[river] + later);
            }
            if (!loops.empty()) {
                courses[river].note(courses[river].stations[loops.front().first].place,
                                    "runs back into itself; levelled the loop");
            }
        });
        Groups groups(nodes_.size());
        const auto tie = [&](std::size_t a, std::size_t b) {
            nodes_[a].meets = nodes_[b].meets = true;
            if (groups.join(a, b)) {
                std::swap(nodes_[a].tied, nodes_[b].tied);
            }
        };
        for (std::size_t river = 0; river < courses.size(); ++river) {
            for (const auto& [own, other] : ties[river]) {
                tie(own, other);
            }
            for (std::size_t at = 0; const StillContact& contact : courses[river].stills) {
                if (contact.touches) {
                    auto& first = still_stations_[contact.body];
                    first = first.value_or(StationPlace{river, at});
                    tie(node_of(*first), firsts_[river] + at);
                    nodes_[firsts_[river] + at].still = contact.body;
                }
                ++at;
            }
        }
    }

    /// No water can stand above a lake or a stated level upstream of it. Lowers the lakes that do.
    Result<void> order_lakes(const Shapes& still, std::span<const Lake> lakes) {
        caps_m_.assign(nodes_.size(), infinity);
        for (std::size_t node = 0; const Course& course : courses_) {
            for (const Station& station : course.stations) {
                if (nodes_[node].still != no_still) {
                    caps_m_[node] = still[nodes_[node].still]->body.lowest_level_m;
                } else if (station.is_stated()) {
                    caps_m_[node] = station.stated_level_m;
                }
                ++node;
            }
        }
        spread(caps_m_, Rules::order);
        TARN_TRY(check_stated_levels());
        for (std::size_t number = 0; number < still.size(); ++number) {
            Body& body = still[number]->body;
            const auto& met = still_stations_[number];
            if (!met || caps_m_[node_of(*met)] >= body.lowest_level_m) {
                continue;
            }
            const double cap_m = caps_m_[node_of(*met)];
            Course& course = courses_[met->river];
            const glm::dvec2 place = course.stations[met->station].place;
            if (number >= lakes.size() || lakes[number].level_m) {
                return course.river->source.error(
                    "points",
                    fmt::format("run uphill into \"{}\" at {:.2f} m, near ({:.0f}, {:.0f}), from water at "
                                "{:.2f} m, and turning the river round does not help; change a level_m, or "
                                "split the river",
                                body.name, body.lowest_level_m, place.x, place.y, cap_m));
            }
            course.notes.push_back(
                {body.name, to_api(place),
                 fmt::format("lay {:.2f} m above a lake that flows into it; lowered to {:.2f} m",
                             body.lowest_level_m - cap_m, cap_m)});
            still[number]->set_level(cap_m);
        }
        return {};
    }

    void settle() {
        std::vector<double> levels_m;
        std::vector<double> floors_m; // negated, so that they spread as ceilings do
        for (std::size_t river = 0; river < courses_.size(); ++river) {
            allow_drops(river);
            for (const Station& station : courses_[river].stations) {
                const std::size_t node = levels_m.size();
                levels_m.push_back(nodes_[node].still != no_still ? caps_m_[node] : station.level_m);
                floors_m.push_back(nodes_[node].is_fixed() ? -levels_m.back() : infinity);
            }
        }
        spread(levels_m, Rules::ceilings);
        spread(floors_m, Rules::floors);
        for (std::size_t node = 0; Course & course : courses_) {
            for (Station& station : course.stations) {
                station.level_m = std::min(std::max(levels_m[node], -floors_m[node]), caps_m_[node]);
                ++node;
            }
        }
    }

private:
    using Ties = std::vector<std::pair<std::size_t, std::size_t>>;
    enum class Rules : std::uint8_t { order, ceilings, floors };

    struct Node {
        double most_drop_m = 0; // to the next
        std::uint32_t tied = 0; // the next in a ring of stations with one level
        std::int32_t still = no_still;
        bool flows_on = false;
        bool meets = false; // other water
        bool stated = false;

        [[nodiscard]] bool is_fixed() const { return stated || still != no_still; }
    };

    [[nodiscard]] Result<void> check_stated_levels() const {
        for (std::size_t node = 0; const Course& course : courses_) {
            for (const Station& station : course.stations) {
                if (const double cap_m = caps_m_[node++]; station.stated_level_m > cap_m + unseen_step_m) {
                    return course.river->source.error(
                        "level_m",
                        fmt::format(
                            "is {:.2f} near ({:.0f}, {:.0f}), and climbs from water at {:.2f} m upstream; "
                            "lower it, or raise that",
                            station.stated_level_m, station.place.x, station.place.y, cap_m));
                }
            }
        }
        return {};
    }

    [[nodiscard]] std::size_t node_of(const StationPlace& place) const {
        return firsts_[place.river] + place.station;
    }

    /// Ties each station to the nearest of any river that it overlaps. That levels a confluence, and leaves
    /// their slope to rivers that run side by side. A stated level follows no other.
    [[nodiscard]] Ties overlaps_of(const BakeGround& ground, const CourseIndex& index,
                                   std::size_t river) const {
        const Course& course = courses_[river];
        const auto reach_m = [&](std::size_t at) {
            return course.stations[at].width_m / 2 + 2 * ground.cell_m;
        };
        Ties ties;
        for (std::size_t first = 0; first < course.stations.size(); first += CourseIndex::run) {
            const std::size_t end = std::min(first + CourseIndex::run, course.stations.size());
            Box box;
            for (std::size_t at = first; at < end; ++at) {
                box.add(Box::around(course.stations[at].place, reach_m(at)));
            }
            for (std::size_t at = index.any_other_in(river, box) ? first : end; at < end; ++at) {
                for (const StationPlace& other :
                     index.others_near(river, course.stations[at].place, reach_m(at))) {
                    const Station& own = course.stations[at];
                    const Course& met = courses_[other.river];
                    if (!own.is_stated() && std::max(own.aloft_m, met.stations[other.station].aloft_m) < 0 &&
                        !(course.stills[at].touches && met.stills[other.station].touches)) {
                        ties.emplace_back(firsts_[river] + at, node_of(other));
                    }
                }
            }
        }
        return ties;
    }

    /// A river may steepen to meet other water: hardly at all beside it, and more further off.
    void allow_drops(std::size_t river) {
        const Course& course = courses_[river];
        const std::span<Node> nodes(&nodes_[firsts_[river]], course.stations.size());
        constexpr double far_m = 100;
        std::vector<double> clear_m(nodes.size(), far_m);
        for (std::size_t at = 0; at < nodes.size(); ++at) {
            clear_m[at] = nodes[at].meets ? 0
                          : at > 0        ? std::min(clear_m[at - 1] + course.step_m(at - 1), far_m)
                                          : far_m;
        }
        for (std::size_t at = nodes.size() - 1; at-- > 0;) {
            clear_m[at] = std::min(clear_m[at], clear_m[at + 1] + course.step_m(at));
            const double own_m = std::max(course.stations[at].level_m - course.stations[at + 1].level_m, 0.0);
            nodes[at].most_drop_m = course.stations[at].placed_drop_m > 0
                                        ? own_m
                                        : 1.5 * own_m + course.step_m(at) * 0.003 * (1 + clear_m[at]);
        }
    }

    /// Dijkstra's algorithm, from wherever waters meet: elsewhere the rules hold already.
    void spread(std::vector<double>& values, Rules rules) const {
        using Entry = std::pair<double, std::size_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
        const auto beside_meeting = [&](std::size_t node) {
            return nodes_[node].meets || (node > 0 && nodes_[node - 1].meets) ||
                   (nodes_[node].flows_on && nodes_[node + 1].meets);
        };
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            if (values[node] < infinity && beside_meeting(node)) {
                front.emplace(values[node], node);
            }
        }
        const auto bound = [&](std::size_t node, double value) {
            if (value < values[node] && (rules == Rules::order || !nodes_[node].is_fixed())) {
                front.emplace(values[node] = value, node);
            }
        };
        while (!front.empty()) {
            const auto [value, node] = front.top();
            front.pop();
            if (value > values[node]) {
                continue;
            }
            bound(nodes_[node].tied, value);
            if (nodes_[node].flows_on) {
                bound(node + 1, value + (rules == Rules::floors ? nodes_[node].most_drop_m : 0));
            }
            if (node > 0 && nodes_[node - 1].flows_on && rules != Rules::order) {
                bound(node - 1, value + (rules == Rules::ceilings ? nodes_[node - 1].most_drop_m : 0));
            }
        }
    }

    std::span<Course> courses_;
    std::vector<std::size_t> firsts_; // each river's first node
    std::vector<Node> nodes_;
    std::vector<std::optional<StationPlace>> still_stations_; // one that touches each lake or sea
    std::vector<double> caps_m_; // the lowest still or stated water upstream of each node
};

} // namespace

Result<void> settle_levels(const BakeGround& ground, const StillWaters& still, std::span<const Lake> lakes,
                           const CourseIndex& index, std::span<Course> courses, const Tasks& tasks) {
    LevelGraph graph(ground, still.shapes.size(), index, courses, tasks);
    TARN_TRY(graph.order_lakes(still.shapes, lakes));
    tasks.run(courses.size(), [&](std::size_t river) { set_own_levels(ground, still, courses[river]); });
    graph.settle();
    for (const Course& course : courses) {
        TARN_TRY(check_placed_falls(course));
    }
    return {};
}

} // namespace tarn
