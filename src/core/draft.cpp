#include "core/draft.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <csignal>
#include <random>
#include <system_error>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace tarn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t copy_block_bytes = std::size_t{1} << 20U;

void require(bool done) {
    if (!done) {
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
    }
}

fs::path passing_name(const fs::path& folder) {
    return folder / fmt::format(".tarn-{:08x}.part", std::random_device{}());
}

#ifdef _WIN32

struct HeldSignals {};

std::FILE* open_file(const fs::path& path, const char* mode) {
    return _wfopen(path.c_str(), fs::path(mode).c_str());
}

void seek(std::FILE* file, std::uint64_t offset, int from) {
    require(_fseeki64(file, static_cast<std::int64_t>(offset), from) == 0);
}

std::int64_t position_in(std::FILE* file) {
    return _ftelli64(file);
}

void wait_for_disk(std::FILE* file) {
    require(_commit(_fileno(file)) == 0);
}

#else

/// The signals that ask a process to stop wait, on this thread, until it is gone.
class HeldSignals {
public:
    HeldSignals() {
        sigset_t stops;
        sigemptyset(&stops);
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            sigaddset(&stops, number);
        }
        pthread_sigmask(SIG_BLOCK, &stops, &before_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

std::FILE* open_file(const fs::path& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

void seek(std::FILE* file, std::uint64_t offset, int from) {
    require(fseeko(file, static_cast<off_t>(offset), from) == 0);
}

std::int64_t position_in(std::FILE* file) {
    return ftello(file);
}

void wait_for_disk(std::FILE* file) {
    require(fsync(fileno(file)) == 0 || errno == EINVAL); // of a file system that cannot wait
}

#endif

/// Null where the system or the file system has no files without a name.
std::FILE* open_unnamed([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    constexpr mode_t as_umask_allows = 0666;
    const int descriptor =
        open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, as_umask_allows);
    return descriptor < 0 ? nullptr : fdopen(descriptor, "w+b");
#else
    return nullptr;
#endif
}

} // namespace

Draft::Draft(const fs::path& folder) : file_(open_unnamed(folder)) {
    if (!file_) {
        [[maybe_unused]] const HeldSignals held;
        const fs::path name = passing_name(folder);
        file_.reset(open_file(name, "w+bx"));
        require(file_ != nullptr);
        if (std::error_code still_open; !fs::remove(name, still_open)) {
            name_ = name;
        }
    }
}

Draft::~Draft() {
    file_.reset();
    if (std::error_code ignored; !name_.empty()) {
        fs::remove(name_, ignored);
    }
}

void Draft::append(std::span<const std::byte> bytes) {
    overwrite(size(), bytes);
}

void Draft::overwrite(std::uint64_t offset, std::span<const std::byte> bytes) {
    seek(file_.get(), offset, SEEK_SET);
    require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
    require(std::fflush(file_.get()) == 0);
}

std::uint64_t Draft::size() {
    seek(file_.get(), 0, SEEK_END);
    return static_cast<std::uint64_t>(position_in(file_.get()));
}

fs::path Draft::handle() {
#if defined(_WIN32)
    return name_;
#elif defined(__linux__)
    return fmt::format("/proc/self/fd/{}", fileno(file_.get()));
#else
    return fmt::format("/dev/fd/{}", fileno(file_.get()));
#endif
}

/// False if the name is taken, or if the draft is of a kind that can only be copied.
bool Draft::link_as([[maybe_unused]] const fs::path& name) {
#ifdef O_TMPFILE
    return linkat(AT_FDCWD, handle().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
#else
    return false;
#endif
}

Draft::File Draft::copy_as(const fs::path& name, const char* mode) {
    File copy(open_file(name, mode));
    require(copy != nullptr);
    seek(file_.get(), 0, SEEK_SET);
    std::vector<std::byte> block(copy_block_bytes);
    for (std::size_t count = block.size(); count == block.size();) {
        count = std::fread(block.data(), 1, block.size(), file_.get());
        require(std::ferror(file_.get()) == 0 && std::fwrite(block.data(), 1, count, copy.get()) == count);
    }
    require(std::fflush(copy.get()) == 0);
    return copy;
}

void Draft::place(const fs::path& target) {
    wait_for_disk(file_.get()); // or the name could get there first, and a power cut leave it empty
    if (link_as(target)) {
        return;
    }
    // Only a rename replaces a file in one step.
    [[maybe_unused]] const HeldSignals held;
    const fs::path name = passing_name(target.parent_path());
    std::error_code ignored;
    try {
        if (!link_as(name)) {
            wait_for_disk(copy_as(name, "wbx").get());
        }
        if (const fs::file_status old = fs::status(target, ignored); fs::exists(old)) {
            fs::permissions(name, old.permissions(), ignored);
        }
        fs::rename(name, target);
    } catch (...) {
        fs::remove(name, ignored);
        throw;
    }
}

void Draft::place_hastily(const fs::path& target) {
    std::error_code ignored;
    fs::remove(target, ignored);
    if (!link_as(target) && !fs::exists(target, ignored)) { // another writer may have been quicker
        copy_as(target, "wb");
    }
}

void Draft::pour_into(const fs::path& stream) {
    copy_as(stream, "ab");
}

} // namespace tarn
