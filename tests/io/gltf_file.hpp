// Writes small glTF files, and reads a Model as a renderer would.
#pragma once

#include "io/fixtures.hpp"

#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

namespace tarn::test {

using Json = nlohmann::json;
using Rgba = std::array<std::uint8_t, 4>;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
constexpr int component_code = std::is_same_v<T, float> ? 5126
                               : sizeof(T) == 4         ? 5125
                                                        : 5118 + 2 * int{sizeof(T)} + std::is_unsigned_v<T>;

/// It starts with one node, whose mesh has no primitives.
class GltfFile : public testing::Test {
protected:
    std::size_t add(const char* list, Json entry) {
        root[list].push_back(std::move(entry));
        return root[list].size() - 1;
    }

    /// Returns the range of buffer 0 that holds them.
    Json store(const std::string& bytes) {
        Json range{{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}};
        binary += bytes + std::string((4 - bytes.size() % 4) % 4, '\0');
        return range;
    }

    template <class T>
    std::size_t accessor(const std::vector<T>& values, std::size_t width, bool normalized = false) {
        return add("accessors", {{"bufferView", add("bufferViews", store(bytes_of(values)))},
                                 {"componentType", component_code<T>},
                                 {"normalized", normalized},
                                 {"type", width == 1    ? "SCALAR"
                                          : width == 16 ? "MAT4"
                                                        : "VEC" + std::to_string(width)},
                                 {"count", values.size() / width}});
    }

    Json& add_primitive(std::size_t positions) {
        return root["meshes"][0]["primitives"].emplace_back(Json{{"attributes", {{"POSITION", positions}}}});
    }

    /// From (x, 0) to (x + 1, 1), facing +z. Its texture coordinates run from `low` to `high`.
    Json& add_square(float x = 0, float low = 0, float high = 1) {
        Json& primitive = add_primitive(accessor<float>({x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0}, 3));
        primitive["indices"] = accessor<std::uint8_t>({0, 1, 2, 0, 2, 3}, 1);
        primitive["attributes"]["TEXCOORD_0"] =
            accessor<float>({low, low, high, low, high, high, low, high}, 2);
        return primitive;
    }

    /// Gives the primitive a new material, with a texture that is a PNG beside the file.
    Json& paint(Json& primitive, int width, const std::vector<Rgba>& texels) {
        const std::string number = std::to_string(root["images"].size());
        write_raster(
            scratch / ("image " + number + ".png"),
            {.columns = width,
             .rows = static_cast<int>(texels.size()) / width,
             .value = [&](int column, int row, int band) { return texels[row * width + column][band]; },
             .bands = 4,
             .type = GDT_Byte,
             .driver = "PNG"});
        const std::size_t texture =
            add("textures", {{"source", add("images", {{"uri", "image%20" + number + ".png"}})}});
        primitive["material"] =
            add("materials", {{"pbrMetallicRoughness", {{"baseColorTexture", {{"index", texture}}}}}});
        return root["materials"].back();
    }

    void require(const char* extension) { root["extensionsRequired"].push_back(extension); }

    /// As a .glb.
    std::string glb() {
        root["buffers"][0] = {{"byteLength", binary.size()}};
        std::string json = root.dump();
        json.resize((json.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t value) {
            return bytes_of(std::vector{static_cast<std::uint32_t>(value)});
        };
        const std::string chunks =
            word(json.size()) + "JSON" + json + word(binary.size()) + "BIN" + '\0' + binary;
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }

    Result<Model> load() { return load_model(scratch.write("model.glb", glb())); }

    Scratch scratch;
    Json root = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                                "nodes": [{"mesh": 0}], "meshes": [{"primitives": []}]})");
    std::string binary;
};

inline glm::dvec3 place_of(const ModelVertex& vertex) {
    return {vertex.position.x, vertex.position.y, vertex.position.z};
}

inline testing::AssertionResult has_corners(const Model& model, const std::vector<glm::dvec3>& corners,
                                            double tolerance = 1e-5) {
    if (model.vertices.size() != corners.size()) {
        return testing::AssertionFailure() << "it has " << model.vertices.size() << " vertices";
    }
    for (std::size_t at = 0; at < corners.size(); ++at) {
        if (const glm::dvec3 found = place_of(model.vertices[at]);
            !(glm::distance(found, corners[at]) <= tolerance)) {
            return testing::AssertionFailure()
                   << "vertex " << at << " is at " << found.x << ", " << found.y << ", " << found.z;
        }
    }
    return testing::AssertionSuccess();
}

inline constexpr Rgba nothing{0, 0, 0, 0};

/// The nearest texel at (x, y), seen along z, made opaque; `nothing` where it is cut out or off the mesh.
inline Rgba seen_at(const Model& model, glm::dvec2 place) {
    for (std::size_t first = 0; first < model.vertices.size(); first += 3) {
        const ModelVertex* corner = &model.vertices[first];
        const glm::dvec2 origin = place_of(corner[0]);
        const glm::dvec2 share = glm::inverse(glm::dmat2(glm::dvec2(place_of(corner[1])) - origin,
                                                         glm::dvec2(place_of(corner[2])) - origin)) *
                                 (place - origin);
        if (!(share.x >= -1e-9 && share.y >= -1e-9 && share.x + share.y <= 1 + 1e-9)) {
            continue;
        }
        if (model.texture.empty()) {
            return {255, 255, 255, 255};
        }
        const auto uv = [&](int at) { return glm::dvec2(corner[at].uv.x, corner[at].uv.y); };
        const glm::ivec2 size(model.texture_width, model.texture.size() / model.texture_width);
        const glm::ivec2 texel(glm::fract(uv(0) + share.x * (uv(1) - uv(0)) + share.y * (uv(2) - uv(0))) *
                               glm::dvec2(size));
        const Rgba found = model.texture.at(texel.y * size.x + texel.x);
        return found[3] < 128 ? nothing : Rgba{found[0], found[1], found[2], 255};
    }
    return nothing;
}

} // namespace tarn::test
