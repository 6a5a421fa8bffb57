#include "minecraft/packs/descriptions.hpp"

#include "core/suggest.hpp"
#include "core/try.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <sstream>

namespace tarn::packs {
namespace {

/// A JSON value that knows its line.
struct Node {
    enum Kind : std::uint8_t { absent, boolean, number, string, array, object };

    Kind kind = absent;
    int line = 0;
    std::string key{};
    double value = 0;
    std::string text{};
    std::vector<Node> items{};

    [[nodiscard]] const Node& operator[](std::string_view name) const {
        static const Node nothing;
        const auto found =
            std::find_if(items.rbegin(), items.rend(), [&](const Node& item) { return item.key == name; });
        return found == items.rend() ? nothing : *found;
    }
    explicit operator bool() const { return kind != absent; }
    [[nodiscard]] bool whole() const {
        return kind == number && value == std::floor(value) && value >= INT_MIN && value <= INT_MAX;
    }
};

/// Builds Nodes from nlohmann's events.
class NodeBuilder {
public:
    explicit NodeBuilder(const std::string& text) : text_(text), stream_(forgiven(text)) {}

    Result<Node> build() {
        if (!nlohmann::json::sax_parse(stream_, this)) {
            return error_;
        }
        return std::move(open_.front().items.front());
    }

    bool null() { return add({}); }
    bool boolean(bool value) { return add({.kind = Node::boolean, .value = value ? 1.0 : 0.0}); }
    bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }
    bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value), {}); }
    bool number_float(double value, const std::string& /*written*/) {
        return add({.kind = Node::number, .value = value});
    }
    bool string(const std::string& text) { return add({.kind = Node::string, .text = text}); }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Node::object); }
    bool start_array(std::size_t /*size*/) { return open(Node::array); }
    bool end_object() { return end_array(); }
    bool end_array() {
        open_[open_.size() - 2].items.push_back(std::move(open_.back()));
        open_.pop_back();
        return true;
    }
    bool key(const std::string& name) {
        key_ = name;
        return true;
    }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const std::exception& failure) {
        const std::string_view why = failure.what();
        error_ = {fmt::format("is not valid JSON: {:.200}", why.substr(why.find(": ") + 1)), "", line()};
        return false;
    }

private:
    /// The game takes a byte order mark, any encoding of a description, and line breaks inside strings.
    static std::string forgiven(std::string text) {
        if (text.starts_with("\xEF\xBB\xBF")) {
            text.replace(0, 3, "   ");
        }
        bool in_string = false;
        bool escaped = false;
        for (char& letter : text) {
            if (const auto code = static_cast<unsigned char>(letter);
                code > 126 || (in_string && code < 32)) {
                letter = '?';
            }
            in_string = in_string != (letter == '"' && !escaped);
            escaped = letter == '\\' && !escaped;
        }
        return text;
    }

    /// The parser is at most one letter past what it reports.
    int line() {
        const auto read =
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; counted_ + 1 < read; ++counted_) {
            line_ += text_[counted_] == '\n' ? 1 : 0;
        }
        return line_;
    }

    bool add(Node node) {
        node.line = line();
        node.key = std::exchange(key_, {});
        open_.back().items.push_back(std::move(node));
        return true;
    }

    bool open(Node::Kind kind) {
        if (std::ssize(open_) > most_json_depth) {
            error_ = {fmt::format("nests more than {} deep, which is the limit", most_json_depth), "",
                      line()};
            return false;
        }
        open_.push_back({kind, line(), std::exchange(key_, {})});
        return true;
    }

    const std::string& text_;
    std::istringstream stream_;
    std::vector<Node> open_{1};
    std::string key_;
    std::size_t counted_ = 0;
    int line_ = 1;
    Error error_;
};

Result<Node> read_json(const Archive& archive, const std::string& file) {
    TARN_ASSIGN(const std::string text, archive.read(file, most_text_bytes));
    if (text.find('\0') != std::string::npos) {
        return Error{"is UTF-16, or not text at all; save it as UTF-8"};
    }
    TARN_ASSIGN(Node root, NodeBuilder(text).build());
    if (root.kind != Node::object) {
        return Error{"must be a JSON object, in { and }", "", root.line};
    }
    return root;
}

Error wrong(const Node& node, std::string message) {
    return {std::move(message), "", node.line};
}

