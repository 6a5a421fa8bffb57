#include "world/falls/sheet.hpp"

#include <algorithm>

namespace tarn::falling {

std::optional<Sheet> sheet_of(const Fall& fall, double cell_m) {
    constexpr float least_size_m = 0.01F;
    constexpr float least_depth_m = 1e-4F;
    // The baked ground takes up to this many cells to step down, on either side of the lip. Slow water is
    // thrown just fast enough to land clear of it, or as fast as still looks like falling.
    constexpr float step_cells = 1.5F;
    constexpr float slowest_mps = 0.3F;
    constexpr float most_hastened_mps = 1.5F;
    if (!(fall.width_m > least_size_m && fall.drop_m > least_size_m && fall.discharge_m3s > 0)) {
        return std::nullopt;
    }
    Sheet sheet{.speed_mps = 0,
                .depth_m = 0,
                .half_width_m = fall.width_m / 2,
                .drop_m = fall.drop_m,
                .apron_m = step_cells * static_cast<float>(cell_m)};
    sheet.speed_mps =
        std::max(fall.speed_mps, std::clamp(sheet.apron_m / flight_s(sheet), slowest_mps, most_hastened_mps));
    sheet.depth_m = std::max(fall.discharge_m3s / (fall.width_m * sheet.speed_mps), least_depth_m);
    return sheet;
}

} // namespace tarn::falling
