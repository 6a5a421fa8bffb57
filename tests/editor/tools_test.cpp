// The mouse's tools, without a window.
#include "editor/editing.hpp"
#include "editor/tools.hpp"

#include <algorithm>

namespace tarn::editor {
namespace {

/// A session on the map, worked with a mouse.
struct Hand {
    explicit Hand(Document document) : session(std::move(document), {}) {
        session.update(0);
        session.navigator.set_travel(Travel::map);
        session.overview();
        rest();
    }

    void rest() {
        session.update(1);
        session.baker.wait();
        session.update(0);
        tools.update(pointer);
    }

    void point_at(Xz place) {
        pointer.pixel = *session.lens().pixel_of(session.land.surface_at(place));
        tools.update(pointer);
    }

    void drag_by(glm::dvec2 pixels) {
        for (const int step : {0, 1, 2}) {
            pointer.left = step < 2;
            pointer.pixel += step == 1 ? pixels : glm::dvec2(0);
            tools.update(pointer);
        }
        rest();
    }

    void click(Xz place) {
        point_at(place);
        drag_by({0, 0});
    }

    /// The marker with this label.
    void point_at(std::string_view label) {
        for (const Marker& marker : tools.overlay().markers) {
            pointer.pixel = marker.label.starts_with(label) ? marker.pixel : pointer.pixel;
        }
        tools.update(pointer);
    }

    void choose(Tool tool) {
        tools.choose(tool);
        while (session.watershed() == nullptr) {
            std::this_thread::yield();
            session.update(0);
        }
    }

