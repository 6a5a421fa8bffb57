// What shelter and the bed make of the weather at a place. It mirrors `take_shelter` and `is_awash`.
#ifndef TARN_RENDER_EXPOSURE_GLSL
#define TARN_RENDER_EXPOSURE_GLSL

#include "render/shaderlib/field.glsl"

struct Exposure {
    float fetch_m;
    float swell_m; // as in WavePlace
    float crossing_m;
    float delay_s;
    vec2 lag; // its gradient
};

// The delay and its derivative by the shore's distance, within `reach_m` of it.
vec2 beach_delay(float shore_m, float reach_m) {
    float way_m = clamp(shore_m, 0.0, reach_m);
    float far_root = sqrt(reach_m + beach_overrun_m), root = sqrt(way_m + beach_overrun_m);
    float slowness = 0.5 * beach_run_s / far_root;
    return vec2(beach_run_s * (far_root - root) -
                    slowness * (reach_m - way_m - swash_haste * min(shore_m, 0.0)),
                shore_m > 0.0 ? slowness - 0.5 * beach_run_s / root : swash_haste * slowness);
}

Exposure exposure_at(Field field, vec2 place) {
    const vec2 tidal_rise_m = vec2(0.15, 0.6);
    vec2 head = body_texel(body_texels * field.body).zw;
    vec4 lattice = body_texel(body_texels * field.body + 1);
    vec2 beach = beach_delay(field.shore_m, head.y);
    Exposure found = Exposure(field.fetch_m, -1.0, 0.0, beach.x, beach.y * field.offshore);
    if (lattice.z == 0.0) {
        return found;
    }
    ivec2 size = ivec2(int(lattice.w) & (body_row - 1), int(lattice.w) >> findMSB(body_row));
    float per_cell = 1.0 / abs(lattice.z);
    vec2 wanted =
        (vec2(frame.camera_cell - ivec2(lattice.xy)) + frame.camera_in_cell + place / frame.cell_m) *
        per_cell;
    vec2 at = clamp(wanted, vec2(0.0), vec2(size - 1));
    ivec2 corner = min(ivec2(at), size - 2);
    vec2 share = at - vec2(corner);
    int first = int(head.x) + corner.y * size.x + corner.x;
    vec4 north = body_texel(first), along_north = body_texel(first + 1) - north;
    north += share.x * along_north;
    vec4 south = body_texel(first + size.x), along_south = body_texel(first + size.x + 1) - south;
    vec4 down = south + share.x * along_south - north;
    vec4 here = north + share.y * down;
    if (lattice.z < 0.0) {
        found.fetch_m *= here.x;
        return found;
    }
    float openness = field.fetch_m / frame.open_sea.z;
    const float half_float_slack = 1.003; // the open sea's own fetch is rounded in the atlas
    float uphill = ramp(tidal_rise_m, field.level - frame.open_sea.x);
    return Exposure(min(here.x, max(field.fetch_m, here.x * openness * openness) * half_float_slack),
                    here.y - uphill * (1.0 + here.y), here.z * (1.0 - uphill), found.delay_s + here.w,
                    found.lag + vec2(mix(along_north.w, along_south.w, share.y), down.w) *
                                    vec2(equal(at, wanted)) * (per_cell / frame.cell_m));
}

bool is_wet(Field field) {
    return field.shore_m > 0.0 && field.depth_m > 0.0;
}

// Whether it is dry ground that the sea's swash may cover.
bool is_awash(Field field) {
    return field.depth_m < awash_depth_m && field.depth_m > -table.most_runup_m &&
           body_texel(body_texels * field.body + 1).z > 0.0;
}

#endif
