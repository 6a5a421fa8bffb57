// A lake as a shape: its shore, its basin and its fetch.
#include "bake/bodies/lake_parts.hpp"
#include "bake/bodies/tides.hpp"
#include "bake/bodies/waterline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr int most_survey_side = 96;
constexpr double shelf_per_depth = 10; // the bed reaches full depth this many depths from the shore

bool is_gated(const BakeGround& ground, glm::dvec2 place, double level_m) {
    const auto passes = [&](Xz from, Xz to) {
        return glm::length(from_segment(place, to_glm(from), to_glm(to))) < edge_cells * ground.cell_m;
    };
    return std::ranges::any_of(ground.gates, [&](const PlacedGate& gate) {
        return gate.crest_m >= level_m &&
               std::ranges::adjacent_find(gate.points, passes) != gate.points.end();
    });
}

/// The water of one or more parts, the lead first.
class LakeShape final : public Shape {
public:
    LakeShape(const BakeGround& ground, std::vector<LakePart> parts, const Shape* sea, const Cache& cache)
        : ground_(ground), cache_(cache), parts_(std::move(parts)), boxes_(boxes_of(parts_)) {
        const Lake& lead = *parts_.front().lake;
        Digest digest;
        for (const LakePart& part : parts_) {
            digest
                .add(part.lake->smooth, part.lake->depth_m, part.lake->carve, part.lake->bank_m.value_or(-1))
                .add_all(part.lake->shore);
            for (const std::vector<Xz>& island : part.lake->islands) {
                digest.add_all(island);
            }
            depth_m_ = std::max(depth_m_, part.lake->depth_m);
            tide_m_ = tide_m_ || !part.lake->tide_m ? tide_m_ : tide_range(*part.lake->tide_m);
        }
        key_ = digest.key();
        for (const LakePart& part : std::span(parts_).subspan(1)) {
            other_parts.push_back(part.number);
        }
        find_outline();
        const std::vector<glm::dvec2> places = survey();
        double level_m = median_inside(places);
        // Under the sea, the terrain is a lagoon's bed and not its surface.
        const auto at_sea = [&](glm::dvec2 place) {
            const auto met = sea->sample(place);
            return met && met->shore_m > 0 && ground.terrain.contains(to_api(place));
        };
        if (sea != nullptr && lead.level_m.value_or(level_m) < sea->body.lowest_level_m) {
            const auto drowned = std::ranges::find_if(places, at_sea);
            if (drowned != places.end() && lead.level_m &&
                *lead.level_m < sea->body.lowest_level_m - same_level_m) {
                under_sea = *drowned;
            }
            level_m = drowned != places.end() ? sea->body.lowest_level_m : level_m;
        }
        sea_level_m_ = sea != nullptr ? sea->body.lowest_level_m : -HUGE_VAL;
        body = {.name = lead.name, .kind = BodyKind::lake};
        LakeShape::set_level(lead.level_m.value_or(level_m));
    }

    void set_level(double level_m) override {
        Shape::set_level(level_m);
        if (std::ranges::any_of(parts_, [](const LakePart& part) { return !part.lake->carve; })) {
            find_waterline();
        }
        measure_fetch();
        const Interval tide_m = tide_m_ ? *tide_m_ : Interval{Body{}.lowest_tide_m, natural_rim_m()};
        body.lowest_tide_m = tide_m.low;
        body.highest_tide_m = tide_m.high;
    }

    /// Where its water ends furthest above the ground, as nothing but its outline holds it there.
    [[nodiscard]] std::optional<BakeNote> note_open_edge() const {
        constexpr double least_m = 0.1;
        std::pair<double, glm::dvec2> worst{least_m, {}};
        if (!waterline_ &&
            std::ranges::none_of(parts_, [&](const LakePart& part) { return is_quay(*part.lake); })) {
            return std::nullopt;
        }
        for_each_piece(outline_, ground_.bounds(), ground_.cell_m, [&](const Segment& piece) {
            const Lake& lake = *parts_[piece.number].lake;
            const double depth_m = body.lowest_level_m - ground_.height_at(piece.from);
            if ((!lake.carve || is_quay(lake)) && depth_m > worst.first &&
                ground_.terrain.contains(to_api(piece.from)) &&
                !is_gated(ground_, piece.from, body.lowest_level_m)) {
                worst = {depth_m, piece.from};
            }
        });
        return worst.first > least_m
                   ? std::optional(
                         BakeNote{body.name, to_api(worst.second),
                                  fmt::format("ends at its outline up to {:.1f} m above the ground; move the "
                                              "outline out, or stand a wall there",
                                              worst.first)})
                   : std::nullopt;
    }

