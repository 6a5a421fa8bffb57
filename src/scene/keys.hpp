// The tables of a scene file. Reading, checking, writing, the editor's properties, the docs and the JSON
// Schema all follow from their rows.
#pragma once

#include "scene/key.hpp"

namespace tarn {
struct TerrainFile;
}

namespace tarn::keys {

inline constexpr std::int64_t scene_version = 1;
inline constexpr double reach_m = 1e6; // of any coordinate, from the origin
inline constexpr double highest_terrain_m =
    25000; // Olympus Mons fits; 16-bit greys taken as metres seldom do
inline constexpr double finest_terrain_cell_m = 0.01;
inline constexpr double usual_sea_depth_m = 30;
inline constexpr double usual_depth_past_real_bed_m = 40;
inline constexpr std::array usual_prop_sizes_m{1.0, 4.0, 1.2, 10.0}; // by PropKind
inline constexpr Interval built_in_prop_sizes_m{0.01, 200};

const Table<TerrainFile>& terrain();
const Table<Scene>& bake();
const Table<Wind>& wind();
const Table<Swell>& swell();
const Table<WaterLook>& look();
const Table<WaterType>& water();
const Table<Ocean>& ocean();
const Table<Lake>& lake();
const Table<River>& river();
const Table<PlacedFall>& fall();
const Table<Surface>& surface();
const Table<Paint>& paint();
const Table<LiveRegion>& live();
const Table<PlacedGate>& gate();
const Table<PlacedSpring>& spring();
const Table<Dressing>& dressing();
const Table<ScatterRule>& scatter();
const Table<PlacedProp>& prop();
const Table<Lamp>& lamp();
const Table<Scene>& images();
const Table<Camera>& camera();

/// Those with a heading. A scene also has `version`, and [environment], whose keys are a state file's.
std::span<const AnyTable* const> tables();

/// A `size_m` as it is for a prop that is not a mesh.
Key built_in_size(Key size_m);

} // namespace tarn::keys
