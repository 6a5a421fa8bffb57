// Rivers that meet each other, lakes and the sea, and lines that need repair.
#include "bake/baked.hpp"
#include "core/noise.hpp"
#include "world/state.hpp"

#include <gmock/gmock.h>

namespace tarn::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Falls 1 in 200 to the east, and 1 in 50 towards z = 100.
Scene valley() {
    return scene_on({320, 200},
                    [](double x, double z) { return 100 - 0.005 * x + 0.02 * std::abs(z - 100); });
}

River main_river() {
    return {.name = "main", .points = {{10, 100}, {310, 100}}, .width_m = {12}, .discharge_m3s = 8};
}

void expect_downhill(const Baked& world, const std::vector<Xz>& line) {
    const Profile found = world.profile(line);
    EXPECT_EQ(found.dry_m, 0) << found.dry_at.x << ", " << found.dry_at.y;
    EXPECT_EQ(found.backward_m, 0);
    EXPECT_LE(found.most_rise_m, 1e-3) << found.rises_at.x << ", " << found.rises_at.y;
}

void expect_seamless(const Baked& world, const std::vector<Xz>& line) {
    expect_downhill(world, line);
    const Profile found = world.profile(line);
    EXPECT_LT(found.most_level_step_m, 0.01);
    EXPECT_LT(found.most_flow_step_mps, 0.1);
}

/// The mesh is what is drawn, and reaches past the shore.
void expect_mesh_buried_on_land(const Baked& world) {
    const Snapshot snapshot = world.snapshot();
    for (const Sector& sector : snapshot.state().resident->sectors) {
        for (const Triangle& triangle : sector.mesh) {
            for (const MeshVertex& vertex : triangle) {
                const GroundSample ground = world.ground({vertex.column, vertex.row});
                ASSERT_TRUE(ground.shore_m > 0 || ground.height_m > vertex.level_m - 0.02)
                    << vertex.column << ", " << vertex.row;
            }
        }
    }
}

const BakeNote& note_with(const Baked& world, std::string_view words) {
    const auto found = std::ranges::find_if(
        world.notes(), [&](const BakeNote& note) { return note.message.find(words) != std::string::npos; });
    if (found == world.notes().end()) {
        throw std::runtime_error("no such note among:\n" + world.report());
    }
    return *found;
}

TEST(River, CarriesItsDischargeAndNeedsNoRepair) {
    Scene scene = valley();
    scene.rivers = {main_river()};
    scene.rivers[0].width_m = {8, 20};
    const Baked world(scene);
    EXPECT_EQ(world.report(false), "");
    expect_seamless(world, scene.rivers[0].points);
    for (double x = 20; x < 300; x += 7.3) {
        EXPECT_NEAR(world.discharge({x, 85}, {x, 115}), 8, 0.4) << x;
        EXPECT_NEAR(world.at({x, 100}).shore_m, 4 + 6 * (x - 10) / 300, 0.05) << x;
    }
}

TEST(Join, ASlowReachMeetsAFastOne) {
    // A parabolic section 12 m wide and 1 m deep has 8 m².
    for (const bool end_to_end : {true, false}) {
        Scene scene = valley();
        const std::vector<Xz> slow = end_to_end ? std::vector<Xz>{{10, 100}, {160, 100}}
                                                : std::vector<Xz>{{60, 20}, {120, 60}, {160, 100}};
        scene.rivers = {{"slow", slow, {12}, {1}, 8},
                        {"fast", {{end_to_end ? 160.0 : 10.0, 100}, {310, 100}}, {12}, {1}, 24}};
        const Baked world(scene);
        EXPECT_GT(world.at({250, 100}).flow_mps.x, 3);
        EXPECT_LT(glm::length(flow_of(world.at(to_glm(slow[0]) + glm::dvec2(3, 0)))), 1.4);
        expect_seamless(world, slow);
        expect_seamless(world, {{140, 100}, {200, 100}});
        expect_seamless(world, {{140, 97}, {200, 97}});
    }
}

