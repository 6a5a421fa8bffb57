// Finds the water that a camera sees, and so where to draw what it mirrors from.
#pragma once

#include "stage/light/outlook.hpp"

#include <optional>

namespace tarn::stage {

struct Probe {
    glm::dvec3 position;
    double away_m = 0;
};

/// A point just over the water nearest the camera, by preference in view and clear of the bank.
Probe find_probe(const Snapshot& world, const Viewpoint& camera);

/// The level of the calm water that fills most of the picture, if there is enough to be worth a planar image.
std::optional<double> find_mirror_level(const Snapshot& world, const Viewpoint& camera);

} // namespace tarn::stage
