#version 460
#extension GL_GOOGLE_include_directive : require
// The water that climbs the lens is a curved prism. Its foot stretches the view under water, its middle
// mirrors the depths and is dark, and its thin top squeezes the sky and the sun into a bright thread. With
// the lens at the surface, every tile is wet.
#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/noise.glsl"
#include "render/shaderlib/scene.glsl"

uniform textureCube surroundings;
uniform texture2D lit;

layout(location = 0) out vec4 color;

const float reach_share = 0.03;       // of the frame's height, on each side of the waterline
const float least_reach_pixels = 7.0; // narrower bands would break into dots

ivec2 pixel_at(vec2 place) {
    return ivec2(clamp(place, vec2(0.0), ScreenSize - 1.0));
}

bool is_under_water(vec2 place) {
    return seen_through_water(surface_at(pixel_at(place)));
}

// Exposed.
vec3 frame_at(vec2 place) {
    ivec2 pixel = pixel_at(place);
    return clamp(surface_at(pixel) != 0u ? load(lit, pixel).rgb : load(scene_color, pixel).rgb, 0.0,
                 largest_half);
}

// How far above the waterline a pixel is, in multiples of `up`, from -1 to 1. Searches beside each other
// smooth the line's steps.
float height_over_line(vec2 pixel, vec2 up, bool near) {
    const int searches = 7;
    const int halvings = 6;
    const float apart = 0.3; // of `up`
    float sum = 0.0, height = 0.0;
    int tap = 0;
    do { // one loop, which a software driver leaves at once where the line is not near
        int search = tap / halvings, halving = tap % halvings;
        vec2 start = pixel + vec2(up.y, -up.x) * (apart * float(search - searches / 2));
        height = halving == 0 ? 0.0 : height;
        float change = (is_under_water(start - up * height) ? -0.5 : 0.5) / float(1 << halving);
        height += change;
        sum += change;
    } while (++tap < searches * halvings && near);
    return sum / float(searches);
}

// 1 at `middle`, and 0 from `width` away.
float band(float height, float middle, float width) {
    return fade_out(0.0, width, abs(height - middle));
}

void main() {
    const vec2 thicknesses = vec2(0.55, 1.0); // as it clings here and lets go there
    const float clings_a_frame = 5.0;
    const float clings_a_second = 0.5;
    const float stretch = 0.9;
    const vec3 dark = vec3(-0.05, 0.5, 0.72); // each band's middle, width and strength
    const vec3 thread = vec3(0.3, 0.2, 0.8);
    const vec3 edge = vec3(0.52, 0.16, 0.3);
    const vec3 underside = vec3(-0.42, 0.2, 0.14);
    const float sky_level = 2.0;
    const float sun_caught = 0.05; // a steradian
    vec2 pixel = gl_FragCoord.xy;
    vec2 rising = vec2(frame.spread_a_column.y, frame.spread_a_row.y);
    vec2 up = normalize(rising + vec2(0.0, 1e-12)) * max(reach_share * ScreenSize.y, least_reach_pixels);
    bool near = is_under_water(pixel - up) && !is_under_water(pixel + up);
    float along = dot(pixel - 0.5 * ScreenSize, vec2(up.y, -up.x)) / (length(up) * ScreenSize.y);
    float cling = tiling_noise(vec2(clings_a_frame * along, clings_a_second * looped_time()),
                               int(clings_a_second * wave_period_s));
    float thickness = between(thicknesses, cling);
    float height = height_over_line(pixel, up, near) / thickness;
    if (!near || abs(height) >= 1.0) {
        discard;
    }

    // Up to the thread the water shows what lies lower, and above it what lies higher.
    float lifted = ramp(vec2(-1.0, thread.x), height);
    float shift = mix(-(1.0 + thread.x) * lifted * lifted, stretch * fade_out(thread.x, 1.0, height),
                      ramp(thread.x + vec2(-0.5, 0.5) * thread.y, height));
    vec3 seen = frame_at(pixel + up * (thickness * shift));
    seen *= (1.0 - dark.z * band(height, dark.x, dark.y)) * (1.0 - edge.z * band(height, edge.x, edge.y));

    vec3 skyward = normalize(normalize(pixel_ray(pixel)) + vec3(0.0, 0.5 + cling, 0.0));
    float sunward = max(0.5 + 0.5 * dot(skyward, frame.sun_direction.xyz), 0.0);
    vec3 sky = textureLod(samplerCube(surroundings, linear_sampler), skyward, sky_level).rgb +
               frame.sun_irradiance.rgb *
                   (step(0.0, frame.sun_direction.y) * sun_caught * sunward * (1.0 + 3.0 * sunward * cling));
    float shine = cling * (thread.z * band(height, thread.x, thread.y) +
                           underside.z * band(height, underside.x, underside.y));
    seen = mix(seen, min(sky * frame.pre_exposure, largest_half), shine);
    color = vec4(seen, 1.0) * fade_out(0.7, 1.0, abs(height));
}
