#include "stage/drawing/textures.hpp"

#include "core/noise.hpp"
#include "stage/drawing/cutouts.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <functional>

namespace tarn::stage {
namespace {

constexpr float largest_half = 60000;

Texels texture_of(const Model& model) {
    if (model.texture.empty() || model.texture_width < 1) {
        return {1, 1, {glm::vec4(1)}};
    }
    return Texels::from_bytes(model.texture, model.texture_width, Encoding::srgb);
}

/// What drifts in a portal.
Texels specks() {
    constexpr int side = 256;
    Texels texels{side, side};
    for (int index = 0; index < side * side; ++index) {
        const double light = hash_unit(1, index) < 0.012 ? 0.3 + 0.7 * hash_unit(2, index) : 0.015;
        texels.values.emplace_back(light, light, light, 1);
    }
    return texels;
}

PackedTexture pack(const Texels& texels, float factor = 1,
                   const std::function<Texels(const Texels&)>& halve = &Texels::halved) {
    if (texels.values.empty()) {
        return {};
    }
    PackedTexture packed{static_cast<std::uint32_t>(texels.width), static_cast<std::uint32_t>(texels.height)};
    for (Texels level = texels;; level = halve(level)) {
        ++packed.levels;
        for (const glm::vec4 value : level.values) {
            packed.texels.push_back(glm::packHalf4x16(glm::min(value * factor, largest_half)));
        }
        if (level.values.size() == 1) {
            return packed;
        }
    }
}

} // namespace

SettingTextures::SettingTextures(const Setting& setting)
    : foam(pack(setting.foam)), algae(pack(setting.algae)) {
    if (setting.sky) {
        const glm::vec3 light = setting.sky->irradiance;
        sky_unit = std::max({light.r, light.g, light.b, 1e-20F});
        sky = pack(setting.sky->texels, 1 / sky_unit);
    }
}

ModelSet::ModelSet(std::span<const Model> of_world, std::span<const Model> of_movers)
    : first_mover(static_cast<int>(of_world.size())) {
    for (const std::span<const Model> models : {of_world, of_movers}) {
        for (const Model& model : models) {
            const int layers = model.name == "end_portal" ? 15 : model.name == "end_gateway" ? 16 : 0;
            const Texels texels = layers > 0 ? specks() : texture_of(model);
            meshes.push_back({static_cast<std::uint32_t>(vertices.size()),
                              static_cast<std::uint32_t>(model.vertices.size()), layers,
                              pack(texels, 1, CutoutHalver(texels))});
            vertices.insert(vertices.end(), model.vertices.begin(), model.vertices.end());
        }
    }
}

} // namespace tarn::stage
