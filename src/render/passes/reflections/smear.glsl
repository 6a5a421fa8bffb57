// Blurs the reflections along world up, as rough water stretches them. The includer states its `taps`, and
// the `reach` from one to the next as a share of a texel's smear.
#include "render/passes/classify/screen_tiles.glsl"
#include "render/shaderlib/camera.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(rgba16f) readonly uniform image2D sharp;
layout(rgba16f) writeonly uniform image2D smeared;

void main() {
    const float least_spacing = 0.15; // pixels
    const float wide_sidestep = 0.2;  // of the spacing
    const float narrow_sidestep = -0.1;
    const float falloff = 0.2; // for each step squared
    ivec2 texel = listed_texel(patch_size());
    ivec2 last = (ivec2(ScreenSize) - 1) / patch_size();
    if (any(greaterThan(texel, last))) {
        return;
    }
    vec4 here = imageLoad(sharp, texel);
    vec2 up = view_from_relative(vec3(0.0, 1.0, 0.0)).xy *
              sign(vec2(ProjMat[0].x, frame.clip_y_sign * ProjMat[1].y));
    float spacing = (here.w - 1.0) * reach;
    vec2 along = normalize(up + vec2(0.0, 1e-4)) * spacing;
    vec4 sum = vec4(here.rgb, 1.0);
    if (spacing > least_spacing) {
        for (int tap = 0; tap < taps; ++tap) {
            float step_count = float(tap / 2 + 1) * (tap % 2 == 0 ? 1.0 : -1.0);
            vec2 offset = along * step_count +
                          vec2(-along.y, along.x) * (tap % 3 == 0 ? wide_sidestep : narrow_sidestep);
            ivec2 there = clamp(texel + ivec2(round(offset / vec2(patch_size()))), ivec2(0), last);
            vec4 other = imageLoad(sharp, there);
            sum += other.w > 0.0 && in_wet_tile(there * patch_size())
                       ? vec4(other.rgb, 1.0) * exp(-falloff * step_count * step_count)
                       : vec4(0.0);
        }
    }
    imageStore(smeared, texel, vec4(sum.rgb / sum.w, here.w));
}
