#include "editor/session.hpp"

#include "core/try.hpp"
#include "io/exports/export_output.hpp"
#include "io/files.hpp"
#include "io/scene/terrain.hpp"
#include "world/state.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {
namespace {

namespace fs = std::filesystem;

constexpr double disk_check_s = 0.4;
constexpr double notice_s = 7;

template <class Value>
bool is_ready(const std::future<Value>& job) {
    return job.valid() && job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::string file_name(const fs::path& path) {
    return io::utf8(path.filename());
}

/// Of a layer, or else of the world file.
io::Output output_of(const fs::path& path, std::optional<Layer> layer, Replace replace) {
    return layer ? io::output_of({.layer = *layer, .path = path, .replace = replace}, true)
                 : io::Output{path, replace, io::OutputKind::world};
}

bool needs_consent(const io::Output& output) {
    return !io::check_output(output) && io::check_output({output.path, Replace::anything});
}

/// Half way down in water that is deep, and near `around`.
std::optional<glm::dvec3> deep_water(const Land& land, Xz around, double reach_m) {
    constexpr int tries = 4000;
    std::optional<glm::dvec3> best;
    double best_score = 0;
    for (int index = 0; index < tries; ++index) {
        const double radius_m = reach_m * std::pow(1.0 * index / tries, 2);
        const Xz place = on_spiral(around, index, radius_m);
        const SurfaceSample water = land.water_at(place);
        const double depth_m = std::min(water.depth_m, 4.0F);
        if (const double score = depth_m / (1 + 10 * radius_m / reach_m);
            water.wet() && depth_m > 0.4 && score > best_score) {
            best_score = score;
            best = {place.x, water.level_m - depth_m / 2, place.z};
        }
    }
    return best;
}

} // namespace

Result<Document> open_any(const TerrainFile& file, const Tasks& tasks) {
    return io::without_exceptions(file.path, [&]() -> Result<Document> {
        const std::string ending = io::lower_case(io::utf8(file.path.extension()));
        if (ending == ".tarn") {
            return Error{"is a world file; give the scene that it was baked from", io::utf8(file.path)};
        }
        if (ending != ".toml") {
            return Document::create(file, fs::current_path(), tasks);
        }
        if (!io::entries_of(keys::terrain(), file).empty()) {
            return Error{"is a scene, and gives its terrain's sizes itself; leave those options out",
                         io::utf8(file.path)};
        }
        return Document::open(file.path, tasks);
    });
}

std::string brief(Error error) {
    error.file = file_name(io::path_from_utf8(error.file));
    return error.text();
}

Session::Session(Document opened, Services services)
    : document(std::move(opened)), baker(services), services_(std::move(services)) {
    services_.tasks.progress = {};
    begin();
}

void Session::begin() {
    select(std::nullopt);
    land = {document.version()->terrain};
    placed_ = false;
    before_dive_.reset();
    wanted_exports_.clear();
    show(document.can_recover() ? Dialog::recover : Dialog::none);
    log("Opened " + io::utf8(document.path()));
    if (!document.has_file() && !document.can_recover()) {
        say("This is a new scene. Ctrl+S saves it as " + io::utf8(document.path()));
    }
}

bool Session::update(double seconds) {
    bool news = collect_jobs() || navigator.gliding();
    if (!std::exchange(placed_, true)) {
        overview();
        if (!scene().cameras.empty()) {
            navigator.go_to(scene().cameras.front());
        }
        navigator.advance(HUGE_VAL);
    }
    navigator.advance(seconds);
    if (since_check_s_ += seconds; since_check_s_ > disk_check_s && dialog == Dialog::none) {
        since_check_s_ = 0;
        watch_disk();
    }
    news = news || (notice.age_s == 0 && !notice.text.empty());
    if (notice.age_s += seconds; notice.age_s > notice_s && !notice.text.empty()) {
        notice = {};
        news = true;
    }
    if (selected && selected->index >= count_of(scene(), selected->kind)) {
        select(std::nullopt);
    } else if (knot && !exists(scene(), *knot)) {
        knot.reset();
    }

    baker.look_at(place_of(navigator.target()));
    baker.request(document.version(), document.previewing());
    const BakeStatus last = std::exchange(bake, baker.status());
    if (bake.baked && bake.baked->version->terrain != document.version()->terrain) {
        bake.baked.reset();
    }
    const bool has_flowed = run_flood(seconds);
    const bool water_moved = show_tide() || has_flowed;
    if (water_moved || bake.baked != last.baked || land.terrain != document.version()->terrain) {
        land = {document.version()->terrain,
                bake.baked ? std::optional(bake.baked->world->snapshot()) : std::nullopt};
    }
    if (bake.baked && bake.baked != last.baked) {
        log(fmt::format("Baked {} bodies in {:.0f} ms", bake.baked->world->info().bodies.size(),
                        1000 * bake.baked->seconds));
    }
    navigator.keep_over(land);
    if (!wanted_exports_.empty() && !document.previewing() && !bake.busy && !exporting_.valid()) {
        start_export();
    }
    return news || water_moved || bake.baked != last.baked || bake.busy != last.busy ||
           bake.fraction != last.fraction;
}

bool Session::collect_jobs() {
    const bool any = is_ready(routing_) || is_ready(opening_) || is_ready(exporting_);
    if (is_ready(routing_)) {
        watershed_ = routing_.get();
    }
    if (is_ready(exporting_)) {
        if (const Result<std::string> done = exporting_.get()) {
            say(*done);
        } else {
            check(done.error());
        }
    }
    if (is_ready(opening_)) {
        if (Result<Document> opened = opening_.get(); opened) {
            after_saving([this, next = std::make_shared<Document>(*std::move(opened))] {
                std::error_code ignored;
                // It was read before the question, and the answer has since saved or dropped its edits.
                if (fs::equivalent(next->path(), document.path(), ignored)) {
                    next->discard_autosave();
                    next->check_disk();
                }
                document = std::move(*next);
                begin();
            });
        } else {
            check(opened.error());
        }
    }
    return any;
}

/// Gives whether the sea has moved.
bool Session::run_flood(double seconds) {
    flood.follow(bake.baked ? bake.baked->world : nullptr);
    if (!view.playing || dialog != Dialog::none) {
        return false;
    }
    const Result<bool> has_run = flood.run(seconds, {services_.tasks.parallel_for});
    view.playing = check(has_run ? Result<void>{} : has_run.error());
    return has_run && *has_run;
}

bool Session::show_tide() {
    if (!bake.baked) {
        return false;
    }
    World& world = *bake.baked->world;
    const std::vector<Body>& bodies = world.info().bodies;
    const auto sea = std::ranges::find(bodies, BodyKind::ocean, &Body::kind);
    if (sea == bodies.end()) {
        return false;
    }
    view.tide_m = std::clamp(view.tide_m, sea->lowest_tide_m, sea->highest_tide_m);
    const auto sea_body = static_cast<std::size_t>(sea - bodies.begin());
    constexpr double unseen_m = 1e-3;
    const std::shared_ptr<const LevelChanges> levels = world.snapshot().state().levels;
    return std::abs((levels ? levels->bodies[sea_body].rise_m : 0) - view.tide_m) > unseen_m &&
           check(world.change_level(sea_body, sea->lowest_level_m + view.tide_m));
}

void Session::watch_disk() {
    switch (document.check_disk()) {
    case DiskChange::reloaded:
        say("Reloaded " + file_name(document.path()));
        break;
    case DiskChange::broken:
        check(*document.disk_error());
        break;
    case DiskChange::conflict:
        show(Dialog::conflict);
        break;
    case DiskChange::none:
        break;
    }
}

bool Session::submerged() const {
    const glm::dvec3 eye = to_glm(navigator.camera().position);
    return eye.y < land.surface_at(place_of(eye)).y && land.water_at(place_of(eye)).wet();
}

double Session::baked_level_m(Item item) const {
    if (land.world) {
        const std::vector<Body>& bodies = land.world->info().bodies;
        if (const auto body = std::ranges::find(bodies, name_of(scene(), item), &Body::name);
            body != bodies.end()) {
            return body->lowest_level_m;
        }
    }
    return land.terrain->height_at(rings_of(scene(), item).front().back());
}

std::string Session::activity() const {
    return opening_.valid()                                 ? "Opening"
           : exporting_.valid() || !wanted_exports_.empty() ? "Exporting"
           : routing_.valid()                               ? "Finding where water runs"
           : bake.busy                                      ? "Baking"
                                                            : "";
}

void Session::say(std::string text) {
    log(text);
    notice = {std::move(text)};
}

void Session::log(const std::string& line) const {
    if (services_.log) {
        services_.log(line);
    }
}

bool Session::check(const Result<void>& outcome) {
    if (!outcome) {
        const std::string text = brief(outcome.error());
        if (notice.text != text) {
            log(text);
        }
        notice = {text, true};
    }
    return bool{outcome};
}

bool Session::preview(const Edit& edit) {
    const Result<void> outcome = document.preview(edit);
    if (outcome) {
        notice = {};
        return true;
    }
    return check(refusal_of(outcome.error()));
}

bool Session::commit(const std::string& label) {
    const bool changed = document.commit(label);
    if (changed) {
        log(label);
    }
    return changed;
}

bool Session::apply(const std::string& label, const Edit& edit) {
    return preview(edit) && commit(label);
}

void Session::undo() {
    if (const std::string label = document.undo_label(); check(document.undo())) {
        say(label.empty() ? "Nothing to undo" : "Undid: " + label);
    }
}

void Session::redo() {
    if (const std::string label = document.redo_label(); check(document.redo())) {
        say(label.empty() ? "Nothing to redo" : "Redid: " + label);
    }
}

void Session::look_at(Xz place, double radius_m) {
    navigator.frame(land.surface_at(place), radius_m, viewport.size.x / viewport.size.y);
}

void Session::overview() {
    navigator.frame_terrain(*land.terrain, viewport.size.x / viewport.size.y);
}

void Session::focus() {
    const Footprint extent = extent_of(scene(), selection());
    if (!selected || (extent.empty() && selected->kind != Kind::camera)) {
        overview();
        return;
    }
    if (selected->kind == Kind::camera) {
        navigator.go_to(scene().cameras[selected->index]);
        return;
    }
    const auto rings = rings_of(scene(), *selected);
    if (knot) {
        const River* river = selected->kind == Kind::river ? &scene().rivers[selected->index] : nullptr;
        look_at(rings[knot->ring][knot->index],
                river != nullptr ? 5 * value_along(*river, &River::width_m, static_cast<double>(knot->index))
                                 : 30);
        return;
    }
    look_at(extent.middle(), std::max(glm::distance(extent.low, extent.high) / 2, 15.0));
}

void Session::dive() {
    if (submerged()) {
        before_dive_ ? navigator.go_to(*before_dive_) : look_at(place_of(navigator.target()), 40);
        return;
    }
    navigator.anchor(land, lens());
    const auto eye = deep_water(land, place_of(navigator.target()), std::max(navigator.distance_m(), 100.0));
    if (!eye) {
        check(Error{"there is no water deep enough near the middle of the view"});
        return;
    }
    before_dive_ = navigator.camera();
    const glm::dvec3 ahead(std::sin(navigator.bearing_rad()), 0.15, -std::cos(navigator.bearing_rad()));
    navigator.go_to({"", to_api(*eye), to_api(*eye + 2.0 * ahead), 70});
}

void Session::show(Dialog next) {
    constexpr std::array names{"",        "recover", "conflict", "unsaved", "open",
                               "save as", "import",  "export",   "mesh",    "help"};
    if (std::exchange(dialog, next) != next && next != Dialog::none) {
        log(fmt::format("Asking: {}", names.at(static_cast<std::size_t>(next))));
    }
}

bool Session::save() {
    const Result<fs::path> kept = document.save();
    if (!kept) {
        return check(kept.error());
    }
    say("Saved " + io::utf8(document.path()) +
        (kept->empty() ? "" : ". What another program had written there is now in " + file_name(*kept)));
    return true;
}

bool Session::save_as(const fs::path& path, Replace replace) {
    if (document.is_at(path)) {
        return save();
    }
    if (!check(document.save_as(path, replace))) {
        return false;
    }
    say("Saved " + io::utf8(document.path()));
    return true;
}

void Session::open(const fs::path& path) {
    if (!opening_.valid()) {
        opening_ = std::async(std::launch::async, open_any, TerrainFile{path}, services_.tasks);
    }
}

void Session::import(const fs::path& path, bool rivers, bool lakes, const std::string& where) {
    const Result<Imported> imported = import_map(document, path, rivers, lakes, where);
    if (!imported) {
        check(imported.error());
        return;
    }
    commit("Import " + file_name(path));
    say(fmt::format("Imported {} {} from {}{}{}", imported->bodies, imported->bodies == 1 ? "body" : "bodies",
                    file_name(path), imported->left_out.empty() ? "" : "\n", imported->left_out));
}

bool Session::saving_needs_consent(const fs::path& path) const {
    return !document.is_at(path) && needs_consent({path, Replace::own, io::OutputKind::scene});
}

bool Session::export_needs_consent(const fs::path& path, std::optional<Layer> layer) {
    return needs_consent(output_of(path, layer, Replace::own));
}

Result<void> Session::check_wanted(const Export& wanted) const {
    const fs::path& path = wanted.output.path;
    if (document.is_at(path)) {
        return Error{"is the scene itself; name another file to write", io::utf8(path)};
    }
    TARN_TRY(check_not_read(path, scene()));
    TARN_TRY(wanted.layer ? check_export({*wanted.layer, path}) : Result<void>{});
    return io::check_output(wanted.output);
}

void Session::export_to(const fs::path& path, std::optional<Layer> layer, Replace replace) {
    if (const Export wanted{output_of(path, layer, replace), layer}; check(check_wanted(wanted))) {
        wanted_exports_.push_back(wanted);
        baker.allow_solving(true);
    }
}

void Session::start_export() {
    const Export wanted = wanted_exports_.front();
    wanted_exports_.erase(wanted_exports_.begin());
    if (bake.error || !bake.baked || bake.baked->provisional) {
        check(Error{"nothing was exported, as " +
                    (bake.error ? bake.error->message : "the flow is not solved")});
        return;
    }
    if (!check(check_wanted(wanted))) { // the scene may have come to read the file since
        return;
    }
    const auto write = [wanted, baked = bake.baked, tasks = services_.tasks]() -> Result<std::string> {
        std::string said = "Exported " + io::utf8(wanted.output.path);
        if (wanted.layer) {
            // A world of its own, as an export changes which tiles are loaded.
            TARN_ASSIGN(World world, open_shared(baked->bytes, tasks));
            const ExportDesc desc{
                .layer = *wanted.layer, .path = wanted.output.path, .replace = wanted.output.replace};
            TARN_ASSIGN(const Exported done, export_layer(world, baked->version->terrain.get(), desc, tasks));
            for (const std::string& warning : done.warnings) {
                said += "\n" + warning;
            }
        } else {
            TARN_TRY(io::write_output(wanted.output, *baked->bytes));
        }
        return said;
    };
    exporting_ = std::async(std::launch::async, write);
}

void Session::after_saving(std::function<void()> action) {
    if (document.modified()) {
        waiting_action_ = std::move(action);
        show(Dialog::unsaved);
    } else {
        action();
    }
}

void Session::answer_unsaved(bool keep) {
    show(Dialog::none);
    if (keep && !save()) {
        return;
    }
    document.discard_autosave();
    std::exchange(waiting_action_, {})();
}

void Session::quit() {
    after_saving([this] { finished = true; });
}

io::Watershed* Session::watershed() {
    if (routed_terrain_ != land.terrain && !routing_.valid()) {
        routed_terrain_ = land.terrain;
        watershed_.reset();
        routing_ =
            std::async(std::launch::async, [terrain = land.terrain] { return io::Watershed(terrain); });
    }
    return watershed_ && routed_terrain_ == land.terrain ? &*watershed_ : nullptr;
}

} // namespace tarn::editor
