#version 460
#extension GL_GOOGLE_include_directive : require
// The fall in the water below it. The host's frame lacks the sheet, so each pixel's mirrored ray is cast at
// its shape.
#include "render/passes/falls/fall_fragment.glsl"
#include "render/passes/falls/white_water.glsl"
#include "render/passes/normals/facet.glsl"
#include "render/shaderlib/scene.glsl"

uniform texture2D cover;

layout(location = 3) in vec2 in_bounds;
layout(location = 0) out vec4 color;

// Whether a ray passes just behind something that the screen shows, and so most likely through it.
bool is_blocked(vec3 start, vec3 way) {
    const int steps = 4;
    float thickness_m = length(way) / float(steps);
    bool blocked = false;
    for (int at = 0; at < steps; ++at) {
        vec3 place = start + way * ((float(at) + 0.5) / float(steps));
        vec3 screen = screen_from_relative(place);
        float behind_m = -view_from_relative(place).z -
                         1.0 / max(scene_inverse_depth(screen.xy / max(screen.z, 1e-6)), 1e-9);
        blocked = blocked || (outside_view(screen) == 0u && behind_m > 0.0 && behind_m < thickness_m);
    }
    return blocked;
}

void main() {
    const vec2 bounds_fade = vec2(0.85, 1.0);
    const float blur_per_roughness = 0.5; // of the ray's length
    const vec2 top_fade = vec2(0.0, 2.0); // in blurs
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Facet facet = facet_of(pixel, surface_anywhere(pixel));
    Fall fall = own_fall();
    vec3 away = reflect(-facet.to_eye, facet.seen_normal);
    away.y = abs(away.y); // a ray that goes down meets the next wave, and comes up again
    SheetCrossing crossing = cross_fall(fall, facet.position, away);
    if (!facet.water || facet.from_below || crossing.distance >= no_crossing ||
        is_blocked(facet.position, away * crossing.distance)) {
        discard;
    }
    float weight = fresnel(dot(facet.seen_normal, facet.to_eye), water_index) * (1.0 - load(cover, pixel).a) *
                   fade_out(bounds_fade, abs(in_bounds.x)) * fade_out(bounds_fade, abs(in_bounds.y));
    vec3 met = facet.position + away * crossing.distance;
    vec3 place = to_sheet(fall, met - fall.lip);
    float fallen_m = max(-place.y, 0.0);
    float blur_m = pixel_span(crossing.distance - view_from_relative(facet.position).z) +
                   blur_per_roughness * facet.roughness * crossing.distance;
    bool on_side = abs(to_sheet(fall, crossing.normal).z) > 0.5;
    float layer = layer_at(fall.sheet, place);
    float inside = on_side ? 4.0 * min(layer, 1.0 - layer)
                           : (fall.sheet.half_width_m - abs(place.z)) /
                                 min(packet_m(fall.sheet), fall.sheet.half_width_m);
    WhiteWater water =
        white_water_at(fall, vec2(on_side ? layer : place.z), sqrt(fallen_m / half_gravity), blur_m);
    float optical = optical_depth(fall.sheet, fallen_m);
    weight *= water.aerated * (1.0 - exp(-optical * gathered(fall.sheet, water, 2.0 * inside))) *
              ramp(top_fade, fallen_m / blur_m);
    vec3 radiance = white_radiance(fall, material_at(fall.water), water, optical, 0.0, crossing.normal,
                                   ambient_at(gl_FragCoord.xy), sunlit_share(met));
    vec4 fog = fog_at(facet.position);
    color = weight * vec4(min(mix(radiance, fog.rgb, fog.a) * frame.pre_exposure, largest_half), 1.0);
}
