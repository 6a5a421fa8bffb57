#include "world/live/texels.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

using Kind = Window::Kind;

constexpr float drying_s = 180;
constexpr float flood_fetch_m = 24;
constexpr float most_churn = 0.62F; // a heave of 0.15 m, which the waves' bound always has room for

std::uint8_t to_byte(float share) {
    return static_cast<std::uint8_t>(
        static_cast<int>(UINT8_MAX * share + 0.5F)); // NOLINT(*-incorrect-roundings)
}

constexpr float per_byte = 1.0F / UINT8_MAX;

float ramp(float from, float to, float value) {
    return std::min(std::max((value - from) * (1 / (to - from)), 0.0F), 1.0F);
}

void take_ground(const LiveGrid& grid, std::uint32_t cell, Texel& texel) {
    texel.bed_m = grid.ground_m(cell);
    texel.ground_weight = grid.raised_m[cell] != 0 ? UINT8_MAX : texel.ground_weight;
}

void measure_levels(LiveTile& tile) {
    float lowest_m = std::numeric_limits<float>::max();
    float highest_m = std::numeric_limits<float>::lowest();
    for (const Texel& texel : tile.texels) {
        if (texel.body != no_body) {
            lowest_m = std::min(lowest_m, texel.level_m);
            highest_m = std::max(highest_m, texel.level_m);
        }
    }
    tile.lowest_level_m = lowest_m;
    tile.highest_level_m = highest_m;
}

class Painter {
public:
    Painter(const LiveWater& live, const Backdrop& backdrop, Moment moment, const Window& window)
        : live_(live), grid_(live.grid), backdrop_(backdrop), moment_(moment), window_(window),
          cell_m_(static_cast<float>(grid_.layout.frame.cell_m)),
          whole_s_(static_cast<float>(std::floor(time_of_step(live.step)))) {}

    /// `texel` comes in as baked.
    void paint(int at, glm::ivec2 place, Texel& texel, std::uint8_t& soaked) const {
        const float baked_shore_m = texel.shore_m;
        if (moment_.levels != nullptr) {
            moment_.levels->apply(texel);
        }
        if (window_.block[at] == LiveBlock::none) {
            paint_outside(at, texel);
            return;
        }
        const std::uint32_t cell = window_.cell[at];
        const bool was_wet = is_wet(texel);
        take_ground(grid_, cell, texel);
        if (window_.kind[at] == Kind::wet) {
            take_water(cell, baked_shore_m, texel);
            paint_wet(at, place, was_wet, texel);
            return;
        }
        if (was_wet || window_.away_cells[at] < Window::reach) {
            take_water(cell, baked_shore_m, texel);
        }
        paint_dry(at, was_wet, texel);
        const bool rains = live_.setup.regions[grid_.layout.regions[cell]].rain_mmph > 0;
        soaked = rains ? UINT8_MAX
                       : to_byte(ramp(drying_s, 0, std::min(whole_s_ - grid_.wet_until_s[cell], drying_s)));
    }

private:
    /// Inland of a baked shore, that water gives way to the flood's.
    void take_water(std::uint32_t cell, float baked_shore_m, Texel& texel) const {
        constexpr float blending_m = 12;
        const Backdrop::Flood flood = backdrop_.floods[grid_.layout.regions[cell]];
        if (baked_shore_m > 0) {
            return;
        }
        const std::uint16_t own = texel.body == no_body ? flood.water : texel.greater_water();
        texel.body = texel.body == no_body ? flood.body : texel.body;
        texel.fetch_m = std::max(texel.fetch_m, flood_fetch_m * ramp(0, -blending_m, baked_shore_m));
        const float inland_m = -baked_shore_m - 2 * cell_m_;
        if (inland_m > 0) {
            texel.water = flood.water;
            texel.river_water = own;
            texel.river_share = own == flood.water ? 0 : to_byte(ramp(blending_m, cell_m_, inland_m));
            texel.paint |= Texel::has_painted_water;
        } else if (texel.water == texel.river_water && own != flood.water) {
            texel.river_share = UINT8_MAX; // as beside it, since a lookup blends the shares
        }
    }

