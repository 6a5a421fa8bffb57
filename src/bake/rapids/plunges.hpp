// Where falls land.
#pragma once

#include "bake/bodies/shape.hpp"

namespace tarn {

/// All doubles, so that its bytes can be digested.
struct Plunge {
    glm::dvec2 from{}; // the ends of the line that the sheet lands on
    glm::dvec2 to{};
    double level_m = 0; // of its pool
    double drop_m = 0;
    double churn = 0; // see heave.glsl

    /// Of water at this level.
    [[nodiscard]] double churn_at(glm::dvec2 place, double water_m) const;
};

class Plunges {
public:
    Plunges() = default;
    explicit Plunges(std::span<const Fall> falls);

    [[nodiscard]] std::vector<Plunge> reaching(const Box& box) const;

private:
    std::vector<Plunge> plunges_;
    Segments boxes_;
};

} // namespace tarn
