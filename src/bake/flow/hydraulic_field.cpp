// Turns the solver's grid into cells that can be kept, and reads those at any place.
#include "bake/flow/corridor.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr float wet_m = 2e-3F;

class Gatherer {
public:
    Gatherer(const Corridor& corridor, const WaterGrid& grid, const MeanWater& water)
        : corridor_(corridor), grid_(grid), water_(water), slots_(corridor.cells.size(), none) {}

    void add_water(std::vector<std::uint32_t> pending) {
        while (!pending.empty()) {
            const std::uint32_t cell = pending.back();
            pending.pop_back();
            if (slots_[cell] == none && corridor_.cells[cell].kind == CellKind::open &&
                water_.depth_m[cell] > wet_m) {
                add(cell, corridor_.cells[cell].bed_m + water_.depth_m[cell],
                    {flow(0, cell, cell - 1), flow(1, cell, grid_.north(cell))});
                pending.insert(pending.end(), {cell - 1, cell + 1, grid_.north(cell), grid_.south(cell)});
            }
        }
    }

    /// Water is white where it runs near or past the speed of its own waves, and along the shear of an eddy.
    void whiten(double cell_m) {
        for (const std::uint32_t cell : added_) {
            HydraulicCell& here = cells_[slots_[cell]];
            const auto beside = [&](std::uint32_t other) -> const HydraulicCell& {
                return slots_[other] == none ? here : cells_[slots_[other]];
            };
            const double spin_per_s =
                (beside(cell + 1).flow_z_mps - beside(cell - 1).flow_z_mps -
                 beside(grid_.south(cell)).flow_x_mps + beside(grid_.north(cell)).flow_x_mps) /
                (2 * cell_m);
            const double speed_mps = glm::length(glm::dvec2(here.flow_x_mps, here.flow_z_mps));
            const double froude = speed_mps / std::sqrt(gravity_mps2 * here.depth_m);
            const double rapids = glm::smoothstep(0.55, 1.2, froude) * glm::smoothstep(0.5, 1.5, speed_mps);
            const double eddies = 0.6 * glm::smoothstep(0.25, 1.0, std::abs(spin_per_s));
            here.white_water = static_cast<float>(rapids + eddies - rapids * eddies);
        }
    }

    /// Queries give the depth to the bed, and that times the flow must be the discharge.
    void spread_flow_over_rocks() {
        for (const std::uint32_t cell : added_) {
            HydraulicCell& here = cells_[slots_[cell]];
            const float share = here.depth_m / (here.depth_m + corridor_.cells[cell].rock_m);
            here.flow_x_mps *= share;
            here.flow_z_mps *= share;
        }
    }

    /// Gives the cells around those added the mean of their neighbours. With `wet`, these are the cells past
    /// the river's ends and the terrain's edge, so that the water reaches both.
    void add_ring(bool wet) {
        const std::size_t inside = added_.size();
        for (std::size_t at = 0; at < inside; ++at) {
            for (const std::uint32_t cell : block_around(added_[at])) {
                const CellKind kind = corridor_.cells[cell].kind;
                if (slots_[cell] != none || (wet && (kind == CellKind::open || kind == CellKind::wall))) {
                    continue;
                }
                glm::dvec4 sum{};
                double depth_sum_m = 0;
                for (const std::uint32_t other : block_around(cell)) {
                    if (slots_[other] < inside) {
                        const HydraulicCell& near = cells_[slots_[other]];
                        sum += glm::dvec4(near.flow_x_mps, near.flow_z_mps, near.level_m, 1);
                        depth_sum_m += near.depth_m;
                    }
                }
                glm::dvec4 mean = sum / sum.w;
                if (wet &&
                    kind == CellKind::outlet) { // the surface falls with the bed, down to the tailwater
                    mean.z =
                        std::min(mean.z, corridor_.cells[cell].bed_m +
                                             std::max<double>(depth_sum_m / sum.w, water_.depth_m[cell]));
                }
                if (!wet) {
                    float& depth_m = add(cell, mean.z, {}).depth_m;
                    if (const float rock_m = corridor_.cells[cell].rock_m; rock_m > 0) {
                        // However tall, it moves the shore no further than to its cell's face.
                        const auto at_face_m = static_cast<float>(-depth_sum_m / sum.w);
                        depth_m = depth_m + rock_m < 0 ? depth_m + rock_m : std::max(depth_m, at_face_m);
                    }
                    depth_m = std::min(depth_m, -wet_m);
                } else if (mean.z > corridor_.cells[cell].bed_m + wet_m) {
                    add(cell, mean.z, mean);
                }
            }
        }
    }

