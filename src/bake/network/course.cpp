#include "bake/network/course.hpp"

#include "bake/bodies/sound_ground.hpp"
#include "bake/bodies/spline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double narrowest_cells = 1.6; // a narrower channel would slip between the texels

/// `values` spread evenly from 0 to 1.
double value_at(std::span<const double> values, double share) {
    const double at = share * static_cast<double>(values.size() - 1);
    const auto before = std::min(static_cast<std::size_t>(at), values.size() - 1);
    const double rise = values[std::min(before + 1, values.size() - 1)] - values[before];
    return values[before] + rise * (at - static_cast<double>(before));
}

/// `knot` is its place among the river's points.
void state_level(std::span<const double> levels_m, double knot, bool is_end, Station& station) {
    const auto level_m = [&](double point) {
        return levels_m[std::min(static_cast<std::size_t>(point), levels_m.size() - 1)];
    };
    const double between_m = glm::mix(level_m(std::floor(knot)), level_m(std::ceil(knot)), glm::fract(knot));
    if (!std::isnan(between_m)) {
        station.stated_level_m = between_m;
        station.anchor = is_end || glm::fract(knot) == 0 ? 1 : 0;
    }
}

template <class HeightAt>
double lowest_across(const BakeGround& ground, const Station& station, const HeightAt& height_at) {
    const double terrain_cell_m = std::min(ground.terrain.cell_m.x, ground.terrain.cell_m.z);
    const int half =
        static_cast<int>(std::min(std::ceil(station.width_m / terrain_cell_m), most_section_strips / 2.0));
    double lowest_m = std::numeric_limits<double>::infinity();
    for (int strip = -half; strip <= half; ++strip) {
        lowest_m = std::min(lowest_m, height_at(across(station, static_cast<double>(strip) / half)));
    }
    return lowest_m;
}

/// Surveys again, without the terrain's stray samples, wherever the ground leaves its trend or has none to
/// show.
void pass_over_strays(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    const double terrain_cell_m = std::max(ground.terrain.cell_m.x, ground.terrain.cell_m.z);
    const auto reach =
        1 + static_cast<std::size_t>((widest_stray + 1) * terrain_cell_m / spacing_of(ground, *course.river));
    std::vector<std::size_t> suspects;
    for (std::size_t at = 0; at < stations.size(); ++at) {
        if (at < reach || at + reach >= stations.size() ||
            std::abs(stations[at - reach].ground_m + stations[at + reach].ground_m -
                     2 * stations[at].ground_m) > stray_m / 2) {
            suspects.push_back(at);
        }
    }
    SoundGround sound(ground.terrain);
    for (const std::size_t at : suspects) {
        stations[at].ground_m =
            lowest_across(ground, stations[at], [&](glm::dvec2 place) { return sound.height_at(place); });
    }
    fill_lone_dips(terrain_cell_m, spacing_of(ground, *course.river), stations);
}

Box box_of_run(std::span<const Station> stations, std::size_t first) {
    Box box;
    for (std::size_t at = first; at < std::min(first + CourseIndex::run, stations.size()); ++at) {
        box.add(Box::around(stations[at].place, stations[at].width_m / 2));
    }
    return box;
}

} // namespace

double spacing_of(const BakeGround& ground, const River& river) {
    return std::clamp(std::ranges::min(river.widths_m()) / 4, ground.cell_m, 4 * ground.cell_m);
}

double length_of(const Course& course) {
    double length_m = 0;
    for (std::size_t at = 0; at + 1 < course.stations.size(); ++at) {
        length_m += course.step_m(at);
    }
    return length_m;
}

Part part_of(const Course& course, std::size_t at) {
    const Station& station = course.stations[at];
    const bool early = 2 * at < course.stations.size();
    const Station& end = early ? course.stations.front() : course.stations.back();
    const double along_m = static_cast<double>(early ? at : course.stations.size() - 1 - at) *
                           course.step_m(early ? 0 : course.stations.size() - 2);
    const bool at_end =
        glm::distance(station.place, end.place) <= station.width_m && along_m <= 3 * station.width_m;
    return !at_end ? Part::middle : early ? Part::head : Part::mouth;
}