Result<const Node*> member(const Node& object, std::string_view key, Node::Kind kind, bool required = true) {
    constexpr std::array kinds{"", "true or false", "a number", "a string", "a list", "an object"};
    const Node& node = object[key];
    if (node.kind != kind && (node || required)) {
        return wrong(node ? node : object,
                     fmt::format("\"{}\" {}must be {}", key, node ? "" : "is missing; it ", kinds.at(kind)));
    }
    return &node;
}

// pack.mcmeta

constexpr int last_old_format = 64;

/// N, [N] or [N, minor].
Result<Format> read_format(const Node& node, int default_minor) {
    const std::span<const Node> parts = node.kind == Node::array ? node.items : std::span(&node, 1);
    if (parts.empty() || parts.size() > 2 || !std::ranges::all_of(parts, &Node::whole)) {
        return wrong(node, fmt::format("\"{}\" must be a whole number, or [major, minor]", node.key));
    }
    return Format{static_cast<int>(parts[0].value),
                  parts.size() == 2 ? static_cast<int>(parts[1].value) : default_minor};
}

/// N, [min, max] or {"min_inclusive", "max_inclusive"}.
Result<FormatRange> read_old_range(const Node& node) {
    const bool listed = node.kind == Node::array && node.items.size() == 2;
    const bool named = node.kind == Node::object;
    const Node& lowest = listed ? node.items[0] : named ? node["min_inclusive"] : node;
    const Node& highest = listed ? node.items[1] : named ? node["max_inclusive"] : node;
    if (!lowest.whole() || !highest.whole()) {
        return wrong(node, fmt::format("\"{}\" must be a whole number, or [min, max]", node.key));
    }
    return FormatRange{{static_cast<int>(lowest.value), 0}, {static_cast<int>(highest.value), INT_MAX}};
}

/// `old` is what releases up to 1.21.8 read.
Result<FormatRange> read_range(const Node& object, const Node& old) {
    const Node& lowest = object["min_format"];
    const Node& highest = object["max_format"];
    FormatRange range;
    if (lowest && highest) {
        TARN_ASSIGN(range.lowest, read_format(lowest, 0));
        TARN_ASSIGN(range.highest, read_format(highest, INT_MAX));
    } else if (lowest || highest) {
        return wrong(lowest ? lowest : highest, R"("min_format" and "max_format" must be given together)");
    } else if (old) {
        TARN_ASSIGN(range, read_old_range(old));
    } else {
        return wrong(object, R"(states no format; add "min_format" and "max_format")");
    }
    if (range.highest < range.lowest) {
        return wrong(lowest ? lowest : old, "the lowest format is above the highest");
    }
    return range;
}

Result<void> read_formats(const Node& root, PackMeta& meta) {
    TARN_ASSIGN(const Node* const pack, member(root, "pack", Node::object));
    const Node& lowest = (*pack)["min_format"];
    const Node& single = (*pack)["pack_format"];
    const Node& supported = (*pack)["supported_formats"];
    const Node& old = supported ? supported : single;
    TARN_ASSIGN(const FormatRange range, read_range(*pack, old));
    meta.formats = range;
    meta.formats_line = (lowest ? lowest : old).line;
    if (!lowest && range.highest.first > last_old_format) {
        return wrong(old, R"(a format above 64 needs "min_format" and "max_format")");
    }
    if (range.lowest.first <= last_old_format && (!single || (lowest && !supported))) {
        return wrong(lowest ? lowest : old,
                     R"(a range that starts at 64 or below needs "pack_format" and "supported_formats" too)");
    }
    if (range.lowest.first > last_old_format && supported) {
        return wrong(supported, R"(a range that starts above 64 must not have "supported_formats")");
    }
    return {};
}

Result<Overlay> read_overlay(const Node& entry) {
    TARN_ASSIGN(const Node* const folder, member(entry, "directory", Node::string));
    const auto allowed = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    };
    if (folder->text.find_first_not_of('.') == std::string::npos ||
        !std::ranges::all_of(folder->text, allowed)) {
        return wrong(*folder,
                     fmt::format("\"{}\" must name a folder at the pack's top, in letters, digits and -_.",
                                 folder->text));
    }
    TARN_ASSIGN(const FormatRange range, read_range(entry, entry["formats"]));
    return Overlay{folder->text, range};
}

