// The wave function with a point in each lane of a vector, and one wave after another.
// Highway includes this once for each instruction set, so its guard toggles.
#if defined(TARN_ACROSS_POINTS) == defined(HWY_TARGET_TOGGLE)
#ifdef TARN_ACROSS_POINTS
#undef TARN_ACROSS_POINTS
#else
#define TARN_ACROSS_POINTS
#endif

#include "world/waves/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

struct AcrossPoints {
    using Points = AllLanes;

    HWY_INLINE explicit AcrossPoints(const WaveMoment& moment) : table(moment), waves(moment.bank) {
        waves.move_to(table.looped_s);
    }

    const SharedTable table;
    MovingWaves waves;

#include "world/waves/waves.glsl"

#include "world/waves/surf.glsl"

#include "world/waves/waves_above.glsl"

    [[nodiscard]] Wave wave_at(int index) const { return waves.read<Wave, OneLane>(index); }

    // In the seas last given to `weigh_waves`.
    std::array<real, surface_wave_count> heights;
    std::array<Planar, surface_wave_count> growths;

    void weigh_waves(const Seas& seas) {
        for (int index = 0; index < surface_wave_count; ++index) {
            heights[index] = wave_height(wave_at(index), seas.here);
        }
        if (any_above_zero(seas.uneven)) {
            for (int index = 0; index < surface_wave_count; ++index) {
                growths[index] = height_gradient(wave_at(index), seas, heights[index]);
            }
        }
    }

    /// The waves that have any height, and where each is in its orbit.
    struct Orbits {
        int count = 0;
        std::array<int, surface_wave_count> present;
        std::array<WavePhase, surface_wave_count> phases;
        std::array<Planar, surface_wave_count> angles;
    };

    /// The shaders' steps for each wave, a step at a time. One wave is a long chain of operations that wait
    /// for each other; in short loops, the processor overlaps those of several.
    void find_orbits(Orbits& orbits, int first, int end, real lead_s, real x, real z) {
        int count = 0;
        for (int index = first; index < end; ++index) {
            orbits.present[count] = index;
            count += any_above_zero(heights[index]) ? 1 : 0;
        }
        for (int at = 0; at < count; ++at) {
            orbits.phases[at] = wave_phase(wave_at(orbits.present[at]), lead_s, x, z);
        }
        for (int at = 0; at < count; ++at) {
            orbits.angles[at] = turned(orbits.phases[at].turns);
        }
        orbits.count = count;
    }

    WaveSum add_waves(WaveSum sum, int first, int end, const SeaState& sea, real x, real z, real weight) {
        Orbits orbits;
        find_orbits(orbits, first, end, sea.place.lead_s, x, z);
        for (int at = 0; at < orbits.count; ++at) {
            const int index = orbits.present[at];
            sum = add_orbit(sum, wave_at(index), heights[index] * weight, orbits.phases[at].bending,
                            orbits.angles[at]);
        }
        return sum;
    }

    LayerSum sum_layer(const Seas& seas, real x, real z) {
        Orbits orbits;
        find_orbits(orbits, 0, surface_wave_count, seas.here.place.lead_s, x, z);
        LayerSum sum = empty_layer();
        for (int at = 0; at < orbits.count; ++at) {
            const int index = orbits.present[at];
            const Wave wave = wave_at(index);
            const real bending = orbits.phases[at].bending;
            sum.orbits = add_orbit(sum.orbits, wave, heights[index], bending, orbits.angles[at]);
            sum = add_curvature(sum, wave, heights[index], bending, orbits.angles[at]);
        }
        if (any_above_zero(seas.uneven)) {
            for (int at = 0; at < orbits.count; ++at) {
                const int index = orbits.present[at];
                sum = add_growth(sum, growths[index], {presence(heights[index]) * orbits.angles[at].x, 0.0F});
            }
        }
        return sum;
    }
};

} // namespace
} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
