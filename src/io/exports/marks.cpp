#include "io/exports/marks.hpp"

#include "io/gdal.hpp"

#include <tarn/world.hpp>

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr std::array marked_kinds{OutputKind::result, OutputKind::terrain, OutputKind::scene};
constexpr std::size_t hash_digits = 16;
constexpr std::uint64_t searched_bytes = 256; // at each end of a file
constexpr std::uint64_t block_bytes = std::uint64_t{1} << 20U;
constexpr std::uint64_t png_end_bytes = 16; // the CRC of the mark's chunk, and IEND

std::string_view prefix_of(OutputKind kind) {
    return kind == OutputKind::terrain ? "tarn-terrain-"
           : kind == OutputKind::scene ? "tarn-scene-"
                                       : "tarn-result-";
}

/// What cannot be read is left out, and so fails every comparison.
class Contents {
public:
    explicit Contents(const fs::path& path) : file_(path, std::ios::binary | std::ios::ate) {
        size_ = static_cast<std::uint64_t>(std::max<std::streamoff>(file_.tellg(), 0));
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    std::string read(std::uint64_t offset, std::uint64_t most) {
        std::string bytes(most, '\0');
        file_.clear();
        file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
        bytes.resize(static_cast<std::size_t>(file_.gcount()));
        return bytes;
    }

private:
    std::ifstream file_;
    std::uint64_t size_ = 0;
};

class MarkMaker {
public:
    MarkMaker() {
        if (!state_) {
            throw std::bad_alloc();
        }
        XXH3_64bits_reset(state_.get());
    }

    MarkMaker& add(std::string_view bytes) {
        XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
        return *this;
    }

    MarkMaker& add(Contents& file, std::uint64_t from, std::uint64_t to) {
        for (; from < to; from += block_bytes) {
            add(file.read(from, std::min(block_bytes, to - from)));
        }
        return *this;
    }

    [[nodiscard]] std::string mark(OutputKind kind) const {
        return fmt::format("{}{:016x}", prefix_of(kind), XXH3_64bits_digest(state_.get()));
    }

private:
    Owned<XXH3_state_t*, XXH3_freeState> state_{XXH3_createState()};
};

struct Found {
    OutputKind kind;
    std::uint64_t offset;
    std::string mark;
};

/// All that looks like a mark in the searched bytes from `offset` on.
std::vector<Found> marks_in(Contents& file, std::uint64_t offset) {
    const std::string bytes = file.read(offset, searched_bytes);
    std::vector<Found> found;
    for (const OutputKind kind : marked_kinds) {
        for (std::size_t at = 0; (at = bytes.find(prefix_of(kind), at)) != std::string::npos; ++at) {
            found.push_back({kind, offset + at, bytes.substr(at, mark_length(kind))});
        }
    }
    return found;
}

/// The magic is text, so the version that follows it is asked for too: a small u64.
bool is_world(Contents& file) {
    constexpr std::size_t high_bytes = 6;
    const std::string_view magic(world_file_magic.data(), world_file_magic.size());
    return file.read(0, magic.size()) == magic && file.read(magic.size() + sizeof(std::uint64_t) - high_bytes,
                                                            high_bytes) == std::string(high_bytes, '\0');
}

bool holds_its_mark(Contents& file, const Found& found) {
    const std::uint64_t after = found.offset + found.mark.size();
    const bool ends_png = file.size() == after + png_end_bytes && file.read(1, 3) == "PNG";
    return MarkMaker()
               .add(file, 0, found.offset)
               .add(file, after, ends_png ? after : file.size())
               .mark(found.kind) == found.mark;
}

std::optional<Found> mark_in_sidecar(const fs::path& sidecar) {
    if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(sidecar, ignored))) {
        return std::nullopt;
    }
    Contents text(sidecar);
    const std::vector<Found> found = marks_in(text, 0);
    return found.size() == 1 && text.size() == mark_length(found.front().kind) ? std::optional(found.front())
                                                                               : std::nullopt;
}

} // namespace

std::size_t mark_length(OutputKind kind) {
    return prefix_of(kind).size() + hash_digits;
}

std::string mark_for(OutputKind kind, const fs::path& start, std::string_view rest) {
    Contents file(start);
    return MarkMaker().add(file, 0, file.size()).add(rest).mark(kind);
}

fs::path sidecar_of(const fs::path& file) {
    return file.parent_path() / ((fs::path(".") += file.filename()) += ".tarn-mark");
}

bool is_sidecar(const fs::path& file) {
    return mark_in_sidecar(file).has_value();
}

Provenance provenance_of(const fs::path& file) {
    Contents contents(file);
    if (is_world(contents)) {
        return {OutputKind::world};
    }
    Provenance provenance;
    for (const std::uint64_t offset :
         {std::uint64_t{0}, contents.size() - std::min(contents.size(), searched_bytes)}) {
        for (const Found& found : marks_in(contents, offset)) {
            if (holds_its_mark(contents, found)) {
                return {found.kind};
            }
            provenance.void_mark = true;
        }
    }
    if (const std::optional<Found> beside = mark_in_sidecar(sidecar_of(file))) {
        if (mark_for(beside->kind, file) == beside->mark) {
            return {beside->kind};
        }
        provenance.void_mark = true;
    }
    return provenance;
}

} // namespace tarn::io
