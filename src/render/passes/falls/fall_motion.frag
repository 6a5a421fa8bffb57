#version 460
#extension GL_GOOGLE_include_directive : require
// Motion vectors of a fall's sheet, where it is thick enough to be what the eye follows.
#include "render/passes/falls/fall_fragment.glsl"
#include "render/passes/falls/white_water.glsl"
#include "render/shaderlib/droplets.glsl"

layout(location = 0) out vec4 pixels;

void main() {
    const float least_optical_depth = 0.5;
    Fall fall = own_fall();
    vec2 pixel = gl_FragCoord.xy;
    float view_depth = cross_fall(fall, pixel_origin(pixel), pixel_ray(pixel)).distance;
    vec3 position = pixel_point(pixel, min(view_depth, out_of_sight_m * out_of_sight_m));
    vec3 place = to_sheet(fall, position - fall.lip);
    vec2 clear_m = clearance_m(position);
    if (view_depth >= no_crossing || min(clear_m.x, clear_m.y) <= 0.0 ||
        optical_depth(fall.sheet, -place.y) < least_optical_depth) {
        discard;
    }
    vec3 moved = from_sheet(fall, sheet_velocity_mps(fall.sheet, place)) * frame.elapsed_s;
    moved.y += place.x > 0.0 ? half_gravity * frame.elapsed_s * frame.elapsed_s : 0.0; // it was slower
    vec4 clip = frame_block.bulky.last_clip_from_relative * vec4(position - moved, 1.0);
    vec2 before = (0.5 + 0.5 * clip.xy / max(clip.w, 1e-6)) * ScreenSize;
    pixels = vec4(clamp(before - (pixel - frame.jitter_pixels), -largest_half, largest_half), 0.0, 0.0);
}
