#include "render/passes/lights/lights.hpp"

#include "render/passes/lights/lights_shared.glsl"

namespace tarn::render {

Lights add_lights(const Frame& frame) {
    static_assert(most_lights == most_local_lights);
    Steps& steps = frame.steps;
    steps.begin_pass("lights");
    const Ref lights = frame.buffer("lights", most_lights * sizeof(LightRecord));
    std::array<LightRecord, most_lights> records;
    std::size_t count = 0;
    for (const LocalLight& light : frame.given.lights) {
        const glm::vec3 axis = to_glm(light.direction);
        if (light.range_m > 0) {
            records[count++] = {
                vec4(to_glm(light.position) - camera_position(frame.uniforms.globals), light.range_m),
                vec4(to_glm(light.intensity), 0),
                vec4(axis / std::max(glm::length(axis), 1e-12F), light.cone_cosine)};
        }
    }
    steps.fill(lights, std::as_bytes(std::span(records).first(count)));

    const ivec2 tile(light_tile_pixels);
    const Ref masks = frame.buffer(
        "light_masks", light_mask_words * area_of(groups_over(frame.all_pixels, tile)) * sizeof(uint));
    steps.dispatch({.when = frame.constants.light_count > 0,
                    .shader = shaders::lights_comp,
                    .groups = groups_over(groups_over(frame.pixels, tile)),
                    .reads = {lights},
                    .writes = {masks}});
    steps.draw_last({.when = frame.given.debug_view == "lights",
                     .vertex = shaders::whole_target_vert,
                     .fragment = shaders::lights_debug_frag,
                     .targets = frame.color_target,
                     .vertices = whole_target_vertices,
                     .reads = {masks}});
    return {lights, masks};
}

} // namespace tarn::render
