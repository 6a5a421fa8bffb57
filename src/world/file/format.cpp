#include "world/file/format.hpp"

#include "core/math.hpp"
#include "core/try.hpp"
#include "world/waves/weather.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace tarn {
namespace {

constexpr std::size_t most_mesh_bytes = sizeof(Triangle) * 2 * sector_cells * sector_cells;
constexpr double most_height_m = 1e6;
constexpr double most_of_a_look = 1000;
constexpr int most_margin_sectors = 64; // of sea, around the terrain

// A water's item holds the first parameters of its look, and sections hold the rest by name.
constexpr std::size_t looks_in_item = 6;
constexpr std::string_view look_tag = "look.";
constexpr std::string_view rivers_tag = "rivers";
constexpr std::string_view layer_flows_tag = "layers.flow";
constexpr std::string_view paint_tag = "paint";
constexpr std::string_view rapids_tag = "rapids";
constexpr std::string_view sea_tag = "sea";
constexpr std::string_view tides_tag = "bodies.tide";
constexpr std::string_view heights_tag = "heights";
constexpr std::string_view live_tag = "live";
constexpr std::string_view discharges_tag = "falls.discharge";
static_assert(look_parameters[looks_in_item - 1].member == &WaterLook::algae, "add parameters at the end");

// These are copied whole, so a new member or padding would change the format.
static_assert(sizeof(Swell) == 24 && sizeof(ModelVertex) == 44 && sizeof(TileEntry) == 32 &&
              sizeof(SectorEntry) == 56 && sizeof(Triangle) == 36 && sizeof(RiverPoint) == 40);

struct Header {
    std::array<char, 8> magic{};
    std::uint64_t version = 0;
    Extent index{}; // ends the file
};

} // namespace

void code_members(auto& coder, FileIndex& index) {
    WorldInfo& info = index.info;
    code_each(coder, info.cell_m, info.terrain_origin_m, info.terrain_size_m, info.map, info.wind,
              info.bodies, info.waters, index.open_sea_depth_m, index.longest_fetch_m, index.sectors,
              index.tiles, info.falls, info.props, info.models, index.layers);
}
void code_members(auto& coder, Wind& wind) {
    code_each(coder, wind.speed_mps, wind.from_deg, wind.fetch_m);
}
void code_members(auto& coder, std::optional<double>& value) { // 0 stands for none
    double number = value.value_or(0);
    code(coder, number);
    value = number != 0 ? std::optional(number) : std::nullopt;
}
void code_members(auto& coder, LayerEntry& layer) {
    code_each(coder, layer.body, layer.depth_m, layer.triangles);
}
void code_members(auto& coder, RiverLine& river) {
    code_each(coder, river.body, river.points);
}
void code_members(auto& coder, HeightMap& map) {
    code_each(coder, map.origin_m, map.cell_m, map.lowest_m, map.step_m, map.columns, map.rises);
}
void code_members(auto& coder, MapFrame& map) {
    code_each(coder, map.crs, map.source_crs, map.easting, map.northing, map.metres_per_unit);
}
void code_members(auto& coder, Body& body) {
    code_each(coder, body.name, body.kind, body.water, body.lowest_level_m, body.highest_level_m,
              body.area_m2);
}
void code_members(auto& coder, WaterType& water) {
    code_each(coder, water.name, water.absorption_per_m, water.scattering_per_m, water.backscatter_share);
    for (const LookParameter& parameter : std::span(look_parameters).first(looks_in_item)) {
        code(coder, water.look.*parameter.member);
    }
}
void code_members(auto& coder, Section& section) {
    code_each(coder, section.tag, section.bytes);
}
template <class Coder>
void code_members(Coder& coder, Fall& fall) {
    code_each(coder, fall.lip, fall.heading, fall.width_m, fall.drop_m, fall.speed_mps, fall.body);
    if constexpr (std::is_same_v<Coder, Decoder>) { // critical flow, unless a section follows
        const double speed_mps = fall.speed_mps;
        fall.discharge_m3s =
            static_cast<float>(std::abs(fall.width_m * speed_mps * speed_mps * speed_mps) / gravity_mps2);
    }
}
void code_members(auto& coder, Prop& prop) {
    code_each(coder, prop.position, prop.size_m, prop.yaw_deg, prop.model, prop.kind, prop.variant);
}
void code_members(auto& coder, Model& model) {
    code_each(coder, model.name, model.vertices, model.texture_width, model.texture);
}

