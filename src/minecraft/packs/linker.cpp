#include "minecraft/packs/linker.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::packs {
namespace {

constexpr int last_version_on_macos = 410;

template <class Items>
auto* named(const Items& items, std::string_view name) {
    const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

/// `line` is of the expanded text; 0 stands for the top file.
Origin origin_of(const Expansion& source, int line) {
    return line <= 0 || source.lines.empty()
               ? Origin{0, 1}
               : source.lines[std::min<std::size_t>(line, source.lines.size()) - 1];
}

bool is_own(const Expansion& source, int line) {
    return source.files[origin_of(source, line).file].file.own;
}

/// A fault that shows in one of the game's files is laid at the door of the pack's file that came before it.
Finding compile_finding(const Expansion& source, const CompileError& error) {
    const Origin origin = origin_of(source, error.line);
    Finding finding = source.finding(Severity::error, "compile", origin, error.message);
    const auto before =
        std::span(source.lines).first(std::min<std::size_t>(std::max(error.line, 0), source.lines.size()));
    const auto own = std::find_if(before.rbegin(), before.rend(),
                                  [&](Origin at) { return source.files[at.file].file.own; });
    if (!is_own(source, error.line) && own != before.rend()) {
        finding = {Severity::error,
                   "compile",
                   source.files[own->file].file.place(1),
                   "the game's own shaders do not compile with this file: " + error.message,
                   {finding.place}};
    }
    return finding;
}

/// By name, or else by a location that both state.
const Variable* source_of(const Variable& input, const Shader& vertex) {
    const auto placed = std::ranges::find(vertex.outputs, input.location, &Variable::location);
    return input.location >= 0 && placed != vertex.outputs.end() ? &*placed
                                                                 : named(vertex.outputs, input.name);
}

bool is_integer(std::string_view type) {
    return type.starts_with('i') || type.starts_with('u');
}

/// What is wrong with reading `member` from `given`, or nothing. The game fills by offset, so a name may
/// differ.
std::string misreading(const Member& member, const PackedBlock& given) {
    if (const BlockMember* namesake = named(given.members, member.name);
        namesake != nullptr && (namesake->offset != member.offset || namesake->size < member.size)) {
        return fmt::format("{} {} is at byte {}, but the game writes {} {} at byte {}", member.type,
                           member.name, member.offset, namesake->type, namesake->name, namesake->offset);
    }
    const bool plain = member.type.find_first_of("[{") == std::string::npos &&
                       (member.type == "mat4" || !member.type.starts_with("mat")); // it has no padding
    for (std::size_t at = member.offset; at < member.offset + (plain ? member.size : 4); at += 4) {
        const auto there = std::ranges::find_if(given.members, [&](const BlockMember& other) {
            return other.offset <= at && at < other.offset + other.size;
        });
        if (there == given.members.end()) {
            const bool after_vec3 = std::ranges::any_of(given.members, [&](const BlockMember& other) {
                return other.name.empty() && other.size == 12 && other.offset + 12 == at;
            });
            return fmt::format("{} {} reads byte {}, where the game writes nothing{}", member.type,
                               member.name, at,
                               after_vec3 ? ", as it gives a vec3 16 bytes; put the vec3 last" : "");
        }
        if (plain && is_integer(there->type) != is_integer(member.type)) {
            return fmt::format("{} {} reads byte {}, where the game writes {}{}{}", member.type, member.name,
                               at, there->type, there->name.empty() ? "" : " ", there->name);
        }
    }
    return {};
}

/// "; this is the layout of 1.21.6 to 1.21.8", or nothing.
std::string whose_layout(const Variable& block) {
    std::vector<std::string_view> names;
    for (const Release& release : releases()) {
        const auto same = [](const Member& ours, const BlockMember& theirs) {
            return ours.name == theirs.name && ours.offset == theirs.offset;
        };
        if (std::ranges::equal(block.members, game_block(block.name, release).members, same)) {
            names.push_back(release.name);
        }
    }
    return names.empty()       ? ""
           : names.size() == 1 ? fmt::format("; this is the layout of {}", names[0])
                               : fmt::format("; this is the layout of {} to {}", names.front(), names.back());
}

std::string listed(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) {
        text += (text.empty() ? "" : ", ") + name;
    }
    return text.empty() ? "none" : text;
}

/// Finds what links and is still wrong.
class Inspector {
public:
    Inspector(const Release& release, const Pipeline& pipeline, const std::array<Expansion, 2>& sources,
              Program& program)
        : release_(release), pipeline_(pipeline), sources_(sources), program_(program) {}

