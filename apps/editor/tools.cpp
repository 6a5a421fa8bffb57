#include "editor/tools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

using Shape = Marker::Shape;

// In units of the interface.
constexpr double click_slack = 4;
constexpr double grab_reach = 9;
constexpr double snap_reach = 13;
constexpr double handle_reach = 36;
constexpr double point_spacing = 20;
constexpr double doubling = 70; // the drag that doubles a depth

constexpr double turn_rad = 0.006; // for each of those units
constexpr double zoom_step = 0.8;  // for each notch of the wheel

bool is_end(const Scene& scene, const Knot& knot) {
    return knot.item.kind == Kind::river &&
           (knot.index == 0 || knot.index + 1 == scene.rivers[knot.item.index].points.size());
}

/// Bodies are numbered as the bake does it.
std::optional<Item> item_of_body(const Scene& scene, std::size_t body) {
    for (const Kind kind : {Kind::lake, Kind::ocean, Kind::river, Kind::surface}) {
        if (body < count_of(scene, kind)) {
            return Item{kind, body};
        }
        body -= count_of(scene, kind);
    }
    return std::nullopt;
}

} // namespace

void Tools::choose(Tool tool) {
    finish();
    tool_ = tool;
    suggested_at_.reset();
    session_.notice = {};
}

void Tools::refresh() {
    if (land_.terrain != session_.land.terrain) {
        draft_.clear();
        drag_.reset();
        const Xz cell_m = session_.land.terrain->cell_m;
        river_width_m = std::clamp(std::round(0.4 * std::min(cell_m.x, cell_m.z)), 8.0, 24.0);
    }
    if (std::exchange(committed_, &session_.document.committed_scene()) !=
        &session_.document.committed_scene()) {
        drag_.reset(); // what it held may have gone in a reload
    }
    const auto state_of = [](const Land& land) { return land.world ? &land.world->state() : nullptr; };
    const bool new_land =
        land_.terrain != session_.land.terrain || (!busy() && state_of(land_) != state_of(session_.land));
    if (new_land) {
        land_ = session_.land;
        suggested_at_.reset();
    }
    if (std::exchange(laid_version_, session_.document.version()) != session_.document.version() ||
        new_land) {
        tracks_ = lay_tracks(session_.scene(), land_);
    }
    lens_ = session_.lens();
}

void Tools::update(const Pointer& pointer) {
    const Pointer last = std::exchange(pointer_, pointer);
    refresh();
    if (pointer.inside && pointer.wheel != 0 && !drag_) {
        session_.navigator.zoom(std::pow(zoom_step, pointer.wheel),
                                land_.pick(lens_, pointer.pixel).value_or(session_.navigator.target()));
        lens_ = session_.lens();
    }
    hover();
    const bool held = pointer.left || pointer.right || pointer.middle;
    if (!press_ && held && !(last.left || last.right || last.middle) && pointer.inside) {
        press();
    } else if (press_ && held) {
        move(last.pixel);
    } else if (press_) {
        const Press released = *std::exchange(press_, std::nullopt);
        if (drag_ || (!released.moved && released.turns)) {
            finish();
        } else if (!released.moved && released.left) {
            click();
        }
    }
    refresh();
    hover();
}

bool Tools::on_terrain() const {
    return cursor_ && land_.terrain->contains(place_of(*cursor_));
}

void Tools::hover() {
    cursor_ = pointer_.inside || press_ ? land_.pick(lens_, pointer_.pixel) : std::nullopt;
    if (drag_) {
        return;
    }
    const bool idle = pointer_.inside && !(press_ && press_->moved);
    hovered_ = idle && tool_ == Tool::select ? grip_at(pointer_.pixel) : std::nullopt;
    const bool own = draft_.size() > 1;
    joint_ = idle && tool_ == Tool::river && cursor_ && !closes_loop()
                 ? joint_at(pointer_.pixel, place_of(*cursor_), own ? session_.selected : std::nullopt)
                 : std::nullopt;
    if (tool_ == Tool::fill || tool_ == Tool::spring) {
        suggest();
    }
}

