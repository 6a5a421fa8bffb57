#include "bake/paint/painting.hpp"

#include "bake/bodies/spline.hpp"

namespace tarn {

Coat::Coat(const BakeGround& ground, const Paint& given, std::optional<std::uint16_t> own_water)
    : paint(given), water(own_water), cell_m_(ground.cell_m),
      half_width_m_(given.points.empty() ? 0 : given.width_m / 2),
      reach_m_(std::max(given.fade_m, given.dry ? std::max(dry_reach_m, 4 * ground.cell_m) : 1e-6)) {
    constexpr double whole_m = 1e9;
    const bool is_stroke = !given.points.empty();
    points_ = straight_through(is_stroke ? given.points : given.outline,
                               is_stroke ? Ends::open : Ends::closed, whole_m)
                  .points;
    points_.resize(std::max<std::size_t>(points_.size(), 2), points_.back() + 1e-6);
    edges_ = Segments::along(points_);
    tangents_.resize(points_.size());
    for (std::size_t at = 1; at < points_.size(); ++at) {
        const glm::dvec2 way = glm::normalize(points_[at] - points_[at - 1]);
        tangents_[at - 1] += way;
        tangents_[at] += way;
    }
}

std::optional<Coat::Cover> Coat::cover_at(glm::dvec2 place) const {
    const bool enclosed = paint.points.empty() && edges_.encloses(place);
    const auto nearest = edges_.nearest(place, half_width_m_ + reach_m_);
    if (!nearest && !enclosed) {
        return std::nullopt;
    }
    const double distance_m = nearest ? nearest->distance : reach_m_;
    Cover cover{.outside_m = enclosed ? -distance_m : distance_m - half_width_m_};
    cover.share = glm::smoothstep(1.0, 0.0, cover.outside_m / std::max(paint.fade_m, 1e-6));
    cover.flow_mps = to_glm(paint.flow_mps.value_or(Xz{}));
    if (paint.speed_mps && nearest) { // it turns within half a width of each corner
        const glm::dvec2 run = points_[nearest->number + 1] - points_[nearest->number];
        const double turning = std::min(half_width_m_ / glm::length(run), 0.5);
        const glm::dvec2 way =
            glm::mix(2.0 * glm::normalize(run), tangents_[nearest->number + (nearest->share < 0.5 ? 0 : 1)],
                     std::max(1 - std::min(nearest->share, 1 - nearest->share) / turning, 0.0));
        cover.flow_mps = way * (*paint.speed_mps / std::max(glm::length(way), 1e-9));
    }
    return cover;
}

void Coat::detailed_parts(const std::function<void(const Box&)>& name) const {
    const double piece_m = 16 * cell_m_;
    for (const Segment& edge : edges_.all()) {
        const int pieces = 1 + static_cast<int>(glm::distance(edge.from, edge.to) / piece_m);
        for (int piece = 0; piece < pieces; ++piece) {
            name(Box::around(glm::mix(edge.from, edge.to, (piece + 0.5) / pieces),
                             half_width_m_ + reach_m_ + piece_m));
        }
    }
}

void Coat::describe(const Box& box, Digest& digest) const {
    // A stroke that grows changes only the tiles near its end.
    const std::vector<std::uint32_t> near = edges_.meeting(box.grown(half_width_m_ + reach_m_));
    const bool enclosed = paint.points.empty() && edges_.encloses(box.low);
    for (const std::uint32_t edge : near) {
        digest.add(points_[edge], points_[edge + 1], tangents_[edge], tangents_[edge + 1]);
    }
    if (enclosed || !near.empty()) {
        digest.add(enclosed, half_width_m_, paint.fade_m, paint.flow_mps.has_value(),
                   paint.flow_mps.value_or(Xz{}), paint.speed_mps.value_or(-1), paint.foam.value_or(-1),
                   paint.waves.value_or(-1), water.value_or(no_body), paint.dry);
    }
}

Painting::Painting(std::vector<Coat> coats) : coats_(std::move(coats)) {
    std::vector<Segment> boxes(coats_.size());
    for (std::uint32_t number = 0; number < boxes.size(); ++number) {
        boxes[number] = {coats_[number].bounds().low, coats_[number].bounds().high, number};
    }
    boxes_ = Segments(std::move(boxes));
}

std::vector<const Coat*> Painting::reaching(const Box& box) const {
    std::vector<const Coat*> found;
    std::ranges::transform(boxes_.meeting(box), std::back_inserter(found),
                           [&](std::uint32_t number) { return &coats_[number]; });
    return found;
}

} // namespace tarn
