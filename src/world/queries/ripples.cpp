#include <tarn/ripples.hpp>

#include "core/math.hpp"
#include "core/try.hpp"
#include "world/queries/query_checks.hpp"

namespace tarn {

Result<double> add_ripples(const RippleSquare& readback, double time_s, std::span<const DVec3> points,
                           std::span<SurfaceSample> samples) {
    constexpr double same_water_m = 0.5; // between levels; further apart, they are different layers
    TARN_TRY(check_query(points.size(), samples.size(), time_s));
    const std::size_t side = readback.side;
    if (readback.texels.size() != side * side) {
        return Error{"must hold side × side texels", "", 0, "texels"};
    }
    for (std::size_t at = 0; at < points.size(); ++at) {
        SurfaceSample& sample = samples[at];
        const glm::dvec2 cells =
            glm::dvec2(points[at].x - readback.corner.x, points[at].z - readback.corner.z) / readback.cell_m;
        if (!sample.wet() ||
            !(cells.x >= 0 && cells.y >= 0 && std::max(cells.x, cells.y) + 1 < readback.side)) {
            continue;
        }
        const RippleTexel* north =
            &readback.texels[static_cast<std::size_t>(cells.y) * side + static_cast<std::size_t>(cells.x)];
        const RippleTexel* south = north + side;
        if (std::abs(readback.corner.y + north->level_m - sample.level_m) > same_water_m) {
            continue;
        }
        const glm::vec2 share(glm::fract(cells));
        const glm::vec2 west(north[0].ripple_m, south[0].ripple_m);
        const glm::vec2 east(north[1].ripple_m, south[1].ripple_m);
        const glm::vec2 between = glm::mix(west, east, share.x);
        const glm::vec2 slope =
            glm::vec2(glm::mix(east.x - west.x, east.y - west.y, share.y), between.y - between.x) /
            static_cast<float>(readback.cell_m);
        sample.surface_m += glm::mix(between.x, between.y, share.y);
        sample.normal =
            to_api(glm::normalize(to_glm(sample.normal) / sample.normal.y - glm::vec3(slope.x, 0, slope.y)));
    }
    return time_s - readback.time_s;
}

} // namespace tarn