void Tools::suggest() {
    io::Watershed* watershed = session_.watershed();
    if (watershed == nullptr || !on_terrain() || land_.water_at(place_of(*cursor_)).wet()) {
        suggested_at_.reset();
        hollow_.reset();
        stream_.clear();
        return;
    }
    const Xz place = place_of(*cursor_);
    if (suggested_at_ && to_glm(*suggested_at_) == to_glm(place)) {
        return;
    }
    suggested_at_ = place;
    hollow_ = tool_ == Tool::fill ? watershed->lake_at(place) : std::nullopt;
    // A narrow river can slip between the samples of a coarse terrain.
    const double reach_m = 0.7 * std::max(land_.terrain->cell_m.x, land_.terrain->cell_m.z);
    std::optional<Xz> mouth;
    const auto meets_water = [&](Xz at) {
        for (int probe = 0; probe < 40 && !mouth; ++probe) {
            const Xz near = on_spiral(at, probe, reach_m * std::sqrt(probe / 40.0));
            mouth = land_.water_at(near).wet() ? std::optional(near) : std::nullopt;
        }
        return mouth.has_value();
    };
    stream_ = tool_ == Tool::spring ? watershed->path_from(place, meets_water) : std::vector<Xz>();
    if (mouth && !stream_.empty()) {
        stream_.back() = *mouth;
    }
}

std::vector<Tools::Grip> Tools::handles() const {
    using Part = Grip::Part;
    const Scene& scene = session_.scene();
    const std::optional<Item> item = session_.selected;
    std::vector<Grip> grips;
    if (!item || item->index >= count_of(scene, item->kind) || from_map_file(scene, *item)) {
        return grips;
    }
    const double reach_px = handle_reach * session_.scale;
    const auto add = [&](Part part, const Knot& knot, glm::dvec3 anchor, glm::dvec2 aside_px,
                         double value_m) {
        if (const auto pixel = lens_.pixel_of(anchor)) {
            grips.push_back({part, knot, *pixel + aside_px, anchor, value_m});
        }
    };
    const auto rings = rings_of(scene, *item);
    if (const std::optional<Knot> knot = session_.knot;
        knot && exists(scene, *knot) && item->kind != Kind::lake) {
        const glm::dvec3 point = land_.surface_at(rings[0][knot->index]);
        if (item->kind == Kind::prop) {
            add(Part::width, *knot, point, {reach_px, 0}, scene.dressing.props[item->index].size_m);
        } else if (const auto middle = lens_.pixel_of(point)) {
            const River& river = scene.rivers[item->index];
            const auto along = static_cast<double>(knot->index);
            const Track& track = *std::ranges::find(tracks_, *item, &Track::item);
            const double width_m = value_along(river, &River::width_m, along);
            const glm::dvec3 side =
                across(track.points, std::ranges::lower_bound(track.knots, along) - track.knots.begin());
            glm::dvec2 bank = lens_.pixel_of(point + side * (width_m / 2)).value_or(*middle) - *middle + 1e-9;
            bank *= std::clamp(glm::length(bank), reach_px, 0.4 * lens_.view.size.y + reach_px) /
                    glm::length(bank);
            add(Part::width, *knot, point, bank, width_m);
            add(Part::width, *knot, point, -bank, width_m);
            // Between the line and a bank, on the lower side.
            const glm::dvec2 way = glm::normalize(bank + glm::dvec2(-bank.y, bank.x));
            add(Part::depth, *knot, point, way * (way.y < 0 ? -1.3 : 1.3) * reach_px,
                value_along(river, &River::depth_m, along));
        }
    }
    if (item->kind == Kind::lake) {
        const Lake& lake = scene.lakes[item->index];
        glm::dvec2 sum(0);
        for (const Xz point : lake.shore) {
            sum += to_glm(point);
        }
        const glm::dvec3 middle = land_.surface_at(to_api(sum / static_cast<double>(lake.shore.size())));
        add(Part::level, {*item}, middle, {0, -0.4 * reach_px},
            lake.level_m.value_or(session_.baked_level_m(*item)));
        add(Part::depth, {*item}, middle, {0, 0.4 * reach_px}, lake.depth_m);
    } else if (item->kind == Kind::river && takes_outflow_level(scene.rivers[item->index])) {
        const River& river = scene.rivers[item->index];
        add(Part::level, {*item}, land_.surface_at(river.points.back()), {0, -0.6 * reach_px},
            river.outflow_level_m.value_or(session_.baked_level_m(*item)));
    } else if (item->kind == Kind::ocean) {
        grips.push_back(
            {Part::level, {*item}, lens_.view.middle(), session_.navigator.target(), scene.ocean->level_m});
    }
    for (Knot knot{*item}; knot.ring < rings.size(); ++knot.ring) {
        std::optional<glm::dvec2> last;
        for (knot.index = 0; knot.index < rings[knot.ring].size(); ++knot.index) {
            const glm::dvec3 point = land_.surface_at(rings[knot.ring][knot.index]);
            const auto pixel = lens_.pixel_of(point);
            if (pixel && lens_.view.contains(*pixel) &&
                (!last || glm::distance(*last, *pixel) > point_spacing * session_.scale ||
                 knot == session_.knot || is_end(scene, knot))) {
                grips.push_back({Part::point, knot, *pixel, point});
                last = pixel;
            }
        }
    }
    return grips;
}

