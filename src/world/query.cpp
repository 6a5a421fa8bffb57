#include <tarn/query.hpp>

#include "core/try.hpp"
#include "world/query_checks.hpp"
#include "world/wave_kernel.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// The slope of the still level, which only a river has.
glm::vec2 level_slope(const WorldState& world, glm::dvec2 place) {
    const TilePoint point = locate(world, place);
    const glm::ivec2 cell = glm::min(glm::ivec2(point.cells), tile_cells - 1);
    const auto level = [&](int column, int row) {
        return point.tile->at(cell.x + column, cell.y + row).level_m;
    };
    const glm::vec2 rise(level(1, 0) - level(0, 0) + (level(1, 1) - level(0, 1)),
                         level(0, 1) - level(0, 0) + (level(1, 1) - level(1, 0)));
    return rise / (2 * point.texel_m);
}

Vec3 normal_of(glm::vec2 slope) {
    return to_api(glm::normalize(glm::vec3(-slope.x, 1, -slope.y)));
}

FieldSample field_under(const WorldState& world, DVec3 point) {
    return std::isnan(point.y) ? FieldSample{} : sample_field(world, {point.x, point.z});
}

SurfaceSample still_sample(const WorldState& world, DVec3 point, const FieldSample& field) {
    if (!field.wet()) {
        return {.status = field.awaits_tile ? SampleStatus::not_loaded : SampleStatus::dry};
    }
    const Texel& texel = field.texel;
    const Body& body = world.resident->index.info.bodies[texel.body];
    return {.status = field.awaits_tile ? SampleStatus::wet_from_overview : SampleStatus::wet,
            .water = body.water,
            .body = texel.body,
            .level_m = texel.level_m,
            .surface_m = texel.level_m,
            .depth_m = field.depth_m(),
            .shore_m = texel.shore_m,
            .flow_mps = {texel.flow_x_mps, 0, texel.flow_z_mps},
            .normal = body.kind == BodyKind::river ? normal_of(level_slope(world, {point.x, point.z}))
                                                   : Vec3{0, 1, 0}};
}

} // namespace

Result<void> sample_still_water(const Snapshot& world, std::span<const DVec3> points,
                                std::span<SurfaceSample> out) {
    TARN_TRY(check_query(points.size(), out.size()));
    for (std::size_t at = 0; at < points.size(); ++at) {
        out[at] = still_sample(world.state(), points[at], field_under(world.state(), points[at]));
    }
    return {};
}

Result<void> sample_surface(const Snapshot& world, double time_s, std::span<const DVec3> points,
                            std::span<SurfaceSample> out) {
    TARN_TRY(check_query(points.size(), out.size(), time_s));
    const WorldState& state = world.state();
    const WaveMoment moment = wave_moment(state, time_s);
    WaveBatch batch;
    std::array<SurfaceSample*, WaveBatch::capacity> waiting{};
    for (std::size_t at = 0; at < points.size(); ++at) {
        const FieldSample field = field_under(state, points[at]);
        out[at] = still_sample(state, points[at], field);
        if (field.wet()) {
            waiting[batch.count] = &out[at];
            batch.add(moment, {points[at].x, points[at].z}, field);
        }
        if (batch.count == WaveBatch::capacity || at + 1 == points.size()) {
            solve_waves(moment, batch);
            for (std::size_t lane = 0; lane < batch.count; ++lane) {
                SurfaceSample& sample = *waiting[lane];
                const glm::vec2 still_slope = glm::vec2(sample.normal.x, sample.normal.z) / -sample.normal.y;
                sample.surface_m += batch.height_m[lane];
                sample.normal = normal_of(still_slope + glm::vec2(batch.slope_x[lane], batch.slope_z[lane]));
            }
            batch.count = 0;
        }
    }
    return {};
}

Result<void> sample_ground(const Snapshot& world, std::span<const Xz> points, std::span<GroundSample> out) {
    TARN_TRY(check_query(points.size(), out.size()));
    for (std::size_t at = 0; at < points.size(); ++at) {
        const FieldSample field = sample_field(world.state(), to_glm(points[at]));
        out[at] = {field.texel.bed_m, field.ground_weight, field.texel.level_m, field.texel.shore_m,
                   field.texel.bed};
    }
    return {};
}

bool near_shore(const Snapshot& world, Xz lowest, Xz highest) {
    const Resident& resident = *world.state().resident;
    const glm::dvec2 first = resident.cells_of(to_glm(lowest)) / double{tile_cells};
    const glm::dvec2 last = resident.cells_of(to_glm(highest)) / double{tile_cells};
    const auto meets = [&](GridPlace place, int size) {
        const glm::dvec2 corner = glm::dvec2(place.column, place.row) * static_cast<double>(size);
        return corner.x <= last.x && corner.y <= last.y && corner.x + size >= first.x &&
               corner.y + size >= first.y;
    };
    return std::ranges::any_of(resident.sectors, [&](const Sector& sector) {
        return meets(sector.place, sector_tiles) && std::ranges::any_of(sector.tiles, [&](std::int32_t tile) {
                   return tile != absent && meets(resident.index.tiles[tile].place, 1);
               });
    });
}

} // namespace tarn
