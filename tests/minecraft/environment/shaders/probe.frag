#version 450
#extension GL_GOOGLE_include_directive : require
// Calls the part of the library that `mode` names.

#include "probe.glsl"
#include "tarn/blur.glsl"
#include "tarn/glint.glsl"
#include "tarn/lighting.glsl"
#include "tarn/lightmap.glsl"
#include "tarn/portal.glsl"
#include "tarn/projection.glsl"
#include "tarn/sampling.glsl"

layout(binding = CLAMPED_BINDING) uniform sampler2D clamped;
layout(binding = REPEATED_BINDING) uniform sampler2D repeated;
layout(location = 0) out vec4 color;

void emit_members() {
    emit(vec4(CameraBlockPos, 0));
    emit(vec4(CameraOffset, 0));
    emit(vec4(ScreenSize, GlintAlpha, GameTime));
    emit(vec4(MenuBlurRadius, UseRgss, 0, 0));
    emit(FogColor);
    emit(vec4(FogEnvironmentalStart, FogEnvironmentalEnd, FogRenderDistanceStart, FogRenderDistanceEnd));
    emit(vec4(FogSkyEnd, FogCloudsEnd, 0, 0));
    emit(ModelViewMat);
    emit(ColorModulator);
    emit(vec4(ModelOffset, 0));
    emit(TextureMat);
    emit(ProjMat);
    emit(vec4(lightmapInfo.AmbientLightFactor, lightmapInfo.SkyFactor, lightmapInfo.BlockFactor,
              lightmapInfo.NightVisionFactor));
    emit(vec4(lightmapInfo.DarknessScale, lightmapInfo.DarkenWorldFactor, lightmapInfo.BrightnessFactor, 0));
    emit(vec4(lightmapInfo.SkyLightColor, 0));
    emit(vec4(lightmapInfo.AmbientColor, 0));
    emit(vec4(Light0_Direction, 0));
    emit(vec4(Light1_Direction, 0));
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    wanted_pixel = int(pixel.x);
    if (mode == probe_white) {
        emitted = vec4(1);
    } else if (mode == probe_members) {
        emit_members();
    } else if (mode == probe_fog) { // each row is a.xyz further out; b is the colour
        vec3 position = floor(pixel.y) * a.xyz;
        emit(vec4(tarn_fog_share(position)));
        emit(tarn_apply_fog(b, tarn_fog_distances(position)));
        emit(tarn_apply_sky_fog(b, length(position)));
        emit(tarn_apply_cloud_fog(b, length(position)));
    } else if (mode == probe_glint) { // a is uv and the fog distances; b is the texel
        emit(vec4(tarn_glint_uv(a.xy), 0, 0));
        emit(tarn_glint(b, a.zw));
        emit(vec4(tarn_glint_light(b, a.zw), 0));
    } else if (mode == probe_portal) { // a.x is the number of layers, a.y the clip w
        emitted.rgb =
            tarn_portal(clamped, repeated, a.y * vec4(2.0 * pixel / ScreenSize - 1.0, 0, 1), int(a.x));
    } else if (mode == probe_blur) { // a.xy is the axis, a.z the radius
        emitted = tarn_box_blur(clamped, pixel / ScreenSize, a.xy, tarn_blur_radius(a.z));
    } else if (mode == probe_sampling) { // a holds the derivatives of uv
        emitted = tarn_sample_texture(repeated, b.xy + pixel.x * a.xy + pixel.y * a.zw);
    } else if (mode == probe_lightmap_uv) {
        emitted.xy = tarn_lightmap_uv(a.xy);
    }
    color = emitted;
}
