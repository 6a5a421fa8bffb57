// What each command may replace, and what it leaves behind when it is stopped.
#include "cli/program.hpp"

#include <sys/stat.h>

#include <set>
#include <thread>

namespace tarn::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Replacing : public Program {
protected:
    Replacing() { output_of("bake scene.toml -o w.tarn --no-cache"); }

    [[nodiscard]] std::set<fs::path> listing() const {
        return {fs::recursive_directory_iterator(scratch / ""), fs::recursive_directory_iterator()};
    }

    /// The message of a command that must fail, change nothing in `file` and write no other.
    std::string keeps(const std::string& line, const std::string& file) const {
        const std::pair before(read_file(scratch / file), listing());
        const Outcome outcome = tarn(line);
        EXPECT_EQ(outcome.status, 1) << line;
        EXPECT_TRUE(before == std::pair(read_file(scratch / file), listing())) << line;
        return outcome.err;
    }

    void expect_kept(const std::string& line, const std::string& file) const {
        scratch.write(file, "the user's");
        const std::string message = keeps(line, file);
        EXPECT_THAT(message, HasSubstr("error: " + file + ": is there already"));
        EXPECT_THAT(message, HasSubstr("--force"));
    }

    /// `file` is one of the outputs of `line`.
    void expect_rule(const std::string& line, const std::string& file) const {
        expect_kept(line, file);
        output_of(line + " --force");
        const std::string own = read_file(scratch / file);
        output_of(line);
        EXPECT_TRUE(read_file(scratch / file) == own) << line << " gave other bytes";

        std::string edited = own;
        edited[edited.size() / 2] ^= 1;
        scratch.write(file, edited);
        EXPECT_THAT(keeps(line, file), HasSubstr(file + ": has been changed since Tarn wrote it"));
    }
};

TEST_F(Replacing, EveryExportReplacesOnlyItsOwnUnchangedFile) {
    for (const std::string layer_and_file :
         {"depth a.tif", "flow b.exr", "flow c.png", "mesh d.glb", "mesh e.gltf", "props f.csv"}) {
        const std::vector<std::string> words = split(layer_and_file, ' ');
        expect_rule(fmt::format("export w.tarn --layer {} -o {}", words[0], words[1]), words[1]);
    }
    expect_rule("export scene.toml --layer terrain --size 33 -o g.r16", "g.r16");
    expect_rule("export w.tarn --layer material -o h.png", "h.png.json");
}

TEST_F(Replacing, InitAndEnvReplaceOnlyTheirOwnUnchangedFiles) {
    expect_rule("init slope.asc", "slope.toml");
    expect_rule("env --lightmap light.png --fog-chart fog.png", "fog.png");
    fs::create_directory(scratch / "blocks");
    expect_rule("env --lightmap lamp.png --std140 blocks", "blocks/projection.bin");
    EXPECT_THAT(tarn("env --lightmap a.png --fog-chart ./a.png").err, HasSubstr("is named for two outputs"));
}

TEST_F(Replacing, ASetOfPicturesIsRefusedBeforeAnyIsDrawn) {
    expect_kept("render scene.toml -o f.png --frames 3 --size 16x16", "f_0002.png");
    expect_kept("demo lake --png --size 16x16", "lake.png");
    expect_kept("demo boat --size 16x16", "boat-pool.png");
    expect_kept("bench --chart chart.svg", "chart.svg");
    if (tarn("pack --help").status == 0) {
        expect_kept("pack render -o look.png --lightmap light.png", "light.png");
    }
}

TEST_F(Replacing, RenderAndBenchReplaceTheirOwnFiles) {
    scratch.write("view.png", "the user's");
    scratch.write("chart.svg", "the user's");
    for (const std::string force : {" --force", ""}) {
        output_of("render scene.toml -o view.png --size 16x16 --quality low" + force);
        output_of("bench --only query_waves_scattered --chart chart.svg" + force);
    }
    EXPECT_THAT(read_file(scratch / "view.png"), testing::StartsWith("\x89PNG"));
    EXPECT_THAT(read_file(scratch / "chart.svg"), testing::EndsWith("</svg>\n"));
}

TEST_F(Replacing, AWorldReplacesOnlyAWorld) {
    expect_kept("bake scene.toml -o b.toml", "b.toml");
    output_of("init slope.asc");
    EXPECT_THAT(keeps("bake scene.toml -o slope.toml", "slope.toml"), HasSubstr("is a scene"));
    EXPECT_THAT(keeps("init slope.asc -o w.tarn", "w.tarn"), HasSubstr("is a world file"));
    scratch.write("notes.txt", "TARNWRLD starts each world file");
    keeps("bake scene.toml -o notes.txt", "notes.txt");

    fs::copy_file(TARN_SOURCE_DIR "/tests/world/version-1.tarn", scratch / "released.tarn");
    scratch.write("empty", "");
    for (const std::string name : {"released.tarn", "empty", "b.toml --force"}) {
        output_of("bake scene.toml -o " + name);
        EXPECT_TRUE(read_file(scratch / split(name, ' ').front()) == read_file(scratch / "w.tarn")) << name;
    }
}

