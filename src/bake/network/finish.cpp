// What follows from a river's final levels: pools, speeds, white water, notes, and its entries in the world.
#include "bake/flow/flow.hpp"
#include "bake/network/course.hpp"
#include "world/waves/rapids.hpp"
#include "world/waves/wave_bank.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// The discharge through a section, in m³/s, if water 1 m deep ran at 1 m/s; and its area.
std::pair<double, double> conveyance_and_area(const BakeGround& ground, const River& river,
                                              const Station& station) {
    if (river.carve) {
        const SectionMeans means = section_means(river.section, station.skew);
        const double box_m2 = station.width_m * station.depth_m;
        return {means.conveyance * box_m2 * manning_speed(station.depth_m), means.depth * box_m2};
    }
    double conveyance = 0;
    double area_m2 = 0;
    for (int strip = 0; strip < most_section_strips; ++strip) {
        const glm::dvec2 place = across(station, (2 * strip + 1.0) / most_section_strips - 1);
        const double strip_m2 =
            std::max(station.level_m - ground.height_at(place), 0.0) * station.width_m / most_section_strips;
        conveyance += strip_m2 * manning_speed(station.level_m - ground.height_at(place));
        area_m2 += strip_m2;
    }
    return {conveyance, area_m2};
}

/// Notes where `amount` is greatest, if it passes `least`. `text` takes that amount and the length over
/// `least`.
void note_worst(Course& course, double least, const std::function<double(std::size_t)>& amount,
                std::string_view text) {
    double worst = least;
    double length_m = 0;
    glm::dvec2 place{};
    for (std::size_t at = 0; at + 1 < course.stations.size(); ++at) {
        const double here = amount(at);
        length_m += here > least ? course.step_m(at) : 0;
        if (here > worst) {
            worst = here;
            place = course.stations[at].place;
        }
    }
    if (length_m > 0) {
        course.note(place, fmt::format(fmt::runtime(text), worst, length_m));
    }
}

void note_ground(const BakeGround& ground, Course& course) {
    const std::vector<Station>& stations = course.stations;
    const auto by_itself = [&](std::size_t at) {
        return stations[at].open_m == 0 && stations[at].aloft_m < 0;
    };
    if (course.river->carve) {
        double lowest_m = stations.front().ground_m;
        note_worst(
            course, 0.25,
            [&](std::size_t at) {
                const double ground_m = stations[at].ground_m;
                lowest_m = by_itself(at) ? std::min(lowest_m, ground_m) : ground_m;
                return std::min(ground_m - lowest_m, ground_m - stations[at].level_m);
            },
            "climbs over ground up to {:.1f} m high; cut through it for {:.0f} m in all");
        note_worst(
            course, 1,
            [&](std::size_t at) { return by_itself(at) ? stations[at].level_m - stations[at].ground_m : 0; },
            "runs up to {:.1f} m above the ground; raised banks for {:.0f} m in all");
        return;
    }
    if (course.river->flow == FlowModel::hydraulic) {
        return;
    }
    note_worst(
        course, 0,
        [&](std::size_t at) { return ground.height_at(stations[at].place) - stations[at].level_m; },
        "has a dry centre line for {1:.0f} m, where the ground is up to {0:.2f} m above the water; move the "
        "line, or set carve = true");
    note_worst(
        course, 0.02,
        [&](std::size_t at) {
            const double bank_m = std::min(ground.height_at(across(stations[at], -1)),
                                           ground.height_at(across(stations[at], 1)));
            return by_itself(at) ? stations[at].level_m - bank_m : 0;
        },
        "has an edge up to {:.2f} m above the ground, for {:.0f} m in all; raise width_m, or set carve = "
        "true");
}

/// Of a fall, or else 0. The water that its river meets may have raised, lowered or drowned its pool.
double drop_at(const Course& course, std::size_t lip) {
    const Station& top = course.stations[lip];
    if (top.fall_m == 0) {
        return 0;
    }
    const double drop_m = course.river->carve
                              ? top.level_m - course.stations[lip + 1].level_m
                              : std::min(top.fall_m, top.level_m - course.stations.back().level_m);
    return drop_m >= 1 || top.placed_drop_m > 0 ? drop_m : 0;
}

