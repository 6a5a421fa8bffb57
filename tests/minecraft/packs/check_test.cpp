#include "minecraft/packs/imports.hpp"
#include "minecraft/packs/small_packs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tarn::test {

std::size_t fuzz_imports(std::string_view input);

namespace {

using namespace packs;
namespace fs = std::filesystem;

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

/// A line for each finding, such as "sky.fsh:3 error compile: ...".
std::string findings_of(const PackSet& set) {
    std::string text;
    for (const Finding& finding : check(set, {.other_releases = false}).target.findings) {
        text += fmt::format(
            "{}:{} {} {}: {}\n", fs::path(finding.place.file).filename().string(), finding.place.line,
            std::array{"error", "defect", "warning"}.at(static_cast<std::size_t>(finding.severity)),
            finding.kind, finding.message);
    }
    return text;
}

std::string findings_of(const Files& files) {
    return findings_of(pack_of(files));
}

Result<PackSet> open(const std::vector<fs::path>& paths, const fs::path& assets = {}) {
    return PackSet::open(paths, assets, must(find_release("1.21.11")));
}

std::string red_sky() {
    return fragment("", "vec4(1, 0, 0, 1)");
}

// Files

struct ZipEntry {
    std::string name;
    std::string bytes{};
    std::optional<std::uint32_t> stated_size{};
    bool link = false;
};

/// By PKWARE's APPNOTE. Each entry is one stored block of a deflate stream, and has no checksum.
std::string zip_of(const std::vector<ZipEntry>& entries) {
    const auto number = [](std::size_t value, int bytes) {
        std::string text;
        for (; bytes > 0; --bytes, value >>= 8U) {
            text += static_cast<char>(value);
        }
        return text;
    };
    std::string data;
    std::string directory;
    for (const auto& [name, bytes, stated_size, link] : entries) {
        const std::string stream = '\1' + number(bytes.size(), 2) + number(~bytes.size(), 2) + bytes;
        const std::string facts = number(20, 4) + number(8, 10) + number(stream.size(), 4) +
                                  number(stated_size.value_or(bytes.size()), 4) + number(name.size(), 4);
        directory.append("PK\1\2\x14\3")
            .append(facts)
            .append(number(0, 8))
            .append(number(link ? 0120777 : 0100644, 2));
        directory.append(number(data.size(), 4)).append(name);
        data.append("PK\3\4").append(facts).append(name).append(stream);
    }
    return data + directory + "PK\5\6" + number(0, 4) + number(entries.size(), 2) +
           number(entries.size(), 2) + number(directory.size(), 4) + number(data.size(), 6);
}

std::vector<ZipEntry> entries_of(const Files& files) {
    std::vector<ZipEntry> entries;
    for (const auto& [path, text] : with_full_paths(files)) {
        entries.push_back({path, text});
    }
    return entries;
}

std::string text_in(const PackSet& set, const std::string& name, std::string_view game = "1.21.11") {
    return must(set.stack(must(find_release(game))).find("minecraft/shaders/" + name)->read());
}

TEST(PackFiles, ZipsAndFoldersStackFileByFile) {
    const Scratch scratch;
    const fs::path zip =
        scratch.write("a b.zip", zip_of(entries_of({{"core/sky.fsh", "zip"}, {"core/gui.fsh", "zip"}})));
    const fs::path folder = write_pack(scratch / "folder", {{"core/sky.fsh", "folder"}});
    const PackSet set = must(open({zip, folder}));
    EXPECT_EQ(text_in(set, "core/sky.fsh"), "folder");
    EXPECT_EQ(text_in(set, "core/gui.fsh"), "zip");
    EXPECT_HAS(text_in(set, "core/sky.vsh"), "#version 330");
    EXPECT_EQ(text_in(must(open({folder, zip, zip})), "core/sky.fsh"), "zip");
}

TEST(PackFiles, OverlaysFollowTheGamesFormatAndLaterOnesWin) {
    const std::string sky = "/assets/minecraft/shaders/core/sky.fsh";
    const PackSet set =
        pack_of({{"pack.mcmeta", R"({"pack": {"min_format": 69, "max_format": 88}, "overlays": {"entries": [
                                      {"directory": "old", "formats": {"min_inclusive": 1, "max_inclusive": 63}},
                                      {"directory": "wide", "min_format": 69, "max_format": [84]},
                                      {"directory": "late", "min_format": [69, 1], "max_format": 75}]}})"},
                 {"core/sky.fsh", "root"},
                 {"old" + sky, "old"},
                 {"wide" + sky, "wide"},
                 {"late" + sky, "late"}});
    for (const auto& [game, winner] : {std::pair{"1.21.6", "old"},
                                       {"1.21.8", "root"},
                                       {"1.21.10", "wide"},
                                       {"1.21.11", "late"},
                                       {"26.1.2", "wide"},
                                       {"26.2", "root"}}) {
        EXPECT_EQ(text_in(set, "core/sky.fsh", game), winner) << game;
    }
}

