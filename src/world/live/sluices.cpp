#include "world/live/sluices.hpp"

#include "world/live/edges.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {

Sluice::Sluice(const GateSetup& gate, std::span<const GateSetup> all, const LiveGrid& grid, double time_s)
    : crest_m(gate.crest_m), foot_m(gate.crest_m), open(gate.open.at(time_s)) {
    const LiveLayout& layout = grid.layout;
    for (const CutFace& cut : layout.faces_along(gate.points, all)) {
        const LiveCell own = layout.at(cut.cell);
        faces.push_back({cut.axis,
                         own.cell,
                         {own.block, layout.block_at(cut.cell + along_axis(cut.axis))},
                         cut.squareness});
        const float ground_m =
            std::max(grid.ground_m(own.cell), grid.ground_m(grid.water.across(cut.axis, own.cell)));
        foot_m = std::min<double>(foot_m, ground_m);
    }
}

void Sluice::hold_back(const Face& face, LiveGrid& grid) const {
    const std::uint32_t next = grid.water.across(face.axis, face.cell);
    const double top_m = crest_m + open * (foot_m - crest_m);
    const double height_m = top_m - std::max(grid.floor_m[face.cell], grid.floor_m[next]);
    const double speed_mps = grid.water.speed_mps[face.axis][face.cell];
    if (height_m <= 0 || speed_mps == 0) {
        return;
    }
    const double over_m = grid.level_m(speed_mps > 0 ? face.cell : next) - top_m;
    if (over_m <= film_m) {
        grid.set_face(face.axis, face.cell, 0, 0);
        return;
    }
    // The flow over a broad crest is critical. A gate that is low in the water holds back less than that.
    const double lowness = over_m / (over_m + height_m);
    const double square = lowness * lowness;
    const double most_mps = critical_share * face.squareness * std::sqrt(gravity_mps2 * over_m) /
                            std::max(1 - square * square, 1e-3);
    const double passing_mps = std::clamp(speed_mps, -most_mps, most_mps);
    grid.set_face(face.axis, face.cell, static_cast<float>(passing_mps),
                  static_cast<float>(passing_mps * over_m));
}

} // namespace tarn
