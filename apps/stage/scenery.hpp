// Draws everything but the water: shadows, the cube map of the surroundings, and the camera's opaque frame.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "stage/survey.hpp"
#include "stage/textures.hpp"

namespace tarn::stage {

inline constexpr VkFormat color_format = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

/// Makes `image` anew unless it already has this size.
Result<void> fit(const gpu::Device& device, gpu::Image& image, const gpu::ImageDesc& desc);

/// Between images of one size and format, or from the part of `from` that starts at column `from_x`.
void copy(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& from, gpu::Image& to,
          int from_x = 0);

class Scenery {
public:
    static Result<Scenery> create(const gpu::Device& device);

    /// The frame recorded before must have finished.
    Result<void> record(VkCommandBuffer commands, const Survey& lists, const Outlook& outlook,
                        const Landscape& land, const SettingImages& images, const ModelMeshes& models);

    gpu::Image color; // exposed
    gpu::Image depth; // at the centres of the pixels
    gpu::Image surroundings;
    gpu::Image water_shadow;
    glm::mat4 water_shadow_from_camera{1};

private:
    /// Ground and props are drawn at the centre, corners and edge midpoints of each pixel, unless the whole
    /// picture is supersampled.
    struct Samples {
        gpu::Image surface, depth, lit;
    };
    enum Shape : std::uint8_t { tree, stone, blades, turned, ground, mesh, shape_count };
    static Shape shape_of(int kind);
    struct Pass; // one view's share of the frame

    Result<void> fit_images(const Survey& lists, const Outlook& outlook);
    Result<void> upload(VkCommandBuffer commands, std::span<Pass> passes, const Outlook& outlook);
    void describe(const Pass& pass, const Daylight& daylight, VkImageView sky);
    void draw_models(VkCommandBuffer commands, const Pass& pass, const PropBatch& batch, int first_prop,
                     bool shadow) const;
    void draw_geometry(VkCommandBuffer commands, const Pass& pass, bool shadow) const;
    void draw_shadows(VkCommandBuffer commands, std::span<const Pass> cascades);
    void draw_view(VkCommandBuffer commands, const Pass& pass, VkImageView target, gpu::Image& target_depth);
    void blur_surroundings(VkCommandBuffer commands);

    const gpu::Device* device_ = nullptr;
    gpu::Layout layout_;
    gpu::DescriptorSets sets_;
    std::array<gpu::Pipeline, shape_count> surfaces_, casters_;
    gpu::Pipeline light_, compose_;
    gpu::Owned<VkSampler> nearest_, linear_, repeating_;
    gpu::Buffer uniforms_, indices_, vertices_, props_, lights_, sky_upload_;
    std::uint32_t chunk_index_count_ = 0;
    gpu::Image sky_, shadows_, face_depth_, halved_;
    Samples camera_samples_, face_samples_;
    std::array<gpu::Owned<VkImageView>, 6> face_views_;
};

} // namespace tarn::stage
