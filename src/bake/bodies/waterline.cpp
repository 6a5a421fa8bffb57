#include "bake/bodies/waterline.hpp"

#include <algorithm>
#include <array>

namespace tarn {
namespace {

constexpr double most_splits = 4; // of a cell's side
constexpr std::array<glm::ivec2, 5> ring{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};

/// Marching squares, over one cell whose corners lie `rises_m` above the level, in the order of `ring`.
void trace_cell(const Box& cell, glm::dvec4 rises_m, int splits, std::vector<Segment>& line) {
    const auto rise_at = [&](glm::dvec2 share) {
        return glm::mix(glm::mix(rises_m[0], rises_m[1], share.x), glm::mix(rises_m[3], rises_m[2], share.x),
                        share.y);
    };
    for (int square = 0; square < splits * splits; ++square) {
        const glm::ivec2 corner(square % splits, square / splits);
        std::optional<glm::dvec2> start;
        for (std::size_t side = 0; side < 4; ++side) {
            const glm::dvec2 from = glm::dvec2(corner + ring[side]) / static_cast<double>(splits);
            const glm::dvec2 to = glm::dvec2(corner + ring[side + 1]) / static_cast<double>(splits);
            if ((rise_at(from) < 0) == (rise_at(to) < 0)) {
                continue;
            }
            const glm::dvec2 point = glm::mix(
                cell.low, cell.high, glm::mix(from, to, rise_at(from) / (rise_at(from) - rise_at(to))));
            if (start) {
                line.push_back({*start, point});
            }
            start = start ? std::nullopt : std::optional(point);
        }
    }
}

} // namespace

std::vector<Segment> trace_waterline(const Terrain& terrain, double level_m, const Box& box,
                                     double finest_m) {
    const glm::dvec2 cell_m = to_glm(terrain.cell_m);
    const glm::ivec2 last_sample(terrain.columns - 1, terrain.rows - 1);
    const auto cell_of = [&](glm::dvec2 place) {
        return glm::ivec2(glm::clamp(glm::floor((place - to_glm(terrain.origin_m)) / cell_m - 0.5),
                                     glm::dvec2(-1), glm::dvec2(last_sample)));
    };
    const glm::ivec2 first = cell_of(box.low);
    const glm::ivec2 last = cell_of(box.high);
    const auto splits =
        static_cast<int>(std::clamp(std::min(cell_m.x, cell_m.y) / finest_m, 1.0, most_splits));
    std::vector<Segment> line;
    for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            glm::dvec4 rises_m;
            for (int corner = 0; corner < 4; ++corner) {
                const glm::ivec2 at =
                    glm::clamp(glm::ivec2(column, row) + ring[corner], glm::ivec2(0), last_sample);
                rises_m[corner] = terrain.at(at.x, at.y) - level_m;
            }
            if (const glm::bvec4 wet = glm::lessThan(rises_m, glm::dvec4(0));
                glm::any(wet) && !glm::all(wet)) {
                const glm::dvec2 low = to_glm(terrain.origin_m) + (glm::dvec2(column, row) + 0.5) * cell_m;
                trace_cell({low, low + cell_m}, rises_m, splits, line);
            }
        }
    }
    return line;
}

} // namespace tarn
