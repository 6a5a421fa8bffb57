// A game server with no graphics: it streams the water around a boat and three logs as they go down a river,
// and prints where they are each second, as CSV.
//
//   tarn bake scenes/falls.toml -o falls.tarn
//   boat_server falls.tarn 375.3 340 60
#include "drift.hpp"

#include <tarn/csv.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

using drift::must;

void print(const tarn::World& world, int second, const drift::Body& body) {
    const tarn::DVec3 place = body.motion.pose.position;
    const tarn::SurfaceSample water = drift::water_at(world, place);
    std::printf("%d,%s,%.2f,%.2f,%.2f,%.2f,%.2f,%s\n", second, body.name.c_str(), place.x, place.y, place.z,
                std::hypot(body.motion.velocity_mps.x, body.motion.velocity_mps.z),
                std::hypot(water.flow_mps.x, water.flow_mps.z),
                water.wet() ? tarn::csv_text(world.info().bodies[water.body].name).c_str() : "");
}

void simulate(const char* path, tarn::Xz start, double seconds) {
    tarn::World world = must(tarn::World::open_file(path));
    must(world.load_around({&start, 1}, 32));
    drift::Simulation simulation(world, start);
    std::puts("time_s,name,x,y,z,speed_mps,flow_mps,body");
    for (int step = 0; step <= seconds * drift::steps_a_second; ++step) {
        if (step % drift::steps_a_second == 0) {
            for (const drift::Body& body : simulation.bodies()) {
                print(world, step / drift::steps_a_second, body);
            }
        }
        const std::vector<tarn::Interest> interests = simulation.interests();
        must(world.stream({.interests = interests})); // a server that must never wait does this in a task
        simulation.step();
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
