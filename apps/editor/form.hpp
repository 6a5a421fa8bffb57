// The fields of one table of the scene.
#pragma once

#include "editor/fields.hpp"
#include "editor/panels.hpp"

namespace tarn::editor {

class Form {
public:
    Form(PanelState& ui, std::string table);
    Form(const Form&) = delete;
    Form& operator=(const Form&) = delete;
    ~Form();

    [[nodiscard]] const std::string& table() const { return table_; }

    /// It becomes a step of the history when its field is let go.
    void change(std::string_view label, const Edit& edit) const;
    void set(std::string_view label, std::string_view key, std::string value) const;

    /// `baked` stands in for the value of a key that is not stated.
    void field(const keys::AnyTable& rows, const keys::Key& key, keys::Value value,
               const keys::Value& baked = {}) const;
    void field(const keys::Key& key, keys::Value value) const;

    /// For a key whose numbers the scene does not keep.
    void text_field(const keys::AnyTable& rows, std::string_view key, const keys::Value& baked = {}) const;

    /// Of every key that the bake heeds, but `elsewhere`. Levels that are not stated show `baked_level_m`.
    template <class Owner>
    void fields(const keys::Table<Owner>& table, const Owner& owner, std::string_view elsewhere = {},
                const keys::Value& baked_level_m = {}) const {
        for (const keys::Key& key : table.keys) {
            if (has_field(key) && key.name != elsewhere && key.is_used(&owner)) {
                field(table, key, key.get(&owner),
                      key.name.ends_with("level_m") ? baked_level_m : keys::Value{});
            }
        }
    }

private:
    [[nodiscard]] std::string path_of(std::string_view key) const;

    PanelState& ui_;
    std::string table_;
};

// From water_panel.cpp.

/// The swatches of a body or of paint. `look` is null for paint.
void draw_water_choice(PanelState& ui, const Form& form, const Scene& scene, Item item,
                       const std::optional<WaterLook>* look);
void draw_water_type(PanelState& ui, const Form& form, const WaterType& water);
std::vector<const WaterType*> waters_of(const Scene& scene);

} // namespace tarn::editor
