// The levels that a river would have by itself: from the ground, its stated points and its falls.
#include "bake/bodies/sound_ground.hpp"
#include "bake/flow/corridor.hpp"
#include "bake/network/course.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double freeboard_m = 0.3; // a carved river runs this far below the terrain
constexpr double cliff_slope = 0.7; // 35 degrees: water leaves a bed this steep
constexpr double shoulder_slope = 0.05;
constexpr double least_fall_m = 1.5;
constexpr double shallowest_m = 0.1; // of a real bed's water, when its discharge sets it

/// Gathers each steep stretch's drop into one step at its top. A long one becomes a flight of falls.
void find_falls(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    const auto slope = [&](std::size_t at) {
        return (stations[at].level_m - stations[at + 1].level_m) / course.step_m(at);
    };
    const auto is_free = [&](std::size_t at) { return stations[at].anchor == 0; }; // to change its level
    const double terrain_cell_m = std::max(ground.terrain.cell_m.x, ground.terrain.cell_m.z);
    const double longest_m = std::clamp(2.2 * terrain_cell_m, 20.0, 40.0);
    for (std::size_t lip = 0; lip + 1 < stations.size(); ++lip) {
        if (slope(lip) < cliff_slope) {
            continue;
        }
        std::size_t foot = lip;
        double run_m = 0;
        for (; foot + 1 < stations.size() && run_m < longest_m && slope(foot) > cliff_slope / 2 &&
               (foot == lip || is_free(foot));
             ++foot) {
            run_m += course.step_m(foot);
        }
        if (course.river->carve) { // the cliff's edges lie somewhere within the steps either side
            lip -= lip > 0 && is_free(lip) && slope(lip - 1) > shoulder_slope ? 1 : 0;
            foot += foot + 1 < stations.size() && is_free(foot) && slope(foot) > shoulder_slope &&
                            slope(foot) < cliff_slope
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

/// Less what a lake beside it cuts away.
double ground_left_m(const BakeGround& ground, const StillWaters& still, const Course& course,
                     std::size_t at) {
    const StillContact& contact = course.stills[at];
    const double ground_m = course.stations[at].ground_m;
    if (!course.river->carve || contact.body == no_still || contact.bank_m == 0) {
        return ground_m;
    }
    const double inland_m = std::max(-contact.shore_m, 0.0);
    const double lake_m = still.shapes[contact.body]->body.lowest_level_m;
    return ground_m - ground.bank_strength(inland_m, contact.bank_m) *
                          std::max(ground_m - lake_m - bank_cut_m(inland_m), 0.0);
}

/// An elevation model's errors over a river are bridges and trees, which stand too high, so the lows are
/// trusted. Still water and a stated level start the count afresh.
void follow_ground(const BakeGround& ground, const StillWaters& still, Course& course) {
    std::vector<Station>& stations = course.stations;
    double before_m = HUGE_VAL;
    for (std::size_t at = 0, fixed = 0; at < stations.size(); ++at) {
        Station& station = stations[at];
        const StillContact& contact = course.stills[at];
        const double ground_m = ground_left_m(ground, still, course, at);
        const double drop_m = at > 0 ? stations[at - 1].placed_drop_m : 0;
        station.level_m = contact.touches       ? still.shapes[contact.body]->body.lowest_level_m
                          : drop_m > 0          ? before_m - drop_m
                          : course.river->carve ? std::min(before_m, ground_m - freeboard_m)
                                                : ground_m + station.depth_m;
        if (station.is_stated()) { // the stretch before it sinks evenly, to arrive without a step
            const double excess_m = std::max(station.level_m - station.stated_level_m, 0.0);
            for (std::size_t earlier = fixed + 1; earlier < at; ++earlier) {
                stations[earlier].level_m -=
                    excess_m * static_cast<double>(earlier - fixed) / static_cast<double>(at - fixed);
            }
            station.level_m = station.stated_level_m;
        }
        fixed = contact.touches || station.is_stated() ? at : fixed;
        before_m = station.level_m;
    }
    // Water stands behind a lake, and behind the riffles of a real bed.
    for (std::size_t at = stations.size() - 1; at-- > 0;) {
        if (!course.stills[at].touches && !stations[at].is_stated()) {
            stations[at].level_m =
                std::max(stations[at].level_m, stations[at + 1].level_m + stations[at].placed_drop_m);
        }
    }
}

/// Runs `work` on the profile with these drops taken out, and puts them back.
template <class Work>
void without_drops(Course& course, double Station::* drop, const Work& work) {
    const auto shift = [&](double sign) {
        double fallen_m = 0;
        for (Station& station : course.stations) {
            station.level_m += sign * fallen_m;
            fallen_m += course.river->carve ? station.*drop : 0;
        }
    };
    shift(1);
    work();
    shift(-1);
}

/// For each station, how far along the river the nearest stated one is.
std::vector<double> distances_to_stated(const Course& course) {
    const std::size_t count = course.stations.size();
    std::vector<double> distances_m(count, HUGE_VAL);
    for (std::size_t at = 0; at < count; ++at) {
        distances_m[at] = course.stations[at].is_stated() ? 0
                          : at > 0                        ? distances_m[at - 1] + course.step_m(at - 1)
                                                          : HUGE_VAL;
    }
    for (std::size_t at = count - 1; at-- > 0;) {
        distances_m[at] = std::min(distances_m[at], distances_m[at + 1] + course.step_m(at));
    }
    return distances_m;
}

/// `leeway` is the share of its depth by which a real bed's level may move.
void smooth_profile(const BakeGround& ground, double leeway, Course& course) {
    constexpr double easing_widths = 3; // beside a stated level, which stays as it is
    std::vector<Station>& stations = course.stations;
    std::vector<double> rough_m(stations.size());
    for (std::size_t at = 0; Station & station : stations) {
        rough_m[at++] = station.level_m = std::round(station.level_m * 4096) / 4096;
        station.fall_m = std::floor(station.fall_m * 4096) / 4096;
    }
    without_drops(course, &Station::fall_m, [&] {
        smooth_along(ground, course, &Station::level_m);
        smooth_along(ground, course, &Station::level_m);
    });
    const std::vector<double> clear_m = distances_to_stated(course);
    double floor_m = -HUGE_VAL;
    for (std::size_t at = stations.size(); at-- > 0;) {
        Station& station = stations[at];
        if (!course.river->carve) { // smoothing must neither dry a brink nor bury the foot of one
            station.level_m = std::clamp(station.level_m, rough_m[at] - leeway * station.depth_m,
                                         rough_m[at] + leeway * station.depth_m);
        }
        floor_m = station.is_stated() ? rough_m[at] : floor_m + station.placed_drop_m;
        const double freedom = std::min(clear_m[at] / (easing_widths * station.width_m), 1.0);
        station.level_m = std::max(glm::mix(rough_m[at], station.level_m, freedom), floor_m);
    }
    for (std::size_t at = 1; at < stations.size(); ++at) {
        const Station& before = stations[at - 1];
        if (!stations[at].is_stated()) {
            stations[at].level_m = before.placed_drop_m > 0 ? before.level_m - before.placed_drop_m
                                                            : std::min(stations[at].level_m, before.level_m);
        }
    }
}

} // namespace

void set_own_levels(const BakeGround& ground, const StillWaters& still, Course& course) {
    const River& river = *course.river;
    const bool computed = finds_own_depth(river);
    if (computed) {
        set_backwater_depths(ground, still, course);
    }
    follow_ground(ground, still, course);
    if (river.carve && ground.height_step_m > 0) {
        without_drops(course, &Station::placed_drop_m, [&] { slope_terraces(ground.height_step_m, course); });
        for (Station& station : course.stations) {
            station.level_m = station.is_stated() ? station.stated_level_m : station.level_m;
        }
    }
    if (river.falls) {
        without_drops(course, &Station::placed_drop_m, [&] { find_falls(ground, course); });
    }
    for (Station& station : course.stations) {
        station.fall_m += station.placed_drop_m;
    }
    smooth_profile(ground, computed ? 0.03 : 0.5, course);
}

} // namespace tarn
