// The points and handles of the selection, and what dragging each does.
#include "editor/tools.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

// In units of the interface.
constexpr double grab_reach = 9;
constexpr double handle_reach = 36;
constexpr double point_spacing = 20;
constexpr double doubling = 70; // the drag that doubles a depth

constexpr double turn_deg = 0.5; // for each of those units
constexpr double snapped_turn_deg = 15;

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

bool Tools::is_end(const Knot& knot) const {
    return knot.item.kind == Kind::river &&
           (knot.index == 0 || knot.index + 1 == session_.scene().rivers[knot.item.index].points.size());
}

void Tools::add_grip(std::vector<Grip>& grips, Grip::Part part, const Knot& knot, glm::dvec3 anchor,
                     glm::dvec2 aside_px, double value_m) const {
    if (const auto pixel = lens_.pixel_of(anchor)) {
        grips.push_back({part, knot, *pixel + aside_px, anchor, value_m});
    }
}

/// Of a river.
void Tools::add_point_grips(std::vector<Grip>& grips, const Knot& knot) const {
    using Part = Grip::Part;
    const River& river = session_.scene().rivers[knot.item.index];
    const glm::dvec3 point = land_.surface_at(river.points[knot.index]);
    const auto middle = lens_.pixel_of(point);
    if (!middle) {
        return;
    }
    const double reach_px = handle_reach * session_.scale;
    const auto along = static_cast<double>(knot.index);
    const Track& track = *std::ranges::find(tracks_, knot.item, &Track::item);
    const double width_m = value_along(river, &River::width_m, along);
    const glm::dvec3 side =
        across(track.points, std::ranges::lower_bound(track.knots, along) - track.knots.begin());
    glm::dvec2 bank = lens_.pixel_of(point + side * (width_m / 2)).value_or(*middle) - *middle + 1e-9;
    bank *= std::clamp(glm::length(bank), reach_px, 0.4 * lens_.view.size.y + reach_px) / glm::length(bank);
    add_grip(grips, Part::width, knot, point, bank, width_m);
    add_grip(grips, Part::width, knot, point, -bank, width_m);
    // Between the line and a bank: depth on the lower side, and level on the upper.
    const glm::dvec2 way = glm::normalize(bank + glm::dvec2(-bank.y, bank.x));
    const glm::dvec2 below = way * (way.y < 0 ? -1.3 : 1.3) * reach_px;
    const double level_m = value_along(river, &River::level_m, along);
    add_grip(grips, Part::depth, knot, point, below, value_along(river, &River::depth_m, along));
    add_grip(grips, Part::point_level, knot, point, -below, std::isnan(level_m) ? point.y : level_m);
}

void Tools::add_body_grips(std::vector<Grip>& grips, Item item) const {
    using Part = Grip::Part;
    const Scene& scene = session_.scene();
    const double reach_px = handle_reach * session_.scale;
    if (item.kind == Kind::lake) {
        const Lake& lake = scene.lakes[item.index];
        const glm::dvec3 middle = land_.surface_at(extent_of(scene, {&item, 1}).middle());
        add_grip(grips, Part::level, {item}, middle, {0, -0.4 * reach_px},
                 lake.level_m.value_or(session_.baked_level_m(item)));
        if (lake.carve) {
            add_grip(grips, Part::depth, {item}, middle, {0, 0.4 * reach_px}, lake.depth_m);
        }
    } else if (item.kind == Kind::river && takes_outflow_level(scene.rivers[item.index])) {
        const River& river = scene.rivers[item.index];
        add_grip(grips, Part::level, {item}, land_.surface_at(river.points.back()), {0, -0.6 * reach_px},
                 river.outflow_level_m.value_or(session_.baked_level_m(item)));
    } else if (item.kind == Kind::ocean) {
        grips.push_back(
            {Part::level, {item}, lens_.view.middle(), session_.navigator.target(), scene.ocean->level_m});
    } else if (item.kind == Kind::prop && scene.dressing.props[item.index].kind != PropKind::model) {
        const PlacedProp& prop = scene.dressing.props[item.index];
        add_grip(grips, Part::width, {item}, land_.surface_at(prop.place), {reach_px, 0}, prop.size_m);
    }
}

