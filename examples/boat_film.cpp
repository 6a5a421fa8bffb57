#include "boat_film.hpp"

#include "drift.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace drift {
namespace {

using tarn::to_api;
using tarn::to_glm;

constexpr int steps_a_stir = 6;
constexpr double longest_s = 90;

void add_triangle(tarn::Model& model, const std::array<glm::vec3, 3>& corners, glm::vec3 color) {
    const glm::vec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    for (const glm::vec3 corner : corners) {
        model.vertices.push_back({to_api(corner), to_api(normal), {}, to_api(color)});
    }
}

void add_solid(tarn::Model& model, const tarn::Solid& solid, glm::vec3 color, glm::vec3 offset = {},
               glm::vec3 scale = glm::vec3(1), bool open = false) {
    const auto corners = solid.triangles();
    const float top = std::ranges::max(corners, {}, &tarn::Vec3::y).y;
    for (std::size_t at = 0; at < corners.size(); at += 3) {
        const auto corner = [&](std::size_t index) { return offset + scale * to_glm(corners[at + index]); };
        if (!open || std::min({corners[at].y, corners[at + 1].y, corners[at + 2].y}) < top) {
            add_triangle(model, {corner(0), corner(1), corner(2)}, color);
        }
    }
}

/// Painted outside and bare within. The lining lies inside the solid, which keeps it dry.
tarn::Model boat_model(const tarn::Solid& solid) {
    const glm::vec3 wood(0.33F, 0.21F, 0.1F);
    tarn::Model model{"boat"};
    add_solid(model, solid, {0.36F, 0.035F, 0.025F}, {}, glm::vec3(1), true);
    add_solid(model, solid, wood, {0, 0.03F, 0}, {0.97F, 0.94F, 0.94F}, true);
    for (const float x : {-1.2F, -0.3F, 0.6F}) {
        add_solid(model, must(tarn::Solid::box({0.26F, 0.04F, 1.22F})), 1.3F * wood, {x, 0.26F, 0});
    }
    return model;
}

tarn::Model log_model(const tarn::Solid& solid) {
    tarn::Model model{"log"};
    add_solid(model, solid, {0.11F, 0.07F, 0.04F});
    return model;
}

tarn::Wake wake_of(const Body& body) {
    const auto [x, y, z, w] = body.motion.pose.rotation;
    const glm::dvec3 bow = glm::dquat(w, x, y, z) * glm::dvec3(1, 0, 0);
    const float length_m = 2 * std::ranges::max(body.solid.triangles(), {}, &tarn::Vec3::x).x;
    const float beam_m = 2 * std::ranges::max(body.solid.triangles(), {}, &tarn::Vec3::z).z;
    // The hollow that a wake presses has a third of the volume of a cylinder of its depth.
    const double draught_m = 3 * body.submerged_m3 / (tarn::pi / 4 * length_m * beam_m);
    const glm::vec3 velocity(to_glm(body.motion.velocity_mps));
    return {body.motion.pose.position,
            {velocity.x, velocity.z},
            {static_cast<float>(bow.x + 1e-5), static_cast<float>(bow.z)},
            length_m,
            beam_m,
            static_cast<float>(std::min(draught_m, 0.25))};
}

/// Turns what the bodies do into wakes and splashes.
class Stirrer {
public:
    /// After each step. A body that the water stops in a fast fall splashes.
    void watch(const Simulation& simulation, const tarn::World& world) {
        falling_mps_.resize(simulation.bodies().size());
        for (std::size_t at = 0; const Body& body : simulation.bodies()) {
            const tarn::DVec3 place = body.motion.pose.position;
            double& fastest_mps = falling_mps_[at++];
            const double down_mps = -body.motion.velocity_mps.y;
            fastest_mps = std::max(fastest_mps, down_mps);
            if (body.submerged_m3 > 0 && fastest_mps > 2.5 && down_mps < fastest_mps / 2) {
                splashes_.push_back({{place.x, water_at(world, place).level_m, place.z},
                                     simulation.time_s(),
                                     static_cast<float>(0.9 * std::cbrt(body.solid.volume_m3())),
                                     static_cast<float>(std::exchange(fastest_mps, 0))});
            }
        }
    }

