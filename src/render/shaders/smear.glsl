// Blurs the image `smeared` along world up, as rough water stretches a reflection. `reach` scales each
// pixel's smear.
vec4 smear(ivec2 pixel, float reach) {
    vec4 here = imageLoad(smeared, pixel);
    vec2 up = view_from_relative(vec3(0.0, 1.0, 0.0)).xy *
              sign(vec2(ProjMat[0].x, frame.clip_y_sign * ProjMat[1].y));
    vec2 along = normalize(up + vec2(0.0, 1e-4)) * here.w * reach;
    vec4 sum = vec4(here.rgb, 1.0);
    for (int tap = 0; tap < 6 && here.w * reach > 0.15; ++tap) {
        float step_count = float(tap / 2 + 1) * (tap % 2 == 0 ? 1.0 : -1.0);
        vec2 offset = along * step_count + vec2(-along.y, along.x) * (tap % 3 == 0 ? 0.2 : -0.1);
        vec4 other = imageLoad(smeared, clamp(pixel + ivec2(round(offset)), ivec2(0), ivec2(ScreenSize) - 1));
        sum += other.w >= 0.0 ? vec4(other.rgb, 1.0) * exp(-0.2 * step_count * step_count) : vec4(0.0);
    }
    return vec4(sum.rgb / sum.w, here.w);
}
