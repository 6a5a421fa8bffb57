// A bake's result, pinned. After a deliberate change, copy the new hashes here and give the reason in the
// commit.
#include "bake/baked.hpp"
#include "core/noise.hpp"

#include <bit>

namespace tarn::test {
namespace {

constexpr Xz size_m{320, 128};

/// A river goes over a fall into a lake, whose outlet is solved on its way to the sea.
Scene from_fall_to_sea() {
    Scene scene = scene_on(size_m, [](double x, double z) {
        return 9 - 0.008 * x + 0.03 * std::abs(z - 64) - std::clamp(x - 50, 0.0, 6.0) -
               0.1 * std::max(x - 250, 0.0) + 0.2 * value_noise(1, glm::dvec2(x, z) / 25.0);
    });
    scene.ocean = Ocean{};
    scene.lakes = {{.name = "lake", .shore = {{110, 64}, {140, 40}, {170, 64}, {140, 90}}}};
    scene.rivers = {{"upper", {{6, 60}, {52, 66}, {118, 64}}, {7}},
                    {"lower", {{164, 64}, {215, 68}, {272, 62}}, {9}}};
    scene.rivers[1].flow = FlowModel::hydraulic;
    scene.dressing.built_in_rules = true;
    scene.dressing.props = {{.place = {200, 67}, .size_m = 2.5}};
    return scene;
}

struct Hash {
    std::uint64_t value = 0;

    template <class... Numbers>
    void add(Numbers... numbers) {
        ((value = mix_bits(value ^ std::bit_cast<std::uint64_t>(static_cast<double>(numbers)))), ...);
    }
};

/// What the public API tells of a world, however its file is laid out.
std::uint64_t hash_of_content(const Snapshot& world) {
    std::vector<Xz> places;
    std::vector<DVec3> points;
    for (double z = 0.25; z < size_m.z; ++z) {
        for (double x = 0.375; x < size_m.x; ++x) {
            places.push_back({x, z});
            points.push_back({x, topmost, z});
        }
    }
    std::vector<SurfaceSample> waters(points.size());
    std::vector<GroundSample> grounds(places.size());
    must(sample_still_water(world, points, waters));
    must(sample_ground(world, places, grounds));
    Hash hash;
    for (const SurfaceSample& water : waters) {
        hash.add(water.status, water.body, water.level_m, water.depth_m, water.shore_m, water.flow_mps.x,
                 water.flow_mps.z);
    }
    for (const GroundSample& ground : grounds) {
        hash.add(ground.height_m, ground.weight, ground.shore_m, ground.bed);
    }
    for (const Fall& fall : world.info().falls) {
        hash.add(fall.lip.x, fall.lip.y, fall.lip.z, fall.heading.x, fall.heading.y, fall.width_m,
                 fall.drop_m, fall.speed_mps);
    }
    for (const Prop& prop : world.info().props) {
        hash.add(prop.position.x, prop.position.y, prop.position.z, prop.size_m, prop.yaw_deg, prop.kind,
                 prop.variant);
    }
    hash.add(world.info().triangle_count);
    return hash.value;
}

TEST(Pinned, ABakeHasOneHashOnAnyNumberOfWorkers) {
    for (const std::size_t workers : {1, 2, 7}) {
        SCOPED_TRACE(workers);
        std::vector<BakeNote> notes;
        const std::vector<std::byte> file =
            must(bake(from_fall_to_sea(), on_threads(workers), {.notes = &notes}));
        World world = must(World::open_bytes(file));
        must(world.load_all());
        EXPECT_EQ(world.info().bodies.size(), 4U);
        EXPECT_FALSE(world.info().falls.empty());
        EXPECT_GT(world.info().props.size(), 20U);
        EXPECT_TRUE(std::ranges::any_of(notes, [](const BakeNote& note) {
            return note.message.starts_with("hydraulic flow converged");
        }));

        EXPECT_EQ(hash_of_content(world.snapshot()), 4490703527233484370U);

        // This one also changes with the file's format, and may with the release of zstd or meshoptimizer.
        Hash bytes;
        std::ranges::for_each(file, [&](std::byte byte) { bytes.add(byte); });
        EXPECT_EQ(bytes.value, 13212338727222191137U);
    }
}

} // namespace
} // namespace tarn::test
