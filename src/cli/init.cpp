#include "cli/maps.hpp"
#include "cli/workbench.hpp"
#include "core/try.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tarn::cli {

Result<void> run_init(const InitOptions& options) {
    StarterDesc desc = static_cast<const StarterDesc&>(options);
    desc.terrain.memory = paged_terrain;
    if (desc.scene_path.empty()) {
        desc.scene_path = desc.terrain.path.filename().replace_extension(".toml");
    }
    const std::string name = desc.scene_path.string();
    if (std::error_code ignored; std::filesystem::equivalent(desc.scene_path, desc.terrain.path, ignored)) {
        return Error{"is the terrain itself; give a terrain file, and another name for the scene", name};
    }
    TARN_TRY(check_output(desc.scene_path, {}));
    if (!options.force && std::filesystem::is_regular_file(desc.scene_path)) {
        return Error{"is there already; name another file with -o, or replace it with --force", name};
    }

    std::vector<std::string> warnings;
    const Result<StarterScene> scene = starter_scene(desc, &warnings);
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "warning: {}\n", warning);
    }
    TARN_TRY(scene);
    TARN_TRY(write_file(desc.scene_path, std::as_bytes(std::span(scene->text))));
    if (options.json) {
        print_json(
            {{"scene", name}, {"rivers", scene->rivers}, {"lakes", scene->lakes}, {"sea", scene->has_sea}});
    } else {
        const auto counted = [](int count, std::string_view noun) {
            return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
        };
        fmt::print("Wrote {} with {}, {} and {} sea\nSee it with: tarn render \"{}\" -o view.png\n", name,
                   counted(scene->rivers, "river"), counted(scene->lakes, "lake"),
                   scene->has_sea ? "the" : "no", name);
    }
    return {};
}

} // namespace tarn::cli
