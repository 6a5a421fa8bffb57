// The editor from the command line.
#pragma once

#include <tarn/io.hpp>

namespace tarn::cli {

struct EditOptions {
    TerrainFile file{}; // or a scene; without a path, an empty valley
    std::string device{};
    double scale = 0; // 0 for the display's
    bool validate = false;
    bool verbose = false;
};
Result<void> run_edit(const EditOptions& options);

bool has_display();

/// Opens the text of a scene that has no file yet.
Result<void> edit_text(std::string text, const std::string& name, const EditOptions& options);

/// The text of one of `tarn demo`'s scenes.
Result<std::string> built_in_scene(const std::string& name);

} // namespace tarn::cli
