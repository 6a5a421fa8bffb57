#version 460
#extension GL_GOOGLE_include_directive : require
#include "model.glsl"
#include "surface.glsl"
#include "tarn/portal.glsl"

layout(location = 0) out uvec4 words;

void main() {
    bool portal = draw.portal_layers > 0;
    vec3 shade = portal ? tarn_portal(picture, picture, ProjMat * vec4(mat3(ModelViewMat) * relative, 1.0),
                                      draw.portal_layers)
                        : sqrt(max(model_albedo(), 0.0));
    // A leaf or a sail is one sheet, seen from either side. The margin spares smooth normals at an outline.
    vec3 facing = dot(normal, normalize(relative)) > 0.3 ? -normal : normal;
    words = pack_surface(Surface(portal ? kind_portal : kind_model, facing, vec2(0.0),
                                 vec4(shade.r, color.a, shade.gb), vec4(0.0)));
}
