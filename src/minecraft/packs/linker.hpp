// Joins two stages by name, as OpenGL does, and holds them against what their pipeline is given.
#pragma once

#include "minecraft/packs/compiler.hpp"
#include "minecraft/packs/game.hpp"

namespace tarn::packs {

struct Program {
    std::shared_ptr<const Shader> vertex{}, fragment{}; // null where it does not compile
    bool links = false;
    Findings findings{};
};

/// Keeps what it has compiled, for any stack and any release.
class Linker {
public:
    explicit Linker(StepListener on_step = {}) : on_step_(std::move(on_step)) {}

    /// With `strictly`, it also says what a strict OpenGL driver would refuse in the packs' own files.
    Program link(const Stack& stack, const Release& release, const Pipeline& pipeline, bool strictly = false);

private:
    struct Compiled {
        std::shared_ptr<const Shader> shader{};
        bool checked_as_opengl = false;
        std::optional<CompileError> opengl_error{};
    };

    bool build(Stage stage, const Expansion& source, const Pipeline& pipeline, bool strictly,
               Program& program);

    StepListener on_step_;
    std::map<std::string, Compiled> compiled_;
};

/// The files that a pipeline's two stages are made of, as far as they can be found.
std::vector<ImportedFile> files_of(const Stack& stack, const Pipeline& pipeline);

/// A program as Vulkan wants it. Attribute i has location i. Blocks, then samplers, have bindings from 0.
struct WiredProgram {
    std::vector<std::uint32_t> vertex{}, fragment{};
    std::vector<Variable> attributes{}, blocks{}, samplers{};
    std::uint32_t varying_slots = 0;
    bool writes_color = false;
};

/// Both shaders must be there.
WiredProgram wire(const Program& program);

} // namespace tarn::packs
