#include "io/meshes/primitive.hpp"

#include "core/try.hpp"
#include "io/meshes/polygon.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::io::gltf {
namespace {

constexpr std::size_t triangle_list = 4;
constexpr std::size_t triangle_strip = 5;
constexpr std::size_t triangle_fan = 6;
constexpr std::size_t most_vertices = 1 << 24; // a float holds every index up to this

std::size_t mode_of(const Json& primitive) {
    return primitive.contains("mode") ? whole(primitive.at("mode")) : triangle_list;
}

Wrap wrap_of(const Json& code) {
    constexpr std::size_t clamp_to_edge = 33071;
    constexpr std::size_t mirrored_repeat = 33648;
    return whole(code) == clamp_to_edge     ? Wrap::clamp
           : whole(code) == mirrored_repeat ? Wrap::mirror
                                            : Wrap::repeat;
}

/// Scales, turns and then shifts. As v runs down the image, a positive turn takes u towards -v.
glm::dmat3x2 texture_from_uv(const Json& transform) {
    const glm::dvec2 scale = given_or(member(transform, "scale"), glm::dvec2(1));
    const double angle = given_or(member(transform, "rotation"), 0.0);
    return {scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
            scale.y * glm::dvec2(std::sin(angle), std::cos(angle)),
            given_or(member(transform, "offset"), glm::dvec2(0))};
}

Vec3 narrowed(glm::dvec3 value) {
    return {static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.z)};
}

} // namespace

Result<Primitive> Primitive::read(Document& document, const Json& entry) {
    Primitive primitive;
    const Json& attributes = member(entry, "attributes");
    if (mode_of(entry) < triangle_list || !attributes.contains("POSITION")) {
        return primitive;
    }
    TARN_TRY(document.unpack_draco(entry));
    const auto read_shape = [&](const Json& source, Shape& shape) -> Result<void> {
        TARN_ASSIGN(shape.positions, document.accessor(member(source, "POSITION")));
        TARN_ASSIGN(shape.normals, document.accessor(member(source, "NORMAL")));
        return {};
    };
    TARN_TRY(read_shape(attributes, primitive.shape_));
    for (const Json& target : member(entry, "targets")) {
        TARN_TRY(read_shape(target, primitive.targets_.emplace_back()));
    }
    for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
        Influence& influence = primitive.influences_.emplace_back();
        TARN_ASSIGN(influence.joints, document.accessor(member(attributes, fmt::format("JOINTS_{}", set))));
        TARN_ASSIGN(influence.weights, document.accessor(member(attributes, fmt::format("WEIGHTS_{}", set))));
    }
    TARN_ASSIGN(primitive.uvs_, document.accessor(member(attributes, "TEXCOORD_0")));
    TARN_ASSIGN(primitive.colors_, document.accessor(member(attributes, "COLOR_0")));
    TARN_TRY(primitive.read_corners(document, entry));
    TARN_TRY(primitive.read_material(document, entry));
    return primitive;
}

Result<void> Primitive::read_corners(Document& document, const Json& entry) {
    TARN_ASSIGN(const Elements* indices, document.accessor(member(entry, "indices")));
    const std::size_t vertex_count = shape_.positions->size();
    const bool indexed = entry.contains("indices");
    const std::size_t count = indexed ? indices->values.size() : vertex_count;
    // Draco gives a list, even for a strip.
    const std::size_t mode =
        extension(entry, "KHR_draco_mesh_compression").is_null() ? mode_of(entry) : triangle_list;
    if (mode > triangle_fan) {
        return damaged("a primitive's mode is not one of glTF's");
    }
    if (count > (mode == triangle_list ? 3 * most_triangles : most_triangles + 2) ||
        vertex_count > most_vertices) {
        return too_many_triangles();
    }
    for (const float index : indices->values) {
        if (index < 0 || index >= static_cast<float>(vertex_count)) {
            return damaged(fmt::format("a triangle uses vertex {} of {}", index, vertex_count));
        }
    }
    const auto add = [&](std::initializer_list<std::size_t> places) {
        for (const std::size_t at : places) {
            corners_.push_back(indexed ? static_cast<std::uint32_t>(indices->values[at])
                                       : static_cast<std::uint32_t>(at));
        }
    };
    for (std::size_t last = 2; last < count; ++last) {
        if (mode == triangle_fan) {
            add({0, last - 1, last});
        } else if (mode == triangle_strip) {
            add({last - 2 + last % 2, last - 1 - last % 2, last});
        } else if (last % 3 == 2) {
            add({last - 2, last - 1, last});
        }
    }
    return {};
}

Result<void> Primitive::read_material(Document& document, const Json& entry) {
    if (!entry.contains("material")) {
        return {};
    }
    TARN_ASSIGN(const Json* material, document.item("materials", entry.at("material"), "material"));
    const Json& glossy = extension(*material, "KHR_materials_pbrSpecularGlossiness");
    const bool metallic = glossy.is_null();
    const Json& surface = metallic ? member(*material, "pbrMetallicRoughness") : glossy;
    tint_ = given_or(member(surface, metallic ? "baseColorFactor" : "diffuseFactor"), glm::dvec4(1));
    const Json& mode = member(*material, "alphaMode");
    cutoff_ = mode == "MASK" ? given_or(member(*material, "alphaCutoff"), 0.5) : 0;
    const Json& use = member(surface, metallic ? "baseColorTexture" : "diffuseTexture");
    if (use.is_null()) {
        return {};
    }
    TARN_TRY(read_texture(document, use, member(entry, "attributes")));
    double alpha = 0; // the most that multiplies the texture's
    for (const std::uint32_t vertex : corners_) {
        alpha = std::max(alpha, tint_.a * element_or(*colors_, vertex, glm::dvec4(1)).a);
    }
    // Nothing is drawn translucent, so a blended texture is cut where it is half gone.
    const double least = mode == "BLEND"            ? 0.5
                         : cutoff_ > 0 && alpha > 0 ? std::min(cutoff_ / alpha, 1.0)
                                                    : 0;
    paint_.least_alpha = static_cast<int>(std::ceil(255 * least - 1e-9));
    return {};
}

