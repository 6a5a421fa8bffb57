// tests/render/paint_test.cpp holds the colour asked for against the picture.
#include "support/support.hpp"

#include <tarn/water_types.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace tarn::test {
namespace {

TEST(Appearance, TheOpticsFoundGiveWhatWasAskedOrTheRefusalSaysWhatIsInReach) {
    std::mt19937 random(5);
    const auto between = [&](float low, float high) {
        return low * std::pow(high / low, std::uniform_real_distribution<float>()(random));
    };
    int found = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const Appearance wanted{Vec3{between(0.004F, 0.2F), between(0.004F, 0.2F), between(0.004F, 0.2F)},
                                trial % 2 == 0 ? std::optional<double>(between(0.5F, 8)) : std::nullopt,
                                between(0.2F, 10)};
        const Result<WaterType> water = water_with(wanted, *find_water_type("alpine"));
        if (!water) {
            EXPECT_THAT(error_text(water), testing::HasSubstr("water of this colour can have"));
            continue;
        }
        ++found;
        const Appearance got = appearance_of(*water, wanted.color_depth_m);
        for (const auto channel : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            EXPECT_NEAR(got.color.value().*channel / (wanted.color.value().*channel), 1, 0.02) << trial;
        }
        EXPECT_NEAR(got.visibility_m.value() / wanted.visibility_m.value(), 1, 0.03) << trial;
    }
    EXPECT_GT(found, 140);
}

TEST(Appearance, ImpossibleOnesAreRefusedByName) {
    const WaterType& like = *find_water_type("alpine");
    EXPECT_THAT(error_text(water_with({Vec3{1, 1, 1}}, like)),
                testing::HasSubstr("color: is brighter than water can be"));
    EXPECT_THAT(error_text(water_with({.visibility_m = 0}, like)), testing::HasSubstr("visibility_m"));
}

} // namespace
} // namespace tarn::test
