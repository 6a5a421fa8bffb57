#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the falls that can show. One group does all of it, so that they keep their order: they are blended.
#include "render/passes/falls/falls.glsl"

layout(local_size_x = group_size) in;
layout(std430) writeonly buffer ShownFalls {
    uint shown_falls[];
};
layout(std430) buffer FallDraw {
    DrawArguments fall_draw;
};

shared uint counts[group_size];

bool shows(uint number) {
    const float least_angle = 1e-3; // a smaller fall is about a pixel, and the white water under it will do
    // The most that the shape comes to.
    const float last_layer = float(sheet_layers - 1);
    const float largest_puff =
        (puff_scale_by_age.x + puff_scale_by_age.y) * (puff_scale_by_chance.x + puff_scale_by_chance.y);
    const float mist_reach = largest_puff * (max(puff_drift, puff_rise) + sqrt(2.0)); // to its corner
    const float widest_mist = mist_width_by_age.x + mist_width_by_age.y;
    const float furthest_fall = sheet_overrun * sheet_overrun;
    const float spread_per_s2 =
        furthest_fall * (sheet_spread_by_layer.x + last_layer * sheet_spread_by_layer.y);
    const float furthest_throw =
        sheet_overrun * (sheet_throw_by_layer.x + last_layer * sheet_throw_by_layer.y +
                         strand_throw_mps / least_fall_speed_mps);
    Fall fall = fall_at(number);
    float mist_m = mist_reach * puff_size_m(fall);
    float reach_m = 0.5 * fall.width_m * (widest_mist + spread_per_s2 * fall.flight_s * fall.flight_s) +
                    furthest_throw * fall.speed_mps * fall.flight_s + mist_m;
    vec3 low = fall.lip - vec3(reach_m, furthest_fall * fall.drop_m + mist_m, reach_m);
    vec3 high = fall.lip + vec3(reach_m, max(mist_m - fall.drop_m, 0.0), reach_m);
    return fall.drop_m > least_angle * length(fall.lip) && !box_outside_view(low, high);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint share = (given.count + group_size - 1u) / group_size;
    uint end = min((lane + 1u) * share, given.count);
    uint count = 0u;
    for (uint number = lane * share; number < end; ++number) {
        count += uint(shows(number));
    }
    counts[lane] = count;
    barrier();
    uint next = 0u;
    for (uint earlier = 0u; earlier < lane; ++earlier) {
        next += counts[earlier];
    }
    if (lane == group_size - 1u) {
        fall_draw.instances = min(next + count, most_shown_falls);
    }
    for (uint number = lane * share; number < end && count > 0u && next < most_shown_falls; ++number) {
        if (shows(number)) {
            shown_falls[next++] = number;
            --count;
        }
    }
}
