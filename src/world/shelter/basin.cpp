#include "world/shelter/basin.hpp"

#include "world/queries/cursor.hpp"

namespace tarn {
namespace {

constexpr float closing_spacings = 0.72F; // from a shore: no step along a diagonal can then cross one
constexpr float unknown_shore_m = -1e9F;
constexpr int rings_past_the_body = 3;
constexpr std::array<glm::ivec2, 8> around{
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

} // namespace

Basin::Basin(const std::shared_ptr<const Resident>& resident, std::uint16_t body, const Lattice& points)
    : lattice(points), spacing_m(static_cast<float>(points.step * resident->index.info.cell_m)),
      depth_m(points.count()), open(points.count()) {
    constexpr float same_level_m = 0.25F;
    constexpr float bottomless_m = 1000;
    const WorldInfo& info = resident->index.info;
    const WorldState overviews{resident, TileTable(resident->index.tiles.size()), resident->open_sea};
    const auto level_m = static_cast<float>(info.bodies[body].lowest_level_m);
    const float closing_m = std::min(closing_spacings * spacing_m, shore_reach_m / 2);
    FieldCursor cursor(overviews);
    NodeValues shore_m(points.count(), unknown_shore_m);
    std::size_t node = 0;
    CellBox{{0, 0}, points.size - 1}.for_each([&](glm::ivec2 at) {
        cursor.seek(to_glm(info.terrain_origin_m) +
                    glm::dvec2(points.first + at * points.step) * info.cell_m);
        const Texel& texel = cursor.wettest();
        if (texel.body != no_body && info.bodies[texel.body].kind != BodyKind::river &&
            std::abs(texel.level_m - level_m) < same_level_m) {
            shore_m[node] = cursor.blend(&Texel::shore_m);
            depth_m[node] = level_m - cursor.blend(&Texel::bed_m);
            depth_m[node] =
                depth_m[node] == 0 && shore_m[node] == shore_reach_m ? bottomless_m : depth_m[node];
            open[node] = shore_m[node] > closing_m ? 1 : 0;
        }
        ++node;
    });
    reopen_rocks(shore_m);
    link_shores(std::move(shore_m));
}

bool Basin::holds(glm::ivec2 at) const {
    return at.x >= 0 && at.y >= 0 && at.x < lattice.size.x && at.y < lattice.size.y;
}

/// A rock or a post with open water all round it casts no shadow that the lattice could show.
void Basin::reopen_rocks(const NodeValues& shore_m) {
    constexpr int reach = 2;
    std::vector<std::size_t> rocks;
    CellBox{glm::ivec2(reach), lattice.size - 1 - reach}.for_each([&](glm::ivec2 at) {
        const int node = at.y * lattice.size.x + at.x;
        bool alone = open[node] == 0 && shore_m[node] > -spacing_m / 2;
        for (int along = -reach; alone && along <= reach; ++along) {
            const int row = lattice.size.x;
            alone = (open[node - reach * row + along] & open[node + reach * row + along] &
                     open[node + along * row - reach] & open[node + along * row + reach]) != 0;
        }
        if (alone) {
            rocks.push_back(node);
        }
    });
    for (const std::size_t node : rocks) {
        open[node] = 1;
    }
}

void Basin::link_shores(NodeValues shore_m) {
    const int columns = lattice.size.x;
    const auto place_of = [&](int node) { return glm::ivec2(node % columns, node / columns); };
    std::vector<int> closed;
    for (int node = 0; node < std::ssize(open); ++node) {
        if (open[node] == 0 && shore_m[node] > unknown_shore_m) {
            closed.push_back(node);
        }
    }
    // A lookup blends nodes, so some are needed past the body's last texels.
    std::vector<int> ring;
    for (int node = 0; node < std::ssize(open); ++node) {
        if (shore_m[node] > unknown_shore_m && shore_m[node] < 2 * spacing_m) {
            ring.push_back(node);
        }
    }
    for (int count = 0; count < rings_past_the_body; ++count) {
        for (const int node : std::exchange(ring, {})) {
            for (const glm::ivec2 step : around) {
                const int next = node + step.y * columns + step.x;
                if (holds(place_of(node) + step) && shore_m[next] == unknown_shore_m) {
                    shore_m[next] = std::min(shore_m[node] - spacing_m, 0.0F);
                    ring.push_back(next);
                    closed.push_back(next);
                }
            }
        }
    }
    std::ranges::sort(closed, {}, [&](int node) { return std::pair(-shore_m[node], node); });
    std::vector<std::uint8_t> known = open;
    for (const int node : closed) {
        Link link{node};
        float total = 0;
        for (std::size_t side = 0; side < around.size(); ++side) {
            const int next = node + around[side].y * columns + around[side].x;
            if (!holds(place_of(node) + around[side]) || known[next] == 0) {
                continue;
            }
            // The steepest way offshore counts for nearly all, so nothing comes through a thin wall.
            const float inland_m = std::clamp(shore_m[next] - shore_m[node], 0.0F, 1.5F * spacing_m);
            const float square =
                inland_m * inland_m /
                (spacing_m * spacing_m * glm::dot(glm::vec2(around[side]), glm::vec2(around[side])));
            link.weights[side] = (square * square) * (square * square) + 1e-6F;
            link.inland_m += link.weights[side] * inland_m;
            total += link.weights[side];
        }
        if (total > 0) {
            std::ranges::transform(link.weights, link.weights.begin(),
                                   [&](float weight) { return weight / total; });
            link.inland_m /= total;
            links_.push_back(link);
            known[node] = 1;
        }
    }
}

void Basin::spread_ashore(std::span<float> values, float per_m) const {
    for (const Link& link : links_) {
        float sum = per_m * link.inland_m;
        for (std::size_t side = 0; side < around.size(); ++side) {
            if (link.weights[side] > 0) {
                sum +=
                    link.weights[side] * values[link.node + around[side].y * lattice.size.x + around[side].x];
            }
        }
        values[link.node] = sum;
    }
}

} // namespace tarn
