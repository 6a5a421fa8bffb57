// Real terrain and maps, packed as people get them, give the water of the plain files.
#include "io/fixtures.hpp"

#include <tarn/starter.hpp>

#include <fmt/core.h>
#include <gdal_utils.h>

#include <cpl_string.h>

namespace tarn::test {
namespace {

namespace fs = std::filesystem;

GDALDatasetH open_real(const std::string& name) {
    GDALAllRegister();
    return GDALOpenEx((data_folder() / "terrain" / name).string().c_str(), 0, nullptr, nullptr, nullptr);
}

/// A first scene, without the line that names its terrain.
std::string found_water(const StarterScene& scene) {
    return scene.text.substr(scene.text.find("[bake]"));
}

TEST(RealSources, ZippedTilesAndKmlGiveTheWaterOfTheSingleFiles) {
    TARN_NEEDS_DATA();
    const Scratch scratch;
    fs::create_directory(scratch / "tiles");
    GDALDatasetH whole = open_real("andorra/N42E001.hgt");
    for (int tile = 0; tile < 4; ++tile) {
        CPLStringList words(CSLTokenizeString(
            fmt::format("-srcwin {} {} 601 601", 600 * (tile % 2), 600 * (tile / 2)).c_str()));
        GDALTranslateOptions* options = GDALTranslateOptionsNew(words.List(), nullptr);
        GDALClose(GDALTranslate((scratch / "tile.tif").string().c_str(), whole, options, nullptr));
        GDALTranslateOptionsFree(options);
        write_zip(scratch / fmt::format("tiles/{}.zip", tile),
                  {{"tile.tif", read_file(scratch / "tile.tif")}});
    }
    GDALClose(whole);
    GDALDatasetH lines = open_real("andorra/waterways.geojson");
    CPLPushErrorHandler(CPLQuietErrorHandler); // two drivers write KML
    GDALClose(
        GDALVectorTranslate((scratch / "ways.kml").string().c_str(), nullptr, 1, &lines, nullptr, nullptr));
    CPLPopErrorHandler();
    GDALClose(lines);

    const fs::path plain = data_folder() / "terrain/andorra";
    EXPECT_EQ(found_water(must(starter_scene({{scratch / "tiles"}, scratch / "a.toml"}))),
              found_water(must(starter_scene({{plain / "N42E001.hgt"}, scratch / "a.toml"}))));
    const auto world_of = [](const fs::path& folder, const char* terrain, const char* map) {
        return baked(must(parse_scene(
            fmt::format("terrain.file = '{}'\nbake.cell_m = 16\nriver = [{{file = '{}'}}]", terrain, map),
            folder / "a.toml")));
    };
    const World packed = world_of(scratch / "", "tiles", "ways.kml");
    const World single = world_of(plain, "N42E001.hgt", "waterways.geojson");
    CPLPushErrorHandler(CPLQuietErrorHandler); // two drivers write KML
    ASSERT_EQ(packed.info().bodies.size(), single.info().bodies.size());
    for (std::size_t number = 0; const Body& body : single.info().bodies) {
        const Body& other = packed.info().bodies[number++];
        EXPECT_EQ(std::pair(other.name, other.area_m2), std::pair(body.name, body.area_m2));
        EXPECT_NEAR(other.lowest_level_m, body.lowest_level_m, 1e-3);
    }
}

TEST(RealSources, PyramidRockHasItsSeaWithoutItsBed) {
    TARN_NEEDS_DATA();
    const Scratch scratch;
    const Terrain real = must(load_terrain({data_folder() / "terrain/pyramid_rock/pyramid_rock_1m.tif"}));
    const World surveyed = baked({.terrain = real, .bake_cell_m = 2, .ocean = Ocean{}});
    for (const double sea : {0.0, double{NAN}}) {
        const auto value = [&](int column, int row, int) {
            return real.at(column, row) > 0 ? real.at(column, row) : sea;
        };
        write_raster(scratch / "rock.tif", {.columns = real.columns,
                                            .rows = real.rows,
                                            .value = value,
                                            .placement = Affine{0, 1, 0, 601, 0, -1}});
        const StarterScene found = must(starter_scene({{scratch / "rock.tif"}, scratch / "a.toml"}));
        EXPECT_EQ(std::pair(found.has_sea, found.lakes), std::pair(true, 0));
        Scene scene = must(parse_scene(found.text, scratch / "a.toml"));
        scene.bake_cell_m = 2;
        const World world = baked(scene);
        int agree = 0;
        for (int index = 0; index < 160 * 120; ++index) {
            const int row = index / 160;
            const Xz place{2.5 + 5 * (index % 160), 2.5 + 5 * row};
            agree +=
                water_at(world.snapshot(), place).wet() == water_at(surveyed.snapshot(), place).wet() ? 1 : 0;
        }
        // Half a metre along 2 km of coast is 0.2% of the terrain.
        EXPECT_GT(agree, 0.997 * 160 * 120);
    }
}

} // namespace
} // namespace tarn::test
