// The resolution that keeps up with the user.
#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace tarn::editor {

/// Picks the share of the full resolution at which a frame fits its time.
class Pace {
public:
    /// It starts at the full number of pixels, halved so many times.
    Pace(double budget_s, int halvings) : budget_s_(budget_s), halvings_(halvings) {}

    [[nodiscard]] glm::ivec2 size_for(glm::ivec2 full) const {
        const double share = std::max(std::exp2(-halvings_), std::min(least_pixels / full.x / full.y, 1.0));
        return glm::max(glm::ivec2(glm::round(glm::dvec2(full) * std::sqrt(share))), 1);
    }

    void took(double seconds) {
        const int change = seconds > budget_s_ ? 1 : seconds < 0.45 * budget_s_ ? -1 : 0;
        halvings_ = std::clamp(halvings_ + change, 0, most_halvings);
    }

private:
    static constexpr int most_halvings = 7;
    static constexpr double least_pixels = 40'000;

    double budget_s_;
    int halvings_;
};

} // namespace tarn::editor
