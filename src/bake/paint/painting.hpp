// A scene's paint, as shapes that can say how much of each lies at a place.
#pragma once

#include "bake/bodies/shape.hpp"

namespace tarn {

class Coat {
public:
    Coat(const BakeGround& ground, const Paint& given, std::optional<std::uint16_t> own_water);

    /// How far from a dry area the distance to the shore feels it.
    static constexpr double dry_reach_m = 16;

    struct Cover {
        double outside_m = 0; // negative inside
        double share = 0;
        glm::dvec2 flow_mps{};
    };

    /// Empty beyond its reach.
    [[nodiscard]] std::optional<Cover> cover_at(glm::dvec2 place) const;

    [[nodiscard]] Box bounds() const { return edges_.bounds().grown(half_width_m_ + reach_m_); }

    /// As Shape::detailed_parts. The inside of a wide outline is even, and needs none.
    void detailed_parts(const std::function<void(const Box&)>& name) const;
    void describe(const Box& box, Digest& digest) const;

    const Paint& paint;
    std::optional<std::uint16_t> water;

private:
    double cell_m_;
    double half_width_m_;
    double reach_m_; // past its edge
    std::vector<glm::dvec2> points_;
    std::vector<glm::dvec2> tangents_; // at those of a stroke
    Segments edges_;
};

class Painting {
public:
    Painting() = default;
    explicit Painting(std::vector<Coat> coats);

    [[nodiscard]] std::span<const Coat> all() const { return coats_; }

    /// In the scene's order.
    [[nodiscard]] std::vector<const Coat*> reaching(const Box& box) const;

private:
    std::vector<Coat> coats_;
    Segments boxes_;
};

} // namespace tarn
