#include "stage/light/outlook.hpp"

#include "core/try.hpp"

#include <tarn/query.hpp>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

glm::mat4 rotation_of(glm::dvec3 right, glm::dvec3 up, glm::dvec3 forward) {
    return {glm::transpose(glm::mat3(right, up, -forward))};
}

/// World up is up in the picture, or north when looking straight up or down.
glm::mat4 looking_along(glm::dvec3 forward) {
    const bool vertical = std::hypot(forward.x, forward.z) < 1e-9;
    const glm::dvec3 right =
        glm::normalize(glm::cross(forward, vertical ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0)));
    return rotation_of(right, glm::cross(right, forward), forward);
}

/// Reversed Z without a far plane: depth is near_plane_m over the distance along the view's axis.
glm::mat4 perspective(double fov_deg, double aspect) {
    const double focal = 1 / std::tan(glm::radians(fov_deg) / 2);
    glm::mat4 clip_from_view(0);
    clip_from_view[0][0] = static_cast<float>(focal / aspect);
    clip_from_view[1][1] = static_cast<float>(focal);
    clip_from_view[2][3] = -1;
    clip_from_view[3][2] = near_plane_m;
    return clip_from_view;
}

Result<void> check_shot(const Shot& shot) {
    const auto wrong = [](const char* field, std::string message) {
        return Error{.message = std::move(message), .field = field};
    };
    if (shot.samples < 1 || shot.samples > 4) {
        return wrong("samples", fmt::format("is {}, must be from 1 to 4", shot.samples));
    }
    if (shot.samples > 1 && shot.surface_positions) {
        return wrong("samples", "must be 1 for surface positions, which cannot be averaged");
    }
    const int most_pixels = 8191 / shot.samples;
    for (const auto& [field, pixels] : {std::pair{"width", shot.width}, std::pair{"height", shot.height}}) {
        if (pixels < 1 || pixels > most_pixels) {
            return wrong(field, fmt::format("is {}, must be from 1 to {}{}", pixels, most_pixels,
                                            shot.samples > 1 ? " with this many samples" : ""));
        }
    }
    const Camera& camera = shot.camera;
    if (!(glm::length(to_glm(camera.position)) < 1e9)) {
        return camera.source.error("position", "must be finite and within 1e9 m of the origin");
    }
    const double sight_m = glm::distance(to_glm(camera.position), to_glm(camera.look_at));
    if (!std::isfinite(sight_m) || sight_m < 1e-9) {
        return camera.source.error("look_at", "must be finite and differ from the camera's position");
    }
    if (!(camera.fov_deg >= 0.01 && camera.fov_deg <= 179)) {
        return camera.source.error("fov_deg", fmt::format("is {}, must be from 0.01 to 179", camera.fov_deg));
    }
    if (const glm::vec3 sun = to_glm(shot.sun_direction);
        sun != glm::vec3(0) && !std::isnormal(glm::length(sun))) {
        return wrong("sun_direction", "must be finite");
    }
    if (!std::isfinite(shot.roll_deg)) {
        return wrong("roll_deg", "must be finite");
    }
    if (!(std::abs(shot.exposure_stops) <= 20)) {
        return wrong("exposure_stops", fmt::format("is {}, must be from -20 to 20", shot.exposure_stops));
    }
    if (!std::isfinite(shot.time_s)) {
        return wrong("time_s", "must be finite");
    }
    return {};
}

std::vector<LocalLight> nearest_lights(std::vector<Lamp> lamps, glm::dvec3 eye, float per_lux) {
    std::ranges::sort(lamps, {}, [&](const Lamp& lamp) {
        return glm::distance(to_glm(lamp.position), eye) - lamp.range_m;
    });
    lamps.resize(std::min(lamps.size(), most_local_lights));
    std::vector<LocalLight> lights;
    lights.reserve(lamps.size());
    for (const Lamp& lamp : lamps) {
        lights.push_back(
            {lamp.position, to_api(to_glm(lamp.color) * (static_cast<float>(lamp.candela) * per_lux)),
             static_cast<float>(lamp.range_m), to_api(glm::vec3(glm::normalize(to_glm(lamp.direction)))),
             static_cast<float>(std::cos(glm::radians(lamp.cone_deg)))});
    }
    return lights;
}

} // namespace

Globals Viewpoint::globals(Globals rest) const {
    const glm::dvec3 block = glm::floor(position);
    const glm::ivec3 whole(block);
    rest.CameraBlockPos = {whole.x, whole.y, whole.z};
    rest.CameraOffset = to_api(glm::vec3(block - position));
    rest.ScreenSize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    return rest;
}

Frustum::Frustum(const Viewpoint& viewpoint) : origin_(viewpoint.position) {
    const glm::dmat4 rows = glm::transpose(viewpoint.clip_from_view * viewpoint.view_from_world);
    planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
}

bool Frustum::meets(glm::dvec3 lowest, glm::dvec3 highest) const {
    const glm::dvec3 centre = (lowest + highest) / 2.0 - origin_;
    const glm::dvec3 half = (highest - lowest) / 2.0;
    return std::ranges::all_of(planes_, [&](const glm::dvec4& plane) {
        const glm::dvec3 normal(plane);
        return glm::dot(normal, centre) + glm::dot(glm::abs(normal), half) + plane.w >= 0;
    });
}

