// The wave function at one point, with a wave in each lane of a vector. It takes the same steps as
// across_points.hpp and adds the waves in the same order, so the two give the same bits.
// Highway includes this once for each instruction set, so its guard toggles.
#if defined(TARN_ACROSS_WAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef TARN_ACROSS_WAVES
#undef TARN_ACROSS_WAVES
#else
#define TARN_ACROSS_WAVES
#endif

#include "world/waves/lanes.hpp"

#include <tuple>

#if HWY_TARGET != HWY_SCALAR // whose one lane a single point fills

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

/// The steps for each wave, over a vector of waves. As a template it compiles only those that are called.
template <class real>
struct WaveSteps {
    struct Wave {
        real cycles_x, cycles_z, phase, length_m, bend_x, bend_z, bend_phase, unit_height_m, hertz,
            bend_hertz, heading_x, heading_z;
    };

    const SharedTable& table;

#include "world/waves/waves.glsl"

#include "world/waves/surf.glsl"

#include "world/waves/waves_above.glsl"
};

/// `Count` sums over the waves. Adding across a vector's lanes would take the waves in another order, and
/// round otherwise. So the terms are transposed in fours, and a small vector of sums takes one wave after
/// another.
template <std::size_t Count>
class OrderedSums {
public:
    /// Both take a tuple with a reference for each sum.
    template <std::size_t At = 0, class Sums>
    HWY_INLINE void start(const Sums& sums) {
        if constexpr (At < Count) {
            sums_[At] = std::get<At>(sums);
            start<At + 1>(sums);
        }
    }
    template <std::size_t At = 0, class Sums>
    HWY_INLINE void finish(const Sums& sums) const {
        if constexpr (At < Count) {
            std::get<At>(sums) = sums_[At];
            finish<At + 1>(sums);
        }
    }

    /// Adds the first `waves` lanes, a multiple of 4, of a tuple with a vector for each sum.
    template <std::size_t At = 0, class Terms>
    HWY_INLINE void add(const Terms& terms, int waves) {
        if constexpr (At + 4 <= Count) {
            // Most terms end in a negation, which this one cancels.
            subtract_four(&sums_[At], waves, -0.0F - std::get<At>(terms), -0.0F - std::get<At + 1>(terms),
                          -0.0F - std::get<At + 2>(terms), -0.0F - std::get<At + 3>(terms));
            add<At + 4>(terms, waves);
        } else if constexpr (At < Count) {
            subtract_one(sums_[At], waves, -0.0F - std::get<At>(terms));
            add<At + 1>(terms, waves);
        }
    }

private:
    using Pairs = hn::Repartition<std::uint64_t, Lanes>;

    HWY_INLINE static void subtract_four(float* sums, int waves, real a, real b, real c, real d) {
        const auto ab_low = hn::BitCast(Pairs(), hn::InterleaveLower(Lanes(), a.v, b.v));
        const auto cd_low = hn::BitCast(Pairs(), hn::InterleaveLower(Lanes(), c.v, d.v));
        const auto ab_high = hn::BitCast(Pairs(), hn::InterleaveUpper(Lanes(), a.v, b.v));
        const auto cd_high = hn::BitCast(Pairs(), hn::InterleaveUpper(Lanes(), c.v, d.v));
        // Interleaving keeps within each four lanes, so row n holds the terms of waves n, n + 4 and so on.
        alignas(64) float rows[4][lane_count];
        hn::Store(hn::BitCast(Lanes(), hn::InterleaveLower(Pairs(), ab_low, cd_low)), Lanes(), rows[0]);
        hn::Store(hn::BitCast(Lanes(), hn::InterleaveUpper(Pairs(), ab_low, cd_low)), Lanes(), rows[1]);
        hn::Store(hn::BitCast(Lanes(), hn::InterleaveLower(Pairs(), ab_high, cd_high)), Lanes(), rows[2]);
        hn::Store(hn::BitCast(Lanes(), hn::InterleaveUpper(Pairs(), ab_high, cd_high)), Lanes(), rows[3]);
        const hn::FixedTag<float, 4> four;
        auto total = hn::Load(four, sums);
        HWY_UNROLL(16)
        for (int wave = 0; wave < lane_count; ++wave) {
            if (wave / 4 * 4 < waves) {
                total = hn::Sub(total, hn::Load(four, &rows[wave % 4][wave / 4 * 4]));
            }
        }
        hn::Store(total, four, sums);
    }

