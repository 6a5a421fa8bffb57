#include "render/passes/readback/readback.hpp"

#include <algorithm>
#include <cstring>

namespace tarn::render {
namespace {

struct ClusterCounts {
    ClusterDraws unasked;
    std::array<std::uint64_t, most_queries> samples_passed;
};

} // namespace

void add_readback(const Frame& frame, const Surface& surface, const Falls& falls,
                  const Visibility& visibility, const Ref& samples_passed) {
    Steps& steps = frame.steps;
    steps.begin_pass("readback");
    const Ref counts = frame.workspace.declare(
        "cluster_counts", {.kind = plan::ResourceKind::readback, .bytes = sizeof(ClusterCounts)},
        Keep::between_frames);
    steps.copy(visibility.cluster_draw.part(0, sizeof(ClusterDraws)), counts.part(0, sizeof(ClusterDraws)));
    steps.copy(samples_passed, counts.from(offsetof(ClusterCounts, samples_passed)));

    const bool wanted = frame.given.surface_positions != 0;
    const Ref positions =
        frame.image("positions", Format::rgba32_float, frame.all_pixels, Keep::if_ever_used);
    steps.dispatch(
        {.when = wanted,
         .shader = shaders::positions_comp,
         .groups = groups_over(frame.pixels),
         .reads = {surface.all, frame.scene_depth, frame.world.falls, falls.shown, falls.arguments},
         .writes = {positions}});
    steps.copy(positions,
               {.name = "surface_positions",
                .host = frame.given.surface_positions,
                .bytes = area_of(frame.pixels) * sizeof(vec4)},
               wanted, frame.pixels);
}

std::uint32_t clusters_drawn(const Workspace& workspace, plan::Executor& executor) {
    const std::span<const std::byte> bytes = executor.contents(workspace.find("cluster_counts").id);
    ClusterCounts counts{};
    if (bytes.size() >= sizeof counts) {
        std::memcpy(&counts, bytes.data(), sizeof counts);
    }
    return counts.unasked.within.instances + counts.unasked.beyond.instances + most_queries -
           static_cast<std::uint32_t>(std::ranges::count(counts.samples_passed, 0U));
}

} // namespace tarn::render
