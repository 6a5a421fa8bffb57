#include "io/meshes/document.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace tarn::io::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t not_whole = std::size_t{1} << 53;
constexpr std::size_t most_decoded_bytes = std::size_t{1} << 30;

struct ComponentType {
    std::size_t code = 0;
    std::size_t bytes = 0;
    float full = 1; // what a normalised 1 is stored as
    float (*read)(const unsigned char*) = nullptr;
};

template <class T>
constexpr ComponentType component_of(std::size_t code) {
    return {code, sizeof(T), std::is_integral_v<T> ? static_cast<float>(std::numeric_limits<T>::max()) : 1,
            [](const unsigned char* bytes) {
                T value{};
                std::memcpy(&value, bytes, sizeof value);
                return static_cast<float>(value);
            }};
}

constexpr std::array component_types{component_of<std::int8_t>(5120),   component_of<std::uint8_t>(5121),
                                     component_of<std::int16_t>(5122),  component_of<std::uint16_t>(5123),
                                     component_of<std::uint32_t>(5125), component_of<float>(5126)};

Result<ComponentType> component_type(std::size_t code) {
    const auto found = std::ranges::find(component_types, code, &ComponentType::code);
    if (found == component_types.end()) {
        return damaged("an accessor's componentType is not one of glTF's");
    }
    return *found;
}

Result<std::size_t> width_of(const Json& type) {
    for (const auto& [name, width] :
         {std::pair{"SCALAR", 1U}, {"VEC2", 2U}, {"VEC3", 3U}, {"VEC4", 4U}, {"MAT4", 16U}}) {
        if (type == name) {
            return std::size_t{width};
        }
    }
    return damaged("an accessor's type does not suit its use");
}

bool fits(std::size_t offset, std::size_t length, std::size_t size) {
    return offset <= size && length <= size - offset;
}

Error unreadable(std::string_view fault) {
    return {fmt::format("cannot be read as glTF ({:.120}); export it again as .glb", fault)};
}

struct Chunks {
    std::string_view json{};
    std::string_view binary{};
};

Result<Chunks> split_glb(std::string_view file) {
    constexpr std::size_t header_bytes = 12;
    constexpr std::size_t chunk_header_bytes = 8;
    Chunks chunks;
    file.remove_prefix(std::min(header_bytes, file.size()));
    for (const auto& [type, chunk] : {std::pair{"JSON", &chunks.json}, {"BIN", &chunks.binary}}) {
        if (file.size() >= chunk_header_bytes && file.substr(4).starts_with(type)) {
            std::uint32_t length = 0;
            std::memcpy(&length, file.data(), sizeof length);
            if (!fits(chunk_header_bytes, length, file.size())) {
                return unreadable("it is cut short");
            }
            *chunk = file.substr(chunk_header_bytes, length);
            file.remove_prefix(chunk_header_bytes + length);
        }
    }
    return chunks;
}

fs::path path_of(const fs::path& folder, std::string_view uri) {
    std::string name;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char code = 0;
        const char* digits = uri.data() + at + 1;
        const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                             std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        name += escaped ? static_cast<char>(code) : uri[at];
        at += escaped ? 2 : 0;
    }
    return folder / path_from_utf8(name);
}

Bytes bytes_of(const std::string& text) {
    return {reinterpret_cast<const unsigned char*>(text.data()), text.size()};
}

} // namespace

Error damaged(std::string_view fault) {
    return {fmt::format("is damaged: {}; export it again", fault)};
}

const Json& member(const Json& object, std::string_view key) {
    static const Json absent;
    const auto found = object.find(key);
    return found == object.end() ? absent : *found;
}

const Json& extension(const Json& object, std::string_view name) {
    return member(member(object, "extensions"), name);
}

std::size_t whole(const Json& value) {
    const double number = value.is_number() ? value.get<double>() : value.is_null() ? 0 : -1;
    return number >= 0 && number < not_whole && number == std::floor(number)
               ? static_cast<std::size_t>(number)
               : not_whole;
}

glm::dvec4 element_or(const Elements& elements, std::size_t number, glm::dvec4 absent) {
    for (std::size_t axis = 0; number < elements.size() && axis < std::min<std::size_t>(elements.width, 4);
         ++axis) {
        absent[static_cast<int>(axis)] = elements.values[number * elements.width + axis];
    }
    return absent;
}

