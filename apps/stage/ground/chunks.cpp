#include "stage/ground/chunks.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tarn::stage {
namespace {

constexpr int side = Chunk::cells + 1;
constexpr int rim_length = 4 * Chunk::cells;
constexpr std::size_t most_kept = 4000; // 160 MB

/// The grid's vertex at `step` along the way round its rim.
int rim_vertex(int step) {
    const int along = step % Chunk::cells;
    switch (step / Chunk::cells % 4) {
    case 0:
        return along;
    case 1:
        return along * side + Chunk::cells;
    case 2:
        return side * side - 1 - along;
    default:
        return (Chunk::cells - along) * side;
    }
}

GroundVertex make_vertex(const Landscape& land, glm::dvec2 point, glm::vec3 position, glm::vec2 gradient,
                         const GroundSample& carved) {
    const glm::vec3 normal = glm::normalize(glm::vec3(-gradient.x, 1, -gradient.y));
    const Relief relief = land.relief(point);
    const float forest = land.forest(point, position.y, glm::length(gradient), relief, carved);
    const Waterside water = land.waterside(point, position.y, carved);
    return {position,
            {normal.x, normal.z, water.shore_m, water.over_m},
            glm::packUnorm4x8({forest, relief.open_sky, 0.5F + 0.5F * relief.hollow, water.beach}),
            carved.bed == BedMaterial::none ? 0 : 255U << (8 * (static_cast<unsigned>(carved.bed) - 1))};
}

double distance_m(const Chunk& chunk, glm::dvec3 eye) {
    return glm::distance(eye, glm::clamp(eye, chunk.lowest, chunk.highest));
}

bool too_coarse(const Landscape& land, const Chunk& chunk, bool near_shore, const Detail& detail) {
    const double away_m = distance_m(chunk, detail.eye);
    const double world_cell_m = land.world().info().cell_m;
    const Xz terrain_cell_m = land.terrain().cell_m;
    const double outside_m =
        land.distance_outside_m({chunk.lowest.x, chunk.lowest.z}, {chunk.highest.x, chunk.highest.z});
    // Eight cells to a coarse terrain's one show its curves without facets.
    const double sample_m = std::min(terrain_cell_m.x, terrain_cell_m.z);
    const double smooth_m = std::min(sample_m, std::max(sample_m / 8, 2.0));
    double wanted_m = std::max(smooth_m, away_m * detail.cell_per_m * (outside_m > 0 ? 1.5 : 1));
    if (near_shore) {
        wanted_m = std::min(wanted_m, std::max(world_cell_m, away_m * detail.shore_cell_per_m));
    }
    return chunk.cell_m > std::max(wanted_m, detail.finest_cell_m);
}

} // namespace

std::vector<std::uint16_t> Chunk::indices() {
    std::vector<std::uint16_t> indices;
    const auto add_quad = [&](int a, int b, int c, int d) {
        for (const int vertex : {a, b, c, a, c, d}) {
            indices.push_back(static_cast<std::uint16_t>(vertex));
        }
    };
    for (int j = 0; j < cells; ++j) {
        for (int i = 0; i < cells; ++i) {
            const int at = j * side + i;
            add_quad(at, at + side, at + side + 1, at + 1);
        }
    }
    for (int step = 0; step < rim_length; ++step) {
        add_quad(rim_vertex(step), rim_vertex(step + 1), side * side + (step + 1) % rim_length,
                 side * side + step);
    }
    return indices;
}

