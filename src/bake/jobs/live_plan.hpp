// A scene's live water, checked and ready for the world file.
#pragma once

#include "world/live/setup.hpp"
#include "world/tile.hpp"

#include <tarn/scene.hpp>

namespace tarn {

struct LivePlan {
    LiveSetup setup{};                // its regions have no water yet
    std::vector<GridPlace> squares{}; // whose tiles it needs, wet or dry
};

/// `info` has the terrain's place and the cell.
Result<LivePlan> plan_live(const Scene& scene, const WorldInfo& info);

} // namespace tarn
