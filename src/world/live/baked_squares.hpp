// The baked world under live water, whole and apart from what is streamed, so that every machine has the
// same.
#pragma once

#include "world/live/layout.hpp"
#include "world/state.hpp"

namespace tarn {

class BakedSquares {
public:
    /// Reads the tiles that `known` lacks. A square without one is made from its overview.
    static Result<BakedSquares> read(const std::shared_ptr<const Resident>& resident,
                                     const WorldReader& reader, std::span<const GridPlace> places,
                                     const BakedSquares* known, const Tasks& tasks);

    struct Square {
        std::shared_ptr<const Tile> tile;
        bool has_ground = false; // on its land too
    };

    /// Null for one that is not there.
    [[nodiscard]] const Square* find(glm::ivec2 cell) const;

    /// Of a cell that is in one of its squares.
    [[nodiscard]] const Texel& at(glm::ivec2 cell) const { return in_tile(*find(cell)->tile, cell); }

    static const Texel& in_tile(const Tile& tile, glm::ivec2 cell) {
        return tile.at(cell.x & (tile_cells - 1), cell.y & (tile_cells - 1));
    }

private:
    std::vector<GridPlace> places_;
    std::vector<Square> squares_;
};

/// Whether a texel's water stands over its bed.
inline bool is_wet(const Texel& texel) {
    return texel.body != no_body && texel.shore_m > 0 && texel.level_m > texel.bed_m;
}

} // namespace tarn
