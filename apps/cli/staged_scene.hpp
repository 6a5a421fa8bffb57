// A baked scene on the stage, ready to draw. `render` and `demo` share it.
#pragma once

#include "boat_film.hpp"
#include "cli/commands.hpp"
#include "io/exports/outputs.hpp"
#include "stage/stage.hpp"

namespace tarn::cli {

class StagedScene {
public:
    /// Names the device on standard error.
    static Result<stage::Stage> open_stage(const PictureOptions& options);
    static Result<StagedScene> create(stage::Stage stage, Scene scene, const Tasks& tasks);

    /// The camera of that name. Without a name, the scene's first, or else that of its [environment], or else
    /// one that looks over its water.
    [[nodiscard]] Result<Camera> camera(const std::string& name) const;

    /// In the scene's setting, with live water stepped to the shot's time.
    Result<stage::Picture> shoot(stage::Shot shot);

    /// The boat of examples/, from `start`.
    Result<void> film_boat(Xz start, stage::Shot shot, const drift::Develop& develop);

    /// Lists what was written on standard output.
    void report(std::span<const io::Output> files, bool json) const;

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] World& world() { return world_; }

private:
    StagedScene(stage::Stage stage, Scene scene, std::shared_ptr<const stage::Setting> setting, World world,
                Tasks tasks)
        : stage_(std::move(stage)), scene_(std::move(scene)), setting_(std::move(setting)),
          world_(std::move(world)), tasks_(std::move(tasks)) {}

    stage::Stage stage_;
    Scene scene_;
    std::shared_ptr<const stage::Setting> setting_;
    World world_;
    Tasks tasks_;
    std::optional<Xz> loaded_around_;
};

} // namespace tarn::cli
