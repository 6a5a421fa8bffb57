// How white water heaves: the rings under a fall, and boils. It is compiled as GLSL and as C++, and like the
// rest of the wave function it uses only operations that IEEE 754 rounds exactly.

// Within 0.001.
float sine_of(float turns) {
    float t = turns - floor(turns + 0.5f);
    float arch = t * (8.0f - 16.0f * abs(t));
    return arch * (0.775f + 0.225f * abs(arch));
}

// The clock's turns are reduced first, which keeps the churn's last bits.
float ring_of(float churn, float clock_s, float length_m, float hertz) {
    float turns = hertz * clock_s;
    return sine_of(churn * (heave_reach_m / length_m) + (turns - floor(turns)));
}

// The fourth power of `churn` is the amplitude in metres. Three deep-water waves run down its slope, so they
// spread from wherever it is highest. They take at most a third of the depth.
float heave_of(float churn, float depth_m, float clock_s) {
    float amplitude_m = (churn * churn) * (churn * churn);
    float room_m = max(depth_m, 0.0f);
    return amplitude_m * room_m / (room_m + 3.0f * amplitude_m + 1e-6f) *
           (0.36f * ring_of(churn, clock_s, 4.3f, 617.0f / wave_period_s) +
            0.42f * ring_of(churn, clock_s, 2.7f, 779.0f / wave_period_s) +
            0.22f * ring_of(churn, clock_s, 1.8f, 953.0f / wave_period_s));
}