std::optional<Tools::Grip> Tools::grip_at(glm::dvec2 pixel) const {
    const Scene& scene = session_.scene();
    double nearest_px = grab_reach * session_.scale;
    std::optional<Grip> found;
    const auto consider = [&](const Grip& grip) {
        if (const double away_px = glm::distance(grip.pixel, pixel); away_px < nearest_px) {
            nearest_px = away_px;
            found = grip;
        }
    };
    if (session_.view.guides) {
        std::ranges::for_each(handles(), consider);
    }
    for (Item prop{Kind::prop}; prop.index < scene.dressing.props.size(); ++prop.index) {
        const glm::dvec3 point = land_.surface_at(scene.dressing.props[prop.index].place);
        if (const auto at = lens_.pixel_of(point)) {
            consider({Grip::Part::point, {prop}, *at, point});
        }
    }
    if (found) {
        return found;
    }
    for (const Track& track : tracks_) {
        const TrackHit hit = nearest_on(track, lens_, pixel);
        const bool open =
            track.item == session_.selected && session_.view.guides && !from_map_file(scene, track.item);
        if (hit.away_px < nearest_px) {
            consider({open ? Grip::Part::line : Grip::Part::body,
                      {track.item, track.ring, static_cast<std::size_t>(std::max(std::ceil(hit.knot), 1.0))},
                      lens_.pixel_of(hit.point).value_or(pixel),
                      hit.point});
        }
    }
    if (const std::optional<Item> body = found ? std::nullopt : body_at()) {
        found = {Grip::Part::body, {*body}};
    }
    return found;
}

std::optional<Item> Tools::body_at() const {
    const SurfaceSample water = cursor_ ? land_.water_at(place_of(*cursor_)) : SurfaceSample{};
    const bool current = session_.bake.baked && session_.bake.baked->version == session_.document.version();
    return water.wet() && current ? item_of_body(session_.scene(), water.body) : std::nullopt;
}

std::optional<Tools::Joint> Tools::joint_at(glm::dvec2 pixel, Xz place, std::optional<Item> own) const {
    const Scene& scene = session_.scene();
    if (pointer_.shift) {
        return std::nullopt;
    }
    for (std::size_t lake = 0; lake < scene.lakes.size(); ++lake) {
        if (in_lake(tracks_, lake, place)) {
            return Joint{place, scene.lakes[lake].name};
        }
    }
    std::optional<Joint> joint;
    double nearest_px = HUGE_VAL;
    for (const Track& track : tracks_) {
        const TrackHit hit = nearest_on(track, lens_, pixel);
        if (track.item == own || !(hit.away_px < nearest_px)) {
            continue;
        }
        const River* river = track.item.kind == Kind::river ? &scene.rivers[track.item.index] : nullptr;
        const double half_m = river != nullptr ? value_along(*river, &River::width_m, hit.knot) / 2 : 0;
        const glm::dvec2 gap = to_glm(place_of(hit.point)) - to_glm(place);
        if (hit.away_px < snap_reach * session_.scale || glm::length(gap) < half_m) {
            nearest_px = hit.away_px;
            // A little way into a lake, so that rounding cannot leave it on the bank.
            const double beyond_m = river != nullptr ? 0 : 3 * scene.bake_cell_m;
            joint = {to_api(to_glm(place) + gap * (1 + beyond_m / std::max(glm::length(gap), 1e-6))),
                     name_of(scene, track.item)};
        }
    }
    if (!joint && scene.ocean && land_.terrain->height_at(place) < scene.ocean->level_m) {
        joint = {place, "the sea"};
    }
    return joint;
}

