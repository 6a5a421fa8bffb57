// What the vertex shaders of the scenery share.
#include "view.glsl"

out float gl_ClipDistance[1];

// ProjMat has y up, and the viewport has it down.
void place_vertex(vec3 relative) {
    gl_Position = ProjMat * vec4(mat3(ModelViewMat) * relative, 1.0) * vec4(1.0, -1.0, 1.0, 1.0);
    gl_ClipDistance[0] = scenery.kept_heights.x * relative.y + scenery.kept_heights.y;
}
