// glTF as tools write it. The expected values follow from the specification and those of its extensions.
#include "io/gltf_file.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <webp/encode.h>

#include <numbers>

namespace tarn::test {
namespace {

constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba green{0, 255, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};
constexpr Rgba white{255, 255, 255, 255};

const std::vector<float> triangle{0, 0, 0, 1, 0, 0, 0, 1, 0};
const std::vector<glm::dvec3> square_corners{{0, 0, 0}, {1, 0, 0}, {1, 1, 0},
                                             {0, 0, 0}, {1, 1, 0}, {0, 1, 0}};

// ---- Shape

TEST_F(GltfFile, QuantisedAndInterleavedAttributesHaveTheirTrueValues) {
    require("KHR_mesh_quantization");
    // Each vertex is three shorts and a pad, then a normal of three bytes and a pad.
    Json view = store(
        bytes_of<std::int16_t>({-32768, 0, 0, 9, 0, 127, 32767, 0, 0, 9, 0, 127, 0, 32767, 0, 9, 0, 127}));
    view["byteStride"] = 12;
    Json entry{{"bufferView", add("bufferViews", view)},
               {"componentType", 5122},
               {"normalized", true},
               {"type", "VEC3"},
               {"count", 3}};
    Json& attributes = add_primitive(add("accessors", entry))["attributes"];
    entry.update({{"componentType", 5120}, {"byteOffset", 8}});
    attributes["NORMAL"] = add("accessors", entry);
    attributes["COLOR_0"] = accessor<std::uint8_t>(std::vector<std::uint8_t>(12, 51), 4, true);
    root["nodes"][0].update({{"scale", {2, 3, 4}}, {"translation", {10, 0, 0}}});
    const Model model = must(load());
    EXPECT_TRUE(has_corners(model, {{8, 0, 0}, {12, 0, 0}, {10, 3, 0}}));
    EXPECT_EQ(model.vertices[2].normal.z, 1);
    EXPECT_FLOAT_EQ(model.vertices[2].color.y, 0.2F);
}

TEST_F(GltfFile, InstancesMoveBeforeTheirNodeAndMayMirror) {
    require("EXT_mesh_gpu_instancing");
    add_primitive(accessor<std::uint16_t>({0, 0, 0, 16383, 0, 0, 0, 16383, 0}, 3));
    constexpr float step = 1.0F / 16383;
    root["nodes"][0]["translation"] = {0, 0, 7};
    root["nodes"][0]["scale"] = {2, 2, 2};
    root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", accessor<float>({5, 0, 0, 0, 0, 1}, 3)},
        {"ROTATION",
         accessor<std::int16_t>({0, 0, 23170, 23170, 0, 0, 0, 32767}, 4, true)}, // a right angle about z
        {"SCALE", accessor<float>({step, step, step, -step, step, step}, 3)}};
    const Model model = must(load());
    EXPECT_TRUE(has_corners(model, {{10, 0, 7}, {10, 2, 7}, {8, 0, 7}, {0, 0, 9}, {0, 2, 9}, {-2, 0, 9}}));
    EXPECT_EQ(model.vertices[5].normal.z, 1);
}

TEST_F(GltfFile, StripsAndFansKeepOneWindingAndLinesAreLeftOut) {
    add_primitive(accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0}, 3))["mode"] = 5;
    add_primitive(accessor<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 3))["mode"] = 6;
    add_primitive(accessor(triangle, 3))["mode"] = 3;
    const Model model = must(load());
    EXPECT_EQ(model.vertices.size(), 3U * (3 + 2));
    EXPECT_TRUE(
        std::ranges::all_of(model.vertices, [](const ModelVertex& vertex) { return vertex.normal.z == 1; }));
}

TEST_F(GltfFile, SparseValuesReplaceThoseOfAViewOrZeros) {
    add_primitive(accessor(triangle, 3));
    root["accessors"][0]["sparse"] = {
        {"count", 2},
        {"indices", {{"bufferView", add("bufferViews", store({0, 2}))}, {"componentType", 5121}}},
        {"values", {{"bufferView", add("bufferViews", store(bytes_of<float>({-1, 0, 0, 0, 5, 0})))}}}};
    EXPECT_TRUE(has_corners(must(load()), {{-1, 0, 0}, {1, 0, 0}, {0, 5, 0}}));
    root["accessors"][0].erase("bufferView");
    EXPECT_TRUE(has_corners(must(load()), {{-1, 0, 0}, {0, 0, 0}, {0, 5, 0}}));
    root["accessors"][0]["count"] = 2;
    EXPECT_TRUE(mentions(error_text(load()), "a sparse value past its end"));
}

