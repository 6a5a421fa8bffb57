// The panels that change nothing in the scene: views, uniform blocks, probe, profile, warnings and timings.
#include "editor/panels.hpp"

#include "editor/fields.hpp"
#include <tarn/environment_layouts.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace tarn::editor {
namespace {

struct Station {
    double along_m = 0;
    Xz place{};
    double ground_m = 0; // before carving
    double bed_m = 0;
    SurfaceSample water{};
};

std::vector<Station> stations_of(const Track& track, const Land& land, std::size_t most) {
    std::vector<Station> stations;
    const std::size_t stride = track.points.size() / most + 1;
    double along_m = 0;
    for (std::size_t at = 0; at < track.points.size(); ++at) {
        const Xz place = place_of(track.points[at]);
        along_m += at == 0 ? 0 : glm::distance(to_glm(place), to_glm(place_of(track.points[at - 1])));
        if (at % stride == 0 || at + 1 == track.points.size()) {
            stations.push_back(
                {along_m, place, land.terrain->height_at(place), land.ground_m(place), land.water_at(place)});
        }
    }
    return stations;
}

void row(std::string_view label, const std::string& value) {
    show(label, faint_color);
    ImGui::SameLine(5.2F * ImGui::GetFontSize());
    show(value);
}

} // namespace

void draw_view_options(PanelState& ui) {
    ViewOptions& view = ui.session.view;
    ImGui::Checkbox("Guides", &view.guides);
    ImGui::SameLine();
    ImGui::Checkbox("Flow arrows", &view.flow_arrows);
    static const keys::Key grid = quantity("Grid", {0.1, 1000}, "m", 0.1);
    checkbox("Snap to points and the grid", view.snaps);
    number_field(grid, view.grid_m);
    ui.wants_screenshot |= ImGui::Button("Save a screenshot");
    ImGui::BeginDisabled(!ui.picture.toys);
    ImGui::SameLine();
    ui.wants_no_toys |= ImGui::Button("Clear boats");
    ImGui::EndDisabled();
    heading("Show");
    if (choice("the picture", -1, view.debug_view.empty())) {
        view.debug_view.clear();
    }
    for (int id = 0; const std::string_view name : debug_views()) {
        if (choice(name, id++, name == view.debug_view)) {
            view.debug_view = name;
        }
    }
}

void draw_blocks(const PanelState& ui) {
    if (!ui.picture.blocks) {
        show("They come with the next picture.", faint_color);
        return;
    }
    for (const UniformBlock which : std::span(uniform_blocks).first(5)) {
        const PackedBlock block = pack_block(*ui.picture.blocks, which);
        if (!ImGui::CollapsingHeader(std::string(block.name).c_str(), ImGuiTreeNodeFlags_DefaultOpen)) {
            continue;
        }
        for (const BlockMember& member : block.members) {
            std::string values;
            for (std::size_t at = 0; at < member.size / 4; ++at) {
                std::int32_t word = 0;
                std::memcpy(&word, &block.bytes[member.offset + 4 * at], sizeof word);
                values += at == 0 ? "" : at % 4 == 0 ? "\n" : "  ";
                values += member.type.starts_with('i') ? fmt::format("{}", word)
                                                       : fmt::format("{:.5g}", std::bit_cast<float>(word));
            }
            show(member.name, faint_color);
            explain(fmt::format("{} at byte {}", member.type, member.offset));
            if (member.size <= 8) {
                ImGui::SameLine();
            }
            show(values);
        }
    }
}

void draw_probe(const PanelState& ui) {
    const Session& session = ui.session;
    const std::optional<glm::dvec3> cursor = ui.tools.cursor();
    if (!cursor) {
        show_wrapped("Point at the picture to probe it.", faint_color);
        return;
    }
    row("x, z", fmt::format("{:.1f}, {:.1f}", cursor->x, cursor->z));
    row("Ground", fmt::format("{:.2f} m", session.land.ground_m(place_of(*cursor))));
    const DVec3 point{cursor->x, topmost, cursor->z};
    SurfaceSample water;
    if (!session.land.world ||
        !sample_surface(*session.land.world, ui.picture.time_s, {&point, 1}, {&water, 1}) || !water.wet()) {
        row("Water", "none");
        return;
    }
    const WorldInfo& info = session.land.world->info();
    const double bearing_deg =
        std::fmod(glm::degrees(std::atan2(water.flow_mps.x, -water.flow_mps.z)) + 360, 360);
    const float speed_mps = glm::length(to_glm(water.flow_mps));
    row("Body", water.body < info.bodies.size() ? info.bodies[water.body].name : "");
    row("Water", info.waters[water.water].name);
    row("Level", fmt::format("{:.2f} m", water.level_m));
    row("Wave", fmt::format("{:+.3f} m", water.surface_m - water.level_m));
    row("Tilt", fmt::format("{:.1f}°", glm::degrees(std::acos(std::min(water.normal.y, 1.0F)))));
    row("Depth", fmt::format("{:.2f} m", water.depth_m));
    row("Flow", speed_mps < 0.005F ? "still" : fmt::format("{:.2f} m/s, {:.0f}°", speed_mps, bearing_deg));
    row("Shore", fmt::format("{:.1f} m", water.shore_m));
}