    /// The baked distance takes over where the live one ends.
    [[nodiscard]] float shore_distance_m(int at, float baked_m) const {
        const float away_cells = window_.away_cells[at];
        const float away_m = away_cells * cell_m_;
        return away_m +
               std::max(baked_m - away_m, 0.0F) * ramp(Window::reach / 2.0F, Window::reach, away_cells);
    }

    /// None is faster than a fall from the highest level.
    [[nodiscard]] glm::vec2 flow_at(int at) const {
        const glm::vec2 flow = window_.flow_mps[at];
        const float falling = 2 * static_cast<float>(gravity_mps2) *
                              std::max(live_.clocks[window_.block[at]].head_m - window_.floor_m[at], 0.0F);
        const float square = flow.x * flow.x + flow.y * flow.y;
        return square > falling ? flow * std::sqrt(falling / square) : flow;
    }

    void whiten(glm::ivec2 place, float white, float as_baked, Texel& texel) const {
        const auto kept = [&](std::uint8_t baked) { return as_baked * static_cast<float>(baked) * per_byte; };
        float churn = 0;
        if (white > 0) {
            constexpr double boil_m = 3;
            const auto boil = static_cast<float>(value_noise(1, glm::dvec2(place) * (cell_m_ / boil_m)));
            churn = most_churn * (0.85F + 0.15F * boil) * ramp(0, 0.3F, white) * (1 - as_baked);
        }
        texel.scale_standing_wave(as_baked);
        texel.white_water = to_byte(std::max(kept(texel.white_water), white));
        texel.churn = to_byte(std::max(kept(texel.churn), churn));
        texel.lace = to_byte(std::max(kept(texel.lace), ramp(0, 0.25F, white) * (1 - as_baked)));
    }

    void paint_wet(int at, glm::ivec2 place, bool was_wet, Texel& texel) const {
        const std::uint32_t cell = window_.cell[at];
        const float liveness = static_cast<float>(backdrop_.liveness[cell]) * per_byte;
        const float level_m = window_.level_m[at];
        const glm::vec2 baked_flow = was_wet ? glm::vec2(texel.flow_x_mps, texel.flow_z_mps) : glm::vec2();
        const glm::vec2 live_flow = flow_at(at) * ((level_m - window_.floor_m[at]) / (level_m - texel.bed_m));
        const glm::vec2 flow = was_wet ? baked_flow + (live_flow - baked_flow) * liveness : live_flow;

        const float white = grid_.white[cell] * liveness;
        if (white > 0 || (texel.white_water | texel.churn | texel.lace | texel.standing_real |
                          texel.standing_imaginary) != 0) {
            // Baked rapids last while the water is much as it was.
            constexpr float strange_m = 0.5F;
            constexpr float strange_mps = 2;
            const glm::vec2 strayed = glm::abs(flow - baked_flow);
            const float strangeness =
                std::abs(level_m - texel.level_m) / strange_m + (strayed.x + strayed.y) / strange_mps;
            whiten(place, white, was_wet ? ramp(1, 0.2F, strangeness) : 0, texel);
        }

        const float shore_m = shore_distance_m(at, was_wet ? texel.shore_m : 0);
        texel.shore_m = was_wet ? texel.shore_m + (shore_m - texel.shore_m) * liveness : shore_m;
        texel.level_m = level_m;
        texel.flow_x_mps = flow.x;
        texel.flow_z_mps = flow.y;
        texel.paint &= static_cast<std::uint8_t>(~Texel::at_cut_edge);
    }

    void paint_dry(int at, bool was_wet, Texel& texel) const {
        const float highest_m = window_.floor_m[at] - least_clearance_m;
        const bool is_near = window_.away_cells[at] < Window::reach;
        const float level_m = is_near ? window_.level_m[at] : texel.level_m;
        texel.shore_m = -shore_distance_m(at, was_wet ? 0 : -texel.shore_m);
        if (texel.body != no_body) {
            // Swash stays off ground that lies under the water beside it.
            texel.paint |= level_m > window_.floor_m[at] ? Texel::at_cut_edge : std::uint8_t{0};
            // And the way ahead of a front is not yet a wet bank.
            constexpr float sinking_m = 0.5F; // a cell
            const float ahead_cells =
                is_near && level_m > window_.floor_m[at] ? window_.away_cells[at] - 1 : 0;
            texel.level_m = std::min(level_m, highest_m - sinking_m * std::max(ahead_cells, 0.0F));
        } else {
            texel.level_m = texel.bed_m;
        }
        texel.scale_standing_wave(0);
        texel.white_water = texel.churn = texel.lace = 0;
        texel.flow_x_mps = texel.flow_z_mps = 0;
        if (window_.away_cells[at] <= 1 && level_m > window_.floor_m[at]) {
            follow_front(at, texel);
        }
    }