TEST(Join, TributariesAddTheirDischarge) {
    Scene scene = valley();
    scene.rivers = {main_river(),
                    {"north", {{60, 20}, {90, 60}, {110, 100}}, {6}, {0.6}, 2},
                    {"south", {{200, 190}, {200, 100}}, {6}, {0.6}, 3}};
    const Baked world(scene);
    EXPECT_NEAR(world.discharge({50, 85}, {50, 115}), 8, 0.4);
    EXPECT_NEAR(world.discharge({160, 85}, {160, 115}), 10, 0.5);
    EXPECT_NEAR(world.discharge({270, 85}, {270, 115}), 13, 0.65);
    for (const River& river : scene.rivers) {
        expect_downhill(world, river.points);
        EXPECT_LT(world.profile(river.points).most_level_step_m, 0.01);
    }
}

/// Maps cut a river into pieces at or near each confluence.
TEST(Join, NoWaterIsLostWhereverTheLinesAreCut) {
    for (const double link_m : {0.0, 4.0, 11.0, 20.0}) {
        for (const double brook_x : {143.0, 147.0, 151.0, 160.0, 166.0, 174.0}) {
            Scene scene = valley();
            scene.rivers = {{"upper", {{120, 100}, {160, 100}}, {12}, {0.8}, 6},
                            {"lower", {{160 + link_m, 100}, {230, 100}}, {12}},
                            {"brook", {{brook_x, 70}, {brook_x, 100}}, {10}, {0.8}, 3}};
            if (link_m > 0) {
                River link = scene.rivers[1];
                link.name = "link";
                link.points = {{160, 100}, {160 + link_m, 100}};
                scene.rivers.push_back(link);
            }
            EXPECT_NEAR(Baked(scene).discharge({215, 85}, {215, 115}), 9, 0.45) << link_m << ", " << brook_x;
        }
    }
}

TEST(Join, ARiverOfNoStatedSizeGrowsWithItsTributaries) {
    Scene scene = valley();
    scene.rivers = {{"main", {{10, 100}, {310, 100}}}, {"brook", {{150, 10}, {160, 100}}, {12}, {1}, 15}};
    const Baked world(scene);
    EXPECT_NEAR(world.at({80, 100}).shore_m, 4, 0.01);
    EXPECT_NEAR(world.at({260, 100}).shore_m, 8, 0.01); // four times the discharge
    EXPECT_NEAR(world.discharge({260, 85}, {260, 115}), 20, 1);
    expect_downhill(world, scene.rivers[0].points);
}

TEST(Join, AForkSharesTheDischargeAndGivesItBack) {
    Scene scene = valley();
    scene.rivers = {main_river(), {"arm", {{60, 100}, {110, 135}, {190, 135}, {240, 100}}, {6}, {0.8}}};
    const Baked world(scene);
    // At one slope and depth, a channel carries in proportion to its width.
    EXPECT_NEAR(world.discharge({150, 88}, {150, 112}), 8.0 * 2 / 3, 0.3);
    EXPECT_NEAR(world.discharge({150, 125}, {150, 155}), 8.0 / 3, 0.2);
    EXPECT_NEAR(world.discharge({290, 85}, {290, 115}), 8, 0.4);
    expect_downhill(world, scene.rivers[1].points);
    EXPECT_FALSE(world.at({150, 120}).wet());
}

TEST(Join, ALakePassesOnWhatFlowsIntoIt) {
    Scene scene = valley();
    scene.lakes = {lake_in("lake", {120, 60}, {200, 140}, 99)};
    scene.rivers = {{"inlet", {{10, 100}, {125, 100}}, {10}, {0.8}, 6},
                    {"outlet", {{195, 100}, {310, 100}}, {10}, {0.8}}};
    const Baked world(scene);
    expect_seamless(world, {{10, 100}, {310, 100}});
    EXPECT_NEAR(world.at({119, 100}).level_m, 99, 1e-3);
    EXPECT_NEAR(world.at({201, 100}).level_m, 99, 1e-3);
    EXPECT_NEAR(world.discharge({270, 85}, {270, 115}), 6, 0.3);
    EXPECT_NEAR(world.discharge({160, 55}, {160, 145}), 6, 0.3);
}

