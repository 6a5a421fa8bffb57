// Copies out the surface's positions, and the count of clusters drawn.
#pragma once

#include "render/passes/falls/falls.hpp"

namespace tarn::render {

void add_readback(const Frame& frame, const Surface& surface, const Falls& falls,
                  const Visibility& visibility, const Ref& samples_passed);

/// From what the view's last frame copied out.
std::uint32_t clusters_drawn(const Workspace& workspace, plan::Executor& executor);

} // namespace tarn::render
