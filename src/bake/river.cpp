#include "bake/river_profile.hpp"
#include "bake/shape.hpp"
#include "bake/spline.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double freeboard_m = 0.3; // a carved river runs this far below the terrain
constexpr double fastest_flow_mps = 8;
constexpr int strips = 24; // of a cross-section

struct Station {
    glm::dvec2 place{};
    glm::dvec2 heading{};
    double distance_m = 0;
    double width_m = 0;
    double depth_m = 0;
    double level_m = 0;
    double speed_at_1m = 0; // m/s where the water is 1 m deep
};

/// `values` spread evenly from 0 to 1.
double value_at(std::span<const double> values, double share) {
    const double at = share * static_cast<double>(values.size() - 1);
    const auto before = std::min(static_cast<std::size_t>(at), values.size() - 1);
    return glm::mix(values[before], values[std::min(before + 1, values.size() - 1)],
                    at - static_cast<double>(before));
}

/// Manning's law: at one slope, speed grows as depth^(2/3).
double speed_factor(double depth_m) {
    return depth_m > 0 ? std::cbrt(depth_m * depth_m) : 0;
}

class RiverShape final : public Shape {
public:
    RiverShape(const BakeGround& ground, const River& river) : ground_(ground), river_(river) {
        body = {.name = river.name, .kind = BodyKind::river};
        const double narrowest_m = std::ranges::min(river.width_m);
        const Curve curve = spline_through(river.points, Ends::open,
                                           std::clamp(narrowest_m / 4, ground.cell_m, 4 * ground.cell_m));
        for (std::size_t at = 0; at < curve.points.size(); ++at) {
            const glm::dvec2 before = curve.points[at - (at > 0 ? 1 : 0)];
            const glm::dvec2 run = curve.points[std::min(at + 1, curve.points.size() - 1)] - before;
            const double share = curve.knots[at] / static_cast<double>(river.points.size() - 1);
            stations_.push_back({.place = curve.points[at],
                                 .heading = run / std::max(glm::length(run), 1e-12),
                                 .distance_m = (at > 0 ? stations_.back().distance_m : 0) +
                                               glm::distance(before, curve.points[at]),
                                 .width_m = value_at(river.width_m, share),
                                 .depth_m = value_at(river.depth_m, share)});
        }
        centre_ = Segments::along(curve.points);
        reach_m_ = std::ranges::max(river.width_m) / 2 + ground.sample_reach_m();
    }

    [[nodiscard]] glm::dvec2 mouth() const { return stations_.back().place; }

    /// Whether a place is within the river's width. It can be asked before the river is settled.
    [[nodiscard]] bool spans(glm::dvec2 place) const {
        const auto nearest = centre_.nearest(place, reach_m_);
        return nearest && nearest->distance < stations_[nearest->number].width_m / 2;
    }

    /// Sets the levels and speeds. `others` is the water whose level the river must meet.
    Result<void> settle(std::span<const Shape* const> others) {
        std::vector<ProfilePoint> profile;
        const Shape* upstream = nullptr;
        double upstream_m = 0;
        for (const Station& station : stations_) {
            ProfilePoint& point =
                profile.emplace_back(station.distance_m, wanted_level(station), station.width_m);
            for (const Shape* other : others) {
                const auto met =
                    other->body.kind == BodyKind::ocean && !ground_.terrain.contains(to_api(station.place))
                        ? std::nullopt
                        : other->sample(station.place);
                if (!met || met->shore_m <= 0 || point.fixed_m) {
                    continue;
                }
                if (upstream != nullptr && upstream != other && met->level_m > upstream_m + 0.01) {
                    return river_.source.error(
                        "points",
                        fmt::format("run uphill from \"{}\" at {:.2f} m to \"{}\" at {:.2f} m; list them "
                                    "upstream first",
                                    upstream->body.name, upstream_m, other->body.name, met->level_m));
                }
                point.fixed_m = upstream_m =
                    upstream != nullptr ? std::min(met->level_m, upstream_m) : met->level_m;
                upstream = other;
            }
        }
        const auto level_of = [](const ProfilePoint& point) {
            return point.fixed_m.value_or(point.wanted_m);
        };
        const double climb_m = level_of(profile.back()) - level_of(profile.front());
        if (climb_m > std::max(2.0, 0.002 * profile.back().distance_m)) {
            return river_.source.error(
                "points",
                fmt::format("end {:.1f} m higher than they start; list them upstream first", climb_m));
        }
        const std::vector<double> levels = river_levels(profile);
        for (std::size_t at = 0; at < stations_.size(); ++at) {
            stations_[at].level_m = levels[at];
            stations_[at].speed_at_1m = river_.discharge_m3s / std::max(conveyance(stations_[at]), 1e-6);
        }
        body.highest_level_m = levels.front();
        body.lowest_level_m = levels.back();
        return {};
    }

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const auto nearest = centre_.nearest(place, reach_m_);
        if (!nearest) {
            return std::nullopt;
        }
        const Station& before = stations_[nearest->number];
        const Station& after = stations_[nearest->number + 1];
        const auto blend = [&](auto member) {
            return glm::mix(before.*member, after.*member, nearest->share);
        };
        const Station here{.width_m = blend(&Station::width_m),
                           .depth_m = blend(&Station::depth_m),
                           .level_m = blend(&Station::level_m)};
        const double depth_m = depth_at(here, place, nearest->distance);
        ShapeSample sample{
            .shore_m = here.width_m / 2 - nearest->distance,
            .level_m = here.level_m,
            .fetch_m = 3 * here.width_m,
            .flow_mps = blend(&Station::heading) *
                        std::min(blend(&Station::speed_at_1m) * speed_factor(depth_m), fastest_flow_mps),
            .width_m = here.width_m};
        if (river_.carve) {
            sample.carved_depth_m = depth_m;
        } else if (sample.shore_m > 0) { // the terrain's own banks may stand closer than the given width
            const double step = ground_.cell_m;
            const glm::dvec2 rise(ground_.height_at(place + glm::dvec2(step, 0)) -
                                      ground_.height_at(place - glm::dvec2(step, 0)),
                                  ground_.height_at(place + glm::dvec2(0, step)) -
                                      ground_.height_at(place - glm::dvec2(0, step)));
            const double to_bank_m = depth_m * 2 * step / std::max(glm::length(rise), 1e-6);
            sample.shore_m = std::clamp(to_bank_m, -here.width_m, sample.shore_m);
        }
        return sample;
    }

    void detailed_parts(const std::function<void(const Box&)>& name) const override {
        for (const Station& station : stations_) {
            name(Box{station.place, station.place}.grown(station.width_m / 2 + ground_.sample_reach_m()));
        }
    }

