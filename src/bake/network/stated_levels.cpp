// What a scene states of a river's levels and falls is kept exactly, or refused with its place.
#include "bake/network/course.hpp"
#include "bake/tiles/field.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace tarn {
namespace {

constexpr double texel_reach_cells = 1.5; // a query blends texels up to this far away
constexpr double abutment_cells = 3;      // between a crossing's two waters, which a texel cannot both hold

/// Stations in a row, with both ends.
struct Run {
    std::size_t first = 0;
    std::size_t last = 0;

    [[nodiscard]] std::size_t middle() const { return (first + last) / 2; }
};

template <class Belongs>
std::vector<Run> runs_of(std::size_t count, const Belongs& belongs) {
    std::vector<Run> runs;
    for (std::size_t at = 0; at < count; ++at) {
        if (belongs(at) && !runs.empty() && runs.back().last + 1 == at) {
            runs.back().last = at;
        } else if (belongs(at)) {
            runs.push_back({at, at});
        }
    }
    return runs;
}

std::span<Station> stations_of(Course& course, Run run) {
    return std::span(course.stations).subspan(run.first, run.last + 1 - run.first);
}

bool is_at_an_end(const Course& course, Run run) {
    return run.first == 0 || run.last + 1 == course.stations.size();
}

void anchor_at(Station& station, double level_m) {
    station.stated_level_m = level_m;
    station.anchor = 1;
}

Error clash(const Course& course, const Station& station, std::string_view other, double other_m) {
    return course.river->source.error(
        "level_m",
        fmt::format("is {:.2f} near ({:.0f}, {:.0f}), where \"{}\" meets \"{}\" at {:.2f} m; give it that "
                    "level or nan there, or move one of them",
                    station.stated_level_m, station.place.x, station.place.y, course.river->name, other,
                    other_m));
}

/// A run lies in other water, and takes its level. A mouth that was stated higher keeps its own up to the
/// edge and pours in, as does a head that was stated lower.
Result<void> yield_to(std::string_view other, double other_m, Run run, Course& course) {
    std::vector<Station>& stations = course.stations;
    const bool is_mouth = run.first > 0 && run.last + 1 == stations.size();
    const bool is_head = run.first == 0 && run.last + 1 < stations.size();
    for (const Station& station : stations_of(course, run)) {
        const double above_m = station.stated_level_m - other_m;
        if (station.anchor == 0 || std::abs(above_m) <= unseen_step_m) {
            continue;
        }
        if (above_m > 0 ? !is_mouth : !is_head) {
            return clash(course, station, other, other_m);
        }
        if (Station& edge = stations[is_mouth ? run.first - 1 : run.last + 1]; edge.anchor == 0) {
            anchor_at(edge, station.stated_level_m);
            course.note(edge.place, fmt::format("is stated {:.2f} m {} \"{}\", and steps down here",
                                                std::abs(above_m), is_mouth ? "above" : "below", other));
        }
    }
    for (Station& station : stations_of(course, run)) {
        anchor_at(station, other_m);
    }
    return {};
}

void carry_over(const BakeGround& ground, std::string_view other, Run run, Course& course) {
    std::vector<Station>& stations = course.stations;
    const double margin_m = abutment_cells * ground.cell_m;
    std::vector<double> along_m(stations.size());
    for (std::size_t at = 1; at < stations.size(); ++at) {
        along_m[at] = along_m[at - 1] + course.step_m(at - 1);
    }
    if (stations[run.middle()].aloft_m < 0) {
        course.note(
            stations[run.middle()].place,
            fmt::format("passes over \"{}\" for {:.0f} m, where it has no bed; stand an aqueduct there",
                        other, along_m[run.last] - along_m[run.first] + 2 * margin_m));
    }
    for (std::size_t at = 0; at < stations.size(); ++at) {
        const double within_m =
            margin_m + std::min(along_m[at] - along_m[run.first], along_m[run.last] - along_m[at]);
        if (within_m > -2 * ground.sample_reach_m()) {
            stations[at].aloft_m = std::max(stations[at].aloft_m, within_m);
        }
    }
}

/// The runs in which a river with a stated level touches one lake or the sea.
std::vector<Run> runs_in_still_water(const Course& course) {
    std::vector<Run> runs =
        runs_of(course.stations.size(), [&](std::size_t at) { return course.stills[at].touches; });
    std::erase_if(runs, [&](Run run) {
        return std::none_of(&course.stations[run.first], &course.stations[run.last] + 1,
                            std::mem_fn(&Station::is_stated));
    });
    return runs;
}

/// A lake that states no level takes that of the first river that starts or ends in it with one.
void lend_levels(const StillWaters& still, std::span<const Lake> lakes, std::span<Course> courses) {
    std::vector<bool> lent(lakes.size());
    for (Course& course : courses) {
        for (const Run run : runs_in_still_water(course)) {
            const std::span<Station> stations = stations_of(course, run);
            const auto point = std::ranges::find(stations, 1, &Station::anchor);
            const auto lake = static_cast<std::size_t>(course.stills[run.middle()].body);
            if (is_at_an_end(course, run) && point != stations.end() && lake < lakes.size() &&
                !lakes[lake].level_m && !lent[lake]) {
                still.shapes[lake]->set_level(point->stated_level_m);
                lent[lake] = true;
            }
        }
    }
}

Result<void> meet_still_water(const BakeGround& ground, const StillWaters& still, Course& course) {
    for (const Run run : runs_in_still_water(course)) {
        const Body& body = still.shapes[course.stills[run.middle()].body]->body;
        const auto is_clear = [&](const Station& station) {
            return station.stated_level_m - station.depth_m >= body.lowest_level_m;
        };
        if (is_at_an_end(course, run) || !std::ranges::all_of(stations_of(course, run), is_clear)) {
            TARN_TRY(yield_to(body.name, body.lowest_level_m, run, course));
            continue;
        }
        std::fill(&course.stills[run.first], &course.stills[run.last] + 1, StillContact{});
        carry_over(ground, body.name, run, course);
    }
    return {};
}

/// Where rivers overlap, and one of them has a stated level.
class Meetings {
public:
    Meetings(const BakeGround& ground, const StillWaters& still, const CourseIndex& index,
             std::span<Course> courses)
        : ground_(ground), still_(still), index_(index), courses_(courses) {}

