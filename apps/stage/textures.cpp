#include "stage/textures.hpp"

#include "core/noise.hpp"
#include "core/try.hpp"
#include "stage/cutouts.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <functional>

namespace tarn::stage {
namespace {

constexpr float largest_half = 60000;

Texels texture_of(const Model& model) {
    if (model.texture.empty() || model.texture_width < 1) {
        return {1, 1, {glm::vec4(1)}};
    }
    return Texels::from_bytes(model.texture, model.texture_width, Encoding::srgb);
}

/// What drifts in a portal.
Texels specks() {
    constexpr int side = 256;
    Texels texels{side, side};
    for (int index = 0; index < side * side; ++index) {
        const double light = hash_unit(1, index) < 0.012 ? 0.3 + 0.7 * hash_unit(2, index) : 0.015;
        texels.values.emplace_back(light, light, light, 1);
    }
    return texels;
}

/// Times `factor`, in half floats with every mip level, ready to sample. Submits and waits.
Result<gpu::Image> upload_texture(Context& context, const Texels& texels, float factor = 1,
                                  const std::function<Texels(const Texels&)>& halve = &Texels::halved) {
    std::vector<std::uint64_t> packed;
    std::vector<VkBufferImageCopy> regions;
    for (Texels level = texels;; level = halve(level)) {
        const glm::uvec2 size(level.width, level.height);
        regions.push_back({.bufferOffset = packed.size() * sizeof(std::uint64_t),
                           .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT,
                                                static_cast<std::uint32_t>(regions.size()), 0, 1},
                           .imageExtent = {size.x, size.y, 1}});
        for (const glm::vec4 value : level.values) {
            packed.push_back(glm::packHalf4x16(glm::min(value * factor, largest_half)));
        }
        if (size == glm::uvec2(1)) {
            break;
        }
    }
    const gpu::Device& device = context.device();
    const auto bytes = std::as_bytes(std::span(packed));
    const auto levels = static_cast<std::uint32_t>(regions.size());
    TARN_ASSIGN(const auto staging, gpu::Buffer::create(device, bytes.size(), 0, gpu::Memory::host));
    std::ranges::copy(bytes, staging.bytes());
    TARN_ASSIGN(auto image,
                gpu::Image::create(device, {VK_FORMAT_R16G16B16A16_SFLOAT, regions[0].imageExtent.width,
                                            regions[0].imageExtent.height,
                                            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                            levels, false, 0, gpu::Queues::both}));
    const auto record = [&](VkCommandBuffer commands) -> Result<void> {
        gpu::use(device, commands, image, gpu::Use::transfer_write);
        vkCmdCopyBufferToImage(commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                               levels, regions.data());
        gpu::use(device, commands, image, gpu::Use::sampled);
        return {};
    };
    TARN_TRY(context.submit(record));
    return image;
}

} // namespace

Result<gpu::Owned<VkSampler>> create_repeating_sampler(const gpu::Device& device) {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    return gpu::make(device, device.vkCreateSampler, device.vkDestroySampler, info, "a sampler");
}

Result<SettingImages> SettingImages::upload(Context& context, const Setting& setting) {
    SettingImages images;
    if (setting.sky) {
        const glm::vec3 light = setting.sky->irradiance;
        images.sky_unit = std::max({light.r, light.g, light.b, 1e-20F});
        TARN_ASSIGN(images.sky, upload_texture(context, setting.sky->texels, 1 / images.sky_unit));
    }
    if (!setting.foam.values.empty()) {
        TARN_ASSIGN(images.foam, upload_texture(context, setting.foam));
    }
    if (!setting.algae.values.empty()) {
        TARN_ASSIGN(images.algae, upload_texture(context, setting.algae));
    }
    return images;
}

Result<ModelMeshes> ModelMeshes::upload(Context& context, std::span<const Model> models) {
    ModelMeshes made;
    std::vector<ModelVertex> vertices;
    for (const Model& model : models) {
        const int layers = model.name == "end_portal" ? 15 : model.name == "end_gateway" ? 16 : 0;
        const Texels texels = layers > 0 ? specks() : texture_of(model);
        TARN_ASSIGN(auto texture, upload_texture(context, texels, 1, CutoutHalver(texels)));
        made.meshes.push_back({static_cast<std::uint32_t>(vertices.size()),
                               static_cast<std::uint32_t>(model.vertices.size()), layers,
                               std::move(texture)});
        vertices.insert(vertices.end(), model.vertices.begin(), model.vertices.end());
    }
    const auto bytes = std::as_bytes(std::span(vertices));
    TARN_ASSIGN(made.vertices, gpu::Buffer::create(context.device(), std::max<std::size_t>(bytes.size(), 1),
                                                   VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, gpu::Memory::host));
    std::ranges::copy(bytes, made.vertices.bytes());
    return made;
}

} // namespace tarn::stage
