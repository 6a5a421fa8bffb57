#include "world/wave_kernel.hpp"

// A struct cannot hold the vectors of SVE or RISC-V, whose size is not known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/wave_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<float, 16>;

/// A vector of floats that reads as GLSL's float does.
struct real {
    hn::Vec<Lanes> v;

    HWY_INLINE real(hn::Vec<Lanes> lanes) : v(lanes) {}
    HWY_INLINE real(float value) : v(hn::Set(Lanes(), value)) {}
};

HWY_INLINE real operator+(real a, real b) {
    return hn::Add(a.v, b.v);
}
HWY_INLINE real operator-(real a, real b) {
    return hn::Sub(a.v, b.v);
}
HWY_INLINE real operator*(real a, real b) {
    return hn::Mul(a.v, b.v);
}
HWY_INLINE real operator/(real a, real b) {
    return hn::Div(a.v, b.v);
}
HWY_INLINE real min(real a, real b) {
    return hn::Min(a.v, b.v);
}
HWY_INLINE real max(real a, real b) {
    return hn::Max(a.v, b.v);
}
HWY_INLINE real sqrt(real a) {
    return hn::Sqrt(a.v);
}
HWY_INLINE real exp(real a) {
    return hn::Exp(Lanes(), a.v);
}
HWY_INLINE real log(real a) {
    return hn::Log(Lanes(), a.v);
}
HWY_INLINE real fract(real a) {
    return hn::Sub(a.v, hn::Floor(a.v));
}
HWY_INLINE bool any_above_zero(real a) {
    return !hn::AllFalse(Lanes(), hn::Gt(a.v, hn::Zero(Lanes())));
}
HWY_INLINE real share_resolved(const Wave& /*wave*/) {
    return 1.0F;
}

/// Within 1e-4: an odd polynomial over the quarter turn either side of the nearest zero.
HWY_INLINE real cos_turns(real turns) {
    const real whole = 12582912.0F; // adding 1.5 * 2^23 rounds to an integer
    const real t = 0.25F - real(hn::Abs((turns - ((turns + whole) - whole)).v));
    const real square = t * t;
    return t *
           hn::MulAdd(hn::MulAdd(square.v, real(73.5847F).v, real(-41.09524F).v), square.v, real(6.28128F).v);
}

HWY_INLINE real sin_turns(real turns) {
    return cos_turns(turns - 0.25F);
}

struct WaveFunction {
    const WaveTable& table;

#include "world/waves.glsl"
};

} // namespace

HWY_FLATTEN void solve_lanes(const WaveTable& table, WaveBatch& batch) {
    constexpr int newton_steps = 2;
    WaveFunction function{table};
    const Lanes lanes;
    for (std::size_t at = 0; at < batch.count; at += hn::Lanes(lanes)) {
        const real x = hn::Load(lanes, &batch.x[at]);
        const real z = hn::Load(lanes, &batch.z[at]);
        const auto sea = function.sea_state(
            hn::Load(lanes, &batch.depth_m[at]), max(hn::Load(lanes, &batch.fetch_m[at]), 1e-3F),
            hn::Load(lanes, &batch.flow_x[at]), hn::Load(lanes, &batch.flow_z[at]));
        // Waves move water sideways too: find the offset to the water that ends up above the point.
        real offset_x = 0.0F;
        real offset_z = 0.0F;
        for (int step = 0;; ++step) {
            const auto sum = function.sum_waves(0, surface_wave_count, sea, x + offset_x, z + offset_z);
            if (step == newton_steps) {
                const auto slope = function.undo_stretch(sum, sum.y_x, sum.y_z);
                hn::Store(sum.y.v, lanes, &batch.height_m[at]);
                hn::Store(slope.x.v, lanes, &batch.slope_x[at]);
                hn::Store(slope.z.v, lanes, &batch.slope_z[at]);
                break;
            }
            const auto miss = function.undo_stretch(sum, offset_x + sum.x, offset_z + sum.z);
            offset_x = offset_x - miss.x;
            offset_z = offset_z - miss.z;
        }
    }
}

} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarn {

HWY_EXPORT(solve_lanes);

void WaveBatch::add(const WaveMoment& /*moment*/, glm::dvec2 place, const FieldSample& field) {
    const glm::vec2 reduced = place - glm::floor(place / double{wave_period_m} + 0.5) * double{wave_period_m};
    x[count] = reduced.x;
    z[count] = reduced.y;
    depth_m[count] = field.wet() ? field.depth_m() : 0;
    fetch_m[count] = field.texel.fetch_m;
    flow_x[count] = field.texel.flow_x_mps;
    flow_z[count] = field.texel.flow_z_mps;
    ++count;
}

void solve_waves(const WaveMoment& moment, WaveBatch& batch) {
    HWY_DYNAMIC_DISPATCH(solve_lanes)(moment.table, batch);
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
