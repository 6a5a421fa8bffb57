layout(set = 1, binding = 0) uniform HostWeather {
    vec4 haze;
    float clear_share;
};

float tarn_host_sunlit(vec3 position) {
    return clear_share;
}

vec4 tarn_host_fog(vec3 position) {
    return vec4(haze.rgb, 1.0 - exp(-haze.a * length(position)));
}
