// The state of the editor apart from its window: the document, its bake, the view and the selection.
#pragma once

#include "editor/baker.hpp"
#include "editor/edits.hpp"
#include "editor/flood.hpp"
#include "editor/group_edits.hpp"
#include "editor/line_edits.hpp"
#include "editor/navigator.hpp"
#include "io/exports/outputs.hpp"

#include <tarn/export.hpp>

#include <future>

namespace tarn::editor {

enum class Dialog : std::uint8_t {
    none,
    recover,
    conflict,
    unsaved, // before `Session::after_saving`
    open,
    save_as,
    import_map,
    export_layer,
    choose_mesh,
    help,
};

struct Notice {
    std::string text{};
    bool trouble = false;
    double age_s = 0;
};

struct ViewOptions {
    bool guides = true;
    bool flow_arrows = false;
    bool playing = false;
    std::string debug_view{};
    bool snaps = false;
    double grid_m = 1;
    double tide_m = 0; // at which the sea is shown; it is no part of the scene
};

/// A scene, or else a terrain for a new scene in the current folder.
Result<Document> open_any(const TerrainFile& file, const Tasks& tasks);

/// With its file's name in place of the whole path.
std::string brief(Error error);

class Session {
public:
    Session(Document opened, Services services);

    /// Takes in what other threads and programs have done. True if there is something new to show.
    bool update(double seconds);

    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    [[nodiscard]] Lens lens() const { return {navigator.camera(), viewport}; }
    [[nodiscard]] bool submerged() const;

    /// The lowest level of a lake or a river. Until it is baked, the ground at its last point.
    [[nodiscard]] double baked_level_m(Item item) const;

    /// What is going on in the background, or nothing.
    [[nodiscard]] std::string activity() const;

    void say(std::string text);
    void log(const std::string& line) const;

    /// Shows the error, if it is one.
    bool check(const Result<void>& outcome);

    bool apply(const std::string& label, const Edit& edit);
    bool preview(const Edit& edit);
    bool commit(const std::string& label);
    void undo();
    void redo();

    void select(std::optional<Item> item, std::optional<Knot> point = {});
    void select_newest(Kind kind) { select(Item{kind, count_of(scene(), kind) - 1}); }
    void select_all(std::span<const Item> items);
    void toggle_selected(Item item);

    /// `selected` is its last.
    [[nodiscard]] std::vector<Item> selection() const;
    void delete_selection();
    void duplicate_selection();
    void split_selection();
    void join_selection();

    void look_at(Xz place, double radius_m);
    void focus();
    void overview();
    void dive();

    void show(Dialog next);
    bool save();
    bool save_as(const std::filesystem::path& path, Replace replace = Replace::own);
    void open(const std::filesystem::path& path);
    void import(const std::filesystem::path& path, bool rivers, bool lakes, const std::string& where);

    /// A layer, or else the world file. It is written in its turn, once edits and bake have come to rest.
    void export_to(const std::filesystem::path& path, std::optional<Layer> layer,
                   Replace replace = Replace::own);

    /// Whether saving or exporting there would replace a file that only `Replace::anything` may.
    [[nodiscard]] bool saving_needs_consent(const std::filesystem::path& path) const;
    [[nodiscard]] static bool export_needs_consent(const std::filesystem::path& path,
                                                   std::optional<Layer> layer);

    /// Runs `action` at once if all is saved, and otherwise asks first.
    void after_saving(std::function<void()> action);
    void answer_unsaved(bool keep);
    void quit();

    /// Null until it is ready. The first call starts to work it out.
    io::Watershed* watershed();

    Document document;
    Baker baker;
    BakeStatus bake;
    Land land;
    Flood flood;
    Navigator navigator;
    Rectangle viewport{{}, {800, 600}};
    double scale = 1; // pixels for each unit of the interface
    ViewOptions view;
    std::optional<Item> selected;
    std::optional<Knot> knot; // of the selected item
    Dialog dialog = Dialog::none;
    Notice notice;
    bool finished = false;

private:
    struct Export {
        io::Output output;
        std::optional<Layer> layer;
    };

    void begin();
    bool show_tide();
    bool run_flood(double seconds);
    void watch_disk();
    bool collect_jobs();
    [[nodiscard]] Result<void> check_wanted(const Export& wanted) const;
    void start_export();

    Services services_;
    std::vector<Item> also_selected_;
    double since_check_s_ = 0;
    bool placed_ = false; // the camera, for this document
    std::function<void()> waiting_action_;
    std::optional<Camera> before_dive_;
    std::vector<Export> wanted_exports_;
    std::shared_ptr<const Terrain> routed_terrain_;
    std::optional<io::Watershed> watershed_;
    std::future<io::Watershed> routing_;
    std::future<Result<Document>> opening_;
    std::future<Result<std::string>> exporting_;
};

} // namespace tarn::editor
