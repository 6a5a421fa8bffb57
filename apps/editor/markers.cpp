// What is drawn flat over the picture: handles, labels, the north arrow and the scale.
#include "editor/panels.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tarn::editor {
namespace {

constexpr Color shade = 0xB0000000;

void label(ImDrawList& list, ImVec2 at, const std::string& text) {
    const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
    list.AddRectFilled({at.x - 3, at.y - 1}, {at.x + size.x + 3, at.y + size.y + 1}, shade, 3);
    list.AddText(at, white, text.data(), text.data() + text.size());
}

void draw_marker(ImDrawList& list, const Marker& marker, float scale) {
    using Shape = Marker::Shape;
    const auto [x, y] = im(marker.pixel);
    const float r = marker.radius * scale;
    if (marker.shape == Shape::ring) {
        list.AddCircle({x, y}, r, shade, 0, 3.5F * scale);
        list.AddCircle({x, y}, r, marker.color, 0, 2 * scale);
    } else if (marker.shape == Shape::square) {
        list.AddRectFilled({x - r, y - r}, {x + r, y + r}, shade, scale);
        list.AddRectFilled({x - r + scale, y - r + scale}, {x + r - scale, y + r - scale}, marker.color);
    } else if (marker.shape == Shape::up_down) {
        list.AddCircleFilled({x, y}, 1.6F * r, shade);
        for (const float way : {-r, r}) {
            list.AddTriangleFilled({x, y + 1.3F * way}, {x - 0.9F * way, y + 0.2F * way},
                                   {x + 0.9F * way, y + 0.2F * way}, marker.color);
        }
    } else if (marker.shape == Shape::warning) {
        list.AddTriangleFilled({x, y - r}, {x - r, y - 2.8F * r}, {x + r, y - 2.8F * r}, trouble_color);
    } else {
        list.AddCircleFilled({x, y}, r + scale, shade);
        list.AddCircleFilled({x, y}, r, marker.color);
    }
    if (marker.shape == Shape::plus) {
        list.AddRectFilled({x - 0.6F * r, y - scale}, {x + 0.6F * r, y + scale}, shade);
        list.AddRectFilled({x - scale, y - 0.6F * r}, {x + scale, y + 0.6F * r}, shade);
    }
    if (!marker.label.empty()) {
        label(list, {std::round(x + r + 9 * scale), std::round(y - ImGui::GetFontSize() / 2)}, marker.label);
    }
}

/// A north arrow, and a bar that is to scale in the middle of the view.
void draw_bearings(ImDrawList& list, const PanelState& ui, const Lens& lens) {
    const double unit = ui.session.scale;
    const glm::dvec2 middle = lens.view.corner + glm::dvec2(26 * unit, lens.view.size.y - 26 * unit);
    const double bearing = ui.session.navigator.bearing_rad();
    const glm::dvec2 north = -13 * unit * glm::dvec2(std::sin(bearing), std::cos(bearing));
    const glm::dvec2 side = 0.36 * glm::dvec2(-north.y, north.x);
    list.AddCircleFilled(im(middle), ui.pixels(16), shade);
    list.AddTriangleFilled(im(middle + north), im(middle + side), im(middle - side), trouble_color);
    list.AddTriangleFilled(im(middle - north), im(middle - side), im(middle + side), white);
    if (const auto ground = ui.session.land.pick(lens, lens.view.middle())) {
        const double bar_m = round_length_m(130 * unit * lens.pixel_m(*ground));
        const glm::dvec2 start = middle + unit * glm::dvec2(28, 8);
        const glm::dvec2 end = start + glm::dvec2(bar_m / lens.pixel_m(*ground), 3 * unit);
        list.AddRectFilled(im(start - unit), im(end + unit), shade);
        list.AddRectFilled(im(start), im(end), white);
        label(list, im(glm::round(start + unit * glm::dvec2(2, -21))),
              bar_m < 1000 ? fmt::format("{:g} m", bar_m) : fmt::format("{:g} km", bar_m / 1000));
    }
}

} // namespace

void draw_markers(const PanelState& ui, const Overlay& overlay) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const Lens lens = ui.session.lens();
    list.PushClipRect(im(lens.view.corner), im(lens.view.corner + lens.view.size));
    for (const Marker& marker : overlay.markers) {
        draw_marker(list, marker, ui.pixels(1));
    }
    if (const auto& box = overlay.box) {
        list.AddRect(im(box->corner), im(box->corner + box->size), chosen_color, 0, 0, ui.pixels(1.5));
    }
    if (ui.session.view.guides) {
        draw_bearings(list, ui, lens);
    }
    list.PopClipRect();
}

} // namespace tarn::editor