// Post chains

std::string target_name(const std::string& id) {
    return id.starts_with("minecraft:") ? id.substr(id.find(':') + 1) : id;
}

Result<std::optional<int>> read_side(const Node& object, std::string_view key, bool required) {
    TARN_ASSIGN(const Node* const side, member(object, key, Node::number, required));
    if (!*side) {
        return std::optional<int>{};
    }
    if (!side->whole() || side->value < 1 || side->value > largest_target_side) {
        return wrong(*side,
                     fmt::format("\"{}\" is {}; it must be a whole number from 1 to {}, which is the limit",
                                 key, side->value, largest_target_side));
    }
    return std::optional{static_cast<int>(side->value)};
}

bool is_numbers(const Node& list, std::size_t count) {
    return list.kind == Node::array && list.items.size() == count &&
           std::ranges::all_of(list.items, [](const Node& item) { return item.kind == Node::number; });
}

/// Leaves `values` as they are unless `list` has as many numbers.
bool copy_numbers(const Node& list, std::span<float> values) {
    const bool fits = is_numbers(list, values.size());
    for (std::size_t at = 0; fits && at < values.size(); ++at) {
        values[at] = static_cast<float>(list.items[at].value);
    }
    return fits;
}

Result<ChainTarget> read_target(const Node& node) {
    ChainTarget target{.persistent = node["persistent"].value != 0};
    TARN_ASSIGN(target.width, read_side(node, "width", false));
    TARN_ASSIGN(target.height, read_side(node, "height", false));
    const Node& clear = node["clear_color"];
    if (clear.kind == Node::number && std::abs(clear.value) <= UINT32_MAX) {
        const auto color = Color8::argb(static_cast<std::uint32_t>(static_cast<std::int64_t>(clear.value)));
        target.clear = {color.r / 255.0F, color.g / 255.0F, color.b / 255.0F, color.a / 255.0F};
    } else if (clear && !copy_numbers(clear, target.clear)) {
        return wrong(clear, "\"clear_color\" must be an ARGB number, or [red, green, blue, alpha]");
    }
    return target;
}

Result<void> read_uniform(const Node& uniform, PackedBlock& block) {
    static constexpr auto types =
        std::to_array<std::string_view>({"int", "ivec3", "float", "vec2", "vec3", "vec4", "matrix4x4"});
    constexpr std::array<std::size_t, types.size()> counts{1, 3, 1, 2, 3, 4, 16};
    TARN_ASSIGN(const Node* const named, member(uniform, "type", Node::string));
    const auto* const type = std::ranges::find(types, named->text);
    if (type == types.end()) {
        return wrong(*named,
                     fmt::format("there is no type \"{}\"; {}", named->text, suggest(named->text, types)));
    }
    const std::size_t count = counts.at(type - types.begin());
    const Node& given = uniform["value"];
    if (count == 1 ? given.kind != Node::number : !is_numbers(given, count)) {
        return wrong(given ? given : uniform,
                     fmt::format("the \"value\" of a {} must be {}", *type,
                                 count == 1 ? "a number" : fmt::format("a list of {} numbers", count)));
    }
    std::vector<float> words;
    for (const Node& number : count == 1 ? std::span(&given, 1) : given.items) {
        const auto whole = static_cast<std::int32_t>(std::clamp<double>(number.value, INT_MIN, INT_MAX));
        words.push_back(type->starts_with('i') ? std::bit_cast<float>(whole)
                                               : static_cast<float>(number.value));
    }
    append_member(block, count == 16 ? "mat4" : *type, words);
    return {};
}

class ChainReader {
public:
    ChainReader(const Stack& stack, const ChainName& name, const Release& release, StackedFile file,
                Chain& chain)
        : stack_(stack), name_(name), release_(release), file_(std::move(file)), chain_(chain) {}