    [[nodiscard]] std::vector<HydraulicCell> in_order() const {
        std::vector<HydraulicCell> cells;
        cells.reserve(cells_.size());
        for (const std::uint32_t slot : slots_) {
            if (slot != none) {
                cells.push_back(cells_[slot]);
            }
        }
        return cells;
    }

private:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    [[nodiscard]] std::array<std::uint32_t, 8> block_around(std::uint32_t cell) const {
        const std::uint32_t north = grid_.north(cell);
        const std::uint32_t south = grid_.south(cell);
        return {north - 1, north, north + 1, cell - 1, cell + 1, south - 1, south, south + 1};
    }

    [[nodiscard]] double flow(int axis, std::uint32_t cell, std::uint32_t behind) const {
        const CellValues& flux = water_.flux_m2s[axis];
        const CellValues& speed = grid_.speed_mps[axis];
        const double most_mps =
            cell_flow_slack_mps + cell_flow_gain * std::max(std::abs(speed[cell]), std::abs(speed[behind]));
        return std::clamp(0.5 * (flux[cell] + flux[behind]) / water_.depth_m[cell], -most_mps, most_mps);
    }

    HydraulicCell& add(std::uint32_t cell, double level_m, glm::dvec2 flow_mps) {
        const Corridor::Cell& ground = corridor_.cells[cell];
        const glm::ivec2 texel = corridor_.texel(cell);
        slots_[cell] = static_cast<std::uint32_t>(cells_.size());
        added_.push_back(cell);
        cells_.push_back({texel.x, texel.y, static_cast<float>(level_m),
                          static_cast<float>(level_m - ground.bed_m),
                          static_cast<float>(ground.bed_m - ground.rock_m), static_cast<float>(flow_mps.x),
                          static_cast<float>(flow_mps.y)});
        return cells_.back();
    }

    const Corridor& corridor_;
    const WaterGrid& grid_;
    const MeanWater& water_;
    std::vector<std::uint32_t> slots_; // for each cell of the corridor, its place in cells_ and added_
    std::vector<HydraulicCell> cells_;
    std::vector<std::uint32_t> added_;
};

glm::dvec2 texel_of(const HydraulicCell& cell) {
    return {cell.column, cell.row};
}

} // namespace

std::vector<HydraulicCell> gather_cells(const Corridor& corridor, const WaterGrid& grid,
                                        const MeanWater& water, std::vector<std::uint32_t> sources,
                                        double cell_m) {
    Gatherer gatherer(corridor, grid, water);
    gatherer.add_water(std::move(sources));
    gatherer.whiten(cell_m);
    gatherer.spread_flow_over_rocks();
    gatherer.add_ring(true);
    gatherer.add_ring(false);
    return gatherer.in_order();
}

