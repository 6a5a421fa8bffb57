#include "minecraft/packs/compiler.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv_cross_c.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace tarn::packs {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view renamed = "tarn_was_"; // goes before a name that cannot stay

// Translation

struct Word {
    std::string_view text;
    int line = 1;
    bool global = false; // outside any bracket and any directive
};

bool is_word_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Of the comment that `text` starts with, or 0.
std::size_t comment_length(std::string_view text) {
    return text.starts_with("//")   ? std::min(text.find('\n'), text.size())
           : text.starts_with("/*") ? std::min(text.find("*/", 2), text.size() - 2) + 2
                                    : 0;
}

/// Whether the declaration that `text` starts with has an initialiser.
bool gives_value(std::string_view text) {
    while (!text.empty() && text[0] != '=' && text[0] != ';' && text[0] != '{') {
        text.remove_prefix(std::max<std::size_t>(comment_length(text), 1));
    }
    return text.starts_with('=');
}

/// The names and numbers outside comments.
std::vector<Word> words_of(std::string_view text) {
    std::vector<Word> words;
    int line = 1;
    int depth = 0;
    bool in_directive = false;
    while (!text.empty()) {
        std::size_t length = 1;
        if (const std::size_t comment = comment_length(text); comment > 0) {
            length = comment;
        } else if (text.starts_with("\\\n")) {
            length = 2;
        } else if (is_word_letter(text[0])) {
            length = std::ranges::find_if_not(text, is_word_letter) - text.begin();
            words.push_back({text.substr(0, length), line, depth <= 0 && !in_directive});
        } else if (text[0] == '#' || text[0] == '\n') {
            in_directive = text[0] == '#';
        } else if (!in_directive) {
            depth += text[0] == '(' || text[0] == '{' ? 1 : text[0] == ')' || text[0] == '}' ? -1 : 0;
        }
        line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
        text.remove_prefix(length);
    }
    return words;
}

/// Whether Vulkan's GLSL 4.50 has taken a word that was free at `version`.
bool is_taken(std::string_view word, int version) {
    static const std::map<std::string_view, int> keyword_since{
        {"sample", 400},        {"patch", 400},          {"subroutine", 400},    {"precise", 400},
        {"coherent", 420},      {"restrict", 420},       {"readonly", 420},      {"writeonly", 420},
        {"resource", 420},      {"buffer", 430},         {"shared", 430},        {"sampler", 999},
        {"samplerShadow", 999}, {"texture1D", 999},      {"texture2D", 999},     {"texture3D", 999},
        {"textureCube", 999},   {"texture2DArray", 999}, {"textureBuffer", 999}, {"subpassInput", 999}};
    const auto found = keyword_since.find(word);
    return found != keyword_since.end() && version < found->second;
}

/// What stands for words[at] in Vulkan's GLSL. `after` is the text that follows it.
std::string translated(std::span<const Word> words, std::size_t at, std::string_view after, Stage stage,
                       int version) {
    const std::string_view word = words[at].text;
    after.remove_prefix(std::min(after.find_first_not_of(" \t\n"), after.size()));
    if (after.starts_with('(') && (word == "texture2D" || word == "textureCube" || word == "texture2DLod")) {
        return word.ends_with("Lod") ? "textureLod" : "texture";
    }
    if (word == "attribute" || word == "varying") {
        return word == "varying" && stage == Stage::vertex ? "out" : "in";
    }
    if (word == "__VERSION__") {
        return std::to_string(version);
    }
    // Nothing sets a uniform outside a block, so one with a value keeps it.
    if (word == "uniform" && gives_value(after)) {
        return "";
    }
    const bool names_layout = word == "shared" && at > 0 && words[at - 1].text == "layout";
    if (names_layout) {
        return "std140";
    }
    const bool changes = word == "main" || word == "gl_FragColor" || is_taken(word, version);
    return fmt::format("{}{}", changes ? renamed : "", word);
}

/// Every line keeps its number.
std::string translate(std::string_view source, std::span<const Word> words, Stage stage, int version) {
    std::string text;
    std::size_t done = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const auto start = static_cast<std::size_t>(words[at].text.data() - source.data());
        text += source.substr(done, start - done);
        done = start + words[at].text.size();
        text += translated(words, at, source.substr(done), stage, version);
    }
    return text.append(source.substr(done));
}

std::string as_written(std::string text) {
    for (std::size_t at = text.find(renamed); at != npos; at = text.find(renamed, at)) {
        text.erase(at, renamed.size());
    }
    return text;
}

