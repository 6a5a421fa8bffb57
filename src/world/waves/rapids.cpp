#include "world/waves/rapids.hpp"

#include "world/waves/wave_spot.hpp"

namespace tarn {

using glm::vec2, std::abs, std::floor, std::max, std::min, std::sqrt;

// NOLINTBEGIN(misc-use-internal-linkage)
#include "world/waves/foam_life.glsl"
#include "world/waves/heave.glsl"

#include "world/waves/standing_waves.glsl"
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr float nudge = 1.0F / 512; // metres or seconds

/// `height` takes a step from the place.
template <class Height>
Rapids with_slope(const Height& height) {
    const float here_m = height(vec2());
    return {here_m, (vec2(height(vec2(nudge, 0)), height(vec2(0, nudge))) - here_m) / nudge};
}

float gain_at(const WaveSpot& spot, vec2 step_m) {
    return spot.site.amplitude + glm::dot(spot.trends.amplitude, step_m);
}

float depth_at(const WaveSpot& spot, vec2 step_m) {
    return spot.site.depth_m + glm::dot(spot.trends.depth_m, step_m);
}

} // namespace

StandingRapids standing_rapids(const FieldCursor& cursor, const WaveSpot& spot) {
    const auto corners = cursor.corners();
    const auto wave = [&](int at) { return corners[at]->standing_wave(); };
    const StandingCell cell{wave(0), wave(1), wave(2), wave(3)};
    const auto height = [&](vec2 step_m) {
        const vec2 flow(spot.site.flow_mps.x + glm::dot(spot.trends.flow_x, step_m),
                        spot.site.flow_mps.y + glm::dot(spot.trends.flow_z, step_m));
        const vec2 carrier = standing_carrier(flow, depth_at(spot, step_m), 1 / cursor.texels_per_m());
        return gain_at(spot, step_m) * standing_height(standing_wave(
                                           cell, cursor.in_cell() + step_m * cursor.texels_per_m(), carrier));
    };
    const bool stands =
        std::ranges::any_of(corners, [](const Texel* texel) { return texel->standing_wave() != vec2(); });
    return {stands ? with_slope(height) : Rapids{}, cursor.share(&Texel::churn)};
}

Rapids rapids_at(const FieldCursor& cursor, const WaveSpot& spot, double time_s) {
    const StandingRapids standing = standing_rapids(cursor, spot);
    if (standing.churn == 0) {
        return standing.waves;
    }
    // Near the period's end a float is too coarse to difference.
    constexpr float clock_step_s = 1.0F / 64;
    const auto clock_s = static_cast<float>(glm::mod(spot.site.speed * time_s, double{wave_period_s}));
    const vec2 churning = cursor.gradient(&Texel::churn) / 255.0F;
    const auto height = [&](vec2 step_m, float later_s = 0) {
        return gain_at(spot, step_m) * heave_of(standing.churn + glm::dot(churning, step_m),
                                                depth_at(spot, step_m), clock_s + later_s);
    };
    const Rapids heave = with_slope(height);
    return {standing.waves.height_m + heave.height_m, standing.waves.slope + heave.slope,
            spot.site.speed * (height({}, clock_step_s) - height({}, -clock_step_s)) / (2 * clock_step_s)};
}

} // namespace tarn
