// Lines while they are drawn, and where their points snap to.
#include "editor/tools.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr double least_apart_m = 0.2;
constexpr double stroke_spacing = 12; // in units of the interface

} // namespace

Paint Brush::paint(std::vector<Xz> points, bool as_stroke) const {
    Paint made{.fade_m = fade_m, .dry = purpose == Purpose::dry};
    if (purpose == Purpose::flow && as_stroke) {
        made.speed_mps = speed_mps;
    } else if (purpose == Purpose::flow) {
        made.flow_mps = to_api(speed_mps * glm::normalize(to_glm(points.at(1)) - to_glm(points[0])));
    }
    made.foam = purpose == Purpose::foam ? std::optional(foam) : std::nullopt;
    made.waves = purpose == Purpose::waves ? std::optional(waves) : std::nullopt;
    made.water = purpose == Purpose::water ? water : "";
    made.width_m = as_stroke ? width_m : made.width_m;
    (as_stroke ? made.points : made.outline) = std::move(points);
    return made;
}

/// To a point of something else, or to the grid.
Xz Tools::snapped(glm::dvec2 pixel, Xz place, std::optional<Item> own) const {
    if (!session_.view.snaps) {
        return place;
    }
    const Scene& scene = session_.document.committed_scene();
    Xz found = to_api(glm::round(to_glm(place) / session_.view.grid_m) * session_.view.grid_m);
    double nearest_px = snap_reach * session_.scale;
    for (const Item item : lines_of(scene)) {
        for (const std::span<const Xz> ring :
             item != own ? rings_of(scene, item) : std::vector<std::span<const Xz>>()) {
            for (const Xz point : ring) {
                if (const auto at = lens_.pixel_of(land_.surface_at(point));
                    at && glm::distance(*at, pixel) < nearest_px) {
                    nearest_px = glm::distance(*at, pixel);
                    found = point;
                }
            }
        }
    }
    return found;
}

