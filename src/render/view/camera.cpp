#include "render/view/camera.hpp"

#include "core/try.hpp"
#include <cmath>

namespace tarn::render {
namespace {

using glm::mat4, glm::vec2, glm::vec4;

constexpr float rounding = 1e-4F;   // what a product of float matrices leaves of a zero, beside the scales
constexpr float least_tilt = 1e-6F; // of clip z: less is rounding, and no oblique near plane
constexpr float most_scale_error = 4e-3F;

bool is_perspective(const mat4& p) {
    return std::abs(p[2].w) > std::abs(p[3].w);
}

Result<mat4> tidied(mat4 p) {
    const bool perspective = is_perspective(p);
    p /= std::abs(perspective ? p[2].w : p[3].w);
    const vec2 shift = perspective ? p[2] : p[3];
    vec2 tilt(p[0].z, p[1].z);
    tilt = glm::length(tilt) < least_tilt ? vec2(0) : tilt;
    const mat4 exact(vec4(p[0].x, 0, tilt.x, 0), vec4(0, p[1].y, tilt.y, 0),
                     perspective ? vec4(shift, p[2].z, glm::sign(p[2].w)) : vec4(0, 0, p[2].z, 0),
                     perspective ? vec4(0, 0, p[3].z, 0) : vec4(shift, p[3].z, 1));
    const vec4 allowed =
        rounding * vec4(std::abs(p[0].x), std::abs(p[1].y), 1, 1) + vec4(0, 0, least_tilt, 0);
    bool fits = std::isnormal(glm::determinant(exact));
    for (int column = 0; column < 4; ++column) {
        fits = fits && glm::all(glm::lessThanEqual(glm::abs(p[column] - exact[column]), allowed));
    }
    if (!fits) {
        return Error{"must be a column-major perspective or orthographic projection along z", "", 0,
                     "projection.ProjMat"};
    }
    return exact;
}

/// Turns one axis of view space round, in both matrices.
void mirror(int axis, mat4& projection, glm::mat3& rotation) {
    projection[axis] = -projection[axis];
    for (int column = 0; column < 3; ++column) {
        rotation[column][axis] = -rotation[column][axis];
    }
}

} // namespace

Result<plan::ViewFrame> with_usual_camera(const plan::ViewFrame& given) {
    TARN_ASSIGN(mat4 projection, tidied(to_glm(given.projection.ProjMat)));
    glm::mat3 rotation(to_glm(given.transforms.ModelViewMat));
    const glm::mat3 excess = glm::transpose(rotation) * rotation - glm::mat3(1);
    if (!(glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) < most_scale_error)) {
        return Error{"must be the camera's rotation, without scale", "", 0, "transforms.ModelViewMat"};
    }
    if (!std::isfinite(glm::length(camera_position(given.globals)))) {
        return Error{"must be finite", "", 0, "globals.CameraOffset"};
    }
    if (is_perspective(projection) ? projection[2].w > 0 : given.orthographic_looks_down_plus_z) {
        mirror(2, projection, rotation);
    }
    if (glm::determinant(rotation) < 0) {
        mirror(0, projection, rotation);
    }
    plan::ViewFrame usual = given;
    usual.projection.ProjMat = to_api(projection);
    usual.transforms.ModelViewMat = to_api(mat4(rotation));
    return usual;
}

glm::dvec3 camera_position(const Globals& globals) {
    const IVec3 block = globals.CameraBlockPos;
    return glm::dvec3(block.x, block.y, block.z) - glm::dvec3(to_glm(globals.CameraOffset));
}

vec4 view_window(const mat4& projection) {
    const vec2 scale(projection[0].x, projection[1].y);
    const vec2 a = (vec2(projection[2]) - 1.0F) / scale;
    const vec2 b = (vec2(projection[2]) + 1.0F) / scale;
    return {glm::min(a, b), glm::max(a, b)};
}

History history_of(const plan::ViewFrame& frame, glm::ivec2 pixels, double time_s) {
    mat4 steadied(1);
    steadied[1].y = frame.clip_y_up ? -1 : 1;
    steadied[3].x = -2 * frame.jitter_pixels.x / static_cast<float>(pixels.x);
    steadied[3].y = -2 * frame.jitter_pixels.y / static_cast<float>(pixels.y);
    return {camera_position(frame.globals),
            steadied * to_glm(frame.projection.ProjMat) *
                mat4(glm::mat3(to_glm(frame.transforms.ModelViewMat))),
            time_s};
}

} // namespace tarn::render