private:
    /// The middle of a strip of the cross-section, in metres from the centre line.
    static double strip_offset(const Station& station, int strip) {
        return station.width_m * ((strip + 0.5) / strips - 0.5);
    }
    static glm::dvec2 across(const Station& station, double offset_m) {
        return station.place + glm::dvec2(-station.heading.y, station.heading.x) * offset_m;
    }

    [[nodiscard]] double wanted_level(const Station& station) const {
        double lowest = ground_.height_at(station.place);
        for (int strip = 0; strip < strips; ++strip) {
            lowest = std::min(lowest, ground_.height_at(across(station, strip_offset(station, strip))));
        }
        return lowest + (river_.carve ? -freeboard_m : station.depth_m);
    }

    /// A carved section is a parabola.
    [[nodiscard]] double depth_at(const Station& station, glm::dvec2 place, double offset_m) const {
        const double side = 2 * offset_m / station.width_m;
        if (side * side >= 1) {
            return 0;
        }
        return river_.carve ? station.depth_m * (1 - side * side)
                            : station.level_m - ground_.height_at(place);
    }

    /// The discharge through the section, in m³/s, if water 1 m deep ran at 1 m/s.
    [[nodiscard]] double conveyance(const Station& station) const {
        double sum = 0;
        for (int strip = 0; strip < strips; ++strip) {
            const double offset_m = strip_offset(station, strip);
            const double depth_m = depth_at(station, across(station, offset_m), offset_m);
            sum += depth_m * speed_factor(depth_m);
        }
        return sum * station.width_m / strips;
    }

    const BakeGround& ground_;
    const River& river_;
    std::vector<Station> stations_;
    Segments centre_;
    double reach_m_ = 0;
};

/// Settles a river after the river that it ends in.
class Network {
public:
    Network(std::span<const std::unique_ptr<RiverShape>> rivers,
            std::span<const std::unique_ptr<Shape>> still)
        : rivers_(rivers), still_(still), progress_(rivers.size()) {}

    Result<void> settle(std::size_t river) {
        if (progress_[river] != Progress::waiting) {
            return {};
        }
        progress_[river] = Progress::begun;
        std::vector<const Shape*> others;
        for (const auto& shape : still_) {
            others.push_back(shape.get());
        }
        for (std::size_t other = 0; other < rivers_.size(); ++other) {
            if (progress_[other] != Progress::begun && rivers_[other]->spans(rivers_[river]->mouth())) {
                TARN_TRY(settle(other));
                others.push_back(rivers_[other].get());
            }
        }
        TARN_TRY(rivers_[river]->settle(others));
        progress_[river] = Progress::settled;
        return {};
    }

private:
    enum class Progress : std::uint8_t { waiting, begun, settled };

    std::span<const std::unique_ptr<RiverShape>> rivers_;
    std::span<const std::unique_ptr<Shape>> still_;
    std::vector<Progress> progress_;
};

} // namespace

Result<std::vector<std::unique_ptr<Shape>>> make_rivers(const BakeGround& ground,
                                                        std::span<const River> rivers,
                                                        std::span<const std::unique_ptr<Shape>> still) {
    std::vector<std::unique_ptr<RiverShape>> shapes;
    for (const River& river : rivers) {
        shapes.push_back(std::make_unique<RiverShape>(ground, river));
    }
    Network network(shapes, still);
    for (std::size_t river = 0; river < shapes.size(); ++river) {
        TARN_TRY(network.settle(river));
    }
    return std::vector<std::unique_ptr<Shape>>(std::move_iterator(shapes.begin()),
                                               std::move_iterator(shapes.end()));
}

} // namespace tarn
