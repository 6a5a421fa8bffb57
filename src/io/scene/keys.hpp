// Reads a table of a scene file by its rows.
#pragma once

#include "io/scene/table.hpp"
#include "scene/keys.hpp"

namespace tarn::io {

/// The value of each key, in the rows' order. A fault goes to the table's status, and leaves its key not
/// stated. Paths start from `folder`.
std::vector<keys::Value> read_values(const SceneTable& table, const keys::AnyTable& rows,
                                     const std::filesystem::path& folder);

/// What a table of a scene file states.
template <class Owner>
class Stated {
public:
    Stated(const SceneTable& table, const keys::Table<Owner>& rows, const std::filesystem::path& folder = {})
        : rows_(&rows), values_(read_values(table, rows, folder)) {}

    [[nodiscard]] bool any() const { return std::ranges::any_of(values_, keys::is_stated); }

    /// `owner`, with each member set whose key is stated.
    [[nodiscard]] Owner over(Owner owner) const {
        for (std::size_t row = 0; row < values_.size(); ++row) {
            if (const keys::Key& key = rows_->keys[row]; key.is_bound() && keys::is_stated(values_[row])) {
                key.binding.set(key, &owner, values_[row]);
            }
        }
        return owner;
    }

    /// For a key that has no member: what is stated, or else its usual value, or else an empty one.
    template <class T>
    [[nodiscard]] T get(std::string_view name) const {
        const keys::Key& key = (*rows_)[name];
        const keys::Value& stated = values_[&key - rows_->keys.data()];
        const keys::Value& value = keys::is_stated(stated) ? stated : key.notes.usual;
        return keys::is_stated(value) ? keys::Member<T>::make(value, key) : T{};
    }

    /// Nothing if it is not stated.
    template <class T>
    [[nodiscard]] std::optional<T> find(std::string_view name) const {
        return keys::is_stated(values_[&(*rows_)[name] - rows_->keys.data()]) ? std::optional(get<T>(name))
                                                                              : std::nullopt;
    }

private:
    const keys::Table<Owner>* rows_;
    std::vector<keys::Value> values_;
};

/// Of a text that `key` holds.
std::filesystem::path path_of(const SceneTable& table, const std::filesystem::path& folder,
                              std::string_view key, std::string text);

/// The look of the type named `water`, changed by the table's keys. Nothing if it has none of them.
std::optional<WaterLook> read_look(const SceneTable& table, std::string_view water,
                                   std::span<const WaterType> own_waters);

} // namespace tarn::io
