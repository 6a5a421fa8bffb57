#include "golden/difference.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace tarn::test {
namespace {

using Color = std::array<std::uint8_t, 3>;

constexpr Color black{0, 0, 0};
constexpr Color white{255, 255, 255};
constexpr int side = 60;

template <class Paint>
Srgb painted(const Paint& color_at) {
    Srgb image{side, side};
    for (int pixel = 0; pixel < side * side; ++pixel) {
        const Color color = color_at(pixel % side, pixel / side);
        image.channels.insert(image.channels.end(), color.begin(), color.end());
    }
    return image;
}

Srgb plain(Color color) {
    return painted([=](int, int) { return color; });
}

TEST(Difference, OfPlainColoursIsTheirDistanceInCielab) {
    EXPECT_EQ(difference_of(plain(white), plain(white)).worst_region, 0);
    EXPECT_NEAR(difference_of(plain(black), plain(white)).mean, 100, 0.01);
    // The coordinates of sRGB's primaries, and the lightness of an 18% grey, which is stored as 118.
    EXPECT_NEAR(difference_of(plain(black), plain({255, 0, 0})).mean, std::hypot(53.24, 80.09, 67.20), 0.05);
    EXPECT_NEAR(difference_of(plain({0, 0, 255}), plain(black)).mean, std::hypot(32.30, 79.19, 107.86), 0.05);
    EXPECT_NEAR(difference_of(plain(black), plain({118, 118, 118})).worst_region, 49.6, 0.1);
}

TEST(Difference, OverlooksDitherAndSeesStripes) {
    const Srgb grey = plain({188, 188, 188}); // half of white's light
    const auto stripes = [](int width) {
        return painted([=](int x, int) { return x / width % 2 == 0 ? black : white; });
    };
    // Only the first and last columns are left, where the filter has one neighbour.
    EXPECT_LT(difference_of(stripes(1), grey).mean, 1);
    EXPECT_GT(difference_of(stripes(3), grey).mean, 20);
}

TEST(Difference, FindsASmallPatchWhereverItLies) {
    for (const int start : {1, 17, side - region_side - 1}) {
        const auto inside = [=](int place) { return place >= start && place < start + region_side; };
        const Difference found = difference_of(
            plain(black), painted([&](int x, int y) { return inside(x) && inside(y) ? white : black; }));
        // The blur leaves its rim three quarters of the light, which is a lightness of 89.
        EXPECT_GT(found.worst_region, 95);
        EXPECT_LT(found.mean, 100.0 * (region_side + 2) * (region_side + 2) / (side * side));
    }
}

TEST(Difference, RefusesPicturesOfTwoSizes) {
    EXPECT_THROW(difference_of(plain(black), {1, 1, {0, 0, 0}}), std::invalid_argument);
}

} // namespace
} // namespace tarn::test