bool Tools::closes_loop() const {
    const auto first = draft_.size() >= 3 ? lens_.pixel_of(land_.surface_at(draft_.front())) : std::nullopt;
    return first && glm::distance(*first, pointer_.pixel) < snap_reach * session_.scale;
}

void Tools::press() {
    press_ = {pointer_.pixel, cursor_, pointer_.left, pointer_.right || (pointer_.left && pointer_.alt)};
    if (press_->turns) {
        session_.navigator.anchor(land_, lens_);
    } else if (pointer_.left && pointer_.double_click && !draft_.empty()) {
        finish();
        press_.reset();
    } else if (pointer_.left && hovered_ && hovered_->part != Grip::Part::body) {
        drag_ = hovered_;
        if (drag_->part == Grip::Part::line &&
            !session_.preview(insert_point(drag_->knot, place_of(drag_->anchor)))) {
            drag_.reset();
        } else if (drag_->part == Grip::Part::line || drag_->part == Grip::Part::point) {
            session_.select(drag_->knot.item, drag_->knot);
        }
    }
}

void Tools::move(glm::dvec2 from) {
    const bool was_moving = press_->moved;
    press_->moved = was_moving || glm::distance(pointer_.pixel, press_->pixel) > click_slack * session_.scale;
    if (!press_->moved || (from == pointer_.pixel && !drag_)) {
        return;
    }
    from = was_moving ? from : press_->pixel;
    Navigator& navigator = session_.navigator;
    if (drag_) {
        drag();
    } else if (press_->turns && navigator.travel() != Travel::map) {
        navigator.turn((pointer_.pixel - from) * (turn_rad / session_.scale) *
                       (navigator.travel() == Travel::fly ? 0.5 : 1));
    } else if (const auto under =
                   press_->ground ? lens_.at_height(pointer_.pixel, press_->ground->y) : std::nullopt) {
        navigator.shift(*press_->ground - *under);
    }
}

void Tools::drag() {
    const Grip& grip = *drag_;
    const Scene& scene = session_.document.committed_scene();
    const glm::dvec2 pixel = grip.pixel + pointer_.pixel - press_->pixel;
    const double down = (pixel.y - grip.pixel.y) / session_.scale;
    const bool river = grip.knot.item.kind == Kind::river;
    const auto set = [&](const char* key, double value_m) {
        session_.preview(set_key(table_of(scene, grip.knot.item) + key, number_text(value_m)));
    };
    const auto set_size = [&](RiverValues values, const char* key_of_others, double value_m) {
        if (river) {
            session_.preview(set_along(grip.knot, values, value_m, pointer_.shift));
        } else {
            set(key_of_others, value_m);
        }
    };
    switch (grip.part) {
    case Grip::Part::width: {
        const glm::dvec2 middle = lens_.pixel_of(grip.anchor).value_or(pixel);
        const glm::dvec2 arm = grip.pixel - middle;
        const double factor = glm::dot(pixel - middle, arm) / std::max(glm::dot(arm, arm), 1.0);
        set_size(&River::width_m, ".size_m", std::max(std::round(10 * grip.value_m * factor) / 10, 0.5));
        break;
    }
    case Grip::Part::depth:
        set_size(&River::depth_m, ".depth_m", std::max(grip.value_m * std::exp2(down / doubling), 0.05));
        break;
    case Grip::Part::level:
        set(river ? ".outflow_level_m" : ".level_m",
            grip.value_m - down * std::clamp(lens_.pixel_m(grip.anchor) / 4, 0.01, 0.2));
        break;
    default:
        drag_point(grip, pixel);
    }
}