    std::optional<glm::dvec2> under_sea; // a place where the sea covers it

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const LakePart* part = part_wetting(place);
        const bool inside = part != nullptr;
        const auto nearest = shore().nearest(place, inside ? shore_reach_m : ground_.sample_reach_m());
        if (!inside && !nearest) {
            return std::nullopt;
        }
        const double distance_m = nearest ? nearest->distance : shore_reach_m;
        part = inside ? part : &parts_[nearest->number];
        const Lake& lake = *part->lake;
        ShapeSample sample{.shore_m = inside ? distance_m : -distance_m,
                           .level_m = body.lowest_level_m,
                           .part = part->number,
                           .fetch_m = fetch_m_.height_at(to_api(place)),
                           .edge_slope = std::max(2 * lake.depth_m / shelf_m_, lake_edge_slope),
                           .bank_m = lake.bank_m.value_or(HUGE_VAL),
                           .tide_m = tide_m_ ? tide_m_->high : 0};
        const bool is_lagoon = std::abs(body.lowest_level_m - sea_level_m_) < same_level_m;
        const bool has_made_rim = tide_m_ || body.highest_tide_m <= bank_height_m;
        if (!inside && !is_lagoon &&
            (lake.carve
                 ? has_made_rim && distance_m > bank_crest_m(ground_.cell_m, sample.tide_m) + ground_.cell_m
                 : part_holding(place) == nullptr)) {
            sample.barred_m = body.highest_tide_m;
        }
        if (is_quay(lake)) {
            sample.wall = {ground_.cell_m, lake.depth_m};
            sample.carved_depth_m = inside ? lake.depth_m : 0;
        } else if (lake.carve) {
            const double rest = inside ? std::max(1 - distance_m / shelf_m_, 0.0) : 1;
            sample.carved_depth_m = lake.depth_m * (1 - rest * rest);
        }
        return sample;
    }

    /// Where the ground is left alone, all that is inside the outline.
    [[nodiscard]] std::optional<ShapeSample> ashore(glm::dvec2 place) const override {
        const LakePart* part = waterline_ && body.highest_tide_m > 0 ? part_holding(place) : nullptr;
        if (part == nullptr) {
            return std::nullopt;
        }
        const auto nearest = shore().nearest(place, shore_reach_m - 1);
        return ShapeSample{.shore_m = nearest ? -nearest->distance : 1 - shore_reach_m,
                           .level_m = body.lowest_level_m,
                           .part = part->number,
                           .fetch_m = fetch_m_.height_at(to_api(place))};
    }

    void detailed_parts(const std::function<void(const Box&)>& name) const override {
        if (waterline_ && tide_m_) {
            name(outline_.bounds());
        }
        const double piece_m = 16 * ground_.cell_m;
        for (const Segment& segment : shore().all()) {
            const int pieces = 1 + static_cast<int>(glm::distance(segment.from, segment.to) / piece_m);
            for (int piece = 0; piece < pieces; ++piece) {
                const glm::dvec2 middle = glm::mix(segment.from, segment.to, (piece + 0.5) / pieces);
                name(Box::around(middle, ground_.sample_reach_m() + piece_m / 2));
            }
        }
    }

    [[nodiscard]] Box open_water() const override { return outline_.bounds(); }

    void describe(const Box& /*box*/, Digest& digest) const override {
        digest.add(key_, waterline_key_, body.lowest_level_m, body.highest_tide_m, tide_m_.has_value(),
                   sea_level_m_);
    }

