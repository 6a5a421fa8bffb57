// A scene file while it is edited: its text, its history, and the way to and from the disk.
#pragma once

#include "editor/scene_text.hpp"
#include "io/scene/memo.hpp"

#include <tarn/io.hpp>
#include <tarn/replace.hpp>

#include <functional>

namespace tarn::editor {

/// Changes the text, given the scene that it describes.
using Edit = std::function<Result<void>(SceneText& text, const Scene& scene)>;

/// A text, and what it was read as.
struct Version {
    std::string text{};
    Scene scene{}; // its terrain is paged from the next
    std::shared_ptr<const Terrain> terrain{};
    std::vector<std::string> warnings{};
};

enum class DiskChange : std::uint8_t {
    none,
    reloaded,
    broken,   // `Document::disk_error` says how
    conflict, // there are unsaved edits, so it waits for `reload`
};

/// Its version is always valid: a call that fails changes nothing.
class Document {
public:
    static Result<Document> open(const std::filesystem::path& path, const Tasks& tasks = {});

    /// A scene that has no file yet. It will be saved as `name`.toml in `folder`, or with a number if that is
    /// taken.
    static Result<Document> create(std::string text, const std::filesystem::path& folder,
                                   const std::string& name, const Tasks& tasks = {});

    /// Likewise, for a scene that only names a terrain, and after that terrain.
    static Result<Document> create(const TerrainFile& terrain, const std::filesystem::path& folder,
                                   const Tasks& tasks = {});

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::shared_ptr<const Version>& version() const { return shown_; }
    [[nodiscard]] const Scene& scene() const { return shown_->scene; }
    [[nodiscard]] const Scene& committed_scene() const { return committed_->scene; }
    [[nodiscard]] bool modified() const { return shown_->text != saved_text_; }
    [[nodiscard]] bool previewing() const { return shown_ != committed_; }
    [[nodiscard]] bool has_file() const { return known_bytes_.has_value(); }

    /// Shows the last committed version with this edit, in place of any earlier preview.
    Result<void> preview(const Edit& edit);

    /// Adds an edit to the preview.
    Result<void> amend(const Edit& edit);

    /// Makes the preview one step of the history, and autosaves. False if it changed nothing.
    bool commit(std::string label);
    void abandon() { shown_ = committed_; }
    Result<void> apply(std::string label, const Edit& edit);

    /// Each is empty where there is no such step.
    [[nodiscard]] std::string undo_label() const;
    [[nodiscard]] std::string redo_label() const;
    Result<void> undo();
    Result<void> redo();

    /// If it replaces bytes that the editor has not loaded, it first keeps those in a file, which it names.
    Result<std::filesystem::path> save();

    /// Relative paths, those of the history too, are changed to lead to the same files.
    Result<void> save_as(const std::filesystem::path& path, Replace replace = Replace::own);

    /// Whether `path` is this scene's file, under any name.
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const;

    /// Reports each change of the file once, and follows one of the terrain.
    DiskChange check_disk();
    [[nodiscard]] const std::optional<Error>& disk_error() const { return disk_error_; }

    /// A step of the history, like `recover`.
    Result<void> reload();

    [[nodiscard]] std::filesystem::path autosave_path() const;
    [[nodiscard]] const std::optional<Error>& autosave_error() const { return autosave_error_; }

    /// Whether an earlier run left edits behind. Answer with one of the next two before any edit.
    [[nodiscard]] bool can_recover() const { return recoverable_.has_value(); }
    Result<void> recover();
    void discard_autosave();

private:
    struct Step {
        std::string label;
        std::string text; // on the far side of the step
    };

    Document() = default;
    Result<void> start(std::string text, const Tasks& tasks);
    Result<std::shared_ptr<const Version>> read(std::string text, const Tasks& tasks = {});
    Result<void> change(const Version& from, const Edit& edit);
    Result<void> travel(std::vector<Step>& from, std::vector<Step>& to);
    Result<void> write(const std::filesystem::path& path, const std::string& text);
    void autosave();

    std::filesystem::path path_;
    io::SceneMemo memo_;
    std::shared_ptr<const Version> committed_, shown_;
    std::vector<Step> undone_, done_;
    std::string saved_text_;
    std::string byte_order_mark_;
    std::optional<std::string> known_bytes_; // as last loaded or saved
    std::optional<std::string> seen_bytes_;  // as last found on the disk
    std::filesystem::file_time_type terrain_time_;
    std::optional<std::string> recoverable_;
    std::optional<Error> disk_error_, autosave_error_;
};

/// `file` as a scene in `folder` names it, in TOML.
std::string path_text(const std::filesystem::path& file, const std::filesystem::path& folder);

/// `name` and `ending` in `folder`, with a number between them if that file is there.
std::filesystem::path unused_path(const std::filesystem::path& folder, const std::string& name,
                                  std::string_view ending);

} // namespace tarn::editor
