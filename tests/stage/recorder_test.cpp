// Frames in flight, in steps and on other devices, against the still picture.
#include "host/frame_queue.hpp"
#include "stage/drawing/readback.hpp"
#include "stage/drawing/recorder.hpp"
#include "stage/scenes.hpp"

namespace tarn::stage {
namespace {

using test::must;

class StageRecorder : public testing::Test {
protected:
    /// The share of channels that are more than a few steps of 8 bits apart.
    static double share_apart(const RgbImage<std::uint8_t>& a, const RgbImage<std::uint8_t>& b) {
        double apart = 0;
        for (std::size_t index = 0; index < a.channels.size(); ++index) {
            apart += std::abs(a.channels[index] - b.channels.at(index)) > 8 ? 1 : 0;
        }
        return apart / static_cast<double>(a.channels.size());
    }

    RgbImage<std::uint8_t> still(const host::ContextDesc& desc = {}) {
        Stage stage = must(Stage::create(must(host::Context::create(desc)), true));
        return must(stage.render(*terrain, world, shot)).display;
    }

    Scene scene = test::pond_on(
        test::terrain_of(60, 8, [](double x, double) { return 100.5 + 0.3 * std::max(x - 310, 0.0); }));
    std::shared_ptr<const Terrain> terrain = std::make_shared<const Terrain>(scene.terrain);
    Snapshot world = test::baked(scene);
    Shot shot{.camera = {.position = {280, 106, 250}, .look_at = {360, 110, 250}}, .width = 96, .height = 54};
};

TEST_F(StageRecorder, Vulkan12WithItsExtensionsGivesTheSamePicture) {
    EXPECT_EQ(still({.validate = true, .api_version = VK_API_VERSION_1_2}).channels, still().channels);
}

TEST_F(StageRecorder, FramesInFlightAndInStepsGiveTheStillPicture) {
    const auto context = must(host::Context::create({.validate = true}));
    Recorder recorder = must(Recorder::create(context->device(), context->host(), host::frames_in_flight));
    Targets targets;
    const auto frames = must(host::FrameQueue::create(*context));
    Surveyor surveyor;
    const auto begin = [&](const Shot& surveyed, Coverage coverage, const Shot& drawn, int slices) {
        return must(Recorder::begin(targets, must(surveyor.survey(terrain, world, surveyed, coverage)), world,
                                    drawn, slices));
    };
    const auto step = [&](PendingPicture& picture) {
        must(frames->submit([&](host::Frame& frame) { return recorder.step(frame, picture); }));
    };
    const auto finish = [&](PendingPicture picture) {
        must(frames->submit([&](host::Frame& frame) { return recorder.finish(frame, picture); }));
    };
    const auto read = [&] {
        gpu::Buffer bytes;
        must(context->submit([&](VkCommandBuffer commands) {
            return download(context->device(), commands, targets.finished, bytes);
        }));
        return read_display(bytes, targets.finished.desc);
    };

    // Other sizes and views, with nothing waited for, and one that is abandoned.
    Shot other = shot;
    for (int turn = 0; turn < 3; ++turn) {
        other.width -= 16;
        other.camera.look_at.z += 60;
        finish(begin(other, Coverage::nearby, other, 1));
    }
    PendingPicture abandoned = begin(shot, Coverage::nearby, shot, 2);
    step(abandoned);
    step(abandoned);

    PendingPicture sliced = begin(shot, Coverage::exact, shot, 3);
    while (!sliced.steps.empty()) {
        step(sliced);
    }
    finish(std::move(sliced));
    const RgbImage<std::uint8_t> expected = still();
    EXPECT_EQ(share_apart(read(), expected), 0);

    // A survey made 4 m away changes only levels of detail and shadows, and a camera there much more.
    other = shot;
    other.camera.position.z += 4;
    finish(begin(other, Coverage::nearby, shot, 1));
    EXPECT_LT(share_apart(read(), expected), 0.01);
    finish(begin(other, Coverage::nearby, other, 1));
    EXPECT_GT(share_apart(read(), expected), 0.1);
}

} // namespace
} // namespace tarn::stage