    Result<void> settle(std::size_t river) {
        const std::vector<Station>& stations = courses_[river].stations;
        std::map<std::size_t, std::map<std::size_t, StationPlace>>
            overlaps; // by the other river, and own station
        for (std::size_t at = 0; at < stations.size(); ++at) {
            for (const StationPlace& other : index_.others_near(
                     river, stations[at].place, stations[at].width_m / 2 + 2 * ground_.cell_m)) {
                overlaps[other.river][at] = other;
            }
        }
        for (const auto& entry : overlaps) {
            const auto& nearest = entry.second;
            for (const Run run :
                 runs_of(stations.size(), [&](std::size_t at) { return nearest.contains(at); })) {
                const auto closest =
                    std::ranges::min_element(nearest.find(run.first), std::next(nearest.find(run.last)), {},
                                             [](const auto& pair) { return pair.second.distance_m; });
                TARN_TRY(settle({river, closest->first}, run, closest->second));
            }
        }
        return {};
    }

private:
    [[nodiscard]] const Station& at(const StationPlace& place) const {
        return courses_[place.river].stations[place.station];
    }

    /// Stated, or else about as the bake will find it.
    double level_m(const StationPlace& place) {
        if (at(place).is_stated()) {
            return at(place).stated_level_m;
        }
        const auto [tried, is_new] = tried_.try_emplace(place.river, courses_[place.river]);
        if (is_new) {
            set_own_levels(ground_, still_, tried->second);
        }
        return tried->second.stations[place.station].level_m;
    }

    /// `own` and `other` are where the two come closest, within `run` of the first.
    Result<void> settle(const StationPlace& own, Run run, const StationPlace& other) {
        Course& course = courses_[own.river];
        const std::string& name = courses_[other.river].river->name;
        const Part theirs = part_of(courses_[other.river], other.station);
        const bool both_stated = at(own).is_stated() && at(other).is_stated();
        if (course.stills[own.station].touches || (!at(own).is_stated() && !at(other).is_stated())) {
            return {};
        }
        if (is_at_an_end(course, run) && part_of(course, own.station) != Part::middle) {
            // A mouth yields to what it flows into, and a head to what passes by.
            const Part mine = part_of(course, own.station);
            const bool yields =
                theirs == Part::middle || (mine == theirs ? own.river > other.river : mine == Part::mouth);
            return both_stated && yields ? yield_to(name, level_m(other), run, course) : Result<void>{};
        }
        if (theirs != Part::middle) {
            return {};
        }
        const double above_m = level_m(own) - level_m(other);
        if (above_m >= at(own).depth_m) {
            carry_over(ground_, name, run, course);
        } else if (both_stated &&
                   above_m > unseen_step_m + std::abs(at(own).stated_level_m -
                                                      course.stations[run.last].stated_level_m)) {
            return course.river->source.error(
                "level_m",
                fmt::format(
                    "is {:.2f} near ({:.0f}, {:.0f}), where \"{}\" crosses \"{}\" at {:.2f} m; give both "
                    "one level, or leave its depth of {:.2f} m between them",
                    level_m(own), at(own).place.x, at(own).place.y, course.river->name, name, level_m(other),
                    at(own).depth_m));
        }
        return {};
    }

