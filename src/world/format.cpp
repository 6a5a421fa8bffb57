#include "world/format.hpp"

#include "core/try.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace tarn {
namespace {

static_assert(std::endian::native == std::endian::little,
              "the file's numbers are copied as they lie in memory");

constexpr std::size_t most_index_bytes = std::size_t{64} << 20U;
constexpr std::size_t most_mesh_bytes = sizeof(Triangle) * 2 * sector_cells * sector_cells;
constexpr int compression_level = 3;

struct Header {
    std::array<char, 8> magic{};
    std::uint64_t version = 0;
    Extent index{}; // ends the file
};

std::vector<std::byte> compress(std::span<const std::byte> bytes) {
    std::vector<std::byte> packed(ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), compression_level);
    return {packed.begin(), packed.begin() + static_cast<std::ptrdiff_t>(size)};
}

std::optional<std::vector<std::byte>> decompress(std::span<const std::byte> packed, std::size_t most_bytes) {
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > most_bytes) { // zstd's two error values are the largest there are
        return std::nullopt;
    }
    std::vector<std::byte> bytes(size);
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) {
        return std::nullopt;
    }
    return bytes;
}

struct Encoder {
    std::vector<std::byte> bytes;

    void copy(const void* value, std::size_t size) {
        const auto* first = static_cast<const std::byte*>(value);
        bytes.insert(bytes.end(), first, first + size);
    }
    static bool can_hold(std::size_t /*count*/) { return true; }
};

struct Decoder {
    std::span<const std::byte> bytes;
    bool intact = true;

    void copy(void* value, std::size_t size) {
        if (can_hold(size)) {
            std::memcpy(value, bytes.data(), size);
            bytes = bytes.subspan(size);
        }
    }
    bool can_hold(std::size_t count) { return intact = intact && count <= bytes.size(); }
};

/// Writes or reads, so that the layout is stated once. A list is its 32-bit length and then its items.
template <class Coder, class T>
void code(Coder& coder, T& value) {
    const auto each = [&](auto&... members) { (code(coder, members), ...); };
    if constexpr (std::is_same_v<T, FileIndex>) {
        WorldInfo& info = value.info;
        each(info.cell_m, info.terrain_origin_m, info.terrain_size_m, info.map, info.wind, info.bodies,
             info.waters, value.open_sea_depth_m, value.longest_fetch_m, value.sectors, value.tiles,
             info.falls, info.props, info.models);
    } else if constexpr (std::is_same_v<T, MapFrame>) {
        each(value.crs, value.source_crs, value.easting, value.northing, value.metres_per_unit);
    } else if constexpr (std::is_same_v<T, Body>) {
        each(value.name, value.kind, value.water, value.lowest_level_m, value.highest_level_m, value.area_m2);
    } else if constexpr (std::is_same_v<T, WaterType>) {
        each(value.name, value.absorption_per_m, value.scattering_per_m, value.backscatter_share, value.look);
    } else if constexpr (std::is_same_v<T, Prop>) {
        each(value.position, value.size_m, value.yaw_deg, value.model, value.kind, value.variant);
    } else if constexpr (std::is_same_v<T, Model>) {
        each(value.name, value.vertices, value.texture_width, value.texture);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        coder.copy(&value, sizeof value);
    } else {
        auto count = static_cast<std::uint32_t>(value.size());
        code(coder, count);
        value.resize(coder.can_hold(count) ? count : 0);
        for (auto& item : value) {
            code(coder, item);
        }
    }
}

bool all_finite(std::initializer_list<double> values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool makes_sense(const FileIndex& index) {
    const WorldInfo& info = index.info;
    const auto known_body = [&](const Body& body) {
        return body.water < info.waters.size() && body.kind <= BodyKind::surface &&
               all_finite({body.lowest_level_m, body.highest_level_m});
    };
    const auto in_range = [](const SectorEntry& sector) {
        const auto [low, high] = std::minmax(sector.place.column, sector.place.row);
        return low >= -most_sectors_a_side && high <= 2 * most_sectors_a_side;
    };
    return all_finite({info.cell_m, info.terrain_origin_m.x, info.terrain_origin_m.z, info.terrain_size_m.x,
                       info.terrain_size_m.z, info.wind.speed_mps, info.wind.from_deg, info.wind.fetch_m,
                       index.open_sea_depth_m, index.longest_fetch_m}) &&
           info.cell_m > 0 && index.longest_fetch_m > 0 && info.wind.speed_mps >= 0 &&
           info.waters.size() <= most_waters && info.bodies.size() < no_body &&
           index.tiles.size() <= most_tiles && index.sectors.size() <= most_tiles &&
           std::ranges::all_of(info.bodies, known_body) && std::ranges::all_of(index.sectors, in_range);
}

} // namespace

Error damaged(const WorldReader& reader, std::string_view how) {
    return {fmt::format("is damaged: {}; bake it again", how), reader.name};
}

