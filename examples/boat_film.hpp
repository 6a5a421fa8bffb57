// The same simulation as the server's, rendered: wakes, splashes, and a hull that stays dry.
#pragma once

#include "stage/stage.hpp"

#include <functional>

namespace drift {

using Develop =
    std::function<tarn::Result<void>(const std::string& name, const tarn::stage::Picture& picture)>;

/// Follows the boat from `start` over the world's first fall, and hands over a picture at each of four
/// moments. `shot` gives the size and the setting. The tiles along the way must be loaded.
tarn::Result<void> film(tarn::stage::Stage& stage, const tarn::Terrain& terrain, tarn::World& world,
                        tarn::Xz start, tarn::stage::Shot shot, const tarn::Tasks& tasks,
                        const Develop& develop);

} // namespace drift
