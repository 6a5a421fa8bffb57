// A host's own shadow and fog, from a binding of its own.
layout(std430, set = 1, binding = 0) readonly buffer HostLight {
    vec3 host_fog_color;
    float host_fog_end_m;
    float host_sunlit;
};

float tarn_host_sunlit(vec3 position) {
    return host_sunlit;
}

vec4 tarn_host_fog(vec3 position) {
    return vec4(host_fog_color, min(length(position) / host_fog_end_m, 1.0));
}
