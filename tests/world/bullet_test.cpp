// The water's forces in Bullet, with its floats, its own guess at the inertia, and its contacts.
#include "world/bodies.hpp"

#include <btBulletDynamicsCommon.h>

#include <deque>

namespace tarn::test {
namespace {

btVector3 to_bullet(glm::dvec3 v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

glm::dvec3 from_bullet(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

/// Boxes in a still sea at level 0. The first one floats, and the rest get no forces from the water.
class Tank {
public:
    Tank(glm::dvec3 size_m, double mass_kg, double y, glm::dquat turn = {1, 0, 0, 0})
        : floater_(must(Floater::create(must(Solid::create(box_mesh(size_m))), {.mass_kg = mass_kg}))) {
        physics_.setGravity(to_bullet({0, -gravity_mps2, 0}));
        const btVector3 axis = to_bullet({turn.x, turn.y, turn.z});
        add(size_m, mass_kg, y)
            .getWorldTransform()
            .setRotation({axis.x(), axis.y(), axis.z(), static_cast<btScalar>(turn.w)});
        floating().setCenterOfMassTransform(floating().getWorldTransform());
    }

    /// A mass of 0 is fixed.
    btRigidBody& add(glm::dvec3 size_m, double mass_kg, double y) {
        btBoxShape& shape = shapes_.emplace_back(to_bullet(size_m / 2.0));
        btVector3 inertia;
        shape.calculateLocalInertia(static_cast<btScalar>(mass_kg), inertia);
        btRigidBody& body = bodies_.emplace_back(static_cast<btScalar>(mass_kg), nullptr, &shape, inertia);
        body.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), to_bullet({0, y, 0})));
        body.setActivationState(DISABLE_DEACTIVATION);
        physics_.addRigidBody(&body);
        return body;
    }

    void run(double seconds, double steps_a_second) {
        static const World sea = still_sea();
        const double step_s = 1 / steps_a_second;
        for (int count = 0; count < seconds * steps_a_second; ++count, time_s_ += step_s) {
            const btQuaternion turn = floating().getOrientation();
            const glm::dvec3 position =
                from_bullet(floating().getCenterOfMassPosition()) - glm::dvec3(500, 0, 500);
            last = must(floater_.forces(sea.snapshot(), time_s_, step_s,
                                        {{to_api(position), {turn.x(), turn.y(), turn.z(), turn.w()}},
                                         to_api(from_bullet(floating().getLinearVelocity())),
                                         to_api(from_bullet(floating().getAngularVelocity()))}));
            floating().applyCentralForce(to_bullet(to_glm(last.force_n)));
            floating().applyTorque(to_bullet(to_glm(last.torque_nm)));
            physics_.stepSimulation(static_cast<btScalar>(step_s), 0);
            highest_m = std::max<double>(highest_m, floating().getCenterOfMassPosition().y());
        }
    }

    btRigidBody& floating() { return bodies_.front(); }

    WaterForces last{};
    double highest_m = -topmost;

private:
    Floater floater_;
    double time_s_ = 0;
    std::deque<btBoxShape> shapes_;
    std::deque<btRigidBody> bodies_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld physics_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

TEST(Bullet, AnAirBedLandsAndStays) {
    Tank tank({2, 0.15, 0.7}, 1, 1.075);
    tank.run(0.5, 60);
    tank.highest_m = -topmost;
    tank.run(3, 60);
    EXPECT_LT(tank.highest_m, 0.076);
    EXPECT_NEAR(tank.last.submerged_m3, 0.001, 1e-5);
}

TEST(Bullet, SeededBoxesTumbleInAndSettle) {
    for (std::uint64_t seed = 0; seed < seeds(8); ++seed) {
        Dice dice(seed);
        const glm::dvec3 size_m =
            dice.spread(0.1, 2) * glm::dvec3{1, dice.spread(0.05, 0.5), dice.spread(0.3, 1)};
        const double mass_kg = dice.spread(1, 900) * size_m.x * size_m.y * size_m.z;
        const double start_m = size_m.x + dice.spread(0.1, 3);
        Tank tank(size_m, mass_kg, start_m, dice.turn());
        tank.floating().setAngularVelocity(to_bullet(dice.within(5)));
        tank.run(20, dice.spread(20, 240));
        EXPECT_LT(tank.highest_m, start_m) << seed;
        EXPECT_NEAR(1000 * tank.last.submerged_m3 / mass_kg, 1, 0.01) << seed;
    }
}

TEST(Bullet, ALightRaftBearsACrateThatStandsOnIt) {
    for (const double raft_kg : {20, 200}) {
        Tank tank({3, 0.4, 2}, raft_kg, 0.2);
        tank.add({0.8, 0.5, 0.8}, 200, 0.7);
        tank.run(6, 60); // given longer, Bullet lets the crate creep over the lighter raft
        EXPECT_NEAR(1000 * tank.last.submerged_m3 / (raft_kg + 200), 1, 0.02) << raft_kg;
        EXPECT_LT(tank.floating().getLinearVelocity().length(), 0.01) << raft_kg;
    }
}

TEST(Bullet, ABoxAgroundLiesStillAndIsBorneByWhatItDisplaces) {
    Tank tank({2, 1, 1}, 1000, 1, glm::angleAxis(0.2, glm::dvec3(0, 0, 1)));
    tank.add({20, 2, 20}, 0, -1.3);
    tank.run(8, 60);
    EXPECT_LT(tank.floating().getLinearVelocity().length(), 0.001);
    EXPECT_NEAR(tank.last.force_n.y / (2 * 0.3 * 1000 * gravity_mps2), 1, 0.01);
}

} // namespace
} // namespace tarn::test
