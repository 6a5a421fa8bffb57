#include "editor/drawing/window_renderer.hpp"

#include <tarn/environment.hpp>

#include <algorithm>

#include <spirv/editor_blur.frag.h>
#include <spirv/editor_line.frag.h>
#include <spirv/editor_line.vert.h>
#include <spirv/editor_picture.frag.h>
#include <spirv/editor_sheen.frag.h>
#include <spirv/editor_sheen.vert.h>
#include <spirv/stage_screen.vert.h>

namespace tarn::editor {
namespace {

using gpu::Use;

constexpr VkDeviceSize block_bytes = 256; // a multiple of every device's alignment
constexpr std::uint32_t block_count = 4;  // as shaders/editor_view.glsl binds them
constexpr std::uint32_t image_binding = 4;
constexpr Color line_shadow = 0x70000000;
constexpr VkClearValue background{{{0.09F, 0.1F, 0.115F, 1}}};

struct LineVertex {
    glm::vec4 position; // from the eye, and the width in pixels
    glm::vec3 direction;
    Color color;
};

/// Every stroke twice: first a wider shadow, which sets it off from any ground.
std::vector<LineVertex> line_vertices(const WindowContents& contents) {
    std::vector<LineVertex> vertices;
    for (const bool shadow : {true, false}) {
        for (const Stroke& stroke : contents.overlay->strokes) {
            const auto width_px = static_cast<float>((stroke.width + (shadow ? 1.6 : 0)) * contents.scale);
            for (std::size_t at = 1; at < stroke.points.size(); ++at) {
                const glm::vec3 from(stroke.points[at - 1] - contents.lens.eye);
                const glm::vec3 to(stroke.points[at] - contents.lens.eye);
                const glm::vec3 ahead(contents.lens.ahead);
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

Result<host::BufferRange> write_blocks(host::Frame& frame, const WindowContents& contents) {
    const Lens& lens = contents.lens;
    const EnvironmentState options;
    EnvironmentFrame view{
        .globals = {.ScreenSize = {static_cast<float>(lens.view.size.x),
                                   static_cast<float>(lens.view.size.y)},
                    .GlintAlpha = options.glint_strength,
                    .MenuBlurRadius = static_cast<int>(options.menu_blur_radius * contents.scale)},
        .transforms = {to_api(glm::mat4(glm::transpose(glm::mat3(lens.right, lens.up, -lens.ahead)))),
                       {0.85F, 0.7F, 0.3F, 1}},
        .wall_clock_ms = static_cast<std::int64_t>(1000 * contents.time_s),
        .glint_speed = options.glint_speed};
    glm::mat4 clip_from_view(0);
    clip_from_view[0][0] = static_cast<float>(2 * lens.focal_px / lens.view.size.x);
    clip_from_view[1][1] = static_cast<float>(2 * lens.focal_px / lens.view.size.y);
    clip_from_view[2][3] = -1;
    TARN_ASSIGN(const host::BufferRange blocks, frame.allocate(block_count * block_bytes));
    auto write = [next = blocks.bytes](const auto&... all) mutable {
        ((std::memcpy(next, &all, sizeof all), next += block_bytes), ...);
    };
    write(view.globals, Projection{to_api(clip_from_view)}, transforms_for(view, DrawKind::entity_glint),
          view.fog);
    return blocks;
}

} // namespace

Result<WindowRenderer> WindowRenderer::create(const host::Context& context, VkFormat format) {
    const gpu::Device& device = context.device();
    WindowRenderer made;
    made.format_ = format;
    TARN_ASSIGN(made.gui_, host::GuiRenderer::create(context, format));
    std::vector<VkDescriptorType> types(block_count, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    types.push_back(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    TARN_ASSIGN(made.layout_, gpu::Layout::create(device, types, sizeof(glm::vec4)));
    TARN_ASSIGN(made.sampler_, gpu::create_sampler(device, VK_FILTER_LINEAR));
    const auto pipeline = [&](gpu::Spirv vertex, gpu::Spirv fragment, std::uint32_t vertex_bytes,
                              std::vector<VkVertexInputAttributeDescription> attributes) {
        return gpu::create_graphics(device, made.layout_,
                                    {.vertex = vertex,
                                     .fragment = fragment,
                                     .colors = {format},
                                     .vertex_bytes = vertex_bytes,
                                     .attributes = std::move(attributes),
                                     .blends = true});
    };
    TARN_ASSIGN(made.picture_, pipeline(stage_screen_vert, editor_picture_frag, 0, {}));
    TARN_ASSIGN(made.lines_, pipeline(editor_line_vert, editor_line_frag, sizeof(LineVertex),
                                      {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(LineVertex, position)},
                                       {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(LineVertex, direction)},
                                       {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(LineVertex, color)}}));
    TARN_ASSIGN(made.sheen_, pipeline(editor_sheen_vert, editor_sheen_frag, sizeof(glm::vec3),
                                      {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}}));
    TARN_ASSIGN(made.blur_,
                gpu::create_graphics(device, made.layout_, {stage_screen_vert, editor_blur_frag, {format}}));
    return made;
}

Result<void> WindowRenderer::bind(host::Frame& frame, const host::BufferRange& blocks,
                                  gpu::Image& image) const {
    TARN_ASSIGN(VkDescriptorSet set, frame.allocate_set(layout_));
    for (std::uint32_t block = 0; block < block_count; ++block) {
        gpu::write_buffer(frame.device(), layout_, set, block, blocks.buffer,
                          blocks.offset + block * block_bytes, block_bytes);
    }
    gpu::write_image(frame.device(), set, image_binding, image.view, sampler_);
    vkCmdBindDescriptorSets(frame.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1, &set, 0,
                            nullptr);
    return {};
}

void WindowRenderer::push(const host::Frame& frame, glm::vec4 values) const {
    vkCmdPushConstants(frame.commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof values, &values);
}

Result<void> WindowRenderer::draw_view(host::Frame& frame, const host::Screen& screen,
                                       const host::BufferRange& blocks,
                                       const WindowContents& contents) const {
    VkCommandBuffer commands = frame.commands;
    const std::vector<LineVertex> strokes = line_vertices(contents);
    std::vector<glm::vec3> triangles(contents.overlay->sheen.size());
    std::ranges::transform(contents.overlay->sheen, triangles.begin(),
                           [&](glm::dvec3 corner) { return glm::vec3(corner - contents.lens.eye); });
    TARN_ASSIGN(const host::BufferRange stroke_vertices, frame.write<LineVertex>(strokes));
    TARN_ASSIGN(const host::BufferRange sheen_vertices, frame.write<glm::vec3>(triangles));
    for (gpu::Image* layer : contents.picture) {
        gpu::use(frame.device(), commands, *layer, Use::sampled);
    }

    gpu::begin_rendering(frame.device(), commands, screen.size, {{screen.view, background}});
    const glm::vec4 area(contents.lens.view.corner, contents.lens.view.size);
    const VkViewport viewport{area[0], area[1], area[2], area[3], 0, 1};
    // The window may have shrunk since it was laid out.
    const glm::uvec2 last(screen.size.width, screen.size.height);
    const glm::uvec2 low = glm::min(glm::uvec2(contents.lens.view.corner), last);
    const glm::uvec2 size = glm::min(glm::uvec2(contents.lens.view.size), last - low);
    const VkRect2D scissor{{static_cast<std::int32_t>(low.x), static_cast<std::int32_t>(low.y)},
                           {size.x, size.y}};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &scissor);
    push(frame, area);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, picture_);
    Result<void> bound;
    for (gpu::Image* layer : contents.picture) {
        if (bound = bind(frame, blocks, *layer); !bound) {
            break;
        }
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    const auto draw = [&](VkPipeline pipeline, const host::BufferRange& vertices, std::size_t count) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &vertices.offset);
        vkCmdDraw(commands, static_cast<std::uint32_t>(count), 1, 0, 0);
    };
    if (bound) {
        draw(sheen_, sheen_vertices, triangles.size());
        draw(lines_, stroke_vertices, strokes.size());
    }
    frame.device().vkCmdEndRendering(commands);
    return bound;
}

Result<void> WindowRenderer::blur(host::Frame& frame, const host::BufferRange& blocks, gpu::Image& from,
                                  const host::Screen& to, glm::vec2 axis) const {
    gpu::use(frame.device(), frame.commands, from, Use::sampled);
    TARN_TRY(bind(frame, blocks, from));
    gpu::begin_rendering(frame.device(), frame.commands, to.size, {{to.view, background}});
    vkCmdBindPipeline(frame.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, blur_);
    push(frame, {axis, 0, 0});
    vkCmdDraw(frame.commands, 3, 1, 0, 0);
    frame.device().vkCmdEndRendering(frame.commands);
    return {};
}

Result<void> WindowRenderer::record(host::Frame& frame, const host::Screen& screen,
                                    const WindowContents& contents) {
    if (contents.new_font) {
        TARN_TRY(gui_->upload_font(frame));
    }
    TARN_ASSIGN(const host::BufferRange blocks, write_blocks(frame, contents));
    const std::span<ImDrawList*> panels = contents.panels;
    const auto dialog = std::ranges::find(panels, contents.dialog);
    if (dialog == panels.end()) {
        TARN_TRY(draw_view(frame, screen, blocks, contents));
        return gui_->draw(frame, screen, panels);
    }
    for (gpu::Image* image : {&unblurred_, &half_blurred_}) {
        TARN_TRY(frame.fit(*image, {format_, screen.size.width, screen.size.height,
                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}));
        gpu::use(frame.device(), frame.commands, *image, Use::color_target);
    }
    TARN_TRY(draw_view(frame, {unblurred_.view, screen.size}, blocks, contents));
    TARN_TRY(gui_->draw(frame, {unblurred_.view, screen.size}, {panels.begin(), dialog}));
    TARN_TRY(blur(frame, blocks, unblurred_, {half_blurred_.view, screen.size}, {1, 0}));
    TARN_TRY(blur(frame, blocks, half_blurred_, screen, {0, 1}));
    return gui_->draw(frame, screen, {dialog, panels.end()});
}

} // namespace tarn::editor