    Session session;
    Tools tools{session};
    Pointer pointer{.inside = true};
};

TEST_F(Editing, AnEndSnapsToOtherWaterAndHandlesSetSizes) {
    Hand hand(open(replaced(inline_scene, "[140, 130]", "[140, 120]")));
    const auto tributary = [&] { return hand.session.scene().rivers.back(); };
    hand.tools.choose(Tool::river);
    hand.click({200, 220});
    hand.click({205, 170});
    hand.point_at(Xz{210, 126});
    EXPECT_TRUE(hand.tools.hint().starts_with("Click: end in creek"));
    hand.drag_by({0, 0});
    EXPECT_EQ(hand.session.document.undo_label(), "Draw river");
    EXPECT_NEAR(tributary().points.back().z, 120, 0.06);
    EXPECT_NEAR(tributary().points.back().x, 210, 0.2);

    hand.click({205, 170});
    const glm::dvec2 point = hand.pointer.pixel;
    hand.point_at("width 8 m");
    hand.drag_by((hand.pointer.pixel - point) / 2.0);
    EXPECT_EQ(tributary().width_m, (std::vector{8.0, 12.0, 8.0}));
    hand.point_at("depth");
    hand.drag_by({0, 70});
    EXPECT_EQ(tributary().depth_m, (std::vector{0.8, 1.6, 0.8}));

    hand.click({310, 140});
    ASSERT_EQ(hand.session.selected, pond);
    const double level_m = hand.session.land.water_at({310, 140}).level_m;
    hand.point_at("level");
    hand.drag_by({0, -10});
    EXPECT_GT(hand.session.land.water_at({310, 140}).level_m, level_m + 0.5);
}

TEST_F(Editing, AGateIsPlacedAcrossARiverAndOpened) {
    Hand hand(open("terrain.file = 'land/valley.asc'\n[[river]]\npoints = [[0, 120], [400, 120]]\n"));
    Session& session = hand.session;
    const auto play = [&](int seconds) {
        session.view.playing = true;
        for (int frame = 0; frame < 10 * seconds; ++frame) {
            session.update(0.1);
        }
        return session.land.water_at({195, 120}).level_m;
    };
    hand.tools.choose(Tool::gate);
    hand.click({200, 100});
    hand.click({200, 140});
    ASSERT_EQ(session.selected, (Item{Kind::gate, 0}));
    ASSERT_EQ(session.scene().live_regions.size(), 1);
    EXPECT_NEAR(session.scene().gates[0].crest_m, test::valley_m(200, 100), 0.2);
    const double baked_m = play(0);
    const double dammed_m = play(30);
    EXPECT_GT(dammed_m, baked_m + 0.5);
    must(session.flood.move_gate(0, true, 1));
    EXPECT_FALSE(session.flood.is_shut(0));
    EXPECT_LT(play(30), dammed_m - 0.4);
    must(session.flood.restart());
    EXPECT_TRUE(session.flood.is_shut(0));
    EXPECT_EQ(play(30), dammed_m);

    session.view.playing = false;
    hand.tools.choose(Tool::gate);
    hand.click({240, 100});
    hand.click({240, 140});
    EXPECT_EQ(session.scene().live_regions.size(), 1) << "the region holds both";
    session.undo();
    session.undo();
    EXPECT_TRUE(session.scene().live_regions.empty());
}

TEST_F(Editing, ARiverOverARealBedHasAHandleForTheLevelAtItsEnd) {
    Hand hand(open("terrain.file = 'land/valley.asc'\n[[river]]\npoints = [[100, 120], [280, 120]]\n"
                   "width_m = 80\n"));
    const auto has_handle = [&] {
        return std::ranges::any_of(hand.tools.overlay().markers,
                                   [](const Marker& marker) { return marker.label.starts_with("level"); });
    };
    hand.click({190, 120});
    ASSERT_EQ(hand.session.selected, creek);
    EXPECT_FALSE(has_handle()); // the level of a carved, guided river has no key
    ASSERT_TRUE(hand.session.apply("", set_key("river[0].carve", "false")));
    hand.rest();
    ASSERT_TRUE(has_handle());

    const double before_m = hand.session.land.water_at({279, 120}).level_m;
    hand.point_at("level");
    hand.drag_by({0, -6});
    const double stated_m = hand.session.scene().rivers[0].outflow_level_m.value_or(0);
    EXPECT_GT(stated_m, before_m + 0.3);
    EXPECT_NEAR(hand.session.land.water_at({279, 120}).level_m, stated_m, 0.05);
    EXPECT_EQ(hand.session.document.undo_label(), "Change level");
}

TEST_F(Editing, AHollowFillsToItsOutletAndASpringRunsDownIntoIt) {
    // A cone that is level with its rim, at 97 m, 40 m from its middle.
    scratch.write("land/valley.asc", test::grid_of([](double x, double z) {
                      const double plain_m =
                          std::max(100 - 0.012 * x, 97.0) + (x < 250 ? 0.05 * std::abs(z - 122) : 0);
                      const double cone_m = 93 + 0.1 * std::hypot(x - 310, z - 122);
                      return x < 250 ? plain_m : std::min(plain_m, cone_m);
                  }));
    Hand hand(open("[terrain]\nfile = 'land/valley.asc'\n"));
    hand.choose(Tool::fill);
    hand.click({100, 60});
    EXPECT_TRUE(hand.session.scene().lakes.empty());
    hand.click({320, 130});
    ASSERT_EQ(hand.session.scene().lakes.size(), 1U);
    EXPECT_NEAR(*hand.session.scene().lakes[0].level_m, 97, 0.01);
    EXPECT_NEAR(hand.session.land.world->info().bodies[0].area_m2 / (pi * 40 * 40), 1, 0.05);

    hand.choose(Tool::spring);
    hand.click({30, 90});
    ASSERT_EQ(hand.session.scene().rivers.size(), 1U);
    EXPECT_TRUE(hand.session.land.water_at({150, 122}).wet()); // on the valley's floor
    EXPECT_GT(hand.session.land.water_at({150, 122}).flow_mps.x, 0.5);
    EXPECT_NEAR(glm::distance(to_glm(hand.session.scene().rivers[0].points.back()), {310, 122}), 40, 4);
}

TEST_F(Editing, StormLakeFillsToItsKnownLevel) {
    TARN_NEEDS_DATA();
    const Terrain terrain = must(load_terrain({test::data_folder() / "terrain/storm_lake/storml_elev.tif"}));
    Xz middle{324793, 5104449};
    must(world_from_map(terrain.map, {&middle, 1}));
    const auto lake = io::Watershed(std::make_shared<const Terrain>(terrain)).lake_at(middle);
    ASSERT_TRUE(lake);
    EXPECT_EQ(lake->level_m, 2495);
    EXPECT_NEAR(lake->area_m2, 302 * 30 * 30, 1);
}

TEST_F(Editing, ABoatFloatsAndDriftsAndAStoneSplashesWhereItIsAimed) {
    Hand hand(open(replaced(inline_scene, "[140, 130]", "[140, 120]")));
    const Land& land = hand.session.land;
    const glm::dvec3 target = land.surface_at({160, 120});
    Toys toys;
    must(toys.add(Toy::stone, target, {160, 150, 200}, land));
    must(toys.advance(land, 0, 1));
    ASSERT_EQ(toys.disturbances().splashes.size(), 1U);
    EXPECT_LT(glm::distance(to_glm(toys.disturbances().splashes[0].position), target), 0.2);

    must(toys.add(Toy::boat, target, {}, land));
    must(toys.advance(land, 1, 20));
    const DVec3 early = toys.movers().at(0).pose.position;
    double afloat_m = 0; // in the mean, as it rides standing waves
    constexpr int steps = 20;
    for (int step = 0; step < steps; ++step) {
        must(toys.advance(land, 21 + 0.1 * step, 0.1));
        const DVec3 now = toys.movers().at(0).pose.position;
        afloat_m += (now.y - land.water_at({now.x, now.z}).level_m) / steps;
    }
    const DVec3 late = toys.movers().at(0).pose.position;
    const SurfaceSample water = land.water_at({late.x, late.z});
    EXPECT_NEAR((late.x - early.x) / 2 / water.flow_mps.x, 1, 0.25);
    EXPECT_NEAR(afloat_m, 0.09, 0.06); // 140 kg on 2.3 m² of bottom, which is 0.144 m down
}

constexpr const char* canal_scene = R"(terrain.file = "land/valley.asc"
[[river]]
name = "canal"
points = [[40, 120], [120, 120], [200, 120], [280, 120]]
width_m = [6, 8, 10, 12]
level_m = [99, nan, 96, 95.5]
discharge_m3s = 3
[[fall]]
at = [160, 120]
drop_m = 1
[[lamp]]
position = [100, 104, 60]
[[paint]]
outline = [[300, 40], [340, 40], [340, 70]]
flow_mps = [1, 0]
)";

TEST_F(Editing, ARiverIsSplitJoinedAndExtendedFromEitherEnd) {
    Hand hand(open(canal_scene));
    Session& session = hand.session;
    session.select(creek, Knot{creek, 0, 2});
    session.split_selection();
    ASSERT_EQ(session.scene().rivers.size(), 2U);
    const River lower = session.scene().rivers[1];
    EXPECT_EQ(std::tuple(lower.points.size(), lower.width_m, lower.level_m, lower.discharge_m3s),
              std::tuple(2U, std::vector{10.0, 12.0}, std::vector{96.0, 95.5}, std::optional<double>()));
    hand.rest();
    EXPECT_NEAR(session.land.water_at({240, 120}).level_m, 95.75, 0.01);

    session.toggle_selected(creek);
    session.join_selection();
    EXPECT_EQ(session.document.version()->text, canal_scene);

    for (const auto& [end, beyond] : {std::pair{Xz{280, 120}, Xz{340, 130}}, {{40, 120}, {10, 110}}}) {
        hand.rest();
        hand.tools.choose(Tool::river);
        hand.click(end);
        hand.click(beyond);
        hand.tools.finish();
    }
    ASSERT_EQ(session.scene().rivers.size(), 1U);
    const River& river = session.scene().rivers[0];
    EXPECT_EQ(river.width_m, (std::vector<double>{6, 6, 8, 10, 12, 12}));
    EXPECT_NEAR(river.points.front().x + river.points.back().x, 350, 0.3);
    EXPECT_TRUE(std::isnan(river.level_m.front()) && river.level_m[1] == 99);
}

TEST_F(Editing, SeveralThingsAreMovedTurnedCopiedAndDeletedWithTheirFalls) {
    Hand hand(open(canal_scene));
    Session& session = hand.session;
    const auto pixel_of = [&](Xz place) { return *session.lens().pixel_of(session.land.surface_at(place)); };
    hand.pointer.shift = true;
    hand.point_at({80, 20});
    hand.drag_by(pixel_of({360, 90}) - pixel_of({80, 20}));
    hand.click({60, 120});
    hand.pointer.shift = false;
    ASSERT_EQ(session.selection(), (std::vector<Item>{{Kind::lamp}, {Kind::paint}, creek}));

    session.view = {.snaps = true, .grid_m = 10};
    hand.point_at("move");
    hand.drag_by(pixel_of({200, 131}) - pixel_of({200, 120}));
    EXPECT_EQ(to_glm(session.scene().falls[0].at), glm::dvec2(160, 130));
    EXPECT_EQ(to_glm(session.scene().lamps[0].position), glm::dvec3(100, 104, 70));
    hand.point_at("turn");
    hand.drag_by({183, 0}); // a quarter turn about (190, 90), once it has snapped
    EXPECT_EQ(to_glm(session.scene().rivers[0].points[1]), glm::dvec2(150, 20));
    EXPECT_EQ(to_glm(session.scene().paints[0].flow_mps.value()), glm::dvec2(0, 1));
    session.undo();

    session.duplicate_selection();
    const Scene copied = session.scene();
    ASSERT_EQ(std::tuple(copied.rivers.size(), copied.falls.size(), copied.lamps.size()),
              std::tuple(2U, 2U, 2U));
    EXPECT_EQ(copied.falls[0].at.z, 130);
    EXPECT_EQ(copied.falls[1].at.z, copied.rivers[1].points[0].z);
    session.select(creek);
    session.delete_selection();
    EXPECT_EQ(std::pair(session.scene().rivers.at(0).name, session.scene().falls.size()),
              std::pair(copied.rivers[1].name, std::size_t{1}));
}

TEST_F(Editing, AHandleStatesAPointsLevelAndAPointInsertedBetweenKeepsTheSlope) {
    Hand hand(open(canal_scene));
    const auto levels_m = [&] { return hand.session.scene().rivers[0].level_m; };
    hand.session.select(creek, Knot{creek, 0, 1});
    const double baked_m = hand.session.land.water_at({120, 120}).level_m;
    hand.point_at("level");
    hand.drag_by({0, 5});
    EXPECT_LT(levels_m()[1], baked_m);
    EXPECT_GT(levels_m()[1], baked_m - 1.1);
    must(hand.session.document.apply("Insert", insert_point({creek, 0, 3}, {240, 120})));
    must(hand.session.document.apply("Raise", set_along({creek}, &River::level_m, 100, true)));
    EXPECT_EQ(levels_m()[3], 96.75);
    must(hand.session.document.apply("Free", set_along({creek}, &River::level_m, NAN, true)));
    EXPECT_TRUE(levels_m().empty());
}

TEST_F(Editing, AWaterTypeKeepsItsUsersWhenRenamedAndKeysThatClashGiveWay) {
    Document document = open(canal_scene);
    must(document.apply("Add", add_water(creek, "muddy")));
    must(document.apply("Rename", rename({Kind::water}, "silt")));
    EXPECT_EQ(document.scene().rivers[0].water, "silt");
    must(document.apply("Colour", state_key("water[0]", keys::water(), "color", "[0.05, 0.04, 0.01]")));
    must(document.apply("Depth", state_key("water[0]", keys::water(), "color_depth_m", "2")));
    must(document.apply("Optics", state_key("water[0]", keys::water(), "turbidity", "2")));
    EXPECT_EQ(document.scene().waters[0].scattering_per_m.y,
              2 * find_water_type("muddy")->scattering_per_m.y);
    must(document.apply("Speed", state_key("river[0]", keys::river(), "speed_mps", "1")));
    EXPECT_FALSE(document.scene().rivers[0].discharge_m3s.has_value());
}

} // namespace
} // namespace tarn::editor
