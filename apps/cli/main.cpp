// The command line: what each command accepts, and what the exit status means.
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/commands/edit.hpp"
#include "cli/commands/env.hpp"
#include "cli/conditions.hpp"
#include "cli/maps.hpp"
#include "cli/outputs.hpp"
#include "cli/qualities.hpp"
#include "cli/scene_schema.hpp"
#include "cli/system.hpp"
#include "cli/terminal.hpp"
#include "core/suggest.hpp"
#include "scene/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdio>
#include <iostream>
#include <regex>
#include <sstream>

namespace tarn::cli {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;
constexpr int largest_picture_side = 8191; // in samples, as the stage has it

template <class Value>
CLI::Option* add_number(CLI::App& command, const char* name, Value& value, double most, const char* purpose) {
    const auto keep = [&value, name, most](double given) {
        if (!(std::abs(given) <= most)) {
            throw CLI::ValidationError(name, fmt::format("must be a number from {} to {}", -most, most));
        }
        value = given;
    };
    return command.add_option_function<double>(name, keep, purpose);
}

template <class Value>
void add_time(CLI::App& command, Value& time_s,
              const char* purpose = "The time in seconds, to which live water is stepped (default 0)") {
    add_number(command, "--time", time_s, 1e9, purpose)->type_name("S");
}

void add_device(CLI::App& command, std::string& device) {
    command.add_option("--device", device,
                       "Part of a Vulkan device's name, or its number from 0 (default: a real GPU)");
}

void add_picture_options(CLI::App& command, PictureOptions& options) {
    const auto keep_size = [&options](const std::string& text) {
        std::smatch parts;
        if (std::regex_match(text, parts, std::regex("([1-9][0-9]{0,4})[xX]([1-9][0-9]{0,4})"))) {
            options.size = {std::stoi(parts[1]), std::stoi(parts[2])};
        }
        if (parts.empty() || std::max(options.size.first, options.size.second) > largest_picture_side) {
            throw CLI::ValidationError(
                "--size", fmt::format("must be like 1280x720, and at most {} a side", largest_picture_side));
        }
    };
    command.add_option_function<std::string>("--size", keep_size, "In pixels (default 1280x720)")
        ->type_name("WxH");
    const auto keep_samples =
        [&options](int samples) { // options are taken in this order, so the size is known
            if (std::max(options.size.first, options.size.second) > largest_picture_side / samples) {
                throw CLI::ValidationError("--samples", fmt::format("{} allows a --size of at most {} a side",
                                                                    samples, largest_picture_side / samples));
            }
            options.samples = samples;
        };
    command
        .add_option_function<int>("--samples", keep_samples,
                                  "Along each side of a pixel (default: 1 for render, 2 for demo)")
        ->check(CLI::Range(1, 4));
    const auto keep_quality = [&quality = options.quality](const std::string& name) {
        quality = quality_named(name);
    };
    command.add_option_function<std::string>("--quality", keep_quality, "Of the water (default: medium)")
        ->check(CLI::IsMember({"low", "medium", "high"}));
    add_time(command, options.time_s);
    add_device(command, options.device);
    command.add_flag("--validate", options.validate,
                     "Run Vulkan's validation layer, and fail on any message");
}

void add_world_commands(CLI::App& app, Result<void>& outcome) {
    auto [bake, baking] = add_command(app, outcome, run_bake, "bake", "Bake a scene into a world file",
                                      "  tarn bake scenes/valley.toml -o valley.tarn");
    bake.add_option("scene", baking.scene, "A scene file")->required();
    bake.add_option("-o,--output", baking.output, "The world file to write")->required();
    bake.add_option("--threads", baking.threads, "How many to use (default: one for each core)")
        ->check(CLI::Range(1, 1024));
    bake.add_option("--cache", baking.cache,
                    "A folder to keep results in (default: tarn in your cache folder)");
    bake.add_flag("--no-cache", baking.no_cache, "Bake everything afresh, and keep nothing");

    auto [info, informing] =
        add_command(app, outcome, run_info, "info", "Describe a world file and check every checksum",
                    "  tarn info valley.tarn");
    info.add_option("world", informing.world, "A world file")->required();

    auto [query, querying] =
        add_command(app, outcome, run_query, "query", "Print the water at each point of a CSV file",
                    "  tarn query valley.tarn --points boats.csv --time 12.5\n"
                    "  tarn query lake.toml --points gauges.csv --map --keep");
    query.add_option("input", querying.input, "A scene or a world file")->required();
    query.add_option("--points", querying.points, "A CSV file with the columns x and z")->required();
    query.add_option("--pools", querying.pools, "A JSON file of water to add; a y column chooses a layer");
    add_time(query, querying.time_s);
    add_conditions(query, querying.conditions);
    query.add_flag("--map", querying.map,
                   "The points are easting and northing in the terrain's own system, or lat and lon");
    query.add_flag("--keep", querying.keep, "Print the file's other columns too");
    query.add_flag("--motion", querying.motion, "Add the velocity of the surface: its current and its waves");
}

void add_picture_commands(CLI::App& app, Result<void>& outcome) {
    auto [demo, showing] =
        add_command(app, outcome, run_demo, "demo",
                    "Open a built-in scene in the editor, or draw it into PNG files in this folder",
                    "  tarn demo\n  tarn demo lake --png\n  tarn demo falls --size 1920x1080");
    demo.add_option(
        "name", showing.name,
        "valley (the default), falls, rapids, lake, coast, storm, harbour, reef, underwater, night, "
        "waters, plume, swamp, canal, lava, dam or boat");
    demo.add_flag("--png", showing.pictures,
                  "Write pictures even with a display, as any option but --device does");
    add_picture_options(demo, showing);
    demo.parse_complete_callback([&command = demo, &pictures = showing.pictures] {
        for (const char* option :
             {"--size", "--samples", "--quality", "--time", "--validate", "--json", "--force"}) {
            pictures = pictures || command.count(option) > 0;
        }
    });

    auto [render, rendering] =
        add_command(app, outcome, run_render, "render", "Draw a scene into a picture",
                    "  tarn render scenes/valley.toml -o shore.png --camera shore\n"
                    "  tarn render scenes/valley.toml -o flow.png --frames 60\n"
                    "  tarn render scenes/valley.toml -o where.tif --view surface-position");
    render.add_option("scene", rendering.scene, "A scene file")->required();
    render.add_option("-o,--output", rendering.output, "A .png (tone-mapped), or an .exr or .tif (linear)")
        ->required();
    render.add_option("--camera", rendering.camera, "A camera of the scene (default: its first)");
    add_picture_options(render, rendering);
    add_conditions(render, rendering.conditions);
    render.add_option("--frames", rendering.frames, "Write this many numbered frames, 30 to the second")
        ->check(CLI::Range(1, 9999));
    add_number(render, "--exposure", rendering.exposure_stops, 20, "Stops brighter than the fixed exposure");
    std::vector<std::string> views{"picture", "surface-position"};
    views.insert(views.end(), debug_views().begin(), debug_views().end());
    render
        .add_option("--view", rendering.view,
                    "surface-position writes the water's world x, y and z; the rest are debug views")
        ->check(CLI::IsMember(views));
    const auto keep_path = [&path = rendering.tessellation](const std::string& name) {
        path = name == "raster" ? Tessellation::raster : Tessellation::compute;
    };
    render
        .add_option_function<std::string>("--tessellation", keep_path,
                                          "Default: compute where the device can")
        ->check(CLI::IsMember({"raster", "compute"}));

    auto [bench, timing] =
        add_command(app, outcome, run_bench, "bench", "Time Tarn beside its baselines",
                    "  tarn bench\n  tarn bench --only query_waves --json\n"
                    "  RADV_FORCE_FAMILY=navi21 tarn bench --shaders --quality low --device navi21");
    auto* only = bench.add_option("--only", timing.only, "One row's name, or the start of several");
    auto* chart =
        bench.add_option("--chart", timing.chart, "An SVG file to chart the rows in")->type_name("FILE.svg");
    auto* shaders =
        bench
            .add_flag("--shaders", timing.shaders,
                      "Count each pass's instructions, samples, registers and bytes, in place of the rows")
            ->excludes(only, chart);
    const auto keep_quality = [&quality = timing.quality](const std::string& name) {
        quality = quality_named(name);
    };
    bench
        .add_option_function<std::string>("--quality", keep_quality,
                                          "Whose passes to count (default: medium)")
        ->check(CLI::IsMember(std::vector<std::string>(quality_names.begin(), quality_names.end())))
        ->needs(shaders);
    add_device(bench, timing.device);
}

std::array<int, 2> size_from(const std::string& text, const char* option = "--size",
                             const char* examples = "2017 or 2048x1024") {
    std::smatch parts;
    if (!std::regex_match(text, parts, std::regex("([1-9][0-9]{0,7})(?:[xX]([1-9][0-9]{0,7}))?"))) {
        throw CLI::ValidationError(option, std::string("must be like ") + examples);
    }
    return {std::stoi(parts[1]), std::stoi(parts[parts[2].matched ? 2 : 1])};
}

void add_terrain_sizes(CLI::App& command, TerrainFile& terrain) {
    command.add_option("--cell", terrain.cell_m, "The scene's cell_m: metres between samples");
    command
        .add_option("--height-range", terrain.height_range_m, "Its height_range_m: metres at black and white")
        ->type_name("LOW HIGH");
    command.add_option(
        "--unit", terrain.unit,
        fmt::format("Its unit of heights: {}", fmt::join(keys::terrain()["unit"].allowed.choices, ", ")));
    const keys::Key& encoding = keys::terrain()["encoding"];
    const std::vector<std::string> encodings(encoding.allowed.choices.begin(),
                                             encoding.allowed.choices.end());
    const auto keep_encoding = [&terrain, &encoding](const std::string& name) {
        terrain.encoding = keys::Member<HeightEncoding>::make(name, encoding);
    };
    command
        .add_option_function<std::string>("--encoding", keep_encoding,
                                          "Its encoding of heights in a colour picture")
        ->check(CLI::IsMember(encodings));
    const auto keep_size = [&terrain](const std::string& text) { terrain.size = size_from(text); };
    command
        .add_option_function<std::string>("--size", keep_size, "Its size: the columns and rows of a raw file")
        ->type_name("N|WxH");
}

void add_edit_command(CLI::App& app, Result<void>& outcome) {
    auto [edit, options] = add_command(app, outcome, run_edit, "edit", "Draw rivers and lakes in a window",
                                       "  tarn edit valley.tif\n  tarn edit scenes/valley.toml\n  tarn edit "
                                       "island.r16 --cell 2 --height-range -50 600");
    edit.add_option("file", options.file.path,
                    "A .toml scene, or a terrain for a new one (default: an empty valley)");
    add_terrain_sizes(edit, options.file);
    const auto keep_scale = [&scale = options.scale](double given) {
        if (!(given >= 0.5 && given <= 4)) {
            throw CLI::ValidationError("--scale", "must be a number from 0.5 to 4");
        }
        scale = given;
    };
    edit.add_option_function<double>("--scale", keep_scale,
                                     "The size of text and handles (default: the display's)");
    add_device(edit, options.device);
    edit.add_flag("--validate", options.validate, "Run Vulkan's validation layer, and fail on any message");
    edit.add_flag("--verbose", options.verbose, "Print a line for each edit, bake, view and picture");
}

void add_init_command(CLI::App& app, Result<void>& outcome) {
    auto [init, options] = add_command(
        app, outcome, run_init, "init",
        "Write a scene with the streams, lakes and sea that a terrain suggests",
        "  tarn init valley.tif\n  tarn init island.r16 --cell 2 --height-range -50 600 -o island.toml");
    init.add_option("terrain", options.terrain.path,
                    "An elevation model or a height map, or an archive or a folder of tiles")
        ->required();
    init.add_option("tiles", options.terrain.more_paths, "More tiles");
    init.add_option("-o,--output", options.scene_path,
                    "The scene to write (default: the terrain's name, here)");
    add_terrain_sizes(init, options.terrain);
    init.add_option("--rivers", options.most_rivers, "At most this many (default: 24, or 250 km of them)")
        ->check(CLI::Range(0, 10000));
    init.add_option("--lakes", options.most_lakes, "At most this many (default 12)")
        ->check(CLI::Range(0, 10000));
    add_number(init, "--sea-level", options.sea_level_m, 25000,
               "In metres (default: 0, if the edges lie at or below it)")
        ->excludes(init.add_flag("!--no-sea", options.sea, "For land that lies below sea level"));
}

void add_export_command(CLI::App& app, Result<void>& outcome) {
    auto [command, options] =
        add_command(app, outcome, run_export, "export", "Write a layer for a game engine or a GIS",
                    "  tarn export valley.tarn --layer depth -o depth.tif\n"
                    "  tarn export valley.tarn --layer flow -o flow.png --size 2048\n"
                    "  tarn export scenes/valley.toml --layer terrain -o carved.r16 --size 4097\n"
                    "  tarn export valley.tarn --layer mesh -o water.glb\n"
                    "  tarn export scenes/dam.toml --layer arrival --time 120 -o arrival.tif");
    command.add_option("input", options.input, "A scene or a world file")->required();
    const auto keep_layer = [&layer = options.layer](const std::string& name) {
        layer = static_cast<Layer>(std::ranges::find(layer_names, name) - layer_names.begin());
    };
    command.add_option_function<std::string>("--layer", keep_layer, "What to write")
        ->required()
        ->check(CLI::IsMember(std::vector<std::string>(layer_names.begin(), layer_names.end())));
    command
        .add_option("-o,--output", options.path,
                    ".tif or .exr; .png for flow, foam, material or terrain; .r16 for terrain; .glb or .gltf "
                    "for mesh or falls; .csv for props or splines; .json for splines")
        ->required();
    const auto keep_size = [&size = options.size](const std::string& text) { size = size_from(text); };
    command.add_option_function<std::string>("--size", keep_size, "Pixels over the area, or of each tile")
        ->type_name("N|WxH")
        ->excludes(
            command.add_option("--cell", options.cell_m, "A pixel's side in metres (default: the bake's)"));
    const auto keep_area = [&area = options.area](const std::array<double, 4>& edges) {
        area = {Xz{edges[0], edges[1]}, Xz{edges[2], edges[3]}};
    };
    command
        .add_option_function<std::array<double, 4>>("--area", keep_area,
                                                    "West, north, east and south (default: the terrain)")
        ->type_name("X Z X Z");
    const auto keep_tiles = [&tiles = options.tiles](const std::string& text) {
        tiles = size_from(text, "--tiles", "4 or 4x2");
    };
    command
        .add_option_function<std::string>("--tiles", keep_tiles,
                                          "Columns and rows of files that share their edges")
        ->type_name("N|NxM");
    command.add_option("--spacing", options.spacing_m,
                       "The most metres between a mesh's vertices (default: the bake's cell, if it fits)");
    add_time(command, options.time_s, "Step live water to this time first");
    command.add_option("--height-range", options.height_range_m, "Metres at 0 and 65535, for 16-bit terrain")
        ->type_name("LOW HIGH");
    command.add_option("--max-speed", options.max_speed_mps, "Metres a second at 255, for a flow PNG");
    command.add_flag("--green-north", options.green_north,
                     "A flow PNG's green rises northwards, as Unity's v does");
}

void add_env_command(CLI::App& app, Result<void>& outcome) {
    auto [env, options] = add_command(
        app, outcome, run_env, "env", "Print the uniform blocks for a state file, as JSON",
        "  tarn env dusk.json --explain\n  tarn env dusk.json --std140 blocks --lightmap lightmap.png");
    env.add_option("state", options.state, "A state file (default: noon on the plains)");
    env.add_option("--presets", options.presets, "A file of more dimensions and biomes");
    add_time(env, options.time_s, "Step this many seconds on from the state");
    env.add_option("--game-version", options.game_version, "Whose block layouts to use (default 1.21.11)");
    env.add_flag("--explain", options.explain, "List the steps that made the fog's colour");
    env.add_flag("--layouts", options.layouts, "List each block's members and offsets");
    env.add_option("--std140", options.std140_folder, "A folder to write each block's bytes into");
    env.add_option("--lightmap", options.lightmap_png, "A PNG to write the lightmap into");
    env.add_option("--fog-chart", options.fog_chart_png, "A PNG to chart a day's sky and fog colours in");
    env.add_flag("--json")->description("The result is always JSON");
}

void add_schema_command(CLI::App& app) {
    app.add_subcommand("schema", "Print the JSON Schema of scene files, for a text editor's completion")
        ->footer("Examples:\n  tarn schema > scene.schema.json")
        ->callback([] { fmt::print("{}\n", scene_schema()); });
}

int refuse_command(const CLI::App& app, const std::string& word) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app.get_subcommands({})) {
        names.emplace_back(command->get_name());
    }
    print_remark("There is no command \"{}\"; {}", word, suggest(word, names));
    return exit_bad_usage;
}

