#include "render/view/uniforms.hpp"

#include "core/try.hpp"
#include "render/passes/classify/classify_shared.glsl"
#include "render/view/projector.hpp"
#include <algorithm>
#include <cmath>
#include <tarn/floating.hpp>

namespace tarn::render {
namespace {

constexpr float least_wave_reach_m = 60;
constexpr float orthographic_near_m = 1e-3F;
constexpr float oblique_near_m = 0.01F; // the plane itself cuts pixel by pixel
constexpr float lens_margin = 1.5F;     // over the near plane's corners: room for a steep wave
constexpr float grid_error = 0.1F;      // of the waves' bound

void describe_world(const WorldCache& cache, glm::dvec3 camera, double time_s, FrameConstants& frame) {
    const Resident& resident = *cache.snapshot()->state().resident;
    const WorldInfo& info = resident.index.info;
    const glm::dvec2 place(camera.x, camera.z);
    const glm::dvec2 cells = glm::clamp(resident.cells_of(place), -1e9, 1e9);
    const glm::dvec2 corner = to_glm(info.terrain_origin_m) - place;
    frame.terrain_bounds = vec4(corner, corner + to_glm(info.terrain_size_m));
    frame.sector_grid = {resident.grid_first.column, resident.grid_first.row, resident.grid_size.column,
                         resident.grid_size.row};
    frame.camera_cell = glm::floor(cells);
    frame.camera_in_cell = glm::fract(cells);
    frame.cell_m = static_cast<float>(info.cell_m);
    frame.camera_place_m = glm::mod(place, double{wave_period_m});
    frame.whole_seconds = static_cast<int>(glm::mod(std::floor(time_s), double{speed_steps} * wave_period_s));
    frame.second = static_cast<float>(glm::fract(time_s));
    frame.water_count = static_cast<int>(cache.snapshot()->waters().size());
    frame.has_tints = cache.refs().has_tints ? 1 : 0;
    frame.has_paint = resident.index.highest_wave_gain ? 1 : 0;
    frame.has_rapids = cache.snapshot()->state().has_rapids() ? 1 : 0;
    frame.has_algae = cache.refs().has_algae ? 1 : 0;
    frame.atlas_columns = cache.refs().atlas_columns;
    const std::optional<Texel>& open_sea = cache.snapshot()->state().open_sea;
    frame.has_pools = cache.snapshot()->state().pools ? 1 : 0;
    frame.has_hulls = hulls_of(*cache.snapshot()).empty() ? 0 : 1;
    frame.has_sea = open_sea ? 1 : 0;
    const Texel sea = open_sea.value_or(Texel{});
    frame.open_sea = vec4(sea.level_m - camera.y, sea.level_m - sea.bed_m, sea.fetch_m, sea.water);
    frame.sea_body = sea.body;
    const std::size_t twins = live_body_offset(cache.snapshot()->state());
    frame.live_sea_body = static_cast<int>(sea.body + twins);
    frame.body_count = static_cast<int>(info.bodies.size() + twins);
    frame.has_levels = cache.snapshot()->state().levels ? 1 : 0;
    const double bearing = glm::radians(info.wind.from_deg);
    const glm::dvec2 upwind(std::sin(bearing), -std::cos(bearing));
    frame.gust_offset_m =
        glm::mod(place + upwind * (0.5 * info.wind.speed_mps * time_s), double{wave_period_m});
}

/// Radiance to irradiance (Ramamoorthi and Hanrahan 2001): the cosine lobe's factor, times each harmonic's
/// own.
void describe_harmonics(std::span<const Vec3> radiance, BulkyConstants& bulky, FrameConstants& frame) {
    constexpr std::array<double, harmonic_count> factors{
        pi * 0.282095,         2 * pi / 3 * 0.488603, 2 * pi / 3 * 0.488603,
        2 * pi / 3 * 0.488603, pi / 4 * 1.092548,     pi / 4 * 1.092548,
        pi / 4 * 0.315392,     pi / 4 * 1.092548,     pi / 4 * 0.546274};
    for (std::size_t at = 0; at < factors.size(); ++at) {
        bulky.ambient[at] = vec4(to_glm(radiance[at]) * static_cast<float>(factors[at]), 0);
    }
    frame.has_harmonics = 1;
    frame.sky_irradiance =
        glm::max(bulky.ambient[0] + bulky.ambient[1] - bulky.ambient[6] - bulky.ambient[8], 0.0F);
}

void describe_light(const plan::ViewFrame& view, BulkyConstants& bulky, FrameConstants& frame) {
    const glm::vec3 sun = to_glm(view.sun.direction);
    bulky.shadow_from_relative = to_glm(view.sun.shadow_from_camera);
    frame.has_shadow = view.sun.shadow_depth != 0 ? 1 : 0;
    frame.sun_direction = vec4(sun / std::max(glm::length(sun), 1e-12F), 0);
    frame.sun_irradiance = vec4(to_glm(view.sun.irradiance), 0);
    frame.sky_irradiance = vec4(to_glm(view.sky_irradiance), 0);
    if (!view.ambient_harmonics.empty()) {
        describe_harmonics(view.ambient_harmonics, bulky, frame);
    }
    frame.has_ambient_image = view.ambient_image != 0 ? 1 : 0;
    frame.light_count = static_cast<int>(
        std::ranges::count_if(view.lights, [](const LocalLight& light) { return light.range_m > 0; }));
    frame.pre_exposure = view.pre_exposure;
}

bool is_oblique(const FrameConstants& frame) {
    return vec2(frame.depth_tilt) != vec2(0);
}

float near_clip_of(const FrameConstants& frame) {
    return frame.depth_scale * (1 - frame.far_depth) + frame.depth_bias;
}

void describe_depth(const plan::ViewFrame& view, vec2 pixels, FrameConstants& frame) {
    const bool signed_depth = view.clip_depth == ClipDepth::minus_one_to_one;
    const mat4 p = to_glm(view.projection.ProjMat);
    const bool parallel = p[3].w == 1;
    frame.clip_y_sign = view.clip_y_up ? -1 : 1;
    frame.depth_scale = signed_depth ? 2 : 1;
    frame.depth_bias = signed_depth ? -1 : 0;
    frame.orthographic = parallel ? 1 : 0;
    frame.far_depth = (parallel ? p[2].z : p[3].z) > 0 ? 0 : 1;

    // The third row's x and y, times the view-space x and y of a pixel.
    const vec2 tilt = vec2(p[0].z, p[1].z) / vec2(p[0].x, p[1].y);
    const vec2 turn(1, frame.clip_y_sign);
    frame.depth_tilt = vec4(2.0F * tilt * turn / pixels, glm::dot(tilt, vec2(p[2]) - vec2(p[3]) - turn), 0);
    frame.near_m = parallel            ? orthographic_near_m
                   : is_oblique(frame) ? oblique_near_m
                                       : p[3].z / (near_clip_of(frame) + p[2].z);
}

/// After `describe_depth`.
void describe_pixels(const plan::ViewFrame& view, vec2 pixels, FrameConstants& frame) {
    const glm::dmat4 p(to_glm(view.projection.ProjMat));
    const glm::dmat3 rotation(glm::mat3(to_glm(view.transforms.ModelViewMat)));
    const glm::dvec2 half = glm::dvec2(pixels) / 2.0;
    const glm::dvec2 turn(1, frame.clip_y_sign);
    const glm::dvec2 scale(p[0].x, p[1].y);
    const glm::dmat4 screen_from_clip({half.x, 0, 0, 0}, {0, half.y * turn.y, 0, 0}, glm::dvec4(0),
                                      {half, 1, 0});
    frame.screen_from_relative = screen_from_clip * p * glm::dmat4(rotation);

    const glm::dvec2 per_pixel = turn / (half * scale);
    const glm::dvec2 first = (glm::dvec2(p[2]) - glm::dvec2(p[3]) - turn) / scale;
    frame.spread_a_column = vec4(glm::dvec3(per_pixel.x, 0, 0) * rotation, 0);
    frame.spread_a_row = vec4(glm::dvec3(0, per_pixel.y, 0) * rotation, 0);
    frame.first_spread = vec4(glm::dvec3(first, 0) * rotation, 0);
    frame.ahead = vec4(glm::dvec3(0, 0, -1) * rotation, 0);
    frame.pixel_span = static_cast<float>(std::abs(per_pixel.y));
    frame.inverse_depth_scale = frame.orthographic != 0 ? 0 : static_cast<float>(1 / p[3].z);
}

void describe_choices(const plan::ViewFrame& view, FrameConstants& frame) {
    frame.rain = view.rain;
    frame.jitter_pixels = {view.jitter_pixels.x, view.jitter_pixels.y};
    frame.culling = view.culling && frame.orthographic == 0 && !is_oblique(frame) ? 1 : 0;
    frame.screen_reflections = view.screen_reflections && frame.orthographic == 0 ? 1 : 0;
    frame.reflection_filter = view.reflection_filter ? 1 : 0;
    frame.water_volume = view.water_volume ? 1 : 0;
    frame.wet_banks = view.wet_banks ? 1 : 0;
}

/// Where a view's rays start. Within `radius_m` of the surface, they start on both sides of it.
struct Lens {
    glm::dvec3 place{};
    float radius_m = 0;
};

Lens lens_of(const Uniforms& uniforms) {
    const FrameConstants& frame = uniforms.frame;
    const mat4 p = to_glm(uniforms.projection.ProjMat);
    const glm::dvec3 camera = camera_position(uniforms.globals);
    if (is_oblique(frame)) { // where the camera's axis meets the plane, if it does
        const float depth_m = p[3].z / (near_clip_of(frame) + p[2].z);
        const glm::vec3 ahead = glm::vec3(0, 0, -1) * glm::mat3(to_glm(uniforms.transforms.ModelViewMat));
        return {camera + glm::dvec3(ahead) * (std::isnormal(depth_m) ? std::max<double>(depth_m, 0) : 0),
                uniforms.waves.bound_m};
    }
    const vec4 window = view_window(p);
    const float corner_m =
        frame.near_m * glm::length(glm::vec3(glm::max(-vec2(window), vec2(window.z, window.w)), 1));
    return {camera, lens_margin * corner_m + grid_error * uniforms.waves.bound_m};
}

/// Which side of the surface the lens is on, and what water it is in.
Result<void> describe_lens(const Snapshot& world, double time_s, Uniforms& uniforms) {
    FrameConstants& frame = uniforms.frame;
    const auto [place, radius_m] = lens_of(uniforms);
    const DVec3 eye = to_api(place);
    SurfaceSample water;
    TARN_TRY(sample_surface(world, time_s, {&eye, 1}, {&water, 1}));
    const double below_m = water.surface_m - place.y;
    const bool in_hull = std::ranges::any_of(
        hulls_of(world), [&](const Hull& hull) { return hull.solid.contains(hull.pose, eye); });
    if (water.wet() && frame.orthographic == 0 && below_m > (is_oblique(frame) ? radius_m : -radius_m) &&
        !in_hull) {
        const FieldSample field = sample_field(world.state(), {place.x, place.z});
        const bool on_the_ground = water.body != no_body && water.body == field.texel.body;
        const double level_m = water.level_m - camera_position(uniforms.globals).y;
        frame.lens = below_m > radius_m ? lens_in_water : lens_at_surface;
        frame.camera_water =
            on_the_ground ? vec4(level_m, field.texel.water, field.texel.river_water, field.river_share)
                          : vec4(level_m, water.water, water.water, 0);
    }
    return {};
}

} // namespace

Uniforms uniforms_of_size(const ViewDesc& view, ivec2 pixels) {
    const ivec2 whole(view.width, view.height);
    const ivec2 whole_grid = grid_size_for(whole, view.quality);
    Uniforms uniforms{};
    uniforms.globals.ScreenSize = {static_cast<float>(pixels.x), static_cast<float>(pixels.y)};
    uniforms.frame.image_size = whole;
    uniforms.frame.grid_image_size = whole_grid;
    uniforms.frame.grid_size = glm::min(grid_size_for(pixels, view.quality), whole_grid);
    uniforms.frame.tile_grid = groups_over(pixels, ivec2(screen_tile_pixels));
    return uniforms;
}

Result<Uniforms> make_uniforms(const plan::ViewFrame& frame, const ViewDesc& view, const WorldCache& world,
                               double time_s) {
    const ivec2 pixels = frame.render_width != 0 ? ivec2(frame.render_width, frame.render_height)
                                                 : ivec2(view.width, view.height);
    const glm::dvec3 camera = camera_position(frame.globals);
    Uniforms uniforms = uniforms_of_size(view, pixels);
    const Vec2 screen_size = std::exchange(uniforms.globals, frame.globals).ScreenSize;
    uniforms.globals.ScreenSize = screen_size;
    uniforms.projection = frame.projection;
    uniforms.transforms = frame.transforms;
    uniforms.fog = frame.fog;
    uniforms.waves = waves_at(world.snapshot()->state(), time_s, {camera.x, camera.z});
    FrameConstants& constants = uniforms.frame;
    describe_world(world, camera, time_s, constants);
    describe_light(frame, uniforms.bulky, constants);
    describe_depth(frame, pixels, constants);
    describe_pixels(frame, pixels, constants);
    describe_choices(frame, constants);

    constants.has_foam_texture = frame.foam_texture != 0 ? 1 : 0;
    const float bound_m = uniforms.waves.bound_m;
    const vec4 window = view_window(to_glm(frame.projection.ProjMat));
    place_projector(frame, *world.snapshot(), bound_m, constants);
    if (constants.orthographic == 0) { // parallel rays have no use for a projected grid
        constants.wave_reach_m =
            std::max(least_wave_reach_m, 2 * bound_m * static_cast<float>(pixels.y) / (window.w - window.y));
    }
    TARN_TRY(describe_lens(*world.snapshot(), time_s, uniforms));
    return uniforms;
}

Uniforms uniforms_around(glm::dvec3 origin, const WorldCache& world, double time_s) {
    Uniforms uniforms{.waves = waves_at(world.snapshot()->state(), time_s, {origin.x, origin.z})};
    const glm::ivec3 block(origin);
    uniforms.globals.CameraBlockPos = {block.x, block.y, block.z};
    describe_world(world, origin, time_s, uniforms.frame);
    return uniforms;
}

void describe_motion(const History& last, const History& now, Uniforms& uniforms) {
    uniforms.bulky.last_clip_from_relative = last.clip_from_relative;
    uniforms.bulky.last_clip_from_relative[3] = last.clip_from_relative * vec4(now.camera - last.camera, 1);
    uniforms.frame.elapsed_s = static_cast<float>(now.time_s - last.time_s);
}

void share_uniforms(Steps& steps, const Ref& buffer, const Uniforms& uniforms) {
    steps.start_with(buffer, uniforms);
    steps.share(buffer.as("frame_block").part(0, offsetof(Uniforms, fog)));
    steps.share(buffer.as("fog").part(offsetof(Uniforms, fog), sizeof(Fog)));
}

Specialisation specialisation_of(const plan::PlannerDesc& desc, const ViewDesc& view,
                                 const FrameConstants& frame) {
    const auto bit = [](bool set, uint feature) { return set ? feature : 0; };
    return {
        .of_view = bit(view.tessellation == Tessellation::compute, with_atomic_hits) |
                   bit(desc.target_motion, with_motion) |
                   bit(static_cast<bool>(desc.water_textures.load), with_water_textures) |
                   bit(desc.splash_shape.side > 0, with_splash_shape) |
                   bit(view.quality == Quality::low, with_low_quality) |
                   bit(view.quality == Quality::reference, with_every_tile) |
                   bit(shares_shading(view), with_shared_shading) | bit(view.reuse_last_frame, with_reuse),
        .of_frame = bit(frame.has_pools != 0, with_pools) | bit(frame.has_hulls != 0, with_hulls) |
                    bit(frame.stirred_m > 0, with_stirring) | bit(frame.rain > 0, with_rain) |
                    bit(frame.light_count > 0, with_lamps) | bit(frame.lens != lens_in_air, with_wet_lens) |
                    bit(frame.has_algae != 0, with_algae) | bit(frame.has_levels != 0, with_levels) |
                    bit(frame.has_rapids != 0, with_rapids) |
                    bit(frame.has_tints != 0 || frame.has_paint != 0, with_paint) |
                    bit(frame.has_harmonics != 0 || frame.has_ambient_image != 0, with_host_ambient) |
                    bit(is_oblique(frame) || frame.orthographic != 0, with_unusual_camera),
        .lean = view.quality != Quality::reference};
}

} // namespace tarn::render
