// What the tools show: the line of help, and their guides over the picture.
#include "editor/tools.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {

std::string Tools::hint() const {
    const Travel travel = session_.navigator.travel();
    const std::string around = travel == Travel::map   ? "Drag: pan.  Wheel: zoom."
                               : travel == Travel::fly ? "Right-drag: look.  W A S D Q E: fly.  Wheel: zoom."
                                                       : "Drag: pan.  Right-drag: orbit.  Wheel: zoom.";
    const bool wet = cursor_ && land_.water_at(place_of(*cursor_)).wet();
    switch (tool_) {
    case Tool::river:
        return closes_loop()     ? "Click: close the loop into a lake."
               : end_at_cursor() ? "Click: extend it from this end.  Shift: start another river."
               : joint_          ? fmt::format("Click: {} {}.  Shift: do not join.",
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
    case Tool::paint:
        return draft_.empty()
                   ? "Drag: paint a stroke.  Click: start an outline.  Middle-drag: pan.  Esc: done."
               : draft_is_stroke_
                   ? "Release: end the stroke."
                   : "Click: next corner.  Click the first, or press Enter, to close.  Backspace: take back.";
    case Tool::fall:
        return joint_ ? fmt::format("Click: put a fall on {}.", joint_->water)
                      : "Point at a river.  " + around;
    case Tool::lamp:
        return "Click: hang a lamp.  Esc: done.  " + around;
    case Tool::mesh:
        return mesh_file.empty() ? "Choose a file, on the right."
                                 : "Click: put the mesh's origin here.  " + around;
    case Tool::gate:
        return draft_.empty() ? "Click one bank, as high as the gate is to stand.  " + around
                              : "Click the other bank.";
    case Tool::stone:
    case Tool::boat:
        return wet ? (tool_ == Tool::stone ? "Click: throw a stone." : "Click: drop a boat.")
                   : "Point at water.  " + around;
    case Tool::select:
        break;
    }
    return grip_hint(around);
}

std::string Tools::grip_hint(const std::string& around) const {
    const Scene& scene = session_.scene();
    const std::optional<Grip>& grip = drag_ ? drag_ : hovered_;
    if (!grip || grip->knot.item.index >= count_of(scene, grip->knot.item.kind)) {
        const bool dry = scene.lakes.empty() && scene.rivers.empty() && !scene.ocean;
        return (session_.submerged() ? "U: come up.  "
                : dry                ? "Choose River above to draw one.  "
                                     : "Click water to select it.  Shift-drag: select several.  ") +
               around;
    }
    const bool river = grip->knot.item.kind == Kind::river;
    const char* whole = river ? "  Shift: the whole river." : "";
    switch (grip->part) {
    case Grip::Part::body:
        return fmt::format("Click: select {}.  Shift: add it.  {}", name_of(scene, grip->knot.item), around);
    case Grip::Part::width:
        return fmt::format("Drag out or in: size.{}", whole);
    case Grip::Part::depth:
        return fmt::format("Drag down or up: depth.{}", whole);
    case Grip::Part::level:
        return river ? "Drag up or down: the level at its end." : "Drag up or down: level.";
    case Grip::Part::point_level:
        return fmt::format("Drag up or down: the level at this point.{}", whole);
    case Grip::Part::move:
        return "Drag: move the selection.  N: snap.";
    case Grip::Part::turn:
        return "Drag sideways: turn the selection.  N: snap.";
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
                {grip.pixel, Marker::Shape::dot, chosen ? chosen_color : white, lit || chosen ? 6.5F : 4.5F});
            continue;
        }
        if (grip.part == Grip::Part::move || grip.part == Grip::Part::turn) {
            const bool moves = grip.part == Grip::Part::move;
            overlay.markers.push_back({grip.pixel, moves ? Marker::Shape::plus : Marker::Shape::ring,
                                       lit ? white : joined_color, 6, moves ? "move" : "turn"});
            continue;
        }
        const bool width = grip.part == Grip::Part::width;
        const char* name = grip.part == Grip::Part::level || grip.part == Grip::Part::point_level ? "level"
                           : !width                                                               ? "depth"
                           : grip.knot.item.kind == Kind::prop                                    ? "size"
                                                                                                  : "width";
        const bool named = std::exchange(last_part, grip.part) != grip.part;
        overlay.markers.push_back({grip.pixel, width ? Marker::Shape::square : Marker::Shape::up_down,
                                   lit ? white : joined_color, 6,
                                   named ? fmt::format("{} {} m", name, number_text(grip.value_m)) : ""});
    }
    if (!drag_ && hovered_ && hovered_->part == Grip::Part::line) {
        overlay.markers.push_back({hovered_->pixel, Marker::Shape::plus, chosen_color, 7});
    }
}

