// The shimmer on a selected or enchanted object. Define TARN_GLOBALS_BINDING, TARN_TRANSFORMS_BINDING and
// TARN_FOG_BINDING before including this.
#ifndef TARN_GLINT_GLSL
#define TARN_GLINT_GLSL

#include "tarn/fog.glsl"
#include "tarn/globals.glsl"
#include "tarn/transforms.glsl"

// Where to sample the glint's texture, which must repeat. TextureMat is that of a glint DrawKind.
vec2 tarn_glint_uv(vec2 uv) {
    return (TextureMat * vec4(uv, 0.0, 1.0)).xy;
}

// The fragment for a pass that blends source squared plus destination. It is 0 where the game discards.
vec4 tarn_glint(vec4 texel, vec2 fog_distances) {
    vec4 color = texel * ColorModulator;
    float strength = GlintAlpha * (1.0 - tarn_fog_value(fog_distances));
    return color.a < 0.1 ? vec4(0.0) : vec4(strength * color.rgb, color.a);
}

// What that blend adds, for a shader that draws the object and its glint in one pass.
vec3 tarn_glint_light(vec4 texel, vec2 fog_distances) {
    vec3 source = tarn_glint(texel, fog_distances).rgb;
    return source * source;
}

#endif
