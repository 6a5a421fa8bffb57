// Where the cube map, the height map and the planar image lie.
#ifndef TARN_RENDER_OUTSKIRTS_GLSL
#define TARN_RENDER_OUTSKIRTS_GLSL

#include "render/passes/reflections/reflections_shared.glsl"

layout(std140) uniform OutskirtsBlock {
    OutskirtsConstants constants;
}
outskirts_block;

OutskirtsConstants outskirts = outskirts_block.constants; // copied for the reason that frame.glsl gives

#endif
