#version 460
#extension GL_GOOGLE_include_directive : require
// The debug views of the surface.
#include "render/passes/displacement/grid_shared.glsl"
#include "render/passes/normals/facet.glsl"
#include "render/passes/normals/normals_shared.glsl"
#include "render/shaderlib/debug.glsl"
#include "render/shaderlib/field.glsl"
#include "render/shaderlib/noise.glsl"

layout(push_constant) uniform Parameters {
    SurfaceDebugParameters given;
};
uniform texture2D mixture;
uniform texture2D cover;

vec3 tint(ivec2 key) {
    const float darkest = 0.2;
    return darkest + (1.0 - darkest) * vec3(lattice(key), lattice(key + 1000), lattice(key + 2000));
}

vec3 on_the_water(ivec2 pixel, Facet facet) {
    const float still_grey = 0.1;
    const float overview_shade = 0.35;
    const vec2 shade_by_checker = vec2(0.75, 0.25);
    const float flow_span_mps = 8.0;
    const float white_depth_m = 10.0;
    const float white_shore_m = 50.0;
    Field field = field_at(facet.position);
    vec4 slope = imageLoad(shading, pixel);
    ivec2 cell = frame.camera_cell + ivec2(floor(frame.camera_in_cell + facet.position.xz / frame.cell_m));
    vec3 mixed = load(mixture, pixel).xyz;
    switch (given.view) {
    case show_displacement:
        return vec3(0.5 + 0.5 * (facet.position.y - field.level));
    case show_tiles:
        vec3 on_grid = grid_from_relative(vec3(facet.position.x, field.level, facet.position.z));
        vec2 vertex = on_grid.xy / on_grid.z - 0.5;
        return length(facet.position) < frame.wave_reach_m ? tint(ivec2(vertex) / tile_quads)
                                                           : vec3(still_grey);
    case show_sectors:
        return tint(cell >> sector_shift) *
               (field.texel_m > frame.cell_m
                    ? overview_shade
                    : on_line(shade_by_checker, float((cell.x >> tile_shift ^ cell.y >> tile_shift) & 1)));
    case show_flow:
        return vec3(0.5 + field.flow / flow_span_mps, field.white_water);
    case show_depth:
        return vec3(facet.still_depth_m / white_depth_m);
    case show_shore:
        return vec3(field.shore_m / white_shore_m);
    case show_material:
        return mix(tint(ivec2(mixed.x)), tint(ivec2(mixed.y)), mixed.z);
    case show_normals:
        return vec3(0.5 + 0.5 * slope.xy, 1.0);
    case show_smoothness:
        return vec3(1.0 - facet.roughness);
    default:
        return vec3(load(cover, pixel).a);
    }
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Facet facet = facet_of(pixel, surface_anywhere(pixel));
    show(given.view == show_medium ? vec3(float(facet.from_below))
         : facet.water             ? on_the_water(pixel, facet)
                                   : vec3(0.0));
}