private:
    [[nodiscard]] bool is_quay(const Lake& lake) const {
        return lake.carve && lake.bank_m && *lake.bank_m < ground_.cell_m;
    }

    /// How far it can rise before it runs over the ground around it, or over the bank that it is given.
    [[nodiscard]] double natural_rim_m() const {
        constexpr std::array reach_shares{0.05, 0.2, 0.4, 0.65, 0.9};
        constexpr double probe_cells = 4;
        double lowest_m = Body{}.highest_tide_m;
        for_each_piece(outline_, ground_.bounds(), probe_cells * ground_.cell_m, [&](const Segment& piece) {
            const Lake& lake = *parts_[piece.number].lake;
            const glm::dvec2 middle = (piece.from + piece.to) / 2.0;
            const glm::dvec2 run = piece.to - piece.from;
            const double made_m = lake.carve && !is_quay(lake) ? bank_height_m : 0;
            if (lowest_m <= made_m || !ground_.terrain.contains(to_api(middle))) {
                return;
            }
            glm::dvec2 outwards = glm::dvec2(-run.y, run.x) / std::max(glm::length(run), 1e-12);
            outwards *= part_holding(middle + outwards * (ground_.cell_m / 4)) != nullptr ? -1 : 1;
            double crest_m = made_m;
            for (const double share : reach_shares) {
                const double out_m = lake.carve ? share * ground_.sample_reach_m() : 0;
                crest_m =
                    std::max(crest_m, ground_.height_at(middle + outwards * out_m) - body.lowest_level_m);
            }
            lowest_m = std::min(lowest_m, crest_m);
        });
        return lowest_m;
    }

    [[nodiscard]] const Segments& shore() const { return waterline_ ? *waterline_ : outline_; }

    [[nodiscard]] const LakePart* part_wetting(glm::dvec2 place) const {
        const LakePart* part = part_holding(place);
        return part != nullptr && (part->lake->carve || ground_.height_at(place) < body.lowest_level_m)
                   ? part
                   : nullptr;
    }

    /// The ground's own where it is left alone, and the outline wherever that ends the water.
    void find_waterline() {
        std::vector<Segment> line;
        for (Segment piece :
             trace_waterline(ground_.terrain, body.lowest_level_m, outline_.bounds(), ground_.cell_m)) {
            if (const LakePart* part = part_holding((piece.from + piece.to) / 2.0);
                part != nullptr && !part->lake->carve) {
                piece.number = static_cast<std::uint32_t>(part - parts_.data());
                line.push_back(piece);
            }
        }
        const auto keep_if_shore = [&](const Segment& piece) {
            const glm::dvec2 middle = (piece.from + piece.to) / 2.0;
            const glm::dvec2 run = piece.to - piece.from;
            const glm::dvec2 aside = glm::dvec2(-run.y, run.x) * (1e-3 / std::max(glm::length(run), 1e-12));
            if ((part_wetting(middle + aside) == nullptr) != (part_wetting(middle - aside) == nullptr)) {
                line.push_back(piece);
            }
        };
        for_each_piece(outline_, ground_.bounds(), ground_.cell_m, keep_if_shore);
        for_each_piece(seams_, ground_.bounds(), ground_.cell_m, keep_if_shore);
        Digest digest;
        for (const Segment& piece : line) {
            digest.add(piece.from, piece.to);
        }
        waterline_key_ = digest.key();
        waterline_.emplace(std::move(line));
    }

    /// An edge is no shore where another part lies on both its sides, or begins just past it.
    void find_outline() {
        std::vector<Segment> shore;
        std::vector<Segment> seams;
        const double gap_m = LakePart::gap_m(ground_);
        for (std::uint32_t number = 0; const LakePart& part : parts_) {
            std::vector<const LakePart*> near;
            Box near_box;
            for (const std::uint32_t other : boxes_.meeting(part.outline.bounds().grown(gap_m))) {
                if (other != number) {
                    near_box.add(near.emplace_back(&parts_[other])->outline.bounds().grown(gap_m));
                }
            }
            for_each_piece(part.outline, near_box, ground_.cell_m, [&](Segment piece) {
                const glm::dvec2 middle = (piece.from + piece.to) / 2.0;
                const glm::dvec2 run = piece.to - piece.from;
                const glm::dvec2 aside =
                    glm::dvec2(-run.y, run.x) * (gap_m / std::max(glm::length(run), 1e-12));
                const auto is_water = [&](glm::dvec2 place) {
                    return part.outline.encloses(place) ||
                           std::ranges::any_of(
                               near, [&](const LakePart* other) { return other->outline.encloses(place); });
                };
                const bool is_seam =
                    std::ranges::any_of(
                        near, [&](const LakePart* other) { return other->reaches(middle, gap_m); }) &&
                    is_water(middle + aside) && is_water(middle - aside);
                piece.number = number;
                (is_seam ? seams : shore).push_back(piece);
            });
            ++number;
        }
        outline_ = Segments(std::move(shore));
        seams_ = Segments(std::move(seams));
    }

    [[nodiscard]] const LakePart* part_holding(glm::dvec2 place) const {
        if (parts_.size() == 1) {
            return parts_.front().outline.encloses(place) ? &parts_.front() : nullptr;
        }
        for (const std::uint32_t number : boxes_.meeting({place, place})) {
            if (parts_[number].outline.encloses(place)) {
                return &parts_[number];
            }
        }
        const auto seam = seams_.nearest(place, LakePart::gap_m(ground_));
        return seam ? &parts_[seam->number] : nullptr;
    }

    /// Calls visit(place) for the middle of each cell of the fetch's grid, by rows.
    template <class Visit>
    void for_each_cell(const Visit& visit) const {
        for (int row = 0; row < fetch_m_.rows; ++row) {
            for (int column = 0; column < fetch_m_.columns; ++column) {
                visit(to_glm(fetch_m_.origin_m) + (glm::dvec2(column, row) + 0.5) * to_glm(fetch_m_.cell_m));
            }
        }
    }

    /// Looks over the lake on a coarse grid for its shelf, and returns the grid's places inside it.
    std::vector<glm::dvec2> survey() {
        const Box box = outline_.bounds();
        const glm::dvec2 size = box.high - box.low;
        const glm::ivec2 count(glm::clamp(glm::ceil(size / ground_.cell_m), 4.0, double{most_survey_side}));
        fetch_m_ = {count.x, count.y, to_api(size / glm::dvec2(count)), to_api(box.low)};
        std::vector<glm::dvec2> places;
        const Key key = Digest().add(key_, ground_.cell_m).key();
        if (const auto bytes = cache_.load(key)) {
            Unpacker unpacker(*bytes);
            unpacker.take(shelf_m_);
            unpacker.take_all(places);
            return places;
        }
        double widest_m = 0;
        for_each_cell([&](glm::dvec2 place) {
            if (part_holding(place) != nullptr) {
                widest_m = std::max(widest_m, outline_.nearest(place, glm::length(size) + 1)->distance);
                places.push_back(place);
            }
        });
        shelf_m_ =
            std::max(std::min({shelf_per_depth * depth_m_, 0.8 * widest_m, double{shore_reach_m}}), 0.01);
        cache_.store(key, Packer().add(shelf_m_).add_all(places).bytes());
        return places;
    }

    void measure_fetch() {
        const Key key = Digest().add(key_, waterline_key_, ground_.cell_m, ground_.wind.from_deg).key();
        if (std::exchange(fetch_key_, key) == key) {
            return;
        }
        if (const auto bytes = cache_.load(key)) {
            Unpacker(*bytes).take_all(fetch_m_.heights_m);
            return;
        }
        // Even under the upwind shore, gusts from other quarters raise ripples.
        const glm::dvec2 size = outline_.bounds().high - outline_.bounds().low;
        const double least_fetch_m = std::max(0.08 * std::min(size.x, size.y), 1.0);
        fetch_m_.heights_m.clear();
        for_each_cell([&](glm::dvec2 place) {
            fetch_m_.heights_m.push_back(static_cast<float>(
                std::max(least_fetch_m, part_wetting(place) != nullptr ? fetch_at(place) : 0)));
        });
        cache_.store(key, Packer().add_all(fetch_m_.heights_m).bytes());
    }

    /// Of the terrain.
    [[nodiscard]] double median_inside(std::span<const glm::dvec2> places) const {
        std::vector<double> heights;
        for (const glm::dvec2 place : places) {
            if (ground_.terrain.contains(to_api(place))) {
                heights.push_back(ground_.height_at(place));
            }
        }
        if (heights.empty()) { // a sliver between the survey's points
            for (const Segment& segment : outline_.all()) {
                heights.push_back(ground_.height_at(segment.from));
            }
        }
        const auto middle = heights.begin() + std::ssize(heights) / 2;
        std::ranges::nth_element(heights, middle);
        return *middle;
    }

    /// The mean of nine radials over 24 degrees, as in the Shore Protection Manual (1984).
    [[nodiscard]] double fetch_at(glm::dvec2 place) const {
        double sum = 0;
        for (int radial = -4; radial <= 4; ++radial) {
            const double bearing = glm::radians(ground_.wind.from_deg + 3 * radial);
            const double distance = shore().first_crossing(place, {std::sin(bearing), -std::cos(bearing)});
            sum += std::isfinite(distance) ? distance : 0;
        }
        return sum / 9;
    }

    const BakeGround& ground_;
    const Cache& cache_;
    std::vector<LakePart> parts_;
    Segments boxes_;
    Segments outline_; // numbered by their parts, as are the next
    Segments seams_;
    std::optional<Segments> waterline_; // in place of the outline, where a part is not carved
    Key waterline_key_{};
    Key fetch_key_{};
    double depth_m_ = 0; // the greatest
    double shelf_m_ = 1;
    std::optional<Interval> tide_m_;
    double sea_level_m_ = 0;
    Key key_{};
    Terrain fetch_m_; // a grid of fetches in place of heights
};

} // namespace

