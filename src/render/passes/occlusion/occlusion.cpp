#include "render/passes/occlusion/occlusion.hpp"

#include "render/passes/occlusion/occlusion_shared.glsl"

namespace tarn::render {

Ref add_occlusion(const Frame& frame, const Visibility& visibility) {
    constexpr int box_vertices = 6 * square_vertices;
    Steps& steps = frame.steps;
    steps.begin_pass("occlusion");
    const bool culls = frame.constants.culling != 0;
    const Ref queries = frame.workspace.declare(
        "queries", {.kind = plan::ResourceKind::queries, .width = most_queries}, Keep::between_frames);
    const Ref samples_passed = frame.buffer("samples_passed", most_queries * sizeof(std::uint64_t));
    steps.start_at_zero(queries, culls);
    steps.start_at_zero(samples_passed, !culls);
    for (uint query = 0; query < most_queries; ++query) {
        steps.draw({.when = culls,
                    .vertex = shaders::occlusion_vert,
                    .fragment = shaders::occlusion_frag,
                    .parameters = OcclusionParameters{query},
                    .targets = {frame.pixels},
                    .vertices = box_vertices,
                    .query = queries.part(query, 0),
                    .reads = {visibility.visible, frame.world.clusters, frame.scene_depth}});
    }
    steps.copy(queries, samples_passed, culls);
    return samples_passed;
}

} // namespace tarn::render
