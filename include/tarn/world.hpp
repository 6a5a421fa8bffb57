// A baked world: opened from a file, loaded tile by tile, and read through snapshots.
#pragma once

#include <tarn/props.hpp>
#include <tarn/result.hpp>
#include <tarn/tasks.hpp>
#include <tarn/terrain.hpp>
#include <tarn/vectors.hpp>
#include <tarn/water_types.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tarn {

/// A world file starts with these bytes.
inline constexpr std::array<char, 8> world_file_magic{'T', 'A', 'R', 'N', 'W', 'R', 'L', 'D'};

enum class BodyKind : std::uint8_t { lake, river, ocean, surface };

struct Body {
    std::string name;
    BodyKind kind = BodyKind::lake;
    std::uint16_t water = 0; // index into WorldInfo::waters
    double lowest_level_m = 0;
    double highest_level_m = 0;
    double area_m2 = 0; // wet area over the terrain
};

/// Where a river leaves a lip and drops freely into a pool.
struct Fall {
    DVec3 lip{};        // the middle of the surface at the brink
    Vec2 heading{1, 0}; // downstream, as x and z, of length 1
    float width_m = 0;
    float drop_m = 0;
    float speed_mps = 0; // at the lip
    std::uint32_t body = 0;
};

struct WorldInfo {
    std::uint32_t format_version = 0;
    double cell_m = 1;
    Xz terrain_origin_m{};
    Xz terrain_size_m{};
    MapFrame map{};
    Wind wind{};
    std::vector<Body> bodies{};
    std::vector<WaterType> waters{};
    std::size_t tile_count = 0;
    std::size_t sector_count = 0;
    std::size_t triangle_count = 0;
    std::uint64_t file_bytes = 0;
    std::vector<Fall> falls{};
    std::vector<Prop> props{};
    std::vector<Model> models{};
};

/// A world file's bytes, wherever the host keeps them.
struct WorldReader {
    std::uint64_t size = 0;
    /// Fills `bytes` from `offset`, or returns false. Never called from two threads at once.
    std::function<bool(std::uint64_t offset, std::span<std::byte> bytes)> read{};
    std::string name{}; // for errors
};

struct WorldState;

/// What was loaded at one moment. It never changes, is cheap to copy, and any thread may read it.
class Snapshot {
public:
    explicit Snapshot(std::shared_ptr<const WorldState> state) : state_(std::move(state)) {}

    [[nodiscard]] const WorldInfo& info() const;
    [[nodiscard]] std::size_t loaded_tile_count() const;
    [[nodiscard]] const WorldState& state() const { return *state_; }

private:
    std::shared_ptr<const WorldState> state_;
};

/// Use a World from one thread at a time, and hand its snapshots to the others.
class World {
public:
    /// Reads the index and the overview, and no tile.
    static Result<World> open(WorldReader reader);
    static Result<World> open_file(const std::filesystem::path& path);
    static Result<World> open_bytes(std::vector<std::byte> bytes);

    /// Keeps exactly the tiles within `radius_m` of any of `centres`. On failure nothing changes.
    Result<void> load_around(std::span<const Xz> centres, double radius_m, const Tasks& tasks = {});
    Result<void> load_all(const Tasks& tasks = {});

    /// Reads every tile, checks it, and keeps none.
    [[nodiscard]] Result<void> verify() const;

    [[nodiscard]] const WorldInfo& info() const { return snapshot_.info(); }
    [[nodiscard]] Snapshot snapshot() const { return snapshot_; }

private:
    World(WorldReader reader, Snapshot snapshot)
        : reader_(std::move(reader)), snapshot_(std::move(snapshot)) {}
    Result<void> load(const std::vector<bool>& wanted, const Tasks& tasks);

    WorldReader reader_;
    Snapshot snapshot_;
};

} // namespace tarn