Lakes make_lakes(const BakeGround& ground, std::span<const Lake> lakes, const Shape* sea, const Cache& cache,
                 const Tasks& tasks) {
    std::vector<LakePart> parts(lakes.size());
    tasks.run(lakes.size(), [&](std::size_t lake) {
        parts[lake] = {&lakes[lake], static_cast<std::uint16_t>(lake),
                       outline_of(lakes[lake], ground.cell_m)};
    });
    Lakes made{Shapes(lakes.size())};
    const std::vector<std::size_t> leads = find_leads(ground, parts, made.notes);
    std::vector<std::vector<LakePart>> waters(lakes.size()); // by lead
    for (std::size_t lake = 0; lake < lakes.size(); ++lake) {
        std::vector<LakePart>& water = waters[leads[lake]];
        water.insert(leads[lake] == lake ? water.begin() : water.end(), std::move(parts[lake]));
    }
    std::vector<std::optional<glm::dvec2>> under_sea(lakes.size());
    std::vector<std::optional<BakeNote>> open_edges(lakes.size());
    tasks.run(lakes.size(), [&](std::size_t lake) {
        if (waters[lake].empty()) {
            made.shapes[lake] = make_placeholder({.name = lakes[lake].name, .kind = BodyKind::lake});
            return;
        }
        auto shape = std::make_unique<LakeShape>(ground, std::move(waters[lake]), sea, cache);
        under_sea[lake] = shape->under_sea;
        open_edges[lake] = shape->note_open_edge();
        made.shapes[lake] = std::move(shape);
    });
    for (std::size_t lake = 0; lake < lakes.size(); ++lake) {
        if (under_sea[lake]) {
            made.notes.push_back({lakes[lake].name, to_api(*under_sea[lake]),
                                  "lies lower than the sea, which covers it here; raise its level_m, or move "
                                  "it behind a dike"});
        }
        if (open_edges[lake]) {
            made.notes.push_back(*open_edges[lake]);
        }
    }
    return made;
}

} // namespace tarn
