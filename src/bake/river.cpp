#include "bake/river.hpp"

#include "bake/dresser.hpp"
#include "bake/flow/flow.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tarn {
namespace {

constexpr std::size_t run = CourseIndex::run;
constexpr double jet_widths = 3; // over which a river's current dies in still water

/// A place beside a river, and the section there.
struct Beside {
    Station section{};
    double station = 0;
    double distance_m = 0; // from the centre line
    double offset_m = 0;   // across it
    double beyond_m = 0;   // along it, past an end that meets other water
};

class Channel final : public RiverShape {
public:
    Channel(const BakeGround& ground, const Course& course, std::size_t first_river, bool natural,
            const Dresser& dresser)
        : ground_(ground), course_(course), stations_(course.stations), dresser_(dresser),
          carved_(course.river->carve), winding_(natural && carved_) {
        body = {.name = course.river->name,
                .kind = BodyKind::river,
                .lowest_level_m = stations_.back().level_m,
                .highest_level_m = stations_.front().level_m};
        if (course.joins) {
            joins_ = first_river + *course.joins;
        }
        std::vector<Segment> boxes;
        for (std::size_t first = 0; first + 1 < stations_.size(); first += run) {
            Box box;
            for (std::size_t at = first; at <= std::min(first + run, stations_.size() - 1); ++at) {
                box.add(Box{stations_[at].place, stations_[at].place}.grown(reach_of(at)));
                reach_m_ = std::max(reach_m_, reach_of(at));
            }
            boxes.push_back({box.low, box.high, static_cast<std::uint32_t>(first)});
        }
        runs_ = Segments(std::move(boxes));
        // A smooth carved channel has its flow in closed form.
        if (course.river->flow == FlowModel::guided && (!carved_ || dresser.has_obstacles())) {
            guided_.emplace(flow_stations(), ground.cell_m,
                            [this](const ChannelPlace& at) { return free_depth_m(at); });
        }
    }

    [[nodiscard]] std::optional<ShapeSample> draft(glm::dvec2 place) const override {
        const auto beside = locate(place);
        return beside ? std::optional(sample_beside(*beside, place, Pass::draft)) : std::nullopt;
    }

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const auto beside = locate(place);
        std::optional<ShapeSample> sample =
            beside ? std::optional(sample_beside(*beside, place, Pass::final)) : std::nullopt;
        if (!solved_) {
            return sample;
        }
        const std::optional<HydraulicSample> water = solved_->sample(place);
        if (!water) {
            return std::nullopt;
        }
        const double jet = beside ? jet_at(*beside) : 1;
        sample = sample.value_or(
            ShapeSample{.fetch_m = 3 * stations_.front().width_m, .width_m = stations_.front().width_m});
        sample->shore_m = water->shore_m;
        sample->level_m = water->level_m;
        sample->carved_depth_m = carved_ ? std::optional(water->depth_m) : std::nullopt;
        sample->flow_mps = water->flow_mps * jet;
        sample->mean_speed_mps = water->shore_m > 0 ? glm::length(sample->flow_mps) : sample->mean_speed_mps;
        sample->white_water = water->white_water * jet;
        return sample;
    }

    void detailed_parts(const std::function<void(const Box&)>& name) const override {
        if (solved_) {
            solved_->detailed_parts(name);
        }
        constexpr std::size_t together = 4;
        for (std::size_t first = 0; first < stations_.size(); first += together) {
            Box box;
            for (std::size_t at = first; at < std::min(first + together, stations_.size()); ++at) {
                box.add(
                    Box{stations_[at].place, stations_[at].place}.grown(reach_of(at) + 4 * ground_.cell_m));
            }
            name(box);
        }
    }

    void describe(const Box& box, Digest& digest) const override {
        for (const std::uint32_t first : runs_.meeting(box.grown(reach_m_))) {
            for (std::size_t at = first; at < std::min(first + run, stations_.size() - 1); ++at) {
                Box segment{stations_[at].place, stations_[at].place};
                segment.add(stations_[at + 1].place);
                if (segment.grown(reach_m_).meets(box)) {
                    digest.add(stations_[at], stations_[at + 1], at == 0, at + 2 == stations_.size());
                }
            }
        }
        if (solved_) {
            digest.add(solved_key_);
        }
        if (!digest.bytes().empty()) {
            digest.add(carved_, winding_, course_.river->flow, course_.fed, course_.received,
                       joins_.value_or(SIZE_MAX), course_.river->blend_m.value_or(-1));
        }
    }

