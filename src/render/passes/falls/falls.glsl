// A fall in a view, and what its discharge makes of it.
#ifndef TARN_RENDER_FALLS_GLSL
#define TARN_RENDER_FALLS_GLSL

#include "render/passes/falls/falls_shared.glsl"
#include "render/shaderlib/camera.glsl"

#define TARN_SHEET_FUNCTION
#include "world/falls/sheet.glsl"

struct Fall {
    vec3 lip; // relative
    vec2 heading;
    Sheet sheet;
    float seed;
    float water;
};

// As a vertex shader hands it on.
Fall unpack_fall(vec4 lip, vec4 course, vec4 size) {
    return Fall(lip.xyz, course.xy, Sheet(course.z, size.x, size.y, size.z, course.w), lip.w, size.w);
}

// A direction in the sheet's own axes, and back.
vec3 to_sheet(Fall fall, vec3 way) {
    return vec3(dot(way.xz, fall.heading), way.y, way.z * fall.heading.x - way.x * fall.heading.y);
}
vec3 from_sheet(Fall fall, vec3 way) {
    return vec3(way.x * fall.heading.x - way.z * fall.heading.y, way.y, dot(way.xz, fall.heading.yx));
}

// As cross_sheet, for a relative ray from any distance.
SheetCrossing cross_fall(Fall fall, vec3 origin, vec3 direction) {
    vec3 start = to_sheet(fall, origin - fall.lip), way = to_sheet(fall, direction);
    float reach_m = length(sheet_high(fall.sheet) - sheet_low(fall.sheet));
    float skipped = max(-dot(start, way) / dot(way, way) - reach_m / length(way), 0.0);
    SheetCrossing found = cross_sheet(fall.sheet, start + skipped * way, way);
    return SheetCrossing(from_sheet(fall, found.normal), found.distance + skipped);
}

// The discharge for each metre of lip.
float flux_m2s(Sheet sheet) {
    return sheet.depth_m * sheet.speed_mps;
}

// How far the sheet falls before it has broken into packets (Horeni 1956).
float break_up_m(Sheet sheet) {
    return 6.0 * pow(flux_m2s(sheet), 0.32);
}

// The width of those packets, and of its ropes.
float packet_m(Sheet sheet) {
    const vec2 by_root_flux = vec2(0.1, 0.3);
    const float most_flux_m2s = 25.0;
    return on_line(by_root_flux, sqrt(min(flux_m2s(sheet), most_flux_m2s))) * pow(sheet.drop_m, 0.25);
}

// From 0 to 1, by the power that each metre of its width brings down.
float mistiness(Sheet sheet) {
    const float half_misty_kw_per_m = 50.0;
    float kw_per_m = gravity * flux_m2s(sheet) * sheet.drop_m;
    return kw_per_m / (kw_per_m + half_misty_kw_per_m);
}

// The radius of a grown puff of its mist.
float puff_m(Sheet sheet) {
    const vec2 by_mistiness = vec2(0.3, 0.8);
    return on_line(by_mistiness, mistiness(sheet)) * sqrt(sheet.drop_m);
}

// How far from its foot the spray wets the rock.
float spray_reach_m(Sheet sheet) {
    const vec2 by_mistiness = vec2(0.7, 2.2);
    return on_line(by_mistiness, mistiness(sheet)) * sqrt(sheet.drop_m) + sheet.apron_m;
}

// A box in the sheet's axes.
struct FallBox {
    vec3 low;
    vec3 high;
};

FallBox box_around(Sheet sheet, int around) {
    // Slopes of the pool draw the mirror image out, mostly towards the eye.
    const float mirror_stretch = 1.8;
    const float mirror_margin = 0.15; // of the drop
    const float most_pool_rise_m = 0.5;
    FallBox box = FallBox(sheet_low(sheet), sheet_high(sheet));
    if (around == around_wet_rock) {
        float reach_m = spray_reach_m(sheet);
        return FallBox(box.low - vec3(reach_m, 0.5 * reach_m, reach_m),
                       vec3(box.high.x, 0.0, box.high.z) + vec3(reach_m, 0.0, reach_m));
    }
    if (around == around_mirror_image) {
        float margin_m = mirror_margin * sheet.drop_m;
        return FallBox(box.low - vec3(margin_m, mirror_stretch * sheet.drop_m, margin_m),
                       box.high + vec3(margin_m, most_pool_rise_m - sheet.drop_m, margin_m));
    }
    return box;
}

// In homogeneous pixels.
vec3 corner_on_screen(Fall fall, FallBox box, int corner) {
    return screen_from_relative(
        fall.lip + from_sheet(fall, mix(box.low, box.high, bvec3(corner & 1, corner & 2, corner & 4))));
}

// The pixels that a box can cover: lowest x and y, then highest. It is unbounded if the box reaches the eye.
vec4 pixels_under(Fall fall, FallBox box) {
    const float unbounded = 1e9;
    vec4 bounds = vec4(unbounded, unbounded, -unbounded, -unbounded);
    uint all_outside = ~0u;
    for (int corner = 0; corner < 8; ++corner) {
        vec3 screen = corner_on_screen(fall, box, corner);
        all_outside &= outside_view(screen);
        bool is_ahead = screen.z >= frame.near_m;
        vec2 pixel = screen.xy / max(screen.z, frame.near_m);
        bounds = vec4(min(bounds.xy, is_ahead ? pixel : vec2(-unbounded)),
                      max(bounds.zw, is_ahead ? pixel : vec2(unbounded)));
    }
    return all_outside != 0u ? vec4(-2.0, -2.0, -1.0, -1.0) : bounds;
}

#endif