    const BakeGround& ground_;
    const StillWaters& still_;
    const CourseIndex& index_;
    std::span<Course> courses_;
    std::map<std::size_t, Course> tried_;
};

/// From one anchor to the next, with every station stated.
struct Span : Run {
    double descent_m = 0; // without its placed falls
    double length_m = 0;

    [[nodiscard]] double slope() const { return descent_m / length_m; }
};

std::vector<Span> spans_of(const Course& course) {
    const std::vector<Station>& stations = course.stations;
    std::vector<Span> spans;
    std::optional<Span> open;
    for (std::size_t at = 0; at < stations.size(); ++at) {
        if (stations[at].anchor > 0 && open) {
            open->last = at;
            open->descent_m -= stations[at].stated_level_m;
            spans.push_back(*open);
        }
        open = stations[at].anchor > 0    ? Span{{at}, stations[at].stated_level_m}
               : stations[at].is_stated() ? open
                                          : std::nullopt;
        if (open && at + 1 < stations.size()) {
            open->descent_m -= stations[at].placed_drop_m;
            open->length_m += course.step_m(at);
        }
    }
    return spans;
}

/// Evenly, but level beside each end that is `kinked`, where a query would otherwise miss the stated level.
void rule(const BakeGround& ground, const Span& span, std::array<bool, 2> kinked, Course& course) {
    std::vector<Station>& stations = course.stations;
    const auto run_m = [&](std::size_t at, double held_m) {
        const bool held =
            (kinked[0] && glm::distance(stations[at].place, stations[span.first].place) < held_m) ||
            (kinked[1] && glm::distance(stations[at + 1].place, stations[span.last].place) < held_m);
        return held ? 0 : stations[at].placed_drop_m > 0 ? 1e-9 : course.step_m(at);
    };
    double held_m = texel_reach_cells * ground.cell_m;
    double total_m = 0;
    for (std::size_t at = span.first; at < span.last; ++at) {
        total_m += run_m(at, held_m);
    }
    if (total_m == 0) { // it is too short for that
        held_m = 0;
        total_m = span.length_m;
    }
    for (std::size_t at = span.first; at + 1 < span.last; ++at) {
        stations[at + 1].stated_level_m = stations[at].stated_level_m - stations[at].placed_drop_m -
                                          span.descent_m * run_m(at, held_m) / total_m;
    }
}

/// Likewise where the level beside a point is left to the bake.
void hold_beside_anchors(const BakeGround& ground, Course& course) {
    std::vector<Station>& stations = course.stations;
    for (std::size_t anchor = 0; anchor < stations.size(); ++anchor) {
        for (const std::size_t step : {std::size_t{1}, SIZE_MAX}) {
            for (std::size_t at = anchor + step;
                 stations[anchor].anchor > 0 && at < stations.size() && !stations[at].is_stated() &&
                 !course.stills[at].touches && stations[std::min(at, at - step)].placed_drop_m == 0 &&
                 glm::distance(stations[at - step].place, stations[anchor].place) <
                     texel_reach_cells * ground.cell_m;
                 at += step) {
                stations[at].stated_level_m = stations[anchor].stated_level_m;
            }
        }
    }
}

Result<void> rule_levels(const BakeGround& ground, Course& course) {
    const std::vector<Span> spans = spans_of(course);
    for (std::size_t number = 0; number < spans.size(); ++number) {
        const Span& span = spans[number];
        for (const auto& [lip, fall] : course.placed_falls) {
            if (lip >= span.first && lip < span.last && span.descent_m < -unseen_step_m) {
                return fall->source.error(
                    "drop_m",
                    fmt::format("is {}, and the levels that \"{}\" states there leave {:.2f} m", fall->drop_m,
                                course.river->name, std::max(fall->drop_m + span.descent_m, 0.0)));
            }
        }
        const auto is_kinked = [&](std::size_t other, bool adjoins) {
            return std::abs(span.slope() - (adjoins ? spans[other].slope() : 0)) * ground.cell_m >
                   unseen_step_m;
        };
        rule(ground, span,
             {is_kinked(number - 1, number > 0 && spans[number - 1].last == span.first),
              is_kinked(number + 1, number + 1 < spans.size() && spans[number + 1].first == span.last)},
             course);
    }
    hold_beside_anchors(ground, course);
    return {};
}

/// The nearest step of the river that leaves the stated points around it their levels.
std::size_t lip_near(const BakeGround& ground, const Course& course, std::size_t nearest) {
    const std::vector<Station>& stations = course.stations;
    const auto is_clear = [&](std::size_t lip) {
        for (std::size_t at = lip - std::min<std::size_t>(lip, 2); at < std::min(lip + 4, stations.size());
             ++at) {
            if (stations[at].anchor > 0 &&
                glm::distance(stations[at].place, stations[at <= lip ? lip : lip + 1].place) <
                    texel_reach_cells * ground.cell_m) {
                return false;
            }
        }
        return true;
    };
    for (const int shift : {0, 1, 2, -1, -2, 3, -3}) {
        if (const std::size_t lip = nearest + shift; lip < stations.size() - 1 && is_clear(lip)) {
            return lip;
        }
    }
    return std::min(nearest, stations.size() - 2);
}

} // namespace

