// A scene over the hillside, open for editing.
#pragma once

#include "editor/edits.hpp"
#include "editor/group_edits.hpp"
#include "editor/hillside.hpp"
#include "editor/line_edits.hpp"

namespace tarn::editor {

namespace fs = std::filesystem;
using test::error_text;
using test::must;
using test::read_file;

inline constexpr const char* headed_scene = R"(# A valley, with "quotes", [brackets] and = in a comment.
version = 1

[terrain]
file = 'land/valley.asc'   # from the survey

# The creek comes first.
[[river]]
name = "creek # 1"
points = [
    [20, 120],   # the spring
    [80.0, 110], [140, 130],
    [140, 130],
    [2e2, 120], [280, 120]
]
width_m = [6, 7, 8, 8, 9, 10]

[[lake]]
"name" = '''pond'''
shore = [[260, 80], [360, 80], [360, 160], [260, 160], [260, 80]] # closed
islands = [[[320, 110], [340, 110], [340, 130], [320, 130]]]
smooth = false

[[camera]]
position = [0, 200, 0]
look_at = [200, 100, 120]

[environment.presets.biomes.dunes]
fog_color = "#c8906a")";

inline constexpr const char* inline_scene = R"(terrain = { file = "land\\valley.asc" }
wind.speed_mps = 3 # a breeze
river = [
  { name = "creek", points = [[20, 120], [140, 130], [280, 120]], width_m = 6 }
  , { points = [[100, 20], [120, 100]] },
]
lake = [{shore = [[260, 80], [360, 80], [360, 160], [260, 160]]}]
prop = []
)";

inline constexpr Item creek{Kind::river, 0};
inline constexpr Item pond{Kind::lake, 0};

inline bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

class Editing : public testing::Test {
protected:
    Editing() {
        fs::create_directory(scratch / "land");
        scratch.write("land/valley.asc", test::grid_of(test::valley_m));
    }

    Document open(const std::string& bytes = headed_scene) const {
        return must(Document::open(scratch.write("scene.toml", bytes)));
    }

    test::Scratch scratch;
};

} // namespace tarn::editor
