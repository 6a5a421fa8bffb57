#include <tarn/world.hpp>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "world/changes/pools.hpp"
#include "world/live/live.hpp"
#include "world/parts.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

namespace tarn {
namespace {

constexpr std::size_t sectors_a_batch = 16;
constexpr double mouth_tolerance_m = 0.25;

struct SectorWork {
    std::vector<std::byte> overview{}, mesh{};
    std::vector<std::array<std::uint16_t, 2>> mouths{}; // a river or a lagoon, and where it ends
    std::map<std::uint16_t, CellBox> reaches{};
    bool intact = false;
};

void survey(const Tile& overview, const WorldInfo& info, Sector& sector, SectorWork& work) {
    const auto meet = [&](const Texel& upper, const Texel& lower) {
        const Body& river = info.bodies[upper.body];
        const Body& still = info.bodies[lower.body];
        const bool is_lagoon = river.kind == BodyKind::lake && still.kind == BodyKind::ocean &&
                               upper.shore_m > 0 && lower.shore_m > 0;
        if ((is_lagoon || (river.kind == BodyKind::river && still.kind != BodyKind::river)) &&
            std::abs(river.lowest_level_m - still.lowest_level_m) < mouth_tolerance_m) {
            work.mouths.push_back({upper.body, lower.body});
        }
    };
    for (int row = 0; row < tile_side; ++row) {
        for (int column = 0; column < tile_side; ++column) {
            const Texel& texel = overview.at(column, row);
            if (texel.body == no_body) {
                continue;
            }
            if (const auto at = std::ranges::lower_bound(sector.bodies, texel.body);
                at == sector.bodies.end() || *at != texel.body) {
                sector.bodies.insert(at, texel.body);
            }
            if (texel.shore_m > 0 && info.bodies[texel.body].kind == BodyKind::lake) {
                CellBox& reach = work.reaches[texel.body];
                reach = reach.with(glm::ivec2(sector.place.column, sector.place.row) * sector_cells +
                                   glm::ivec2(column, row) * sector_tiles);
            }
            for (const Texel* other :
                 {&overview.at(std::max(column - 1, 0), row), &overview.at(column, std::max(row - 1, 0))}) {
                if (other->body != texel.body && other->body != no_body) {
                    meet(texel, *other);
                    meet(*other, texel);
                }
            }
        }
    }
}

std::size_t bytes_of(const Sector& sector) {
    return sizeof sector + sector.overview.packed_bytes() + std::span(sector.mesh).size_bytes();
}

Result<void> read_sectors(const WorldReader& reader, const Tasks& tasks, Resident& resident) {
    WorldInfo& info = resident.index.info;
    const std::vector<SectorEntry>& entries = resident.index.sectors;
    const std::uint64_t allowance = memory_allowance(reader.size);
    std::atomic<std::uint64_t> bytes = entries.size() * sizeof(Sector);
    resident.sectors.resize(bytes <= allowance ? entries.size() : 0);
    resident.mouths.assign(info.bodies.size(), no_body);
    resident.reaches.resize(info.bodies.size());
    for (std::size_t first = 0; first < resident.sectors.size(); first += sectors_a_batch) {
        std::vector<SectorWork> batch(std::min(sectors_a_batch, entries.size() - first));
        for (std::size_t at = first; SectorWork & work : batch) {
            TARN_ASSIGN(work.overview, read_part(reader, entries[at].overview));
            TARN_ASSIGN(work.mesh, read_part(reader, entries[at++].mesh));
        }
        tasks.run(batch.size(), [&](std::size_t job) {
            Sector& sector = resident.sectors[first + job];
            SectorWork& work = batch[job];
            const auto overview = std::make_unique<Tile>();
            work.intact = bytes <= allowance && unpack_tile(work.overview, info, *overview) &&
                          unpack_mesh(work.mesh, sector.mesh);
            if (work.intact) {
                sector.place = entries[first + job].place;
                sector.tiles.fill(absent);
                sector.overview = Overview(*overview);
                survey(*overview, info, sector, work);
                bytes += bytes_of(sector) - sizeof sector;
            }
        });
        if (bytes > allowance) {
            break;
        }
        for (std::size_t at = first; const SectorWork& work : batch) {
            if (!work.intact) {
                return damaged(reader, "a sector makes no sense");
            }
            info.triangle_count += resident.sectors[at++].mesh.size();
            for (const auto& [river, still] : work.mouths) {
                resident.mouths[river] = still;
            }
            for (const auto& [body, reach] : work.reaches) {
                resident.reaches[body] = resident.reaches[body].with(reach.low).with(reach.high);
            }
        }
    }
    if (bytes > allowance) {
        return damaged(reader, "its sectors unpack to more than a file of its size can hold");
    }
    return {};
}

Result<void> link_grid(const WorldReader& reader, Resident& resident) {
    glm::ivec2 first(0);
    glm::ivec2 last(to_glm(resident.index.info.terrain_size_m) * resident.cells_per_m / double{sector_cells});
    for (const Sector& sector : resident.sectors) {
        first = glm::min(first, {sector.place.column, sector.place.row});
        last = glm::max(last, {sector.place.column, sector.place.row});
    }
    const glm::ivec2 size = last - first + 1;
    resident.grid_first = {first.x, first.y};
    resident.grid_size = {size.x, size.y};
    resident.grid.assign(static_cast<std::size_t>(size.x) * size.y, absent);
    for (std::int32_t number = 0; const Sector& sector : resident.sectors) {
        std::int32_t& slot =
            resident.grid[(sector.place.row - first.y) * size.x + sector.place.column - first.x];
        if (std::exchange(slot, number++) != absent) {
            return damaged(reader, "two sectors lie in one place");
        }
    }
    for (std::int32_t number = 0; const TileEntry& tile : resident.index.tiles) {
        const GridPlace place{floor_div(tile.place.column, sector_tiles),
                              floor_div(tile.place.row, sector_tiles)};
        const Sector* sector = resident.sector_at(place);
        if (sector == nullptr) {
            return damaged(reader, "a tile lies in no sector");
        }
        const int column = tile.place.column - place.column * sector_tiles;
        const int row = tile.place.row - place.row * sector_tiles;
        std::int32_t& slot =
            resident.sectors[sector - resident.sectors.data()].tiles[row * sector_tiles + column];
        if (std::exchange(slot, number++) != absent) {
            return damaged(reader, "two tiles lie in one place");
        }
    }
    return {};
}

std::optional<Texel> open_sea_of(const FileIndex& index) {
    const auto& bodies = index.info.bodies;
    const auto sea = std::ranges::find(bodies, BodyKind::ocean, &Body::kind);
    if (sea == bodies.end()) {
        return std::nullopt;
    }
    return Texel{.level_m = static_cast<float>(sea->lowest_level_m),
                 .bed_m = static_cast<float>(sea->lowest_level_m - index.open_sea_depth_m),
                 .shore_m = shore_reach_m,
                 .fetch_m = static_cast<float>(index.info.wind.fetch_m),
                 .body = static_cast<std::uint16_t>(sea - bodies.begin()),
                 .water = sea->water,
                 .river_water = sea->water,
                 .ground_weight = 255};
}

Range levels_of(const WorldInfo& info) {
    Range levels{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for (const Body& body : info.bodies) {
        levels = {std::min(levels.low, body.lowest_level_m), std::max(levels.high, body.highest_level_m)};
    }
    return levels;
}

std::size_t bytes_of(const Resident& resident) {
    const FileIndex& index = resident.index;
    const auto size = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
    std::size_t bytes = size(resident.grid, index.sectors, index.tiles, index.info.bodies, index.info.waters,
                             index.info.falls, index.info.props);
    bytes += resident.falls.bytes();
    for (const Model& model : index.info.models) {
        bytes += size(model.vertices, model.texture);
    }
    for (const Sector& sector : resident.sectors) {
        bytes += bytes_of(sector);
    }
    return bytes;
}

Result<PoolTree::Pools> layers_of(const WorldReader& reader, const FileIndex& index, Changes& changes) {
    PoolTree::Pools pools;
    for (const LayerEntry& layer : index.layers) {
        auto pool = Pool::create({.triangles = layer.triangles,
                                  .depth_m = layer.depth_m,
                                  .flow_mps = layer.flow_mps,
                                  .water = index.info.bodies[layer.body].water},
                                 index.info);
        if (!pool) {
            return damaged(reader, "a layer makes no sense");
        }
        pool->body = layer.body;
        pool->revision = ++changes.last_revision;
        pools.push_back(std::make_shared<const Pool>(*std::move(pool)));
    }
    return pools;
}

} // namespace

const WorldInfo& Snapshot::info() const {
    return state_->resident->index.info;
}

std::span<const WaterType> Snapshot::waters() const {
    return *state_->waters;
}

std::size_t Snapshot::loaded_tile_count() const {
    return state_->tiles.loaded_count();
}

World::World(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<World> World::open(WorldReader reader, const Tasks& tasks) {
    const auto resident = std::make_shared<Resident>();
    TARN_ASSIGN(resident->index, read_index(reader));
    const FileIndex& index = resident->index;
    resident->cells_per_m = 1 / index.info.cell_m;
    TARN_TRY(read_sectors(reader, tasks, *resident));
    TARN_TRY(link_grid(reader, *resident));
    resident->open_sea = open_sea_of(index);
    resident->levels = levels_of(index.info);
    resident->falls = FallTree(index.info);

    auto parts = std::make_unique<Parts>();
    TARN_ASSIGN(auto layers, layers_of(reader, index, parts->changes));
    parts->resident = resident;
    parts->resident_bytes = bytes_of(*resident);
    parts->loader.reader = std::move(reader);
    const Weather weather = parts->changes.weather = {index.info.wind, index.info.swells};
    parts->changes.waves.resize(1);
    const auto shelter = parts->shelter_finder.emplace(resident).shelter_in(weather, tasks);
    const auto waves =
        std::make_shared<const WaveBank>(weather, wave_setting(*resident, *shelter), index.info.waters);
    if (resident->open_sea) { // the finder keeps up to three times as much as it gives
        parts->resident_bytes +=
            4 * std::span(shelter->grid_of(resident->open_sea->body)->nodes).size_bytes();
    }
    parts->state = std::make_shared<const WorldState>(
        WorldState{.resident = resident,
                   .tiles = TileTable(index.tiles.size()),
                   .open_sea = resident->open_sea,
                   .waters = std::make_shared<const std::vector<WaterType>>(index.info.waters),
                   .waves = {{waves, shelter}},
                   .blended_waves = waves,
                   .shelter = shelter,
                   .pools = layers.empty() ? nullptr : std::make_shared<const PoolTree>(std::move(layers))});
    if (!index.live.regions.empty()) {
        if (const Result<void> made = make_live(*parts, index.live, nullptr, tasks); !made) {
            return made.error().file.empty() ? damaged(parts->loader.reader, "its live water makes no sense")
                                             : made.error();
        }
    }
    return World(std::move(parts));
}

Result<World> World::open_file(const std::filesystem::path& path, const Tasks& tasks) {
    std::error_code failure;
    const std::uint64_t size = std::filesystem::file_size(path, failure);
    auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (failure || !*file) {
        return Error{"cannot be opened (" + (failure ? failure.message() : "no permission") +
                         "); check the path",
                     utf8(path)};
    }
    const auto read = [file](std::uint64_t offset, std::span<std::byte> bytes) {
        file->clear();
        file->seekg(static_cast<std::streamoff>(offset));
        return !file->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()))
                    .fail();
    };
    return open({size, read, utf8(path)}, tasks);
}

Result<World> World::open_bytes(std::vector<std::byte> bytes, const Tasks& tasks) {
    const auto held = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
    const auto read = [held](std::uint64_t offset, std::span<std::byte> out) {
        std::copy_n(held->data() + offset, out.size(), out.data());
        return true;
    };
    return open({held->size(), read, "the world in memory"}, tasks);
}

const WorldInfo& World::info() const {
    return parts_->resident->index.info;
}

Snapshot World::snapshot() const {
    return Snapshot(parts_->current());
}

WorldMemory World::memory() const {
    return {*parts_->live_tiles * sizeof(Tile), parts_->resident_bytes};
}

} // namespace tarn
