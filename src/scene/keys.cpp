// Every key of a scene file. A row is {name, member or type, what is allowed, meaning, notes}.
// After a change, `cmake --build build --target key_tables` rewrites the docs' tables.
#include "scene/keys.hpp"

#include "world/live/setup.hpp"
#include "world/waves/weather.hpp"

#include <tarn/io.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

namespace tarn::keys {
namespace {

constexpr double widest_river_m = 20000;
constexpr double deepest_m = 12000;
constexpr double most_discharge_m3s = 1e6; // about five Amazons
constexpr double longest_fetch_m = 2e7;    // half way round the Earth
constexpr double fastest_mps = 8;
constexpr double least_absorption = 0.001; // even pure water has 0.004, and the optics divide by it

Allowed any() {
    return {};
}

Allowed from(double lowest, double highest) {
    return {lowest, highest};
}

Allowed positive(double highest = any().highest) {
    return {0, highest, true};
}

Allowed any_level() {
    return from(-reach_m, reach_m);
}

Allowed in_the_world() {
    return {.lowest = -reach_m, .highest = reach_m, .words = "finite and within 1,000 km of the origin"};
}

Allowed one_of(std::string_view noun, std::vector<std::string_view> choices) {
    return {.choices = std::move(choices), .noun = noun};
}

Allowed such_as(std::vector<std::string_view> choices) {
    return {.choices = std::move(choices), .others_too = true};
}

Allowed line() {
    return {.figure = Figure::line};
}

Allowed ring_around(std::string_view noun) {
    return {.noun = noun, .figure = Figure::ring};
}

std::vector<std::string_view> built_in_waters() {
    std::vector<std::string_view> names(water_types().size());
    std::ranges::transform(water_types(), names.begin(), &WaterType::name);
    return names;
}

// Rows that several tables have.

template <class Body>
Row<Body> name_row(std::string_view table, bool from_map) {
    return {"name",
            &Body::name,
            any(),
            "Unique among lakes, rivers and surfaces.",
            {.otherwise = fmt::format("`{0}1`, `{0}2`, ...", table), .from_map = from_map}};
}

template <class Body>
Row<Body> tide_row(const std::string& otherwise) {
    constexpr double highest_tide_m = 100;
    return {"tide_m",
            &Body::tide_m,
            from(-highest_tide_m, highest_tide_m),
            "The levels, about `level_m`, that the bake provides for. One number counts both ways.",
            {.otherwise = otherwise, .usual = Numbers{-1, 1}, .step = 0.02}};
}

template <class Body>
Row<Body> water_row() {
    return {"water", &Body::water, such_as(built_in_waters()), "A [water type](scenes.md#water-and-looks)."};
}

template <class Body>
std::vector<Row<Body>> with_map_file(std::string_view meaning, std::vector<Row<Body>> rows) {
    rows.push_back({"file", types::path, any(), meaning});
    rows.push_back(
        {"layer", types::text, any(), "The file's layer, where several would fit.", {.with = "file"}});
    rows.push_back({"where", types::text, any(), "An OGR SQL condition on its features.", {.with = "file"}});
    if (std::ranges::any_of(rows, [](const Key& key) { return key.notes.from_map; })) {
        rows.push_back({"attributes",
                        types::attributes,
                        any(),
                        "The [attributes](map-data.md#attributes) that stand for keys.",
                        {.with = "file"}});
    }
    return rows;
}

template <class Props>
Row<Props> kind_row() {
    return {"kind",
            &Props::kind,
            one_of("kind of prop", {"boulder", "log", "reeds", "tree"}),
            "A built-in shape.",
            {.unless = "file"}};
}

bool finds_its_levels(const void* owner) {
    const River& river = *static_cast<const River*>(owner);
    return river.flow == FlowModel::hydraulic || (!river.carve && river.depth_m.empty());
}

constexpr Condition with_levels_found{"with `flow = \"hydraulic\"`, or with `carve = false` and no `depth_m`",
                                      finds_its_levels};

bool has_no_stated_sea(const void* wind) {
    return !static_cast<const Wind*>(wind)->height_m && !static_cast<const Wind*>(wind)->period_s;
}

bool is_carved_lake(const void* owner) {
    return static_cast<const Lake*>(owner)->carve;
}

bool is_carved_river(const void* owner) {
    return static_cast<const River*>(owner)->carve;
}

bool has_uneven_flow(const void* owner) {
    return static_cast<const Surface*>(owner)->flow_mps.kind != SurfaceFlow::Kind::uniform;
}

bool is_stroke(const void* owner) {
    return static_cast<const Paint*>(owner)->outline.empty();
}

Row<WaterLook> look_row(const LookParameter& parameter) {
    const std::string_view meaning = parameter.meaning;
    return {parameter.name,
            parameter.member,
            from(as_typed(parameter.lowest), as_typed(parameter.highest)),
            meaning,
            {.label = meaning.substr(0, meaning.find(':'))}};
}

/// One key for `red` and the two parameters after it.
Row<WaterLook> color_row(std::string_view name, const LookParameter* red) {
    Row<WaterLook> row = look_row(*red);
    row.name = name;
    row.type = types::rgb;
    row.notes.step = 0.005;
    row.binding = {.member = red,
                   .get = [](const Key& key, const void* owner) -> Value {
                       const auto* first = key.member<const LookParameter*>();
                       const auto& look = *static_cast<const WaterLook*>(owner);
                       return Member<Vec3>::get(
                           {look.*first[0].member, look.*first[1].member, look.*first[2].member}, key);
                   },
                   .set =
                       [](const Key& key, void* owner, const Value& value) {
                           for (const auto* channel = key.member<const LookParameter*>();
                                const double number : std::get<Numbers>(value)) {
                               static_cast<WaterLook*>(owner)->*(channel++)->member =
                                   static_cast<float>(number);
                           }
                       }};
    const WaterLook fresh{};
    row.binding.initial = row.get(&fresh);
    return row;
}

std::vector<Row<WaterLook>> look_rows() {
    static std::deque<std::string> color_names; // which the rows only view
    constexpr std::string_view first_channel = "_red";
    std::vector<Row<WaterLook>> rows;
    for (const LookParameter* parameter = look_parameters; parameter < std::end(look_parameters);
         ++parameter) {
        if (std::string_view name = parameter->name; name.ends_with(first_channel)) {
            name.remove_suffix(first_channel.size());
            rows.push_back(color_row(color_names.emplace_back(fmt::format("{}_color", name)), parameter));
            parameter += 2;
        } else {
            rows.push_back(look_row(*parameter));
        }
    }
    return rows;
}

} // namespace

// clang-format off

const Table<TerrainFile>& terrain() {
    static const Table<TerrainFile> table{{"terrain", Heading::single, "The ground."}, {
        {"file", types::paths, any(), "A [terrain file](terrain.md), an archive, or a folder of tiles.",
         {.unless = "generate"}},
        {"generate", types::text,
         one_of("terrain", {generated_terrain_names().begin(), generated_terrain_names().end()}),
         "A built-in landform, in place of `file`."},
        {"seed", types::integer, any(), "Shapes the landform.", {.with = "generate", .usual = std::int64_t{7}}},
        {"cell_m", &TerrainFile::cell_m, from(finest_terrain_cell_m, 10000),
         "Distance between samples. Where the file has its own, this stretches it, with a warning. For a file "
         "that is reprojected, it is the new grid's cell instead.",
         {.with = "file", .otherwise = "the file's, or 1"}},
        {"height_range_m", &TerrainFile::height_range_m, from(-highest_terrain_m, highest_terrain_m),
         "The heights of black and white in a grey image, or of 0 and 1 in a file of fractions. Ignored, with a "
         "warning, for a file that holds heights.",
         {.with = "file", .given_as = "[lowest, highest]"}},
        {"unit", &TerrainFile::unit, such_as({"m", "dm", "cm", "mm", "ft", "us-ft"}), "Of the file's heights.",
         {.with = "file", .otherwise = "[the file's](terrain.md#heights)"}},
        {"encoding", &TerrainFile::encoding, one_of("encoding", {"terrarium", "terrain-rgb"}),
         "For heights packed into a colour picture.", {.with = "file"}},
        {"size", &TerrainFile::size, {.lowest = 2, .highest = 1e9, .words = "whole numbers from 2"},
         "Of a raw file.",
         {.with = "file", .given_as = "[columns, rows]",
          .otherwise = "[found from the heights](terrain.md#raw-files)"}},
        {"north", &TerrainFile::keep_grid_north, one_of("north", {"true", "grid"}),
         "`\"grid\"` keeps a projected grid as it is, [however far it is turned](terrain.md#coordinate-systems).",
         {.with = "file"}},
        {"origin_m", &TerrainFile::origin_m, any(), "The place of the north-west corner."},
    }};
    return table;
}

const Table<Scene>& bake() {
    static const Table<Scene> table{{"bake", Heading::single, "How the scene is baked."}, {
        {"cell_m", &Scene::bake_cell_m, from(0.1, 16),
         "Resolution near water, whatever the terrain's. Larger is quicker.", {.label = "Bake cell"}},
    }};
    return table;
}

const Table<Wind>& wind() {
    static const Table<Wind> table{{"wind", Heading::single, "The wind that raises the waves."}, {
        {"speed_mps", &Wind::speed_mps, from(0, 40), "10 m above the water.", {.label = "Wind"}},
        {"from_deg", &Wind::from_deg, from(-360, 360), "A compass bearing: 270 blows from the west.",
         {.label = "Wind from", .step = 1}},
        {"fetch_m", &Wind::fetch_m, positive(longest_fetch_m),
         "Open sea upwind. A lake's comes from its shape.",
         {.step = 100, .used = {"without `height_m` and `period_s`", has_no_stated_sea}}},
        {"height_m", &Wind::height_m, from(0.01, highest_sea_m), "The significant height of the open sea's waves.",
         {.otherwise = "what the wind raises", .usual = 1.0, .label = "Wave height", .step = 0.02}},
        {"period_s", &Wind::period_s, from(shortest_period_s, longest_period_s), "Their peak period.",
         {.otherwise = "what the wind raises", .usual = 8.0, .label = "Wave period", .step = 0.05}},
    }};
    return table;
}

const Table<Swell>& swell() {
    static const Table<Swell> table{
        {"swell", Heading::repeated, "Waves from a distant storm, beside the wind's. There may be two."}, {
        {"height_m", &Swell::height_m, from(0, highest_sea_m), "Significant, in deep water.", {.required = true, .step = 0.02}},
        {"period_s", &Swell::period_s, from(shortest_period_s, longest_period_s), "From crest to crest.", {.step = 0.05}},
        {"from_deg", &Swell::from_deg, from(-360, 360), "A compass bearing: 270 comes from the west.", {.step = 1}},
    }};
    return table;
}

const Table<WaterLook>& look() {
    static const Table<WaterLook> table{{"look", Heading::none}, look_rows()};
    return table;
}

const Table<WaterType>& water() {
    static const Table<WaterType> table{
        {"water", Heading::repeated, "Adds a water type, or changes the built-in one of its name.", &look()}, {
        {"name", &WaterType::name, any(), "What bodies give as `water`.", {.required = true}},
        {"like", types::text, one_of("built-in water type", built_in_waters()),
         "The built-in type that the other keys default to.",
         {.otherwise = fmt::format("the type of its name, or `\"{}\"`", Lake{}.water)}},
        {"color", types::rgb, from(0, 1), "The [colour wanted](water.md#asking-for-a-colour), linear. Tarn finds the optics.",
         {.without = {"absorption_per_m", "scattering_per_m", "turbidity"}, .otherwise = "that type's", .label = "Colour"}},
        {"color_depth_m", types::number, positive(deepest_m), "At which it has that colour, over a grey bed.",
         {.with = "color", .otherwise = "bottomless", .usual = 1.0, .label = "At a depth of", .step = 0.02}},
        {"visibility_m", types::number, from(0.01, 1000), "The depth at which the bed is lost from sight.",
         {.without = {"absorption_per_m", "scattering_per_m", "turbidity"}, .otherwise = "that type's", .step = 0.02}},
        {"absorption_per_m", &WaterType::absorption_per_m, from(least_absorption, 1000),
         "At 610, 550 and 450 nm.", {.otherwise = "that type's"}},
        {"scattering_per_m", &WaterType::scattering_per_m, from(0, 10000), "At 610, 550 and 450 nm.",
         {.otherwise = "that type's"}},
        {"turbidity", types::number, from(0, 1000), "Multiplies the scattering.", {.usual = 1.0}},
        {"backscatter_share", &WaterType::backscatter_share, from(0, 0.5),
         "Of scattered light, the part sent backwards.", {.otherwise = "that type's"}},
    }};
    return table;
}

const Table<Ocean>& ocean() {
    static const Table<Ocean> table{
        {"ocean", Heading::single, "The sea. There is one only if the scene has this table.", &look()},
        with_map_file<Ocean>("A [map file](map-data.md) of polygons that are sea.", {
        {"level_m", &Ocean::level_m, any_level(), "Sea level.", {.step = 0.05}},
        {"depth_m", &Ocean::depth_m, positive(deepest_m),
         "Of the bed that is [made where the terrain has none](baking.md#the-sea), and off the terrain.",
         {.otherwise = fmt::format("{}; off a real bed, {}", usual_sea_depth_m, usual_depth_past_real_bed_m),
          .usual = usual_sea_depth_m}},
        water_row<Ocean>(),
        {"at", &Ocean::at, {.noun = "sea"}, "Places that are sea. Other hollows stay dry.",
         {.otherwise = "[what reaches the edge](baking.md#the-sea)"}},
        tide_row<Ocean>("[up to 2 m higher](sea.md#tides)"),
    })};
    return table;
}

const Table<Lake>& lake() {
    static const Table<Lake> table{{"lake", Heading::repeated, "Still water inside a shore.", &look()},
        with_map_file<Lake>("A [map file](map-data.md), in place of `shore` and `islands`.", {
        name_row<Lake>("lake", true),
        {"shore", &Lake::shore, ring_around("lake"),
         "In order around the lake, in either direction. The lines between them must not cross or touch.",
         {.unless = "file"}},
        {"islands", &Lake::islands, ring_around("island"), "Each like `shore`, and inside it.", {.with = "shore"}},
        {"level_m", &Lake::level_m, any_level(), "Height of the still surface.",
         {.otherwise = "the median of the terrain inside; in the sea, the sea's", .step = 0.05, .from_map = true}},
        {"depth_m", &Lake::depth_m, positive(deepest_m), "Of the basin to carve, at its deepest.",
         {.step = 0.02, .from_map = true, .used = {"with `carve = true`", is_carved_lake}}},
        {"carve", &Lake::carve, any(),
         "Turn it off to keep the terrain as it is. Water then stands wherever that is below its level.",
         {.label = "Carve a basin"}},
        {"bank_m", &Lake::bank_m, from(0, widest_river_m),
         "How far from the shore the ground may be reshaped. 0 gives a quay.",
         {.otherwise = "[24, or four cells](baking.md#lakes)", .usual = 0.0, .used = {"with `carve = true`", is_carved_lake}}},
        tide_row<Lake>("[what its banks hold](sea.md#tides)"),
        {"smooth", &Lake::smooth, any(), "A spline joins the points, in place of straight lines.",
         {.otherwise = "`true`; `false` with `file`", .label = "Smooth shore"}},
        water_row<Lake>(),
    })};
    return table;
}

const Table<River>& river() {
    static const Table<River> table{{"river", Heading::repeated, "Flowing water along a line.", &look()},
        with_map_file<River>("A [map file](map-data.md), in place of `points`.", {
        name_row<River>("river", true),
        {"points", &River::points, line(), "Upstream first.", {.unless = "file"}},
        {"width_m", &River::width_m, positive(widest_river_m),
         "From bank to bank. With `file`, a list of any length is spread evenly over each line's points.",
         {.usual = River::usual_width_m, .from_map = true}},
        {"depth_m", &River::depth_m, positive(deepest_m), "At the deepest of a cross-section.",
         {.usual = River::usual_depth_m, .step = 0.02, .from_map = true}},
        {"level_m", &River::level_m, {.lowest = -reach_m, .highest = reach_m, .gaps = true},
         "Of the surface, [exactly](baking.md#stated-levels). `nan` leaves a point's to the bake.",
         {.with = "points", .otherwise = "from the ground", .step = 0.05}},
        {"discharge_m3s", &River::discharge_m3s, from(0, most_discharge_m3s),
         "At its source. Tributaries add theirs.",
         {.otherwise = fmt::format("{}, or what flows in", River::usual_discharge_m3s),
          .usual = River::usual_discharge_m3s, .from_map = true}},
        {"speed_mps", &River::speed_mps, from(0, 6), "The mean speed of every section.",
         {.without = {"discharge_m3s"}, .otherwise = "from the discharge", .usual = 1.0}},
        {"section", &River::section, one_of("section", {"natural", "box", "vee"}),
         "A parabola, upright walls, or straight sides.", {.used = {"with `carve = true`", is_carved_river}}},
        {"smooth", &River::smooth, any(), "A spline joins the points, in place of straight reaches and sharp corners.",
         {.label = "Smooth bends"}},
        {"falls", &River::falls, any(), "Turn it off for no falls but those that are placed.", {.label = "Falls at cliffs"}},
        {"flow", &River::flow, one_of("flow", {"guided", "hydraulic"}),
         "Guided flow is quick. Hydraulic flow solves the shallow-water equations, for eddies and true levels, "
         "and may spread beyond `width_m`."},
        {"manning_n", &River::manning_n, from(0, 1), "The bed's roughness.",
         {.label = "Manning's n", .step = 0.0005, .used = with_levels_found}},
        {"outflow_level_m", &River::outflow_level_m, any_level(), "The level at the last point.",
         {.otherwise = "that of the water it ends in, or of uniform flow", .label = "Level at end", .step = 0.02,
          .used = with_levels_found}},
        {"blend_m", &River::blend_m, from(0, widest_river_m), "Distance over which its colour fades at its mouth.",
         {.otherwise = "a plume, or two widths in another river", .usual = 2 * River::usual_width_m}},
        {"carve", &River::carve, any(), "Turn it off where the terrain has the real bed.", {.label = "Carve a bed"}},
        water_row<River>(),
    })};
    return table;
}

const Table<PlacedFall>& fall() {
    static const Table<PlacedFall> table{{"fall", Heading::repeated, "A fall on a carved river."}, {
        {"at", &PlacedFall::at, in_the_world(), "Its lip, on the river.", {.required = true, .unit = "m"}},
        {"drop_m", &PlacedFall::drop_m, from(0.1, 2000), "From the lip to the pool.", {.required = true, .step = 0.05}},
    }};
    return table;
}

const Table<Paint>& paint() {
    static const Table<Paint> table{
        {"paint", Heading::repeated, "Overrules the bake inside an outline, or along a stroke. Later ones win."}, {
        {"outline", &Paint::outline, ring_around("paint"), "Joined by straight lines.", {.unless = "points"}},
        {"points", &Paint::points, line(), "A stroke, in place of `outline`."},
        {"width_m", &Paint::width_m, positive(widest_river_m), "Of the stroke.", {.used = {"with `points`", is_stroke}}},
        {"fade_m", &Paint::fade_m, from(0, 1000), "How far outside it the paint fades away. `dry` has a sharp edge."},
        {"flow_mps", &Paint::flow_mps, from(-fastest_mps, fastest_mps), "The current.",
         {.otherwise = "as baked", .usual = Numbers{1, 0}}},
        {"speed_mps", &Paint::speed_mps, from(0, fastest_mps), "A current that follows the stroke.",
         {.without = {"flow_mps"}, .otherwise = "as baked", .usual = 1.0, .used = {"with `points`", is_stroke}}},
        {"foam", &Paint::foam, from(0, 1), "How much there is: 0 clears it, and 1 is a sheet.",
         {.otherwise = "as baked", .usual = 0.6}},
        {"waves", &Paint::waves, from(0, 4), "Multiplies their height.", {.otherwise = "as baked", .usual = 0.0}},
        {"water", &Paint::water, such_as(built_in_waters()), "A [water type](scenes.md#water-and-looks).",
         {.otherwise = "as baked"}},
        {"dry", &Paint::dry, any(), "Takes the water away, and leaves the ground."},
    }};
    return table;
}

const Table<LiveRegion>& live() {
    static const Table<LiveRegion> table{
        {"live", Heading::repeated, "Inside its outline, water is [simulated](live.md). It starts as baked."}, {
        {"outline", &LiveRegion::outline, ring_around("region"), "Joined by straight lines.", {.required = true}},
        {"manning_n", &LiveRegion::manning_n, from(0, 1), "The ground's roughness.", {.label = "Manning's n", .step = 0.0005}},
        {"edge", &LiveRegion::edge, one_of("edge", {"downhill", "wall", "open"}),
         "What a flood does [at the outline](live.md#at-the-outline), on dry land."},
        {"rain_mmph", &LiveRegion::rain_mmph, from(0, most_rain_mmph), "Millimetres an hour.", {.label = "Rain", .unit = "mm/h", .step = 0.5}},
        {"water", &LiveRegion::water, such_as(built_in_waters()), "The [water type](scenes.md#water-and-looks) of a flood.",
         {.otherwise = "that of its largest body"}},
    }};
    return table;
}

const Table<PlacedGate>& gate() {
    static const Table<PlacedGate> table{{"gate", Heading::repeated, "A wall in live water, which opens by sinking."}, {
        {"points", &PlacedGate::points, line(), "Joined by straight lines.", {.required = true}},
        {"crest_m", &PlacedGate::crest_m, from(-most_live_height_m, most_live_height_m), "The height of its top.",
         {.required = true, .step = 0.05}},
        {"opens_s", &PlacedGate::opens_s, from(0, 1e9), "When it opens.",
         {.otherwise = "never", .usual = 5.0, .label = "Opens at", .step = 0.05}},
        {"opening_s", &PlacedGate::opening_s, from(0, longest_opening_s), "How long that takes.",
         {.label = "Opens over", .step = 0.05}},
    }};
    return table;
}

const Table<PlacedSpring>& spring() {
    static const Table<PlacedSpring> table{{"spring", Heading::repeated, "A source in live water."}, {
        {"at", &PlacedSpring::at, in_the_world(), "Where it wells up.", {.required = true, .unit = "m"}},
        {"discharge_m3s", &PlacedSpring::discharge_m3s, from(-most_live_discharge_m3s, most_live_discharge_m3s),
         "A drain if negative.", {.required = true, .step = 0.02}},
    }};
    return table;
}

const Table<Surface>& surface() {
    static const Table<Surface> table{{"surface", Heading::repeated, "An artist's mesh as water.", &look()}, {
        name_row<Surface>("surface", false),
        {"file", types::path, any(), "A [mesh](meshes.md).",
         {.required = true, .given_as = "the path of a .glb or .gltf file"}},
        {"position", types::xyz, any(), "Of the mesh's origin.", {.usual = Numbers{0, 0, 0}, .unit = "m"}},
        {"yaw_deg", types::number, any(), "A turn from +x towards +z.", {.usual = 0.0}},
        {"depth_m", &Surface::depth_m, positive(deepest_m),
         "Its greatest depth; the terrain is the bed where that is nearer.", {.step = 0.02}},
        {"flow_mps", &Surface::flow_mps,
         {.lowest = -fastest_mps, .highest = fastest_mps, .choices = {"downhill", "mesh"}, .noun = "flow"},
         "One current for all of it, one that runs down its slopes, or [one in its vertex colours](meshes.md#flow)."},
        {"speed_mps", &Surface::speed_mps, from(0, fastest_mps), "Of that current, at full strength.",
         {.otherwise = "downhill, by the slope; else 1", .usual = 1.0,
          .used = {"with `\"downhill\"` or `\"mesh\"`", has_uneven_flow}}},
        water_row<Surface>(),
    }};
    return table;
}

const Table<Dressing>& dressing() {
    static const Table<Dressing> table{{"dressing", Heading::single, "What is strewn along all water."}, {
        {"built_in", &Dressing::built_in_rules, any(),
         "Tarn's own rules for boulders, logs, reeds and bank trees, beside the scene's.",
         {.otherwise = "`true` if the scene has `[dressing]`", .label = "Boulders, logs, reeds and trees"}},
        {"seed", &Dressing::seed, any(), "For all rules."},
    }};
    return table;
}

const Table<ScatterRule>& scatter() {
    static const Table<ScatterRule> table{{"scatter", Heading::repeated, "A rule that strews props."}, {
        kind_row<ScatterRule>(),
        {"file", types::path, any(), "A [mesh](meshes.md), in place of `kind`."},
        {"per_hectare", &ScatterRule::per_hectare, from(0, 10000), "Props on 100 × 100 m of ground that fits the rule.",
         {.required = true, .given_as = "the number of props on 100 x 100 m of fitting ground"}},
        {"size_m", &ScatterRule::size_m, positive(), "As a prop's.", {.otherwise = "0.5 to 1.5 times a prop's"}},
        {"shore_m", &ScatterRule::shore_m, from(-widest_river_m, widest_river_m),
         "Distances from the shore that fit, positive in water, [within its reach](baking.md#dressing)."},
        {"speed_mps", &ScatterRule::speed_mps, from(0, 100), "Speeds of the current that fit."},
    }};
    return table;
}

const Table<PlacedProp>& prop() {
    static const std::string size = fmt::format(
        "Diameter, length or height, {} to {}; or a mesh's longest side.", built_in_prop_sizes_m.low,
        built_in_prop_sizes_m.high);
    static const Table<PlacedProp> table{{"prop", Heading::repeated, "One prop."}, {
        kind_row<PlacedProp>(),
        {"file", types::path, any(), "A [mesh](meshes.md), in place of `kind`."},
        {"position", types::xz_or_xyz, in_the_world(), "Where it stands.", {.required = true, .unit = "m"}},
        {"size_m", &PlacedProp::size_m, positive(), size,
         {.otherwise = fmt::format("by kind, {}; a mesh's own", fmt::join(usual_prop_sizes_m, ", ")), .step = 0.02}},
        {"yaw_deg", &PlacedProp::yaw_deg, from(-360, 360), "A turn from +x towards +z.", {.label = "Turn", .step = 1}},
    }};
    return table;
}

const Table<Lamp>& lamp() {
    static const Table<Lamp> table{{"lamp", Heading::repeated, "A point light or a spot."}, {
        {"position", &Lamp::position, in_the_world(), "Where it hangs.", {.required = true, .unit = "m"}},
        {"color", &Lamp::color, from(0, 1), "Linear."},
        {"candela", &Lamp::candela, from(0, 1e9), "Its intensity.", {.unit = "cd"}},
        {"range_m", &Lamp::range_m, positive(1e5), "How far it reaches."},
        {"direction", &Lamp::direction, in_the_world(), "A spot's axis."},
        {"cone_deg", &Lamp::cone_deg, positive(180), "A spot's angle from its axis; 180 shines all round."},
    }};
    return table;
}

const Table<Scene>& images() {
    static const Table<Scene> table{{"images", Heading::single, "Pictures in place of generated ones."}, {
        {"sky", &Scene::sky_image, any(), "An equirectangular Radiance `.hdr` or OpenEXR file.",
         {.otherwise = "a computed sky"}},
        {"foam", &Scene::foam_image, any(), "A tiling PNG, JPEG, TGA or BMP.", {.otherwise = "generated"}},
        {"algae", &Scene::algae_image, any(), "A tiling PNG, JPEG, TGA or BMP.", {.otherwise = "generated"}},
    }};
    return table;
}

const Table<Camera>& camera() {
    static const Table<Camera> table{{"camera", Heading::repeated, "A view to draw."}, {
        {"name", &Camera::name, any(), "Unique among cameras.", {.otherwise = "`camera1`, `camera2`, ..."}},
        {"position", &Camera::position, in_the_world(), "Where it is.", {.required = true, .unit = "m", .step = 0.2}},
        {"look_at", &Camera::look_at, in_the_world(), "Another point, which it faces.",
         {.required = true, .unit = "m", .step = 0.2}},
        {"fov_deg", &Camera::fov_deg, from(0.1, 170), "Field of view, from top to bottom.",
         {.label = "Field of view", .step = 0.2}},
    }};
    return table;
}

// clang-format on

std::span<const AnyTable* const> tables() {
    static const auto all = std::to_array<const AnyTable*>(
        {&terrain(),  &bake(),    &wind(),    &swell(), &water(),  &ocean(), &lake(),
         &river(),    &fall(),    &surface(), &paint(), &live(),   &gate(),  &spring(),
         &dressing(), &scatter(), &prop(),    &lamp(),  &images(), &camera()});
    return all;
}

Key built_in_size(Key size_m) {
    size_m.allowed = from(built_in_prop_sizes_m.low, built_in_prop_sizes_m.high);
    return size_m;
}

} // namespace tarn::keys
