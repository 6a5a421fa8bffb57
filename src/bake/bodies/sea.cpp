#include "bake/bodies/sea_extent.hpp"
#include "bake/bodies/shape.hpp"
#include "core/noise.hpp"
#include "scene/keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tarn {
namespace {

constexpr double detailed_cells = 192;      // either side of the coast
constexpr double rim_cells = 48;            // off the terrain, by when its edge's detail has blurred away
constexpr double small_terrain_cells = 4e6; // up to here the whole sea bed keeps its detail
constexpr double shelf_per_depth = 15;      // a made bed reaches its depth this many depths from the shore
constexpr double beach_slope = 0.04;        // of a made bed at the shore, as of medium sand
constexpr double dike_slope = 0.3;

/// The sea bed off the terrain. The depths along the terrain's edge carry on outwards, blurred ever more so
/// that they leave no streaks, and sink to those of the open sea.
class Shelf {
public:
    Shelf() = default;
    Shelf(const BakeGround& ground, double open_depth_m,
          const std::function<double(glm::dvec2)>& edge_depth_m)
        : open_depth_m_(open_depth_m), bounds_(ground.bounds()), size_(bounds_.high - bounds_.low),
          margin_m_(ground.sea_margin_m()) {
        const double round_m = 2 * (size_.x + size_.y);
        const int steps = 4 * (ground.terrain.columns + ground.terrain.rows);
        step_m_ = round_m / steps;
        for (int step = 0; step < steps; ++step) {
            const double along_m = (step + 0.5) * step_m_;
            const auto gone = [&](double from_m, int axis) {
                return std::clamp(along_m - from_m, 0.0, size_[axis]);
            };
            const glm::dvec2 place = bounds_.low + glm::dvec2(gone(0, 0) - gone(round_m / 2, 0),
                                                              gone(size_.x, 1) - gone(round_m - size_.y, 1));
            sums_m_.push_back(sums_m_.back() + edge_depth_m(place));
        }
        key_ = Digest().add(open_depth_m).add_all(sums_m_).key();
    }

    [[nodiscard]] double depth_m(glm::dvec2 place) const {
        const glm::dvec2 edge = glm::clamp(place, bounds_.low, bounds_.high);
        const double offshore_m = glm::distance(place, edge);
        const glm::dvec2 at = edge - bounds_.low;
        const bool north_or_east = place.y <= bounds_.low.y || place.x >= bounds_.high.x;
        const double middle = (north_or_east ? at.x + at.y : -at.x - at.y) / step_m_;
        const double half = std::max(offshore_m / step_m_, 0.5);
        const double edge_m = (sum_to(middle + half) - sum_to(middle - half)) / (2 * half);
        const double winding = 1.45 + 0.3 * value_noise(3, place * (3 / margin_m_)) +
                               0.15 * value_noise(4, place * (9 / margin_m_));
        const double out = std::min(offshore_m * winding / margin_m_, 1.0);
        constexpr double shelf_slope = 0.02;
        return glm::mix(edge_m + shelf_slope * offshore_m * winding, open_depth_m_,
                        glm::smoothstep(0.0, 1.0, out * std::sqrt(out)));
    }

    [[nodiscard]] Key key() const { return key_; }

private:
    /// Of the depths over any number of steps, clockwise from the north-west corner.
    [[nodiscard]] double sum_to(double steps) const {
        const auto round = static_cast<double>(sums_m_.size() - 1);
        const double rounds = std::floor(steps / round);
        steps -= rounds * round;
        const auto whole = static_cast<std::size_t>(std::clamp(steps, 0.0, round - 1));
        return rounds * sums_m_.back() +
               glm::mix(sums_m_[whole], sums_m_[whole + 1], steps - static_cast<double>(whole));
    }