TEST(PackFiles, AJarStandsInForTheBasePackOfItsOwnRelease) {
    const Scratch scratch;
    const auto jar = [&](const std::string& release) {
        return scratch.write(
            "client.jar",
            zip_of(entries_of({{"core/sky.vsh", "jar"}, {"version.json", R"({"id": ")" + release + "\"}"}})));
    };
    const PackSet set = must(open({}, jar("1.21.11")));
    EXPECT_EQ(text_in(set, "core/sky.vsh"), "jar");
    EXPECT_NE(text_in(set, "core/sky.vsh", "1.21.8"), "jar");
    EXPECT_HAS(error_text(open({}, jar("1.21.8"))), "add --game 1.21.8");
    EXPECT_HAS(error_text(open({}, write_pack(scratch / "textures", {}))),
               "has no assets/minecraft/shaders/core");
}

TEST(PackFiles, WhatIsNotAPackIsToldWhy) {
    const Scratch scratch;
    const std::string zip = zip_of({{"Dusk/pack.mcmeta", "{}"}});
    EXPECT_HAS(error_text(open({scratch.write("wrapped.zip", zip)})), "has its pack.mcmeta in Dusk/");
    EXPECT_HAS(error_text(open({scratch.write("cut.zip", zip.substr(0, 60))})), "damaged or unfinished");
    EXPECT_HAS(error_text(open({scratch.write("pack.rar", "Rar!")})), "is not a zip");
    EXPECT_HAS(error_text(open({scratch.write("pack.mcmeta", "{}")})), "name the folder");
    EXPECT_HAS(error_text(open({scratch / "nowhere"})), "no such folder");
}

