#include "world/live/floor.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace tarn {
namespace {

constexpr double standing_gap_m = 0.5; // what starts higher over the ground is a roof or a deck

/// Rounded to floats, which takes away the last bits in which C libraries differ.
glm::dvec2 forward_of(const Prop& prop) {
    const double yaw = glm::radians(double{prop.yaw_deg});
    constexpr double steps = 1 << 20;
    return glm::floor(glm::dvec2(std::cos(yaw), std::sin(yaw)) * steps + 0.5) / steps;
}

void stand(glm::ivec2 place, Range heights_m, LiveGrid& grid) {
    if (const LiveCell found = grid.layout.at(place);
        found.is_inside && heights_m.low <= grid.natural_m[found.cell] + standing_gap_m) {
        const double top_m = std::min(heights_m.high, most_live_height_m);
        grid.props_m[found.cell] = std::max(grid.props_m[found.cell], in_height_steps(top_m));
    }
}

void stand_capsule(const Prop& prop, const CellBox& box, LiveGrid& grid) {
    const bool is_log = prop.kind == PropKind::log;
    const double radius_m = prop.size_m * (is_log ? log_radius_per_length : 0.5);
    const double middle_m = prop.position.y + (is_log ? radius_m / 2 : 0);
    const glm::dvec2 middle(prop.position.x, prop.position.z);
    const glm::dvec2 half = forward_of(prop) * (prop.size_m / 2 - radius_m);
    box.for_each([&](glm::ivec2 place) {
        const glm::dvec2 away =
            from_segment(to_glm(grid.layout.frame.place_of(place)), middle - half, middle + half);
        if (const double left_m2 = radius_m * radius_m - glm::dot(away, away); left_m2 > 0) {
            stand(place, {middle_m - radius_m, middle_m + std::sqrt(left_m2)}, grid);
        }
    });
}

/// Its triangles are sampled more finely than the cells, so that upright walls leave no gap.
void stand_model(const Prop& prop, const Model& model, LiveGrid& grid) {
    constexpr double most_steps = 4096;
    const CellFrame& frame = grid.layout.frame;
    const glm::dvec2 forward = forward_of(prop);
    const auto corner = [&](std::size_t at) {
        const glm::dvec3 own = glm::dvec3(to_glm(model.vertices[at].position)) * double{prop.size_m};
        return to_glm(prop.position) + glm::dvec3(own.x * forward.x - own.z * forward.y, own.y,
                                                  own.x * forward.y + own.z * forward.x);
    };
    std::map<GridPlace, Range> heights_m;
    for (std::size_t first = 0; first < model.vertices.size(); first += 3) {
        const glm::dvec3 start = corner(first);
        const glm::dvec3 one = corner(first + 1) - start;
        const glm::dvec3 other = corner(first + 2) - start;
        const double longest_m = std::max(glm::length(one), glm::length(other));
        if (!(longest_m < world_reach_m && glm::length(start) < world_reach_m)) {
            continue;
        }
        const int steps = 1 + static_cast<int>(std::min(3 * longest_m / frame.cell_m, most_steps));
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j) {
                const glm::dvec3 point = start + (one * double(i) + other * double(j)) / double(steps);
                const glm::ivec2 cell = frame.nearest({point.x, point.z});
                Range& held = heights_m[{cell.x, cell.y}];
                held = held.with({point.y, point.y});
            }
        }
    }
    for (const auto& [cell, range] : heights_m) {
        stand({cell.column, cell.row}, range, grid);
    }
}

void raise_floor(std::span<const ObstacleSetup> obstacles, const CellBox& box, LiveGrid& grid) {
    const LiveLayout& layout = grid.layout;
    for_blocks_in(layout, box, [&](int block) {
        layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2 place) {
            if (!box.within({place, place}).empty()) {
                grid.floor_m[cell] =
                    std::max(grid.ground_m(cell), grid.props_m[cell] + in_height_steps(grid.raised_m[cell]));
            }
        });
    });
    for (const ObstacleSetup& obstacle : obstacles) {
        for_cells_in(layout.frame, obstacle.outline, box.within(layout.bounds), [&](glm::ivec2 place) {
            if (const LiveCell found = layout.at(place); found.is_inside) {
                grid.floor_m[found.cell] =
                    std::max(grid.floor_m[found.cell], in_height_steps(obstacle.top_m));
            }
        });
    }
    for_blocks_in(layout, {box.low - 1, box.high}, [&](int block) { grid.fit_faces(layout.blocks[block]); });
}

struct FloorBefore {
    glm::ivec2 place{};
    std::uint32_t cell = 0;
    float floor_m = 0;
};

