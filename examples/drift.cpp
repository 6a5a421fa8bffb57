#include "drift.hpp"

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <deque>

namespace drift {
namespace {

constexpr double step_s = 1.0 / steps_a_second;

btVector3 to_bullet(tarn::DVec3 v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

/// Bullet works in floats, so its space is measured from `origin`, near the action.
tarn::DVec3 to_tarn(const btVector3& v, tarn::DVec3 origin = {}) {
    return {origin.x + v.x(), origin.y + v.y(), origin.z + v.z()};
}

/// The river's bed and banks, made into triangles wherever Bullet asks.
class Ground : public btConcaveShape {
public:
    Ground(const tarn::World& world, tarn::DVec3 origin) : world_(world), origin_(origin) {
        // Bullet takes CUSTOM_CONCAVE_SHAPE_TYPE for its distance field, and finds no contacts with it.
        m_shapeType = FAST_CONCAVE_MESH_PROXYTYPE;
    }

    void processAllTriangles(btTriangleCallback* callback, const btVector3& low,
                             const btVector3& high) const override {
        const tarn::Snapshot snapshot = world_.snapshot();
        const auto corner = [&](int x, int z) {
            const tarn::Xz place{origin_.x + x, origin_.z + z};
            tarn::GroundSample ground;
            must(tarn::sample_ground(snapshot, {&place, 1}, {&ground, 1}));
            return to_bullet({1.0 * x, ground.height_m - origin_.y, 1.0 * z});
        };
        const auto cell = [](btScalar value) { return static_cast<int>(std::floor(value)); };
        for (int z = cell(low.z()); z <= cell(high.z()); ++z) {
            for (int x = cell(low.x()); x <= cell(high.x()); ++x) {
                std::array strip{corner(x, z), corner(x, z + 1), corner(x + 1, z), corner(x + 1, z + 1)};
                callback->processTriangle(strip.data(), 2 * x, z);
                callback->processTriangle(&strip[1], 2 * x + 1, z);
            }
        }
    }
    void getAabb(const btTransform& /*pose*/, btVector3& low, btVector3& high) const override {
        high = {1e5, 1e5, 1e5};
        low = -high;
    }
    void calculateLocalInertia(btScalar /*mass*/, btVector3& inertia) const override { inertia.setZero(); }
    void setLocalScaling(const btVector3& /*scaling*/) override {}
    [[nodiscard]] const btVector3& getLocalScaling() const override { return scaling_; }
    [[nodiscard]] const char* getName() const override { return "ground"; }

private:
    const tarn::World& world_;
    tarn::DVec3 origin_;
    btVector3 scaling_{1, 1, 1};
};

/// Joins two rings of as many points, and caps them.
tarn::Solid prism(const std::vector<tarn::Vec3>& a, const std::vector<tarn::Vec3>& b) {
    std::vector<tarn::Vec3> triangles;
    for (std::size_t at = 0; at < a.size(); ++at) {
        const std::size_t next = (at + 1) % a.size();
        triangles.insert(triangles.end(), {a[at], a[next], b[at], a[next], b[next], b[at]});
        if (at > 0 && next > 0) {
            triangles.insert(triangles.end(), {a[0], a[next], a[at], b[0], b[at], b[next]});
        }
    }
    return must(tarn::Solid::create(triangles));
}

tarn::Solid boat_solid() {
    std::vector<tarn::Vec3> bottom;
    std::vector<tarn::Vec3> gunwale;
    for (const auto [x, z] :
         {tarn::Vec2{2, 0}, {0.6F, 0.75F}, {-1.6F, 0.65F}, {-1.6F, -0.65F}, {0.6F, -0.75F}}) {
        bottom.push_back({0.85F * x, -0.15F, 0.75F * z});
        gunwale.push_back({x, 0.4F, z});
    }
    return prism(bottom, gunwale);
}

tarn::Solid log_solid() {
    std::vector<tarn::Vec3> butt;
    std::vector<tarn::Vec3> top;
    for (int side = 0; side < 8; ++side) {
        const float angle = SIMD_2_PI * static_cast<float>(side) / 8;
        butt.push_back({-1.25F, 0.16F * std::cos(angle), 0.16F * std::sin(angle)});
        top.push_back({1.25F, butt.back().y, butt.back().z});
    }
    return prism(butt, top);
}

/// One mesh serves Bullet for collisions and Tarn for buoyancy.
struct Drifter {
    Drifter(const tarn::Solid& mesh, btScalar mass_kg, const btTransform& pose)
        : floater(must(tarn::Floater::create(mesh, {.mass_kg = mass_kg}))),
          shape(&mesh.triangles()[0].x, static_cast<int>(mesh.triangles().size()), sizeof(tarn::Vec3)),
          body(mass_kg, nullptr, &shape) {
        shape.setMargin(0.01F);
        btVector3 inertia;
        shape.calculateLocalInertia(mass_kg, inertia);
        body.setMassProps(mass_kg, inertia);
        body.setCenterOfMassTransform(pose);
        body.setFriction(0.1F); // wet wood on wet stones
        // At the foot of a fall, one step would carry a log through the bed. Bullet then sweeps a sphere.
        body.setCcdMotionThreshold(0.08F);
        body.setCcdSweptSphereRadius(0.12F);
        body.setActivationState(DISABLE_DEACTIVATION);
    }

    [[nodiscard]] tarn::BodyMotion motion(tarn::DVec3 origin) const {
        const btQuaternion turn = body.getOrientation();
        return {{to_tarn(body.getCenterOfMassPosition(), origin), {turn.x(), turn.y(), turn.z(), turn.w()}},
                to_tarn(body.getLinearVelocity()),
                to_tarn(body.getAngularVelocity())};
    }

    tarn::Floater floater;
    btConvexHullShape shape;
    btRigidBody body;
};

/// Someone rows, and keeps the bow pointing downstream, for as long as there is a current.
void row(btRigidBody& boat, const tarn::SurfaceSample& water) {
    const btVector3 flow(water.flow_mps.x, 0, water.flow_mps.z);
    if (flow.length() > 0.1F) {
        const btVector3 bow = boat.getWorldTransform().getBasis().getColumn(0);
        boat.applyCentralForce(350 * btMax<btScalar>(bow.dot(flow.normalized()), 0) * bow);
        boat.applyTorque({0, 900 * bow.cross(flow.normalized()).y(), 0});
    }
}

} // namespace

tarn::SurfaceSample water_at(const tarn::World& world, tarn::DVec3 point) {
    tarn::SurfaceSample water;
    must(tarn::sample_still_water(world.snapshot(), {&point, 1}, {&water, 1}));
    return water;
}

struct Simulation::State {
    State(tarn::World& water, tarn::DVec3 launch) : world(water), origin(launch) {}

