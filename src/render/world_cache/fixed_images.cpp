#include "render/world_cache/fixed_images.hpp"

#include "core/try.hpp"
#include "render/world_cache/patterns.hpp"
#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tarn::render {

Result<FixedImages> FixedImages::create(Resources& resources, const SplashShape& shape) {
    constexpr std::uint32_t uses = bits_of(Use::sampled, Use::copy_destination);
    const auto square = [&](Name name, std::uint32_t side, std::uint32_t levels) {
        return resources.create(name, {.kind = plan::ResourceKind::image,
                                       .uses = uses,
                                       .format = Format::rgba8_unorm,
                                       .width = side,
                                       .height = side,
                                       .levels = levels});
    };
    FixedImages made;
    TARN_ASSIGN(made.foam, square("foam_texture", water_texture_side, pattern_levels));
    TARN_ASSIGN(made.algae, square("algae_texture", water_texture_side, pattern_levels));
    TARN_ASSIGN(made.blank, square("blank", 1, 1));

    const std::uint32_t side = made.shape_side_ = std::max(shape.side, 1U);
    made.shape_texels_.resize(std::max<std::size_t>(shape.texels.size(), 1));
    std::ranges::transform(shape.texels, made.shape_texels_.begin(),
                           [](Vec2 texel) { return glm::packHalf2x16({texel.x, texel.y}); });
    TARN_ASSIGN(made.splash_shape,
                resources.create("splash_shape", {.kind = plan::ResourceKind::image_array,
                                                  .uses = uses,
                                                  .format = Format::rg16_float,
                                                  .width = side,
                                                  .height = side,
                                                  .layers = static_cast<std::uint32_t>(
                                                      made.shape_texels_.size() / side / side)}));
    return made;
}

void FixedImages::upload(Steps& steps) const {
    static constexpr std::array<std::byte, 4> black{};
    upload_chain(steps, chain_of(Pattern::foam), *foam);
    upload_chain(steps, chain_of(Pattern::algae), *algae);
    steps.upload(*blank, black, {0, 0, 1, 1});
    const std::size_t square = std::size_t{shape_side_} * shape_side_;
    for (std::uint32_t layer = 0; layer < shape_texels_.size() / square; ++layer) {
        steps.upload(*splash_shape, std::as_bytes(std::span(shape_texels_).subspan(layer * square, square)),
                     {0, 0, shape_side_, shape_side_, 0, layer});
    }
}

} // namespace tarn::render
