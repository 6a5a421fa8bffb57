#include "render/world_cache/mesh_store.hpp"

#include "core/try.hpp"
#include <algorithm>
#include <set>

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
    live_.clear();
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

std::size_t MeshStore::adopt_live(const Drawing& drawing) {
    const float runup_m = most_runup_m(drawing.snapshot().state());
    std::set<DrawnTile> wanted;
    std::ranges::copy_if(drawing.tiles(), std::inserter(wanted, wanted.end()), &DrawnTile::is_live);
    const auto has_left = [&](const LiveMesh& mesh) {
        return runup_m != live_runup_m_ || !wanted.contains(mesh.tile);
    };
    const std::size_t unmoved = std::ranges::find_if(live_, has_left) - live_.begin();
    std::erase_if(live_, has_left);
    live_runup_m_ = runup_m;
    for (const LiveMesh& mesh : live_) {
        wanted.erase(mesh.tile);
    }
    for (const DrawnTile& tile : wanted) {
        LiveMesh& mesh = live_.emplace_back(LiveMesh{tile, drawing.live_mesh_of(tile)});
        mesh.clusters = clusters_of(mesh.triangles, 0);
    }
    return unmoved;
}

std::vector<Cluster> MeshStore::list_clusters(const Drawing& drawing) const {
    std::vector<Cluster> clusters;
    for (const Key& key : order_) {
        for (const Piece& piece : sectors_.at(key)) {
            for (Cluster cluster : piece.clusters) {
                if (piece.body != no_body) {
                    cluster.lowest_m = cluster.highest_m = drawing.level_of(piece.body);
                }
                clusters.push_back(cluster);
            }
        }
    }
    return clusters;
}

Result<void> MeshStore::update(Steps& steps, const Drawing& drawing) {
    std::vector<Key> order(drawing.sector_count());
    for (std::size_t sector = 0; sector < order.size(); ++sector) {
        order[sector] = {drawing.overviews_of(sector), drawing.floods_in(sector),
                         drawing.live_squares_in(sector)};
    }
    const std::shared_ptr<const LevelChanges>& levels = drawing.snapshot().state().levels;
    const std::size_t live_before = live_.size();
    std::size_t unmoved = adopt_live(drawing);
    std::size_t live_triangles = 0;
    std::size_t live_clusters = 0;
    for (const LiveMesh& mesh : live_) {
        live_triangles += mesh.triangles.size();
        live_clusters += mesh.clusters.size();
    }
    const auto has_room = [&](std::size_t added) {
        return (used_ + added + live_triangles) * sizeof(Triangle) <= triangles_->bytes;
    };
    const bool keeps_sectors = order == order_ && levels == levels_ && *clusters_ && !order.empty() &&
                               has_room(0) &&
                               (sector_clusters_ + live_clusters) * sizeof(Cluster) <= clusters_->bytes;
    if (keeps_sectors && unmoved == live_before && unmoved == live_.size()) {
        return {};
    }
    std::vector<Triangle> added;
    std::vector<Cluster> clusters;
    if (!keeps_sectors) {
        added = adopt(drawing, order);
        const bool starts_anew = !has_room(added.size());
        if (used_ > 0 && starts_anew) {
            sectors_.clear();
            used_ = 0;
            added = adopt(drawing, order);
        }
        unmoved = starts_anew || !added.empty() ? 0 : unmoved;
        order_ = std::move(order);
        levels_ = levels;
        clusters = list_clusters(drawing);
        sector_clusters_ = clusters.size();
    }
    if (sector_clusters_ + live_clusters > most_clusters) {
        return Error{"the world's surface has too many triangles to draw; bake it with a larger cell"};
    }
    std::size_t first_added = used_;
    used_ += added.size();
    for (std::size_t at = 0, first = used_; at < live_.size(); first += live_[at++].triangles.size()) {
        for (Cluster cluster : live_[at].clusters) {
            cluster.first_vertex += static_cast<int>(3 * first);
            clusters.push_back(cluster);
        }
        if (at < unmoved) {
            first_added += live_[at].triangles.size();
        } else {
            added.insert(added.end(), live_[at].triangles.begin(), live_[at].triangles.end());
        }
    }
    cluster_count_ = static_cast<std::uint32_t>(sector_clusters_ + live_clusters);
    if (!keeps_sectors) { // a flood grows, and should not have all of this made anew too often
        if (!has_room(0) || !*triangles_) {
            TARN_TRY(
                fit_buffer(resources_, "mesh", triangles_, (used_ + 2 * live_triangles) * sizeof(Triangle)));
        }
        TARN_TRY(fit_buffer(resources_, "clusters", clusters_,
                            (cluster_count_ + live_clusters) * sizeof(Cluster)));
    }
    const auto triangle_bytes = std::as_bytes(std::span(added));
    const auto cluster_bytes = std::as_bytes(std::span(clusters));
    steps.begin();
    steps.begin_pass("world");
    steps.upload(triangles_->part(first_added * sizeof(Triangle), triangle_bytes.size()), triangle_bytes);
    steps.upload(
        clusters_->part(keeps_sectors ? sector_clusters_ * sizeof(Cluster) : 0, cluster_bytes.size()),
        cluster_bytes);
    return steps.run();
}

} // namespace tarn::render
