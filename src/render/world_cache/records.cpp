#include "render/world_cache/records.hpp"

#include "world/falls/sheet.hpp"
#include "world/waves/wave_bank.hpp"
#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <tarn/floating.hpp>

namespace tarn::render {
namespace {

/// What is further out is past every camera, and past an int.
ivec4 whole_metres(glm::dvec3 place) {
    constexpr double furthest_m = 1e9;
    return {glm::clamp(glm::floor(place), -furthest_m, furthest_m), 0};
}

} // namespace

WaterOptics optics_of(const WaterType& type, std::uint32_t texture_slot) {
    WaterOptics optics{{to_glm(type.absorption_per_m), texture_slot},
                       {to_glm(type.scattering_per_m), type.backscatter_share}};
    WaterLook look = type.look;
    look.speed = static_cast<float>(stepped_speed(look.speed));
#define TARN_LOOK_VALUE(name, initial, lowest, highest, meaning) look.name,
    for (int at = 0; const float value : {TARN_LOOK_MEMBERS(TARN_LOOK_VALUE)}) {
        optics.look[at / 4][at % 4] = value;
        ++at;
    }
#undef TARN_LOOK_VALUE
    return optics;
}

std::vector<FallRecord> falls_of(const WorldInfo& info) {
    constexpr uint fall_seeds = 251;
    std::vector<FallRecord> records;
    for (const Fall& fall : info.falls) {
        if (const std::optional<falling::Sheet> sheet = falling::sheet_of(fall, info.cell_m)) {
            ivec4 whole = whole_metres(to_glm(fall.lip));
            // From its place, so that a fall keeps its pattern when another is added.
            const uint seed =
                (7U * static_cast<uint>(whole.x) + 13U * static_cast<uint>(whole.z)) % fall_seeds;
            const vec4 lip(to_glm(fall.lip) - glm::dvec3(whole), seed);
            whole.w = info.bodies[fall.body].water;
            records.push_back({whole,
                               lip,
                               {fall.heading.x, fall.heading.y, sheet->speed_mps, sheet->apron_m},
                               {sheet->depth_m, sheet->half_width_m, sheet->drop_m, 0}});
        }
    }
    return records;
}

void write_hulls(const Snapshot& world, HullRecords& records) {
    records.vertices.clear();
    records.places.clear();
    for (const Hull& hull : hulls_of(world)) {
        const auto [x, y, z, w] = hull.pose.rotation;
        const glm::mat3 turn(glm::mat3_cast(glm::dquat(w, x, y, z)));
        const ivec4 whole = whole_metres(to_glm(hull.pose.position));
        const glm::vec3 rest = to_glm(hull.pose.position) - glm::dvec3(whole);
        for (const Vec3 vertex : hull.solid.triangles()) {
            records.vertices.emplace_back(rest + turn * to_glm(vertex), records.places.size());
        }
        records.places.push_back(whole);
    }
}

} // namespace tarn::render
