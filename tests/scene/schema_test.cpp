// The schema, as another's validator reads it.
#include "cli/scene_schema.hpp"
#include "io/scene/table.hpp"
#include "support/support.hpp"

#include <tarn/io.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace tarn::test {
namespace {

using nlohmann::json;
using valijson::adapters::NlohmannJsonAdapter;

class Schema : public testing::Test {
protected:
    Schema() { valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(document), schema_); }

    bool accepts(const std::string& toml) {
        const json scene = json::parse(must(io::SceneTable::parse(toml, "")).json());
        return valijson::Validator().validate(schema_, NlohmannJsonAdapter(scene), nullptr);
    }

    const json document = json::parse(cli::scene_schema());

private:
    valijson::Schema schema_;
};

const std::string ground = "[terrain]\nfile = \"absent.tif\"\n";
const std::string lake = ground + "[[lake]]\nshore = [[0, 0], [9, 0], [0, 9]]\n";
const std::string river = ground + "[[river]]\npoints = [[0, 0], [9, 0]]\n";

TEST_F(Schema, AcceptsTheDemosAndVersion1) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(TARN_SOURCE_DIR "/scenes")) {
        if (entry.path().extension() == ".toml") {
            EXPECT_TRUE(accepts(read_file(entry.path()))) << entry.path();
            ++count;
        }
    }
    EXPECT_GE(count, 7);
    EXPECT_TRUE(accepts(read_file(TARN_SOURCE_DIR "/tests/io/version-1.toml")));
}

TEST_F(Schema, AcceptsEachWayToGiveAKey) {
    for (const std::string& right : {
             lake + "water = \"mine\"\nalgae = 1\nislands = [[[1, 1], [2, 1], [1, 2]]]",
             river + "width_m = [1, 2.5]\ndepth_m = 1\nflow = \"hydraulic\"",
             ground + "[[river]]\nfile = \"a.shp\"\nwhere = \"a\"\nattributes = { width_m = \"w\" }",
             ground + "size = [3, 4]\nunit = \"feet\"\nnorth = \"grid\"",
             ground +
                 "[[prop]]\nkind = \"log\"\nposition = [1, 2]\n[[prop]]\nfile = \"a\"\nposition = [1, 2, 3]",
             ground + "[[scatter]]\nkind = \"log\"\nper_hectare = 1\nsize_m = 2\nshore_m = [-1, 1]",
             ground + "[environment]\nRain_Level = 1\ncamera_medium = \"minecraft:lava\"\n"
                      "presets.biomes.dunes = { base = \"plains\", fog_color = \"#c8906a\" }",
             std::string("[terrain]\nfile = [\"a.tif\", \"b.tif\"]"),
         }) {
        EXPECT_TRUE(accepts(right)) << right;
    }
}

TEST_F(Schema, RefusesWhatTheReaderRefuses) {
    for (const std::string& wrong : {
             std::string("version = 1"),
             "version = 2\n" + ground,
             ground + "generate = \"valley\"",
             ground + "seed = 1",
             ground + "size = [2.5, 4]",
             ground + "[wind]\nspeed_mps = 41",
             ground + "[wind]\nfetch_m = 0",
             ground + "[[wind]]",
             ground + "[[lakes]]",
             ground + "[[lake]]",
             ground + "[[lake]]\nshore = [[0, 0], [9, 0]]",
             ground + "[[lake]]\nfile = \"a.shp\"\nattributes = { width_m = \"w\" }",
             ground + "[ocean]\nat = []",
             ground + "[[camera]]\nposition = [1, 2, 3]",
             ground + "[[lamp]]\nposition = [1, 2]",
             ground + "[[lamp]]\nposition = [1, 2, 3]\ncolor = [0, 0, 2]",
             lake + "levle_m = 1",
             lake + "level_m = \"1\"",
             lake + "algae = 2",
             lake + "file = \"a.shp\"",
             lake + "name = \"\"",
             river + "width_m = [1, 0]",
             river + "flow = \"fast\"",
             river + "carve = 1",
             river + "layer = \"a\"",
         }) {
        EXPECT_FALSE(accepts(wrong)) << wrong;
        const std::string refusal = error_text(parse_scene(wrong, "a.toml"));
        EXPECT_THAT(refusal, testing::StartsWith("a.toml"));
        EXPECT_THAT(refusal, testing::Not(testing::HasSubstr("no such file"))) << wrong;
    }
    for (const char* wrong : {"rain_level = 2", "rain = 1", "rules = \"new\"", "model_offset = [1, 2]"}) {
        EXPECT_FALSE(accepts(ground + "[environment]\n" + wrong)) << wrong;
    }
}

TEST_F(Schema, SaysWhatAKeyMeans) {
    const json& speed = document.at("properties").at("wind").at("properties").at("speed_mps");
    EXPECT_EQ(speed.at("description"), "10 m above the water. Unit: m/s.");
    EXPECT_EQ(speed.at("default"), Wind{}.speed_mps);
}

} // namespace
} // namespace tarn::test
