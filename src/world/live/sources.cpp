#include "world/live/sources.hpp"

#include "world/live/edges.hpp"
#include "world/live/start.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tarn {
namespace {

constexpr double end_cells = 4; // along the river, over which its discharge comes or goes

Xz place_of(const RiverPoint& point) {
    return {point.position.x, point.position.z};
}

/// Whether the line through `line` touches `segment`.
bool parts(const std::array<glm::dvec2, 2>& line, const std::array<glm::dvec2, 2>& segment) {
    const glm::dvec2 across(line[0].y - line[1].y, line[1].x - line[0].x);
    return glm::dot(segment[0] - line[0], across) * glm::dot(segment[1] - line[0], across) <= 0;
}

/// The body of any other water that lies at a river's end or just beyond it.
std::optional<std::uint16_t> water_met(const RiverLine& river, const RiverPoint& end,
                                       const Resident& resident, const LiveGrid& grid) {
    const CellFrame& frame = grid.layout.frame;
    const Xz place = place_of(end);
    std::optional<std::uint16_t> met;
    frame.around({&place, 1}, 2 * frame.cell_m).for_each([&](glm::ivec2 cell) {
        if (grid.baked.find(cell) != nullptr && is_wet(grid.baked.at(cell)) &&
            grid.baked.at(cell).body != river.body) {
            met = grid.baked.at(cell).body;
        }
    });
    for (const RiverLine& other : resident.index.rivers) {
        const auto holds = [&](const RiverPoint& point) {
            constexpr double same_level_m = 1;
            return glm::distance(to_glm(place), to_glm(place_of(point))) < point.width_m / 2 + frame.cell_m &&
                   std::abs(point.position.y - end.position.y) < same_level_m;
        };
        if (!met && other.body != river.body && std::ranges::any_of(other.points, holds)) {
            met = other.body;
        }
    }
    return met;
}

/// What a lake lacks of what a river takes from it, once the other rivers have brought and taken theirs.
double shortfall_m3s(const RiverLine& river, std::uint16_t lake, const Resident& resident,
                     const LiveGrid& grid) {
    double brought_m3s = 0;
    double taken_m3s = 0;
    for (const RiverLine& other : resident.index.rivers) {
        const auto meets = [&](const RiverPoint& end) {
            return grid.layout.at(grid.layout.frame.nearest(place_of(end))).is_inside &&
                   water_met(other, end, resident, grid) == lake;
        };
        if (!other.points.empty()) {
            brought_m3s += meets(other.points.back()) ? other.points.back().discharge_m3s : 0;
            taken_m3s += meets(other.points.front()) ? other.points.front().discharge_m3s : 0;
        }
    }
    return taken_m3s > brought_m3s ? river.points.front().discharge_m3s * (1 - brought_m3s / taken_m3s) : 0;
}

std::optional<RiverEnd> end_of(const RiverLine& river, bool is_source, const Resident& resident,
                               const LiveGrid& grid) {
    const LiveLayout& layout = grid.layout;
    const RiverPoint& end = is_source ? river.points.front() : river.points.back();
    const RiverPoint& next = is_source ? river.points[1] : river.points[river.points.size() - 2];
    const Xz place = place_of(end);
    const glm::dvec2 inwards = to_glm(place_of(next)) - to_glm(place);
    if (inwards == glm::dvec2()) {
        return std::nullopt;
    }
    // At the outline, it is an edge that lets the water through.
    const glm::dvec2 along = glm::normalize(inwards);
    for (const double cells : {-1.5, 0.0}) {
        if (!layout.at(layout.frame.nearest(to_api(to_glm(place) + along * (cells * layout.frame.cell_m))))
                 .is_inside) {
            return std::nullopt;
        }
    }
    const double cap_m = 0.75 * end.width_m + 2 * layout.frame.cell_m;
    RiverEnd found{river.body, is_source, end.discharge_m3s, end.discharge_m3s, to_glm(place), along, cap_m};
    if (const auto met = water_met(river, end, resident, grid)) {
        if (!is_source) {
            return std::nullopt;
        }
        const bool from_lake = resident.index.info.bodies[*met].kind == BodyKind::lake;
        found.discharge_m3s = from_lake ? shortfall_m3s(river, *met, resident, grid) : 0;
    }
    const double length_m = std::max(end_cells * layout.frame.cell_m, end.width_m / 8.0);
    layout.frame.around({&place, 1}, end.width_m + length_m)
        .within(layout.bounds)
        .for_each([&](glm::ivec2 at) {
            const glm::dvec2 away = to_glm(layout.frame.place_of(at)) - to_glm(place);
            const double ahead_m = glm::dot(away, along);
            const LiveCell cell = layout.at(at);
            if (!cell.is_inside || ahead_m < 0 || ahead_m > length_m ||
                glm::length(away - ahead_m * along) > end.width_m / 2 + layout.frame.cell_m) {
                return;
            }
            const float floor_m = std::max(grid.natural_m[cell.cell], grid.props_m[cell.cell]);
            if (const auto level_m = baked_level_m(grid.baked.at(at), floor_m, layout.frame.cell_m, nullptr);
                level_m && *level_m - floor_m > shown_depth_m) {
                found.cells.push_back(cell);
                found.baked_depths_m.push_back(*level_m - floor_m);
            }
        });
    return found.cells.empty() ? std::nullopt : std::optional(std::move(found));
}

} // namespace

