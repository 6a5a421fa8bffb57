#include "editor/canvas.hpp"

#include "core/try.hpp"
#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <cstring>

#include <spirv/editor_blur.frag.h>
#include <spirv/editor_line.frag.h>
#include <spirv/editor_line.vert.h>
#include <spirv/editor_panel.frag.h>
#include <spirv/editor_panel.vert.h>
#include <spirv/editor_sheen.frag.h>
#include <spirv/editor_sheen.vert.h>
#include <spirv/stage_screen.vert.h>

namespace tarn::editor {
namespace {

using gpu::check;
using gpu::Use;

constexpr VkDeviceSize block_bytes = 256; // a multiple of every device's alignment
constexpr std::uint32_t block_count = 4;  // as shaders/editor_view.glsl binds them
constexpr std::uint32_t image_binding = 4;
constexpr Color line_shadow = 0x70000000;

template <class Item, class Call>
std::vector<Item> listed(const Call& call) {
    std::uint32_t count = 0;
    call(&count, nullptr);
    std::vector<Item> items(count);
    call(&count, items.data());
    return items;
}

/// The device and the swapchain. A frame is finished before the next begins.
class Screen {
public:
    Screen() = default;
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen() {
        if (host_.device != VK_NULL_HANDLE) {
            vkDeviceWaitIdle(host_.device);
            swapchain_ = {};
            acquired_ = {};
            pool_ = {};
            vkDestroyDevice(host_.device, nullptr);
        }
        if (host_.instance != VK_NULL_HANDLE) {
            vkDestroySurfaceKHR(host_.instance, surface_, nullptr);
            vkDestroyInstance(host_.instance, nullptr);
        }
    }

    Result<void> open(GLFWwindow* window, bool validate) {
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .pApplicationName = "tarn",
                                            .apiVersion = VK_API_VERSION_1_3};
        const char* const layer = "VK_LAYER_KHRONOS_validation";
        VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer};
        info.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&info.enabledExtensionCount);
        if (info.ppEnabledExtensionNames == nullptr) {
            return no_device();
        }
        VkInstance instance = VK_NULL_HANDLE;
        TARN_TRY(check(vkCreateInstance(&info, nullptr, &instance), "the window's instance"));
        host_ = {vkGetInstanceProcAddr, instance};
        TARN_TRY(
            check(glfwCreateWindowSurface(instance, window, nullptr, &surface_), "the window's surface"));
        TARN_TRY(choose_device());
        return create_device();
    }

    /// Records with `record`, which returns the image to show, and presents that. False if the swapchain no
    /// longer fits the window.
    Result<bool> present(VkExtent2D size, const std::function<Result<gpu::Image*>(VkCommandBuffer)>& record) {
        if (images_.empty() || size.width != size_.width || size.height != size_.height) {
            TARN_TRY(create_swapchain(size));
        }
        std::uint32_t index = 0;
        VkFence fence = acquired_;
        const VkResult acquired =
            vkAcquireNextImageKHR(host_.device, swapchain_, 100'000'000, nullptr, fence, &index);
        if (acquired != VK_SUCCESS && acquired != VK_SUBOPTIMAL_KHR) { // a covered window may get no image
            return outcome_of(acquired);
        }
        TARN_TRY(
            check(vkWaitForFences(host_.device, 1, &fence, VK_TRUE, UINT64_MAX), "the wait for an image"));
        vkResetFences(host_.device, 1, &fence);
        vkResetCommandPool(host_.device, pool_, 0);
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        TARN_TRY(check(vkBeginCommandBuffer(commands_, &begin), "the window's commands"));
        TARN_ASSIGN(gpu::Image* const frame, record(commands_));
        copy_out(*frame, images_[index]);
        TARN_TRY(check(vkEndCommandBuffer(commands_), "the window's commands"));
        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
        TARN_TRY(check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "the window's frame"));
        TARN_TRY(check(vkQueueWaitIdle(queue_), "the window's frame"));
        VkSwapchainKHR swapchain = swapchain_;
        const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                    .swapchainCount = 1,
                                    .pSwapchains = &swapchain,
                                    .pImageIndices = &index};
        return outcome_of(vkQueuePresentKHR(queue_, &info));
    }

    std::unique_ptr<gpu::Device> device;
    VkSurfaceFormatKHR format{};

