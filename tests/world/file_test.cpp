#include "world/asking.hpp"
#include "world/streaming/overview.hpp"

#include <cstring>

namespace tarn::test {

bool fuzz_world(std::span<const std::uint8_t> input);

namespace {

/// One tile of one lake, in a few hundred bytes.
Bytes pond_file() {
    return write_world({.info = {.terrain_size_m = {64, 64},
                                 .bodies = {{"pond", BodyKind::lake, 0, 3, 3}},
                                 .waters = {water_named("clear")}}},
                       [](glm::dvec2 place) {
                           return place.x <= 64 && place.y <= 64
                                      ? Texel{.level_m = 3, .bed_m = 1, .shore_m = 9, .body = 0}
                                      : Texel{};
                       });
}

World version_1() {
    World world = must(World::open_file(TARN_SOURCE_DIR "/tests/world/version-1.tarn"));
    must(world.load_all());
    return world;
}

TEST(Version1, HoldsItsIndex) {
    const World world = version_1();
    const WorldInfo& info = world.info();
    EXPECT_EQ(info.format_version, 1);
    EXPECT_EQ(info.cell_m, 1);
    EXPECT_EQ(info.terrain_size_m.z, 128);
    EXPECT_EQ(info.map.source_crs, "geographic");
    EXPECT_EQ(info.map.northing, 4'000'000);
    EXPECT_EQ(info.wind.from_deg, 250);
    EXPECT_EQ(info.bodies.at(1).name, "river");
    EXPECT_EQ(info.bodies.at(1).highest_level_m, 13);
    EXPECT_EQ(info.waters.at(1).name, "brown");
    EXPECT_EQ(info.waters.at(1).scattering_per_m.z, 0.5);
    EXPECT_EQ(info.waters.at(1).look, WaterLook{});
    EXPECT_EQ(info.falls.at(0).drop_m, 2);
    EXPECT_EQ(info.props.at(0).yaw_deg, 30);
    EXPECT_EQ(info.props.at(0).variant, 7);
    EXPECT_EQ(info.models.at(0).vertices.at(2).color.y, 0.25);
    EXPECT_EQ(info.models.at(0).texture.at(1)[2], 7);
    EXPECT_EQ(info.triangle_count, 2 * info.tile_count);
}

TEST(Version1, GivesTheAnswersOfItsFormulas) {
    const World world = version_1();
    const SurfaceSample river = still_at(world, {32, 0, 34});
    EXPECT_EQ(river.level_m, 12.75);
    EXPECT_EQ(river.depth_m, 1);
    EXPECT_EQ(river.shore_m, 4);
    EXPECT_EQ(river.flow_mps.x, 1.5);
    EXPECT_EQ(river.water, 1);
    EXPECT_EQ(still_at(world, {170.5, 0, 20.5}).level_m, 10);
    EXPECT_EQ(still_at(world, {100, topmost, 32}).level_m, 15.5);
    EXPECT_EQ(still_at(world, {100, topmost, 32}).body, brook::flume);
    EXPECT_EQ(still_at(world, {100, 12, 32}).body, brook::river);
    EXPECT_FALSE(still_at(world, {32, 0, 39}).wet());
    const Xz bank{32, 42};
    GroundSample ground;
    must(sample_ground(world.snapshot(), {&bank, 1}, {&ground, 1}));
    EXPECT_EQ(ground.height_m, 13.75);
    EXPECT_EQ(ground.weight, 1);
    EXPECT_EQ(ground.bed, BedMaterial::gravel);
}

TEST(Version1, StillAnswersArePinned) {
    const std::vector<DVec3> points = scattered(4000, {0, 0}, {200, 64}, topmost);
    std::vector<SurfaceSample> samples(points.size());
    must(sample_still_water(version_1().snapshot(), points, samples));
    EXPECT_EQ(hash_of(samples), 3960361848824495261U);
}

TEST(Version1, WaveAnswersArePinned) {
    EXPECT_EQ(hash_of(surface_at(version_1(), 600, scattered(4000, {0, 0}, {200, 64}, topmost))),
              573260776409526063U);
}

TEST(Version2, HoldsTheFirstVersionsWaterAndItsRapids) {
    World world = must(World::open_file(TARN_SOURCE_DIR "/tests/world/version-2.tarn"));
    must(world.load_all());
    EXPECT_EQ(world.info().format_version, 2);
    EXPECT_EQ(world.info().falls.at(0).discharge_m3s, 13.5);
    const std::vector<DVec3> points = scattered(4000, {0, 0}, {200, 64}, topmost);
    std::vector<SurfaceSample> samples(points.size());
    must(sample_still_water(world.snapshot(), points, samples));
    EXPECT_EQ(hash_of(samples), 3960361848824495261U);

    const std::vector<DVec3> places{{32, topmost, 32}, {34, topmost, 32}, {67, topmost, 32}};
    const std::vector<SurfaceSample> wild = surface_at(world, 0.3, places);
    const std::vector<SurfaceSample> plain = surface_at(version_1(), 0.3, places);
    EXPECT_NEAR(wild[0].surface_m - plain[0].surface_m, 0.125, 0.002); // a crest, and a trough
    EXPECT_NEAR(wild[1].surface_m - plain[1].surface_m, -0.075, 0.002);
    EXPECT_GT(std::abs(wild[2].surface_m - plain[2].surface_m), 0.005); // the pool heaves
    EXPECT_EQ(hash_of(surface_at(world, 600, points)), 790636187062067444U);
}

Result<World> brook_with(std::vector<Section> sections) {
    FileIndex index = brook::index();
    index.sections = std::move(sections);
    return World::open_bytes(FileWriter().finish(std::move(index)));
}

TEST(Sections, CarryALookByNameAndAreSkippedIfUnknown) {
    std::vector<WaterType> waters = brook::index().info.waters;
    EXPECT_TRUE(look_sections(std::vector<WaterType>(2), look_parameters).empty());
    for (float value = 0.5F; const LookParameter& parameter : look_parameters) {
        waters.at(1).look.*parameter.member = value += 0.125F;
    }
    std::vector<Section> sections = look_sections(waters, look_parameters);
    std::ranges::reverse(sections);
    sections.insert(sections.begin(), {{"look.of_a_later_tarn", Bytes(8)}, {"tides", Bytes(3)}});
    const World world = must(brook_with(sections));
    EXPECT_EQ(world.info().waters.at(0).look, waters[0].look);
    EXPECT_EQ(world.info().waters.at(1).look, waters[1].look);
}

TEST(Sections, AreAsTheManualHasThemAndAreChecked) {
    const auto foam = [](std::vector<float> values) {
        const auto bytes = std::as_bytes(std::span(values));
        return brook_with({{"look.foam", {bytes.begin(), bytes.end()}}});
    };
    EXPECT_EQ(must(foam({1, 3})).info().waters.at(1).look, WaterLook{.foam = 3});
    for (const std::vector<float>& wrong :
         {std::vector{1.0F}, {1.0F, 1.0F, 1.0F}, {1.0F, -1.0F}, {1.0F, NAN}}) {
        EXPECT_THAT(error_text(foam(wrong)), HasSubstr("its index makes no sense"));
    }
}

TEST(DamagedFile, CutShortOrLengthenedIsRefused) {
    Bytes file = pond_file();
    for (auto end = file.begin(); end != file.end(); ++end) {
        EXPECT_THAT(error_text(World::open_bytes({file.begin(), end})),
                    HasSubstr(end - file.begin() < 40 ? "is not a Tarn world" : "it ends early"));
    }
    file.emplace_back();
    EXPECT_THAT(error_text(World::open_bytes(file)), HasSubstr("goes on past its index"));
}

TEST(DamagedFile, AnyFlippedByteIsAnErrorOrAnUnavailableTile) {
    const Bytes whole = pond_file();
    const Interest interest{{32, 32}, 1};
    std::size_t unavailable = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        for (const std::byte flip : {std::byte{0xFF}, std::byte{1} << at % 8}) {
            Bytes file = whole;
            file[at] ^= flip;
            if (auto world = World::open_bytes(file)) {
                ASSERT_EQ(must(world->stream({.interests = {&interest, 1}})).unavailable, 1) << "byte " << at;
                EXPECT_THAT(error_text(world->verify()), HasSubstr("checksum"));
                const SurfaceSample sample = still_at(*world, {32, 0, 32});
                EXPECT_EQ(sample.status, SampleStatus::wet_from_overview);
                EXPECT_EQ(sample.level_m, 3);
                ++unavailable;
            }
        }
    }
    EXPECT_GT(unavailable, 0);
}

TEST(DamagedFile, ANewerVersionIsNamed) {
    Bytes file = pond_file();
    file[8] = std::byte{3};
    EXPECT_THAT(error_text(World::open_bytes(file)),
                HasSubstr("format version 3, and this Tarn reads up to version 2"));
}

TEST(DamagedFile, ASmallFileCannotAskForMuchMemory) {
    FileWriter file;
    FileIndex index = brook::index();
    const Extent overview = file.append(pack_tile(*std::make_unique<Tile>()));
    const Extent mesh = file.append(pack_mesh(std::vector<Triangle>(100'000)));
    for (int column = 0; column < 2000; ++column) { // 7 GB
        index.sectors.push_back({{column, 0}, overview, mesh});
    }
    EXPECT_THAT(error_text(World::open_bytes(std::move(file).finish(index))),
                HasSubstr("more than a file of its size"));
}

TEST(DamagedFile, NonsenseBehindGoodChecksumsDoesNoHarm) {
    constexpr int rounds = 400;
    int opened_count = 0;
    for (int round = 0; round < rounds; ++round) {
        std::vector<std::uint8_t> input(4 * (1 + round % 3));
        for (std::int64_t at = 0; std::uint8_t& byte : input) {
            byte = static_cast<std::uint8_t>(256 * hash_unit(round, at++));
        }
        opened_count += fuzz_world(input) ? 1 : 0;
    }
    EXPECT_GT(opened_count, rounds / 10);
    EXPECT_LT(opened_count, rounds - rounds / 10);
}

TEST(Overview, KeepsEveryTexelWithinItsStatedSteps) {
    const auto tile = tile_of(
        [](glm::dvec2 place) {
            const auto any = [&](int seed, double low, double high) {
                return static_cast<float>(
                    glm::mix(low, high, hash_unit(seed, std::lround(place.x), std::lround(place.y))));
            };
            const float level_m = place.x < 256 ? any(1, -400, 400) : 4000.25F;
            return Texel{level_m,
                         level_m - any(2, -30, 30),
                         any(3, -1000, 1000),
                         any(4, 0.01, 1e6),
                         any(5, -9, 9),
                         any(6, -9, 9),
                         static_cast<std::uint16_t>(any(7, 0, 65'535)),
                         3,
                         static_cast<std::uint16_t>(any(8, 0, 2048)),
                         static_cast<std::uint8_t>(any(9, 0, 255))};
        },
        {}, sector_tiles);
    const Overview overview(*tile);
    for (int square = 0; square < sector_squares; ++square) {
        for (int at = 0; at < block_side * block_side; ++at) {
            const Texel kept = overview.at(square, at % block_side, at / block_side);
            const Texel& given = tile->at(square % 8 * block_cells + at % block_side,
                                          square / 8 * block_cells + at / block_side);
            ASSERT_EQ(kept.level_m, given.level_m);
            ASSERT_NEAR(kept.bed_m, given.bed_m, 0.5 / 128 + 5e-4); // and a float's step at 4,000 m
            ASSERT_NEAR(kept.shore_m, given.shore_m, 0.501 / 16);
            ASSERT_NEAR(kept.fetch_m / given.fetch_m, 1, 1e-3);
            ASSERT_NEAR(kept.flow_z_mps, given.flow_z_mps, 0.501 / 256);
            ASSERT_EQ(std::tie(kept.body, kept.water, kept.river_water, kept.river_share),
                      std::tie(given.body, given.water, given.river_water, given.river_share));
        }
    }
}

} // namespace
} // namespace tarn::test