    /// A front's foam and speed reach its very edge.
    void follow_front(int at, Texel& texel) const {
        for (const int way : {-1, 1, -Window::side, Window::side}) {
            if (window_.kind[at + way] != Kind::wet || window_.block[at + way] == LiveBlock::none) {
                continue;
            }
            if (const std::uint8_t white = to_byte(grid_.white[window_.cell[at + way]]);
                white > texel.white_water) {
                const glm::vec2 flow = window_.floor_m[at] == texel.bed_m ? flow_at(at + way) : glm::vec2();
                texel.flow_x_mps = flow.x;
                texel.flow_z_mps = flow.y;
                texel.white_water = white;
            }
        }
    }

    /// A flood that ends at the outline slopes down to the ground in the next cell.
    void paint_outside(int at, Texel& texel) const {
        if (window_.kind[at] != Kind::dry || window_.away_cells[at] > 1 || texel.shore_m > -2 * cell_m_) {
            return;
        }
        for (const int row : {-Window::side, 0, Window::side}) {
            for (int near = at + row - 1; near <= at + row + 1; ++near) {
                if (window_.kind[near] == Kind::wet && window_.block[near] != LiveBlock::none) {
                    take_water(window_.cell[near], texel.shore_m, texel);
                    paint_dry(at, true, texel);
                    return;
                }
            }
        }
    }

    const LiveWater& live_;
    const LiveGrid& grid_;
    const Backdrop& backdrop_;
    Moment moment_;
    const Window& window_;
    float cell_m_;
    float whole_s_; // ground dries a second at a time, or it would be shown anew in every frame
};

std::shared_ptr<LiveTile> copy_of_baked(const LiveGrid& grid, GridPlace square) {
    return std::make_shared<LiveTile>(
        LiveTile{*grid.baked.find(glm::ivec2(square.column, square.row) * tile_cells)->tile});
}

} // namespace

std::shared_ptr<LiveTile> show_square(const LiveWater& live, const Backdrop& backdrop, Moment moment,
                                      GridPlace square) {
    const auto window = std::make_unique_for_overwrite<Window>();
    window->look(live, backdrop, moment, square);
    std::shared_ptr<LiveTile> tile = copy_of_baked(live.grid, square);
    const Painter painter(live, backdrop, moment, *window);
    CellBox{{0, 0}, glm::ivec2(tile_cells)}.for_each([&](glm::ivec2 at) {
        painter.paint(Window::index(at.x, at.y), glm::ivec2(square.column, square.row) * tile_cells + at,
                      tile->at(at.x, at.y), tile->soaked[at.y * tile_side + at.x]);
    });
    tile->is_drying = std::ranges::max(tile->soaked) > 0;
    measure_levels(*tile);
    return tile;
}

std::shared_ptr<LiveTile> show_ground(const LiveGrid& grid, GridPlace square) {
    const glm::ivec2 first = glm::ivec2(square.column, square.row) * tile_cells;
    const CellBox whole{first, first + tile_cells};
    std::shared_ptr<LiveTile> tile;
    whole.counted_in(LiveBlock::side).for_each([&](glm::ivec2 block_place) {
        if (const int block = grid.layout.block_at(block_place * LiveBlock::side); block != LiveBlock::none) {
            grid.layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2 place) {
                if (grid.raised_m[cell] != 0 && !whole.within({place, place}).empty()) {
                    tile = tile ? tile : copy_of_baked(grid, square);
                    take_ground(grid, cell, tile->at(place.x - first.x, place.y - first.y));
                }
            });
        }
    });
    return tile;
}

} // namespace tarn
