#include "bake/network/course.hpp"

#include "bake/bodies/sound_ground.hpp"
#include "bake/bodies/spline.hpp"
#include "bake/flow/corridor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double freeboard_m = 0.3;     // a carved river runs this far below the terrain
constexpr double narrowest_cells = 1.6; // a narrower channel would slip between the texels
constexpr int most_strips = 24;         // of a cross-section
constexpr double cliff_slope = 0.7;     // 35 degrees: water leaves a bed this steep
constexpr double shoulder_slope = 0.05;
constexpr double least_fall_m = 1.5;
constexpr double shallowest_m = 0.1; // of a real bed's water, when its discharge sets it

/// `values` spread evenly from 0 to 1.
double value_at(std::span<const double> values, double share) {
    const double at = share * static_cast<double>(values.size() - 1);
    const auto before = std::min(static_cast<std::size_t>(at), values.size() - 1);
    const double rise = values[std::min(before + 1, values.size() - 1)] - values[before];
    return values[before] + rise * (at - static_cast<double>(before));
}

double spacing_of(const BakeGround& ground, const River& river) {
    return std::clamp(std::ranges::min(river.widths_m()) / 4, ground.cell_m, 4 * ground.cell_m);
}

/// `side` runs from -1 at one bank to 1 at the other.
glm::dvec2 across(const Station& station, double side) {
    return station.place + glm::dvec2(-station.heading.y, station.heading.x) * (side * station.width_m / 2);
}

