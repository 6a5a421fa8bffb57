// Vectors over a run of cells. Highway includes this once for each instruction set, so its guard toggles.
#if defined(TARN_SHALLOW_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef TARN_SHALLOW_LANES
#undef TARN_SHALLOW_LANES
#else
#define TARN_SHALLOW_LANES
#endif

#include "shallow/shallow_water.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, run_cells>;
using Real = hn::Vec<Floats>;

inline constexpr float gravity = 9.81F;

HWY_INLINE Real all(float value) {
    return hn::Set(Floats(), value);
}
HWY_INLINE Real load(const float* values) {
    return hn::LoadU(Floats(), values);
}
HWY_INLINE void store(Real value, float* values) {
    hn::StoreU(value, Floats(), values);
}
/// Never -0, which the instruction sets' own maxima treat differently.
HWY_INLINE Real positive(Real value) {
    return hn::IfThenElseZero(value > all(0), value);
}
HWY_INLINE float greatest(Real values) {
    return hn::GetLane(hn::MaxOfLanes(Floats(), values));
}

} // namespace
} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
