#include <tarn/floating.hpp>

#include "core/try.hpp"
#include "world/changes/pools.hpp"
#include "world/queries/cursor.hpp"
#include "world/queries/motion.hpp"
#include "world/queries/query_checks.hpp"
#include "world/waves/wave_kernel.hpp"

#include <algorithm>
#include <cmath>

// With all that it calls inlined, a loop over points computes only the values that it uses.
#ifdef __GNUC__
#define TARN_FLATTEN [[gnu::flatten]]
#else
#define TARN_FLATTEN
#endif

namespace tarn {
namespace {

Vec3 normal_of(glm::vec2 slope) {
    const float scale = 1 / std::sqrt(1 + slope.x * slope.x + slope.y * slope.y);
    return {(0 - slope.x) * scale, scale, (0 - slope.y) * scale};
}

/// Chooses among the waters at a point, and answers for the still one.
class StillSampler {
public:
    /// With `awash`, ground that swash may cover counts as wet.
    explicit StillSampler(const WorldState& world, bool awash = false)
        : world_(world), awash_(awash), cursor_(world), bodies_(world.resident->index.info.bodies),
          pools_(world.pools.get()) {}

    /// Takes the points in turn.
    void sample(std::span<const DVec3> points, std::size_t at, SurfaceSample& out) {
        const DVec3 point = points[at];
        pool_ = nullptr;
        if (std::isnan(point.y)) {
            out = {};
            return;
        }
        cursor_.seek(points, at);
        sample_tiles(out);
        if (pools_ != nullptr) {
            sample_pools(point, out);
        }
    }

    /// Of the water that answered last.
    [[nodiscard]] FieldSample field() const {
        return pool_ != nullptr ? FieldSample{.texel = pool_->texel(in_pool_), .offshore = in_pool_.offshore}
                                : cursor_.field(texel_);
    }

    [[nodiscard]] WaveSpot spot(DVec3 point, double time_s) const {
        WaveSpot spot = still_spot(point);
        if (may_have_rapids()) {
            spot.rapids = rapids_at(cursor_, spot, time_s);
        }
        return spot;
    }

    /// Its slope is that of the standing waves alone.
    [[nodiscard]] WaveSite site(DVec3 point) const {
        const WaveSpot spot = still_spot(point);
        const auto [waves, churn] = may_have_rapids() ? standing_rapids(cursor_, spot) : StandingRapids{};
        WaveSite site = spot.site;
        site.level_m += waves.height_m;
        site.slope = {waves.slope.x, waves.slope.y};
        site.crossing_m = churn > 0 && site.crossing_m == 0 ? -churn : site.crossing_m;
        return site;
    }

private:
    [[nodiscard]] bool may_have_rapids() const { return world_.has_rapids() && pool_ == nullptr; }

    [[nodiscard]] WaveSpot still_spot(DVec3 point) const {
        // A pool has one depth and one current.
        return wave_spot(world_, field(), {point.x, point.z}, pool_ == nullptr ? &cursor_ : nullptr);
    }

    void sample_tiles(SurfaceSample& out) {
        texel_ = cursor_.texel();
        if (!(texel_.shore_m > 0 && texel_.level_m > texel_.bed_m && texel_.body != no_body) &&
            !(awash_ && is_awash(world_, texel_))) {
            out = {.status = cursor_.awaits_tile() ? SampleStatus::not_loaded : SampleStatus::dry};
            return;
        }
        out.status = cursor_.awaits_tile() ? SampleStatus::wet_from_overview : SampleStatus::wet;
        out.water = (texel_.paint & Texel::has_painted_water) != 0 || texel_.body == unbaked_body
                        ? texel_.greater_water()
                        : bodies_[texel_.body].water;
        out.body = texel_.body == unbaked_body ? no_body : texel_.body;
        out.level_m = out.surface_m = texel_.level_m;
        out.depth_m = texel_.level_m - texel_.bed_m;
        out.shore_m = texel_.shore_m;
        out.flow_mps = {texel_.flow_x_mps, 0, texel_.flow_z_mps};
        out.normal = cursor_.is_level() ? Vec3{0, 1, 0} : normal_of(cursor_.gradient(&Texel::level_m));
        out.pool = PoolId::none;
    }

    void sample_pools(DVec3 point, SurfaceSample& out) {
        const glm::dvec2 place(point.x, point.z);
        double highest_m = out.wet() && out.level_m - out.depth_m <= point.y ? out.level_m : -topmost;
        for (const std::uint16_t number : pools_->candidates(place)) {
            const Pool& pool = *pools_->pools()[number];
            if (!pool.in_box(place)) {
                continue;
            }
            const Pool::Point found = pool.at(place);
            if (found.shore_m > 0 && found.level_m - pool.depth_m <= point.y && found.level_m >= highest_m) {
                highest_m = found.level_m;
                pool_ = &pool;
                in_pool_ = found;
            }
        }
        if (pool_ != nullptr) {
            out = {.status = SampleStatus::wet,
                   .water = pool_->water,
                   .body = pool_->body,
                   .level_m = in_pool_.level_m,
                   .surface_m = in_pool_.level_m,
                   .depth_m = pool_->depth_m,
                   .shore_m = static_cast<float>(in_pool_.shore_m),
                   .flow_mps = {pool_->flow_mps.x, 0, pool_->flow_mps.y},
                   .normal = normal_of(in_pool_.slope),
                   .pool = pool_->id};
        }
    }

