// Calls each function of the generated HLSL for a list of places.
#include "tarn/waves.hlsl"

struct Probe {
    TarnWaveSite site;
    TarnWaveSite east;
    TarnWaveSite south;
    float4 place;    // x, z, the spacing, and the step to those two
    float4 above;    // the normal, and the height
    float4 velocity; // and the height from one site alone
    float4 displaced; // the position, and the lost variance
    float4 layers[2];
};

RWStructuredBuffer<Probe> probes : register(u1);

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    Probe probe = probes[thread.x];
    TarnSurface above = tarn_surface_among(probe.site, probe.east, probe.south, probe.place.w, probe.place.xy);
    TarnSurface displaced = tarn_displace(probe.site, probe.place.xy, probe.place.z);
    probe.above = float4(above.normal, above.position.y);
    probe.velocity = float4(above.velocity_mps, tarn_surface_above(probe.site, probe.place.xy).position.y);
    probe.displaced = float4(displaced.position, displaced.lost_variance);
    probe.layers[0] = float4(tarn_flow_layer(probe.site, probe.place.xy, 0), 0.0f);
    probe.layers[1] = float4(tarn_flow_layer(probe.site, probe.place.xy, 1), 0.0f);
    probes[thread.x] = probe;
}
