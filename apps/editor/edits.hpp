// The things in a scene, and every edit that can be made to them.
#pragma once

#include "editor/document.hpp"
#include "terrain/hydrology/drainage.hpp"

namespace tarn::editor {

/// The first four are in the order of a world's bodies.
enum class Kind : std::uint8_t { lake, ocean, river, surface, prop, camera };

struct Item {
    Kind kind = Kind::lake;
    std::size_t index = 0;

    bool operator==(const Item&) const = default;
};

/// A point of a river or a shore, or a prop's place.
struct Knot {
    Item item{};
    std::size_t ring = 0; // a lake's islands count from 1
    std::size_t index = 0;

    bool operator==(const Knot&) const = default;
};

/// Its key in a scene file.
std::string_view key_of(Kind kind);
std::string_view name_of(PropKind kind);
std::size_t count_of(const Scene& scene, Kind kind);
std::string name_of(const Scene& scene, Item item);

/// Among the bodies of water.
std::optional<Item> item_named(const Scene& scene, std::string_view name);

/// The path of its table in the scene's text, which bodies from one map file share.
std::string table_of(const Scene& scene, Item item);
bool from_map_file(const Scene& scene, Item item);

/// Its points by ring; none for what has no points.
std::vector<std::span<const Xz>> rings_of(const Scene& scene, Item item);
bool exists(const Scene& scene, const Knot& knot);

using RiverValues = std::vector<double> River::*;

/// A river's width, depth or the like at a place among its points: 1.5 is midway from point 1 to point 2.
double value_along(const River& river, RiverValues which, double knot);

/// Whether the bake heeds its `outflow_level_m`. Any other river's level follows from the ground.
bool takes_outflow_level(const River& river);

Edit set_key(std::string path, std::string value);
Edit erase_key(std::string path);
Edit rename(Item item, std::string name);
Edit remove(Item item);

/// Its depth and discharge suit its width.
Edit add_river(std::vector<Xz> points, double width_m);
Edit add_lake(std::vector<Xz> shore);
Edit add_lake(io::FoundLake lake);
Edit add_prop(PropKind kind, Xz place, double size_m);
Edit add_camera(const Camera& camera);
Edit move_camera(std::size_t index, const Camera& camera);

Edit move_point(Knot knot, Xz place);

/// The new point becomes `knot`.
Edit insert_point(Knot knot, Xz place);
Edit delete_point(Knot knot);
Edit reverse_river(std::size_t river);

/// Sets a value that a river has for each point at one point, or scales it at all of them by as much.
Edit set_along(Knot knot, RiverValues values, double value_m, bool whole_river);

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
