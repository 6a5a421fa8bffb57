#include "cli/commands.hpp"
#include "cli/workbench.hpp"
#include "core/try.hpp"

#include <tarn/bake.hpp>
#include <tarn/io.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace tarn::cli {
namespace {

constexpr std::uintmax_t most_cache_bytes = std::uintmax_t{2} << 30U;

/// Empty where the user has none.
std::filesystem::path own_cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"XDG_CACHE_HOME", "tarn"}, {"LOCALAPPDATA", "tarn"}, {"HOME", ".cache/tarn"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return std::filesystem::path(folder) / below;
        }
    }
    return {};
}

/// Removes the entries that have gone unused the longest.
void trim_cache(const std::filesystem::path& folder) {
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> entries;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
         entry.increment(ignored)) {
        if (entry->path().extension() == ".job") {
            entries.emplace_back(entry->last_write_time(ignored), entry->path());
        }
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t bytes = 0;
    for (const auto& [used, path] : entries) {
        const std::uintmax_t size = std::filesystem::file_size(path, ignored);
        bytes += ignored ? 0 : size;
        if (bytes > most_cache_bytes) {
            std::filesystem::remove(path, ignored);
        }
    }
}

} // namespace

Result<void> run_bake(const BakeOptions& options) {
    TARN_TRY(check_output(options.output, options.scene));
    const Tasks tasks = make_tasks(options.threads);
    TARN_ASSIGN(const Scene scene, read_scene(options.scene, tasks, paged_terrain));
    std::vector<BakeNote> notes;
    BakeDesc desc{.notes = &notes};
    if (!options.no_cache) {
        desc.cache_folder = options.cache.empty() ? own_cache_folder() : options.cache;
    }
    TARN_TRY(check_not_read(options.output, scene));
    TARN_ASSIGN(auto bytes, bake(scene, tasks, desc));
    print_notes(notes);
    TARN_TRY(write_file(options.output, bytes));
    if (!options.no_cache && options.cache.empty()) {
        trim_cache(desc.cache_folder);
    }
    TARN_ASSIGN(const World world, World::open_bytes(std::move(bytes)));
    print_world(world.info(), options.json);
    return {};
}

} // namespace tarn::cli