    const WorldState& world_;
    bool awash_;
    FieldCursor cursor_;
    Texel texel_{}; // at the cursor
    std::span<const Body> bodies_;
    const PoolTree* pools_;
    const Pool* pool_ = nullptr;
    Pool::Point in_pool_{};
};

/// Fills surface_of(n) for each point, and calls finish(n, batch, lane) for the wet ones.
template <class SurfaceOf, class Finish>
TARN_FLATTEN void sample_waves(const WorldState& world, const WaveMoment& moment,
                               std::span<const DVec3> points, const SurfaceOf& surface_of,
                               const Finish& finish) {
    StillSampler sampler(world, true);
    WaveBatch batch;
    std::array<std::size_t, WaveBatch::capacity> waiting;
    for (std::size_t at = 0; at < points.size(); ++at) {
        sampler.sample(points, at, surface_of(at));
        if (surface_of(at).wet()) {
            waiting[batch.count] = at;
            batch.add({points[at].x, points[at].z}, sampler.spot(points[at], moment.time_s), moment.time_s);
        }
        if (batch.count == WaveBatch::capacity || at + 1 == points.size()) {
            solve_waves(moment, batch);
            for (std::size_t lane = 0; lane < batch.count; ++lane) {
                SurfaceSample& sample = surface_of(waiting[lane]);
                if (sample.depth_m + batch.height_m[lane] <= 0) { // the swash is not here now
                    sample = {.status = sample.status == SampleStatus::wet ? SampleStatus::dry
                                                                           : SampleStatus::not_loaded};
                    continue;
                }
                const glm::vec2 still_slope = glm::vec2(sample.normal.x, sample.normal.z) / -sample.normal.y;
                sample.surface_m += batch.height_m[lane];
                sample.normal = normal_of(still_slope + glm::vec2(batch.slope_x[lane], batch.slope_z[lane]));
                finish(waiting[lane], batch, lane);
            }
            batch.count = 0;
        }
    }
}

/// The shares of the waves' horizontal and vertical motion that reach `below_m`. Linear theory, for the one
/// wavelength that carries most of the motion; Fenton's approximation gives its length in shallow water.
glm::vec2 motion_left(const WaveTable& table, const WaveBatch& batch, std::size_t lane, float below_m) {
    constexpr float of_peak_length = 0.7F;
    constexpr float shortest_peak_m = 1;
    // In doubles, so that the last bits, in which C libraries differ, are rounded away.
    const auto cbrt = [](double value) { return static_cast<float>(std::cbrt(value)); };
    const auto tanh = [](double value) { return static_cast<float>(std::tanh(value)); };
    const auto exp = [](double value) { return static_cast<float>(std::exp(value)); };
    const float fetch_m = std::min(batch.fetch_m[lane], table.developed_fetch_m);
    const float wind_m =
        batch.scale[lane] * std::max(table.peak_length_at_1m * cbrt(fetch_m * fetch_m), shortest_peak_m);
    // Deep down only a swell is left. The two count by the squares of their heights.
    constexpr float wind_steepness = 0.04F;
    const float swell_m2 = std::max(batch.swell_m[lane], 0.0F) * batch.swell_m[lane];
    const float length_m =
        glm::mix(of_peak_length * wind_m, table.waves[surf_crests].length_m,
                 swell_m2 / (swell_m2 + wind_steepness * wind_steepness * wind_m * wind_m));
    const float depth_m = std::max(batch.depth_m[lane], 0.01F);
    const float deep_k = 2 * std::numbers::pi_v<float> / length_m;
    const float k = deep_k / std::sqrt(tanh(deep_k * depth_m));
    const float direct = exp(-k * std::min(below_m, depth_m));
    const float off_bed = exp(-k * (2 * depth_m - std::min(below_m, depth_m)));
    const float at_surface = exp(-2 * k * depth_m);
    return {(direct + off_bed) / (1 + at_surface), (direct - off_bed) / std::max(1 - at_surface, 1e-6F)};
}

/// The share of the wind's velocity that the water has, `below_m` down. The wind drags the surface along at
/// about 2% of its speed, besides the drift that is in the waves' orbits (Wu 1983).
float drift_share(float fetch_m, float shore_m, float below_m) {
    constexpr float at_surface = 0.02F;
    constexpr float sheltering_fetch_m = 50;
    constexpr float slack_shore_m = 3;
    constexpr float skin_m = 0.5F; // where half is left
    const float sunk = std::max(below_m, 0.0F) / skin_m;
    return at_surface * fetch_m / (fetch_m + sheltering_fetch_m) *
           glm::smoothstep(0.0F, slack_shore_m, shore_m) / (1 + sunk * sunk);
}

} // namespace

TARN_FLATTEN Result<void> sample_still_water(const Snapshot& world, std::span<const DVec3> points,
                                             std::span<SurfaceSample> out) {
    TARN_TRY(check_query(points.size(), out.size()));
    StillSampler sampler(world.state());
    for (std::size_t at = 0; at < points.size(); ++at) {
        sampler.sample(points, at, out[at]);
    }
    return {};
}

TARN_FLATTEN Result<void> sample_surface(const Snapshot& world, double time_s, std::span<const DVec3> points,
                                         std::span<SurfaceSample> out) {
    TARN_TRY(check_query(points.size(), out.size(), time_s));
    sample_waves(
        world.state(), wave_moment(world.state(), time_s, WaveAnswer::slope), points,
        [&](std::size_t at) -> SurfaceSample& { return out[at]; }, [](auto&&...) {});
    return {};
}

void sample_motion_at(const WorldState& world, double time_s, std::span<const DVec3> columns,
                      std::span<const DVec3> points, std::span<MotionSample> out) {
    const WaveMoment moment = wave_moment(world, time_s, WaveAnswer::velocity);
    std::ranges::fill(out.first(columns.size()), MotionSample{});
    const auto add_motion = [&](std::size_t at, const WaveBatch& batch, std::size_t lane) {
        const SurfaceSample& water = out[at].surface;
        const auto below_m = static_cast<float>(water.surface_m - points[at].y);
        const glm::vec2 left =
            below_m > 0 ? motion_left(moment.bank.table(), batch, lane, below_m) : glm::vec2(1);
        const float dragged = (*world.waters)[water.water].look.drift *
                              drift_share(batch.fetch_m[lane], water.shore_m, below_m);
        const glm::vec2 flow =
            glm::vec2(water.flow_mps.x, water.flow_mps.z) + dragged * moment.bank.wind_mps();
        const glm::vec2 orbit(batch.velocity_x[lane], batch.velocity_z[lane]);
        const glm::vec2 slope = glm::vec2(water.normal.x, water.normal.z) / -water.normal.y;
        const glm::vec2 wave_slope(batch.slope_x[lane], batch.slope_z[lane]);
        // A current runs down the slope of its still level. Water at the surface stays there, so it rises as
        // the surface does along its path.
        const float lift_mps = batch.rise_mps[lane] + glm::dot(flow, wave_slope) + glm::dot(orbit, slope);
        out[at].velocity_mps = {flow.x + left.x * orbit.x,
                                glm::dot(flow, slope - wave_slope) + left.y * lift_mps,
                                flow.y + left.x * orbit.y};
        out[at].submerged = below_m > 0 && points[at].y >= water.level_m - water.depth_m;
    };
    sample_waves(
        world, moment, columns, [&](std::size_t at) -> SurfaceSample& { return out[at].surface; },
        add_motion);
}

Result<void> sample_motion(const Snapshot& world, double time_s, std::span<const DVec3> points,
                           std::span<MotionSample> out) {
    TARN_TRY(check_query(points.size(), out.size(), time_s));
    sample_motion_at(world.state(), time_s, points, points, out);
    world.state().resident->falls.add_motion(world.info(), points, out);
    for (const Hull& hull : hulls_of(world)) {
        for (std::size_t at = 0; at < points.size(); ++at) {
            out[at].submerged = out[at].submerged && !hull.solid.contains(hull.pose, points[at]);
        }
    }
    return {};
}

Result<WaveConstants> wave_constants(const Snapshot& world, double time_s, Xz origin) {
    TARN_TRY(check_query(0, 0, time_s));
    if (!(std::abs(origin.x) < world_reach_m && std::abs(origin.z) < world_reach_m)) {
        return Error{"must be within 1e9 m of 0", "", 0, "origin"};
    }
    WaveConstants constants;
    static_assert(sizeof(WaveTable) <= sizeof constants);
    std::ranges::copy(std::bit_cast<std::array<float, sizeof(WaveTable) / sizeof(float)>>(
                          waves_at(world.state(), time_s, to_glm(origin))),
                      constants.values.begin());
    return constants;
}

Result<void> sample_wave_sites(const Snapshot& world, double time_s, std::span<const DVec3> points,
                               std::span<WaveSite> out) {
    TARN_TRY(check_query(points.size(), out.size(), time_s));
    StillSampler sampler(world.state(), true);
    for (std::size_t at = 0; at < points.size(); ++at) {
        SurfaceSample still;
        sampler.sample(points, at, still);
        out[at] = still.wet() ? sampler.site(points[at]) : WaveSite{};
        out[at].slope.x -= still.normal.x / still.normal.y;
        out[at].slope.y -= still.normal.z / still.normal.y;
    }
    return {};
}

} // namespace tarn
