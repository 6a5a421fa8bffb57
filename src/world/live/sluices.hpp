// Gates, as sills on the faces between cells.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

struct Sluice {
    struct Face {
        int axis = 0;
        std::uint32_t cell = 0;
        std::array<int, 2> blocks{}; // on either side
        float squareness = 1;
    };

    Sluice(const GateSetup& gate, std::span<const GateSetup> all, const LiveGrid& grid, double time_s);

    /// Cuts the flux that the solver found down to what passes over the gate.
    void hold_back(const Face& face, LiveGrid& grid) const;

    std::vector<Face> faces;
    double crest_m = 0;
    double foot_m = 0;
    double open = 0;
};

} // namespace tarn
