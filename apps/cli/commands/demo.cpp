#include "cli/commands.hpp"
#include "cli/commands/edit.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/staged_scene.hpp"
#include "cli/terminal.hpp"
#include "core/suggest.hpp"
#include "core/try.hpp"
#include "io/images/image_writers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tarn::cli {
namespace {

struct BuiltInScene {
    std::string_view name;
    std::string_view text;
};

constexpr std::array built_in_scenes{
#include "built_in_scenes.inc"
};

constexpr Xz boat_start{375.3, 340}; // on the river of "falls", 40 m above the lip
constexpr std::array boat_moments{"rapids", "fall", "splash", "pool"}; // as `drift::film` names its pictures

/// The first picture has the demo's name, and each other its own name too.
io::Output output_of(const DemoOptions& options, std::size_t index, std::string_view name) {
    return {index == 0 ? options.name + ".png" : fmt::format("{}-{}.png", options.name, name),
            options.replace};
}

Result<void> check_pictures(const DemoOptions& options, const Scene& scene) {
    std::vector<std::string_view> names(boat_moments.begin(), boat_moments.end());
    if (options.name != "boat") {
        names.clear();
        std::ranges::transform(scene.cameras, std::back_inserter(names), &Camera::name);
    }
    Outputs outputs;
    for (const std::string_view name : names) {
        outputs.files.push_back(output_of(options, outputs.files.size(), name));
    }
    TARN_TRY(outputs.check_places({}));
    return outputs.check_replacements();
}

} // namespace

Result<std::string> built_in_scene(const std::string& name) {
    const auto found =
        std::ranges::find(built_in_scenes, name == "boat" ? "falls" : name, &BuiltInScene::name);
    if (found == built_in_scenes.end()) {
        std::vector<std::string_view> names{"boat"};
        std::ranges::transform(built_in_scenes, std::back_inserter(names), &BuiltInScene::name);
        return Error{fmt::format("there is no demo \"{}\"; {}", name, suggest(name, names))};
    }
    return std::string(found->text);
}

Result<void> run_demo(const DemoOptions& options) {
    const bool boat = options.name == "boat";
    TARN_ASSIGN(const std::string text, built_in_scene(options.name));
    if (!options.pictures && !boat && has_display()) {
        return edit_text(text, options.name, {.device = options.device});
    }
    const Tasks tasks = make_tasks();
    TARN_ASSIGN(Scene scene, parse_scene(text, options.name + ".toml", tasks));
    TARN_TRY(check_pictures(options, scene));
    TARN_ASSIGN(auto stage, StagedScene::open_stage(options));
    TARN_ASSIGN(StagedScene staged, StagedScene::create(std::move(stage), std::move(scene), tasks));
    // A large picture is fine enough as it is.
    const int samples =
        options.samples.value_or(std::max(options.size.first, options.size.second) <= 2048 ? 2 : 1);
    std::vector<io::Output> files;
    const auto write = [&](const std::string& name, const stage::Picture& picture) {
        print_remark("Drew \"{}\"", name);
        files.push_back(output_of(options, files.size(), name));
        return io::write_as_png(files.back(), io::strips_of(picture.display));
    };
    stage::Shot shot{.width = options.size.first,
                     .height = options.size.second,
                     .time_s = options.time_s.value_or(0),
                     .samples = samples,
                     .quality = options.quality};
    if (boat) {
        TARN_TRY(staged.film_boat(boat_start, shot, write));
    } else {
        for (const Camera& camera : staged.scene().cameras) {
            shot.camera = camera;
            TARN_ASSIGN(const stage::Picture picture, staged.shoot(shot));
            TARN_TRY(write(camera.name, picture));
        }
    }
    staged.report(files, options.json);
    return {};
}

} // namespace tarn::cli
