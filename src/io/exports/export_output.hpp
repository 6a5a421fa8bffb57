// An export as files: their names, their formats, and where each lies on the grid.
#pragma once

#include "core/math.hpp"
#include "io/exports/outputs.hpp"
#include "io/files.hpp"

#include <tarn/export.hpp>

namespace tarn::io {

/// `from_scene` is whether the export is given the terrain, without which its terrain layer is only the beds.
inline Output output_of(const ExportDesc& desc, bool from_scene) {
    return {desc.path, desc.replace,
            desc.layer == Layer::terrain && from_scene ? OutputKind::terrain : OutputKind::result};
}

inline bool is_image(Layer layer) {
    return layer != Layer::mesh && layer != Layer::props && layer != Layer::falls && layer != Layer::splines;
}

inline std::string ending_of(const ExportDesc& desc) {
    const std::string ending = lower_case(utf8(desc.path.extension()));
    return ending == ".tiff" ? ".tif" : ending;
}

inline bool is_16_bit(const ExportDesc& desc) {
    return desc.layer == Layer::terrain && (ending_of(desc) == ".png" || ending_of(desc) == ".r16");
}

inline bool is_in_area(const ExportDesc& desc, DVec3 at) {
    return !desc.area || (at.x >= desc.area->front().x && at.x < desc.area->back().x &&
                          at.z >= desc.area->front().z && at.z < desc.area->back().z);
}

inline glm::ivec2 tiles_of(const ExportDesc& desc) {
    return desc.tiles ? glm::ivec2(desc.tiles->front(), desc.tiles->back()) : glm::ivec2(1);
}

/// One file of an export.
struct Part {
    Output output{};
    glm::ivec2 tile{0};

    /// Counted from the first tile's.
    [[nodiscard]] glm::ivec2 first_pixel(const Exported& grid) const {
        return tile * glm::ivec2(grid.columns - 1, grid.rows - 1);
    }
    [[nodiscard]] Xz origin_m(const Exported& grid) const {
        return to_api(to_glm(grid.origin_m) + glm::dvec2(first_pixel(grid)) * to_glm(grid.cell_m));
    }
};

/// By rows. `desc` must have passed `check_export`.
inline std::vector<Part> parts_of(const ExportDesc& desc, bool from_scene) {
    const glm::ivec2 tiles = tiles_of(desc);
    std::vector<Part> parts(static_cast<std::size_t>(tiles.x) * tiles.y, {output_of(desc, from_scene)});
    for (int index = 0; desc.tiles && index < std::ssize(parts); ++index) {
        parts[index].tile = {index % tiles.x, index / tiles.x};
        parts[index].output.path = tile_path(desc.path, parts[index].tile.x, parts[index].tile.y);
    }
    return parts;
}

} // namespace tarn::io
