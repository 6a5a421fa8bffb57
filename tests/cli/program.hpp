// Runs the built program in a folder with a small scene.
#pragma once

#include "support/support.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <sstream>

namespace tarn::test {

struct Outcome {
    int status = -1; // -1 if a signal ended it
    std::string out{};
    std::string err{};
    long peak_kib = 0;
};

inline std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

inline const std::string terrain = "[terrain]\nfile = \"slope.asc\"\n";
inline const std::string lake = "[[lake]]\nname = \"=1+1\"\nlevel_m = 97\ndepth_m = 2\nsmooth = false\n"
                                "shore = [[100, 20], [180, 20], [180, 100], [100, 100]]\n";
inline const std::string river = "[[river]]\nname = 'a,\"b'\npoints = [[5, 60], [105, 60]]\n";

/// A folder with scene.toml, on 200 x 120 m of slope whose north-west corner is at (1000, 5120) on its map.
class Program : public testing::Test {
protected:
    Program() {
        std::string grid = "ncols 20\nnrows 12\nxllcorner 1000\nyllcorner 5000\ncellsize 10\n";
        for (int row = 0; row < 12; ++row) {
            for (int column = 0; column < 20; ++column) {
                grid += fmt::format("{:.2f} ", 99 - 0.1 * column + 0.3 * std::abs(row - 5.5));
            }
            grid += "\n";
        }
        scratch.write("slope.asc", grid);
        scratch.write("scene.toml", terrain + lake + river);
    }

    /// Starts a program in the folder, with the words of `line`. Its environment is `settings` and no more.
    pid_t start(const char* program, const std::string& line, std::vector<std::string> settings = {},
                const char* standard_output = "stdout") const {
        std::vector<std::string> words = split(line, ' ');
        words.insert(words.begin(), program);
        settings.push_back("HOME=" + (scratch / "").string());
        for (const char* name : {"LD_LIBRARY_PATH", "PROJ_DATA", "TMPDIR"}) {
            if (const char* value = std::getenv(name)) {
                settings.push_back(fmt::format("{}={}", name, value));
            }
        }
        const auto pointers = [](std::vector<std::string>& texts) {
            std::vector<char*> list(texts.size() + 1);
            std::ranges::transform(texts, list.begin(), [](std::string& text) { return text.data(); });
            return list;
        };
        const pid_t child = fork();
        if (child == 0) {
            for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
                std::signal(number, SIG_DFL); // a job in the background inherits them ignored
            }
            if (chdir((scratch / "").c_str()) == 0 &&
                dup2(creat(standard_output, 0600), STDOUT_FILENO) >= 0 &&
                dup2(creat("stderr", 0600), STDERR_FILENO) >= 0) {
                execve(program, pointers(words).data(), pointers(settings).data());
            }
            _exit(127);
        }
        return child;
    }

    Outcome finish(pid_t child) const {
        int status = 0;
        rusage usage{};
        EXPECT_EQ(wait4(child, &status, 0, &usage), child);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(scratch / "stdout"),
                read_file(scratch / "stderr"), usage.ru_maxrss};
    }

    Outcome run(const char* program, const std::string& line,
                const std::vector<std::string>& settings = {}) const {
        return finish(start(program, line, settings));
    }

    Outcome tarn(const std::string& line, const std::vector<std::string>& settings = {}) const {
        return run(TARN_PROGRAM, line, settings);
    }

    std::string output_of(const std::string& line) const {
        const Outcome outcome = tarn(line);
        EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.err;
        return outcome.out;
    }

    nlohmann::json json_of(const std::string& line) const {
        return nlohmann::json::parse(output_of(line + " --json"));
    }

    /// The message of a command that must fail, and leave `kept` as it was.
    std::string refusal(const std::string& line, const std::string& kept,
                        const std::vector<std::string>& settings = {}) const {
        scratch.write(kept, "as it was");
        const Outcome outcome = tarn(line, settings);
        EXPECT_EQ(outcome.status, 1) << line;
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(read_file(scratch / kept), "as it was");
        return outcome.err;
    }

    Scratch scratch;
};

} // namespace tarn::test
