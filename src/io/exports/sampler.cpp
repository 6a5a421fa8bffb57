#include "io/exports/sampler.hpp"

#include "io/exports/river_room.hpp"
#include "world/state.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace tarn::io {
namespace {

constexpr float no_data = std::numeric_limits<float>::quiet_NaN();
constexpr double least_block_cells = 256; // narrower blocks would load the same tiles over and over
constexpr std::size_t most_kept_bytes = std::size_t{320} << 20U; // of measured strips; a default terrain fits

/// The foam that stays in its place, as the renderer has it in the mean, and white water.
glm::vec2 foam_of(const Texel& texel, const WaterLook& look) {
    constexpr float least_share = 0.6F;
    constexpr float mean_gain = 0.95F;
    const float white = static_cast<float>(texel.white_water) / UINT8_MAX;
    const float own = mean_gain * white * std::lerp(least_share, 1.0F, white) * look.foam;
    const float painted = texel.painted_foam();
    return {std::min(std::max(own * (1 + std::min(painted, 0.0F)), painted), 1.0F), white};
}

/// A field sample has these of one corner alone.
glm::vec2 foam_at(const Snapshot& world, Xz place, const SurfaceSample& water) {
    const WorldInfo& info = world.info();
    if (!water.wet() || water.pool != PoolId::none ||
        (water.body != no_body && sample_field(world.state(), to_glm(place)).texel.body != water.body)) {
        return {0, 0};
    }
    const glm::dvec2 cells = world.state().resident->cells_of(to_glm(place));
    glm::vec2 sum(0);
    for (const glm::dvec2 corner : {glm::dvec2(0, 0), glm::dvec2(1, 0), glm::dvec2(0, 1), glm::dvec2(1, 1)}) {
        const glm::dvec2 shares = 1.0 - glm::abs(corner - glm::fract(cells));
        const glm::dvec2 at = to_glm(info.terrain_origin_m) + (glm::floor(cells) + corner) * info.cell_m;
        sum += static_cast<float>(shares.x * shares.y) *
               foam_of(sample_field(world.state(), at).texel, world.waters()[water.water].look);
    }
    return sum;
}

} // namespace

std::vector<BandLabel> bands_of(Layer layer) {
    switch (layer) {
    case Layer::level:
        return {{"level", "m"}};
    case Layer::depth:
        return {{"depth", "m"}};
    case Layer::speed:
        return {{"speed", "m/s"}};
    case Layer::flow:
        return {{"flow x (east)", "m/s"}, {"flow z (south)", "m/s"}};
    case Layer::shore:
        return {{"distance to shore", "m"}};
    case Layer::material:
        return {{"bed material", ""}, {"water type", ""}, {"body", ""}};
    case Layer::foam:
        return {{"foam", ""}, {"white water", ""}};
    case Layer::greatest_depth:
        return {{"greatest depth", "m"}};
    case Layer::arrival:
        return {{"time of arrival", "s"}};
    default:
        return {{"terrain", "m"}};
    }
}

Result<Snapshot> load_sector(World& world, GridPlace sector, const Tasks& tasks) {
    constexpr double radius_sides = 0.71;
    const double side_m = sector_cells * world.info().cell_m;
    const Xz middle = to_api(to_glm(world.info().terrain_origin_m) +
                             (glm::dvec2(sector.column, sector.row) + 0.5) * side_m);
    TARN_TRY(world.load_around({&middle, 1}, radius_sides * side_m, tasks));
    return world.snapshot();
}

Result<void> Sampler::measure() {
    for (int top = 0; top < grid_.rows; top += strip_rows) {
        tasks_.report("Measuring", static_cast<double>(top) / grid_.rows);
        TARN_TRY(sample_strip(top, std::min(strip_rows, grid_.rows - top)));
        if ((kept_.size() + 1) * std::span(values_).size_bytes() <= most_kept_bytes) {
            kept_[top] = std::exchange(values_, {});
        }
    }
    return {};
}

Strips Sampler::floats() {
    return {grid_.columns, grid_.rows, static_cast<int>(bands_), SampleType::float32,
            [this](int top, int count) -> Result<std::span<const std::byte>> {
                tasks_.report("Exporting", static_cast<double>(top) / grid_.rows);
                if (auto kept = kept_.extract(top)) {
                    values_ = std::move(kept.mapped());
                } else {
                    TARN_TRY(sample_strip(top, count));
                }
                return std::as_bytes(std::span(values_));
            }};
}

Result<void> Sampler::sample_strip(int top, int rows) {
    const PixelBlock strip{first_pixel_ + glm::ivec2(0, top), {grid_.columns, rows}};
    TARN_TRY(layer_ == Layer::terrain ? sample_terrain(strip) : sample_block(strip));
    for (const float value : values_) {
        range_ = {std::min<double>(range_.low, value), std::max<double>(range_.high, value)};
    }
    return terrain_ != nullptr && terrain_->paged ? terrain_->paged->status() : Result<void>{};
}

