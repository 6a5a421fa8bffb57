// Whole places, built with the mouse and the keys alone. Each leaves a picture in the build's `pictures`.
#include "editor/desktop.hpp"

#include "core/noise.hpp"

namespace tarn::test {
namespace {

class Building : public Window {
protected:
    void open(double (*height_m)(double x, double z)) {
        ground_m = height_m;
        scratch.write("land.asc", grid_of(height_m));
        start("edit land.asc --verbose --scale 0.7");
        show_map();
    }

    /// Saving also shows that all before it has been done.
    void save() {
        send("key Shift_L key ctrl+s");
        editor->await("Saved");
    }

    /// Clicks the last control of that name.
    void press(const std::string& name) {
        save();
        const std::size_t start = editor->said.rfind("\nControls");
        const std::string controls = editor->said.substr(start, editor->said.find('\n', start + 1) - start);
        const std::size_t found = controls.rfind("; " + name + " at ");
        if (found == std::string::npos) {
            throw std::runtime_error("there is no " + name + " among" + controls);
        }
        glm::ivec2 pixel{};
        std::istringstream(controls.substr(found + name.size() + 6)) >> pixel.x >> pixel.y;
        send(fmt::format("mousemove {} {} click 1", pixel.x, pixel.y));
    }

    void choose(const std::string& name, const std::string& option) {
        press(name);
        press(option);
    }

    /// `tabs` goes on to a later number of the field.
    void enter(const std::string& name, const std::string& text, int tabs = 0) {
        press(name);
        for (; tabs > 0; --tabs) {
            send("key Tab");
        }
        send("key Shift_L key ctrl+a type " + text);
        send("key Return");
    }

    void snap_to(int grid_m) {
        press("View");
        enter("Grid", std::to_string(grid_m));
        press("Snap to points and the grid");
        press("Properties");
    }

    /// Each quad is four corners.
    void write_mesh(const std::string& name, const std::vector<glm::vec3>& quads) const {
        std::vector<glm::vec3> corners;
        for (std::size_t at = 0; at < quads.size(); at += 4) {
            corners.insert(corners.end(), {quads[at], quads[at + 1], quads[at + 2], quads[at], quads[at + 2],
                                           quads[at + 3]});
        }
        const std::size_t bytes = std::span(corners).size_bytes();
        scratch.write(name + ".bin", {reinterpret_cast<const char*>(corners.data()), bytes});
        scratch.write(
            name + ".gltf",
            fmt::format(
                R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
            "materials": [{{"pbrMetallicRoughness": {{"baseColorFactor": [0.3, 0.28, 0.25, 1]}}}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {0}}}],
            "bufferViews": [{{"buffer": 0, "byteLength": {1}}}], "buffers": [{{"uri": "{2}.bin", "byteLength": {1}}}]}})",
                corners.size(), bytes, name));
    }

    void write_box(const std::string& name, glm::vec3 low, glm::vec3 high) const {
        std::vector<glm::vec3> quads;
        for (const int corner : {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6}) {
            quads.push_back(glm::mix(low, high, glm::vec3(corner % 2, corner / 2 % 2, corner / 4)));
        }
        write_mesh(name, quads);
    }

    void pick_mesh(const std::string& name) {
        editor->await("Asking: mesh");
        send("key Shift_L type " + name + ".gltf");
        send("key Return");
    }

    /// Of the selection. Then it bakes what was saved.
    void take_picture(const std::string& name) {
        send(to({200, 20}) + "key m key f");
        save();
        editor->await("View");
        send("key g key F12");
        editor->await("Saved");
        send("key ctrl+q");
        ASSERT_EQ(editor->finish(), 0);
        const std::filesystem::path pictures =
            std::filesystem::path(TARN_PROGRAM).parent_path() / "../pictures";
        std::filesystem::create_directories(pictures);
        std::filesystem::copy_file(scratch / "land-screenshot.png", pictures / (name + ".png"),
                                   std::filesystem::copy_options::overwrite_existing);
        ASSERT_EQ(Child(folder, TARN_PROGRAM, "bake land.toml -o land.tarn --no-cache").finish(), 0);
        scene = must(load_scene(scratch / "land.toml"));
        must(world.emplace(must(World::open_file(scratch / "land.tarn"))).load_all());
    }

    [[nodiscard]] SurfaceSample water_at(double x, double z) const {
        const DVec3 point{x, topmost, z};
        SurfaceSample water;
        must(sample_still_water(world->snapshot(), {&point, 1}, {&water, 1}));
        return water;
    }

    Scene scene;
    std::optional<World> world;
};

