// Trees, stones and grass, scattered over the landscape plot by plot when a view first needs them.
#pragma once

#include "stage/ground/landscape.hpp"
#include "stage/light/outlook.hpp"
#include "stage/shaders/params.hpp"

#include <map>
#include <tuple>
#include <vector>

namespace tarn::stage {

/// Props of one kind at one level of detail, with their feet relative to the viewpoint.
struct PropBatch {
    int kind = kind_tree;
    int quads = 1; // of each prop
    std::vector<Instance> props{};
    int model = 0;              // for kind_model
    glm::vec4 tilt{0, 0, 0, 1}; // likewise
};

/// Which props a view draws, and how finely.
struct PropDetail {
    glm::dvec3 eye{};
    double pixel_rad = 1;  // decides how far each kind is drawn
    double coarseness = 1; // shapes are as simple as for pixels this many times larger
    double nearest_m = 0;
    double farthest_m = 1e9;
    double smallest_m = 0;
};

/// Trees thin out over the last third of this distance.
double tree_reach_m(double pixel_rad);

/// For a prop of this size on screen.
int tree_quads(double pixels);
int stone_quads(double pixels);

/// See Instance::trait.
inline float tree_trait(float stand_density, bool broadleaf) {
    return broadleaf ? -1 - stand_density : stand_density;
}

class Props {
public:
    std::vector<PropBatch> select(const Landscape& land, const Viewpoint& viewpoint, const PropDetail& detail,
                                  const Tasks& tasks);

    /// Forgets the plots that the last frame did not use, once there are many.
    void begin_frame();

private:
    struct Plot {
        std::vector<Instance> props; // feet from the plot's corner
        GroundChecksum checksum{};
        std::uint64_t last_frame = 0;
    };

    static void fill(const Landscape& land, std::size_t layer_index, glm::ivec2 place, glm::dvec2 corner,
                     Plot& plot);

    std::map<std::tuple<std::size_t, int, int>, Plot> plots_; // by layer, column and row
    std::uint64_t frame_ = 0;
};

} // namespace tarn::stage
