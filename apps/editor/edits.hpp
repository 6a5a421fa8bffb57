// The edits that add, change and remove one thing in a scene.
#pragma once

#include "editor/document.hpp"
#include "editor/items.hpp"
#include "terrain/hydrology/drainage.hpp"

namespace tarn::editor {

Edit set_key(std::string path, std::string value);
Edit erase_key(std::string path);

/// Sets a key of a table, or erases it for an empty value. Those that cannot go with that are erased too.
Edit state_key(std::string table, const keys::AnyTable& rows, std::string_view key, std::string value);

/// What uses a water type follows its name.
Edit rename(Item item, std::string name);

/// The numbers that a key has in the text, for one that the scene does not keep. Else its usual ones.
keys::Numbers stated_numbers(const SceneText& text, const std::string& table, const keys::Key& key);

/// Its depth suits its width, and so does its discharge unless other water feeds it.
Edit add_river(std::vector<Xz> points, double width_m, bool fed = false);
Edit add_lake(std::vector<Xz> shore);
Edit add_lake(io::FoundLake lake);
Edit add_prop(PropKind kind, Xz place, double size_m);
Edit add_paint(Paint paint);
Edit add_fall(Xz place, double drop_m);
Edit add_swell(Swell swell);
Edit add_lamp(DVec3 position);

/// As a surface of water, or else as a prop. `file` is TOML.
Edit add_mesh(std::string file, DVec3 position, bool as_water);

/// A type of the scene's own for that item, which starts as the one that it has.
Edit add_water(Item user, std::string like);
Edit add_camera(const Camera& camera);
Edit move_camera(std::size_t index, const Camera& camera);

/// Writes the bodies of a map file's table into the scene as points, so that they can be edited.
Edit write_out(Item item);

/// Why an edit was refused, without the file and the line, which are those of a text that was never kept.
Error refusal_of(const Error& error);

struct Imported {
    std::size_t bodies = 0;
    std::string left_out{}; // why the file gave no lakes, or no rivers
};

/// Previews the rivers and lakes of a map file as points. It fails if there are none.
Result<Imported> import_map(Document& document, const std::filesystem::path& file, bool rivers, bool lakes,
                            const std::string& where = "");

} // namespace tarn::editor
