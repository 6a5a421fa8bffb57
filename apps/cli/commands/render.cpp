#include "cli/commands.hpp"
#include "cli/conditions.hpp"
#include "cli/console.hpp"
#include "cli/loading.hpp"
#include "cli/outputs.hpp"
#include "cli/staged_scene.hpp"
#include "cli/terminal.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "io/images/image_writers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace tarn::cli {
namespace {

constexpr double frames_a_second = 30;

enum class Format : std::uint8_t { png, exr, tiff, positions };

Result<Format> format_of(const RenderOptions& options) {
    std::string ending = options.output.extension().string();
    std::ranges::transform(ending, ending.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    const bool tiff = ending == ".tif" || ending == ".tiff";
    if (options.view == "surface-position") {
        return tiff ? Result<Format>(Format::positions)
                    : Error{"cannot hold positions, which are 64-bit; end its name in .tif",
                            options.output.string()};
    }
    if (tiff || ending == ".png" || ending == ".exr") {
        return tiff ? Format::tiff : ending == ".png" ? Format::png : Format::exr;
    }
    return Error{"is of no kind that Tarn writes; end its name in .png, .exr or .tif",
                 options.output.string()};
}

Result<void> write_picture(const io::Output& output, Format format, const stage::Picture& picture) {
    switch (format) {
    case Format::png:
        return io::write_as_png(output, io::strips_of(picture.display));
    case Format::exr:
        return io::write_as_exr(output, io::strips_of(picture.linear));
    case Format::tiff:
        return io::write_as_tiff(output, io::strips_of(picture.linear));
    case Format::positions:
        break;
    }
    return io::write_as_tiff(output, io::strips_of(picture.surface_positions));
}

/// One for each frame, numbered if there are several.
Outputs outputs_of(const RenderOptions& options) {
    std::vector files(options.frames, io::Output{options.output, options.replace});
    for (int frame = 0; options.frames > 1 && frame < options.frames; ++frame) {
        files[frame].path.replace_filename(path_from_utf8(
            fmt::format("{}_{:04}{}", utf8(options.output.stem()), frame, utf8(options.output.extension()))));
    }
    return {std::move(files)};
}

} // namespace

Result<void> run_render(const RenderOptions& options) {
    TARN_ASSIGN(const Format format, format_of(options));
    const Outputs outputs = outputs_of(options);
    TARN_TRY(outputs.check_places({options.scene}));
    const Tasks tasks = make_tasks();
    TARN_ASSIGN(Scene scene, read_scene(options.scene, tasks));
    TARN_TRY(outputs.check_not_read_by(scene));
    TARN_ASSIGN(auto stage, StagedScene::open_stage(options));
    TARN_TRY(outputs.check_replacements());
    TARN_ASSIGN(StagedScene staged, StagedScene::create(std::move(stage), std::move(scene), tasks));
    TARN_TRY(set_conditions(options.conditions, staged.world()));
    TARN_ASSIGN(const Camera camera, staged.camera(options.camera));
    stage::Shot shot{.camera = camera,
                     .width = options.size.first,
                     .height = options.size.second,
                     .tessellation = options.tessellation,
                     .exposure_stops = options.exposure_stops,
                     .surface_positions = format == Format::positions,
                     .samples = options.samples.value_or(1),
                     .debug_view =
                         options.view == "picture" || format == Format::positions ? "" : options.view,
                     .quality = options.quality};

    for (int frame = 0; frame < options.frames; ++frame) {
        shot.time_s = options.time_s.value_or(0) + frame / frames_a_second;
        TARN_ASSIGN(const stage::Picture picture, staged.shoot(shot));
        if (options.frames > 1) {
            print_remark("Frame {} of {}", frame + 1, options.frames);
        }
        TARN_TRY(write_picture(outputs.files[frame], format, picture));
    }
    staged.report(outputs.files, options.json);
    return {};
}

} // namespace tarn::cli
