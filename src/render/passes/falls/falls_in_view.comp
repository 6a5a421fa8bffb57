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
    // More than fall.vert gives them: how far mist gets from the foot, in puffs, and how a sheet spreads.
    const float mist_reach = 7.5;
    const float widest_mist = 1.5;
    const float spread_per_s2 = 0.17;
    const float furthest_throw = 1.7;
    Fall fall = fall_at(number);
    float mist_m = mist_reach * puff_size_m(fall);
    float reach_m = 0.5 * fall.width_m * (widest_mist + spread_per_s2 * fall.flight_s * fall.flight_s) +
                    furthest_throw * fall.speed_mps * fall.flight_s + mist_m;
    vec3 low = fall.lip - vec3(reach_m, 1.1 * fall.drop_m + mist_m, reach_m);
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