// glslang

std::string heading(int version, std::span<const std::string> defines) {
    std::string text = fmt::format("#version {}\n", version);
    for (const std::string& define : defines) {
        text += fmt::format("#define {}\n", define);
    }
    return text;
}

/// The log's first error, which is like "ERROR: 1:42: 'x' : undeclared identifier". String 1 is the pack's.
CompileError first_error(std::string_view log) {
    constexpr std::string_view mark = "ERROR: ";
    log.remove_prefix(log.find(mark) == npos ? 0 : log.find(mark) + mark.size());
    const std::size_t line_end = log.find('\n');
    std::string_view message = log.substr(0, line_end);
    CompileError error;
    if (message.size() > 2 && message[1] == ':') {
        if (message[0] == '1') {
            std::from_chars(message.data() + 2, message.data() + message.size(), error.line);
        }
        message.remove_prefix(std::min(message.find(": "), message.size() - 2) + 2);
    }
    if (message.starts_with("'' : ")) {
        message.remove_prefix(std::min(message.find_first_not_of(' ', 4), message.size()));
    }
    error.message = message.substr(0, std::min<std::size_t>(message.find_last_not_of(' ') + 1, 300));
    // The linker puts a name on the next line, and indents it.
    if (const std::size_t name = log.find_first_not_of(' ', line_end + 1);
        error.message.ends_with(':') && name != npos && name > line_end + 1) {
        error.message += fmt::format(" {}", log.substr(name, log.find_first_of("(\n", name) - name));
    }
    error.message = as_written(error.message);
    return error;
}

/// Without `spirv`, by OpenGL's rules.
std::optional<CompileError> run_glslang(Stage stage, const std::array<std::string, 3>& parts,
                                        std::vector<std::uint32_t>* spirv) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    const EShLanguage language = stage == Stage::vertex ? EShLangVertex : EShLangFragment;
    const std::array strings{parts[0].c_str(), parts[1].c_str(), parts[2].c_str()};
    glslang::TShader shader(language);
    shader.setStrings(strings.data(), strings.size());
    EShMessages rules = EShMsgDefault;
    if (spirv != nullptr) {
        rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules); // NOLINT(*EnumCastOutOfRange)
        shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
        shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
        shader.setEnvInputVulkanRulesRelaxed();
        // These only allow their absence. assign_slots gives them, by name.
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
    }
    if (!shader.parse(GetDefaultResources(), 110, false, rules)) {
        return first_error(shader.getInfoLog());
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) {
        return first_error(program.getInfoLog());
    }
    if (spirv != nullptr) {
        glslang::GlslangToSpv(*program.getIntermediate(language), *spirv);
    }
    return {};
}

// Reflection

class Reflection {
public:
    Reflection(std::span<const std::uint32_t> spirv, std::span<const Word> words) {
        for (const Word& word : words) {
            if (word.global) {
                lines_.emplace(word.text, word.line);
            }
        }
        spvc_parsed_ir parsed = nullptr;
        spvc_set used = nullptr;
        read_ = spvc_context_create(&context_) == SPVC_SUCCESS &&
                spvc_context_parse_spirv(context_, spirv.data(), spirv.size(), &parsed) == SPVC_SUCCESS &&
                spvc_context_create_compiler(context_, SPVC_BACKEND_NONE, parsed,
                                             SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_) == SPVC_SUCCESS &&
                spvc_compiler_create_shader_resources(compiler_, &all_) == SPVC_SUCCESS &&
                spvc_compiler_get_active_interface_variables(compiler_, &used) == SPVC_SUCCESS &&
                spvc_compiler_create_shader_resources_for_active_variables(compiler_, &used_, used) ==
                    SPVC_SUCCESS;
    }
    Reflection(const Reflection&) = delete;
    Reflection& operator=(const Reflection&) = delete;
    ~Reflection() { spvc_context_destroy(context_); }

    [[nodiscard]] bool read() const { return read_; }

