// Conifers, planted plot by plot where the landscape has forest.
#pragma once

#include "stage/landscape.hpp"
#include "stage/outlook.hpp"

#include <array>
#include <map>
#include <utility>
#include <vector>

namespace tarn::stage {

/// How many branches a tree is drawn with, from nearest to farthest. The last is a bare outline.
inline constexpr std::array<int, 5> tree_branches{420, 150, 56, 20, 0};

struct TreeInstance {
    glm::vec3 foot; // from the viewpoint
    float height_m;
    glm::vec4 traits; // two random numbers from 0 to 1, the density of the stand, and open sky
};

using TreesByDetail = std::array<std::vector<TreeInstance>, tree_branches.size()>;

/// Which trees a view draws.
struct TreeDetail {
    glm::dvec3 eye{};
    double pixel_rad = 1;
    double nearest_m = 0;
    double farthest_m = 0; // they thin out over the last third
};

class Forest {
public:
    TreesByDetail select(const Landscape& land, const Viewpoint& viewpoint, const TreeDetail& detail,
                         const Tasks& tasks);

    /// Forgets the plots that this frame did not use, once there are many.
    void end_frame();

private:
    struct Plot {
        std::vector<TreeInstance> trees; // feet from the plot's corner
        bool planted = false;
        std::uint64_t last_frame = 0;
    };

    std::map<std::pair<int, int>, Plot> plots_;
    std::uint64_t frame_ = 0;
};

} // namespace tarn::stage
