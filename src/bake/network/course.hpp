// A river as a row of cross-sections, and the steps that take it from a drawn line to a channel.
#pragma once

#include "bake/bodies/section.hpp"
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

    double stated_level_m =
        std::numeric_limits<double>::quiet_NaN(); // at a point that states one, or between two
    double anchor = 0;                            // 1 at such a point
    double placed_drop_m = 0;                     // to the next station
    double aloft_m = -1e9; // how far it lies within a stretch that passes over other water

    [[nodiscard]] bool is_stated() const { return !std::isnan(stated_level_m); }
};

inline constexpr std::int32_t no_still = -1;

/// The nearest lake or sea to a station.
struct StillContact {
    std::int32_t body = no_still;
    double shore_m = 0;
    bool touches = false; // whether their water meets, and so has one level
    double bank_m = 0;    // how far from its shore that water reshapes the ground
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
    std::vector<std::pair<std::size_t, const PlacedFall*>> placed_falls{}; // by their lips

    [[nodiscard]] bool states_levels() const { return std::ranges::any_of(stations, &Station::is_stated); }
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

/// The stretches that pass over other water.
std::vector<LayerEntry> layers_of(const BakeGround& ground, const Course& course);

/// Its centre line, with only as many points as its changes need.
std::vector<RiverPoint> line_of(const Course& course);

/// Between stations.
double spacing_of(const BakeGround& ground, const River& river);

/// So that what fades along a river comes to an end, and an edit's effects with it.
inline double coarsely(double share) {
    return std::floor(share * 1024) / 1024;
}

/// `side` runs from -1 at one bank to 1 at the other.
inline glm::dvec2 across(const Station& station, double side) {
    return station.place + glm::dvec2(-station.heading.y, station.heading.x) * (side * station.width_m / 2);
}

inline constexpr int most_section_strips = 24;

/// A mean over about a width either side. It keeps an even slope, and keeps descent.
void smooth_along(const BakeGround& ground, Course& course, double Station::* member);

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

/// Marks the lip of each on its river.
Result<void> place_falls(const BakeGround& ground, const CourseIndex& index,
                         std::span<const PlacedFall> falls, std::span<Course> courses);

/// Decides what a stated level does where it meets other water: it joins it, pours into it or passes over it.
/// Then it fills in the levels between the points that state one.
Result<void> meet_stated_levels(const BakeGround& ground, const StillWaters& still,
                                std::span<const Lake> lakes, const CourseIndex& index,
                                std::span<Course> courses);

/// Once the levels are settled.
Result<void> check_placed_falls(const Course& course);

/// Once all water has its shape: no other may cover a point that states its level. `shapes` has the rivers'.
Result<void> check_stated_points(const BakeGround& ground, const Shapes& shapes, const ShapeIndex& index,
                                 const Course& course);

/// Finds where rivers join and fork, and passes the discharge down.
void share_discharge(const BakeGround& ground, const StillWaters& still, const CourseIndex& index,
                     std::span<Course> courses);

/// Gives water that meets one level, and no river a rise. It may lower a lake whose level was not given.
Result<void> settle_levels(const BakeGround& ground, const StillWaters& still, std::span<const Lake> lakes,
                           const CourseIndex& index, std::span<Course> courses, const Tasks& tasks);

} // namespace tarn
