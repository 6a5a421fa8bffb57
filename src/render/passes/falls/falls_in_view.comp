#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the falls that can show. One group does all of it, so that they keep their order: they are blended.
#include "render/passes/falls/fall_records.glsl"

layout(local_size_x = group_size) in;
layout(push_constant) uniform Parameters {
    FallParameters given;
};
layout(std430) writeonly buffer ShownFalls {
    uint shown_falls[];
};
layout(std430) buffer FallArguments {
    FallDraws draws;
};

shared uint counts[group_size];

bool shows(uint number) {
    const float least_angle = 1e-3; // a smaller fall is about a pixel, and the white water under it will do
    const float mist_reach = 4.0;   // in puffs, to the furthest corner that fall_mist.vert gives one
    Fall fall = fall_at(number);
    float margin_m = max(mist_reach * puff_m(fall.sheet), spray_reach_m(fall.sheet));
    FallBox mirrored = box_around(fall.sheet, around_mirror_image);
    FallBox all_of_it =
        FallBox(mirrored.low - margin_m, vec3(mirrored.high.x, 0.0, mirrored.high.z) + margin_m);
    return fall.sheet.drop_m > least_angle * length(fall.lip) && pixels_under(fall, all_of_it).z > 0.0;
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
        uint total = min(next + count, most_shown_falls);
        draws.bounds.instances = total;
        draws.strips.instances = total;
        draws.mist.instances = total;
    }
    for (uint number = lane * share; number < end && count > 0u && next < most_shown_falls; ++number) {
        if (shows(number)) {
            shown_falls[next++] = number;
            --count;
        }
    }
}
