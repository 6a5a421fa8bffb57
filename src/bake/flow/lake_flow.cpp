#include "bake/flow/lake_flow.hpp"

#include "core/groups.hpp"

#include <algorithm>
#include <numeric>

namespace tarn {
namespace {

constexpr double most_wet_cells = 16'000;
constexpr double most_cells = 250'000;
constexpr double shallowest_m = 0.02; // that counts as water
constexpr int dry = -1;

/// The wet cells, by rows. Each is linked to the next one east and south.
struct Network {
    struct Cell {
        glm::ivec2 at{};
        double depth_m = 0;
        std::array<int, 2> next{dry, dry};
        std::array<double, 2> link{}; // the conveyance of those faces
        double diagonal = 0;
    };
    std::vector<Cell> cells{};

    template <class Visit>
    void for_each_link(const Visit& visit) const {
        for (std::size_t from = 0; from < cells.size(); ++from) {
            for (int axis = 0; axis < 2; ++axis) {
                if (cells[from].next[axis] != dry) {
                    visit(from, static_cast<std::size_t>(cells[from].next[axis]), axis);
                }
            }
        }
    }

    /// What leaves each cell, under these heads.
    void outflows(std::span<const double> heads, std::span<double> out) const {
        std::ranges::fill(out, 0);
        for_each_link([&](std::size_t from, std::size_t to, int axis) {
            const double flux = cells[from].link[axis] * (heads[from] - heads[to]);
            out[from] += flux;
            out[to] -= flux;
        });
    }

    /// An incomplete Cholesky factorisation, which leaves its pivots' inverses in `diagonal`.
    void factorise() {
        for_each_link([&](std::size_t from, std::size_t to, int axis) {
            cells[from].diagonal += cells[from].link[axis];
            cells[to].diagonal += cells[from].link[axis];
        });
        for (Cell& cell : cells) {
            cell.diagonal = 1.001 * cell.diagonal + 1e-12; // a lake's heads have no fixed zero
        }
        for (Cell& cell : cells) {
            cell.diagonal = 1 / cell.diagonal;
            for (int axis = 0; axis < 2; ++axis) {
                if (cell.next[axis] != dry) {
                    cells[cell.next[axis]].diagonal -= cell.link[axis] * cell.link[axis] * cell.diagonal;
                }
            }
        }
    }

    void precondition(std::span<double> values) const {
        for_each_link([&](std::size_t from, std::size_t to, int axis) {
            values[to] += cells[from].link[axis] * cells[from].diagonal * values[from];
        });
        for (std::size_t at = cells.size(); at-- > 0;) {
            for (int axis = 0; axis < 2; ++axis) {
                values[at] +=
                    cells[at].next[axis] != dry ? cells[at].link[axis] * values[cells[at].next[axis]] : 0;
            }
            values[at] *= cells[at].diagonal;
        }
    }

    /// The heads that drive these surpluses away, by conjugate gradients.
    [[nodiscard]] std::vector<double> heads_for(std::vector<double> surplus) const {
        constexpr int most_steps = 2000;
        constexpr double left_over = 1e-8; // of the squares
        const auto dot = [](const auto& a, const auto& b) {
            return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
        };
        std::vector<double> heads(cells.size()), way(cells.size()), eased, change(cells.size());
        const double enough = left_over * dot(surplus, surplus);
        double before = 1;
        for (int step = 0; step < most_steps && dot(surplus, surplus) > enough; ++step) {
            precondition(eased = surplus);
            const double now = dot(surplus, eased);
            for (std::size_t at = 0; at < way.size(); ++at) {
                way[at] = eased[at] + now / before * way[at];
            }
            outflows(way, change);
            const double stiffness = dot(way, change);
            for (std::size_t at = 0; at < way.size() && stiffness > 0; ++at) {
                heads[at] += now / stiffness * way[at];
                surplus[at] -= now / stiffness * change[at];
            }
            before = now;
        }
        return heads;
    }

