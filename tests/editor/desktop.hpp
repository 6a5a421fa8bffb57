// An X server of its own, the editor on it, and a mouse and keys to work that with.
#pragma once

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

inline constexpr int patience_ms = 600'000; // only a failure takes this long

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
                                           (eye.y - ground_m(place.x, place.z)));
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

    double (*ground_m)(double x, double z) = valley_m;
    Scratch scratch;
    std::filesystem::path folder = scratch / "";
    std::optional<Child> server, editor;
    std::string display;
    glm::dvec2 size{}, corner{};
    glm::dvec3 eye{};
    double focal_px = 0;
};

} // namespace tarn::test
