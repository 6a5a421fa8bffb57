// How rivers join: lines mended until they meet, and discharge passed from one to the next.
#include "bake/flow/flow.hpp"
#include "bake/network/course.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace tarn {
namespace {

constexpr double longest_gap_m = 300; // mapped tributaries often stop at the edge of a valley's floor
constexpr double most_diverted = 0.9; // of a river, by branches that state their discharge

class LineRepair {
public:
    LineRepair(const BakeGround& ground, const StillWaters& still, std::span<const Course> courses)
        : ground_(ground), still_(still), courses_(courses), index_(courses) {}

    /// The station at which the river should have stopped, having just crossed another.
    [[nodiscard]] std::optional<std::size_t> crossing_of(std::size_t river) const {
        const Course& course = courses_[river];
        std::optional<std::size_t> crossing;
        double least_m = std::numeric_limits<double>::infinity();
        double past_m = 0;
        for (std::size_t at = course.stations.size() - 1;
             2 * at > course.stations.size() && past_m < 4 * course.stations.back().width_m;
             past_m += course.step_m(--at)) {
            for (const StationPlace& other : index_.others_near(river, course.stations[at].place, 0)) {
                if (other.distance_m < least_m &&
                    !courses_[other.river].stations[other.station].is_stated() &&
                    part_of(courses_[other.river], other.station) == Part::middle) {
                    least_m = other.distance_m;
                    crossing = at;
                }
            }
        }
        return crossing;
    }

    [[nodiscard]] bool ends_nowhere(std::size_t river) const {
        const Course& course = courses_[river];
        const Station& mouth = course.stations.back();
        const StillContact& contact = course.stills.back();
        const std::size_t last = course.stations.size() - 1;
        return ground_.bounds().grown(-mouth.width_m).distance_squared(mouth.place) == 0 &&
               !(contact.body != no_still && contact.shore_m > 0) && !meets(river, last, Part::head) &&
               !meets(river, last, Part::middle);
    }

    struct Target {
        glm::dvec2 place{};
        std::string name{};
    };

    /// The nearest water ahead of the river's end that it could run down to.
    [[nodiscard]] std::optional<Target> target_of(std::size_t river) const {
        const Course& course = courses_[river];
        const Station& mouth = course.stations.back();
        double gap_m =
            std::clamp(length_of(course), 3 * mouth.width_m, std::max(longest_gap_m, 3 * mouth.width_m));
        std::optional<Target> target;
        const auto consider = [&](glm::dvec2 place, double height_m, const std::string& name) {
            const double distance_m = glm::distance(place, mouth.place);
            const bool close = distance_m < 3 * mouth.width_m;
            const bool ahead = glm::dot(place - mouth.place, mouth.heading) > 0.15 * distance_m;
            if (distance_m < gap_m && distance_m > 1e-6 &&
                (close || (ahead && runs_down(mouth, place, height_m)))) {
                gap_m = distance_m;
                target = {place, name};
            }
        };
        for (const StationPlace& other : index_.others_near(river, mouth.place, gap_m)) {
            const Course& found = courses_[other.river];
            // Two rivers that end side by side do not flow into each other.
            if (part_of(found, other.station) != Part::mouth) {
                const Station& station = found.stations[other.station];
                consider(station.place, station.ground_m, found.river->name);
            }
        }
        for (const std::uint32_t body : still_.index.reaching(Box::around(mouth.place, gap_m))) {
            const Shape& shape = *still_.shapes[body];
            for (int ray = -5; ray <= 5; ++ray) {
                const glm::dvec2 aside(-mouth.heading.y, mouth.heading.x);
                const glm::dvec2 direction =
                    glm::normalize(mouth.heading * (6.0 - std::abs(ray)) + aside * double(ray));
                if (const auto entry = entry_into(shape, mouth, direction, gap_m)) {
                    consider(*entry, shape.body.lowest_level_m, shape.body.name);
                }
            }
        }
        return target;
    }

private:
    [[nodiscard]] double terrain_cell_m() const {
        return std::max(ground_.terrain.cell_m.x, ground_.terrain.cell_m.z);
    }

    [[nodiscard]] bool meets(std::size_t river, std::size_t at, Part part) const {
        return std::ranges::any_of(
            index_.others_near(river, courses_[river].stations[at].place, 0),
            [&](const StationPlace& other) { return part_of(courses_[other.river], other.station) == part; });
    }

