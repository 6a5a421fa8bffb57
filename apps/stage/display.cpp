#include "stage/display.hpp"

#include "core/try.hpp"
#include "stage/scenery.hpp"

#include <glm/gtc/packing.hpp>

#include <cstring>

#include <spirv/stage_edges.frag.h>
#include <spirv/stage_screen.vert.h>
#include <spirv/stage_tone.frag.h>

namespace tarn::stage {
namespace {

using gpu::Use;

constexpr VkFormat display_format = VK_FORMAT_R8G8B8A8_UNORM; // the shader encodes sRGB, to dither after it

Result<void> download(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& image,
                      VkDeviceSize pixel_bytes, gpu::Buffer& buffer) {
    const VkDeviceSize bytes = pixel_bytes * image.desc.width * image.desc.height;
    if (buffer.size != bytes) {
        TARN_ASSIGN(buffer, gpu::Buffer::create(device, bytes, 0, gpu::Memory::readback));
    }
    gpu::use(device, commands, image, Use::transfer_read);
    gpu::use(device, commands, buffer, Use::transfer_write);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {image.desc.width, image.desc.height, 1}};
    vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer.handle, 1,
                           &region);
    gpu::use(device, commands, buffer, Use::host_read);
    return {};
}

/// Drops the alpha of RGBA texels whose channels are of type Stored.
template <class Stored, class Channel, class Decode>
void unpack(const gpu::Buffer& buffer, const gpu::ImageDesc& desc, RgbImage<Channel>& image,
            const Decode& decode) {
    std::vector<Stored> stored(buffer.size / sizeof(Stored));
    std::memcpy(stored.data(), buffer.bytes(), buffer.size); // mapped memory may be slow to read piecemeal
    image = {static_cast<int>(desc.width), static_cast<int>(desc.height),
             std::vector<Channel>(stored.size() / 4 * 3)};
    for (std::size_t index = 0; index < image.channels.size(); ++index) {
        image.channels[index] = decode(stored[index + index / 3]);
    }
}

RgbImage<float> averaged(const RgbImage<float>& fine, int samples) {
    RgbImage<float> image{fine.width / samples, fine.height / samples};
    image.channels.resize(std::size_t{3} * image.width * image.height);
    const float weight = 1 / static_cast<float>(samples * samples);
    auto value = fine.channels.begin();
    for (int y = 0; y < fine.height; ++y) {
        for (int x = 0; x < fine.width; ++x) {
            const std::size_t pixel = static_cast<std::size_t>(y / samples) * image.width + x / samples;
            for (int channel = 0; channel < 3; ++channel) {
                image.channels[3 * pixel + channel] += weight * *value++;
            }
        }
    }
    return image;
}

} // namespace

Result<Display> Display::create(const gpu::Device& device) {
    Display made;
    made.device_ = &device;
    const std::vector<VkDescriptorType> types(4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    TARN_ASSIGN(made.layout_, gpu::Layout::create(device, types, sizeof(DisplayParams)));
    TARN_ASSIGN(made.sets_, gpu::DescriptorSets::create(device, made.layout_, 1));
    TARN_ASSIGN(made.tone_, gpu::create_graphics(device, made.layout_,
                                                 {stage_screen_vert, stage_tone_frag, {color_format}}));
    TARN_ASSIGN(made.edges_, gpu::create_graphics(device, made.layout_,
                                                  {stage_screen_vert, stage_edges_frag, {display_format}}));
    TARN_ASSIGN(made.nearest_, gpu::create_sampler(device, VK_FILTER_NEAREST));
    TARN_ASSIGN(made.linear_, gpu::create_sampler(device, VK_FILTER_LINEAR));
    return made;
}

Result<void> Display::record(VkCommandBuffer commands, gpu::Image& color, gpu::Image& depth_with_water,
                             gpu::Image& depth_without_water, const DisplayParams& params) {
    samples_ = params.samples;
    const gpu::Device& device = *device_;
    const VkExtent2D size{color.desc.width, color.desc.height};
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    TARN_TRY(fit(device, toned_, {color_format, size.width, size.height, usage}));
    TARN_TRY(fit(device, finished_, {display_format, size.width / samples_, size.height / samples_, usage}));
    VkDescriptorSet set = sets_.sets[0];
    std::uint32_t binding = 0;
    for (gpu::Image* input : {&color, &depth_with_water, &depth_without_water}) {
        gpu::write_image(device, set, binding++, input->view, nearest_);
        gpu::use(device, commands, *input, Use::sampled);
    }
    gpu::write_image(device, set, binding, toned_.view, linear_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1, &set, 0,
                            nullptr);

    vkCmdPushConstants(commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof(params), &params);

    const auto fill = [&](gpu::Image& target, VkPipeline pipeline) {
        gpu::use(device, commands, target, Use::color_target);
        gpu::begin_rendering(device, commands, {target.desc.width, target.desc.height},
                             {{target.view, VkClearValue{}}});
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdDraw(commands, 3, 1, 0, 0);
        device.vkCmdEndRendering(commands);
    };
    fill(toned_, tone_);
    gpu::use(device, commands, toned_, Use::sampled);
    fill(finished_, edges_);
    TARN_TRY(download(device, commands, finished_, 4, display_bytes_));
    return download(device, commands, color, 8, linear_bytes_);
}

void Display::read(Picture& picture) const {
    unpack<std::uint8_t>(display_bytes_, finished_.desc, picture.display, std::identity{});
    unpack<std::uint16_t>(linear_bytes_, toned_.desc, picture.linear,
                          [](std::uint16_t half) { return glm::unpackHalf1x16(half); });
    if (samples_ > 1) {
        picture.linear = averaged(picture.linear, samples_);
    }
}

} // namespace tarn::stage
