#version 460
#extension GL_GOOGLE_include_directive : require
// Maps the surface around the camera, as overhead.glsl reads it.
#include "render/passes/caustics/overhead_map.glsl"
#include "render/passes/normals/patch_at.glsl"
#include "render/shaderlib/volume.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(rgba16f) writeonly uniform image2DArray new_overhead;

void store(int layer, vec4 values) {
    imageStore(new_overhead, ivec3(gl_GlobalInvocationID.xy, layer),
               clamp(values, -largest_half, largest_half));
}

// The water that lies nearest the camera's height. It goes on over its banks, as texels are blended across
// them.
Field water_at(vec2 place) {
    const float bank_depth_m = 0.5;
    Field field = field_at(vec3(place.x, 0.0, place.y));
    field.depth_m = is_wet(field) ? field.depth_m : bank_depth_m;
    field.shore_m = max(field.shore_m, 1e-3);
    return field;
}

void main() {
    const float finest_cycles = 0.5;  // a texel
    const float highest_ripple = 0.1; // of the depth
    vec2 place = overhead_place(vec2(gl_GlobalInvocationID.xy) + 0.5);
    Field field = water_at(place);
    vec2 texel_m = overhead_texel_m(place);
    Rapids rapids = rapids_at(field, 0.0);
    uvec2 standing =
        stow(vec4(field.level_slope, 0.0, 0.0) +
             fade_out(fading_rapids_m, max(texel_m.x, texel_m.y)) * vec4(rapids.slope, rapids.height_m, 0.0));
    SeaState sea = sea_state_of(field, place);
    Material material = material_of(vec3(field.waters + fresh_load, field.river_share));
    vec3 loss = material.view_loss;
    store(overhead_kind, vec4(material.speed_slot, min(loss.r, min(loss.g, loss.b)), 0.0, 0.0));
    uint kept =
        packHalf2x16(clamp(vec2(field.level, scattering_per_m(material)), -largest_half, largest_half));

    float gust = mix(gustiness(place), 1.0, sea.flowing);
    SeaState shown = shown_sea(sea, field, gust);
    SeaState ripples = shown;
    ripples.steepness = sea.steepness * material.look.roughness * gust * ripple_strength(field, sea);
    ripples.highest_m = highest_ripple * field.depth_m;
    store(overhead_bands, band_deviations(shown, ripples));

    Footprint footprint = Footprint(vec2(texel_m.x, 0.0), vec2(0.0, texel_m.y));
    WaveSum waves = sum_resolved_waves(surface_wave_count, 0.0, sea, place, footprint, finest_cycles);
    Planar back = undo_stretch(waves, waves.x, waves.z); // a step of Newton's method
    vec2 moved = vec2(back.x, back.z);
    store(overhead_drift, vec4(field.flow, moved));

    vec2 rest = place - moved;
    waves =
        sum_resolved_waves(frame.long_wave_count, shortest_long_wave_m, sea, rest, footprint, finest_cycles);
    waves = meet_the_bed(waves, surf_at(sea, rest.x, rest.y, max(texel_m.x, texel_m.y)), sea);
    store(overhead_shape,
          take(standing) + vec4(waves.y_x, waves.y_z, waves.y, 0.0) + vec4(0.0, 0.0, unpackHalf2x16(kept)));
}
