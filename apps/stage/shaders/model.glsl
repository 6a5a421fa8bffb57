// What the fragment shaders of an artist's model share.
#include "view.glsl"

#include "tarn/sampling.glsl"

layout(binding = texture_binding) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color; // and the open sky
layout(location = 3) in vec3 relative;

// Discards what the texture's alpha cuts out.
vec3 model_albedo() {
    vec4 texel = tarn_sample_rgss(picture, vec2(textureSize(picture, 0)), uv, dFdx(uv), dFdy(uv));
    if (texel.a < 0.5) {
        discard;
    }
    return texel.rgb * color.rgb;
}