    HWY_INLINE static void subtract_one(float& sum, int waves, real terms) {
        alignas(64) float row[lane_count];
        hn::Store(terms.v, Lanes(), row);
        HWY_UNROLL(16)
        for (int wave = 0; wave < lane_count; ++wave) {
            if (wave / 4 * 4 < waves) {
                sum -= row[wave];
            }
        }
    }

    alignas(16) std::array<float, Count> sums_;
};

/// The compiler cannot drop a sum that goes unused, so this leaves out those by time unless they are
/// `Wanted`.
template <WaveAnswer Wanted>
struct AcrossWaves {
    using Vector = HWY_NAMESPACE::real;
    using Steps = WaveSteps<Vector>;
    using Points = OneLane;
    using real = float;

    HWY_INLINE explicit AcrossWaves(const WaveMoment& moment) : table(moment), waves(moment.bank) {
        waves.move_to(table.looped_s);
    }

    const SharedTable table;
    MovingWaves waves;

#include "world/waves/waves.glsl"

#include "world/waves/surf.glsl"

#include "world/waves/waves_above.glsl"

    static constexpr int vectors = surface_wave_count / lane_count;

    // In the seas last given to `weigh_waves`.
    std::array<Vector, vectors> heights;
    std::array<Steps::Planar, vectors> growths;
    int first_present = 0; // of the vectors; a small sea has none of the longest waves

    [[nodiscard]] HWY_INLINE Steps::Wave waves_in(int vector) const {
        return waves.template read<Steps::Wave, AllLanes>(vector * lane_count);
    }

    /// As `wave_height`, whose choice by the wave's length does not compile for a vector of waves.
    [[nodiscard]] HWY_INLINE Vector heights_in(int vector, const SeaState& sea) const {
        constexpr float longest_lingering_m = 2.5F;
        const Steps::Wave wave = waves_in(vector);
        const Vector least = hn::IfThenElseZero(hn::Lt(wave.length_m.v, Vector(longest_lingering_m).v),
                                                Vector(table.lingering).v);
        const Vector shape = max(Steps{table}.spectrum_shape(wave.length_m * sea.inverse_peak_length), least);
        return min(wave.unit_height_m * sea.steepness * shape, sea.highest_m);
    }

    HWY_INLINE void weigh_waves(const Seas& seas) {
        for (int vector = 0; vector < vectors; ++vector) {
            heights[vector] = heights_in(vector, seas.here);
        }
        first_present = 0;
        while (first_present < vectors && !any_above_zero(heights[first_present])) {
            ++first_present;
        }
        if (any_above_zero(seas.uneven)) {
            const float per_m = seas.uneven * (1.0F / nudge); // as in `height_gradient`
            for (int vector = first_present; vector < vectors; ++vector) {
                growths[vector] = {(heights_in(vector, seas.east) - heights[vector]) * per_m,
                                   (heights_in(vector, seas.south) - heights[vector]) * per_m};
            }
        }
    }

    /// Where each wave is in its orbit.
    struct Orbits {
        std::array<Steps::WavePhase, vectors> phases;
        std::array<Steps::Planar, vectors> angles;
    };

    HWY_INLINE void find_orbits(Orbits& orbits, int end_vector, real lead_s, real x, real z) const {
        for (int vector = first_present; vector < end_vector; ++vector) {
            orbits.phases[vector] = Steps{table}.wave_phase(waves_in(vector), lead_s, x, z);
        }
        for (int vector = first_present; vector < end_vector; ++vector) {
            orbits.angles[vector] = Steps{table}.turned(orbits.phases[vector].turns);
        }
    }

