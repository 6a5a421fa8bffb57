#include "host/swapchain.hpp"

#include <algorithm>

namespace tarn::host {
namespace {

using gpu::check;

constexpr std::uint64_t patience_ns = 100'000'000; // a covered window may get no image
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

Result<gpu::Owned<VkSemaphore>> create_semaphore(const gpu::Device& device) {
    return gpu::make(device, vkCreateSemaphore, vkDestroySemaphore,
                     VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, "a semaphore");
}

void change_layout(const Frame& frame, VkImage image, VkImageLayout from, VkImageLayout to) {
    constexpr VkPipelineStageFlags2 drawing = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkAccessFlags2 drawn =
        VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT;
    const bool ends = to == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    const VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                        .srcStageMask = drawing,
                                        .srcAccessMask = ends ? drawn : 0,
                                        .dstStageMask = drawing,
                                        .dstAccessMask = ends ? 0 : drawn,
                                        .oldLayout = from,
                                        .newLayout = to,
                                        .image = image,
                                        .subresourceRange = whole_image};
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .imageMemoryBarrierCount = 1,
                                .pImageMemoryBarriers = &barrier};
    frame.device().vkCmdPipelineBarrier2(frame.commands, &info);
}

} // namespace

Result<std::unique_ptr<Swapchain>> Swapchain::create(Context& context, const Window& window) {
    std::unique_ptr<Swapchain> made(new Swapchain(context));
    TARN_ASSIGN(made->surface_, window.create_surface(context.host().instance));
    TARN_TRY(made->choose_format());
    TARN_ASSIGN(made->frames_, FrameQueue::create(context));
    for (auto& semaphore : made->acquired_) {
        TARN_ASSIGN(semaphore, create_semaphore(context.device()));
    }
    return made;
}

Swapchain::~Swapchain() {
    frames_.reset();
    images_.clear();
    swapchain_ = {};
    vkDestroySurfaceKHR(context_->host().instance, surface_, nullptr);
}

Result<void> Swapchain::choose_format() {
    const HostDevice& host = context_->host();
    VkBool32 presents = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(host.physical_device, host.graphics_family, surface_, &presents);
    if (presents == VK_FALSE) {
        return Error{context_->device_name() + " cannot draw in this window; choose another device"};
    }
    TARN_ASSIGN(const auto formats,
                gpu::enumerate(VkSurfaceFormatKHR{}, "the window's formats",
                               vkGetPhysicalDeviceSurfaceFormatsKHR, host.physical_device, surface_));
    const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offered) {
        return offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM;
    });
    if (plain == formats.end()) {
        return Error{"the display offers no format of 8 bits a channel; set it to 24-bit colour"};
    }
    format_ = *plain;
    return {};
}

Result<void> Swapchain::fit(VkExtent2D size) {
    const gpu::Device& device = context_->device();
    VkSurfaceCapabilitiesKHR offered{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
    TARN_TRY(check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.host.physical_device, surface_, &offered),
                   "the window's surface"));
    size_ = offered.currentExtent.width == UINT32_MAX ? size : offered.currentExtent;
    if (size_.width == 0 || size_.height == 0) { // it has just been minimised
        return {};
    }
    // Nothing else tells when the old images' semaphores are free.
    TARN_TRY(check(vkQueueWaitIdle(context_->graphics_queue()), "the window's last frames"));
    images_.clear();
    const std::uint32_t count = std::clamp(frames_in_flight + 1, offered.minImageCount,
                                           offered.maxImageCount > 0 ? offered.maxImageCount : UINT32_MAX);
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_,
                                        .minImageCount = count,
                                        .imageFormat = format_.format,
                                        .imageColorSpace = format_.colorSpace,
                                        .imageExtent = size_,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                        .preTransform = offered.currentTransform,
                                        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_};
    TARN_ASSIGN(swapchain_,
                gpu::make(device, vkCreateSwapchainKHR, vkDestroySwapchainKHR, info, "a swapchain"));
    TARN_ASSIGN(const auto handles, gpu::enumerate(VkImage{}, "the window's images", vkGetSwapchainImagesKHR,
                                                   device.handle, VkSwapchainKHR{swapchain_}));
    for (VkImage handle : handles) {
        Image& image = images_.emplace_back(Image{handle});
        const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = handle,
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                         .format = format_.format,
                                         .subresourceRange = whole_image};
        TARN_ASSIGN(image.view,
                    gpu::make(device, vkCreateImageView, vkDestroyImageView, view, "an image view"));
        TARN_ASSIGN(image.drawn, create_semaphore(device));
    }
    asked_ = size;
    return {};
}

Result<bool> Swapchain::outcome_of(VkResult result) {
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
        asked_ = {};
    } else {
        TARN_TRY(check(result, "showing a frame"));
    }
    return result == VK_SUCCESS;
}

Result<bool> Swapchain::present(VkExtent2D size,
                                const std::function<Result<void>(Frame&, const Screen&)>& record) {
    const auto fits = [&] { return size.width == asked_.width && size.height == asked_.height; };
    if (!fits()) {
        TARN_TRY(fit(size));
    }
    if (!fits()) {
        return false;
    }
    TARN_TRY(frames_->make_room()); // which frees the semaphore too
    std::uint32_t index = 0;
    const VkResult acquired = vkAcquireNextImageKHR(context_->device().handle, swapchain_, patience_ns,
                                                    acquired_.front(), VK_NULL_HANDLE, &index);
    if (acquired != VK_SUCCESS && acquired != VK_SUBOPTIMAL_KHR) {
        return outcome_of(acquired);
    }
    const Image& image = images_[index];
    const auto draw = [&](Frame& frame) {
        change_layout(frame, image.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        Result<void> recorded = record(frame, {image.view, size_});
        change_layout(frame, image.handle, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                      VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        return recorded;
    };
    VkSemaphore drawn = image.drawn;
    TARN_TRY(frames_->submit(draw, acquired_.front(), drawn));
    std::ranges::rotate(acquired_, acquired_.begin() + 1);
    VkSwapchainKHR swapchain = swapchain_;
    const VkPresentInfoKHR info{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn, 1, &swapchain, &index};
    return outcome_of(vkQueuePresentKHR(context_->graphics_queue(), &info));
}

} // namespace tarn::host