namespace {

/// False for a tag that is not known.
template <class Coder>
bool code_section(Coder& coder, std::string_view tag, FileIndex& index) {
    const LookParameter* parameter =
        tag.starts_with(look_tag) ? find_look_parameter(tag.substr(look_tag.size())) : nullptr;
    if (parameter != nullptr) {
        for (WaterType& water : index.info.waters) {
            code(coder, water.look.*parameter->member);
        }
    } else if (tag == rivers_tag) {
        code(coder, index.rivers);
    } else if (tag == layer_flows_tag) {
        for (LayerEntry& layer : index.layers) {
            code(coder, layer.flow_mps);
        }
    } else if (tag == heights_tag) {
        code(coder, index.height_map);
    } else if (tag == live_tag) {
        code(coder, index.live);
    } else if (tag == discharges_tag) {
        for (Fall& fall : index.info.falls) {
            code(coder, fall.discharge_m3s);
        }
    } else if (tag == paint_tag) {
        code(coder, index.highest_wave_gain.emplace(index.highest_wave_gain.value_or(1)));
    } else if (tag == rapids_tag) {
        code(coder, index.highest_rapids_m.emplace(index.highest_rapids_m.value_or(0)));
    } else if (tag == sea_tag) {
        code(coder, index.most_runup_m);
        code(coder, index.info.wind.height_m);
        code(coder, index.info.wind.period_s);
        code(coder, index.info.swells);
    } else if (tag == tides_tag) {
        for (Body& body : index.info.bodies) {
            code(coder, body.lowest_tide_m);
            code(coder, body.highest_tide_m);
        }
    } else {
        return false;
    }
    return true;
}

/// False if the section is one that is known, and is malformed.
bool take_section(const Section& section, FileIndex& index) {
    Decoder decoder{section.bytes};
    return !code_section(decoder, section.tag, index) || (decoder.intact && decoder.bytes.empty());
}

/// False for a NaN.
bool within(double low, double high, std::initializer_list<double> values) {
    return std::ranges::all_of(values, [&](double value) { return value >= low && value <= high; });
}

bool modest(std::initializer_list<double> values) {
    return within(-world_reach_m, world_reach_m, values);
}

bool dressing_makes_sense(const WorldInfo& info) {
    const auto good_fall = [&](const Fall& fall) {
        return fall.body < info.bodies.size() && std::isfinite(fall.discharge_m3s) &&
               fall.discharge_m3s >= 0 &&
               modest({fall.lip.x, fall.lip.y, fall.lip.z, fall.heading.x, fall.heading.y, fall.width_m,
                       fall.drop_m, fall.speed_mps});
    };
    const auto good_prop = [&](const Prop& prop) {
        return (prop.kind < PropKind::model ||
                (prop.kind == PropKind::model && prop.model < info.models.size())) &&
               modest({prop.position.x, prop.position.y, prop.position.z, prop.size_m, prop.yaw_deg});
    };
    const auto good_model = [](const Model& model) {
        return model.vertices.size() % 3 == 0 &&
               (model.texture.empty() ||
                (model.texture_width > 0 && model.texture.size() % model.texture_width == 0));
    };
    return std::ranges::all_of(info.falls, good_fall) && std::ranges::all_of(info.props, good_prop) &&
           std::ranges::all_of(info.models, good_model);
}

bool makes_sense(const FileIndex& index) {
    const WorldInfo& info = index.info;
    const auto good_body = [&](const Body& body) {
        return body.water < info.waters.size() && body.kind <= BodyKind::surface &&
               within(-most_height_m, most_height_m, {body.lowest_level_m, body.highest_level_m}) &&
               within(0, Body{}.highest_tide_m, {-body.lowest_tide_m, body.highest_tide_m});
    };
    const auto good_sector = [](const SectorEntry& sector) {
        const auto [low, high] = std::minmax(sector.place.column, sector.place.row);
        return low >= -most_margin_sectors && high <= most_sectors_a_side + most_margin_sectors;
    };
    const auto good_layer = [&](const LayerEntry& layer) { return layer.body < info.bodies.size(); };
    const auto good_water = [](const WaterType& water) { return makes_sense(water); };
    const auto good_river = [&](const RiverLine& river) {
        return river.body < info.bodies.size() &&
               std::ranges::all_of(
                   river.points,
                   [](const RiverPoint& point) {
                       return modest({point.position.x, point.position.y, point.position.z, point.width_m,
                                      point.depth_m, point.speed_mps}) &&
                              std::isfinite(point.discharge_m3s);
                   });
    };
    const auto good_swell = [](const Swell& swell) { return bool{check_swell(swell)}; };
    return std::ranges::all_of(index.rivers, good_river) && check_stated_sea(info.wind) &&
           info.swells.size() <= most_swells && std::ranges::all_of(info.swells, good_swell) &&
           index.height_map.makes_sense() && makes_sense(index.live, info.bodies.size()) &&
           within(0, most_of_a_look, {index.most_runup_m, index.highest_rapids_m.value_or(0)}) &&
           within(1, most_of_a_look, {index.highest_wave_gain.value_or(1)}) &&
           within(1e-3, 1e6, {info.cell_m}) &&
           within(0, most_sectors_a_side * (sector_cells * info.cell_m),
                  {info.terrain_size_m.x, info.terrain_size_m.z}) &&
           modest({info.terrain_origin_m.x, info.terrain_origin_m.z, info.wind.from_deg}) &&
           within(0, 1000, {info.wind.speed_mps}) && within(0, most_height_m, {index.open_sea_depth_m}) &&
           within(1e-3, world_reach_m, {info.wind.fetch_m, index.longest_fetch_m}) &&
           info.waters.size() <= most_waters && info.bodies.size() < no_body &&
           index.tiles.size() <= most_tiles && index.sectors.size() <= most_tiles &&
           index.layers.size() <= most_pools && std::ranges::all_of(info.bodies, good_body) &&
           std::ranges::all_of(info.waters, good_water) && std::ranges::all_of(index.sectors, good_sector) &&
           std::ranges::all_of(index.layers, good_layer) && dressing_makes_sense(info);
}

bool makes_sense(const Texel& texel, const WorldInfo& info) {
    const float lengths_m = std::abs(texel.level_m) + std::abs(texel.bed_m) + std::abs(texel.shore_m);
    return lengths_m <= 3 * most_height_m &&
           std::abs(texel.flow_x_mps) + std::abs(texel.flow_z_mps) <= 1e4F && texel.fetch_m > 0 &&
           texel.fetch_m <= world_reach_m && texel.bed <= BedMaterial::silt &&
           texel.wave_gain >= -static_cast<int>(Texel::wave_gain_steps) &&
           std::max(texel.water, texel.river_water) < info.waters.size() &&
           (texel.body == no_body || texel.body < info.bodies.size());
}

/// The host's callback may throw, and nothing may be thrown back at it.
bool read_bytes(const WorldReader& reader, std::uint64_t offset, std::span<std::byte> bytes) {
    try {
        return reader.read(offset, bytes);
    } catch (...) {
        return false;
    }
}

Error unreadable(const WorldReader& reader, std::uint64_t offset) {
    return {fmt::format("cannot be read at byte {}", offset), reader.name};
}

} // namespace

