#include "editor/navigator.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr double glide_s = 0.35;
constexpr double steepest_rad = 1.55;
constexpr double nearest_m = 0.5;
constexpr double furthest_m = 3e6;
constexpr double map_fov_deg = 24;

double half_height(double fov_deg) {
    return std::tan(glm::radians(fov_deg) / 2);
}

} // namespace

Lens::Lens(const Camera& camera, const Rectangle& rectangle)
    : view(rectangle), eye(to_glm(camera.position)), ahead(glm::normalize(to_glm(camera.look_at) - eye)),
      focal_px(view.size.y / 2 / half_height(camera.fov_deg)) {
    const bool vertical = std::hypot(ahead.x, ahead.z) < 1e-9;
    right = glm::normalize(glm::cross(ahead, vertical ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0)));
    up = glm::cross(right, ahead);
}

std::optional<glm::dvec2> Lens::pixel_of(glm::dvec3 point) const {
    const glm::dvec3 offset = point - eye;
    const double depth_m = glm::dot(offset, ahead);
    if (depth_m < 0.05) {
        return std::nullopt;
    }
    return view.middle() + glm::dvec2(glm::dot(offset, right), -glm::dot(offset, up)) * (focal_px / depth_m);
}

glm::dvec3 Lens::ray_through(glm::dvec2 pixel) const {
    const glm::dvec2 aside = (pixel - view.middle()) / focal_px;
    return glm::normalize(ahead + aside.x * right - aside.y * up);
}

std::optional<glm::dvec3> Lens::at_height(glm::dvec2 pixel, double height_m) const {
    const glm::dvec3 ray = ray_through(pixel);
    const double away_m = (height_m - eye.y) / ray.y;
    return away_m > 0 && std::abs(ray.y) > 0.01 ? std::optional(eye + away_m * ray) : std::nullopt;
}

double Lens::pixel_m(glm::dvec3 point) const {
    return std::max(glm::dot(point - eye, ahead), 0.05) / focal_px;
}

double Land::ground_m(Xz place) const {
    GroundSample carved;
    if (world) {
        static_cast<void>(sample_ground(*world, {&place, 1}, {&carved, 1})); // fails only on unequal spans
    }
    return glm::mix(terrain->height_at(place), double{carved.height_m}, double{carved.weight});
}

SurfaceSample Land::water_at(Xz place) const {
    SurfaceSample water;
    if (const DVec3 point{place.x, topmost, place.z}; world) {
        static_cast<void>(sample_still_water(*world, {&point, 1}, {&water, 1}));
    }
    return water;
}

glm::dvec3 Land::surface_at(Xz place) const {
    const SurfaceSample water = water_at(place);
    return {place.x, water.wet() ? water.level_m : ground_m(place), place.z};
}

std::optional<glm::dvec3> Land::pick(const Lens& lens, glm::dvec2 pixel) const {
    const glm::dvec3 ray = lens.ray_through(pixel);
    const bool submerged = lens.eye.y < surface_at(place_of(lens.eye)).y;
    const auto clearance_m = [&](double away_m) {
        const glm::dvec3 point = lens.eye + away_m * ray;
        return point.y - (submerged ? ground_m(place_of(point)) : surface_at(place_of(point)).y);
    };
    double near_m = 0;
    double far_m = 0;
    double over_m = clearance_m(0);
    while (over_m > 0) {
        near_m = far_m;
        far_m += std::max({0.5 * over_m, 0.004 * far_m, 0.1});
        over_m = clearance_m(far_m);
        if (far_m > 2 * furthest_m) {
            return std::nullopt;
        }
    }
    for (int halving = 0; halving < 24; ++halving) {
        const double middle_m = (near_m + far_m) / 2;
        (clearance_m(middle_m) > 0 ? near_m : far_m) = middle_m;
    }
    return far_m > 0 ? std::optional(lens.eye + far_m * ray) : std::nullopt;
}

Xz on_spiral(Xz middle, int index, double radius_m) {
    constexpr double golden_angle_rad = 2.399963;
    return {middle.x + radius_m * std::cos(golden_angle_rad * index),
            middle.z + radius_m * std::sin(golden_angle_rad * index)};
}

double round_length_m(double most_m) {
    const double decade_m = std::pow(10, std::floor(std::log10(most_m)));
    return decade_m * (most_m >= 5 * decade_m ? 5 : most_m >= 2 * decade_m ? 2 : 1);
}

glm::dvec3 Navigator::Stance::ahead() const {
    const double level = dip_rad >= pi / 2 ? 0 : std::cos(dip_rad);
    return {std::sin(bearing_rad) * level, -std::sin(dip_rad), -std::cos(bearing_rad) * level};
}

Camera Navigator::camera() const {
    return {"", to_api(now_.eye()), to_api(now_.target), now_.fov_deg};
}

void Navigator::glide_to(Stance goal) {
    now_.bearing_rad = goal.bearing_rad + std::remainder(now_.bearing_rad - goal.bearing_rad, 2 * pi);
    start_ = now_;
    goal_ = goal;
    glided_ = 0;
}

