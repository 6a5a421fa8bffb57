#include "cli/commands/edit.hpp"
#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/try.hpp"
#include "editor/baker.hpp"
#include "editor/editor.hpp"
#include "editor/edits.hpp"
#include "editor/line_edits.hpp"
#include "editor/navigator.hpp"

#include <ctime>
#include <thread>

namespace tarn::cli {
namespace {

constexpr double move_m = 25; // more than the river is wide

/// The time until a query finds water at `place`.
Result<double> milliseconds_to_follow(editor::Baker& baker, const editor::Document& document, Xz place) {
    const Stopwatch watch;
    baker.request(document.version());
    const editor::BakeStatus status = baker.wait();
    if (status.error ||
        editor::Land{{}, status.baked->world->snapshot()}.water_at(place).status != SampleStatus::wet) {
        return status.error.value_or(Error{"the water did not follow a moved point"});
    }
    return 1000 * watch.seconds();
}

constexpr VkExtent2D picture_size{1920, 1080};
constexpr VkFormat window_format = VK_FORMAT_B8G8R8A8_UNORM;
constexpr double frame_s = 1.0 / 60;
constexpr double turn_radps = 0.5;
constexpr int frames_a_round = 60;
constexpr int frame_rounds = 8;

/// The CPU's time so far in ms: of this thread, and of all the program's.
glm::dvec2 cpu_ms() {
    const double all_ms = 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
#ifdef CLOCK_THREAD_CPUTIME_ID
    timespec own{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    return {1e3 * static_cast<double>(own.tv_sec) + 1e-6 * static_cast<double>(own.tv_nsec), all_ms};
#else
    return {all_ms, all_ms};
#endif
}

/// The editor as its window runs it, but into an image.
struct Windowless {
    Result<void> run_frame() {
        const double start_s = clock.seconds();
        ImGuiIO& io = ImGui::GetIO();
        io.DisplaySize = editor::im(size);
        io.DeltaTime = static_cast<float>(frame_s);
        io.MousePos = editor::im(size / 2.0);
        editor.update(frame_s);
        editor.think({}, start_s);
        TARN_TRY(editor.update_picture(start_s));
        const auto record = [&](host::Frame& frame) -> Result<void> {
            const glm::uvec2 pixels(size);
            TARN_TRY(
                frame.fit(image, {window_format, pixels.x, pixels.y, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
            gpu::use(frame.device(), frame.commands, image, gpu::Use::color_target);
            return editor.record(frame, {image.view, {pixels.x, pixels.y}}, start_s);
        };
        TARN_TRY(frames.submit(record));
        std::this_thread::sleep_for(std::chrono::duration<double>(start_s + frame_s - clock.seconds()));
        if (const auto& error =
                editor.picture().error ? editor.picture().error : editor.session().bake.error) {
            return *error;
        }
        return {};
    }

    editor::Editor& editor;
    host::FrameQueue& frames;
    gpu::Image& image;
    glm::dvec2 size{picture_size.width, picture_size.height};
    Stopwatch clock{};
};

} // namespace

Result<void> bench_edit(Bench& bench) {
    const ScratchFolder cache;
    TARN_ASSIGN(std::string text, built_in_scene("valley"));
    TARN_ASSIGN(auto valley,
                editor::Document::create(std::move(text), cache.path, "valley", {make_tasks().parallel_for}));
    const std::vector<Xz> points = valley.scene().rivers.front().points;
    editor::Baker cached({make_tasks(), cache.path});
    editor::Baker afresh({make_tasks(), {}});
    cached.look_at(points.front());
    afresh.look_at(points.front());
    Rounds cached_ms, afresh_ms;
    for (std::size_t point = 0; point + 2 < points.size(); point += 2) { // the first round fills the cache
        const Xz place{points[point].x + (point > 0 ? move_m : 0), points[point].z};
        const Stopwatch watch;
        TARN_TRY(valley.amend(editor::move_point({{editor::Kind::river, 0}, 0, point}, place)));
        const double edit_ms = 1000 * watch.seconds();
        for (auto [baker, times] : {std::pair{&cached, &cached_ms}, {&afresh, &afresh_ms}}) {
            TARN_ASSIGN(const double follow_ms, milliseconds_to_follow(*baker, valley, place));
            times->push_back(edit_ms + follow_ms);
        }
    }
    bench.add("edit_latency", "ms", cached_ms, afresh_ms,
              "a moved point to new water in the valley, against a full bake");

    // A stroke across the valley's lake, which grows as a hand draws it.
    constexpr double step_m = 6;
    const Xz middle =
        editor::extent_of(valley.scene(), std::array{editor::Item{editor::Kind::lake}}).middle();
    Paint stroke{.points = {middle}, .width_m = 8, .speed_mps = 1};
    Rounds stroke_ms;
    valley.commit("Move");
    for (std::size_t round = 0; round < afresh_ms.size(); ++round) {
        stroke.points.push_back(
            {stroke.points.back().x + step_m, middle.z + step_m * static_cast<double>(round % 2)});
        const Stopwatch watch;
        TARN_TRY(valley.preview(editor::add_paint(stroke)));
        const double edit_ms = 1000 * watch.seconds();
        TARN_ASSIGN(const double follow_ms, milliseconds_to_follow(cached, valley, stroke.points.back()));
        stroke_ms.push_back(edit_ms + follow_ms);
    }
    bench.add("paint_latency", "ms", stroke_ms, afresh_ms,
              "a stroke's next point to new water, against a full bake");
    return {};
}

Result<void> bench_edit_frame(Bench& bench) {
    const ScratchFolder folder;
    const Tasks tasks{make_tasks().parallel_for};
    TARN_ASSIGN(std::string text, built_in_scene("valley"));
    TARN_ASSIGN(auto valley, editor::Document::create(std::move(text), folder.path, "valley", tasks));
    const host::ContextDesc without_gpu{.device = bench.device, .executes = false};
    TARN_ASSIGN(auto stills_context, host::Context::create(without_gpu));
    TARN_ASSIGN(auto stills, stage::Stage::create(std::move(stills_context), false));
    TARN_ASSIGN(const auto context, host::Context::create(without_gpu));
    TARN_ASSIGN(const auto editor,
                editor::Editor::create(*context, window_format, std::move(valley), {tasks}));
    gpu::Image image;
    TARN_ASSIGN(const auto frames, host::FrameQueue::create(*context));
    Windowless window{*editor, *frames, image};
    editor::Session& session = editor->session();
    session.view.playing = true;
    const glm::dvec2 wanted(picture_size.width, picture_size.height);
    while (session.viewport.size != wanted || editor->picture().times.size != glm::ivec2(wanted)) {
        session.navigator.turn({turn_radps * frame_s, 0});
        TARN_TRY(window.run_frame());
        window.size += wanted - session.viewport.size; // the panels come on top
    }

    // The CPU's time in each frame of a turn.
    const auto turn = [&](double way) -> Result<glm::dvec2> {
        const glm::dvec2 start_ms = cpu_ms();
        for (int frame = 0; frame < frames_a_round; ++frame) {
            session.navigator.turn({way * turn_radps * frame_s, 0});
            TARN_TRY(window.run_frame());
            if (!editor->picture().fine) {
                return Error{"the editor did not keep to its full resolution"};
            }
        }
        return (cpu_ms() - start_ms) / double{frames_a_round};
    };
    Rounds own_ms, all_ms, building_ms, still_ms;
    for (int round = 0; round < frame_rounds; ++round) {
        TARN_ASSIGN(const glm::dvec2 onward_ms, turn(1));
        TARN_TRY(turn(-1));
        TARN_ASSIGN(const glm::dvec2 again_ms, turn(1));
        own_ms.push_back(onward_ms[0]);
        building_ms.push_back(onward_ms[1]);
        all_ms.push_back(again_ms[1]);
        while (editor->picture().busy) { // so that no survey runs beside the other side
            session.view.playing = false;
            TARN_TRY(window.run_frame());
        }
        session.view.playing = true;
        // The first builds the ground that has come into view, as the frames between would have.
        glm::dvec2 start_ms{};
        for (int still = 0; still < 2; ++still) {
            session.navigator.turn({turn_radps * frame_s, 0});
            start_ms = cpu_ms();
            TARN_TRY(stills.render(*session.land.terrain, *session.land.world,
                                   {session.navigator.camera(), picture_size.width, picture_size.height},
                                   tasks));
        }
        still_ms.push_back((cpu_ms() - start_ms)[1]);
    }
    bench.device = context->device_name();
    bench.add("edit_frame", "ms", own_ms, still_ms,
              "CPU of a moving editor frame at 1080p, against a still picture that is read back");
    bench.add("edit_frame_threads", "ms", all_ms, still_ms,
              "likewise on all threads, over ground that is built");
    bench.add("edit_frame_building", "ms", building_ms, still_ms,
              "likewise, while new ground comes into view");
    return {};
}

} // namespace tarn::cli