std::optional<Tools::Joint> Tools::joint_at(glm::dvec2 pixel, Xz place, std::optional<Item> own) const {
    const Scene& scene = session_.scene();
    if (pointer_.shift) {
        return std::nullopt;
    }
    const bool only_rivers = tool_ == Tool::fall;
    for (std::size_t lake = 0; lake < scene.lakes.size() && !only_rivers; ++lake) {
        if (in_lake(tracks_, lake, place) && (scene.lakes[lake].carve || land_.water_at(place).wet())) {
            return Joint{snapped(pixel, place, own), scene.lakes[lake].name};
        }
    }
    std::optional<Joint> joint;
    double nearest_px = HUGE_VAL;
    for (const Track& track : tracks_) {
        const TrackHit hit = nearest_on(track, lens_, pixel);
        const River* river = track.item.kind == Kind::river ? &scene.rivers[track.item.index] : nullptr;
        const bool is_shore =
            track.item.kind == Kind::lake && scene.lakes[track.item.index].carve && !only_rivers;
        if (track.item == own || !(hit.away_px < nearest_px) || (river == nullptr && !is_shore)) {
            continue;
        }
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
    if (!joint && !only_rivers && scene.ocean && land_.terrain->height_at(place) < scene.ocean->level_m) {
        joint = {place, "the sea"};
    }
    return joint;
}

/// Of the selected river, where a new line would start.
std::optional<Knot> Tools::end_at_cursor() const {
    const Scene& scene = session_.scene();
    const std::vector<Item> items = session_.selection();
    if (tool_ != Tool::river || !draft_.empty() || pointer_.shift || items.size() != 1 ||
        items[0].kind != Kind::river || from_map_file(scene, items[0])) {
        return std::nullopt;
    }
    const std::vector<Xz>& points = scene.rivers[items[0].index].points;
    for (const std::size_t index : {points.size() - 1, std::size_t{0}}) {
        if (const auto at = lens_.pixel_of(land_.surface_at(points[index]));
            at && glm::distance(*at, pointer_.pixel) < snap_reach * session_.scale) {
            return Knot{items[0], 0, index};
        }
    }
    return std::nullopt;
}

bool Tools::closes_loop() const {
    const bool can_close = draft_.size() >= 3 && !extended_ && !draft_is_stroke_;
    const auto first = can_close ? lens_.pixel_of(land_.surface_at(draft_.front())) : std::nullopt;
    return first && glm::distance(*first, pointer_.pixel) < snap_reach * session_.scale;
}

/// Nothing while it has too few points.
std::optional<Edit> Tools::draft_edit(Tool as) const {
    if (draft_.size() < (as == Tool::river || as == Tool::gate || draft_is_stroke_ ? 2 : 3)) {
        return std::nullopt;
    }
    return extended_           ? extend_river(*extended_, {draft_.begin() + 1, draft_.end()})
           : as == Tool::river ? add_river(draft_, river_width_m, draft_is_fed_)
           : as == Tool::lake  ? add_lake(draft_)
           : as == Tool::gate  ? add_gate(draft_[0], draft_[1], land_)
                               : add_paint(brush.paint(draft_, draft_is_stroke_));
}

void Tools::extend_draft() {
    if (closes_loop()) {
        finish_draft(tool_ == Tool::paint ? Tool::paint : Tool::lake);
        return;
    }
    if (const std::optional<Knot> end = end_at_cursor()) {
        extended_ = end;
        draft_.push_back(session_.scene().rivers[end->item.index].points[end->index]);
        return;
    }
    const Xz place = joint_ ? joint_->place : snapped(pointer_.pixel, place_of(*cursor_), std::nullopt);
    if (!draft_.empty() && glm::distance(to_glm(place), to_glm(draft_.back())) < least_apart_m) {
        return;
    }
    const bool arrives = joint_ && !draft_.empty();
    draft_is_fed_ = draft_.empty() ? joint_.has_value() : draft_is_fed_;
    draft_.push_back(place);
    show_draft();
    if (arrives || (tool_ == Tool::gate && draft_.size() > 1)) {
        finish_draft(tool_);
    }
}

void Tools::extend_stroke() {
    if (draft_.empty()) {
        draft_is_stroke_ = true;
        draft_.push_back(place_of(*press_->ground));
    }
    if (cursor_ && glm::distance(to_glm(place_of(*cursor_)), to_glm(draft_.back())) >
                       std::max(stroke_spacing * session_.scale * lens_.pixel_m(*cursor_), least_apart_m)) {
        draft_.push_back(place_of(*cursor_));
        show_draft();
    }
}

void Tools::select_draft(Tool as) {
    extended_ ? session_.select(extended_->item)
              : session_.select_newest(as == Tool::river  ? Kind::river
                                       : as == Tool::lake ? Kind::lake
                                       : as == Tool::gate ? Kind::gate
                                                          : Kind::paint);
}

void Tools::show_draft() {
    if (const std::optional<Edit> edit = draft_edit(tool_); edit && session_.preview(*edit)) {
        select_draft(tool_);
    } else {
        session_.document.abandon();
        session_.select(extended_ ? std::optional(extended_->item) : std::nullopt);
    }
}

void Tools::finish_draft(Tool as) {
    if (const std::optional<Edit> edit = draft_edit(as)) {
        const char* label = extended_           ? "Extend river"
                            : as == Tool::river ? "Draw river"
                            : as == Tool::lake  ? "Draw lake"
                            : as == Tool::gate  ? "Place gate"
                                                : "Paint";
        if (!session_.apply(label, *edit)) {
            return; // the points stay, to be taken back
        }
        select_draft(as);
        tool_ = as == Tool::paint ? tool_ : Tool::select;
    }
    drop_draft();
}

void Tools::drop_draft() {
    draft_.clear();
    extended_.reset();
    draft_is_stroke_ = false;
}

void Tools::take_back() {
    if (!draft_.empty()) {
        draft_.pop_back();
        show_draft();
    }
    if (draft_.empty()) {
        drop_draft();
    }
}

} // namespace tarn::editor
