#include "stage/drawing/cutouts.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

constexpr float cutoff = 0.5F;    // as in model.glsl
constexpr float headroom = 1.02F; // for rounding to half floats

} // namespace

CutoutHalver::CutoutHalver(const Texels& finest)
    : shown_share_(static_cast<double>(std::ranges::count_if(
                       finest.values, [](glm::vec4 texel) { return texel.a >= cutoff; })) /
                   static_cast<double>(finest.values.size())) {}

Texels CutoutHalver::operator()(const Texels& level) const {
    if (shown_share_ == 0 || shown_share_ == 1) {
        return level.halved();
    }
    Texels weighted = level;
    for (glm::vec4& texel : weighted.values) {
        texel = {glm::vec3(texel) * texel.a, texel.a};
    }
    Texels half = weighted.halved();
    std::vector<float> alphas(half.values.size());
    std::ranges::transform(half.values, alphas.begin(), [](glm::vec4 texel) { return texel.a; });
    const auto faintest = alphas.begin() + std::lround(shown_share_ * static_cast<double>(alphas.size() - 1));
    std::ranges::nth_element(alphas, faintest, std::greater());
    const float gain = *faintest > 0 && *faintest < cutoff ? headroom * cutoff / *faintest : 1;
    for (glm::vec4& texel : half.values) {
        texel = texel.a > 0 ? glm::vec4(glm::vec3(texel) / texel.a, std::min(gain * texel.a, 1.0F)) : texel;
    }
    return half;
}

} // namespace tarn::stage
