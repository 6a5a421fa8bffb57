#include <tarn/query.hpp>

#include "core/try.hpp"
#include "world/query_checks.hpp"
#include "world/wave_kernel.hpp"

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

/// Of distance along a ray, or of height.
struct Range {
    double low = 0;
    double high = 0;
};

/// Walks a ray tile by tile, and samples the surface only where the ray is within a wave's reach of it.
class Caster {
public:
    Caster(const WorldState& world, const WaveMoment& moment, const Ray& ray, WaveBatch& batch)
        : world_(world), moment_(moment), batch_(batch), origin_(to_glm(ray.origin)),
          direction_(glm::normalize(to_glm(ray.direction))) {}

    [[nodiscard]] glm::dvec3 at(double distance) const { return origin_ + direction_ * distance; }

    std::optional<double> first_crossing(double reach_m, Range world_levels) {
        if (!std::isfinite(glm::dot(origin_, direction_))) {
            return std::nullopt;
        }
        const Range whole = within({0, std::min(reach_m, longest_reach_m)}, world_levels);
        for (double distance = whole.low; distance < whole.high;) {
            const double inside = distance + 1e-4;
            const double exit = std::min(std::max(exit_of_tile(inside), inside), whole.high);
            const Range near = within({distance, exit}, levels_at(inside));
            for (double from = near.low; from < near.high;) {
                const double step = std::max(shortest_step_m, step_per_metre * from);
                const double to = std::min(from + step * (samples_a_stride - 1), near.high);
                if (const auto found = crossing_in({from, to}, 2)) {
                    return found;
                }
                from = to;
            }
            distance = exit;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] glm::dvec2 place_at(double distance) const { return {at(distance).x, at(distance).z}; }

    [[nodiscard]] Range levels_at(double distance) const {
        if (const Tile* tile = locate(world_, place_at(distance)).tile) {
            return {tile->lowest_level_m, tile->highest_level_m};
        }
        const auto& sea = world_.resident->open_sea;
        return sea ? Range{sea->level_m, sea->level_m} : Range{infinity, -infinity};
    }

    /// The part of `distances` in which the ray could meet water whose still level is in `levels`.
    [[nodiscard]] Range within(Range distances, Range levels) const {
        const double below = levels.low - moment_.table.bound_m - 1e-3 - origin_.y;
        const double above = levels.high + moment_.table.bound_m + 1e-3 - origin_.y;
        if (levels.low > levels.high) {
            return {};
        }
        if (direction_.y == 0) {
            return below <= 0 && above >= 0 ? distances : Range{};
        }
        const double a = below / direction_.y;
        const double b = above / direction_.y;
        return {std::max(distances.low, std::min(a, b)), std::min(distances.high, std::max(a, b))};
    }

    [[nodiscard]] double exit_of_tile(double distance) const {
        const Resident& resident = *world_.resident;
        const glm::dvec2 tiles = resident.cells_of(place_at(distance)) / double{tile_cells};
        const glm::dvec2 heading(direction_.x, direction_.z);
        double least = infinity;
        for (int axis = 0; axis < 2; ++axis) {
            if (heading[axis] != 0) {
                const double edge = std::floor(tiles[axis]) + (heading[axis] > 0 ? 1 : 0);
                least = std::min(least, (edge - tiles[axis]) / heading[axis]);
            }
        }
        return distance + least * tile_cells * resident.index.info.cell_m;
    }

    std::optional<double> crossing_in(Range range, int refinements) {
        const double step = (range.high - range.low) / (samples_a_stride - 1);
        std::array<double, samples_a_stride> clearance{};
        std::array<bool, samples_a_stride> wet{};
        batch_.count = 0;
        for (std::size_t sample = 0; sample < samples_a_stride; ++sample) {
            const glm::dvec3 point = at(range.low + step * static_cast<double>(sample));
            const FieldSample field = sample_field(world_, {point.x, point.z});
            clearance[sample] = point.y - field.texel.level_m;
            wet[sample] = field.wet();
            batch_.add(moment_, {point.x, point.z}, field);
        }
        if (std::ranges::count(wet, true) == 0) {
            return std::nullopt;
        }
        solve_waves(moment_, batch_);
        for (std::size_t sample = 0; sample < samples_a_stride; ++sample) {
            clearance[sample] -= batch_.height_m[sample];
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
    glm::dvec3 origin_;
    glm::dvec3 direction_;
};

} // namespace

Result<void> cast_rays(const Snapshot& world, double time_s, std::span<const Ray> rays,
                       std::span<RayHit> out) {
    TARN_TRY(check_query(rays.size(), out.size(), time_s));
    const WaveMoment moment = wave_moment(world.state(), time_s);
    Range levels{infinity, -infinity};
    for (const Body& body : world.info().bodies) {
        levels = {std::min(levels.low, body.lowest_level_m), std::max(levels.high, body.highest_level_m)};
    }
    WaveBatch batch;
    for (std::size_t at = 0; at < rays.size(); ++at) {
        Caster caster(world.state(), moment, rays[at], batch);
        RayHit& hit = out[at] = {};
        if (const auto distance =
                rays[at].reach_m > 0 ? caster.first_crossing(rays[at].reach_m, levels) : std::nullopt) {
            hit = {true, *distance, to_api(caster.at(*distance))};
            TARN_TRY(sample_surface(world, time_s, {&hit.position, 1}, {&hit.water, 1}));
        }
    }
    return {};
}

} // namespace tarn