bool is_submerged(const Snapshot& world, const Shot& shot) {
    const DVec3 eye = shot.camera.position;
    SurfaceSample water;
    return sample_surface(world, shot.time_s, {&eye, 1}, {&water, 1}) && water.wet() &&
           eye.y < water.surface_m;
}

Result<Outlook> set_up_outlook(const Shot& shot, float altitude_m, bool submerged) {
    TARN_TRY(check_shot(shot));
    const glm::dvec3 position = to_glm(shot.camera.position);
    Outlook outlook;
    TARN_ASSIGN(outlook.daylight, find_daylight(shot, altitude_m, submerged));
    const glm::mat4 roll =
        glm::rotate(glm::mat4(1), static_cast<float>(glm::radians(shot.roll_deg)), {0, 0, 1});
    outlook.camera = {position, roll * looking_along(glm::normalize(to_glm(shot.camera.look_at) - position)),
                      perspective(shot.camera.fov_deg * outlook.daylight.fov_scale,
                                  static_cast<double>(shot.width) / shot.height),
                      shot.samples * glm::ivec2(shot.width, shot.height)};
    outlook.samples = shot.samples;
    outlook.lights = nearest_lights(setting_of(shot).lamps, position, outlook.daylight.per_lux);
    outlook.exposure = base_exposure * static_cast<float>(std::exp2(shot.exposure_stops));
    return outlook;
}

Viewpoint cube_face(glm::dvec3 position, int face, int size) {
    using Axes = std::array<glm::dvec3, 3>; // right, up, forward
    const std::array<Axes, 6> faces{
        Axes{{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}}, Axes{{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}},
        Axes{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}, Axes{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
        Axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},  Axes{{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}};
    const auto& [right, up, forward] = faces[face];
    return {position, rotation_of(right, up, forward), perspective(90, 1), {size, size}};
}

int mirror_coarseness(const Shot& shot) {
    constexpr int largest_side = 4096; // pixels; its samples must still fit in an image
    const bool shares_rays = shot.samples == 1 && shot.quality <= Quality::medium;
    return shot.samples * (shares_rays || std::max(shot.width, shot.height) > largest_side ? 2 : 1);
}

Viewpoint mirror_view(const Viewpoint& camera, double level_m, int coarseness) {
    constexpr float margin = 0.04F; // of each side
    const glm::vec2 pixels = glm::vec2(camera.size) / static_cast<float>(coarseness);
    Viewpoint mirrored = camera;
    mirrored.position.y = 2 * level_m - camera.position.y;
    mirrored.view_from_world[1] = -camera.view_from_world[1];
    mirrored.size = glm::ceil(pixels) + 2.0F * glm::ceil(margin * pixels);
    for (int axis = 0; axis < 2; ++axis) {
        mirrored.clip_from_view[axis][axis] *= pixels[axis] / static_cast<float>(mirrored.size[axis]);
    }
    return mirrored;
}

Viewpoint sun_view(std::span<const Viewpoint> views, glm::vec3 to_sun, double reach_m, int size) {
    const Viewpoint& camera = views.front();
    const glm::dmat3 sun_from_world(glm::mat3(looking_along(-glm::dvec3(to_sun))));
    glm::dvec3 lowest(0);
    glm::dvec3 highest(0);
    for (const Viewpoint& view : views) {
        const glm::dmat3 sun_from_view =
            sun_from_world * glm::transpose(glm::dmat3(glm::mat3(view.view_from_world)));
        for (int j = -2; j <= 2; ++j) {
            for (int i = -2; i <= 2; ++i) {
                const glm::dvec3 ray(0.5 * i / view.clip_from_view[0][0], 0.5 * j / view.clip_from_view[1][1],
                                     -1);
                const glm::dvec3 end = sun_from_view * glm::normalize(ray) * reach_m;
                lowest = glm::min(lowest, end);
                highest = glm::max(highest, end);
            }
        }
    }
    const double half_m = 0.53 * std::max(highest.x - lowest.x, highest.y - lowest.y);
    const double half_depth_m = reach_m + 20000; // takes in a mountain that stands before a low sun
    glm::mat4 clip_from_view(1);
    clip_from_view[0][0] = clip_from_view[1][1] = static_cast<float>(1 / half_m);
    clip_from_view[2][2] = static_cast<float>(-0.5 / half_depth_m);
    clip_from_view[3][2] = 0.5F;
    return {camera.position + glm::transpose(sun_from_world) * (lowest + highest) / 2.0,
            glm::mat4(glm::mat3(sun_from_world)),
            clip_from_view,
            {size, size}};
}

glm::mat4 image_from_relative(const Viewpoint& view, glm::dvec3 origin) {
    const glm::mat4 texture_from_clip =
        glm::scale(glm::translate(glm::mat4(1), {0.5F, 0.5F, 0}), {0.5F, -0.5F, 1});
    return texture_from_clip * view.clip_from_view *
           glm::translate(view.view_from_world, glm::vec3(origin - view.position));
}

} // namespace tarn::stage