TEST_F(GltfFile, MorphTargetsAndSkinsGiveTheRestingPose) {
    Json& primitive = add_primitive(accessor(triangle, 3));
    primitive["targets"][0]["POSITION"] = accessor<float>({0, 0, 0, 0, 0, 0, 0, 4, 0}, 3);
    root["meshes"][0]["weights"] = {0.5};
    EXPECT_TRUE(has_corners(must(load()), {{0, 0, 0}, {1, 0, 0}, {0, 3, 0}}));

    primitive["attributes"]["JOINTS_0"] = accessor(std::vector<std::uint8_t>(12), 4);
    primitive["attributes"]["WEIGHTS_0"] = accessor<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4);
    root["nodes"][0].update(
        {{"skin", 0}, {"weights", {0}}, {"translation", {99, 0, 0}}}); // a skin ignores this shift
    root["scenes"][0]["nodes"].push_back(add("nodes", {{"translation", {0, 0, 5}}}));
    add("skins",
        {{"joints", {1}},
         {"inverseBindMatrices", accessor<float>({2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1}, 16)}});
    EXPECT_TRUE(has_corners(must(load()), {{1, 0, 5}, {3, 0, 5}, {1, 2, 5}}));
}

TEST_F(GltfFile, AHiddenNodeHidesItsChildren) {
    add_square();
    require("KHR_node_visibility");
    root["nodes"][0]["children"] = {
        add("nodes", {{"children", {2}}, {"extensions", {{"KHR_node_visibility", {{"visible", false}}}}}})};
    add("nodes", {{"mesh", 0}});
    EXPECT_TRUE(has_corners(must(load()), square_corners));
}

// ---- Compression

class Meshopt : public GltfFile {
protected:
    /// Moves an accessor to a compressed view, whose own buffer is a fallback without data.
    void compress(std::size_t number, const std::string& packed, std::size_t stride, const char* mode,
                  const char* filter = "NONE") {
        Json& entry = root["accessors"][number];
        const std::size_t length = entry["count"].get<std::size_t>() * stride;
        Json range = store(packed);
        range.update({{"count", entry["count"]}, {"byteStride", stride}, {"mode", mode}, {"filter", filter}});
        root["buffers"][1] = {{"byteLength", 1 << 20}, {"extensions", {{name, {{"fallback", true}}}}}};
        entry["bufferView"] = add(
            "bufferViews",
            {{"buffer", 1}, {"byteLength", length}, {"byteStride", stride}, {"extensions", {{name, range}}}});
        require(name);
    }

    template <class Encode, class... Arguments>
    static std::string encoded(Encode encode, Arguments... arguments) {
        std::vector<unsigned char> out(4096);
        out.resize(encode(out.data(), out.size(), arguments...));
        return bytes_of(out);
    }

    const char* name = "EXT_meshopt_compression";
};