/// Shoals each lip, and digs a pool below it.
void shape_falls(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    const std::vector<Station> plain = stations;
    const bool is_built = course.river->section != ChannelSection::natural; // and so keeps its section
    for (std::size_t lip = 0; lip + 1 < stations.size(); ++lip) {
        Station& top = stations[lip];
        const double drop_m = top.fall_m = drop_at(course, lip);
        if (top.fall_m == 0) {
            continue;
        }
        const double width_m = plain[lip].width_m;
        const double pool_m = width_m + 3 * std::sqrt(drop_m) + 2 * ground.cell_m;
        double past_m = 0;
        for (std::size_t at = lip + 1; at < stations.size() && past_m < 2.5 * pool_m; ++at) {
            past_m += course.step_m(at - 1);
            Station& below = stations[at];
            const double bowl =
                glm::smoothstep(0.0, 0.2, past_m / pool_m) * glm::smoothstep(1.2, 0.4, past_m / pool_m);
            below.white_water = std::max(below.white_water, glm::smoothstep(2.0, 0.3, past_m / pool_m));
            below.gorge = std::max(below.gorge, glm::smoothstep(2.5, 1.0, past_m / pool_m));
            if (course.river->carve && !is_built) {
                below.width_m =
                    std::max(below.width_m, plain[at].width_m + bowl * std::min(0.5 * width_m, drop_m));
                below.depth_m =
                    std::max(below.depth_m, plain[at].depth_m + bowl * std::min(0.3 * drop_m, 5.0));
            }
        }
        double before_m = 0;
        for (std::size_t at = lip; before_m < width_m; before_m += course.step_m(--at)) {
            const double brink = glm::smoothstep(1.0, 0.0, before_m / width_m);
            stations[at].depth_m *= is_built ? 1 : 1 - 0.35 * brink;
            stations[at].gorge = std::max(stations[at].gorge, brink);
            stations[at].white_water = std::max(stations[at].white_water, 0.45 * brink);
            if (at == 0) {
                break;
            }
        }
    }
}

/// Bends are deepest on the outside.
void skew_bends(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    for (std::size_t at = 0; at + 1 < stations.size(); ++at) {
        const glm::dvec2 from = stations[at].heading;
        const glm::dvec2 to = stations[at + 1].heading;
        const double curvature = (from.x * to.y - from.y * to.x) / course.step_m(at);
        stations[at].skew = std::clamp(-1.5 * curvature * stations[at].width_m, -0.35, 0.35);
    }
    smooth_along(ground, course, &Station::skew);
}

void set_speeds(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    double carried = 0;
    for (std::size_t at = 0; at < stations.size(); ++at) {
        Station& station = stations[at];
        const auto [conveyance, area_m2] = conveyance_and_area(ground, *course.river, station);
        station.discharge_m3s =
            course.river->speed_mps ? *course.river->speed_mps * area_m2 : station.discharge_m3s;
        station.speed_at_1m = station.discharge_m3s / std::max(conveyance, 1e-6);
        station.mean_speed_mps = station.discharge_m3s / std::max(area_m2, 1e-6);

        // On any slope, the surface breaks as the flow nears critical speed.
        const std::size_t from = std::min(at, stations.size() - 2);
        const double step_m = course.step_m(from);
        const double slope = (stations[from].level_m - stations[from + 1].level_m) / step_m;
        const double froude =
            station.mean_speed_mps / std::sqrt(gravity_mps2 * std::max(area_m2 / station.width_m, 0.01));
        const double made = std::max(white_water_on(slope), 0.7 * glm::smoothstep(0.6, 1.5, froude));
        carried *= foam_left(static_cast<float>(step_m / std::clamp(station.mean_speed_mps, 0.1, 3.0)),
                             froth_life_s);
        carried = coarsely(std::max(carried, station.discharge_m3s > 0 ? made : 0));
        station.white_water = std::max(station.white_water, carried);
        station.gorge = std::max(station.gorge, 0.5 * glm::smoothstep(0.05, 0.3, slope));
    }
    smooth_along(ground, course, &Station::gorge);
}

RiverPoint point_of(const Station& station, const River& river) {
    const double depth_m = river.carve ? station.depth_m : std::max(station.level_m - station.ground_m, 0.0);
    return {{station.place.x, station.level_m, station.place.y},
            static_cast<float>(station.width_m),
            static_cast<float>(depth_m),
            static_cast<float>(std::min(station.mean_speed_mps, fastest_flow_mps)),
            static_cast<float>(station.discharge_m3s)};
}

} // namespace

void finish_course(const BakeGround& ground, bool natural, Course& course) {
    std::vector<Station>& stations = course.stations;
    note_ground(ground, course);
    if (course.river->carve && !course.river->discharge_m3s && !course.river->speed_mps) {
        constexpr double brisk_mps = 3;
        const auto needed_m = [&](const Station& station) {
            return station.discharge_m3s /
                   (brisk_mps * station.width_m * section_means(course.river->section, 0).depth);
        };
        note_worst(
            course, 0, [&](std::size_t at) { return needed_m(stations[at]) - stations[at].depth_m; },
            "is too shallow for what flows into it; deepened by up to {:.1f} m, for {:.0f} m in all");
        for (Station& station : stations) {
            station.depth_m = std::max(station.depth_m, needed_m(station));
        }
    }
    shape_falls(ground, course);
    if (natural && is_wild(*course.river)) {
        skew_bends(ground, course);
    }
    set_speeds(ground, course);
    if (course.river->flow == FlowModel::guided) {
        note_worst(
            course, fastest_flow_mps,
            [&](std::size_t at) {
                return stations[at].open_m == 0 ? std::min(stations[at].mean_speed_mps, 1e3) : 0;
            },
            "would need {:.0f} m/s to carry its discharge, and is held to 8 m/s for {:.0f} m; make it wider "
            "or deeper");
    }
}

