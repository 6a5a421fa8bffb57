#include "render/passes/ripples/ripple_checks.hpp"

#include "core/try.hpp"
#include "render/passes/ripples/ripples_shared.glsl"
#include "world/queries/query_checks.hpp"
#include <algorithm>
#include <bit>
#include <fmt/core.h>

namespace tarn::render {
namespace {

constexpr std::size_t most_shape_texels = 256; // along a side, and in time

Result<void> check_range(const char* list, std::size_t index, const char* member, double value, double low,
                         double high) {
    if (value >= low && value <= high) {
        return {};
    }
    return Error{fmt::format("is {}, and must be from {} to {}", value, low, high), "", 0,
                 fmt::format("{}[{}].{}", list, index, member)};
}

} // namespace

Result<void> check_ripple_desc(const RippleDesc& desc) {
    if (!std::has_single_bit(desc.side) || desc.side < 16 || desc.side > most_ripple_side) {
        return Error{
            fmt::format("is {}, and must be a power of two from 16 to {}", desc.side, most_ripple_side), "",
            0, "ripples.side"};
    }
    if (!(desc.cell_m >= 0.02 && desc.cell_m <= 4)) {
        return Error{fmt::format("is {}, and must be from 0.02 to 4", desc.cell_m), "", 0, "ripples.cell_m"};
    }
    if (!(desc.step_s >= 1.0 / 240 && desc.step_s <= 0.1)) {
        return Error{fmt::format("is {}, and must be from 1/240 to 1/10", desc.step_s), "", 0,
                     "ripples.step_s"};
    }
    return {};
}

Result<void> check_splash_shape(const SplashShape& shape) {
    const std::size_t square = std::size_t{shape.side} * shape.side;
    if (shape.side > most_shape_texels || (square == 0) != shape.texels.empty() ||
        (square > 0 &&
         (shape.texels.size() % square != 0 || shape.texels.size() / square > most_shape_texels))) {
        return Error{
            fmt::format(
                "has {} texels and a side of {}; it needs 1 to {} whole squares with a side of up to {}",
                shape.texels.size(), shape.side, most_shape_texels, most_shape_texels),
            "", 0, "splash_shape"};
    }
    if (!std::ranges::all_of(shape.texels, [](Vec2 texel) {
            return texel.x >= 0 && texel.x <= 1 && texel.y >= 0 && texel.y <= 1;
        })) {
        return Error{"must all be from 0 to 1", "", 0, "splash_shape.texels"};
    }
    return {};
}

Result<void> check_stirring(const Stirring& stirring) {
    if (!(glm::length(to_glm(stirring.centre)) <= world_reach_m)) {
        return Error{"must be within 1e9 m of the origin", "", 0, "centre"};
    }
    if (stirring.wakes.size() > most_wakes) {
        return Error{fmt::format("has {}; pass the {} that matter most", stirring.wakes.size(), most_wakes),
                     "", 0, "wakes"};
    }
    for (std::size_t at = 0; const Splash& splash : stirring.splashes) {
        TARN_TRY(
            check_range("splashes", at, "position", glm::length(to_glm(splash.position)), 0, world_reach_m));
        TARN_TRY(check_range("splashes", at, "time_s", splash.time_s, -most_time_s, most_time_s));
        TARN_TRY(check_range("splashes", at, "radius_m", splash.radius_m, 0.001, 10));
        TARN_TRY(check_range("splashes", at++, "speed_mps", splash.speed_mps, 0, 100));
    }
    for (std::size_t at = 0; const Wake& wake : stirring.wakes) {
        TARN_TRY(check_range("wakes", at, "position", glm::length(to_glm(wake.position)), 0, world_reach_m));
        TARN_TRY(check_range("wakes", at, "velocity_mps",
                             std::hypot(wake.velocity_mps.x, wake.velocity_mps.y), 0, 100));
        TARN_TRY(check_range("wakes", at, "heading", std::hypot(wake.heading.x, wake.heading.y), 1e-6, 1e6));
        TARN_TRY(check_range("wakes", at, "length_m", wake.length_m, 0, 500));
        TARN_TRY(check_range("wakes", at, "beam_m", wake.beam_m, 0, 500));
        TARN_TRY(check_range("wakes", at++, "draught_m", wake.draught_m, 0, 10));
    }
    return {};
}

} // namespace tarn::render
