#include "world/live/edges.hpp"

#include "core/groups.hpp"
#include "world/live/start.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

namespace tarn {
namespace {

using Law = Edge::Law;

constexpr int slope_cells = 16;       // over which the ground's fall towards an edge is measured
constexpr int flood_plain_cells = 64; // along the edge from a river, where its slope holds
constexpr double least_slope = 1e-4;
constexpr float brink = 1e6F;     // a roominess at which the flow is critical
constexpr double settling_s = 20; // over which a lasting flow stops raising the level against still water

float fall_towards(const Edge& edge, const LiveGrid& grid) {
    for (int back = slope_cells; back > 0; back /= 2) {
        if (const LiveCell far = grid.layout.at(edge.place - back * four_ways[edge.way]); far.is_inside) {
            return (grid.natural_m[far.cell] - grid.natural_m[edge.cell]) /
                   static_cast<float>(back * grid.layout.frame.cell_m);
        }
    }
    return 0;
}

float roominess_of_land(const Edge& edge, const RegionSetup& region, const LiveGrid& grid) {
    if (region.edge != LiveEdge::downhill) {
        return region.edge == LiveEdge::open ? brink : 0;
    }
    const double slope = fall_towards(edge, grid);
    return slope < least_slope ? 0 : static_cast<float>(std::sqrt(slope) / std::max(region.manning_n, 1e-6));
}

glm::dvec2 flux_of(const Texel& texel) {
    return is_wet(texel)
               ? glm::dvec2(texel.flow_x_mps, texel.flow_z_mps) * double{texel.level_m - texel.bed_m}
               : glm::dvec2();
}

/// A river's faces are left as inlets, for `Crossings` to sort.
Edge edge_at(const Resident& resident, const LiveSetup& setup, const LiveGrid& grid, glm::ivec2 place,
             int way) {
    const LiveLayout& layout = grid.layout;
    const glm::ivec2 beyond = place + four_ways[way];
    const LiveCell own = layout.at(place);
    const LiveCell holder = way < 2 ? own : layout.at(beyond);
    Edge edge{place, way, own.cell, holder.cell, own.block};
    const Texel& inside = grid.baked.at(place);
    const auto kind_of = [&](const Texel& texel) {
        return texel.body == no_body ? std::nullopt
                                     : std::optional(resident.index.info.bodies[texel.body].kind);
    };
    // Rivers and the sea go on past the terrain, and lakes end there.
    const bool on_rim = layout.frame.terrain.within({beyond, beyond}).empty();
    if (!on_rim) {
        edge.outside = grid.baked.at(beyond);
    } else if (kind_of(inside) == BodyKind::river || kind_of(inside) == BodyKind::ocean) {
        edge.outside = inside;
        edge.outside.shore_m = inside.shore_m == 0 ? 1 : inside.shore_m;
    }
    edge.floor_m = std::max(grid.natural_m[own.cell], grid.props_m[own.cell]);
    edge.baked_depth_m =
        baked_level_m(inside, edge.floor_m, layout.frame.cell_m, nullptr).value_or(edge.floor_m) -
        edge.floor_m;
    const RegionSetup& region = setup.regions[layout.regions[own.cell]];
    edge.on_land = region.edge;
    edge.roominess = roominess_of_land(edge, region, grid);
    const bool flows = edge.baked_depth_m > 0 && is_wet(edge.outside);
    if (flows) {
        const glm::dvec2 flux = (flux_of(inside) + flux_of(edge.outside)) / 2.0;
        edge.baked_flux_m2s =
            static_cast<float>(edge.outwards() * (on_rim ? flux_of(edge.outside) : flux)[edge.axis()]);
    }
    edge.law = !kind_of(edge.outside)                     ? Law::rating
               : kind_of(edge.outside) != BodyKind::river ? Law::level
               : flows                                    ? Law::inlet
                                                          : Law::rating;
    return edge;
}

/// The stretches of the outline that rivers cross.
class Crossings {
public:
    Crossings(const Resident& resident, double cell_m, std::vector<Edge>& edges)
        : resident_(resident), cell_m_(cell_m), edges_(edges) {
        for (std::size_t at = 0; at < edges.size(); ++at) {
            by_place_.emplace(GridPlace{edges[at].place.x, edges[at].place.y}, at);
        }
    }

