#include "render/passes/cascades/cascades.hpp"

#include "core/try.hpp"
#include "render/passes/caustics/caustics_shared.glsl"

namespace tarn::render {
namespace {

void add_transform(const Frame& frame, const Ref& from, const Ref& to, int lines) {
    frame.steps.dispatch({.when = frame.cascades.layers > 0,
                          .shader = shaders::transform_comp,
                          .parameters = TransformParameters{lines},
                          .groups = {1, frame.cascades.layers * lines * line_parts / group_size},
                          .reads = {from.as("modes")},
                          .writes = {to.as("transformed")}});
}

/// Taken from the waves, so that it turns as smoothly as they do when the wind changes.
vec2 downwind_of(const WaveTable& table) {
    vec2 sum(0);
    for (const Wave& wave : std::span(table.waves).first(surface_wave_count)) {
        sum += vec2(wave.heading_x, wave.heading_z) * (wave.unit_height_m / wave.length_m);
    }
    return sum / std::max(glm::length(sum), 1e-9F);
}

/// While the wind changes, the table is not quite in order of length.
int long_wave_count(const WaveTable& table) {
    int count = 1;
    for (int index = 0; index < surface_wave_count; ++index) {
        count = table.waves[index].length_m > shortest_long_wave_m ? index + 1 : count;
    }
    return count;
}

} // namespace

Result<void> Cascades::provide(Steps& steps, const WaveSpeeds& speeds) {
    const auto layers = static_cast<std::uint32_t>(cascade_count * speeds.count);
    if (layers <= layers_) {
        return {};
    }
    const auto image = [&](Name name, glm::uvec2 size, std::uint32_t uses) {
        return resources_.create(name, {.kind = plan::ResourceKind::image_array,
                                        .uses = uses | bits_of(Use::storage_write),
                                        .format = Format::rgba16_float,
                                        .width = size.x,
                                        .height = size.y,
                                        .layers = layers});
    };
    layers_ = 0;
    TARN_ASSIGN(spectra_, image("spectra", {cascade_modes, cascade_modes}, bits_of(Use::storage_read)));
    TARN_ASSIGN(halfway_, image("halfway", {cascade_modes, cascade_side}, bits_of(Use::storage_read)));
    TARN_ASSIGN(image_, image("cascades", {cascade_side, cascade_side},
                              bits_of(Use::sampled, Use::copy_destination)));
    TARN_ASSIGN(lenses_, resources_.create(
                             "lenses", {.kind = plan::ResourceKind::image_array,
                                        .uses = bits_of(Use::sampled, Use::storage_write),
                                        .format = Format::rgba8_unorm,
                                        .width = cascade_side,
                                        .height = cascade_side,
                                        .layers = static_cast<std::uint32_t>(lens_count * speeds.count)}));
    const std::vector<std::uint64_t> level(area_of(ivec2(cascade_side)));
    steps.begin();
    steps.begin_pass("cascades");
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        steps.upload(*image_, std::as_bytes(std::span(level)), {0, 0, cascade_side, cascade_side, 0, layer});
    }
    TARN_TRY(steps.run());
    layers_ = layers;
    return {};
}

CascadeWork Cascades::describe(const WaveSpeeds& speeds, double time_s, Uniforms& uniforms) const {
    const int layers = cascade_count * speeds.count;
    FrameConstants& frame = uniforms.frame;
    const glm::dvec3 camera = camera_position(uniforms.globals);
    const glm::dvec4 sides_m = glm::dvec4(band_starts_m) * double{cascade_cycles};
    frame.cascade_x = glm::mod(camera.x / sides_m, double{cascade_repeats});
    frame.cascade_z = glm::mod(camera.z / sides_m, double{cascade_repeats});
    frame.downwind = downwind_of(uniforms.waves);
    frame.long_wave_count = long_wave_count(uniforms.waves);

    CascadeWork work{*spectra_,
                     *halfway_,
                     *image_,
                     *lenses_,
                     {.downwind = frame.downwind},
                     computed_frame_ == resources_.frame() ? 0 : layers,
                     speeds.count};
    for (int slot = 0; slot < most_wave_speeds; ++slot) {
        uniforms.bulky.wave_speeds[slot / 4][slot % 4] = speeds.values[slot];
        work.parameters.clocks_s[slot / 4][slot % 4] =
            static_cast<float>(glm::mod(time_s * speeds.values[slot], double{cascade_loop_s}));
    }
    return work;
}

void add_spectra(const Frame& frame) {
    const CascadeWork& work = frame.cascades;
    frame.steps.begin_pass("spectra");
    frame.steps.dispatch({.when = work.layers > 0,
                          .shader = shaders::spectra_comp,
                          .parameters = work.parameters,
                          .groups = groups_over({cascade_modes, work.layers * cascade_modes}),
                          .writes = {work.spectra}});
}

void add_cascades_along_x(const Frame& frame) {
    frame.steps.begin_pass("cascades_x");
    add_transform(frame, frame.cascades.spectra, frame.cascades.halfway, cascade_modes);
}

void add_cascades_along_z(const Frame& frame) {
    frame.steps.begin_pass("cascades_z");
    add_transform(frame, frame.cascades.halfway, frame.cascades.image, cascade_side);
}

} // namespace tarn::render
