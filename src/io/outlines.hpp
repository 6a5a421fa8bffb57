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

enum class OutlineKind : std::uint8_t { shore, centre_line };

/// One part of one feature.
struct Outline {
    std::int64_t feature = 0; // its id in the file
    std::vector<Xz> points{};
    std::vector<std::vector<Xz>> islands{};
    std::map<std::string, std::string, std::less<>> attributes{}; // by the scene key that each can stand for
};

struct OutlineFile {
    std::filesystem::path path{};
    OutlineKind kind = OutlineKind::shore;
    std::string layer{}; // may be empty where only one layer fits
    Source source{};
    std::string filter{}; // an OGR SQL condition on the attributes; may be empty
    /// From each scene key that an attribute can stand for to that attribute. Empty asks for one named as the
    /// key, if there is one.
    std::map<std::string, std::string, std::less<>> fields{};
};

struct Outlines {
    OutlineFile file{};
    std::string crs{}; // WKT, or empty
    std::vector<Outline> parts{};
};

/// In the file's own coordinates.
Result<Outlines> read_outlines(const OutlineFile& file, std::vector<std::string>* warnings);

/// Moves the outlines into world space, and drops those that miss the terrain. At least one is left.
Result<void> place_outlines(Outlines& outlines, const Terrain& terrain, std::vector<std::string>* warnings);

} // namespace tarn::io
