#version 460
#extension GL_GOOGLE_include_directive : require
// Falling water, premultiplied by its opacity: glassy where it leaves the river, and then white.
#include "render/passes/falls/fall_fragment.glsl"
#include "render/passes/falls/white_water.glsl"
#include "render/passes/normals/facet.glsl"
#include "render/shaderlib/droplets.glsl"

layout(push_constant) uniform Parameters {
    FallParameters given;
};
uniform textureCube surroundings;

layout(location = 3) in vec3 position;
layout(location = 4) in vec4 on_strip; // as fall.vert has it
layout(location = 5) flat in vec2 layer_and_share;
layout(location = 0) out vec4 color;

const float least_facing = 0.4; // a face is too rough to be seen more aslant

// A fragment of one of the strips.
struct Spot {
    float falling_s;
    float fallen_m;
    bool is_face;
    bool is_front;
    vec3 to_eye;
    vec3 normal;   // on the eye's side
    float solid_m; // to the host's scene behind it
    bool on_river; // whether the lying water is just there
};

// The sky and the sun in the glassy water, and the share that it mirrors.
vec4 glassy_mirror(Fall fall, Spot spot, WhiteWater water, float sunlit) {
    const vec2 ripple_slopes = vec2(0.14, 0.3); // across, of the streaks and the ropes
    const float lump_slope = 0.35;              // along
    const float blur_level = 1.5;
    const float glint_sharpness = 150.0;
    const float lowest_sky = 0.1; // below that lie rock and foam, which the cube map lacks
    vec3 tilt =
        normalize(vec3(fall.sheet.speed_mps, -gravity * spot.falling_s, 0.0)) * (lump_slope * water.lumps);
    tilt.z = dot(ripple_slopes, vec2(water.streaks, water.leaning));
    vec3 normal = normalize(spot.normal + from_sheet(fall, tilt));
    vec3 away = reflect(-spot.to_eye, normal);
    float glint =
        pow(max(dot(away, frame.sun_direction.xyz), 0.0), glint_sharpness) * glint_sharpness / (2.0 * pi);
    away.y = max(away.y, lowest_sky);
    return vec4(textureLod(samplerCube(surroundings, linear_sampler), away, blur_level).rgb +
                    frame.sun_irradiance.rgb * (sunlit * glint),
                fresnel(abs(dot(normal, spot.to_eye)), water_index));
}

// The river as it goes over, lit as the lighting pass lights it. The alpha is what it hides.
vec4 glassy(Fall fall, Spot spot, vec4 mirror, vec3 irradiance) {
    const float bubbles_per_root_m = 1.1; // thin water has more of them for its depth
    const float bubble_albedo = 0.45;
    const float bubble_path_m = 2.5;
    const vec2 bed_near_m = vec2(1.5, 3.0);
    const vec2 leaving_bed_s = vec2(0.0, 0.3);
    Material material = material_at(fall.water + fresh_load);
    float depth_m = min(solid_thickness_m(fall.sheet, spot.fallen_m), spot.solid_m);
    vec3 clarity = exp(-depth_m * (material.view_loss + material.light_loss));
    float bubbles = 1.0 - exp(-bubbles_per_root_m * sqrt(depth_m));
    // In water that its silt makes bright, bubbles are lost.
    vec3 own = mix(material.deep_reflectance,
                   bubble_albedo / pi * exp(-bubble_path_m * material.light_loss) * foam_color_of(material),
                   bubbles * clarity.g) *
                   irradiance +
               glow_of(material);
    vec3 through = (1.0 - mirror.a) * (1.0 - bubbles) * clarity;
    // A bed that lies close is taken from the host's frame, where nothing has wetted it yet. What is further
    // shows by blending.
    float on_bed =
        (spot.on_river ? 1.0 : fade_out(bed_near_m, spot.solid_m * dot(spot.normal, spot.to_eye))) *
        fade_out(leaving_bed_s, spot.falling_s) * float(given.as_mask == 0);
    float blended = (1.0 - on_bed) * min(through.r, min(through.g, through.b));
    return vec4(mirror.a * mirror.rgb + own * (1.0 - mirror.a - through) +
                    scene_radiance(gl_FragCoord.xy) * (through * mix(1.0, wet_darkening, on_bed) - blended),
                1.0 - blended);
}

// What the scene and the lying water leave of it. Over the river it fades in, and the waves do not hide it.
float share_shown(Fall fall, Spot spot, float water_m) {
    const vec2 solid_contact_m = vec2(0.0, 0.06);
    const vec2 water_contact_m = vec2(-0.5, 0.0);
    const vec2 appearing_aprons = vec2(-2.0, -0.3);
    float aprons = on_strip.y * layer_speed_mps(fall.sheet, 0.0) / fall.sheet.apron_m;
    return ramp(solid_contact_m, spot.solid_m) *
           ramp(water_contact_m, aprons < 1.0 ? water_m * abs(spot.to_eye.y) : water_m) *
           (spot.on_river ? ramp(appearing_aprons, aprons) : 1.0);
}