TEST(Join, SolvedAndGuidedRiversMeetAtOneLevel) {
    for (const unsigned solved : {0b0010U, 0b0110U, 0b1111U}) {
        Scene scene = valley();
        scene.lakes = {lake_in("lake", {5, 70}, {40, 130}, 99.6)};
        scene.rivers = {{"upper", {{35, 100}, {130, 100}}, {12}, {0.8}, 6},
                        {"middle", {{130, 100}, {220, 100}}, {12}, {0.8}, 6},
                        {"lower", {{220, 100}, {310, 100}}, {12}, {0.8}, 7},
                        {"brook", {{170, 20}, {175, 100}}, {6}, {0.6}, 1}};
        for (unsigned number = 0; number < 4; ++number) {
            scene.rivers[number].flow =
                (solved >> number & 1U) != 0 ? FlowModel::hydraulic : FlowModel::guided;
        }
        const Baked world(scene);
        for (const std::vector<Xz>& line : {std::vector<Xz>{{20, 100}, {300, 100}}, scene.rivers[3].points}) {
            const Profile found = world.profile(line);
            EXPECT_EQ(found.dry_m, 0) << solved;
            EXPECT_LT(found.most_level_step_m, 0.01) << solved;
            EXPECT_LT(found.most_rise_m, 0.05)
                << solved << " at " << found.rises_at.x; // speed turns back into height
        }
        EXPECT_NEAR(world.discharge({270, 85}, {270, 115}), 7, 0.35) << solved;
    }
}

TEST(Join, AMouthMeetsTheSea) {
    Scene scene = valley();
    scene.ocean = {.level_m = 98.8};
    scene.rivers = {main_river()};
    scene.rivers[0].points.back().x = 260;
    const Baked world(scene);
    expect_seamless(world, {{10, 100}, {319, 100}});
    EXPECT_NEAR(world.at({240, 100}).level_m, 98.8, 1e-3);
    EXPECT_EQ(world.info().bodies[world.at({300, 100}).body].kind, BodyKind::ocean);
}

TEST(Join, AMuddyRiverFadesIntoAClearLakeOverItsBlendDistance) {
    Scene scene = valley();
    scene.lakes = {lake_in("lake", {120, 40}, {280, 160}, 99)};
    scene.rivers = {{"muddy", {{10, 100}, {125, 100}}, {10}}};
    scene.rivers[0].blend_m = 40;
    const Baked world(scene);
    const auto share = [&](double x, double z) {
        return sample_field(world.snapshot().state(), {x, z}).river_share;
    };
    EXPECT_EQ(share(119, 100), 1);
    EXPECT_NEAR(share(140, 100), 0.5, 0.1);
    EXPECT_EQ(share(163, 100), 0);
    for (double x = 100; x < 180; x += 0.5) { // steps of half a metre: a pixel from 400 m up
        for (double z = 60; z < 140; z += 0.5) {
            if (world.at({x, z}).shore_m > 0.5) {
                ASSERT_LT(std::abs(share(x + 0.5, z) - share(x, z)), 0.1) << x << ", " << z;
                ASSERT_LT(std::abs(share(x, z + 0.5) - share(x, z)), 0.1) << x << ", " << z;
            }
        }
    }
    const Texel texel = sample_field(world.snapshot().state(), {140, 100}).texel;
    EXPECT_EQ(world.info().waters[texel.water].name, "alpine");
    EXPECT_EQ(world.info().waters[texel.river_water].name, "river");
}

TEST(Banks, MeetTheGroundOnAHillsideOrAreReported) {
    for (const double depth_m : {0.4, 0.8, 3.0}) {
        Scene scene = scene_on({200, 120}, [](double x, double z) { return 100 - 0.01 * x - 0.3 * z; });
        scene.rivers = {{"leat", {{10, 50}, {100, 53.3}, {190, 60}}, {7}, {depth_m}, 2}};
        const Baked carved(scene);
        const std::vector<glm::dvec2> line = spline_through(scene.rivers[0].points, Ends::open, 0.7).points;
        double worst_m = 0;
        for (const glm::dvec2 place : line) {
            worst_m =
                std::max({worst_m, carved.edge_gap_m(place, {0, 1}), carved.edge_gap_m(place, {0, -1})});
        }
        EXPECT_LT(worst_m, 0.02) << depth_m;
        expect_mesh_buried_on_land(carved);

        scene.rivers[0].carve = false;
        const Baked hanging(scene);
        EXPECT_GT(hanging.edge_gap_m({100, 56}, {0, 1}), 0.02);
        EXPECT_NEAR(note_with(hanging, "has an edge up to").place.z, 55, 6);
    }
}

