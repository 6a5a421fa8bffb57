#include "render/world_cache/land.hpp"

#include "core/try.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tarn::render {

Result<void> LandImage::update(Resources& resources, Steps& steps, const HeightMap& map) {
    land_ = {};
    image_ = {};
    if (map.empty()) {
        return {};
    }
    const std::vector<float> heights_m = map.heights_m();
    const float relief_m = std::max(std::ranges::max(heights_m) - map.lowest_m, map.step_m);
    std::vector<std::uint32_t> texels(heights_m.size());
    std::ranges::transform(heights_m, texels.begin(), [&](float height_m) {
        return glm::packHalf2x16({(height_m - map.lowest_m) / relief_m, 0});
    });
    TARN_ASSIGN(image_, resources.create("land", {.kind = plan::ResourceKind::image,
                                                  .uses = bits_of(Use::sampled, Use::copy_destination),
                                                  .format = Format::rg16_float,
                                                  .width = map.columns,
                                                  .height = map.rows()}));
    steps.begin();
    steps.begin_pass("world");
    steps.upload(*image_, std::as_bytes(std::span(texels)), {0, 0, map.columns, map.rows()});
    TARN_TRY(steps.run());
    land_ = {image_->as("land"),
             true,
             {map.origin_m.x, map.lowest_m, map.origin_m.z},
             {map.columns * map.cell_m, relief_m, map.rows() * map.cell_m},
             static_cast<float>(map.cell_m)};
    return {};
}

Land LandImage::land(const Ref& blank) const {
    return land_.exists ? land_ : Land{blank.as("land")};
}

} // namespace tarn::render
