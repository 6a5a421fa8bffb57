#version 460
#extension GL_GOOGLE_include_directive : require
// A mote, premultiplied by its opacity.
#include "render/passes/transport/transport_texel.glsl"

layout(location = 0) in vec4 speck;
layout(location = 1) in vec2 across;
layout(location = 2) in vec3 clarity;
layout(location = 3) in vec3 haze;
layout(location = 4) in vec3 daylight;
layout(location = 0) out vec4 color;

void main() {
    const vec3 albedo = vec3(0.5, 0.48, 0.4);
    const float forward_gain = 3.0; // motes let most light through, and shine against the sun
    const float forward_sharpness = 4.0;
    const vec2 rim = vec2(0.4, 1.0);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint found = surface_anywhere(pixel);
    bool shows = seen_through_water(found) &&
                 -view_from_relative(speck.xyz).z * inverse_depth_of_end(pixel, found) < 1.0;
    float sunward = max(0.5 + 0.5 * dot(normalize(speck.xyz), sunken_sun()), 0.0);
    vec3 irradiance = frame.sky_irradiance.rgb + sunlit_share(speck.xyz) * sun_on_level() *
                                                     (1.0 + forward_gain * pow(sunward, forward_sharpness));
    vec3 radiance = albedo / pi * irradiance * daylight * clarity + haze;
    float opacity = shows ? speck.w * fade_out(rim, length(across)) : 0.0;
    color = vec4(min(radiance * frame.pre_exposure, largest_half), 1.0) * opacity;
}
