#include <tarn/world.hpp>

#include "core/try.hpp"
#include "world/state.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>

namespace tarn {
namespace {

Result<void> read_sectors(const WorldReader& reader, Resident& resident) {
    WorldInfo& info = resident.index.info;
    for (const SectorEntry& entry : resident.index.sectors) {
        TARN_ASSIGN(const auto overview, read_part(reader, entry.overview));
        TARN_ASSIGN(const auto mesh, read_part(reader, entry.mesh));
        Sector& sector = resident.sectors.emplace_back();
        sector.place = entry.place;
        sector.tiles.fill(absent);
        if (!unpack_tile(overview, info, sector.overview) || !unpack_mesh(mesh, sector.mesh)) {
            return damaged(reader, "a sector makes no sense");
        }
        info.triangle_count += sector.mesh.size();
    }
    return {};
}

Result<void> link_grid(const WorldReader& reader, Resident& resident) {
    glm::ivec2 first(0);
    glm::ivec2 last(0);
    for (const Sector& sector : resident.sectors) {
        first = glm::min(first, {sector.place.column, sector.place.row});
        last = glm::max(last, {sector.place.column, sector.place.row});
    }
    const glm::ivec2 size = last - first + 1;
    resident.grid_first = {first.x, first.y};
    resident.grid_size = {size.x, size.y};
    resident.grid.assign(static_cast<std::size_t>(size.x) * size.y, absent);
    for (std::int32_t number = 0; const Sector& sector : resident.sectors) {
        resident.grid[(sector.place.row - first.y) * size.x + sector.place.column - first.x] = number++;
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
        resident.sectors[sector - resident.sectors.data()].tiles[row * sector_tiles + column] = number++;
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

void mark_tiles_near(const Resident& resident, Xz centre, double radius_m, std::vector<bool>& wanted) {
    const glm::dvec2 middle = resident.cells_of(to_glm(centre)) / double{tile_cells};
    const double radius = radius_m / resident.index.info.cell_m / tile_cells;
    const glm::dvec2 grid_first(resident.grid_first.column, resident.grid_first.row);
    const glm::dvec2 grid_end = grid_first + glm::dvec2(resident.grid_size.column, resident.grid_size.row);
    const auto sector_of = [&](glm::dvec2 tiles) {
        return glm::ivec2(glm::clamp(glm::floor(tiles / double{sector_tiles}), grid_first, grid_end));
    };
    const glm::ivec2 first = sector_of(middle - radius);
    const glm::ivec2 last = sector_of(middle + radius);
    for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            const Sector* sector = resident.sector_at({column, row});
            if (sector == nullptr) {
                continue;
            }
            for (const std::int32_t tile : sector->tiles) {
                if (tile != absent && !wanted[tile]) {
                    const GridPlace place = resident.index.tiles[tile].place;
                    const glm::dvec2 corner(place.column, place.row);
                    wanted[tile] = glm::distance(middle, glm::clamp(middle, corner, corner + 1.0)) <= radius;
                }
            }
        }
    }
}

} // namespace

const WorldInfo& Snapshot::info() const {
    return state_->resident->index.info;
}

std::size_t Snapshot::loaded_tile_count() const {
    return state_->tiles.size() -
           std::ranges::count(state_->tiles, nullptr, &std::shared_ptr<const Tile>::get);
}

Result<World> World::open(WorldReader reader) {
    auto resident = std::make_shared<Resident>();
    TARN_ASSIGN(resident->index, read_index(reader));
    TARN_TRY(read_sectors(reader, *resident));
    TARN_TRY(link_grid(reader, *resident));
    resident->open_sea = open_sea_of(resident->index);
    resident->waves =
        WaveBank(resident->index.info.wind, resident->index.longest_fetch_m, resident->index.info.waters);
    auto state = std::make_shared<WorldState>();
    state->tiles.resize(resident->index.tiles.size());
    state->resident = std::move(resident);
    return World(std::move(reader), Snapshot(std::move(state)));
}

Result<World> World::open_file(const std::filesystem::path& path) {
    std::error_code failure;
    const std::uint64_t size = std::filesystem::file_size(path, failure);
    auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (failure || !*file) {
        return Error{"cannot be opened (" + (failure ? failure.message() : "no permission") +
                         "); check the path",
                     path.string()};
    }
    const auto read = [file](std::uint64_t offset, std::span<std::byte> bytes) {
        file->clear();
        file->seekg(static_cast<std::streamoff>(offset));
        return !file->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()))
                    .fail();
    };
    return open({size, read, path.string()});
}

Result<World> World::open_bytes(std::vector<std::byte> bytes) {
    const auto held = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
    const auto read = [held](std::uint64_t offset, std::span<std::byte> out) {
        std::copy_n(held->data() + offset, out.size(), out.data());
        return true;
    };
    return open({held->size(), read, "the world in memory"});
}

Result<void> World::load_around(std::span<const Xz> centres, double radius_m, const Tasks& tasks) {
    if (!(radius_m >= 0)) {
        return Error{"radius_m must be 0 or more"};
    }
    std::vector<bool> wanted(info().tile_count);
    for (const Xz centre : centres) {
        if (std::abs(centre.x) < 1e12 && std::abs(centre.z) < 1e12) {
            mark_tiles_near(*snapshot_.state().resident, centre, radius_m, wanted);
        }
    }
    return load(wanted, tasks);
}

Result<void> World::load_all(const Tasks& tasks) {
    return load(std::vector<bool>(info().tile_count, true), tasks);
}

Result<void> World::load(const std::vector<bool>& wanted, const Tasks& tasks) {
    auto state = std::make_shared<WorldState>(snapshot_.state());
    std::vector<std::pair<std::size_t, std::vector<std::byte>>> arrivals;
    for (std::size_t tile = 0; tile < wanted.size(); ++tile) {
        if (!wanted[tile]) {
            state->tiles[tile].reset();
        } else if (!state->tiles[tile]) {
            TARN_ASSIGN(auto packed, read_part(reader_, state->resident->index.tiles[tile].texels));
            arrivals.emplace_back(tile, std::move(packed));
        }
    }
    std::atomic<bool> intact = true;
    tasks.run(arrivals.size(), [&](std::size_t job) {
        auto tile = std::make_shared<Tile>();
        if (!unpack_tile(arrivals[job].second, info(), *tile)) {
            intact = false;
        }
        state->tiles[arrivals[job].first] = std::move(tile);
    });
    if (!intact) {
        return damaged(reader_, "a tile makes no sense");
    }
    snapshot_ = Snapshot(std::move(state));
    return {};
}

Result<void> World::verify() const {
    const auto tile = std::make_unique<Tile>();
    for (const TileEntry& entry : snapshot_.state().resident->index.tiles) {
        TARN_ASSIGN(const auto packed, read_part(reader_, entry.texels));
        if (!unpack_tile(packed, info(), *tile)) {
            return damaged(reader_, "a tile makes no sense");
        }
    }
    return {};
}

} // namespace tarn