void Tools::drag_point(const Grip& grip, glm::dvec2 pixel) {
    const std::optional<glm::dvec3> point = land_.pick(lens_, pixel);
    if (!point) {
        return;
    }
    const bool inserted = grip.part == Grip::Part::line;
    joint_ = !inserted && is_end(session_.scene(), grip.knot)
                 ? joint_at(pixel, place_of(*point), grip.knot.item)
                 : std::nullopt;
    const Xz place = joint_ ? joint_->place : place_of(*point);
    session_.preview(inserted ? insert_point(grip.knot, place) : move_point(grip.knot, place));
}

void Tools::click() {
    if (tool_ == Tool::select) {
        session_.select(hovered_ ? std::optional(hovered_->knot.item) : std::nullopt);
        return;
    }
    if (!on_terrain() && !joint_ && !closes_loop() && (draft_.empty() || !cursor_) && tool_ < Tool::stone) {
        session_.check(Error{"that is off the terrain; click inside the white border"});
        return;
    }
    const auto add = [&](const char* label, Kind kind, const Edit& edit) {
        if (session_.apply(label, edit)) {
            session_.select_newest(kind);
            tool_ = kind == Kind::prop ? tool_ : Tool::select;
        }
    };
    if (tool_ == Tool::river || tool_ == Tool::lake) {
        extend_draft();
    } else if (tool_ == Tool::fill && hollow_) {
        add("Fill hollow", Kind::lake, add_lake(*hollow_));
    } else if (tool_ == Tool::spring && !stream_.empty()) {
        add("Trace river", Kind::river, add_river(stream_, river_width_m));
    } else if (tool_ == Tool::rock) {
        add("Place prop", Kind::prop, add_prop(prop_kind, place_of(*cursor_), prop_size_m));
    } else if (tool_ >= Tool::stone && cursor_ && land_.water_at(place_of(*cursor_)).wet() && on_toy) {
        if (glm::distance(*cursor_, lens_.eye) > 80) { // it would be too small to see
            session_.look_at(place_of(*cursor_), 10);
        }
        session_.view.playing = true;
        on_toy(tool_ == Tool::stone ? Toy::stone : Toy::boat, *cursor_);
    } else {
        session_.check(Error{hint()});
    }
}

void Tools::extend_draft() {
    if (closes_loop()) {
        finish_draft(Tool::lake);
        return;
    }
    const Xz place = joint_ ? joint_->place : place_of(*cursor_);
    if (!draft_.empty() && glm::distance(to_glm(place), to_glm(draft_.back())) < 0.2) {
        return;
    }
    const bool arrives = joint_ && !draft_.empty();
    draft_.push_back(place);
    show_draft();
    if (arrives) {
        finish_draft(Tool::river);
    }
}

void Tools::show_draft() {
    const bool river = tool_ == Tool::river;
    const bool shown = draft_.size() >= (river ? 2 : 3) &&
                       session_.preview(river ? add_river(draft_, river_width_m) : add_lake(draft_));
    if (shown) {
        session_.select_newest(river ? Kind::river : Kind::lake);
    } else {
        session_.document.abandon();
        session_.select(std::nullopt);
    }
}

void Tools::finish_draft(Tool as) {
    const bool river = as == Tool::river;
    if (draft_.size() >= (river ? 2 : 3)) {
        if (!session_.apply(river ? "Draw river" : "Draw lake",
                            river ? add_river(draft_, river_width_m) : add_lake(draft_))) {
            return; // the points stay, to be taken back
        }
        session_.select_newest(river ? Kind::river : Kind::lake);
        tool_ = Tool::select;
    }
    draft_.clear();
}

void Tools::finish() {
    if (drag_) {
        constexpr std::array labels{
            "", "Insert point", "Move point", "Change size", "Change depth", "Change level"};
        session_.commit(labels.at(static_cast<std::size_t>(std::exchange(drag_, std::nullopt)->part)));
        press_.reset();
    } else if (!draft_.empty()) {
        finish_draft(tool_);
    }
}

void Tools::cancel() {
    if (busy()) {
        session_.document.abandon();
        session_.select(draft_.empty() ? session_.selected : std::nullopt);
        draft_.clear();
        drag_.reset();
        press_.reset();
    } else if (tool_ != Tool::select) {
        tool_ = Tool::select;
    } else {
        session_.select(session_.knot && session_.selected->kind != Kind::prop ? session_.selected
                                                                               : std::nullopt);
    }
}

