#include "editor/document.hpp"

#include "core/try.hpp"
#include "io/exports/outputs.hpp"
#include "io/files.hpp"
#include "io/scene/keys.hpp"
#include "io/scene/terrain.hpp"

#include <tarn/environment_io.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view little_endian_mark = "\xFF\xFE";
constexpr std::string_view big_endian_mark = "\xFE\xFF";
constexpr std::string_view not_text = "a scene is UTF-8 text";
constexpr std::size_t most_history_bytes = std::size_t{512} << 20U;

std::string mark_of(std::string_view bytes) {
    for (const std::string_view mark : {utf8_mark, little_endian_mark, big_endian_mark}) {
        if (bytes.starts_with(mark)) {
            return std::string(mark);
        }
    }
    return "";
}

std::string encoded(const std::string& text, const std::string& mark) {
    if (mark.empty() || mark == utf8_mark) {
        return mark + text;
    }
    std::string bytes = mark;
    for (const char16_t unit : io::path_from_utf8(text).u16string()) { // a path converts without a locale
        const auto high = static_cast<char>(unit / 256);
        const auto low = static_cast<char>(unit % 256);
        bytes += mark == big_endian_mark ? std::string{high, low} : std::string{low, high};
    }
    return bytes;
}

Result<void> write_text(const fs::path& path, const std::string& bytes) {
    return write_file(path, std::as_bytes(std::span(bytes)));
}

/// Where the text names files.
std::vector<std::string> paths_in(const SceneText& text) {
    std::vector<std::string> paths;
    const auto add = [&](const std::string& path) {
        const std::size_t listed = text.count(path);
        for (std::size_t index = 0; text.get(path) && index < std::max<std::size_t>(listed, 1); ++index) {
            paths.push_back(listed > 0 ? fmt::format("{}[{}]", path, index) : path);
        }
    };
    for (const keys::AnyTable* table : keys::tables()) {
        for (const keys::Key& key : table->keys) {
            if (key.type.form != keys::Form::path && key.type.form != keys::Form::paths) {
                continue;
            }
            if (table->heading == keys::Heading::single) {
                add(fmt::format("{}.{}", table->name, key.name));
                continue;
            }
            for (std::size_t index = 0; index < text.count(table->name); ++index) {
                add(fmt::format("{}[{}].{}", table->name, index, key.name));
            }
        }
    }
    return paths;
}

/// The text for a scene in `to` that names the same files as this one in `from`.
std::string moved(std::string original, const fs::path& from, const fs::path& to) {
    SceneText text(std::move(original));
    for (const std::string& key : paths_in(text)) {
        const auto table = io::SceneTable::parse("file = " + text.get(key).value_or("''"), "");
        const std::optional<std::string> given = table ? table->text("file") : std::nullopt;
        if (const fs::path file = given ? io::path_of(*table, "", "file", *given) : "";
            given && file.is_relative()) {
            text.set(key, path_text(from / file, to));
        }
    }
    return text.text();
}

fs::file_time_type time_of(const fs::path& path) {
    std::error_code ignored;
    return fs::last_write_time(path, ignored);
}

fs::path whole_path(const fs::path& path) {
    std::error_code failure;
    fs::path whole = fs::absolute(path, failure);
    return failure ? path : whole;
}

} // namespace

std::string path_text(const fs::path& file, const fs::path& folder) {
    std::error_code failure;
    const fs::path way = fs::proximate(whole_path(file).parent_path(), whole_path(folder), failure);
    return io::quoted_text(io::utf8((failure ? whole_path(file) : way / file.filename()).lexically_normal()));
}

fs::path unused_path(const fs::path& folder, const std::string& name, std::string_view ending) {
    std::error_code ignored;
    fs::path path = folder / io::path_from_utf8(name + std::string(ending));
    for (int number = 2; fs::exists(path, ignored); ++number) {
        path = folder / io::path_from_utf8(fmt::format("{}-{}{}", name, number, ending));
    }
    return path;
}

