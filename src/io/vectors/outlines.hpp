// Shores and centre lines from map files.
#pragma once

#include <tarn/scene.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tarn::io {

inline constexpr std::size_t max_outlines = 1'000'000;

enum class OutlineKind : std::uint8_t { lake, river, sea };

/// What a feature's attributes call it.
enum class WaterTag : std::uint8_t { none, flowing, still };

/// A line along the middle of a polygon, with a width at each point.
struct Channel {
    std::vector<Xz> points{};
    std::vector<double> widths_m{};
};

/// One part of one feature.
struct Outline {
    std::int64_t feature = 0; // its id in the file
    std::vector<Xz> points{};
    std::vector<std::vector<Xz>> islands{};
    std::map<std::string, std::string, std::less<>> attributes{}; // by the scene key that each can stand for
    bool is_area = false;
    std::optional<double> height{}; // an area's third coordinate; in metres once placed
    WaterTag tag = WaterTag::none;
    // Once placed, of an area or a closed line that could be a river's banks:
    std::vector<Channel> channels{}; // the main one first, and each running downhill
    bool slopes = false;             // its banks fall from one end to the other, as no lake's do
};

struct OutlineFile {
    std::filesystem::path path{};
    OutlineKind kind = OutlineKind::lake;
    std::string layer{}; // may be empty where only one layer fits
    Source source{};
    std::string filter{}; // an OGR SQL condition on the attributes; may be empty
    /// From each scene key that an attribute can stand for to that attribute. Empty asks for one named as the
    /// key, if there is one.
    std::map<std::string, std::string, std::less<>> fields{};

    [[nodiscard]] Error about(const std::string& message) const;
};

struct Outlines {
    OutlineFile file{};
    std::string crs{}; // WKT, or empty
    std::vector<Outline> parts{};
};

/// In the file's own coordinates.
Result<Outlines> read_outlines(const OutlineFile& file, std::vector<std::string>* warnings);

/// Moves the outlines into world space, drops those that miss the terrain, and cuts short those that go far
/// past it. At least one is left.
Result<void> place_outlines(Outlines& outlines, const Terrain& terrain, std::vector<std::string>* warnings);

} // namespace tarn::io
