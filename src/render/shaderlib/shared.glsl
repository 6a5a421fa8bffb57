// What a file that both C++ and GLSL include needs, and the arguments of indirect steps.
#ifndef TARN_RENDER_SHARED_GLSL
#define TARN_RENDER_SHARED_GLSL

#ifdef __cplusplus
#include "core/math.hpp"
#define TARN_SHARED_BEGIN namespace tarn::render {
#define TARN_SHARED_END }
TARN_SHARED_BEGIN
using glm::ivec2, glm::ivec4, glm::mat4, glm::uint, glm::vec2, glm::vec4;
#else
#define TARN_SHARED_BEGIN
#define TARN_SHARED_END
#endif

const uint list_row = 16u; // a list's entries are dispatched in rows of this many groups
const int group_side = 8;  // of the square groups that most compute shaders have
const int group_size = group_side * group_side;

struct DispatchArguments {
    uint x;
    uint y;
    uint z;
};

struct DrawArguments {
    uint vertices;
    uint instances;
    uint first_vertex;
    uint first_instance;
};

struct IndexedArguments {
    uint indices;
    uint instances;
    uint first_index;
    int base_vertex;
    uint first_instance;
};

TARN_SHARED_END

#endif