bool makes_sense(const LookParameter& parameter, float value) {
    // A game may go far past a scene's range, but not to the other side of 0.
    const double most = std::max({most_of_a_look, double{parameter.highest}, -double{parameter.lowest}});
    return within(parameter.lowest < 0 ? -most : 0, most, {value}) && (value > 0 || parameter.lowest <= 0);
}

bool makes_sense(const WaterType& water) {
    const Vec3 absorbed = water.absorption_per_m;
    const Vec3 scattered = water.scattering_per_m;
    return within(0, 1e6, {absorbed.x, absorbed.y, absorbed.z, scattered.x, scattered.y, scattered.z}) &&
           within(0, 1, {water.backscatter_share}) &&
           std::ranges::all_of(look_parameters, [&](const LookParameter& parameter) {
               return makes_sense(parameter, water.look.*parameter.member);
           });
}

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
    // Version 1 ends before the rapids, which are then 0.
    const std::size_t texel_bytes = info.format_version == 1 ? offsetof(Texel, standing_real) : sizeof(Texel);
    auto planes = decompress(packed, plain.size());
    if (!planes || planes->size() != texel_bytes * tile.texels.size()) {
        return false;
    }
    planes->resize(plain.size());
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
        if (!makes_sense(texel, info)) {
            return false;
        }
        if (texel.body == no_body) {
            continue;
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
    return std::ranges::all_of(mesh, [](const Triangle& triangle) {
        return within(-most_height_m, most_height_m,
                      {triangle[0].level_m, triangle[1].level_m, triangle[2].level_m});
    });
}

std::vector<Section> look_sections(std::span<const WaterType> waters,
                                   std::span<const LookParameter> parameters) {
    std::vector<Section> sections;
    for (const LookParameter& parameter : parameters) {
        Encoder encoder;
        bool is_needed = false;
        for (const WaterType& water : waters) {
            float value = water.look.*parameter.member;
            is_needed = is_needed || value != WaterLook{}.*parameter.member;
            code(encoder, value);
        }
        if (is_needed) {
            sections.push_back({std::string(look_tag).append(parameter.name), std::move(encoder.bytes)});
        }
    }
    return sections;
}

