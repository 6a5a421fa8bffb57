// What one source says that a reflected ray sees.
#ifndef TARN_RENDER_SIGHTING_GLSL
#define TARN_RENDER_SIGHTING_GLSL

const float sky_distance_m = 1e6;

struct Sighting {
    vec3 radiance;
    float trust;
    float distance_m;
};

#endif