    void inspect() {
        attributes();
        varyings();
        for (const Stage stage : {Stage::vertex, Stage::fragment}) {
            const Shader& shader = stage == Stage::vertex ? *program_.vertex : *program_.fragment;
            for (const Variable& variable : shader.blocks) {
                block(stage, variable);
            }
            for (const Variable& variable : shader.samplers) {
                sampler(stage, variable);
            }
        }
    }

private:
    [[nodiscard]] const Expansion& source(Stage stage) const {
        return sources_.at(static_cast<std::size_t>(stage));
    }

    /// At the declaration, or at the nearest place of the pack's that leads to it.
    void report(Severity severity, std::string_view kind, Stage stage, const Variable& variable,
                std::string message) {
        const Expansion& text = source(stage);
        const Origin declared = origin_of(text, variable.line);
        Origin origin = declared;
        while (origin.file >= 0 && !text.files[origin.file].file.own) {
            origin = text.files[origin.file].imported_at;
        }
        if (origin.file < 0 && pipeline_.own) {
            program_.findings.push_back({severity, kind, pipeline_.asked_at, std::move(message)});
        } else {
            program_.findings.push_back(
                text.finding(severity, kind, origin.file < 0 ? declared : origin, std::move(message)));
        }
    }

    void attributes() {
        for (const Variable& input : program_.vertex->inputs) {
            if (input.used && std::ranges::count(pipeline_.attributes, input.name) == 0) {
                report(Severity::defect, "attribute", Stage::vertex, input,
                       fmt::format("{} is not among this program's attributes in {}, which are: {}",
                                   input.name, release_.name, listed(pipeline_.attributes)));
            }
        }
    }

    void varyings() {
        for (const Variable& input : program_.fragment->inputs) {
            const Variable* output = source_of(input, *program_.vertex);
            if (!input.used) {
                continue;
            }
            if (output == nullptr) {
                const bool blames_vertex =
                    !is_own(source(Stage::fragment), input.line) && source(Stage::vertex).files[0].file.own;
                report(Severity::defect, "varying", blames_vertex ? Stage::vertex : Stage::fragment,
                       blames_vertex ? Variable{} : input,
                       fmt::format("{} reads {}, but {} has no such output", file_name(pipeline_.fragment),
                                   input.name, file_name(pipeline_.vertex)));
                continue;
            }
            const bool blames_vertex = !is_own(source(Stage::fragment), input.line);
            const auto differs = [&](Severity severity, std::string_view given, std::string_view taken) {
                report(severity, "varying", blames_vertex ? Stage::vertex : Stage::fragment,
                       blames_vertex ? *output : input,
                       fmt::format("{} is {} in {}, but {} in {}", input.name, given,
                                   file_name(pipeline_.vertex), taken, file_name(pipeline_.fragment)));
            };
            if (output->type != input.type) {
                differs(Severity::defect, output->type, input.type);
            } else if (output->flat != input.flat) {
                differs(Severity::warning, output->flat ? "flat" : "smooth", input.flat ? "flat" : "smooth");
            }
        }
    }

