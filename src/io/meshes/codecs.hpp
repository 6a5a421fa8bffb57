// The compressed forms that glTF's extensions give to geometry and textures.
#pragma once

#include <tarn/io.hpp>

#include <optional>

namespace tarn::io::gltf {

using Bytes = std::span<const unsigned char>;

/// As the extension of a buffer view gives them.
struct MeshoptLayout {
    std::size_t count = 0;
    std::size_t stride = 0;
    std::string mode{};
    std::string filter{};
};

/// Of EXT_meshopt_compression and KHR_meshopt_compression. Empty if the bytes do not fit the layout.
std::optional<std::vector<unsigned char>> decode_meshopt(Bytes packed, const MeshoptLayout& layout);

/// An accessor's elements. A float holds any index that the limits allow.
struct Elements {
    std::size_t width = 1;
    std::vector<float> values{};

    [[nodiscard]] std::size_t size() const { return values.size() / width; }
};

struct DracoMesh {
    Elements indices{};
    std::vector<std::pair<std::size_t, Elements>> attributes{}; // by their ids; integers are not normalised
};

/// Empty if the bytes are damaged.
std::optional<DracoMesh> decode_draco(Bytes packed);

/// WebP, or what `decode_rgba` reads. An error's message follows a file's name.
Result<RgbaImage> decode_texture(Bytes encoded);

} // namespace tarn::io::gltf
