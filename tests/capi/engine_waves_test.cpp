// The wave function's files for other engines, run on a device.
#include "core/noise.hpp"
#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "host/context.hpp"
#include "support/support.hpp"
#include "world/worlds.hpp"

#include <tarn/wave_inputs.hpp>

#include <cstring>
#include <godot_probe.h>
#include <hlsl_probe.h>

namespace tarn::test {
namespace {

struct Probe {
    WaveSite site, east, south;
    glm::vec4 place, above, velocity, displaced;
    std::array<glm::vec4, 2> layers;
};

class EngineWaves : public testing::TestWithParam<std::string> {
protected:
    static constexpr double step_m = 1.0 / 16; // to a probe's other sites

    /// Places in a square about `origin`, each more than a step from the next cell.
    static std::vector<DVec3> around(Xz origin, double side_m) {
        std::vector<DVec3> points;
        points.reserve(500);
        for (std::int64_t at = 0; at < 500; ++at) {
            const glm::dvec2 place =
                to_glm(origin) + side_m * (glm::dvec2(hash_unit(1, at), hash_unit(2, at)) - 0.5);
            const glm::dvec2 in_cell = glm::floor(place) + (1 - 2 * step_m) * glm::fract(place);
            points.push_back({in_cell.x, topmost, in_cell.y});
        }
        return points;
    }

