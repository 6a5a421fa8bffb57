// A river's current, found in one of two ways: guided by its channel, or by solving the shallow-water
// equations, which gives its level and its shore too.
#pragma once

#include "bake/bodies/shape.hpp"

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tarn {

inline constexpr double fastest_flow_mps = 8; // of guided water

/// Sideways for each metre downstream. Past a bank that opens faster, or behind a rock, the water is
/// sheltered.
inline constexpr double stream_spread = 0.18;

/// Manning's law: at one slope, speed grows as depth^(2/3), and so discharge as depth^(5/3).
inline double manning_speed(double depth_m) {
    return depth_m > 0 ? std::cbrt(depth_m * depth_m) : 0;
}

/// A cross-section. A river is two or more of them, upstream first and a few cells apart.
struct FlowStation {
    glm::dvec2 place{};
    glm::dvec2 heading{1, 0}; // downstream, of length 1
    double width_m = 0;
    double discharge_m3s = 0;
    double level_m = 0; // with depth_m, the channel to carve; hydraulic flow only
    double depth_m = 0;
};

/// A place in a river's channel.
struct ChannelPlace {
    glm::dvec2 place{};
    double station = 0;  // 2.5 is midway from station 2 to station 3
    double offset_m = 0; // from the centre line, towards (-heading.y, heading.x)
};

struct Sounding {
    double depth_m = 0; // to the bed; 0 or less on islands and banks
    double rock_m = 0;  // the height of whatever stands on the bed
};

/// Carries each station's discharge through its section, faster where deeper, around whatever is dry, and
/// back in its lee. A reach is solved when it is first asked for. Any number of threads may ask.
class GuidedFlow {
public:
    /// It is kept, and called from any thread.
    using Depth = std::function<Sounding(const ChannelPlace&)>;

    GuidedFlow(std::vector<FlowStation> stations, double cell_m, Depth depth);
    ~GuidedFlow();

    /// In m/s, at a place beside `station` whose bed is `depth_m` down. It is the mean over that depth, and
    /// so slower above a drowned rock.
    [[nodiscard]] glm::dvec2 flow_at(glm::dvec2 place, double station, double depth_m) const;

    /// Where two reaches meet, and over how many stations they fade into each other.
    struct Joint {
        std::size_t station = 0;
        std::size_t fade = 0;
    };
    [[nodiscard]] std::vector<Joint> joints() const;

    /// For cache keys: the stations that decide the flow from `first` to `last`, with the joints among them.
    [[nodiscard]] std::pair<std::size_t, std::size_t> solved_for(std::size_t first, std::size_t last) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The most cells, wet or dry, in the corridor that one hydraulic river may flood.
inline constexpr std::size_t most_hydraulic_cells = 4'000'000;

/// How far from its centre line hydraulic water may spread, and so how far the solve reads the terrain.
/// The room beside the channel is doubled `widenings` times.
double hydraulic_reach_m(double width_m, double cell_m, int widenings);

struct HydraulicDesc {
    std::span<const FlowStation> stations{};
    /// Of the water that the river ends in. River::outflow_level_m comes first, and uniform flow last.
    std::optional<double> mouth_level_m{};
    /// The height of the bed with any prop that is in water of about this level. Optional; called from any
    /// thread.
    std::function<double(glm::dvec2 place, double bed_m, double level_m)> with_props{};
    /// Whether other water lies at a place, which a flood may end against. Optional.
    std::function<bool(glm::dvec2 place)> is_other_water{};
    /// Steps the whole river, uncorrected, until all of it is steady. Slow; it is the reference in tests.
    bool unaided = false;
};

struct HydraulicReport {
    bool converged = false;
    std::int64_t steps = 0;
    double cell_steps = 0; // the work: each step counts the cells that it updates
    double simulated_s = 0;
    double inflow_m3s = 0;
    double outflow_m3s = 0;
    double unsettled_m3s = 0; // still filling or leaving the cells of the worst reach, all as positive

    /// Props that leave the river no way through at the level that it would have without them.
    struct Dam {
        glm::dvec2 place{};
        double rise_m = 0; // of the water behind it
    };
    std::optional<Dam> dam{};

    /// The deepest water against the corridor's side, where that could grow no further.
    struct Cut {
        glm::dvec2 place{};
        double depth_m = 0;
    };
    std::optional<Cut> cut{};

    int widenings = 0;
    bool overflows = false; // its carved banks

    /// For a BakeNote.
    [[nodiscard]] std::string text() const;
};

/// The water at one texel of the bake. Plain data without padding, so a cache may keep its bytes.
struct HydraulicCell {
    std::int32_t column = 0; // from the terrain's corner
    std::int32_t row = 0;
    float level_m = 0;
    float depth_m = 0;    // over any rock; negative in the ring of dry cells around the water
    float bed_m = 0;      // under any rock
    float flow_x_mps = 0; // the mean from the level down to that bed
    float flow_z_mps = 0;
    float white_water = 0;
};

struct HydraulicSolution {
    std::vector<HydraulicCell> cells{}; // by row, then column
    HydraulicReport report{};
};

/// Steady flow over the terrain, or over the stations' channel where the river is carved. The corridor grows
/// until it holds the flood. It reads `carve`, `manning_n`, `outflow_level_m` and `source` of `river`.
/// The same bytes on any threads and CPU.
Result<HydraulicSolution> solve_hydraulics(const BakeGround& ground, const River& river,
                                           const HydraulicDesc& desc, const Tasks& tasks);

struct HydraulicSample {
    double shore_m = 0; // to the wet edge, positive in water
    double level_m = 0; // on land, that of the nearest water
    double depth_m = 0; // down to the bed under any rock; 0 on land
    glm::dvec2 flow_mps{};
    double white_water = 0; // 0 to 1
};

/// A solution, read at any place.
class HydraulicField {
public:
    HydraulicField(const BakeGround& ground, std::vector<HydraulicCell> cells);

    /// Empty on land further from the water than BakeGround::sample_reach_m.
    [[nodiscard]] std::optional<HydraulicSample> sample(glm::dvec2 place) const;

    /// As Shape::detailed_parts.
    void detailed_parts(const std::function<void(const Box&)>& name) const;

    [[nodiscard]] Interval levels_m() const { return levels_m_; }

private:
    [[nodiscard]] const HydraulicCell* find(int column, int row) const;

    glm::dvec2 origin_m_{};
    double cell_m_ = 1;
    double reach_m_ = 0;
    std::vector<HydraulicCell> cells_;
    std::vector<std::uint32_t> row_starts_; // into cells_, from the first row to one past the last
    Segments shore_;                        // each numbered with a wet cell beside it
    Interval levels_m_{};
};

} // namespace tarn