TEST(Banks, HoldALakeOnASlope) {
    Scene scene = scene_on({160, 160}, [](double x, double) { return 100 - 0.08 * x; });
    scene.lakes = {{.name = "pond", .shore = rectangle({50, 50}, {110, 110})}};
    const Baked world(scene);
    EXPECT_NEAR(world.at({80, 80}).level_m, 100 - 0.08 * 80, 0.05);
    for (double angle = 0; angle < 2 * pi; angle += 0.02) {
        ASSERT_LT(world.edge_gap_m({80, 80}, {std::cos(angle), std::sin(angle)}), 0.02) << angle;
    }
    expect_mesh_buried_on_land(world);
}

TEST(Banks, APitBesideALakeStaysDry) {
    const glm::dvec2 pit(125, 80);
    Scene scene = scene_on({160, 160},
                           [&](double x, double z) { return glm::distance({x, z}, pit) < 10 ? 90 : 100.5; });
    scene.lakes = {lake_in("lake", {30, 30}, {110, 130}, 100)};
    const Baked world(scene);
    for (double x = 110.1; x < 160; x += 0.5) {
        ASSERT_FALSE(world.at({x, 80}).wet()) << x;
    }
    EXPECT_LT(world.ground(pit + glm::dvec2(8, 0)).height_m, 91);
    expect_mesh_buried_on_land(world);
}

TEST(Repair, ABumpAtTheMouthIsCutOrReported) {
    Scene scene = scene_on({240, 120}, [](double x, double z) {
        const double bump_m = 0.5 * std::exp(-(x - 140) * (x - 140) / 50);
        return 100 + 0.001 * (150 - x) + 0.1 * std::abs(z - 60) + bump_m;
    });
    scene.lakes = {lake_in("lake", {155, 20}, {230, 100}, 100.2)};
    scene.rivers = {{"stream", {{10, 60}, {160, 60}}, {4}, {0.3}, 0.3}};
    expect_downhill(Baked(scene), {{10, 60}, {200, 60}});

    // Where the bed may not be cut, the water stands behind the bump.
    scene.rivers[0].carve = false;
    const Baked real_bed(scene);
    expect_downhill(real_bed, {{10, 60}, {200, 60}});
    EXPECT_GT(real_bed.at({100, 60}).level_m, 100.5);

    // A river this wide has the lake's level by then.
    scene.rivers[0].width_m = {30};
    const Baked wide(scene);
    EXPECT_FALSE(wide.at({140, 60}).wet());
    EXPECT_NEAR(note_with(wide, "dry centre line").place.x, 140, 4);
}

TEST(Repair, ATributaryOverRisingGroundIsCutThroughIt) {
    Scene scene = scene_on({320, 200}, [](double x, double z) {
        return 100 - 0.005 * x + 0.02 * std::abs(z - 100) + 4 * std::exp(-(z - 50) * (z - 50) / 200);
    });
    scene.rivers = {main_river(), {"brook", {{150, 10}, {160, 100}}, {5}, {0.5}, 1}};
    const Baked world(scene);
    expect_downhill(world, scene.rivers[1].points);
    const BakeNote& note = note_with(world, "cut through");
    EXPECT_EQ(note.body, "brook");
    EXPECT_NEAR(note.place.z, 50, 3);
}

TEST(Repair, ALineDrawnBackwardsIsTurnedRound) {
    Scene scene = valley();
    scene.rivers = {main_river()};
    std::ranges::reverse(scene.rivers[0].points);
    scene.rivers[0].width_m = {20, 8};
    const Baked world(scene);
    expect_seamless(world, main_river().points);
    EXPECT_NEAR(note_with(world, "drawn backwards").place.x, 10, 0.01);
    EXPECT_NEAR(world.at({300, 100}).shore_m, 9.8, 0.1);
}

TEST(Repair, TheOnlyWayOutOfARiverKeepsItsDirection) {
    Scene scene = scene_on({320, 100}, [](double x, double) { return 100 + 0.04 * std::abs(x - 160); });
    scene.rivers = {{"upper", {{10, 50}, {160, 50}}}, {"lower", {{160, 50}, {310, 50}}}};
    const Baked world(scene);
    EXPECT_THAT(world.report(), HasSubstr("lower: climbs over ground up to"));
    expect_downhill(world, {{10, 50}, {310, 50}});
}