    /// Whether the way there leads down, give or take the terrain's noise.
    [[nodiscard]] bool runs_down(const Station& mouth, glm::dvec2 place, double height_m) const {
        const double noise_m = std::max(1.0, terrain_cell_m() / 4);
        constexpr int steps = 16;
        for (int step = 1; step < steps; ++step) {
            if (ground_.height_at(glm::mix(mouth.place, place, double(step) / steps)) >
                mouth.ground_m + 3 * noise_m) {
                return false;
            }
        }
        return height_m < mouth.ground_m + noise_m;
    }

    /// The first place along a ray that is well inside a lake or the sea.
    [[nodiscard]] std::optional<glm::dvec2> entry_into(const Shape& shape, const Station& mouth,
                                                       glm::dvec2 direction, double reach_m) const {
        for (double along_m = ground_.cell_m; along_m < reach_m;) {
            const glm::dvec2 place = mouth.place + direction * along_m;
            if (!ground_.terrain.contains(to_api(place))) {
                break;
            }
            const auto met = shape.sample(place);
            if (met && met->shore_m > ground_.cell_m / 2) {
                return place;
            }
            along_m += std::max(met ? -met->shore_m : ground_.sample_reach_m(), ground_.cell_m);
        }
        return std::nullopt;
    }

    const BakeGround& ground_;
    const StillWaters& still_;
    std::span<const Course> courses_;
    CourseIndex index_;
};

/// On a curve that leaves along the river's heading.
void extend(Course& course, glm::dvec2 target, double spacing_m) {
    const Station mouth = course.stations.back();
    const double gap_m = glm::distance(mouth.place, target);
    const double lead = std::max(glm::dot(target - mouth.place, mouth.heading), 0.0) / 2;
    const glm::dvec2 guide = mouth.place + mouth.heading * lead;
    const int steps = static_cast<int>(std::ceil(gap_m / spacing_m));
    for (int step = 1; step <= steps; ++step) {
        const double t = static_cast<double>(step) / steps;
        course.stations.emplace_back(mouth).place =
            glm::mix(glm::mix(mouth.place, guide, t), glm::mix(guide, target, t), t);
    }
}

/// Where rivers end and begin together: a confluence, a fork or a lake.
struct Hub {
    std::vector<std::size_t> ins{};
    std::vector<std::size_t> outs{};
    std::vector<std::size_t> links{};      // rivers that both begin and end in it
    std::optional<StationPlace> through{}; // a river that passes by
    bool still = false;

