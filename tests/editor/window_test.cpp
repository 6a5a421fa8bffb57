// The real window on an X server of its own, worked with real mouse and key events.
#include "editor/desktop.hpp"

namespace tarn::test {
namespace {

TEST_F(Window, ARiverDrawnIntoALakeIsSavedAndBakesWetWhereItWasDrawn) {
    start("edit valley.asc --verbose --validate");
    show_map();
    send("key 3");
    click({{270, 75}, {360, 75}, {360, 165}, {270, 165}, {270, 75}});
    editor->await("Draw lake");
    send("key 2");
    click({{30, 120}, {110, 125}, {190, 120}, {300, 120}});
    editor->await("Draw river");
    const auto middle_point = [&] {
        return must(load_scene(scratch / "valley.toml.autosave")).rivers.at(0).points.at(1);
    };

    send(to({110, 125}) + "mousedown 1 " + to({110, 140}) + to({115, 160}) + "mouseup 1");
    editor->await("Move point");
    EXPECT_NEAR(middle_point().z, 160, 2); // a pixel is about a metre
    send("key ctrl+z");
    editor->await("Undid: Move point");
    EXPECT_NEAR(middle_point().z, 125, 2);
    send("key ctrl+y");
    editor->await("Redid: Move point");
    send("key ctrl+q");
    editor->await("Asking: unsaved");
    send("key Escape key F12");
    editor->await("Saved");
    send("key ctrl+s");
    editor->await("Saved");
    send("key ctrl+q");
    ASSERT_EQ(editor->finish(), 0);
    EXPECT_FALSE(std::filesystem::exists(scratch / "valley.toml.autosave"));

    ASSERT_EQ(Child(folder, TARN_PROGRAM, "bake valley.toml -o valley.tarn --no-cache").finish(), 0);
    World world = must(World::open_file(scratch / "valley.tarn"));
    must(world.load_all());
    const auto water_at = [&](double x, double z) {
        const DVec3 point{x, topmost, z};
        SurfaceSample water;
        must(sample_still_water(world.snapshot(), {&point, 1}, {&water, 1}));
        return water.wet() ? world.info().bodies[water.body].name : "dry";
    };
    EXPECT_EQ(water_at(32, 121), "river1");
    EXPECT_EQ(water_at(115, 160), "river1");
    EXPECT_EQ(water_at(190, 120), "river1");
    EXPECT_EQ(water_at(340, 120), "lake1");
    EXPECT_EQ(water_at(110, 125), "dry");

    // The view was coarse while it changed and was then refined, and it shows the lake in a green land.
    EXPECT_NE(editor->said.find("Drew coarsely"), std::string::npos);
    const RgbaImage picture = must(load_rgba_image(scratch / "valley-screenshot.png"));
    ASSERT_EQ(picture.width, size.x);
    const auto blueness = [&](Xz place) {
        const auto& pixel =
            picture.pixels.at(picture_pixel(place).y * picture.width + picture_pixel(place).x);
        return pixel[2] - pixel[0];
    };
    EXPECT_GT(blueness({330, 120}), 10);
    EXPECT_LT(blueness({110, 30}), 0);
}

TEST_F(Window, KilledInASaveItKeepsTheOldFileAndOffersTheAutosave) {
    const std::string original = "# " + std::string(5000, '-') + "\n[terrain]\nfile = \"valley.asc\"\n";
    scratch.write("scene.toml", original);
    const std::string line = "edit scene.toml --verbose";
    // A driver writes its cache of shaders when it finds time, and that write could meet the limit first.
    start(line, {"MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0"});
    show_map();
    send("key 2");
    click({{30, 120}, {300, 120}});
    send("key Return");
    editor->await("Draw river");
    editor->limit_files(3000);
    send("key ctrl+s");
    ASSERT_EQ(editor->finish(), -SIGXFSZ);
    EXPECT_TRUE(std::ranges::none_of(std::filesystem::directory_iterator(folder),
                                     [](const auto& entry) { return entry.path().extension() == ".part"; }));
    EXPECT_EQ(read_file(scratch / "scene.toml"), original);

    start(line);
    editor->await("Asking: recover");
    editor->await("View");
    send("key Return");
    editor->await("Recovered");
    send("key ctrl+q");
    editor->await("Asking: unsaved");
    send("key Return");
    ASSERT_EQ(editor->finish(), 0);
    EXPECT_TRUE(read_file(scratch / "scene.toml").starts_with(original));
    EXPECT_NEAR(must(load_scene(scratch / "scene.toml")).rivers.at(0).points.at(1).x, 300, 2);
}

TEST_F(Window, ThePictureFollowsItsSizeAndItOutlivesBeingHidden) {
    start("edit valley.asc --verbose --validate");
    editor->await("Drew");
    Child search(folder, "xdotool", "search --name valley.toml", {display});
    const std::string window = search.await("");
    send("windowunmap --sync " + window + " windowmap --sync " + window);
    send("windowsize --sync " + window + " 700 450");
    // The panels take a fifth of the width on the left, and three tenths on the right.
    editor->await("Drew finely 350 x");
    send("mousemove 300 200 key ctrl+s key ctrl+q");
    EXPECT_EQ(editor->finish(), 0);
}

TEST_F(Window, ItIsDrawnByTheDeviceThatWasAskedFor) {
    start("edit valley.asc --device none-such");
    EXPECT_EQ(editor->finish(), 1);
}

TEST_F(Window, TheDemoOpensItUnlessPicturesAreAskedFor) {
    start("demo night");
    // A search ends in an error if a window changes under it.
    bool appeared = false;
    for (int search = 0; search < 20 && !appeared; ++search) {
        appeared = Child(folder, "xdotool", "search --sync --name night.toml", {display}).finish() == 0;
    }
    EXPECT_TRUE(appeared);
    start("demo night --device none-such --size 64x36");
    EXPECT_EQ(editor->finish(), 1); // it looked for the device at once, to draw pictures
}

} // namespace
} // namespace tarn::test