Course lay_course(const BakeGround& ground, const River& river) {
    const double spacing_m = spacing_of(ground, river);
    const Curve curve =
        (river.smooth ? spline_through : straight_through)(river.points, Ends::open, spacing_m);
    const Box kept = ground.bounds().grown(std::ranges::max(river.widths_m()) + 2 * spacing_m);
    const auto is_kept = [&](glm::dvec2 point) { return kept.distance_squared(point) == 0; };
    auto first = std::ranges::find_if(curve.points, is_kept);
    auto end = std::find_if(curve.points.rbegin(), curve.points.rend(), is_kept).base();
    if (end - first < 2) {
        first = curve.points.begin();
        end = curve.points.end();
    }
    Course course{&river};
    course.stations.reserve(end - first);
    const double narrowest_m = narrowest_cells * ground.cell_m;
    for (auto point = first; point != end; ++point) {
        const double knot = curve.knots[point - curve.points.begin()];
        const double share = knot / static_cast<double>(river.points.size() - 1);
        course.stations.push_back({.place = *point,
                                   .width_m = std::max(value_at(river.widths_m(), share), narrowest_m),
                                   .depth_m = value_at(river.depths_m(), share)});
        if (!river.level_m.empty()) {
            state_level(river.level_m, knot, point == first || point + 1 == end, course.stations.back());
        }
    }
    if (course.stations.size() < 2) { // its points lie closer together than the spline tells apart
        course.stations.push_back(course.stations.back());
        course.stations.back().place.x += ground.cell_m;
    }
    if (std::ranges::min(river.widths_m()) < narrowest_m) {
        course.note(*first, fmt::format("is too narrow for cells of {:g} m; widened to {:g} m", ground.cell_m,
                                        narrowest_m));
    }
    return course;
}

void survey_course(const BakeGround& ground, const StillWaters& still, Course& course) {
    std::vector<Station>& stations = course.stations;
    course.stills.assign(stations.size(), {});
    const double terrain_cell_m = std::min(ground.terrain.cell_m.x, ground.terrain.cell_m.z);
    for (std::size_t at = 0; at < stations.size(); ++at) {
        Station& station = stations[at];
        const glm::dvec2 run =
            stations[std::min(at + 1, stations.size() - 1)].place - stations[at - (at > 0 ? 1 : 0)].place;
        station.heading = run / std::max(glm::length(run), 1e-12);
        station.ground_m =
            lowest_across(ground, station, [&](glm::dvec2 place) { return ground.height_at(place); });
        if (!ground.terrain.contains(to_api(station.place))) {
            continue;
        }
        StillContact& contact = course.stills[at];
        for (const std::uint32_t body : still.index.reaching({station.place, station.place})) {
            const auto met = still.shapes[body]->sample(station.place);
            // Along the terrain's edge the sea's shore is a cliff, which no river is meant to meet.
            const bool beyond_edge =
                met && met->shore_m <= 0 && still.shapes[body]->body.kind == BodyKind::ocean &&
                !ground.bounds().grown(met->shore_m - terrain_cell_m).meets({station.place, station.place});
            if (met && !beyond_edge && (contact.body == no_still || met->shore_m > contact.shore_m)) {
                contact = {static_cast<std::int32_t>(body), met->shore_m,
                           -met->shore_m < station.width_m / 2 + 2 * ground.cell_m,
                           met->carved_depth_m ? met->bank_m : 0};
            }
        }
    }
    if (course.river->carve) {
        pass_over_strays(ground, course);
    }
}

