#include "render/world_cache/atlas.hpp"

#include "core/try.hpp"
#include "render/shaderlib/world_shared.glsl"
#include <algorithm>
#include <cmath>
#include <glm/gtc/packing.hpp>

namespace tarn::render {
namespace {

static_assert(atlas_tile_side == tile_side && tile_cells == 64 && sector_tiles == 8 &&
                  sector_pages == Drawing::layer_pages && atlas_standing_steps == Texel::standing_steps,
              "field.glsl counts on these");

constexpr std::size_t tile_texels = std::size_t{tile_side} * tile_side;
constexpr std::size_t tiles_a_plan = 64; // bounds the memory that they are converted in
constexpr double room_to_grow = 1.25;

/// A tile as the three atlases hold it.
struct AtlasTile {
    std::array<std::uint64_t, tile_texels> water;
    std::array<std::uint64_t, tile_texels> kind;
    std::array<std::uint64_t, tile_texels> paint;
    std::array<std::uint64_t, tile_texels> rapids;
    std::array<vec2, tile_texels> level;
};

/// A half float over the body's number. It is a normal float, which no device changes.
float shore_and_body(const Texel& texel, std::uint32_t body_offset) {
    constexpr float least_normal_half = 6.2e-5F;
    const float size_m = std::clamp(std::abs(texel.shore_m), least_normal_half, shore_reach_m);
    const std::uint32_t half = glm::packHalf1x16(texel.shore_m > 0 ? size_m : -size_m);
    return std::bit_cast<float>(half << 16U | std::min<std::uint32_t>(texel.body + body_offset, no_body));
}

/// Dry ground has how wet it is in place of white water, below 0. It is never quite 0 in a tile that has any,
/// which tells the renderer to look there.
float white_or_soaked(const Texel& texel, const LiveTile* live, std::size_t at) {
    constexpr float least_soaked = 0.25F;
    const bool is_soaked = live != nullptr && live->is_drying && texel.shore_m <= 0 && texel.white_water == 0;
    return (is_soaked ? -std::max<float>(live->soaked[at], least_soaked)
                      : static_cast<float>(texel.white_water)) /
           255;
}

/// `live` is the same tile, or null.
void convert(const Tile& tile, const LiveTile* live, std::uint32_t body_offset, Atlas::Layers layers,
             AtlasTile& out) {
    const auto halves = [](vec4 values) { return glm::packHalf4x16(glm::clamp(values, -6e4F, 6e4F)); };
    for (std::size_t at = 0; at < tile_texels; ++at) {
        const Texel& texel = tile.texels[at];
        out.level[at] = {texel.level_m, shore_and_body(texel, body_offset)};
        out.water[at] = halves({texel.level_m - texel.bed_m, white_or_soaked(texel, live, at),
                                texel.flow_x_mps, texel.flow_z_mps});
        const bool is_barred = (texel.paint & Texel::at_cut_edge) != 0;
        out.kind[at] = halves({texel.fetch_m / atlas_fetch_unit_m, texel.river_share / 255.0,
                               is_barred ? -1 - texel.water : texel.water, texel.river_water});
        if (layers.rapids > 0) {
            out.rapids[at] = halves({texel.standing_real, texel.standing_imaginary, texel.churn, texel.lace});
        }
        if (layers.paint > 0) {
            out.paint[at] = halves({1 + static_cast<float>(texel.wave_gain) / Texel::wave_gain_steps,
                                    texel.painted_foam(), is_barred ? 1 : 0, 0});
        }
    }
}

WaterSet waters_in(const Tile& tile) {
    WaterSet waters;
    for (const Texel& texel : tile.texels) {
        if (texel.shore_m > 0) {
            waters.set(texel.greater_water());
        }
    }
    return waters;
}

} // namespace

Result<void> Atlas::grow(std::size_t least_slots, Layers extra) {
    const std::uint32_t most_columns = resources_.limits().image_side / tile_side;
    if (least_slots > std::size_t{most_columns} * most_columns) {
        return Error{"more tiles are loaded than this device's largest image holds; load a smaller radius"};
    }
    const auto columns =
        std::min(static_cast<std::uint32_t>(std::sqrt(room_to_grow * static_cast<double>(least_slots))) + 1,
                 most_columns);
    const auto image = [&](Name name, Format format, plan::ResourceKind kind = plan::ResourceKind::image,
                           std::uint32_t layers = 1) {
        return resources_.create(name, {.kind = kind,
                                        .uses = bits_of(Use::sampled, Use::copy_destination),
                                        .format = format,
                                        .width = columns * tile_side,
                                        .height = columns * tile_side,
                                        .layers = layers});
    };
    columns_ = 0;
    slots_.clear();
    TARN_ASSIGN(level_, image("atlas_level", Format::rg32_float));
    TARN_ASSIGN(water_, image("atlas_water", Format::rgba16_float));
    TARN_ASSIGN(kind_, image("atlas_kind", Format::rgba16_float, plan::ResourceKind::image_array,
                             1 + std::max(extra.paint, extra.rapids)));
    layers_ = extra;
    columns_ = static_cast<int>(columns);
    return {};
}

std::vector<DrawnTile> Atlas::place_tiles(const Drawing& drawing) {
    std::map<DrawnTile, Slot> kept;
    std::vector<DrawnTile> arrivals;
    std::vector<bool> taken(static_cast<std::size_t>(columns_) * columns_);
    for (const DrawnTile& tile : drawing.tiles()) {
        if (const auto found = slots_.find(tile); found != slots_.end()) {
            taken[found->second.number] = true;
            kept.insert(slots_.extract(found));
        } else {
            arrivals.push_back(tile);
        }
    }
    for (std::int32_t slot = 0; const DrawnTile& tile : arrivals) {
        while (taken[slot]) {
            ++slot;
        }
        kept[tile].number = slot++;
    }
    slots_ = std::move(kept);
    return arrivals;
}

Result<void> Atlas::upload_pages(Steps& steps, const Drawing& drawing) {
    const std::size_t rows = (drawing.grid().size() + drawing.pages().size()) / page_row + 1;
    if (rows > resources_.limits().image_side) {
        return Error{
            "the world has more sectors than this device's largest image lists; bake it with a larger cell"};
    }
    if (rows > page_rows_) {
        TARN_ASSIGN(pages_, resources_.create("pages", {.kind = plan::ResourceKind::image,
                                                        .uses = bits_of(Use::sampled, Use::copy_destination),
                                                        .format = Format::r32_float,
                                                        .width = page_row,
                                                        .height = static_cast<std::uint32_t>(rows)}));
        page_rows_ = static_cast<std::uint32_t>(rows);
    }
    std::vector<float> pages(rows * page_row);
    const auto after_grid = std::ranges::transform(drawing.grid(), pages.begin(), [](std::int32_t sector) {
                                return static_cast<float>(sector);
                            }).out;
    std::ranges::transform(drawing.pages(), after_grid, [&](std::int32_t tile) {
        return static_cast<float>(tile == absent ? absent : slots_.at(drawing.tiles()[tile]).number);
    });
    steps.begin();
    steps.begin_pass("atlas");
    steps.upload(*pages_, std::as_bytes(std::span(pages)),
                 {0, 0, page_row, static_cast<std::uint32_t>(rows)});
    return steps.run();
}

WaterSet Atlas::waters() const {
    WaterSet all;
    for (const auto& [tile, slot] : slots_) {
        all |= slot.waters;
    }
    return all;
}

Result<void> Atlas::update(Steps& steps, const Drawing& drawing, bool notes_waters) {
    // A layer stays, so that an editor's worlds do not make the atlas anew as they come and go.
    const WorldState& world = drawing.snapshot().state();
    const FileIndex& index = world.resident->index;
    Layers layers{layers_.paint > 0 || index.highest_wave_gain ? 1U : 0U};
    layers.rapids = layers_.rapids > 0 || world.has_rapids() ? layers.paint + 1 : 0;
    if (drawing.tiles().size() >= static_cast<std::size_t>(columns_) * columns_ || layers != layers_) {
        TARN_TRY(grow(drawing.tiles().size(), layers));
    }
    const std::vector<DrawnTile> arrivals = place_tiles(drawing);
    const auto room = std::make_unique<Tile>();
    std::vector<AtlasTile> converted(std::min(arrivals.size(), tiles_a_plan));
    for (std::size_t first = 0; first < arrivals.size(); first += tiles_a_plan) {
        steps.begin();
        steps.begin_pass("atlas");
        for (std::size_t at = 0; at < std::min(tiles_a_plan, arrivals.size() - first); ++at) {
            const DrawnTile& tile = arrivals[first + at];
            Slot& slot = slots_.at(tile);
            const Tile& texels = drawing.texels_of(tile, *room);
            convert(texels, tile.is_live ? world.live.water->find(tile.place) : nullptr,
                    static_cast<std::uint32_t>(tile.is_live ? live_body_offset(world) : 0), layers,
                    converted[at]);
            const glm::uvec2 corner = ivec2(slot.number % columns_, slot.number / columns_) * tile_side;
            const plan::Region region{corner.x, corner.y, tile_side, tile_side};
            steps.upload(*level_, std::as_bytes(std::span(converted[at].level)), region);
            steps.upload(*water_, std::as_bytes(std::span(converted[at].water)), region);
            steps.upload(*kind_, std::as_bytes(std::span(converted[at].kind)), region);
            for (const auto& [layer, values] :
                 {std::pair{layers.paint, &converted[at].paint}, {layers.rapids, &converted[at].rapids}}) {
                if (layer > 0) {
                    steps.upload(*kind_, std::as_bytes(std::span(*values)),
                                 {corner.x, corner.y, tile_side, tile_side, 0, layer});
                }
            }
            // Other overviews stand for water that is far away.
            if (notes_waters && (!tile.is_overview || tile.of_pools)) {
                slot.waters = waters_in(texels);
            }
        }
        TARN_TRY(steps.run());
    }
    return upload_pages(steps, drawing);
}

} // namespace tarn::render
