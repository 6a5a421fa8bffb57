#include "bake/flow/corridor.hpp"

#include "bake/bodies/section.hpp"

#include "bake/flow/sections.hpp"

#include <utility>

namespace tarn {
namespace {

constexpr double carved_bank_slope = 0.5;
constexpr double flattest_slope = 1e-4; // for uniform flow out of a channel that does not fall
constexpr double slope_widths = 10;     // the outflow's slope is measured over this length
constexpr int spare_cells = 5;
constexpr std::size_t runs_a_job = 256;

/// The bed across the whole corridor at one station.
class CrossSection {
public:
    struct Wetted {
        double area_m2 = 0;
        double width_m = 0;
        double conveyance = 0; // the discharge if water 1 m deep ran at 1 m/s
    };

    CrossSection(const RiverBed& bed, const FlowStation& station)
        : strip_m_(std::min(bed.ground.cell_m, station.width_m / 4)) {
        const double reach_m = bed.confined ? station.width_m / 2 : bed.reach_m(station.width_m);
        strip_m_ = std::max(strip_m_, reach_m / 512);
        const Box terrain = bed.ground.bounds();
        for (const double side : {-1.0, 1.0}) {
            double sill_m = -std::numeric_limits<double>::infinity();
            for (int strip = 0; (strip + 0.5) * strip_m_ < reach_m; ++strip) {
                const double offset_m = (strip + 0.5) * strip_m_;
                const glm::dvec2 place = station.place + across(station) * side * offset_m;
                if (strip > 0 && terrain.distance_squared(place) > 0) {
                    break;
                }
                // Beyond the stated width, water has to cross whatever lies between.
                const double height_m = bed.bare_m(station, place, offset_m);
                sill_m = 2 * offset_m < station.width_m ? height_m : std::max(sill_m, height_m);
                heights_m_.push_back(sill_m);
            }
        }
        std::ranges::sort(heights_m_);
    }

    [[nodiscard]] double lowest_m() const { return heights_m_.front(); }

    [[nodiscard]] Wetted wetted(double level_m) const {
        Wetted sum;
        for (std::size_t at = 0; at < heights_m_.size() && heights_m_[at] < level_m; ++at) {
            const double depth_m = level_m - heights_m_[at];
            sum.area_m2 += depth_m * strip_m_;
            sum.width_m += strip_m_;
            sum.conveyance += depth_m * manning_speed(depth_m) * strip_m_;
        }
        return sum;
    }

