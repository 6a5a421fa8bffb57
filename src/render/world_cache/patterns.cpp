#include "render/world_cache/patterns.hpp"

#include "core/noise.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

namespace tarn::render {
namespace {

constexpr int side = water_texture_side;

using Plane = std::vector<double>;

template <class Function>
Plane plane_of(const Function& value_at) {
    Plane plane;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            plane.push_back(value_at((glm::dvec2(column, row) + 0.5) / double{side}));
        }
    }
    return plane;
}

double tiling_hash(std::uint64_t seed, glm::ivec2 cell, int cells) {
    return hash_unit(seed, (cell.x + cells) % cells, (cell.y + cells) % cells);
}

/// Octaves of value noise around 0, from `cells` features a side.
double clouds(std::uint64_t seed, glm::dvec2 uv, int cells, int octaves) {
    constexpr double persistence = 0.62;
    double sum = 0;
    for (double weight = 1; octaves > 0; --octaves, cells *= 2, weight *= persistence) {
        const glm::dvec2 place = glm::fract(uv) * static_cast<double>(cells);
        const glm::dvec2 t = glm::smoothstep(0.0, 1.0, glm::fract(place));
        const auto at = [&](int i, int j) {
            return tiling_hash(seed + cells, glm::ivec2(place) + glm::ivec2(i, j), cells) - 0.5;
        };
        sum += weight * glm::mix(glm::mix(at(0, 0), at(1, 0), t.x), glm::mix(at(0, 1), at(1, 1), t.x), t.y);
    }
    return sum;
}

/// The distances to the nearest two of scattered points, in cells, each with a reach of its own.
glm::dvec2 holes(std::uint64_t seed, glm::dvec2 uv, int cells) {
    constexpr double least_scale = 0.8;
    constexpr double scale_spread = 0.6;
    const glm::dvec2 place = glm::fract(uv) * static_cast<double>(cells);
    glm::dvec2 nearest(2);
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
        const glm::ivec2 cell = glm::ivec2(place) + glm::ivec2(neighbour % 3 - 1, neighbour / 3 - 1);
        const glm::dvec2 point =
            glm::dvec2(cell) + glm::dvec2(tiling_hash(seed, cell, cells), tiling_hash(seed + 1, cell, cells));
        const double reach =
            glm::distance(place, point) * (least_scale + scale_spread * tiling_hash(seed + 2, cell, cells));
        nearest = {std::min(nearest.x, reach), std::min(nearest.y, std::max(nearest.x, reach))};
    }
    return nearest;
}

/// Replaces each value by its rank, so that a threshold of 1 - s covers a share s.
Plane evened(const Plane& plane) {
    std::vector<std::size_t> order(plane.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) { return std::pair(plane[at], at); });
    Plane ranks(plane.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        ranks[order[rank]] = static_cast<double>(rank) / static_cast<double>(order.size() - 1);
    }
    return ranks;
}

/// Foam opens into round holes as it thins, and lasts longest in the strands between them.
Plane foam_lace() {
    constexpr double bend = 0.05; // of the side
    constexpr double rounding = 0.5;
    constexpr int wall_sharpness = 4;
    constexpr double middle_walls = 0.7;
    constexpr double fine_walls = 0.4;
    constexpr double cloudiness = 0.7;
    return plane_of([](glm::dvec2 uv) {
        const glm::dvec2 bent = uv + bend * glm::dvec2(clouds(1, uv, 6, 4), clouds(2, uv, 6, 4));
        const auto walls = [&](std::uint64_t seed, int cells) {
            const glm::dvec2 hole = holes(seed, bent, cells);
            return rounding * hole.x + std::exp(wall_sharpness * (hole.x - hole.y));
        };
        return walls(10, 6) + middle_walls * walls(20, 15) + fine_walls * walls(30, 37) +
               cloudiness * clouds(3, uv, 4, 6);
    });
}

