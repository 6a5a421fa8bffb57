#include "minecraft/packs/guard.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

namespace tarn::packs {
namespace {

using namespace std::chrono_literals;

constexpr long most_memory_mib = 4096;

/// In memory that the child shares with its parent.
struct Slate {
    std::array<char, 1024> doing;
    std::array<char, 8192> error;
};

void write_on(std::span<char> slate, std::string_view text) {
    slate[text.copy(slate.data(), slate.size() - 1)] = '\0';
}

long peak_memory_mib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return usage.ru_maxrss >> 20;
#else
    return usage.ru_maxrss >> 10;
#endif
}

[[noreturn]] void run_child(const GuardedWork& work, double limit_s, pid_t parent, Slate& slate) {
    std::mutex mutex;
    auto step_start = std::chrono::steady_clock::now();
    const auto leave = [&](std::string_view error) {
        write_on(slate.error, error);
        _exit(error.empty() ? 0 : 1);
    };
    std::thread([&, start_mib = peak_memory_mib()] {
        while (getppid() == parent) {
            std::this_thread::sleep_for(20ms);
            const std::scoped_lock lock(mutex);
            const std::string_view doing = slate.doing.data();
            if (!doing.empty() && std::chrono::steady_clock::now() - step_start > limit_s * 1s) {
                leave(fmt::format(
                    "stopped after {} s of {}; a shader may never end. --time-limit allows longer", limit_s,
                    doing));
            }
            if (!doing.empty() && peak_memory_mib() - start_mib > most_memory_mib) {
                leave(fmt::format("stopped while {}: it took more than {} MiB, which is the limit", doing,
                                  most_memory_mib));
            }
        }
        _exit(1);
    }).detach();
    Result<void> outcome;
    try {
        outcome = work([&](std::string_view doing) {
            const std::scoped_lock lock(mutex);
            write_on(slate.doing, doing);
            step_start = std::chrono::steady_clock::now();
        });
    } catch (const std::exception& thrown) {
        outcome = Error{fmt::format("failed while {}: {}", slate.doing.data(), thrown.what())};
    }
    mutex.lock();
    if (std::fflush(stdout) != 0 && outcome) {
        outcome = Error{"cannot write to standard output"};
    }
    leave(outcome ? "" : outcome.error().text());
    std::abort();
}

} // namespace

Result<void> run_guarded(double limit_s, const GuardedWork& work) {
    void* const shared =
        mmap(nullptr, sizeof(Slate), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        return Error{"out of memory"};
    }
    const std::shared_ptr<Slate> slate(new (shared) Slate{}, [](Slate* old) { munmap(old, sizeof(Slate)); });
    std::fflush(nullptr);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        run_child(work, limit_s, parent, *slate);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        return Error{fmt::format("cannot run a process for the pack: {}", std::strerror(errno))};
    }
    if (WIFSIGNALED(status)) {
        const std::string doing = slate->doing.data();
        return Error{doing.empty()
                         ? fmt::format("stopped: {}", strsignal(WTERMSIG(status)))
                         : fmt::format("the compiler or the driver gave up while {} ({}); code that nests "
                                       "very deeply or reads past an array can cause that",
                                       doing, strsignal(WTERMSIG(status)))};
    }
    return WEXITSTATUS(status) == 0 ? Result<void>{} : Error{slate->error.data()};
}

} // namespace tarn::packs
