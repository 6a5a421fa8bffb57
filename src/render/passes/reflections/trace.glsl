// Where a reflected ray meets the host's frame.
#ifndef TARN_RENDER_TRACE_GLSL
#define TARN_RENDER_TRACE_GLSL

#include "render/passes/classify/screen_tiles.glsl"
#include "render/passes/reflections/sighting.glsl"
#include "render/shaderlib/scene.glsl"

struct Trace {
    vec2 pixel;
    float trust;
    float distance_m;
    int step;    // the first that was blocked, or 0
    bool hidden; // it has passed behind something
};

const Trace missed = Trace(vec2(0.0), 0.0, sky_distance_m, 0, false);
const vec2 edge_fade = vec2(0.0, 0.04); // shares of the frame, from its edge

// From the nearest edge, as a share of the frame.
float frame_margin(vec2 pixel) {
    vec2 margin = min(pixel, ScreenSize - pixel) / ScreenSize;
    return min(margin.x, margin.y);
}

// As `scene_inverse_depth`, with perspective.
float nearness_at(vec2 pixel) {
    float stored = load(scene_depth, ivec2(clamp(pixel, vec2(0.0), ScreenSize - 1.0))).x;
    vec2 line = vec2(frame.depth_scale, frame.depth_bias + ProjMat[2].z) / ProjMat[3].z;
    return stored == frame.far_depth
               ? 0.0
               : line.x * stored + line.y - depth_tilt(floor(pixel) + 0.5) / ProjMat[3].z;
}

int step_count() {
    const int low_quality_steps = 8;
    const int full_steps = 24;
    return has(with_low_quality) ? low_quality_steps : full_steps;
}

const vec2 stride_by_share = vec2(0.3, 0.7); // steps lengthen along the ray

float step_at_share(float share) {
    const vec2 line = stride_by_share;
    return float(step_count()) * (sqrt(line.x * line.x + 4.0 * line.y * clamp(share, 0.0, 1.0)) - line.x) /
           (2.0 * line.y);
}

float share_at_step(int step) {
    float share = float(step) / float(step_count());
    return share * on_line(stride_by_share, share);
}

// A view that reuses its last frame takes every fourth step, by turns, and the three around the one that was
// blocked then. The old frame only says where to look, so nothing of it can show.
int step_after(int step, int remembered) {
    const int turns = 4;
    if (!has(with_reuse) || frame.age == 0) {
        return step + 1;
    }
    int next = step + turns - ((step + frame.age) & (turns - 1));
    return remembered > 0 && step <= remembered ? min(next, max(step + 1, remembered - 1)) : next;
}

// Marches across the screen, where one over depth is linear.
Trace trace_screen(vec3 position, vec3 direction, int remembered) {
    const float nearest_approach = 0.9; // of the way to the camera's plane
    const float longest_m = 1e5;
    const float thickest = 1.3; // as a ratio of depths
    const int halvings = 5;
    const vec2 side_fade = vec2(0.0, 0.002); // narrower than edge_fade, as rays run up the frame
    vec3 from = screen_from_relative(position);
    float receding = -view_from_relative(direction).z;
    vec3 to = screen_from_relative(
        position + direction * min(nearest_approach * from.z / max(-receding, 1e-9), longest_m));
    vec3 start = vec3(from.xy, 1.0) / from.z;
    vec3 run = vec3(to.xy, 1.0) / to.z - start;
    vec2 room = mix(start.xy - 0.5, ScreenSize - 0.5 - start.xy, step(0.0, run.xy)) / max(abs(run.xy), 1e-3);
    run *= clamp(min(room.x, room.y), 0.0, 1.0);

    // A ray can only meet what shows above the water. At sea that is often little or nothing.
    vec4 bare = bare_bounds();
    vec4 crossings = (bare - start.xyxy) / mix(run.xy, vec2(1e-3), lessThan(abs(run.xy), vec2(1e-3))).xyxy;
    vec2 enters = min(crossings.xy, crossings.zw), leaves = max(crossings.xy, crossings.zw);
    int skipped = int(step_at_share(max(enters.x, enters.y)));
    int last = min(int(step_at_share(min(leaves.x, leaves.y))) + 1, step_count());
    bool may_meet =
        bare.x <= bare.z && max(max(enters.x, enters.y), 0.0) <= min(min(leaves.x, leaves.y), 1.0);
    skipped = min(skipped, last - 1);

    float clear = share_at_step(skipped);
    int met_at = 0;
    bool hidden = false;
    for (int at = step_after(skipped, remembered); at <= last && may_meet && met_at == 0;
         at = step_after(at, remembered)) {
        float share = share_at_step(at);
        vec3 point = start + run * share;
        float scene = nearness_at(point.xy);
        float before = has(with_reuse) ? share_at_step(at - 1) : clear;
        // Something much nearer than the ray's last step only hides the ray.
        if (scene > point.z && scene < thickest * max(point.z, start.z + run.z * before)) {
            met_at = at;
        } else {
            clear = share;
            hidden = hidden || scene > point.z;
        }
    }
    // A software driver would take every turn of a loop whose count is fixed, even for rays that have missed.
    float blocked = share_at_step(met_at);
    for (int left = met_at == 0 ? 0 : halvings; left > 0; --left) {
        float share = 0.5 * (clear + blocked);
        vec3 point = start + run * share;
        bool behind = nearness_at(point.xy) > point.z;
        blocked = behind ? share : blocked;
        clear = behind ? clear : share;
    }
    if (met_at == 0) {
        return Trace(vec2(0.0), 0.0, sky_distance_m, 0, hidden);
    }
    vec3 met = start + run * blocked;
    vec2 margin = min(met.xy, ScreenSize - met.xy) / ScreenSize;
    return Trace(met.xy, ramp(side_fade, margin.x) * ramp(edge_fade, margin.y),
                 distance(position, pixel_point(met.xy, 1.0 / met.z)), met_at, hidden);
}

#endif
