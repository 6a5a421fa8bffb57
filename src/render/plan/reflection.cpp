#include "render/plan/reflection.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace tarn::render {
namespace {

using plan::SlotKind;
using Words = std::span<const std::uint32_t>;

// The numbers of the SPIR-V specification, section 3.
constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;
constexpr std::size_t bound_word = 3;
constexpr std::uint32_t most_ids = 1U << 20;
enum Op : std::uint8_t {
    op_name = 5,
    op_entry_point = 15,
    op_execution_mode = 16,
    op_type_int = 21,
    op_type_image = 25,
    op_type_sampler = 26,
    op_type_struct = 30,
    op_type_pointer = 32,
    op_function_call = 57,
    op_variable = 59,
    op_texel_pointer = 60,
    op_load = 61,
    op_store = 62,
    op_access_chain = 65,
    op_array_length = 68,
    op_decorate = 71,
    op_member_decorate = 72,
    op_sampled_image = 86,
};
enum Decoration : std::uint8_t {
    buffer_block = 3,
    non_writable = 24,
    binding_number = 33,
    descriptor_set = 34
};
enum StorageClass : std::uint8_t {
    uniform_constant = 0,
    uniform = 2,
    push_constant = 9,
    storage_buffer = 12
};
constexpr std::uint32_t local_size_mode = 17;
constexpr std::uint32_t cube_dimension = 3;
constexpr std::uint32_t storage_image = 2;
constexpr std::array<std::uint32_t, 3> execution_models{0, 4, 5}; // in the order of plan::Stage

plan::Format format_of(std::uint32_t image_format) {
    using enum plan::Format;
    constexpr std::pair<std::uint32_t, plan::Format> known[]{
        {1, rgba32_float}, {2, rgba16_float}, {3, r32_float}, {4, rgba8_unorm},
        {6, rg32_float},   {30, rgba32_uint}, {35, rg32_uint}};
    const auto* found = std::ranges::find(known, image_format, [](const auto& pair) { return pair.first; });
    return found != std::end(known) ? found->second : none;
}

/// All that is known of one id.
struct Entity {
    std::string_view name{};
    std::uint32_t op = 0;
    std::array<std::uint32_t, 8> operands{}; // of what defines it
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    bool read_only = false;
    bool old_style_buffer = false;
    bool used = false;
    bool filtered = false;
};

std::string_view text_of(Words words) {
    const std::string_view letters(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return letters.substr(0, letters.find('\0'));
}

std::string in_snake_case(std::string_view name) {
    std::string snake;
    for (const unsigned char letter : name) {
        if (std::isupper(letter) != 0 && !snake.empty()) {
            snake += '_';
        }
        snake += static_cast<char>(std::tolower(letter));
    }
    return snake;
}

/// An id past the module's bound stands for entity 0, which is nothing.
struct Entities {
    std::vector<Entity> all;

    Entity& operator[](std::uint32_t id) { return all[id < all.size() ? id : 0]; }
};

class Module {
public:
    explicit Module(std::uint32_t bound) : entities{std::vector<Entity>(bound + 1)} {}

    void read(std::uint32_t op, Words words) {
        std::array<std::uint32_t, 8> given{};
        std::ranges::copy(words.first(std::min(words.size(), given.size())), given.begin());
        const auto define = [&](std::uint32_t id) {
            entities[id].op = op;
            entities[id].operands = given;
        };
        switch (op) {
        case op_name:
            entities[given[0]].name = text_of(words.subspan(std::min<std::size_t>(1, words.size())));
            break;
        case op_entry_point:
            model = given[0];
            break;
        case op_execution_mode:
            if (given[1] == local_size_mode) {
                group_size = {given[2], given[3], given[4]};
            }
            break;
        case op_decorate:
            decorate(entities[given[0]], given[1], given[2]);
            break;
        case op_member_decorate:
            entities[given[0]].read_only |= given[2] == non_writable;
            break;
        case op_type_int:
        case op_type_image:
        case op_type_sampler:
        case op_type_struct:
        case op_type_pointer:
            define(given[0]);
            break;
        case op_variable:
            if (given[2] == uniform_constant || given[2] == uniform || given[2] == push_constant ||
                given[2] == storage_buffer) {
                define(given[1]);
                variables.push_back(given[1]);
            }
            break;
        case op_load:
            if (mark_used(given[2])) {
                define(given[1]);
            }
            break;
        case op_access_chain:
        case op_array_length:
        case op_texel_pointer:
            mark_used(given[2]);
            break;
        case op_store:
            mark_used(given[0]);
            break;
        case op_function_call:
            for (std::size_t argument = 3; argument < words.size(); ++argument) {
                mark_used(words[argument]);
            }
            break;
        case op_sampled_image:
            loaded_from(given[2]).filtered |= loaded_from(given[3]).name != "nearest_sampler";
            break;
        default:
            break;
        }
    }

    Result<Reflection::Binding> binding_of(const Entity& variable) {
        const Entity& type = entities[entities[variable.operands[0]].operands[2]];
        Reflection::Binding found{std::string(variable.name), {.binding = variable.binding}};
        plan::Slot& slot = found.slot;
        if (type.op == op_type_struct) {
            found.name = in_snake_case(type.name);
            slot.kind = variable.operands[2] == uniform && !type.old_style_buffer ? SlotKind::uniform_buffer
                        : type.read_only                                          ? SlotKind::read_buffer
                                                                                  : SlotKind::written_buffer;
        } else if (type.op == op_type_image) {
            const auto [id, texel, dimension, depth, arrayed, multisampled, sampled, format] = type.operands;
            slot.kind = sampled != storage_image ? SlotKind::texture
                        : variable.read_only     ? SlotKind::read_image
                                                 : SlotKind::written_image;
            slot.shape = dimension == cube_dimension ? plan::TextureShape::cube
                         : arrayed != 0              ? plan::TextureShape::array
                                                     : plan::TextureShape::flat;
            slot.unsigned_texels = entities[texel].op == op_type_int;
            slot.filtered = variable.filtered;
            slot.format = format_of(format);
        } else if (type.op == op_type_sampler && found.name == "nearest_sampler") {
            slot.kind = SlotKind::nearest_sampler;
        } else if (type.op == op_type_sampler && found.name == "linear_sampler") {
            slot.kind = SlotKind::linear_sampler;
        } else if (type.op == op_type_sampler && found.name == "repeating_sampler") {
            slot.kind = SlotKind::repeating_sampler;
        } else {
            return Error{
                fmt::format("has \"{}\" in set 0, which is none of Tarn's kinds of binding", found.name)};
        }
        return found;
    }

    Entities entities;
    std::vector<std::uint32_t> variables;
    std::uint32_t model = ~0U;
    std::array<std::uint32_t, 3> group_size{};

private:
    static void decorate(Entity& entity, std::uint32_t decoration, std::uint32_t value) {
        entity.set = decoration == descriptor_set ? value : entity.set;
        entity.binding = decoration == binding_number ? value : entity.binding;
        entity.read_only |= decoration == non_writable;
        entity.old_style_buffer |= decoration == buffer_block;
    }

    /// Returns whether it is one of `variables`.
    bool mark_used(std::uint32_t id) { return entities[id].used = entities[id].op == op_variable; }

    Entity& loaded_from(std::uint32_t id) { return entities[entities[id].operands[2]]; }
};

Result<Reflection> read_module(Words words, plan::Stage stage) {
    if (words.size() < header_words || words[0] != magic || words[bound_word] > most_ids) {
        return Error{"is not SPIR-V"};
    }
    Module code(words[bound_word]);
    for (words = words.subspan(header_words); !words.empty();) {
        const std::size_t count = words[0] >> 16;
        if (count == 0 || count > words.size()) {
            return Error{"is cut short"};
        }
        code.read(words[0] & 0xFFFF, words.subspan(1, count - 1));
        words = words.subspan(count);
    }
    if (code.model != execution_models.at(static_cast<std::size_t>(stage))) {
        return Error{"was compiled for another stage"};
    }
    Reflection found{.group_size = code.group_size};
    for (const std::uint32_t id : code.variables) {
        const Entity& variable = code.entities[id];
        if (!variable.used) {
            continue;
        }
        if (variable.operands[2] == push_constant) {
            found.has_parameters = true;
        } else if (variable.set == 1) {
            found.has_host_bindings = true;
        } else if (variable.set > 1) {
            return Error{fmt::format("uses set {}; a host's own bindings go in set 1", variable.set)};
        } else {
            TARN_ASSIGN(Reflection::Binding binding, code.binding_of(variable));
            binding.slot.stage = stage;
            found.bindings.push_back(std::move(binding));
        }
    }
    return found;
}

} // namespace

Result<Reflection> reflect(const plan::Shader& shader, plan::Stage stage) {
    Result<Reflection> found = read_module(shader.spirv, stage);
    if (!found) {
        return Error{found.error().message, "", 0, std::string(shader.name)};
    }
    return found;
}

} // namespace tarn::render
