#version 460
#extension GL_GOOGLE_include_directive : require
// Unpacks the surface for ViewFrame::surface_positions, and casts each pixel's ray at the falls' sheets.
#include "render/passes/falls/fall_records.glsl"
#include "render/passes/normals/facet.glsl"
#include "render/shaderlib/scene.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(std430) readonly buffer ShownFalls {
    uint shown_falls[];
};
layout(std430) readonly buffer FallArguments {
    FallDraws draws;
};
layout(rgba32f) writeonly uniform image2D positions;

shared uint covers_group[group_size];

bool may_cover_group(Fall fall) {
    vec4 bounds = pixels_under(fall, box_around(fall.sheet, around_sheet));
    vec2 first = vec2(gl_WorkGroupID.xy) * float(group_side);
    return all(lessThan(bounds.xy, first + float(group_side))) && all(greaterThan(bounds.zw, first));
}

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), ivec2(ScreenSize) - 1);
    vec2 middle = vec2(pixel) + 0.5;
    uint found = surface_anywhere(pixel);
    Facet facet = facet_of(pixel, found);
    vec4 shown = facet.water ? vec4(facet.position, facet.still_depth_m) : vec4(0.0, 0.0, 0.0, -1e9);
    float view_depth = facet.water ? view_depth_of(found) : 1.0 / max(scene_inverse_depth(pixel), 1e-9);
    // The group sifts as many falls at a time as it has pixels.
    for (uint first = 0u; first < draws.bounds.instances; first += group_size) {
        uint count = min(draws.bounds.instances - first, group_size);
        covers_group[gl_LocalInvocationIndex] =
            uint(may_cover_group(fall_at(shown_falls[first + min(gl_LocalInvocationIndex, count - 1u)])));
        barrier();
        for (uint at = 0u; at < count; ++at) {
            if (covers_group[at] != 0u) {
                Fall fall = fall_at(shown_falls[first + at]);
                float crossed = cross_fall(fall, pixel_origin(middle), pixel_ray(middle)).distance;
                if (crossed < view_depth && !cut_away(crossed, middle)) {
                    view_depth = crossed;
                    vec3 position = pixel_point(middle, view_depth);
                    shown = vec4(position, solid_thickness_m(fall.sheet, fall.lip.y - position.y));
                }
            }
        }
        barrier();
    }
    if (pixel == ivec2(gl_GlobalInvocationID.xy)) {
        imageStore(positions, pixel, shown);
    }
}