    void stir(const Simulation& simulation, const tarn::World& world, tarn::stage::Stage& stage) {
        std::vector<tarn::Wake> wakes;
        std::ranges::transform(simulation.bodies(), std::back_inserter(wakes), wake_of);
        must(stage.stir(world.snapshot(), simulation.time_s(), {wakes.front().position, splashes_, wakes}));
        splashes_.clear();
    }

private:
    std::vector<double> falling_mps_;
    std::vector<tarn::Splash> splashes_;
};

struct Moment {
    const char* name;
    std::function<bool(glm::dvec3 boat)> has_come;
    double wait_s;
    glm::dvec3 eye; // from the boat: to the right of the fall's heading, up, and along it
};

void follow(tarn::stage::Stage& stage, const tarn::Terrain& terrain, tarn::World& world, tarn::Xz start,
            tarn::stage::Shot& shot, const tarn::Tasks& tasks, const Develop& develop) {
    const tarn::Fall fall = world.info().falls.at(0);
    const glm::dvec3 lip = to_glm(fall.lip);
    const glm::dvec3 ahead(fall.heading.x, 0, fall.heading.y);
    Simulation simulation(world, start);
    auto setting = std::make_shared<tarn::stage::Setting>(*shot.setting);
    setting->models = {boat_model(simulation.bodies().front().solid),
                       log_model(simulation.bodies().back().solid)};
    shot.setting = setting;

    const std::array<Moment, 4> moments{{
        {"rapids", [&](glm::dvec3 boat) { return glm::distance(boat, lip) < 26; }, 0, {-3, 3.2, 6}},
        {"fall", [&](glm::dvec3 boat) { return boat.y < lip.y - 0.35 * fall.drop_m; }, 0, {-5, -4, 22}},
        {"splash", [&](glm::dvec3 boat) { return boat.y < lip.y - fall.drop_m + 1; }, 0.45, {-5, 4, 12}},
        {"pool", [&](glm::dvec3 boat) { return glm::dot(boat - lip, ahead) > 0; }, 5, {4, 4, 7}},
    }};
    Stirrer stirrer;
    const auto boat = [&] { return to_glm(simulation.bodies().front().motion.pose.position); };
    const auto run_until = [&](const auto& done) {
        for (int step = 1; !done() && simulation.time_s() < longest_s; ++step) {
            simulation.step();
            stirrer.watch(simulation, world);
            if (step % steps_a_stir == 0) {
                stirrer.stir(simulation, world, stage);
            }
        }
    };
    for (const Moment& moment : moments) {
        run_until([&] { return moment.has_come(boat()); });
        run_until([&, end_s = simulation.time_s() + moment.wait_s] { return simulation.time_s() >= end_s; });
        stirrer.stir(simulation, world, stage);
        shot.time_s = simulation.time_s();
        const glm::dvec3 eye = boat() + glm::dmat3({-ahead.z, 0, ahead.x}, {0, 1, 0}, ahead) * moment.eye;
        shot.camera = {moment.name, to_api(eye), to_api(boat() + glm::dvec3(0, 0.8, 0)), 50};
        shot.movers.clear();
        for (const Body& body : simulation.bodies()) {
            shot.movers.push_back({shot.movers.empty() ? 0 : 1, body.motion.pose});
        }
        must(develop(moment.name, must(stage.render(terrain, world.snapshot(), shot, tasks))));
    }
}

} // namespace

tarn::Result<void> film(tarn::stage::Stage& stage, const tarn::Terrain& terrain, tarn::World& world,
                        tarn::Xz start, tarn::stage::Shot shot, const tarn::Tasks& tasks,
                        const Develop& develop) {
    try {
        follow(stage, terrain, world, start, shot, tasks, develop);
    } catch (const std::exception& error) {
        return tarn::Error{error.what()};
    }
    return {};
}

} // namespace drift
