// How foam ages, wherever it was made: behind a whitecap, a breaker, a rock or a fall. As GLSL and as C++.

// The share that is left. Within 0.02 of the exponential, and the same on every CPU.
float foam_left(float age_s, float life_s) {
    float lives = age_s / life_s;
    return 1.0f / (1.0f + lives * (1.0f + lives * (0.48f + 0.235f * lives)));
}