    Result<void> read() {
        TARN_ASSIGN(const Node root, read_json(*file_.archive, file_.path));
        TARN_ASSIGN(const Node* const targets, member(root, "targets", Node::object, false));
        TARN_ASSIGN(const Node* const passes, member(root, "passes", Node::array, false));
        if (std::max(passes->items.size(), targets->items.size()) > most_passes) {
            return wrong(root,
                         fmt::format("has more than {} passes or targets, which is the limit", most_passes));
        }
        std::int64_t pixels = 0;
        for (const Node& node : targets->items) {
            TARN_ASSIGN(const ChainTarget target, read_target(node));
            chain_.targets[target_name(node.key)] = target;
            pixels += std::int64_t{target.width.value_or(1920)} * target.height.value_or(1080);
            if (pixels > most_target_pixels) {
                return wrong(node, fmt::format("the targets come to more than {} MiB, which is the limit",
                                               4 * most_target_pixels / mebibyte));
            }
        }
        for (std::size_t index = 0; index < passes->items.size(); ++index) {
            if (auto pass = read_pass(passes->items[index], index + 1)) {
                chain_.passes.push_back(*std::move(pass));
            } else {
                report(pass.error());
            }
        }
        return {};
    }

    void report(const Error& error, Severity severity = Severity::error) {
        chain_.findings.push_back({severity, "chain", file_.place(error.line), error.message});
    }

private:
    Result<std::string> read_target_name(const Node& object, std::string_view key) const {
        TARN_ASSIGN(const Node* const id, member(object, key, Node::string));
        std::vector<std::string> known = split(name_.targets);
        for (const auto& [name, target] : chain_.targets) {
            known.push_back(name);
        }
        std::string name = target_name(id->text);
        if (std::ranges::find(known, name) == known.end()) {
            return wrong(
                *id, fmt::format("the {} chain has no target \"{}\"; {}", name_.name, id->text,
                                 suggest(name, std::vector<std::string_view>(known.begin(), known.end()))));
        }
        return name;
    }

    Result<PassInput> read_input(const Node& node) {
        TARN_ASSIGN(const Node* const sampler, member(node, "sampler_name", Node::string));
        PassInput input{.sampler = sampler->text + "Sampler",
                        .depth = node["use_depth_buffer"].value != 0,
                        .bilinear = node["bilinear"].value != 0};
        if (!node["location"]) {
            TARN_ASSIGN(input.target, read_target_name(node, "target"));
            return input;
        }
        if (node["target"]) {
            return wrong(node, R"(an input has either a "target" or a "location", and not both)");
        }
        TARN_ASSIGN(const auto width, read_side(node, "width", true));
        TARN_ASSIGN(const auto height, read_side(node, "height", true));
        input.texture_size = {*width, *height};
        input.texture = resource_name(node["location"].text, "textures/effect/", ".png");
        if (!stack_.find(input.texture)) {
            report(wrong(node["location"], fmt::format("there is no assets/{}", input.texture)),
                   Severity::defect);
        }
        return input;
    }

    Result<Pass> read_pass(const Node& node, std::size_t number) {
        TARN_ASSIGN(const Node* const vertex, member(node, "vertex_shader", Node::string));
        TARN_ASSIGN(const Node* const fragment, member(node, "fragment_shader", Node::string));
        TARN_ASSIGN(const Node* const inputs, member(node, "inputs", Node::array, false));
        TARN_ASSIGN(const Node* const uniforms, member(node, "uniforms", Node::object, false));
        Pass pass{{.name = fmt::format("{} pass {}", name_.name, number),
                   .vertex = resource_name(vertex->text, "shaders/", ".vsh"),
                   .fragment = resource_name(fragment->text, "shaders/", ".fsh"),
                   .attributes = split(release_.draws_screen_quads() ? "Position" : ""),
                   .blocks = common_blocks(release_),
                   .own = file_.own,
                   .asked_at = file_.place(std::min(vertex->line, fragment->line))}};
        TARN_ASSIGN(pass.output, read_target_name(node, "output"));
        PackedBlock sizes{"SamplerInfo"};
        append_member(sizes, "vec2");
        for (const Node& item : inputs->items) {
            TARN_ASSIGN(PassInput input, read_input(item));
            if (std::ranges::count(pass.pipeline.samplers, input.sampler) > 0) {
                return wrong(item, fmt::format("two inputs are named \"{}\"", item["sampler_name"].text));
            }
            if (input.target == pass.output && !input.depth) {
                report(wrong(item, fmt::format("the pass reads \"{}\" while it writes it, with a result that "
                                               "depends on the driver",
                                               pass.output)),
                       Severity::warning);
            }
            append_member(sizes, "vec2");
            pass.pipeline.samplers.push_back(input.sampler);
            pass.inputs.push_back(std::move(input));
        }
        pass.pipeline.blocks.push_back(std::move(sizes));
        for (const Node& list : uniforms->items) {
            if (list.kind != Node::array) {
                return wrong(list, fmt::format("\"{}\" must be a list of uniforms", list.key));
            }
            PackedBlock block{*chain_.block_names.emplace_back(std::make_shared<std::string>(list.key))};
            for (const Node& uniform : list.items) {
                TARN_TRY(read_uniform(uniform, block));
            }
            pass.pipeline.blocks.push_back(std::move(block));
        }
        return pass;
    }

