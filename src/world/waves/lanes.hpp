// What the wave function needs around it to compile as C++: its number type and its table.
// Highway includes this once for each instruction set, so its guard toggles.
#if defined(TARN_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef TARN_LANES
#undef TARN_LANES
#else
#define TARN_LANES
#endif

#include "world/waves/wave_kernel.hpp"

#include <hwy/highway.h>

#define TARN_OWN_WAVE_LOOP

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<float, 16>;
inline constexpr int lane_count = static_cast<int>(hn::MaxLanes(Lanes()));

/// A vector of floats that reads as GLSL's float does.
struct real {
    hn::Vec<Lanes> v;

    real() = default;
    HWY_INLINE real(hn::Vec<Lanes> lanes) : v(lanes) {}
    HWY_INLINE real(float value) : v(hn::Set(Lanes(), value)) {
#if HWY_TARGET == HWY_WASM
        // V8 builds a constant vector anew at each use, which doubles the time. One that the compiler cannot
        // see through is made before the loop.
        if (__builtin_constant_p(value)) {
            asm("" : "+r"(v.raw));
        }
#endif
    }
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
HWY_INLINE real abs(real a) {
    return hn::Abs(a.v);
}
inline constexpr float no_fraction = 0x1.8p23F; // a float this large has none
HWY_INLINE real nearest_whole(real a) {
    return (a + no_fraction) - no_fraction;
}
HWY_INLINE bool any_above_zero(real a) {
    return !hn::AllFalse(Lanes(), hn::Gt(a.v, hn::Zero(Lanes())));
}

// The same for one point.
HWY_INLINE float min(float a, float b) {
    return a < b ? a : b;
}
HWY_INLINE float max(float a, float b) {
    return a > b ? a : b;
}
HWY_INLINE float sqrt(float a) {
    return std::sqrt(a);
}
HWY_INLINE float abs(float a) {
    return std::abs(a);
}
HWY_INLINE float nearest_whole(float a) {
    return (a + no_fraction) - no_fraction;
}
HWY_INLINE bool any_above_zero(float a) {
    return a > 0;
}

/// 0 for a wave without height and 1 for any other. Such a wave adds nothing, whatever else its vector holds.
HWY_INLINE real presence(real height_m) {
    constexpr float per_least_height_m = 1e9F;
    return min(per_least_height_m * height_m, 1.0F);
}

/// The table's trains. They are moved on only when they are read, as most points have no use for them.
struct MovingTrains {
    const WaveTable& all;
    double looped_s;

    HWY_INLINE Wave operator[](int index) const { return moved(all.waves[index], looped_s, {0, 0}); }
};

/// WaveTable without the wind's waves, for positions from 0.
struct SharedTable {
    HWY_INLINE explicit SharedTable(const WaveMoment& moment)
        : SharedTable(moment.bank.table(), moment.time_s) {}

    HWY_INLINE SharedTable(const WaveTable& all, double time_s)
        : looped_s(glm::mod(time_s, double{wave_period_s})), waves{all, looped_s},
          peak_length_at_1m(all.peak_length_at_1m), phillips_at_1m(all.phillips_at_1m),
          most_phillips(all.most_phillips), developed_fetch_m(all.developed_fetch_m), bound_m(all.bound_m),
          surf_strength(all.surf_strength), crossing_strength(all.crossing_strength),
          most_runup_m(all.most_runup_m), lingering(all.lingering), peaking(all.peaking) {
        set_shared_phases(*this, time_s, {0, 0});
    }

    double looped_s; // the time, within wave_period_s
    MovingTrains waves;
    float peak_length_at_1m, phillips_at_1m, most_phillips, developed_fetch_m, bound_m, surf_strength,
        crossing_strength, most_runup_m, lingering, peaking;
    float flow_cycle, stagger_phase_x, stagger_phase_z, warp_phase_a, warp_phase_b, warp_phase_c;
};

/// The waves of one moment: the bank's columns, and the two that move with the time.
class MovingWaves {
public:
    HWY_INLINE explicit MovingWaves(const WaveBank& bank) : all_(bank.columns()) {}

    /// Gives the phases of `WaveBank::at`, bit for bit.
    HWY_INLINE void move_to(double looped_s) {
        move(all_.phase, all_.hertz, looped_s, phase_);
        move(all_.bend_phase, all_.bend_hertz, looped_s, bend_phase_);
    }

    /// A Wave, or a struct like it of vectors. `Read::at` takes each member from its column.
    template <class Result, class Read>
    [[nodiscard]] HWY_INLINE Result read(int index) const {
        return {Read::at(all_.cycles_x, index),  Read::at(all_.cycles_z, index),
                Read::at(phase_, index),         Read::at(all_.length_m, index),
                Read::at(all_.bend_x, index),    Read::at(all_.bend_z, index),
                Read::at(bend_phase_, index),    Read::at(all_.unit_height_m, index),
                Read::at(all_.hertz, index),     Read::at(all_.bend_hertz, index),
                Read::at(all_.heading_x, index), Read::at(all_.heading_z, index)};
    }

private:
    HWY_INLINE static void move(const WaveColumn& start, const WaveColumn& hertz, double looped_s,
                                WaveColumn& out) {
#if HWY_HAVE_FLOAT64 && HWY_TARGET != HWY_SCALAR
        const hn::CappedTag<double, 8> doubles;
        const hn::Rebind<float, decltype(doubles)> floats;
        HWY_UNROLL(16)
        for (std::size_t at = 0; at < surface_wave_count; at += hn::MaxLanes(doubles)) {
            const auto gone =
                hn::Mul(hn::PromoteTo(doubles, hn::Load(floats, &hertz[at])), hn::Set(doubles, looped_s));
            const auto phase = hn::Sub(hn::PromoteTo(doubles, hn::Load(floats, &start[at])), gone);
            hn::Store(hn::DemoteTo(floats, hn::Sub(phase, hn::Floor(phase))), floats, &out[at]);
        }
#else
        for (std::size_t at = 0; at < surface_wave_count; ++at) {
            out[at] = turns(start[at] - hertz[at] * looped_s);
        }
#endif
    }

    const WaveColumns& all_;
    alignas(64) WaveColumn phase_, bend_phase_;
};

/// Readers of a column: of one lane, and of a vector's worth from that lane on.
struct OneLane {
    template <class Column>
    HWY_INLINE static float at(const Column& column, std::size_t lane) {
        return column[lane];
    }
    HWY_INLINE static void set(WaveBatch::Column& column, std::size_t lane, float value) {
        column[lane] = value;
    }
};
struct AllLanes {
    template <class Column>
    HWY_INLINE static real at(const Column& column, std::size_t lane) {
        return hn::Load(Lanes(), &column[lane]);
    }
    HWY_INLINE static void set(WaveBatch::Column& column, std::size_t lane, real value) {
        hn::Store(value.v, Lanes(), &column[lane]);
    }
};

} // namespace
} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
