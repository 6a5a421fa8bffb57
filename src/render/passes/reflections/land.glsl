// The world's coarse height map, and where a ray meets it.
#ifndef TARN_RENDER_LAND_GLSL
#define TARN_RENDER_LAND_GLSL

#include "render/passes/reflections/outskirts.glsl"
#include "render/shaderlib/basics.glsl"

uniform texture2D land; // shares of the relief

const float tallest_cover_m = 25.0; // of trees and houses, which the map lacks

// Relative, as is `place`.
float land_height(vec2 place) {
    vec2 uv = (place - outskirts.land_corner.xz) * outskirts.land_scale.xz;
    return outskirts.land_corner.y + outskirts.land_scale.y * textureLod(filtered(land), uv, 0.0).x;
}

// The multiple of `way` at which it leaves the map.
float land_exit(vec2 place, vec2 way) {
    vec2 side = outskirts.land_corner.xz + step(0.0, way) / outskirts.land_scale.xz;
    vec2 room = (side - place) * (2.0 * step(0.0, way) - 1.0) / max(abs(way), 1e-6);
    return min(room.x, room.y);
}

// Whether anything is likely to stand on ground this far over the water.
float dryness(float height_m) {
    const vec2 bank_m = vec2(0.5, 3.0);
    return ramp(bank_m, height_m);
}

struct Landfall {
    float nearness; // one over its distance
    float share;    // 1 where the ray ends on land or skims it, and 0 in open sky
    bool grounded;
};

// Each step goes `growth` times as far. A ray that only skims the land may meet what stands on it, so it
// counts as ending where it last did.
Landfall march_land(vec3 position, vec3 direction, float growth, bool wanted) {
    const float margin_per_m = 0.08; // for a ridge that lies between two steps
    float top_y = outskirts.land_corner.y + outskirts.land_scale.y + tallest_cover_m;
    float end_m = min((top_y - position.y) / max(direction.y - margin_per_m, 1e-3),
                      land_exit(position.xz, direction.xz));
    Landfall met = Landfall(0.0, 0.0, false);
    vec2 skimmed = vec2(0.0); // sums of weight over distance, and of weight
    vec2 clear = vec2(0.0);   // the last step's distance and gap
    float start_y = position.y;
    for (float along_m = 0.0; wanted && along_m < end_m && !met.grounded;
         along_m = max(along_m, outskirts.land_cell_m) * growth) {
        float ground_y = land_height(position.xz + direction.xz * along_m);
        start_y =
            along_m == 0.0 ? max(start_y, ground_y) : start_y; // the map is too coarse for a river's bed
        float gap_m = start_y + direction.y * along_m - ground_y;
        float margin_m = tallest_cover_m + margin_per_m * along_m;
        float close =
            fade_out(0.5 * margin_m, margin_m, gap_m) * dryness(ground_y - position.y) * sign(along_m);
        skimmed += close * along_m * vec2(1.0, along_m);
        met.share = max(met.share, close);
        met.grounded = gap_m < 0.0;
        clear = met.grounded ? vec2(mix(clear.x, along_m, clear.y / (clear.y - gap_m)), 0.0)
                             : vec2(along_m, gap_m);
    }
    met.nearness =
        met.grounded ? 1.0 / max(clear.x, outskirts.land_cell_m) : skimmed.x / max(skimmed.y, 1e-9);
    return met;
}

#endif
