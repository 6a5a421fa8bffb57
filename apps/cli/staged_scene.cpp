#include "cli/staged_scene.hpp"

#include "cli/conditions.hpp"
#include "cli/console.hpp"
#include "cli/terminal.hpp"
#include "core/math.hpp"
#include "core/suggest.hpp"
#include "core/try.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tarn::cli {
namespace {

constexpr double loaded_cells = 6000; // around the camera; further off a cell is well under a pixel

/// From the south, above the first lake, or else the middle of the first river, or else the terrain.
Camera overlook(const Scene& scene) {
    const Terrain& terrain = scene.terrain;
    glm::dvec2 low = to_glm(terrain.origin_m);
    glm::dvec2 high = low + to_glm(terrain.size_m());
    if (!scene.lakes.empty()) {
        std::swap(low, high);
        for (const Xz point : scene.lakes.front().shore) {
            low = glm::min(low, to_glm(point));
            high = glm::max(high, to_glm(point));
        }
    } else if (!scene.rivers.empty()) {
        const River& river = scene.rivers.front();
        low = to_glm(river.points[river.points.size() / 2]) - 8 * river.widths_m().front();
        high = low + 16 * river.widths_m().front();
    }
    const glm::dvec2 middle = (low + high) / 2.0;
    const double size_m = glm::distance(low, high);
    const double target_m =
        std::max(terrain.height_at(to_api(middle)), scene.ocean ? scene.ocean->level_m : -1e9);
    double rise = 0.35; // of the line of sight, which must clear the ground
    for (double share = 0.4; share < 1.01; share += 0.05) {
        const double run_m = 0.7 * size_m * share;
        rise = std::max(rise, 0.1 + (terrain.height_at({middle.x, middle.y + run_m}) - target_m) / run_m);
    }
    return {"overlook",
            {middle.x, target_m + 0.7 * size_m * rise, middle.y + 0.7 * size_m},
            {middle.x, target_m, middle.y}};
}

Camera camera_of(const EnvironmentState& state) {
    const double yaw = glm::radians(double{state.yaw_degrees});
    const double pitch = glm::radians(double{state.pitch_degrees});
    // Straight up or down would lose the yaw.
    const double level = std::max(std::cos(pitch), 1e-5);
    const glm::dvec3 ahead(-std::sin(yaw) * level, -std::sin(pitch), std::cos(yaw) * level);
    return {"environment", state.camera_position, to_api(to_glm(state.camera_position) + 100.0 * ahead),
            state.fov_degrees * state.fov_multiplier};
}

} // namespace

Result<stage::Stage> StagedScene::open_stage(const PictureOptions& options) {
    TARN_ASSIGN(auto stage, stage::Stage::create({.device = options.device, .validate = options.validate}));
    print_remark("Device: {}", stage.device_name());
    return stage;
}

Result<StagedScene> StagedScene::create(stage::Stage stage, Scene scene, const Tasks& tasks) {
    TARN_ASSIGN(auto setting, stage::load_setting(scene));
    TARN_ASSIGN(World world, bake_world(scene, tasks));
    return StagedScene(std::move(stage), std::move(scene), std::move(setting), std::move(world), tasks);
}

Result<Camera> StagedScene::camera(const std::string& name) const {
    std::vector<std::string_view> names;
    for (const Camera& camera : scene_.cameras) {
        if (name.empty() || camera.name == name) {
            return camera;
        }
        names.emplace_back(camera.name);
    }
    if (name.empty()) {
        const EnvironmentState& state = setting_->environment.state;
        const bool placed = to_glm(state.camera_position) != to_glm(open_world_state().camera_position);
        return placed ? camera_of(state) : overlook(scene_);
    }
    return Error{fmt::format("has no camera \"{}\"; {}", name,
                             names.empty() ? "add a [[camera]] table" : suggest(name, names)),
                 scene_.bake_source.file};
}

Result<stage::Picture> StagedScene::shoot(stage::Shot shot) {
    shot.setting = setting_;
    TARN_TRY(step_to(shot.time_s, world_, tasks_));
    const Xz place{shot.camera.position.x, shot.camera.position.z};
    if (!loaded_around_ || to_glm(*loaded_around_) != to_glm(place)) {
        TARN_TRY(world_.load_around({&place, 1}, loaded_cells * world_.info().cell_m, tasks_));
        loaded_around_ = place;
    }
    return stage_.render(scene_.terrain, world_.snapshot(), shot, tasks_);
}

Result<void> StagedScene::film_boat(Xz start, stage::Shot shot, const drift::Develop& develop) {
    shot.setting = setting_;
    loaded_around_.reset();
    TARN_TRY(world_.load_all(tasks_));
    return drift::film(stage_, scene_.terrain, world_, start, std::move(shot), tasks_, develop);
}

void StagedScene::report(std::span<const io::Output> files, bool json) const {
    std::vector<std::string> names;
    for (const io::Output& file : files) {
        names.push_back(file.path.string());
        if (!json) {
            print_line("Wrote {}", names.back());
        }
    }
    if (json) {
        print_json({{"device", stage_.device_name()}, {"files", names}});
    }
}

} // namespace tarn::cli
