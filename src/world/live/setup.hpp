// What a scene or a game has asked of live water, as world files and saved states hold it.
#pragma once

#include "core/math.hpp"
#include "world/file/coding.hpp"

#include <tarn/live.hpp>
#include <tarn/result.hpp>

namespace tarn {

inline constexpr double most_live_discharge_m3s = 1e5;
inline constexpr double most_live_height_m = 1e5;
inline constexpr double most_rain_mmph = 1e4;
inline constexpr double longest_opening_s = 1e6;
inline constexpr std::uint16_t usual_water = 0xFFFF;

inline double time_of_step(std::int64_t step) {
    return static_cast<double>(step) / live_steps_a_second;
}

/// A value on its way to another, at an even pace.
struct Ramp {
    double from = 0;
    double to = 0;
    double start_s = 0;
    double over_s = 0;

    [[nodiscard]] double at(double time_s) const {
        return time_s >= start_s + over_s ? to
               : time_s <= start_s        ? from
                                          : from + (to - from) * ((time_s - start_s) / over_s);
    }
    [[nodiscard]] Ramp towards(double goal, double time_s, double duration_s) const {
        return {at(time_s), goal, time_s, duration_s};
    }
};

struct RegionSetup {
    LiveId id = LiveId::none;
    std::vector<Xz> outline{};
    double manning_n = 0;
    double rain_mmph = 0;
    LiveEdge edge = LiveEdge::downhill;
    std::uint16_t water = usual_water;
};

struct GateSetup {
    GateId id = GateId::none;
    std::vector<Xz> points{};
    double crest_m = 0;
    Ramp open{};
};

struct ObstacleSetup {
    ObstacleId id = ObstacleId::none;
    std::vector<Xz> outline{};
    double top_m = 0;
};

struct SpringSetup {
    SpringId id = SpringId::none;
    Xz at{};
    double discharge_m3s = 0;
};

/// How much more than its baked discharge a river brings.
struct Spate {
    std::uint16_t body = 0;
    Ramp more_m3s{};
};

struct LiveSetup {
    std::vector<RegionSetup> regions{};
    std::vector<GateSetup> gates{};
    std::vector<ObstacleSetup> obstacles{};
    std::vector<SpringSetup> springs{};
    std::vector<Spate> spates{};

    struct LastIds {
        std::uint32_t region = 0, gate = 0, obstacle = 0, spring = 0;
    } last{};

    [[nodiscard]] double more_m3s(std::uint16_t body, double time_s) const;
};

// Each has no id yet.
RegionSetup setup_of(const LiveDesc& desc);
GateSetup setup_of(const GateDesc& desc);
ObstacleSetup setup_of(const ObstacleDesc& desc);
SpringSetup setup_of(const SpringDesc& desc);

/// Of a line's or an outline's count and numbers.
Result<void> check_corners(const char* field, std::span<const Xz> corners, std::size_t least);

// Each names the member of its descriptor that is at fault.
Result<void> check(const RegionSetup& region);
Result<void> check(const GateSetup& gate);
Result<void> check(const ObstacleSetup& obstacle);
Result<void> check(const SpringSetup& spring);

[[nodiscard]] bool makes_sense(const LiveSetup& setup, std::size_t body_count);

void code_members(auto& coder, RegionSetup& region) {
    code_each(coder, region.id, region.outline, region.manning_n, region.rain_mmph, region.edge,
              region.water);
}
void code_members(auto& coder, GateSetup& gate) {
    code_each(coder, gate.id, gate.points, gate.crest_m, gate.open);
}
void code_members(auto& coder, ObstacleSetup& obstacle) {
    code_each(coder, obstacle.id, obstacle.outline, obstacle.top_m);
}
void code_members(auto& coder, SpringSetup& spring) {
    code_each(coder, spring.id, spring.at, spring.discharge_m3s);
}
void code_members(auto& coder, Spate& spate) {
    code_each(coder, spate.body, spate.more_m3s);
}
void code_members(auto& coder, LiveSetup& setup) {
    code_each(coder, setup.regions, setup.gates, setup.obstacles, setup.springs, setup.spates, setup.last);
}

} // namespace tarn
