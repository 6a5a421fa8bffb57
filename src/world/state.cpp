#include "world/state.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {

TileTable::TileTable(std::size_t size)
    : pages_((size + page_size - 1) / page_size, std::make_shared<const Page>()), size_(size) {}

void TileTable::set(std::size_t tile, std::shared_ptr<const Tile> value) {
    auto page = std::make_shared<Page>(*pages_[tile / page_size]);
    std::shared_ptr<const Tile>& slot = (*page)[tile % page_size];
    loaded_count_ = loaded_count_ + (value ? 1 : 0) - (slot ? 1 : 0);
    slot = std::move(value);
    pages_[tile / page_size] = std::move(page);
}

void LevelChange::apply(Texel& texel) const {
    constexpr float usual_bank = 4; // run over rise; taken on the shoreline itself, where both are 0
    constexpr float noise_m = 0.004F;
    constexpr float sunken_m = 0.01F;
    const float up_m = std::max(rise_m, backed_up_to_m - texel.level_m);
    if (up_m == 0) {
        return;
    }
    const float depth_m = texel.level_m - texel.bed_m;
    // Dry ground below the water lies behind a bank or under a rock, and stays dry.
    if (texel.shore_m > 0 || (depth_m <= sunken_m && (texel.paint & Texel::at_cut_edge) == 0)) {
        const float run = (std::abs(texel.shore_m) + usual_bank * noise_m) / (std::abs(depth_m) + noise_m);
        texel.shore_m = std::clamp((depth_m + up_m) * run, -shore_reach_m, shore_reach_m);
    }
    texel.level_m += up_m;
    texel.scale_standing_wave(std::max(1 - std::abs(up_m) / drowning_rise_m, 0.0F));
}

float most_runup_m(const WorldState& world) {
    float most_m = 0;
    for (const WaveShare& share : world.waves) {
        most_m = std::max(most_m, share.bank->table().most_runup_m);
    }
    return most_m;
}

WaveTable waves_at(const WorldState& world, double time_s, glm::dvec2 origin) {
    return world.blended_waves->at(time_s, origin);
}

} // namespace tarn
