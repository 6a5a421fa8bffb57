// How far a river's water shows in the lake or the sea that it runs into.
#pragma once

#include "bake/flow/jet.hpp"
#include "bake/jobs/cache.hpp"

#include <functional>
#include <optional>

namespace tarn {

/// The river's water rides the current, spreads by itself in every direction, and goes round land. It fades
/// with the time that it takes to reach a place.
class Plume {
public:
    /// In m/s, and empty on land.
    using Current = std::function<std::optional<glm::dvec2>(glm::dvec2 place)>;

    struct Share {
        std::uint16_t water = 0;
        double share = 0;
    };

    Plume(const Jet& jet, std::uint16_t water, double finest_m, const Current& current_at);

    [[nodiscard]] Share at(glm::dvec2 place) const;

    /// Its share is 0 outside.
    [[nodiscard]] const Box& bounds() const { return bounds_; }
    /// The size of the smallest billows that matter.
    [[nodiscard]] double finest_m() const;
    /// Names all that `at` depends on.
    [[nodiscard]] const Key& key() const { return key_; }

private:
    [[nodiscard]] glm::dvec2 place_of(int node) const;
    [[nodiscard]] double age_at(glm::dvec2 place) const;
    void spread(const Jet& jet, const Current& current_at);

    glm::dvec2 mouth_;
    std::uint16_t water_;
    double reach_m_; // from the mouth to a side of the grid
    double cell_m_;
    int side_;
    std::vector<float> ages_; // by rows; 1 where the river's water has faded away
    Box bounds_;
    Key key_{};
};

} // namespace tarn
