#include "editor/window.hpp"

#include "core/try.hpp"
#include "editor/canvas.hpp"
#include "editor/panels.hpp"
#include "io/files.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <deque>
#include <set>

namespace tarn::editor {
namespace {

namespace fs = std::filesystem;

constexpr glm::dvec2 usual_size{1360, 820}; // in units of the interface
constexpr glm::dvec2 least_size{640, 400};
constexpr double font_size = 15;
constexpr double frame_s = 1.0 / 60;
constexpr double idle_s = 0.2;
constexpr int settling_frames = 3; // that ImGui takes to lay out what an event has changed
constexpr double clear_air_m = 3000;

constexpr std::array text_fonts{
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "C:/Windows/Fonts/segoeui.ttf",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"};
constexpr std::array east_asian_fonts{"/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
                                      "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                                      "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
                                      "C:/Windows/Fonts/msyh.ttc"};

/// Hands ImGui at most one press or release a frame, at the place where it happened. ImGui samples its input
/// once a frame, and on a slow machine whole clicks would pass between two.
class Input {
public:
    explicit Input(GLFWwindow* window) {
        glfwSetWindowUserPointer(window, this);
        glfwSetCursorPosCallback(
            window, [](GLFWwindow* in, double x, double y) { of(in).add({Event::move, {x, y}}); });
        glfwSetCursorEnterCallback(window, [](GLFWwindow* in, int entered) {
            glm::dvec2 at(0);
            glfwGetCursorPos(in, &at.x, &at.y);
            of(in).add({entered != 0 ? Event::move : Event::leave, at});
        });
        glfwSetScrollCallback(window,
                              [](GLFWwindow* in, double x, double y) { of(in).add({Event::wheel, {x, y}}); });
        glfwSetMouseButtonCallback(window, [](GLFWwindow* in, int button, int action, int) {
            of(in).add({Event::button, {}, button, action});
        });
        glfwSetKeyCallback(window, [](GLFWwindow* in, int key, int, int action, int) {
            of(in).add({Event::key, {}, key, action});
        });
        glfwSetCharCallback(window, [](GLFWwindow* in, unsigned letter) {
            of(in).add({Event::letter, {}, static_cast<int>(letter)});
        });
        glfwSetWindowRefreshCallback(window, [](GLFWwindow* in) { of(in).add({Event::redraw}); });
        glfwSetFramebufferSizeCallback(window, [](GLFWwindow* in, int, int) { of(in).add({Event::redraw}); });
        glfwSetDropCallback(window, [](GLFWwindow* in, int, const char** paths) {
            of(in).dropped = io::path_from_utf8(paths[0]);
            of(in).add({Event::redraw});
        });

        ImGuiIO& io = ImGui::GetIO();
        io.ClipboardUserData = window;
        io.GetClipboardTextFn = [](void* in) { return glfwGetClipboardString(static_cast<GLFWwindow*>(in)); };
        io.SetClipboardTextFn = [](void* in, const char* text) {
            glfwSetClipboardString(static_cast<GLFWwindow*>(in), text);
        };
        constexpr std::pair<int, int> keys[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                                {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                                {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                                {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                                {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                                {ImGuiKey_Home, GLFW_KEY_HOME},
                                                {ImGuiKey_End, GLFW_KEY_END},
                                                {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                                {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                                {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                                {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                                {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                                {ImGuiKey_A, 'A'},
                                                {ImGuiKey_C, 'C'},
                                                {ImGuiKey_V, 'V'},
                                                {ImGuiKey_X, 'X'},
                                                {ImGuiKey_Y, 'Y'},
                                                {ImGuiKey_Z, 'Z'}};
        for (const auto& [theirs, ours] : keys) {
            io.KeyMap[theirs] = ours;
        }
    }

    [[nodiscard]] bool pending() const { return !events_.empty(); }

    /// To the right, up and ahead.
    [[nodiscard]] glm::dvec3 way() const {
        const auto axis = [&](int less, int more) {
            return (steering_.contains(more) ? 1 : 0) - (steering_.contains(less) ? 1 : 0);
        };
        return {axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_S, GLFW_KEY_W)};
    }

    /// Returns the key that was pressed, if any.
    std::optional<KeyPress> feed(double pixels_a_point) {
        ImGuiIO& io = ImGui::GetIO();
        if (events_.empty()) {
            return std::nullopt;
        }
        const Event event = events_.front();
        events_.pop_front();
        const glm::vec2 amount(event.amount);
        switch (event.kind) {
        case Event::move:
            io.MousePos = {amount.x * static_cast<float>(pixels_a_point),
                           amount.y * static_cast<float>(pixels_a_point)};
            break;
        case Event::leave:
            io.MousePos = ImGui::IsAnyMouseDown() ? io.MousePos : ImVec2(-FLT_MAX, -FLT_MAX);
            break;
        case Event::wheel:
            io.MouseWheel += amount.y;
            break;
        case Event::button:
            io.MouseDown[std::min(event.code, 4)] = event.action == GLFW_PRESS;
            break;
        case Event::letter:
            io.AddInputCharacter(event.code);
            break;
        case Event::key:
            return event.code >= 0 ? take_key(event) : std::nullopt;
        case Event::redraw:
            break;
        }
        return std::nullopt;
    }

    fs::path dropped;

private:
    struct Event {
        enum Kind : std::uint8_t { move, leave, wheel, button, key, letter, redraw } kind;
        glm::dvec2 amount{};
        int code = 0;
        int action = 0;
    };

    static Input& of(GLFWwindow* window) { return *static_cast<Input*>(glfwGetWindowUserPointer(window)); }

    void add(const Event& event) {
        const bool follows_its_like = pending() && events_.back().kind == event.kind;
        if (follows_its_like && event.kind == Event::wheel) {
            events_.back().amount += event.amount;
        } else if (follows_its_like && (event.kind == Event::move || event.kind == Event::redraw)) {
            events_.back() = event;
        } else if (event.action != GLFW_REPEAT || events_.empty()) {
            events_.push_back(event);
        }
    }

    std::optional<KeyPress> take_key(const Event& event) {
        ImGuiIO& io = ImGui::GetIO();
        // A letter is the one on the key, whatever the layout; only steering goes by where the keys lie.
        const char* name = glfwGetKeyName(event.code, 0);
        const int key =
            name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + 'A' : event.code;
        io.KeysDown[key] = event.action != GLFW_RELEASE;
        const auto either = [&](int left, int right) { return io.KeysDown[left] || io.KeysDown[right]; };
        io.KeyCtrl = either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
        io.KeyShift = either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
        io.KeyAlt = either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
        io.KeySuper = either(GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER);
        const bool control = io.KeyCtrl || io.KeySuper;
        if (event.action == GLFW_RELEASE) {
            steering_.erase(event.code);
            return std::nullopt;
        }
        if (event.action == GLFW_PRESS && !control && !io.WantTextInput) {
            steering_.insert(event.code);
        }
        if (event.action == GLFW_REPEAT && !(control && (key == 'Z' || key == 'Y'))) {
            return std::nullopt;
        }
        constexpr std::pair<int, Key> named[] = {
            {GLFW_KEY_ENTER, Key::enter},   {GLFW_KEY_KP_ENTER, Key::enter},
            {GLFW_KEY_ESCAPE, Key::escape}, {GLFW_KEY_BACKSPACE, Key::backspace},
            {GLFW_KEY_DELETE, Key::erase},  {GLFW_KEY_HOME, Key::home},
            {GLFW_KEY_F1, Key::help},       {GLFW_KEY_F12, Key::screenshot}};
        if (const auto* found = std::ranges::find(named, key, &std::pair<int, Key>::first);
            found != std::end(named)) {
            return KeyPress{found->second};
        }
        return key < 128 ? std::optional(KeyPress{static_cast<char>(key), control, control && io.KeyShift})
                         : std::nullopt;
    }

    std::deque<Event> events_;
    std::set<int> steering_;
};

/// Keeps a font that has the letters of the scene, at the interface's scale.
class Lettering {
public:
    /// A new atlas, if the old one will not do.
    std::optional<RgbaImage> update(const Document& document, double scale) {
        if (std::exchange(version_, document.version()) == document.version() && scale == scale_) {
            return std::nullopt;
        }
        letters_.AddText(io::utf8(document.path()).c_str());
        for (const Kind kind : {Kind::lake, Kind::river, Kind::surface, Kind::camera}) {
            for (Item item{kind}; item.index < count_of(document.scene(), kind); ++item.index) {
                letters_.AddText(name_of(document.scene(), item).c_str());
            }
        }
        for (const WaterType& water : document.scene().waters) {
            letters_.AddText(water.name.c_str());
        }
        static constexpr ImWchar european[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0};
        letters_.AddRanges(european);
        ImVector<ImWchar> ranges;
        letters_.BuildRanges(&ranges);
        if (std::exchange(scale_, scale) == scale && std::ranges::equal(ranges, ranges_)) {
            return std::nullopt;
        }
        ranges_ = ranges;
        return build();
    }

private:
    [[nodiscard]] RgbaImage build() const {
        ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
        atlas.Clear();
        ImFontConfig config;
        config.SizePixels = static_cast<float>(std::round(font_size * scale_));
        config.OversampleH = 2;
        const auto add_first_of = [&](std::span<const char* const> files) {
            std::error_code ignored;
            const auto file = std::ranges::find_if(
                files, [&](const char* path) { return fs::is_regular_file(path, ignored); });
            return file != files.end() &&
                   atlas.AddFontFromFileTTF(*file, config.SizePixels, &config, ranges_.Data) != nullptr;
        };
        if (!add_first_of(text_fonts)) {
            atlas.AddFontDefault(&config);
        }
        config.MergeMode = true;
        if (ranges_[ranges_.Size - 2] > 0x2E00) {
            add_first_of(east_asian_fonts);
        }
        RgbaImage image;
        unsigned char* pixels = nullptr;
        atlas.GetTexDataAsRGBA32(&pixels, &image.width, &image.height);
        image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
        std::memcpy(image.pixels.data(), pixels, 4 * image.pixels.size());
        return image;
    }

    std::shared_ptr<const Version> version_;
    double scale_ = 0;
    ImFontGlyphRangesBuilder letters_;
    ImVector<ImWchar> ranges_;
};

Services waking(Services services) {
    services.wake = glfwPostEmptyEvent;
    return services;
}

double display_scale(GLFWwindow* window) {
    float across = 1;
    float down = 1;
    glfwGetWindowContentScale(window, &across, &down);
    return std::max(down, 1.0F);
}

class Editor {
public:
    Editor(GLFWwindow* window, Canvas canvas, Document document, const WindowDesc& desc)
        : window_(window), fixed_scale_(desc.scale), canvas_(std::move(canvas)), input_(window),
          session_(std::move(document), waking(desc.services)), painter_(desc.stage, waking(desc.services)) {
        session_.view.playing = !canvas_.on_cpu();
        tools_.on_toy = [this](Toy toy, glm::dvec3 target) { painter_.add_toy(toy, target); };
    }

    Result<void> run() {
        double last_s = glfwGetTime();
        double thought_s = last_s;
        double drawn_s = last_s;
        double shown_s = last_s;
        for (int owed = settling_frames; !session_.finished; owed = std::max(owed - 1, 0)) {
            const bool lively = owed > 0 || input_.way() != glm::dvec3(0) || session_.navigator.gliding();
            const double wait_s = input_.pending() ? 0 : lively ? drawn_s + frame_s - glfwGetTime() : idle_s;
            wait_s > 0 ? glfwWaitEventsTimeout(wait_s) : glfwPollEvents();
            const double now_s = glfwGetTime();
            const double seconds = std::clamp(now_s - std::exchange(last_s, now_s), 1e-4, 0.5);

            const bool closing = !input_.pending() && glfwWindowShouldClose(window_) != 0;
            if (closing) {
                glfwSetWindowShouldClose(window_, GLFW_FALSE);
                desk_.settle();
                session_.quit();
            }
            const bool active = input_.pending() || closing || input_.way() != glm::dvec3(0);
            const PaintStatus before = std::exchange(desk_.paint, painter_.status());
            // The first frame lays out the viewport, which the camera then needs.
            const bool news = laid_out_ && session_.update(seconds);
            owed = active || news ? settling_frames : owed;
            if (owed == 0 && desk_.paint.painting == before.painting && desk_.paint.busy == before.busy) {
                continue;
            }
            report(before);
            const std::optional<Overlay> overlay = think(now_s - std::exchange(thought_s, now_s));
            // Events that have piled up are worked off before any more is drawn.
            if (overlay && (!input_.pending() || now_s > shown_s + idle_s)) {
                TARN_ASSIGN(const bool shown,
                            canvas_.draw({ImGui::GetDrawData(), desk_.dialog, desk_.paint.painting, &*overlay,
                                          session_.lens(), session_.scale, now_s}));
                owed = shown ? owed : settling_frames;
                drawn_s = now_s;
                shown_s = glfwGetTime();
            }
        }
        glfwHideWindow(window_); // the stage may still be in a slow frame
        return {};
    }

private:
    /// One frame of the interface. Nothing while the window is minimised.
    std::optional<Overlay> think(double seconds) {
        glm::ivec2 points(0);
        glm::ivec2 pixels(0);
        glfwGetWindowSize(window_, &points.x, &points.y);
        glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
        desk_.key = input_.feed(1.0 * pixels.x / std::max(points.x, 1));
        if (pixels.x < 1 || pixels.y < 1) {
            return std::nullopt;
        }
        session_.scale = fixed_scale_ > 0 ? fixed_scale_ : display_scale(window_);
        if (std::optional<RgbaImage> atlas = lettering_.update(session_.document, session_.scale)) {
            canvas_.set_font(*std::move(atlas));
            set_style(session_.scale);
        }
        ImGuiIO& io = ImGui::GetIO();
        io.DisplaySize = {static_cast<float>(pixels.x), static_cast<float>(pixels.y)};
        io.DeltaTime = static_cast<float>(std::max(seconds, 1e-4));
        const double wheel = io.MouseWheel;
        ImGui::NewFrame();
        const bool free = session_.dialog == Dialog::none;
        take_dropped_file(free);
        draw_panels(desk_);
        dialogs_.draw(desk_);
        if (!std::exchange(laid_out_, true)) {
            session_.update(0);
        }
        if (free && input_.way() != glm::dvec3(0)) {
            session_.navigator.fly(input_.way(), std::min(seconds, 0.1) * (io.KeyShift ? 3 : 1),
                                   session_.land);
        }
        const glm::dvec2 mouse(io.MousePos.x, io.MousePos.y);
        tools_.update({mouse, free && !io.WantCaptureMouse && session_.viewport.contains(mouse),
                       io.MouseDown[0], io.MouseDown[1], io.MouseDown[2],
                       ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left), io.KeyShift, io.KeyAlt, wheel});
        Overlay overlay = tools_.overlay();
        if (desk_.paint.painting) {
            for (const std::vector<glm::dvec3>& line : desk_.paint.painting->fishing_lines) {
                overlay.strokes.push_back({line, 0xD0FFFFFF, 0.8F});
            }
        }
        draw_picture(desk_, overlay);
        ImGui::Render();
        ask_for_picture();
        const std::string title = fmt::format("{}{} - Tarn", session_.document.modified() ? "*" : "",
                                              io::utf8(session_.document.path().filename()));
        if (std::exchange(title_, title) != title) {
            glfwSetWindowTitle(window_, title.c_str());
        }
        return overlay;
    }

    void take_dropped_file(bool free) {
        if (const fs::path path = std::exchange(input_.dropped, {}); !path.empty() && free) {
            desk_.settle();
            is_map_file(path) ? session_.import(path, true, true, "") : session_.open(path);
        }
    }

    void ask_for_picture() {
        const Navigator& navigator = session_.navigator;
        if (std::exchange(desk_.wants_no_toys, false)) {
            painter_.clear_toys();
        }
        // From far off, the haze of a real day would hide the land.
        const double haze = session_.submerged() ? 1 : std::min(clear_air_m / navigator.distance_m(), 1.0);
        painter_.request({session_.document.version(), session_.bake.baked, navigator.camera(),
                          glm::ivec2(session_.viewport.size), static_cast<float>(haze),
                          session_.view.debug_view,
                          session_.view.playing && !desk_.wants_screenshot && session_.dialog == Dialog::none,
                          ImGui::IsAnyMouseDown() || session_.bake.busy, desk_.wants_blocks,
                          navigator.travel() == Travel::map && !navigator.gliding() && session_.view.guides &&
                              session_.view.debug_view.empty()});
        if (const PaintStatus status = painter_.status(); desk_.wants_screenshot && !status.busy &&
                                                          !session_.bake.busy && status.painting &&
                                                          status.painting->fine()) {
            desk_.wants_screenshot = false;
            save_screenshot(status.painting->image);
        }
    }

    void save_screenshot(const RgbaImage& picture) {
        RgbImage<std::uint8_t> image{picture.width, picture.height};
        for (const auto& [red, green, blue, alpha] : picture.pixels) {
            image.channels.insert(image.channels.end(), {red, green, blue});
        }
        const fs::path& scene = session_.document.path();
        const fs::path path =
            unused_path(scene.parent_path(), io::utf8(scene.stem()) + "-screenshot", ".png");
        if (session_.check(write_png(path, image))) {
            session_.say("Saved " + io::utf8(path));
        }
    }

    void report(const PaintStatus& before) {
        const Lens lens = session_.lens();
        if (laid_out_ && !session_.navigator.gliding() && !ImGui::IsAnyMouseDown() &&
            std::exchange(reported_, lens) != lens) {
            const Camera camera = session_.navigator.camera();
            session_.log(fmt::format("View of {} x {} at {}, {}: from {} to {}, {} degrees high",
                                     lens.view.size.x, lens.view.size.y, lens.view.corner.x,
                                     lens.view.corner.y, point_text(camera.position),
                                     point_text(camera.look_at), camera.fov_deg));
        }
        if (const Painting* painting = desk_.paint.painting.get(); desk_.paint.painting != before.painting) {
            session_.log(fmt::format("Drew {} {} x {} in {:.0f} ms", painting->fine() ? "finely" : "coarsely",
                                     painting->drawn_size.x, painting->drawn_size.y,
                                     1000 * painting->seconds));
        }
    }

    GLFWwindow* window_;
    double fixed_scale_;
    Canvas canvas_;
    Input input_;
    Lettering lettering_;
    Session session_;
    Tools tools_{session_};
    Painter painter_;
    Desk desk_{session_, tools_};
    Dialogs dialogs_;
    bool laid_out_ = false;
    std::string title_;
    Lens reported_;
};

Error glfw_error(std::string_view what, std::string_view way_out) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    return {fmt::format("{} ({}); {}", what, cause != nullptr ? cause : "no cause given", way_out)};
}

/// At its usual size, as far as the screen has room.
void fit_to_screen(GLFWwindow* window, double fixed_scale) {
    glm::ivec2 points(1);
    glm::ivec2 pixels(1);
    glfwGetWindowSize(window, &points.x, &points.y);
    glfwGetFramebufferSize(window, &pixels.x, &pixels.y);
    const double points_a_unit =
        (fixed_scale > 0 ? fixed_scale : display_scale(window)) * points.x / std::max(pixels.x, 1);
    glm::ivec2 size(usual_size * points_a_unit);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glm::ivec2 room(0);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
        size = room.x > 0 && room.y > 0 ? glm::min(size, room) : size;
    }
    const glm::ivec2 least = glm::min(glm::ivec2(least_size * points_a_unit), size);
    glfwSetWindowSizeLimits(window, least.x, least.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowSize(window, size.x, size.y);
}

} // namespace

Result<void> check_display() {
    if (glfwInit() == GLFW_FALSE) {
        return glfw_error("there is no display to open a window on",
                          "`tarn init` and `tarn render` need none");
    }
    return {};
}

Result<void> run_window(Document document, const WindowDesc& desc) {
    TARN_TRY(check_display());
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    const auto close = [](GLFWwindow*) { glfwTerminate(); };
    const std::unique_ptr<GLFWwindow, decltype(close)> window(
        glfwCreateWindow(640, 400, "Tarn", nullptr, nullptr));
    if (!window) {
        return glfw_error("the window cannot be opened", "check the display");
    }
    fit_to_screen(window.get(), desc.scale);
    TARN_ASSIGN(Canvas canvas, Canvas::create(window.get(), desc.stage.validate));
    glfwShowWindow(window.get());

    const std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context(ImGui::CreateContext(),
                                                                                  ImGui::DestroyContext);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false; // it would need frames while nothing happens
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    return Editor(window.get(), std::move(canvas), std::move(document), desc).run();
}

} // namespace tarn::editor
