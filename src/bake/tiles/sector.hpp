// The bake's unit of work and of caching: one sector's tiles, overview, mesh and props.
#pragma once

#include "bake/dressing/dresser.hpp"
#include "bake/flow/currents.hpp"
#include "bake/paint/painting.hpp"
#include "bake/rapids/plunges.hpp"
#include "world/tile.hpp"

#include <bitset>

namespace tarn {

inline constexpr int tiles_in_sector = sector_tiles * sector_tiles;

/// Everything that a sector is made from.
struct Waterscape {
    const BakeGround& ground;
    const Shapes& shapes;
    const ShapeIndex& index;
    const Dresser& dresser;
    const Currents* currents = nullptr; // these three come last
    const Painting* painting = nullptr;
    const Plunges* plunges = nullptr;

    /// Of all that the water, ground and props in `box` depend on.
    [[nodiscard]] Key key_of(const Box& box) const;
};

struct SectorPlan {
    GridPlace place{};
    std::bitset<tiles_in_sector> detailed{}; // by rows
    std::bitset<tiles_in_sector> live{};     // of those, the ones that are kept even without water

    [[nodiscard]] GridPlace tile_place(int number) const {
        return {place.column * sector_tiles + number % sector_tiles,
                place.row * sector_tiles + number / sector_tiles};
    }
};

/// What a body has of some part of the world.
struct BodyTally {
    std::uint64_t body = 0;
    double area_m2 = 0;
    Earthwork cut{}, fill{};

    void add(const BodyTally& other);
};

/// What the waves and the renderer must be ready for.
struct Extremes {
    float longest_fetch_m = 0;
    float highest_wave_gain = 0; // 0 where no texel shows paint
    float highest_rapids_m = -1; // below 0 where no texel has rapids or lace

    void add(const Extremes& other) {
        longest_fetch_m = std::max(longest_fetch_m, other.longest_fetch_m);
        highest_wave_gain = std::max(highest_wave_gain, other.highest_wave_gain);
        highest_rapids_m = std::max(highest_rapids_m, other.highest_rapids_m);
    }
};

/// Packed as the world file holds them.
struct BakedSector {
    std::array<std::vector<std::byte>, tiles_in_sector> tiles{}; // empty where there is none
    std::vector<std::byte> overview{};                           // empty, like the mesh, without any water
    std::vector<std::byte> mesh{};
    std::vector<BodyTally> tallies{};
    std::vector<Prop> props{};
    Extremes extremes{};
    bool unsaved = false; // the cache could not take it
};

/// Takes from the cache those that it holds, and bakes and stores the rest.
std::vector<BakedSector> bake_sectors(const Waterscape& scape, std::span<const SectorPlan> plans,
                                      const Cache& cache, const Tasks& tasks);

} // namespace tarn
