// What a Snapshot holds, and the lookup of a place in it.
#pragma once

#include "core/math.hpp"
#include "world/falls/fall_tree.hpp"
#include "world/file/format.hpp"
#include "world/live/tiles.hpp"
#include "world/shelter/shelter.hpp"
#include "world/streaming/overview.hpp"
#include "world/waves/wave_bank.hpp"

#include <limits>
#include <memory>
#include <optional>

namespace tarn {

inline constexpr std::int32_t absent = -1;

struct Sector {
    GridPlace place{};
    Overview overview{};
    std::vector<Triangle> mesh{};
    std::array<std::int32_t, sector_squares> tiles{}; // into the index's, by rows
    std::vector<std::uint16_t> bodies{};              // that its overview shows, ascending
};

/// The part of a world that is always in memory.
struct Resident {
    FileIndex index{};
    std::vector<Sector> sectors{};
    GridPlace grid_first{}; // the grid covers the terrain and every sector
    GridPlace grid_size{};
    std::vector<std::int32_t> grid{}; // into sectors, by rows
    std::optional<Texel> open_sea{};  // as baked
    std::vector<std::uint16_t>
        mouths{};                   // for each river, the lake or sea that it ends in; for a lagoon, the sea
    std::vector<CellBox> reaches{}; // for each lake, where the overviews show it wet
    Range levels{};                 // of all bodies
    double cells_per_m = 1;
    FallTree falls{};

    [[nodiscard]] const Sector* sector_at(GridPlace place) const {
        const int column = place.column - grid_first.column;
        const int row = place.row - grid_first.row;
        if (column < 0 || row < 0 || column >= grid_size.column || row >= grid_size.row) {
            return nullptr;
        }
        const std::int32_t found = grid[row * grid_size.column + column];
        return found == absent ? nullptr : &sectors[found];
    }

    /// Whether it is the sea, or is open to it.
    [[nodiscard]] bool meets_the_sea(std::uint16_t body) const {
        if (!open_sea || body == unbaked_body) {
            return false;
        }
        const std::uint16_t mouth = mouths[body];
        return body == open_sea->body || mouth == open_sea->body ||
               (mouth != no_body && mouths[mouth] == open_sea->body);
    }

    /// A place in world space, in cells from the terrain's corner.
    [[nodiscard]] glm::dvec2 cells_of(glm::dvec2 place) const {
        return (place - to_glm(index.info.terrain_origin_m)) * cells_per_m;
    }
};

/// The loaded tiles, numbered as the index's. Copies share their pages, so a snapshot is cheap to make.
class TileTable {
public:
    explicit TileTable(std::size_t size = 0);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t loaded_count() const { return loaded_count_; }

    /// Null when not loaded.
    const std::shared_ptr<const Tile>& operator[](std::size_t tile) const {
        return (*pages_[tile / page_size])[tile % page_size];
    }
    void set(std::size_t tile, std::shared_ptr<const Tile> value);

    /// Whether one is an unchanged copy of the other.
    bool operator==(const TileTable&) const = default;

private:
    static constexpr std::size_t page_size = 256;
    using Page = std::array<std::shared_ptr<const Tile>, page_size>;

    std::vector<std::shared_ptr<const Page>> pages_;
    std::size_t size_ = 0;
    std::size_t loaded_count_ = 0;
};

/// How far a body has left its baked level. A lake or sea rises; a river is backed up by the one it ends in.
struct LevelChange {
    float rise_m = 0;
    float backed_up_to_m = std::numeric_limits<float>::lowest();

    /// Moves a texel's level, and its shore by the slope of its bank. The renderer's `move_level` mirrors it.
    void apply(Texel& texel) const;
};

struct LevelChanges {
    std::vector<LevelChange> bodies{};
    Range rises_m{0, 0};

    void apply(Texel& texel) const {
        if (texel.body < bodies.size()) {
            bodies[texel.body].apply(texel);
        }
    }
};

/// Waves, and how far they have replaced those before them.
struct WaveShare {
    std::shared_ptr<const WaveBank> bank;
    std::shared_ptr<const Shelter> shelter;
    float share = 1;
};

class PoolTree;

struct WorldState {
    std::shared_ptr<const Resident> resident;
    TileTable tiles{};
    std::optional<Texel> open_sea{};              // what lies off the terrain where there is no sector
    std::shared_ptr<const LevelChanges> levels{}; // null while all are as baked
    std::shared_ptr<const std::vector<WaterType>> waters{};
    std::vector<WaveShare> waves{};
    std::shared_ptr<const WaveBank> blended_waves{};  // all of those, each by its share
    std::shared_ptr<const Shelter> shelter{};         // likewise
    std::shared_ptr<const PoolTree> pools{};          // null while there are none
    std::shared_ptr<const std::vector<Hull>> hulls{}; // likewise
    LiveShown live{};
    std::uint64_t ground_revision = 0;

    void set_live(const LiveShown& shown) {
        ground_revision += shown.ground != live.ground ? 1 : 0;
        live = shown;
    }

    /// Whether a texel may have standing waves, churn or lace.
    [[nodiscard]] bool has_rapids() const { return resident->index.highest_rapids_m || live.water; }
};

/// In any weather that has a share, so it holds while the weather changes.
float most_runup_m(const WorldState& world);

/// The waves at a time, for positions measured from `origin`.
WaveTable waves_at(const WorldState& world, double time_s, glm::dvec2 origin);

/// The world between texels.
struct FieldSample {
    Texel texel{}; // its floats are bilinear; the rest is of the wettest corner
    float ground_weight = 0;
    bool awaits_tile = false;
    glm::vec2 offshore{}; // the gradient of shore_m
    float river_share = 0;
    float wave_gain = 1;

    [[nodiscard]] float depth_m() const { return texel.level_m - texel.bed_m; }
    [[nodiscard]] bool wet() const { return texel.body != no_body && texel.shore_m > 0 && depth_m() > 0; }
};

/// Of the water in the tiles, with its changes of level and without pools.
FieldSample sample_field(const WorldState& world, glm::dvec2 place);

} // namespace tarn