    void add(spvc_resource_type kind, std::vector<Variable>& variables) const {
        for (const spvc_reflected_resource& resource : list(all_, kind)) {
            const spvc_type type = spvc_compiler_get_type_handle(compiler_, resource.type_id);
            Variable variable{
                .name = as_written(resource.name),
                .type = kind == SPVC_RESOURCE_TYPE_STORAGE_BUFFER ? "buffer" : name_of(type),
                .id = resource.id,
                .used = std::ranges::count(list(used_, kind), resource.id, &spvc_reflected_resource::id) > 0,
                .slots = slots_of(type),
                .components = spvc_type_get_vector_size(type),
                .flat = spvc_compiler_has_decoration(compiler_, resource.id, SpvDecorationFlat) != 0};
            if (spvc_compiler_has_decoration(compiler_, resource.id, SpvDecorationLocation) != 0) {
                variable.location = static_cast<int>(
                    spvc_compiler_get_decoration(compiler_, resource.id, SpvDecorationLocation));
            }
            if (kind == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER) {
                add_members(resource, variable);
            }
            const auto first_used = std::ranges::find(variable.members, true, &Member::used);
            const auto line = lines_.find(
                variable.name == loose_uniforms && first_used != variable.members.end() ? first_used->name
                                                                                        : variable.name);
            variable.line = line == lines_.end() ? 0 : line->second;
            variables.push_back(std::move(variable));
        }
    }

private:
    static std::span<const spvc_reflected_resource> list(spvc_resources resources, spvc_resource_type kind) {
        const spvc_reflected_resource* first = nullptr;
        std::size_t count = 0;
        spvc_resources_get_resource_list_for_type(resources, kind, &first, &count);
        return {first, count};
    }

    [[nodiscard]] spvc_type member_type(spvc_type type, unsigned index) const {
        return spvc_compiler_get_type_handle(compiler_, spvc_type_get_member_type(type, index));
    }

    static std::string scalar_prefix(spvc_type type) {
        const spvc_basetype scalar = spvc_type_get_basetype(type);
        return scalar == SPVC_BASETYPE_INT32    ? "i"
               : scalar == SPVC_BASETYPE_UINT32 ? "u"
               : scalar == SPVC_BASETYPE_FP64   ? "d"
                                                : "";
    }

    [[nodiscard]] std::string image_name(spvc_type type) const {
        constexpr std::array shapes{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "Subpass"};
        return scalar_prefix(
                   spvc_compiler_get_type_handle(compiler_, spvc_type_get_image_sampled_type(type))) +
               (spvc_type_get_image_is_storage(type) != 0 ? "image" : "sampler") +
               shapes.at(std::min<std::size_t>(spvc_type_get_image_dimension(type), shapes.size() - 1)) +
               (spvc_type_get_image_multisampled(type) != 0 ? "MS" : "") +
               (spvc_type_get_image_arrayed(type) != 0 ? "Array" : "") +
               (spvc_type_get_image_is_depth(type) != 0 ? "Shadow" : "");
    }

    [[nodiscard]] std::string name_of(spvc_type type) const {
        const spvc_basetype base = spvc_type_get_basetype(type);
        const unsigned rows = spvc_type_get_vector_size(type);
        const unsigned columns = spvc_type_get_columns(type);
        std::string name = scalar_prefix(type);
        if (base == SPVC_BASETYPE_STRUCT) {
            name = "{";
            for (unsigned index = 0; index < spvc_type_get_num_member_types(type); ++index) {
                name += (index > 0 ? ", " : "") + name_of(member_type(type, index));
            }
            name += "}";
        } else if (base == SPVC_BASETYPE_IMAGE || base == SPVC_BASETYPE_SAMPLED_IMAGE) {
            name = image_name(type);
        } else if (columns > 1) {
            name += rows == columns ? fmt::format("mat{}", rows) : fmt::format("mat{}x{}", columns, rows);
        } else if (rows > 1) {
            name += fmt::format("vec{}", rows);
        } else {
            name = name == "i" ? "int" : name == "u" ? "uint" : name == "d" ? "double" : "float";
        }
        for (unsigned axis = 0; axis < spvc_type_get_num_array_dimensions(type); ++axis) {
            name += fmt::format("[{}]", spvc_type_get_array_dimension(type, axis));
        }
        return name;
    }

    [[nodiscard]] std::uint32_t slots_of(spvc_type type) const {
        constexpr std::uint64_t plenty = 1U << 16U; // more than any device has
        const unsigned members = spvc_type_get_num_member_types(type);
        std::uint64_t slots = members > 0 ? 0 : spvc_type_get_columns(type);
        for (unsigned index = 0; index < members; ++index) {
            slots += slots_of(member_type(type, index));
        }
        for (unsigned axis = 0; axis < spvc_type_get_num_array_dimensions(type); ++axis) {
            slots = std::min(slots, plenty) * spvc_type_get_array_dimension(type, axis);
        }
        return static_cast<std::uint32_t>(std::min(slots, plenty));
    }

