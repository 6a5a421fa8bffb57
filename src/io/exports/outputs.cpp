#include "io/exports/outputs.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

#include <system_error>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40; // as Linux follows

Error unwritable(const fs::path& path, std::string_view reason) {
    return {fmt::format("cannot be written: {}", reason), utf8(path)};
}

/// Runs `work`, and turns a draft's failure into an error about `path`.
Result<void> writing(const fs::path& path, const std::function<Result<void>()>& work) {
    return without_exceptions(path, [&]() -> Result<void> {
        try {
            return work();
        } catch (const std::system_error& failure) {
            return unwritable(path, failure.code().message());
        }
    });
}

/// Why `file`, which is there, is not the output's to replace. Empty if it is.
std::string_view reason_to_keep(const fs::path& file, OutputKind kind) {
    if (fs::file_size(file) == 0) {
        return {}; // as mktemp leaves it: there is nothing to lose
    }
    const Provenance old = provenance_of(file);
    if (!old.kind) {
        return old.void_mark ? "has been changed since Tarn wrote it"
                             : "is there already, and has no mark to show that Tarn wrote it";
    }
    if (old.kind == kind || (old.kind == OutputKind::result && kind == OutputKind::terrain)) {
        return {};
    }
    switch (*old.kind) {
    case OutputKind::terrain:
        return "is a whole terrain, which a scene or a world may have come from";
    case OutputKind::scene:
        return "is a scene";
    case OutputKind::world:
        return "is a world file";
    default:
        return "is an output of another kind";
    }
}

Result<void> check_replacement(const Output& output, const fs::path& file) {
    if (output.replace == Replace::anything) {
        return {};
    }
    const auto refusal = [](const fs::path& kept, std::string_view reason) {
        return Error{fmt::format("{}; name another file to write, or replace it with --force", reason),
                     utf8(kept)};
    };
    std::error_code ignored;
    if (fs::is_block_file(output.path, ignored)) {
        return refusal(output.path, "is a disk");
    }
    if (file.empty()) {
        return {};
    }
    if (const std::string_view reason = fs::exists(file) ? reason_to_keep(file, output.kind) : "";
        !reason.empty()) {
        return refusal(output.path, reason);
    }
    if (const fs::path sidecar = sidecar_of(file);
        fs::exists(fs::symlink_status(sidecar, ignored)) && !is_sidecar(sidecar)) {
        return refusal(sidecar, "is where the output's mark goes, and holds something else");
    }
    return {};
}

Result<void> check_place(const fs::path& path, const fs::path& file) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored) || !path.has_filename()) {
        return unwritable(path, "it is a folder; name a file in it");
    }
    if (file.has_parent_path() && !fs::is_directory(file.parent_path(), ignored)) {
        return unwritable(path,
                          fmt::format("there is no folder {}; create it first", utf8(file.parent_path())));
    }
    if (fs::is_symlink(file, ignored)) {
        return unwritable(path, "its links go round in a circle");
    }
    return {};
}

fs::path folder_for(const fs::path& file) {
    return file.empty() ? fs::temp_directory_path() : file.parent_path();
}

void deliver(Draft& draft, const fs::path& path, const fs::path& file) {
    file.empty() ? draft.pour_into(path) : draft.place(file);
}

/// The output is in place by now. Without its sidecar it is only kept safer than it need be.
void leave_sidecar(const fs::path& file, const std::string& mark) {
    [[maybe_unused]] const Result<void> left = writing(file, [&]() -> Result<void> {
        Draft draft(file.parent_path());
        draft.append(std::as_bytes(std::span(mark)));
        draft.place(sidecar_of(file));
        return {};
    });
}

} // namespace

fs::path file_behind(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_other(path, ignored)) {
        return {};
    }
    fs::path file = path;
    for (int links = 0; links < most_links; ++links) {
        if (fs::equivalent(file.parent_path(), "/dev/fd", ignored)) {
            return {};
        }
        if (!fs::is_symlink(file, ignored)) {
            break;
        }
        file = file.parent_path() / fs::read_symlink(file, ignored);
    }
    return file;
}

Result<void> check_output(const Output& output) {
    return writing(output.path, [&]() -> Result<void> {
        const fs::path file = file_behind(output.path);
        TARN_TRY(check_place(output.path, file));
        const Draft trial(folder_for(file)); // the folder may be read-only
        return check_replacement(output, file);
    });
}

std::string OutputDraft::take_mark(std::string_view rest) {
    marked_ = true;
    return mark_for(kind_, handle(), rest);
}

Result<void> write_output(const Output& output, const std::function<Result<void>(OutputDraft&)>& fill) {
    return writing(output.path, [&]() -> Result<void> {
        const fs::path file = file_behind(output.path);
        TARN_TRY(check_place(output.path, file));
        OutputDraft draft(folder_for(file), output.kind);
        TARN_TRY(fill(draft));
        const bool needs_sidecar = !file.empty() && !draft.marked() && output.kind != OutputKind::world;
        const std::string mark = needs_sidecar ? draft.take_mark() : "";
        TARN_TRY(check_replacement(output, file)); // as late as can be, since filling may take minutes
        deliver(draft, output.path, file);
        if (needs_sidecar) {
            leave_sidecar(file, mark);
        }
        return {};
    });
}

Result<void> write_output(const Output& output, std::span<const std::byte> bytes) {
    return write_output(output, [&](OutputDraft& draft) -> Result<void> {
        draft.append(bytes);
        return {};
    });
}

Result<std::string> write_marked(const Output& output, std::string_view before, std::string_view after) {
    std::string mark;
    TARN_TRY(write_output(output, [&](OutputDraft& draft) -> Result<void> {
        draft.append(before);
        mark = draft.take_mark(after);
        draft.append(mark);
        draft.append(after);
        return {};
    }));
    return mark;
}

} // namespace tarn::io

namespace tarn {

Result<void> write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
    return io::writing(path, [&]() -> Result<void> {
        const std::filesystem::path file = io::file_behind(path);
        TARN_TRY(io::check_place(path, file));
        Draft draft(io::folder_for(file));
        draft.append(bytes);
        io::deliver(draft, path, file);
        return {};
    });
}

} // namespace tarn
