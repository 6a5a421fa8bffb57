// The name by which a resource finds its place in a shader.
#pragma once

#include <cstdint>
#include <string_view>

namespace tarn::render {

/// FNV-1a.
constexpr std::uint64_t hash_of(std::string_view text) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char letter : text) {
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    }
    return hash;
}

/// That of the shader's variable, or of its block in snake case. It is hashed as it is compiled.
struct Name {
    Name() = default;
    consteval Name(const char* literal) : text(literal), hash(hash_of(literal)) {}

    const char* text = "";
    std::uint64_t hash = 0;
};

} // namespace tarn::render
