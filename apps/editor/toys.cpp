#include "editor/toys.hpp"

#include "core/try.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr std::size_t most_boats = 8;
constexpr double longest_step_s = 1.0 / 120;
constexpr double flight_s = 0.7;
constexpr double ripple_life_s = 6;
constexpr double boat_kg = 140;
constexpr glm::dvec3 boat_inertia_kgm2{28, 130, 115}; // about its length, its upright and its beam
constexpr glm::dvec3 gravity{0, -gravity_mps2, 0};

/// The gunwale from the bow round, as x and z.
constexpr std::array<glm::vec2, 7> boat_plan{
    {{1.8F, 0}, {1, 0.5F}, {-0.2F, 0.68F}, {-1.5F, 0.52F}, {-1.5F, -0.52F}, {-0.2F, -0.68F}, {1, -0.5F}}};

glm::vec3 gunwale(std::size_t at) {
    const glm::vec2 point = boat_plan[at % boat_plan.size()];
    return {point.x, 0.36F, point.y};
}

glm::vec3 chine(std::size_t at) {
    return gunwale(at) * glm::vec3(0.86F, -0.4F, 0.78F);
}

std::vector<Vec3> boat_triangles(bool decked) {
    std::vector<glm::vec3> corners;
    for (std::size_t at = 0; at < boat_plan.size(); ++at) {
        corners.insert(corners.end(), {chine(at),
                                       gunwale(at),
                                       chine(at + 1),
                                       chine(at + 1),
                                       gunwale(at),
                                       gunwale(at + 1),
                                       {0, chine(0).y, 0},
                                       chine(at),
                                       chine(at + 1)});
        if (decked) {
            corners.insert(corners.end(), {{0, gunwale(0).y, 0}, gunwale(at + 1), gunwale(at)});
        }
    }
    std::vector<Vec3> triangles(corners.size());
    std::ranges::transform(corners, triangles.begin(), [](glm::vec3 corner) { return to_api(corner); });
    return triangles;
}

void add_facets(Model& model, std::span<const Vec3> triangles, float scale, Vec3 color) {
    for (std::size_t at = 0; at < triangles.size(); ++at) {
        const auto corner = [&](std::size_t index) { return to_glm(triangles[at - at % 3 + index]); };
        const glm::vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        model.vertices.push_back({to_api(scale * corner(at % 3)), to_api(normal), {}, color});
    }
}

Splash splash_at(glm::dvec3 point, double time_s, float radius_m, glm::dvec3 velocity_mps) {
    return {to_api(point), time_s, radius_m, static_cast<float>(std::min(glm::length(velocity_mps), 20.0))};
}

} // namespace

std::vector<Model> Toys::models() {
    std::vector<Model> models{{"stone"}, {"boat"}};
    for (const float side : {-1.0F, 1.0F}) {
        const Vec3 tip{0, 0.7F * side, 0};
        const std::array<Vec3, 12> half{{tip,
                                         {1, 0, 0},
                                         {0, 0, -side},
                                         tip,
                                         {0, 0, -side},
                                         {-1, 0, 0},
                                         tip,
                                         {-1, 0, 0},
                                         {0, 0, side},
                                         tip,
                                         {0, 0, side},
                                         {1, 0, 0}}};
        add_facets(models[0], half, 0.25F, {0.2F, 0.19F, 0.18F});
    }
    add_facets(models[1], boat_triangles(false), 1, {0.75F, 0.42F, 0.03F});
    add_facets(models[1], boat_triangles(false), 0.95F, {0.3F, 0.2F, 0.1F}); // the lining
    return models;
}

Result<void> Toys::add(Toy toy, glm::dvec3 target, glm::dvec3 eye, const Land& land) {
    centre_ = target;
    if (toy == Toy::stone) {
        const glm::dvec3 hand = target + glm::normalize(eye - target) * 6.0 + glm::dvec3(0, 1, 0);
        stones_.push_back({hand, (target - hand) / flight_s - gravity * (flight_s / 2)});
        return {};
    }
    TARN_ASSIGN(const Solid solid, Solid::create(boat_triangles(true)));
    TARN_ASSIGN(Floater floater, Floater::create(solid, {.mass_kg = boat_kg}));
    if (boats_.size() == most_boats) {
        boats_.erase(boats_.begin());
    }
    const Vec3 flow = land.water_at(place_of(target)).flow_mps;
    boats_.push_back({solid, std::move(floater), target + glm::dvec3(0, 0.7, 0),
                      glm::angleAxis(double{std::atan2(-flow.z, flow.x)}, glm::dvec3(0, 1, 0))});
    return {};
}

