// One primitive of a glTF mesh, with what its material says of base colour and alpha.
#pragma once

#include "io/meshes/atlas.hpp"
#include "io/meshes/document.hpp"

namespace tarn::io::gltf {

/// Where one copy of a mesh stands, and its shape there.
struct Pose {
    glm::dmat4 model_from_mesh{1};
    std::span<const glm::dmat4> model_from_joints{}; // of a skin; they replace the matrix above
    std::span<const double> morph_weights{};
};

class Primitive {
public:
    /// It points into `document`. Points and lines give no triangles.
    static Result<Primitive> read(Document& document, const Json& entry);

    [[nodiscard]] std::size_t triangle_count() const { return corners_.size() / 3; }
    [[nodiscard]] const Paint& paint() const { return paint_; }

    void drop_tint() { tint_ = {1, 1, 1, tint_.a}; }

    /// Adds its triangles, without those that have no area or that its mask hides whatever the texture.
    Result<void> place(const Pose& pose, std::vector<ModelVertex>& vertices) const;

private:
    /// Of a vertex: where it is and its normal, or a morph target's changes to them.
    struct Shape {
        const Elements* positions = nullptr;
        const Elements* normals = nullptr;
    };
    struct Influence {
        const Elements* joints = nullptr;
        const Elements* weights = nullptr;
    };
    struct Posed {
        glm::dvec3 position{};
        glm::dvec3 normal{}; // of any length
        bool mirrored = false;
    };

    Result<void> read_corners(Document& document, const Json& entry);
    Result<void> read_material(Document& document, const Json& entry);
    Result<void> read_texture(Document& document, const Json& use, const Json& attributes);
    [[nodiscard]] Posed posed(const Pose& pose, std::size_t vertex) const;

    Shape shape_;
    std::vector<Shape> targets_;
    std::vector<Influence> influences_;
    const Elements* uvs_ = nullptr;
    const Elements* colors_ = nullptr;
    std::vector<std::uint32_t> corners_; // three vertices a triangle

    glm::dvec4 tint_{1};
    double cutoff_ = 0; // of a mask
    glm::dmat3x2 texture_from_uv_{1};
    Paint paint_;
};

} // namespace tarn::io::gltf
