#version 460
#extension GL_GOOGLE_include_directive : require
// A fall's two faces, and its ropes: ribbons that turn to the eye, and so give it a body from any side.
#include "render/passes/falls/fall_instance.glsl"
#include "render/shaderlib/lattice.glsl"

layout(location = 3) out vec3 position;
layout(location = 4)
    out vec4 on_strip; // across from -1 to 1, seconds since the lip, and white_water_at's two places
layout(location = 5) flat out vec2 layer_and_share;

const float overrun_m = 0.6; // it ends under the pool's waves

// Before the lip the water keeps its speed.
vec3 flown(Sheet sheet, float layer, float right_m, float time_s) {
    float falling_s = max(time_s, 0.0);
    return vec3(layer_speed_mps(sheet, layer) * time_s,
                -max(layer, 0.0) * sheet.depth_m - half_gravity * falling_s * falling_s, right_m);
}

// How much wider than at the lip the water has spread, on each side.
float splay_m(Sheet sheet, float time_s) {
    const float packets_per_s2 = 0.3;
    const float most_packets = 2.0;
    float falling_s = max(time_s, 0.0);
    return packet_m(sheet) * min(packets_per_s2 * falling_s * falling_s, most_packets);
}

vec3 on_face(Fall fall, bool is_front, float column, float time_s) {
    const vec2 back_and_front_shares = vec2(0.25, 0.4);
    const float back_shift_m = 37.0;
    // The columns are narrower at the sides, where the back curves round to meet the front as the bed does.
    float across = sin(pi * (column / float(face_columns) - 0.5));
    float side = across * across * across * across;
    float layer = is_front ? 0.0 : 1.0;
    float right_m = across * fall.sheet.half_width_m;
    on_strip = vec4(across, time_s, right_m, right_m + layer * back_shift_m);
    layer_and_share = vec2(layer, between(back_and_front_shares, 1.0 - layer));
    return flown(fall.sheet, layer * (1.0 - side), right_m + across * splay_m(fall.sheet, time_s), time_s);
}

// `rank` is its place across the lip, among `count`.
vec3 on_rope(Fall fall, vec2 layers, int rank, int count, float across, float time_s) {
    const float ropes_share = 0.35;
    const float most_share = 0.3;
    const vec2 half_widths = vec2(0.35, 1.0); // in packets: at the lip, and once it has broken up
    const float pattern_span_m = 200.0;
    Sheet sheet = fall.sheet;
    ivec2 name = ivec2(rank + int(64.0 * layers.y), int(fall.seed));
    vec3 chance = vec3(lattice(name), lattice(name + ivec2(0, 300)), lattice(name + ivec2(0, 600)));
    float layer = between(layers, chance.x);
    time_s = max(time_s, 0.0);
    float right = 2.0 * (float(rank) + chance.y) / float(count) - 1.0;
    float full_m = min(half_widths.y * packet_m(sheet), sheet.half_width_m);
    float half_width_m =
        full_m * between(half_widths, min(half_gravity * time_s * time_s / break_up_m(sheet), 1.0));
    vec3 middle = flown(
        sheet, layer, right * (sheet.half_width_m - half_widths.x * full_m + splay_m(sheet, time_s)), time_s);
    vec3 to_eye = to_sheet(fall, is_orthographic() ? -frame.ahead.xyz : -fall.lip - from_sheet(fall, middle));
    vec3 aside = cross(vec3(sheet.speed_mps, -gravity * time_s, 0.0), to_eye);
    float share = ropes_share * sheet.half_width_m / (float(inner_ropes + outer_ropes) * full_m);
    on_strip = vec4(across, time_s, right * sheet.half_width_m + across * full_m,
                    pattern_span_m * chance.z + across * full_m);
    layer_and_share = vec2(layer, min(share, most_share));
    return middle + aside * (across * half_width_m / max(length(aside), 1e-6));
}

void main() {
    const int rows = apron_rows + flight_rows;
    const vec2 inner_layers = vec2(0.1, 1.1);
    const vec2 outer_layers = vec2(-0.3, 0.25);
    const float drawn_aprons = 2.0; // the first fades in over the river
    Fall fall = take_fall();
    Sheet sheet = fall.sheet;
    ivec2 corner = square_corner(gl_VertexIndex);
    int quad = gl_VertexIndex / 6;

    // They are blended, so what is further from the eye comes first.
    vec3 eye = to_sheet(fall, is_orthographic() ? -1e6 * frame.ahead.xyz : -fall.lip);
    bool from_behind = eye.x < 0.5 * sheet_high(sheet).x && eye.y < 0.0;
    int strip = from_behind ? fall_strips - 1 - quad / rows : quad / rows;
    bool right_first = (eye.z < 0.0) != from_behind;
    int row = (from_behind ? quad % rows : rows - 1 - quad % rows) + corner.y - apron_rows;

    // The rows are closest at the lip, where the path bends most.
    float share = float(row) / float(flight_rows);
    float time_s = row < 0 ? -drawn_aprons * sheet.apron_m / layer_speed_mps(sheet, 0.0)
                           : share * (0.4 + 0.6 * share) * sqrt((sheet.drop_m + overrun_m) / half_gravity);
    bool is_front = strip >= face_columns + inner_ropes;
    int in_half = is_front ? strip - face_columns - inner_ropes : strip;
    int rope = in_half - face_columns;
    int count = is_front ? outer_ropes : inner_ropes;
    vec3 place =
        rope < 0 ? on_face(fall, is_front, float(in_half + corner.x), is_front ? time_s : max(time_s, 0.0))
                 : on_rope(fall, is_front ? outer_layers : inner_layers,
                           right_first ? count - 1 - rope : rope, count, float(2 * corner.x - 1), time_s);
    position = fall.lip + from_sheet(fall, place);
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
