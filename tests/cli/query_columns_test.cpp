// The columns of tarn query that a user asks for.
#include "cli/program.hpp"

#include <tarn/io.hpp>

namespace tarn::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST_F(Program, QueryKeepsOtherColumnsAsText) {
    scratch.write("gauges.csv", "Gauge;X;Y;depth_m;note\nA;1140;5060;-3;=1+1\nB;1010;5110;2,5;\n");
    const std::vector<std::string> lines =
        split(output_of("query scene.toml --points gauges.csv --map --keep"), '\n');
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_THAT(lines[0], EndsWith(",body,water,Gauge,input_depth_m,note"));
    EXPECT_THAT(lines[1],
                testing::AllOf(testing::StartsWith("1140,5060,1,97.00000,"), EndsWith(",alpine,A,-3,'=1+1")));
    EXPECT_EQ(lines[2], "1010,5110,0,,,,,,,,,,,,B,\"2,5\",");
    EXPECT_EQ(json_of("query scene.toml --points gauges.csv --map --keep")["rows"][0]["note"], "=1+1");
}

TEST_F(Program, QuerySaysSoWhenEveryPointIsOffTheTerrain) {
    scratch.write("gauges.csv", "x,z\n1140,5060\n");
    EXPECT_THAT(tarn("query scene.toml --points gauges.csv").err,
                testing::AllOf(HasSubstr("every point is off the terrain"), HasSubstr("add --map")));
    EXPECT_THAT(tarn("query scene.toml --points gauges.csv --map").err,
                testing::Not(HasSubstr("off the terrain")));
}

TEST_F(Program, QueryGivesTheSurfacesOwnVelocity) {
    scratch.write("scene.toml", terrain + "[wind]\nspeed_mps = 12\n" + lake + river);
    scratch.write("points.csv", "x,y,z\n170,95.5,60\n50,200,60\n5,0,5\n");
    output_of("bake scene.toml -o a.tarn --no-cache");
    const auto rows_at = [&](double time_s) {
        return json_of(fmt::format("query a.tarn --points points.csv --motion --time {}", time_s))["rows"];
    };
    double error = 0;
    double size = 0;
    for (const double time_s : {1.0, 2.3, 3.1, 4.7}) {
        // Water at the surface stays in it: w = dh/dt + u . grad h.
        const nlohmann::json now = rows_at(time_s)[0];
        const auto value = [&](const char* name) { return now[name].get<double>(); };
        const double rise_mps = (rows_at(time_s + 0.01)[0]["surface_m"].get<double>() -
                                 rows_at(time_s - 0.01)[0]["surface_m"].get<double>()) /
                                0.02;
        const double along_mps =
            -(value("velocity_x_mps") * value("normal_x") + value("velocity_z_mps") * value("normal_z")) /
            value("normal_y");
        error += std::pow(value("velocity_y_mps") - rise_mps - along_mps, 2);
        size += std::pow(rise_mps, 2);
    }
    EXPECT_LT(std::sqrt(error / size), 0.05);
    const nlohmann::json rows = rows_at(0);
    EXPECT_NEAR(rows[1]["velocity_x_mps"].get<double>(), rows[1]["flow_x_mps"].get<double>(), 0.3);
    EXPECT_FALSE(rows[2].contains("velocity_x_mps"));
    EXPECT_THAT(split(output_of("query a.tarn --points points.csv --motion"), '\n').at(0),
                EndsWith(",water,velocity_x_mps,velocity_y_mps,velocity_z_mps"));
}

TEST_F(Program, QueryTakesALevelAndAWind) {
    scratch.write("points.csv", "x,z\n170,60\n");
    const auto row = [&](const std::string& wind, const std::string& options) {
        scratch.write("scene.toml", terrain + "[wind]\n" + wind + lake + "tide_m = 1\n");
        return json_of("query scene.toml --points points.csv --time 3" +
                       (options.empty() ? "" : " " + options))["rows"][0];
    };
    EXPECT_EQ(row("", "--wind 12,270"), row("speed_mps = 12\n", ""));
    const nlohmann::json baked = row("", "");
    const auto moved = [&](double by_m) {
        return fmt::format("--level={}={}", baked["body"].get<std::string>(),
                           baked["level_m"].get<double>() + by_m);
    };
    EXPECT_NEAR(row("", moved(0.75))["depth_m"].get<double>(), baked["depth_m"].get<double>() + 0.75, 1e-4);
    const auto refusal = [&](const std::string& options) {
        return tarn("query scene.toml --points points.csv " + options).err;
    };
    EXPECT_THAT(refusal(moved(2)), HasSubstr("tide_m"));
    EXPECT_THAT(refusal("--level ocean=1"), HasSubstr("no lake or sea is named \"ocean\""));
    EXPECT_THAT(refusal("--level 1"), HasSubstr("like ocean=1.5"));
    EXPECT_THAT(refusal("--wind 12"), HasSubstr("like 12,270"));
    EXPECT_THAT(refusal("--wind nan,0"), HasSubstr("speed_mps"));
}

TEST_F(Program, QueryAndExportStepLiveWater) {
    scratch.write("points.csv", "x,z\n90,60\n");
    scratch.write("scene.toml", terrain + "[[live]]\noutline = [[40, 30], [140, 30], [140, 90], [40, 90]]\n"
                                          "[[spring]]\nat = [60, 60]\ndischarge_m3s = 8\n");
    const auto depth_at = [&](int time_s) {
        return json_of(fmt::format("query scene.toml --points points.csv --time {}", time_s))["rows"][0]
            .value("depth_m", 0.0);
    };
    EXPECT_EQ(depth_at(5), 0);
    const double depth_m = depth_at(120);
    EXPECT_GT(depth_m, 0.1);

    const auto exported = [&](const std::string& layer) {
        output_of(fmt::format("export scene.toml --layer {0} --time 120 -o {0}.tif", layer));
        return must(load_terrain({.path = scratch / (layer + ".tif")})).height_at({90, 60});
    };
    EXPECT_NEAR(exported("greatest-depth"), depth_m, 0.03);
    const auto arrival_s = static_cast<int>(exported("arrival"));
    EXPECT_EQ(depth_at(arrival_s - 2), 0);
    EXPECT_GT(depth_at(arrival_s + 3), 0);
    EXPECT_THAT(tarn("export scene.toml --layer arrival -o a.tif").err, HasSubstr("--time"));
}

} // namespace
} // namespace tarn::test