private:
    static Error no_device() {
        return {"no Vulkan 1.3 device can draw in a window; update your GPU's driver, or install "
                "mesa-vulkan-drivers to draw on the CPU"};
    }

    Result<bool> outcome_of(VkResult result) {
        if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
            images_.clear();
        } else {
            TARN_TRY(check(result, "showing a frame"));
        }
        return result == VK_SUCCESS;
    }

    Result<void> choose_device() {
        int best = -1;
        for (VkPhysicalDevice candidate :
             listed<VkPhysicalDevice>(std::bind_front(vkEnumeratePhysicalDevices, host_.instance))) {
            VkPhysicalDeviceProperties properties{};
            vkGetPhysicalDeviceProperties(candidate, &properties);
            const int rank = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 1;
            const auto families = listed<VkQueueFamilyProperties>(
                std::bind_front(vkGetPhysicalDeviceQueueFamilyProperties, candidate));
            for (std::uint32_t family = 0; family < families.size(); ++family) {
                VkBool32 presents = VK_FALSE;
                vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface_, &presents);
                if (presents == VK_TRUE && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 &&
                    properties.apiVersion >= VK_API_VERSION_1_3 && rank > best) {
                    best = rank;
                    host_.physical_device = candidate;
                    family_ = family;
                }
            }
        }
        if (best < 0) {
            return no_device();
        }
        // Pictures and panels are sRGB already, so the target must not encode them again.
        const auto formats = listed<VkSurfaceFormatKHR>(
            std::bind_front(vkGetPhysicalDeviceSurfaceFormatsKHR, host_.physical_device, surface_));
        const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offered) {
            return offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM;
        });
        if (plain == formats.end()) {
            return Error{"the display offers no format of 8 bits a channel; set it to 24-bit colour"};
        }
        format = *plain;
        return {};
    }

    Result<void> create_device() {
        const VkPhysicalDeviceVulkan13Features features{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
            .synchronization2 = VK_TRUE,
            .dynamicRendering = VK_TRUE};
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
        const char* const extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
        const VkDeviceCreateInfo info{
            VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue, 0, nullptr, 1, &extension};
        VkDevice handle = VK_NULL_HANDLE;
        TARN_TRY(
            check(vkCreateDevice(host_.physical_device, &info, nullptr, &handle), "the window's device"));
        host_.device = handle;
        vkGetDeviceQueue(handle, family_, 0, &queue_);
        TARN_ASSIGN(device, gpu::Device::create(host_));
        TARN_ASSIGN(acquired_, gpu::make(*device, vkCreateFence, vkDestroyFence,
                                         VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "a fence"));
        const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family_};
        TARN_ASSIGN(pool_,
                    gpu::make(*device, vkCreateCommandPool, vkDestroyCommandPool, pool, "a command pool"));
        const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                                 pool_, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        return check(vkAllocateCommandBuffers(handle, &buffer, &commands_), "a command buffer");
    }

    Result<void> create_swapchain(VkExtent2D size) {
        VkSurfaceCapabilitiesKHR offered{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
        TARN_TRY(check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(host_.physical_device, surface_, &offered),
                       "the window's surface"));
        vkDeviceWaitIdle(host_.device);
        size_ = offered.currentExtent.width == UINT32_MAX ? size : offered.currentExtent;
        const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                            .surface = surface_,
                                            .minImageCount = offered.minImageCount,
                                            .imageFormat = format.format,
                                            .imageColorSpace = format.colorSpace,
                                            .imageExtent = size_,
                                            .imageArrayLayers = 1,
                                            .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                            .preTransform = offered.currentTransform,
                                            .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                            .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                            .clipped = VK_TRUE,
                                            .oldSwapchain = swapchain_};
        TARN_ASSIGN(swapchain_,
                    gpu::make(*device, vkCreateSwapchainKHR, vkDestroySwapchainKHR, info, "a swapchain"));
        images_ = listed<VkImage>(
            std::bind_front(vkGetSwapchainImagesKHR, host_.device, VkSwapchainKHR{swapchain_}));
        return {};
    }

    void copy_out(gpu::Image& frame, VkImage target) {
        const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
            constexpr VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
            constexpr VkAccessFlags2 written = VK_ACCESS_2_MEMORY_WRITE_BIT;
            const VkImageMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                                nullptr,
                                                all,
                                                written,
                                                all,
                                                written,
                                                from,
                                                to,
                                                family_,
                                                family_,
                                                target,
                                                {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
            const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                        .imageMemoryBarrierCount = 1,
                                        .pImageMemoryBarriers = &barrier};
            vkCmdPipelineBarrier2(commands_, &info);
        };
        gpu::use(*device, commands_, frame, Use::transfer_read);
        change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        const VkImageSubresourceLayers layers{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageCopy region{
            layers,
            {},
            layers,
            {},
            {std::min(size_.width, frame.desc.width), std::min(size_.height, frame.desc.height), 1}};
        vkCmdCopyImage(commands_, frame.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    }

    HostDevice host_{};
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    std::uint32_t family_ = 0;
    VkQueue queue_ = VK_NULL_HANDLE;
    gpu::Owned<VkCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    gpu::Owned<VkFence> acquired_;
    gpu::Owned<VkSwapchainKHR> swapchain_;
    VkExtent2D size_{};
    std::vector<VkImage> images_;
};