    /// Each part that is cut off from the rest gives up its own surplus, evenly.
    void balance(std::span<double> surplus) const {
        Groups parts(cells.size());
        for_each_link([&](std::size_t from, std::size_t to, int /*axis*/) { parts.join(from, to); });
        std::vector<glm::dvec2> sums(cells.size());
        for (std::size_t at = 0; at < cells.size(); ++at) {
            sums[parts.of(at)] += glm::dvec2(surplus[at], 1);
        }
        for (std::size_t at = 0; at < cells.size(); ++at) {
            surplus[at] -= sums[parts.of(at)].x / sums[parts.of(at)].y;
        }
    }
};

double conveyance_of(double depth_m) {
    return depth_m * manning_speed(depth_m);
}

LakeFlow lay_grid(const Box& lake, double finest_m, const std::function<double(glm::dvec2)>& depth_m) {
    constexpr int probes = 32; // a side
    const glm::dvec2 size_m = lake.high - lake.low;
    double wet = 1;
    for (int probe = 0; probe < probes * probes; ++probe) {
        wet += depth_m(lake.low +
                       size_m * (glm::dvec2(probe % probes, probe / probes) + 0.5) / double{probes}) > 0
                   ? 1
                   : 0;
    }
    const double cell_m =
        std::max(finest_m, std::sqrt(size_m.x * size_m.y *
                                     std::max(wet / (probes * probes * most_wet_cells), 1 / most_cells)));
    return {lake.low, cell_m, glm::ivec2(size_m / cell_m) + 1};
}

class Solve {
public:
    Solve(LakeFlow grid, const std::function<double(glm::dvec2)>& depth_m)
        : flow_(std::move(grid)), numbers_(static_cast<std::size_t>(flow_.size.x) * flow_.size.y, dry) {
        for (int index = 0; index < std::ssize(numbers_); ++index) {
            const glm::ivec2 at(index % flow_.size.x, index / flow_.size.x);
            if (const double here_m = depth_m(middle_of(at)); here_m > shallowest_m) {
                numbers_[index] = static_cast<int>(network_.cells.size());
                network_.cells.push_back({at, here_m});
            }
        }
        for (Network::Cell& cell : network_.cells) {
            for (int axis = 0; axis < 2; ++axis) {
                cell.next[axis] = number_of(cell.at + glm::ivec2(1 - axis, axis));
                if (cell.next[axis] != dry) {
                    cell.link[axis] = (conveyance_of(cell.depth_m) +
                                       conveyance_of(network_.cells[cell.next[axis]].depth_m)) /
                                      2;
                }
            }
        }
        surplus_m3s_.resize(network_.cells.size());
    }

    /// Into the first wet cells that lie before its mouth.
    void pour(const Jet& jet) {
        constexpr int strands = 16;
        const double reach_m = jet.reach_m(0);
        std::vector<std::pair<int, double>> shares;
        double total = 0;
        for (int strand = 0; strand < strands; ++strand) {
            const double aside_m = reach_m * ((2.0 * strand + 1) / strands - 1);
            const glm::dvec2 start = jet.mouth + glm::dvec2(-jet.heading.y, jet.heading.x) * aside_m;
            for (double along_m = -jet.width_m / 2; along_m < jet.width_m + 3 * flow_.cell_m;
                 along_m += flow_.cell_m / 2) {
                if (const int cell =
                        number_of(glm::floor((start + jet.heading * along_m - flow_.corner) / flow_.cell_m));
                    cell != dry) {
                    total += shares.emplace_back(cell, jet.profile(0, aside_m)).second;
                    break;
                }
            }
        }
        for (const auto& [cell, share] : shares) {
            surplus_m3s_[cell] += jet.discharge_m3s * share / total;
        }
    }