void smooth_along(const BakeGround& ground, Course& course, double Station::* member) {
    std::vector<Station>& stations = course.stations;
    // Sums of integers are exact, so a change upstream leaves no rounding behind it.
    constexpr double steps = 0x1p16;
    std::vector<std::int64_t> sums(stations.size() + 1);
    for (std::size_t at = 0; at < stations.size(); ++at) {
        sums[at + 1] = sums[at] + static_cast<std::int64_t>(stations[at].*member * steps);
    }
    const auto [narrowest_m, widest_m] = std::ranges::minmax(course.river->widths_m());
    const auto half =
        2 + static_cast<std::size_t>(std::sqrt(narrowest_m * widest_m) / spacing_of(ground, *course.river));
    for (std::size_t at = 0; at < stations.size(); ++at) {
        const std::size_t reach = std::min({half, at, stations.size() - 1 - at});
        const std::int64_t mean =
            (sums[at + reach + 1] - sums[at - reach]) / static_cast<std::int64_t>(2 * reach + 1);
        stations[at].*member = static_cast<double>(mean) / steps;
    }
}

CourseIndex::CourseIndex(std::span<const Course> courses) : courses_(courses) {
    std::vector<Segment> boxes;
    for (std::size_t river = 0; river < courses.size(); ++river) {
        const std::vector<Station>& stations = courses[river].stations;
        for (std::size_t first = 0; first < stations.size(); first += run) {
            const Box box = box_of_run(stations, first);
            boxes.push_back({box.low, box.high, static_cast<std::uint32_t>(runs_.size())});
            runs_.push_back({river, first});
        }
    }
    boxes_ = Segments(std::move(boxes));
}

bool CourseIndex::any_other_in(std::size_t own, const Box& box) const {
    return std::ranges::any_of(boxes_.meeting(box),
                               [&](std::uint32_t found) { return runs_[found].river != own; });
}

std::vector<std::pair<std::size_t, std::size_t>> CourseIndex::loops_of(std::size_t river) const {
    const Course& course = courses_[river];
    const std::vector<Station>& stations = course.stations;
    std::vector<double> along_m(stations.size());
    for (std::size_t at = 1; at < stations.size(); ++at) {
        along_m[at] = along_m[at - 1] + course.step_m(at - 1);
    }
    const auto apart_m = [&](std::size_t a, std::size_t b) {
        return glm::distance(stations[a].place, stations[b].place);
    };
    std::vector<std::pair<std::size_t, std::size_t>> loops;
    for (std::size_t first = 0; first < stations.size(); first += run) {
        for (const std::uint32_t found : boxes_.meeting(box_of_run(stations, first))) {
            const std::size_t other = runs_[found].station;
            const std::size_t last = std::min(other + run, stations.size()) - 1;
            if (runs_[found].river != river || other < first ||
                apart_m(first, last) > 0.9 * (along_m[last] - along_m[first])) {
                continue;
            }
            for (std::size_t a = first; a < std::min(first + run, stations.size()); ++a) {
                for (std::size_t b = std::max(other, a + 1); b <= last; ++b) {
                    const double width_m = (stations[a].width_m + stations[b].width_m) / 2;
                    if (along_m[b] - along_m[a] > 3 * width_m && apart_m(a, b) < width_m) {
                        loops.emplace_back(a, b);
                    }
                }
            }
        }
    }
    return loops;
}

std::vector<StationPlace> CourseIndex::others_near(std::size_t own, glm::dvec2 place, double reach_m) const {
    std::vector<StationPlace> nearest;
    for (const std::uint32_t found : boxes_.meeting(Box::around(place, reach_m))) {
        const auto [river, first, unused] = runs_[found];
        const std::vector<Station>& stations = courses_[river].stations;
        for (std::size_t at = first; river != own && at < std::min(first + run, stations.size()); ++at) {
            const double distance_m = glm::distance(place, stations[at].place);
            if (distance_m - stations[at].width_m / 2 > reach_m) {
                continue;
            }
            if (nearest.empty() || nearest.back().river != river) {
                nearest.push_back({river, at, distance_m});
            } else if (distance_m < nearest.back().distance_m) {
                nearest.back() = {river, at, distance_m};
            }
        }
    }
    return nearest;
}

} // namespace tarn
