#include "world/waves/wave_kernel.hpp"

// A struct cannot hold the vectors of SVE or RISC-V, whose size is not known when compiling.
#define TARN_UNSIZED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#ifdef __SANITIZE_ADDRESS__ // which takes minutes to compile each target, and longer if it is inlined whole
#define HWY_DISABLED_TARGETS (TARN_UNSIZED_TARGETS | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#define TARN_FLATTEN
#else
#define HWY_DISABLED_TARGETS TARN_UNSIZED_TARGETS
#define TARN_FLATTEN HWY_FLATTEN
#endif
#ifndef __wasm__ // which has one instruction set, and would only have more to fetch
#define HWY_COMPILE_ALL_ATTAINABLE
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/waves/wave_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "world/waves/across_points.hpp"
#include "world/waves/across_waves.hpp"

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

/// The most points that cost less one by one than in a vector of their own.
constexpr std::size_t most_lone_points = lane_count / 4;

constexpr float least_scale = 0.01F; // of a look: at 0 the peak length would have no inverse

/// Solves the point, or the vector of points, at lane `at`. What is not stored is not worked out: the
/// compiler drops it.
template <WaveAnswer Wanted, class Function>
void solve_at(Function& function, WaveBatch& batch, std::size_t at) {
    using Points = typename Function::Points;
#define TARN_COLUMN(name) Points::at(batch.name, at)
    const typename Function::WavePlace here{TARN_COLUMN(depth_m),
                                            TARN_COLUMN(fetch_m),
                                            TARN_COLUMN(flow_x),
                                            TARN_COLUMN(flow_z),
                                            TARN_COLUMN(shore_m),
                                            TARN_COLUMN(swell_m),
                                            TARN_COLUMN(crossing_m),
                                            TARN_COLUMN(delay_s),
                                            TARN_COLUMN(along[0].delay_s),
                                            TARN_COLUMN(along[1].delay_s),
                                            TARN_COLUMN(amplitude),
                                            max(TARN_COLUMN(scale), least_scale),
                                            TARN_COLUMN(lead_s)};
    std::array beside{here, here};
    for (std::size_t axis = 0; axis < beside.size(); ++axis) {
        auto& place = beside[axis];
#define TARN_NUDGED(name) (TARN_COLUMN(name) + function.nudge * TARN_COLUMN(along[axis].name))
        place.depth_m = TARN_NUDGED(depth_m);
        place.fetch_m = TARN_NUDGED(fetch_m);
        place.flow_x = TARN_NUDGED(flow_x);
        place.flow_z = TARN_NUDGED(flow_z);
        place.shore_m = TARN_NUDGED(shore_m);
        place.swell_m = TARN_NUDGED(swell_m);
        place.crossing_m = TARN_NUDGED(crossing_m);
        place.amplitude = TARN_NUDGED(amplitude);
        place.scale = max(TARN_NUDGED(scale), least_scale);
    }
    const auto seas = function.seas_around(here, beside[0], beside[1]);
    function.weigh_waves(seas);
    const auto waves = function.waves_above(seas, TARN_COLUMN(speed), TARN_COLUMN(x), TARN_COLUMN(z));
#undef TARN_COLUMN
#undef TARN_NUDGED
    Points::set(batch.height_m, at, waves.height_m);
    if constexpr (Wanted >= WaveAnswer::slope) {
        Points::set(batch.slope_x, at, waves.slope.x);
        Points::set(batch.slope_z, at, waves.slope.z);
    }
    if constexpr (Wanted >= WaveAnswer::velocity) {
        Points::set(batch.velocity_x, at, waves.velocity.x);
        Points::set(batch.velocity_z, at, waves.velocity.z);
        Points::set(batch.rise_mps, at, waves.rise_mps);
    }
}

template <WaveAnswer Wanted>
HWY_NOINLINE TARN_FLATTEN void solve_in_vectors(const WaveMoment& moment, WaveBatch& batch, std::size_t end) {
    AcrossPoints function(moment);
    for (std::size_t at = 0; at < end; at += lane_count) {
        solve_at<Wanted>(function, batch, at);
    }
}

#if HWY_TARGET != HWY_SCALAR
template <WaveAnswer Wanted>
HWY_NOINLINE TARN_FLATTEN void solve_alone(const WaveMoment& moment, WaveBatch& batch, std::size_t at) {
    AcrossWaves<Wanted> function(moment);
    solve_at<Wanted>(function, batch, at);
}
#endif

template <WaveAnswer Wanted>
void solve(const WaveMoment& moment, WaveBatch& batch) {
    std::size_t in_vectors = batch.count - batch.count % lane_count;
    if (batch.count - in_vectors > most_lone_points) {
        in_vectors += lane_count;
        batch.pad(in_vectors);
    }
    if (in_vectors > 0) {
        solve_in_vectors<Wanted>(moment, batch, in_vectors);
    }
#if HWY_TARGET != HWY_SCALAR
    for (std::size_t at = in_vectors; at < batch.count; ++at) {
        // Only rays want the height alone, and they fill their vectors.
        solve_alone<std::max(Wanted, WaveAnswer::slope)>(moment, batch, at);
    }
#endif
}

} // namespace

void solve_lanes(const WaveMoment& moment, WaveBatch& batch) {
    switch (moment.wanted) {
    case WaveAnswer::height:
        return solve<WaveAnswer::height>(moment, batch);
    case WaveAnswer::slope:
        return solve<WaveAnswer::slope>(moment, batch);
    case WaveAnswer::velocity:
        return solve<WaveAnswer::velocity>(moment, batch);
    }
}

} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarn {

HWY_EXPORT(solve_lanes);

void solve_waves(const WaveMoment& moment, WaveBatch& batch) {
    HWY_DYNAMIC_DISPATCH(solve_lanes)(moment, batch);
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
        if (const glm::vec4 rapids = batch.rapids[lane]; rapids != glm::vec4()) {
            // A trough leaves a film, as in `meet_the_bed`.
            batch.height_m[lane] =
                std::max(batch.height_m[lane] + rapids.x, -0.97F * std::max(batch.depth_m[lane], 0.0F));
            if (moment.wanted >= WaveAnswer::slope) {
                batch.slope_x[lane] += rapids.y;
                batch.slope_z[lane] += rapids.z;
            }
            if (moment.wanted >= WaveAnswer::velocity) {
                batch.rise_mps[lane] += rapids.w;
            }
        }
    }
}

std::vector<std::string_view> vector_targets() {
    std::vector<std::string_view> names;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        names.emplace_back(hwy::TargetName(target));
    }
    return names;
}

void use_vector_target(std::string_view name) {
    hwy::SetSupportedTargetsForTest(0);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        if (name == hwy::TargetName(target)) {
            hwy::SetSupportedTargetsForTest(target);
        }
    }
}

} // namespace tarn
#endif
