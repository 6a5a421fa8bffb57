#include "world/floating/load.hpp"

#include <limits>

namespace tarn::floating {
namespace {

constexpr double bed_slack_m =
    0.02; // a physics engine lets a body sink this far into the ground that it rests on
constexpr double wave_damping_ratio = 0.25; // of heave, at the default `damping_mps`
// A flat face meets the water all at once. Its forces grow over a little depth instead, or a step would have
// no solution: added mass over a share of its thickness, and drag over a share of the body's draught.
constexpr double entrained_onset = 0.1;
constexpr double drag_onset = 0.5;
constexpr double deepest_drag_onset_m = 0.001;

SkinPoint mix(const SkinPoint& a, const SkinPoint& b, double share) {
    const auto lerp = [share](const auto& from, const auto& to) { return from + share * (to - from); };
    return {lerp(a.arm, b.arm),
            lerp(a.depth_m, b.depth_m),
            lerp(a.depth_before_m, b.depth_before_m),
            lerp(a.buried_m, b.buried_m),
            lerp(a.water_mps, b.water_mps),
            lerp(a.water_mps2, b.water_mps2)};
}

/// Calls `visit` with triangles that cover the part of one where `level` is above 0.
template <class Level, class Visit>
void clip(const SkinPoint& a, const SkinPoint& b, const SkinPoint& c, const Level& level,
          const Visit& visit) {
    const std::array corners{&a, &b, &c};
    const auto count =
        std::ranges::count_if(corners, [&](const SkinPoint* point) { return level(*point) > 0; });
    if (count == 3) {
        visit(a, b, c);
    } else if (count > 0) {
        int odd = 0; // the corner that is alone on its side
        while ((level(*corners[odd]) > 0) != (count == 1)) {
            ++odd;
        }
        const SkinPoint& alone = *corners[odd];
        const SkinPoint& next = *corners[(odd + 1) % 3];
        const SkinPoint& last = *corners[(odd + 2) % 3];
        const SkinPoint towards_next = mix(alone, next, level(alone) / (level(alone) - level(next)));
        const SkinPoint towards_last = mix(alone, last, level(alone) / (level(alone) - level(last)));
        if (count == 1) {
            visit(alone, towards_next, towards_last);
        } else {
            visit(towards_next, next, last);
            visit(towards_next, last, towards_last);
        }
    }
}

/// Sums the volume, and hands each wet triangle to a caller. The volume is that of the columns between each
/// face and the surface, which count up from faces that look down and down from faces that look up.
class WetSkin {
public:
    WetSkin(const WaterStep::Body& body, std::span<const Column> water, const Stance& start,
            const Stance& end)
        : body_(body) {
        const std::span vertices = body.wetting.vertices();
        for (std::size_t at = 0; at < vertices.size(); ++at) {
            const glm::dvec3 arm = end.world_from_body * vertices[at];
            body.points[at] = {
                arm,
                water[at].depth_m(end.shift_m + arm),
                body.wetting.now()[at].depth_m(start.shift_m + start.world_from_body * vertices[at]),
                water[at].bed_m - bed_slack_m - (end.shift_m.y + arm.y),
                water[at].velocity_mps,
                water[at].acceleration_mps2};
        }
        for (const Panel& panel : body.wetting.panels()) {
            for (const std::uint32_t corner : panel.corners) {
                sunken_ = sunken_ && body.points[corner].depth_m > 0;
                top_m_ = std::max(top_m_, body.points[corner].arm.y);
            }
        }
    }

    /// Whether no part of it is above the surface.
    [[nodiscard]] bool sunken() const { return sunken_; }

    /// Calls visit(panel, a, b, c) for the skin between bed and surface.
    template <class Visit>
    Immersion sum(const Visit& visit) {
        const auto depth = [](const SkinPoint& point) { return point.depth_m; };
        const auto buried = [](const SkinPoint& point) { return point.buried_m; };
        const auto clear = [](const SkinPoint& point) { return -point.buried_m; };
        // Any height will do for the columns of a sunken body, and a level one leaves the waves' noise out.
        const auto column = [&](const SkinPoint& point) {
            return sunken_ ? top_m_ - point.arm.y : point.depth_m;
        };
        for (const Panel& panel : body_.wetting.panels()) {
            const auto add_wet = [&](const SkinPoint& a, const SkinPoint& b, const SkinPoint& c) {
                sums_.wet_m2 += glm::length(area_vector({a.arm, b.arm, c.arm}));
                visit(panel, a, b, c);
            };
            const auto add_under_surface = [&](const SkinPoint& a, const SkinPoint& b, const SkinPoint& c) {
                add_columns(1, column, a, b, c);
                clip(a, b, c, buried,
                     [&](const auto&... under_bed) { add_columns(-1, buried, under_bed...); });
                clip(a, b, c, clear, add_wet);
            };
            const auto [a, b, c] = panel.corners;
            clip(body_.points[a], body_.points[b], body_.points[c], depth, add_under_surface);
        }
        if (sums_.wet_m2 == 0 || sums_.volume_m3 <= 0) {
            return {.wet_m2 = sums_.wet_m2};
        }
        const double kept = std::min(body_.shape.volume_m3 / sums_.volume_m3, 1.0);
        return {kept * sums_.volume_m3, kept * sums_.moment_m4, sums_.wet_m2};
    }

private:
    template <class Height>
    void add_columns(double sign, const Height& height, const SkinPoint& a, const SkinPoint& b,
                     const SkinPoint& c) {
        const double third_m2 = -sign * area_vector({a.arm, b.arm, c.arm}).y / 3;
        // The middles of the edges integrate a quadratic exactly.
        for (const auto& [from, to] : {std::pair{&a, &b}, {&b, &c}, {&c, &a}}) {
            const double height_m = (height(*from) + height(*to)) / 2;
            sums_.volume_m3 += third_m2 * height_m;
            sums_.moment_m4 += third_m2 * height_m / 2 * (from->arm + to->arm + glm::dvec3(0, height_m, 0));
        }
    }

