// The wave function, compiled both as GLSL and as C++ over Highway's vectors. docs/waves.md explains it.
// The includer supplies `real`, `table`, `sin_turns`, `cos_turns`, `any_above_zero` and `share_resolved`.

struct SeaState {
    real inverse_peak_length; // 1/m
    real steepness;           // the root of the Phillips constant
    real depth_m;
    real flow_x; // m/s
    real flow_z;
    real flowing; // 0 in still water, 1 in a current
};

struct WaveSum {
    real x; // displacement, metres
    real y;
    real z;
    real y_x; // its derivatives by the undisplaced position
    real y_z;
    real x_x;
    real x_z;
    real z_z;
    real lost_variance; // of the slopes of waves too small to resolve
};

real smooth_ramp(float low, float high, real value) {
    real t = min(max((value - low) * (1.0f / (high - low)), 0.0f), 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

// JONSWAP's growth with fetch (Hasselmann et al. 1973). A current raises waves of its own.
SeaState sea_state(real depth_m, real fetch_m, real flow_x, real flow_z) {
    real log_fetch = log(min(fetch_m, table.developed_fetch_m));
    real wind_length = table.peak_length_at_1m * exp(log_fetch * 0.666667f);
    real wind_phillips = min(table.phillips_at_1m * exp(log_fetch * -0.22f), 0.018f);
    real speed = sqrt(flow_x * flow_x + flow_z * flow_z);
    real stirred = smooth_ramp(0.05f, 1.6f, speed);
    real peak_length = max(wind_length, 0.01f + min(speed, 2.0f) * 1.1f);
    real steepness = sqrt(max(wind_phillips, 0.012f * stirred));
    return SeaState(1.0f / peak_length, steepness, max(depth_m, 0.0f), flow_x, flow_z,
                    smooth_ramp(0.02f, 0.25f, speed));
}

// The root of JONSWAP's spectrum over its high-frequency tail, as a polynomial in length over peak length.
real spectrum_shape(real ratio) {
    real cut = max(1.0f - ratio * ratio * 0.139f, 0.0f);
    real peak = max(1.0f - (ratio - 1.0f) * (ratio - 1.0f) * 7.0f, 0.0f);
    return (cut * cut) * (cut * cut) * (1.0f + 0.82f * peak * peak);
}

WaveSum add_waves(WaveSum sum, int first, int end, SeaState sea, real x, real z, real weight) {
    const float bend_turns = 0.22f;
    const float choppiness = 0.75f;
    const float two_pi = 6.2831853f;
    for (int index = first; index < end; ++index) {
        Wave wave = table.waves[index];
        real height =
            wave.unit_height_m * sea.steepness * spectrum_shape(wave.length_m * sea.inverse_peak_length);
        // Ten or so waves at this limit reach 0.6 of the depth, where real ones break.
        height = min(height, 0.07f * sea.depth_m) * weight;
        real resolved = share_resolved(wave);
        real slope = height * (two_pi / wave.length_m);
        sum.lost_variance = sum.lost_variance + 0.5f * slope * slope * (1.0f - resolved * resolved);
        height = height * resolved;
        if (any_above_zero(height)) {
            real bend = wave.bend_x * x + wave.bend_z * z + wave.bend_phase;
            real phase = wave.cycles_x * x + wave.cycles_z * z + wave.phase + bend_turns * sin_turns(bend);
            real bending = cos_turns(bend) * (bend_turns * two_pi * two_pi);
            real phase_x = two_pi * wave.cycles_x + wave.bend_x * bending;
            real phase_z = two_pi * wave.cycles_z + wave.bend_z * bending;
            real up = height * cos_turns(phase);
            real back = height * sin_turns(phase);
            float chop_x = choppiness * wave.cycles_x * wave.length_m;
            float chop_z = choppiness * wave.cycles_z * wave.length_m;
            sum.x = sum.x - chop_x * back;
            sum.y = sum.y + up;
            sum.z = sum.z - chop_z * back;
            sum.y_x = sum.y_x - phase_x * back;
            sum.y_z = sum.y_z - phase_z * back;
            sum.x_x = sum.x_x - chop_x * phase_x * up;
            sum.x_z = sum.x_z - 0.5f * (chop_x * phase_z + chop_z * phase_x) * up;
            sum.z_z = sum.z_z - chop_z * phase_z * up;
        }
    }
    return sum;
}

// Still water has one layer of waves. A current carries two more, each fading out before it jumps back.
// The squares of the weights sum to 1, so the water is as rough at every moment.
WaveSum sum_waves(int first, int end, SeaState sea, real x, real z) {
    WaveSum sum = WaveSum(0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f);
    real stagger = 0.2f * (sin_turns(x * stagger_cycles_per_m + table.stagger_phase_x) +
                           sin_turns(z * stagger_cycles_per_m + table.stagger_phase_z));
    for (int layer = 0; layer < 3; ++layer) {
        real age = fract(table.flow_cycle + stagger + 0.5f * float(layer));
        real weight = sea.flowing * sin_turns(0.5f * age);
        real drift_s = (age - 0.5f) * flow_cycle_s;
        if (layer == 0) {
            weight = sqrt(max(1.0f - sea.flowing * sea.flowing, 0.0f));
            drift_s = 0.0f;
        }
        if (any_above_zero(weight)) {
            sum = add_waves(sum, first, end, sea, x - sea.flow_x * drift_s + 37.3f * float(layer),
                            z - sea.flow_z * drift_s + 91.7f * float(layer), weight);
        }
    }
    sum.y = min(max(sum.y, max(-0.9f * sea.depth_m, -table.bound_m)), table.bound_m);
    return sum;
}

struct Planar {
    real x;
    real z;
};

// Solves J v = (x, z), where J is the derivative of the displaced position by the undisplaced one.
Planar undo_stretch(WaveSum sum, real x, real z) {
    real inverse = 1.0f / max((1.0f + sum.x_x) * (1.0f + sum.z_z) - sum.x_z * sum.x_z, 0.3f);
    return Planar(((1.0f + sum.z_z) * x - sum.x_z * z) * inverse,
                  ((1.0f + sum.x_x) * z - sum.x_z * x) * inverse);
}
