#include "cli/commands/edit.hpp"
#include "bench/bench.hpp"
#include "cli/workbench.hpp"
#include "core/try.hpp"
#include "editor/baker.hpp"
#include "editor/edits.hpp"
#include "editor/navigator.hpp"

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
    return {};
}

} // namespace tarn::cli
