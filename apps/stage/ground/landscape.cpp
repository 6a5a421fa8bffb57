#include "stage/ground/landscape.hpp"

#include "core/noise.hpp"
#include "stage/shaders/params.hpp"
#include "world/state.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tarn::stage {
namespace {

constexpr int most_relief_cells = 512;

glm::vec4 catmull_rom_weights(float t) {
    return 0.5F * glm::vec4(((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t,
                            (t - 1) * t * t);
}

/// Passes through the samples with a continuous slope. `local` is measured from the terrain's corner.
float smooth_height_m(const Terrain& terrain, glm::dvec2 local) {
    const glm::dvec2 place = local / to_glm(terrain.cell_m) - 0.5;
    const glm::dvec2 corner = glm::floor(place);
    const glm::vec4 across = catmull_rom_weights(static_cast<float>(place.x - corner.x));
    const glm::vec4 down = catmull_rom_weights(static_cast<float>(place.y - corner.y));
    const glm::ivec4 steps(-1, 0, 1, 2);
    const glm::ivec4 i = glm::clamp(static_cast<int>(corner.x) + steps, 0, terrain.columns - 1);
    const glm::ivec4 j = glm::clamp(static_cast<int>(corner.y) + steps, 0, terrain.rows - 1);
    // Summing differences keeps level ground exactly level at any altitude.
    const auto at = [&](int column, int row) {
        return terrain.heights_m.empty()
                   ? terrain.at(column, row)
                   : terrain.heights_m[static_cast<std::size_t>(row) * terrain.columns + column];
    };
    const float base_m = at(i[1], j[1]);
    float rise_m = 0;
    for (int k = 0; k < 4; ++k) {
        const glm::vec4 row(at(i[0], j[k]), at(i[1], j[k]), at(i[2], j[k]), at(i[3], j[k]));
        rise_m += down[k] * glm::dot(across, row - base_m);
    }
    return base_m + rise_m;
}

float noise(std::uint64_t seed, glm::dvec2 point, double wavelength_m) {
    // Turned, so that the lattice does not follow the terrain's rows.
    const glm::dvec2 turned(0.8 * point.x + 0.6 * point.y, 0.8 * point.y - 0.6 * point.x);
    return static_cast<float>(value_noise(seed, (seed % 2 == 0 ? turned : point) / wavelength_m));
}

std::optional<float> sea_level_of(const WorldInfo& info) {
    const auto sea = std::ranges::find(info.bodies, BodyKind::ocean, &Body::kind);
    return sea == info.bodies.end() ? std::nullopt : std::optional(static_cast<float>(sea->lowest_level_m));
}

/// The ground does not follow a tide or a flood.
Snapshot as_baked(const Snapshot& world) {
    WorldState state = world.state();
    state.levels = nullptr;
    state.live = {.water = state.live.ground, .ground = state.live.ground};
    state.open_sea = state.resident->open_sea;
    return Snapshot(std::make_shared<const WorldState>(std::move(state)));
}

/// How high over the sea's level a stated tide and the swash keep the ground bare.
float washed_height_m(const Snapshot& world) {
    const Resident& resident = *world.state().resident;
    if (!resident.open_sea) {
        return 0;
    }
    const Body& sea = world.info().bodies[resident.open_sea->body];
    const bool is_stated = sea.lowest_tide_m > Body{}.lowest_tide_m;
    return static_cast<float>((is_stated ? sea.highest_tide_m : 0) + resident.index.most_runup_m);
}

float highest_lake_of(const WorldInfo& info) {
    float highest_m = 0;
    for (const Body& body : info.bodies) {
        if (body.kind == BodyKind::lake) {
            highest_m = std::max(highest_m, static_cast<float>(body.highest_level_m));
        }
    }
    return highest_m;
}

} // namespace

bool GroundChecksum::holds(std::uint64_t revision, std::span<const GroundSample> samples) {
    const auto pair = [](float a, float b) { return std::bit_cast<std::uint64_t>(std::array{a, b}); };
    std::uint64_t digest = 1;
    for (const GroundSample& sample : samples) {
        digest = mix_bits(digest ^ pair(sample.height_m, sample.weight));
        digest = mix_bits(digest ^ pair(sample.level_m, sample.shore_m)) + static_cast<unsigned>(sample.bed);
    }
    revision_ = revision;
    return std::exchange(digest_, digest) == digest;
}

float Waterside::up_bank() const {
    const float width_m = std::min(1.6F * std::pow(36.0F, beach), widest_beach_m);
    return std::max(over_m / (0.3F * std::pow(8.0F, beach)), -shore_m / width_m);
}

bool has_same_ground(const Snapshot& one, const Snapshot& other) {
    const WorldState& a = one.state();
    const WorldState& b = other.state();
    return a.resident == b.resident && a.tiles == b.tiles && a.levels == b.levels && a.pools == b.pools &&
           a.live.ground == b.live.ground;
}

Landscape::Landscape(std::shared_ptr<const Terrain> terrain, Snapshot world, const Tasks& tasks)
    : terrain_(std::move(terrain)), world_(std::move(world)), baked_(as_baked(world_)),
      sea_level_m_(sea_level_of(world_.info())), highest_lake_m_(highest_lake_of(world_.info())) {
    const auto [lowest, highest] = std::ranges::minmax(measure_relief(tasks));
    lowest_m_ = std::max(lowest, sea_level_m_.value_or(lowest));
    highest_m_ = std::max(highest, lowest_m_);
}

bool Landscape::follow(const Snapshot& world) {
    const WorldInfo& info = world.info();
    if (info.cell_m != world_.info().cell_m || sea_level_of(info) != sea_level_m_ ||
        washed_height_m(world) != washed_height_m(world_)) {
        return false;
    }
    revision_ += has_same_ground(world, world_) ? 0 : 1;
    world_ = world;
    baked_ = as_baked(world);
    highest_lake_m_ = highest_lake_of(info);
    return true;
}

// A terrain's latitude is unknown, so both lines follow its relief. Lowlands and low hills reach neither.
float Landscape::tree_line_m() const {
    return std::max(lowest_m_ + std::max(0.5F * (highest_m_ - lowest_m_), 330.0F), 1500.0F);
}

float Landscape::snow_line_m() const {
    return std::max(
        {lowest_m_ + std::max(0.68F * (highest_m_ - lowest_m_), 560.0F), 1750.0F, highest_lake_m_ + 300});
}

float Landscape::broadleaf_share(float height_m) {
    return 0.93F * (1 - glm::smoothstep(350.0F, 950.0F, height_m));
}

double Landscape::distance_outside_m(glm::dvec2 lowest, glm::dvec2 highest) const {
    const glm::dvec2 origin = to_glm(terrain_->origin_m);
    return glm::length(
        glm::max(glm::max(origin - highest, lowest - origin - to_glm(terrain_->size_m())), 0.0));
}

glm::dvec2 Landscape::source_of(glm::dvec2 point) const {
    const glm::dvec2 size = to_glm(terrain_->size_m());
    glm::dvec2 local = point - to_glm(terrain_->origin_m);
    const double outside_m = distance_outside_m(point, point);
    if (outside_m == 0 || sea_level_m_) {
        return glm::clamp(local, glm::dvec2(0), size);
    }
    const double span_m = std::min(size.x, size.y);
    const glm::dvec2 warp(noise(2, local, 0.6 * span_m), noise(4, local, 0.6 * span_m));
    local += warp * (0.2 * span_m * glm::smoothstep(0.0, 0.5 * span_m, outside_m));
    return size - glm::abs(glm::mod(local, 2.0 * size) - size);
}

float Landscape::natural_height_m(glm::dvec2 point) const {
    const float height_m = smooth_height_m(*terrain_, source_of(point));
    if (!sea_level_m_) {
        return height_m;
    }
    const auto outside_m = static_cast<float>(distance_outside_m(point, point));
    return glm::mix(height_m, std::min(height_m, *sea_level_m_ - 30),
                    glm::smoothstep(0.0F, 200.0F, outside_m));
}

float Landscape::height_m(glm::dvec2 point, const GroundSample& carved) const {
    const float height_m = carved.weight >= 1
                               ? carved.height_m
                               : glm::mix(natural_height_m(point), carved.height_m, carved.weight);
    // The sea's bed falls away, so that even clear water does not show where it ends.
    const double falling_m = sea_level_m_ ? std::max(distance_outside_m(point, point) - 500, 0.0) : 0;
    return height_m - static_cast<float>(0.2 * falling_m);
}

std::vector<GroundSample> Landscape::carving(const std::vector<Xz>& points) const {
    std::vector<GroundSample> samples(points.size());
    static_cast<void>(sample_ground(baked_, points, samples)); // fails only on spans of unequal length
    return samples;
}

std::vector<float> Landscape::measure_relief(const Tasks& tasks) {
    relief_size_ = glm::clamp(glm::ivec2(terrain_->columns, terrain_->rows), 2, most_relief_cells);
    const glm::dvec2 cell_m = to_glm(terrain_->size_m()) / glm::dvec2(relief_size_);
    std::vector<float> heights_m;
    for (int j = 0; j < relief_size_.y; ++j) {
        for (int i = 0; i < relief_size_.x; ++i) {
            heights_m.push_back(smooth_height_m(*terrain_, (glm::dvec2(i, j) + 0.5) * cell_m));
        }
    }
    relief_.resize(heights_m.size());
    const std::array<glm::ivec2, 8> directions{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    tasks.run(relief_size_.y, [&](std::size_t row) {
        for (int i = 0; i < relief_size_.x; ++i) {
            const std::size_t index = row * relief_size_.x + i;
            glm::vec2 sum(0);
            for (const glm::ivec2 direction : directions) {
                const auto step_m = static_cast<float>(glm::length(glm::dvec2(direction) * cell_m));
                float horizon = 0;
                for (int steps = 1; steps <= 64; steps *= 2) {
                    const glm::ivec2 other =
                        glm::clamp(glm::ivec2(i, row) + direction * steps, glm::ivec2(0), relief_size_ - 1);
                    const float slope = (heights_m[other.y * relief_size_.x + other.x] - heights_m[index]) /
                                        (step_m * static_cast<float>(steps));
                    horizon = std::max(horizon, slope);
                    sum.y += steps <= 4 ? slope : 0; // opposite directions cancel on a plane
                }
                sum.x += 1 / (1 + horizon * horizon); // squared cosine of the horizon's elevation
            }
            relief_[index] = {sum.x / 8, std::tanh(0.45F * sum.y)};
        }
    });
    return heights_m;
}

Relief Landscape::relief(glm::dvec2 point) const {
    const glm::dvec2 size(relief_size_);
    const glm::dvec2 place =
        glm::clamp(source_of(point) / to_glm(terrain_->size_m()) * size - 0.5, glm::dvec2(0), size - 1.001);
    const glm::ivec2 corner(place);
    const glm::vec2 t(place - glm::dvec2(corner));
    const glm::vec2* north = &relief_[corner.y * relief_size_.x + corner.x];
    const glm::vec2* south = north + relief_size_.x;
    const glm::vec2 value =
        glm::mix(glm::mix(north[0], north[1], t.x), glm::mix(south[0], south[1], t.x), t.y);
    return {value.x, value.y};
}

Waterside Landscape::waterside(glm::dvec2 point, float height_m, const GroundSample& carved) const {
    const bool level_known = carved.shore_m > -shore_reach_m;
    // Where the bake's distances end they leap to shore_reach_m, which would show the mesh's cells.
    const float shore_m = std::max(carved.shore_m, -1.25F * known_inland_m);
    if (sea_level_m_ && (!level_known || std::abs(carved.level_m - *sea_level_m_) < 0.05F)) {
        const float over_m = height_m - *sea_level_m_;
        // On the terrain, low ground that the sea does not claim lies behind a dike.
        const bool far_out = !level_known && over_m < 0 && distance_outside_m(point, point) > 0;
        if (level_known && over_m > 0) { // the beach is as high and as wide as the water comes
            constexpr float usual_beach_m = 2.4F;
            const float washed_m = washed_height_m(world_);
            return {std::max(shore_m, -widest_beach_m * over_m / washed_m),
                    over_m * std::min(usual_beach_m / washed_m, 1.0F), true, 1};
        }
        return {far_out ? shore_reach_m : shore_m, over_m, true, 1};
    }
    if (!level_known) {
        return {shore_m, shore_reach_m};
    }
    const glm::dvec2 local = point - to_glm(terrain_->origin_m);
    const float bars =
        glm::smoothstep(-0.5F, 0.9F, 0.8F * noise(14, local, 70) + 0.4F * noise(15, local, 21));
    return {shore_m, height_m - carved.level_m, false, 0.55F * bars};
}

float Landscape::forest(glm::dvec2 point, float height_m, float slope, const Relief& relief,
                        const GroundSample& carved) const {
    const float inland_m = -carved.shore_m;
    float room = glm::smoothstep(4.0F, 14.0F, inland_m) * (1 - glm::smoothstep(0.85F, 1.3F, slope));
    if (sea_level_m_) {
        room *=
            glm::smoothstep(8.0F, 25.0F, height_m - *sea_level_m_) * glm::smoothstep(40.0F, 160.0F, inland_m);
    }
    const float above_m = height_m - tree_line_m();
    if (room <= 0 || above_m > 80) {
        return 0;
    }
    const glm::dvec2 local = point - to_glm(terrain_->origin_m);
    const float patches = 0.5F * noise(10, local, 520) + 0.36F * noise(11, local, 170) +
                          0.24F * noise(12, local, 55) + 0.14F * noise(13, local, 19);
    // Valley floors are grazed, avalanches clear the gullies, and stands break up towards the tree line.
    const float favour = 0.5F * glm::smoothstep(0.05F, 0.35F, slope) - 0.24F -
                         0.4F * std::max(relief.hollow, 0.0F) * std::min(2 * slope, 1.0F) -
                         1.5F * glm::smoothstep(-220.0F, 120.0F, above_m);
    const float stands = glm::smoothstep(-0.08F, 0.2F, patches + favour);
    const float strays = 0.035F * glm::smoothstep(-0.55F, 0.0F, patches + favour);
    return room * std::max(stands, strays);
}

} // namespace tarn::stage