    /// Adding to -0 changes no bit, so the compiler leaves just what the steps add.
    HWY_INLINE static Steps::LayerSum no_terms() {
        const Vector none = -0.0F;
        return {{none, none, none, none, none, none, none, none, none, none, none, none},
                none,
                none,
                none,
                none,
                none,
                none,
                none,
                none};
    }

    /// What `origin_of` reads of a WaveSum.
    template <class Sum>
    HWY_INLINE static auto origin_terms(Sum& sum) {
        if constexpr (Wanted >= WaveAnswer::velocity) {
            return std::tie(sum.x, sum.z, sum.x_x, sum.x_z, sum.z_z, sum.x_t, sum.z_t);
        } else {
            return std::tie(sum.x, sum.z, sum.x_x, sum.x_z, sum.z_z);
        }
    }

    template <class Sum>
    HWY_INLINE static auto layer_terms(Sum& sum) {
        auto& orbits = sum.orbits;
        const auto by_place = std::tie(orbits.x, orbits.y, orbits.z, orbits.y_x, orbits.y_z, orbits.x_x,
                                       orbits.x_z, orbits.z_z, sum.x_by_z, sum.y_xx, sum.y_xz, sum.y_zz);
        if constexpr (Wanted >= WaveAnswer::velocity) {
            return std::tuple_cat(by_place, std::tie(orbits.x_t, orbits.y_t, orbits.z_t, sum.y_xt, sum.y_zt));
        } else {
            return by_place;
        }
    }

    /// Only `origin_of` calls this, from the first wave on.
    HWY_INLINE WaveSum add_waves(WaveSum sum, int /*first*/, int end, const SeaState& sea, real x, real z,
                                 real weight) const {
        const int end_vector = (end + lane_count - 1) / lane_count;
        Orbits orbits;
        find_orbits(orbits, end_vector, sea.place.lead_s, x, z);
        OrderedSums<std::tuple_size_v<decltype(origin_terms(sum))>> sums;
        sums.start(origin_terms(sum));
        for (int vector = first_present; vector < end_vector; ++vector) {
            const Steps::WaveSum terms =
                Steps{table}.add_orbit(no_terms().orbits, waves_in(vector), heights[vector] * weight,
                                       orbits.phases[vector].bending, orbits.angles[vector]);
            sums.add(origin_terms(terms), end - vector * lane_count);
        }
        sums.finish(origin_terms(sum));
        return sum;
    }

    HWY_INLINE LayerSum sum_layer(const Seas& seas, real x, real z) {
        Orbits orbits;
        find_orbits(orbits, vectors, seas.here.place.lead_s, x, z);
        LayerSum sum = empty_layer();
        OrderedSums<std::tuple_size_v<decltype(layer_terms(sum))>> sums;
        sums.start(layer_terms(sum));
        for (int vector = first_present; vector < vectors; ++vector) {
            const Steps::Wave wave = waves_in(vector);
            const Vector bending = orbits.phases[vector].bending;
            Steps::LayerSum terms =
                Steps{table}.add_curvature(no_terms(), wave, heights[vector], bending, orbits.angles[vector]);
            terms.orbits =
                Steps{table}.add_orbit(terms.orbits, wave, heights[vector], bending, orbits.angles[vector]);
            sums.add(layer_terms(terms), lane_count);
        }
        sums.finish(layer_terms(sum));
        if (any_above_zero(seas.uneven)) {
            OrderedSums<2> grown;
            grown.start(std::tie(sum.grown_x, sum.grown_z));
            for (int vector = first_present; vector < vectors; ++vector) {
                const Steps::LayerSum terms = Steps{table}.add_growth(
                    no_terms(), growths[vector], {presence(heights[vector]) * orbits.angles[vector].x, 0.0F});
                grown.add(std::tie(terms.grown_x, terms.grown_z), lane_count);
            }
            grown.finish(std::tie(sum.grown_x, sum.grown_z));
        }
        return sum;
    }
};

} // namespace
} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
