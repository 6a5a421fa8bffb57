#version 460
// Makes a map of a picture from straight above, in which forest and snow hide the form of the land: contours,
// and the more shaded relief the wider the view. What is off the terrain is dimmed. It is blended over.

layout(binding = 0) uniform sampler2D heights;
layout(binding = 1) uniform sampler2D depth_with_water;
layout(binding = 2) uniform sampler2D depth_without_water;
layout(push_constant) uniform Map {
    vec3 eye; // x and z from the terrain's corner
    float focal_px;
    vec2 terrain_size_m;
    float middle_m; // the ground's height under the eye
    float pixel_m;
    float interval_m; // between contours
};
layout(location = 0) out vec4 color;

const vec3 paper = vec3(190.0, 192.0, 160.0) / 255.0;
const vec3 to_light = vec3(-0.5, 0.707, -0.5);
const float dimming = 0.55;
const float contour_darkness = 0.25;

// By hand, as a device need not filter 32-bit floats.
float height_m(vec2 place) {
    ivec2 last = textureSize(heights, 0) - 1;
    vec2 texel = clamp(place / terrain_size_m * vec2(last + 1) - 0.5, vec2(0.0), vec2(last));
    ivec2 low = ivec2(texel);
    ivec2 high = min(low + 1, last);
    vec2 west = vec2(texelFetch(heights, low, 0).r, texelFetch(heights, ivec2(low.x, high.y), 0).r);
    vec2 east = vec2(texelFetch(heights, ivec2(high.x, low.y), 0).r, texelFetch(heights, high, 0).r);
    vec2 between = west + (east - west) * fract(texel.x);
    return between.x + (between.y - between.x) * fract(texel.y);
}

void main() {
    vec2 aside = (gl_FragCoord.xy - 0.5 * vec2(textureSize(depth_with_water, 0))) / focal_px;
    vec2 place;
    float ground_m = middle_m;
    for (int guess = 0; guess < 3; ++guess) {
        place = eye.xz + aside * (eye.y - ground_m);
        ground_m = height_m(place);
    }
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (place != clamp(place, vec2(0.0), terrain_size_m)) {
        color = vec4(0.0, 0.0, 0.0, dimming);
    } else if (texelFetch(depth_with_water, pixel, 0).r != texelFetch(depth_without_water, pixel, 0).r) {
        color = vec4(0.0);
    } else {
        float share = 0.85 * smoothstep(2.0, 12.0, pixel_m);
        float steepening = 1.0 + min(pixel_m / 30.0, 2.0); // as slopes over long runs are gentle
        vec2 rise_m =
            vec2(height_m(place + vec2(pixel_m, 0.0)), height_m(place + vec2(0.0, pixel_m))) - ground_m;
        float light = max(dot(normalize(vec3(-rise_m.x, pixel_m / steepening, -rise_m.y)), to_light), 0.0);
        float level = (ground_m + 0.01) / interval_m; // so that a flat at a round height is no contour
        float to_contour_px = abs(level - round(level)) * interval_m / (length(rise_m) + 1e-6);
        float kept = 1.0 - contour_darkness * max(1.0 - to_contour_px, 0.0);
        color = vec4(paper * (0.25 + 0.85 * light) * share * kept, 1.0 - (1.0 - share) * kept);
    }
}
