// What a pass is given: one view's frame, its resources, and the steps to add to.
#pragma once

#include "render/passes/splashes/splashes_shared.glsl"
#include "render/plan/workspace.hpp"
#include "render/view/uniforms.hpp"

namespace tarn::render {

/// What `stir` has left for the views.
struct StirredWater {
    Ref ripples{};
    std::span<const SplashRecord> splashes{}; // in this view
};

/// The cascades, which the first view of a frame computes for all.
struct CascadeWork {
    Ref spectra{"spectra"};
    Ref halfway{"halfway"};
    Ref image{"cascades"};
    Ref lenses{"lenses"}; // which each view with caustics makes of the image
    SpectrumParameters parameters{};
    int layers = 0; // to compute
    int speeds = 0;
};

/// A rehearsal, when a view is made, has only sizes: no camera, world or host's images.
struct Frame {
    Steps& steps;
    Workspace& workspace;
    const plan::PlannerDesc& desc;
    const ViewDesc& view;
    const plan::ViewFrame& given;
    const Uniforms& uniforms;
    const WorldRefs& world;
    CascadeWork cascades{};
    StirredWater stirred{};
    bool split = false;

    const FrameConstants& constants = uniforms.frame;
    /// What is drawn. Make images by `all_pixels`, or by `all_vertices`.
    ivec2 pixels{uniforms.globals.ScreenSize.x, uniforms.globals.ScreenSize.y};
    ivec2 all_pixels{view.width, view.height};
    ivec2 all_vertices{constants.grid_image_size};

    Ref scene_color{"scene_color", 0, given.scene_color};
    Ref scene_depth{"scene_depth", 0, given.scene_depth.view};
    Ref surroundings{"surroundings", 0, given.surroundings};
    /// For shaders that include light.glsl.
    std::array<Ref, 2> host_light{host_or("shadow_depth", given.sun.shadow_depth, world.blank),
                                  host_or("ambient_image", given.ambient_image, world.blank)};
    Targets color_target{pixels, {"target_color", 0, given.target_color, Format::host_color}};

    /// The size of an image whose texels pixels may share.
    [[nodiscard]] ivec2 all_patches() const { return groups_over(all_pixels, patch_size_for(view)); }

    [[nodiscard]] Ref image(Name name, Format format, ivec2 size, Keep keep = Keep::for_its_passes) const {
        const glm::uvec2 texels = size;
        return workspace.declare(
            name,
            {.kind = plan::ResourceKind::image, .format = format, .width = texels.x, .height = texels.y},
            keep);
    }
    [[nodiscard]] Ref buffer(Name name, std::size_t bytes) const {
        return workspace.declare(name, {.bytes = bytes}, Keep::for_its_passes);
    }
    /// A buffer that starts each frame with this value.
    template <class Value>
    [[nodiscard]] Ref buffer_of(Name name, const Value& value) const {
        const Ref made = buffer(name, sizeof value);
        steps.start_with(made, value);
        return made;
    }

    /// For an image that only some frames write.
    [[nodiscard]] Ref either(bool written, const Ref& image, const Ref& otherwise) const {
        return written || steps.rehearsing() ? image : otherwise.as(image.name);
    }

    static Ref host_or(Name name, plan::HostHandle image, const Ref& otherwise) {
        return image != 0 ? Ref{name, 0, image} : otherwise.as(name);
    }
};

inline std::size_t area_of(ivec2 size) {
    return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y);
}

constexpr int square_vertices = 6;
constexpr int whole_target_vertices = 3;

/// Adds every pass's steps.
void add_passes(const Frame& frame);

} // namespace tarn::render