    [[nodiscard]] Box sources_of(const Box& box) const override {
        Box sources = box;
        std::size_t next = 0;
        for (const std::uint32_t first : guided_ ? runs_.meeting(box) : std::vector<std::uint32_t>()) {
            const std::size_t last = guided_->depends_on(std::min(first + run, stations_.size() - 1)).second;
            for (next = std::max(next, guided_->depends_on(first).first); next <= last; ++next) {
                sources.add(Box{stations_[next].place, stations_[next].place}.grown(stations_[next].width_m));
            }
        }
        return sources;
    }

    [[nodiscard]] Box corridor() const override {
        Box box;
        for (const Station& station : stations_) {
            box.add(Box{station.place, station.place}.grown(
                station.width_m + hydraulic_reach_m(station.width_m, ground_.cell_m)));
        }
        return box;
    }

    Result<BakeNote> solve(const Key& sources, const Cache& cache, const Tasks& tasks) override {
        const River& river = *course_.river;
        solved_key_ = Digest()
                          .add(sources, river.manning_n, river.outflow_level_m.has_value(),
                               river.outflow_level_m.value_or(0))
                          .add_all(stations_)
                          .key();
        HydraulicSolution solution;
        std::vector<char> report;
        if (const auto bytes = cache.load(solved_key_)) {
            Unpacker unpacker(*bytes);
            unpacker.take_all(solution.cells);
            unpacker.take_all(report);
        } else {
            const std::vector<FlowStation> stations = flow_stations();
            HydraulicDesc desc{stations,
                               course_.received ? std::optional(stations_.back().level_m) : std::nullopt};
            if (dresser_.has_obstacles()) {
                desc.with_props = [this](glm::dvec2 place, double bed_m) {
                    return dresser_.top_at(place, bed_m);
                };
            }
            TARN_ASSIGN(solution, solve_hydraulics(ground_, river, desc, tasks));
            std::ranges::copy(solution.report.text(), std::back_inserter(report));
            cache.store(solved_key_, Packer().add_all(solution.cells).add_all(report).bytes());
        }
        solved_.emplace(ground_, std::move(solution.cells));
        body.lowest_level_m = solved_->levels_m().low;
        body.highest_level_m = solved_->levels_m().high;
        return BakeNote{river.name, to_api(stations_.back().place), {report.begin(), report.end()}};
    }

private:
    [[nodiscard]] std::vector<FlowStation> flow_stations() const {
        const bool guided = course_.river->flow == FlowModel::guided;
        std::vector<FlowStation> stations;
        stations.reserve(stations_.size());
        for (const Station& station : stations_) {
            stations.push_back({station.place, station.heading,
                                station.width_m + (guided ? 2 * most_wander_m(station) : 0),
                                station.discharge_m3s, station.level_m, station.depth_m});
        }
        return stations;
    }

    /// The water over the bed and any rock on it.
    [[nodiscard]] double free_depth_m(const ChannelPlace& at) const {
        const std::size_t before = std::min(static_cast<std::size_t>(at.station), stations_.size() - 2);
        const Station section = section_at(before, at.station - static_cast<double>(before));
        const double depth_m = depth_at(section, at.place, at.offset_m / half_width_m(section, at.place));
        return depth_m > 0 ? section.level_m - dresser_.top_at(at.place, section.level_m - depth_m) : 0;
    }

    /// The share of its current that the river keeps in still water.
    static double jet_at(const Beside& beside) {
        const Station& here = beside.section;
        return 1 - here.calmed * glm::smoothstep(0.0, jet_widths * here.width_m,
                                                 here.open_m + std::abs(beside.beyond_m));
    }

    [[nodiscard]] double most_wander_m(const Station& section) const {
        return winding_ ? std::min(0.1 * section.width_m, 1.4) : 0;
    }