TEST_F(Meshopt, EachModeAndFilterIsUnpacked) {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    Json& primitive = add_square();
    const std::vector<float> positions{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    std::vector<std::uint32_t> words; // 24 bits of mantissa, under an exponent of -4
    std::ranges::transform(positions, std::back_inserter(words),
                           [](float value) { return 0xFC000000 + 16 * static_cast<std::uint32_t>(value); });
    compress(0, encoded(meshopt_encodeVertexBuffer, words.data(), 4U, 12U), 12, "ATTRIBUTES", "EXPONENTIAL");
    const std::vector<std::int8_t> normals{127, 0, 127, 0, 0, 127, 127, 0, 0, 0, 127, 0, 0, 0, 127, 0};
    primitive["attributes"]["NORMAL"] = accessor(std::vector<std::int8_t>(12), 3, true);
    compress(3, encoded(meshopt_encodeVertexBuffer, normals.data(), 4U, 4U), 4, "ATTRIBUTES", "OCTAHEDRAL");
    const std::vector<unsigned> indices{0, 1, 2, 0, 2, 3};
    root["accessors"][1]["componentType"] = 5123;
    using EncodeIndices = std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
    for (const auto& [mode, encode] :
         {std::pair<const char*, EncodeIndices>{"TRIANGLES", meshopt_encodeIndexBuffer},
          {"INDICES", meshopt_encodeIndexSequence}}) {
        compress(1, encoded(encode, indices.data(), 6U), 2, mode);
        const Model model = must(load());
        EXPECT_TRUE(has_corners(model, square_corners)) << mode;
        EXPECT_EQ(model.vertices[0].normal.x, 1);
        EXPECT_EQ(model.vertices[1].normal.y, 1);
    }
    for (const auto& [key, value] :
         {std::pair<const char*, Json>{"byteStride", 6}, {"count", 7}, {"byteLength", 5}, {"mode", "?"}}) {
        compress(1, encoded(EncodeIndices{meshopt_encodeIndexBuffer}, indices.data(), 6U), 2, "TRIANGLES");
        root["bufferViews"].back()["extensions"][name][key] = value;
        EXPECT_TRUE(mentions(error_text(load()), "does not unpack")) << key;
    }
}

TEST_F(Meshopt, VersionOneAndItsColourFilterAreUnpacked) {
    name = "KHR_meshopt_compression";
    const auto stream = [](std::vector<std::uint8_t> block, const std::vector<std::uint8_t>& tail) {
        block.resize(block.size() + 24 - tail.size());
        return "\xA1" + bytes_of(block) + bytes_of(tail);
    };
    Json& primitive = add_primitive(accessor(std::vector<std::uint16_t>(9), 3));
    // Bytes 0 to 3 are x and y, as zigzag differences of 16 bits. Bytes 4 to 7 are XORs turned by 4 bits.
    compress(0,
             stream({0b10'00'01'11,
                     0b10'10'10'01, // how each byte is stored
                     0,
                     0x58,
                     0x57, // verbatim: the low bytes of 0, 600 and 599
                     1,
                     0b00'10'10'00,
                     0,
                     0,
                     0, // in 2 bits: their high bytes
                     1,
                     0b100,
                     0,
                     14, // in 1 bit, and a whole byte for the third
                     2,
                     0x0F,
                     0,
                     0,
                     0,
                     0,
                     0,
                     0,
                     0,
                     48}, // in 4 bits, and a whole byte for the second
                    {5, 0, 6, 0, 1, 0, 0, 0, 1, 0x42}),
             8, "ATTRIBUTES");
    primitive["attributes"]["COLOR_0"] = accessor(std::vector<std::uint8_t>(12), 4, true);
    compress(1, stream({0b10'10'10'10}, {7, 3, 0xFE, 15, 0}), 4, "ATTRIBUTES", "COLOR"); // YCoCg of 4 bits
    const Model model = must(load());
    EXPECT_TRUE(has_corners(model, {{5, 6, 1}, {305, 6, 2}, {5, 13, 2}}));
    EXPECT_FLOAT_EQ(model.vertices[2].color.x, 12.0F / 15);
    EXPECT_FLOAT_EQ(model.vertices[2].color.y, 5.0F / 15);
    EXPECT_FLOAT_EQ(model.vertices[2].color.z, 6.0F / 15);
}

TEST_F(GltfFile, DracoIsUnpacked) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<std::uint8_t, 3> color{51, 102, 255};
    builder.SetPerFaceAttributeValueForFace(colors, draco::FaceIndex(0), color.data());
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), triangle.data(), &triangle[3],
                                      &triangle[6]);
    draco::EncoderBuffer packed;
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING); // keeps the order of the corners
    ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());

    require("KHR_draco_mesh_compression");
    Json& primitive =
        add_primitive(add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 3}}));
    primitive["attributes"]["COLOR_0"] =
        add("accessors", {{"componentType", 5121}, {"normalized", true}, {"type", "VEC3"}, {"count", 3}});
    primitive["indices"] = add("accessors", {{"componentType", 5123}, {"type", "SCALAR"}, {"count", 3}});
    primitive["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", add("bufferViews", store({packed.data(), packed.size()}))},
        {"attributes", {{"POSITION", positions}, {"COLOR_0", colors}}}};
    const Model model = must(load());
    EXPECT_TRUE(has_corners(model, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
    EXPECT_FLOAT_EQ(model.vertices[1].color.y, 0.4F);
    root["bufferViews"][0]["byteLength"] = 20;
    EXPECT_TRUE(mentions(error_text(load()), "Draco compression of buffer view 0 does not unpack"));
}

// ---- Colour and alpha

TEST_F(GltfFile, AlphaCutsOutWhatItsModeSays) {
    Json& material =
        paint(add_square(), 4, {{255, 0, 0, 0}, {255, 0, 0, 77}, {255, 0, 0, 153}, red}); // 0.3 and 0.6
    const auto shown = [&](const char* mode, double cutoff, double factor) {
        material.update({{"alphaMode", mode}, {"alphaCutoff", cutoff}});
        material["pbrMetallicRoughness"]["baseColorFactor"] = {1, 1, 1, factor};
        const Model model = must(load());
        std::string pattern;
        for (const double x : {0.1, 0.4, 0.6, 0.9}) {
            pattern += seen_at(model, {x, 0.5}) == red ? '#' : '.';
        }
        return pattern;
    };
    EXPECT_EQ(shown("OPAQUE", 0.5, 0), "####");
    EXPECT_EQ(shown("MASK", 0.5, 1), "..##");
    EXPECT_EQ(shown("MASK", 0.25, 1), ".###");
    EXPECT_EQ(shown("MASK", 0.6, 1), "..##");
    EXPECT_EQ(shown("MASK", 1, 1), "...#");
    EXPECT_EQ(shown("MASK", 0, 1), "####");
    EXPECT_EQ(shown("MASK", 0.25, 0.4), "...#");
    EXPECT_EQ(shown("BLEND", 0.9, 0.3), "..##");
}

TEST_F(GltfFile, AMaskWithoutATextureCutsByTheFactorAndTheVertices) {
    Json& fading = add_square(0);
    fading["attributes"]["COLOR_0"] = accessor<float>({1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0}, 4);
    fading["material"] = add("materials", {{"alphaMode", "MASK"}, {"alphaCutoff", 0.3}});
    add_square(1)["material"] =
        add("materials",
            {{"alphaMode", "MASK"}, {"pbrMetallicRoughness", {{"baseColorFactor", {1, 1, 1, 0.4}}}}});
    const Model model = must(load());
    EXPECT_EQ(seen_at(model, {0.29, 0.5}), nothing);
    EXPECT_EQ(seen_at(model, {0.31, 0.5}), white);
    EXPECT_EQ(seen_at(model, {1.5, 0.5}), nothing);
}

TEST_F(GltfFile, EachMaterialKeepsItsOwnTextureAndMask) {
    paint(add_square(0), 2, {green, {0, 255, 0, 0}})["alphaMode"] = "MASK";
    paint(add_square(1), 1, {red, {0, 0, 255, 0}});
    add_square(2, -7, 9)["material"] =
        add("materials", {{"pbrMetallicRoughness", {{"baseColorFactor", {0.5, 1, 1, 1}}}}});
    const Model model = must(load());
    EXPECT_EQ(seen_at(model, {0.2, 0.5}), green);
    EXPECT_EQ(seen_at(model, {0.8, 0.5}), nothing);
    EXPECT_EQ(seen_at(model, {1.5, 0.2}), red);
    EXPECT_EQ(seen_at(model, {1.5, 0.8}), blue);
    EXPECT_EQ(seen_at(model, {2.5, 0.5}), white);
    ASSERT_EQ(model.vertices.size(), 18U);
    EXPECT_EQ(model.vertices.back().color.x, 0.5);
}

TEST_F(GltfFile, SamplersWrapAsTheySayAloneOrBesideOthers) {
    const std::vector texels{red, green, blue, white};
    constexpr int repeat = 10497, clamp = 33071, mirror = 33648;
    const auto wrapped = [](int mode, int texel) {
        return mode == clamp ? std::clamp(texel, 0, 1) : mode == mirror ? (texel + 1) >> 1 & 1 : texel & 1;
    };
    paint(add_square(0), 2, texels);
    root["textures"][0]["sampler"] = 0;
    for (const int reach : {2, 2, 300}) { // so many repeats are not all cut apart
        const auto far = static_cast<float>(reach);
        root["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] =
            accessor<float>({-far, -far, far, -far, far, far, -far, far}, 2);
        for (const auto& [across, down] :
             {std::pair{repeat, repeat}, {clamp, mirror}, {mirror, repeat}, {repeat, clamp}}) {
            root["samplers"][0] = {{"wrapS", across}, {"wrapT", down}};
            const Model model = must(load());
            EXPECT_LT(model.vertices.size(), 3U * 20'000);
            for (int at = 0; at < 64; ++at) {
                const glm::ivec2 texel(at % 8 - 4, at / 8 - 4);
                ASSERT_EQ(seen_at(model, (glm::dvec2(texel) + 0.5) / (4.0 * reach) + 0.5),
                          texels[2 * wrapped(down, texel.y) + wrapped(across, texel.x)])
                    << reach << " " << across << " " << down << " " << at;
            }
        }
        paint(add_square(1), 1, {red});
    }
}

TEST_F(GltfFile, ATextureTooLargeForTheAtlasShrinksInLinearLight) {
    std::vector<Rgba> stripes(8192, white);
    for (std::size_t at = 0; at < stripes.size(); at += 2) {
        stripes[at] = {0, 0, 0, 255};
    }
    paint(add_square(0), 8192, stripes);
    add_square(1);
    const Model model = must(load());
    EXPECT_LE(model.texture_width, 4096);
    EXPECT_NEAR(seen_at(model, {0.5, 0.5})[0], 188, 2); // half the light, in sRGB
}

TEST_F(GltfFile, ATextureTakesItsOwnCoordinatesAndTransform) {
    Json& primitive = add_square();
    primitive["attributes"]["TEXCOORD_1"] =
        accessor<std::uint16_t>({0, 0, 0, 65535, 13107, 65535, 13107, 0}, 2, true);
    Json& use = paint(primitive, 2, {red, green, blue, white})["pbrMetallicRoughness"]["baseColorTexture"];
    const auto uv_at = [&](std::size_t corner) {
        const Vec2 uv = must(load()).vertices.at(corner).uv;
        return glm::ivec2(glm::round(100.0F * glm::vec2(uv.x, uv.y)));
    };
    use["texCoord"] = 1;
    EXPECT_EQ(uv_at(2), glm::ivec2(20, 100));
    // The extension's own example, which shows the image's lower left quarter.
    require("KHR_texture_transform");
    use["extensions"]["KHR_texture_transform"] = {
        {"offset", {0, 1}}, {"rotation", std::numbers::pi / 2}, {"scale", {0.5, 0.5}}, {"texCoord", 0}};
    EXPECT_EQ(uv_at(1), glm::ivec2(0, 50));
    EXPECT_EQ(uv_at(2), glm::ivec2(50, 50));
    EXPECT_EQ(seen_at(must(load()), {0.3, 0.6}), blue);
}

TEST_F(GltfFile, AWebpTextureAndADiffuseColourAreRead) {
    const std::vector<Rgba> texels{green, {0, 0, 255, 9}};
    std::uint8_t* packed = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(reinterpret_cast<const std::uint8_t*>(texels.data()), 2, 1, 8, &packed);
    add("images",
        {{"bufferView", add("bufferViews", store({packed, packed + size}))}, {"mimeType", "image/webp"}});
    WebPFree(packed);
    require("EXT_texture_webp");
    require("KHR_materials_pbrSpecularGlossiness");
    add("textures", {{"extensions", {{"EXT_texture_webp", {{"source", 0}}}}}});
    add_square()["material"] = add("materials", Json::parse(R"({"alphaMode": "MASK", "extensions":
        {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}, "diffuseFactor": [1, 0.5, 1, 1]}}})"));
    const Model model = must(load());
    EXPECT_EQ(model.texture, texels);
    EXPECT_EQ(model.vertices[0].color.y, 0.5);
}

// ---- Files and refusals

TEST_F(GltfFile, ABufferMayBeInsideItsUri) {
    add_primitive(accessor<std::uint8_t>({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3));
    root["buffers"][0] = {{"byteLength", 9}, {"uri", "data:application/gltf-buffer;base64,AAAAAQAAAAEA"}};
    EXPECT_TRUE(has_corners(must(load_model(scratch.write("model.gltf", root.dump()))),
                            {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
}

TEST_F(GltfFile, OnlyARequiredExtensionThatItDoesNotKnowIsRefused) {
    add_square();
    root["extensionsUsed"] = {"VENDOR_fur"};
    require("KHR_materials_unlit");
    require("KHR_lights_punctual");
    EXPECT_TRUE(has_corners(must(load()), square_corners));
    require("VENDOR_fur");
    EXPECT_TRUE(mentions(error_text(load()), "needs the extension VENDOR_fur"));
}

TEST_F(GltfFile, TooMuchIsRefusedBeforeItIsBuilt) {
    add_square();
    root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 1'000'001}});
    EXPECT_TRUE(mentions(error_text(load()), "more than 2000000 triangles"));
    root["accessors"].back()["count"] = 1e12;
    EXPECT_TRUE(mentions(error_text(load()), "more than 1 GiB"));
}

TEST_F(GltfFile, AnyWrongValueGivesAnErrorOrAWholeModel) {
    paint(add_square(0, -1, 2), 2, {red, green})["alphaMode"] = "MASK";
    add_square(1);
    const std::string whole = glb();
    EXPECT_TRUE(mentions(
        error_text(load_model(scratch.write("short.glb", whole.substr(0, whole.size() - 9)))), "cut short"));
    const Json sound = root;
    const Json values = sound.flatten();
    for (const auto& value : values.items()) {
        for (const Json& wrong : {Json(-1), Json(3), Json(1e18), Json("x"), Json::array()}) {
            root = sound;
            root[Json::json_pointer(value.key())] = wrong;
            const Result<Model> model = load();
            EXPECT_TRUE(model ? model->vertices.size() % 3 == 0
                              : model.error().text().find("; ") != std::string::npos)
                << value.key() << " = " << wrong << ": " << error_text(model);
        }
    }
}

} // namespace
} // namespace tarn::test
