// A game server with no graphics: Bullet carries a boat and three logs down a river, and Tarn streams the
// water around them. It prints where they are each second, as CSV.
//
//   tarn bake scenes/valley.toml -o valley.tarn
//   boat_server valley.tarn 2026 2268 300
#include <tarn/csv.hpp>
#include <tarn/floating.hpp>

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <stdexcept>

namespace {

constexpr int steps_a_second = 60;
constexpr double step_s = 1.0 / steps_a_second;

template <class T>
T must(tarn::Result<T>&& result) {
    if (!result) {
        throw std::runtime_error(result.error().text());
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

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
        m_shapeType = CUSTOM_CONCAVE_SHAPE_TYPE;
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
    Drifter(std::string label, const tarn::Solid& mesh, btScalar mass_kg, const btTransform& pose)
        : name(std::move(label)), solid(mesh),
          floater(must(tarn::Floater::create(mesh, {.mass_kg = mass_kg}))),
          shape(&mesh.triangles()[0].x, static_cast<int>(mesh.triangles().size()), sizeof(tarn::Vec3)),
          body(mass_kg, nullptr, &shape) {
        shape.setMargin(0.01F);
        btVector3 inertia;
        shape.calculateLocalInertia(mass_kg, inertia);
        body.setMassProps(mass_kg, inertia);
        body.setCenterOfMassTransform(pose);
        body.setFriction(0.1F); // wet wood on wet stones
        body.setActivationState(DISABLE_DEACTIVATION);
    }

    [[nodiscard]] tarn::BodyMotion motion(tarn::DVec3 origin) const {
        const btQuaternion turn = body.getOrientation();
        return {{to_tarn(body.getCenterOfMassPosition(), origin), {turn.x(), turn.y(), turn.z(), turn.w()}},
                to_tarn(body.getLinearVelocity()),
                to_tarn(body.getAngularVelocity())};
    }

    std::string name;
    tarn::Solid solid;
    tarn::Floater floater;
    btConvexHullShape shape;
    btRigidBody body;
};

tarn::SurfaceSample water_at(const tarn::World& world, tarn::DVec3 point) {
    tarn::SurfaceSample water;
    must(tarn::sample_still_water(world.snapshot(), {&point, 1}, {&water, 1}));
    return water;
}

void simulate(const char* path, tarn::Xz start, double seconds) {
    tarn::World world = must(tarn::World::open_file(path));
    must(world.load_around({&start, 1}, 32));
    const tarn::SurfaceSample launch = water_at(world, {start.x, tarn::topmost, start.z});
    if (!launch.wet()) {
        throw std::runtime_error("there is no water at the start; choose a place on a river");
    }
    const tarn::DVec3 origin{start.x, launch.level_m, start.z};

    // In a line along the current, the boat first.
    std::deque<Drifter> drifters;
    const btTransform downstream(btQuaternion({0, 1, 0}, std::atan2(-launch.flow_mps.z, launch.flow_mps.x)));
    drifters.emplace_back("boat", boat_solid(), 150, downstream);
    for (int log = 1; log <= 3; ++log) {
        const btTransform behind(btQuaternion::getIdentity(), to_bullet({-1 - 3.0 * log, 0.3, 0}));
        drifters.emplace_back("log " + std::to_string(log), log_solid(), 110, downstream * behind);
    }
    Ground ground(world, origin);
    btRigidBody ground_body(0, nullptr, &ground);

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld physics(&dispatcher, &broadphase, &solver, &configuration);
    physics.setGravity({0, -9.81F, 0});
    physics.addRigidBody(&ground_body);
    for (Drifter& drifter : drifters) {
        physics.addRigidBody(&drifter.body);
    }

    std::puts("time_s,name,x,y,z,speed_mps,flow_mps,body");
    std::vector<tarn::Interest> interests;
    for (int step = 0; step <= seconds * steps_a_second; ++step) {
        interests.clear();
        for (const Drifter& drifter : drifters) {
            const tarn::DVec3 place = drifter.motion(origin).pose.position;
            interests.push_back({{place.x, place.z}, 32});
        }
        must(world.stream({.interests = interests})); // a server that must never wait does this in a task
        const tarn::Hull hull{drifters.front().solid, drifters.front().motion(origin).pose};
        must(world.set_hulls({&hull, 1}));
        const tarn::Snapshot snapshot = world.snapshot();
        for (Drifter& drifter : drifters) {
            const tarn::BodyMotion motion = drifter.motion(origin);
            const tarn::WaterForces forces =
                must(drifter.floater.forces(snapshot, step * step_s, step_s, motion));
            drifter.body.applyCentralForce(to_bullet(forces.force_n));
            drifter.body.applyTorque(to_bullet(forces.torque_nm));
            if (step % steps_a_second == 0) {
                const tarn::DVec3 place = motion.pose.position;
                const tarn::SurfaceSample water = water_at(world, place);
                std::printf("%d,%s,%.2f,%.2f,%.2f,%.2f,%.2f,%s\n", step / steps_a_second,
                            drifter.name.c_str(), place.x, place.y, place.z,
                            std::hypot(motion.velocity_mps.x, motion.velocity_mps.z),
                            std::hypot(water.flow_mps.x, water.flow_mps.z),
                            water.wet() ? tarn::csv_text(world.info().bodies[water.body].name).c_str() : "");
            }
        }
        physics.stepSimulation(static_cast<btScalar>(step_s), 0);
    }
}

double number(const char* text) {
    char* end = nullptr;
    const double value = std::strtod(text, &end);
    if (end == text || *end != '\0' || !(std::abs(value) < 1e7)) {
        throw std::runtime_error(std::string(text) + " is not a number below 1e7");
    }
    return value;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 5) {
        std::fputs("usage: boat_server WORLD X Z SECONDS\n", stderr);
        return 2;
    }
    try {
        simulate(arguments[1], {number(arguments[2]), number(arguments[3])}, number(arguments[4]));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "boat_server: %s\n", error.what());
        return 1;
    }
}
