#include "stage/drawing/readback.hpp"

#include "stage/drawing/pipelines.hpp"

#include <glm/gtc/packing.hpp>

#include <cstring>
#include <limits>

namespace tarn::stage {
namespace {

using gpu::Use;

/// Drops the alpha of RGBA texels whose channels are of type Stored.
template <class Channel, class Stored, class Decode>
RgbImage<Channel> unpack(const gpu::Buffer& buffer, const gpu::ImageDesc& desc, const Decode& decode) {
    const auto* stored = reinterpret_cast<const Stored*>(buffer.bytes());
    RgbImage<Channel> image{static_cast<int>(desc.width), static_cast<int>(desc.height),
                            std::vector<Channel>(std::size_t{3} * desc.width * desc.height)};
    for (std::size_t index = 0; index < image.channels.size(); ++index) {
        image.channels[index] = decode(stored[index + index / 3]);
    }
    return image;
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

Result<void> download(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& image,
                      gpu::Buffer& buffer) {
    const VkDeviceSize pixel_bytes = image.desc.format == display_format ? 4 : 8;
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

RgbImage<std::uint8_t> read_display(const gpu::Buffer& buffer, const gpu::ImageDesc& desc) {
    return unpack<std::uint8_t, std::uint8_t>(buffer, desc, std::identity{});
}

RgbImage<float> read_linear(const gpu::Buffer& buffer, const gpu::ImageDesc& desc, int samples) {
    RgbImage<float> image = unpack<float, std::uint16_t>(
        buffer, desc, [](std::uint16_t half) { return glm::unpackHalf1x16(half); });
    if (samples > 1) {
        return averaged(image, samples);
    }
    return image;
}

RgbImage<double> read_positions(const gpu::Buffer& buffer, const Shot& shot) {
    std::vector<glm::vec4> relative(buffer.size / sizeof(glm::vec4));
    std::memcpy(static_cast<void*>(relative.data()), buffer.bytes(), buffer.size);
    RgbImage<double> image{shot.width, shot.height};
    image.channels.reserve(3 * relative.size());
    for (const glm::vec4 pixel : relative) {
        const glm::dvec3 position = pixel.w > 0 ? to_glm(shot.camera.position) + glm::dvec3(pixel)
                                                : glm::dvec3(std::numeric_limits<double>::quiet_NaN());
        image.channels.insert(image.channels.end(), {position.x, position.y, position.z});
    }
    return image;
}

} // namespace tarn::stage
