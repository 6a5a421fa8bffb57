// A Model has one texture, which repeats and is cut out where its alpha is under a half. This brings any
// number of glTF's textures, samplers and alpha modes to that form.
#pragma once

#include <tarn/io.hpp>

#include <functional>
#include <optional>

namespace tarn::io::gltf {

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// An image, and how a material reads it.
struct Paint {
    std::optional<std::size_t> image{}; // without one, white
    std::array<Wrap, 2> wrap{};
    int least_alpha = 0; // of a texel that shows, from 0 to 255

    auto operator<=>(const Paint&) const = default;
};

/// A run of a model's vertices.
struct PaintedRun {
    Paint paint{};
    std::size_t first = 0;
    std::size_t count = 0;
};

using ImageReader = std::function<Result<RgbaImage>(std::size_t image)>;

/// Gives the model its texture. Where one image will not do as it is, they are packed side by side, and
/// triangles are cut where their image wraps. `runs` cover the vertices, in order.
Result<void> attach_texture(Model& model, std::span<const PaintedRun> runs, const ImageReader& read_image);

} // namespace tarn::io::gltf
