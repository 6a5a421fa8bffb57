// From the water found on a terrain to the text of a scene: sizes, cameras and TOML.
#include "core/math.hpp"
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/rasters/raster.hpp"
#include "io/scene/writing.hpp"
#include "terrain/hydrology/drainage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr double added_width_cells = 1.6;    // the narrowest channel that the bake can hold
constexpr double most_shore_cells = 100'000; // bake cells along all shores and rivers, for a short first bake

// Width grows as the root of discharge and depth as its 0.4th power (Leopold and Maddock 1953).
double width_m(double discharge_m3s, double bake_cell_m) {
    return 7 * std::sqrt(discharge_m3s) + added_width_cells * bake_cell_m;
}

double depth_m(double discharge_m3s) {
    return std::max(0.45 * std::pow(discharge_m3s, 0.4), 0.3);
}

double bake_cell_m(const FoundWater& water) {
    double length_m = water.sea ? water.sea->coast_length_m : 0;
    for (const FoundLake& lake : water.lakes) {
        length_m += 5 * std::sqrt(lake.area_m2);
    }
    for (const FoundStream& stream : water.streams) {
        length_m += stream.length_m;
    }
    return std::clamp(std::exp2(std::ceil(std::log2(length_m / most_shore_cells))), 1.0, 16.0);
}

/// Of the places `distance_m` from the target, the one that sees it with the least climb, and has the highest
/// ground behind it. `least_rise` is the tangent of the lowest line of sight.
Camera view_of(const Terrain& terrain, DVec3 target, double distance_m, double least_rise) {
    constexpr int bearings = 24;
    constexpr int steps = 40;
    const glm::dvec2 middle(target.x, target.z);
    Camera camera{.look_at = target};
    double best = -HUGE_VAL;
    for (int bearing = 0; bearing < bearings; ++bearing) {
        const glm::dvec2 way(std::sin(2 * pi * bearing / bearings), std::cos(2 * pi * bearing / bearings));
        double rise = least_rise;
        double backdrop = 0;
        for (int step = steps / 5; step <= steps; ++step) {
            const double run_m = distance_m * step / steps;
            const double ground_m = terrain.height_at(to_api(middle + run_m * way)) - target.y;
            rise = std::max(rise, ground_m > 0 ? ground_m / run_m + least_rise : 0);
            if (const Xz behind = to_api(middle - 4 * run_m * way); terrain.contains(behind)) {
                backdrop += (0.1 + (terrain.height_at(behind) - target.y) / (4 * run_m)) / steps;
            }
        }
        const glm::dvec2 place = middle + distance_m * way;
        if (const double score = 0.5 * backdrop - rise - (terrain.contains(to_api(place)) ? 0 : 0.3);
            score > best) {
            best = score;
            camera.position = {place.x, target.y + rise * distance_m, place.y};
        }
    }
    return camera;
}

/// From over the stream's lower course, where no trees stand in the way.
Camera view_upstream(const Terrain& terrain, const FoundStream& stream, double cell_m) {
    const auto ground_at = [&](double along_m) {
        std::size_t next = 1;
        const auto run_m = [&] {
            return glm::distance(to_glm(stream.points[next - 1]), to_glm(stream.points[next]));
        };
        for (; next + 1 < stream.points.size() && along_m > run_m(); ++next) {
            along_m -= run_m();
        }
        const Xz place =
            to_api(glm::mix(to_glm(stream.points[next - 1]), to_glm(stream.points[next]), along_m / run_m()));
        return DVec3{place.x, terrain.height_at(place), place.z};
    };
    const double distance_m =
        std::min(30 + 4 * width_m(stream.discharge_m3s.back(), cell_m), stream.length_m / 2);
    Camera camera{"river", ground_at(0.9 * stream.length_m), ground_at(0.9 * stream.length_m - distance_m)};
    camera.position.y = std::max(camera.position.y, camera.look_at.y) + 0.3 * distance_m;
    return camera;
}

