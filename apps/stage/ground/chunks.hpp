// The ground as a quadtree of square meshes, built when a view first needs them.
#pragma once

#include "stage/ground/landscape.hpp"
#include "stage/light/outlook.hpp"

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace tarn::stage {

struct GroundVertex {
    glm::vec3 position;  // x and z from the chunk's corner, and world height
    glm::vec4 form;      // the normal's x and z, shore_m, and height over the nearest water
    std::uint32_t cover; // unorm8: forest, open sky, hollow (0.5 is even ground), and beach
    std::uint32_t bed;   // unorm8: rock, gravel, sand and silt; all 0 where the bake names none
};

/// It never changes once it is built.
struct Chunk {
    static constexpr int cells = 32;
    static constexpr int vertex_count = (cells + 1) * (cells + 1) + 4 * cells;

    /// Triangles of the grid and of its skirt, which hides the gap to a coarser neighbour.
    static std::vector<std::uint16_t> indices();

    glm::dvec3 lowest{}; // x and z are the corner
    glm::dvec3 highest{};
    double cell_m = 0;
    float roughness_m = 0; // mean second difference, a measure of what the mesh is too coarse for
    std::vector<GroundVertex> vertices;
};

/// The largest cell that a view accepts.
struct Detail {
    glm::dvec3 eye{};
    double cell_per_m = 0;       // of distance from the eye
    double shore_cell_per_m = 0; // likewise, in chunks that may hold a shore
    double finest_cell_m = 0;
    double unseen_cell_per_m = 0; // outside the frustum; 0 leaves that ground out
};

class Chunks {
public:
    /// What covers the frustum, nearest the eye first.
    std::vector<std::shared_ptr<const Chunk>> select(const Landscape& land, const Frustum& frustum,
                                                     const Detail& detail, const Tasks& tasks);

    /// Forgets the chunks that the last frame did not use, once there are many.
    void begin_frame();

private:
    using Key = std::tuple<int, int, int>; // level, column, row; cells are the world's times 2^level

    struct Node {
        std::shared_ptr<const Chunk> chunk;
        bool near_shore = false;
        std::uint64_t last_frame = 0;
        GroundChecksum checksum{};
    };

    static void build(const Landscape& land, glm::dvec2 corner, double cell_m, Node& node);

    std::map<Key, Node> chunks_;
    std::uint64_t frame_ = 0;
};

} // namespace tarn::stage
