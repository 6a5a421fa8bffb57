#include "io/scene/keys.hpp"
#include "io/scene/writing.hpp"
#include "scene/shapes.hpp"
#include "support/support.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

namespace tarn::test {
namespace {

using keys::Form;
using testing::HasSubstr;

const Terrain flat{2, 2, {500, 500}, {}, {0, 0, 0, 0}};

std::string text_of(const io::Entries& entries) {
    std::string text;
    for (const auto& [key, value] : entries) {
        text += fmt::format("{} = {}\n", key, value);
    }
    return text;
}

template <class Owner>
Result<Owner> read(const keys::Table<Owner>& rows, const std::string& text) {
    const io::SceneTable table = must(io::SceneTable::parse(text, "a.toml"));
    const Owner owner = io::Stated(table, rows).over({});
    return table.status() ? Result<Owner>(owner) : table.status().error();
}

TEST(Keys, RowsAreWellFormed) {
    for (const keys::AnyTable* table : keys::tables()) {
        std::set<std::string_view> names;
        for (const keys::AnyTable* part = table; part != nullptr; part = part->shared) {
            for (const keys::Key& key : part->keys) {
                SCOPED_TRACE(fmt::format("{}.{}", table->name, key.name));
                EXPECT_TRUE(names.insert(key.name).second);
                EXPECT_TRUE(key.meaning.ends_with('.'));
                EXPECT_EQ(error_text(key.check(key.default_value(), {})), "(no error)");
                EXPECT_EQ(error_text(key.check(key.notes.usual, {})), "(no error)");
                for (const std::string_view other : {key.notes.with, key.notes.unless}) {
                    EXPECT_TRUE(other.empty() ||
                                std::ranges::count(part->keys, other, &keys::Key::name) == 1);
                }
            }
        }
    }
    for (const WaterType& type : water_types()) {
        must(keys::water().check(type, {}));
        must(keys::look().check(type.look, {}));
    }
}

/// One of everything, and valid.
Scene full_scene() {
    return {.terrain = flat,
            .ocean = Ocean{},
            .lakes = {{.shore = {{0, 0}, {9, 0}, {0, 9}}}},
            .rivers = {{.points = {{0, 0}, {5, 5}}}},
            .cameras = {{}},
            .waters = {water_types().front()},
            .surfaces = {{.vertices = {{0, 0, 0}, {9, 0, 0}, {0, 0, 9}}}},
            .dressing = {.rules = {{}}, .props = {{}}},
            .lamps = {{}},
            .falls = {{}},
            .paints = {{.points = {{0, 0}, {5, 5}}, .dry = true}},
            .swells = {{}}};
}

TEST(Keys, ASceneMadeInCodeIsHeldToEveryRange) {
    using Locate = void* (*)(Scene&);
    const std::tuple<const keys::AnyTable*, std::string_view, Locate> places[] = {
        {&keys::bake(), "bake", [](Scene& scene) -> void* { return &scene; }},
        {&keys::wind(), "wind", [](Scene& scene) -> void* { return &scene.wind; }},
        {&keys::swell(), "swell[0]", [](Scene& scene) -> void* { return scene.swells.data(); }},
        {&keys::water(), "water[0]", [](Scene& scene) -> void* { return scene.waters.data(); }},
        {&keys::look(), "water[0]", [](Scene& scene) -> void* { return &scene.waters[0].look; }},
        {&keys::look(), "lake[0]", [](Scene& scene) -> void* { return &scene.lakes[0].look.emplace(); }},
        {&keys::ocean(), "ocean", [](Scene& scene) -> void* { return &scene.ocean.value(); }},
        {&keys::lake(), "lake[0]", [](Scene& scene) -> void* { return scene.lakes.data(); }},
        {&keys::river(), "river[0]", [](Scene& scene) -> void* { return scene.rivers.data(); }},
        {&keys::surface(), "surface[0]", [](Scene& scene) -> void* { return scene.surfaces.data(); }},
        {&keys::fall(), "fall[0]", [](Scene& scene) -> void* { return scene.falls.data(); }},
        {&keys::paint(), "paint[0]", [](Scene& scene) -> void* { return scene.paints.data(); }},
        {&keys::scatter(), "scatter[0]", [](Scene& scene) -> void* { return scene.dressing.rules.data(); }},
        {&keys::prop(), "prop[0]", [](Scene& scene) -> void* { return scene.dressing.props.data(); }},
        {&keys::lamp(), "lamp[0]", [](Scene& scene) -> void* { return scene.lamps.data(); }},
        {&keys::camera(), "camera[0]", [](Scene& scene) -> void* { return scene.cameras.data(); }}};
    must(validate(full_scene()));
    int tried = 0;
    for (const auto& [table, name, locate] : places) {
        for (const keys::Key& key : table->keys) {
            const Form form = key.type.form;
            if (!key.is_bound() || (form != Form::number && form != Form::per_point && key.type.most == 0)) {
                continue;
            }
            for (const double wrong : {key.allowed.lowest - 1, 2 * key.allowed.highest + 1, HUGE_VAL}) {
                Scene scene = full_scene();
                key.binding.set(key, locate(scene),
                                form == Form::number
                                    ? keys::Value{wrong}
                                    : keys::Numbers(std::max<std::size_t>(key.type.most, 1), wrong));
                EXPECT_THAT(error_text(validate(scene)),
                            testing::StartsWith(fmt::format("{}.{}: is ", name, key.name)));
                ++tried;
            }
        }
    }
    EXPECT_GT(tried, 100);
}

TEST(Keys, ARiverThatIsWrittenReadsBackTheSame) {
    std::mt19937 random(1);
    const auto any = [&] { return std::uniform_real_distribution(0.001, 1.0)(random); };
    for (int trial = 0; trial < 50; ++trial) {
        River river{.name = "a \"b\"\n\\", .carve = any() < 0.5, .manning_n = any()};
        for (int point = 0; point < 2 + trial; ++point) {
            river.points.push_back({1e3 * any(), -any()});
            river.width_m.push_back(30 * any());
        }
        river.flow = any() < 0.5 ? FlowModel::hydraulic : FlowModel::guided;
        river.blend_m = any() < 0.5 ? std::optional(0.0) : std::nullopt;
        const River back = must(read(keys::river(), text_of(io::entries_of(keys::river(), river))));
        EXPECT_EQ(std::tie(back.name, back.carve, back.manning_n, back.width_m, back.depth_m, back.flow,
                           back.blend_m),
                  std::tie(river.name, river.carve, river.manning_n, river.width_m, river.depth_m, river.flow,
                           river.blend_m));
        EXPECT_TRUE(std::ranges::equal(back.points, river.points,
                                       [](Xz a, Xz b) { return a.x == b.x && a.z == b.z; }));
    }
}

TEST(Keys, OnlyWhatDiffersIsWritten) {
    EXPECT_EQ(text_of(io::entries_of(keys::terrain(), {})), "");
    EXPECT_EQ(text_of(io::entries_of(keys::terrain(), {.encoding = HeightEncoding::terrarium,
                                                       .size = std::array{3, 4},
                                                       .keep_grid_north = true})),
              "encoding = \"terrarium\"\nsize = [3, 4]\nnorth = \"grid\"\n");
    EXPECT_EQ(text_of(io::entries_of(keys::lamp(), {.color = {0.1F, 1, 1}})),
              "position = [0, 0, 0]\ncolor = [0.1, 1, 1]\n");
}

struct Trial {
    enum class Section : std::uint8_t { natural, box };

