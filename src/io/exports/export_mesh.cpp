#include "io/exports/export_mesh.hpp"

#include "core/math.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "world/state.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

namespace tarn::io {
namespace {

/// One body's triangles, with their corners welded.
struct BodyMesh {
    std::map<std::tuple<double, double, double>, std::uint32_t> known{};
    std::vector<glm::dvec3> positions{};
    std::vector<glm::dvec3> normals{}; // summed over the faces, by area
    std::vector<std::uint32_t> indices{};
};

/// The renderer's quads of open water overlap their neighbours, which another engine would blend twice.
Triangle within_its_tile(Triangle triangle) {
    for (const auto axis : {&MeshVertex::column, &MeshVertex::row}) {
        const auto [low, high] =
            std::ranges::minmax({triangle[0].*axis, triangle[1].*axis, triangle[2].*axis});
        const int first = static_cast<int>(std::floor((low + high) / 2.0 / tile_cells)) * tile_cells;
        for (MeshVertex& vertex : triangle) {
            vertex.*axis = std::clamp(vertex.*axis, first, first + tile_cells);
        }
    }
    return triangle;
}

using Corners = std::array<glm::dvec3, 3>;
using BodyMeshes = std::map<std::uint16_t, BodyMesh>;

/// Up, for a triangle that is anticlockwise from above, and twice as long as its area.
glm::dvec3 face_of(const Corners& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

void add_triangle(const Exported& grid, std::uint16_t body, const Corners& corners, BodyMeshes& meshes) {
    const glm::dvec3 low = glm::min(corners[0], glm::min(corners[1], corners[2]));
    const glm::dvec3 high = glm::max(corners[0], glm::max(corners[1], corners[2]));
    const glm::dvec3 face = face_of(corners);
    if (body == no_body || face.y <= 0 || high.x <= grid.origin_m.x ||
        low.x >= grid.origin_m.x + grid.columns * grid.cell_m.x || high.z <= grid.origin_m.z ||
        low.z >= grid.origin_m.z + grid.rows * grid.cell_m.z) {
        return;
    }
    BodyMesh& mesh = meshes[body];
    for (const glm::dvec3& corner : corners) {
        const auto [found, is_new] = mesh.known.emplace(std::tuple(corner.x, corner.y, corner.z),
                                                        static_cast<std::uint32_t>(mesh.positions.size()));
        if (is_new) {
            mesh.positions.push_back(corner);
            mesh.normals.emplace_back(0);
        }
        mesh.normals[found->second] += face;
        mesh.indices.push_back(found->second);
    }
}

void add_baked(const WorldState& world, const Exported& grid, const Triangle& triangle, BodyMeshes& meshes) {
    const WorldInfo& info = world.resident->index.info;
    Corners corners{};
    std::ranges::transform(triangle, corners.begin(), [&](const MeshVertex& vertex) {
        return glm::dvec3(info.terrain_origin_m.x + vertex.column * info.cell_m, vertex.level_m,
                          info.terrain_origin_m.z + vertex.row * info.cell_m);
    });
    const glm::dvec3 middle = (corners[0] + corners[1] + corners[2]) / 3.0;
    add_triangle(grid, sample_field(world, {middle.x, middle.z}).texel.body, corners, meshes);
}

/// An artist's triangles may face either way.
void add_layer(const LayerEntry& layer, const Exported& grid, BodyMeshes& meshes) {
    for (std::size_t first = 0; first + 2 < layer.triangles.size(); first += 3) {
        Corners corners{to_glm(layer.triangles[first]), to_glm(layer.triangles[first + 1]),
                        to_glm(layer.triangles[first + 2])};
        if (face_of(corners).y < 0) {
            std::swap(corners[1], corners[2]);
        }
        add_triangle(grid, layer.body, corners, meshes);
    }
}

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
    GltfBuilder(const WorldInfo& info, const Exported& grid) : info_(info), grid_(grid) {
        file_.asset.generator = "Tarn";
        file_.buffers.emplace_back();
        file_.scenes.emplace_back();
        file_.defaultScene = 0;
    }

    void add(const Body& body, const BodyMesh& mesh) {
        // Floats lose millimetres some kilometres out, so each body has its own origin.
        const glm::dvec3 origin = glm::round(mesh.positions.front());
        std::vector<glm::vec3> positions;
        std::vector<glm::vec3> normals;
        std::vector<glm::vec2> uvs;
        glm::vec3 low(mesh.positions.front() - origin);
        glm::vec3 high = low;
        for (std::size_t index = 0; index < mesh.positions.size(); ++index) {
            const glm::dvec3 place = mesh.positions[index];
            low = glm::min(low, positions.emplace_back(place - origin));
            high = glm::max(high, positions.back());
            normals.emplace_back(glm::normalize(mesh.normals[index]));
            uvs.emplace_back((place.x - grid_.origin_m.x) / (grid_.columns * grid_.cell_m.x),
                             (place.z - grid_.origin_m.z) / (grid_.rows * grid_.cell_m.z));
        }
        tinygltf::Primitive primitive;
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.material = material_of(body.water);
        primitive.attributes["POSITION"] = add_accessor(positions, TINYGLTF_TYPE_VEC3);
        file_.accessors.back().minValues = {low.x, low.y, low.z};
        file_.accessors.back().maxValues = {high.x, high.y, high.z};
        primitive.attributes["NORMAL"] = add_accessor(normals, TINYGLTF_TYPE_VEC3);
        primitive.attributes["TEXCOORD_0"] = add_accessor(uvs, TINYGLTF_TYPE_VEC2);
        primitive.indices = add_accessor(mesh.indices, TINYGLTF_TYPE_SCALAR);

        const auto index = static_cast<int>(file_.meshes.size());
        file_.meshes.emplace_back().primitives.push_back(std::move(primitive));
        tinygltf::Node& node = file_.nodes.emplace_back();
        node.name = file_.meshes.back().name = body.name;
        node.mesh = index;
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
    int material_of(std::uint16_t water) {
        const auto [found, is_new] = materials_.emplace(water, static_cast<int>(file_.materials.size()));
        if (is_new) {
            tinygltf::Material& material = file_.materials.emplace_back();
            material.name = info_.waters[water].name;
            material.pbrMetallicRoughness.baseColorFactor = {0.02, 0.1, 0.14, 1};
            material.pbrMetallicRoughness.metallicFactor = 0;
            material.pbrMetallicRoughness.roughnessFactor = 0.05;
        }
        return found->second;
    }

    const WorldInfo& info_;
    const Exported& grid_;
    tinygltf::Model file_;
    std::map<std::uint16_t, int> materials_;
};

} // namespace

Result<std::size_t> export_mesh(World& world, const Exported& grid, const Output& output,
                                const Tasks& tasks) {
    const Snapshot start = world.snapshot();
    const WorldInfo& info = start.info();
    const double sector_m = sector_cells * info.cell_m;
    BodyMeshes meshes;
    for (const Sector& sector : start.state().resident->sectors) {
        const Xz middle{info.terrain_origin_m.x + (sector.place.column + 0.5) * sector_m,
                        info.terrain_origin_m.z + (sector.place.row + 0.5) * sector_m};
        TARN_TRY(world.load_around({&middle, 1}, 0.71 * sector_m, tasks));
        const Snapshot loaded = world.snapshot();
        for (const Triangle& triangle : sector.mesh) {
            add_baked(loaded.state(), grid, within_its_tile(triangle), meshes);
        }
    }
    for (const LayerEntry& layer : start.state().resident->index.layers) {
        add_layer(layer, grid, meshes);
    }
    if (meshes.empty()) {
        return Error{"would hold no triangles, as there is no water in the area; add some, or move the area",
                     utf8(output.path)};
    }
    GltfBuilder builder(info, grid);
    std::size_t triangles = 0;
    for (const auto& [body, mesh] : meshes) {
        builder.add(info.bodies[body], mesh);
        triangles += mesh.indices.size() / 3;
    }
    TARN_TRY(builder.write(output));
    return triangles;
}

} // namespace tarn::io
