// The still surface's triangles, in one buffer. A sector that changes is added after the rest while there is
// room. Live tiles come last, with those that changed last at the very end.
#pragma once

#include "render/plan/steps.hpp"
#include "render/shaderlib/world_shared.glsl"
#include "world/drawing.hpp"
#include <map>

namespace tarn::render {

class MeshStore {
public:
    explicit MeshStore(Resources& resources) : resources_(resources) {}

    /// Runs the upload of the sectors that it does not hold.
    Result<void> update(Steps& steps, const Drawing& drawing);
    void clear();

    [[nodiscard]] Ref triangles() const { return triangles_->as("mesh"); }
    [[nodiscard]] Ref clusters() const { return clusters_->as("clusters"); }
    [[nodiscard]] std::uint32_t cluster_count() const { return cluster_count_; }

private:
    using Key = std::tuple<std::array<DrawnTile, 2>, std::vector<Flood>, std::uint64_t>;

    /// The clusters of a MeshPiece.
    struct Piece {
        std::uint16_t body = no_body;
        std::vector<Cluster> clusters{};
    };

    struct LiveMesh {
        DrawnTile tile{};
        std::vector<Triangle> triangles{};
        std::vector<Cluster> clusters{}; // counted from its own first vertex
    };

    /// Gives how many of them are as they were.
    std::size_t adopt_live(const Drawing& drawing);
    [[nodiscard]] std::vector<Cluster> list_clusters(const Drawing& drawing) const;

    /// Gives the triangles of the sectors that are new, which are to lie from `used_` on.
    std::vector<Triangle> adopt(const Drawing& drawing, std::span<const Key> order);

    Resources& resources_;
    Owned triangles_, clusters_;
    std::map<Key, std::vector<Piece>> sectors_;
    std::vector<Key> order_;
    std::vector<LiveMesh> live_;
    float live_runup_m_ = 0;
    std::size_t sector_clusters_ = 0;
    std::shared_ptr<const LevelChanges> levels_; // that the clusters have
    std::size_t used_ = 0;                       // triangles, with those of sectors that have left
    std::uint32_t cluster_count_ = 0;
};

/// Makes a storage buffer anew, with room to grow, if it is too small.
Result<void> fit_buffer(Resources& resources, Name name, Owned& buffer, std::uint64_t bytes);

} // namespace tarn::render
