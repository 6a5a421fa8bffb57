// Live water's gates, as walls of concrete.
#pragma once

#include "stage/setting.hpp"

#include <tarn/world.hpp>

namespace tarn::stage {

/// Whether they differ in no more than how far they are open.
bool have_same_shapes(std::span<const Gate> some, std::span<const Gate> others);

/// Each is shut, and measured from its first point at the height 0. It is thick enough to hide the step in
/// the water, which takes a cell.
std::vector<Model> models_of(std::span<const Gate> gates, double cell_m);

/// Appends those of `now` that have a model. `modelled` have the models from `first_model` on.
void add_gates(std::span<const Gate> now, std::span<const Gate> modelled, int first_model,
               std::vector<Mover>& movers);

} // namespace tarn::stage
