// tarn env: the uniform blocks for a state file.
#pragma once

#include <tarn/replace.hpp>
#include <tarn/result.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace tarn::cli {

/// An empty path means that the option was not given.
struct EnvOptions {
    std::filesystem::path state{};
    std::filesystem::path presets{};
    std::optional<double> time_s{}; // to step on from the state
    std::string game_version = "1.21.11";
    bool explain = false;
    bool layouts = false;
    std::filesystem::path std140_folder{};
    std::filesystem::path lightmap_png{};
    std::filesystem::path fog_chart_png{};
    Replace replace = Replace::own;
};

/// Writes the files asked for, then prints the report.
Result<void> run_env(const EnvOptions& options);

} // namespace tarn::cli
