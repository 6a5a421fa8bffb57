// What the editor does on other threads: bakes and exports.
#include "core/noise.hpp"
#include "editor/editing.hpp"
#include "editor/session.hpp"
#include "io/files.hpp"

#include <algorithm>

namespace tarn::editor {
namespace {

/// Until the session's other threads have nothing left to do.
void let_finish(Session& session) {
    for (session.update(0); !session.activity().empty(); session.update(0)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

TEST_F(Editing, EveryExportIsWrittenAndNoneHoldsHalfADrag) {
    Session session(open(), {});
    session.export_to(scratch / "first.tarn", std::nullopt);
    session.export_to(scratch / "second.tarn", std::nullopt);
    ASSERT_TRUE(session.preview(move_point({creek}, {20, 60})));
    session.update(0);
    session.baker.wait();
    session.update(0);
    session.document.abandon();
    let_finish(session);
    const std::vector<std::byte> expected = must(bake(session.scene()));
    for (const char* name : {"first.tarn", "second.tarn"}) {
        const std::string written = read_file(scratch / name);
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(written)), expected)) << name;
    }
}

TEST_F(Editing, AnExportReplacesAFileOfTheUsersOnlyWithConsent) {
    Session session(open(), {});
    for (const std::optional<Layer> layer : {std::optional<Layer>(), std::optional(Layer::depth)}) {
        const fs::path path = scratch.write(layer ? "depth.tif" : "world.tarn", "mine");
        EXPECT_TRUE(Session::export_needs_consent(path, layer));
        session.export_to(path, layer);
        let_finish(session);
        EXPECT_EQ(read_file(path), "mine");

        session.export_to(path, layer, Replace::anything);
        let_finish(session);
        EXPECT_TRUE(read_file(path).starts_with(layer ? "II*" : "TARNWRLD"));
        EXPECT_FALSE(Session::export_needs_consent(path, layer));
    }
    session.export_to(scratch / "late.tarn", std::nullopt);
    scratch.write("late.tarn", "made while the export waited");
    session.export_to(scratch / "land/valley.asc", std::nullopt, Replace::anything);
    let_finish(session);
    EXPECT_EQ(read_file(scratch / "late.tarn"), "made while the export waited");
    EXPECT_TRUE(read_file(scratch / "land/valley.asc").starts_with("ncols"));
}

TEST_F(Editing, SaveAsReplacesAnotherSceneOnlyWithConsent) {
    Session session(open(), {});
    const fs::path other = scratch.write("other.toml", "mine");
    EXPECT_TRUE(session.saving_needs_consent(other));
    EXPECT_FALSE(session.save_as(other));
    EXPECT_EQ(read_file(other), "mine");
    EXPECT_TRUE(session.save_as(other, Replace::anything));
    EXPECT_EQ(read_file(other), headed_scene);

    scratch.write("other.toml", "changed elsewhere");
    EXPECT_FALSE(session.saving_needs_consent(other)) << "it is the scene's own file now";
    EXPECT_TRUE(session.save_as(other));
    EXPECT_EQ(read_file(scratch / "other.replaced.toml"), "changed elsewhere");
}

TEST_F(Editing, OpeningTheSameSceneAgainShowsWhatTheAnswerLeftOnDisk) {
    Session session(open(), {});
    for (const bool keep : {false, true}) {
        ASSERT_TRUE(session.apply("Rename", rename(creek, "brook")));
        session.open(session.document.path());
        let_finish(session);
        ASSERT_EQ(session.dialog, Dialog::unsaved);
        session.answer_unsaved(keep);
        ASSERT_EQ(session.dialog, Dialog::none); // there was no crash to recover from
        EXPECT_EQ(session.scene().rivers[0].name, keep ? "brook" : "creek # 1");
    }
}

TEST_F(Editing, TheTideIsShownAsFarAsItIsBakedForAndIsNoEdit) {
    Session session(open("terrain = { file = 'land/valley.asc' }\n[ocean]\nlevel_m = 50\ntide_m = [-1, 2]\n"),
                    {});
    const auto shown_m = [&](double tide_m) {
        session.view.tide_m = tide_m;
        let_finish(session);
        return session.land.water_at({-500, -500}).level_m;
    };
    const std::string text = session.document.version()->text;
    EXPECT_EQ(shown_m(1.5), 51.5);
    EXPECT_EQ(shown_m(-7), 49);
    EXPECT_EQ(session.document.version()->text, text);
    ASSERT_TRUE(session.apply("Swell", add_swell({1.5, 9, 200})));
    EXPECT_EQ(shown_m(1), 51);
    EXPECT_EQ(session.land.world->info().swells.at(0), (Swell{1.5, 9, 200}));
}

TEST_F(Editing, AHydraulicSolveCanBeCancelledAndTakenUpAgain) {
    Document document = open(replaced(headed_scene, "width_m =", "flow = 'hydraulic'\nwidth_m ="));
    Baker* cancelled = nullptr;
    const auto cancel_once_solving = [&] {
        if (cancelled != nullptr && cancelled->status().solving) {
            cancelled->allow_solving(false);
        }
    };
    Baker baker({.cache_folder = scratch / "cache", .wake = cancel_once_solving});
    cancelled = &baker;
    baker.request(document.version());
    const BakeStatus halted = baker.wait();
    EXPECT_TRUE(halted.solve_cancelled);
    EXPECT_TRUE(halted.baked->provisional);
    EXPECT_TRUE((Land{{}, halted.baked->world->snapshot()}.water_at({80, 110}).wet()));

    Baker resumed({.cache_folder = scratch / "cache"});
    resumed.request(document.version(), true);
    EXPECT_TRUE(resumed.wait().baked->provisional); // as in a drag
    resumed.request(document.version());
    EXPECT_TRUE(*resumed.wait().baked->bytes == must(bake(must(load_scene(document.path())))));
    EXPECT_FALSE(resumed.status().baked->provisional);
}

TEST_F(Editing, WhatIsBakedDuringDragsIsWhatAFreshBakeGives) {
    std::vector<Xz> points(24);
    for (int point = 0; point < 24; ++point) {
        points[point] = {20 + 62.0 * point, 480 + 40 * std::sin(point)};
    }
    Document document =
        open("terrain = { file = 'land/valley.asc', cell_m = 16 }\nbake.cell_m = 2\n[dressing]\n");
    must(document.apply("", add_lake({{1420, 420}, {1560, 420}, {1560, 540}, {1420, 540}})));
    must(document.apply("", add_river(points, 7)));
    must(document.apply("", set_along({creek, 0, 23}, &River::width_m, 30, false)));
    Baker baker({.cache_folder = scratch / "cache"});
    for (int drag = 0; drag < 12; ++drag) {
        const Knot knot{creek, 0, mix_bits(drag) % points.size()};
        const Xz place{points[knot.index].x, points[knot.index].z + 40 * hash_unit(1, drag) - 20};
        must(document.apply("", drag % 3 == 2 ? set_along(knot, &River::width_m, 12, false)
                                              : move_point(knot, place)));
        baker.request(document.version());
        EXPECT_TRUE(*baker.wait().baked->bytes == must(bake(document.scene()))) << drag;
    }

    // Its tiles have come down through all those worlds.
    const World& followed = *baker.status().baked->world;
    World fresh = must(World::open_bytes(*baker.status().baked->bytes));
    must(fresh.load_all());
    EXPECT_EQ(followed.memory().tile_bytes, fresh.memory().tile_bytes);
    const Land expected{document.version()->terrain, fresh.snapshot()};
    const Land found{expected.terrain, followed.snapshot()};
    for (int at = 0; at < 800 * 60; ++at) {
        const Xz place(to_api(glm::dvec2(at % 800, 210 + at / 800) * 2.0));
        ASSERT_EQ(found.ground_m(place), expected.ground_m(place));
    }
    must(document.apply("", move_point({creek}, {20, 470})));
    World next = must(World::open_bytes(must(bake(document.scene()))));
    must(next.share_tiles(fresh.snapshot()));
    EXPECT_GT(next.snapshot().loaded_tile_count(), next.info().tile_count / 2);
    EXPECT_LT(next.snapshot().loaded_tile_count(), next.info().tile_count);
}

} // namespace
} // namespace tarn::editor