    tarn::World& world;
    tarn::DVec3 origin;
    int steps = 0;
    std::vector<Body> bodies;
    std::deque<Drifter> drifters; // one for each body
    Ground ground{world, origin};
    btRigidBody ground_body{0, nullptr, &ground};
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld physics{&dispatcher, &broadphase, &solver, &configuration};

    void add(std::string name, const tarn::Solid& solid, btScalar mass_kg, const btTransform& pose) {
        Drifter& drifter = drifters.emplace_back(solid, mass_kg, pose);
        physics.addRigidBody(&drifter.body);
        bodies.push_back({std::move(name), solid, drifter.motion(origin)});
    }
};

Simulation::Simulation(tarn::World& world, tarn::Xz start) {
    const tarn::SurfaceSample launch = water_at(world, {start.x, tarn::topmost, start.z});
    if (!launch.wet()) {
        throw std::runtime_error("there is no water at the start; choose a place on a river");
    }
    state_ = std::make_unique<State>(world, tarn::DVec3{start.x, launch.level_m, start.z});
    state_->physics.setGravity({0, -9.81F, 0});
    state_->physics.addRigidBody(&state_->ground_body);
    const btTransform downstream(btQuaternion({0, 1, 0}, std::atan2(-launch.flow_mps.z, launch.flow_mps.x)));
    state_->add("boat", boat_solid(), 150, downstream);
    for (int log = 1; log <= 3; ++log) {
        const btTransform behind(btQuaternion::getIdentity(), to_bullet({-1 - 3.0 * log, 0.3, 0}));
        state_->add("log " + std::to_string(log), log_solid(), 110, downstream * behind);
    }
}

Simulation::~Simulation() = default;

double Simulation::time_s() const {
    return state_->steps * step_s;
}

const std::vector<Body>& Simulation::bodies() const {
    return state_->bodies;
}

std::vector<tarn::Interest> Simulation::interests() const {
    std::vector<tarn::Interest> interests;
    for (const Body& body : bodies()) {
        interests.push_back({{body.motion.pose.position.x, body.motion.pose.position.z}, 32});
    }
    return interests;
}

void Simulation::step() {
    State& state = *state_;
    const tarn::Snapshot snapshot = state.world.snapshot();
    for (std::size_t at = 0; Drifter & drifter : state.drifters) {
        Body& body = state.bodies[at++];
        const tarn::WaterForces forces =
            must(drifter.floater.forces(snapshot, time_s(), step_s, body.motion));
        drifter.body.applyCentralForce(to_bullet(forces.force_n));
        drifter.body.applyTorque(to_bullet(forces.torque_nm));
        body.submerged_m3 = forces.submerged_m3;
    }
    const Body& boat = state.bodies.front();
    if (boat.submerged_m3 > 0) {
        row(state.drifters.front().body, water_at(state.world, boat.motion.pose.position));
    }
    state.physics.stepSimulation(static_cast<btScalar>(step_s), 0);
    ++state.steps;
    for (std::size_t at = 0; const Drifter& drifter : state.drifters) {
        state.bodies[at++].motion = drifter.motion(state.origin);
    }
    const tarn::Hull hull{boat.solid, boat.motion.pose};
    must(state.world.set_hulls({&hull, 1}));
}

} // namespace drift
