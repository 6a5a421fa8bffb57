#include <tarn/query.hpp>

#include "core/try.hpp"
#include "world/changes/pools.hpp"
#include "world/queries/cursor.hpp"
#include "world/queries/query_checks.hpp"
#include "world/waves/wave_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tarn {
namespace {

constexpr double longest_reach_m = 1e6;
constexpr double shortest_step_m = 0.06; // a sixth of the shortest wave
constexpr double step_per_metre = 0.002; // of distance: far steps stay about a pixel long
constexpr std::size_t samples_a_stride = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Walks a ray tile by tile, and samples the surface only where the ray is within a wave's reach of it.
class Caster {
public:
    Caster(const WorldState& world, const WaveMoment& moment, glm::dvec3 origin, glm::dvec3 direction,
           WaveBatch& batch)
        : world_(world), moment_(moment), batch_(batch), cursor_(world), origin_(origin),
          direction_(direction) {}

    [[nodiscard]] glm::dvec3 at(double distance) const { return origin_ + direction_ * distance; }

    std::optional<double> cross_tiles(double reach_m) {
        const Resident& resident = *world_.resident;
        const Range whole = within(
            {0, reach_m}, resident.levels.with(world_.live.water ? world_.live.water->levels : Range{}));
        if (whole.empty()) {
            return std::nullopt;
        }
        const glm::dvec3 start = at(whole.low);
        const glm::dvec2 tiles = resident.cells_of({start.x, start.z}) / double{tile_cells};
        const glm::dvec2 rate =
            glm::dvec2(direction_.x, direction_.z) * resident.cells_per_m / double{tile_cells};
        glm::dvec2 square = glm::floor(tiles);
        for (double distance = whole.low; distance < whole.high;) {
            const auto exit_along = [&](int axis) {
                const double edge = square[axis] + (rate[axis] > 0 ? 1 : 0);
                return rate[axis] == 0 ? infinity : whole.low + (edge - tiles[axis]) / rate[axis];
            };
            const int axis = exit_along(0) < exit_along(1) ? 0 : 1;
            const double exit = std::clamp(exit_along(axis), distance, whole.high);
            if (const auto found = march(within({distance, exit}, levels_in(square)))) {
                return found;
            }
            square[axis] += rate[axis] > 0 ? 1 : -1;
            distance = exit;
        }
        return std::nullopt;
    }

    std::optional<double> cross_pool(const Pool& pool, double reach_m) {
        const double bound_m = moment_.bank.table().bound_m + 1e-3;
        Range near = between({0, reach_m}, 1, {pool.low.y - bound_m, pool.high.y + bound_m});
        near = between(between(near, 0, {pool.low.x, pool.high.x}), 2, {pool.low.z, pool.high.z});
        pool_ = &pool;
        return march(near);
    }

private:
    [[nodiscard]] Range levels_in(glm::dvec2 place) const {
        const glm::ivec2 whole(glm::clamp(place, -1e8, 1e8));
        const TileSquare square = square_at(world_, {whole.x, whole.y});
        if (square.tile != nullptr) {
            return {square.tile->lowest_level_m, square.tile->highest_level_m};
        }
        if (square.sector != nullptr) {
            return square.sector->overview.levels(square.number);
        }
        const auto& sea = world_.resident->open_sea;
        return sea ? Range{sea->level_m, sea->level_m} : Range{};
    }

    /// The part of `distances` in which one coordinate of the ray lies in `bounds`.
    [[nodiscard]] Range between(Range distances, int axis, Range bounds) const {
        const double below = bounds.low - origin_[axis];
        const double above = bounds.high - origin_[axis];
        if (direction_[axis] == 0) {
            return below <= 0 && above >= 0 ? distances : Range{};
        }
        const double a = below / direction_[axis];
        const double b = above / direction_[axis];
        return {std::max(distances.low, std::min(a, b)), std::min(distances.high, std::max(a, b))};
    }

    /// The part of `distances` in which the ray could meet water that was baked at `levels`.
    [[nodiscard]] Range within(Range distances, Range levels) const {
        const Range rises = world_.levels ? world_.levels->rises_m : Range{0, 0};
        const double bound_m = moment_.bank.table().bound_m + 1e-3;
        return levels.empty()
                   ? levels
                   : between(distances, 1,
                             {levels.low + rises.low - bound_m, levels.high + rises.high + bound_m});
    }

    FieldSample field_at(glm::dvec2 place) {
        if (pool_ != nullptr) {
            return {pool_->texel(pool_->at(place))};
        }
        cursor_.seek(place);
        return cursor_.field();
    }

