// A snapshot's copy on the GPU: its tiles in an atlas behind a page table, its meshes and its water types.
#pragma once

#include "gpu/resources.hpp"
#include "world/drawing.hpp"

#include <deque>
#include <map>

namespace tarn::render {

inline constexpr std::size_t most_clusters = 500'000; // each view keeps a list of this length

struct WorldResources {
    gpu::Image atlas_level, atlas_water, atlas_kind;
    gpu::Buffer pages, mesh, clusters, water_types, hull_vertices;
    int atlas_columns = 0;
    std::size_t slot_count = 0;
    std::size_t cluster_count = 0;
};

class WorldCache {
public:
    WorldCache(const gpu::Device& device, std::uint32_t frames_in_flight)
        : device_(device), frames_in_flight_(frames_in_flight) {}

    /// Records the upload of what differs from the last snapshot, and frees what no frame in flight uses.
    Result<void> update(VkCommandBuffer commands, const Snapshot& world, std::uint64_t frame);

    /// Null before the first update, and after one that failed.
    [[nodiscard]] const Snapshot* snapshot() const { return drawing_ ? &drawing_->snapshot() : nullptr; }
    [[nodiscard]] const WorldResources& resources() const { return resources_; }

private:
    struct Retired {
        std::uint64_t frame = 0;
        WorldResources resources{};
        gpu::Buffer staging{};
    };

    /// Frees the slots of tiles that left, and returns the tiles that were given one.
    std::vector<DrawnTile> place_tiles(const Drawing& drawing);
    [[nodiscard]] std::vector<std::int32_t> page_table(const Drawing& drawing) const;

    const gpu::Device& device_;
    std::uint32_t frames_in_flight_;
    std::optional<Drawing> drawing_;
    WorldResources resources_;
    std::map<DrawnTile, std::int32_t> slots_;
    std::deque<Retired> retired_;
};

} // namespace tarn::render
