#include "render/host_checks.hpp"

#include "core/try.hpp"
#include "executors/vulkan/gpu/device.hpp"

#include <fmt/core.h>

#include <tuple>

namespace tarn {

namespace render {
namespace {

bool is_depth(VkFormat format) {
    return format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT &&
           format != VK_FORMAT_S8_UINT;
}

struct HostImage {
    const char* name;
    VkImageView view;
    ImageFacts facts;
    VkImageUsageFlags usage;
    const char* format_name = nullptr; // in RendererDesc, for a target
    VkFormat format = VK_FORMAT_UNDEFINED;
};

Result<void> check_image(const HostImage& image, const ViewDesc& view) {
    const auto refuse = [&](std::string message) { return Error{std::move(message), "", 0, image.name}; };
    const bool wanted = image.format_name == nullptr || image.format != VK_FORMAT_UNDEFINED;
    if (wanted == (image.view == VK_NULL_HANDLE)) {
        return refuse(wanted
                          ? "needs an image view"
                          : fmt::format("must be given exactly when RendererDesc::{} is", image.format_name));
    }
    const ImageFacts& facts = image.facts;
    if (facts.format != VK_FORMAT_UNDEFINED && image.format_name != nullptr && facts.format != image.format) {
        return refuse(fmt::format("has VkFormat {}, and RendererDesc::{} is {}",
                                  static_cast<int>(facts.format), image.format_name,
                                  static_cast<int>(image.format)));
    }
    if ((facts.width != 0 || facts.height != 0) &&
        (facts.width != view.width || facts.height != view.height)) {
        return refuse(fmt::format("is {}x{}, and the view is {}x{}; call resize", facts.width, facts.height,
                                  view.width, view.height));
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
          {&OptionalFeatures::float16, "enabled.float16"}}) {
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

Result<void> check_images(const ViewFrame& frame, const RendererDesc& desc, const ViewDesc& view) {
    constexpr VkImageUsageFlags sampled = VK_IMAGE_USAGE_SAMPLED_BIT;
    constexpr VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const FrameImageFacts& facts = frame.facts;
    for (const HostImage& image :
         {HostImage{"scene_color", frame.scene_color, facts.scene_color, sampled},
          HostImage{"scene_depth", frame.scene_depth.view, facts.scene_depth, sampled},
          HostImage{"surroundings", frame.surroundings, {}, sampled},
          HostImage{"target_color", frame.target_color, facts.target_color, drawn, "color_format",
                    desc.color_format},
          HostImage{"target_depth", frame.target_depth.view, facts.target_depth,
                    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, "depth_format", desc.depth_format},
          HostImage{"target_motion", frame.target_motion, facts.target_motion, drawn, "motion_format",
                    desc.motion_format},
          HostImage{"target_reactive", frame.target_reactive, facts.target_reactive, drawn, "reactive_format",
                    desc.reactive_format}}) {
        TARN_TRY(check_image(image, view));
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
    if (frame.target_color == frame.scene_color || frame.target_depth.view == frame.scene_depth.view) {
        return Error{
            "water reads the scene while it draws: copy the scene's colour and depth to other images first"};
    }
    return {};
}

} // namespace render
} // namespace tarn
