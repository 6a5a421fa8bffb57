// From the mouse's buttons to clicks, drags and the camera's moves.
#include "editor/tools.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr double click_slack = 4;  // in units of the interface
constexpr double turn_rad = 0.006; // for each of those units
constexpr double zoom_step = 0.8;  // for each notch of the wheel
constexpr double lamp_height_m = 3;

} // namespace

void Tools::choose(Tool tool) {
    finish();
    tool_ = tool;
    suggested_at_.reset();
    session_.notice = {};
    if (tool == Tool::mesh && mesh_file.empty()) {
        session_.show(Dialog::choose_mesh);
    }
}

void Tools::refresh() {
    if (land_.terrain != session_.land.terrain) {
        drop_draft();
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
        const Scene& scene = session_.scene();
        tracks_ = lay_tracks(scene, land_);
        spots_.clear();
        for (const Item item :
             items_of(scene, {Kind::prop, Kind::fall, Kind::lamp, Kind::spring, Kind::surface})) {
            spots_.emplace_back(item, item.kind == Kind::lamp
                                          ? to_glm(scene.lamps[item.index].position)
                                          : land_.surface_at(spot_of(scene, item).value()));
        }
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
        release(*std::exchange(press_, std::nullopt));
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
    const bool own = draft_.size() > 1 || extended_;
    joint_ =
        idle && (tool_ == Tool::river || tool_ == Tool::fall) && cursor_ && !closes_loop() && !end_at_cursor()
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

void Tools::press() {
    using Purpose = Press::Purpose;
    using Part = Grip::Part;
    const bool grips = pointer_.left && hovered_ && hovered_->part != Part::body &&
                       !(pointer_.shift && hovered_->part == Part::spot);
    press_ = {pointer_.pixel, cursor_, pointer_.left,
              pointer_.right || (pointer_.left && pointer_.alt)                         ? Purpose::turn
              : pointer_.left && tool_ == Tool::select && pointer_.shift && !grips      ? Purpose::box
              : pointer_.left && tool_ == Tool::paint && draft_.empty() && on_terrain() ? Purpose::stroke
                                                                                        : Purpose::pan};
    if (press_->purpose == Purpose::turn) {
        session_.navigator.anchor(land_, lens_);
    } else if (pointer_.left && pointer_.double_click && !draft_.empty()) {
        finish();
        press_.reset();
    } else if (grips) {
        drag_ = hovered_;
        const Knot knot = drag_->knot;
        if (drag_->part == Part::line && !session_.preview(insert_point(knot, place_of(drag_->anchor)))) {
            drag_.reset();
        } else if (drag_->part == Part::line || drag_->part == Part::point) {
            session_.select(knot.item, knot);
        } else if (drag_->part == Part::spot && std::ranges::count(session_.selection(), knot.item) == 0) {
            session_.select(knot.item);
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
    } else if (press_->purpose == Press::Purpose::stroke) {
        extend_stroke();
    } else if (press_->purpose == Press::Purpose::box) {
        return;
    } else if (press_->purpose == Press::Purpose::turn && navigator.travel() != Travel::map) {
        navigator.turn((pointer_.pixel - from) * (turn_rad / session_.scale) *
                       (navigator.travel() == Travel::fly ? 0.5 : 1));
    } else if (const auto under =
                   press_->ground ? lens_.at_height(pointer_.pixel, press_->ground->y) : std::nullopt) {
        navigator.shift(*press_->ground - *under);
    }
}

void Tools::release(const Press& released) {
    if (drag_ || draft_is_stroke_ || (!released.moved && released.purpose == Press::Purpose::turn)) {
        finish();
    } else if (released.moved && released.purpose == Press::Purpose::box) {
        select_in_box(released.pixel);
    } else if (!released.moved && released.left) {
        click();
    }
}

/// Adds what has a point in it.
void Tools::select_in_box(glm::dvec2 corner) {
    const Rectangle box{glm::min(corner, pointer_.pixel), glm::abs(pointer_.pixel - corner)};
    std::vector<Item> items = session_.selection();
    const auto consider = [&](Item item, glm::dvec3 point) {
        if (const auto pixel = lens_.pixel_of(point);
            pixel && box.contains(*pixel) && std::ranges::count(items, item) == 0) {
            items.push_back(item);
        }
    };
    for (const auto& [item, point] : spots_) {
        consider(item, point);
    }
    for (const Track& track : tracks_) {
        std::ranges::for_each(track.points, [&](glm::dvec3 point) { consider(track.item, point); });
    }
    session_.select_all(items);
}

void Tools::click() {
    if (tool_ == Tool::select) {
        if (!pointer_.shift) {
            session_.select(hovered_ ? std::optional(hovered_->knot.item) : std::nullopt);
        } else if (hovered_) {
            session_.toggle_selected(hovered_->knot.item);
        }
    } else if (!on_terrain() && !joint_ && !closes_loop() && (draft_.empty() || !cursor_) &&
               tool_ < Tool::stone) {
        session_.check(Error{"that is off the terrain; click inside the white border"});
    } else if (tool_ == Tool::river || tool_ == Tool::lake || tool_ == Tool::paint || tool_ == Tool::gate) {
        extend_draft();
    } else if (tool_ >= Tool::stone && cursor_ && land_.water_at(place_of(*cursor_)).wet() && on_toy) {
        if (glm::distance(*cursor_, lens_.eye) > 80) { // it would be too small to see
            session_.look_at(place_of(*cursor_), 10);
        }
        session_.view.playing = true;
        on_toy(tool_ == Tool::stone ? Toy::stone : Toy::boat, *cursor_);
    } else {
        place();
    }
}

/// What one click makes.
void Tools::place() {
    const auto add = [&](const char* label, Kind kind, const Edit& edit) {
        if (session_.apply(label, edit)) {
            session_.select_newest(kind);
            tool_ = tool_ == Tool::rock || tool_ == Tool::lamp ? tool_ : Tool::select;
        }
    };
    const Xz at = cursor_ ? snapped(pointer_.pixel, place_of(*cursor_), std::nullopt) : Xz{};
    const double top_m =
        std::max(land_.surface_at(at).y, land_.terrain->height_at(at)); // a bridge's, over a channel
    if (tool_ == Tool::fill && hollow_) {
        add("Fill hollow", Kind::lake, add_lake(*hollow_));
    } else if (tool_ == Tool::spring && !stream_.empty()) {
        add("Trace river", Kind::river, add_river(stream_, river_width_m));
    } else if (tool_ == Tool::rock) {
        add("Place prop", Kind::prop, add_prop(prop_kind, at, prop_size_m));
    } else if (tool_ == Tool::fall && joint_) {
        add("Place fall", Kind::fall, add_fall(joint_->place, fall_drop_m));
    } else if (tool_ == Tool::lamp) {
        add("Place lamp", Kind::lamp, add_lamp({at.x, top_m + lamp_height_m, at.z}));
    } else if (tool_ == Tool::mesh && !mesh_file.empty()) {
        add("Place mesh", mesh_is_water ? Kind::surface : Kind::prop,
            add_mesh(path_text(mesh_file, session_.document.path().parent_path()), {at.x, top_m, at.z},
                     mesh_is_water));
    } else {
        session_.check(Error{hint()});
    }
}

void Tools::finish() {
    if (drag_) {
        constexpr std::array labels{"",
                                    "Insert point",
                                    "Move point",
                                    "Change size",
                                    "Change depth",
                                    "Change level",
                                    "Change level",
                                    "Move",
                                    "Move",
                                    "Turn"};
        session_.commit(labels.at(static_cast<std::size_t>(std::exchange(drag_, std::nullopt)->part)));
        press_.reset();
    } else if (!draft_.empty()) {
        finish_draft(tool_);
    }
}

void Tools::cancel() {
    if (busy()) {
        session_.document.abandon();
        if (!draft_.empty()) {
            session_.select(extended_ ? std::optional(extended_->item) : std::nullopt);
        }
        session_.knot.reset();
        drop_draft();
        drag_.reset();
        press_.reset();
    } else if (tool_ != Tool::select) {
        tool_ = Tool::select;
    } else {
        session_.select(session_.knot ? session_.selected : std::nullopt);
    }
}

} // namespace tarn::editor