Result<Document> Document::open(const fs::path& path, const Tasks& tasks) {
    Document document;
    document.path_ = whole_path(path);
    TARN_TRY(io::local_file(path));
    TARN_ASSIGN(const std::string bytes, io::read_bytes(path));
    TARN_ASSIGN(std::string text, io::decode_text(bytes, path, not_text));
    document.byte_order_mark_ = mark_of(bytes);
    document.known_bytes_ = document.seen_bytes_ = bytes;
    TARN_TRY(document.start(std::move(text), tasks));
    return document;
}

Result<Document> Document::create(std::string text, const fs::path& folder, const std::string& name,
                                  const Tasks& tasks) {
    Document document;
    document.path_ = unused_path(whole_path(folder), name, ".toml");
    TARN_TRY(document.start(std::move(text), tasks));
    return document;
}

Result<Document> Document::create(const TerrainFile& terrain, const fs::path& folder, const Tasks& tasks) {
    SceneText text(fmt::format("# Metres: x east, y up, z south.\nversion = {}\n", keys::scene_version));
    text.set("terrain.file", path_text(terrain.path, folder));
    for (const auto& [key, value] : io::entries_of(keys::terrain(), terrain)) {
        text.set("terrain." + key, value);
    }
    auto document = create(text.text(), folder, io::terrain_name(terrain.path), tasks);
    if (!document) {
        return Error{document.error().message}; // the scene that the error points into is not the user's
    }
    // Rivers across a wide land are long, and coarser cells keep their bake short.
    const Xz size_m = document->scene().terrain.size_m();
    if (const double side_m = std::max(size_m.x, size_m.z); side_m > 10'000) {
        text.set("bake.cell_m", side_m > 50'000 ? "4" : "2");
        TARN_TRY(document->start(text.text(), tasks));
    }
    return document;
}

Result<void> Document::start(std::string text, const Tasks& tasks) {
    TARN_ASSIGN(shown_, read(std::move(text), tasks));
    committed_ = shown_;
    saved_text_ = shown_->text;
    terrain_time_ = time_of(scene().terrain_file);
    const Result<std::string> left = io::read_bytes(autosave_path());
    recoverable_ = left && *left != saved_text_ ? std::optional(*left) : std::nullopt;
    return {};
}

Result<std::shared_ptr<const Version>> Document::read(std::string text, const Tasks& tasks) {
    Version version{std::move(text)};
    TARN_ASSIGN(version.scene, io::parse_scene_again(version.text, path_, memo_, tasks, version.warnings));
    if (!shown_ || version.scene.environment_json != scene().environment_json) {
        TARN_TRY(scene_environment(version.scene));
    }
    version.terrain = memo_.terrain;
    return std::make_shared<const Version>(std::move(version));
}

Result<void> Document::change(const Version& from, const Edit& edit) {
    SceneText text(from.text);
    TARN_TRY(edit(text, from.scene));
    if (text.text() != shown_->text) {
        TARN_ASSIGN(shown_, read(text.text()));
    }
    return {};
}

Result<void> Document::preview(const Edit& edit) {
    return change(*committed_, edit);
}

Result<void> Document::amend(const Edit& edit) {
    return change(*shown_, edit);
}

bool Document::commit(std::string label) {
    const std::shared_ptr<const Version> before = std::exchange(committed_, shown_);
    if (before->text == shown_->text) {
        return false;
    }
    undone_.clear();
    done_.push_back({std::move(label), before->text});
    if (done_.size() > 1 && done_.size() * before->text.size() > most_history_bytes) {
        done_.erase(done_.begin());
    }
    autosave();
    return true;
}

Result<void> Document::apply(std::string label, const Edit& edit) {
    TARN_TRY(preview(edit));
    commit(std::move(label));
    return {};
}

std::string Document::undo_label() const {
    return done_.empty() ? "" : done_.back().label;
}

std::string Document::redo_label() const {
    return undone_.empty() ? "" : undone_.back().label;
}

Result<void> Document::travel(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) {
        return {};
    }
    TARN_ASSIGN(shown_, read(from.back().text));
    to.push_back({std::move(from.back().label), std::exchange(committed_, shown_)->text});
    from.pop_back();
    autosave();
    return {};
}

Result<void> Document::undo() {
    return travel(done_, undone_);
}

Result<void> Document::redo() {
    return travel(undone_, done_);
}

