#include "io/meshes/codecs.hpp"

#include "io/images/image_files.hpp"

#include <draco/compression/decode.h>
#include <webp/decode.h>

namespace tarn::io::gltf {

std::optional<DracoMesh> decode_draco(Bytes packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        return std::nullopt;
    }
    const draco::Mesh& mesh = *decoded.value();
    DracoMesh out;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            out.indices.values.push_back(static_cast<float>(corner.value()));
        }
    }
    for (int number = 0; number < mesh.num_attributes(); ++number) {
        // A copy, as only Draco's own flag would normalise it, and the accessor's is the one that counts.
        draco::PointAttribute attribute;
        attribute.CopyFrom(*mesh.attribute(number));
        attribute.set_normalized(false);
        const auto width = static_cast<std::int8_t>(attribute.num_components());
        if (width < 1) {
            return std::nullopt;
        }
        Elements elements{attribute.num_components()};
        elements.values.resize(elements.width * mesh.num_points());
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            if (!attribute.ConvertValue(attribute.mapped_index(point), width,
                                        &elements.values[elements.width * point.value()])) {
                return std::nullopt;
            }
        }
        out.attributes.emplace_back(mesh.attribute(number)->unique_id(), std::move(elements));
    }
    return out;
}

Result<RgbaImage> decode_texture(Bytes encoded) {
    RgbaImage image;
    if (WebPGetInfo(encoded.data(), encoded.size(), &image.width, &image.height) == 0) {
        return decode_rgba(std::as_bytes(encoded));
    }
    const Error damaged{"is a damaged or animated WebP; convert it to PNG"};
    if (std::max(image.width, image.height) > max_image_side) { // only an animation's canvas can be
        return damaged;
    }
    image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    if (WebPDecodeRGBAInto(encoded.data(), encoded.size(),
                           reinterpret_cast<std::uint8_t*>(image.pixels.data()),
                           std::span(image.pixels).size_bytes(), 4 * image.width) == nullptr) {
        return damaged;
    }
    return image;
}

} // namespace tarn::io::gltf
