#version 460
#extension GL_GOOGLE_include_directive : require
// Gives each half of a cascade its curvature.
#include "render/passes/caustics/caustics_shared.glsl"
#include "render/shaderlib/basics.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
uniform texture2DArray cascades;
layout(rgba8) writeonly uniform image2DArray new_lenses;

vec4 slopes_at(ivec3 texel, ivec2 offset) {
    return load(cascades, ivec3(texel.xy + offset & (cascade_side - 1), texel.z));
}

// `stretch` is the half's middle length over the band's shortest.
vec4 lens_texel(vec2 slope, vec2 change_x, vec2 change_z, float stretch) {
    // A difference across two texels gives the sine of a wave's turn in one, and less is lost off the axes.
    const float off_axis = 0.88;
    float radians_a_texel = 2.0 * pi * float(cascade_cycles) / (float(cascade_side) * stretch);
    mat2 bend = mat2(change_x, change_z) * (0.5 * off_axis / sin(off_axis * radians_a_texel));
    return 0.5 + vec4(slope, bend[0].x + bend[1].y, determinant(bend)) / lens_ranges;
}

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    ivec3 texel = ivec3(place & (cascade_side - 1), place.y >> findMSB(cascade_side));
    vec4 slopes = load(cascades, texel);
    vec4 along_x = slopes_at(texel, ivec2(1, 0)) - slopes_at(texel, ivec2(-1, 0));
    vec4 along_z = slopes_at(texel, ivec2(0, 1)) - slopes_at(texel, ivec2(0, -1));
    int band = texel.z & (cascade_count - 1);
    int longer = (texel.z >> findMSB(cascade_count)) * lens_count + 2 * (cascade_count - 1 - band);
    imageStore(new_lenses, ivec3(texel.xy, longer),
               lens_texel(slopes.zw, along_x.zw, along_z.zw, pow(band_ratio, 0.75)));
    if (band > 0) {
        imageStore(new_lenses, ivec3(texel.xy, longer + 1),
                   lens_texel(slopes.xy, along_x.xy, along_z.xy, pow(band_ratio, 0.25)));
    }
}