struct LineVertex {
    glm::vec4 position; // from the eye, and the width in pixels
    glm::vec3 direction;
    Color color;
};

/// Every stroke twice: first a wider shadow, which sets it off from any ground.
std::vector<LineVertex> line_vertices(const Sheet& sheet) {
    std::vector<LineVertex> vertices;
    for (const bool shadow : {true, false}) {
        for (const Stroke& stroke : sheet.overlay->strokes) {
            const auto width_px = static_cast<float>((stroke.width + (shadow ? 1.6 : 0)) * sheet.scale);
            for (std::size_t at = 1; at < stroke.points.size(); ++at) {
                const glm::vec3 from(stroke.points[at - 1] - sheet.lens.eye);
                const glm::vec3 to(stroke.points[at] - sheet.lens.eye);
                const glm::vec3 ahead(sheet.lens.ahead);
                if (from == to || std::max(glm::dot(from, ahead), glm::dot(to, ahead)) <= 0) {
                    continue;
                }
                for (const glm::vec3 end : {from, from, to, to, from, to}) {
                    vertices.push_back(
                        {{end, width_px}, glm::normalize(to - from), shadow ? line_shadow : stroke.color});
                }
            }
        }
    }
    return vertices;
}

} // namespace

struct Canvas::State {
    enum Source : std::uint8_t { font, painting, frame, half_blurred, source_count };

    Screen screen;
    gpu::Layout layout;
    gpu::DescriptorSets sets; // one for each image
    gpu::Pipeline panels, lines, sheen, blur;
    gpu::Owned<VkSampler> sampler;
    std::array<gpu::Image, source_count> images;
    std::array<gpu::Buffer, 2> uploads; // of the font and the painting
    gpu::Buffer blocks, geometry;
    std::optional<RgbaImage> new_font;
    std::shared_ptr<const Painting> uploaded;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkExtent2D size{};

    // Where each kind of vertex starts in `geometry`.
    VkDeviceSize lines_at = 0, sheen_at = 0;
    std::vector<std::array<VkDeviceSize, 2>> lists_at; // vertices and indices
    std::uint32_t line_count = 0;