TEST(PackFiles, NothingOutsideThePackIsRead) {
    const Scratch scratch;
    const fs::path secret = scratch.write("secret.glsl", "// secret");
    const Files files{{"core/sky.fsh", fragment("#moj_import <secret.glsl>", "vec4(1)")}};
    const std::string include = "assets/minecraft/shaders/include/";

    const fs::path folder = write_pack(scratch / "folder", files);
    fs::create_directories(folder / include);
    fs::create_symlink(secret, folder / include / "secret.glsl");
    fs::create_directory_symlink(secret.parent_path(), folder / include / "up");
    std::vector<ZipEntry> entries = entries_of(files);
    entries.push_back({.name = include + "secret.glsl", .bytes = secret.string(), .link = true});
    entries.insert(entries.end(),
                   {{"../secret.glsl"}, {include + "../../secret.glsl"}, {"assets\\secret.glsl"}});

    for (const fs::path& path : {folder, scratch.write("pack.zip", zip_of(entries))}) {
        const PackSet set = must(open({path}));
        for (const auto& [file, size] : set.packs[0].files->sizes) {
            EXPECT_EQ(file.find("secret"), std::string::npos) << file;
        }
        EXPECT_HAS(findings_of(set), "sky.fsh:3 error import: <secret.glsl> is missing");
        EXPECT_HAS(findings_of(set), "secret.glsl:0 warning file: is a link");
    }
    EXPECT_HAS(findings_of({{"pack.mcmeta", R"({"pack": {"min_format": 75, "max_format": 75},
                                                "overlays": {"entries": [{"directory": "..", "formats": 75}]}})"}}),
               "pack.mcmeta:2 error format: \"..\" must name a folder");
}

TEST(PackFiles, AZipIsStoppedAtItsLimits) {
    const Scratch scratch;
    const auto with = [&](std::vector<ZipEntry> entries) {
        entries.push_back(entries_of({})[0]);
        return open({scratch.write("pack.zip", zip_of(entries))});
    };
    const std::string sky = "assets/minecraft/shaders/core/sky.fsh";
    EXPECT_HAS(error_text(with({{"a", "x", 600 << 20}, {"b", "x", 600 << 20}})),
               "unpacks to more than 1024 MiB");
    EXPECT_HAS(findings_of(must(with({{sky, "x", 9 << 20}}))), "sky.fsh:0 error file: is larger than 8 MiB");
    EXPECT_EQ(text_in(must(with({{sky, std::string(60000, 'x'), 3}})), "core/sky.fsh"), "xxx");
    std::string deep;
    for (int level = 0; level < 40; ++level) {
        deep += "d/";
    }
    EXPECT_HAS(error_text(with({{deep + "file"}})), "nested more than 32 deep");
}

// Imports

Expansion expanded(const Files& files) {
    static std::shared_ptr<const Archive> archive; // the result points at it
    archive = Archive::of("pack", with_full_paths(files));
    Stack stack;
    stack.add(archive, true);
    return expand_imports(stack, "minecraft/shaders/core/top.fsh");
}

std::string words_in(const Files& files) {
    const Expansion expansion = expanded(files);
    std::string words;
    for (const std::string& line : split(expansion.text, '\n')) {
        words += line + " ";
    }
    return expansion.fault ? expansion.fault->message : words;
}

TEST(PackImports, QuotesStartFromTheTopShaderAndAddUp) {
    EXPECT_EQ(words_in({{"core/top.fsh",
                         "#moj_import \"sub/a.glsl\"\n#moj_import <c.glsl>\n #moj_import<other:c.glsl>"},
                        {"core/sub/a.glsl", "#moj_import \"b.glsl\"\n#moj_import \"../../include/d.glsl\""},
                        {"core/sub/b.glsl", "nested"},
                        {"include/d.glsl", "climbed"},
                        {"include/c.glsl", "#moj_import \"b.glsl\""},
                        {"include/b.glsl", "wrong"},
                        {"core/b.glsl", "restarted"},
                        {"assets/other/shaders/include/c.glsl", "other"}}),
              "nested climbed restarted other ");
}

TEST(PackImports, TheyComeBeforeThePreprocessor) {
    const auto with = [](const std::string& top) {
        return words_in({{"core/top.fsh", top}, {"include/a.glsl", "A"}});
    };
    EXPECT_EQ(with("#if 0\n#moj_import <a.glsl>\n#endif\n#moj_import <minecraft:a.glsl>"), "#if 0 A #endif ");
    EXPECT_EQ(with("// #moj_import <a.glsl>"), "// #moj_import <a.glsl> ");
    EXPECT_EQ(with("/*\n#moj_import <a.glsl>\n*/"), "/* A */ ");
}

TEST(PackImports, TheHighestVersionWins) {
    const Expansion expansion = expanded(
        {{"core/top.fsh", "#version 150\n#moj_import <a.glsl>"}, {"include/a.glsl", "#version 400 core"}});
    EXPECT_EQ(expansion.version, 400);
    EXPECT_EQ(expansion.text.find("version"), std::string::npos);
}

TEST(PackImports, BadOnesAreNamed) {
    for (const auto& [target, cause] : {std::pair{"\"../../secret.glsl\"", "leads out"},
                                        {"\"/secret.glsl\"", "leads out"},
                                        {"<../../secret.glsl>", "leads out"},
                                        {"<..:secret.glsl>", "leads out"},
                                        {"<Fog.glsl>", "takes only a-z"},
                                        {"\"sub\\a.glsl\"", "takes only a-z"},
                                        {"<notes.txt>", "must end in"},
                                        {"fog.glsl", "needs <"}}) {
        EXPECT_HAS(words_in({{"core/top.fsh", std::string("#moj_import ") + target},
                             {"assets/minecraft/secret.glsl", "secret"}}),
                   cause);
    }
}

TEST(PackImports, NestingAndSizeHaveLimits) {
    const auto chain = [](int length, std::size_t bytes) {
        Files files{{"core/top.fsh", "#moj_import <1.glsl>"}};
        for (int link = 1; link <= length; ++link) {
            files[fmt::format("include/{}.glsl", link)] =
                fmt::format("#moj_import <{}.glsl>\n{:x<{}}", link % length + 1, "", bytes);
        }
        return expanded(files).fault.value_or(Finding{}).message;
    };
    EXPECT_EQ(chain(64, 1), "");
    EXPECT_HAS(chain(65, 1), "nest more than 64 deep");
    EXPECT_HAS(chain(3, 3 * mebibyte), "more than 8 MiB");
}

TEST(PackImports, AnyGraphComesOutDepthFirstWithTrueLineNumbers) {
    std::mt19937 random(9); // NOLINT(bugprone-random-generator-seed): the same cases in every run
    for (int trial = 0; trial < 300; ++trial) {
        // A line is an import of another file, or, for 0, its own place.
        std::vector<std::vector<std::size_t>> graph(2 + random() % 8);
        const char* const line_end = std::array{"\n", "\r\n", "\r"}.at(random() % 3);
        const auto path = [](std::size_t file) {
            return file == 0 ? "core/top.fsh" : fmt::format("include/{}.glsl", file);
        };
        Files files;
        for (std::size_t file = 0; file < graph.size(); ++file) {
            for (std::size_t line = 1, count = 1 + random() % 7; line <= count; ++line) {
                const std::size_t target =
                    graph[file].emplace_back(random() % 2 == 0 ? 0 : random() % graph.size());
                files[path(file)] += target == 0 ? fmt::format("{}:{}", path(file), line)
                                     : random() % 2 == 0
                                         ? fmt::format("#moj_import <{}.glsl>", target)
                                         : fmt::format("#moj_import <minecraft:{}.glsl>", target);
                files[path(file)] += line_end;
            }
        }
        std::string expected;
        std::set<std::size_t> visited;
        const std::function<void(std::size_t)> visit = [&](std::size_t file) {
            for (std::size_t line = 0; line < graph[file].size(); ++line) {
                if (graph[file][line] == 0) {
                    expected += fmt::format("{}:{} ", path(file), line + 1);
                } else if (visited.insert(graph[file][line]).second) {
                    visit(graph[file][line]);
                }
            }
        };
        visit(0);
        ASSERT_EQ(words_in(files), expected);

        const Expansion expansion = expanded(files);
        std::istringstream text(expansion.text);
        for (const Origin origin : expansion.lines) {
            std::string line;
            std::getline(text, line);
            ASSERT_TRUE(expansion.files[origin.file].file.place(origin.line).text().ends_with(line)) << line;
        }
    }
}

TEST(PackImports, SeededNoiseHoldsTheFuzzTargetsRules) {
    constexpr std::array pieces{"\n#moj_import <a.glsl>",
                                "\n#moj_import \"b.glsl\"",
                                "\n#moj_import <other:d.glsl>",
                                "\n#moj_import \"sub/c.glsl\"",
                                "\n#moj_import \"../../secret.glsl\"",
                                "\n#version 3",
                                "\n#line 2",
                                "\f",
                                "\f",
                                "\r",
                                "/*",
                                "*/",
                                "#",
                                "\"",
                                "x"};
    std::mt19937 random(4); // NOLINT(bugprone-random-generator-seed): likewise
    std::set<std::size_t> outcomes;
    for (int trial = 0; trial < 3000; ++trial) {
        std::string input;
        for (auto count = random() % 24; count > 0; --count) {
            input += pieces.at(random() % pieces.size());
        }
        outcomes.insert(fuzz_imports(input));
    }
    EXPECT_EQ(outcomes, (std::set<std::size_t>{0, 1, 2, 3, 4, 5}));
}

// Checks

TEST(PackCheck, TheBasePackIsFlawlessOnEveryRelease) {
    const CheckReport report = check({must(find_release("1.21.11"))}, {.everything = true});
    EXPECT_EQ(report.target.linked(), 39 + 9); // the game's core programs, and the pairs of its post chains
    ASSERT_EQ(report.releases.size(), 8);
    for (const ReleaseResult& result : report.releases) {
        EXPECT_EQ(result.verdict, Verdict::works) << result.release.name;
        EXPECT_TRUE(result.findings.empty()) << result.findings[0].place.text() << result.findings[0].message;
    }
}

TEST(PackCheck, AFaultHasItsOwnFileAndLineThroughImports) {
    const ReleaseResult result =
        check(pack_of(
                  {{"core/sky.fsh", fragment("#moj_import <fog.glsl>\n#moj_import <outer.glsl>", "vec4(1)")},
                   {"include/outer.glsl", "#version 330\r\n#moj_import <inner.glsl>\r\n"},
                   {"include/inner.glsl", "#line 70\n/* two\nlines */\nfloat one = 1f;"}}),
              {.other_releases = false})
            .target;
    ASSERT_EQ(result.findings.size(), 1);
    const Finding& finding = result.findings[0];
    const std::string shaders = "assets/minecraft/shaders/";
    EXPECT_EQ(finding.place, (Place{"pack", shaders + "include/inner.glsl", 4}));
    EXPECT_EQ(finding.through, (std::vector<Place>{{"pack", shaders + "include/outer.glsl", 2},
                                                   {"pack", shaders + "core/sky.fsh", 4}}));
    EXPECT_EQ(finding.programs, std::vector<std::string>{"sky"});
    EXPECT_EQ(result.pairs.size(), 1);
    EXPECT_EQ(result.linked(), 0);
}

TEST(PackCheck, AMessageIsWholeAndHasNothingOfTheNext) {
    EXPECT_HAS(findings_of({{"core/sky.fsh", fragment("vec4 tint();", "tint()")}}), "found: tint\n");
    EXPECT_HAS(findings_of({{"core/sky.fsh", fragment("#error choose one:", "vec4(1)")}}), "choose one :\n");
}

TEST(PackCheck, EachPipelinesDefinesAreTried) {
    const std::string shader =
        fragment("#if defined(APPLY_TEXTURE_MATRIX) && defined(EMISSIVE)\nbroken\n#endif", "vec4(1)");
    const ReleaseResult result =
        check(pack_of({{"core/entity.fsh", shader}}), {.other_releases = false}).target;
    ASSERT_EQ(result.findings.size(), 1);
    EXPECT_EQ(result.findings[0].programs, std::vector<std::string>{"energy_swirl"});
    EXPECT_HAS(findings_of({{"core/entity.fsh", "// mine\n" + red_sky()}}),
               "entity.fsh:2 error version: #version must be on the first line");
    EXPECT_EQ(findings_of({{"core/sky.fsh", "// mine\n" + red_sky()}}), ""); // it has no defines
}

TEST(PackCheck, AnIncludeThatBreaksTheGamesShadersIsBlamed) {
    const ReleaseResult result =
        check(pack_of({{"include/fog.glsl", "#version 150\nfloat linear_fog() { return 0.0; }"}}),
              {.other_releases = false})
            .target;
    EXPECT_EQ(result.linked(), 0);
    EXPECT_GT(result.pairs.size(), 15);
    for (const Finding& finding : result.findings) {
        EXPECT_EQ(finding.place.text(), "pack/assets/minecraft/shaders/include/fog.glsl:1");
    }
}

TEST(PackCheck, WhatOnlyVulkanRefusesIsNoFault) {
    for (const std::string& shader :
         {fragment("vec4 pick(sampler2D sampler) { return vec4(textureSize(sampler, 0), 0, 1); }\nuniform "
                   "sampler2D Sampler0;",
                   "pick(Sampler0)"),
          fragment("float sample = 1.0, buffer = 0.5, patch = 0.0;", "vec4(sample, buffer, patch, 1)"),
          fragment("uniform sampler2D Sampler0;", "texture2D(Sampler0, vec2(0))"),
          fragment("in vec2 neverWritten;", "vec4(1)"),
          fragment("uniform float gain = 2.0;\nuniform float neverRead;", "vec4(gain)"),
          fragment("uniform float gain /* 0 to 4; tune it */ = 2.0;", "vec4(gain)"),
          std::string(
              "#version 330\nvarying vec4 vertexColor;\nvoid main() { gl_FragColor = vertexColor; }")}) {
        EXPECT_EQ(findings_of({{"core/particle.fsh", shader}}), "") << shader;
    }
}

struct Trap {
    Files files;
    std::string finding;
};

void expect_each_alone(const std::vector<Trap>& traps) {
    for (const auto& [files, finding] : traps) {
        const std::string found = findings_of(files);
        EXPECT_HAS(found, finding);
        EXPECT_EQ(std::ranges::count(found, '\n'), 1) << found;
    }
}

TEST(PackCheck, WhatLinksAndIsStillWrongIsFound) {
    const auto sky = [](const std::string& declarations, const std::string& color) {
        return Files{{"core/sky.fsh", fragment(declarations, color)}};
    };
    const std::string old_globals = "layout(std140) uniform Globals { vec2 ScreenSize; float GlintAlpha; "
                                    "float GameTime; int MenuBlurRadius; };";
    expect_each_alone({
        {sky(old_globals, "vec4(GameTime)"), "sky.fsh:3 defect block-layout: in the block Globals, float "
                                             "GameTime is at byte 12, but the game writes float "
                                             "GameTime at byte 44; this is the layout of 1.21.6 to 1.21.10"},
        {sky(old_globals, "vec4(1)"), "sky.fsh:3 warning block-layout"},
        {sky("layout(std140) uniform Fog { vec4 tint; int start; };", "tint * start"),
         "int start reads byte 16, where the game writes float"},
        {{{"core/terrain.vsh", old_terrain_vertex}},
         "terrain.vsh:3 defect block-not-given: terrain.vsh reads the block DynamicTransforms"},
        {sky("uniform sampler2D Sampler0;", "texture(Sampler0, vec2(0))"),
         "sky.fsh:3 defect sampler-not-given"},
        {sky("\nuniform float Brightness;", "vec4(Brightness)"),
         "sky.fsh:4 defect uniform: Brightness is outside a block"},
        {sky("uniform float Brightness /* = 1.0 */;", "vec4(Brightness)"), "sky.fsh:3 defect uniform"},
        {sky("in vec4 glow;", "glow"),
         "sky.fsh:3 defect varying: sky.fsh reads glow, but sky.vsh has no such output"},
        {sky("in vec4 sphericalVertexDistance;", "sphericalVertexDistance"),
         "is float in sky.vsh, but vec4 in sky.fsh"},
        {sky("flat in float sphericalVertexDistance;", "vec4(sphericalVertexDistance)"),
         "sky.fsh:3 warning varying"},
        {{{"core/gui.vsh", "#version 330\nvoid main() { gl_Position = vec4(0); }"}},
         "gui.vsh:1 defect varying: gui.fsh reads vertexColor"},
        {{{"core/stars.vsh", "#version 330\nin vec3 Normal;\nvoid main() { gl_Position = Normal.xyzz; }"}},
         "stars.vsh:2 defect attribute: Normal"},
        {sky("#define RED \\\nvec4(1, 0, 0, 1)", "RED"),
         "sky.fsh:3 warning version: a strict driver refuses this at #version 330"},
        {{{"core/sky.fsh", "#version 420" + red_sky().substr(12)}}, "sky.fsh:1 warning version: macOS"},
    });
    EXPECT_EQ(findings_of(
                  sky("layout(std140) uniform Fog { vec3 tint; float strength; };", "vec4(tint, strength)")),
              "");
}

TEST(PackCheck, FilesThatNothingLoadsAreNamed) {
    expect_each_alone({
        {{{"core/rendertype_solid.fsh", red_sky()}}, "rendertype_solid.fsh:0 warning unused"},
        {{{"core/text.fsh", red_sky()}}, "26.2 has such a program, but 1.21.11 has not"},
        {{{"core/Sky.fsh", red_sky()}}, "takes only a-z"},
        {{{"core/sky.json", "{}"}}, "have no JSON files"},
        {{{"include/spare.glsl", ""}}, "no shader in use imports it"},
        {{{"chain/bloom.json", "{}"}}, "only its own six post chains"},
        {{{"newer/assets/minecraft/shaders/core/sky.fsh", red_sky()}}, "lists no such overlay"},
    });
    EXPECT_HAS(findings_of({{"post/spare.fsh", fragment("#moj_import <gone.glsl>", "vec4(1)")}}),
               "spare.fsh:3 error import");
}

TEST(PackCheck, DeclaredFormatsAreHeldToTheGamesRules) {
    const auto meta = [](const std::string& keys) {
        return Files{{"pack.mcmeta", "{\"pack\": {\n" + keys + "}}"}};
    };
    expect_each_alone({
        {meta(R"("pack_format": 64)"),
         "pack.mcmeta:2 warning format: declares format 64, but 1.21.11 has format 75"},
        {meta(R"("min_format": [75, 1], "max_format": 80)"), "warning format: declares format 75"},
        {meta(R"("pack_format": 75)"), "pack.mcmeta:2 defect format: a format above 64 needs"},
        {meta(R"("min_format": 75)"), "must be given together"},
        {meta(R"("min_format": 60, "max_format": 75)"),
         "needs \"pack_format\" and \"supported_formats\" too"},
        {meta(R"("min_format": 75, "max_format": 75, "supported_formats": 75)"), "must not have"},
        {meta(R"("min_format": "75", "max_format": 75)"), "must be a whole number"},
        {meta("\"min_format\": 75,\n\"max_format\": 75,\n"), "pack.mcmeta:4 error format: is not valid JSON"},
        {meta("\"description\": " + std::string(100'000, '[')), "nests more than 64 deep"},
    });
}

TEST(PackCheck, FilesAsEditorsSaveThemWorkOrNameTheCause) {
    const std::string mark = "\xEF\xBB\xBF";
    EXPECT_EQ(
        findings_of({{"pack.mcmeta", mark + "{\"mod\": [null], \"pack\": {\"description\": \"\xA7"
                                            "6a\r\nb\",\r\n\"min_format\": 75, \"max_format\": 75.0}}\r\n"},
                     {"core/sky.fsh", "#version 330\r\n// caf\xC3\xA9\r\nout vec4 color;\r\nvoid main() { "
                                      "color = vec4(1); } // end"}}),
        "");
    expect_each_alone(
        {{{{"core/sky.fsh", mark + red_sky()}}, "sky.fsh:1 error file: starts with a byte order mark"},
         {{{"core/sky.fsh", std::string("\xFF\xFE#\0v\0", 6)}}, "is UTF-16"},
         {{{"core/sky.fsh", ""}}, "has no #version"},
         {{{"core/sky.fsh", "#version 330"}}, "there is no main()"}});
}

TEST(PackCheck, PostChainsAreHeldToTheGamesRules) {
    const auto chain = [](const std::string& targets, const std::string& pass,
                          const std::string& shader = red_sky()) {
        return Files{{"chain/invert.json", "{\"targets\": {" + targets + "},\n\"passes\": [\n" + pass + "]}"},
                     {"post/test.fsh", shader}};
    };
    const std::string reads_main = R"({"sampler_name": "In", "target": "minecraft:main"})";
    const std::string padded =
        R"(, "uniforms": {"Tint": [{"type": "vec3", "value": [1, 1, 1]}, {"type": "float", "value": 1}]})";
    expect_each_alone({
        {chain("", test_pass("minecraft:clouds")),
         "invert.json:3 error chain: the invert chain has no target \"minecraft:clouds\""},
        {chain(R"("swap": {})", test_pass("swop")), "did you mean \"swap\"?"},
        {chain(R"("swap": {})", test_pass("swap", ", \"inputs\": [" + reads_main + ",\n" + reads_main + "]")),
         "invert.json:4 error chain: two inputs"},
        {chain("", test_pass("main", ", \"inputs\": [" + reads_main + "]")),
         "warning chain: the pass reads \"main\" while it writes it"},
        {chain("",
               test_pass(
                   "main",
                   R"(, "inputs": [{"sampler_name": "In", "location": "noise", "width": 1, "height": 1}])")),
         "defect chain: there is no assets/minecraft/textures/effect/noise.png"},
        {chain("", test_pass("main", R"(, "uniforms": {"Tint": [{"type": "vec4", "value": [1, 1]}]})")),
         "a list of 4 numbers"},
        {chain("", test_pass("main", padded),
               fragment("layout(std140) uniform Tint { vec3 tint; float alpha; };", "vec4(tint, alpha)")),
         "test.fsh:3 defect block-layout: in the block Tint, float alpha reads byte 12, where the game "
         "writes nothing, as it gives a vec3 16 bytes"},
        {chain("", R"({"vertex_shader": "post/blit", "fragment_shader": "post/test", "output": "main"})"),
         "invert.json:3 error missing-shader"},
        {chain(R"("huge": {"width": 100000})", ""), "from 1 to 8192, which is the limit"},
        {chain(
             R"("a": {"width": 8192, "height": 8192}, "b": {"width": 8192, "height": 8192}, "c": {"width": 8192, "height": 8192},
                  "d": {"width": 8192, "height": 8192}, "e": {})",
             ""),
         "invert.json:2 error chain: the targets come to more than 1024 MiB"},
    });
}

TEST(PackCheck, TheTableSaysWhereAPackWorks) {
    const CheckReport report = check(pack_of(
        {{"pack.mcmeta",
          R"({"pack": {"pack_format": 64, "supported_formats": [1, 1000], "min_format": 1, "max_format": 1000}})"},
         {"core/terrain.vsh", old_terrain_vertex}},
        "1.21.8"));
    for (const ReleaseResult& result : report.releases) {
        EXPECT_EQ(result.verdict, result.release.format < 75 ? Verdict::works : Verdict::defective)
            << result.release.name;
        EXPECT_EQ(result.linked(), 1);
    }
    ASSERT_EQ(report.target.findings.size(), 1);
    EXPECT_HAS(report.target.findings[0].message, "does not work on: 1.21.11, 26.1, 26.2");
}

} // namespace
} // namespace tarn::test
