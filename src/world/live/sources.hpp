// Water that comes and goes inside live water: springs, drains, rain, and rivers that begin or end there.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

/// Where a river begins or ends inside, with no other water to take from or give to.
struct RiverEnd {
    std::uint16_t body = 0;
    bool is_source = false;
    double discharge_m3s = 0; // that is made or taken here, as baked
    double carried_m3s = 0;   // by the river here, as baked
    glm::dvec2 place_m{};
    glm::dvec2 inwards{}; // along the river, of length 1
    double reach_m = 0;   // of its rounded cap
    std::vector<LiveCell> cells{};
    std::vector<float> baked_depths_m{};
};

std::vector<RiverEnd> find_river_ends(const Resident& resident, const LiveGrid& grid);

/// The cells that it wells up in, on its own side of any gate. A larger spring takes more of them.
std::vector<LiveCell> cells_of(const SpringSetup& spring, const LiveLayout& layout,
                               std::span<const GateSetup> gates);

class Sources {
public:
    Sources() = default;
    Sources(const LiveSetup& setup, std::span<const RiverEnd> river_ends, double time_s,
            const LiveGrid& grid);

    /// Calls visit(cell, m/s) for each source in a block. A drain takes only what is there.
    template <class Visit>
    void for_each(int block, const LiveGrid& grid, const Visit& visit) const {
        for (std::uint32_t at = first_[block]; at < first_[block + 1]; ++at) {
            visit(wells_[at].cell, rate_mps(wells_[at], grid.water.depth_m[wells_[at].cell]));
        }
        if (has_rain_[block]) {
            grid.layout.blocks[block].for_each(
                [&](std::uint32_t cell, glm::ivec2) { visit(cell, rain_mps_[grid.layout.regions[cell]]); });
        }
    }

    [[nodiscard]] bool has_any(int block) const {
        return first_[block] < first_[block + 1] || has_rain_[block];
    }

private:
    struct Well {
        int block = 0;
        std::uint32_t cell = 0;
        float rate_mps = 0;
        float rated_conveyance = 0; // above 0, the rate is for this, and grows with the depth
    };

    static float rate_mps(const Well& well, float depth_m);

    std::vector<Well> wells_;          // by block
    std::vector<std::uint32_t> first_; // for each block, and an end
    std::vector<float> rain_mps_;      // for each region
    std::vector<bool> has_rain_;       // for each block
};

} // namespace tarn
