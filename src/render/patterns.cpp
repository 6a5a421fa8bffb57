#include "render/patterns.hpp"

#include "core/noise.hpp"
#include "core/try.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

namespace tarn::render {
namespace {

constexpr int side = 256;
constexpr std::uint32_t levels = 9;
constexpr std::size_t texel_count = std::size_t{side} * side;
constexpr std::size_t chain_bytes = (4 * texel_count - 1) / 3 * sizeof(std::uint32_t);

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
    double sum = 0;
    for (double weight = 1; octaves > 0; --octaves, cells *= 2, weight *= 0.62) {
        const glm::dvec2 place = glm::fract(uv) * static_cast<double>(cells);
        const glm::dvec2 t = glm::smoothstep(0.0, 1.0, glm::fract(place));
        const auto at = [&](int i, int j) {
            return tiling_hash(seed + cells, glm::ivec2(place) + glm::ivec2(i, j), cells) - 0.5;
        };
        sum += weight * glm::mix(glm::mix(at(0, 0), at(1, 0), t.x), glm::mix(at(0, 1), at(1, 1), t.x), t.y);
    }
    return sum;
}

/// The distance to the nearest of scattered points, in cells, each with a reach of its own.
double holes(std::uint64_t seed, glm::dvec2 uv, int cells) {
    const glm::dvec2 place = glm::fract(uv) * static_cast<double>(cells);
    double nearest = 2;
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
        const glm::ivec2 cell = glm::ivec2(place) + glm::ivec2(neighbour % 3 - 1, neighbour / 3 - 1);
        const glm::dvec2 point =
            glm::dvec2(cell) + glm::dvec2(tiling_hash(seed, cell, cells), tiling_hash(seed + 1, cell, cells));
        nearest =
            std::min(nearest, glm::distance(place, point) * (0.8 + 0.6 * tiling_hash(seed + 2, cell, cells)));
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
    return evened(plane_of([](glm::dvec2 uv) {
        const glm::dvec2 bent = uv + 0.05 * glm::dvec2(clouds(1, uv, 6, 3), clouds(2, uv, 6, 3));
        return holes(10, bent, 7) + 0.7 * holes(20, bent, 17) + 0.45 * holes(30, bent, 43) +
               0.45 * clouds(3, uv, 4, 6);
    }));
}

/// Sunlight sent through a patch of ripples, and counted where it lands.
Plane caustic_light() {
    constexpr int rays = 3 * side;
    constexpr int ripples = 14;
    std::vector<glm::dvec2> shifts(std::size_t{rays} * rays);
    for (int ripple = 0; ripple < ripples; ++ripple) {
        const double angle = 2.399963 * ripple;
        const glm::ivec2 cycles(
            glm::round(glm::dvec2(std::cos(angle), std::sin(angle)) * (6 + 9 * hash_unit(5, ripple))));
        // Each bends rays alike; together they bring them just past a focus.
        const glm::dvec2 reach =
            glm::dvec2(cycles) * (0.42 / (2 * pi * (cycles.x * cycles.x + cycles.y * cycles.y)));
        std::array<double, rays> wave{};
        for (int step = 0; step < rays; ++step) {
            wave[step] = std::sin(2 * pi * (static_cast<double>(step) / rays + hash_unit(6, ripple)));
        }
        for (int ray = 0; ray < rays * rays; ++ray) {
            shifts[ray] +=
                reach * wave[(cycles.x * (ray % rays) + cycles.y * (ray / rays) + 64 * rays) % rays];
        }
    }
    Plane light(texel_count);
    for (int ray = 0; ray < rays * rays; ++ray) {
        const glm::dvec2 place =
            (glm::dvec2(ray % rays, ray / rays) / double{rays} + shifts[ray] + 1.0) * double{side};
        const glm::dvec2 t = glm::fract(place);
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 texel = (glm::ivec2(place) + glm::ivec2(corner & 1, corner >> 1)) % side;
            light[texel.y * side + texel.x] +=
                ((corner & 1) != 0 ? t.x : 1 - t.x) * (corner > 1 ? t.y : 1 - t.y) / 9;
        }
    }
    return light;
}

template <class Function>
void write_chain(std::byte* out, const Function& color_of) {
    std::vector<glm::vec4> level(texel_count);
    for (std::size_t at = 0; at < texel_count; ++at) {
        level[at] = color_of(at);
    }
    for (int size = side; size > 0; size /= 2) {
        for (int at = 0; at < size * size; ++at, out += sizeof(std::uint32_t)) {
            const std::uint32_t packed = glm::packUnorm4x8(level[at]);
            std::memcpy(out, &packed, sizeof packed);
        }
        for (int at = 0; at < size * size / 4; ++at) {
            const int first = 2 * (at / (size / 2) * size + at % (size / 2));
            level[at] =
                (level[first] + level[first + 1] + level[first + size] + level[first + size + 1]) / 4.0F;
        }
    }
}

} // namespace

Result<Patterns> Patterns::create(const gpu::Device& device) {
    Patterns made;
    for (gpu::Image* image : {&made.foam, &made.algae, &made.caustics}) {
        TARN_ASSIGN(*image,
                    gpu::Image::create(device, {VK_FORMAT_R8G8B8A8_UNORM, side, side,
                                                VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                                levels}));
    }
    TARN_ASSIGN(made.staging, gpu::Buffer::create(device, 3 * chain_bytes, 0, gpu::Memory::host));
    const Plane lace = foam_lace();
    const Plane mats =
        evened(plane_of([](glm::dvec2 uv) { return clouds(7, uv, 4, 6) - 0.5 * holes(40, uv, 64); }));
    const Plane light = caustic_light();
    write_chain(made.staging.bytes(),
                [&](std::size_t at) { return glm::vec4(static_cast<float>(lace[at])); });
    write_chain(made.staging.bytes() + chain_bytes, [&](std::size_t at) {
        return glm::dvec4(glm::mix(glm::dvec3(0.05, 0.09, 0.015), glm::dvec3(0.17, 0.23, 0.035),
                                   0.6 * mats[at] + 0.4 * lace[at]),
                          mats[at]);
    });
    write_chain(made.staging.bytes() + 2 * chain_bytes,
                [&](std::size_t at) { return glm::vec4(static_cast<float>(light[at] / 8)); });
    return made;
}

void Patterns::upload(const gpu::Device& device, VkCommandBuffer commands) {
    VkDeviceSize offset = 0;
    for (gpu::Image* image : {&foam, &algae, &caustics}) {
        gpu::use(device, commands, *image, gpu::Use::transfer_write);
        for (std::uint32_t level = 0; level < levels; ++level) {
            const std::uint32_t size = side >> level;
            const VkBufferImageCopy region{.bufferOffset = offset,
                                           .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                           .imageExtent = {size, size, 1}};
            device.vkCmdCopyBufferToImage(commands, staging.handle, image->handle,
                                          VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
            offset += sizeof(std::uint32_t) * size * size;
        }
        gpu::use(device, commands, *image, gpu::Use::sampled);
    }
}

} // namespace tarn::render