/// A pixel's height depends on its neighbours', so that a rim of them is sampled too.
Result<void> Sampler::sample_terrain(PixelBlock block) {
    const PixelBlock rimmed{block.first - 1, block.size + 2};
    TARN_TRY(sample_block(rimmed));
    TARN_TRY(make_room_for_rivers(world_, terrain_, grid_, rimmed, values_, tasks_));
    for (std::ptrdiff_t row = 0; row < block.size.y; ++row) {
        std::copy_n(values_.begin() + (row + 1) * rimmed.size.x + 1, block.size.x,
                    values_.begin() + row * block.size.x);
    }
    values_.resize(static_cast<std::size_t>(block.size.x) * block.size.y);
    return {};
}

/// In pieces that are about square, as tiles are loaded within a circle.
Result<void> Sampler::sample_block(PixelBlock block) {
    const auto [columns, rows] = std::pair(block.size.x, block.size.y);
    values_.resize(bands_ * columns * rows);
    const double bake_cell_m = world_.info().cell_m;
    const double piece_m =
        std::clamp(rows * grid_.cell_m.z, least_block_cells * bake_cell_m, loaded_cells * bake_cell_m);
    const auto across = static_cast<int>(std::clamp(piece_m / grid_.cell_m.x, 1.0, 1.0 * columns));
    const auto down = static_cast<int>(std::clamp(std::round(piece_m / grid_.cell_m.z), 1.0, 1.0 * rows));
    const double radius_m = std::hypot((across - 1) * grid_.cell_m.x, (down - 1) * grid_.cell_m.z) / 2;
    for (int row = 0; row < rows; row += down) {
        for (int left = 0; left < columns; left += across) {
            const glm::ivec2 first = block.first + glm::ivec2(left, row);
            const Xz middle = place_of(glm::dvec2(first) + glm::dvec2(across - 1, down - 1) / 2.0);
            TARN_TRY(world_.load_around({&middle, 1}, radius_m + 2 * bake_cell_m, tasks_));
            const Snapshot loaded = world_.snapshot();
            std::vector<Result<void>> outcomes(std::min(down, rows - row));
            tasks_.run(outcomes.size(), [&](std::size_t index) {
                outcomes[index] = sample_row(loaded, first + glm::ivec2(0, index),
                                             {&values_[((row + index) * columns + left) * bands_],
                                              std::min(across, columns - left) * bands_});
            });
            for (const Result<void>& outcome : outcomes) {
                TARN_TRY(outcome);
            }
        }
    }
    return {};
}

Xz Sampler::place_of(glm::dvec2 pixel) const {
    return to_api(to_glm(grid_.origin_m) + (pixel + 0.5) * to_glm(grid_.cell_m));
}

Result<void> Sampler::sample_row(const Snapshot& world, glm::ivec2 first, std::span<float> values) const {
    std::vector<Xz> places(values.size() / bands_);
    std::vector<DVec3> points(places.size());
    for (std::size_t index = 0; index < places.size(); ++index) {
        places[index] = place_of(glm::dvec2(first) + glm::dvec2(index, 0));
        points[index] = {places[index].x, topmost, places[index].z};
    }
    std::vector<SurfaceSample> waters(places.size());
    std::vector<GroundSample> grounds(places.size());
    if (layer_ != Layer::shore && !(layer_ == Layer::terrain && terrain_ != nullptr)) {
        TARN_TRY(sample_still_water(world, points, waters));
    }
    if (layer_ == Layer::shore || layer_ == Layer::terrain || layer_ == Layer::material) {
        TARN_TRY(sample_ground(world, places, grounds));
    }
    std::vector<FloodSample> floods(places.size());
    if (layer_ == Layer::greatest_depth || layer_ == Layer::arrival) {
        TARN_TRY(world_.sample_flood(places, floods));
    }
    for (std::size_t index = 0; index < places.size(); ++index) {
        std::copy_n(pixel(world, places[index], waters[index], grounds[index], floods[index]).begin(), bands_,
                    &values[index * bands_]);
    }
    return {};
}

std::array<float, 3> Sampler::pixel(const Snapshot& world, Xz place, const SurfaceSample& water,
                                    const GroundSample& ground, const FloodSample& flood) const {
    const auto if_wet = [&](double value) { return water.wet() ? static_cast<float>(value) : no_data; };
    switch (layer_) {
    case Layer::level:
        return {if_wet(water.level_m)};
    case Layer::depth:
        return {water.depth_m};
    case Layer::greatest_depth:
        return {std::max(flood.greatest_depth_m, water.depth_m)};
    case Layer::arrival:
        return {!flood.is_live ? if_wet(0) : std::isinf(flood.arrival_s) ? no_data : flood.arrival_s};
    case Layer::speed:
        return {std::hypot(water.flow_mps.x, water.flow_mps.z)};
    case Layer::flow:
        return {water.flow_mps.x, water.flow_mps.z};
    case Layer::shore:
        return {ground.shore_m};
    case Layer::material:
        return {static_cast<float>(ground.bed), if_wet(water.water),
                water.body == no_body ? no_data : if_wet(water.body)};
    case Layer::foam: {
        const glm::vec2 foam = foam_at(world, place, water);
        return {foam.x, foam.y};
    }
    default:
        if (terrain_ == nullptr) {
            return {water.wet() || ground.weight > 0 ? ground.height_m : no_data};
        }
        return {static_cast<float>(std::lerp(terrain_->height_at(place), ground.height_m, ground.weight))};
    }
}

} // namespace tarn::io
