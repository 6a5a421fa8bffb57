#include "render/world_cache.hpp"

#include "core/try.hpp"
#include "render/shared.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tarn::render {
namespace {

using gpu::Use;

static_assert(atlas_tile_side == tile_side && tile_cells == 64 && sector_tiles == 8,
              "field.glsl counts on these");

constexpr std::size_t tile_texels = std::size_t{tile_side} * tile_side;

/// A tile as the three atlases hold it.
struct AtlasTile {
    std::array<std::uint64_t, tile_texels> water;
    std::array<std::uint64_t, tile_texels> kind;
    std::array<vec2, tile_texels> level;
};

void convert(const Tile& tile, AtlasTile& out) {
    const auto halves = [](vec4 values) { return glm::packHalf4x16(glm::clamp(values, -6e4F, 6e4F)); };
    for (std::size_t at = 0; at < tile_texels; ++at) {
        const Texel& texel = tile.texels[at];
        out.level[at] = {texel.level_m, texel.shore_m};
        out.water[at] = halves(
            {texel.level_m - texel.bed_m, texel.white_water / 255.0, texel.flow_x_mps, texel.flow_z_mps});
        out.kind[at] = halves(
            {texel.fetch_m / atlas_fetch_unit_m, texel.river_share / 255.0, texel.water, texel.river_water});
    }
}

/// Runs of triangles that lie close together. A sector's mesh goes tile by tile, so a jump starts a new run.
std::vector<Cluster> clusters_of(const Resident& resident) {
    std::vector<Cluster> clusters;
    int vertex = 0;
    for (const Sector& sector : resident.sectors) {
        for (const Triangle& triangle : sector.mesh) {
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
                cluster.cells = {
                    std::min(cluster.cells.x, corner.column), std::min(cluster.cells.y, corner.row),
                    std::max(cluster.cells.z, corner.column), std::max(cluster.cells.w, corner.row)};
                cluster.lowest_m = std::min(cluster.lowest_m, corner.level_m);
                cluster.highest_m = std::max(cluster.highest_m, corner.level_m);
            }
            cluster.vertex_count += 3;
            vertex += 3;
        }
    }
    return clusters;
}

std::size_t page_count(const Resident& resident) {
    return resident.grid.size() + resident.sectors.size() * sector_tiles * sector_tiles;
}