    [[nodiscard]] double blend_m(const Station& station) const {
        return std::max(course_.river->blend_m.value_or(2 * station.width_m), 1e-3);
    }

    /// How far from a station the river has any effect.
    [[nodiscard]] double reach_of(std::size_t at) const {
        const Station& station = stations_[at];
        const bool has_plume =
            station.calmed > 0 || station.open_m > 0 || (at + 1 == stations_.size() && course_.received);
        const double plume_m =
            has_plume ? std::max(blend_m(station), jet_widths * station.width_m) - station.open_m : 0;
        return station.width_m / 2 + std::max(ground_.sample_reach_m(), plume_m);
    }

    [[nodiscard]] Station section_at(std::size_t before, double share) const {
        const Station& from = stations_[before];
        const Station& to = stations_[before + 1];
        if (from.fall_m > 0 && carved_) { // the whole step lies in the first cell, behind the sheet
            share = std::min(share * std::max(course_.step_m(before) / ground_.cell_m, 1.0), 1.0);
        }
        Station section{.heading = glm::mix(from.heading, to.heading, share)};
        for (const auto member : {&Station::width_m, &Station::depth_m, &Station::level_m,
                                  &Station::speed_at_1m, &Station::mean_speed_mps, &Station::white_water,
                                  &Station::gorge, &Station::skew, &Station::open_m, &Station::calmed}) {
            section.*member = from.*member + share * (to.*member - from.*member);
        }
        return section;
    }

    [[nodiscard]] std::optional<Beside> locate(glm::dvec2 place) const {
        // A river whose tiles all come from the cache never needs its line.
        std::call_once(centre_made_, [&] {
            std::vector<glm::dvec2> points(stations_.size());
            std::ranges::transform(stations_, points.begin(), &Station::place);
            centre_ = Segments::along(points);
        });
        const auto nearest = centre_.nearest(place, reach_m_);
        if (!nearest) {
            return std::nullopt;
        }
        const std::size_t before = nearest->number;
        if (nearest->distance > reach_of(before + (nearest->share < 0.5 ? 0 : 1))) {
            return std::nullopt;
        }
        Beside beside{section_at(before, nearest->share), static_cast<double>(before) + nearest->share,
                      nearest->distance};
        const glm::dvec2 away =
            place - glm::mix(stations_[before].place, stations_[before + 1].place, nearest->share);
        const glm::dvec2 heading = beside.section.heading;
        const double aside_m = heading.x * away.y - heading.y * away.x;
        beside.offset_m = std::copysign(nearest->distance, aside_m);
        if ((course_.fed && beside.station == 0) ||
            (course_.received && before + 2 == stations_.size() && nearest->share == 1)) {
            beside.offset_m = aside_m;
            beside.beyond_m = glm::dot(away, heading);
        }
        return beside;
    }

    /// Real banks wander a little either side of the stated width.
    [[nodiscard]] double half_width_m(const Station& section, glm::dvec2 place) const {
        if (!winding_) {
            return section.width_m / 2;
        }
        const double wander = 0.7 * value_noise(5, place / 9.0) + 0.3 * value_noise(6, place / 3.0);
        return section.width_m / 2 + most_wander_m(section) * wander;
    }

    [[nodiscard]] double depth_at(const Station& section, glm::dvec2 place, double side) const {
        if (carved_) {
            return section.depth_m * section_depth(side, section.skew);
        }
        return std::abs(side) < 1 ? section.level_m - ground_.height_at(place) : 0;
    }

