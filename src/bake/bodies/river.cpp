#include "bake/bodies/river.hpp"

#include "bake/dressing/dresser.hpp"
#include "bake/flow/kept_solution.hpp"
#include "bake/rapids/trains.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tarn {
namespace {

constexpr std::size_t run = CourseIndex::run;
constexpr double handover_widths = 0.5; // over which still water's own current takes over
constexpr double jet_widths = 3;        // over which a river's white water dies in still water

/// A place beside a river, and the section there.
struct Beside {
    Station section{};
    std::size_t before = 0; // the station
    double share = 0;       // of the way to the next
    double distance_m = 0;  // from the centre line
    double offset_m = 0;    // across it
    double beyond_m = 0;    // along it, past an end that meets other water
};

/// Whether its stated widths open faster than a current can follow.
bool has_bays(const River& river) {
    for (std::size_t at = 1; river.width_m.size() == river.points.size() && at < river.points.size(); ++at) {
        const double run_m = glm::distance(to_glm(river.points[at - 1]), to_glm(river.points[at]));
        if ((river.width_m[at] - river.width_m[at - 1]) / 2 > stream_spread * run_m) {
            return true;
        }
    }
    return false;
}

class Channel final : public RiverShape {
public:
    Channel(const BakeGround& ground, const Course& course, std::size_t first_river, bool natural,
            const Dresser& dresser)
        : ground_(ground), course_(course), stations_(course.stations), dresser_(dresser),
          carved_(course.river->carve), winding_(natural && is_wild(*course.river)),
          walled_(carved_ && course.river->section == ChannelSection::box) {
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
                box.add(Box::around(stations_[at].place, reach_of(at)));
                reach_m_ = std::max(reach_m_, reach_of(at));
            }
            boxes.push_back({box.low, box.high, static_cast<std::uint32_t>(first)});
        }
        runs_ = Segments(std::move(boxes));
        plain_reach_m_ =
            std::ranges::max(stations_, {}, &Station::width_m).width_m / 2 + ground.sample_reach_m() + 1;
        for (std::size_t at = 0; at < stations_.size(); ++at) {
            for (std::size_t end = at - std::min<std::size_t>(at, 1);
                 reach_of(at) >= plain_reach_m_ && end < std::min(at + 2, stations_.size()); ++end) {
                plumes_.add(Box::around(stations_[end].place, reach_of(at) + 1));
            }
        }
        // A smooth carved channel has its flow in closed form.
        if (course.river->flow == FlowModel::guided &&
            (!carved_ || dresser.has_obstacles() || has_bays(*course.river))) {
            guided_.emplace(flow_stations(), ground.cell_m,
                            [this](const ChannelPlace& at) { return sound(at); });
            joints_ = guided_->joints();
        }
        trains_ = lay_trains(threads());
    }

    [[nodiscard]] std::optional<ShapeSample> draft(glm::dvec2 place) const override {
        const auto beside = locate(place);
        return beside ? std::optional(sample_beside(*beside, place, Pass::draft)) : std::nullopt;
    }

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const auto beside = locate(place);
        std::optional<ShapeSample> sample =
            beside ? std::optional(sample_beside(*beside, place, Pass::final)) : std::nullopt;
        if (solved_) {
            sample = as_solved(sample, beside, place);
        }
        if (sample && beside) {
            add_train(trains_[beside->before], trains_[beside->before + 1], beside->share, place,
                      beside->offset_m, *sample);
            const double jet = jet_at(*beside);
            sample->standing_m *= sample->own_flow;
            sample->churn *= jet;
            sample->lace *= jet * glm::smoothstep(-sample->width_m / 2, 0.0, sample->shore_m);
        }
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
                box.add(Box::around(stations_[at].place, reach_of(at) + 4 * ground_.cell_m));
            }
            name(box);
        }
    }

    void describe(const Box& box, Digest& digest) const override {
        // No segment that is further off than this can be the nearest to a place that the river reaches.
        double reach_m = 0;
        for (const std::uint32_t first : runs_.meeting(box)) {
            for (std::size_t at = first; at <= std::min(first + run, stations_.size() - 1); ++at) {
                reach_m = std::max(reach_m, reach_of(at));
            }
        }
        std::size_t blurred = 0;
        for (const std::uint32_t first : runs_.meeting(box.grown(reach_m))) {
            for (std::size_t at = first; at < std::min(first + run, stations_.size() - 1); ++at) {
                if (Box::between(stations_[at].place, stations_[at + 1].place).grown(reach_m).meets(box)) {
                    digest.add(stations_[at], stations_[at + 1], trains_[at], trains_[at + 1], at == 0,
                               at + 2 == stations_.size());
                    // Together, these name every level that a bank is blurred over.
                    for (std::size_t other = std::max(blurred, at - std::min(at, run));
                         other < std::min(at + run + 1, stations_.size()); blurred = ++other) {
                        digest.add(stations_[other].level_m);
                    }
                }
            }
        }
        for (const auto [station, fade] : joints_) {
            if (box.distance_squared(stations_[station].place) == 0) {
                digest.add(stations_[station].place, fade);
            }
        }
        if (solved_) {
            digest.add(solved_key_, source_step_m_);
        }
        if (!digest.bytes().empty()) {
            digest.add(carved_, winding_, guided_.has_value(), course_.river->section, course_.river->smooth,
                       course_.river->flow, course_.fed, course_.received, joins_.value_or(SIZE_MAX),
                       course_.river->blend_m.value_or(-1));
        }
    }

    [[nodiscard]] Box sources_of(const Box& box) const override {
        Box sources = box;
        std::size_t next = 0;
        for (const std::uint32_t first : guided_ ? runs_.meeting(box) : std::vector<std::uint32_t>()) {
            for (std::size_t at = first; at < std::min(first + run, stations_.size() - 1); ++at) {
                if (!current_of(at).meets(box)) {
                    continue;
                }
                const auto [from, to] = guided_->solved_for(at, at + 1);
                for (next = std::max(next, from); next <= to; ++next) {
                    sources.add(Box::around(stations_[next].place, stations_[next].width_m));
                }
            }
        }
        return sources;
    }

    [[nodiscard]] std::optional<double> level_at(glm::dvec2 place) const override {
        const std::optional<ShapeSample> water = solved_ ? sample(place) : draft(place);
        return water ? std::optional(water->level_m) : std::nullopt;
    }

    void take_solved(std::span<RiverPoint> points) const override {
        for (RiverPoint& point : points) {
            const glm::dvec2 place(point.position.x, point.position.z);
            if (const auto water = solved_ ? solved_->sample(place) : std::nullopt;
                water && water->shore_m > 0) {
                point.position.y = *level_at(place);
                point.depth_m = static_cast<float>(water->depth_m);
                point.speed_mps = static_cast<float>(glm::length(water->flow_mps));
            }
        }
    }

    Result<std::vector<BakeNote>> solve(const Surroundings& around, const Cache& cache,
                                        const Tasks& tasks) override {
        const River& river = *course_.river;
        const std::vector<FlowStation> stations = flow_stations();
        HydraulicDesc desc{stations, around.mouth_level_m, {}, around.is_other_water};
        if (dresser_.has_obstacles()) {
            desc.with_props = [this](glm::dvec2 place, double bed_m, double level_m) {
                return dresser_.top_at(place, bed_m, level_m);
            };
        }
        const auto key_of = [&](int widenings) {
            constexpr double none = -std::numeric_limits<double>::infinity();
            return Digest()
                .add(around.key_of(corridor(widenings)), widenings, river.manning_n,
                     river.outflow_level_m.value_or(none), around.mouth_level_m.value_or(none))
                .add_all(stations_)
                .key();
        };
        TARN_ASSIGN(KeptSolution solution, kept_solution(cache, key_of, [&] {
                        return solve_hydraulics(ground_, river, desc, tasks);
                    }));
        solved_key_ = solution.key;
        overflows_ = solution.overflows;
        solved_.emplace(ground_, std::move(solution.cells));
        trains_ = lay_trains(threads());
        body.lowest_level_m = solved_->levels_m().low;
        body.highest_level_m = solved_->levels_m().high;
        std::vector<BakeNote> notes{{river.name, to_api(stations_.back().place), solution.report}};
        meet_source(notes);
        return notes;
    }

