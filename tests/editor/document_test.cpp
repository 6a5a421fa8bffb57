// Editing, undoing and saving a scene's text.
#include "editor/editing.hpp"
#include "editor/panels.hpp"
#include "io/files.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

namespace tarn::editor {
namespace {

TEST(SceneText, ChangesNothingButWhatIsAsked) {
    const auto after = [](const char* before, const auto& change) {
        SceneText text(before);
        change(text);
        return text.text();
    };
    const auto set_wind = [](SceneText& text) { text.set("wind.b", "2"); };
    EXPECT_EQ(after("[wind]\n  a = 1 # m/s\n\n[x]\n", set_wind), "[wind]\n  a = 1 # m/s\n  b = 2\n\n[x]\n");
    EXPECT_EQ(after("[wind]\r\nb   =  '#' # m/s\r\n", set_wind), "[wind]\r\nb   =  2 # m/s\r\n");
    EXPECT_EQ(after("wind . a = 1\r\nx = 1", set_wind), "wind . a = 1\r\nwind .b = 2\r\nx = 1");
    EXPECT_EQ(after("wind = { a = 1 }\n", set_wind), "wind = { a = 1, b = 2 }\n");
    EXPECT_EQ(after("x = \"\"\"\n[wind]\"\"\"\"", set_wind), "x = \"\"\"\n[wind]\"\"\"\"\n\n[wind]\nb = 2");

    const auto erase_second = [](SceneText& text) { text.erase("p[1]"); };
    EXPECT_EQ(after("p = [1, 2, 3]", erase_second), "p = [1, 3]");
    EXPECT_EQ(after("p = [\n 1,\n 2,\n 3, # c\n]", erase_second), "p = [\n 1,\n 3, # c\n]");
    EXPECT_EQ(after("p = [1, # a\n 2, 3]", erase_second), "p = [1, # a\n 3]");
    EXPECT_EQ(after("[[p]]\na = 1\n\n# two\n[[p]]\n[q]\n[p.r]\nb = 1\n[s]\n", erase_second),
              "[[p]]\na = 1\n[q]\n[s]\n");

    const auto insert_second = [](SceneText& text) { text.insert("p", 1, "9"); };
    EXPECT_EQ(after("p = [1, 2]", insert_second), "p = [1, 9, 2]");
    EXPECT_EQ(after("p = [\n  1, # a\n  2, # b\n]", insert_second), "p = [\n  1, # a\n  9,\n  2, # b\n]");
}

TEST_F(Editing, AMovedPointIsAOneLineDiff) {
    const std::string original =
        replaced(read_file(TARN_SOURCE_DIR "/scenes/valley.toml"), "generate = \"valley\"\nseed = 7",
                 "file = \"./land/../land/valley.asc\"\ncell_m = 64");
    Document document = open(original);
    must(document.apply("Move", move_point({creek, 0, 7}, {2031.26, 1600})));
    must(document.save());
    EXPECT_EQ(read_file(document.path()), replaced(original, "[2030, 1615]", "[2031.3, 1600]"));
}

/// Makes a random edit, and if it is accepted, checks the points against the same change made to a plain
/// list.
bool edit_at_random(Document& document, std::mt19937& random) {
    const auto below = [&](std::size_t count) { return static_cast<std::size_t>(random() % count); };
    const auto somewhere = [&] {
        return Xz{static_cast<double>(below(800)) / 2, static_cast<double>(below(480)) / 2};
    };
    const Scene scene = document.scene();
    const Xz place = somewhere();
    const auto kind = std::array{Kind::river, Kind::river, Kind::lake, Kind::prop, Kind::camera}[below(5)];
    if (count_of(scene, kind) == 0 || below(9) == 0) {
        return bool{document.apply("Add", kind == Kind::river
                                              ? add_river({place, somewhere(), somewhere()}, 5)
                                          : kind == Kind::lake ? add_lake({place, somewhere(), somewhere()})
                                          : kind == Kind::prop ? add_prop(PropKind::log, place, 2)
                                                               : add_camera({"", {place.x, 150, place.z}}))};
    }
    const Item item{kind, below(count_of(scene, kind))};
    if (kind == Kind::prop || kind == Kind::camera || below(4) == 0) {
        const std::array others{remove({item}),
                                rename(item, fmt::format("näme \"{}\"", below(1000))),
                                set_key("wind.from_deg", number_text(place.z)),
                                set_key("environment.day_time", "900"),
                                set_key("ocean.level_m", "90"),
                                erase_key("ocean"),
                                erase_key("wind.speed_mps"),
                                set_key(table_of(scene, item) + ".water", "'peat'")};
        const Result<void> done = document.apply("Other", others[below(others.size())]);
        EXPECT_TRUE(done || !done.error().field.empty()) << "it is no longer TOML: " << error_text(done);
        return bool{done};
    }
    Knot knot{item, below(rings_of(scene, item).size())};
    const std::span<const Xz> ring = rings_of(scene, item)[knot.ring];
    std::vector<Xz> expected(ring.begin(), ring.end());
    knot.index = below(expected.size());
    Edit edit = move_point(knot, place);
    if (const std::size_t which = below(kind == Kind::river ? 5 : 3); which == 0) {
        expected[knot.index] = place;
    } else if (which == 1) {
        edit = insert_point({item, knot.ring, knot.index + 1}, place);
        expected.insert(expected.begin() + static_cast<int>(knot.index) + 1, place);
    } else if (which == 2 && expected.size() > 3) {
        edit = delete_point(knot);
        expected.erase(expected.begin() + static_cast<int>(knot.index));
    } else if (which == 3) {
        edit = reverse_river(item.index);
        std::ranges::reverse(expected);
    } else {
        edit = kind == Kind::river ? set_along(knot, &River::width_m, 3.5, below(2) == 0)
                                   : move_point(knot, expected[knot.index]);
    }
    const Result<void> done = document.apply("Point", edit);
    EXPECT_TRUE(done || kind == Kind::lake) << error_text(done); // only a shore can cross itself
    EXPECT_TRUE(std::ranges::equal(rings_of(document.scene(), item)[knot.ring],
                                   done ? std::span<const Xz>(expected) : ring,
                                   [](Xz a, Xz b) { return to_glm(a) == to_glm(b); }))
        << document.version()->text;
    return bool{done};
}

TEST_F(Editing, RandomEditsAllUndoneGiveBackTheFileByteForByte) {
    std::string utf16 = "\xFF\xFE";
    for (const char letter : std::string_view(headed_scene)) {
        utf16 += {letter, '\0'};
    }
    const std::string windows = "\xEF\xBB\xBF" + replaced(headed_scene, "\n", "\r\n");
    for (unsigned seed = 0; const std::string& original :
                            std::array<std::string, 4>{headed_scene, inline_scene, windows, utf16}) {
        SCOPED_TRACE(++seed);
        std::mt19937 random(seed);
        Document document = open(original);
        int accepted = 0;
        for (int count = 0; count < 200; ++count) {
            accepted += edit_at_random(document, random) ? 1 : 0;
            must(random() % 10 == 0 ? document.undo() : Result<void>());
        }
        EXPECT_GT(accepted, 130);
        must(document.save());
        const std::string edited = read_file(document.path());
        EXPECT_EQ(must(load_scene(document.path())).rivers.size(), document.scene().rivers.size());
        EXPECT_TRUE(
            has(document.version()->text, original == inline_scene ? "valley.asc\" }" : "# from the survey"));
        EXPECT_TRUE(original != windows || !has(replaced(edited, "\r\n", ""), "\n"));

        int steps = 0;
        for (; !document.undo_label().empty(); ++steps) {
            must(document.undo());
        }
        must(document.save());
        EXPECT_EQ(read_file(document.path()), original);
        while (steps-- > 0) {
            must(document.redo());
        }
        must(document.save());
        EXPECT_EQ(read_file(document.path()), edited);
    }
}

TEST_F(Editing, WidthsStayWithTheirPoints) {
    Document document = open();
    const auto widths = [&] { return document.scene().rivers[0].width_m; };
    must(document.apply("", insert_point({creek, 0, 4}, {240, 100})));
    EXPECT_EQ(widths(), (std::vector{6.0, 7.0, 8.0, 9.0, 9.5, 10.0}));
    must(document.apply("", delete_point({creek, 0, 1})));
    must(document.apply("", reverse_river(0)));
    must(document.apply("", set_along({creek, 0, 0}, &River::width_m, 20, true)));
    EXPECT_EQ(widths(), (std::vector{20.0, 19.0, 18.0, 16.0, 12.0}));
}

TEST_F(Editing, AnEditThatBreaksTheSceneChangesNothing) {
    Document document = open();
    EXPECT_TRUE(has(error_text(document.apply("", move_point({pond, 0, 0}, {400, 120}))), "shore"));
    EXPECT_TRUE(has(error_text(document.apply("", rename(creek, "pond"))), "pond"));
    EXPECT_TRUE(has(error_text(document.apply("", move_point({creek, 0, 1}, {20, 120}))), "neighbour"));
    EXPECT_TRUE(has(error_text(document.apply("", set_key("environment.rain_level", "2"))), "rain_level"));
    EXPECT_EQ(document.version()->text, headed_scene);
    EXPECT_EQ(document.undo_label(), "");
}

/// The letters that the panels draw, without spaces. They are told by their places in the font's atlas.
std::string letters_drawn(Session& session) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1400, 900};
    io.Fonts->Build();
    Tools tools(session);
    const PictureStatus picture;
    PanelState ui{session, tools, picture};
    for (int frame = 0; frame < 3; ++frame) {
        ImGui::NewFrame();
        draw_panels(ui);
        ImGui::Render();
    }
    std::u32string letters;
    for (int list = 0; list < ImGui::GetDrawData()->CmdListsCount; ++list) {
        for (const ImDrawVert& vertex : ImGui::GetDrawData()->CmdLists[list]->VtxBuffer) {
            for (const ImFontGlyph& glyph : io.Fonts->Fonts[0]->Glyphs) {
                letters.append(glyph.Visible != 0 && glyph.U0 == vertex.uv.x && glyph.V0 == vertex.uv.y ? 1
                                                                                                        : 0,
                               glyph.Codepoint);
            }
        }
    }
    ImGui::DestroyContext();
    return io::utf8(letters);
}