/// Thick foam is lumps upon lumps. Its height is in sides of the texture.
Plane froth() {
    constexpr double bend = 0.03;
    constexpr double roundness = 0.8; // a lump's height over its radius
    return plane_of([](glm::dvec2 uv) {
        const glm::dvec2 bent = uv + bend * glm::dvec2(clouds(4, uv, 8, 4), clouds(5, uv, 8, 4));
        double height = 0;
        for (const int cells : {9, 19, 41, 83}) {
            const double out = holes(50 + cells, bent, cells).x;
            height -= roundness * out * out / cells;
        }
        return height;
    });
}

Plane halved(const Plane& plane, int size) {
    Plane half;
    for (int at = 0; at < size * size / 4; ++at) {
        const int first = 2 * (at / (size / 2) * size + at % (size / 2));
        half.push_back((plane[first] + plane[first + 1] + plane[first + size] + plane[first + size + 1]) / 4);
    }
    return half;
}

/// Writes every mip level. Each is evened again, to cover as much from afar.
template <class Function>
void write_chain(std::byte* out, Plane plane, const Function& color_of) {
    constexpr int smallest_evened = 8; // texels a side
    for (int size = side; size > 0; size /= 2) {
        if (size >= smallest_evened) {
            plane = evened(plane);
        }
        for (const double value : plane) {
            const std::uint32_t packed = glm::packUnorm4x8(glm::vec4(color_of(value)));
            std::memcpy(out, &packed, sizeof packed);
            out += sizeof packed;
        }
        plane = halved(plane, size);
    }
}

/// Into the three channels after red, at every mip level: its rank, and its slopes along u and v.
void write_relief(std::byte* out, Plane heights) {
    constexpr double steepest = 2;
    constexpr int smallest_evened = 32; // texels a side; the lumps are gone from smaller levels
    for (int size = side; size > 0; size /= 2) {
        const Plane ranks = size >= smallest_evened ? evened(heights) : Plane(heights.size(), 0.5);
        for (int at = 0; at < size * size; ++at, out += sizeof(std::uint32_t)) {
            const auto height = [&](int across, int down) {
                return heights[(at / size + down + size) % size * size + (at + across + size) % size];
            };
            const glm::dvec2 slope =
                glm::dvec2(height(1, 0) - height(-1, 0), height(0, 1) - height(0, -1)) * (size / 2.0);
            const std::uint32_t packed =
                glm::packUnorm4x8(glm::vec4(ranks[at], 0.5 + slope / (2 * steepest), 0));
            std::memcpy(out + 1, &packed, 3);
        }
        heights = halved(heights, size);
    }
}

std::vector<std::byte> generate_chains() {
    constexpr double graininess = 0.9;
    std::vector<std::byte> chains(2 * chain_bytes);
    const Plane mats =
        plane_of([](glm::dvec2 uv) { return clouds(7, uv, 4, 6) - graininess * holes(40, uv, 48).x; });
    write_chain(chains.data(), foam_lace(), [](double lace) { return glm::dvec4(lace); });
    write_relief(chains.data(), froth());
    write_chain(chains.data() + chain_bytes, mats, [](double mat) {
        const glm::dvec3 thin_albedo(0.03, 0.055, 0.012);
        const glm::dvec3 thick_albedo(0.14, 0.17, 0.04);
        return glm::dvec4(glm::mix(thin_albedo, thick_albedo, mat), mat);
    });
    return chains;
}

} // namespace

std::span<const std::byte> chain_of(Pattern pattern) {
    static const std::vector<std::byte> chains = generate_chains(); // never changed, and slow to make
    return std::span(chains).subspan(static_cast<std::size_t>(pattern) * chain_bytes, chain_bytes);
}

void upload_chain(Steps& steps, std::span<const std::byte> chain, const Ref& to, std::uint32_t layer) {
    for (std::uint32_t level = 0; level < pattern_levels; ++level) {
        const std::uint32_t size = side >> level;
        const std::size_t bytes = sizeof(std::uint32_t) * size * size;
        steps.upload(to, chain.first(bytes), {0, 0, size, size, level, layer});
        chain = chain.subspan(bytes);
    }
}

} // namespace tarn::render
