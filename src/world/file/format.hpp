// The world file, as docs/world-file.md lays it out.
#pragma once

#include "world/height_map.hpp"
#include "world/live/setup.hpp"
#include "world/tile.hpp"

#include <tarn/world.hpp>

#include <span>
#include <vector>

namespace tarn {

inline constexpr std::uint32_t format_version = 2;
inline constexpr std::size_t most_tiles = 200'000;
inline constexpr int most_sectors_a_side = 2048;
inline constexpr double log_radius_per_length = 0.04;

/// Where one compressed part of the file lies.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
};

struct TileEntry {
    GridPlace place{};
    Extent texels{};
};

struct SectorEntry {
    GridPlace place{};
    Extent overview{};
    Extent mesh{};
};

/// Baked water that lies over or under other water, and so has no room in the tiles.
struct LayerEntry {
    std::uint16_t body = 0;
    double depth_m = 0;
    std::vector<DVec3> triangles{}; // three vertices for each, in world space
    Vec2 flow_mps{};
};

struct RiverPoint {
    DVec3 position{}; // on the surface
    float width_m = 0;
    float depth_m = 0;   // at the deepest
    float speed_mps = 0; // the section's mean
    float discharge_m3s = 0;
};

/// A river as it was baked, for exports.
struct RiverLine {
    std::uint16_t body = 0;
    std::vector<RiverPoint> points{}; // upstream first
};

/// An addition to the index. A reader skips one whose tag it does not know.
struct Section {
    std::string tag{};
    std::vector<std::byte> bytes{};
};

struct FileIndex {
    WorldInfo info{};
    double open_sea_depth_m = 0; // beyond the sectors
    double longest_fetch_m = 1;
    std::vector<SectorEntry> sectors{};
    std::vector<TileEntry> tiles{};
    std::vector<LayerEntry> layers{};
    std::vector<Section> sections{}; // to write; reading puts what they say into the other members
    std::vector<RiverLine> rivers{};
    std::optional<float> highest_wave_gain{}; // if any texel shows paint
    std::optional<float> highest_rapids_m{};  // standing wave and heave, if any texel has those or lace
    double most_runup_m = 0.4; // that the sea's tiles hold, above its highest tide; by default on 1 in 60
    HeightMap height_map{};
    LiveSetup live{};
};

/// One for each of these parameters that some water has at other than its default.
std::vector<Section> look_sections(std::span<const WaterType> waters,
                                   std::span<const LookParameter> parameters);

std::vector<std::byte> pack_tile(const Tile& tile);
std::vector<std::byte> pack_mesh(std::span<const Triangle> mesh);

class FileWriter {
public:
    FileWriter();
    void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
    Extent append(std::span<const std::byte> packed);
    std::vector<std::byte> finish(FileIndex index) &&;

private:
    std::vector<std::byte> bytes_;
};

/// The most memory that the index, or all sectors together, may unpack to. It stops a small file from asking
/// for a huge allocation.
constexpr std::uint64_t memory_allowance(std::uint64_t file_bytes) {
    return (std::uint64_t{64} << 20U) + 200 * file_bytes;
}

/// Whether a water's numbers are finite and in range.
[[nodiscard]] bool makes_sense(const WaterType& water);
[[nodiscard]] bool makes_sense(const LookParameter& parameter, float value);

Result<FileIndex> read_index(const WorldReader& reader);

/// A part's bytes, once they have passed their checksum.
Result<std::vector<std::byte>> read_part(const WorldReader& reader, const Extent& extent);

/// False when the bytes are not a tile of this world.
[[nodiscard]] bool unpack_tile(std::span<const std::byte> packed, const WorldInfo& info, Tile& tile);
[[nodiscard]] bool unpack_mesh(std::span<const std::byte> packed, std::vector<Triangle>& mesh);

Error damaged(const WorldReader& reader, std::string_view how);

} // namespace tarn