TEST_F(Editing, OddNamesShowAndSaveUnchanged) {
    Session session(open(), {});
    for (const std::string name :
         {"a\"b'c\\d", "100%s%n%d", "one##two###3", "Ærøskøbing", "Лена 黄河 🌊\t="}) {
        ASSERT_TRUE(session.apply("Rename", rename(creek, name)));
        ASSERT_TRUE(session.save());
        EXPECT_EQ(must(load_scene(session.document.path())).rivers[0].name, name);
        if (!has(name, " ")) { // ImGui's own font ends at Latin-1
            session.select(creek);
            session.say(name);
            const std::string drawn = letters_drawn(session);
            // In the list, in its field and in the notice.
            EXPECT_EQ(drawn.size() - replaced(drawn, name, "").size(), 3 * name.size()) << drawn;
        }
    }
}

TEST_F(Editing, SavingElsewhereKeepsThePathsLeadingToTheirFiles) {
    Document document = open();
    must(document.apply("Move", move_point({creek}, {10, 100})));
    fs::create_directories(scratch / "a/b");
    must(document.save_as(scratch / "a/b/copy.toml"));
    EXPECT_EQ(read_file(scratch / "scene.toml"), headed_scene);
    EXPECT_FALSE(fs::exists(scratch / "scene.toml.autosave"));
    must(document.undo());
    must(document.save());
    EXPECT_EQ(read_file(scratch / "a/b/copy.toml"),
              replaced(headed_scene, "'land/valley.asc'", "\"../../land/valley.asc\""));
    EXPECT_TRUE(has(error_text(document.save_as(scratch / "land/valley.asc")), "own terrain"));
    EXPECT_TRUE(has(error_text(document.save_as(scratch / "none/copy.toml")), "no folder"));
    EXPECT_EQ(document.path(), scratch / "a/b/copy.toml");
}