FileWriter::FileWriter() : bytes_(sizeof(Header)) {}

Extent FileWriter::append(std::span<const std::byte> packed) {
    const Extent extent{bytes_.size(), packed.size(), checksum_of(packed)};
    bytes_.insert(bytes_.end(), packed.begin(), packed.end());
    return extent;
}

std::vector<std::byte> FileWriter::finish(FileIndex index) && {
    Encoder encoder;
    code(encoder, index);
    std::ranges::move(look_sections(index.info.waters, std::span(look_parameters).subspan(looks_in_item)),
                      std::back_inserter(index.sections));
    const WorldInfo& info = index.info;
    const bool has_sea = std::ranges::count(info.bodies, BodyKind::ocean, &Body::kind) > 0;
    const bool has_tides = std::ranges::any_of(info.bodies, [](const Body& body) {
        return body.lowest_tide_m != Body{}.lowest_tide_m || body.highest_tide_m != Body{}.highest_tide_m;
    });
    for (const auto& [tag, is_needed] :
         {std::pair{rivers_tag, !index.rivers.empty()},
          {layer_flows_tag, !index.layers.empty()},
          {live_tag, !index.live.regions.empty()},
          {heights_tag, !index.height_map.empty()},
          {discharges_tag,
           std::ranges::any_of(info.falls, [](const Fall& fall) { return fall.discharge_m3s != 0; })},
          {paint_tag, index.highest_wave_gain.has_value()},
          {rapids_tag, index.highest_rapids_m.has_value()},
          {sea_tag, has_sea || info.wind.height_m || info.wind.period_s || !info.swells.empty()},
          {tides_tag, has_tides}}) {
        if (Encoder section; is_needed && code_section(section, tag, index)) {
            index.sections.push_back({std::string(tag), std::move(section.bytes)});
        }
    }
    for (Section& section : index.sections) {
        code(encoder, section);
    }
    const Header header{world_file_magic, format_version, append(compress(encoder.bytes))};
    std::memcpy(bytes_.data(), &header, sizeof header);
    return std::move(bytes_);
}

Result<std::vector<std::byte>> read_part(const WorldReader& reader, const Extent& extent) {
    if (extent.offset > reader.size || extent.size > reader.size - extent.offset) {
        return damaged(reader, "it ends early");
    }
    if (extent.size > most_array_bytes) {
        return damaged(reader, "a part is larger than memory");
    }
    std::vector<std::byte> bytes(static_cast<std::size_t>(extent.size));
    if (!read_bytes(reader, extent.offset, bytes)) {
        return unreadable(reader, extent.offset);
    }
    if (checksum_of(bytes) != extent.checksum) {
        return damaged(reader, fmt::format("the checksum of the part at byte {} is wrong", extent.offset));
    }
    return bytes;
}

Result<FileIndex> read_index(const WorldReader& reader) {
    Header header;
    if (reader.size >= sizeof header &&
        !read_bytes(reader, 0, std::as_writable_bytes(std::span(&header, 1)))) {
        return unreadable(reader, 0);
    }
    if (header.magic != world_file_magic) {
        return Error{"is not a Tarn world; make one with `tarn bake SCENE -o WORLD`", reader.name};
    }
    if (header.version < 1 || header.version > format_version) {
        return Error{fmt::format("has format version {}, and this Tarn reads up to version {}; use a newer "
                                 "Tarn or bake it again",
                                 header.version, format_version),
                     reader.name};
    }
    if (header.index.offset <= reader.size && header.index.size < reader.size - header.index.offset) {
        return damaged(reader, "it goes on past its index");
    }
    TARN_ASSIGN(const auto packed, read_part(reader, header.index));
    const auto bytes = decompress(packed, memory_allowance(reader.size)).value_or(std::vector<std::byte>{});
    Decoder decoder{bytes};
    FileIndex index;
    code(decoder, index);
    while (decoder.intact && !decoder.bytes.empty()) {
        Section section;
        code(decoder, section);
        decoder.intact = decoder.intact && take_section(section, index);
    }
    if (!decoder.intact || !makes_sense(index)) {
        return damaged(reader, "its index makes no sense");
    }
    index.info.format_version = static_cast<std::uint32_t>(header.version);
    index.info.file_bytes = reader.size;
    index.info.tile_count = index.tiles.size();
    index.info.sector_count = index.sectors.size();
    return index;
}

} // namespace tarn
