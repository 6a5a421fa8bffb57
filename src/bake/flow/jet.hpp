// A river's water where it has left its channel for a lake or the sea, or is drawn into one.
#pragma once

#include "bake/flow/flow.hpp"

namespace tarn {

struct Jet {
    glm::dvec2 mouth{};
    glm::dvec2 heading{1, 0}; // from the mouth into the still water
    double width_m = 0;
    double depth_m = 0;       // the river's mean
    double discharge_m3s = 0; // negative at an outlet
    double length_m = 0;
    double buoyant = 0; // 1 where it rides on the sea, and so slows less in deep water

    /// From its axis to its edge. A plane jet's half width at half its speed grows by a tenth of its way
    /// (Rajaratnam 1976), and an outlet draws from all round.
    [[nodiscard]] double reach_m(double along_m) const {
        constexpr double at_mouth = 0.6; // widths
        return at_mouth * width_m + (discharge_m3s > 0 ? 0.2 : 1) * std::max(along_m, 0.0);
    }

    [[nodiscard]] Box bounds() const {
        Box box = Box::around(mouth, 2 * width_m);
        box.add(Box::around(mouth + heading * length_m, reach_m(length_m)));
        return box;
    }

    /// The share of its discharge in each metre of width, `aside_m` from its axis.
    [[nodiscard]] double profile(double along_m, double aside_m) const {
        const double out = std::min(std::abs(aside_m) / reach_m(along_m), 1.0);
        return (1 - out * out) * (1 - out * out) * 15 / (16 * reach_m(along_m));
    }

    /// In m/s, where the water is `here_m` deep. Inflow keeps its momentum, and so takes water along.
    [[nodiscard]] glm::dvec2 flow_at(glm::dvec2 place, double here_m) const {
        const double along_m = glm::dot(place - mouth, heading);
        const double share = profile(along_m, turn(mouth, mouth + heading, place));
        if (share == 0 || along_m < -width_m || along_m >= length_m || here_m <= 0) {
            return {};
        }
        const double entrained = discharge_m3s > 0 ? std::sqrt(reach_m(along_m) / reach_m(0)) : 1;
        const double by_depth = here_m < depth_m ? manning_speed(here_m / depth_m)
                                : buoyant > 0    ? std::sqrt(depth_m / here_m)
                                                 : depth_m / here_m;
        return heading * (discharge_m3s / depth_m * share * entrained * by_depth *
                          glm::smoothstep(1.0, 0.2, along_m / length_m));
    }
};

} // namespace tarn
