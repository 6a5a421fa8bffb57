#include "io/exports/gltf_writer.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <tiny_gltf.h>

#include <cstring>
#include <map>
#include <sstream>

namespace tarn::io {
namespace {

/// The mark opens the JSON, in the `extras` that glTF leaves to each program.
Result<void> write_with_mark(const Output& output, std::string_view file, bool binary) {
    constexpr std::array<std::size_t, 2> glb_lengths_at{8, 12}; // of the file, and of its JSON chunk
    constexpr std::size_t glb_json_at = 20;
    constexpr std::size_t glb_alignment = 4;
    constexpr std::string_view opening = R"("extras":{"mark":")";
    std::string closing = R"("},)";
    const auto added = [&] { return opening.size() + mark_length(output.kind) + closing.size(); };
    closing.append((glb_alignment - added() % glb_alignment) % glb_alignment, ' ');
    std::string start(file.substr(0, file.find('{', binary ? glb_json_at : 0) + 1));
    if (binary) {
        for (const std::size_t at : glb_lengths_at) {
            std::uint32_t length = 0;
            std::memcpy(&length, &start[at], sizeof length);
            length += static_cast<std::uint32_t>(added());
            std::memcpy(&start[at], &length, sizeof length);
        }
    }
    closing += file.substr(start.size());
    TARN_TRY(write_marked(output, start += opening, closing));
    return {};
}

class GltfBuilder {
public:
    GltfBuilder() {
        file_.asset.generator = "Tarn";
        file_.buffers.emplace_back();
        file_.scenes.emplace_back();
        file_.defaultScene = 0;
    }

    void add(const WaterMesh& mesh) {
        // Floats lose millimetres some kilometres out, so each mesh has its own origin.
        const glm::dvec3 origin = glm::round(mesh.positions.front());
        std::vector<glm::vec3> positions;
        std::vector<glm::vec3> normals;
        glm::vec3 low(mesh.positions.front() - origin);
        glm::vec3 high = low;
        for (std::size_t index = 0; index < mesh.positions.size(); ++index) {
            low = glm::min(low, positions.emplace_back(mesh.positions[index] - origin));
            high = glm::max(high, positions.back());
            normals.emplace_back(glm::normalize(mesh.normals[index]));
        }
        tinygltf::Primitive primitive;
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.material = material_of(mesh);
        primitive.attributes["POSITION"] = add_accessor(positions, TINYGLTF_TYPE_VEC3);
        file_.accessors.back().minValues = {low.x, low.y, low.z};
        file_.accessors.back().maxValues = {high.x, high.y, high.z};
        primitive.attributes["NORMAL"] = add_accessor(normals, TINYGLTF_TYPE_VEC3);
        primitive.attributes["TEXCOORD_0"] = add_accessor(mesh.uvs, TINYGLTF_TYPE_VEC2);
        primitive.indices = add_accessor(mesh.indices, TINYGLTF_TYPE_SCALAR);

        const auto index = static_cast<int>(file_.meshes.size());
        file_.meshes.emplace_back().primitives.push_back(std::move(primitive));
        tinygltf::Node& node = file_.nodes.emplace_back();
        node.name = file_.meshes.back().name = mesh.name;
        node.mesh = index;
        tinygltf::Value::Object extras;
        for (const auto& [key, number] : mesh.extras) {
            extras.emplace(key, number);
        }
        node.extras = extras.empty() ? tinygltf::Value() : tinygltf::Value(std::move(extras));
        node.translation = {origin.x, origin.y, origin.z};
        file_.scenes.back().nodes.push_back(index);
    }

    Result<void> write(const Output& output) {
        std::ostringstream stream;
        const bool binary = lower_case(utf8(output.path.extension())) == ".glb";
        if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&file_, stream, !binary, binary)) {
            return Error{"cannot be encoded as glTF", utf8(output.path)};
        }
        return write_with_mark(output, stream.view(), binary);
    }

private:
    template <class Element>
    int add_accessor(const std::vector<Element>& elements, int type) {
        const bool is_indices = type == TINYGLTF_TYPE_SCALAR;
        std::vector<unsigned char>& data = file_.buffers.back().data;
        tinygltf::BufferView& view = file_.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = data.size();
        view.byteLength = std::span(elements).size_bytes();
        view.target = is_indices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
        const auto* bytes = reinterpret_cast<const unsigned char*>(elements.data());
        data.insert(data.end(), bytes, bytes + view.byteLength);

        tinygltf::Accessor& accessor = file_.accessors.emplace_back();
        accessor.bufferView = static_cast<int>(file_.bufferViews.size()) - 1;
        accessor.componentType =
            is_indices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
        accessor.type = type;
        accessor.count = elements.size();
        return static_cast<int>(file_.accessors.size()) - 1;
    }

    /// A stand-in named for the water type, so that an importer makes one slot for each.
    int material_of(const WaterMesh& mesh) {
        const auto [found, is_new] = materials_.emplace(mesh.water, static_cast<int>(file_.materials.size()));
        if (is_new) {
            tinygltf::Material& material = file_.materials.emplace_back();
            material.name = mesh.water;
            material.doubleSided = mesh.two_sided;
            material.pbrMetallicRoughness.baseColorFactor = {0.02, 0.1, 0.14, 1};
            material.pbrMetallicRoughness.metallicFactor = 0;
            material.pbrMetallicRoughness.roughnessFactor = 0.05;
        }
        return found->second;
    }

    tinygltf::Model file_;
    std::map<std::string, int> materials_;
};

} // namespace

Result<void> write_gltf(const Output& output, std::span<const WaterMesh> meshes) {
    GltfBuilder builder;
    for (const WaterMesh& mesh : meshes) {
        builder.add(mesh);
    }
    return builder.write(output);
}

} // namespace tarn::io
