// The one way by which a result reaches the disk, and the rule for what it may replace: docs/outputs.md.
#pragma once

#include "core/draft.hpp"
#include "io/exports/marks.hpp"

#include <tarn/replace.hpp>
#include <tarn/result.hpp>

#include <functional>

namespace tarn::io {

struct Output {
    std::filesystem::path path{};
    Replace replace = Replace::own;
    OutputKind kind = OutputKind::result;
};

/// The file at the end of the path's links, which need not be there yet. Empty for a pipe, a device or an
/// open descriptor such as /dev/stdout: those are written into, and nothing is replaced.
std::filesystem::path file_behind(const std::filesystem::path& path);

/// Why the output would be refused, so that a caller can find out before the work. Every writer asks again.
Result<void> check_output(const Output& output);

/// An output while it is written. Its calls may throw, as a `Draft`'s do.
class OutputDraft : public Draft {
public:
    OutputDraft(const std::filesystem::path& folder, OutputKind kind) : Draft(folder), kind_(kind) {}

    using Draft::append;
    void append(std::string_view text) { append(std::as_bytes(std::span(text))); }

    /// The caller must append it next, and then `rest`, as `mark_for` says.
    std::string take_mark(std::string_view rest = {});
    [[nodiscard]] bool marked() const { return marked_; }

private:
    OutputKind kind_;
    bool marked_ = false;
};

/// Replaces the file whole with what `fill` writes, or leaves it as it was. If `fill` takes no mark, the file
/// gets a sidecar.
Result<void> write_output(const Output& output, const std::function<Result<void>(OutputDraft&)>& fill);

/// For a world, or a format with no room for a mark.
Result<void> write_output(const Output& output, std::span<const std::byte> bytes);

/// Writes `before`, the mark and `after`, and returns the mark. One of the two must be short.
Result<std::string> write_marked(const Output& output, std::string_view before, std::string_view after);

} // namespace tarn::io
