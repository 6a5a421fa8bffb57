// A baked world as files for other engines and for maps. docs/export.md gives each encoding. From `tarn::io`.
#pragma once

#include <tarn/api.h>
#include <tarn/replace.hpp>
#include <tarn/world.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tarn {

enum class Layer : std::uint8_t {
    level,
    depth,
    speed,
    flow,
    shore,
    terrain,
    material,
    mesh,
    props,
    foam,
    falls,
    splines,
    greatest_depth,
    arrival
};

inline constexpr std::array<std::string_view, 14> layer_names{
    "level", "depth", "speed", "flow",  "shore",   "terrain",        "material",
    "mesh",  "props", "foam",  "falls", "splines", "greatest-depth", "arrival"};

/// An exported image holds at most the square of this many pixels, in any shape.
inline constexpr int max_export_side = 16385;

struct ExportDesc {
    Layer layer = Layer::level;
    std::filesystem::path path{};             // its ending picks the format
    std::optional<std::array<Xz, 2>> area{};  // north-west and south-east corners; by default the terrain's
    std::optional<double> cell_m{};           // by default the bake's, doubled until 8,193 cover a side
    std::optional<std::array<int, 2>> size{}; // columns and rows over the area, in place of `cell_m`
    std::optional<std::array<double, 2>> height_range_m{}; // of a 16-bit terrain; by default its own
    std::optional<double> max_speed_mps{};                 // of a flow PNG; by default the fastest component
    bool green_north = false;                              // a flow PNG's green rises northwards
    Replace replace = Replace::anything;                   // `own` is the rule of `tarn export`
    /// Columns and rows of files that share their edges, each named as `tile_path` says. `size` is then a
    /// tile's.
    std::optional<std::array<int, 2>> tiles{};
    std::optional<double>
        spacing_m{}; // the most between a mesh's vertices; by default the bake's cell, if it fits
};

/// What was written, with the numbers that decode it.
struct Exported {
    /// The pixels of the first file, or those that a mesh's texture coordinates span. Pixel (i, j) is the
    /// value at origin +
    /// ((i + 1/2) cell.x, (j + 1/2) cell.z).
    int columns = 0;
    int rows = 0;
    Xz cell_m{};
    Xz origin_m{};
    std::optional<std::array<double, 2>> height_range_m{};
    std::optional<double> max_speed_mps{};
    std::size_t count = 0; // of triangles, props, falls or rivers
    std::vector<std::string> warnings{};
    std::optional<double> spacing_m{};
    std::vector<std::filesystem::path> files{};
};

/// "flow.png" becomes "flow_x1_y0.png" for the second tile from the west in the first row from the north.
TARN_API std::filesystem::path tile_path(const std::filesystem::path& path, int column, int row);

/// What would stop an export whatever the world, so that a caller can find out before a bake.
TARN_API Result<void> check_export(const ExportDesc& desc);

/// Loads tiles as it goes, so afterwards load those that you need again. `terrain` is what the world was
/// baked on; without it the terrain layer covers only the ground in and beside water.
TARN_API Result<Exported> export_layer(World& world, const Terrain* terrain, const ExportDesc& desc,
                                       const Tasks& tasks = {});

} // namespace tarn
