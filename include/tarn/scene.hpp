// A scene: the water to bake onto a terrain. Fill it in code or read it with `load_scene`.
#pragma once

#include <tarn/result.hpp>
#include <tarn/terrain.hpp>
#include <tarn/vectors.hpp>
#include <tarn/water_types.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tarn {

/// Where a table of a scene file was written, so that a later check can point at it.
struct Source {
    std::string file{};
    std::string table{}; // "river[2]", counted from 0
    int line = 0;
    std::map<std::string, int, std::less<>> key_lines{};

    [[nodiscard]] Error error(std::string_view key, std::string message) const;
};

struct Lake {
    std::string name{};
    std::vector<Xz> shore{};         // a closed spline passes through these
    bool smooth = true;              // false joins the points with straight lines, as for a surveyed outline
    std::optional<double> level_m{}; // by default the median of the terrain inside
    double depth_m = 6;
    std::string water = "alpine";
    Source source{};
};

struct River {
    std::string name{};
    std::vector<Xz> points{};         // upstream first
    std::vector<double> width_m{8};   // one value, or values spread evenly over the points
    std::vector<double> depth_m{0.8}; // likewise; at the deepest of a cross-section
    double discharge_m3s = 5;
    bool carve = true;
    std::string water = "river";
    Source source{};
};

struct Ocean {
    double level_m = 0;
    std::string water = "coastal";
    Source source{};
};

struct Camera {
    std::string name{};
    DVec3 position{};
    DVec3 look_at{0, 0, -1};
    double fov_deg = 60; // vertical
    Source source{};
};

struct Scene {
    Terrain terrain{};
    double bake_cell_m = 1;
    Wind wind{};
    std::optional<Ocean> ocean{};
    std::vector<Lake> lakes{};
    std::vector<River> rivers{};
    std::vector<Camera> cameras{};
    std::string environment_json{}; // the [environment] table, as the text of a state file; may be empty
    Source bake_source{}, wind_source{}, environment_source{};
};

/// The first thing that would stop a bake. From `tarn::bake`.
Result<void> validate(const Scene& scene);

} // namespace tarn