    std::vector<Xz> points{};
    std::vector<double> level_m{};
    std::optional<Section> section{};
    std::optional<bool> falls{};
    std::optional<Vec2> flow_mps{};
    std::optional<Interval> tide_m{};
    std::vector<Xz> outline{};
};

const keys::Table<Trial> trial_rows{
    {"trial"},
    {{"points", &Trial::points, {.figure = keys::Figure::line}, ""},
     {"level_m", &Trial::level_m, {.lowest = 0, .highest = 99, .gaps = true}, ""},
     {"section", &Trial::section, {.choices = {"natural", "box"}, .noun = "section"}, ""},
     {"falls", &Trial::falls, {}, ""},
     {"flow_mps", &Trial::flow_mps, {-9, 9}, ""},
     {"tide_m", &Trial::tide_m, {-9, 9}, ""},
     {"outline", &Trial::outline, {.noun = "paint", .figure = keys::Figure::ring}, ""}}};

TEST(Keys, ARowIsEnoughForANewKindOfKey) {
    const std::string line = "points = [[0, 0], [1, 1], [2, 0]]\n";
    const std::string text = "section = \"natural\"\nfalls = false\nflow_mps = [0.5, 0]\ntide_m = [-2, 2]\n"
                             "level_m = [31, nan, 28.5]\n" +
                             line;
    const Trial trial = must(read(trial_rows, text));
    EXPECT_TRUE(std::isnan(trial.level_m.at(1)));
    EXPECT_EQ(std::tuple(trial.section, trial.falls), std::tuple(Trial::Section::natural, false));
    EXPECT_EQ(text_of(io::entries_of(trial_rows, trial)), text);
    EXPECT_FALSE(must(read(trial_rows, "")).falls.has_value());

    EXPECT_THAT(error_text(read(trial_rows, line + "level_m = [1, 2]")),
                HasSubstr("has 2 values for 3 points"));
    EXPECT_THAT(error_text(read(trial_rows, "level_m = [1, 100]")),
                HasSubstr("level_m[1]: is 100, must be from 0 to 99"));
    EXPECT_THAT(error_text(read(trial_rows, "level_m = [1, inf]")), HasSubstr("must be a finite number"));
    EXPECT_THAT(error_text(read(trial_rows, "section = \"boxx\"")), HasSubstr("did you mean \"box\"?"));
    const Trial twisted = must(read(trial_rows, "outline = [[0, 0], [9, 9], [9, 0], [0, 9]]"));
    EXPECT_THAT(error_text(check_figures(trial_rows, &twisted, {}, flat)),
                HasSubstr("outline: crosses itself"));
}

TEST(Keys, AMeaningLosesItsMarkupInATooltip) {
    EXPECT_EQ(keys::plain("A [mesh](meshes.md) at `[x, z]`, [or not](a.md#b)."), "A mesh at [x, z], or not.");
}

} // namespace
} // namespace tarn::test