Result<Document> Document::open(const fs::path& path, std::vector<fs::path>& files) {
    TARN_ASSIGN(const fs::path absolute, local_file(path));
    TARN_ASSIGN(const std::string bytes, read_bytes(files.emplace_back(path)));
    TARN_ASSIGN(const Chunks chunks, bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes});
    Document document;
    document.folder_ = absolute.parent_path();
    try {
        document.root_ = Json::parse(chunks.json);
    } catch (const Json::parse_error& fault) {
        return unreadable(fmt::format("its JSON is wrong at byte {}", fault.byte));
    }
    const Json& root = document.root_;
    if (!given_or<std::string>(member(member(root, "asset"), "version"), "").starts_with("2")) {
        return unreadable("its asset.version is not 2");
    }
    const Json& buffers = member(root, "buffers");
    if (!chunks.binary.empty() && !buffers.empty() && !buffers.front().contains("uri")) {
        document.buffers_[0] = chunks.binary;
    }
    for (const Json* list : {&buffers, &member(root, "images")}) {
        for (const Json& entry : *list) {
            const auto uri = given_or<std::string>(member(entry, "uri"), "data:");
            if (!uri.starts_with("data:") && local_file(path_of(document.folder_, uri))) {
                files.push_back(path_of(document.folder_, uri));
            }
        }
    }
    return document;
}

Result<const Json*> Document::item(std::string_view list, const Json& index, std::string_view noun) const {
    if (!index.is_number()) {
        return damaged(fmt::format("it does not say which {} to use", noun));
    }
    const Json& entries = member(root_, list);
    if (!entries.is_array() || whole(index) >= entries.size()) {
        return damaged(fmt::format("it has no {} {}", noun, index.get<double>()));
    }
    return &entries[whole(index)];
}

Result<std::string> Document::read_uri(const std::string& uri, std::string_view noun) const {
    if (uri.starts_with("data:")) {
        std::string bytes = uri.substr(uri.find(',') + 1);
        bytes.resize(CPLBase64DecodeInPlace(reinterpret_cast<GByte*>(bytes.data())));
        return bytes;
    }
    const Result<fs::path> path = local_file(path_of(folder_, uri));
    if (!path) {
        return Error{fmt::format("lacks its {} \"{:.80}\"; put that beside it", noun, uri)};
    }
    return read_bytes(*path);
}

Result<void> Document::spend(std::size_t count, std::size_t bytes_each) {
    if (bytes_each > 0 && count > (most_decoded_bytes - decoded_bytes_) / bytes_each) {
        return Error{fmt::format("has more than {} GiB of vertices once unpacked; simplify it",
                                 most_decoded_bytes >> 30)};
    }
    decoded_bytes_ += count * bytes_each;
    return {};
}

Result<Bytes> Document::buffer(const Json& index) {
    TARN_ASSIGN(const Json* entry, item("buffers", index, "buffer"));
    if (!buffers_.contains(whole(index))) {
        if (!entry->contains("uri")) {
            return damaged(fmt::format("buffer {} has no data", whole(index)));
        }
        TARN_ASSIGN(buffers_[whole(index)], read_uri(entry->at("uri").get<std::string>(), "buffer"));
    }
    return bytes_of(buffers_[whole(index)]);
}

Result<Bytes> Document::range_of(const Json& range, std::size_t view_number) {
    TARN_ASSIGN(const Bytes bytes, buffer(member(range, "buffer")));
    const std::size_t offset = whole(member(range, "byteOffset"));
    const std::size_t length = whole(member(range, "byteLength"));
    if (!fits(offset, length, bytes.size())) {
        return damaged(fmt::format("buffer view {} runs past its buffer", view_number));
    }
    return bytes.subspan(offset, length);
}

Result<Bytes> Document::view(const Json& index) {
    TARN_ASSIGN(const Json* entry, item("bufferViews", index, "buffer view"));
    const std::size_t number = whole(index);
    const Json& ratified = extension(*entry, "KHR_meshopt_compression");
    const Json& meshopt = ratified.is_null() ? extension(*entry, "EXT_meshopt_compression") : ratified;
    if (meshopt.is_null()) {
        return range_of(*entry, number);
    }
    if (!decoded_views_.contains(number)) {
        TARN_ASSIGN(const Bytes packed, range_of(meshopt, number));
        const MeshoptLayout layout{whole(member(meshopt, "count")), whole(member(meshopt, "byteStride")),
                                   given_or<std::string>(member(meshopt, "mode"), ""),
                                   given_or<std::string>(member(meshopt, "filter"), "NONE")};
        TARN_TRY(spend(layout.count, layout.stride));
        auto decoded = decode_meshopt(packed, layout);
        if (!decoded) {
            return damaged(fmt::format("the meshopt compression of buffer view {} does not unpack", number));
        }
        decoded_views_[number] = *std::move(decoded);
    }
    return Bytes(decoded_views_[number]);
}

/// `source` has a bufferView and may have a byteOffset.
Result<std::vector<float>> Document::read_values(const Json& source, std::size_t type, std::size_t width,
                                                 std::size_t count, std::size_t accessor_number) {
    TARN_ASSIGN(const ComponentType component, component_type(type));
    TARN_ASSIGN(const Json* entry, item("bufferViews", member(source, "bufferView"), "buffer view"));
    TARN_ASSIGN(const Bytes bytes, view(member(source, "bufferView")));
    const std::size_t size = width * component.bytes;
    const std::size_t stride = std::max(whole(member(*entry, "byteStride")), size);
    const std::size_t offset = whole(member(source, "byteOffset"));
    if (count == 0 || !fits(offset, size, bytes.size()) ||
        count - 1 > (bytes.size() - offset - size) / stride) {
        return damaged(fmt::format("accessor {} does not fit its buffer view", accessor_number));
    }
    TARN_TRY(spend(count, width * sizeof(float)));
    std::vector<float> values(count * width);
    for (std::size_t at = 0; at < values.size(); ++at) {
        values[at] = component.read(&bytes[offset + at / width * stride + at % width * component.bytes]);
    }
    return values;
}