    const WaterStep::Body& body_;
    bool sunken_ = true;
    double top_m_ = std::numeric_limits<double>::lowest();
    Immersion sums_;
};

/// Drag and added mass, which act on each piece of wet skin, and what the pressure needs to know of it.
struct SkinSums {
    const FloaterDesc& desc;
    Six velocity;
    Six change; // of the velocity, in this step
    double step_s = 0;
    double drag_onset_m = 0;
    double lift_per_mps =
        0; // the impulse that a square metre of waterplane loses, for each m/s² that bears it

    Load load{};
    Six water_m3ps2{};     // the water's acceleration times the area, and its moment
    glm::dvec3 area_m3{};  // the area's moment
    double sliding_kg = 0; // the skin drag's part of `resisting`, as masses
    glm::dvec3 sliding_kgm{};
    glm::dmat3 sliding_kgm2{0};

    /// `rising` is how fast the depth falls for each m/s along each axis.
    void add(double entrained_m, glm::dvec3 rising, const SkinPoint& a, const SkinPoint& b,
             const SkinPoint& c) {
        const glm::dvec3 third = area_vector({a.arm, b.arm, c.arm}) / 3.0;
        if (const double third_m2 = glm::length(third); third_m2 > 0) {
            for (const auto& [from, to] : {std::pair{&a, &b}, {&b, &c}, {&c, &a}}) {
                add_point(mix(*from, *to, 0.5), third_m2, third / third_m2, entrained_m, rising);
            }
        }
    }

