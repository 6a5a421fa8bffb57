// Gathers the scene of a glTF 2.0 file into one list of triangles with one texture.
#include "io/meshes/gltf.hpp"

#include "core/try.hpp"
#include "io/files.hpp"
#include "io/meshes/polygon.hpp"
#include "io/meshes/primitive.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;
using namespace gltf;

constexpr std::string_view extensions_read[] = {"EXT_mesh_gpu_instancing",
                                                "EXT_meshopt_compression",
                                                "EXT_texture_webp",
                                                "KHR_draco_mesh_compression",
                                                "KHR_materials_pbrSpecularGlossiness",
                                                "KHR_mesh_quantization",
                                                "KHR_meshopt_compression",
                                                "KHR_node_visibility",
                                                "KHR_texture_transform"};

/// These change neither the shape nor the base colour of a scene at rest.
constexpr std::string_view extensions_passed_over[] = {"EXT_lights_ies",
                                                       "EXT_lights_image_based",
                                                       "KHR_animation_pointer",
                                                       "KHR_lights_punctual",
                                                       "KHR_materials_anisotropy",
                                                       "KHR_materials_clearcoat",
                                                       "KHR_materials_diffuse_transmission",
                                                       "KHR_materials_dispersion",
                                                       "KHR_materials_emissive_strength",
                                                       "KHR_materials_ior",
                                                       "KHR_materials_iridescence",
                                                       "KHR_materials_sheen",
                                                       "KHR_materials_specular",
                                                       "KHR_materials_transmission",
                                                       "KHR_materials_unlit",
                                                       "KHR_materials_variants",
                                                       "KHR_materials_volume",
                                                       "KHR_xmp_json_ld"};

Result<void> check_extensions(const Json& root) {
    for (const Json& required : member(root, "extensionsRequired")) {
        const auto name = required.get<std::string>();
        if (std::ranges::count(extensions_read, name) + std::ranges::count(extensions_passed_over, name) ==
            0) {
            return Error{fmt::format(
                "needs the extension {:.60}, which Tarn does not read; export it without that", name)};
        }
    }
    return {};
}

constexpr glm::dvec4 no_rotation(0, 0, 0, 1);

glm::dmat4 matrix_of(glm::dvec3 translation, glm::dvec4 xyzw, glm::dvec3 scale) {
    const glm::dquat rotation = glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(rotation), scale);
}

glm::dmat4 parent_from_node(const Json& node) {
    if (node.contains("matrix")) {
        return glm::make_mat4(node.at("matrix").get<std::array<double, 16>>().data());
    }
    return matrix_of(given_or(member(node, "translation"), glm::dvec3(0)),
                     given_or(member(node, "rotation"), no_rotation),
                     given_or(member(node, "scale"), glm::dvec3(1)));
}

/// The copies of a node's mesh: those of EXT_mesh_gpu_instancing, or else one.
struct Instances {
    const Elements* translations = nullptr;
    const Elements* rotations = nullptr;
    const Elements* scales = nullptr;

    static Result<Instances> read(Document& document, const Json& node) {
        const Json& attributes = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
        Instances instances;
        TARN_ASSIGN(instances.translations, document.accessor(member(attributes, "TRANSLATION")));
        TARN_ASSIGN(instances.rotations, document.accessor(member(attributes, "ROTATION")));
        TARN_ASSIGN(instances.scales, document.accessor(member(attributes, "SCALE")));
        return instances;
    }

    [[nodiscard]] std::size_t count() const {
        return std::max({translations->size(), rotations->size(), scales->size(), std::size_t{1}});
    }

    [[nodiscard]] glm::dmat4 node_from(std::size_t instance) const {
        return matrix_of(element_or(*translations, instance), element_or(*rotations, instance, no_rotation),
                         element_or(*scales, instance, glm::dvec4(1)));
    }
};

class Flattener {
public:
    Flattener(Document& document, VertexColors colors) : document_(document), colors_(colors) {}

    Result<Model> flatten() {
        TARN_TRY(walk_scene());
        // All are counted before any is placed, so that too many are refused at once.
        std::size_t triangles = 0;
        for (const PlacedNode& node : nodes_) {
            if (node.shows_mesh()) {
                TARN_ASSIGN(const Mesh* mesh, mesh_of(*node.entry));
                TARN_ASSIGN(const Instances instances, Instances::read(document_, *node.entry));
                triangles += mesh->triangle_count * instances.count();
                if (triangles > most_triangles) {
                    return too_many_triangles();
                }
            }
        }
        model_.vertices.reserve(3 * triangles);
        for (const PlacedNode& node : nodes_) {
            if (node.shows_mesh()) {
                TARN_TRY(place(node));
            }
        }
        if (model_.vertices.empty()) {
            return Error{"holds no triangles; export a mesh with faces"};
        }
        if (model_.vertices.size() > 3 * most_triangles) { // masks have cut some in two
            return too_many_triangles();
        }
        TARN_TRY(attach_texture(model_, runs_, [&](std::size_t image) { return document_.image(image); }));
        return std::move(model_);
    }

private:
    struct PlacedNode {
        const Json* entry = nullptr;
        glm::dmat4 model_from_node{1};
        bool visible = true;

        [[nodiscard]] bool shows_mesh() const { return visible && entry->contains("mesh"); }
    };
    struct Mesh {
        std::vector<Primitive> primitives{};
        std::size_t triangle_count = 0;
        std::vector<double> morph_weights{};
    };

