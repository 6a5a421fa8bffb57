// Names and paths cannot steer the terminal.
#include "cli/program.hpp"

#include <array>

namespace tarn::test {
namespace {

using testing::HasSubstr;

// Escape, a line feed, DEL and the C1 control CSI, around letters that must stay.
const std::string name = "a\x1b[2J\n\x7f\xc2\x9bé湖";
const std::string shown = R"(a\x1b[2J\x0a\x7f\xc2\x9bé湖)";
const std::string odd_lake = R"([[lake]]
name = "a\u001b[2J\n\u007f\u009bé湖"
level_m = 97
shore = [[100, 20], [180, 20], [180, 100], [100, 100]]
)";

TEST_F(Program, ANameIsEscapedInTextAndKeptInData) {
    scratch.write("odd.toml", terrain + odd_lake);
    EXPECT_THAT(output_of("bake odd.toml -o a.tarn"), HasSubstr("lake \"" + shown + "\" at"));
    EXPECT_THAT(output_of("info a.tarn"), HasSubstr(shown));
    EXPECT_EQ(json_of("info a.tarn").at("bodies").at(0).at("name"), name);
    scratch.write("points.csv", "x,z\n140,60\n");
    for (const std::string line : {"info a.tarn", "query a.tarn --points points.csv"}) {
        EXPECT_THAT(output_of(line + " --json"), HasSubstr(R"(a\u001b[2J\n\u007f\u009bé湖)"));
    }
    EXPECT_THAT(output_of("query a.tarn --points points.csv"), HasSubstr('"' + name + '"'));

    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const pid_t child = start(TARN_PROGRAM, "query a.tarn --points points.csv", {}, ptsname(terminal));
    std::string seen;
    for (char letter = 0; std::ranges::count(seen, '\n') < 2 && read(terminal, &letter, 1) == 1;) {
        seen += letter;
    }
    EXPECT_EQ(finish(child).status, 0);
    close(terminal);
    EXPECT_THAT(seen, HasSubstr("," + shown + ","));
}

TEST_F(Program, WordsOfTheCommandLineAreEscapedInEveryMessage) {
    // A lone CSI byte, an overlong escape, a surrogate and a character cut short are not UTF-8.
    const std::string word = name + "\x9b\xc0\x9b\xed\xa0\x80\xe6\xb9";
    for (const std::string line :
         {"@", "info @", "demo @", "bake scene.toml -o a.tarn @", "bake @ -o a.tarn", "env --game-version @",
          "export scene.toml --layer @ -o a.tif", "export scene.toml --layer depth -o @.tif", "init @",
          "init slope.asc -o @.toml", "bench --only @", "completion @"}) {
        const Outcome outcome = tarn(std::string(line).replace(line.find('@'), 1, word));
        EXPECT_THAT(outcome.out + outcome.err, HasSubstr(shown + R"(\x9b\xc0\x9b\xed\xa0\x80\xe6\xb9)"))
            << line;
        EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\x7f\x9b"), std::string::npos) << line;
    }
}

TEST_F(Program, AShellReadsTheHintedCommandAsTheScenesName) {
    for (const std::string& scene :
         std::array<std::string, 4>{"plain", "$(false)`false`\"!*", "it's\\", name + "1"}) {
        const std::string hint = split(output_of("init slope.asc -o " + scene), '\n').at(1);
        scratch.write("pasted", "tarn() { printf %s \"$2\"; }\n" + hint.substr(hint.find("tarn render")));
        EXPECT_EQ(run("/bin/bash", "pasted").out, scene) << hint;
    }
    EXPECT_THAT(output_of("init slope.asc --output=-o"), HasSubstr("render ./-o "));
}

} // namespace
} // namespace tarn::test