    void add_point(const SkinPoint& point, double area_m2, glm::dvec3 normal, double entrained_m,
                   glm::dvec3 rising) {
        const double kg_per_m = desc.water_density_kgpm3 * area_m2;
        const Six face_on = Six::at(point.arm, normal);
        const glm::dvec3 past_mps = point.water_mps - velocity.of_point(point.arm);
        const double across_mps = glm::dot(past_mps, normal);
        const glm::dvec3 along_mps = past_mps - across_mps * normal;

        // A plate has two faces, and each takes half of its drag.
        const double drag_kg_per_m = kg_per_m / 4 * std::min(point.depth_m / drag_onset_m, 1.0);
        const double form_kgps = drag_kg_per_m * desc.form_drag * (std::abs(across_mps) + desc.damping_mps);
        const double skin_kgps = drag_kg_per_m * desc.skin_drag * (glm::length(along_mps) + desc.damping_mps);

        // Water that went with the face already has to be sped up with it. What the face meets in this step
        // has to be brought from its own speed to the face's, which is the slam of a landing.
        const double onset_m = entrained_onset * entrained_m;
        const double added_kg = kg_per_m * std::min(point.depth_m, onset_m) / entrained_onset;
        const double kept_kg = std::clamp(kg_per_m * point.depth_before_m / entrained_onset, 0.0, added_kg);
        double push_n = form_kgps * across_mps + kept_kg * glm::dot(point.water_mps2, normal);
        if (step_s > 0) {
            push_n += ((added_kg - kept_kg) * across_mps - kept_kg * dot(change, face_on)) / step_s;
        }
        load.force = load.force + Six::at(point.arm, push_n * normal + skin_kgps * along_mps);
        water_m3ps2 = water_m3ps2 + Six::at(point.arm, area_m2 * point.water_mps2);
        area_m3 += area_m2 * point.arm;

        const double slide_kg =
            step_s * (skin_kgps + drag_kg_per_m * desc.skin_drag * glm::length(along_mps));
        const double press_kg = step_s * (form_kgps + drag_kg_per_m * desc.form_drag * std::abs(across_mps));
        sliding_kg += slide_kg;
        sliding_kgm += slide_kg * point.arm;
        sliding_kgm2 += glm::outerProduct(slide_kg * point.arm, point.arm);
        load.resisting.add((added_kg + press_kg - slide_kg) * face_on, face_on);

        // What changes with the depth: buoyancy, and a slam that is still growing.
        glm::dvec3 deeper =
            -normal.y * kg_per_m * lift_per_mps * (point.water_mps2 + glm::dvec3(0, gravity_mps2, 0));
        if (point.depth_m < onset_m && added_kg > kept_kg && across_mps * normal.y > 0) {
            deeper += step_s * kg_per_m / entrained_onset * across_mps * normal;
        }
        if (deeper.y != 0) {
            load.resisting.add(Six::at(point.arm, deeper), Six::at(point.arm, rising));
        }
    }
};

/// Of the body lying on its mean outline, which has a quarter of the skin's area.
double usual_draught_m(const FloaterDesc& desc, const Shape& shape) {
    return std::min(desc.mass_kg / desc.water_density_kgpm3, shape.volume_m3) / (shape.area_m2 / 4);
}

} // namespace

double wave_damping_s(const FloaterDesc& desc, const Shape& shape) {
    const double heave_radps =
        std::sqrt(gravity_mps2 / (usual_draught_m(desc, shape) + shape.mean_entrained_m));
    return 2 * wave_damping_ratio / heave_radps * desc.damping_mps / FloaterDesc{}.damping_mps;
}

Immersion WaterStep::immersion(const Body& body, const Stance& stance) {
    return WetSkin(body, body.wetting.now(), stance, stance).sum([](const auto&...) {});
}

WaterStep::WaterStep(const Body& body, const Stance& start, const Six& velocity, double step_s)
    : body_(body), start_(start), velocity_before_(velocity), step_s_(step_s),
      before_(immersion(body, start)) {}

Load WaterStep::load(const Six& velocity) const {
    const FloaterDesc& desc = body_.desc;
    const Stance end = start_.moved(step_s_ * velocity);
    const std::span water = body_.wetting.later();
    const double damping_steps = step_s_ > 0 ? wave_damping_s(desc, body_.shape) / step_s_ : 0;
    WetSkin skin(body_, water, start_, end);
    SkinSums sums{.desc = desc,
                  .velocity = velocity,
                  .change = velocity - velocity_before_,
                  .step_s = step_s_,
                  .drag_onset_m =
                      std::min(drag_onset * usual_draught_m(desc, body_.shape), deepest_drag_onset_m),
                  .lift_per_mps = skin.sunken() ? 0 : step_s_ * step_s_ * (1 + damping_steps)};
    const Immersion wet = skin.sum([&](const Panel& panel, const auto&... corners) {
        const auto [a, b, c] = panel.corners;
        const glm::dvec2 slope = (water[a].slope + water[b].slope + water[c].slope) / 3.0;
        sums.add(panel.entrained_m, {-slope.x, 1, -slope.y}, corners...);
    });

    // The pressure round a body would hold up and accelerate the water that it displaces (Froude and Krylov).
    const glm::dvec3 up_mps2(0, gravity_mps2, 0);
    Six pressure{wet.volume_m3 * up_mps2, glm::cross(wet.moment_m4, up_mps2)};
    if (wet.wet_m2 > 0) {
        const glm::dvec3 mean_mps2 = sums.water_m3ps2.linear / wet.wet_m2;
        const glm::dvec3 twist =
            (sums.water_m3ps2.angular - glm::cross(sums.area_m3, mean_mps2)) / wet.wet_m2;
        pressure = pressure + Six{wet.volume_m3 * mean_mps2,
                                  glm::cross(wet.moment_m4, mean_mps2) + wet.volume_m3 * twist};
    }
    // Only volume that passes through the surface makes waves, and not what merely turns under it.
    const glm::dvec3 turned_m4 = end.world_from_body * (before_.moment_m4 * start_.world_from_body);
    const Six gained{(wet.volume_m3 - before_.volume_m3) * up_mps2,
                     glm::cross(wet.moment_m4 - turned_m4, up_mps2)};

    Load& load = sums.load;
    load.force = load.force + desc.water_density_kgpm3 * (pressure + damping_steps * gained);
    load.touches = wet.wet_m2 > 0 || before_.wet_m2 > 0;
    // A centre of buoyancy above the centre of mass rights the body, as a pendulum's pivot does.
    const double righting =
        step_s_ * step_s_ * desc.water_density_kgpm3 * gravity_mps2 * std::max(wet.moment_m4.y, 0.0);
    load.resisting.add(sums.sliding_kg, sums.sliding_kgm,
                       inertia_from(sums.sliding_kgm2) + glm::dmat3(righting, 0, 0, 0, 0, 0, 0, 0, righting));
    return load;
}

} // namespace tarn::floating