    double open_depth_m_ = 0;
    Box bounds_;
    glm::dvec2 size_{};
    double margin_m_ = 1;
    double step_m_ = 1;
    std::vector<double> sums_m_{0};
    Key key_{};
};

/// The sea fills its hollows of the terrain, and everything off it.
class SeaShape final : public Shape {
public:
    SeaShape(const BakeGround& ground, const Ocean& ocean, SeaExtent extent)
        : ground_(ground), terrain_(ground.terrain), level_m_(ocean.level_m), has_tides_(ocean.tide_m),
          extent_(std::move(extent)), made_depth_m_(ocean.depth_m.value_or(keys::usual_sea_depth_m)),
          beach_m_(level_m_ - made_depth_at(std::min(terrain_.cell_m.x, terrain_.cell_m.z) / 2)) {
        body = {.name = "ocean",
                .kind = BodyKind::ocean,
                .lowest_level_m = level_m_,
                .highest_level_m = level_m_,
                .lowest_tide_m = extent_.tide_m.low,
                .highest_tide_m = extent_.tide_m.high};
        trace_coast();
        shelf_ = Shelf(ground, open_sea_depth_m(ocean, extent_), [&](glm::dvec2 place) {
            const Spot spot = spot_at(place);
            const auto nearest = spot.made > 0 ? coast_.nearest(place, shore_reach_m) : std::nullopt;
            return spot.wet ? level_m_ - bed_m(spot, nearest ? nearest->distance : shore_reach_m) : 0;
        });
    }

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const bool offshore = !terrain_.contains(to_api(place));
        const Spot spot = offshore ? Spot{.wet = true} : spot_at(place);
        const auto nearest = coast_.nearest(place, spot.wet ? shore_reach_m : ground_.sample_reach_m());
        if (!spot.wet && !nearest) {
            return std::nullopt;
        }
        const double distance_m = nearest ? std::max(nearest->distance, 0.002) : shore_reach_m;
        return ShapeSample{.shore_m = spot.wet ? distance_m : -distance_m,
                           .level_m = level_m_,
                           .made_ground_m = offshore        ? level_m_ - shelf_.depth_m(place)
                                            : spot.made > 0 ? bed_m(spot, distance_m)
                                            : spot.wet      ? std::nullopt
                                                            : dike_at(place, spot),
                           .fetch_m = ground_.wind.fetch_m,
                           .barred_m = spot.wet ? 0 : barred_m(place)};
    }

    /// It goes on past what the tide reaches, so that an overview has it on both sides of that line.
    [[nodiscard]] std::optional<ShapeSample> ashore(glm::dvec2 place) const override {
        constexpr std::array reaches_cells{0.0, 2.0, 1.5 * sector_tiles};
        const bool is_near = std::ranges::any_of(reaches_cells, [&](double cells) {
            for (int way = 0; way < (cells > 0 ? 9 : 1); ++way) {
                if (is_tidal(place +
                             glm::dvec2(glm::ivec2(way % 3, way / 3) - 1) * (cells * ground_.cell_m))) {
                    return true;
                }
            }
            return false;
        });
        if (!is_near) {
            return std::nullopt;
        }
        const auto nearest = coast_.nearest(place, shore_reach_m - 1);
        return ShapeSample{.shore_m = nearest ? -nearest->distance : 1 - shore_reach_m,
                           .level_m = level_m_,
                           .fetch_m = ground_.wind.fetch_m,
                           .barred_m = barred_m(place)};
    }

    void detailed_parts(const std::function<void(const Box&)>& name) const override {
        const Xz size = terrain_.size_m();
        if (size.x * size.z <= small_terrain_cells * ground_.cell_m * ground_.cell_m) {
            name(ground_.bounds().grown(rim_cells * ground_.cell_m));
        }
        for (const Segment& segment : coast_.all()) {
            const Box box = Box::between(segment.from, segment.to);
            const bool at_edge =
                !terrain_.contains(to_api(box.low - 0.01)) || !terrain_.contains(to_api(box.high + 0.01));
            name(box.grown((at_edge ? 4 : detailed_cells) * ground_.cell_m));
        }
        for (int row = 0; row < terrain_.rows && has_tides_; ++row) {
            for (int first = 0, end = 0; first < terrain_.columns; first = ++end) {
                while (end < terrain_.columns && extent_.tidal[extent_.index_of({end, row})]) {
                    ++end;
                }
                if (end > first) {
                    const auto corner = [&](int column, int line) {
                        return to_glm(terrain_.origin_m) + glm::dvec2(column, line) * to_glm(terrain_.cell_m);
                    };
                    name(Box{corner(first - 1, row - 1), corner(end + 1, row + 2)});
                }
            }
        }
    }

