// Looks up one place after another. It remembers its tile and its cell, which the next place often shares;
// the answers never depend on what it remembers.
#pragma once

#include "world/state.hpp"

#include <algorithm>

#if defined(_MSC_VER) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace tarn {

/// A hint that a cache line will be read.
inline void prefetch_line([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    asm volatile(""); // or GCC finds that the callers have no effect, and drops them
#elif defined(_MSC_VER) && defined(_M_X64)
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// What lies in the square of one tile.
struct TileSquare {
    const Sector* sector = nullptr;
    int number = 0; // in the sector
    const Tile* tile = nullptr;
    bool awaits_tile = false;
    bool is_live = false; // then it has a tile, and nothing else
};

inline TileSquare square_at(const WorldState& world, GridPlace place) {
    if (const Tile* live = world.live.water ? world.live.water->find(place) : nullptr) {
        return {.tile = live, .is_live = true};
    }
    // A shift rounds down, as the grid does on the far side of its corner.
    constexpr int shift = std::countr_zero(unsigned{sector_tiles});
    constexpr int within = sector_tiles - 1;
    const Sector* sector = world.resident->sector_at({place.column >> shift, place.row >> shift});
    if (sector == nullptr) {
        return {};
    }
    const int number = (place.row & within) * sector_tiles + (place.column & within);
    const std::int32_t entry = sector->tiles[number];
    const Tile* tile = entry == absent ? nullptr : world.tiles[entry].get();
    return {sector, number, tile, entry != absent && tile == nullptr};
}

class FieldCursor {
public:
    explicit FieldCursor(const WorldState& world) : world_(world), resident_(*world.resident) {}
    FieldCursor(const FieldCursor&) = delete;
    FieldCursor& operator=(const FieldCursor&) = delete;

    void seek(glm::dvec2 place) {
        glm::dvec2 cells = resident_.cells_of(place) - corner_;
        if (!in_square(cells)) {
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

    /// As `seek`, for each of `points` in turn. While they hop from tile to tile it has the texels of later
    /// ones fetched, so that they wait for memory together and not one after another.
    template <class Point>
    void seek(std::span<const Point> points, std::size_t at) {
        const glm::dvec2 place(points[at].x, points[at].z);
        if (!in_square(resident_.cells_of(place) - corner_)) {
            look_ahead(points, at);
        }
        seek(place);
    }

    [[nodiscard]] bool awaits_tile() const { return square_.awaits_tile; }

    /// North-west, north-east, south-west and south-east.
    [[nodiscard]] std::array<const Texel*, 4> corners() const {
        return {north_, north_ + 1, south_, south_ + 1};
    }
    [[nodiscard]] glm::vec2 in_cell() const { return share_; }
    [[nodiscard]] float texels_per_m() const { return texels_per_m_; }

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
        return {blended,
                share(&Texel::ground_weight),
                awaits_tile(),
                gradient(&Texel::shore_m),
                share(&Texel::river_share),
                resident_.index.highest_wave_gain ? 1 + blend(&Texel::wave_gain) / Texel::wave_gain_steps
                                                  : 1};
    }
    [[nodiscard]] FieldSample field() const { return field(texel()); }

private:
    /// A cell, as its tile and its place in that tile.
    struct Address {
        GridPlace tile;
        glm::ivec2 cell;
    };

    /// Nothing for a NaN, or for a place too far out to count its tiles.
    [[nodiscard]] std::optional<Address> address_of(glm::dvec2 place) const {
        constexpr double most_cells = 1e8 * tile_cells;
        constexpr int shift = std::countr_zero(unsigned{tile_cells});
        const glm::dvec2 cells = resident_.cells_of(place);
        if (!(std::abs(cells.x) < most_cells && std::abs(cells.y) < most_cells)) {
            return std::nullopt;
        }
        const auto floor = [](double value) { // without SSE4, std::floor is a call
            const auto whole = static_cast<std::int64_t>(value);
            return whole - (static_cast<double>(whole) > value ? 1 : 0);
        };
        const std::int64_t column = floor(cells.x);
        const std::int64_t row = floor(cells.y);
        return Address{{static_cast<int>(column >> shift), static_cast<int>(row >> shift)},
                       {column & (tile_cells - 1), row & (tile_cells - 1)}};
    }

    static bool in_square(glm::dvec2 cells) {
        return cells.x >= 0 && cells.y >= 0 && cells.x < tile_cells && cells.y < tile_cells;
    }

    template <class Point>
    void look_ahead(std::span<const Point> points, std::size_t at) const {
        constexpr std::size_t lead = 8; // points: they take about as long as memory does to answer
        constexpr double near_m = 2;    // of the point before, whose texels it then mostly shares
        const std::size_t end = std::min(at + lead + 1, points.size());
        for (std::size_t next = at == 0 ? 1 : at + lead; next < end; ++next) {
            const Point& point = points[next];
            if (std::abs(point.x - points[next - 1].x) + std::abs(point.z - points[next - 1].z) > near_m) {
                prefetch({point.x, point.z});
            }
        }
    }

    void prefetch(glm::dvec2 place) const {
        const std::optional<Address> address = address_of(place);
        if (const Tile* tile = address ? square_at(world_, address->tile).tile : nullptr) {
            for (const int row : {address->cell.y, address->cell.y + 1}) {
                const Texel* west = &tile->at(address->cell.x, row);
                prefetch_line(west);
                prefetch_line(&west[1].churn); // the last member that queries read
            }
        }
    }

    /// False where there is no sector, and so no cell.
    bool enter_square(glm::dvec2 place) {
        const std::optional<Address> address = address_of(place);
        square_ = address ? square_at(world_, address->tile) : TileSquare{};
        direct_ = world_.levels && !square_.is_live ? nullptr : square_.tile;
        texels_per_cell_ = square_.tile != nullptr ? 1.0 : 1.0 / sector_tiles;
        texels_per_m_ = static_cast<float>(texels_per_cell_ * resident_.cells_per_m);
        copied_cell_ = glm::ivec2(-1);
        north_ = copied_.data();
        south_ = north_ + 2;
        if (square_.sector == nullptr && !square_.is_live) {
            leave_sectors(place);
            return false;
        }
        corner_ = glm::dvec2(address->tile.column, address->tile.row) * double{tile_cells};
        return true;
    }

    void leave_sectors(glm::dvec2 place);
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
    union { // so that they stay unset until a seek needs them; clearing them shows in a single query
        std::array<Texel, 4> copied_;
    };
    const Texel* north_ = nullptr; // each a western corner, with the eastern after it
    const Texel* south_ = nullptr;
};

} // namespace tarn
