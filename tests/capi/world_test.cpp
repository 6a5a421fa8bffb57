// tarn.h over the brook, whose answers are known from its formulas.
#include "support/support.hpp"
#include "world/worlds.hpp"

#include <tarn/tarn.h>

#include <cstring>

namespace {
thread_local long allocations_left = -1; // below 0 for no limit
}

// Not inlined, or the compiler takes malloc and free for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size) {
    void* memory = allocations_left == 0 ? nullptr : std::malloc(std::max<std::size_t>(size, 1));
    allocations_left -= allocations_left > 0 ? 1 : 0;
    return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace tarn::test {
namespace {

/// Takes the jobs last first, and counts them. As from C, no exception can pass through it.
TarnTasks counting(std::size_t& jobs) {
    return {sizeof(TarnTasks),
            [](void* user, std::size_t count, void (*job)(void*, std::size_t), void* context) noexcept {
                for (; count > 0; ++*static_cast<std::size_t*>(user)) {
                    job(context, --count);
                }
            },
            &jobs};
}

class CWorld : public testing::Test {
protected:
    void SetUp() override {
        ok(tarn_world_open_bytes(file.data(), file.size(), nullptr, &world, &error));
        ok(tarn_world_load_all(world, nullptr, &error));
        ok(tarn_snapshot_create(world, &snapshot, &error));
    }
    void TearDown() override {
        tarn_world_destroy(world);
        tarn_snapshot_destroy(snapshot);
    }

    void ok(TarnStatus status) const {
        if (status != TARN_OK) {
            throw std::runtime_error(error.message);
        }
    }

    void refused(TarnStatus status, std::string_view text, TarnStatus expected = TARN_ERROR_ARGUMENT) const {
        EXPECT_TRUE(status == expected && error.status == expected) << status << " for " << text;
        EXPECT_NE(std::string_view(error.message).find(text), std::string::npos) << error.message;
    }

    TarnSurfaceSample still_at(TarnDVec3 point) {
        TarnSurfaceSample water{};
        ok(tarn_snapshot_refresh(snapshot, world, &error));
        ok(tarn_sample_still_water(snapshot, &point, 1, &water, &error));
        return water;
    }

    Bytes file = brook::file();
    TarnError error{};
    TarnWorld* world = nullptr;
    TarnSnapshot* snapshot = nullptr;
};

TEST_F(CWorld, DescribesTheFile) {
    TarnWorldInfo info{sizeof info};
    ok(tarn_world_info(world, &info, &error));
    EXPECT_TRUE(info.terrain_size_m.x == 256 && info.terrain_size_m.z == 128 && info.northing == 4'000'000);
    EXPECT_TRUE(info.body_count == 3 && info.water_count == 2 && info.wind_from_deg == 250);
    EXPECT_EQ(info.tile_bytes, info.tile_count * sizeof(Tile));
    EXPECT_TRUE(info.fall_count == 1 && info.falls[0].drop_m == 2 && info.falls[0].lip.y == 12.5);
    EXPECT_FLOAT_EQ(info.fall_discharges_m3s[0], 12 * 1.5F * 1.5F * 1.5F / 9.81F); // critical flow
    EXPECT_TRUE(info.prop_count == 1 && info.props[0].kind == TARN_PROP_MODEL && info.props[0].variant == 7);

    TarnBody body{sizeof body};
    ok(tarn_world_body(world, brook::river, &body, &error));
    EXPECT_STREQ(body.name, "river");
    EXPECT_TRUE(body.kind == TARN_BODY_RIVER && body.water == 1 && body.area_m2 == 1512);
    refused(tarn_world_body(world, 3, &body, &error), "index: is 3, and there are 3 bodies");

    TarnModel model{sizeof model};
    ok(tarn_world_model(world, 0, &model, &error));
    EXPECT_TRUE(model.vertex_count == 3 && model.vertices[2].uv.x == 0.5F);
    EXPECT_TRUE(model.texture_width == 2 && model.texture_height == 1 && model.texture[7] == 8);
}

TEST_F(CWorld, AnswersEachQueryWithoutAllocating) {
    const TarnDVec3 points[]{{30, 0, 32}, {30, 0, 100}, {100.5, INFINITY, 32}};
    const TarnRay ray{{160, 30, 32}, {0, -2, 0}, 100};
    const TarnXz bank{30, 40};
    const TarnGroundPatch patch{bank, 1, 1, 2};
    TarnSurfaceSample water[3];
    TarnMotionSample motion[3];
    TarnWaveSite sites[3];
    TarnWaveConstants constants;
    TarnRayHit hit;
    TarnGroundSample ground;
    float heights[2];
    float weights[2];
    TarnPatchReport report{sizeof report};
    bool by_shore = false;
    allocations_left = 0;
    const TarnStatus statuses[]{
        tarn_snapshot_refresh(snapshot, world, &error),
        tarn_sample_surface(snapshot, 5, points, 3, water, &error),
        tarn_sample_motion(snapshot, 5, points, 3, motion, &error),
        tarn_sample_wave_sites(snapshot, 5, points, 3, sites, &error),
        tarn_wave_constants(snapshot, 5, bank, &constants, &error),
        tarn_cast_rays(snapshot, 5, &ray, 1, &hit, &error),
        tarn_sample_ground(snapshot, &bank, 1, &ground, &error),
        tarn_sample_ground_patch(snapshot, &patch, heights, weights, 2, &report, &error),
        tarn_near_shore(snapshot, bank, bank, &by_shore, &error)};
    allocations_left = -1;
    std::ranges::for_each(statuses, [&](TarnStatus status) { ok(status); });

    EXPECT_TRUE(water[0].status == TARN_WET && water[1].status == TARN_DRY && water[2].body == brook::flume);
    EXPECT_NEAR(water[0].level_m, brook::river_level_m(30), 1e-3);
    EXPECT_NE(water[0].surface_m, water[0].level_m);
    EXPECT_EQ(motion[2].surface.surface_m, water[2].surface_m);
    EXPECT_NEAR(motion[0].velocity_mps.x, brook::speed_mps, 0.1);
    EXPECT_TRUE(sites[0].flow_mps.x == brook::speed_mps && sites[1].depth_m == 0);
    EXPECT_NEAR(sites[0].slope.x, -brook::grade, 1e-3);
    EXPECT_TRUE(hit.hit && hit.water.body == brook::lake);
    EXPECT_NEAR(hit.distance_m, 30 - brook::lake_level_m, 0.1);
    EXPECT_NEAR(ground.height_m, brook::river_level_m(30) + 0.5, 1e-3);
    EXPECT_NEAR(heights[1], brook::river_level_m(30) + 0.75, 1e-3);
    EXPECT_TRUE(ground.bed == TARN_BED_GRAVEL && weights[1] == 1 && report.carved && report.complete &&
                by_shore);

    TarnGroundPatch squares[2]{};
    std::size_t count = 0;
    ok(tarn_carved_patches(snapshot, {1, 1}, {100, 60}, squares, 1, &count, &error));
    EXPECT_TRUE(count == 2 && squares[0].columns == 65 && squares[1].columns == 0);
}

TEST_F(CWorld, ChangesTheWater) {
    const TarnXz corners[]{{10, 90}, {20, 90}, {20, 100}, {10, 100}};
    TarnPoolDesc desc;
    tarn_init_pool_desc(&desc, sizeof desc);
    desc.outline = corners;
    desc.corner_count = 4;
    desc.level_m = 21;
    std::uint32_t pool = 0;
    ok(tarn_world_add_pool(world, &desc, &pool, &error));
    EXPECT_TRUE(still_at({15, 21, 95}).pool == pool && still_at({15, 21, 95}).depth_m == 1);
    desc.flow_mps = {0, 2};
    ok(tarn_world_change_pool(world, pool, &desc, &error));
    ok(tarn_world_move_pool(world, pool, {100, 1, 0}, &error));
    EXPECT_TRUE(still_at({115, 22, 95}).level_m == 22 && still_at({115, 22, 95}).flow_mps.z == 2);
    ok(tarn_world_remove_pool(world, pool, &error));
    refused(tarn_world_remove_pool(world, pool, &error), "names no pool");
    EXPECT_STREQ(error.field, "pool");

    TarnWaterType type{sizeof type};
    refused(tarn_find_water_type("alpin", &type, &error), "did you mean \"alpine\"");
    ok(tarn_find_water_type("alpine", &type, &error));
    type.look.foam = 3;
    ok(tarn_world_change_water(world, 1, &type, 0, &error));
    ok(tarn_world_add_water(world, &type, &desc.water, &error));
    EXPECT_EQ(desc.water, 2);
    ok(tarn_world_change_level(world, brook::lake, 11, 10, &error));
    ok(tarn_world_change_wind_sea(world, 5, {0.4, 3, 45}, 10, &error));
    ok(tarn_world_change_swell(world, 1, {1, 9, 45}, 10, &error));
    EXPECT_NE(tarn_world_change_swell(world, 2, {1, 9, 45}, 10, &error), TARN_OK);
    ok(tarn_world_change_wind(world, 3, 90, 10, &error));
    ok(tarn_world_advance(world, 5, &error));
    EXPECT_NEAR(still_at({160, 0, 32}).level_m, 10.5, 1e-6);
    tarn_init_water_type(&type, sizeof type);
    ok(tarn_snapshot_water(snapshot, 1, &type, &error));
    EXPECT_TRUE(type.look.foam == 3 &&
                type.absorption_per_m.z == find_water_type("alpine")->absorption_per_m.z);
}

TEST_F(CWorld, ReachesEveryParameterOfALookByName) {
    const auto look = [&](std::size_t water, const char* name) {
        float value = -1;
        ok(tarn_snapshot_refresh(snapshot, world, &error));
        ok(tarn_snapshot_look(snapshot, water, name, &value, &error));
        return value;
    };
    // All at once, so that each change has to keep the goals of those before it.
    for (std::size_t index = 0; const LookParameter& parameter : look_parameters) {
        EXPECT_STREQ(tarn_look_name(index++), parameter.name);
        ok(tarn_world_change_look(world, 1, parameter.name, parameter.highest, 10, &error));
    }
    EXPECT_EQ(tarn_look_name(std::size(look_parameters)), nullptr);
    ok(tarn_world_advance(world, 5, &error));
    EXPECT_EQ(look(1, "algae"), 0.5F);
    ok(tarn_world_advance(world, 10, &error));
    EXPECT_EQ(look(1, "algae"), 1);

    // The struct holds only the first six. Any others outlast a trip through it.
    TarnWaterType type{sizeof type};
    std::uint16_t added = 0;
    ok(tarn_snapshot_water(snapshot, 1, &type, &error));
    ok(tarn_world_change_water(world, 1, &type, 0, &error));
    ok(tarn_world_add_water(world, &type, &added, &error));
    for (const LookParameter& parameter : look_parameters) {
        EXPECT_EQ(look(1, parameter.name), parameter.highest) << parameter.name;
        EXPECT_EQ(look(added, parameter.name), parameter.highest) << parameter.name;
    }
    refused(tarn_world_change_look(world, 1, "fome", 1, 0, &error), "did you mean \"foam\"");
    refused(tarn_world_change_look(world, 1, "scale", 0, 0, &error), "is 0, which scale cannot be");
    refused(tarn_world_change_look(world, 9, "foam", 1, 0, &error), "the world has 3 waters");
}

TEST_F(CWorld, FloatsABoxAndKeepsItsInsideDry) {
    TarnSolid* box = nullptr;
    TarnFloater* floater = nullptr;
    TarnFloaterDesc desc;
    tarn_init_floater_desc(&desc, sizeof desc);
    desc.mass_kg = 100;
    const TarnVec3 open[]{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    EXPECT_EQ(tarn_solid_create(open, 3, &box, &error), TARN_ERROR_ARGUMENT);
    ok(tarn_solid_create_box({2, 1, 1}, &box, &error));
    ok(tarn_floater_create(box, &desc, &floater, &error));
    const TarnBodyMotion motion{{{160, 8, 32}, {0, 0, 0, 1}}};
    const TarnHull hull{box, motion.pose};
    ok(tarn_world_set_hulls(world, &hull, 1, &error));
    tarn_solid_destroy(box);
    ok(tarn_snapshot_refresh(snapshot, world, &error));

    TarnWaterForces forces{sizeof forces};
    ok(tarn_floater_forces(floater, snapshot, 0, 0.01, &motion, &forces, &error));
    tarn_floater_destroy(floater);
    EXPECT_NEAR(forces.force_n.y, 2 * 1000 * 9.81, 1);
    const TarnDVec3 points[]{{160, 8, 32}, {165, 8, 32}};
    TarnMotionSample water[2];
    ok(tarn_sample_motion(snapshot, 0, points, 2, water, &error));
    EXPECT_TRUE(!water[0].submerged && water[1].submerged);
}

TEST_F(CWorld, StreamsThroughTheHostsReaderAndTasks) {
    TarnWorldReader reader;
    tarn_init_world_reader(&reader, sizeof reader);
    reader.size = file.size();
    reader.user = &file;
    TarnWorld* streamed = world;
    refused(tarn_world_open(&reader, nullptr, &streamed, &error), "reader.read: is null");
    EXPECT_EQ(streamed, nullptr);
    reader.read = [](void* user, std::uint64_t offset, void* bytes, std::size_t count) {
        const Bytes& from = *static_cast<Bytes*>(user);
        return !from.empty() && std::memcpy(bytes, &from[offset], count) != nullptr;
    };
    std::size_t jobs = 0;
    const TarnTasks tasks = counting(jobs);
    tarn_world_destroy(world);
    ok(tarn_world_open(&reader, &tasks, &world, &error));
    EXPECT_EQ(still_at({30, 0, 32}).status, TARN_WET_FROM_OVERVIEW);

    TarnInterest interest{{30, 32}, 1};
    TarnStreamDesc desc;
    tarn_init_stream_desc(&desc, sizeof desc);
    desc.interests = &interest;
    desc.interest_count = 1;
    TarnStreamReport report{sizeof report};
    ok(tarn_world_stream(world, &desc, &tasks, &report, &error));
    EXPECT_TRUE(report.loaded == 1 && jobs == 2 &&
                still_at({30, 0, 32}).status == TARN_WET); // a sector and a tile
    ok(tarn_world_verify(world, &error));

    file.clear();
    interest.centre.x = 160;
    ok(tarn_world_stream(world, &desc, &tasks, &report, &error));
    TarnUnavailableTile tile{};
    std::size_t count = 0;
    ok(tarn_world_unavailable_tiles(world, &tile, 1, &count, &error));
    EXPECT_TRUE(count == 1 && report.unavailable == 1 && tile.lowest.x == 128 &&
                tile.error.status == TARN_ERROR_FILE);
    refused(tarn_world_load_around(world, &interest.centre, 1, 1, nullptr, &error),
            "the world: ", TARN_ERROR_FILE);
}

TEST_F(CWorld, KeepsToTheSizeOfAnOlderStruct) {
    TarnWorldInfo info{offsetof(TarnWorldInfo, terrain_size_m)};
    ok(tarn_world_info(world, &info, &error));
    EXPECT_TRUE(info.cell_m == 1 && info.terrain_size_m.x == 0);

    TarnStreamDesc desc{}; // a `most_loads` of 0 would be refused
    tarn_init_stream_desc(&desc, offsetof(TarnStreamDesc, most_loads));
    EXPECT_EQ(desc.most_loads, 0);
    ok(tarn_world_stream(world, &desc, nullptr, nullptr, &error));
    for (const std::size_t size : {std::size_t{0}, sizeof desc - 1, sizeof desc + 8}) {
        desc.struct_size = static_cast<std::uint32_t>(size);
        refused(tarn_world_stream(world, &desc, nullptr, nullptr, &error), "desc: has a struct_size of");
    }
}

TEST_F(CWorld, NamesWhatIsWrong) {
    const TarnDVec3 point{};
    TarnSurfaceSample water;
    TarnWorld* other = nullptr;
    refused(tarn_sample_surface(nullptr, 0, &point, 1, &water, &error), "snapshot: is null");
    refused(tarn_sample_surface(snapshot, 0, &point, 1, nullptr, &error), "out: is null");
    refused(tarn_sample_surface(snapshot, NAN, &point, 1, &water, &error), "the time is nan");
    EXPECT_EQ(tarn_sample_surface(snapshot, 0, nullptr, 0, nullptr, nullptr), TARN_OK);
    EXPECT_EQ(tarn_world_advance(nullptr, 0, nullptr), TARN_ERROR_ARGUMENT);
    refused(tarn_world_open_file("no/lac-léman.tarn", nullptr, &other, &error),
            "no/lac-léman.tarn: cannot be opened", TARN_ERROR_FILE);
    refused(tarn_world_open_bytes(file.data(), 100, nullptr, &other, &error), "ends early", TARN_ERROR_FILE);

    std::string path;
    while (path.size() < sizeof error.message) {
        path += "é";
    }
    refused(tarn_world_open_file(path.c_str(), nullptr, &other, &error), "é", TARN_ERROR_FILE);
    EXPECT_EQ(std::strlen(error.message), sizeof error.message - 2); // one more byte would split a letter
}

TEST_F(CWorld, ReportsEachFailedAllocation) {
    std::size_t jobs = 0;
    const TarnTasks tasks = counting(jobs);
    long allowed = 0;
    for (TarnStatus status = TARN_ERROR_MEMORY; status != TARN_OK; ++allowed) {
        TarnWorld* other = nullptr;
        allocations_left = allowed;
        status = tarn_world_open_bytes(file.data(), file.size(), &tasks, &other, &error);
        status = status == TARN_OK ? tarn_world_load_all(other, &tasks, &error) : status;
        tarn_world_destroy(other);
        allocations_left = -1;
        ASSERT_TRUE(status == TARN_OK || status == TARN_ERROR_MEMORY) << error.message;
    }
    EXPECT_GT(allowed, 30);
}

} // namespace
} // namespace tarn::test
