// Work that pixels or frames share must leave no trace of that in the picture.
#include "render/host.hpp"

namespace tarn::test {
namespace {

/// A red post 20 m off, across the columns from `first`, under a grey sky.
Take before_a_post(int first, bool reuses) {
    Take take{
        .eye = {256, 2, 256}, .target = {276, 2, 256}, .sky = glm::vec3(0.3F), .reuse_last_frame = reuses};
    take.scene = [take, first](const Ray& ray) {
        const glm::ivec2 pixel = take.pixel_of(ray);
        const bool on_post = pixel.x >= first && pixel.x < first + 20 && pixel.y > 20 && pixel.y < 60;
        return on_post ? Opaque{{8, 0, 0}, 20 / ray.direction.x} : Opaque{take.sky};
    };
    return take;
}

/// Of the water between these columns: how many pixels mirror something red.
int red_water(const Frame& frame, int first, int end) {
    int count = 0;
    for (std::size_t pixel = 0; pixel < frame.color.size(); ++pixel) {
        const int column = static_cast<int>(pixel) % frame.width;
        const glm::vec3 color = frame.color[pixel];
        count += column >= first && column < end && frame.wet(pixel) && frame.surface[pixel].x < 15 &&
                         color.r > 2 * color.g
                     ? 1
                     : 0;
    }
    return count;
}

TEST(Reuse, AReflectionLeavesWithItsObjectAndArrivesWithinFourFrames) {
    const Snapshot world = baked(flat_sea_scene());
    std::vector<Moment> moments(3, {world, before_a_post(30, true)});
    moments.insert(moments.end(), 8, {world, before_a_post(110, true)});
    const std::vector<Frame> frames = host().film(moments, false);
    const Frame here = host().draw(world, before_a_post(30, false));
    const Frame there = host().draw(world, before_a_post(110, false));
    ASSERT_GT(red_water(here, 0, 80), 100);

    for (const int frame : {0, 1, 2}) {
        EXPECT_LT(share_apart(frames[frame], here, 1), 0.001) << frame;
    }
    EXPECT_EQ(red_water(frames[3], 0, 80), 0);
    EXPECT_LT(red_water(frames[3], 80, 160), red_water(there, 80, 160)) << "no step was left out";
    EXPECT_GT(red_water(frames[6], 80, 160), 0.95 * red_water(there, 80, 160));
    EXPECT_LT(share_apart(frames.back(), there, 1), 0.001);
}

TEST(Reuse, ACutStartsWithEveryStep) {
    const Snapshot world = baked(flat_sea_scene());
    Take cut = before_a_post(110, true);
    cut.frame.reset_history = true;
    const std::vector<Frame> frames = host().film({{world, before_a_post(30, true)}, {world, cut}}, false);
    EXPECT_LT(share_apart(frames[1], host().draw(world, before_a_post(110, false)), 1), 0.001);
}

/// The caustics of a near slab and of the bed behind it must not run into each other.
TEST(Transport, SharedPatternsAreThoseOfEachPixelUpToAnOutline) {
    const Snapshot world = baked(sea_scene({3, 270, 1000}, 4));
    Take take{.eye = {256, -1, 256}, .target = {258, -4, 256}, .width = 320, .height = 180};
    take.frame.sun = {.direction = {0.3F, 0.9F, 0.3F}, .irradiance = {6, 6, 6}};
    const auto bed = floor_at(-4, glm::vec3(0.4F), take.sky);
    const auto slab = floor_at(-2.5, glm::vec3(0.4F), take.sky);
    constexpr int period = 14; // the slab ends between the two pixels of a texel
    take.scene = [=](const Ray& ray) {
        return (take.pixel_of(ray).x % period < period / 2 ? slab : bed)(ray);
    };
    const Frame shared = host().draw(world, take);
    take.quality = Quality::high;
    const Frame own = host().draw(world, take);
    take.quality = Quality::low;
    const Frame even = host().draw(world, take);

    const auto error_in_column = [&](const Frame& frame, int column) {
        double sum = 0;
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            sum += pixel % take.width % period == column ? std::abs(frame.color[pixel].g - own.color[pixel].g)
                                                         : 0;
        }
        return sum;
    };
    for (int column = 0; column < period; ++column) {
        // Light with no caustics at all is the yardstick.
        EXPECT_LT(error_in_column(shared, column), 0.6 * error_in_column(even, column)) << column;
    }
}

} // namespace
} // namespace tarn::test