    [[nodiscard]] ShapeSample sample_beside(const Beside& beside, glm::dvec2 place, Pass pass) const {
        const Station& here = beside.section;
        const double half_m = half_width_m(here, place);
        // How far the place lies from where the river is still itself.
        const double open_m = here.open_m + std::abs(beside.beyond_m);
        const double aside_m = 1.5 * std::max(std::abs(beside.offset_m) - half_m, 0.0);
        const double mixed_m = std::sqrt(open_m * open_m + aside_m * aside_m);
        ShapeSample sample{.shore_m = half_m - beside.distance_m,
                           .level_m = here.level_m,
                           .fetch_m = 3 * here.width_m,
                           .heading = here.heading,
                           .width_m = here.width_m,
                           .mean_speed_mps = std::min(here.mean_speed_mps, fastest_flow_mps),
                           .gorge = here.gorge,
                           .plume = glm::smoothstep(1.0, 0.0, mixed_m / blend_m(here)),
                           .joins = joins_};
        const double jet = jet_at(beside);
        const double depth_m =
            depth_at(here, place, std::copysign(beside.distance_m, beside.offset_m) / half_m);
        const double flowing_m = beside.beyond_m == 0
                                     ? depth_m
                                     : std::min(depth_at(here, place, beside.offset_m / half_m),
                                                carved_ ? here.depth_m : 3 * here.depth_m);
        sample.flow_mps = jet * (guided_ && pass == Pass::final && jet > 0
                                     ? guided_->flow_at(place, beside.station, flowing_m)
                                     : here.heading * std::min(here.speed_at_1m * speed_factor(flowing_m),
                                                               fastest_flow_mps));
        sample.mean_speed_mps *= jet;
        if (here.white_water > 0 && std::abs(beside.offset_m) < half_m + 2 * ground_.cell_m) {
            // Rapids break in patches, and run together as they grow wilder.
            const double patch = 0.65 * value_noise(7, place / 5.0) + 0.35 * value_noise(8, place / 2.0);
            const double side = std::min(std::abs(beside.offset_m) / half_m, 1.0);
            sample.white_water =
                std::clamp(here.white_water * (1 + 1.6 * patch * (1 - here.white_water)), 0.0, 1.0) *
                (1 - 0.6 * side * side * side) * jet * jet;
        }
        if (carved_) {
            sample.carved_depth_m = depth_m;
        } else if (sample.shore_m > 0) { // the terrain's own banks may stand closer than the given width
            const double step = ground_.cell_m;
            const glm::dvec2 rise(ground_.height_at(place + glm::dvec2(step, 0)) -
                                      ground_.height_at(place - glm::dvec2(step, 0)),
                                  ground_.height_at(place + glm::dvec2(0, step)) -
                                      ground_.height_at(place - glm::dvec2(0, step)));
            const double to_bank_m = depth_m * 2 * step / std::max(glm::length(rise), 1e-6);
            sample.shore_m =
                std::clamp(to_bank_m, -std::min(here.width_m, ground_.sample_reach_m()), sample.shore_m);
        }
        return sample;
    }

    const BakeGround& ground_;
    const Course& course_;
    std::span<const Station> stations_;
    const Dresser& dresser_;
    bool carved_;
    bool winding_;
    std::optional<std::size_t> joins_{};
    double reach_m_ = 0;
    Segments runs_; // the boxes that runs of stations reach, numbered by their first
    mutable std::once_flag centre_made_;
    mutable Segments centre_;
    std::optional<GuidedFlow> guided_;
    std::optional<HydraulicField> solved_;
    Key solved_key_{};
};

} // namespace

Result<std::vector<Course>> plan_rivers(const BakeGround& ground, const Scene& scene, const Shapes& still,
                                        const Tasks& tasks) {
    const StillWaters waters{still, ShapeIndex(ground, still)};
    std::vector<Course> courses(scene.rivers.size());
    tasks.run(courses.size(), [&](std::size_t river) {
        courses[river] = lay_course(ground, scene.rivers[river]);
        survey_course(ground, waters, courses[river]);
    });
    repair_lines(ground, waters, courses, tasks);
    const CourseIndex index(courses);
    share_discharge(ground, waters, index, courses);
    TARN_TRY(settle_levels(ground, waters, scene.lakes, index, courses, tasks));
    tasks.run(courses.size(), [&](std::size_t river) {
        finish_course(ground, scene.dressing.built_in_rules, courses[river]);
    });
    return courses;
}

std::unique_ptr<RiverShape> make_river(const BakeGround& ground, const Course& course,
                                       std::size_t first_river, bool natural, const Dresser& dresser) {
    return std::make_unique<Channel>(ground, course, first_river, natural, dresser);
}

} // namespace tarn
