// The world's height map as an image. land.glsl reads it.
#pragma once

#include "render/plan/steps.hpp"
#include "world/height_map.hpp"

namespace tarn::render {

struct Land {
    Ref image{};
    bool exists = false;
    glm::dvec3 corner{}; // the lowest, in world space
    glm::dvec3 size_m{1};
    float cell_m = 1;
};

class LandImage {
public:
    /// Runs the upload.
    Result<void> update(Resources& resources, Steps& steps, const HeightMap& map);

    [[nodiscard]] Land land(const Ref& blank) const;

private:
    Owned image_;
    Land land_;
};

} // namespace tarn::render