TEST_F(Editing, ANewSceneDoesNotTakeAnOldOnesName) {
    scratch.write("valley.toml", "precious");
    Document document = must(Document::create(TerrainFile{scratch / "land/valley.asc"}, scratch / ""));
    must(document.save());
    EXPECT_EQ(read_file(scratch / "valley.toml"), "precious");
    EXPECT_TRUE(has(read_file(scratch / "valley-2.toml"), "file = \"land/valley.asc\"\n"));
}

TEST_F(Editing, AChangeOnDiskReloadsAndABrokenOneLeavesTheLastGoodScene) {
    Document document = open();
    EXPECT_EQ(document.check_disk(), DiskChange::none);
    scratch.write("scene.toml", replaced(headed_scene, "creek # 1", "brook"));
    EXPECT_EQ(document.check_disk(), DiskChange::reloaded);
    EXPECT_FALSE(document.modified());

    const std::string broken = replaced(headed_scene, "width_m", "widht_m");
    scratch.write("scene.toml", broken);
    ASSERT_EQ(document.check_disk(), DiskChange::broken);
    EXPECT_EQ(document.disk_error()->line, 16);
    EXPECT_EQ(document.check_disk(), DiskChange::none);
    EXPECT_EQ(document.scene().rivers[0].name, "brook");
    EXPECT_EQ(read_file(must(document.save())), broken); // set aside, and not lost
    EXPECT_FALSE(document.disk_error());

    must(document.apply("Rename", rename(creek, "mine")));
    scratch.write("scene.toml", replaced(headed_scene, "creek # 1", "theirs"));
    EXPECT_EQ(document.check_disk(), DiskChange::conflict);
    EXPECT_EQ(document.scene().rivers[0].name, "mine");
    must(document.reload());
    EXPECT_EQ(document.scene().rivers[0].name, "theirs");
    must(document.undo());
    EXPECT_EQ(document.scene().rivers[0].name, "mine");

    const fs::path terrain =
        scratch.write("land/valley.asc", test::grid_of([](double, double) { return 55.0; }));
    fs::last_write_time(terrain, fs::last_write_time(terrain) + std::chrono::hours(1));
    EXPECT_EQ(document.check_disk(), DiskChange::reloaded);
    EXPECT_EQ(document.scene().terrain.at(3, 3), 55);
}

