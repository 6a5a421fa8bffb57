// Picking in the editor's picture, and its resolution.
#include "editor/drawing/effects.hpp"
#include "editor/drawing/pace.hpp"
#include "editor/navigator.hpp"
#include "host/context.hpp"
#include "stage/drawing/readback.hpp"
#include "stage/light/outlook.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <bit>

namespace tarn::editor {
namespace {

using test::must;

TEST(EditorView, PicksWhereTheStageDraws) {
    const Rectangle view{{200, 50}, {640, 400}};
    const glm::dvec3 point(130, 12, 80);
    for (const Camera& camera :
         {Camera{"", {40, 90, 300}, {100, 0, 100}, 50}, Camera{"", {100, 900, 100}, {100, 0, 100}, 24}}) {
        const stage::Viewpoint drawn = must(stage::set_up_outlook({camera, 640, 400}, 0)).camera;
        const glm::vec4 clip =
            drawn.clip_from_view * drawn.view_from_world * glm::vec4(point - drawn.position, 1);
        const glm::dvec2 pixel =
            view.middle() + glm::dvec2(clip.x, -clip.y) / double{clip.w} * view.size / 2.0;
        const Lens lens(camera, view);
        EXPECT_LT(glm::distance(*lens.pixel_of(point), pixel), 0.01);
        const Land level{std::make_shared<const Terrain>(Terrain{1, 1, {200, 200}, {}, {12}})};
        EXPECT_LT(glm::distance(*level.pick(lens, pixel), point), 0.01);
    }
}

TEST(EditorView, TheResolutionFollowsTheSpeedOfTheDevice) {
    for (const double full_frame_s : {0.01, 0.5}) {
        Pace pace(0.1, 4);
        double frame_s = 0;
        for (int frame = 0; frame < 10; ++frame) {
            const glm::ivec2 size = pace.size_for({1600, 1000});
            frame_s = full_frame_s * size.x * size.y / 1.6e6;
            pace.took(frame_s);
        }
        EXPECT_LE(frame_s, std::min(full_frame_s, 0.1));
        EXPECT_GE(frame_s, std::min(full_frame_s, 0.045));
    }
}

class EditorEffects : public testing::Test {
protected:
    /// Runs `record`, and reads `image` after it.
    RgbImage<std::uint8_t> drawn(gpu::Image& image, const std::function<Result<void>()>& record) {
        gpu::Buffer bytes;
        must(context->submit([&](VkCommandBuffer commands) -> Result<void> {
            frame.commands = commands;
            TARN_TRY(record());
            return stage::download(context->device(), commands, image, bytes);
        }));
        frame.finish();
        return stage::read_display(bytes, image.desc);
    }

    void fill(gpu::Image& image, VkFormat format, const std::vector<std::uint32_t>& pixels) {
        must(frame.fit(image, {format, side, side,
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                   VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
        must(frame.upload(std::as_bytes(std::span(pixels)), sizeof pixels[0], image));
    }

    static int red(const RgbImage<std::uint8_t>& image, std::size_t x, std::size_t y) {
        return image.channels[3 * (y * side + x)];
    }

    static constexpr std::uint32_t side = 64;
    static constexpr std::uint32_t grey = 0xFFC8C8C8;
    static constexpr std::size_t pixel_count = std::size_t{side} * side;
    std::unique_ptr<host::Context> context = must(host::Context::create({.validate = true}));
    host::Frame frame{context->device()};
    Effects effects = must(Effects::create(context->device()));
};

TEST_F(EditorEffects, ACoarsePictureReplacesOnlyWhatHasChanged) {
    gpu::Image before, now, changes;
    const RgbImage<std::uint8_t> image = drawn(changes, [&] {
        fill(before, stage::display_format, std::vector(pixel_count, grey));
        std::vector pixels(pixel_count, grey + 1);
        pixels[2 * side + 7] = 0xFFC8C820;
        fill(now, stage::display_format, pixels);
        return effects.find_changes(frame, before, now, changes);
    });
    EXPECT_EQ(red(image, 7, 2), 0x20);
    EXPECT_EQ(red(image, 8, 3), 0xC9);
    EXPECT_EQ(red(image, 9, 3), 0);
}

TEST_F(EditorEffects, AMapHasContoursAtRoundHeightsOnDryLandAndIsDimBeyondIt) {
    // It rises eastwards by 1 in 5, through 0 at x = 1000, and a pixel is 1 m: a contour each 2 m of height.
    auto terrain = std::make_shared<Terrain>(Terrain{50, 50, {1, 1}, {975, -25}});
    for (int index = 0; index < 50 * 50; ++index) {
        terrain->heights_m.push_back((static_cast<float>(index % 50) - 24.5F) / 5);
    }
    const Camera camera{
        "", {1000.5, 3000, 0}, {1000.5, 0, 0}, glm::degrees(2 * std::atan(side / 2.0 / 3000))};
    stage::Targets targets;
    const RgbImage<std::uint8_t> image = drawn(targets.finished, [&] {
        fill(targets.finished, stage::display_format, std::vector(pixel_count, grey));
        std::vector depths(pixel_count, std::bit_cast<std::uint32_t>(0.25F));
        fill(targets.scenery.depth, VK_FORMAT_R32_SFLOAT, depths);
        std::fill_n(depths.begin(), 20 * side, std::bit_cast<std::uint32_t>(0.5F)); // water in the north
        fill(targets.depth, VK_FORMAT_R32_SFLOAT, depths);
        return effects.add_relief(frame, targets, camera, terrain);
    });
    for (const int contour : {21, 31, 41}) {
        EXPECT_NEAR(red(image, contour, 32), 0.75 * 0xC8, 6) << contour;
        EXPECT_EQ(red(image, contour + 5, 32), 0xC8) << contour;
        EXPECT_EQ(red(image, contour, 15), 0xC8) << contour;
    }
    EXPECT_NEAR(red(image, 2, 32), 0.45 * 0xC8, 1);
}

} // namespace
} // namespace tarn::editor