    void settle() {
        Groups groups(edges_.size());
        for (std::size_t at = 0; at < edges_.size(); ++at) {
            for_neighbours(at, parting_cells, [&](std::size_t other) {
                if (is_river(at) && is_river(other) &&
                    edges_[at].outside.body == edges_[other].outside.body) {
                    groups.join(at, other);
                }
            });
        }
        std::map<std::uint32_t, std::vector<std::size_t>> crossings;
        for (std::size_t at = 0; at < edges_.size(); ++at) {
            if (is_river(at)) {
                crossings[groups.of(at)].push_back(at);
            }
        }
        for (const auto& [first, faces] : crossings) {
            settle(faces);
        }
        spread_to_banks();
    }

private:
    static constexpr int parting_cells = 4; // rocks up to this wide leave a crossing whole

    /// A bank's edge, and the flux for each unit of conveyance that its river has, along x and z.
    struct Reached {
        std::size_t edge = 0;
        glm::dvec2 drift{};
        bool enters = false;
        int cells = 0;
    };

    [[nodiscard]] bool is_river(std::size_t at) const { return edges_[at].law == Law::inlet; }

    template <class Visit>
    void for_neighbours(std::size_t at, int reach, const Visit& visit) const {
        const glm::ivec2 place = edges_[at].place;
        for (int column = place.x - reach; column <= place.x + reach; ++column) {
            const auto end = by_place_.upper_bound({column, place.y + reach});
            for (auto found = by_place_.lower_bound({column, place.y - reach}); found != end; ++found) {
                visit(found->second);
            }
        }
    }

    /// What the bake put into the river here, where its texels add up to about that.
    [[nodiscard]] double stated_discharge_m3s(const Edge& edge, double summed_m3s) const {
        constexpr double leeway = 0.25;
        const glm::dvec2 place = to_glm(CellFrame(resident_.index.info).place_of(edge.place));
        const auto river = std::ranges::find(resident_.index.rivers, edge.outside.body, &RiverLine::body);
        if (river == resident_.index.rivers.end() || river->points.empty()) {
            return summed_m3s;
        }
        const double stated_m3s = std::ranges::min(river->points, {}, [&](const RiverPoint& point) {
                                      return glm::distance(place, {point.position.x, point.position.z});
                                  }).discharge_m3s;
        return std::abs(stated_m3s - summed_m3s) < leeway * summed_m3s ? stated_m3s : summed_m3s;
    }

    static float roominess_for(const Edge& edge, glm::dvec2 drift) {
        return static_cast<float>(std::max(edge.outwards() * drift[edge.axis()], 0.0));
    }

    void settle(std::span<const std::size_t> faces) {
        double in_m3s = 0;
        double out_m3s = 0;
        glm::dvec2 flux{};
        double conveyed = 0;
        for (const std::size_t at : faces) {
            const Edge& edge = edges_[at];
            (edge.baked_flux_m2s < 0 ? in_m3s : out_m3s) += std::abs(edge.baked_flux_m2s) * cell_m_;
            flux += flux_of(edge.outside);
            conveyed += conveyance(edge.outside.level_m - edge.outside.bed_m);
        }
        const bool enters = in_m3s > 2 * out_m3s;
        const double summed_m3s = std::abs(in_m3s - out_m3s);
        const double stated_m3s = stated_discharge_m3s(edges_[faces.front()], summed_m3s);
        const glm::dvec2 drift = flux / conveyed;
        for (const std::size_t at : faces) {
            Edge& edge = edges_[at];
            edge.spate_share_per_m =
                enters ? static_cast<float>(std::max(-edge.baked_flux_m2s, 0.0F) / in_m3s) : 0;
            edge.baked_flux_m2s *= summed_m3s > 0 ? static_cast<float>(stated_m3s / summed_m3s) : 1;
            edge.crossing_m3s = static_cast<float>(stated_m3s);
            edge.roominess = enters ? 0 : roominess_for(edge, drift);
            // Water that hardly moves is held at its level, as a lake is.
            edge.law = enters || edge.baked_flux_m2s < 0 ? Law::inlet
                       : in_m3s + out_m3s == 0           ? Law::level
                                                         : Law::rating;
            pending_.push_back({at, drift, enters});
        }
    }

