// One-point queries, and a hash of answers.
#pragma once

#include "core/noise.hpp"
#include "support/support.hpp"
#include "world/worlds.hpp"

#include <tarn/query.hpp>

#include <gmock/gmock.h>

namespace tarn::test {

using testing::HasSubstr;

inline World opened(Bytes bytes) {
    return must(World::open_bytes(std::move(bytes)));
}

inline World loaded(Bytes bytes) {
    World world = opened(std::move(bytes));
    must(world.load_all());
    return world;
}

inline SurfaceSample still_at(const World& world, DVec3 point) {
    SurfaceSample sample;
    must(sample_still_water(world.snapshot(), {&point, 1}, {&sample, 1}));
    return sample;
}

inline std::vector<SurfaceSample> surface_at(const World& world, double time_s,
                                             std::span<const DVec3> points) {
    std::vector<SurfaceSample> samples(points.size());
    must(sample_surface(world.snapshot(), time_s, points, samples));
    return samples;
}

inline SurfaceSample surface_at(const World& world, double time_s, DVec3 point) {
    return surface_at(world, time_s, {&point, 1})[0];
}

inline std::vector<DVec3> scattered(std::size_t count, Xz corner, Xz size, double y = 0) {
    std::vector<DVec3> points(count);
    for (std::int64_t at = 0; DVec3 & point : points) {
        point = {corner.x + size.x * hash_unit(1, at), y, corner.z + size.z * hash_unit(2, at)};
        ++at;
    }
    return points;
}

/// Of every bit of every member.
inline std::uint64_t hash_of(std::span<const SurfaceSample> samples) {
    std::uint64_t hash = 0;
    for (const SurfaceSample& s : samples) {
        for (const double value : std::initializer_list<double>{
                 static_cast<double>(s.status), static_cast<double>(s.pool), 1.0 * s.water, 1.0 * s.body,
                 s.level_m, s.surface_m, s.depth_m, s.shore_m, s.flow_mps.x, s.flow_mps.y, s.flow_mps.z,
                 s.normal.x, s.normal.y, s.normal.z}) {
            hash = mix_bits(hash ^ std::bit_cast<std::uint64_t>(value));
        }
    }
    return hash;
}

inline std::array<Xz, 4> rectangle(Xz low, Xz high) {
    return {{low, {high.x, low.z}, high, {low.x, high.z}}};
}

} // namespace tarn::test