std::vector<RiverEnd> find_river_ends(const Resident& resident, const LiveGrid& grid) {
    std::vector<RiverEnd> ends;
    for (const RiverLine& river : resident.index.rivers) {
        for (const bool is_source : {true, false}) {
            if (auto end =
                    river.points.size() > 1 ? end_of(river, is_source, resident, grid) : std::nullopt) {
                ends.push_back(*std::move(end));
            }
        }
    }
    return ends;
}

std::vector<LiveCell> cells_of(const SpringSetup& spring, const LiveLayout& layout,
                               std::span<const GateSetup> gates) {
    constexpr double welling_mps = 0.25;
    const double radius_m = std::sqrt(std::abs(spring.discharge_m3s) / welling_mps / pi);
    const glm::ivec2 middle = layout.frame.nearest(spring.at);
    const glm::dvec2 source = to_glm(spring.at);
    std::vector<std::array<glm::dvec2, 2>> walls;
    for (const GateSetup& gate : gates) {
        for (std::size_t at = 1; at < gate.points.size(); ++at) {
            const std::array wall{to_glm(gate.points[at - 1]), to_glm(gate.points[at])};
            if (glm::length(from_segment(source, wall[0], wall[1])) <= radius_m + layout.frame.cell_m) {
                walls.push_back(wall);
            }
        }
    }
    const auto is_in_sight = [&](glm::ivec2 place) {
        const std::array sight{source, to_glm(layout.frame.place_of(place))};
        return std::ranges::none_of(
            walls, [&](const auto& wall) { return parts(wall, sight) && parts(sight, wall); });
    };
    std::vector<LiveCell> cells;
    layout.frame.around({&spring.at, 1}, radius_m).within(layout.bounds).for_each([&](glm::ivec2 place) {
        if (const LiveCell cell = layout.at(place);
            cell.is_inside && glm::length(glm::dvec2(place - middle)) * layout.frame.cell_m <= radius_m &&
            is_in_sight(place)) {
            cells.push_back(cell);
        }
    });
    if (const LiveCell own = layout.at(middle); cells.empty() && own.is_inside) {
        cells.push_back(own);
    }
    return cells;
}

Sources::Sources(const LiveSetup& setup, std::span<const RiverEnd> river_ends, double time_s,
                 const LiveGrid& grid) {
    const LiveLayout& layout = grid.layout;
    const double area_m2 = layout.frame.cell_m * layout.frame.cell_m;
    for (const SpringSetup& spring : setup.springs) {
        const std::vector<LiveCell> cells = cells_of(spring, layout, setup.gates);
        for (const LiveCell cell : cells) {
            const double rate_mps = spring.discharge_m3s / (area_m2 * static_cast<double>(cells.size()));
            wells_.push_back({cell.block, cell.cell, static_cast<float>(rate_mps)});
        }
    }
    for (const RiverEnd& end : river_ends) {
        const double discharge_m3s = end.is_source
                                         ? std::max(end.discharge_m3s + setup.more_m3s(end.body, time_s), 0.0)
                                         : -end.discharge_m3s;
        double conveyed = 0;
        for (const float depth_m : end.baked_depths_m) {
            conveyed += conveyance(depth_m);
        }
        for (std::size_t at = 0; at < end.cells.size(); ++at) {
            const double own = conveyance(end.baked_depths_m[at]);
            wells_.push_back({end.cells[at].block, end.cells[at].cell,
                              static_cast<float>(discharge_m3s * own / (conveyed * area_m2)),
                              end.is_source ? 0 : static_cast<float>(own)});
        }
    }
    std::ranges::sort(wells_, {}, [](const Well& well) { // in full, as sums of floats depend on their order
        return std::tuple(well.block, well.cell, well.rate_mps, well.rated_conveyance);
    });
    first_.resize(layout.blocks.size() + 1);
    for (const Well& well : wells_) {
        ++first_[well.block + 1];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (const RegionSetup& region : setup.regions) {
        constexpr double mmph_per_mps = 3.6e6;
        rain_mps_.push_back(static_cast<float>(region.rain_mmph / mmph_per_mps));
    }
    has_rain_.resize(layout.blocks.size());
    const bool rains = std::ranges::any_of(rain_mps_, [](float rate_mps) { return rate_mps > 0; });
    for (std::size_t block = 0; block < layout.blocks.size() && rains; ++block) {
        bool found = false;
        layout.blocks[block].for_each(
            [&](std::uint32_t cell, glm::ivec2) { found = found || rain_mps_[layout.regions[cell]] > 0; });
        has_rain_[block] = found;
    }
}

float Sources::rate_mps(const Well& well, float depth_m) {
    constexpr float emptying_s = 0.2F; // the quickest that a drain takes its cell's water
    const float gain =
        well.rated_conveyance > 0 ? static_cast<float>(conveyance(depth_m)) / well.rated_conveyance : 1;
    return std::max(well.rate_mps * gain, -depth_m / emptying_s);
}

} // namespace tarn