    Result<void> add_node(const Json& index, const PlacedNode& parent) {
        TARN_ASSIGN(const Json* node, document_.item("nodes", index, "node"));
        if (nodes_.size() == member(document_.root(), "nodes").size()) {
            return damaged("its nodes do not form a tree");
        }
        places_[whole(index)] = nodes_.size();
        nodes_.push_back(
            {node, parent.model_from_node * parent_from_node(*node),
             parent.visible && given_or(member(extension(*node, "KHR_node_visibility"), "visible"), true)});
        return {};
    }

    Result<void> walk_scene() {
        TARN_ASSIGN(const Json* scene,
                    document_.item("scenes", whole(member(document_.root(), "scene")), "scene"));
        for (const Json& root : member(*scene, "nodes")) {
            TARN_TRY(add_node(root, {}));
        }
        for (std::size_t next = 0; next < nodes_.size(); ++next) {
            const PlacedNode parent = nodes_[next];
            for (const Json& child : member(*parent.entry, "children")) {
                TARN_TRY(add_node(child, parent));
            }
        }
        return {};
    }

    Result<const Mesh*> mesh_of(const Json& node) {
        TARN_ASSIGN(const Json* entry, document_.item("meshes", node.at("mesh"), "mesh"));
        const auto [found, is_new] = meshes_.try_emplace(whole(node.at("mesh")));
        Mesh& mesh = found->second;
        if (!is_new) {
            return &mesh;
        }
        mesh.morph_weights = given_or<std::vector<double>>(member(*entry, "weights"), {});
        for (const Json& part : member(*entry, "primitives")) {
            TARN_ASSIGN(Primitive primitive, Primitive::read(document_, part));
            if (colors_ == VertexColors::as_painted) {
                primitive.drop_tint();
            }
            mesh.triangle_count += primitive.triangle_count();
            if (mesh.triangle_count > most_triangles) {
                return too_many_triangles();
            }
            if (primitive.triangle_count() > 0) {
                mesh.primitives.push_back(std::move(primitive));
            }
        }
        return &mesh;
    }

    /// As Pose::model_from_joints. Empty for a node without a skin, or whose joints are not in the scene.
    Result<std::vector<glm::dmat4>> joints_of(const Json& node) {
        std::vector<glm::dmat4> matrices;
        if (!node.contains("skin")) {
            return matrices;
        }
        TARN_ASSIGN(const Json* skin, document_.item("skins", node.at("skin"), "skin"));
        TARN_ASSIGN(const Elements* bound, document_.accessor(member(*skin, "inverseBindMatrices")));
        for (const Json& joint : member(*skin, "joints")) {
            const auto found = places_.find(whole(joint));
            if (found == places_.end()) {
                return std::vector<glm::dmat4>();
            }
            const std::size_t first = 16 * matrices.size();
            const glm::dmat4 joint_from_mesh(
                first + 16 <= bound->values.size() ? glm::make_mat4(&bound->values[first]) : glm::mat4(1));
            matrices.push_back(nodes_[found->second].model_from_node * joint_from_mesh);
        }
        return matrices;
    }

    Result<void> place(const PlacedNode& node) {
        TARN_ASSIGN(const Mesh* mesh, mesh_of(*node.entry));
        TARN_ASSIGN(const Instances instances, Instances::read(document_, *node.entry));
        TARN_ASSIGN(const auto joints, joints_of(*node.entry));
        const auto weights = given_or(member(*node.entry, "weights"), mesh->morph_weights);
        for (const Primitive& primitive : mesh->primitives) {
            const std::size_t first = model_.vertices.size();
            for (std::size_t instance = 0; instance < instances.count(); ++instance) {
                TARN_TRY(
                    primitive.place({node.model_from_node * instances.node_from(instance), joints, weights},
                                    model_.vertices));
            }
            if (model_.vertices.size() > first) {
                runs_.push_back({primitive.paint(), first, model_.vertices.size() - first});
            }
        }
        return {};
    }

    Document& document_;
    VertexColors colors_;
    std::vector<PlacedNode> nodes_;             // of the scene, parents first
    std::map<std::size_t, std::size_t> places_; // in that list, by the file's numbers
    std::map<std::size_t, Mesh> meshes_;
    Model model_;
    std::vector<PaintedRun> runs_;
};

Result<Model> read_model(const fs::path& path, std::vector<fs::path>& files, VertexColors colors) {
    try {
        TARN_ASSIGN(Document document, Document::open(path, files));
        TARN_TRY(check_extensions(document.root()));
        TARN_ASSIGN(Model model, Flattener(document, colors).flatten());
        model.name = utf8(path.stem());
        return model;
    } catch (const Json::exception& fault) {
        const std::string_view text = fault.what();
        return damaged(
            fmt::format("in its JSON, {:.120}", text.substr(text.find(' ') + 1))); // past the library's tag
    }
}

} // namespace

Result<Model> load_model(const fs::path& path, std::vector<fs::path>& files, VertexColors colors) {
    Result<Model> model = without_exceptions(path, [&] { return read_model(path, files, colors); });
    return model ? std::move(model) : Error{model.error().message, utf8(path)};
}

} // namespace tarn::io

namespace tarn {

Result<Model> load_model(const std::filesystem::path& path) {
    std::vector<std::filesystem::path> files;
    return io::load_model(path, files);
}

} // namespace tarn
