// Shows frames in a window.
#pragma once

#include "host/frame_queue.hpp"
#include "host/window.hpp"

namespace tarn::host {

class Swapchain {
public:
    /// The context must have been made with the window's presentation.
    static Result<std::unique_ptr<Swapchain>> create(Context& context, const Window& window);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    /// It does not encode sRGB: what is drawn must be so already.
    [[nodiscard]] VkFormat format() const { return format_.format; }

    /// `record` must draw the whole screen. It waits for room in the queue, and for all frames only when
    /// the window's size has changed. False if nothing was shown, so that it has to be drawn again.
    Result<bool> present(VkExtent2D size, const std::function<Result<void>(Frame&, const Screen&)>& record);

private:
    struct Image {
        VkImage handle = VK_NULL_HANDLE;
        gpu::Owned<VkImageView> view{};
        gpu::Owned<VkSemaphore> drawn{};
    };

    explicit Swapchain(Context& context) : context_(&context) {}
    Result<void> choose_format();
    Result<void> fit(VkExtent2D size);
    Result<bool> outcome_of(VkResult result);

    Context* context_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkSurfaceFormatKHR format_{};
    gpu::Owned<VkSwapchainKHR> swapchain_;
    std::vector<Image> images_;
    std::array<gpu::Owned<VkSemaphore>, frames_in_flight> acquired_; // the next is the first
    std::unique_ptr<FrameQueue> frames_;
    VkExtent2D asked_{}; // 0 once it is out of date
    VkExtent2D size_{};
};

} // namespace tarn::host