    std::size_t awaited = 0;
    bool shared = false;
    double from_ins_m3s = 0;
    double from_through_m3s = 0;
    double change_m3s = 0; // to the river that passes by
};

std::vector<Hub> find_hubs(const StillWaters& still, const CourseIndex& index,
                           std::span<const Course> courses) {
    // River r's head is 2r and its mouth 2r + 1. The still waters follow.
    const std::size_t ends = 2 * courses.size();
    Groups groups(ends + still.shapes.size());
    std::map<std::size_t, StationPlace> passing;
    for (std::size_t end = 0; end < ends; ++end) {
        const Course& course = courses[end / 2];
        const std::size_t at = end % 2 == 0 ? 0 : course.stations.size() - 1;
        if (course.stills[at].touches) {
            groups.join(end, ends + course.stills[at].body);
            continue;
        }
        const Station& station = course.stations[at];
        for (const StationPlace& other : index.others_near(end / 2, station.place, station.width_m / 2)) {
            if (const Part part = part_of(courses[other.river], other.station); part != Part::middle) {
                groups.join(end, 2 * other.river + (part == Part::mouth ? 1 : 0));
            } else if (!passing.contains(end) || other.distance_m < passing[end].distance_m) {
                passing[end] = other;
            }
        }
    }
    for (std::size_t river = 0; river < courses.size(); ++river) {
        const std::vector<StillContact>& stills = courses[river].stills;
        const auto is_end_in = [&](std::int32_t body) {
            return (stills.front().touches && stills.front().body == body) ||
                   (stills.back().touches && stills.back().body == body);
        };
        for (std::size_t at = stills.size() - 1; at-- > 0;) {
            if (stills[at].touches && !is_end_in(stills[at].body)) {
                passing.try_emplace(ends + stills[at].body, StationPlace{river, at});
            }
        }
    }
    std::vector<Hub> hubs(ends + still.shapes.size());
    for (std::size_t member = 0; member < hubs.size(); ++member) {
        Hub& hub = hubs[groups.of(member)];
        if (member < ends && groups.of(member) != groups.of(member ^ 1U)) {
            (member % 2 == 0 ? hub.outs : hub.ins).push_back(member / 2);
        } else if (member < ends && member % 2 == 0) {
            hub.links.push_back(member / 2);
        }
        hub.still = hub.still || member >= ends;
        const auto found = passing.find(member);
        // A river that itself begins or ends here does not pass by.
        if (found != passing.end() && !hub.through &&
            groups.of(2 * found->second.river) != groups.of(member) &&
            groups.of(2 * found->second.river + 1) != groups.of(member)) {
            hub.through = found->second;
        }
    }
    std::erase_if(hubs,
                  [](const Hub& hub) { return hub.ins.empty() && hub.outs.empty() && hub.links.empty(); });
    // Highest first, which is where a loop is best broken.
    std::ranges::sort(hubs, std::greater(), [&](const Hub& hub) {
        if (!hub.ins.empty()) {
            return std::pair(courses[hub.ins[0]].stations.back().ground_m, 2 * hub.ins[0] + 1);
        }
        const std::size_t river = hub.outs.empty() ? hub.links[0] : hub.outs[0];
        return std::pair(courses[river].stations.front().ground_m, 2 * river);
    });
    return hubs;
}

/// Sends each river's water down as far as it is known, and shares it out at a hub once all has arrived.
class Routing {
public:
    Routing(std::span<Course> courses, std::span<Hub> hubs) : courses_(courses), rivers_(courses.size()) {
        for (Hub& hub : hubs) {
            hub.awaited = hub.ins.size() + (hub.through ? 1 : 0);
            for (const std::size_t river : hub.ins) {
                rivers_[river].mouth = &hub;
            }
            if (hub.through) {
                rivers_[hub.through->river].stops.emplace(hub.through->station, &hub);
            }
        }
        // The second round breaks any loop of rivers that feed each other.
        for (const bool forced : {false, true}) {
            for (Hub& hub : hubs) {
                if (!hub.shared && (forced || hub.awaited == 0)) {
                    share(hub);
                }
                while (!ready_.empty()) {
                    const std::size_t river = ready_.back();
                    ready_.pop_back();
                    advance(river);
                }
            }
        }
    }

private:
    struct Progress {
        std::multimap<std::size_t, Hub*> stops{};
        Hub* mouth = nullptr;
        const Hub* waits_at = nullptr;
        std::size_t station = 0;
        double discharge_m3s = 0;
    };

    void advance(std::size_t river) {
        Progress& progress = rivers_[river];
        std::vector<Station>& stations = courses_[river].stations;
        while (progress.station < stations.size()) {
            if (progress.stops.empty() || progress.stops.begin()->first != progress.station) {
                stations[progress.station++].discharge_m3s = progress.discharge_m3s;
                continue;
            }
            Hub& hub = *progress.stops.begin()->second;
            if (!hub.shared) {
                hub.from_through_m3s = progress.discharge_m3s;
                progress.waits_at = &hub;
                arrive(hub);
                return;
            }
            progress.discharge_m3s = std::max(progress.discharge_m3s + hub.change_m3s, 0.0);
            progress.stops.erase(progress.stops.begin());
        }
        progress.mouth->from_ins_m3s += progress.discharge_m3s;
        arrive(*progress.mouth);
    }

    void arrive(Hub& hub) {
        if (--hub.awaited == 0 && !hub.shared) {
            share(hub);
        }
    }

    [[nodiscard]] std::optional<double> stated_m3s_of(std::size_t river) const {
        const River& given = *courses_[river].river;
        const Station& head = courses_[river].stations.front();
        return given.speed_mps
                   ? *given.speed_mps * head.width_m * head.depth_m * section_means(given.section, 0).depth
                   : given.discharge_m3s;
    }

    /// What a section carries at a given slope.
    [[nodiscard]] double capacity_of(std::size_t river, std::size_t at) const {
        const Station& station = courses_[river].stations[at];
        return section_means(courses_[river].river->section, 0).conveyance * station.width_m *
               station.depth_m * manning_speed(station.depth_m);
    }