    std::optional<double> march(Range near) {
        for (double from = near.low; from < near.high;) {
            const double step = std::max(shortest_step_m, step_per_metre * from);
            const double to = std::min(from + step * (samples_a_stride - 1), near.high);
            if (const auto found = crossing_in({from, to}, 2)) {
                return found;
            }
            from = to;
        }
        return std::nullopt;
    }

    std::optional<double> crossing_in(Range range, int refinements) {
        const double step = (range.high - range.low) / (samples_a_stride - 1);
        std::array<double, samples_a_stride> clearance{};
        std::array<bool, samples_a_stride> wet{};
        batch_.count = 0;
        for (std::size_t sample = 0; sample < samples_a_stride; ++sample) {
            const glm::dvec3 point = at(range.low + step * static_cast<double>(sample));
            const FieldSample field = field_at({point.x, point.z});
            clearance[sample] = point.y - field.texel.level_m;
            wet[sample] = field.wet() || (pool_ == nullptr && is_awash(world_, field.texel));
            WaveSpot spot = wet[sample] ? wave_spot(world_, field, {point.x, point.z}) : WaveSpot{};
            if (wet[sample] && pool_ == nullptr && world_.has_rapids()) {
                spot.rapids = rapids_at(cursor_, spot, moment_.time_s);
            }
            batch_.add({point.x, point.z}, spot, moment_.time_s);
        }
        if (std::ranges::count(wet, true) == 0) {
            return std::nullopt;
        }
        solve_waves(moment_, batch_);
        for (std::size_t sample = 0; sample < samples_a_stride; ++sample) {
            clearance[sample] -= batch_.height_m[sample];
            wet[sample] = wet[sample] && batch_.depth_m[sample] + batch_.height_m[sample] > 0;
        }
        for (std::size_t before = 0, after = 1; after < samples_a_stride; ++before, ++after) {
            if ((clearance[before] > 0) == (clearance[after] > 0) || !(wet[before] || wet[after])) {
                continue;
            }
            const double from = range.low + step * static_cast<double>(before);
            if (refinements > 0) {
                if (const auto found = crossing_in({from, from + step}, refinements - 1)) {
                    return found;
                }
            } else if (wet[before] && wet[after]) {
                return from + step * clearance[before] / (clearance[before] - clearance[after]);
            }
        }
        return std::nullopt;
    }

    const WorldState& world_;
    const WaveMoment& moment_;
    WaveBatch& batch_;
    FieldCursor cursor_;
    const Pool* pool_ = nullptr; // that is being crossed; none for the tiles
    glm::dvec3 origin_;
    glm::dvec3 direction_;
};

/// A hit on lying water is left without its `water`.
RayHit cast(const WorldState& world, const WaveMoment& moment, const Ray& ray, WaveBatch& batch) {
    const glm::dvec3 origin = to_glm(ray.origin);
    const glm::dvec3 sizes = glm::abs(to_glm(ray.direction));
    const glm::dvec3 direction =
        glm::normalize(to_glm(ray.direction) / std::max({sizes.x, sizes.y, sizes.z}));
    if (!(ray.reach_m > 0 && glm::all(glm::lessThan(glm::abs(origin), glm::dvec3(world_reach_m))) &&
          std::isfinite(glm::length(direction)))) {
        return {};
    }
    Caster caster(world, moment, origin, direction, batch);
    const Resident& resident = *world.resident;
    const double ray_reach_m = std::min(ray.reach_m, longest_reach_m);
    const RayHit on_sheet = resident.falls.cast(resident.index.info, origin, direction, ray_reach_m);
    const double reach_m = on_sheet.hit ? on_sheet.distance_m : ray_reach_m;
    std::optional<double> nearest = caster.cross_tiles(reach_m);
    if (world.pools) {
        for (const auto& pool : world.pools->pools()) {
            if (const auto found = caster.cross_pool(*pool, nearest.value_or(reach_m))) {
                nearest = found;
            }
        }
    }
    return nearest ? RayHit{true, *nearest, to_api(caster.at(*nearest))} : on_sheet;
}

} // namespace

Result<void> cast_rays(const Snapshot& world, double time_s, std::span<const Ray> rays,
                       std::span<RayHit> out) {
    TARN_TRY(check_query(rays.size(), out.size(), time_s));
    const WaveMoment moment = wave_moment(world.state(), time_s, WaveAnswer::height);
    WaveBatch batch;
    for (std::size_t at = 0; at < rays.size(); ++at) {
        if (RayHit& hit = out[at] = cast(world.state(), moment, rays[at], batch);
            hit.hit && !hit.water.wet()) {
            TARN_TRY(sample_surface(world, time_s, {&hit.position, 1}, {&hit.water, 1}));
        }
    }
    return {};
}

} // namespace tarn