    void block(Stage stage, const Variable& declared) {
        const PackedBlock* given = named(pipeline_.blocks, declared.name);
        if (given != nullptr) {
            layout(stage, declared, *given);
        } else if (declared.name == loose_uniforms) {
            if (const auto member = std::ranges::find(declared.members, true, &Member::used);
                member != declared.members.end()) {
                report(Severity::defect, "uniform", stage, declared,
                       fmt::format("{} is outside a block, so the game never sets it", member->name));
            }
        } else if (declared.used) {
            std::vector<std::string> names;
            names.reserve(pipeline_.blocks.size());
            for (const PackedBlock& other : pipeline_.blocks) {
                names.emplace_back(other.name);
            }
            report(Severity::defect, "block-not-given", stage, declared,
                   fmt::format("{} reads the block {}, which it is never given in {}; it gets {}",
                               file_name(source(stage).files[0].name), declared.name, release_.name,
                               listed(names)));
        }
    }

    void layout(Stage stage, const Variable& declared, const PackedBlock& given) {
        // A game's shader may declare more than a pack's chain gives it; only what it reads counts then.
        for (const bool used : {true, false}) {
            for (const Member& member : declared.members) {
                const std::string wrong = member.used == used ? misreading(member, given) : "";
                if (!wrong.empty() && (used || is_own(source(stage), declared.line))) {
                    return report(used ? Severity::defect : Severity::warning, "block-layout", stage,
                                  declared,
                                  fmt::format("in the block {}, {}{}{}", declared.name, wrong,
                                              used ? "" : " (nothing reads it yet)", whose_layout(declared)));
                }
            }
        }
    }

    void sampler(Stage stage, const Variable& declared) {
        // The game's own entity.vsh reads samplers that only some of its pipelines are given.
        const bool shared_by_entities = pipeline_.vertex.ends_with("/core/entity.vsh") &&
                                        (declared.name == "Sampler1" || declared.name == "Sampler2");
        if (declared.used && !shared_by_entities &&
            std::ranges::count(pipeline_.samplers, declared.name) == 0) {
            report(Severity::defect, "sampler-not-given", stage, declared,
                   fmt::format("{} reads {}, which it is never given; it gets {}",
                               file_name(source(stage).files[0].name), declared.name,
                               listed(pipeline_.samplers)));
        }
    }

    static std::string file_name(const std::string& name) { return name.substr(name.rfind('/') + 1); }

    const Release& release_;
    const Pipeline& pipeline_;
    const std::array<Expansion, 2>& sources_;
    Program& program_;
};

std::optional<Finding> version_fault(const Expansion& source, const Pipeline& pipeline) {
    if (source.top_version_line == 0 || source.version == 0) {
        return source.finding(Severity::error, "version", {0, 1},
                              "has no #version; put #version 330 on the first line");
    }
    if (source.top_version_line > 1 && !pipeline.defines.empty()) {
        return source.finding(
            Severity::error, "version", {0, source.top_version_line},
            "#version must be on the first line, as the game puts its defines after that line");
    }
    return {};
}

} // namespace

bool Linker::build(Stage stage, const Expansion& source, const Pipeline& pipeline, bool strictly,
                   Program& program) {
    if (const auto fault = source.fault ? source.fault : version_fault(source, pipeline)) {
        program.findings.push_back(*fault);
        return false;
    }
    if (on_step_) {
        on_step_("compiling " + source.files[0].file.place().text());
    }
    Compiled& compiled = compiled_[fmt::format("{} {} {}\n{}", static_cast<int>(stage), source.version,
                                               listed(pipeline.defines), source.text)];
    if (!compiled.shader) {
        compiled.shader = std::make_shared<Shader>(compile(stage, source, pipeline.defines));
    }
    const auto& error = compiled.shader->error;
    strictly = strictly && source.has_own_file();
    if ((strictly || error) && !std::exchange(compiled.checked_as_opengl, true)) {
        compiled.opengl_error = check_as_opengl(stage, source, pipeline.defines);
    }
    const auto warn = [&](std::string_view kind, Origin origin, std::string message) {
        program.findings.push_back(source.finding(Severity::warning, kind, origin, std::move(message)));
    };
    if (error && compiled.opengl_error) {
        program.findings.push_back(compile_finding(source, *error));
        return false;
    }
    if (error) {
        warn("unsupported", origin_of(source, error->line),
             "this is valid for OpenGL, but Tarn can neither inspect nor draw it: " + error->message);
        return true;
    }
    if (strictly && compiled.opengl_error) {
        warn("version", origin_of(source, compiled.opengl_error->line),
             fmt::format("a strict driver refuses this at #version {}: {}", source.version,
                         compiled.opengl_error->message));
    }
    if (strictly && source.version > last_version_on_macos) {
        warn("version", source.version_at,
             fmt::format("macOS has no #version above {}", last_version_on_macos));
    }
    (stage == Stage::vertex ? program.vertex : program.fragment) = compiled.shader;
    return true;
}

