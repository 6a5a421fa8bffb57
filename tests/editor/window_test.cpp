// The real window on an X server of its own, worked with real mouse and key events.
#include "editor/hillside.hpp"

#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <sstream>

namespace tarn::test {
namespace {

constexpr int patience_ms = 600'000; // only a failure takes this long

/// A program whose standard output is read as it comes.
class Child {
public:
    /// `settings` are the arguments of env(1).
    Child(const std::filesystem::path& folder, const std::string& program, const std::string& line,
          std::vector<std::string> settings = {}) {
        std::vector<std::string> words = std::move(settings);
        words.insert(words.begin(), "env");
        words.push_back(program);
        std::istringstream stream(line);
        std::copy(std::istream_iterator<std::string>(stream), {}, std::back_inserter(words));
        std::vector<char*> pointers(words.size() + 1);
        std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
        std::array<int, 2> ends{};
        id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
        if (id_ < 0) {
            throw std::runtime_error("cannot start " + program);
        }
        if (id_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            if (chdir(folder.c_str()) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0) {
                execvp("env", pointers.data());
            }
            _exit(127);
        }
        close(ends[1]);
        output_ = ends[0];
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ > 0) {
            kill(id_, SIGTERM);
            waitpid(id_, nullptr, 0);
        }
        close(output_);
    }

    /// The next line that starts so.
    std::string await(std::string_view start) {
        while (true) {
            const std::size_t end = said.find('\n', read_to_);
            if (end != std::string::npos) {
                const std::size_t begin = std::exchange(read_to_, end + 1);
                if (std::string_view(said).substr(begin).starts_with(start)) {
                    return said.substr(begin, end - begin);
                }
            } else if (!listen()) {
                throw std::runtime_error(fmt::format("no line starts with \"{}\" in:\n{}", start, said));
            }
        }
    }

    /// The exit status, or minus the signal that ended it.
    int finish() {
        while (listen()) {
        }
        if (!ended_) {
            throw std::runtime_error("it does not end, after:\n" + said);
        }
        int status = 0;
        waitpid(std::exchange(id_, 0), &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    }

    /// The kernel kills it when a file grows past this.
    void limit_files(rlim_t bytes) const {
        const rlimit none{0, 0};
        const rlimit some{bytes, bytes};
        ASSERT_EQ(prlimit(id_, RLIMIT_CORE, &none, nullptr) + prlimit(id_, RLIMIT_FSIZE, &some, nullptr), 0);
    }

    std::string said;

private:
    bool listen() {
        pollfd waiting{output_, POLLIN, 0};
        std::array<char, 4096> block{};
        const ssize_t count =
            poll(&waiting, 1, patience_ms) == 1 ? read(output_, block.data(), block.size()) : -1;
        said.append(block.data(), std::max<ssize_t>(count, 0));
        ended_ = count == 0;
        return count > 0;
    }

    pid_t id_ = 0;
    int output_ = -1;
    std::size_t read_to_ = 0;
    bool ended_ = false;
};

class Window : public testing::Test {
protected:
    void SetUp() override {
        if (Child(folder, "which", "Xvfb xdotool").finish() != 0) {
            GTEST_SKIP() << "install xvfb and xdotool";
        }
        scratch.write("valley.asc", grid_of(valley_m));
        // No key may repeat, however long a slow machine holds it down.
        server.emplace(folder, "Xvfb",
                       "-displayfd 1 -screen 0 800x560x24 -nolisten tcp -noreset -ardelay 65000");
        display = "DISPLAY=:" + server->await("");
    }

    /// With no cache of bakes, since it has no home.
    void start(const std::string& line, std::vector<std::string> settings = {}) {
        settings.insert(settings.begin(),
                        {"-u", "HOME", "-u", "XDG_CACHE_HOME", "-u", "WAYLAND_DISPLAY", display});
        editor.emplace(folder, TARN_PROGRAM, line, std::move(settings));
    }

    void send(const std::string& events) const {
        ASSERT_EQ(Child(folder, "xdotool", events, {display}).finish(), 0);
    }

    /// Turns to the map, and learns how it lies in the window.
    void show_map() {
        editor->await("View");
        send("mousemove 400 250 key m");
        for (double fov_deg = 0; fov_deg != 24;) {
            std::string line = editor->await("View");
            std::ranges::replace_if(
                line, [](char letter) { return letter != '.' && (letter < '0' || letter > '9'); }, ' ');
            double skipped = 0;
            std::istringstream(line) >> size.x >> size.y >> corner.x >> corner.y >> eye.x >> eye.y >> eye.z >>
                skipped >> skipped >> skipped >> fov_deg;
            focal_px = size.y / 2 / std::tan(glm::radians(fov_deg / 2));
        }
    }

    [[nodiscard]] glm::ivec2 picture_pixel(Xz place) const {
        return glm::round(size / 2.0 + glm::dvec2(place.x - eye.x, place.z - eye.z) * focal_px /
                                           (eye.y - valley_m(place.x, place.z)));
    }

    [[nodiscard]] std::string to(Xz place) const {
        const glm::ivec2 pixel = glm::ivec2(corner) + picture_pixel(place);
        return fmt::format("mousemove {} {} ", pixel.x, pixel.y);
    }

    void click(std::initializer_list<Xz> places) const {
        for (const Xz place : places) {
            send(to(place) + "click 1");
        }
    }

    Scratch scratch;
    std::filesystem::path folder = scratch / "";
    std::optional<Child> server, editor;
    std::string display;
    glm::dvec2 size{}, corner{};
    glm::dvec3 eye{};
    double focal_px = 0;
};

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