private:
    /// A box around all that the river could flood.
    [[nodiscard]] Box corridor(int widenings) const {
        Box box;
        for (const Station& station : stations_) {
            box.add(
                Box::around(station.place,
                            station.width_m + hydraulic_reach_m(station.width_m, ground_.cell_m, widenings)));
        }
        return box;
    }

    [[nodiscard]] std::optional<ShapeSample> as_solved(std::optional<ShapeSample> sample,
                                                       const std::optional<Beside>& beside,
                                                       glm::dvec2 place) const {
        const std::optional<HydraulicSample> water = solved_->sample(place);
        if (!water) {
            return std::nullopt;
        }
        const double jet = beside ? jet_at(*beside) : 1;
        const double from_channel_m = sample ? -sample->shore_m : HUGE_VAL;
        sample = sample.value_or(ShapeSample{
            .fetch_m = 3 * stations_.front().width_m, .edge_slope = 1, .width_m = stations_.front().width_m});
        if (carved_) { // the bed goes on under a rock that stands dry
            const double bed_m = sample->level_m - sample->carved_depth_m.value_or(0);
            const bool on_rock = water->shore_m <= 0 && sample->shore_m > 0 &&
                                 dresser_.top_at(place, bed_m, water->level_m) > bed_m;
            sample->carved_depth_m = on_rock ? std::max(water->level_m - bed_m, 0.0) : water->depth_m;
        }
        if (overflows_) { // a flood's shore gets no bank where the channel's has ended
            sample->bank_m =
                std::min(sample->bank_m, ground_.bank_reach_m() - from_channel_m - water->shore_m);
            sample->carved_depth_m =
                from_channel_m < ground_.bank_reach_m() ? sample->carved_depth_m : std::nullopt;
        }
        sample->shore_m = water->shore_m;
        sample->level_m = glm::mix(water->level_m + source_step_m_ * near_source(place), sample->level_m,
                                   beside ? beside->section.calmed : 0);
        sample->flow_mps = water->flow_mps * sample->own_flow;
        sample->mean_speed_mps =
            water->shore_m > 0 ? jet * glm::length(water->flow_mps) : sample->mean_speed_mps;
        sample->white_water = water->white_water * jet;
        return sample;
    }

    [[nodiscard]] std::vector<Thread> threads() const {
        std::vector<Thread> threads;
        threads.reserve(stations_.size());
        for (const Station& station : stations_) {
            const double depth_m =
                carved_ ? station.depth_m : std::max(station.level_m - station.ground_m, 0.0);
            Thread& thread = threads.emplace_back(
                Thread{station.place, station.level_m, depth_m,
                       solved_ ? 0 : std::min(station.speed_at_1m * manning_speed(depth_m), fastest_flow_mps),
                       solved_ ? 0 : station.white_water});
            for (const double side : {0.0, -0.4, 0.4}) {
                const auto water = solved_ ? solved_->sample(across(station, side)) : std::nullopt;
                if (water && water->shore_m > 0 && glm::length(water->flow_mps) > thread.speed_mps) {
                    thread = {station.place, water->level_m, water->depth_m, glm::length(water->flow_mps),
                              water->white_water};
                }
            }
            thread.speed_mps *= 1 - station.calmed * glm::smoothstep(0.0, station.width_m, station.open_m);
        }
        return threads;
    }

    /// The solver knows nothing of the water that the river starts in, so its first stretch is eased onto it.
    void meet_source(std::vector<BakeNote>& notes) {
        const auto apart = std::ranges::find(course_.stills, false, &StillContact::touches);
        const bool from_lake = apart != course_.stills.begin() && apart != course_.stills.end();
        if (!from_lake && !course_.forks) {
            return;
        }
        source_ = from_lake ? &stations_[apart - course_.stills.begin()] : &stations_.front();
        source_step_m_ =
            source_->level_m -
            solved_->sample(source_->place).value_or(HydraulicSample{.level_m = source_->level_m}).level_m;
        body.highest_level_m = std::max(body.highest_level_m, source_->level_m);
        if (source_step_m_ < -0.05) {
            notes.push_back(
                {body.name, to_api(source_->place),
                 fmt::format("needs to stand {:.2f} m above the water that it starts in to carry its "
                             "discharge; make it wider or deeper",
                             -source_step_m_)});
        }
    }

    [[nodiscard]] double near_source(glm::dvec2 place) const {
        return source_ == nullptr
                   ? 0
                   : glm::smoothstep(6.0, 1.0, glm::distance(place, source_->place) / source_->width_m);
    }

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

    [[nodiscard]] Sounding sound(const ChannelPlace& at) const {
        const std::size_t before = std::min(static_cast<std::size_t>(at.station), stations_.size() - 2);
        const Station section = section_at(before, at.station - static_cast<double>(before));
        const double depth_m = depth_at(section, at.place, at.offset_m / half_width_m(section, at.place));
        const double bed_m = section.level_m - depth_m;
        return {depth_m, depth_m > 0 ? dresser_.top_at(at.place, bed_m, section.level_m) - bed_m : 0};
    }

    /// What is left of the river in still water, if it fades over so many widths.
    static double jet_at(const Beside& beside, double widths = jet_widths) {
        const Station& here = beside.section;
        return 1 - here.calmed *
                       glm::smoothstep(0.0, widths * here.width_m, here.open_m + std::abs(beside.beyond_m));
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

    /// Holds all the current that is found from the segment after a station. Past an end, that is its jet.
    [[nodiscard]] Box current_of(std::size_t at) const {
        const bool is_end = at == 0 || at + 2 == stations_.size();
        const double reach_m = is_end ? std::max(reach_of(at), reach_of(at + 1))
                                      : std::max(stations_[at].width_m, stations_[at + 1].width_m);
        return Box::between(stations_[at].place, stations_[at + 1].place).grown(reach_m);
    }

    [[nodiscard]] Station section_at(std::size_t before, double share) const {
        const Station& from = stations_[before];
        const Station& to = stations_[before + 1];
        if (from.fall_m > 0 && carved_) { // the whole step lies in the first cell, behind the sheet
            share = std::min(share * std::max(course_.step_m(before) / ground_.cell_m, 1.0), 1.0);
        }
        Station section{.heading = glm::mix(from.heading, to.heading, share),
                        .stated_level_m = from.stated_level_m};
        for (const auto member :
             {&Station::width_m, &Station::depth_m, &Station::level_m, &Station::speed_at_1m,
              &Station::mean_speed_mps, &Station::white_water, &Station::gorge, &Station::skew,
              &Station::open_m, &Station::calmed, &Station::aloft_m}) {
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
        const auto nearest = centre_.nearest(
            place, plumes_.meets({place, place}) ? reach_m_ : std::min(plain_reach_m_, reach_m_));
        if (!nearest) {
            return std::nullopt;
        }
        const std::size_t before = nearest->number;
        if (nearest->distance > reach_of(before + (nearest->share < 0.5 ? 0 : 1))) {
            return std::nullopt;
        }
        Beside beside{section_at(before, nearest->share), before, nearest->share, nearest->distance};
        const glm::dvec2 away =
            place - glm::mix(stations_[before].place, stations_[before + 1].place, nearest->share);
        const glm::dvec2 heading = beside.section.heading;
        const double aside_m = heading.x * away.y - heading.y * away.x;
        if (nearest->share == 0 || nearest->share == 1) {
            beside.distance_m = from_corner_m(before + (nearest->share == 0 ? 0 : 1), away);
        }
        beside.offset_m = std::copysign(beside.distance_m, aside_m);
        if ((course_.fed && before == 0 && nearest->share == 0) ||
            (course_.received && before + 2 == stations_.size() && nearest->share == 1)) {
            beside.offset_m = aside_m;
            beside.beyond_m = glm::dot(away, heading);
        }
        return beside;
    }

    /// To a place whose nearest on the line is this station. Sharp corners are mitred, and a box ends square.
    [[nodiscard]] double from_corner_m(std::size_t at, glm::dvec2 away) const {
        constexpr double longest_mitre = 3; // half widths
        const double round_m = glm::length(away);
        const bool is_end = at == 0 || at + 1 == stations_.size();
        if (is_end ? !walled_ : course_.river->smooth) {
            return round_m;
        }
        const glm::dvec2 heading = stations_[at].heading;
        const auto aside_m = [&](glm::dvec2 way) { return std::abs(turn({}, glm::normalize(way), away)); };
        const double sharp_m =
            std::max({aside_m(is_end ? heading : stations_[at].place - stations_[at - 1].place),
                      aside_m(is_end ? glm::dvec2(-heading.y, heading.x)
                                     : stations_[at + 1].place - stations_[at].place),
                      round_m / longest_mitre});
        // The banks grow round again, so that they end within the river's reach.
        const double inland_m = sharp_m - stations_[at].width_m / 2 - 2 * ground_.cell_m;
        return glm::mix(sharp_m, round_m, glm::smoothstep(0.0, ground_.bank_reach_m() / 2, inland_m));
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
            return section.depth_m * section_depth(course_.river->section, side, section.skew);
        }
        return std::abs(side) < 1 ? section.level_m - ground_.height_at(place) : 0;
    }

    /// The level that the ground is shaped to. It is blurred along the river ever more with the distance
    /// inland, so that a fall's step and a bend's crease fade out as slopes.
    [[nodiscard]] double bank_level_m(const Beside& beside, double inland_m) const {
        const double level_m = beside.section.level_m;
        const double clear_m = std::min(inland_m, ground_.bank_reach_m()) - 1.5 * ground_.cell_m;
        if (clear_m <= 0 || !carved_) {
            return level_m;
        }
        const double half = std::min(1 + 1.2 * clear_m / course_.step_m(beside.before), double{run} - 1);
        double total = 0;
        double shift_m = 0;
        for (auto ahead = static_cast<std::ptrdiff_t>(beside.share - half);
             static_cast<double>(ahead) < beside.share + half; ++ahead) {
            const auto at = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(beside.before) + ahead, 0,
                                                       std::ssize(stations_) - 1);
            const double weight = half - std::abs(static_cast<double>(ahead) - beside.share);
            total += weight;
            shift_m += weight * (stations_[at].level_m - level_m);
        }
        return level_m + std::min(clear_m / (2 * ground_.cell_m), 1.0) * shift_m / total;
    }

    [[nodiscard]] ShapeSample sample_beside(const Beside& beside, glm::dvec2 place, Pass pass) const {
        const Station& here = beside.section;
        const double half_m = half_width_m(here, place);
        // How far the place lies from where the river is still itself.
        const double open_m = here.open_m + std::abs(beside.beyond_m);
        const double aside_m = 1.5 * std::max(std::abs(beside.offset_m) - half_m, 0.0);
        const double mixed_m = std::sqrt(open_m * open_m + aside_m * aside_m);
        ShapeSample sample{.shore_m = std::min(half_m - beside.distance_m, -here.aloft_m),
                           .level_m = bank_level_m(beside, beside.distance_m - half_m),
                           .fetch_m = 3 * here.width_m,
                           .heading = here.heading,
                           .width_m = here.width_m,
                           .mean_speed_mps = std::min(here.mean_speed_mps, fastest_flow_mps),
                           .gorge = here.gorge,
                           .plume = glm::smoothstep(1.0, 0.0, mixed_m / blend_m(here)),
                           .joins = joins_,
                           .own_flow = jet_at(beside, handover_widths),
                           .level_is_stated = here.is_stated(),
                           .near_crossing = here.aloft_m > -ground_.sample_reach_m()};
        const double jet = jet_at(beside);
        const double depth_m =
            depth_at(here, place, std::copysign(beside.distance_m, beside.offset_m) / half_m);
        // The texels just behind a wall blend into the water beside it.
        const bool by_wall = walled_ && std::abs(beside.offset_m) < half_m + edge_cells * ground_.cell_m;
        const double flowing_m = by_wall ? here.depth_m
                                 : beside.beyond_m == 0
                                     ? depth_m
                                     : std::min(depth_at(here, place, beside.offset_m / half_m),
                                                carved_ ? here.depth_m : 3 * here.depth_m);
        sample.flow_mps =
            sample.own_flow *
            (guided_ && pass == Pass::final && sample.own_flow > 0
                 ? guided_->flow_at(place, static_cast<double>(beside.before) + beside.share, flowing_m)
                 : here.heading * std::min(here.speed_at_1m * manning_speed(flowing_m), fastest_flow_mps));
        sample.mean_speed_mps *= jet;
        if (here.white_water > 0 && std::abs(beside.offset_m) < half_m + 2 * ground_.cell_m) {
            const double side = std::min(std::abs(beside.offset_m) / half_m, 1.0);
            sample.white_water =
                in_patches(here.white_water, place) * (1 - 0.6 * side * side * side) * jet * jet;
        }
        if (carved_) {
            const double skew = beside.offset_m > 0 ? here.skew : -here.skew;
            sample.carved_depth_m = depth_m;
            sample.edge_slope = (course_.river->section == ChannelSection::vee ? 1 : 2) * here.depth_m /
                                half_m * (1 + skew) / (1 - skew);
            sample.wall = walled_ ? std::optional(Wall{0, here.depth_m}) : std::nullopt;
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
    bool walled_;
    std::optional<std::size_t> joins_{};
    double reach_m_ = 0;
    double plain_reach_m_ = 0; // more than it has outside the next
    Box plumes_;
    Segments runs_; // the boxes that runs of stations reach, numbered by their first
    mutable std::once_flag centre_made_;
    mutable Segments centre_;
    std::optional<GuidedFlow> guided_;
    std::vector<GuidedFlow::Joint> joints_;
    std::vector<Train> trains_; // one for each station
    std::optional<HydraulicField> solved_;
    Key solved_key_{};
    bool overflows_ = false;
    const Station* source_ = nullptr; // where solved water leaves a lake or another river
    double source_step_m_ = 0;        // of that water above the solved level
};

} // namespace

std::unique_ptr<RiverShape> make_river(const BakeGround& ground, const Course& course,
                                       std::size_t first_river, bool natural, const Dresser& dresser) {
    return std::make_unique<Channel>(ground, course, first_river, natural, dresser);
}

} // namespace tarn
