// A plan's formats and host handles, as Vulkan's.
#pragma once

#include <bit>
#include <tarn/plan.hpp>
#include <tarn/renderer.hpp>

namespace tarn::vulkan {

inline VkFormat format_of(plan::Format format, const RendererDesc& desc) {
    using enum plan::Format;
    switch (format) {
    case none:
        return VK_FORMAT_UNDEFINED;
    case rgba8_unorm:
        return VK_FORMAT_R8G8B8A8_UNORM;
    case rg16_float:
        return VK_FORMAT_R16G16_SFLOAT;
    case rgba16_float:
        return VK_FORMAT_R16G16B16A16_SFLOAT;
    case r32_float:
        return VK_FORMAT_R32_SFLOAT;
    case rg32_float:
        return VK_FORMAT_R32G32_SFLOAT;
    case rgba32_float:
        return VK_FORMAT_R32G32B32A32_SFLOAT;
    case rg32_uint:
        return VK_FORMAT_R32G32_UINT;
    case rgba32_uint:
        return VK_FORMAT_R32G32B32A32_UINT;
    case depth32_float:
        return VK_FORMAT_D32_SFLOAT;
    case host_color:
        return desc.color_format;
    case host_depth:
        return desc.depth_format;
    case host_motion:
        return desc.motion_format;
    case host_reactive:
        return desc.reactive_format;
    }
    return VK_FORMAT_UNDEFINED;
}

/// Those that are not dispatchable have 64 bits everywhere.
template <class Handle>
Handle handle_of(plan::HostHandle host) {
    return std::bit_cast<Handle>(host);
}

} // namespace tarn::vulkan