int run(int argc, char** argv) {
    CLI::App app("Tarn: rivers, lakes and sea for open worlds", "tarn");
    app.set_version_flag("--version", TARN_VERSION);
    app.require_subcommand(0, 1);
    app.failure_message([](const CLI::App* /*app*/, const CLI::Error& usage) {
        return printable(usage.what()) + "\nRun with --help for more information.\n";
    });
    app.footer("Start with `tarn demo`. `tarn COMMAND --help` has examples.\nExit status: 0 done, 1 bad "
               "input or a failed check, 2 bad usage.");
    Result<void> outcome;
    add_picture_commands(app, outcome);
    add_edit_command(app, outcome);
    add_world_commands(app, outcome);
    add_init_command(app, outcome);
    add_schema_command(app);
    add_export_command(app, outcome);
    add_env_command(app, outcome);
    add_pack_command(app, outcome);
    add_completion_command(app, outcome);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& usage) {
        if (const auto words = app.remaining();
            app.get_subcommands().empty() && !words.empty() && !words.front().starts_with('-')) {
            return refuse_command(app, words.front());
        }
        std::ostringstream complaint; // a Windows console would take std::cerr's bytes for its own code page
        const int status = app.exit(usage, std::cout, complaint);
        fmt::print(stderr, "{}", complaint.str());
        return status == 0 ? 0 : exit_bad_usage;
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
        return exit_bad_usage;
    }
    if (outcome && std::fflush(stdout) != 0) {
        outcome = Error{"cannot write to standard output"};
    }
    if (!outcome) {
        print_error(outcome.error());
    }
    return outcome ? 0 : exit_failed;
}

} // namespace
} // namespace tarn::cli

int main(int argc, char** argv) {
    tarn::cli::prepare_process();
    try {
        return tarn::cli::run(argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("error: out of memory; try a larger bake cell or a smaller picture\n", stderr);
    } catch (const std::exception& failure) {
        tarn::cli::print_error({failure.what()});
    }
    return tarn::cli::exit_failed;
}