std::vector<Tools::Grip> Tools::handles() const {
    using Part = Grip::Part;
    const Scene& scene = session_.scene();
    const std::vector<Item> items = session_.selection();
    std::vector<Grip> grips;
    if (items.empty() || std::ranges::any_of(items, [&](Item item) { return from_map_file(scene, item); })) {
        return grips;
    }
    const Item item = items.back();
    const std::optional<Knot> chosen = session_.knot;
    if (const Footprint extent = extent_of(scene, items); !extent.empty() && !chosen) {
        const double reach_px = handle_reach * session_.scale;
        const glm::dvec3 middle = land_.surface_at(extent.middle());
        add_grip(grips, Part::move, {item}, middle, {0, -1.1 * reach_px});
        add_grip(grips, Part::turn, {item}, middle, {0, -1.7 * reach_px});
    }
    if (items.size() > 1) {
        return grips;
    }
    if (chosen && exists(scene, *chosen) && item.kind == Kind::river) {
        add_point_grips(grips, *chosen);
    }
    add_body_grips(grips, item);
    const auto rings = rings_of(scene, item);
    for (Knot knot{item}; knot.ring < rings.size(); ++knot.ring) {
        std::optional<glm::dvec2> last;
        for (knot.index = 0; knot.index < rings[knot.ring].size(); ++knot.index) {
            const glm::dvec3 point = land_.surface_at(rings[knot.ring][knot.index]);
            const auto pixel = lens_.pixel_of(point);
            if (pixel && lens_.view.contains(*pixel) &&
                (!last || glm::distance(*last, *pixel) > point_spacing * session_.scale ||
                 knot == session_.knot || is_end(knot))) {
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
    for (const auto& [item, point] : spots_) {
        if (const auto at = lens_.pixel_of(point)) {
            consider({Grip::Part::spot, {item}, *at, point});
        }
    }
    if (found) {
        return found;
    }
    for (const Track& track : tracks_) {
        const TrackHit hit = nearest_on(track, lens_, pixel);
        const bool open = session_.selection() == std::vector{track.item} && !pointer_.shift &&
                          session_.view.guides && !from_map_file(scene, track.item);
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

void Tools::drag() {
    const Grip& grip = *drag_;
    const Scene& scene = session_.document.committed_scene();
    const glm::dvec2 pixel = grip.pixel + pointer_.pixel - press_->pixel;
    const double down = (pixel.y - grip.pixel.y) / session_.scale;
    const double level_m = grip.value_m - down * std::clamp(lens_.pixel_m(grip.anchor) / 4, 0.01, 0.2);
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
        set(river ? ".outflow_level_m" : ".level_m", level_m);
        break;
    case Grip::Part::point_level:
        session_.preview(set_along(grip.knot, &River::level_m, level_m, pointer_.shift));
        break;
    case Grip::Part::spot:
    case Grip::Part::move:
    case Grip::Part::turn:
        drag_selection(grip, pixel);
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
    joint_ =
        !inserted && is_end(grip.knot) ? joint_at(pixel, place_of(*point), grip.knot.item) : std::nullopt;
    const Xz place = joint_ ? joint_->place : snapped(pixel, place_of(*point), grip.knot.item);
    session_.preview(inserted ? insert_point(grip.knot, place) : move_point(grip.knot, place));
}

void Tools::drag_selection(const Grip& grip, glm::dvec2 pixel) {
    const ViewOptions& view = session_.view;
    Move move{.about = place_of(grip.anchor)};
    if (grip.part == Grip::Part::turn) {
        const double step_deg = view.snaps ? snapped_turn_deg : 1;
        move.turn_deg =
            step_deg * std::round((pixel.x - grip.pixel.x) / session_.scale * turn_deg / step_deg);
    } else if (const auto from = lens_.pixel_of(grip.anchor)) {
        const glm::dvec2 to = *from + pixel - grip.pixel;
        const std::optional<glm::dvec3> point = lens_.at_height(to, grip.anchor.y);
        if (!point) {
            return;
        }
        glm::dvec2 by = to_glm(place_of(*point)) - to_glm(move.about);
        if (grip.part == Grip::Part::spot) {
            by = to_glm(snapped(to, place_of(*point), grip.knot.item)) - to_glm(move.about);
        } else if (view.snaps) {
            by = glm::round(by / view.grid_m) * view.grid_m;
        }
        move.by = to_api(by);
    }
    session_.preview(rearrange(session_.selection(), move));
}

} // namespace tarn::editor