Result<void> Document::apply_sparse(const Json& entry, std::size_t number, Elements& elements) {
    const Json& sparse = member(entry, "sparse");
    if (sparse.is_null()) {
        return {};
    }
    const std::size_t count = whole(member(sparse, "count"));
    const Json& indices = member(sparse, "indices");
    TARN_ASSIGN(const auto places,
                read_values(indices, whole(member(indices, "componentType")), 1, count, number));
    TARN_ASSIGN(const auto values,
                read_values(member(sparse, "values"), whole(member(entry, "componentType")), elements.width,
                            count, number));
    for (std::size_t at = 0; at < count; ++at) {
        if (!(places[at] >= 0 && double{places[at]} < static_cast<double>(elements.size()))) {
            return damaged(fmt::format("accessor {} has a sparse value past its end", number));
        }
        std::copy_n(&values[at * elements.width], elements.width,
                    &elements.values[static_cast<std::size_t>(places[at]) * elements.width]);
    }
    return {};
}

/// `elements` are as they were stored.
Result<void> Document::keep(const Json& index, Elements elements) {
    TARN_ASSIGN(const Json* entry, item("accessors", index, "accessor"));
    TARN_ASSIGN(const ComponentType component, component_type(whole(member(*entry, "componentType"))));
    TARN_TRY(apply_sparse(*entry, whole(index), elements));
    const bool normalized = given_or(member(*entry, "normalized"), false) && component.full > 1;
    for (float& value : elements.values) {
        if (!std::isfinite(value)) {
            return damaged(fmt::format("accessor {} holds a value that is not a number", whole(index)));
        }
        value = normalized ? std::max(value / component.full, -1.0F) : value;
    }
    accessors_.emplace(whole(index), std::move(elements));
    return {};
}

Result<const Elements*> Document::accessor(const Json& index) {
    static const Elements none;
    if (index.is_null()) {
        return &none;
    }
    TARN_ASSIGN(const Json* entry, item("accessors", index, "accessor"));
    if (!accessors_.contains(whole(index))) {
        Elements elements;
        TARN_ASSIGN(elements.width, width_of(member(*entry, "type")));
        const std::size_t count = whole(member(*entry, "count"));
        if (entry->contains("bufferView")) {
            TARN_ASSIGN(elements.values, read_values(*entry, whole(member(*entry, "componentType")),
                                                     elements.width, count, whole(index)));
        } else {
            TARN_TRY(spend(count, elements.width * sizeof(float)));
            elements.values.resize(count * elements.width);
        }
        TARN_TRY(keep(index, std::move(elements)));
    }
    return &accessors_[whole(index)];
}

Result<void> Document::unpack_draco(const Json& primitive) {
    const Json& draco = extension(primitive, "KHR_draco_mesh_compression");
    if (draco.is_null()) {
        return {};
    }
    TARN_ASSIGN(const Bytes packed, view(member(draco, "bufferView")));
    std::optional<DracoMesh> mesh = decode_draco(packed);
    const Error broken = damaged(fmt::format("the Draco compression of buffer view {} does not unpack",
                                             whole(member(draco, "bufferView"))));
    if (!mesh) {
        return broken;
    }
    TARN_TRY(spend(mesh->indices.size(), sizeof(float)));
    TARN_TRY(keep(member(primitive, "indices"), std::move(mesh->indices)));
    for (const auto& attribute : member(draco, "attributes").items()) {
        const auto found = std::ranges::find(mesh->attributes, whole(attribute.value()),
                                             &std::pair<std::size_t, Elements>::first);
        if (found == mesh->attributes.end()) {
            return broken;
        }
        TARN_TRY(spend(found->second.values.size(), sizeof(float)));
        TARN_TRY(keep(member(member(primitive, "attributes"), attribute.key()), found->second));
    }
    return {};
}

Result<RgbaImage> Document::image(const Json& index) {
    TARN_ASSIGN(const Json* entry, item("images", index, "image"));
    std::string file;
    Bytes bytes;
    if (entry->contains("uri")) {
        TARN_ASSIGN(file, read_uri(entry->at("uri").get<std::string>(), "texture"));
        bytes = bytes_of(file);
    } else {
        TARN_ASSIGN(bytes, view(member(*entry, "bufferView")));
    }
    Result<RgbaImage> decoded = decode_texture(bytes);
    return decoded ? std::move(decoded) : Error{"has a texture that " + decoded.error().message};
}

} // namespace tarn::io::gltf
