// A snapshot's copy on the GPU: its tiles, its levels and shelter, its mesh, its water types, its falls and
// its hulls.
#pragma once

#include "render/passes/cascades/wave_speeds.hpp"
#include "render/world_cache/atlas.hpp"
#include "render/world_cache/body_table.hpp"
#include "render/world_cache/fixed_images.hpp"
#include "render/world_cache/land.hpp"
#include "render/world_cache/mesh_store.hpp"
#include "render/world_cache/records.hpp"

namespace tarn::render {

/// What passes bind of it. Before the first update some are null, and have their names.
struct WorldRefs {
    std::array<Ref, 5> field; // as field.glsl reads it
    std::array<Ref, 2> hulls;
    Ref mesh, clusters, water_types, falls;
    Ref foam, algae, water_textures, splash_shape, blank;
    std::uint32_t cluster_count = 0;
    std::uint32_t fall_count = 0;
    int hull_vertex_count = 0;
    int atlas_columns = 0;
    bool has_algae = false;
    bool has_tints = false; // a water glows, or has coloured foam
    WaveSpeeds wave_speeds;
    Land land;
};

class WorldCache {
public:
    WorldCache(Resources& resources, FixedImages fixed, TextureSlots textures);

    /// Runs the upload of what differs from the last snapshot.
    Result<void> update(Steps& steps, const Snapshot& world);

    /// Null before the first update, and after one that failed.
    [[nodiscard]] const Snapshot* snapshot() const { return snapshot_ ? &*snapshot_ : nullptr; }
    [[nodiscard]] const WorldRefs& refs() const { return refs_; }

private:
    /// Makes the buffer anew if it is too small.
    Result<void> upload(Steps& steps, Name name, Owned& to, std::span<const std::byte> bytes);
    Result<void> upload_tiles(Steps& steps, const Drawing& drawing);
    Result<void> upload_falls(Steps& steps, const Snapshot& world);
    Result<void> upload_hulls(Steps& steps, const Snapshot& world);
    Result<void> upload_waters(Steps& steps, const Snapshot& world);
    void name_resources();

    Resources& resources_;
    FixedImages fixed_;
    bool fixed_uploaded_ = false;
    TextureSlots textures_;
    Atlas atlas_;
    BodyTable bodies_;
    MeshStore mesh_;
    LandImage land_;
    Owned water_types_, falls_, hull_vertices_, hull_places_;
    WorldRefs refs_;
    std::optional<Snapshot> snapshot_;
    WaterSet loaded_waters_;
    HullRecords hulls_;
    std::vector<WaterOptics> optics_;
};

} // namespace tarn::render
