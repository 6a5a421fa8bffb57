// The current that carries rivers' water through a lake. Jets alone would gain and lose water, so a potential
// flow is added that leaves every cell with as much as it had, and sends none through the shore.
#pragma once

#include "bake/flow/jet.hpp"

namespace tarn {

struct LakeFlow {
    glm::dvec2 corner{};
    double cell_m = 1;
    glm::ivec2 size{};
    std::vector<glm::vec3> cells{}; // by rows: discharge a metre along x and z, and conveyance

    /// In m/s, to be added to the jets, where the water is `depth_m` deep.
    [[nodiscard]] glm::dvec2 flow_at(glm::dvec2 place, double depth_m) const;
};

/// `depth_m` is 0 outside the lake. What the jets bring and do not take away evaporates evenly.
LakeFlow solve_lake_flow(const Box& lake, double finest_m, std::span<const Jet> jets,
                         const std::function<double(glm::dvec2)>& depth_m);

} // namespace tarn
