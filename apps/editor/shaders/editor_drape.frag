#version 460
// An earlier picture, draped over the terrain. See Sketch.

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D drape;
layout(binding = 2) uniform sampler2D relief;
layout(push_constant) uniform Target {
    vec2 size;
};
layout(location = 0) out vec4 color;

void main() {
    vec2 place = gl_FragCoord.xy / size;
    vec3 there = textureLod(drape, place, 0.0).xyz;
    color = mix(textureLod(relief, place, 0.0), textureLod(picture, there.xy, 0.0), there.z);
}
