#include "core/noise.hpp"
#include "stage/drawing/cutouts.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace tarn::stage {
namespace {

TEST(Cutouts, SparseLeavesKeepTheirCoverAndColourFromAfar) {
    constexpr double cover = 0.3;
    Texels level{256, 256};
    for (int at = 0; at < level.width * level.height; ++at) {
        const bool leaf = hash_unit(1, at) < cover;
        level.values.push_back(leaf ? glm::vec4(0, 0.8, 0, 1) : glm::vec4(0));
    }
    const CutoutHalver halve(level);
    while (level.width > 32) {
        level = halve(level);
    }
    std::erase_if(level.values, [](glm::vec4 texel) { return texel.a < 0.5; });
    EXPECT_NEAR(static_cast<double>(level.values.size()) / (32 * 32), cover, 0.1); // a plain mean leaves none
    EXPECT_TRUE(
        std::ranges::all_of(level.values, [](glm::vec4 texel) { return std::abs(texel.g - 0.8) < 1e-4; }));
}

} // namespace
} // namespace tarn::stage