    /// Moves what it carries from cell to cell.
    void carry(const Jet& jet, double finest_m) {
        const int probes = static_cast<int>(std::clamp(flow_.cell_m / finest_m, 1.0, 8.0));
        const Box reached = jet.bounds().grown(flow_.cell_m);
        network_.for_each_link([&](std::size_t from, std::size_t to, int axis) {
            const glm::dvec2 face =
                (middle_of(network_.cells[from].at) + middle_of(network_.cells[to].at)) / 2.0;
            const double depth_m = (network_.cells[from].depth_m + network_.cells[to].depth_m) / 2;
            for (int probe = 0; probe < probes && reached.meets({face, face}); ++probe) {
                const glm::dvec2 place =
                    face + glm::dvec2(axis, 1 - axis) * (flow_.cell_m * ((probe + 0.5) / probes - 0.5));
                const double flux_m3s = jet.flow_at(place, depth_m)[axis] * depth_m * flow_.cell_m / probes;
                surplus_m3s_[from] -= flux_m3s;
                surplus_m3s_[to] += flux_m3s;
            }
        });
    }

    LakeFlow finish() && {
        network_.balance(surplus_m3s_);
        network_.factorise();
        const std::vector<double> heads = network_.heads_for(surplus_m3s_);
        flow_.cells.resize(numbers_.size());
        const auto result_of = [&](std::size_t cell) -> glm::vec3& {
            return flow_.cells[network_.cells[cell].at.y * flow_.size.x + network_.cells[cell].at.x];
        };
        network_.for_each_link([&](std::size_t from, std::size_t to, int axis) {
            const auto half = static_cast<float>(network_.cells[from].link[axis] * (heads[from] - heads[to]) /
                                                 (2 * flow_.cell_m));
            result_of(from)[axis] += half;
            result_of(to)[axis] += half;
        });
        for (std::size_t cell = 0; cell < network_.cells.size(); ++cell) {
            result_of(cell).z = static_cast<float>(conveyance_of(network_.cells[cell].depth_m));
        }
        return std::move(flow_);
    }

private:
    [[nodiscard]] glm::dvec2 middle_of(glm::ivec2 at) const {
        return flow_.corner + (glm::dvec2(at) + 0.5) * flow_.cell_m;
    }

    [[nodiscard]] int number_of(glm::ivec2 at) const {
        return at == glm::clamp(at, glm::ivec2(0), flow_.size - 1) ? numbers_[at.y * flow_.size.x + at.x]
                                                                   : dry;
    }

    LakeFlow flow_;
    std::vector<int> numbers_; // in the network, for each cell of the grid
    Network network_;
    std::vector<double> surplus_m3s_;
};

} // namespace

glm::dvec2 LakeFlow::flow_at(glm::dvec2 place, double depth_m) const {
    const glm::dvec2 at = glm::clamp((place - corner) / cell_m - 0.5, glm::dvec2(0), glm::dvec2(size - 1));
    const glm::ivec2 low(at);
    const glm::ivec2 high = glm::min(low + 1, size - 1);
    const glm::dvec2 share = at - glm::dvec2(low);
    const auto row = [&](int number) {
        return glm::mix(glm::dvec3(cells[number * size.x + low.x]),
                        glm::dvec3(cells[number * size.x + high.x]), share.x);
    };
    const glm::dvec3 blend =
        glm::mix(row(low.y), row(high.y), share.y); // dividing after this gives dry cells no say
    return blend.z > 0 ? glm::dvec2(blend) / blend.z * manning_speed(depth_m) : glm::dvec2();
}

LakeFlow solve_lake_flow(const Box& lake, double finest_m, std::span<const Jet> jets,
                         const std::function<double(glm::dvec2)>& depth_m) {
    Solve solve(lay_grid(lake, finest_m, depth_m), depth_m);
    for (const Jet& jet : jets) {
        solve.pour(jet);
        solve.carry(jet, finest_m);
    }
    return std::move(solve).finish();
}

} // namespace tarn