void draw_profile(PanelState& ui) {
    Session& session = ui.session;
    const std::span<const Track> tracks = ui.tools.tracks();
    const auto track =
        std::ranges::find_if(tracks, [&](const Track& one) { return one.item == session.selected; });
    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (track == tracks.end() || track->item.kind != Kind::river || room.x < 8 || room.y < 8) {
        show("Select a river to see its long profile.", faint_color);
        return;
    }
    const std::vector<Station> stations =
        stations_of(*track, session.land, static_cast<std::size_t>(room.x / 2));
    double low_m = HUGE_VAL;
    double high_m = -HUGE_VAL;
    for (const Station& station : stations) {
        low_m = std::min({low_m, station.bed_m, station.ground_m});
        high_m = std::max(
            {high_m, station.ground_m, station.water.wet() ? station.water.level_m : low_m, low_m + 2});
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton("profile", room);
    const auto at = [&](const Station& station, double height_m) {
        return ImVec2(corner.x + room.x * static_cast<float>(station.along_m / stations.back().along_m),
                      corner.y +
                          room.y * static_cast<float>(0.04 + 0.88 * (high_m - height_m) / (high_m - low_m)));
    };
    constexpr Color ground_color = 0xFF78B4D2;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::size_t index = 1; index < stations.size(); ++index) {
        const Station& last = stations[index - 1];
        const Station& next = stations[index];
        list.AddRectFilled(at(last, last.bed_m), {at(next, 0).x, corner.y + room.y}, 0xFF34424E);
        if (last.water.wet() && next.water.wet()) {
            list.AddRectFilled(at(last, last.water.level_m), at(next, last.bed_m), 0xFFA06E28);
            list.AddLine(at(last, last.water.level_m), at(next, next.water.level_m), water_color,
                         ui.pixels(1.5));
        }
        list.AddLine(at(last, last.ground_m), at(next, next.ground_m), ground_color, ui.pixels(1));
    }
    const auto legend = [&](float line, Color color, const std::string& text) {
        list.AddText({corner.x + room.x - ImGui::CalcTextSize(text.c_str()).x - 2,
                      corner.y + line * ImGui::GetFontSize()},
                     color, text.c_str());
    };
    legend(0, faint_color,
           fmt::format("{:.0f} m long, between {:.1f} and {:.1f} m", stations.back().along_m, low_m, high_m));
    legend(1, ground_color, "ground before carving");
    legend(2, water_color, "water level");
    if (ImGui::IsItemHovered()) {
        const Station& near = *std::ranges::min_element(stations, {}, [&](const Station& station) {
            return std::abs(at(station, 0).x - ImGui::GetMousePos().x);
        });
        list.AddLine(at(near, high_m), at(near, low_m), white);
        explain(fmt::format(
            "At {:.0f} m: ground {:.2f} m, {}. Click to go there.", near.along_m, near.ground_m,
            near.water.wet() ? fmt::format("level {:.2f} m, depth {:.2f} m, {:.2f} m/s", near.water.level_m,
                                           near.water.depth_m, glm::length(to_glm(near.water.flow_mps)))
                             : "dry"));
        if (clicked) {
            session.look_at(near.place, 50);
        }
    }
}

std::size_t warning_count(const Session& session) {
    // Every carved body has a note of its earthworks, which is no cause for alarm.
    const auto is_warning = [](const BakeNote& note) { return note.cut.most_m + note.fill.most_m == 0; };
    return session.document.version()->warnings.size() +
           (session.bake.baked ? std::ranges::count_if(session.bake.baked->notes, is_warning) : 0);
}

void draw_warnings(PanelState& ui) {
    Session& session = ui.session;
    if (warning_count(session) == 0) {
        show("The bake had nothing to repair.", faint_color);
    }
    for (int id = 0;
         const BakeNote& note : session.bake.baked ? session.bake.baked->notes : std::vector<BakeNote>()) {
        const std::string text = (note.body.empty() ? "" : note.body + ": ") + note.message;
        if (choice(text, id++, false) && !note.body.empty()) {
            ui.settle();
            session.look_at(note.place, 60);
            session.select(item_named(session.scene(), note.body));
        }
        explain(text + (note.body.empty() ? "" : ". Click to go there."));
    }
    for (const std::string& warning : session.document.version()->warnings) {
        show_wrapped(warning, faint_color);
    }
}

void draw_timings(const PanelState& ui) {
    const PictureTimes& times = ui.picture.times;
    const Baked* baked = ui.session.bake.baked.get();
    if (times.number == 0 || baked == nullptr) {
        return;
    }
    show_wrapped(
        fmt::format("Bake {:.0f} ms. Picture {:.0f} ms at {} x {}, on {}. The water's passes, in ms:",
                    1000 * baked->seconds, 1000 * times.seconds, times.size.x, times.size.y,
                    ui.picture.device),
        faint_color);
    if (ImGui::BeginTable("passes", 5)) {
        for (const PassTime& pass : times.passes) {
            ImGui::TableNextColumn();
            show(fmt::format("{} {:.2f}", pass.pass, pass.milliseconds));
        }
        ImGui::EndTable();
    }
}

} // namespace tarn::editor