TEST_F(Building, ASwamp) {
    open([](double x, double z) { return 10 + 0.9 * value_noise(2, glm::dvec2(x, z) / 22.0); });
    send("key 3");
    click({{120, 60}, {280, 60}, {280, 180}, {120, 180}, {120, 60}});
    press("Smooth shore");
    press("Carve a basin");
    enter("Level", "10");
    press("pond");
    press("New type like this");
    enter("Colour", "2A3214");
    enter("Visibility", "0.7");
    enter("Algae", "0.6");
    send("key p");
    enter("Width", "30");
    enter("Speed", "0.4");
    send(to({130, 120}) + "mousedown 1 " + to({170, 120}) + to({220, 120}) + to({270, 120}) +
         "mouseup 1 key 1");
    press("lake1");
    take_picture("swamp");

    const Appearance seen = appearance_of(scene.waters.at(0));
    EXPECT_NEAR(seen.visibility_m.value(), 0.7, 0.02);
    EXPECT_NEAR(seen.color.value().y, std::pow((0x32 / 255.0 + 0.055) / 1.055, 2.4), 0.001);
    std::array<int, 2> counts{};
    for (int index = 0; index < 150 * 110; ++index) {
        const Xz place{125.0 + index % 150, 65 + std::floor(index / 150.0)};
        const SurfaceSample water = water_at(place.x, place.z);
        ++counts[water.wet() ? 1 : 0];
        const double depth_m = 10 - scene.terrain.height_at(place);
        ASSERT_TRUE(std::abs(depth_m) < 0.02 || water.wet() == (depth_m > 0)) << place.x << ", " << place.z;
        if (water.wet() && std::abs(place.z - 120) < 12 && std::abs(place.x - 200) < 60) {
            ASSERT_NEAR(water.flow_mps.x, 0.4, 0.01);
        }
    }
    EXPECT_GT(std::ranges::min(counts), 4000);
}

TEST_F(Building, ACanalTownWithABridgeAndALock) {
    write_box("bridge", {-3, 0, -10}, {3, 0.6F, 10});
    open([](double, double) { return 50.0; });
    snap_to(10);
    send("key 2");
    click({{120, 80}, {190, 80}, {190, 140}, {290, 140}});
    send("key Return");
    choose("Section", "box");
    press("Smooth bends");
    enter("Width", "12");
    enter("Depth", "2");
    enter("Speed", "0.3");
    enter("Level", "49.5");
    click({{290, 140}});
    enter("Level here", "46.5");
    send("key t");
    enter("Drop", "3");
    click({{230, 140}});
    send("key i");
    pick_mesh("bridge");
    click({{150, 80}});
    send("key b");
    click({{160, 70}});
    send("key 1");
    press("river1");
    take_picture("canal");

    for (const auto& [x, z, level_m] : {std::tuple{125.0, 80.0, 49.5},
                                        {150, 80, 49.5},
                                        {195.3, 74.7, 49.5},
                                        {224, 140, 49.5},
                                        {236, 140, 46.5},
                                        {285, 140, 46.5}}) {
        EXPECT_NEAR(water_at(x, z).level_m, level_m, 0.01) << x;
    }
    EXPECT_NEAR(water_at(150, 80).flow_mps.x, 0.3, 0.015) << "under the bridge";
    EXPECT_FALSE(water_at(183, 87).wet());
    EXPECT_NEAR(world->info().props.at(0).position.y, 50, 0.01);
    EXPECT_EQ(scene.lamps.size(), 1U);
}

TEST_F(Building, ADamWithASpillway) {
    write_box("dam", {-1, -12, -50}, {5, 0, 50});
    write_mesh("spillway", {{-3, 0, -5},
                            {-3, 0, 5},
                            {5.3F, 0, 5},
                            {5.3F, 0, -5},
                            {5.3F, 0, -5},
                            {5.3F, 0, 5},
                            {5.6F, -7.5F, 5},
                            {5.6F, -7.5F, -5},
                            {5.6F, -7.5F, -5},
                            {5.6F, -7.5F, 5},
                            {16, -7.9F, 5},
                            {16, -7.9F, -5}});
    open([](double x, double z) { return 100 - 0.04 * x + 0.2 * std::abs(z - 120); });
    snap_to(10);
    send("key 3");
    click({{10, 60}, {200, 60}, {200, 180}, {10, 180}, {10, 60}});
    press("Smooth shore");
    press("Carve a basin");
    enter("Level", "100");
    send("key i");
    pick_mesh("dam");
    click({{200, 120}});
    enter("Position", "99.6", 1);
    send("key i");
    press("Choose a file");
    pick_mesh("spillway");
    press("It is water");
    click({{200, 120}});
    enter("Position", "100", 1);
    enter("East, south", "2");
    send("key 2");
    click({{220, 120}, {380, 120}});
    send("key Return");
    press("model 1");
    take_picture("dam");

    EXPECT_NEAR(water_at(196, 130).depth_m, 100 - ground_m(196, 130), 0.05);
    EXPECT_FALSE(water_at(208, 135).wet());
    EXPECT_NEAR(water_at(203, 120).level_m, 100, 0.01);
    EXPECT_NEAR(water_at(203, 120).flow_mps.x, 2, 0.01);
    ASSERT_EQ(world->info().falls.size(), 1U);
    EXPECT_NEAR(world->info().falls[0].drop_m, 7.5, 0.01);
    EXPECT_GT(water_at(300, 120).flow_mps.x, 0.5);
}

} // namespace
} // namespace tarn::test