    const Stack& stack_;
    const ChainName& name_;
    const Release& release_;
    StackedFile file_;
    Chain& chain_;
};

// Models

constexpr int most_model_hops = 32; // through parents, and through names of textures

Result<std::vector<ModelFace>> read_faces(const Node& elements,
                                          std::map<std::string, std::string>& textures) {
    constexpr auto sides = std::to_array<std::string_view>({"down", "up", "north", "south", "west", "east"});
    std::vector<ModelFace> faces;
    for (const Node& element : elements.items) {
        for (const Node& node : element["faces"].items) {
            ModelFace face{.side = static_cast<int>(std::ranges::find(sides, node.key) - sides.begin()),
                           .texture = node["texture"].text};
            if (face.side == 6 || !copy_numbers(element["from"], face.from) ||
                !copy_numbers(element["to"], face.to)) {
                return wrong(element, R"(an element needs "from", "to" and "faces" named after their sides)");
            }
            copy_numbers(node["uv"], face.uv);
            for (int hop = 0; hop < most_model_hops && face.texture.starts_with('#'); ++hop) {
                face.texture = textures[face.texture.substr(1)];
            }
            faces.push_back(std::move(face));
        }
    }
    return faces;
}

} // namespace

PackMeta read_pack_meta(const Archive& pack) {
    PackMeta meta;
    const auto report = [&](Severity severity, const Error& error) {
        meta.findings.push_back({severity, "format", {pack.name, "pack.mcmeta", error.line}, error.message});
    };
    const Result<Node> root = read_json(pack, "pack.mcmeta");
    if (!root) {
        report(Severity::error, root.error());
        return meta;
    }
    if (const auto read = read_formats(*root, meta); !read) {
        report(Severity::defect, read.error());
    }
    for (const Node& entry : (*root)["overlays"]["entries"].items) {
        if (auto overlay = read_overlay(entry)) {
            meta.overlays.push_back(*std::move(overlay));
        } else {
            report(Severity::error, overlay.error());
        }
    }
    return meta;
}

std::string read_jar_release(const Archive& jar) {
    const Result<Node> root = read_json(jar, "version.json");
    return root ? (*root)["id"].text : "";
}

Chain read_chain(const Stack& stack, const ChainName& name, const Release& release) {
    Chain chain;
    if (const auto file = stack.find(resource_name(name.name, "post_effect/", ".json"))) {
        ChainReader reader(stack, name, release, *file, chain);
        if (const auto read = reader.read(); !read) {
            reader.report(read.error());
        }
    }
    return chain;
}

Result<std::vector<ModelFace>> read_model(const Stack& stack, const std::string& id) {
    std::map<std::string, std::string> textures;
    std::string name = resource_name(id, "models/", ".json");
    for (int hop = 0; hop < most_model_hops; ++hop) {
        const auto file = stack.find(name);
        if (!file) {
            return Error{fmt::format("the model \"{}\" needs assets/{}, which no pack has", id, name)};
        }
        const auto in_file = [&](const Error& error) {
            return Error{error.message, file->place().text(), error.line};
        };
        const Result<Node> root = read_json(*file->archive, file->path);
        if (!root) {
            return in_file(root.error());
        }
        for (const Node& texture : (*root)["textures"].items) {
            textures.emplace(texture.key, texture.text);
        }
        if ((*root)["elements"] || !(*root)["parent"]) {
            auto faces = read_faces((*root)["elements"], textures);
            return faces ? std::move(faces) : in_file(faces.error());
        }
        name = resource_name((*root)["parent"].text, "models/", ".json");
    }
    return Error{
        fmt::format("the model \"{}\" has more than {} parents, which is the limit", id, most_model_hops)};
}

} // namespace tarn::packs
