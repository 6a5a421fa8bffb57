// Looks up one place after another. It remembers its tile and its cell, which the next place often shares;
// the answers never depend on what it remembers.
#pragma once

#include "world/state.hpp"

#include <algorithm>

namespace tarn {

/// What lies in the square of one tile.
struct TileSquare {
    const Sector* sector = nullptr;
    int number = 0; // in the sector
    const Tile* tile = nullptr;
    bool awaits_tile = false;
};

TileSquare square_at(const WorldState& world, GridPlace place);

class FieldCursor {
public:
    explicit FieldCursor(const WorldState& world) : world_(world), resident_(*world.resident) {}
    FieldCursor(const FieldCursor&) = delete;
    FieldCursor& operator=(const FieldCursor&) = delete;

    void seek(glm::dvec2 place) {
        glm::dvec2 cells = resident_.cells_of(place) - corner_;
        if (!(cells.x >= 0 && cells.y >= 0 && cells.x < tile_cells && cells.y < tile_cells)) {
            if (!enter_square(place)) {
                return;
            }
            cells = glm::min(resident_.cells_of(place) - corner_, tile_cells - 1e-9);
        }
        cells *= texels_per_cell_;
        const glm::ivec2 cell(cells);
        share_ = cells - glm::dvec2(cell);
        if (direct_ != nullptr) {
            north_ = &direct_->at(cell.x, cell.y);
            south_ = north_ + tile_side;
        } else if (cell != copied_cell_) {
            copy_corners(cell);
        }
    }

    [[nodiscard]] bool awaits_tile() const { return square_.awaits_tile; }

    [[nodiscard]] const Texel& wettest() const {
        const Texel* north = north_[1].shore_m > north_[0].shore_m ? north_ + 1 : north_;
        const Texel* south = south_[1].shore_m > south_[0].shore_m ? south_ + 1 : south_;
        return south->shore_m > north->shore_m ? *south : *north;
    }

    template <class Member>
    [[nodiscard]] float blend(Member Texel::* member) const {
        const auto lerp = [](float a, float b, float share) { return a + share * (b - a); };
        return lerp(lerp(north_[0].*member, north_[1].*member, share_.x),
                    lerp(south_[0].*member, south_[1].*member, share_.x), share_.y);
    }

    /// A byte's blend, from 0 to 1.
    [[nodiscard]] float share(std::uint8_t Texel::* member) const {
        const bool none =
            (north_[0].*member | north_[1].*member | south_[0].*member | south_[1].*member) == 0;
        return none ? 0 : blend(member) / 255;
    }

    /// The wettest corner, with its floats blended.
    [[nodiscard]] Texel texel() const {
        Texel texel = wettest();
        texel.level_m = blend(&Texel::level_m);
        texel.bed_m = blend(&Texel::bed_m);
        texel.shore_m = blend(&Texel::shore_m);
        texel.fetch_m = blend(&Texel::fetch_m);
        texel.flow_x_mps = blend(&Texel::flow_x_mps);
        texel.flow_z_mps = blend(&Texel::flow_z_mps);
        return texel;
    }

    [[nodiscard]] bool is_level() const {
        const float level_m = north_[0].level_m;
        return north_[1].level_m == level_m && south_[0].level_m == level_m && south_[1].level_m == level_m;
    }

    template <class Member>
    [[nodiscard]] glm::vec2 gradient(Member Texel::* member) const {
        const glm::vec2 near(north_[1].*member - north_[0].*member, south_[0].*member - north_[0].*member);
        const float twist = static_cast<float>(south_[1].*member - south_[0].*member) - near.x;
        return (near + twist * glm::vec2(share_.y, share_.x)) * texels_per_m_;
    }

    [[nodiscard]] FieldSample field(const Texel& blended) const {
        return {blended, share(&Texel::ground_weight), awaits_tile(), gradient(&Texel::shore_m),
                share(&Texel::river_share)};
    }
    [[nodiscard]] FieldSample field() const { return field(texel()); }

private:
    /// False where there is no sector, and so no cell.
    bool enter_square(glm::dvec2 place);
    void copy_corners(glm::ivec2 cell);

    const WorldState& world_;
    const Resident& resident_;
    glm::dvec2 corner_{std::numeric_limits<double>::quiet_NaN()}; // of the square, in cells
    TileSquare square_{};
    const Tile* direct_ = nullptr; // the square's tile, when its texels can be used as they lie
    double texels_per_cell_ = 1;
    float texels_per_m_ = 1;
    glm::vec2 share_{};
    glm::ivec2 copied_cell_{-1};
    std::array<Texel, 4> copied_{};
    const Texel* north_ = copied_.data(); // each a western corner, with the eastern after it
    const Texel* south_ = copied_.data();
};

} // namespace tarn
