// Tests the mesh's clusters against the frustum and a pyramid of the host's depth.
#pragma once

#include "render/passes/visibility/visibility_shared.glsl"
#include "render/view/frame.hpp"

namespace tarn::render {

struct Visibility {
    Ref visible;      // ClustersInDoubt, and then those that are drawn unasked
    Ref cluster_draw; // the arguments that draw those
    Ref depth;        // the scene's, for the compute part
};

constexpr int cluster_vertices = 3 * cluster_triangles;

Visibility add_visibility(const Frame& frame);

} // namespace tarn::render