void Tools::take_back() {
    if (!draft_.empty()) {
        draft_.pop_back();
        show_draft();
    }
}

std::string Tools::hint() const {
    const Scene& scene = session_.scene();
    const Travel travel = session_.navigator.travel();
    const std::string around = travel == Travel::map   ? "Drag: pan.  Wheel: zoom."
                               : travel == Travel::fly ? "Right-drag: look.  W A S D Q E: fly.  Wheel: zoom."
                                                       : "Drag: pan.  Right-drag: orbit.  Wheel: zoom.";
    const std::optional<Grip>& grip = drag_ ? drag_ : hovered_;
    const bool wet = cursor_ && land_.water_at(place_of(*cursor_)).wet();
    switch (tool_) {
    case Tool::river:
        return closes_loop() ? "Click: close the loop into a lake."
               : joint_      ? fmt::format("Click: {} {}.  Shift: do not join.",
                                      draft_.empty() ? "start in" : "end in", joint_->water)
               : draft_.empty()
                   ? "Click where the river starts. Pale lines show where water would run.  " + around
                   : "Click: next point downstream.  Click water, or press Enter, to end.  "
                     "Backspace: take back.";
    case Tool::lake:
        return closes_loop() ? "Click: close the shore."
               : draft_.empty()
                   ? "Click points around the shore.  " + around
                   : "Click: next point.  Click the first, or press Enter, to close.  Backspace: take back.";
    case Tool::fill:
        return hollow_ ? fmt::format("Click: fill {:.1f} ha up to {:.1f} m.", hollow_->area_m2 / 1e4,
                                     hollow_->level_m)
                       : "Point at a hollow, or at the flat of a lake. Pale lines show the larger ones.  " +
                             around;
    case Tool::spring:
        return stream_.empty() ? "Point at dry ground: the way down shows.  " + around
                               : "Click: put a spring here, and a river down this line.";
    case Tool::rock:
        return fmt::format("Click: place a {}.  Esc: done.  {}", name_of(prop_kind), around);
    case Tool::stone:
    case Tool::boat:
        return wet ? (tool_ == Tool::stone ? "Click: throw a stone." : "Click: drop a boat.")
                   : "Point at water.  " + around;
    case Tool::select:
        break;
    }
    if (!grip || grip->knot.item.index >= count_of(scene, grip->knot.item.kind)) {
        const bool dry = scene.lakes.empty() && scene.rivers.empty() && !scene.ocean;
        return (session_.submerged() ? "U: come up.  "
                : dry                ? "Choose River above to draw one.  "
                                     : "Click water to select it.  ") +
               around;
    }
    const bool river = grip->knot.item.kind == Kind::river;
    const char* whole = river ? "  Shift: the whole river." : "";
    switch (grip->part) {
    case Grip::Part::body:
        return fmt::format("Click: select {}.  {}", name_of(scene, grip->knot.item), around);
    case Grip::Part::width:
        return fmt::format("Drag out or in: size.{}", whole);
    case Grip::Part::depth:
        return fmt::format("Drag down or up: depth.{}", whole);
    case Grip::Part::level:
        return river ? "Drag up or down: the level at its end." : "Drag up or down: level.";
    default:
        break;
    }
    return drag_ ? (joint_ ? fmt::format("Release: join {}.  Shift: do not join.", joint_->water)
                           : "Release: drop it here.  Esc: put it back.")
           : grip->part == Grip::Part::line ? "Click or drag: insert a point."
                                            : "Drag: move.  Click, then Delete: remove.";
}

