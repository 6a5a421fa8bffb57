// The world reader's fuzz target. tools/fuzz runs it under libFuzzer, and file_test.cpp on seeded inputs.
// Checksums would stop every mutation at the door, so an input is also read as patches to a small world, made
// before its parts are packed.
#include "world/drawing.hpp"
#include "world/worlds.hpp"

#include <tarn/query.hpp>

#include <xxhash.h>
#include <zstd.h>

#include <cstdlib>
#include <cstring>

namespace tarn::test {
namespace {

using Input = std::span<const std::uint8_t>;

enum Part : std::uint8_t { tile_part, overview_part, mesh_part, index_part };

/// A patch is four bytes: its part, two of offset, and the new value.
void patch(Input input, Part part, std::span<std::byte> bytes) {
    for (; input.size() >= 4; input = input.subspan(4)) {
        if (std::min<int>(input[0] % 8, index_part) == part) {
            bytes[(input[1] + 256U * input[2]) % bytes.size()] = std::byte{input[3]};
        }
    }
}

Bytes patched_world(Input input) {
    static const auto seed_tile = tile_of(brook::texel, {2, 0}, 1);
    static const auto seed_overview = tile_of(brook::texel, {0, 0}, sector_tiles);
    FileWriter writer;
    const auto append = [&](const Tile& seed, Part part) {
        const auto tile = std::make_unique<Tile>(seed);
        patch(input, part, std::as_writable_bytes(std::span(tile->texels)));
        return writer.append(pack_tile(*tile));
    };
    std::array<Triangle, 1> mesh{{{{{128, 0, 10}, {128, 64, 10}, {192, 0, 10}}}}};
    patch(input, mesh_part, std::as_writable_bytes(std::span(mesh)));
    FileIndex index = brook::index();
    index.tiles = {{{2, 0}, append(*seed_tile, tile_part)}};
    index.sectors = {{{0, 0}, append(*seed_overview, overview_part), writer.append(pack_mesh(mesh))}};
    Bytes file = std::move(writer).finish(std::move(index));

    constexpr std::size_t extent_at = 16;
    Extent extent;
    std::memcpy(&extent, &file[extent_at], sizeof extent);
    Bytes plain(ZSTD_getFrameContentSize(&file[extent.offset], extent.size));
    ZSTD_decompress(plain.data(), plain.size(), &file[extent.offset], extent.size);
    patch(input, index_part, plain);
    file.resize(extent.offset + ZSTD_compressBound(plain.size()));
    extent.size =
        ZSTD_compress(&file[extent.offset], file.size() - extent.offset, plain.data(), plain.size(), 1);
    extent.checksum = XXH3_64bits(&file[extent.offset], extent.size);
    file.resize(extent.offset + extent.size);
    std::memcpy(&file[extent_at], &extent, sizeof extent);
    return file;
}

void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

void ask(const Snapshot& world) {
    std::array<DVec3, 48> points;
    for (std::size_t at = 0; at < points.size(); ++at) {
        points[at] = {4.3 * static_cast<double>(at), 15.5, at % 2 == 0 ? 32 : 0.5};
    }
    std::array<MotionSample, points.size()> samples;
    require(bool{sample_motion(world, 1, points, samples)});
    for (const auto& [water, velocity, submerged] : samples) {
        require(std::isfinite(water.surface_m + water.normal.y + velocity.x + velocity.y + velocity.z));
        require(!water.wet() ||
                (water.body < world.info().bodies.size() && water.water < world.info().waters.size()));
    }
    const Ray ray{{90, 16, 30}, {10, -1, 0}, 100};
    RayHit hit;
    require(bool{cast_rays(world, 1, {&ray, 1}, {&hit, 1})});
}

bool use_world(Bytes file) {
    auto world = World::open_bytes(std::move(file));
    if (!world) {
        return false;
    }
    ask(world->snapshot());
    const Interest interest{{160, 32}, 100};
    require(bool{world->stream({.interests = {&interest, 1}})});
    ask(world->snapshot());
    if (world->change_wind(9, 40) && world->change_level(0, 10.5)) {
        ask(world->snapshot());
    }
    const Drawing drawing(world->snapshot());
    if (drawing.sector_count() > 0) {
        require(!drawing.mesh_of(0).empty());
        static_cast<void>(drawing.texels_of(drawing.tiles().back(), *std::make_unique<Tile>()));
    }
    return true;
}

} // namespace

/// Whether the patched world opened.
bool fuzz_world(Input input) {
    const auto bytes = std::as_bytes(input);
    use_world({bytes.begin(), bytes.end()});
    return use_world(patched_world(input));
}

} // namespace tarn::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    tarn::test::fuzz_world({data, size});
    return 0;
}