    void share(Hub& hub) {
        hub.shared = true;
        const double arriving_m3s = hub.from_ins_m3s + hub.from_through_m3s;
        const auto states_it = [&](std::size_t river) {
            return arriving_m3s == 0 || stated_m3s_of(river) > 0;
        };
        const auto own_m3s = [&](std::size_t river) {
            return stated_m3s_of(river).value_or(River::usual_discharge_m3s);
        };
        const double through_capacity =
            hub.through ? capacity_of(hub.through->river, hub.through->station) : 0;
        double capacity = through_capacity;
        double stated_m3s = 0;
        for (const std::size_t river : hub.outs) {
            stated_m3s += states_it(river) ? own_m3s(river) : 0;
            capacity += states_it(river) ? 0 : capacity_of(river, 0);
        }
        const double scale = arriving_m3s == 0 || stated_m3s == 0 ? 1
                             : capacity > 0 ? std::min(1.0, most_diverted * arriving_m3s / stated_m3s)
                                            : std::max(1.0, arriving_m3s / stated_m3s);
        const double rest = capacity > 0 ? std::max(arriving_m3s - scale * stated_m3s, 0.0) / capacity : 0;
        for (const std::size_t river : hub.outs) {
            Course& course = courses_[river];
            const double discharge_m3s =
                states_it(river) ? scale * own_m3s(river) : rest * capacity_of(river, 0);
            if (states_it(river) && !course.river->speed_mps && std::abs(scale - 1) > 0.01) {
                course.note(
                    course.stations.front().place,
                    fmt::format(
                        "starts where {:.3g} m³/s arrive; changed its discharge from {:.3g} to {:.3g} m³/s",
                        arriving_m3s, own_m3s(river), discharge_m3s));
            }
            rivers_[river].discharge_m3s = discharge_m3s;
            ready_.push_back(river);
        }
        for (const std::size_t river : hub.links) {
            for (Station& station : courses_[river].stations) {
                station.discharge_m3s = states_it(river) ? own_m3s(river) : arriving_m3s;
            }
        }
        hub.change_m3s = rest * through_capacity - hub.from_through_m3s;
        if (hub.through && rivers_[hub.through->river].waits_at == &hub) {
            ready_.push_back(hub.through->river);
        }
    }

    std::span<Course> courses_;
    std::vector<Progress> rivers_;
    std::vector<std::size_t> ready_;
};

/// Where one river goes on as another, each takes on half of the difference between their sections.
void fair_join(Course& upper, Course& lower) {
    const Station mouth = upper.stations.back();
    const Station head = lower.stations.front();
    const double length_m = 2 * std::max(mouth.width_m, head.width_m);
    const auto fair = [&](const auto& first, const auto& end, const Station& own, const Station& other) {
        for (auto station = first; station != end && station - first < (end - first) / 2; ++station) {
            const double share =
                glm::smoothstep(1.0, 0.0, glm::distance(station->place, own.place) / length_m) / 2;
            if (share == 0) {
                break;
            }
            for (const auto member : {&Station::width_m, &Station::depth_m}) {
                (*station).*member *= 1 + share * (other.*member / own.*member - 1);
            }
            station->discharge_m3s =
                std::max(station->discharge_m3s + share * (other.discharge_m3s - own.discharge_m3s), 0.0);
        }
    };
    fair(upper.stations.rbegin(), upper.stations.rend(), mouth, head);
    fair(lower.stations.begin(), lower.stations.end(), head, mouth);
}

/// Measures how far each station lies inside other water.
void measure_open_water(const CourseIndex& index, std::size_t river, bool joins_midway, Course& course) {
    std::vector<Station>& stations = course.stations;
    for (std::size_t at = 0; at < stations.size(); ++at) {
        const bool inside = course.stills[at].touches && course.stills[at].shore_m > 0;
        stations[at].open_m = inside ? shore_reach_m : 0;
        stations[at].calmed = course.stills[at].touches ? 1 : 0;
    }
    const auto in_receiver = [&](std::size_t at) {
        return std::ranges::count(index.others_near(river, stations[at].place, 0), course.joins,
                                  &StationPlace::river) > 0;
    };
    for (std::size_t at = stations.size() - 1; joins_midway && at > 0 && in_receiver(at); --at) {
        stations[at].open_m = shore_reach_m;
    }
    for (std::size_t at = 1; at < stations.size(); ++at) {
        stations[at].open_m = std::min(stations[at].open_m, stations[at - 1].open_m + course.step_m(at - 1));
    }
    for (std::size_t at = stations.size() - 1; at-- > 0;) {
        stations[at].open_m = std::min(stations[at].open_m, stations[at + 1].open_m + course.step_m(at));
    }
}

} // namespace