Result<WorldResources> create_resources(const gpu::Device& device, const Resident& resident,
                                        std::size_t least_slots) {
    WorldResources made;
    const auto columns =
        static_cast<std::uint32_t>(std::ceil(std::sqrt(static_cast<double>(least_slots) + 1)));
    if (columns * tile_side > device.properties.limits.maxImageDimension2D) {
        return Error{"more tiles are loaded than this device's largest image holds; load a smaller radius"};
    }
    made.atlas_columns = static_cast<int>(columns);
    made.slot_count = std::size_t{columns} * columns;
    made.cluster_count = clusters_of(resident).size();
    if (made.cluster_count > most_clusters) {
        return Error{"the world's surface has too many triangles to draw; bake it with a larger cell"};
    }
    const auto atlas = [&](VkFormat format) {
        return gpu::Image::create(device, {format, columns * tile_side, columns * tile_side,
                                           VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    };
    const auto storage = [&](std::size_t size) {
        return gpu::Buffer::create(device, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::Memory::device);
    };
    TARN_ASSIGN(made.atlas_level, atlas(VK_FORMAT_R32G32_SFLOAT));
    TARN_ASSIGN(made.atlas_water, atlas(VK_FORMAT_R16G16B16A16_SFLOAT));
    TARN_ASSIGN(made.atlas_kind, atlas(VK_FORMAT_R16G16B16A16_SFLOAT));
    TARN_ASSIGN(made.pages, storage(page_count(resident) * sizeof(std::int32_t)));
    TARN_ASSIGN(made.mesh, storage(resident.index.info.triangle_count * sizeof(Triangle)));
    TARN_ASSIGN(made.clusters, storage(made.cluster_count * sizeof(Cluster)));
    TARN_ASSIGN(made.water_types, storage(most_water_types * sizeof(WaterOptics)));
    return made;
}

/// Fills a staging buffer from its start, and records the copies out of it.
struct Uploader {
    const gpu::Device& device;
    VkCommandBuffer commands;
    gpu::Buffer& staging;
    VkDeviceSize used = 0;

    void tile(const Tile& source, std::int32_t slot, WorldResources& to) {
        convert(source, *new (staging.bytes() + used) AtlasTile);
        const auto copy = [&](gpu::Image& atlas, std::size_t offset) {
            const VkBufferImageCopy region{
                .bufferOffset = used + offset,
                .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                .imageOffset = {slot % to.atlas_columns * tile_side, slot / to.atlas_columns * tile_side, 0},
                .imageExtent = {tile_side, tile_side, 1}};
            device.vkCmdCopyBufferToImage(commands, staging.handle, atlas.handle,
                                          VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        };
        copy(to.atlas_level, offsetof(AtlasTile, level));
        copy(to.atlas_water, offsetof(AtlasTile, water));
        copy(to.atlas_kind, offsetof(AtlasTile, kind));
        used += sizeof(AtlasTile);
    }

    template <class T>
    void buffer(const std::vector<T>& items, gpu::Buffer& to) {
        if (const VkBufferCopy region{used, 0, items.size() * sizeof(T)}; region.size > 0) {
            std::memcpy(staging.bytes() + used, items.data(), region.size);
            gpu::use(device, commands, to, Use::transfer_write);
            device.vkCmdCopyBuffer(commands, staging.handle, to.handle, 1, &region);
            used += region.size;
        }
        gpu::use(device, commands, to, Use::storage_read);
    }

    void meshes_and_waters(const Resident& resident, WorldResources& to) {
        std::vector<Triangle> mesh;
        for (const Sector& sector : resident.sectors) {
            mesh.insert(mesh.end(), sector.mesh.begin(), sector.mesh.end());
        }
        buffer(mesh, to.mesh);
        buffer(clusters_of(resident), to.clusters);
        std::vector<WaterOptics> optics(most_water_types);
        std::ranges::transform(resident.index.info.waters, optics.begin(), [](const WaterType& type) {
            return WaterOptics{{to_glm(type.absorption_per_m), 0},
                               {to_glm(type.scattering_per_m), type.backscatter_share},
                               {type.look.amplitude, type.look.scale,
                                stepped_speed(type.look.speed) * speed_steps, type.look.roughness},
                               {type.look.foam, type.look.algae, 0, 0}};
        });
        buffer(optics, to.water_types);
    }
};

} // namespace

std::vector<WorldCache::Arrival> WorldCache::place_tiles(const WorldState& world, bool afresh) {
    std::vector<Arrival> arrivals;
    if (afresh) {
        slots_.assign(world.tiles.size(), absent);
        free_slots_.clear();
        for (const Sector& sector : world.resident->sectors) {
            arrivals.push_back({&sector.overview, static_cast<std::int32_t>(arrivals.size())});
        }
        for (std::size_t slot = resources_.slot_count; slot-- > arrivals.size();) {
            free_slots_.push_back(static_cast<std::int32_t>(slot));
        }
    }
    for (std::size_t tile = 0; tile < slots_.size(); ++tile) {
        if (slots_[tile] != absent && world.tiles[tile] != snapshot_->state().tiles[tile]) {
            free_slots_.push_back(std::exchange(slots_[tile], absent));
        }
    }
    for (std::size_t tile = 0; tile < slots_.size(); ++tile) {
        if (slots_[tile] == absent && world.tiles[tile]) {
            slots_[tile] = free_slots_.back();
            free_slots_.pop_back();
            arrivals.push_back({world.tiles[tile].get(), slots_[tile]});
        }
    }
    return arrivals;
}

std::vector<std::int32_t> WorldCache::page_table(const Resident& resident) const {
    std::vector<std::int32_t> pages = resident.grid;
    for (const Sector& sector : resident.sectors) {
        for (const std::int32_t tile : sector.tiles) {
            pages.push_back(tile == absent ? absent : slots_[tile]);
        }
    }
    return pages;
}

Result<void> WorldCache::update(VkCommandBuffer commands, const Snapshot& world, std::uint64_t frame) {
    while (!retired_.empty() && retired_.front().frame + frames_in_flight_ <= frame) {
        retired_.pop_front();
    }
    if (snapshot_ && &snapshot_->state() == &world.state()) {
        return {};
    }
    const Resident& resident = *world.state().resident;
    const std::size_t loaded = world.loaded_tile_count();
    const bool afresh = !snapshot_ || snapshot_->state().resident.get() != &resident ||
                        resident.sectors.size() + loaded > resources_.slot_count;
    Retired& retired = retired_.emplace_back(Retired{frame});
    if (afresh) {
        const std::size_t room = std::min(loaded + loaded / 4, resident.index.tiles.size());
        TARN_ASSIGN(WorldResources made, create_resources(device_, resident, resident.sectors.size() + room));
        retired.resources = std::exchange(resources_, std::move(made));
    }
    const std::vector<Arrival> arrivals = place_tiles(world.state(), afresh);
    snapshot_.reset(); // so that a failure from here on starts the next update afresh

    const VkDeviceSize size =
        arrivals.size() * sizeof(AtlasTile) + resources_.pages.size +
        (afresh ? resources_.mesh.size + resources_.clusters.size + resources_.water_types.size : 0);
    TARN_ASSIGN(retired.staging, gpu::Buffer::create(device_, size, 0, gpu::Memory::host));
    Uploader uploader{device_, commands, retired.staging};
    const auto use_atlases = [&](Use next) {
        for (gpu::Image* atlas : {&resources_.atlas_level, &resources_.atlas_water, &resources_.atlas_kind}) {
            gpu::use(device_, commands, *atlas, next);
        }
    };
    use_atlases(Use::transfer_write);
    for (const Arrival& arrival : arrivals) {
        uploader.tile(*arrival.tile, arrival.slot, resources_);
    }
    use_atlases(Use::sampled);
    uploader.buffer(page_table(resident), resources_.pages);
    if (afresh) {
        uploader.meshes_and_waters(resident, resources_);
    }
    snapshot_ = world;
    return {};
}

} // namespace tarn::render
