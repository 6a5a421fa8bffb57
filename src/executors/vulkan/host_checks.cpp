#include "executors/vulkan/host_checks.hpp"

#include "core/try.hpp"
#include "executors/vulkan/gpu/device.hpp"

#include <fmt/core.h>

#include <tuple>

namespace tarn::vulkan {
namespace {

bool is_depth(VkFormat format) {
    return format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT &&
           format != VK_FORMAT_S8_UINT;
}

struct HostImage {
    const char* name;
    ImageFacts facts;
    VkImageUsageFlags usage;
    const char* format_name = nullptr; // in RendererDesc, for a target
    VkFormat format = VK_FORMAT_UNDEFINED;
};

Result<void> check_image(const HostImage& image) {
    const auto refuse = [&](std::string message) { return Error{std::move(message), "", 0, image.name}; };
    const ImageFacts& facts = image.facts;
    if (facts.format != VK_FORMAT_UNDEFINED && image.format_name != nullptr && facts.format != image.format) {
        return refuse(fmt::format("has VkFormat {}, and RendererDesc::{} is {}",
                                  static_cast<int>(facts.format), image.format_name,
                                  static_cast<int>(image.format)));
    }
    if (facts.usage != 0 && (facts.usage & image.usage) == 0) {
        return refuse(image.usage == VK_IMAGE_USAGE_SAMPLED_BIT ? "lacks the usage SAMPLED"
                                                                : "lacks the usage of an attachment");
    }
    return {};
}

} // namespace

Result<void> check_device(const RendererDesc& desc) {
    const HostDevice& host = desc.host;
    TARN_ASSIGN(const OptionalFeatures has, device_requirements(host.get_instance_proc_addr, host.instance,
                                                                host.physical_device, host.enabled));
    for (const auto& [feature, name] :
         {std::pair{&OptionalFeatures::int64_atomics, "enabled.int64_atomics"},
          {&OptionalFeatures::conditional_rendering, "enabled.conditional_rendering"},
          {&OptionalFeatures::float16, "enabled.float16"},
          {&OptionalFeatures::subgroup_ballot, "enabled.subgroup_ballot"}}) {
        if (host.enabled.*feature != has.*feature) {
            return Error{"is set, and the device lacks that feature; pass what device_requirements returned",
                         "", 0, name};
        }
    }
    if (desc.color_format == VK_FORMAT_UNDEFINED) {
        return Error{"is needed", "", 0, "color_format"};
    }
    const auto get_properties =
        TARN_VULKAN_LOAD(host.get_instance_proc_addr, host.instance, vkGetPhysicalDeviceFormatProperties);
    for (const auto& [format, needs, name] :
         {std::tuple{desc.color_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT, "color_format"},
          {desc.depth_format, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, "depth_format"},
          {desc.motion_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, "motion_format"},
          {desc.reactive_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT, "reactive_format"}}) {
        if (format == VK_FORMAT_UNDEFINED) {
            continue;
        }
        VkFormatProperties properties{};
        get_properties(host.physical_device, format, &properties);
        if ((properties.optimalTilingFeatures & needs) == 0) {
            return Error{
                fmt::format("this device cannot draw that into VkFormat {}", static_cast<int>(format)), "", 0,
                name};
        }
    }
    return {};
}

Result<void> check_facts(const FrameImageFacts& facts, const RendererDesc& desc) {
    constexpr VkImageUsageFlags sampled = VK_IMAGE_USAGE_SAMPLED_BIT;
    constexpr VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    for (const HostImage& image :
         {HostImage{"scene_color", facts.scene_color, sampled},
          HostImage{"scene_depth", facts.scene_depth, sampled},
          HostImage{"target_color", facts.target_color, drawn, "color_format", desc.color_format},
          HostImage{"target_depth", facts.target_depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                    "depth_format", desc.depth_format},
          HostImage{"target_motion", facts.target_motion, drawn, "motion_format", desc.motion_format},
          HostImage{"target_reactive", facts.target_reactive, drawn, "reactive_format",
                    desc.reactive_format}}) {
        TARN_TRY(check_image(image));
    }
    if (is_depth(facts.scene_color.format)) {
        return Error{"has a depth format", "", 0, "scene_color"};
    }
    if (const VkFormat format = facts.scene_depth.format;
        format != VK_FORMAT_UNDEFINED && format != VK_FORMAT_R32_SFLOAT && !is_depth(format)) {
        return Error{
            fmt::format("has VkFormat {}, and needs a depth format or R32_SFLOAT", static_cast<int>(format)),
            "", 0, "scene_depth"};
    }
    return {};
}

} // namespace tarn::vulkan