Result<void> Primitive::read_texture(Document& document, const Json& use, const Json& attributes) {
    TARN_ASSIGN(const Json* texture, document.item("textures", member(use, "index"), "texture"));
    const Json& source =
        member(texture->contains("source") ? *texture : extension(*texture, "EXT_texture_webp"), "source");
    if (const Json& others = member(*texture, "extensions");
        source.is_null() && others.is_object() && !others.empty()) {
        return Error{fmt::format("has a texture only as {:.60}; export it with PNG, JPEG or WebP",
                                 others.begin().key())};
    }
    TARN_TRY(document.item("images", source, "image"));
    paint_.image = whole(source);
    if (texture->contains("sampler")) {
        TARN_ASSIGN(const Json* sampler, document.item("samplers", texture->at("sampler"), "sampler"));
        paint_.wrap = {wrap_of(member(*sampler, "wrapS")), wrap_of(member(*sampler, "wrapT"))};
    }
    const Json& transform = extension(use, "KHR_texture_transform");
    texture_from_uv_ = texture_from_uv(transform);
    const std::size_t set = whole(member(transform.contains("texCoord") ? transform : use, "texCoord"));
    TARN_ASSIGN(uvs_, document.accessor(member(attributes, fmt::format("TEXCOORD_{}", set))));
    return {};
}

Primitive::Posed Primitive::posed(const Pose& pose, std::size_t vertex) const {
    glm::dvec3 position = element_or(*shape_.positions, vertex);
    glm::dvec3 normal = element_or(*shape_.normals, vertex);
    for (std::size_t target = 0; target < std::min(targets_.size(), pose.morph_weights.size()); ++target) {
        position += pose.morph_weights[target] * glm::dvec3(element_or(*targets_[target].positions, vertex));
        normal += pose.morph_weights[target] * glm::dvec3(element_or(*targets_[target].normals, vertex));
    }
    glm::dmat4 skinned(0);
    double total = 0;
    for (const Influence& influence : influences_) {
        const glm::dvec4 joints = element_or(*influence.joints, vertex);
        const glm::dvec4 weights = element_or(*influence.weights, vertex);
        for (int at = 0; at < 4; ++at) {
            if (joints[at] >= 0 && joints[at] < static_cast<double>(pose.model_from_joints.size())) {
                skinned += weights[at] * pose.model_from_joints[static_cast<std::size_t>(joints[at])];
                total += weights[at];
            }
        }
    }
    const glm::dmat4 matrix = total > 0 ? skinned / total : pose.model_from_mesh;
    const glm::dmat3 axes(matrix);
    // The cofactors turn a normal as the inverse transpose does, and exist for a flattened mesh too.
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    const bool mirrored = glm::dot(axes[0], cofactors[0]) < 0;
    return {matrix * glm::dvec4(position, 1), cofactors * (mirrored ? -normal : normal), mirrored};
}

Result<void> Primitive::place(const Pose& pose, std::vector<ModelVertex>& vertices) const {
    Polygon triangle;
    for (std::size_t first = 0; first < corners_.size(); first += 3) {
        std::array<std::pair<std::uint32_t, Posed>, 3> corners;
        for (std::size_t at = 0; at < 3; ++at) {
            corners[at] = {corners_[first + at], posed(pose, corners_[first + at])};
        }
        if (corners[0].second.mirrored) { // a mirror turns the winding round
            std::swap(corners[1], corners[2]);
        }
        const glm::dvec3 origin = corners[0].second.position;
        const glm::dvec3 face =
            glm::cross(corners[1].second.position - origin, corners[2].second.position - origin);
        if (glm::length(face) == 0) {
            continue;
        }
        triangle.clear();
        for (const auto& [vertex, at] : corners) {
            const glm::dvec4 color = tint_ * element_or(*colors_, vertex, glm::dvec4(1));
            const glm::vec2 uv = texture_from_uv_ * glm::dvec3(glm::dvec2(element_or(*uvs_, vertex)), 1);
            const Vec3 position = narrowed(at.position);
            if (!std::isfinite(position.x + position.y + position.z + uv.x + uv.y)) {
                return damaged("a transform moves a vertex out of all range");
            }
            triangle.push_back(
                {{.position = position,
                  .normal = narrowed(glm::normalize(glm::length(at.normal) > 0 ? at.normal : face)),
                  .uv = {uv.x, uv.y},
                  .color = narrowed(color)},
                 color.a});
        }
        if (cutoff_ > 0) {
            cut_below(triangle, cutoff_);
        }
        add_triangles(triangle, vertices);
    }
    return {};
}

} // namespace tarn::io::gltf