Result<void> Toys::step(Boat& boat, const Land& land, double time_s, double step_s) {
    TARN_ASSIGN(const WaterForces water,
                boat.floater.forces(*land.world, time_s, step_s,
                                    {boat.pose(), to_api(boat.velocity_mps), to_api(boat.spin_radps)}));
    glm::dvec3 force_n = to_glm(water.force_n) + boat_kg * gravity;
    glm::dvec3 torque_nm = to_glm(water.torque_nm);
    // The ground is a damped spring at each corner, along its normal, and drags a little on what slides.
    for (std::size_t at = 0; at < 2 * boat_plan.size(); ++at) {
        const glm::dvec3 arm = boat.turn * glm::dvec3(at % 2 == 0 ? chine(at) : gunwale(at));
        const glm::dvec3 corner = boat.position + arm;
        const double ground_m = land.ground_m(place_of(corner));
        if (corner.y < ground_m) {
            const glm::dvec3 normal =
                glm::normalize(glm::dvec3(ground_m - land.ground_m({corner.x + 0.5, corner.z}), 0.5,
                                          ground_m - land.ground_m({corner.x, corner.z + 0.5})));
            const glm::dvec3 moving_mps = boat.velocity_mps + glm::cross(boat.spin_radps, arm);
            const double sunk_m = std::min((ground_m - corner.y) * normal.y, 0.15);
            const glm::dvec3 push_n =
                std::max(9000 * sunk_m - 300 * glm::dot(moving_mps, normal), 0.0) * normal -
                60.0 * moving_mps;
            force_n += push_n;
            torque_nm += glm::cross(arm, push_n);
        }
    }
    if (!std::exchange(boat.afloat, water.submerged_m3 > 0) && boat.afloat && boat.velocity_mps.y < -2) {
        splashes_.push_back(
            splash_at(land.surface_at(place_of(boat.position)), time_s, 1, boat.velocity_mps));
    }
    boat.velocity_mps += force_n * (step_s / boat_kg);
    boat.spin_radps += boat.turn * ((glm::inverse(boat.turn) * torque_nm) / boat_inertia_kgm2) * step_s;
    boat.position += boat.velocity_mps * step_s;
    boat.turn = glm::normalize(boat.turn + glm::dquat(0, boat.spin_radps) * boat.turn * (step_s / 2));
    return {};
}

Result<void> Toys::advance(const Land& land, double time_s, double seconds) {
    splashes_.clear();
    wakes_.clear();
    calm_in_s_ -= seconds;
    const double steps = std::ceil(seconds / longest_step_s);
    for (int count = 0; count < steps; ++count) {
        const double step_s = seconds / steps;
        const double now_s = time_s + count * step_s;
        for (Boat& boat : boats_) {
            TARN_TRY(step(boat, land, now_s, step_s));
        }
        std::erase_if(stones_, [&](Stone& stone) {
            stone.position += (stone.velocity_mps + gravity * (step_s / 2)) * step_s;
            stone.velocity_mps += gravity * step_s;
            const glm::dvec3 below = land.surface_at(place_of(stone.position));
            const bool landed = stone.position.y <= below.y && stone.velocity_mps.y < 0;
            if (landed && land.water_at(place_of(below)).wet()) {
                splashes_.push_back(splash_at(below, now_s, 0.4F, stone.velocity_mps));
                calm_in_s_ = ripple_life_s;
            }
            return landed;
        });
    }
    // An edit can close the ground over a boat.
    std::erase_if(boats_, [&](const Boat& boat) {
        return !(boat.position.y > land.ground_m(place_of(boat.position)) - 1 &&
                 glm::length(boat.velocity_mps) < 80);
    });
    for (const Boat& boat : boats_) {
        if (boat.afloat) {
            const glm::vec3 bow(boat.turn * glm::dvec3(1, 0, 0));
            const glm::vec3 velocity(boat.velocity_mps);
            wakes_.push_back(
                {to_api(boat.position), {velocity.x, velocity.z}, {bow.x + 1e-5F, bow.z}, 3.2F, 1.3F});
            centre_ = stones_.empty() && calm_in_s_ <= 0 ? boat.position : centre_;
        }
    }
    return {};
}

std::vector<stage::Mover> Toys::movers() const {
    std::vector<stage::Mover> movers;
    movers.reserve(stones_.size() + boats_.size());
    for (const Stone& stone : stones_) {
        movers.push_back({static_cast<int>(Toy::stone), {to_api(stone.position)}});
    }
    for (const Boat& boat : boats_) {
        movers.push_back({static_cast<int>(Toy::boat), boat.pose()});
    }
    return movers;
}

std::vector<Hull> Toys::hulls() const {
    std::vector<Hull> hulls;
    hulls.reserve(boats_.size());
    for (const Boat& boat : boats_) {
        hulls.push_back({boat.solid, boat.pose()});
    }
    return hulls;
}

std::vector<std::vector<glm::dvec3>> Toys::fishing_lines(const Land& land, double time_s) const {
    constexpr int segments = 12;
    std::vector<std::vector<glm::dvec3>> lines;
    for (const Boat& boat : boats_) {
        const auto aboard = [&](glm::dvec3 point) { return boat.position + boat.turn * point; };
        const glm::dvec3 tip = aboard({-2.6, 1.9, 0.9});
        DVec3 bob = to_api(aboard({-5.5, 0, 2}));
        SurfaceSample water;
        static_cast<void>(sample_surface(*land.world, time_s, {&bob, 1}, {&water, 1}));
        bob.y = water.wet() ? water.surface_m : land.ground_m({bob.x, bob.z});
        std::vector<glm::dvec3>& line = lines.emplace_back(1, aboard({-1.2, 0.3, 0.3}));
        for (int segment = 0; segment <= segments; ++segment) {
            const double t = static_cast<double>(segment) / segments;
            line.push_back(glm::mix(tip, to_glm(bob), t) - glm::dvec3(0, 1.6 * t * (1 - t), 0));
        }
    }
    return lines;
}

} // namespace tarn::editor