Result<void> Document::write(const fs::path& path, const std::string& text) {
    const std::string bytes = encoded(text, byte_order_mark_);
    TARN_TRY(write_text(path, bytes));
    known_bytes_ = seen_bytes_ = bytes;
    saved_text_ = text;
    disk_error_.reset();
    discard_autosave(); // only now is there a newer copy
    return {};
}

Result<fs::path> Document::save() {
    fs::path kept;
    if (std::error_code ignored; fs::is_regular_file(path_, ignored)) {
        TARN_ASSIGN(const std::string found, io::read_bytes(path_));
        if (found != known_bytes_) {
            kept = unused_path(path_.parent_path(), io::utf8(path_.stem()) + ".replaced", ".toml");
            TARN_TRY(write_text(kept, found));
        }
    }
    TARN_TRY(write(path_, committed_->text));
    return kept;
}

bool Document::is_at(const fs::path& path) const {
    std::error_code ignored;
    return fs::equivalent(path, path_, ignored);
}

Result<void> Document::save_as(const fs::path& path, Replace replace) {
    TARN_TRY(check_not_read(path, scene()));
    TARN_TRY(io::check_output({path, replace, io::OutputKind::scene}));
    const fs::path target = whole_path(path);
    std::error_code ignored;
    const fs::path from = path_.parent_path();
    const bool same_folder = fs::equivalent(from, target.parent_path(), ignored);
    const auto move = [&](const std::string& text) {
        return same_folder ? text : moved(text, from, target.parent_path());
    };
    TARN_TRY(write(target, move(committed_->text)));
    path_ = target;
    for (std::vector<Step>* steps : {&done_, &undone_}) {
        for (Step& step : *steps) {
            step.text = move(step.text);
        }
    }
    TARN_ASSIGN(shown_, read(saved_text_));
    committed_ = shown_;
    return {};
}

DiskChange Document::check_disk() {
    if (previewing()) {
        return DiskChange::none; // it can wait for the end of a drag
    }
    const Result<std::string> bytes = io::read_bytes(path_);
    const bool scene_changed = bytes && *bytes != seen_bytes_;
    const fs::file_time_type terrain_time = time_of(scene().terrain_file);
    if (!scene_changed && terrain_time == std::exchange(terrain_time_, terrain_time)) {
        return DiskChange::none;
    }
    disk_error_.reset();
    if (scene_changed) {
        seen_bytes_ = *bytes;
        if (seen_bytes_ == known_bytes_) {
            return DiskChange::none;
        }
    }
    const Result<std::string> text = scene_changed ? io::decode_text(*bytes, path_, not_text) : shown_->text;
    const auto version = text ? read(*text) : text.error();
    if (!version) {
        disk_error_ = version.error();
        return DiskChange::broken;
    }
    if (!scene_changed) {
        shown_ = committed_ = *version;
        return DiskChange::reloaded;
    }
    return modified() || !reload() ? DiskChange::conflict : DiskChange::reloaded;
}

Result<void> Document::reload() {
    TARN_ASSIGN(const std::string bytes, io::read_bytes(path_));
    TARN_ASSIGN(std::string text, io::decode_text(bytes, path_, not_text));
    TARN_ASSIGN(shown_, read(std::move(text)));
    known_bytes_ = seen_bytes_ = bytes;
    byte_order_mark_ = mark_of(bytes);
    saved_text_ = shown_->text;
    terrain_time_ = time_of(scene().terrain_file);
    disk_error_.reset();
    commit("Reload");
    return {};
}

fs::path Document::autosave_path() const {
    return fs::path(path_) += ".autosave";
}

void Document::autosave() {
    autosave_error_.reset();
    if (!modified()) {
        discard_autosave();
    } else if (const Result<void> written = write_text(autosave_path(), shown_->text); !written) {
        autosave_error_ = written.error();
    }
}

Result<void> Document::recover() {
    TARN_ASSIGN(shown_, read(recoverable_.value_or(committed_->text)));
    recoverable_.reset();
    commit("Recover");
    return {};
}

void Document::discard_autosave() {
    std::error_code ignored;
    fs::remove(autosave_path(), ignored);
    recoverable_.reset();
}

} // namespace tarn::editor