    void add_members(const spvc_reflected_resource& resource, Variable& block) const {
        const spvc_type type = spvc_compiler_get_type_handle(compiler_, resource.base_type_id);
        block.struct_id = resource.base_type_id;
        spvc_compiler_get_declared_struct_size(compiler_, type, &block.size);
        for (unsigned index = 0; index < spvc_type_get_num_member_types(type); ++index) {
            unsigned offset = 0;
            spvc_compiler_type_struct_member_offset(compiler_, type, index, &offset);
            block.members.push_back(
                {as_written(spvc_compiler_get_member_name(compiler_, resource.base_type_id, index)),
                 name_of(member_type(type, index)), offset});
            spvc_compiler_get_declared_struct_member_size(compiler_, type, index, &block.members.back().size);
        }
        if (block.type.ends_with(']')) {
            return; // the ranges of an array of blocks are not by member
        }
        const spvc_buffer_range* ranges = nullptr;
        std::size_t count = 0;
        spvc_compiler_get_active_buffer_ranges(compiler_, resource.id, &ranges, &count);
        for (const spvc_buffer_range& range : std::span(ranges, count)) {
            block.members.at(range.index).used = true;
        }
    }

    std::map<std::string_view, int> lines_; // where each name is first seen outside brackets
    spvc_context context_ = nullptr;
    spvc_compiler compiler_ = nullptr;
    spvc_resources all_ = nullptr;
    spvc_resources used_ = nullptr;
    bool read_ = false;
};

// Locations and bindings

class SlotWriter {
public:
    SlotWriter(const Shader& shader, const std::map<std::uint32_t, std::uint32_t>& slots)
        : slots_(slots), out_(shader.spirv.begin(), shader.spirv.begin() + header_words) {
        for (const auto* variables : {&shader.inputs, &shader.outputs, &shader.samplers, &shader.blocks}) {
            const bool varies = variables == &shader.inputs || variables == &shader.outputs;
            for (const Variable& variable : *variables) {
                if (slots.contains(variable.id)) {
                    decorations_[variable.id] = varies ? SpvDecorationLocation : SpvDecorationBinding;
                } else {
                    (varies ? made_private_ : removed_).insert(variable.id);
                }
            }
        }
        for (const Variable& block : shader.blocks) {
            member_counts_[block.struct_id] = block.members.size();
        }
        for (const auto pass : {&SlotWriter::find_private_pointers, &SlotWriter::copy}) {
            for (auto rest = std::span(shader.spirv).subspan(header_words); !rest.empty();) {
                const auto instruction = rest.first(rest[0] >> SpvWordCountShift);
                Operands operands(instruction.begin() + 1, instruction.end());
                (this->*pass)(static_cast<SpvOp>(rest[0] & SpvOpCodeMask), operands);
                rest = rest.subspan(instruction.size());
            }
        }
    }

    std::vector<std::uint32_t> take() { return std::move(out_); }

private:
    static constexpr std::size_t header_words = 5;
    using Operands = std::vector<std::uint32_t>;

    std::uint32_t new_id() { return out_[3]++; }

    void write(SpvOp op, const Operands& operands) {
        out_.push_back(static_cast<std::uint32_t>(operands.size() + 1) << SpvWordCountShift | op);
        out_.insert(out_.end(), operands.begin(), operands.end());
    }

    void find_private_pointers(SpvOp op, Operands& operands) {
        if ((op == SpvOpVariable && made_private_.contains(operands[1])) ||
            (op == SpvOpAccessChain && made_private_.contains(operands[2]))) {
            made_private_.insert(operands[1]);
            twins_[operands[0]] = {new_id()};
        }
    }