TEST_F(Replacing, AnExportedTerrainIsSafeFromTheWorldsBakedOnIt) {
    output_of("export scene.toml --layer terrain -o dem.tif");
    scratch.write("second.toml", "[terrain]\nfile = \"dem.tif\"\n" + lake);
    output_of("bake second.toml -o second.tarn");
    for (const std::string layer : {"depth", "terrain"}) {
        EXPECT_THAT(keeps("export second.tarn -o dem.tif --layer " + layer, "dem.tif"),
                    HasSubstr("is a whole terrain"));
        EXPECT_THAT(keeps("export second.toml -o dem.tif --force --layer " + layer, "dem.tif"),
                    HasSubstr("is the scene's own terrain"));
    }
    EXPECT_THAT(keeps("bake second.toml -o ./second.toml --force", "second.toml"), HasSubstr("is the input"));
}

TEST_F(Replacing, ALinkIsJudgedByTheFileBehindIt) {
    fs::create_symlink("dem.tif", scratch / "link.tif");
    scratch.write("dem.tif", "the user's");
    keeps("export w.tarn --layer depth -o link.tif", "dem.tif");
    fs::remove(scratch / "dem.tif");
    output_of("export w.tarn --layer depth -o link.tif");
    output_of("export w.tarn --layer level -o dem.tif");
    EXPECT_TRUE(fs::is_symlink(scratch / "link.tif"));
    fs::create_symlink("circle.tif", scratch / "circle.tif");
    EXPECT_THAT(tarn("export w.tarn --layer depth -o circle.tif").err, HasSubstr("in a circle"));
}

TEST_F(Replacing, StandardOutputAndPipesGetTheFileAlone) {
    const Outcome redirected = tarn("bake scene.toml -o /dev/stdout");
    EXPECT_TRUE(redirected.out == read_file(scratch / "w.tarn"));
    EXPECT_THAT(redirected.err, HasSubstr("Format version"));

    ASSERT_EQ(mkfifo((scratch / "pipe.tif").c_str(), 0600), 0);
    const pid_t baking = start(TARN_PROGRAM, "bake scene.toml -o /dev/stdout", {}, "pipe.tif");
    EXPECT_TRUE(read_file(scratch / "pipe.tif") == read_file(scratch / "w.tarn"));
    EXPECT_EQ(finish(baking).status, 0);

    output_of("export w.tarn --layer depth -o plain.tif");
    const pid_t exporting = start(TARN_PROGRAM, "export w.tarn --layer depth -o pipe.tif");
    EXPECT_TRUE(read_file(scratch / "pipe.tif") == read_file(scratch / "plain.tif"));
    EXPECT_EQ(finish(exporting).status, 0);
}

#ifdef __linux__ // for /proc, and ru_maxrss in KiB
/// Whether the process has a file open in `folder` that has no name, and is not empty.
bool is_writing(pid_t process, const fs::path& folder) {
    std::error_code gone;
    for (fs::directory_iterator entry(fmt::format("/proc/{}/fd", process), gone), end; entry != end;
         entry.increment(gone)) {
        if (fs::read_symlink(*entry, gone).parent_path() == folder &&
            fs::hard_link_count(*entry, gone) == 0 && fs::file_size(*entry, gone) > 0) {
            return true;
        }
    }
    return false;
}

TEST_F(Replacing, AStopInMidWriteLeavesTheOldFileAndNoOther) {
    output_of("export w.tarn --layer depth -o depth.exr");
    const std::pair before(read_file(scratch / "depth.exr"), listing());
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGKILL}) {
        const pid_t child = start(TARN_PROGRAM, "export w.tarn --layer depth -o depth.exr --size 8192");
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
        while (!is_writing(child, fs::canonical(scratch / "")) &&
               std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        kill(child, number);
        EXPECT_EQ(finish(child).status, -1) << number;
        EXPECT_TRUE(before == std::pair(read_file(scratch / "depth.exr"), listing())) << number;
    }
}

TEST_F(Program, AnExportDoesNotHoldItsImageWhole) {
    constexpr long columns = 256;
    constexpr long rows = 32768;
    for (const std::string file : {"a.png --height-range 0 200", "a.tif", "a.exr"}) {
        const std::string line =
            fmt::format("export scene.toml --layer terrain -o {} --size {}x", file, columns);
        const Outcome low = tarn(line + "1024");
        const Outcome tall = tarn(line + std::to_string(rows));
        ASSERT_EQ(tall.status, 0) << tall.err;
#ifndef __SANITIZE_ADDRESS__ // which holds on to what is freed
        EXPECT_LT(tall.peak_kib - low.peak_kib, columns * rows * 4 / 1024 / 2) << "half of its floats";
#endif
    }
}
#endif

} // namespace
} // namespace tarn::test
