// A glTF 2.0 file as its JSON and the bytes that that points to. Every index and range is checked.
#pragma once

#include "io/meshes/codecs.hpp"

#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include <map>

namespace tarn::io::gltf {

using Json = nlohmann::json;

Error damaged(std::string_view fault);

/// Null where it is absent, which reads as an empty list or object.
const Json& member(const Json& object, std::string_view key);
const Json& extension(const Json& object, std::string_view name);

/// 0 for null. What is not a whole number gives one that is too large to pass any check.
std::size_t whole(const Json& value);

/// These throw Json::exception for a value of the wrong type.
template <class Value>
Value given_or(const Json& value, Value absent) {
    return value.is_null() ? std::move(absent) : value.get<Value>();
}
template <glm::length_t size>
glm::vec<size, double> given_or(const Json& list, glm::vec<size, double> values) {
    for (glm::length_t at = 0; !list.is_null() && at < size; ++at) {
        values[at] = list.at(at).template get<double>();
    }
    return values;
}

/// Components that the element lacks, or all if there is no such element, are those of `absent`.
glm::dvec4 element_or(const Elements& elements, std::size_t number, glm::dvec4 absent = {});

/// Decodes each part when it is first asked for. What it returns lives as long as it does.
class Document {
public:
    /// Adds the file to `files`, with the buffers and images that it names.
    static Result<Document> open(const std::filesystem::path& path,
                                 std::vector<std::filesystem::path>& files);

    [[nodiscard]] const Json& root() const { return root_; }

    /// An entry of one of the root's lists. `noun` names it in an error.
    [[nodiscard]] Result<const Json*> item(std::string_view list, const Json& index,
                                           std::string_view noun) const;

    /// Normalised where it says so, and with its sparse values. A null index gives no elements.
    Result<const Elements*> accessor(const Json& index);

    /// Gives a primitive's accessors the values in its KHR_draco_mesh_compression, if it has that.
    Result<void> unpack_draco(const Json& primitive);

    [[nodiscard]] Result<RgbaImage> image(const Json& index);

private:
    [[nodiscard]] Result<std::string> read_uri(const std::string& uri, std::string_view noun) const;
    Result<Bytes> buffer(const Json& index);
    Result<Bytes> range_of(const Json& range, std::size_t view_number);
    Result<Bytes> view(const Json& index);
    Result<std::vector<float>> read_values(const Json& source, std::size_t type, std::size_t width,
                                           std::size_t count, std::size_t accessor_number);
    Result<void> apply_sparse(const Json& entry, std::size_t number, Elements& elements);
    Result<void> keep(const Json& index, Elements elements);
    Result<void> spend(std::size_t count, std::size_t bytes_each);

    Json root_;
    std::filesystem::path folder_;
    std::map<std::size_t, std::string> buffers_;
    std::map<std::size_t, std::vector<unsigned char>> decoded_views_;
    std::map<std::size_t, Elements> accessors_;
    std::size_t decoded_bytes_ = 0;
};

} // namespace tarn::io::gltf