    void copy(SpvOp op, Operands& operands) {
        const auto gone = [&](std::uint32_t id) {
            return made_private_.contains(id) || removed_.contains(id);
        };
        if (op == SpvOpEntryPoint) { // its model, its function, two words of "main", then the interface
            operands.erase(std::remove_if(operands.begin() + 4, operands.end(), gone), operands.end());
        } else if (op == SpvOpName || (op == SpvOpVariable && removed_.contains(operands[1]))) {
            return;
        } else if (op == SpvOpDecorate && operands[1] == SpvDecorationBlock &&
                   member_counts_.contains(operands[0])) {
            operands[1] = SpvDecorationBufferBlock;
            for (std::uint32_t member = 0; member < member_counts_[operands[0]]; ++member) {
                write(SpvOpMemberDecorate, {operands[0], member, SpvDecorationNonWritable});
            }
        } else if (op == SpvOpDecorate) {
            const bool replaced = operands[1] == SpvDecorationLocation ||
                                  operands[1] == SpvDecorationBinding ||
                                  operands[1] == SpvDecorationDescriptorSet;
            if (gone(operands[0]) || replaced) {
                return;
            }
        } else if (op == SpvOpTypePointer && twins_.contains(operands[0])) {
            Twin& twin = twins_[operands[0]];
            twin.pointee = operands[2];
            write(SpvOpTypePointer, {twin.pointer, SpvStorageClassPrivate, twin.pointee});
        } else if (op == SpvOpVariable && made_private_.contains(operands[1])) {
            const Twin twin = twins_.at(operands[0]);
            const std::uint32_t zero = new_id();
            write(SpvOpConstantNull, {twin.pointee, zero});
            operands = {twin.pointer, operands[1], SpvStorageClassPrivate, zero};
        } else if (op == SpvOpAccessChain && made_private_.contains(operands[2])) {
            operands[0] = twins_.at(operands[0]).pointer;
        } else if (op == SpvOpTypeVoid) { // the first type, where the decorations end
            write_slots();
        }
        write(op, operands);
    }

    void write_slots() {
        for (const auto& [id, decoration] : std::exchange(decorations_, {})) {
            write(SpvOpDecorate, {id, decoration, slots_.at(id)});
            if (decoration == SpvDecorationBinding) {
                write(SpvOpDecorate, {id, SpvDecorationDescriptorSet, 0});
            }
        }
    }

    /// The private counterpart of a pointer to an input or an output.
    struct Twin {
        std::uint32_t pointer = 0, pointee = 0;
    };

    const std::map<std::uint32_t, std::uint32_t>& slots_;
    std::map<std::uint32_t, std::uint32_t> decorations_;
    std::set<std::uint32_t> made_private_, removed_;
    std::map<std::uint32_t, Twin> twins_;
    std::map<std::uint32_t, std::size_t> member_counts_; // of the blocks' structs
    std::vector<std::uint32_t> out_;
};

} // namespace

Shader compile(Stage stage, const Expansion& source, std::span<const std::string> defines) {
    const std::vector<Word> words = words_of(source.text);
    const auto mentions = [&](std::string_view name) {
        return std::ranges::count(words, name, &Word::text) > 0;
    };
    Shader shader;
    if (!mentions("main")) {
        shader.error = {0, "there is no main()"};
        return shader;
    }
    std::string before = heading(source.version == 460 ? 460 : 450, defines);
    if (mentions("gl_FragColor")) {
        before += fmt::format("out vec4 {}gl_FragColor;\n", renamed);
    }
    const std::string after =
        fmt::format("void main() {{ {}main(); {} }}\n", renamed,
                    stage == Stage::vertex ? "gl_Position.z = 0.5 * (gl_Position.z + gl_Position.w);" : "");
    shader.error = run_glslang(stage, {before, translate(source.text, words, stage, source.version), after},
                               &shader.spirv);
    if (shader.error) {
        return shader;
    }
    const Reflection reflection(shader.spirv, words);
    if (!reflection.read()) {
        shader.error = {0, "its SPIR-V cannot be read"};
        return shader;
    }
    reflection.add(SPVC_RESOURCE_TYPE_STAGE_INPUT, shader.inputs);
    reflection.add(SPVC_RESOURCE_TYPE_STAGE_OUTPUT, shader.outputs);
    reflection.add(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, shader.blocks);
    for (const spvc_resource_type kind :
         {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
          SPVC_RESOURCE_TYPE_STORAGE_IMAGE, SPVC_RESOURCE_TYPE_STORAGE_BUFFER}) {
        reflection.add(kind, shader.samplers);
    }
    return shader;
}

std::optional<CompileError> check_as_opengl(Stage stage, const Expansion& source,
                                            std::span<const std::string> defines) {
    return run_glslang(stage, {heading(source.version, defines), source.text, "\n"}, nullptr);
}

std::vector<std::uint32_t> assign_slots(const Shader& shader,
                                        const std::map<std::uint32_t, std::uint32_t>& slots) {
    return SlotWriter(shader, slots).take();
}

} // namespace tarn::packs