/// Adds water to the wet cells in and around `places`, ring by ring, until it makes a low wave. Returns their
/// box, which is empty if none is wet.
CellBox spread(double water_m, std::vector<glm::ivec2> places, LiveGrid& grid) {
    constexpr double highest_wave_m = 0.5;
    constexpr double same_water_m = 0.5; // a greater step in the level is a gate or a fall
    std::set<std::uint32_t> cells;
    CellBox box;
    const auto take = [&](glm::ivec2 place, std::optional<double> beside_m) {
        const LiveCell found = grid.layout.at(place);
        const bool takes = found.is_inside && grid.water.depth_m[found.cell] > shown_depth_m &&
                           (!beside_m || std::abs(grid.level_m(found.cell) - *beside_m) < same_water_m) &&
                           cells.insert(found.cell).second;
        box = takes ? box.with(place) : box;
        return takes;
    };
    std::erase_if(places, [&](glm::ivec2 place) { return !take(place, std::nullopt); });
    while (!places.empty() && water_m > highest_wave_m * static_cast<double>(cells.size())) {
        for (const glm::ivec2 place : std::exchange(places, {})) {
            for (const glm::ivec2 way : four_ways) {
                if (take(place + way, grid.level_m(grid.layout.at(place).cell))) {
                    places.push_back(place + way);
                }
            }
        }
    }
    for (const std::uint32_t cell : cells) {
        grid.water.depth_m[cell] += static_cast<float>(water_m / static_cast<double>(cells.size()));
    }
    return box;
}

/// With no water left to join, it stays on top.
CellBox displace(std::span<const FloorBefore> risen, LiveGrid& grid) {
    std::vector<float> depths_m;
    std::vector<glm::ivec2> near;
    double displaced_m = 0;
    for (const FloorBefore& before : risen) {
        float& depth_m = grid.water.depth_m[before.cell];
        depths_m.push_back(depth_m);
        depth_m = std::max(depth_m - (grid.floor_m[before.cell] - before.floor_m), 0.0F);
        displaced_m += double{depths_m.back()} - depth_m;
        for (std::size_t way = 0; way < four_ways.size() && depths_m.back() > 0; ++way) {
            near.push_back(before.place + four_ways[way]);
        }
    }
    const CellBox reached = spread(displaced_m, std::move(near), grid);
    for (std::size_t at = 0; at < risen.size() && reached.empty(); ++at) {
        grid.water.depth_m[risen[at].cell] = depths_m[at];
    }
    return reached;
}

} // namespace

void stand_props(const WorldInfo& info, LiveGrid& grid) {
    std::vector<double> reaches; // of the models, at a scale of 1
    for (const Model& model : info.models) {
        double& reach = reaches.emplace_back();
        for (const ModelVertex& vertex : model.vertices) {
            reach = std::max(reach, glm::length(glm::dvec2(vertex.position.x, vertex.position.z)));
        }
    }
    for (const Prop& prop : info.props) {
        const Xz place{prop.position.x, prop.position.z};
        const double reach_m = prop.size_m * (prop.kind == PropKind::model ? reaches[prop.model] : 0.5);
        const CellBox box = grid.layout.frame.around({&place, 1}, reach_m).within(grid.layout.bounds);
        if (box.empty() || prop.kind == PropKind::reeds || prop.kind == PropKind::tree) {
            continue;
        }
        if (prop.kind == PropKind::model) {
            stand_model(prop, info.models[prop.model], grid);
        } else {
            stand_capsule(prop, box, grid);
        }
    }
}

void lay_floor(std::span<const ObstacleSetup> obstacles, LiveGrid& grid) {
    raise_floor(obstacles, grid.layout.bounds, grid);
}

CellBox change_floor(std::span<const ObstacleSetup> obstacles, const CellBox& box, LiveGrid& grid) {
    std::vector<FloorBefore> risen;
    for_blocks_in(grid.layout, box, [&](int block) {
        grid.layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2 place) {
            risen.push_back({place, cell, grid.floor_m[cell]});
        });
    });
    raise_floor(obstacles, box, grid);
    std::erase_if(risen,
                  [&](const FloorBefore& before) { return grid.floor_m[before.cell] <= before.floor_m; });
    return displace(risen, grid);
}

bool reshape_ground(const GroundChange& change, LiveGrid& grid) {
    const LiveLayout& layout = grid.layout;
    std::map<std::uint32_t, double> shares;
    const auto reach = [&](glm::ivec2 place, double share) {
        if (const LiveCell found = layout.at(place); found.is_inside && share > 0) {
            shares[found.cell] = std::max(shares[found.cell], share);
        }
    };
    for_cells_in(layout.frame, change.outline, layout.bounds, [&](glm::ivec2 place) { reach(place, 1); });
    for (std::size_t at = 0; at < change.outline.size() && change.fade_m > 0; ++at) {
        const std::array ends{change.outline[at], change.outline[(at + 1) % change.outline.size()]};
        layout.frame.around(ends, change.fade_m).within(layout.bounds).for_each([&](glm::ivec2 place) {
            const glm::dvec2 away =
                from_segment(to_glm(layout.frame.place_of(place)), to_glm(ends[0]), to_glm(ends[1]));
            reach(place, glm::smoothstep(change.fade_m, 0.0, glm::length(away)));
        });
    }
    for (const auto& [cell, share] : shares) {
        const double by_m =
            change.to_m ? *change.to_m - grid.natural_m[cell] - grid.raised_m[cell] : change.by_m;
        grid.raised_m[cell] = static_cast<float>(
            std::clamp(grid.raised_m[cell] + share * by_m, -most_live_height_m, most_live_height_m));
    }
    return !shares.empty();
}

} // namespace tarn