std::vector<Camera> cameras_for(const Terrain& terrain, const FoundWater& water, double cell_m) {
    const double size_m = std::max(terrain.size_m().x, terrain.size_m().z);
    const auto on_ground = [&](Xz place) { return DVec3{place.x, terrain.height_at(place), place.z}; };
    std::vector<Camera> cameras;
    const auto add = [&](const char* name, DVec3 target, double distance_m, double least_rise) {
        cameras.emplace_back(view_of(terrain, target, distance_m, least_rise)).name = name;
    };
    if (const auto& sea = water.sea) {
        add(sea->is_marsh ? "marsh" : "coast", {sea->middle_of_coast.x, sea->level_m, sea->middle_of_coast.z},
            std::min(size_m / 4, 600.0), 0.2);
    }
    if (!water.lakes.empty()) {
        const FoundLake& lake = water.lakes.front();
        add("lake", {lake.middle.x, lake.level_m, lake.middle.z}, 0.8 * std::sqrt(lake.area_m2), 0.2);
    }
    if (!water.streams.empty()) {
        cameras.push_back(view_upstream(
            terrain, *std::ranges::max_element(water.streams, {}, &FoundStream::length_m), cell_m));
    }
    add("above", on_ground(to_api(to_glm(terrain.origin_m) + to_glm(terrain.size_m()) / 2.0)),
        std::min(0.4 * size_m, 4000.0), 0.9);
    return cameras;
}

class SceneWriter {
public:
    SceneWriter(const Terrain& terrain, double bake_cell_m)
        : bake_cell_m_(bake_cell_m),
          decimals_(std::clamp(
              static_cast<int>(std::ceil(1.5 - std::log10(std::min(terrain.cell_m.x, terrain.cell_m.z)))), 1,
              4)) {}

    void add_settings(const StarterDesc& desc) {
        const auto from_scene = [&](const fs::path& given) {
            const fs::path folder =
                fs::proximate(fs::absolute(given).parent_path(), fs::absolute(desc.scene_path).parent_path());
            return (folder / given.filename()).lexically_normal();
        };
        keys::Paths paths{from_scene(desc.terrain.path)};
        std::ranges::transform(desc.terrain.more_paths, std::back_inserter(paths), from_scene);
        text +=
            fmt::format("# A first guess at this terrain's water, to edit. Metres: x east, y up, z south.\n"
                        "version = {}\n\n[terrain]\nfile = {}\n",
                        keys::scene_version, value_text(paths, keys::types::paths));
        add_entries(entries_of(keys::terrain(), desc.terrain));
        text += "\n[bake]\n";
        add_entries(entries_of(keys::bake(), {.bake_cell_m = bake_cell_m_}, {.even_if_default = {"cell_m"}}));
    }

    void add(const FoundSea& sea) {
        text += "\n[ocean]\n";
        add_entries(entries_of(keys::ocean(), {.level_m = sea.level_m}, {.even_if_default = {"level_m"}}));
    }

    void add_marsh(const FoundSea& marsh, const Terrain& terrain) {
        constexpr double usual_depth_m = 0.3; // where the terrain shows the water's surface
        const Xz low = terrain.origin_m;
        const Xz high = to_api(to_glm(low) + to_glm(terrain.size_m()));
        text += "\n[[lake]] # low ground, too shallow for a sea; --sea-level makes it one\n";
        add_entries(entries_of(keys::lake(),
                               {.name = "marsh",
                                .shore = {low, {high.x, low.z}, high, {low.x, high.z}},
                                .smooth = false,
                                .level_m = marsh.level_m + (marsh.has_bed ? 0 : usual_depth_m),
                                .water = "pond",
                                .carve = false},
                               {2, decimals_}));
    }

    void add(const FoundLake& lake, int number) {
        text += fmt::format("\n[[lake]] # {:.2f} ha, {}\n", lake.area_m2 / 1e4,
                            lake.is_flat ? "on a flat" : "in a hollow");
        add_entries(entries_of(keys::lake(), lake_of(lake, fmt::format("lake{}", number)),
                               {2, decimals_, {"depth_m"}}));
    }

