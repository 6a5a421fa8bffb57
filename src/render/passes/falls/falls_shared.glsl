#ifndef TARN_RENDER_FALLS_SHARED_GLSL
#define TARN_RENDER_FALLS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

// A fall is drawn as strips that run from its lip to its foot: the columns of its two faces, and its ropes.
const int face_columns = 10;
const int inner_ropes = 12; // between the faces
const int outer_ropes = 12; // in front
const int fall_strips = 2 * face_columns + inner_ropes + outer_ropes;
const int apron_rows = 1;
const int flight_rows = 20;
const int foot_bursts = 28;
const int mist_puffs = 24;
const uint most_shown_falls = 65536u; // in one view

// Each has an instance for every fall that shows.
struct FallDraws {
    DrawArguments bounds;
    DrawArguments strips;
    DrawArguments mist;
};

// What `cover_bounds` covers.
const int around_sheet = 0;
const int around_wet_rock = 1;
const int around_mirror_image = 2;

struct FallParameters {
    uint count;  // of the world's falls
    int as_mask; // draws opacity in place of colour
    int around;
};

TARN_SHARED_END

#endif
