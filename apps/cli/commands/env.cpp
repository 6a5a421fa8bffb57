#include "cli/commands/env.hpp"

#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "core/try.hpp"
#include "io/images/image_writers.hpp"

#include <tarn/environment_io.hpp>
#include <tarn/environment_stepper.hpp>

namespace tarn::cli {
namespace {

Result<Environment> read_inputs(const EnvOptions& options) {
    Environment defaults;
    if (!options.presets.empty()) {
        TARN_ASSIGN(defaults.presets, load_presets(options.presets));
    }
    if (options.state.empty()) {
        return defaults;
    }
    return load_environment(options.state, std::move(defaults));
}

Result<EnvironmentFrame> frame_at(const Environment& environment, std::optional<double> time_s,
                                  std::vector<FogStep>* fog_steps) {
    if (!time_s) {
        return compute_frame(environment.state, environment.presets, fog_steps);
    }
    auto frame = EnvironmentStepper(environment.state, environment.presets).advance(*time_s, fog_steps);
    if (!frame && frame.error().field == "elapsed_s") {
        return Error{.message = frame.error().message, .field = "--time"};
    }
    return frame;
}

io::Output output_of(const EnvOptions& options, const PackedBlock& block) {
    return {options.std140_folder / (report_key(block.name) + ".bin"), options.replace};
}

Result<void> check_files(const EnvOptions& options, std::span<const PackedBlock> blocks) {
    Outputs outputs;
    for (const std::filesystem::path& picture : {options.lightmap_png, options.fog_chart_png}) {
        if (!picture.empty()) {
            outputs.files.push_back({picture, options.replace});
        }
    }
    for (const PackedBlock& block : blocks) {
        outputs.files.push_back(output_of(options, block));
    }
    TARN_TRY(outputs.check_places({options.state, options.presets}));
    return outputs.check_replacements();
}

/// None, unless they are asked for. Their folder is made first, as a picture may go into it too.
Result<std::vector<PackedBlock>> prepare_blocks(const std::filesystem::path& folder,
                                                const EnvironmentFrame& frame, GameVersion version) {
    std::vector<PackedBlock> blocks;
    if (folder.empty()) {
        return blocks;
    }
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        return Error{"cannot make this folder: " + failure.message(), folder.string()};
    }
    for (const UniformBlock block : uniform_blocks) {
        blocks.push_back(pack_block(frame, block, version));
    }
    return blocks;
}

} // namespace

Result<void> run_env(const EnvOptions& options) {
    TARN_ASSIGN(const GameVersion version, find_game_version(options.game_version));
    TARN_ASSIGN(const Environment environment, read_inputs(options));
    std::vector<FogStep> fog_steps;
    TARN_ASSIGN(const EnvironmentFrame frame,
                frame_at(environment, options.time_s, options.explain ? &fog_steps : nullptr));
    TARN_ASSIGN(const auto blocks, prepare_blocks(options.std140_folder, frame, version));
    TARN_TRY(check_files(options, blocks));
    for (const PackedBlock& block : blocks) {
        TARN_TRY(io::write_output(output_of(options, block), block.bytes));
    }
    if (!options.lightmap_png.empty()) {
        TARN_TRY(io::write_as_png({options.lightmap_png, options.replace},
                                  io::strips_of(lightmap_image(frame.lightmap))));
    }
    if (!options.fog_chart_png.empty()) {
        TARN_ASSIGN(const auto chart, fog_chart(environment));
        TARN_TRY(io::write_as_png({options.fog_chart_png, options.replace}, io::strips_of(chart)));
    }
    print_verbatim(printable_json(environment_report(frame, {version, options.layouts, fog_steps})));
    return {};
}

} // namespace tarn::cli
