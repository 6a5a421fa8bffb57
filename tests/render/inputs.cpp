#include "render/inputs.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

namespace tarn::test {

glm::dmat3 Take::world_from_view() const {
    const glm::dvec3 back = glm::normalize(eye - target);
    const glm::dvec3 right =
        std::abs(back.y) > 1 - 1e-12 ? glm::dvec3(1, 0, 0) : glm::normalize(glm::cross({0, 1, 0}, back));
    return glm::dmat3(right, glm::cross(back, right), back) *
           glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(roll_deg), {0, 0, 1}));
}

Ray Take::ray(int column, int row) const {
    const glm::dvec2 place =
        glm::dvec2(2 * (column + jitter.x) + 1 - width, height - 2 * (row + jitter.y) - 1) /
        static_cast<double>(height);
    const glm::dmat3 axes = world_from_view();
    if (orthographic_height_m > 0) {
        return {to_api(eye + axes * glm::dvec3(place * orthographic_height_m / 2.0, 0)), to_api(-axes[2])};
    }
    return {to_api(eye),
            to_api(glm::normalize(axes * glm::dvec3(place * std::tan(glm::radians(fov_deg) / 2), -1)))};
}

glm::ivec2 Take::pixel_of(const Ray& ray) const {
    const glm::dvec3 view = to_glm(ray.direction) * world_from_view();
    const glm::dvec2 place = glm::dvec2(view.x, -view.y) / (-view.z * std::tan(glm::radians(fov_deg) / 2));
    return glm::floor((place * static_cast<double>(height) + glm::dvec2(width, height)) / 2.0);
}

Take Take::showing(std::string_view debug_view) const {
    Take take = *this;
    take.frame.debug_view = debug_view;
    return take;
}

glm::dmat4 projection_of(const Take& take) {
    const double aspect = static_cast<double>(take.width) / take.height;
    const double fov = glm::radians(take.fov_deg);
    if (const double half = take.orthographic_height_m / 2; half > 0) {
        return glm::orthoRH_ZO(-half * aspect, half * aspect, -half, half, near_m, take.far_m);
    }
    glm::dmat4 projection = take.depth == Depth::opengl
                                ? glm::perspectiveRH_NO(fov, aspect, near_m, take.far_m)
                                : glm::perspectiveRH_ZO(fov, aspect, near_m, take.far_m);
    if (take.depth == Depth::reversed_infinite) {
        projection[2][2] = 0;
        projection[3][2] = near_m;
    }
    projection[2][0] = 2 * take.jitter.x / take.width;
    projection[2][1] = -2 * take.jitter.y / take.height;
    projection[1][1] *= take.frame.clip_y_up ? 1 : -1;
    if (take.near_plane !=
        glm::dvec4(0)) { // Lengyel 2005; the scale keeps a view's corners short of the far plane
        const glm::dvec4 depth = 0.3 * take.near_plane;
        const glm::dvec4 w(0, 0, -1, 0);
        projection = glm::row(projection, 2,
                              take.depth == Depth::opengl     ? 2.0 * depth - w
                              : take.depth == Depth::standard ? depth
                                                              : w - depth);
    }
    return projection;
}

std::vector<std::uint64_t> sky_texels(const Take& take) {
    std::vector<std::uint64_t> texels;
    for (std::uint32_t side = take.cube_side; side > 0; side /= 2) {
        for (std::uint32_t at = 0; at < 6 * side * side; ++at) {
            const glm::dvec2 texel(glm::uvec2(at % side, at / side % side));
            const double s = (2 * texel.x + 1) / side - 1;
            const double t = (2 * texel.y + 1) / side - 1;
            const std::array<glm::dvec3, 6> by_face{
                {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
            const glm::dvec3 direction = glm::normalize(by_face[at / (side * side)]);
            const glm::vec3 radiance =
                take.cube_position  ? take.scene({to_api(*take.cube_position), to_api(direction)}).radiance
                : take.surroundings ? take.surroundings(direction)
                                    : take.sky;
            texels.push_back(glm::packHalf4x16({radiance, 1}));
        }
    }
    return texels;
}

Painted painted_scene(const Take& take) {
    Painted painted{std::vector<std::uint64_t>(take.pixels()), std::vector<float>(take.pixels())};
    const glm::dmat4 projection = projection_of(take);
    const glm::dmat3 axes = take.world_from_view();
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const Ray ray = take.ray(pixel);
        const Opaque seen = take.scene ? take.scene(ray) : Opaque{take.sky};
        const glm::dvec4 clip = projection * glm::dvec4(seen.distance_m * to_glm(ray.direction) * axes, 1);
        const double stored = take.depth == Depth::opengl ? (clip.z / clip.w + 1) / 2 : clip.z / clip.w;
        const bool reversed = take.depth == Depth::reversed_infinite && take.orthographic_height_m == 0;
        painted.depths[pixel] = static_cast<float>(seen.distance_m > 0 ? glm::clamp(stored, 0.0, 1.0)
                                                   : reversed          ? 0
                                                                       : 1);
        painted.colors[pixel] = glm::packHalf4x16({seen.radiance * take.frame.pre_exposure, 1});
    }
    return painted;
}

Painted painted_mirror(const Take& take) {
    Take mirrored = take;
    mirrored.scene = [&](const Ray& ray) {
        const glm::dvec3 direction = to_glm(ray.direction);
        const double to_mirror_m = (take.mirror_level_m.value_or(0) - ray.origin.y) / direction.y;
        if (!(to_mirror_m > 0)) {
            return Opaque{take.sky};
        }
        const Opaque seen = take.scene(
            {to_api(to_glm(ray.origin) + direction * to_mirror_m), {direction.x, -direction.y, direction.z}});
        return Opaque{seen.radiance, seen.distance_m > 0 ? to_mirror_m + seen.distance_m : 0};
    };
    return painted_scene(mirrored);
}

glm::mat4 mirror_from_camera(const Take& take) {
    const glm::dmat4 one(1);
    const double z_scale = take.depth == Depth::opengl ? 0.5 : 1;
    const glm::dmat4 image_from_clip = glm::scale(glm::translate(one, {0.5, 0.5, 1 - z_scale}),
                                                  {0.5, take.frame.clip_y_up ? -0.5 : 0.5, z_scale});
    const glm::dmat4 mirror = glm::scale(
        glm::translate(one, {0, 2 * (take.mirror_level_m.value_or(0) - take.eye.y), 0}), {1, -1, 1});
    return image_from_clip * projection_of(take) * glm::dmat4(glm::transpose(take.world_from_view())) *
           mirror;
}

std::vector<GlassFragment> glass_fragments(const Take& take) {
    std::vector<GlassFragment> fragments(take.pixels());
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const Ray ray = take.ray(pixel);
        const Opaque seen = take.glass(ray);
        fragments[pixel] = {glm::vec4(seen.radiance * take.frame.pre_exposure, 0),
                            glm::vec4(to_glm(ray.direction) * seen.distance_m, 0)};
    }
    return fragments;
}

} // namespace tarn::test
