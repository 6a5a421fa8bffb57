#ifndef TARN_RENDER_VISIBILITY_SHARED_GLSL
#define TARN_RENDER_VISIBILITY_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int most_queries = 16;  // of occlusion, for near clusters that the pyramid cannot decide
const int pyramid_levels = 3; // each has blocks four times as wide as the one before
const int pyramid_block_pixels = 16;

struct VisibilityParameters {
    uint cluster_count;
};

// The head of the list of visible clusters.
struct ClustersInDoubt {
    uint count; // those past most_queries are drawn unasked
    uint clusters[most_queries];
};

TARN_SHARED_END

#endif
