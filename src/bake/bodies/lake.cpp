#include "bake/bodies/shape.hpp"
#include "bake/bodies/spline.hpp"
#include "core/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr int most_survey_side = 96;
constexpr double unseen_step_m = 0.01; // between stated levels that are one
constexpr double shelf_per_depth = 10; // the bed reaches full depth this many depths from the shore

std::vector<glm::dvec2> ring_through(const std::vector<Xz>& given, bool smooth, double cell_m) {
    Box box;
    std::vector<glm::dvec2> points;
    for (const Xz point : given) {
        box.add(points.emplace_back(to_glm(point)));
    }
    if (smooth) {
        const double size_m = glm::distance(box.low, box.high);
        const double spacing_m = std::clamp(size_m / 200, cell_m / 2, std::max(4 * cell_m, size_m / 5000));
        return spline_through(given, Ends::closed, spacing_m).points;
    }
    points.push_back(points.front());
    return points;
}

Segments outline_of(const Lake& lake, double cell_m) {
    std::vector<Segment> segments;
    const auto add = [&](const std::vector<Xz>& given) {
        const std::vector<glm::dvec2> ring = ring_through(given, lake.smooth, cell_m);
        for (std::size_t at = 1; at < ring.size(); ++at) {
            segments.push_back({ring[at - 1], ring[at]});
        }
    };
    add(lake.shore);
    std::ranges::for_each(lake.islands, add);
    return Segments(std::move(segments));
}

/// Calls visit(piece) along an outline, in pieces of at most `piece_m` where it is near `box`.
template <class Visit>
void for_each_piece(const Segments& outline, const Box& box, double piece_m, const Visit& visit) {
    for (const Segment& edge : outline.all()) {
        const int pieces = Box::between(edge.from, edge.to).meets(box)
                               ? 1 + static_cast<int>(glm::distance(edge.from, edge.to) / piece_m)
                               : 1;
        for (int piece = 0; piece < pieces; ++piece) {
            visit(Segment{glm::mix(edge.from, edge.to, 1.0 * piece / pieces),
                          glm::mix(edge.from, edge.to, (piece + 1.0) / pieces)});
        }
    }
}

/// One lake of the scene.
struct LakePart {
    const Lake* lake = nullptr;
    std::uint16_t number = 0;
    Segments outline{};

    /// A gap this narrow between two outlines is a slip of the hand.
    static double gap_m(const BakeGround& ground) { return ground.cell_m / 2; }

    [[nodiscard]] bool reaches(glm::dvec2 place, double margin_m) const {
        return outline.bounds().distance_squared(place) <= margin_m * margin_m &&
               (outline.encloses(place) || outline.nearest(place, margin_m));
    }

    [[nodiscard]] bool runs_into(const LakePart& other, const BakeGround& ground) const {
        bool met = false;
        for_each_piece(outline, other.outline.bounds().grown(gap_m(ground)), ground.cell_m,
                       [&](const Segment& piece) { met = met || other.reaches(piece.from, gap_m(ground)); });
        return met;
    }
};

/// Numbered by their places in the list.
Segments boxes_of(std::span<const LakePart> parts) {
    std::vector<Segment> boxes(parts.size());
    for (std::uint32_t number = 0; number < parts.size(); ++number) {
        boxes[number] = {parts[number].outline.bounds().low, parts[number].outline.bounds().high, number};
    }
    return Segments(std::move(boxes));
}

/// The water of one or more parts, the lead first.
class LakeShape final : public Shape {
public:
    LakeShape(const BakeGround& ground, std::vector<LakePart> parts, const Shape* sea, const Cache& cache)
        : ground_(ground), parts_(std::move(parts)), boxes_(boxes_of(parts_)) {
        const Lake& lead = *parts_.front().lake;
        Digest digest;
        for (const LakePart& part : parts_) {
            digest.add(part.lake->smooth, part.lake->depth_m).add_all(part.lake->shore);
            for (const std::vector<Xz>& island : part.lake->islands) {
                digest.add_all(island);
            }
            depth_m_ = std::max(depth_m_, part.lake->depth_m);
        }
        key_ = digest.key();
        for (const LakePart& part : std::span(parts_).subspan(1)) {
            other_parts.push_back(part.number);
        }
        find_shore();
        const std::vector<glm::dvec2> places = survey(cache);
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
        body = {.name = lead.name, .kind = BodyKind::lake};
        body.lowest_level_m = body.highest_level_m = lead.level_m.value_or(level_m);
    }

    std::optional<glm::dvec2> under_sea; // a place where the sea covers it

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const LakePart* part = part_holding(place);
        const bool inside = part != nullptr;
        const auto nearest = outline_.nearest(place, inside ? shore_reach_m : ground_.sample_reach_m());
        if (!inside && !nearest) {
            return std::nullopt;
        }
        const double distance_m = nearest ? nearest->distance : shore_reach_m;
        part = inside ? part : &parts_[nearest->number];
        const double depth_m = part->lake->depth_m;
        const double rest = inside ? std::max(1 - distance_m / shelf_m_, 0.0) : 1;
        return ShapeSample{.shore_m = inside ? distance_m : -distance_m,
                           .level_m = body.lowest_level_m,
                           .carved_depth_m = depth_m * (1 - rest * rest),
                           .part = part->number,
                           .fetch_m = fetch_m_.height_at(to_api(place)),
                           .edge_slope = std::max(2 * depth_m / shelf_m_, lake_edge_slope)};
    }

    void detailed_parts(const std::function<void(const Box&)>& name) const override {
        const double piece_m = 16 * ground_.cell_m;
        for (const Segment& segment : outline_.all()) {
            const int pieces = 1 + static_cast<int>(glm::distance(segment.from, segment.to) / piece_m);
            for (int piece = 0; piece < pieces; ++piece) {
                const glm::dvec2 middle = glm::mix(segment.from, segment.to, (piece + 0.5) / pieces);
                name(Box::around(middle, ground_.sample_reach_m() + piece_m / 2));
            }
        }
    }

    [[nodiscard]] Box open_water() const override { return outline_.bounds(); }

    void describe(const Box& /*box*/, Digest& digest) const override {
        digest.add(key_, body.lowest_level_m);
    }

