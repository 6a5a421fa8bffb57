// How the types of tarn_view.h cross the boundary, for the renderer and the planner alike.
#pragma once

#include "capi/boundary.hpp"

#include <tarn/tarn_view.h>
#include <tarn/view.hpp>

#include <vector>

namespace tarn::capi {

TARN_TWINS(Globals, CameraBlockPos, CameraOffset, ScreenSize, GlintAlpha, GameTime, MenuBlurRadius, UseRgss);
TARN_TWINS(Projection, ProjMat);
TARN_TWINS(DynamicTransforms, ModelViewMat, ColorModulator, ModelOffset, TextureMat);
TARN_TWINS(Fog, FogColor, FogEnvironmentalStart, FogEnvironmentalEnd, FogRenderDistanceStart,
           FogRenderDistanceEnd, FogSkyEnd, FogCloudsEnd);
TARN_TWINS(RippleDesc, side, cell_m, step_s);
TARN_TWINS(LocalLight, position, intensity, range_m, direction, cone_cosine);
TARN_TWINS(Splash, position, time_s, radius_m, speed_mps);
TARN_TWINS(Wake, position, velocity_mps, heading, length_m, beam_m, draught_m);

TARN_COPIED(OptionalFeatures, 4);
TARN_COPIED(WaterTextures, 2);
TARN_COPIED(SplashShape, 2);
TARN_COPIED(HostShader, 2);
TARN_COPIED(ViewDesc, 7);
TARN_COPIED(Stirring, 4);

TARN_SAME_VALUES(Tessellation, (automatic, TARN_TESSELLATION_AUTOMATIC), (raster, TARN_TESSELLATION_RASTER),
                 (compute, TARN_TESSELLATION_COMPUTE));
TARN_SAME_VALUES(Quality, (low, TARN_QUALITY_LOW), (medium, TARN_QUALITY_MEDIUM), (high, TARN_QUALITY_HIGH),
                 (reference, TARN_QUALITY_REFERENCE));
TARN_SAME_VALUES(ClipDepth, (zero_to_one, TARN_CLIP_ZERO_TO_ONE),
                 (minus_one_to_one, TARN_CLIP_MINUS_ONE_TO_ONE));
TARN_SAME_VALUES(ReadBack, (nothing, TARN_READ_NOTHING), (ripples, TARN_READ_RIPPLES),
                 (ripples_and_waves, TARN_READ_RIPPLES_AND_WAVES));
TARN_SAME_VALUES(TextureLoad, (done, TARN_TEXTURE_DONE), (none, TARN_TEXTURE_NONE),
                 (later, TARN_TEXTURE_LATER));
static_assert(TARN_WATER_TEXTURE_SIDE == water_texture_side);

inline void check_choice(std::uint8_t value, int last, const char* name) {
    if (value > last) {
        refuse(name, fmt::format("is {}, must be from 0 to {}", value, last));
    }
}

inline OptionalFeatures features_of(TarnFeatures bits) {
    return {(bits & TARN_FEATURE_INT64_ATOMICS) != 0, (bits & TARN_FEATURE_CONDITIONAL_RENDERING) != 0,
            (bits & TARN_FEATURE_FLOAT16) != 0, (bits & TARN_FEATURE_SUBGROUP_BALLOT) != 0};
}

/// What TarnRendererDesc and TarnPlannerDesc have of the host's code and pictures. `to` points into
/// `shaders`.
void take_hooks(auto& to, const auto& from, std::vector<HostShader>& shaders) {
    to.water_textures.slots = from.water_texture_slots;
    to.splash_shape = {from.splash_shape_side, span_of(from.splash_shape_texels,
                                                       from.splash_shape_texel_count, "splash_shape_texels")};
    for (const TarnHostShader& shader : span_of(from.host_shaders, from.host_shader_count, "host_shaders")) {
        shaders.push_back({&required(shader.name, "host_shaders.name"),
                           span_of(shader.spirv, shader.word_count, "host_shaders.spirv")});
    }
    to.host_shaders = shaders;
    if (from.load_water_textures != nullptr) {
        to.water_textures.load = [from](std::size_t water, const WaterType& type, auto foam, auto algae) {
            const auto answer =
                from.load_water_textures(from.user, water, type.name.c_str(), foam.data(), algae.data());
            return answer == TARN_TEXTURE_DONE    ? TextureLoad::done
                   : answer == TARN_TEXTURE_LATER ? TextureLoad::later
                                                  : TextureLoad::none;
        };
    }
    if (from.warn != nullptr) {
        to.warn = [from](std::string_view message) {
            char text[sizeof(TarnError::message)];
            copy_text(text, message);
            from.warn(from.user, text);
        };
    }
}

void copy_view(auto& to, const auto& from) {
    TARN_COPY(width, height, tessellation, quality, timestamps, veil, reuse_last_frame);
}

inline void init_view_desc(TarnViewDesc* desc, std::size_t size) {
    TarnViewDesc defaults{};
    copy_view(defaults, ViewDesc{});
    initialise(desc, size, defaults);
}

inline ViewDesc view_desc_of(const TarnViewDesc* given) {
    const TarnViewDesc from = read_sized(given, init_view_desc, "desc");
    check_choice(from.tessellation, TARN_TESSELLATION_COMPUTE, "tessellation");
    check_choice(from.quality, TARN_QUALITY_REFERENCE, "quality");
    ViewDesc to;
    copy_view(to, from);
    return to;
}

auto& view_of(auto* view) {
    return required(view, "view").value;
}

void copy_frame(auto& to, const auto& from) {
    TARN_COPY(globals, projection, transforms, fog, clip_depth, clip_y_up, reset_history, jitter_pixels);
    TARN_COPY(sun, sky_irradiance, pre_exposure, surroundings, scene_color, target_color, target_motion,
              target_reactive, surface_positions, foam_texture, algae_texture, facts);
    TARN_COPY(rain, screen_reflections, reflection_filter, culling, water_volume, wet_banks);
    TARN_COPY(render_width, render_height, orthographic_looks_down_plus_z, ambient_image, host_bindings);
    TARN_COPY(planar_reflection);
}

/// Frame is a BasicViewFrame, and C its struct.
template <class Frame, class C>
void init_frame(C* frame, std::size_t size) {
    TARN_COPIED(Frame, 38);
    C defaults{};
    copy_frame(defaults, Frame{});
    initialise(frame, size, defaults);
}

template <class Frame, class C>
Frame frame_from(const C* given) {
    constexpr std::size_t harmonic_count = 9;
    const C from = read_sized(given, init_frame<Frame, C>, "frame");
    check_choice(from.clip_depth, TARN_CLIP_MINUS_ONE_TO_ONE, "clip_depth");
    Frame to{.scene_depth = {from.scene_depth},
             .target_depth = {from.target_depth},
             .lights = span_of(from.lights, from.light_count, "lights"),
             .debug_view = from.debug_view != nullptr ? from.debug_view : "",
             .ambient_harmonics =
                 span_of(from.ambient_harmonics, from.ambient_harmonics != nullptr ? harmonic_count : 0,
                         "ambient_harmonics")};
    if (from.surroundings_position != nullptr) {
        to.surroundings_position = twin(*from.surroundings_position);
    }
    copy_frame(to, from);
    return to;
}

inline const char* debug_view_name(std::size_t index) {
    return index < debug_views().size() ? debug_views()[index].data() : nullptr; // they are whole literals
}

inline void init_stirring(TarnStirring* stirring, std::size_t size) {
    initialise(stirring, size, {});
}

inline Stirring stirring_of(const TarnStirring* given) {
    const TarnStirring from = read_sized(given, init_stirring, "stirring");
    check_choice(from.read_back, TARN_READ_RIPPLES_AND_WAVES, "read_back");
    Stirring to{.splashes = span_of(from.splashes, from.splash_count, "splashes"),
                .wakes = span_of(from.wakes, from.wake_count, "wakes")};
    TARN_COPY(centre, read_back);
    return to;
}

} // namespace tarn::capi