/// Leaves a chunk as it is where a new world has the same ground.
void Chunks::build(const Landscape& land, glm::dvec2 corner, double cell_m, Node& node) {
    constexpr int padded = side + 2; // a ring more, for slopes
    std::vector<Xz> points;
    points.reserve(std::size_t{padded} * padded);
    for (int j = -1; j <= side; ++j) {
        for (int i = -1; i <= side; ++i) {
            points.push_back(to_api(corner + glm::dvec2(i, j) * cell_m));
        }
    }
    const std::vector<GroundSample> carved = land.carving(points);
    const glm::dvec2 far_corner = corner + Chunk::cells * cell_m;
    node.near_shore = near_shore(land.world(), to_api(corner), to_api(far_corner));
    if (node.checksum.holds(land.revision(), carved)) {
        return;
    }
    Chunk chunk;
    std::vector<float> heights_m(points.size());
    for (std::size_t index = 0; index < points.size(); ++index) {
        heights_m[index] = land.height_m(to_glm(points[index]), carved[index]);
    }

    const auto cell = static_cast<float>(cell_m);
    chunk.vertices.reserve(Chunk::vertex_count);
    for (int j = 0; j < side; ++j) {
        for (int i = 0; i < side; ++i) {
            const int at = (j + 1) * padded + i + 1;
            const glm::vec2 rise(heights_m[at + 1] - heights_m[at - 1],
                                 heights_m[at + padded] - heights_m[at - padded]);
            const glm::vec3 position(static_cast<float>(i) * cell, heights_m[at],
                                     static_cast<float>(j) * cell);
            const float around_m =
                heights_m[at + 1] + heights_m[at - 1] + heights_m[at + padded] + heights_m[at - padded];
            chunk.roughness_m += std::abs(around_m - 4 * heights_m[at]) / (side * side);
            chunk.vertices.push_back(
                make_vertex(land, to_glm(points[at]), position, rise / (2 * cell), carved[at]));
        }
    }
    const auto [lowest_m, highest_m] = std::ranges::minmax(heights_m);
    for (int step = 0; step < rim_length; ++step) {
        GroundVertex hem = chunk.vertices[rim_vertex(step)];
        hem.position.y -= cell + 0.25F * (highest_m - lowest_m);
        chunk.vertices.push_back(hem);
    }

    chunk.cell_m = cell_m;
    // Finer chunks find peaks and beds between these samples.
    chunk.lowest = {corner.x, lowest_m - cell_m, corner.y};
    chunk.highest = {far_corner.x, highest_m + cell_m, far_corner.y};
    node.chunk = std::make_shared<const Chunk>(std::move(chunk));
}

std::vector<std::shared_ptr<const Chunk>> Chunks::select(const Landscape& land, const Frustum& frustum,
                                                         const Detail& detail, const Tasks& tasks) {
    const double world_cell_m = land.world().info().cell_m;
    const glm::dvec2 size_m = to_glm(land.terrain().size_m());
    const glm::dvec2 centre = to_glm(land.terrain().origin_m) + size_m / 2.0;
    // Vertices fall on the centres of the world's cells.
    const glm::dvec2 origin = (glm::floor(centre / world_cell_m) + 0.5) * world_cell_m;
    const double reach_m = std::max(size_m.x, size_m.y) / 2 + land.margin_m();
    const int top = static_cast<int>(std::ceil(std::log2(reach_m / (Chunk::cells * world_cell_m))));

    std::vector<std::shared_ptr<const Chunk>> chosen;
    std::vector<Key> open{{top, -1, -1}, {top, 0, -1}, {top, -1, 0}, {top, 0, 0}};
    while (!open.empty()) {
        std::vector<Node*> level(open.size());
        std::ranges::transform(open, level.begin(), [&](const Key& key) { return &chunks_[key]; });
        tasks.run(open.size(), [&](std::size_t index) {
            if (!level[index]->checksum.checked_in(land.revision())) {
                const auto [power, column, row] = open[index];
                const double cell_m = std::ldexp(world_cell_m, power);
                build(land, origin + glm::dvec2(column, row) * (Chunk::cells * cell_m), cell_m,
                      *level[index]);
            }
        });
        std::vector<Key> children;
        for (std::size_t index = 0; index < open.size(); ++index) {
            Node& node = *level[index];
            node.last_frame = frame_;
            const Chunk& chunk = *node.chunk;
            const bool seen = frustum.meets(chunk.lowest, chunk.highest);
            if (!seen && detail.unseen_cell_per_m == 0) {
                continue;
            }
            if (!too_coarse(land, chunk, seen && node.near_shore,
                            seen ? detail : Detail{detail.eye, detail.unseen_cell_per_m})) {
                chosen.push_back(node.chunk);
                continue;
            }
            const auto [power, column, row] = open[index];
            for (int child = 0; child < 4; ++child) {
                children.emplace_back(power - 1, 2 * column + child % 2, 2 * row + child / 2);
            }
        }
        open = std::move(children);
    }
    std::ranges::sort(chosen, {}, [&](const auto& chunk) { return distance_m(*chunk, detail.eye); });
    return chosen;
}

void Chunks::begin_frame() {
    if (chunks_.size() > most_kept) {
        std::erase_if(chunks_, [&](const auto& entry) { return entry.second.last_frame != frame_; });
    }
    ++frame_;
}

} // namespace tarn::stage