// The shares of the fragment that white and glassy water cover. Only the front is glassy, while it is whole.
vec2 white_and_glassy(Fall fall, Spot spot, WhiteWater water, float optical, float foam) {
    const vec2 side_sharpness = vec2(3.0, 1.3); // whole, and broken
    const float side_ripple = 0.06;             // in packets
    // From the front the ropes are what flies clear of the faces. From the side they are all of the body.
    const vec2 densest_rope = vec2(2.5, 9.0); // in optical depth
    const vec2 roping_haste = vec2(1.0, 2.0);
    const vec2 turning_aside = vec2(0.5, 0.95);
    const vec2 roping_s = vec2(0.2, 1.0);
    const vec2 underside_s = vec2(0.0, 0.5); // the bed has roughened that already
    const vec2 foaming_mps = vec2(0.5, 3.0);
    const vec2 edge_on = vec2(0.0, 0.25); // a broken face has no outline, and its ropes stand in for it
    const vec2 losing_glass = vec2(0.1, 0.5);
    const vec2 gathering_s = vec2(0.0, 0.25);
    const float glassy_side = 8.0; // how sharp it is, for each packet
    const vec2 glassy_outline = vec2(0.0, 0.15);
    const float outline_ripple = 0.07;
    float facing = dot(spot.normal, spot.to_eye);
    float sideways = ramp(turning_aside, abs(to_sheet(fall, spot.to_eye).z));
    float inside = (1.0 - abs(on_strip.x)) *
                   (spot.is_face ? max(fall.sheet.half_width_m / packet_m(fall.sheet), 1.0) : 1.0);
    inside = max(inside - side_ripple * (1.0 + water.streaks) * float(spot.is_face), 0.0);
    float amount =
        gathered(fall.sheet, water, inside * (spot.is_face ? between(side_sharpness, water.broken) : 1.0));
    float crossed =
        spot.is_face ? optical / max(facing, least_facing) : min(optical, between(densest_rope, sideways));
    float afloat = water.foam * min(foam, 1.0) * ramp(foaming_mps, fall.sheet.speed_mps);
    float aerated = spot.is_front ? mix(afloat, 1.0, water.aerated)
                    : spot.is_face
                        ? ramp(underside_s, spot.falling_s)
                        : ramp(roping_s, between(roping_haste, sideways) * spot.falling_s) * water.aerated;
    float white = (1.0 - exp(-crossed * layer_and_share.y * amount)) * aerated *
                  (spot.is_face ? mix(1.0, ramp(edge_on, facing), water.broken) : 1.0);
    float whole = fade_out(losing_glass, water.broken) * min(glassy_side * inside, 1.0) *
                  mix(1.0,
                      min(2.0 * amount, 1.0) *
                          ramp(glassy_outline, facing + outline_ripple * (water.ropes + water.streaks)),
                      spot.to_eye.y > 0.0 ? ramp(gathering_s, spot.falling_s) : 1.0);
    return vec2(white, spot.is_front ? (1.0 - white) * whole : 0.0);
}

void main() {
    const float river_gap_m = 1.0;
    Fall fall = own_fall();
    float layer = layer_and_share.x;
    vec2 clear_m = clearance_m(position);
    Spot spot;
    spot.falling_s = max(on_strip.y, 0.0);
    spot.fallen_m = half_gravity * spot.falling_s * spot.falling_s;
    spot.is_front = layer == 0.0;
    spot.is_face = spot.is_front || layer == 1.0;
    spot.to_eye = -normalize(pixel_ray(gl_FragCoord.xy));
    spot.normal = from_sheet(fall, normalize(vec3(gravity * spot.falling_s, fall.sheet.speed_mps, 0.0)));
    float facing = dot(spot.normal, spot.to_eye);
    spot.normal *= facing < 0.0 ? -1.0 : 1.0;
    spot.solid_m = clear_m.x;
    spot.on_river = abs(clear_m.y * spot.to_eye.y) < river_gap_m;
    float shown = share_shown(fall, spot, clear_m.y);
    if (shown <= 0.0 || seen_through_water(surface_anywhere(ivec2(gl_FragCoord.xy)))) {
        discard;
    }

    float span_m = pixel_span(-view_from_relative(position).z) *
                   (spot.is_face ? inversesqrt(max(abs(facing), least_facing)) : 1.0);
    WhiteWater water = white_water_at(fall, on_strip.zw, on_strip.y, span_m);
    float optical = optical_depth(fall.sheet, spot.fallen_m);
    Material material = material_at(fall.water);
    vec2 covers = white_and_glassy(fall, spot, water, optical, material.look.foam);

    vec3 ambient = ambient_at(gl_FragCoord.xy);
    float sunlit = sunlit_share(position);
    float buried = clamp(facing < 0.0 ? 1.0 - layer : layer, 0.0, 1.0) * min(2.0 * abs(facing), 1.0);
    vec3 normal = spot.is_face ? spot.normal : normalize(spot.normal + spot.to_eye);
    vec4 sum =
        covers.x * vec4(white_radiance(fall, material, water, optical, buried, normal, ambient, sunlit), 1.0);
    sum += covers.y *
           glassy(fall, spot, glassy_mirror(fall, spot, water, sunlit), ambient + sunlit * sun_on_level());
    vec4 fog = fog_at(position);
    vec3 exposed = min(mix(sum.rgb, fog.rgb * sum.a, fog.a) * frame.pre_exposure, largest_half);
    color = shown * (given.as_mask != 0 ? sum.aaaa : vec4(exposed, sum.a));
}
