// What is drawn over the picture: splines, points, arrows and the selection's sheen.
#pragma once

#include "editor/edits.hpp"
#include "editor/line_edits.hpp"
#include "editor/navigator.hpp"

namespace tarn::editor {

/// sRGB and alpha, with red in the lowest byte.
using Color = std::uint32_t;

inline constexpr Color water_color = 0xFFFFD878;
inline constexpr Color paint_color = 0xFFF096DC;
inline constexpr Color live_color = 0xFF78E6A0;
inline constexpr Color chosen_color = 0xFF3CC8FF;
inline constexpr Color joined_color = 0xFF8CF078;
inline constexpr Color trouble_color = 0xFF6464FF;
inline constexpr Color white = 0xFFFFFFFF;

struct Stroke {
    std::vector<glm::dvec3> points{};
    Color color = white;
    float width = 2; // in units of the interface, as is a marker's radius
};

struct Marker {
    enum class Shape : std::uint8_t { dot, ring, square, plus, up_down, warning };

    glm::dvec2 pixel{};
    Shape shape = Shape::dot;
    Color color = white;
    float radius = 5;
    std::string label{};
};

struct Overlay {
    std::vector<Stroke> strokes{};
    std::vector<glm::dvec3> sheen{}; // triangles
    std::vector<Marker> markers{};
    std::optional<Rectangle> box{}; // that selects
};

/// A river's centre line, one ring of a lake or the line of paint, laid on the land.
struct Track {
    Item item{};
    std::size_t ring = 0;
    std::vector<glm::dvec3> points{};
    std::vector<double> knots{}; // for each point, its place among the scene's: 1.5 is midway from 1 to 2
};

Track lay_track(const Curve& curve, const Land& land);
std::vector<Track> lay_tracks(const Scene& scene, const Land& land);

struct TrackHit {
    glm::dvec3 point{};
    double knot = 0;
    double away_px = HUGE_VAL;
};

TrackHit nearest_on(const Track& track, const Lens& lens, glm::dvec2 pixel);

/// Whether a place is inside a lake's shore and on none of its islands.
bool in_lake(std::span<const Track> tracks, std::size_t lake, Xz place);

/// Level, to the right of a line at one of its points, and 1 m long.
glm::dvec3 across(std::span<const glm::dvec3> line, std::size_t at);

/// `scale` is pixels for each unit of the interface.
void add_tracks(Overlay& overlay, const Scene& scene, std::span<const Track> tracks,
                std::span<const Item> selected, std::optional<Item> hovered, const Lens& lens, double scale);
void add_flow_arrows(Overlay& overlay, const Scene& scene, std::span<const Track> tracks, const Land& land,
                     const Lens& lens, double scale);

/// Where water would run by itself, or else where it would stand.
void add_drainage(Overlay& overlay, const io::FoundWater& water, bool streams, const Land& land,
                  const Lens& lens);

/// The terrain's edge, past which the stage makes up land.
Stroke border_of(const Land& land);

} // namespace tarn::editor