    /// The level at which `too_low(level, wetted)` turns false.
    template <class Test>
    [[nodiscard]] double level_where(const Test& too_low) const {
        const auto too_shallow = [&](double depth_m) {
            return too_low(lowest_m() + depth_m, wetted(lowest_m() + depth_m));
        };
        double shallow_m = 0;
        double deep_m = 0.25;
        while (deep_m < 1e4 && too_shallow(deep_m)) {
            shallow_m = std::exchange(deep_m, 2 * deep_m);
        }
        while (deep_m - shallow_m > 1e-5) {
            const double middle_m = (shallow_m + deep_m) / 2;
            (too_shallow(middle_m) ? shallow_m : deep_m) = middle_m;
        }
        return lowest_m() + deep_m;
    }

private:
    double strip_m_;
    std::vector<double> heights_m_;
};

/// The fall of the bed near the end, or over the whole river where a pool or a bar hides it there.
double outflow_slope(const RiverBed& bed) {
    const double end_m = CrossSection(bed, bed.stations.back()).lowest_m();
    double length_m = 0;
    bool tried = false;
    for (std::size_t at = bed.stations.size() - 1; at-- > 0;) {
        length_m += glm::distance(bed.stations[at].place, bed.stations[at + 1].place);
        if (at == 0 || (!tried && length_m >= slope_widths * bed.stations.back().width_m)) {
            const double slope = (CrossSection(bed, bed.stations[at]).lowest_m() - end_m) / length_m;
            if (slope > flattest_slope) {
                return slope;
            }
            tried = true;
        }
    }
    return flattest_slope;
}

bool by_rows(glm::ivec2 a, glm::ivec2 b) {
    return std::pair(a.y, a.x) < std::pair(b.y, b.x);
}

glm::dvec2 place_of(const BakeGround& ground, glm::dvec2 texel) {
    return ground.bounds().low + texel * ground.cell_m;
}

/// The first cell of every run within `reach_m` of the centre line and near the terrain, in order.
std::vector<glm::ivec2> runs_along(const RiverBed& bed, const Segments& centre, double reach_m) {
    constexpr int run = run_cells;
    const double cell_m = bed.ground.cell_m;
    const Box limit = bed.ground.bounds().grown(spare_cells * cell_m);
    std::vector<glm::ivec2> starts;
    Box stretch;
    for (const FlowStation& station : bed.stations) {
        stretch.add(station.place);
        if (glm::distance(stretch.low, stretch.high) < reach_m && &station != &bed.stations.back()) {
            continue;
        }
        const Box box = std::exchange(stretch, {station.place, station.place}).grown(reach_m);
        const glm::dvec2 origin = bed.ground.bounds().low;
        const glm::ivec2 first(glm::floor((glm::max(box.low, limit.low) - origin) / cell_m));
        const glm::ivec2 last(glm::ceil((glm::min(box.high, limit.high) - origin) / cell_m));
        for (int row = first.y; row <= last.y; ++row) {
            for (int column = floor_div(first.x, run) * run; column <= last.x; column += run) {
                starts.emplace_back(column, row);
            }
        }
    }
    std::ranges::sort(starts, by_rows);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    std::erase_if(starts, [&](glm::ivec2 start) {
        return !centre.nearest(place_of(bed.ground, start + glm::ivec2(run / 2, 0)),
                               reach_m + 0.5 * run * cell_m);
    });
    return starts;
}

Corridor::Cell cell_at(const RiverBed& bed, const Backwater& guess, const Segments& centre, double reach_m,
                       glm::dvec2 place) {
    const auto nearest = centre.nearest(place, reach_m);
    if (!nearest) {
        return {};
    }
    const double cell_m = bed.ground.cell_m;
    const double station = nearest->number + nearest->share;
    const FlowStation section = section_at(bed.stations, station);
    const glm::dvec2 gap = place - section.place;
    const double ahead_cells = glm::dot(gap, section.heading) / cell_m + 1e-6;
    const bool before = nearest->number == 0 && ahead_cells < 0 && nearest->share < 0.5;
    const bool after = nearest->number + 2 == bed.stations.size() && ahead_cells > 0 && nearest->share > 0.99;
    const double offset_m = before || after ? std::abs(glm::dot(gap, across(section))) : nearest->distance;
    const double bare_m = bed.bare_m(section, place, offset_m);
    const double bed_m = bed.desc.with_props
                             ? std::max(bed.desc.with_props(place, bare_m, guess.at(station).level_m), bare_m)
                             : bare_m;
    CellKind kind = bed.covers(place) ? CellKind::open : CellKind::edge;
    const bool is_beside = offset_m > bed.reach_m(section.width_m);
    if (is_beside) {
        kind = CellKind::wall;
    } else if (before || after) {
        kind = std::abs(ahead_cells) > 1.5 ? CellKind::wall : before ? CellKind::inlet : CellKind::outlet;
    }
    return {bed_m,
            static_cast<float>(bed_m - bare_m),
            static_cast<float>(station),
            kind,
            2 * offset_m < std::max(section.width_m, 2 * cell_m),
            is_beside && bed.covers(place)};
}

} // namespace

double hydraulic_reach_m(double width_m, double cell_m, int widenings) {
    return width_m / 2 + std::ldexp(std::max(2 * width_m, 64 * cell_m), widenings);
}

double RiverBed::bare_m(const FlowStation& section, glm::dvec2 place, double offset_m) const {
    if (!river.carve) {
        return ground.height_at(place);
    }
    const double side = 2 * offset_m / section.width_m;
    if (side < 1) {
        return section.level_m - section.depth_m * section_depth(river.section, side);
    }
    const double inland_m = offset_m - section.width_m / 2;
    const double slope_m = section.level_m + carved_bank_slope * inland_m;
    if (!overflows) {
        return slope_m;
    }
    const double terrain_m = ground.height_at(place);
    const double bank_m = section.level_m + made_bank_m(inland_m, ground.cell_m, 0);
    return glm::mix(terrain_m, std::min(std::max(terrain_m, bank_m), slope_m),
                    ground.bank_strength(inland_m));
}

bool RiverBed::covers(glm::dvec2 place) const {
    const Box bounds = ground.bounds();
    place += 1e-6 * ground.cell_m;
    return place.x >= bounds.low.x && place.y >= bounds.low.y && place.x < bounds.high.x &&
           place.y < bounds.high.y;
}

Backwater::Section Backwater::at(double station) const {
    const auto first = std::min(static_cast<std::size_t>(station), sections.size() - 2);
    const auto blend = [&](auto member) {
        return glm::mix(sections[first].*member, sections[first + 1].*member,
                        station - static_cast<double>(first));
    };
    return {blend(&Section::level_m), blend(&Section::speed_at_1m)};
}

/// The standard step method (Chow 1959), held at critical depth wherever the flow would be faster.
Backwater find_backwater(const RiverBed& bed) {
    const double roughness = bed.river.manning_n;
    Backwater water{.sections = std::vector<Backwater::Section>(bed.stations.size())};
    if (const auto given = bed.river.outflow_level_m ? bed.river.outflow_level_m : bed.desc.mouth_level_m) {
        water.outflow_level_m = *given;
    } else {
        water.outflow_slope = outflow_slope(bed);
        const double needed = bed.stations.back().discharge_m3s * roughness / std::sqrt(water.outflow_slope);
        // On a real bed, riffles hold the water up, and the next is taken to be like the last ones.
        const double surveyed_m = bed.confined ? slope_widths * bed.stations.back().width_m : 0;
        water.outflow_level_m = -std::numeric_limits<double>::infinity();
        double before_m = 0;
        for (std::size_t at = bed.stations.size() - 1; at > 0 && before_m <= surveyed_m; --at) {
            const double uniform_m =
                CrossSection(bed, bed.stations[at]).level_where([&](double, const auto& wet) {
                    return wet.conveyance < needed;
                });
            water.outflow_level_m =
                std::max(water.outflow_level_m, uniform_m - water.outflow_slope * before_m);
            before_m += glm::distance(bed.stations[at - 1].place, bed.stations[at].place);
        }
    }
    double head_below_m = water.outflow_level_m;
    for (std::size_t at = bed.stations.size(); at-- > 0;) {
        const FlowStation& station = bed.stations[at];
        const bool last = at + 1 == bed.stations.size();
        const double step_m = last ? 0 : glm::distance(station.place, bed.stations[at + 1].place);
        const auto speed_head_m = [&](const CrossSection::Wetted& wet) {
            const double speed_mps = station.discharge_m3s / wet.area_m2;
            return speed_mps * speed_mps / (2 * gravity_mps2);
        };
        const CrossSection section(bed, station);
        const auto too_low = [&](double tried_m, const CrossSection::Wetted& wet) {
            const double root_slope = station.discharge_m3s * roughness / wet.conveyance;
            return 2 * speed_head_m(wet) > wet.area_m2 / wet.width_m ||
                   tried_m + speed_head_m(wet) - step_m * root_slope * root_slope < head_below_m;
        };
        double level_m = last ? water.outflow_level_m : water.sections[at + 1].level_m;
        if (level_m <= section.lowest_m() || too_low(level_m, section.wetted(level_m))) {
            level_m = section.level_where(too_low);
        }
        const CrossSection::Wetted wet = section.wetted(level_m);
        water.sections[at] = {level_m, station.discharge_m3s / wet.conveyance};
        head_below_m = level_m + speed_head_m(wet);
    }
    return water;
}

Corridor lay_corridor(const RiverBed& bed, const Backwater& guess, const Tasks& tasks) {
    std::vector<glm::dvec2> points(bed.stations.size());
    std::ranges::transform(bed.stations, points.begin(), &FlowStation::place);
    const Segments centre = Segments::along(points);
    const double widest_m = std::ranges::max(bed.stations, {}, &FlowStation::width_m).width_m;
    const double reach_m = bed.reach_m(widest_m) + spare_cells * bed.ground.cell_m;

    constexpr int far = 1 << 30;
    Corridor corridor{.run_starts = runs_along(bed, centre, reach_m)};
    std::vector<glm::ivec2>& starts = corridor.run_starts;
    starts.insert(starts.begin(), 2, {0, -far});
    starts.emplace_back(0, far);
    corridor.links.resize(starts.size());
    corridor.cells.resize(starts.size() * run_cells);
    const auto run_at = [&](glm::ivec2 start) {
        const auto found = std::ranges::lower_bound(starts, start, by_rows);
        return static_cast<std::uint32_t>(*found == start ? found - starts.begin() : 1);
    };
    tasks.run((starts.size() + runs_a_job - 1) / runs_a_job, [&](std::size_t job) {
        const std::size_t end = std::min((job + 1) * runs_a_job, starts.size() - 1);
        for (std::size_t run = std::max<std::size_t>(job * runs_a_job, 2); run < end; ++run) {
            corridor.links[run] = {run_at(starts[run] - glm::ivec2(0, 1)),
                                   run_at(starts[run] + glm::ivec2(0, 1))};
            for (std::uint32_t lane = 0; lane < run_cells; ++lane) {
                corridor.cells[run * run_cells + lane] = cell_at(
                    bed, guess, centre, reach_m, place_of(bed.ground, starts[run] + glm::ivec2(lane, 0)));
            }
        }
    });
    return corridor;
}

} // namespace tarn
