#include "world/live/setup.hpp"

#include "core/try.hpp"
#include "world/queries/query_checks.hpp"

#include <tarn/query.hpp>

#include <algorithm>

namespace tarn {
namespace {

Result<void> check_height(const char* field, double height_m) {
    return check_range(field, height_m, -most_live_height_m, most_live_height_m);
}

Result<void> check_ramp(const Ramp& ramp, double lowest, double highest) {
    TARN_TRY(check_range("open", ramp.from, lowest, highest));
    TARN_TRY(check_range("open", ramp.to, lowest, highest));
    TARN_TRY(check_range("opens_s", ramp.start_s, -most_time_s, most_time_s));
    return check_range("opening_s", ramp.over_s, 0, longest_opening_s);
}

} // namespace

double LiveSetup::more_m3s(std::uint16_t body, double time_s) const {
    const auto found = std::ranges::find(spates, body, &Spate::body);
    return found == spates.end() ? 0 : found->more_m3s.at(time_s);
}

RegionSetup setup_of(const LiveDesc& desc) {
    return {.outline = {desc.outline.begin(), desc.outline.end()},
            .manning_n = desc.manning_n,
            .rain_mmph = desc.rain_mmph,
            .edge = desc.edge,
            .water = desc.water.value_or(usual_water)};
}

GateSetup setup_of(const GateDesc& desc) {
    return {.points = {desc.points.begin(), desc.points.end()},
            .crest_m = desc.crest_m,
            .open = {0, desc.opens_s ? 1.0 : 0.0, desc.opens_s.value_or(0), desc.opening_s}};
}

ObstacleSetup setup_of(const ObstacleDesc& desc) {
    return {.outline = {desc.outline.begin(), desc.outline.end()}, .top_m = desc.top_m};
}

SpringSetup setup_of(const SpringDesc& desc) {
    return {.at = desc.at, .discharge_m3s = desc.discharge_m3s};
}

Result<void> check_corners(const char* field, std::span<const Xz> corners, std::size_t least) {
    if (corners.size() < least || corners.size() > most_live_corners) {
        return Error{
            fmt::format("has {} points, must have from {} to {}", corners.size(), least, most_live_corners),
            "", 0, field};
    }
    for (const Xz corner : corners) {
        TARN_TRY(check_range(field, corner.x, -world_reach_m, world_reach_m));
        TARN_TRY(check_range(field, corner.z, -world_reach_m, world_reach_m));
    }
    return {};
}

Result<void> check(const RegionSetup& region) {
    TARN_TRY(check_corners("outline", region.outline, 3));
    TARN_TRY(check_range("manning_n", region.manning_n, 0, 1));
    TARN_TRY(check_range("rain_mmph", region.rain_mmph, 0, most_rain_mmph));
    return check_range("edge", static_cast<int>(region.edge), 0, static_cast<int>(LiveEdge::open));
}

Result<void> check(const GateSetup& gate) {
    TARN_TRY(check_corners("points", gate.points, 2));
    TARN_TRY(check_height("crest_m", gate.crest_m));
    return check_ramp(gate.open, 0, 1);
}

Result<void> check(const ObstacleSetup& obstacle) {
    TARN_TRY(check_corners("outline", obstacle.outline, 3));
    return check_height("top_m", obstacle.top_m);
}

Result<void> check(const SpringSetup& spring) {
    TARN_TRY(check_corners("at", {&spring.at, 1}, 1));
    return check_range("discharge_m3s", spring.discharge_m3s, -most_live_discharge_m3s,
                       most_live_discharge_m3s);
}

bool makes_sense(const LiveSetup& setup, std::size_t body_count) {
    const auto all_good = [](const auto& things, std::uint32_t last_id) {
        std::uint32_t before = 0;
        return things.size() <= most_live_things && std::ranges::all_of(things, [&](const auto& thing) {
                   const auto id = static_cast<std::uint32_t>(thing.id);
                   return std::exchange(before, id) < id && id <= last_id && check(thing);
               });
    };
    const auto good_spate = [&](const Spate& spate) {
        constexpr double most_m3s =
            100 * most_live_discharge_m3s; // a baked river may have more than a live one
        return spate.body < body_count && check_ramp(spate.more_m3s, -most_m3s, most_live_discharge_m3s);
    };
    return all_good(setup.regions, setup.last.region) && all_good(setup.gates, setup.last.gate) &&
           all_good(setup.obstacles, setup.last.obstacle) && all_good(setup.springs, setup.last.spring) &&
           setup.spates.size() <= body_count && std::ranges::all_of(setup.spates, good_spate);
}

} // namespace tarn
