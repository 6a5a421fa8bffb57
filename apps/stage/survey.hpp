// Chooses what each view of a frame draws: the camera's, the sun's, and those of the cube map.
#pragma once

#include "stage/chunks.hpp"
#include "stage/landscape.hpp"
#include "stage/outlook.hpp"
#include "stage/props.hpp"
#include "stage/setting.hpp"
#include "stage/shaders/params.hpp"

#include <array>

namespace tarn::stage {

struct DrawList {
    Viewpoint viewpoint;
    std::vector<const Chunk*> chunks{};
    std::vector<PropBatch> props{};
    double tree_reach_m = 0;
};

struct Survey {
    DrawList camera;
    std::array<DrawList, cascade_count> cascades; // smallest first
    std::array<DrawList, 6> faces;
    int water_cascade = 1; // the one that serves the water in view best
};

/// A landscape and what has been built of it.
struct Ground {
    Landscape land;
    Chunks chunks{};
    Props props{};
};

/// Without `draw_ground` the lists hold viewpoints alone. They are valid until the next survey of `ground`.
Survey survey(Ground& ground, const Outlook& outlook, bool draw_ground, const Tasks& tasks,
              std::span<const Lamp> lamps = {}, std::span<const Mover> movers = {});

} // namespace tarn::stage