    [[nodiscard]] Box open_water() const override { return ground_.bounds().grown(ground_.sea_margin_m()); }

    void describe(const Box& box, Digest& digest) const override {
        // Where the coast lies decides what is flooded, so nothing further than its reach matters.
        digest.add(level_m_, made_depth_m_, covers((box.low + box.high) / 2.0));
        digest.add(extent_.tide_m.high + extent_.runup_m);
        const auto sample_of = [&](glm::dvec2 place) {
            return glm::clamp(glm::ivec2((place - to_glm(terrain_.origin_m)) / to_glm(terrain_.cell_m)),
                              glm::ivec2(0), extent_.size - 1);
        };
        const Box near = box.grown(2 * sector_tiles * ground_.cell_m);
        const glm::ivec2 first = glm::max(sample_of(near.low) - 1, 0);
        const glm::ivec2 last = glm::min(sample_of(near.high) + 1, extent_.size - 1);
        for (int row = first.y; row <= last.y; ++row) {
            for (int column = first.x, before = 0; column <= last.x; ++column) {
                const int kind = (extent_.lacks_bed({column, row}) ? 1 : 0) +
                                 (extent_.tidal[extent_.index_of({column, row})] ? 2 : 0);
                if (std::exchange(before, kind) != kind) {
                    digest.add(column, row, kind);
                }
            }
        }
        for (const std::uint32_t number : coast_.meeting(box.grown(shore_reach_m))) {
            digest.add(coast_lines_[number].from, coast_lines_[number].to);
        }
        if (const Box inside = ground_.bounds(); glm::any(glm::lessThan(box.low, inside.low)) ||
                                                 glm::any(glm::greaterThan(box.high, inside.high))) {
            digest.add(shelf_.key());
        }
    }

private:
    /// The terrain at a place on it, between its four samples.
    struct Spot {
        double height_m = 0;
        double made = 0; // the share of them that lack a bed
        bool wet = false;
        bool in_dry_hollow = false;
    };

    [[nodiscard]] bool is_flooded(glm::ivec2 at) const { return extent_.is_flooded(at); }

    /// A sample of the sea's surface lies half a cell out on the made beach, so that the shore passes beside
    /// it.
    [[nodiscard]] double sample_m(glm::ivec2 at) const {
        return extent_.lacks_bed(at) ? beach_m_ : terrain_.at(at.x, at.y);
    }