TEST(Repair, ALineThatStopsShortIsExtendedAndOneThatOvershootsIsCut) {
    Scene scene = valley();
    scene.rivers = {main_river(),
                    {"short", {{80, 5}, {80, 60}}, {5}, {0.5}, 1},
                    {"long", {{200, 190}, {200, 85}}, {5}, {0.5}, 2}};
    const Baked world(scene);
    expect_downhill(world, {{80, 5}, {80, 96}});
    EXPECT_THAT(world.report(), HasSubstr("short: stops 40 m short of \"main\"; extended"));
    EXPECT_NEAR(note_with(world, "past the river").place.z, 85, 0.01);
    EXPECT_FALSE(world.at({200, 88}).wet());
    EXPECT_NEAR(world.discharge({270, 85}, {270, 115}), 11, 0.55);
}

TEST(Repair, ALineThatCrossesItselfHasOneLevelThere) {
    Scene scene = scene_on({320, 200}, [](double x, double z) { return 100 - 0.02 * x - 0.05 * z; });
    scene.rivers = {
        {"loop", {{20, 100}, {150, 100}, {200, 70}, {160, 40}, {130, 80}, {150, 150}, {300, 180}}}};
    const Baked world(scene);
    EXPECT_NEAR(note_with(world, "runs back into itself").place.x, 130, 12);
    const Profile found = world.profile(scene.rivers[0].points);
    EXPECT_EQ(found.dry_m, 0);
    EXPECT_LE(found.most_rise_m, 1e-3);
}

TEST(Repair, NoLineIsExtendedOverARidge) {
    Scene scene = scene_on({320, 200}, [](double x, double z) {
        return 100 - 0.005 * x + 0.02 * std::abs(z - 100) + 12 * std::exp(-(z - 78) * (z - 78) / 50);
    });
    scene.rivers = {main_river(), {"apart", {{80, 5}, {80, 55}}, {5}, {0.5}, 1}};
    const Baked world(scene);
    EXPECT_THAT(world.report(), Not(HasSubstr("extended")));
    EXPECT_FALSE(world.at({80, 78}).wet());
}

TEST(Repair, ALakeAboveTheOneThatFeedsItIsLoweredOrRefused) {
    Scene scene = scene_on({400, 120}, [](double x, double) { return 100 - 0.01 * x; });
    scene.lakes = {lake_in("upper", {20, 30}, {80, 90}, 98.5), lake_in("middle", {130, 30}, {170, 90}),
                   lake_in("lower", {300, 30}, {380, 90}, 96)};
    scene.lakes[0].level_m = 98;
    scene.rivers = {{"link", {{70, 60}, {310, 60}}}};
    const Baked world(scene);
    EXPECT_THAT(world.report(), HasSubstr("middle: lay 0.5"));
    expect_downhill(world, scene.rivers[0].points);

    scene.lakes[1].level_m = 98.5;
    EXPECT_THAT(error_text(bake(scene)), HasSubstr("run uphill into \"middle\" at 98.50 m"));
}

/// Lines that wander over rough hills with no regard for them, or for each other.
TEST(Repair, NoScribbleRunsUphill) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Scene scene = scene_on(
            {256, 256},
            [&](double x, double z) {
                return 12 * value_noise(seed, glm::dvec2(x, z) / 70.0) +
                       value_noise(9, glm::dvec2(x, z) / 9.0);
            },
            4);
        scene.lakes = {{.name = "lake", .shore = rectangle({150, 150}, {210, 200})}};
        for (int number = 0; number < 3; ++number) {
            River& river =
                scene.rivers.emplace_back(River{.name = std::to_string(number), .discharge_m3s = 1});
            const auto chance = [&](int which) { return hash_unit(seed, number, which); };
            river.width_m = {3 + 9 * chance(0)};
            glm::dvec2 place = 78.0 + 100.0 * glm::dvec2(chance(1), chance(2));
            double bearing = 2 * pi * chance(3);
            for (int point = 0; point < 4; ++point) {
                river.points.push_back(to_api(place));
                bearing += 1.6 * (chance(4 + point) - 0.5);
                place += 25.0 * glm::dvec2(std::cos(bearing), std::sin(bearing));
            }
        }
        const Baked world(scene);
        for (River& river : scene.rivers) {
            if (world.report().find(river.name + ": was drawn backwards") != std::string::npos) {
                std::ranges::reverse(river.points);
            }
            const Profile found = world.profile(river.points, 0.25);
            EXPECT_LE(found.most_rise_m, 1e-3) << "seed " << seed << ", " << river.name << ": "
                                               << found.rises_at.x << ", " << found.rises_at.y;
        }
    }
}

} // namespace
} // namespace tarn::test
