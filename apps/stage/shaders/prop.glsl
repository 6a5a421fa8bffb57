// What the vertex shaders of props share. A prop has no mesh: its shape follows from the vertex's index.
#include "noise.glsl"
#include "vertex.glsl"

layout(std430, binding = props_binding) readonly buffer Props {
    Instance props[];
};

layout(location = 0) out vec4 out_frond; // see tree_frond.glsl; w is the height over water
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_cover; // as in Surface

// The prop that this vertex belongs to, which of its quads, and which corner of that.
Instance find_prop(out int quad, out int corner) {
    int index = int((float(gl_VertexIndex >> 2) + 0.5) / float(draw.quads));
    quad = (gl_VertexIndex >> 2) - index * draw.quads;
    corner = gl_VertexIndex & 3;
    Instance prop = props[draw.first_prop + index];
    prop.foot += draw.offset;
    return prop;
}

vec4 prop_random(Instance prop, int index) {
    return random4(ivec2(index, int(prop.random.x * 1048576.0)));
}