Result<void> place_falls(const BakeGround& ground, const CourseIndex& index,
                         std::span<const PlacedFall> falls, std::span<Course> courses) {
    for (const PlacedFall& fall : falls) {
        const std::vector<StationPlace> near =
            index.others_near(SIZE_MAX, to_glm(fall.at), 4 * ground.cell_m);
        const auto refusal = [&](std::string_view cause) {
            return fall.source.error("at", fmt::format("is ({:g}, {:g}), {}", fall.at.x, fall.at.z, cause));
        };
        if (near.empty()) {
            return refusal("and no river passes there; move it onto one");
        }
        const StationPlace nearest = std::ranges::min(near, {}, &StationPlace::distance_m);
        Course& course = courses[nearest.river];
        const std::size_t lip = lip_near(ground, course, nearest.station);
        if (!course.river->carve) {
            return refusal(
                fmt::format("on \"{}\", whose bed may not be carved; set carve = true", course.river->name));
        }
        if (course.stations[lip].placed_drop_m > 0) {
            return refusal("where another fall is; move it along the river");
        }
        course.stations[lip].placed_drop_m = fall.drop_m;
        course.placed_falls.emplace_back(lip, &fall);
    }
    return {};
}

Result<void> meet_stated_levels(const BakeGround& ground, const StillWaters& still,
                                std::span<const Lake> lakes, const CourseIndex& index,
                                std::span<Course> courses) {
    if (std::ranges::none_of(courses, &Course::states_levels)) {
        return {};
    }
    lend_levels(still, lakes, courses);
    for (Course& course : courses) {
        TARN_TRY(meet_still_water(ground, still, course));
        TARN_TRY(rule_levels(ground, course));
    }
    Meetings meetings(ground, still, index, courses);
    for (std::size_t river = 0; river < courses.size(); ++river) {
        TARN_TRY(meetings.settle(river));
    }
    for (Course& course : courses) {
        TARN_TRY(rule_levels(ground, course));
    }
    return {};
}

Result<void> check_stated_points(const BakeGround& ground, const Shapes& shapes, const ShapeIndex& index,
                                 const Course& course) {
    std::set<double> given_m; // the bake anchors a river that yields at others
    std::ranges::copy_if(course.river->level_m, std::inserter(given_m, given_m.end()),
                         [](double level_m) { return !std::isnan(level_m); });
    for (const Station& station : course.stations) {
        if (station.anchor == 0 || station.aloft_m > -ground.cell_m ||
            !given_m.contains(station.stated_level_m)) {
            continue;
        }
        const std::vector<std::uint32_t> near = index.reaching({station.place, station.place});
        const Texel shown = Field(ground, shapes, near, nullptr).site_at(station.place).texel;
        if (shown.shore_m > 0 && shapes[shown.body]->body.kind != BodyKind::surface &&
            std::abs(shown.level_m - station.stated_level_m) > same_level_m) {
            return clash(course, station, shapes[shown.body]->body.name, shown.level_m);
        }
    }
    return {};
}

Result<void> check_placed_falls(const Course& course) {
    for (const auto& [lip, fall] : course.placed_falls) {
        const double drop_m = course.stations[lip].level_m - course.stations[lip + 1].level_m;
        if (std::abs(drop_m - fall->drop_m) > unseen_step_m) {
            return fall->source.error("drop_m",
                                      fmt::format("is {}, and the water above and below it on \"{}\" leaves "
                                                  "{:.2f} m; change that, or move the fall",
                                                  fall->drop_m, course.river->name, drop_m));
        }
    }
    return {};
}

} // namespace tarn