template <class HeightAt>
double lowest_across(const BakeGround& ground, const Station& station, const HeightAt& height_at) {
    const double terrain_cell_m = std::min(ground.terrain.cell_m.x, ground.terrain.cell_m.z);
    const int half =
        static_cast<int>(std::min(std::ceil(station.width_m / terrain_cell_m), most_strips / 2.0));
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

/// So that what fades along a river comes to an end, and an edit's effects with it.
double coarsely(double share) {
    return std::floor(share * 1024) / 1024;
}

/// Gathers each steep stretch's drop into one step at its top. A long one becomes a flight of falls.
void find_falls(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    const auto slope = [&](std::size_t at) {
        return (stations[at].level_m - stations[at + 1].level_m) / course.step_m(at);
    };
    const double terrain_cell_m = std::max(ground.terrain.cell_m.x, ground.terrain.cell_m.z);
    const double longest_m = std::clamp(2.2 * terrain_cell_m, 20.0, 40.0);
    for (std::size_t lip = 0; lip + 1 < stations.size(); ++lip) {
        if (slope(lip) < cliff_slope) {
            continue;
        }
        std::size_t foot = lip;
        double run_m = 0;
        for (; foot + 1 < stations.size() && run_m < longest_m && slope(foot) > cliff_slope / 2; ++foot) {
            run_m += course.step_m(foot);
        }
        if (course.river->carve) { // the cliff's edges lie somewhere within the steps either side
            lip -= lip > 0 && slope(lip - 1) > shoulder_slope ? 1 : 0;
            foot += foot + 1 < stations.size() && slope(foot) > shoulder_slope && slope(foot) < cliff_slope
                        ? 1
                        : 0;
        }
        const double drop_m = stations[lip].level_m - stations[foot].level_m;
        // A bed that may not be cut has a fall only where it is sheer already. A step of rounding is none.
        if (drop_m >= std::max(least_fall_m, 1.5 * ground.height_step_m) &&
            (course.river->carve || drop_m > 2 * run_m)) {
            stations[lip].fall_m = drop_m;
            for (std::size_t at = lip + 1; course.river->carve && at < foot; ++at) {
                stations[at].level_m = stations[foot].level_m;
            }
        }
        lip = foot - 1;
    }
}

/// Over a real bed whose depth is not stated, the discharge sets it.
bool finds_own_depth(const River& river) {
    return !river.carve && (river.flow == FlowModel::hydraulic || river.depth_m.empty());
}

void set_backwater_depths(const BakeGround& ground, const StillWaters& still, Course& course) {
    const River& river = *course.river;
    std::vector<FlowStation> sections;
    sections.reserve(course.stations.size());
    for (const Station& station : course.stations) {
        sections.push_back(
            {station.place, station.heading, station.width_m, std::max(station.discharge_m3s, 1e-3)});
    }
    HydraulicDesc desc;
    if (const StillContact& mouth = course.stills.back(); mouth.touches) {
        desc.mouth_level_m = still.shapes[mouth.body]->body.lowest_level_m;
    }
    const Backwater water = find_backwater({ground, river, desc, sections, river.flow == FlowModel::guided});
    for (std::size_t at = 0; Station & station : course.stations) {
        station.depth_m = std::max(water.sections[at++].level_m - station.ground_m, shallowest_m);
    }
}

/// The discharge through a section, in m³/s, if water 1 m deep ran at 1 m/s; and its area.
std::pair<double, double> conveyance_and_area(const BakeGround& ground, const Station& station, bool carved) {
    if (carved) { // the integrals of section_depth^(5/3) and of section_depth, to the square of the skew
        const double squared = station.skew * station.skew;
        const double box_m2 = station.width_m * station.depth_m * (1 - squared);
        return {0.5686 * box_m2 * manning_speed(station.depth_m) * (1 + 0.474 * squared),
                box_m2 * (1 + 0.6 * squared) * 2 / 3};
    }
    double conveyance = 0;
    double area_m2 = 0;
    for (int strip = 0; strip < most_strips; ++strip) {
        const glm::dvec2 place = across(station, (2 * strip + 1.0) / most_strips - 1);
        const double strip_m2 =
            std::max(station.level_m - ground.height_at(place), 0.0) * station.width_m / most_strips;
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
    const auto by_itself = [&](std::size_t at) { return stations[at].open_m == 0; };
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
    return drop_m >= 1 ? drop_m : 0;
}

/// Shoals each lip, and digs a pool below it.
void shape_falls(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    const std::vector<Station> plain = stations;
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
            if (course.river->carve) {
                below.width_m =
                    std::max(below.width_m, plain[at].width_m + bowl * std::min(0.5 * width_m, drop_m));
                below.depth_m =
                    std::max(below.depth_m, plain[at].depth_m + bowl * std::min(0.3 * drop_m, 5.0));
            }
        }
        double before_m = 0;
        for (std::size_t at = lip; before_m < width_m; before_m += course.step_m(--at)) {
            const double brink = glm::smoothstep(1.0, 0.0, before_m / width_m);
            stations[at].depth_m *= 1 - 0.35 * brink;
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
        const auto [conveyance, area_m2] = conveyance_and_area(ground, station, course.river->carve);
        station.speed_at_1m = station.discharge_m3s / std::max(conveyance, 1e-6);
        station.mean_speed_mps = station.discharge_m3s / std::max(area_m2, 1e-6);

        // Riffles break from a slope of about 1.5%, and cascades are white from 7% (Montgomery and Buffington
        // 1997). On any slope, the surface breaks as the flow nears critical speed.
        const std::size_t from = std::min(at, stations.size() - 2);
        const double step_m = course.step_m(from);
        const double slope = (stations[from].level_m - stations[from + 1].level_m) / step_m;
        const double froude =
            station.mean_speed_mps / std::sqrt(gravity_mps2 * std::max(area_m2 / station.width_m, 0.01));
        const double made =
            std::max(0.9 * glm::smoothstep(0.008, 0.08, slope), 0.7 * glm::smoothstep(0.6, 1.5, froude));
        constexpr double foam_life_s = 3;
        carried *= 1 / (1 + step_m / (foam_life_s * std::clamp(station.mean_speed_mps, 0.1, 3.0)));
        carried = coarsely(std::max(carried, station.discharge_m3s > 0 ? made : 0));
        station.white_water = std::max(station.white_water, carried);
        station.gorge = std::max(station.gorge, 0.5 * glm::smoothstep(0.05, 0.3, slope));
    }
    smooth_along(ground, course, &Station::gorge);
}

Box box_of_run(std::span<const Station> stations, std::size_t first) {
    Box box;
    for (std::size_t at = first; at < std::min(first + CourseIndex::run, stations.size()); ++at) {
        box.add(Box::around(stations[at].place, stations[at].width_m / 2));
    }
    return box;
}

} // namespace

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
    const Curve curve = spline_through(river.points, Ends::open, spacing_m);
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
        const double share =
            curve.knots[point - curve.points.begin()] / static_cast<double>(river.points.size() - 1);
        course.stations.push_back({.place = *point,
                                   .width_m = std::max(value_at(river.widths_m(), share), narrowest_m),
                                   .depth_m = value_at(river.depths_m(), share)});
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
                           -met->shore_m < station.width_m / 2 + 2 * ground.cell_m};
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

