// Whether a frame that a host hands over will do.
#pragma once

#include <tarn/planner.hpp>

namespace tarn::render {

/// All but its camera.
Result<void> check_frame(const plan::ViewFrame& frame, const plan::PlannerDesc& desc, const ViewDesc& view);

} // namespace tarn::render
