#include "render/passes/reflections/outskirts.hpp"

#include "render/passes/reflections/reflections_shared.glsl"

namespace tarn::render {
namespace {

OutskirtsConstants constants_of(const Frame& frame, bool has_land) {
    constexpr float no_march_m = 1e30F;
    const glm::dvec3 camera = camera_position(frame.uniforms.globals);
    const Land& land = frame.world.land;
    const auto& position = frame.given.surroundings_position;
    const auto& planar = frame.given.planar_reflection;
    const mat4 matrix = to_glm(planar.image_from_camera);
    const float w_per_m = glm::length(glm::vec3(glm::transpose(matrix)[3]));
    return {.planar_from_relative = w_per_m > 0 ? matrix / w_per_m : matrix,
            .cube_position = position ? vec4(to_glm(*position) - camera, 1) : vec4(0),
            .land_corner = vec4(land.corner - camera, 0),
            .land_scale = vec4(1 / land.size_m.x, land.size_m.y, 1 / land.size_m.z, 0),
            .land_cell_m = has_land ? land.cell_m : no_march_m,
            .planar_level = static_cast<float>(planar.level_m - camera.y),
            .padding = {}};
}

} // namespace

Outskirts add_skyline(const Frame& frame) {
    const auto& planar = frame.given.planar_reflection;
    const bool placed = frame.given.surroundings_position.has_value();
    const bool has_land = placed && frame.world.land.exists;
    const Ref& blank = frame.world.blank;
    frame.steps.begin_pass("skyline");
    // Both are tiny, and to share memory would cost barriers.
    const Ref constants = frame.workspace.declare("outskirts_block", {.bytes = sizeof(OutskirtsConstants)},
                                                  Keep::between_frames);
    frame.steps.start_with(constants, constants_of(frame, has_land));
    const Ref skyline =
        frame.image("skyline", Format::rgba16_float, ivec2(skyline_side), Keep::between_frames);
    frame.steps.dispatch({.when = has_land,
                          .shader = shaders::skyline_comp,
                          .groups = groups_over(ivec2(skyline_side)),
                          .reads = {constants, frame.world.land.image},
                          .writes = {skyline.as("new_skyline")}});
    const bool mirrors = planar.color != 0 && frame.constants.orthographic == 0;
    const bool marches = has_land || (placed && frame.constants.lens != lens_in_air);
    return {mirrors   ? Sources::planar_image
            : marches ? Sources::placed_cube
                      : Sources::sky,
            {constants, frame.world.land.image, frame.either(has_land, skyline, blank),
             Frame::host_or("planar_color", planar.color, blank),
             Frame::host_or("planar_depth", planar.depth, blank)}};
}

} // namespace tarn::render