void set_own_levels(const BakeGround& ground, const StillWaters& still, Course& course) {
    std::vector<Station>& stations = course.stations;
    const auto still_level_m = [&](std::size_t at) {
        return still.shapes[course.stills[at].body]->body.lowest_level_m;
    };
    const bool carved = course.river->carve;
    const bool computed = finds_own_depth(*course.river);
    if (computed) {
        set_backwater_depths(ground, still, course);
    }
    // An elevation model's errors over a river are bridges and trees, which stand too high: trust the lows.
    double lowest_m = std::numeric_limits<double>::infinity();
    for (std::size_t at = 0; at < stations.size(); ++at) {
        const StillContact& contact = course.stills[at];
        double ground_m = stations[at].ground_m;
        if (carved && contact.body != no_still && still.shapes[contact.body]->body.kind == BodyKind::lake) {
            const double inland_m = std::max(-contact.shore_m, 0.0);
            ground_m -= ground.bank_strength(inland_m) *
                        std::max(ground_m - still_level_m(at) - bank_cut_m(inland_m), 0.0);
        }
        lowest_m = contact.touches ? still_level_m(at) : std::min(lowest_m, ground_m - freeboard_m);
        stations[at].level_m = carved || contact.touches ? lowest_m : ground_m + stations[at].depth_m;
    }
    // Water stands behind a lake, and behind the riffles of a real bed.
    for (std::size_t at = stations.size() - 1; at-- > 0;) {
        if (!course.stills[at].touches) {
            stations[at].level_m = std::max(stations[at].level_m, stations[at + 1].level_m);
        }
    }
    if (carved && ground.height_step_m > 0) {
        slope_terraces(ground.height_step_m, course);
    }
    find_falls(ground, course);

    // Smooth the profile with its falls taken out, and put them back.
    const auto shift_by_falls = [&](double sign) {
        double fallen_m = 0;
        for (Station& station : stations) {
            station.level_m += sign * fallen_m;
            fallen_m += carved ? station.fall_m : 0;
        }
    };
    for (Station& station : stations) {
        station.level_m = std::round(station.level_m * 4096) / 4096;
        station.fall_m = std::floor(station.fall_m * 4096) / 4096;
    }
    const std::vector<Station> rough = carved ? std::vector<Station>() : stations;
    shift_by_falls(1);
    smooth_along(ground, course, &Station::level_m);
    smooth_along(ground, course, &Station::level_m);
    shift_by_falls(-1);
    for (std::size_t at = 0; at < stations.size(); ++at) {
        double& level_m = stations[at].level_m;
        if (!carved) { // smoothing must neither dry a brink nor bury the foot of one
            const double leeway_m = stations[at].depth_m * (computed ? 0.03 : 0.5);
            level_m = std::clamp(level_m, rough[at].level_m - leeway_m, rough[at].level_m + leeway_m);
        }
        level_m = at > 0 ? std::min(level_m, stations[at - 1].level_m) : level_m;
    }
}

void finish_course(const BakeGround& ground, bool natural, Course& course) {
    std::vector<Station>& stations = course.stations;
    note_ground(ground, course);
    if (course.river->carve && !course.river->discharge_m3s) {
        constexpr double brisk_mps = 3;
        const auto needed_m = [&](const Station& station) {
            return 1.5 * station.discharge_m3s / (brisk_mps * station.width_m);
        };
        note_worst(
            course, 0, [&](std::size_t at) { return needed_m(stations[at]) - stations[at].depth_m; },
            "is too shallow for what flows into it; deepened by up to {:.1f} m, for {:.0f} m in all");
        for (Station& station : stations) {
            station.depth_m = std::max(station.depth_m, needed_m(station));
        }
    }
    shape_falls(ground, course);
    if (natural && course.river->carve) {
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
                     std::clamp(std::max(critical_mps, lip.mean_speed_mps), 0.5, fastest_flow_mps))});
        }
    }
    return falls;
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