    void add(const FoundStream& stream, int number) {
        text += fmt::format("\n[[river]] # {:.2f} km long, draining {:.2f} square km\n",
                            stream.length_m / 1e3, stream.catchment_m2 / 1e6);
        River river{.name = fmt::format("river{}", number), .points = stream.points};
        if (!stream.is_fed) { // the bake adds what tributaries and lakes bring
            river.discharge_m3s = stream.discharge_m3s.back() - stream.tributaries_m3s;
        }
        for (const double discharge_m3s : stream.discharge_m3s) {
            river.width_m.push_back(rounded(width_m(discharge_m3s, bake_cell_m_), 1));
            river.depth_m.push_back(rounded(depth_m(discharge_m3s), 1));
        }
        add_entries(entries_of(keys::river(), river, {2, decimals_}));
    }

    void add(const Camera& camera) {
        text += "\n[[camera]]\n";
        add_entries(entries_of(keys::camera(), camera, {2}));
    }

    std::string text;

private:
    void add_entries(const Entries& entries) {
        for (const auto& [key, value] : entries) {
            text += fmt::format("{} = {}\n", key, value);
        }
    }

    double bake_cell_m_;
    int decimals_;
};

Result<StarterScene> write_starter(StarterDesc desc, std::vector<std::string>* warnings) {
    TerrainFindings findings{.wants_voids = true, .guesses_sea = desc.sea};
    desc.terrain.sea_level_m = desc.sea ? desc.sea_level_m : std::nullopt;
    TARN_ASSIGN(const Terrain terrain, load_terrain(desc.terrain, warnings, findings));
    if (findings.voids_are_sea) {
        desc.sea_level_m = desc.sea_level_m.value_or(0);
    }
    Scene bare{.terrain = {1, 1, terrain.size_m(), terrain.origin_m, {0}}};
    if (desc.sea_level_m) {
        bare.ocean = Ocean{*desc.sea_level_m};
    }
    TARN_TRY(validate(bare));
    const FoundWater water = find_water(terrain, findings.voids, desc);
    const bool has_marsh = water.sea && water.sea->is_marsh;
    StarterScene scene{{},
                       static_cast<int>(water.streams.size()),
                       static_cast<int>(water.lakes.size()) + (has_marsh ? 1 : 0),
                       water.sea && !has_marsh,
                       findings.parts};
    if (!scene.has_sea && scene.rivers + scene.lakes == 0) {
        warn(warnings, {"shows no stream, lake or sea; add a [[lake]] or [[river]] to the scene",
                        utf8(desc.terrain.path)});
    }

    const double cell_m = bake_cell_m(water);
    SceneWriter writer(terrain, cell_m);
    writer.add_settings(desc);
    for (const Camera& camera : cameras_for(terrain, water, cell_m)) {
        writer.add(camera);
    }
    if (has_marsh) {
        writer.add_marsh(*water.sea, terrain);
    } else if (water.sea) {
        writer.add(*water.sea);
    }
    for (int index = 0; index < std::ssize(water.lakes); ++index) {
        writer.add(water.lakes[index], index + 1);
    }
    for (int index = 0; index < scene.rivers; ++index) {
        writer.add(water.streams[index], index + 1);
    }
    if (terrain.paged) {
        TARN_TRY(terrain.paged->status());
    }
    scene.text = std::move(writer.text);
    return scene;
}

} // namespace

Lake lake_of(const FoundLake& found, std::string name) {
    // A hollow has its bed already, and needs only a shallow rim.
    const double depth = found.is_flat ? std::clamp(std::sqrt(found.area_m2) / 60, 1.0, 30.0) : 1;
    return {.name = std::move(name),
            .shore = found.shore,
            .level_m = rounded(found.level_m, 2),
            .depth_m = rounded(depth, 1),
            .islands = found.islands};
}

} // namespace tarn::io

namespace tarn {

Result<StarterScene> starter_scene(const StarterDesc& desc, std::vector<std::string>* warnings) {
    return io::without_exceptions(desc.terrain.path, [&] { return io::write_starter(desc, warnings); });
}

} // namespace tarn
