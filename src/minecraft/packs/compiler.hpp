// From one stage of OpenGL's GLSL to Vulkan's SPIR-V, and what it takes in and gives out.
#pragma once

#include "minecraft/packs/imports.hpp"

#include <span>

namespace tarn::packs {

enum class Stage : std::uint8_t { vertex, fragment };

struct Member {
    std::string name{};
    std::string type{};
    std::size_t offset = 0;
    std::size_t size = 0;
    bool used = false;
};

/// An input, an output, a sampler or a block.
struct Variable {
    std::string name{};
    std::string type{}; // as GLSL writes it
    std::uint32_t id = 0;
    bool used = false;
    int line = 0;            // of its declaration in the expanded text, from 1; 0 if unknown
    int location = -1;       // if the shader states one
    std::uint32_t slots = 1; // the locations that it takes
    std::uint32_t components = 1;
    bool flat = false;
    std::size_t size = 0; // of a block
    std::uint32_t struct_id = 0;
    std::vector<Member> members{};
};

/// The block that gathers the uniforms declared outside any block.
inline constexpr std::string_view loose_uniforms = "gl_DefaultUniformBlock";

struct CompileError {
    int line = 0; // in the expanded text, from 1; 0 if unknown
    std::string message{};
};

struct Shader {
    std::optional<CompileError> error{};
    std::vector<std::uint32_t> spirv{};
    std::vector<Variable> inputs{}, outputs{}, samplers{}, blocks{};
};

/// As GLSL 4.50 or later, with the names that have since become keywords changed. A vertex shader's depth is
/// moved from OpenGL's range to Vulkan's after its `main`.
Shader compile(Stage stage, const Expansion& source, std::span<const std::string> defines);

/// What a strict OpenGL driver would say, at the source's own #version.
std::optional<CompileError> check_as_opengl(Stage stage, const Expansion& source,
                                            std::span<const std::string> defines);

/// Gives each variable in `slots` that location or binding. Other inputs and outputs become private variables
/// that start at 0, and other samplers and blocks, which must be unused, are removed. Blocks become read-only
/// storage buffers: with uniform buffers, the spider chain of 1.21.6 crashes lavapipe 22.3.
std::vector<std::uint32_t> assign_slots(const Shader& shader,
                                        const std::map<std::uint32_t, std::uint32_t>& slots);

} // namespace tarn::packs
