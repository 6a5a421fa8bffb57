#include "cli/commands/edit.hpp"

#include "cli/console.hpp"
#include "cli/loading.hpp"
#include "cli/terminal.hpp"
#include "core/try.hpp"
#include "editor/session.hpp"
#include "editor/window.hpp"
#include "host/window.hpp"

#include <cstdio>

namespace tarn::cli {
namespace {

Result<void> show(editor::Document document, const EditOptions& options, const Tasks& tasks) {
    const std::filesystem::path cache = own_cache_folder();
    const auto log = [verbose = options.verbose](const std::string& line) {
        if (verbose) {
            print_line("{}", line);
            std::fflush(stdout);
        }
    };
    const Result<void> outcome =
        editor::run_window(std::move(document), {options.device,
                                                 options.validate,
                                                 options.scale,
                                                 {tasks, cache, [cache] { trim_cache(cache); }, {}, log}});
    trim_cache(cache);
    return outcome;
}

} // namespace

bool has_display() {
    return bool{host::check_display()};
}

Result<void> edit_text(std::string text, const std::string& name, const EditOptions& options) {
    const Tasks tasks = make_tasks();
    TARN_ASSIGN(auto document,
                editor::Document::create(std::move(text), std::filesystem::current_path(), name, tasks));
    return show(std::move(document), options, tasks);
}

Result<void> run_edit(const EditOptions& options) {
    TARN_TRY(host::check_display());
    if (options.file.path.empty()) {
        return edit_text("version = 1\n\n[terrain]\ngenerate = \"valley\"\n", "untitled", options);
    }
    const Tasks tasks = make_tasks();
    TARN_ASSIGN(auto document, editor::open_any(options.file, tasks));
    return show(std::move(document), options, tasks);
}

} // namespace tarn::cli