void Tools::add_handles(Overlay& overlay) const {
    const std::optional<Grip>& active = drag_ ? drag_ : hovered_;
    std::optional<Grip::Part> last_part;
    for (const Grip& grip : handles()) {
        const bool lit = active && active->part == grip.part && active->knot == grip.knot;
        if (grip.part == Grip::Part::point) {
            const bool chosen = grip.knot == session_.knot;
            overlay.markers.push_back(
                {grip.pixel, Shape::dot, chosen ? chosen_color : white, lit || chosen ? 6.5F : 4.5F});
            continue;
        }
        const bool width = grip.part == Grip::Part::width;
        const char* name = grip.part == Grip::Part::level      ? "level"
                           : !width                            ? "depth"
                           : grip.knot.item.kind == Kind::prop ? "size"
                                                               : "width";
        const bool named = std::exchange(last_part, grip.part) != grip.part;
        overlay.markers.push_back({grip.pixel, width ? Shape::square : Shape::up_down,
                                   lit ? white : joined_color, 6,
                                   named ? fmt::format("{} {} m", name, number_text(grip.value_m)) : ""});
    }
    if (!drag_ && hovered_ && hovered_->part == Grip::Part::line) {
        overlay.markers.push_back({hovered_->pixel, Shape::plus, chosen_color, 7});
    }
}

void Tools::add_draft(Overlay& overlay) const {
    const auto outline = [&](std::span<const Xz> points, Line line) {
        const double spacing_m = 6 * lens_.pixel_m(land_.surface_at(points.front()));
        overlay.strokes.push_back(
            {lay_track(points, line, land_, std::max(spacing_m, 1.0)).points, joined_color, 2});
    };
    if (tool_ == Tool::fill && hollow_) {
        outline(hollow_->shore, Line::closed);
    } else if (tool_ == Tool::spring && !stream_.empty()) {
        outline(stream_, Line::open);
    }
    if (draft_.empty()) {
        return;
    }
    if (!session_.document.previewing() && draft_.size() > 1) {
        outline(draft_, Line::open);
    }
    if (cursor_ && !(press_ && press_->moved)) {
        const Xz next = closes_loop() ? draft_.front() : joint_ ? joint_->place : place_of(*cursor_);
        overlay.strokes.push_back({{land_.surface_at(draft_.back()), land_.surface_at(next)}, white, 1.4F});
    }
    for (const Xz point : draft_) {
        if (const auto pixel = lens_.pixel_of(land_.surface_at(point))) {
            overlay.markers.push_back({*pixel, Shape::dot, white, 4.5F});
        }
    }
    if (closes_loop()) {
        overlay.markers.push_back(
            {*lens_.pixel_of(land_.surface_at(draft_.front())), Shape::ring, joined_color, 11, "lake"});
    }
}

Overlay Tools::overlay() const {
    Overlay overlay;
    const Scene& scene = laid_version_->scene;
    if (session_.view.flow_arrows) {
        add_flow_arrows(overlay, scene, tracks_, session_.land, lens_, session_.scale);
    }
    if ((!session_.view.guides && !busy()) || session_.submerged() || tool_ >= Tool::stone) {
        return overlay;
    }
    const auto mark = [&](Xz place, Shape shape, Color color, float radius, const std::string& label = "") {
        if (const auto pixel = lens_.pixel_of(land_.surface_at(place));
            pixel && lens_.view.contains(*pixel)) {
            overlay.markers.push_back({*pixel, shape, color, radius, label});
        }
    };
    overlay.strokes.push_back(border_of(land_));
    if (const io::Watershed* watershed =
            tool_ >= Tool::river && tool_ <= Tool::spring ? session_.watershed() : nullptr) {
        add_drainage(overlay, watershed->found(), tool_ == Tool::river || tool_ == Tool::spring, land_,
                     lens_);
    }
    add_tracks(overlay, scene, tracks_, session_.selected,
               hovered_ ? std::optional(hovered_->knot.item) : std::nullopt, lens_, session_.scale);
    for (const PlacedProp& prop : scene.dressing.props) {
        mark(prop.place, Shape::ring, water_color, 4);
    }
    if (session_.bake.baked && !busy()) {
        for (const BakeNote& note : session_.bake.baked->notes) {
            if (session_.selected && session_.selected->index < count_of(scene, session_.selected->kind) &&
                note.body == name_of(scene, *session_.selected)) {
                mark(note.place, Shape::warning, chosen_color, 7);
            }
        }
    }
    if (tool_ == Tool::select && laid_version_ == session_.document.version()) {
        add_handles(overlay);
    }
    add_draft(overlay);
    if (joint_) {
        mark(joint_->place, Shape::ring, joined_color, 11, joint_->water);
    }
    return overlay;
}

} // namespace tarn::editor
