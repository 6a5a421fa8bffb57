// What falls, mist and spray share: water in the air, drawn over the finished frame.
#ifndef TARN_RENDER_DROPLETS_GLSL
#define TARN_RENDER_DROPLETS_GLSL

#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/light.glsl"
#include "render/shaderlib/scene.glsl"

const vec3 droplet_albedo = vec3(0.84, 0.88, 0.9);

// How far a fragment is in front of the host's scene, and of the water.
vec2 clearance_m(vec3 position) {
    uint found = surface_anywhere(ivec2(gl_FragCoord.xy));
    return view_from_relative(position).z + vec2(1.0 / max(scene_inverse_depth(gl_FragCoord.xy), 1e-9),
                                                 shows_water(found) ? view_depth_of(found) : 1e9);
}

// Premultiplied by its opacity. Droplets scatter light every way, so the sun lights them from behind as well.
vec4 lit_droplets(vec3 position, vec3 albedo, vec3 glow, float opacity, bool as_mask) {
    const float sun_caught = 0.65; // of what a surface that faces it would get
    vec3 irradiance = ambient_at(gl_FragCoord.xy) + sun_caught * sunlit_share(position) *
                                                        step(0.0, frame.sun_direction.y) *
                                                        frame.sun_irradiance.rgb;
    vec4 fog = fog_at(position);
    vec3 radiance = mix(albedo / pi * irradiance + glow, fog.rgb, fog.a);
    opacity *= seen_through_water(surface_anywhere(ivec2(gl_FragCoord.xy))) ? 0.0 : 1.0;
    return vec4(as_mask ? vec3(1.0) : min(radiance * frame.pre_exposure, largest_half), 1.0) * opacity;
}

#endif