    /// Beside a river that leaves, a flood leaves as it does. Beside one that enters, it does not run
    /// upstream.
    void spread_to_banks() {
        std::vector<bool> seen(edges_.size());
        for (const Reached& start : pending_) {
            seen[start.edge] = true;
        }
        for (; !pending_.empty(); pending_.pop_front()) {
            const Reached from = pending_.front();
            for_neighbours(from.edge, 1, [&](std::size_t at) {
                if (Edge& edge = edges_[at]; !seen[at] && from.cells < flood_plain_cells) {
                    seen[at] = true;
                    constexpr double least_facing =
                        0.3; // the cosine between the edge's way out and the river
                    const float facing = roominess_for(edge, from.enters ? -from.drift : from.drift);
                    if (edge.law == Law::rating && edge.on_land == LiveEdge::downhill &&
                        facing > least_facing * glm::length(from.drift)) {
                        edge.roominess = from.enters ? 0 : facing;
                    }
                    pending_.push_back({at, from.drift, from.enters, from.cells + 1});
                }
            });
        }
    }

    const Resident& resident_;
    double cell_m_;
    std::vector<Edge>& edges_;
    std::multimap<GridPlace, std::size_t> by_place_;
    std::deque<Reached> pending_;
};

double rated_flux_m2s(const Edge& edge, double level_m) {
    const double now = conveyance(level_m - edge.floor_m);
    const double baked = conveyance(edge.baked_depth_m);
    const double own_m2s = std::max(edge.baked_flux_m2s, 0.0F);
    return now < baked ? own_m2s * now / baked : own_m2s + edge.roominess * (now - baked);
}

} // namespace

double conveyance(double depth_m) {
    if (!(depth_m > 1e-9)) {
        return 0;
    }
    // The cube root of the square, by Newton's method, as C libraries differ in their last bits.
    const double square = depth_m * depth_m;
    const double fourth_root = std::sqrt(depth_m);
    const double sixteenth_root = std::sqrt(std::sqrt(fourth_root));
    double root = fourth_root * sixteenth_root * std::sqrt(std::sqrt(sixteenth_root));
    for (int round = 0; round < 2; ++round) {
        root = (2 * root + square / (root * root)) / 3;
    }
    return depth_m * root;
}

std::vector<Edge> find_edges(const Resident& resident, const LiveSetup& setup,
                             std::span<const RiverEnd> river_ends, const LiveGrid& grid) {
    constexpr int side = LiveBlock::side;
    const LiveLayout& layout = grid.layout;
    std::vector<Edge> edges;
    for (const LiveBlock& block : layout.blocks) {
        block.for_each([&](std::uint32_t /*cell*/, glm::ivec2 place) {
            for (int way = 0; way < std::ssize(four_ways); ++way) {
                const glm::ivec2 next = place - block.corner + four_ways[way] + side;
                if (!layout.blocks[block.beside(next / side - 1)].holds(next.x % side, next.y % side)) {
                    edges.push_back(edge_at(resident, setup, grid, place, way));
                }
            }
        });
    }
    // A river that begins or ends just inside reaches the outline with its cap, and is not to be counted
    // twice.
    std::erase_if(edges, [&](const Edge& edge) {
        return edge.law == Law::inlet && std::ranges::any_of(river_ends, [&](const RiverEnd& end) {
                   const glm::dvec2 away = to_glm(layout.frame.place_of(edge.place)) - end.place_m;
                   return end.body == edge.outside.body && glm::dot(away, end.inwards) < 0 &&
                          glm::length(away) < end.reach_m;
               });
    });
    Crossings(resident, layout.frame.cell_m, edges).settle();
    std::erase_if(edges, [](const Edge& edge) {
        return edge.law == Law::rating && edge.roominess == 0 && edge.baked_flux_m2s == 0;
    });
    for (Edge& edge : edges) {
        edge.flow = {edge.baked_flux_m2s, edge.baked_flux_m2s};
    }
    return edges;
}

float level_outside(const Edge& edge, const LevelChanges* levels) {
    Texel now = edge.outside;
    if (levels != nullptr) {
        levels->apply(now);
    }
    const bool is_backed_up = edge.law == Law::rating && now.level_m != edge.outside.level_m;
    return (edge.law == Law::level || is_backed_up) && is_wet(now) ? now.level_m : no_height_m;
}

void pass_water(Edge& edge, StepSize step, const LiveGrid& grid) {
    const WaterGrid& water = grid.water;
    const double depth_m = water.depth_m[edge.cell];
    if (depth_m <= film_m && !edge.meets_still_water() && edge.law != Law::inlet) {
        edge.flow.flux_m2s = 0;
        return;
    }
    const double cell_mps = step.cell_m / step.seconds;
    const std::uint32_t inner_face =
        edge.way < 2 ? (edge.way == 0 ? edge.cell - 1 : water.north(edge.cell)) : edge.cell;
    const double arriving_mps = edge.outwards() * water.speed_mps[edge.axis()][inner_face];
    const double wave_mps = std::sqrt(gravity_mps2 * depth_m);
    const double baked_mps = edge.baked_depth_m > 0 ? edge.baked_flux_m2s / edge.baked_depth_m : 0;
    const double most_m2s =
        depth_m * std::min(std::max({wave_mps, arriving_mps, baked_mps}), step.most_cells * cell_mps);
    double flux_m2s = 0;
    if (edge.law == Law::inlet) {
        flux_m2s = -edge.inflow_m2s;
    } else if (edge.meets_still_water()) {
        // Waves pass out as they would into more water (Flather 1976).
        const double over_m = std::max(edge.flow.outside_m - grid.floor_m[edge.cell], 0.0F);
        const double outer_wave_mps = std::sqrt(gravity_mps2 * over_m);
        const double passing_mps = std::min(std::max(wave_mps, outer_wave_mps), cell_mps / 4);
        flux_m2s = std::max(edge.flow.usual_m2s + passing_mps * (depth_m - over_m),
                            -critical_share * over_m * outer_wave_mps);
    } else {
        flux_m2s = rated_flux_m2s(edge, grid.level_m(edge.cell));
        // Water that outruns its waves feels nothing of what lies ahead.
        flux_m2s = flux_m2s > 0 && edge.roominess > 0 && arriving_mps > wave_mps ? most_m2s : flux_m2s;
    }
    edge.flow.flux_m2s = static_cast<float>(std::min(flux_m2s, most_m2s));
    edge.flow.usual_m2s +=
        (edge.flow.flux_m2s - edge.flow.usual_m2s) * static_cast<float>(step.seconds / settling_s);
}

void write_flow(const Edge& edge, LiveGrid& grid) {
    const float flux_m2s = edge.flow.flux_m2s;
    float speed_mps = 0;
    if (flux_m2s > 0) {
        speed_mps = flux_m2s / std::max({grid.water.depth_m[edge.cell], edge.baked_depth_m / 2, film_m});
    } else if (flux_m2s < 0) { // it enters no thinner than half of its critical depth
        const double unit_m = -flux_m2s / std::sqrt(gravity_mps2);
        const auto least_m = static_cast<float>(conveyance(unit_m) / unit_m / 2);
        speed_mps =
            flux_m2s / std::max({grid.water.depth_m[edge.cell], edge.baked_depth_m / 2, least_m, film_m});
    }
    grid.set_face(edge.axis(), edge.face, edge.outwards() * speed_mps, edge.outwards() * flux_m2s);
}

} // namespace tarn
