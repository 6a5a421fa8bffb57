#include "editor/editor.hpp"

#include "io/files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {
namespace {

constexpr double clear_air_m = 3000;
constexpr double longest_flight_s = 0.1; // in one frame
constexpr double haste = 3;              // with Shift

} // namespace

Editor::Editor(Document document, const Services& services, std::unique_ptr<LivePicture> picture)
    : gui_(ImGui::CreateContext(), ImGui::DestroyContext), session_(std::move(document), services),
      picture_(std::move(picture)) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false; // it would need frames while nothing happens
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    tools_.on_toy = [this](Toy toy, glm::dvec3 target) { picture_->add_toy(toy, target); };
}

Result<std::unique_ptr<Editor>> Editor::create(host::Context& context, VkFormat format, Document document,
                                               const Services& services) {
    TARN_ASSIGN(auto picture, LivePicture::create(context, services.tasks));
    std::unique_ptr<Editor> editor(new Editor(std::move(document), services, std::move(picture)));
    TARN_ASSIGN(editor->renderer_, WindowRenderer::create(context, format));
    editor->session_.view.playing = !context.on_cpu();
    return editor;
}

bool Editor::update(double seconds) {
    // The first frame lays out the viewport, which the camera then needs.
    return laid_out_ && session_.update(seconds);
}

void Editor::think(const Controls& controls, double now_s) {
    session_.scale = controls.scale;
    if (fonts_.update(session_.document, session_.scale)) {
        new_font_ = true;
        set_style(session_.scale);
    }
    const ImGuiIO& io = ImGui::GetIO();
    const double wheel = io.MouseWheel;
    ImGui::NewFrame();
    const bool free = session_.dialog == Dialog::none;
    if (const std::filesystem::path& path = controls.dropped; !path.empty() && free) {
        ui_.settle();
        if (is_mesh_file(path)) {
            tools_.mesh_file = path;
            tools_.choose(Tool::mesh);
        } else {
            is_map_file(path) ? session_.import(path, true, true, "") : session_.open(path);
        }
    }
    ui_.key = controls.key;
    draw_panels(ui_);
    dialogs_.draw(ui_);
    if (!std::exchange(laid_out_, true)) {
        session_.update(0);
    }
    if (free && controls.way != glm::dvec3(0)) {
        session_.navigator.fly(controls.way,
                               std::min<double>(io.DeltaTime, longest_flight_s) * (io.KeyShift ? haste : 1),
                               session_.land);
    }
    const glm::dvec2 mouse(io.MousePos.x, io.MousePos.y);
    tools_.update({mouse, free && !io.WantCaptureMouse && session_.viewport.contains(mouse), io.MouseDown[0],
                   io.MouseDown[1], io.MouseDown[2], ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left),
                   io.KeyShift, io.KeyAlt, wheel});
    overlay_ = tools_.overlay();
    for (const std::vector<glm::dvec3>& line : picture().fishing_lines) {
        overlay_.strokes.push_back({line, 0xD0FFFFFF, 0.8F});
    }
    draw_markers(ui_, overlay_);
    ImGui::Render();
    ask_for_picture(now_s);
    log_view();
}

bool Editor::playing() const {
    return session_.view.playing && !ui_.wants_screenshot && session_.dialog == Dialog::none;
}

void Editor::ask_for_picture(double now_s) {
    const Navigator& navigator = session_.navigator;
    if (std::exchange(ui_.wants_no_toys, false)) {
        picture_->clear_toys();
    }
    // From far off, the haze of a real day would hide the land.
    const double haze = session_.submerged() ? 1 : std::min(clear_air_m / navigator.distance_m(), 1.0);
    const ViewOptions& view = session_.view;
    picture_->request(
        {.version = session_.document.version(),
         .land = session_.land,
         .world = session_.bake.baked && session_.land.world ? session_.bake.baked->world : nullptr,
         .camera = navigator.camera(),
         .size = session_.viewport.size,
         .haze = static_cast<float>(haze),
         .debug_view = view.debug_view,
         .playing = playing(),
         .handled = ImGui::IsAnyMouseDown() || session_.bake.busy,
         .relief = navigator.travel() == Travel::map && !navigator.gliding() && view.guides &&
                   view.debug_view.empty()},
        now_s);
}

Result<bool> Editor::update_picture(double now_s) {
    TARN_ASSIGN(const bool news, picture_->update(now_s));
    const PictureStatus& status = picture();
    if (const PictureTimes& times = status.times;
        std::exchange(logged_picture_, times.number) != times.number) {
        session_.log(fmt::format("Drew {} {} x {} in {:.0f} ms", times.fine ? "finely" : "coarsely",
                                 times.size.x, times.size.y, 1000 * times.seconds));
    }
    if (ui_.wants_screenshot && !status.busy && !session_.bake.busy && status.fine) {
        ui_.wants_screenshot = false;
        save_screenshot();
        return true;
    }
    return news;
}

void Editor::save_screenshot() {
    const Result<RgbImage<std::uint8_t>> image = picture_->read();
    const std::filesystem::path& scene = session_.document.path();
    const std::filesystem::path path =
        unused_path(scene.parent_path(), io::utf8(scene.stem()) + "-screenshot", ".png");
    if (session_.check(image ? write_png(path, *image) : image.error())) {
        session_.say("Saved " + io::utf8(path));
    }
}

void Editor::log_view() {
    if (std::exchange(logged_controls_, ui_.controls) != ui_.controls) {
        session_.log("Controls" + ui_.controls);
    }
    const Lens lens = session_.lens();
    if (!session_.navigator.gliding() && !ImGui::IsAnyMouseDown() &&
        std::exchange(logged_lens_, lens) != lens) {
        const Camera camera = session_.navigator.camera();
        session_.log(fmt::format("View of {} x {} at {}, {}: from {} to {}, {} degrees high",
                                 lens.view.size.x, lens.view.size.y, lens.view.corner.x, lens.view.corner.y,
                                 point_text(camera.position), point_text(camera.look_at), camera.fov_deg));
    }
}

Result<void> Editor::record(host::Frame& frame, const host::Screen& screen, double now_s) {
    const ImDrawData& panels = *ImGui::GetDrawData();
    return renderer_.record(frame, screen,
                            {.picture = picture_->layers(),
                             .overlay = &overlay_,
                             .panels = {panels.CmdLists, static_cast<std::size_t>(panels.CmdListsCount)},
                             .dialog = ui_.dialog,
                             .new_font = std::exchange(new_font_, false),
                             .lens = session_.lens(),
                             .scale = session_.scale,
                             .time_s = now_s});
}

void Editor::quit() {
    ui_.settle();
    session_.quit();
}

std::string Editor::title() const {
    return fmt::format("{}{} - Tarn", session_.document.modified() ? "*" : "",
                       io::utf8(session_.document.path().filename()));
}

} // namespace tarn::editor
