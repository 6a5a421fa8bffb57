// Whether what a host hands over will do.
#pragma once

#include <tarn/renderer.hpp>

namespace tarn::vulkan {

/// Its device has the features that it says it enabled, and can draw into its formats.
Result<void> check_device(const RendererDesc& desc);

/// The formats and usages that it states. The planner checks the rest.
Result<void> check_facts(const FrameImageFacts& facts, const RendererDesc& desc);

} // namespace tarn::vulkan
