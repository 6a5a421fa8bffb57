// What the waves need to know of a place. The renderer's `sea_state_of` mirrors it.
#pragma once

#include "world/queries/cursor.hpp"
#include "world/waves/rapids.hpp"

#include <tarn/wave_inputs.hpp>

namespace tarn {

/// How a place's values change, a metre along x and along z.
struct WaveTrends {
    glm::vec2 depth_m{}, fetch_m{}, flow_x{}, flow_z{}, swell_m{}, crossing_m{}, delay_s{}, amplitude{},
        scale{};
};

struct WaveSpot {
    WaveSite site{}; // its slope is left at 0
    WaveTrends trends{};
    Rapids rapids{}; // at one moment; `wave_spot` leaves it at 0
};

/// Whether it is dry ground that the sea's swash may cover.
inline bool is_awash(const WorldState& world, const Texel& texel) {
    const float depth_m = texel.level_m - texel.bed_m;
    return texel.body != no_body && depth_m < awash_depth_m &&
           depth_m > -world.blended_waves->table().most_runup_m && (texel.paint & Texel::at_cut_edge) == 0 &&
           world.resident->meets_the_sea(texel.body);
}

/// Two waters that run at different speeds cannot share waves, so their seam is calm. `share` is the
/// second's. Gives what is left of the waves, and its derivative by the share.
inline glm::vec2 seam_damping(float share, float speed_gap) {
    constexpr float calm_share = 0.3F; // on either side of its middle
    const float calm = std::min(speed_steps * std::abs(speed_gap), 1.0F);
    const float out = std::min(std::abs(share - 0.5F) / calm_share, 1.0F);
    return {1 - calm * (1 - out * out * (3 - 2 * out)),
            std::copysign(calm * 6 * out * (1 - out) / calm_share, share - 0.5F)};
}

/// `cursor` is at the place, or null in a pool or where the height alone is wanted.
inline void take_looks(const FieldSample& field, const FieldCursor* cursor, std::span<const WaterType> waters,
                       WaveSpot& spot) {
    WaveSite& site = spot.site;
    WaveTrends& trends = spot.trends;
    const WaterLook& still = waters[field.texel.water].look;
    const WaterLook& river = waters[field.texel.river_water].look;
    const float speed = (field.river_share > 0.5F ? river : still).speed;
    site.speed = speed == 1 ? 1 : static_cast<float>(stepped_speed(speed));
    site.amplitude = still.amplitude;
    site.scale = still.scale;
    if (field.river_share > 0) {
        const glm::vec2 mixing =
            cursor != nullptr ? cursor->gradient(&Texel::river_share) / 255.0F : glm::vec2();
        const glm::vec2 seam = seam_damping(field.river_share, river.speed - still.speed);
        const float mixed = still.amplitude + field.river_share * (river.amplitude - still.amplitude);
        site.amplitude = mixed * seam.x;
        site.scale += field.river_share * (river.scale - still.scale);
        trends.amplitude = mixing * ((river.amplitude - still.amplitude) * seam.x + mixed * seam.y);
        trends.scale = mixing * (river.scale - still.scale);
    }
    if (field.wave_gain != 1) {
        const glm::vec2 gaining = cursor != nullptr ? cursor->gradient(&Texel::wave_gain) : glm::vec2();
        trends.amplitude =
            field.wave_gain * trends.amplitude + gaining * (site.amplitude / Texel::wave_gain_steps);
        site.amplitude *= field.wave_gain;
    }
}

/// What is too fine for the shelter's grid: within `reach_m` of the shore, surf slows as on an even beach.
inline void add_beach_delay(float reach_m, WaveSpot& spot) {
    const float shore_m = spot.site.shore_m;
    if (shore_m >= reach_m) {
        return;
    }
    const float way_m = std::max(shore_m, 0.0F);
    const float far_root = std::sqrt(reach_m + beach_overrun_m);
    const float root = std::sqrt(way_m + beach_overrun_m);
    const float slowness = 0.5F * beach_run_s / far_root; // s/m, which the grid has counted
    spot.site.delay_s +=
        beach_run_s * (far_root - root) - slowness * (reach_m - way_m + swash_haste * (way_m - shore_m));
    spot.trends.delay_s += glm::vec2(spot.site.offshore.x, spot.site.offshore.y) *
                           (shore_m > 0 ? slowness - 0.5F * beach_run_s / root : swash_haste * slowness);
}

inline void take_shelter(const WorldState& world, const Texel& texel, glm::dvec2 place, WaveSpot& spot) {
    WaveSite& site = spot.site;
    WaveTrends& trends = spot.trends;
    const Resident& resident = *world.resident;
    const ShelterGrid* grid = world.shelter->grid_of(texel.body);
    add_beach_delay(grid != nullptr ? grid->beach_m : widest_beach_m, spot);
    if (grid == nullptr) {
        return;
    }
    const auto [here, by_x, by_z] = grid->sample(resident.cells_of(place));
    const auto gradient = [&, east = by_x, south = by_z](int member) {
        return glm::vec2(east[member], south[member]) * static_cast<float>(resident.cells_per_m);
    };
    if (!resident.meets_the_sea(texel.body)) {
        trends.fetch_m = trends.fetch_m * here[node_fetch] + site.fetch_m * gradient(node_fetch);
        site.fetch_m *= here[node_fetch];
        return;
    }
    // Only the open sea's fetch can grow. A lagoon or a river's mouth keeps its own, where that is less.
    const float openness = site.fetch_m / resident.open_sea->fetch_m;
    const float own_m = std::max(site.fetch_m, here[node_fetch] * openness * openness);
    trends.fetch_m = here[node_fetch] <= own_m ? gradient(node_fetch) : trends.fetch_m;
    site.fetch_m = std::min(here[node_fetch], own_m);
    const float uphill =
        glm::smoothstep(tidal_rise_m / 4, tidal_rise_m, texel.level_m - world.open_sea->level_m);
    site.swell_m = here[node_swell] - uphill * (1 + here[node_swell]);
    site.crossing_m = here[node_crossing] * (1 - uphill);
    site.delay_s += here[node_delay];
    trends.swell_m = gradient(node_swell) * (1 - uphill);
    trends.crossing_m = gradient(node_crossing) * (1 - uphill);
    trends.delay_s += gradient(node_delay);
}

/// Of a place that is wet or awash. Without a cursor at it the height is the same, and the slope is that of
/// water which is alike all round.
inline WaveSpot wave_spot(const WorldState& world, const FieldSample& field, glm::dvec2 place,
                          const FieldCursor* cursor = nullptr) {
    const Texel& texel = field.texel;
    WaveSpot spot{{.level_m = texel.level_m,
                   .depth_m = field.depth_m(),
                   .flow_mps = {texel.flow_x_mps, texel.flow_z_mps},
                   .offshore = {field.offshore.x, field.offshore.y},
                   .shore_m = texel.shore_m,
                   .fetch_m = texel.fetch_m,
                   .swell_m = -1}};
    if (cursor != nullptr) {
        const glm::vec2 level_slope = cursor->is_level() ? glm::vec2() : cursor->gradient(&Texel::level_m);
        spot.trends.depth_m = level_slope - cursor->gradient(&Texel::bed_m);
        spot.trends.fetch_m = cursor->gradient(&Texel::fetch_m);
        if (texel.flow_x_mps != 0 || texel.flow_z_mps != 0) {
            spot.trends.flow_x = cursor->gradient(&Texel::flow_x_mps);
            spot.trends.flow_z = cursor->gradient(&Texel::flow_z_mps);
        }
    }
    take_looks(field, cursor, *world.waters, spot);
    take_shelter(world, texel, place, spot);
    return spot;
}

} // namespace tarn
