#include "cli/outputs.hpp"

#include "cli/terminal.hpp"
#include "core/try.hpp"

#include <tarn/io.hpp>

#include <csignal>
#include <set>

#ifndef _WIN32
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

#ifndef _WIN32
pthread_t writing_thread{};

void pass_on_or_stop(int number) {
    if (pthread_equal(pthread_self(), writing_thread) == 0) {
        pthread_kill(writing_thread, number);
    } else {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}
#endif

/// `fs::equivalent` does not compare pipes. Nothing is lost where both go to /dev/null.
bool is_standard_output([[maybe_unused]] const fs::path& path) {
#ifdef _WIN32
    return false;
#else
    struct stat named{};
    struct stat own{};
    return stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &own) == 0 && named.st_dev == own.st_dev &&
           named.st_ino == own.st_ino && !S_ISCHR(own.st_mode);
#endif
}

} // namespace

Result<void> Outputs::check_places(const std::vector<fs::path>& inputs) const {
    std::set<fs::path> taken;
    for (const io::Output& output : files) {
        std::error_code ignored;
        for (const fs::path& input : inputs) {
            if (fs::equivalent(output.path, input, ignored)) {
                return Error{"is the input itself; name another file to write", output.path.string()};
            }
        }
        TARN_TRY(io::check_output({output.path, Replace::anything}));
        if (const fs::path file = io::file_behind(output.path);
            !file.empty() && !taken.insert(fs::weakly_canonical(fs::absolute(file))).second) {
            return Error{"is named for two outputs; give each a file", output.path.string()};
        }
        if (is_standard_output(output.path)) {
            move_results_to_standard_error();
        }
    }
    return {};
}

Result<void> Outputs::check_not_read_by(const Scene& scene) const {
    for (const io::Output& output : files) {
        TARN_TRY(check_not_read(output.path, scene));
    }
    return {};
}

Result<void> Outputs::check_replacements() const {
    for (const io::Output& output : files) {
        TARN_TRY(io::check_output(output));
    }
    return {};
}

void take_stop_signals() {
#ifndef _WIN32
    writing_thread = pthread_self();
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) { // nohup ignores one
            action.sa_handler = pass_on_or_stop;
            action.sa_flags = SA_RESTART;
            sigaction(number, &action, nullptr);
        }
    }
#endif
}

} // namespace tarn::cli