void ease_mouth(Course& course, double level_m) {
    constexpr double added_slope = 0.02; // at the most
    std::vector<Station>& stations = course.stations;
    const double step_m = level_m - stations.back().level_m;
    const double length_m = 1.5 * std::abs(step_m) / added_slope + stations.back().width_m;
    double upstream_m = 0; // of the other water's bank
    for (std::size_t at = stations.size(); at-- > 0;) {
        if (course.stills[at].touches) {
            break;
        }
        Station& station = stations[at];
        upstream_m += at + 1 < stations.size() && station.open_m == 0 ? course.step_m(at) : 0;
        station.level_m = step_m > 0
                              ? std::max(station.level_m, level_m)
                              : station.level_m + step_m * glm::smoothstep(1.0, 0.0, upstream_m / length_m);
    }
}

std::vector<Fall> falls_of(const BakeGround& ground, const Course& course) {
    std::vector<Fall> falls;
    for (std::size_t at = 0; at + 1 < course.stations.size(); ++at) {
        const Station& lip = course.stations[at];
        if (const double drop_m = drop_at(course, at); drop_m > 0) {
            // Flow passes through critical speed at a free overfall.
            const double critical_mps = std::cbrt(gravity_mps2 * lip.discharge_m3s / lip.width_m);
            const glm::dvec2 brink = lip.place + lip.heading * (ground.cell_m / 2);
            falls.push_back(
                {.lip = {brink.x, lip.level_m, brink.y},
                 .heading = {static_cast<float>(lip.heading.x), static_cast<float>(lip.heading.y)},
                 .width_m = static_cast<float>(lip.width_m),
                 .drop_m = static_cast<float>(drop_m),
                 .speed_mps = static_cast<float>(
                     std::clamp(std::max(critical_mps, lip.mean_speed_mps), 0.5, fastest_flow_mps)),
                 .discharge_m3s = static_cast<float>(lip.discharge_m3s)});
        }
    }
    return falls;
}

std::vector<LayerEntry> layers_of(const BakeGround& ground, const Course& course) {
    const std::vector<Station>& stations = course.stations;
    const auto is_carried = [&](std::size_t at) { // it overlaps the tiles' water, which leaves no gap
        return at + 1 < stations.size() &&
               std::max(stations[at].aloft_m, stations[at + 1].aloft_m) > -ground.cell_m;
    };
    std::vector<LayerEntry> layers;
    for (std::size_t at = 0; at < stations.size(); ++at) {
        if (!is_carried(at)) {
            continue;
        }
        LayerEntry& layer = layers.emplace_back();
        const std::size_t first = at;
        for (; is_carried(at); ++at) {
            for (const auto& [station, side] :
                 {std::pair{at, -1}, {at, 1}, {at + 1, -1}, {at + 1, -1}, {at, 1}, {at + 1, 1}}) {
                // The river's first and last points lie inside it, and not on its edge.
                const double beyond = station == 0 ? -0.5 : station + 1 == stations.size() ? 0.5 : 0;
                const glm::dvec2 corner =
                    across(stations[station], side) + stations[station].heading * (beyond * ground.cell_m);
                layer.triangles.push_back({corner.x, stations[station].level_m, corner.y});
            }
        }
        const Station& middle = stations[(first + at) / 2];
        const glm::vec2 flow = middle.heading * std::min(middle.mean_speed_mps, fastest_flow_mps);
        layer.depth_m = middle.depth_m * section_means(course.river->section, 0).depth;
        layer.flow_mps = {flow.x, flow.y};
    }
    return layers;
}

std::vector<RiverPoint> line_of(const Course& course) {
    constexpr std::size_t longest_run = 32; // of stations
    constexpr double aside_widths = 0.02;
    constexpr double level_m = 0.01;
    constexpr double share = 0.03; // of a width, a depth or a speed
    const std::vector<Station>& stations = course.stations;
    const auto strays = [&](const Station& from, const Station& between, const Station& to) {
        const double before_m = glm::distance(from.place, between.place);
        const double along = before_m / (before_m + glm::distance(between.place, to.place));
        const auto miss = [&](auto member) {
            return glm::length(glm::mix(from.*member, to.*member, along) - between.*member);
        };
        return miss(&Station::place) > aside_widths * between.width_m || miss(&Station::level_m) > level_m ||
               std::ranges::any_of(std::array{&Station::width_m, &Station::depth_m, &Station::mean_speed_mps},
                                   [&](auto member) { return miss(member) > share * between.*member; });
    };
    std::vector<RiverPoint> points{point_of(stations.front(), *course.river)};
    for (std::size_t kept = 0, at = 1; at < stations.size(); ++at) {
        bool needed = at + 1 == stations.size() || at - kept == longest_run;
        for (std::size_t between = kept + 1; !needed && between <= at; ++between) {
            needed = strays(stations[kept], stations[between], stations[at + 1]);
        }
        if (needed) {
            points.push_back(point_of(stations[kept = at], *course.river));
        }
    }
    return points;
}

} // namespace tarn
