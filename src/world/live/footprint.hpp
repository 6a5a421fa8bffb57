// Outlines and lines as cells. A live cell lies around a texel, and has that texel's column and row.
#pragma once

#include "world/live/setup.hpp"
#include "world/tile.hpp"

#include <functional>

namespace tarn {

/// The lattice of a world's texels, over its terrain.
struct CellFrame {
    explicit CellFrame(const WorldInfo& info);

    [[nodiscard]] glm::dvec2 cells_of(Xz place) const { return (to_glm(place) - origin_m) / cell_m; }
    [[nodiscard]] Xz place_of(glm::ivec2 cell) const { return to_api(origin_m + glm::dvec2(cell) * cell_m); }
    [[nodiscard]] glm::ivec2 nearest(Xz place) const;

    /// The cells within `margin_m` of the box around some places.
    [[nodiscard]] CellBox around(std::span<const Xz> places, double margin_m = 0) const;

    glm::dvec2 origin_m{};
    double cell_m = 1;
    CellBox terrain{};
};

/// Cells of one row. Both ends are included.
struct CellSpan {
    int row = 0;
    int first = 0;
    int last = 0;
};

/// Visits the cells of `within` that lie inside an outline or on it, row by row, until `visit` returns false.
void for_spans_in(const CellFrame& frame, std::span<const Xz> outline, const CellBox& within,
                  const std::function<bool(CellSpan)>& visit);
void for_cells_in(const CellFrame& frame, std::span<const Xz> outline, const CellBox& within,
                  const std::function<void(glm::ivec2)>& visit);

/// The east (0) or south (1) face of a cell, where a line passes between it and the next.
struct CutFace {
    glm::ivec2 cell{};
    int axis = 0;
    float squareness = 1; // the share of the face's length that the line has
};

/// No water passes between them. The line goes on for most of a cell at each end, to meet what it ends at,
/// unless that is the end of another of `gates`.
std::vector<CutFace> faces_along(const CellFrame& frame, std::span<const Xz> line, const CellBox& within,
                                 std::span<const GateSetup> gates);

inline glm::ivec2 along_axis(int axis) {
    return {1 - axis, axis};
}

inline constexpr std::array<glm::ivec2, 4> four_ways{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

} // namespace tarn