HydraulicField::HydraulicField(const BakeGround& ground, std::vector<HydraulicCell> cells)
    : origin_m_(ground.bounds().low), cell_m_(ground.cell_m), reach_m_(ground.sample_reach_m()),
      cells_(std::move(cells)),
      levels_m_{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()} {
    for (std::uint32_t at = 0; at < cells_.size(); ++at) {
        row_starts_.resize(cells_[at].row - cells_.front().row + 1, at);
        if (cells_[at].depth_m > 0) {
            levels_m_ = {std::min<double>(levels_m_.low, cells_[at].level_m),
                         std::max<double>(levels_m_.high, cells_[at].level_m)};
        }
    }
    row_starts_.push_back(static_cast<std::uint32_t>(cells_.size()));

    // Marching squares, in texels: each stretch of wet corners is cut off by one segment.
    std::vector<Segment> shore;
    for (const HydraulicCell& cell : cells_) {
        const std::array corners{&cell, find(cell.column + 1, cell.row), find(cell.column + 1, cell.row + 1),
                                 find(cell.column, cell.row + 1)};
        if (std::ranges::count(corners, nullptr) > 0) {
            continue;
        }
        const auto corner = [&](int at) -> const HydraulicCell& { return *corners[at % 4]; };
        const auto crossing = [&](int at) {
            return glm::mix(texel_of(corner(at)), texel_of(corner(at + 1)),
                            double{corner(at).depth_m} / (corner(at).depth_m - corner(at + 1).depth_m));
        };
        for (int dry = 0; dry < 4; ++dry) {
            if (corner(dry).depth_m <= 0 && corner(dry + 1).depth_m > 0) {
                int last_wet = dry + 1;
                while (corner(last_wet + 1).depth_m > 0) {
                    ++last_wet;
                }
                shore.push_back({crossing(dry), crossing(last_wet),
                                 static_cast<std::uint32_t>(&corner(dry + 1) - cells_.data())});
            }
        }
    }
    shore_ = Segments(std::move(shore));
}

const HydraulicCell* HydraulicField::find(int column, int row) const {
    if (cells_.empty() || row < cells_.front().row || row > cells_.back().row) {
        return nullptr;
    }
    const std::uint32_t* starts = &row_starts_[row - cells_.front().row];
    const std::span cells(cells_.data() + starts[0], cells_.data() + starts[1]);
    const auto found = std::ranges::lower_bound(cells, column, {}, &HydraulicCell::column);
    return found != cells.end() && found->column == column ? &*found : nullptr;
}

std::optional<HydraulicSample> HydraulicField::sample(glm::dvec2 place) const {
    const glm::dvec2 texel = glm::clamp((place - origin_m_) / cell_m_, -1e9, 1e9);
    const glm::ivec2 first(glm::floor(texel));
    const glm::dvec2 share = texel - glm::dvec2(first);
    HydraulicSample sample;
    double known = 0;
    double over_rocks_m = 0;
    for (const glm::ivec2 corner : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
        if (const HydraulicCell* cell = find(first.x + corner.x, first.y + corner.y)) {
            const double weight =
                (corner.x == 1 ? share.x : 1 - share.x) * (corner.y == 1 ? share.y : 1 - share.y);
            known += weight;
            over_rocks_m += weight * cell->depth_m;
            sample.level_m += weight * cell->level_m;
            sample.depth_m += weight * (cell->level_m - cell->bed_m);
            sample.flow_mps += weight * glm::dvec2(cell->flow_x_mps, cell->flow_z_mps);
            sample.white_water += weight * cell->white_water;
        }
    }
    const bool wet = over_rocks_m > 0;
    const auto nearest = shore_.nearest(texel, (wet ? shore_reach_m : reach_m_) / cell_m_);
    if (wet) {
        sample.shore_m = nearest ? nearest->distance * cell_m_ : shore_reach_m;
        return sample;
    }
    if (!nearest) {
        return std::nullopt;
    }
    return HydraulicSample{.shore_m = -nearest->distance * cell_m_,
                           .level_m = sample.level_m + (1 - known) * cells_[nearest->number].level_m};
}

void HydraulicField::detailed_parts(const std::function<void(const Box&)>& name) const {
    for (std::size_t first = 0, last = 0; first < cells_.size(); first = ++last) {
        while (last + 1 < cells_.size() &&
               texel_of(cells_[last + 1]) == texel_of(cells_[last]) + glm::dvec2(1, 0)) {
            ++last;
        }
        name(Box{origin_m_ + texel_of(cells_[first]) * cell_m_, origin_m_ + texel_of(cells_[last]) * cell_m_}
                 .grown(reach_m_));
    }
}

} // namespace tarn
