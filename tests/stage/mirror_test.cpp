// What the demo scenes' lakes mirror beyond the frame.
#include "stage/scenes.hpp"
#include "stage/stage.hpp"

#include <algorithm>

namespace tarn::stage {
namespace {

using test::must;

constexpr int heights = 3; // of the taller frame

/// The peak signal-to-noise ratio of a picture against the middle of a taller one.
double decibels(const RgbImage<std::uint8_t>& picture, const RgbImage<std::uint8_t>& taller) {
    const std::size_t count = picture.channels.size();
    double squares = 0;
    for (std::size_t at = 0; at < count; ++at) {
        squares += std::pow(picture.channels[at] - taller.channels.at(count * (heights / 2) + at), 2);
    }
    return 10 * std::log10(255.0 * 255.0 * static_cast<double>(count) / squares);
}

void expect_hills_out_of_frame(const char* file, const char* camera_name) {
    Scene scene = must(load_scene(std::filesystem::path(TARN_SOURCE_DIR "/scenes") / file));
    scene.wind.speed_mps = 0;
    const Snapshot world = test::baked(scene);
    Stage stage = must(Stage::create({.validate = true}));

    // The far shore lies along the top edge.
    Camera camera = *std::ranges::find(scene.cameras, camera_name, &Camera::name);
    const double reach_m =
        std::hypot(camera.look_at.x - camera.position.x, camera.look_at.z - camera.position.z);
    camera.look_at.y = camera.position.y - reach_m * std::tan(glm::radians(13.0));
    camera.fov_deg = 30;
    Shot shot{.camera = camera, .width = 320, .height = 100, .setting = must(load_setting(scene))};
    const auto against_taller = [&] {
        Shot taller = shot;
        taller.height *= heights;
        taller.camera.fov_deg =
            2 * glm::degrees(std::atan(heights * std::tan(glm::radians(camera.fov_deg) / 2)));
        return decibels(must(stage.render(scene.terrain, world, shot)).display,
                        must(stage.render(scene.terrain, world, taller)).display);
    };
    const double planar_db = against_taller();
    shot.planar_reflection = false;
    const double cube_db = against_taller();
    std::printf("%.1f dB with the planar image, and %.1f dB with the cube map alone\n", planar_db, cube_db);
    EXPECT_GT(planar_db, 30);
    EXPECT_GT(cube_db, 25);
}

TEST(StageMirror, TheLakeMirrorsWhatATallerFrameShows) {
    expect_hills_out_of_frame("lake.toml", "lake");
}

TEST(StageMirror, TheValleyMirrorsWhatATallerFrameShows) {
    expect_hills_out_of_frame("valley.toml", "shore");
}

} // namespace
} // namespace tarn::stage
