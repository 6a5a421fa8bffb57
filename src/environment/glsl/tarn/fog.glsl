// The Fog block and its use. Define TARN_FOG_BINDING before including this.
#ifndef TARN_FOG_GLSL
#define TARN_FOG_GLSL

layout(std140, binding = TARN_FOG_BINDING) uniform Fog {
    vec4 FogColor;
    float FogEnvironmentalStart;
    float FogEnvironmentalEnd;
    float FogRenderDistanceStart;
    float FogRenderDistanceEnd;
    float FogSkyEnd;
    float FogCloudsEnd;
};

float tarn_fog_ramp(float distance_m, float start, float end) {
    return distance_m <= start ? 0.0 : distance_m >= end ? 1.0 : (distance_m - start) / (end - start);
}

// The share of FogColor.rgb in a point at `position` from the camera, along the world's axes.
float tarn_fog_share(vec3 position) {
    float cylinder = max(length(position.xz), abs(position.y));
    return FogColor.a * max(tarn_fog_ramp(length(position), FogEnvironmentalStart, FogEnvironmentalEnd),
                            tarn_fog_ramp(cylinder, FogRenderDistanceStart, FogRenderDistanceEnd));
}

#endif