Program Linker::link(const Stack& stack, const Release& release, const Pipeline& pipeline, bool strictly) {
    Program program{.links = true};
    std::array<Expansion, 2> sources;
    for (const Stage stage : {Stage::vertex, Stage::fragment}) {
        const std::string& name = stage == Stage::vertex ? pipeline.vertex : pipeline.fragment;
        if (!is_resource_name(name) || !stack.find(name)) {
            program.findings.push_back(
                {Severity::error, "missing-shader",
                 pipeline.asked_at.file.empty() ? Place{"assets", name} : pipeline.asked_at,
                 fmt::format("neither the pack nor {} has assets/{}", release.name, name)});
            program.links = false;
            continue;
        }
        Expansion& source = sources.at(static_cast<std::size_t>(stage)) = expand_imports(stack, name);
        program.links = build(stage, source, pipeline, strictly, program) && program.links;
    }
    if (program.vertex && program.fragment) {
        Inspector(release, pipeline, sources, program).inspect();
    }
    for (Finding& finding : program.findings) {
        finding.programs = {pipeline.name};
    }
    return program;
}

std::vector<ImportedFile> files_of(const Stack& stack, const Pipeline& pipeline) {
    std::vector<ImportedFile> files;
    for (const std::string& name : {pipeline.vertex, pipeline.fragment}) {
        if (stack.find(name)) {
            std::ranges::move(expand_imports(stack, name).files, std::back_inserter(files));
        }
    }
    return files;
}

WiredProgram wire(const Program& program) {
    WiredProgram wired;
    std::map<std::uint32_t, std::uint32_t> vertex_slots;
    std::map<std::uint32_t, std::uint32_t> fragment_slots;
    for (const Variable& input : program.vertex->inputs) {
        if (input.used && input.slots == 1 && input.type.find_first_of("[{d") == std::string::npos) {
            vertex_slots[input.id] = static_cast<std::uint32_t>(wired.attributes.size());
            wired.attributes.push_back(input);
        }
    }
    for (const Variable& input : program.fragment->inputs) {
        const Variable* output = source_of(input, *program.vertex);
        if (input.used && output != nullptr && output->type == input.type) {
            vertex_slots[output->id] = fragment_slots[input.id] = wired.varying_slots;
            wired.varying_slots += input.slots;
        }
    }
    for (const Variable& output : program.fragment->outputs) {
        if (output.used && output.location <= 0 && !std::exchange(wired.writes_color, true)) {
            fragment_slots[output.id] = 0;
        }
    }
    // Each stage gets bindings of its own, so the two need not agree on a declaration.
    std::uint32_t binding = 0;
    for (const auto& [declared, bound] :
         {std::pair{&Shader::blocks, &wired.blocks}, std::pair{&Shader::samplers, &wired.samplers}}) {
        for (const auto& [shader, slots] : {std::pair{program.vertex.get(), &vertex_slots},
                                            std::pair{program.fragment.get(), &fragment_slots}}) {
            for (const Variable& variable : shader->*declared) {
                if (variable.used) {
                    (*slots)[variable.id] = binding++;
                    bound->push_back(variable);
                }
            }
        }
    }
    wired.vertex = assign_slots(*program.vertex, vertex_slots);
    wired.fragment = assign_slots(*program.fragment, fragment_slots);
    return wired;
}

} // namespace tarn::packs