// Byte n of every texel lies together, as its difference from the texel before. Smooth fields then compress
// well.
std::vector<std::byte> pack_tile(const Tile& tile) {
    const auto plain = std::as_bytes(std::span(tile.texels));
    std::vector<std::byte> planes(plain.size());
    auto next = planes.begin();
    for (std::size_t plane = 0; plane < sizeof(Texel); ++plane) {
        std::byte before{};
        for (std::size_t at = plane; at < plain.size(); at += sizeof(Texel)) {
            *next++ = plain[at] ^ std::exchange(before, plain[at]);
        }
    }
    return compress(planes);
}

bool unpack_tile(std::span<const std::byte> packed, const WorldInfo& info, Tile& tile) {
    const auto plain = std::as_writable_bytes(std::span(tile.texels));
    const auto planes = decompress(packed, plain.size());
    if (!planes || planes->size() != plain.size()) {
        return false;
    }
    auto next = planes->begin();
    for (std::size_t plane = 0; plane < sizeof(Texel); ++plane) {
        std::byte value{};
        for (std::size_t at = plane; at < plain.size(); at += sizeof(Texel)) {
            plain[at] = value ^= *next++;
        }
    }
    tile.lowest_level_m = std::numeric_limits<float>::max();
    tile.highest_level_m = std::numeric_limits<float>::lowest();
    for (const Texel& texel : tile.texels) {
        const float sum =
            texel.level_m + texel.bed_m + texel.shore_m + texel.fetch_m + texel.flow_x_mps + texel.flow_z_mps;
        if (!std::isfinite(sum) || texel.fetch_m <= 0) {
            return false;
        }
        if (texel.body == no_body) {
            continue;
        }
        if (texel.body >= info.bodies.size() ||
            std::max(texel.water, texel.river_water) >= info.waters.size()) {
            return false;
        }
        tile.lowest_level_m = std::min(tile.lowest_level_m, texel.level_m);
        tile.highest_level_m = std::max(tile.highest_level_m, texel.level_m);
    }
    return true;
}

std::vector<std::byte> pack_mesh(std::span<const Triangle> mesh) {
    return compress(std::as_bytes(mesh));
}

bool unpack_mesh(std::span<const std::byte> packed, std::vector<Triangle>& mesh) {
    const auto bytes = decompress(packed, most_mesh_bytes);
    if (!bytes || bytes->size() % sizeof(Triangle) != 0) {
        return false;
    }
    mesh.resize(bytes->size() / sizeof(Triangle));
    std::ranges::copy(*bytes, std::as_writable_bytes(std::span(mesh)).begin());
    return true;
}

FileWriter::FileWriter() : bytes_(sizeof(Header)) {}

Extent FileWriter::append(std::span<const std::byte> packed) {
    const Extent extent{bytes_.size(), packed.size(), XXH3_64bits(packed.data(), packed.size())};
    bytes_.insert(bytes_.end(), packed.begin(), packed.end());
    return extent;
}

std::vector<std::byte> FileWriter::finish(FileIndex index) && {
    Encoder encoder;
    code(encoder, index);
    const Header header{world_file_magic, format_version, append(compress(encoder.bytes))};
    std::memcpy(bytes_.data(), &header, sizeof header);
    return std::move(bytes_);
}

Result<std::vector<std::byte>> read_part(const WorldReader& reader, const Extent& extent) {
    if (extent.offset > reader.size || extent.size > reader.size - extent.offset) {
        return damaged(reader, "it ends early");
    }
    std::vector<std::byte> bytes(extent.size);
    if (!reader.read(extent.offset, bytes)) {
        return Error{fmt::format("cannot be read at byte {}", extent.offset), reader.name};
    }
    if (XXH3_64bits(bytes.data(), bytes.size()) != extent.checksum) {
        return damaged(reader, fmt::format("the checksum of the part at byte {} is wrong", extent.offset));
    }
    return bytes;
}

Result<FileIndex> read_index(const WorldReader& reader) {
    Header header;
    if (!reader.read || reader.size < sizeof header ||
        !reader.read(0, std::as_writable_bytes(std::span(&header, 1))) || header.magic != world_file_magic) {
        return Error{"is not a Tarn world; make one with `tarn bake SCENE -o WORLD`", reader.name};
    }
    if (header.version != format_version) {
        return Error{
            fmt::format(
                "has format version {}, and this Tarn reads version {}; use a newer Tarn or bake it again",
                header.version, format_version),
            reader.name};
    }
    TARN_ASSIGN(const auto packed, read_part(reader, header.index));
    if (header.index.offset + header.index.size != reader.size) {
        return damaged(reader, "it goes on past its index");
    }
    const auto bytes = decompress(packed, most_index_bytes).value_or(std::vector<std::byte>{});
    Decoder decoder{bytes};
    FileIndex index;
    code(decoder, index);
    if (!decoder.intact || !makes_sense(index)) {
        return damaged(reader, "its index makes no sense");
    }
    index.info.format_version = format_version;
    index.info.file_bytes = reader.size;
    index.info.tile_count = index.tiles.size();
    index.info.sector_count = index.sectors.size();
    return index;
}

} // namespace tarn