void Navigator::advance(double seconds) {
    if (!goal_) {
        return;
    }
    glided_ += seconds / glide_s;
    const double t = glm::smoothstep(0.0, 1.0, glided_);
    now_ = {glm::mix(start_.target, goal_->target, t), glm::mix(start_.bearing_rad, goal_->bearing_rad, t),
            glm::mix(start_.dip_rad, goal_->dip_rad, t),
            start_.distance_m * std::pow(goal_->distance_m / start_.distance_m, t),
            glm::mix(start_.fov_deg, goal_->fov_deg, t)};
    if (glided_ >= 1) {
        now_ = *std::exchange(goal_, std::nullopt);
    }
}

void Navigator::set_travel(Travel travel) {
    if ((std::exchange(travel_, travel) == Travel::map) == (travel == Travel::map)) {
        return;
    }
    const Stance from = goal_.value_or(now_);
    Stance goal{from.target};
    if (travel == Travel::map) {
        goal.dip_rad = pi / 2;
        goal.fov_deg = map_fov_deg;
    }
    goal.distance_m = from.distance_m * half_height(from.fov_deg) / half_height(goal.fov_deg);
    glide_to(goal);
}

void Navigator::go_to(const Camera& camera) {
    const glm::dvec3 sight = to_glm(camera.look_at) - to_glm(camera.position);
    travel_ = travel_ == Travel::map ? Travel::orbit : travel_;
    glide_to({to_glm(camera.look_at), std::atan2(sight.x, 0.0 - sight.z),
              std::atan2(-sight.y, std::hypot(sight.x, sight.z)), glm::length(sight), camera.fov_deg});
}

void Navigator::frame(glm::dvec3 middle, double radius_m, double aspect) {
    Stance goal = goal_.value_or(now_);
    goal.target = middle;
    goal.dip_rad = std::max(goal.dip_rad, Stance{}.dip_rad);
    goal.distance_m = 1.15 * radius_m / (half_height(goal.fov_deg) * std::min(aspect, 1.0));
    glide_to(goal);
}

void Navigator::frame_terrain(const Terrain& terrain, double aspect) {
    const glm::dvec2 half_m = to_glm(terrain.size_m()) / 2.0;
    const Xz middle = to_api(to_glm(terrain.origin_m) + half_m);
    glide_to(travel_ == Travel::map ? Stance{.dip_rad = pi / 2, .fov_deg = map_fov_deg}
                                    : Stance{.dip_rad = 0.95});
    frame({middle.x, terrain.height_at(middle), middle.z},
          (travel_ == Travel::map ? 1 : 1.1) * std::max(half_m.x / std::max(aspect, 1.0), half_m.y), aspect);
}

void Navigator::anchor(const Land& land, const Lens& lens) {
    if (const auto point = land.pick(lens, lens.view.middle()); point && !goal_) {
        const double distance_m = std::max(glm::distance(*point, lens.eye), nearest_m);
        now_.target = now_.eye() + distance_m * now_.ahead();
        now_.distance_m = distance_m;
    }
}

void Navigator::turn(glm::dvec2 by_rad) {
    if (travel_ == Travel::map) {
        return;
    }
    goal_.reset();
    const glm::dvec3 eye = now_.eye();
    now_.bearing_rad += by_rad.x;
    now_.dip_rad = std::clamp(now_.dip_rad + by_rad.y, -steepest_rad, steepest_rad);
    if (travel_ == Travel::fly) {
        now_.target += eye - now_.eye();
    }
}

void Navigator::shift(glm::dvec3 by_m) {
    advance(glide_s);
    now_.target = glm::clamp(now_.target + by_m, -furthest_m, furthest_m);
}

void Navigator::zoom(double factor, glm::dvec3 towards) {
    advance(glide_s);
    const double from_eye_m = std::max(glm::distance(now_.eye(), towards), 1e-3);
    factor = factor < 1 ? std::min(std::max(factor, nearest_m / from_eye_m), 1.0)
                        : std::min(factor, furthest_m / now_.distance_m);
    now_.target = glm::mix(towards, now_.target, factor);
    now_.distance_m *= factor;
}

void Navigator::fly(glm::dvec3 way, double seconds, const Land& land) {
    const glm::dvec3 eye = now_.eye();
    const double speed_mps =
        4 + (travel_ == Travel::map ? 0.4 : 1) * std::abs(eye.y - land.ground_m(place_of(eye)));
    const glm::dvec3 level(std::sin(now_.bearing_rad), 0, -std::cos(now_.bearing_rad));
    const glm::dvec3 right(-level.z, 0, level.x);
    shift(
        (way.x * right + glm::dvec3(0, way.y, 0) + way.z * (travel_ == Travel::fly ? now_.ahead() : level)) *
        (speed_mps * seconds));
}

void Navigator::keep_over(const Land& land) {
    const glm::dvec3 eye = now_.eye();
    if (const double sunk_m = land.ground_m(place_of(eye)) + 0.2 - eye.y; sunk_m > 1e-3 && !goal_) {
        now_.target.y += sunk_m;
    }
}

} // namespace tarn::editor