void repair_lines(const BakeGround& ground, const StillWaters& still, std::span<Course> courses,
                  const Tasks& tasks) {
    // Each step looks at all the lines before it changes any, so that their order does not matter.
    turn_backward_lines(ground, still, courses, tasks);
    std::vector<std::optional<std::size_t>> crossings(courses.size());
    std::vector<std::optional<LineRepair::Target>> targets(courses.size());
    const LineRepair turned(ground, still, courses);
    tasks.run(courses.size(), [&](std::size_t river) {
        if (!courses[river].stations.back().is_stated() && turned.ends_nowhere(river)) {
            crossings[river] = turned.crossing_of(river);
            targets[river] = crossings[river] ? std::nullopt : turned.target_of(river);
        }
    });
    tasks.run(courses.size(), [&](std::size_t river) {
        Course& course = courses[river];
        const glm::dvec2 end = course.stations.back().place;
        if (const auto crossing = crossings[river]) {
            course.stations.resize(*crossing + 1);
            course.note(end, fmt::format("runs {:.0f} m past the river that it joins; cut it short",
                                         glm::distance(end, course.stations.back().place)));
        } else if (const auto& target = targets[river]) {
            extend(course, target->place, std::max(course.step_m(course.stations.size() - 2), ground.cell_m));
            course.note(end, fmt::format("stops {:.0f} m short of \"{}\"; extended to it",
                                         glm::distance(end, target->place), target->name));
        } else {
            return;
        }
        survey_course(ground, still, course);
    });
}

void size_channels(const BakeGround& ground, const StillWaters& still, std::span<Course> courses,
                   const Tasks& tasks) {
    const auto is_unsized = [](const Course& course) {
        const River& river = *course.river;
        return river.carve && !river.discharge_m3s && !river.speed_mps && river.width_m.empty();
    };
    if (std::ranges::none_of(courses, is_unsized)) {
        return;
    }
    std::vector<Course> routed(courses.begin(), courses.end());
    std::vector<Hub> hubs = find_hubs(still, CourseIndex(routed), routed);
    const Routing routing(routed, hubs);
    tasks.run(courses.size(), [&](std::size_t number) {
        Course& course = courses[number];
        if (!is_unsized(course)) {
            return;
        }
        // Down a river system, width grows about as the square root of discharge and depth as its cube root
        // (Leopold and Maddock 1953).
        smooth_along(ground, routed[number], &Station::discharge_m3s);
        const bool deepens = course.river->depth_m.empty();
        for (std::size_t at = 0; Station & station : course.stations) {
            const double growth =
                std::max(routed[number].stations[at++].discharge_m3s / River::usual_discharge_m3s, 1.0);
            station.width_m = std::max(station.width_m, River::usual_width_m * std::sqrt(growth));
            station.depth_m *= deepens ? std::cbrt(growth) : 1;
        }
        survey_course(ground, still, course);
    });
}

void share_discharge(const BakeGround& ground, const StillWaters& still, const CourseIndex& index,
                     std::span<Course> courses) {
    std::vector<Hub> hubs = find_hubs(still, index, courses);
    const Routing routing(courses, hubs);
    for (const Hub& hub : hubs) {
        for (const std::size_t river : hub.outs) {
            courses[river].fed = hub.still || hub.through || !hub.ins.empty();
            courses[river].forks = !hub.still && hub.through;
        }
        for (const std::size_t river : hub.links) {
            courses[river].fed = hub.still || hub.through || !hub.ins.empty();
            courses[river].received = hub.still || hub.through || !hub.outs.empty();
            measure_open_water(index, river, false, courses[river]);
        }
        for (const std::size_t river : hub.ins) {
            Course& course = courses[river];
            if (!hub.still && (hub.through || !hub.outs.empty())) {
                course.joins = hub.through ? hub.through->river : hub.outs.front();
            }
            course.received = hub.still || course.joins;
            measure_open_water(index, river, !hub.still && hub.through, course);
            smooth_along(ground, course, &Station::discharge_m3s);
        }
    }
    for (const Hub& hub : hubs) {
        if (hub.ins.size() == 1 && hub.outs.size() == 1 && !hub.still && !hub.through &&
            is_wild(*courses[hub.ins[0]].river) && is_wild(*courses[hub.outs[0]].river)) {
            fair_join(courses[hub.ins[0]], courses[hub.outs[0]]);
        }
    }
}

} // namespace tarn
