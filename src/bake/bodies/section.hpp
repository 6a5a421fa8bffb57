// The shapes of a carved channel, and where running water turns white.
#pragma once

#include "core/noise.hpp"

#include <tarn/scene.hpp>

#include <algorithm>
#include <cmath>

namespace tarn {

/// Whether the bake may let its banks wander and deepen its bends.
inline bool is_wild(const River& river) {
    return river.carve && river.smooth && river.section == ChannelSection::natural;
}

/// Of the water `side` of the way to a bank, as a share of the deepest. That lies at `skew`.
inline double section_depth(ChannelSection section, double side, double skew = 0) {
    if (std::abs(side) >= 1) {
        return 0;
    }
    const double from_deepest = (side - skew) / (1 - skew * side);
    return section == ChannelSection::box   ? 1
           : section == ChannelSection::vee ? 1 - std::abs(from_deepest)
                                            : 1 - from_deepest * from_deepest;
}

/// The means of `section_depth` across a channel, and of its 5/3rd power.
struct SectionMeans {
    double depth = 1;
    double conveyance = 1;
};

inline SectionMeans section_means(ChannelSection section, double skew) {
    const double squared = skew * skew; // the parabola's are true to this order
    return section == ChannelSection::box   ? SectionMeans{}
           : section == ChannelSection::vee ? SectionMeans{0.5, 0.375}
                                            : SectionMeans{(1 - squared) * (1 + 0.6 * squared) * 2 / 3,
                                                           0.5686 * (1 - squared) * (1 + 0.474 * squared)};
}

/// Riffles break from a slope of about 1.5%, and cascades are white from 7% (Montgomery and Buffington 1997).
inline double white_water_on(double slope) {
    return 0.9 * glm::smoothstep(0.008, 0.08, slope);
}

/// Rapids break in patches, and run together as they grow wilder.
inline double in_patches(double white_water, glm::dvec2 place) {
    const double patch = 0.65 * value_noise(7, place / 5.0) + 0.35 * value_noise(8, place / 2.0);
    return std::clamp(white_water * (1 + 1.6 * patch * (1 - white_water)), 0.0, 1.0);
}

} // namespace tarn
