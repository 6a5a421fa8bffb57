#include "render/world_cache/mesh_store.hpp"

#include "core/try.hpp"
#include <algorithm>

namespace tarn::render {
namespace {

/// Runs of triangles that lie close together. A sector's mesh goes tile by tile, so a jump starts a new run.
std::vector<Cluster> clusters_of(std::span<const Triangle> triangles, std::size_t first_triangle) {
    std::vector<Cluster> clusters;
    for (auto vertex = static_cast<int>(3 * first_triangle); const Triangle& triangle : triangles) {
        const ivec2 first(triangle[0].column, triangle[0].row);
        const auto joins = [&](const Cluster& cluster) {
            const ivec2 gap =
                glm::max(ivec2(cluster.cells) - first, first - ivec2(cluster.cells.z, cluster.cells.w));
            return cluster.vertex_count < 3 * cluster_triangles && std::max(gap.x, gap.y) <= tile_cells;
        };
        if (clusters.empty() || !joins(clusters.back())) {
            clusters.push_back({{first, first}, triangle[0].level_m, triangle[0].level_m, vertex, 0});
        }
        Cluster& cluster = clusters.back();
        for (const MeshVertex& corner : triangle) {
            cluster.cells = {std::min(cluster.cells.x, corner.column), std::min(cluster.cells.y, corner.row),
                             std::max(cluster.cells.z, corner.column), std::max(cluster.cells.w, corner.row)};
            cluster.lowest_m = std::min(cluster.lowest_m, corner.level_m);
            cluster.highest_m = std::max(cluster.highest_m, corner.level_m);
        }
        cluster.vertex_count += 3;
        vertex += 3;
    }
    return clusters;
}

} // namespace

Result<void> fit_buffer(Resources& resources, Name name, Owned& buffer, std::uint64_t bytes) {
    constexpr std::uint64_t least_bytes = 256; // WebGPU wants room for one element, even of an empty array
    bytes = std::max(bytes, least_bytes);
    if (!*buffer || buffer->bytes < bytes) {
        const std::uint64_t roomy = std::min(bytes + bytes / 4, resources.limits().storage_buffer_bytes);
        TARN_ASSIGN(buffer, resources.create_buffer(name, std::max(roomy, bytes),
                                                    bits_of(Use::storage_read, Use::copy_destination)));
    }
    return {};
}

void MeshStore::clear() {
    sectors_.clear();
    order_.clear();
    used_ = 0;
}

std::vector<Triangle> MeshStore::adopt(const Drawing& drawing, std::span<const Key> order) {
    std::map<Key, std::vector<Piece>> kept;
    std::vector<Triangle> added;
    for (std::size_t sector = 0; sector < order.size(); ++sector) {
        if (auto held = sectors_.extract(order[sector])) {
            kept.insert(std::move(held));
            continue;
        }
        std::vector<Piece>& pieces = kept[order[sector]];
        for (const MeshPiece& piece : drawing.mesh_of(sector)) {
            pieces.push_back({piece.body, clusters_of(piece.triangles, used_ + added.size())});
            added.insert(added.end(), piece.triangles.begin(), piece.triangles.end());
        }
    }
    sectors_ = std::move(kept);
    return added;
}

Result<void> MeshStore::update(Steps& steps, const Drawing& drawing) {
    std::vector<Key> order(drawing.sector_count());
    for (std::size_t sector = 0; sector < order.size(); ++sector) {
        order[sector] = {drawing.overviews_of(sector), drawing.floods_in(sector)};
    }
    const std::shared_ptr<const LevelChanges>& levels = drawing.snapshot().state().levels;
    if (order == order_ && levels == levels_ && *clusters_ && !order.empty()) {
        return {};
    }
    std::vector<Triangle> added = adopt(drawing, order);
    if (used_ > 0 && (used_ + added.size()) * sizeof(Triangle) > triangles_->bytes) {
        clear();
        added = adopt(drawing, order);
    }
    std::vector<Cluster> clusters;
    for (const Key& key : order) {
        for (const Piece& piece : sectors_[key]) {
            for (Cluster cluster : piece.clusters) {
                if (piece.body != no_body) {
                    cluster.lowest_m = cluster.highest_m = drawing.level_of(piece.body);
                }
                clusters.push_back(cluster);
            }
        }
    }
    if (std::ssize(clusters) > most_clusters) {
        return Error{"the world's surface has too many triangles to draw; bake it with a larger cell"};
    }
    const auto triangle_bytes = std::as_bytes(std::span(added));
    const auto cluster_bytes = std::as_bytes(std::span(clusters));
    TARN_TRY(fit_buffer(resources_, "mesh", triangles_, triangle_bytes.size()));
    TARN_TRY(fit_buffer(resources_, "clusters", clusters_, cluster_bytes.size()));
    steps.begin();
    steps.begin_pass("world");
    steps.upload(triangles_->part(used_ * sizeof(Triangle), triangle_bytes.size()), triangle_bytes);
    steps.upload(*clusters_, cluster_bytes);
    used_ += added.size();
    order_ = std::move(order);
    levels_ = levels;
    cluster_count_ = static_cast<std::uint32_t>(clusters.size());
    return steps.run();
}

} // namespace tarn::render