private:
    /// An edge is no shore where another part lies on both its sides, or begins just past it.
    void find_shore() {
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

    /// Looks over the lake on a coarse grid for its shelf and fetch, and returns the grid's places inside it.
    std::vector<glm::dvec2> survey(const Cache& cache) {
        const Box box = outline_.bounds();
        const glm::dvec2 size = box.high - box.low;
        const glm::ivec2 count(glm::clamp(glm::ceil(size / ground_.cell_m), 4.0, double{most_survey_side}));
        fetch_m_ = {count.x, count.y, to_api(size / glm::dvec2(count)), to_api(box.low)};
        std::vector<glm::dvec2> places;
        const Key key = Digest().add(key_, ground_.cell_m, ground_.wind.from_deg).key();
        if (const auto bytes = cache.load(key)) {
            Unpacker unpacker(*bytes);
            unpacker.take(shelf_m_);
            unpacker.take_all(fetch_m_.heights_m);
            unpacker.take_all(places);
            return places;
        }
        double widest_m = 0;
        // Even under the upwind shore, gusts from other quarters raise ripples.
        const double least_fetch_m = std::max(0.08 * std::min(size.x, size.y), 1.0);
        for (int row = 0; row < count.y; ++row) {
            for (int column = 0; column < count.x; ++column) {
                const glm::dvec2 place = box.low + (glm::dvec2(column, row) + 0.5) * to_glm(fetch_m_.cell_m);
                const bool inside = part_holding(place) != nullptr;
                fetch_m_.heights_m.push_back(
                    static_cast<float>(std::max(least_fetch_m, inside ? fetch_at(place) : 0)));
                if (inside) {
                    widest_m = std::max(widest_m, outline_.nearest(place, glm::length(size) + 1)->distance);
                    places.push_back(place);
                }
            }
        }
        shelf_m_ =
            std::max(std::min({shelf_per_depth * depth_m_, 0.8 * widest_m, double{shore_reach_m}}), 0.01);
        cache.store(key, Packer().add(shelf_m_).add_all(fetch_m_.heights_m).add_all(places).bytes());
        return places;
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
            const double distance = outline_.first_crossing(place, {std::sin(bearing), -std::cos(bearing)});
            sum += std::isfinite(distance) ? distance : 0;
        }
        return sum / 9;
    }

    const BakeGround& ground_;
    std::vector<LakePart> parts_;
    Segments boxes_;
    Segments outline_; // numbered by their parts, as are the next
    Segments seams_;
    double depth_m_ = 0; // the greatest
    double shelf_m_ = 1;
    Key key_{};
    Terrain fetch_m_; // a grid of fetches in place of heights
};

/// For each part, the one that leads its water: the first that states a level, or else the first.
std::vector<std::size_t> find_leads(const BakeGround& ground, std::span<const LakePart> parts,
                                    std::vector<BakeNote>& notes) {
    const Segments index = boxes_of(parts);
    Groups groups(parts.size());
    std::vector<std::optional<std::size_t>> stating(parts.size()); // by group
    for (const LakePart& part : parts) {
        stating[part.number] = part.lake->level_m ? std::optional(part.number) : std::nullopt;
    }
    for (const LakePart& part : parts) {
        for (const std::uint32_t other :
             index.meeting(part.outline.bounds().grown(LakePart::gap_m(ground)))) {
            if (other >= part.number || groups.of(other) == groups.of(part.number) ||
                !(part.runs_into(parts[other], ground) || parts[other].runs_into(part, ground))) {
                continue;
            }
            const std::optional<std::size_t> own = stating[groups.of(part.number)];
            const std::optional<std::size_t> theirs = stating[groups.of(other)];
            const double step_m =
                own && theirs ? std::abs(*parts[*own].lake->level_m - *parts[*theirs].lake->level_m) : 0;
            if (step_m > unseen_step_m) {
                notes.push_back(
                    {part.lake->name, part.lake->shore.front(),
                     fmt::format("touches \"{}\", and their stated levels make a step of {:.2f} m",
                                 parts[other].lake->name, step_m)});
            } else {
                groups.join(other, part.number);
                stating[groups.of(other)] = theirs ? theirs : own;
            }
        }
    }
    std::vector<std::size_t> leads;
    for (const LakePart& part : parts) {
        leads.push_back(stating[groups.of(part.number)].value_or(groups.of(part.number)));
    }
    return leads;
}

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
    tasks.run(lakes.size(), [&](std::size_t lake) {
        if (waters[lake].empty()) {
            made.shapes[lake] = make_placeholder({.name = lakes[lake].name, .kind = BodyKind::lake});
            return;
        }
        auto shape = std::make_unique<LakeShape>(ground, std::move(waters[lake]), sea, cache);
        under_sea[lake] = shape->under_sea;
        made.shapes[lake] = std::move(shape);
    });
    for (std::size_t lake = 0; lake < lakes.size(); ++lake) {
        if (under_sea[lake]) {
            made.notes.push_back({lakes[lake].name, to_api(*under_sea[lake]),
                                  "lies lower than the sea, which covers it here; raise its level_m, or move "
                                  "it behind a dike"});
        }
    }
    return made;
}

} // namespace tarn
