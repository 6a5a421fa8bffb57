// Scenes built from formulas, and measurements of a baked world that use only its queries.
#pragma once

#include "bake/bodies/spline.hpp"
#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/query.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

namespace tarn::test {

inline Scene scene_on(Xz size_m, const std::function<double(double x, double z)>& height, double cell_m = 2) {
    Scene scene{{static_cast<int>(size_m.x / cell_m), static_cast<int>(size_m.z / cell_m), {cell_m, cell_m}}};
    for (int row = 0; row < scene.terrain.rows; ++row) {
        for (int column = 0; column < scene.terrain.columns; ++column) {
            scene.terrain.heights_m.push_back(
                static_cast<float>(height((column + 0.5) * cell_m, (row + 0.5) * cell_m)));
        }
    }
    return scene;
}

inline std::vector<Xz> rectangle(Xz low, Xz high) {
    return {low, {high.x, low.z}, high, {low.x, high.z}};
}

inline Lake lake_in(std::string name, Xz low, Xz high, std::optional<double> level_m = {}) {
    return {.name = std::move(name), .shore = rectangle(low, high), .smooth = false, .level_m = level_m};
}

/// Takes the jobs last first.
inline Tasks on_threads(std::size_t threads) {
    return {[threads](std::size_t count, const std::function<void(std::size_t)>& job) {
        std::atomic<std::size_t> taken = 0;
        std::vector<std::jthread> workers(std::min(threads, count));
        for (std::jthread& worker : workers) {
            worker = std::jthread([&] {
                for (std::size_t at = taken++; at < count; at = taken++) {
                    job(count - 1 - at);
                }
            });
        }
    }};
}

inline glm::dvec2 flow_of(const SurfaceSample& water) {
    return {water.flow_mps.x, water.flow_mps.z};
}

/// What the queries say along a line.
struct Profile {
    double length_m = 0;
    double dry_m = 0;
    double backward_m = 0;  // where the current runs against the line
    double most_rise_m = 0; // above the lowest level upstream
    double most_level_step_m = 0;
    double most_flow_step_mps = 0;
    glm::dvec2 rises_at{};
    glm::dvec2 dry_at{};
};

class Baked {
public:
    explicit Baked(const Scene& scene, const Tasks& tasks = {})
        : world_(must(World::open_bytes(must(bake(scene, tasks, {.notes = &notes_}))))) {
        must(world_.load_all(tasks));
    }

    [[nodiscard]] const WorldInfo& info() const { return world_.info(); }
    [[nodiscard]] Snapshot snapshot() const { return world_.snapshot(); }
    [[nodiscard]] const std::vector<BakeNote>& notes() const { return notes_; }

    /// Every note, one a line, as "body: message". Those of earthworks, which any carved body has, can be
    /// left out.
    [[nodiscard]] std::string report(bool earthworks = true) const {
        std::string text;
        for (const BakeNote& note : notes_) {
            text += earthworks || note.cut.most_m + note.fill.most_m == 0
                        ? note.body + ": " + note.message + "\n"
                        : "";
        }
        return text;
    }

    [[nodiscard]] SurfaceSample at(glm::dvec2 place, double y = topmost) const {
        const DVec3 point{place.x, y, place.y};
        SurfaceSample water;
        must(sample_still_water(snapshot(), {&point, 1}, {&water, 1}));
        return water;
    }

    [[nodiscard]] GroundSample ground(glm::dvec2 place) const {
        const Xz point = to_api(place);
        GroundSample sample;
        must(sample_ground(snapshot(), {&point, 1}, {&sample, 1}));
        return sample;
    }

    /// In m³/s, through the line from `from` to `to`, whichever way it crosses.
    [[nodiscard]] double discharge(glm::dvec2 from, glm::dvec2 to) const {
        constexpr int strips = 400;
        const glm::dvec2 strip = (to - from) / double{strips};
        double sum = 0;
        for (int number = 0; number < strips; ++number) {
            const SurfaceSample water = at(from + strip * (number + 0.5));
            sum += water.depth_m * glm::dot(flow_of(water), {strip.y, -strip.x});
        }
        return std::abs(sum);
    }

    /// Along the spline through `points`, as far as it is on the terrain.
    [[nodiscard]] Profile profile(const std::vector<Xz>& points, double step_m = 0.1) const {
        const std::vector<glm::dvec2> line = spline_through(points, Ends::open, step_m).points;
        const glm::dvec2 low = to_glm(info().terrain_origin_m);
        const glm::dvec2 high = low + to_glm(info().terrain_size_m);
        Profile found;
        SurfaceSample before;
        double lowest_m = topmost;
        for (std::size_t number = 0; number + 1 < line.size(); ++number) {
            if (glm::clamp(line[number], low, high) != line[number]) {
                continue;
            }
            const glm::dvec2 run = line[number + 1] - line[number];
            const SurfaceSample water = at(line[number]);
            found.length_m += glm::length(run);
            found.dry_m += water.wet() ? 0 : glm::length(run);
            found.dry_at = water.wet() ? found.dry_at : line[number];
            found.backward_m += glm::dot(flow_of(water), run) < 0 ? glm::length(run) : 0;
            if (water.wet() && water.level_m - lowest_m > found.most_rise_m) {
                found.most_rise_m = water.level_m - lowest_m;
                found.rises_at = line[number];
            }
            if (water.wet() && before.wet()) {
                found.most_level_step_m =
                    std::max(found.most_level_step_m, std::abs(water.level_m - before.level_m));
                found.most_flow_step_mps =
                    std::max(found.most_flow_step_mps, glm::distance(flow_of(water), flow_of(before)));
            }
            lowest_m = water.wet() ? std::min(lowest_m, water.level_m) : lowest_m;
            before = water;
        }
        return found;
    }

    /// How far above the ground the water ends, going from a wet place in a unit direction.
    [[nodiscard]] double edge_gap_m(glm::dvec2 place, glm::dvec2 direction) const {
        for (const double step_m : {0.25, 0.02, 0.002}) {
            while (at(place + direction * step_m).wet()) {
                place += direction * step_m;
            }
        }
        return at(place).depth_m;
    }

private:
    std::vector<BakeNote> notes_;
    World world_;
};

} // namespace tarn::test