    [[nodiscard]] Spot spot_at(glm::dvec2 place) const {
        const AmongSamples among(terrain_, place);
        Spot spot;
        bool reached = false;
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 step(corner % 2, corner / 2);
            const glm::ivec2 at = glm::clamp(among.first + step, glm::ivec2(0), extent_.size - 1);
            const glm::dvec2 weights = glm::mix(1.0 - among.share, among.share, glm::dvec2(step));
            spot.height_m += weights.x * weights.y * sample_m(at);
            spot.made += extent_.lacks_bed(at) ? weights.x * weights.y : 0;
            reached = reached || is_flooded(at);
        }
        spot.wet = reached && spot.height_m < level_m_;
        spot.in_dry_hollow = !reached && spot.height_m < level_m_;
        return spot;
    }

    /// Whether the sea, or its tide, reaches any of the four samples around a place on the terrain.
    [[nodiscard]] bool is_tidal(glm::dvec2 place) const {
        const glm::ivec2 first = AmongSamples(terrain_, place).first;
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 at =
                glm::clamp(first + glm::ivec2(corner % 2, corner / 2), glm::ivec2(0), extent_.size - 1);
            if (extent_.tidal[extent_.index_of(at)] || is_flooded(at)) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] double barred_m(glm::dvec2 place) const {
        return is_tidal(place) ? 0 : extent_.tide_m.high + extent_.runup_m;
    }

    [[nodiscard]] bool covers(glm::dvec2 place) const {
        return !terrain_.contains(to_api(place)) || spot_at(place).wet;
    }

    /// A beach that steepens, and levels out at the full depth.
    [[nodiscard]] double made_depth_at(double shore_m) const {
        const double shelf_m = std::min<double>(shelf_per_depth * made_depth_m_, shore_reach_m);
        const double out = std::min(shore_m / shelf_m, 1.0);
        return made_depth_m_ * out * out * (3 - 2 * out) +
               beach_slope * shelf_m * out * (1 - out) * (1 - out);
    }

    [[nodiscard]] double bed_m(const Spot& spot, double shore_m) const {
        const double made_m = level_m_ - made_depth_at(shore_m);
        return spot.height_m + (spot.wet ? spot.made * std::min(made_m - beach_m_, 0.0) : 0);
    }

    /// Keeps the sea that is off the terrain out of low land along its edge.
    [[nodiscard]] std::optional<double> dike_at(glm::dvec2 place, const Spot& spot) const {
        const Box bounds = ground_.bounds();
        const glm::dvec2 to_edges = glm::min(place - bounds.low, bounds.high - place);
        const double inland_m = std::min(to_edges.x, to_edges.y);
        const double crest_m =
            level_m_ + bank_height_m - dike_slope * std::max(inland_m - 2 * ground_.cell_m, 0.0);
        if (!spot.in_dry_hollow || crest_m <= spot.height_m) {
            return std::nullopt;
        }
        return glm::mix(spot.height_m, crest_m, ground_.bank_strength(inland_m));
    }

    /// Marching squares. A ring of flooded samples around the grid closes the coast along the terrain's edge.
    void trace_coast() {
        std::vector<Segment> segments;
        for (int row = -1; row < terrain_.rows; ++row) {
            for (int column = -1; column < terrain_.columns; ++column) {
                const std::array<glm::ivec2, 5> corners{{{column, row},
                                                         {column + 1, row},
                                                         {column + 1, row + 1},
                                                         {column, row + 1},
                                                         {column, row}}};
                std::optional<glm::dvec2> start;
                for (int side = 0; side < 4; ++side) {
                    if (is_flooded(corners[side]) == is_flooded(corners[side + 1])) {
                        continue;
                    }
                    const glm::dvec2 point = waterline(corners[side], corners[side + 1]);
                    if (start) {
                        segments.push_back({*start, point, static_cast<std::uint32_t>(segments.size())});
                    }
                    start = start ? std::nullopt : std::optional(point);
                }
            }
        }
        coast_lines_ = segments;
        coast_ = Segments(std::move(segments));
    }

    [[nodiscard]] glm::dvec2 waterline(glm::ivec2 a, glm::ivec2 b) const {
        const double from = sample_m(a);
        const double to = sample_m(b);
        const double share = from == to ? 0.5 : (level_m_ - from) / (to - from);
        return to_glm(terrain_.origin_m) +
               (glm::mix(glm::dvec2(a), glm::dvec2(b), share) + 0.5) * to_glm(terrain_.cell_m);
    }

    const BakeGround& ground_;
    const Terrain& terrain_;
    double level_m_;
    bool has_tides_;
    SeaExtent extent_;
    double made_depth_m_;
    double beach_m_; // the height of a sample that lacks a bed
    Shelf shelf_;
    Segments coast_;
    std::vector<Segment> coast_lines_; // by number
};

} // namespace

double open_sea_depth_m(const Ocean& ocean, const SeaExtent& extent) {
    return ocean.depth_m.value_or(extent.without_bed.empty() ? keys::usual_depth_past_real_bed_m
                                                             : keys::usual_sea_depth_m);
}

std::unique_ptr<Shape> make_sea(const BakeGround& ground, const Ocean& ocean, SeaExtent extent) {
    return std::make_unique<SeaShape>(ground, ocean, std::move(extent));
}

} // namespace tarn