    [[nodiscard]] const gpu::Device& device() const { return *screen.device; }

    Result<void> create_pipelines() {
        std::vector<VkDescriptorType> types(block_count, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
        types.push_back(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
        TARN_ASSIGN(layout, gpu::Layout::create(device(), types, sizeof(glm::vec2)));
        TARN_ASSIGN(sets, gpu::DescriptorSets::create(device(), layout, source_count));
        TARN_ASSIGN(sampler, gpu::create_sampler(device(), VK_FILTER_LINEAR));
        TARN_TRY(reserve(blocks, block_count * block_bytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
        for (VkDescriptorSet set : sets.sets) {
            for (std::uint32_t block = 0; block < block_count; ++block) {
                gpu::write_buffer(device(), layout, set, block, blocks.handle, block * block_bytes,
                                  block_bytes);
            }
        }
        const auto pipeline = [&](gpu::Spirv vertex, gpu::Spirv fragment, std::uint32_t vertex_bytes,
                                  std::vector<VkVertexInputAttributeDescription> attributes) {
            return gpu::create_graphics(device(), layout,
                                        {vertex,
                                         fragment,
                                         {screen.format.format},
                                         VK_FORMAT_UNDEFINED,
                                         VK_COMPARE_OP_ALWAYS,
                                         vertex_bytes,
                                         std::move(attributes),
                                         vertex_bytes > 0});
        };
        TARN_ASSIGN(panels, pipeline(editor_panel_vert, editor_panel_frag, sizeof(ImDrawVert),
                                     {{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
                                      {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
                                      {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}}));
        TARN_ASSIGN(lines, pipeline(editor_line_vert, editor_line_frag, sizeof(LineVertex),
                                    {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(LineVertex, position)},
                                     {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(LineVertex, direction)},
                                     {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(LineVertex, color)}}));
        TARN_ASSIGN(sheen, pipeline(editor_sheen_vert, editor_sheen_frag, sizeof(glm::vec3),
                                    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}}));
        TARN_ASSIGN(blur, pipeline(stage_screen_vert, editor_blur_frag, 0, {}));
        return {};
    }

    Result<void> reserve(gpu::Buffer& buffer, std::size_t bytes, VkBufferUsageFlags usage) const {
        if (buffer.size <= bytes) {
            TARN_ASSIGN(buffer, gpu::Buffer::create(device(), bytes + bytes / 2, usage, gpu::Memory::host));
        }
        return {};
    }

    Result<void> fit(Source source, VkFormat format, VkExtent2D extent, VkImageUsageFlags usage) {
        gpu::Image& image = images[source];
        if (image.handle == VK_NULL_HANDLE || image.desc.width != extent.width ||
            image.desc.height != extent.height) {
            TARN_ASSIGN(image, gpu::Image::create(device(), {format, extent.width, extent.height,
                                                             usage | VK_IMAGE_USAGE_SAMPLED_BIT}));
            gpu::write_image(device(), sets.sets[source], image_binding, image.view, sampler);
        }
        return {};
    }

    Result<void> upload(Source source, const RgbaImage& picture) {
        const VkExtent2D extent{static_cast<std::uint32_t>(picture.width),
                                static_cast<std::uint32_t>(picture.height)};
        const auto bytes = std::as_bytes(std::span(picture.pixels));
        TARN_TRY(fit(source, VK_FORMAT_R8G8B8A8_UNORM, extent, VK_IMAGE_USAGE_TRANSFER_DST_BIT));
        TARN_TRY(reserve(uploads[source], bytes.size(), 0));
        std::ranges::copy(bytes, uploads[source].bytes());
        const VkBufferImageCopy region{
            0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {extent.width, extent.height, 1}};
        gpu::use(device(), commands, images[source], Use::transfer_write);
        vkCmdCopyBufferToImage(commands, uploads[source].handle, images[source].handle,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        gpu::use(device(), commands, images[source], Use::sampled);
        return {};
    }

    void write_blocks(const Sheet& sheet) const {
        const Lens& lens = sheet.lens;
        const EnvironmentState options;
        EnvironmentFrame view{
            .globals = {.ScreenSize = {static_cast<float>(lens.view.size.x),
                                       static_cast<float>(lens.view.size.y)},
                        .GlintAlpha = options.glint_strength,
                        .MenuBlurRadius = static_cast<int>(options.menu_blur_radius * sheet.scale)},
            .transforms = {to_api(glm::mat4(glm::transpose(glm::mat3(lens.right, lens.up, -lens.ahead)))),
                           {0.85F, 0.7F, 0.3F, 1}},
            .wall_clock_ms = static_cast<std::int64_t>(1000 * sheet.time_s),
            .glint_speed = options.glint_speed};
        glm::mat4 clip_from_view(0);
        clip_from_view[0][0] = static_cast<float>(2 * lens.focal_px / lens.view.size.x);
        clip_from_view[1][1] = static_cast<float>(2 * lens.focal_px / lens.view.size.y);
        clip_from_view[2][3] = -1;
        auto write = [next = blocks.bytes()](const auto&... all) mutable {
            ((std::memcpy(next, &all, sizeof all), next += block_bytes), ...);
        };
        write(view.globals, Projection{to_api(clip_from_view)}, transforms_for(view, DrawKind::entity_glint),
              view.fog);
    }

    Result<void> write_geometry(const Sheet& sheet) {
        std::vector<std::byte> bytes;
        const auto append = [&](const auto& items) {
            const auto more = std::as_bytes(std::span(items.begin(), items.end()));
            const std::size_t at = (bytes.size() + 15) / 16 * 16;
            bytes.resize(at + more.size());
            std::ranges::copy(more, bytes.data() + at);
            return at;
        };
        const std::vector<LineVertex> strokes = line_vertices(sheet);
        line_count = static_cast<std::uint32_t>(strokes.size());
        lines_at = append(strokes);
        std::vector<glm::vec3> triangles;
        triangles.reserve(sheet.overlay->sheen.size());
        for (const glm::dvec3& corner : sheet.overlay->sheen) {
            triangles.emplace_back(corner - sheet.lens.eye);
        }
        sheen_at = append(triangles);
        lists_at.clear();
        for (int list = 0; list < sheet.panels->CmdListsCount; ++list) {
            lists_at.push_back({append(sheet.panels->CmdLists[list]->VtxBuffer),
                                append(sheet.panels->CmdLists[list]->IdxBuffer)});
        }
        TARN_TRY(reserve(geometry, bytes.size() + 16,
                         VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT));
        std::ranges::copy(bytes, geometry.bytes());
        return {};
    }

    void bind(VkPipeline pipeline, Source source, VkDeviceSize vertices_at, glm::vec2 pushed = {}) const {
        VkBuffer buffer = geometry.handle;
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1,
                                &sets.sets[source], 0, nullptr);
        vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &vertices_at);
        vkCmdPushConstants(commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof pushed, &pushed);
    }

    void begin(Source target, std::optional<VkClearValue> clear = {}) {
        gpu::use(device(), commands, images[target], Use::color_target);
        gpu::begin_rendering(device(), commands, size, {{images[target].view, clear}});
    }

    void set_viewport(const Rectangle& area) const {
        const glm::vec2 corner(area.corner);
        const glm::vec2 extent(area.size);
        const VkViewport viewport{corner.x, corner.y, extent.x, extent.y, 0, 1};
        vkCmdSetViewport(commands, 0, 1, &viewport);
    }

    void draw_overlay(const Sheet& sheet) const {
        set_viewport(sheet.lens.view);
        bind(sheen, font, sheen_at);
        vkCmdDraw(commands, static_cast<std::uint32_t>(sheet.overlay->sheen.size()), 1, 0, 0);
        bind(lines, font, lines_at);
        vkCmdDraw(commands, line_count, 1, 0, 0);
        set_viewport({{}, {size.width, size.height}});
    }

    void blur_frame() {
        for (const auto& [from, to] : {std::pair{frame, half_blurred}, {half_blurred, frame}}) {
            vkCmdEndRendering(commands);
            gpu::use(device(), commands, images[from], Use::sampled);
            begin(to);
            bind(blur, from, 0, from == frame ? glm::vec2(1, 0) : glm::vec2(0, 1));
            vkCmdDraw(commands, 3, 1, 0, 0);
        }
    }

    void draw_list(const Sheet& sheet, int index) const {
        const glm::vec2 extent(size.width, size.height);
        const auto [vertices_at, indices_at] = lists_at[index];
        vkCmdBindIndexBuffer(commands, geometry.handle, indices_at,
                             sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
        for (const ImDrawCmd& run : sheet.panels->CmdLists[index]->CmdBuffer) {
            const glm::ivec2 low(glm::clamp(glm::vec2(run.ClipRect.x, run.ClipRect.y), glm::vec2(0), extent));
            const glm::uvec2 span(
                glm::max(glm::ivec2(glm::min(glm::vec2(run.ClipRect.z, run.ClipRect.w), extent)) - low, 0));
            const VkRect2D scissor{{low.x, low.y}, {span.x, span.y}};
            vkCmdSetScissor(commands, 0, 1, &scissor);
            if (run.UserCallback != nullptr) {
                draw_overlay(sheet);
            } else if (run.ElemCount > 0) {
                bind(panels, run.TextureId == ImTextureID{} ? font : painting, vertices_at, extent);
                vkCmdDrawIndexed(commands, run.ElemCount, 1, run.IdxOffset, static_cast<int>(run.VtxOffset),
                                 0);
            }
        }
    }

    Result<gpu::Image*> record(const Sheet& sheet) {
        for (const Source target : {frame, half_blurred}) {
            TARN_TRY(fit(target, screen.format.format, size,
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT));
        }
        if (new_font) {
            TARN_TRY(upload(font, *std::exchange(new_font, std::nullopt)));
        }
        if (sheet.painting && std::exchange(uploaded, sheet.painting) != sheet.painting) {
            TARN_TRY(upload(painting, sheet.painting->image));
        }
        write_blocks(sheet);
        TARN_TRY(write_geometry(sheet));
        begin(frame, VkClearValue{{{0.09F, 0.1F, 0.115F, 1}}});
        for (int list = 0; list < sheet.panels->CmdListsCount; ++list) {
            if (sheet.panels->CmdLists[list] == sheet.dialog) {
                blur_frame();
            }
            draw_list(sheet, list);
        }
        vkCmdEndRendering(commands);
        return &images[frame];
    }
};

Canvas::Canvas(std::unique_ptr<State> state) : state_(std::move(state)) {}
Canvas::Canvas(Canvas&&) noexcept = default;
Canvas& Canvas::operator=(Canvas&&) noexcept = default;
Canvas::~Canvas() = default;

Result<Canvas> Canvas::create(GLFWwindow* window, bool validate) {
    auto state = std::make_unique<State>();
    TARN_TRY(state->screen.open(window, validate));
    TARN_TRY(state->create_pipelines());
    return Canvas(std::move(state));
}

bool Canvas::on_cpu() const {
    return state_->device().properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

void Canvas::set_font(RgbaImage atlas) {
    state_->new_font = std::move(atlas);
}

Result<bool> Canvas::draw(const Sheet& sheet) {
    state_->size = {static_cast<std::uint32_t>(sheet.panels->DisplaySize.x),
                    static_cast<std::uint32_t>(sheet.panels->DisplaySize.y)};
    return state_->screen.present(state_->size, [&](VkCommandBuffer commands) {
        state_->commands = commands;
        return state_->record(sheet);
    });
}

} // namespace tarn::editor
