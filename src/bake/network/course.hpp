// A river as a row of cross-sections, and the steps that take it from a drawn line to a channel.
#pragma once

#include "bake/bodies/shape.hpp"
#include "core/groups.hpp"

#include <tarn/bake.hpp>

namespace tarn {

/// All doubles, so that its bytes can be digested. Nothing in it is measured from the river's source: an edit
/// then changes only the stations near it.
struct Station {
    glm::dvec2 place{};
    glm::dvec2 heading{1, 0};
    double width_m = 0;
    double depth_m = 0;
    double ground_m = 0; // the terrain's lowest across the section
    double level_m = 0;
    double discharge_m3s = 0;
    double fall_m = 0;      // a free drop from here to the next station
    double speed_at_1m = 0; // m/s where the water is 1 m deep
    double mean_speed_mps = 0;
    double white_water = 0;
    double gorge = 0;
    double skew = 0;   // where the deepest point lies, from -1 to 1 across the section
    double open_m = 0; // how far it has run through a lake, the sea or the river that it ends in
    double calmed = 0; // 1 where that water is still
};

inline constexpr std::int32_t no_still = -1;

/// The nearest lake or sea to a station.
struct StillContact {
    std::int32_t body = no_still;
    double shore_m = 0;
    bool touches = false; // whether their water meets, and so has one level
};

struct Course {
    const River* river = nullptr;
    std::vector<Station> stations{};
    std::vector<StillContact> stills{}; // for each station
    std::optional<std::size_t> joins{}; // the river that it ends in
    bool fed = false;                   // whether it starts in other water
    bool forks = false;                 // whether that is a river that passes by
    bool received = false;              // whether it ends in other water
    std::vector<BakeNote> notes{};

    [[nodiscard]] double step_m(std::size_t from) const {
        return glm::distance(stations[from].place, stations[from + 1].place);
    }
    void note(glm::dvec2 place, std::string message) {
        notes.push_back({river->name, to_api(place), std::move(message)});
    }
};

double length_of(const Course& course);

enum class Part : std::uint8_t { head, middle, mouth };
Part part_of(const Course& course, std::size_t at);

/// The lakes and the sea, which are the first of a world's shapes.
struct StillWaters {
    const Shapes& shapes;
    ShapeIndex index;
};

/// Stations along the river's spline, as far as it is on the terrain.
Course lay_course(const BakeGround& ground, const River& river);

/// Finds each station's heading, ground and still water, after the line has changed.
void survey_course(const BakeGround& ground, const StillWaters& still, Course& course);

/// The levels that the river would have by itself, with its falls.
void set_own_levels(const BakeGround& ground, const StillWaters& still, Course& course);

/// Adds what follows from the final levels: pools, speeds, white water and notes.
void finish_course(const BakeGround& ground, bool natural, Course& course);

/// Brings the last stretch to the level of the water that the river ends in, once that has been solved.
void ease_mouth(Course& course, double level_m);

std::vector<Fall> falls_of(const BakeGround& ground, const Course& course);

/// A mean over about a width either side. It keeps an even slope, and keeps descent.
void smooth_along(const BakeGround& ground, Course& course, double Station::* member);

/// Of the water `side` of the way to a carved bank, as a share of the deepest.
inline double section_depth(double side, double skew) {
    const double from_deepest = (side - skew) / (1 - skew * side);
    return std::abs(side) < 1 ? 1 - from_deepest * from_deepest : 0;
}

struct StationPlace {
    std::size_t river = 0;
    std::size_t station = 0;
    double distance_m = 0; // from the place asked about
};

/// Finds rivers near a place. It holds as long as their lines do not change.
class CourseIndex {
public:
    explicit CourseIndex(std::span<const Course> courses);

    /// The nearest station of each river but `own` whose bank is within `reach_m`.
    [[nodiscard]] std::vector<StationPlace> others_near(std::size_t own, glm::dvec2 place,
                                                        double reach_m) const;

    [[nodiscard]] bool any_other_in(std::size_t own, const Box& box) const;

    /// Pairs of a river's stations, the earlier first, where it has looped back into its own water.
    [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> loops_of(std::size_t river) const;

    static constexpr std::size_t run = 16; // stations in one box

private:
    std::span<const Course> courses_;
    std::vector<StationPlace> runs_; // the first station of each
    Segments boxes_;
};

/// Turns round the lines that were drawn upstream.
void turn_backward_lines(const BakeGround& ground, const StillWaters& still, std::span<Course> courses,
                         const Tasks& tasks);

/// Turns round, trims and extends lines so that they run downhill into each other.
void repair_lines(const BakeGround& ground, const StillWaters& still, std::span<Course> courses,
                  const Tasks& tasks);

/// Widens and deepens the rivers that leave their size to what flows into them.
void size_channels(const BakeGround& ground, const StillWaters& still, std::span<Course> courses,
                   const Tasks& tasks);

/// Finds where rivers join and fork, and passes the discharge down.
void share_discharge(const BakeGround& ground, const StillWaters& still, const CourseIndex& index,
                     std::span<Course> courses);

/// Gives water that meets one level, and no river a rise. It may lower a lake whose level was not given.
Result<void> settle_levels(const BakeGround& ground, const StillWaters& still, std::span<const Lake> lakes,
                           const CourseIndex& index, std::span<Course> courses, const Tasks& tasks);

} // namespace tarn
