// Packs of a few lines, in memory or on disk.
#pragma once

#include "minecraft/packs/check.hpp"
#include "support/support.hpp"

namespace tarn::test {

/// By path. "core/", "post/" and "include/" are short for the game's folders, and "chain/" for post_effect.
using Files = std::map<std::string, std::string>;

inline Files with_full_paths(const Files& files) {
    Files full{{"pack.mcmeta", R"({"pack": {"description": "", "min_format": 75, "max_format": 75}})"}};
    for (const auto& [path, text] : files) {
        const bool shader =
            path.starts_with("core/") || path.starts_with("post/") || path.starts_with("include/");
        full[shader                       ? "assets/minecraft/shaders/" + path
             : path.starts_with("chain/") ? "assets/minecraft/post_effect/" + path.substr(6)
                                          : path] = text;
    }
    return full;
}

inline packs::PackSet pack_of(const Files& files, std::string_view game = "1.21.11") {
    const auto archive = packs::Archive::of("pack", with_full_paths(files));
    return {must(packs::find_release(game)), nullptr, {{archive, packs::read_pack_meta(*archive)}}};
}

inline std::filesystem::path write_pack(const std::filesystem::path& folder, const Files& files) {
    for (const auto& [path, text] : with_full_paths(files)) {
        std::filesystem::create_directories((folder / path).parent_path());
        std::ofstream(folder / path, std::ios::binary) << text;
    }
    return folder;
}

/// `declarations` start on line 3.
inline std::string fragment(const std::string& declarations, const std::string& color) {
    return "#version 330\nout vec4 fragColor;\n" + declarations + "\nvoid main() { fragColor = " + color +
           "; }\n";
}

/// A pass over the whole screen with post/test.fsh. `rest` is more of its keys.
inline std::string test_pass(const std::string& output, const std::string& rest = "") {
    return R"({"vertex_shader": "core/screenquad", "fragment_shader": "post/test", "output": ")" + output +
           "\"" + rest + "}";
}

/// As it was written for 1.21.8, where terrain had DynamicTransforms.
inline constexpr const char* old_terrain_vertex = R"(#version 150
#moj_import <minecraft:projection.glsl>
#moj_import <minecraft:dynamictransforms.glsl>
in vec3 Position;
in vec2 UV0;
out vec2 texCoord0;
out vec4 vertexColor;
out float sphericalVertexDistance, cylindricalVertexDistance;
void main() {
    gl_Position = ProjMat * ModelViewMat * vec4(Position + ModelOffset, 1.0);
    texCoord0 = UV0;
    vertexColor = vec4(1.0, 0.0, 0.0, 1.0);
    sphericalVertexDistance = cylindricalVertexDistance = 0.0;
}
)";

} // namespace tarn::test
