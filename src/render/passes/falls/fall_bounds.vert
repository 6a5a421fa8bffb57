#version 460
#extension GL_GOOGLE_include_directive : require
// Covers a fall's sheet, or its wet rock.
#include "render/passes/falls/fall_bounds.glsl"

void main() {
    cover_bounds();
}