void Tools::add_draft(Overlay& overlay) const {
    const auto outline = [&](std::span<const Xz> points, Ends ends) {
        const double spacing_m = 6 * lens_.pixel_m(land_.surface_at(points.front()));
        overlay.strokes.push_back({lay_track((tool_ == Tool::paint ? straight_through : spline_through)(
                                                 points, ends, std::max(spacing_m, 1.0)),
                                             land_)
                                       .points,
                                   joined_color, 2});
    };
    if (tool_ == Tool::fill && hollow_) {
        outline(hollow_->shore, Ends::closed);
    } else if (tool_ == Tool::spring && !stream_.empty()) {
        outline(stream_, Ends::open);
    }
    if (draft_.empty() || draft_is_stroke_) {
        return;
    }
    if (!session_.document.previewing() && draft_.size() > 1) {
        outline(draft_, Ends::open);
    }
    if (cursor_ && !(press_ && press_->moved)) {
        const Xz next = closes_loop() ? draft_.front() : joint_ ? joint_->place : place_of(*cursor_);
        overlay.strokes.push_back({{land_.surface_at(draft_.back()), land_.surface_at(next)}, white, 1.4F});
    }
    for (const Xz point : draft_) {
        if (const auto pixel = lens_.pixel_of(land_.surface_at(point))) {
            overlay.markers.push_back({*pixel, Marker::Shape::dot, white, 4.5F});
        }
    }
    if (closes_loop()) {
        overlay.markers.push_back({*lens_.pixel_of(land_.surface_at(draft_.front())), Marker::Shape::ring,
                                   joined_color, 11, tool_ == Tool::paint ? "close" : "lake"});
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
    const auto mark = [&](Xz place, Marker::Shape shape, Color color, float radius,
                          const std::string& label = "") {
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
    const std::vector<Item> selection = session_.selection();
    add_tracks(overlay, scene, tracks_, selection,
               hovered_ ? std::optional(hovered_->knot.item) : std::nullopt, lens_, session_.scale);
    for (const auto& [item, point] : spots_) {
        if (const auto pixel = lens_.pixel_of(point); pixel && lens_.view.contains(*pixel)) {
            const bool chosen = std::ranges::count(selection, item) > 0;
            overlay.markers.push_back({*pixel,
                                       item.kind == Kind::fall ? Marker::Shape::square : Marker::Shape::ring,
                                       chosen                    ? chosen_color
                                       : item.kind == Kind::lamp ? white
                                                                 : water_color,
                                       chosen ? 6.0F : 4.0F});
        }
    }
    if (press_ && press_->moved && press_->purpose == Press::Purpose::box) {
        overlay.box = Rectangle{press_->pixel, pointer_.pixel - press_->pixel};
    }
    if (const std::optional<Knot> end = end_at_cursor()) {
        mark(scene.rivers[end->item.index].points[end->index], Marker::Shape::ring, joined_color, 11,
             "extend");
    }
    if (session_.bake.baked && !busy()) {
        for (const BakeNote& note : session_.bake.baked->notes) {
            if (session_.selected && session_.selected->index < count_of(scene, session_.selected->kind) &&
                note.body == name_of(scene, *session_.selected)) {
                mark(note.place, Marker::Shape::warning, chosen_color, 7);
            }
        }
    }
    if (tool_ == Tool::select && laid_version_ == session_.document.version()) {
        add_handles(overlay);
    }
    add_draft(overlay);
    if (joint_) {
        mark(joint_->place, Marker::Shape::ring, joined_color, 11, joint_->water);
    }
    return overlay;
}

} // namespace tarn::editor