TEST_F(Editing, DyingInASaveOrAnAutosaveLosesNeitherFile) {
    // The kernel kills a process whose file grows past this.
    const auto die_after = [](rlim_t bytes, const auto& work) {
        const rlimit none{0, 0};
        const rlimit some{bytes, bytes};
        setrlimit(RLIMIT_CORE, &none);
        setrlimit(RLIMIT_FSIZE, &some);
        work();
    };
    Document document = open();
    must(document.apply("Rename", rename(creek, "brook")));
    for (const rlim_t bytes : {rlim_t{0}, rlim_t{200}, rlim_t{document.version()->text.size() - 1}}) {
        EXPECT_EXIT(die_after(bytes, [&] { must(document.save()); }), testing::KilledBySignal(SIGXFSZ), "");
        EXPECT_EXIT(die_after(bytes, [&] { must(document.apply("", rename(creek, "torrent"))); }),
                    testing::KilledBySignal(SIGXFSZ), "");
        Document next = must(Document::open(document.path()));
        EXPECT_EQ(next.version()->text, headed_scene);
        ASSERT_TRUE(next.can_recover());
        must(next.recover());
        EXPECT_EQ(next.version()->text, document.version()->text);
    }
    must(document.save());
    EXPECT_FALSE(must(Document::open(document.path())).can_recover());
}

TEST_F(Editing, ImportedLinesBecomePointsThatCanBeMoved) {
    const fs::path map = scratch.write("land/water.geojson", R"({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"name": "Aa", "width_m": 3}, "geometry": {"type": "LineString", "coordinates": [[1010, 5200], [1100, 5130]]}},
        {"type": "Feature", "properties": {"name": "ditch"}, "geometry": {"type": "LineString", "coordinates": [[1010, 5020], [1100, 5100]]}},
        {"type": "Feature", "properties": {"name": "See", "level_m": 103}, "geometry": {"type": "Polygon",
         "coordinates": [[[1150, 5230], [1200, 5230], [1200, 5190], [1150, 5230]]]}}]})");
    Document document = open();
    EXPECT_EQ(must(import_map(document, map, true, true, "name <> 'ditch'")).bodies, 2U);
    document.commit("Import");
    fs::remove(map);
    must(document.apply("Move", move_point({{Kind::river, 1}, 0, 1}, {90, 100})));
    const River& river = document.scene().rivers.at(1);
    EXPECT_EQ(river.name, "Aa");
    EXPECT_EQ(river.width_m, std::vector{3.0});
    EXPECT_EQ(to_glm(river.points[0]), glm::dvec2(10, 40));
    EXPECT_EQ(document.scene().lakes.at(1).level_m, 103);
    EXPECT_FALSE(document.scene().lakes.at(1).smooth);
    EXPECT_TRUE(has(error_text(import_map(document, map, true, true)), "no such file"));
    EXPECT_FALSE(document.previewing());
}

TEST_F(Editing, AnImportWritesOutARiversBanksAsOneRiver) {
    const fs::path map = scratch.write("land/water.geojson", R"({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"water": "river"}, "geometry": {"type": "Polygon",
         "coordinates": [[[1010, 5200], [1130, 5200], [1130, 5190], [1010, 5190], [1010, 5200]]]}}]})");
    for (const bool rivers : {false, true}) {
        Document document = open();
        const std::size_t known = document.scene().rivers.size();
        EXPECT_EQ(must(import_map(document, map, rivers, true, "")).bodies, 1U);
        ASSERT_EQ(document.scene().rivers.size(), known + 1);
        EXPECT_FALSE(from_map_file(document.scene(), {Kind::river, known}));
    }
}

TEST_F(Editing, AnImportSaysWhyItLeftTheLakesOut) {
    const fs::path map = scratch.write("land/water.geojson", R"({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"name": "Aa"}, "geometry": {"type": "LineString", "coordinates": [[1010, 5200], [1100, 5130]]}},
        {"type": "Feature", "properties": {"name": "See"}, "geometry": {"type": "Polygon",
         "coordinates": [[[1150, 5230], [1200, 5230], [1200, 5190], [1150, 5230]]]}}]})");
    Session session(open(), {});
    session.import(map, true, true, "name = 'Aa'");
    EXPECT_TRUE(has(session.notice.text, "No lakes: where: leaves no polygons")) << session.notice.text;
    EXPECT_TRUE(session.notice.text.starts_with("Imported 1 body"));
}

} // namespace
} // namespace tarn::editor