    std::vector<Probe> run(const World& world, double time_s, Xz origin, std::span<const DVec3> points,
                           float spacing_m = 0) {
        const gpu::Device& device = context_->device();
        std::vector<WaveSite> sites(points.size());
        must(sample_wave_sites(world.snapshot(), time_s, points, sites));
        std::vector<Probe> probes;
        probes.reserve(points.size());
        for (std::size_t at = 0; at < points.size(); ++at) {
            const auto [x, y, z] = points[at];
            std::array<WaveSite, 2> beside;
            must(sample_wave_sites(world.snapshot(), time_s,
                                   std::array<DVec3, 2>{{{x + step_m, y, z}, {x, y, z + step_m}}}, beside));
            probes.push_back(
                {sites[at], beside[0], beside[1], {x - origin.x, z - origin.z, spacing_m, step_m}});
        }
        const WaveConstants constants = must(wave_constants(world.snapshot(), time_s, origin));
        const auto sets = must(gpu::DescriptorSets::create(device, layout_, 1));
        const auto bind = [&](std::uint32_t binding, const void* bytes, std::size_t size,
                              VkBufferUsageFlags usage) {
            gpu::Buffer buffer = must(gpu::Buffer::create(device, size, usage, gpu::Memory::host));
            std::memcpy(buffer.bytes(), bytes, size);
            gpu::write_buffer(device, layout_, sets.sets[0], binding, buffer.handle);
            return buffer;
        };
        const gpu::Buffer table = bind(0, &constants, sizeof constants, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        gpu::Buffer list =
            bind(1, probes.data(), probes.size() * sizeof(Probe), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
        must(context_->submit([&](VkCommandBuffer commands) -> Result<void> {
            gpu::use(device, commands, list, gpu::Use::storage_write);
            device.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
            device.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.pipeline, 0, 1,
                                           sets.sets.data(), 0, nullptr);
            device.vkCmdDispatch(commands, static_cast<std::uint32_t>(probes.size()), 1, 1);
            gpu::use(device, commands, list, gpu::Use::host_read);
            return {};
        }));
        std::memcpy(static_cast<void*>(probes.data()), list.bytes(), probes.size() * sizeof(Probe));
        return probes;
    }

    /// The queries' floats are up to 2 km from their origin, where one step is 0.12 mm; that sets the
    /// tolerances.
    void expect_the_queries(World& world, double time_s, Xz origin, double side_m, double least_wave_m) {
        for (std::uint16_t index = 0; index < world.snapshot().waters().size(); ++index) {
            WaterType water = world.snapshot().waters()[index];
            water.look.drift = 0; // which moves no vertex
            must(world.change_water(index, water));
        }
        const std::vector<DVec3> points = around(origin, side_m);
        const std::vector<Probe> probes = run(world, time_s, origin, points);
        std::vector<MotionSample> answers(points.size());
        must(sample_motion(world.snapshot(), time_s, points, answers));
        double highest_m = 0;
        glm::dvec3 worst{};
        for (std::size_t at = 0; at < points.size(); ++at) {
            const SurfaceSample& water = answers[at].surface;
            if (const WaveSite& site = probes[at].site; site.depth_m < 0 && !water.wet()) {
                ASSERT_LT(probes[at].above.w, site.level_m - site.depth_m + 0.001); // swash, under the sand
                continue;
            }
            const glm::dvec3 errors(
                std::abs(probes[at].above.w - water.surface_m),
                glm::distance(glm::vec3(probes[at].above), to_glm(water.normal)),
                glm::distance(glm::vec3(probes[at].velocity), to_glm(answers[at].velocity_mps)));
            ASSERT_NEAR(probes[at].velocity.w, probes[at].above.w, 0.05); // from one site, and from three
            ASSERT_TRUE(std::isfinite(errors.x + errors.y + errors.z));
            // So near the shore, the other sites may be dry, and tell nothing.
            worst =
                glm::max(worst, water.wet() && water.shore_m < step_m ? glm::dvec3(errors.x, 0, 0) : errors);
            highest_m = std::max(highest_m, water.surface_m - water.level_m);
        }
        EXPECT_GT(highest_m, least_wave_m);
        EXPECT_LT(worst.x, 0.0002);
        EXPECT_LT(worst.y, 0.003);
        EXPECT_LT(worst.z, 0.002);
    }

private:
    static constexpr std::array bindings{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    std::unique_ptr<host::Context> context_ = must(host::Context::create({.validate = true}));
    gpu::Layout layout_ = must(gpu::Layout::create(context_->device(), bindings));
    gpu::Pipeline pipeline_ =
        must(gpu::create_compute(context_->device(), layout_,
                                 GetParam() == "Hlsl" ? gpu::Spirv(hlsl_probe) : gpu::Spirv(godot_probe)));
};

World loaded_world(Bytes bytes) {
    World world = must(World::open_bytes(std::move(bytes)));
    must(world.load_all());
    return world;
}

INSTANTIATE_TEST_SUITE_P(, EngineWaves, testing::Values("Hlsl", "Godot"),
                         [](const auto& test) { return test.param; });

TEST_P(EngineWaves, GivesWhatTheQueriesGive) {
    World sea = loaded_world(isles::file(1024, 12));
    expect_the_queries(sea, 30 * 86'400.0, {-100'000, 7}, 100, 0.5);
    expect_the_queries(sea, 12.5, {990, 505}, 60, 0.3); // surf, and dry land
    must(sea.change_swell(0, {1, 11, 10}));
    must(sea.change_swell(1, {0.6, 7, 300}));
    expect_the_queries(sea, 31, {990, 480}, 100, 0.3);
    must(sea.change_wind(5, 30, 10));
    must(sea.advance(4));
    expect_the_queries(sea, 4, {-500, 0}, 100, 0.1);

    World stream = loaded_world(brook::file());
    WaterType hurried = water_named("hurried", 2);
    hurried.look.speed = 1.5;
    must(stream.change_water(1, hurried));
    expect_the_queries(stream, 77, {110, 32}, 50, 0.02); // a river, a flume and a lake
}

TEST_P(EngineWaves, StandAndHeaveInRapids) {
    const World stream = loaded_world(brook::file_with_rapids());
    for (const Xz origin : {Xz{30, 32}, Xz{71, 32}}) {
        const std::vector<DVec3> points = around(origin, 6);
        std::vector<MotionSample> answers(points.size());
        must(sample_motion(stream.snapshot(), 777.7, points, answers));
        double highest_m = 0;
        double lift_error_mps = 0;
        for (std::size_t at = 0; const Probe& probe : run(stream, 777.7, origin, points)) {
            const MotionSample& water = answers[at++];
            ASSERT_NEAR(probe.above.w, water.surface.surface_m, 0.001);
            lift_error_mps +=
                std::abs(probe.velocity.y - water.velocity_mps.y) / static_cast<double>(points.size());
            highest_m = std::max(highest_m, water.surface.surface_m - water.surface.level_m);
        }
        EXPECT_GT(highest_m, 0.05) << "nothing stands or heaves here";
        EXPECT_LT(lift_error_mps, 0.02);
    }
}

TEST_P(EngineWaves, PutsVerticesOnTheQueriedSurface) {
    const World sea = loaded_world(isles::file(1024, 12));
    const Xz origin{-5000, -3000};
    const std::vector<DVec3> rest = around(origin, 100);
    const std::vector<Probe> probes = run(sea, 600, origin, rest);
    double furthest_m = 0;
    for (const Probe& probe : probes) {
        const DVec3 point{origin.x + probe.displaced.x, 0, origin.z + probe.displaced.z};
        SurfaceSample water;
        must(sample_surface(sea.snapshot(), 600, {&point, 1}, {&water, 1}));
        ASSERT_NEAR(probe.displaced.y, water.surface_m, 0.01);
        ASSERT_EQ(probe.displaced.w, 0);
        furthest_m = std::max<double>(furthest_m, std::abs(probe.displaced.x - probe.place.x));
    }
    EXPECT_GT(furthest_m, 0.3);
    for (const Probe& probe : run(sea, 600, origin, rest, 1000)) { // samples too far apart for any wave
        ASSERT_NEAR(probe.displaced.y, 0, 0.005);
        ASSERT_GT(probe.displaced.w, 0.005);
    }
}

TEST_P(EngineWaves, LeavesVerticesOnDryLandWhereTheyAre) {
    const World sea = loaded_world(isles::file(1024, 12));
    const Xz origin{990, 505};
    int dry = 0;
    for (const Probe& probe : run(sea, 12.5, origin, around(origin, 300))) {
        if (probe.site.depth_m == 0) {
            ++dry;
            ASSERT_EQ(glm::vec3(probe.displaced),
                      glm::vec3(probe.place.x, probe.site.level_m, probe.place.y));
        }
    }
    EXPECT_GT(dry, 10);
}

TEST_P(EngineWaves, CarriesATextureAtTheCurrentsSpeed) {
    const World stream = loaded_world(brook::file());
    const Xz origin{30, 32};
    const std::vector<DVec3> points = around(origin, 10);
    const std::vector<Probe> first = run(stream, 5, origin, points);
    const std::vector<Probe> later = run(stream, 5.05, origin, points);
    for (std::size_t at = 0; at < points.size(); ++at) {
        ASSERT_NEAR(first[at].layers[0].z + first[at].layers[1].z, 1, 1e-5);
        for (const int layer : {0, 1}) {
            if (first[at].layers[layer].z > 0.1) { // it does not jump back in between
                ASSERT_NEAR((first[at].layers[layer].x - later[at].layers[layer].x) / 0.05, brook::speed_mps,
                            1e-3);
            }
        }
    }
}

} // namespace
} // namespace tarn::test
