// Meshes, and a rigid body that is stepped as the simplest host would.
#pragma once

#include "world/asking.hpp"

#include <tarn/floating.hpp>

#include <glm/gtc/quaternion.hpp>

namespace tarn::test {

using Mesh = std::vector<Vec3>;

/// TARN_FLOATING_SEEDS asks for a longer run of the seeded tests.
inline std::uint64_t seeds(std::uint64_t usual) {
    const char* wanted = std::getenv("TARN_FLOATING_SEEDS"); // NOLINT(concurrency-mt-unsafe)
    return wanted != nullptr ? std::stoull(wanted) : usual;
}

/// Numbers that depend on the seed alone.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : seed_(seed) {}

    double between(double low, double high) { return glm::mix(low, high, hash_unit(seed_, thrown_++, 77)); }
    double spread(double low, double high) {
        return low * std::pow(high / low, between(0, 1));
    } // even in its log
    glm::dvec3 within(double most) {
        return {between(-most, most), between(-most, most), between(-most, most)};
    }
    glm::dquat turn() { return glm::normalize(glm::dquat{between(-1, 1), within(1)}); }

private:
    std::uint64_t seed_;
    std::int64_t thrown_ = 0;
};

inline Pose pose_of(DVec3 position, glm::dquat turn) {
    return {position, {turn.x, turn.y, turn.z, turn.w}};
}

inline Pose tilted(DVec3 position, double degrees, glm::dvec3 axis = {0, 0, 1}) {
    return pose_of(position, glm::angleAxis(glm::radians(degrees), glm::normalize(axis)));
}

inline Mesh moved(Mesh mesh, glm::dvec3 by_m, glm::dquat turn = {1, 0, 0, 0}) {
    for (Vec3& vertex : mesh) {
        vertex = to_api(glm::vec3(turn * glm::dvec3(to_glm(vertex)) + by_m));
    }
    return mesh;
}

inline Mesh joined(Mesh mesh, const Mesh& more) {
    mesh.insert(mesh.end(), more.begin(), more.end());
    return mesh;
}

inline Mesh box_mesh(glm::dvec3 size_m, glm::dvec3 centre = {}) {
    const Solid box = must(Solid::box(to_api(glm::vec3(size_m))));
    return moved({box.triangles().begin(), box.triangles().end()}, centre);
}

/// An ellipsoid of `rings` bands, each of twice as many faces.
inline Mesh ball_mesh(glm::dvec3 size_m, int rings = 4) {
    const auto at = [&](int ring, int sector) {
        const double across = ring % rings == 0 ? 0 : std::sin(pi * ring / rings);
        const double round = pi * (sector % (2 * rings)) / rings;
        return to_api(glm::vec3(
            size_m / 2.0 *
            glm::dvec3(across * std::cos(round), std::cos(pi * ring / rings), across * std::sin(round))));
    };
    Mesh mesh;
    for (int ring = 0; ring < rings; ++ring) {
        for (int sector = 0; sector < 2 * rings; ++sector) {
            mesh.insert(mesh.end(), {at(ring, sector), at(ring, sector + 1), at(ring + 1, sector),
                                     at(ring, sector + 1), at(ring + 1, sector + 1), at(ring + 1, sector)});
        }
    }
    return mesh;
}

/// A box, a ball or a catamaran of that size, by turns.
inline Mesh any_mesh(std::uint64_t kind, glm::dvec3 size_m) {
    const glm::dvec3 float_m = size_m * glm::dvec3(1, 1, 0.25);
    const glm::dvec3 aside_m(0, 0, 0.375 * size_m.z);
    return kind % 3 == 0   ? box_mesh(size_m)
           : kind % 3 == 1 ? ball_mesh(size_m)
                           : joined(box_mesh(float_m, aside_m), box_mesh(float_m, -aside_m));
}

/// Stepped by semi-implicit Euler. Its inertia is that of an evenly dense box of `size_m`.
struct RigidBody {
    RigidBody(const Mesh& mesh, glm::dvec3 size_m, double density_kgpm3, Pose pose, FloaterDesc desc = {})
        : motion{pose}, solid(must(Solid::create(mesh))),
          mass_kg(desc.mass_kg = density_kgpm3 * solid.volume_m3()),
          inertia_kgm2(mass_kg / 12 * (glm::dot(size_m, size_m) - size_m * size_m)),
          floater(must(Floater::create(solid, desc))) {}
    RigidBody(glm::dvec3 size_m, double density_kgpm3, Pose pose, FloaterDesc desc = {})
        : RigidBody(box_mesh(size_m), size_m, density_kgpm3, pose, desc) {}

    void step(const Snapshot& world, double step_s) {
        last = must(floater.forces(world, time_s, step_s, motion));
        const glm::dvec3 velocity =
            to_glm(motion.velocity_mps) +
            ((to_glm(last.force_n) + push_n) / mass_kg - glm::dvec3(0, gravity_mps2, 0)) * step_s;
        const glm::dvec3 spin =
            to_glm(motion.spin_radps) +
            turn() * (glm::inverse(turn()) * (to_glm(last.torque_nm) + twist_nm) / inertia_kgm2) * step_s;
        motion = {pose_of(to_api(to_glm(motion.pose.position) + velocity * step_s),
                          glm::normalize(turn() + glm::dquat(0, spin * (step_s / 2)) * turn())),
                  to_api(velocity), to_api(spin)};
        time_s += step_s;
        highest_m = std::max(highest_m, motion.pose.position.y);
    }

    void run(const World& world, double seconds, double steps_a_second = 60) {
        const Snapshot snapshot = world.snapshot();
        for (int count = 0; count < seconds * steps_a_second; ++count) {
            step(snapshot, 1 / steps_a_second);
        }
    }

    [[nodiscard]] glm::dquat turn() const {
        const auto [x, y, z, w] = motion.pose.rotation;
        return {w, x, y, z};
    }
    [[nodiscard]] double tilt_deg() const {
        return glm::degrees(std::acos(std::min((turn() * glm::dvec3(0, 1, 0)).y, 1.0)));
    }

    BodyMotion motion;
    Solid solid;
    double mass_kg;
    glm::dvec3 inertia_kgm2;
    Floater floater;
    glm::dvec3 push_n{}; // by the host
    glm::dvec3 twist_nm{};
    WaterForces last{};
    double time_s = 0;
    double highest_m = -topmost;
};

/// On a body that does not accelerate.
inline WaterForces forces_on(const World& world, const Mesh& mesh, const BodyMotion& motion,
                             FloaterDesc desc = {.mass_kg = 1}) {
    return must(
        must(Floater::create(must(Solid::create(mesh)), desc)).forces(world.snapshot(), 0, 0, motion));
}

/// Deep water at level 0 all round (-500, -500).
inline World still_sea() {
    World sea = opened(isles::file(512));
    must(sea.change_water(0, water_named("salt", 0)));
    return sea;
}

} // namespace tarn::test
