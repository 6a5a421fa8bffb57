#include "cli/conditions.hpp"
#include "cli/console.hpp"
#include "cli/loading.hpp"
#include "cli/maps.hpp"
#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "core/try.hpp"
#include "io/exports/export_output.hpp"
#include "io/files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tarn::cli {
namespace {

/// What `Exported::count` counts.
const char* things_in(Layer layer) {
    switch (layer) {
    case Layer::mesh:
        return "triangles";
    case Layer::falls:
        return "falls";
    case Layer::splines:
        return "rivers";
    default:
        return "props";
    }
}

/// Whether the file cannot be decoded without numbers that it has no room for.
bool has_legend(const ExportDesc& desc) {
    const std::string ending = io::ending_of(desc);
    return desc.layer == Layer::material || ending == ".png" || ending == ".r16";
}

template <class Things>
nlohmann::ordered_json names_of(const Things& things) {
    auto names = nlohmann::ordered_json::array();
    for (const auto& thing : things) {
        names.push_back(thing.name);
    }
    return names;
}

nlohmann::ordered_json describe(const ExportOptions& options, const Exported& done, const WorldInfo& info) {
    nlohmann::ordered_json about{{"file", options.path.string()},
                                 {"layer", layer_names.at(static_cast<std::size_t>(options.layer))}};
    if (!io::is_image(options.layer)) {
        about[things_in(options.layer)] = done.count;
    }
    if (done.spacing_m) {
        about["spacing_m"] = *done.spacing_m;
    }
    if (options.tiles) {
        about["tiles"] = *options.tiles;
        for (const std::filesystem::path& file : done.files) {
            about["files"].push_back(file.filename().string());
        }
    }
    if (io::is_image(options.layer) || options.layer == Layer::mesh) {
        about["size"] = {done.columns, done.rows};
        about["cell_m"] = {done.cell_m.x, done.cell_m.z};
        about["origin_m"] = {done.origin_m.x, done.origin_m.z};
    }
    if (done.height_range_m) {
        about["height_range_m"] = *done.height_range_m;
    }
    if (done.max_speed_mps) {
        about["max_speed_mps"] = *done.max_speed_mps;
        about["green"] = options.green_north ? "north" : "south";
    }
    if (options.layer == Layer::material) {
        about["bed_materials"] = {"none", "rock", "gravel", "sand", "silt"};
        about["water_types"] = names_of(info.waters);
        about["bodies"] = names_of(info.bodies);
    }
    return about;
}

/// `about` gains the legend's mark, as its last key.
Result<void> write_legend(const io::Output& output, nlohmann::ordered_json& about) {
    about["mark"] = "";
    const std::string text = about.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
    const std::size_t closing_quote = text.rfind('"');
    TARN_ASSIGN(about["mark"],
                io::write_marked(output, text.substr(0, closing_quote), text.substr(closing_quote)));
    return {};
}

void print_summary(const ExportOptions& options, const Exported& done) {
    const std::string written =
        options.tiles ? fmt::format("{} tiles from {}", done.files.size(), done.files.front().string())
                      : options.path.string();
    if (!io::is_image(options.layer)) {
        print_line("Wrote {}: {} {}{}", written, done.count, things_in(options.layer),
                   done.spacing_m ? fmt::format(", at most {:g} m along x or z", *done.spacing_m) : "");
        return;
    }
    print_line("Wrote {}: {} x {} pixels of {:g} x {:g} m", written, done.columns, done.rows, done.cell_m.x,
               done.cell_m.z);
    if (done.height_range_m) {
        print_line("0 is {} m and 65535 is {} m", done.height_range_m->front(), done.height_range_m->back());
    }
    if (done.max_speed_mps) {
        print_line("128 is still, and 255 is {} m/s: red to the east, green to the {}", *done.max_speed_mps,
                   options.green_north ? "north" : "south");
    }
}

} // namespace

Result<void> run_export(const ExportOptions& options) {
    if (options.time_s ? !io::is_image(options.layer) : options.layer >= Layer::greatest_depth) {
        return Error{options.time_s ? "is for the layers that are images; leave it out"
                                    : "is needed for this layer; give the seconds that the flood is to run",
                     "", 0, "--time"};
    }
    const bool from_scene = !is_world_file(options.input);
    Outputs outputs{{io::output_of(options, from_scene)}};
    if (options.tiles) {
        TARN_TRY(check_export(options));
        outputs.files.clear();
        std::ranges::transform(io::parts_of(options, from_scene), std::back_inserter(outputs.files),
                               &io::Part::output);
    }
    if (has_legend(options)) {
        outputs.files.push_back({std::filesystem::path(options.path) += ".json", options.replace});
    }
    TARN_TRY(outputs.check_places({options.input}));
    TARN_TRY(check_export(options));
    const Tasks tasks = make_tasks();
    std::optional<Scene> scene;
    if (from_scene) {
        TARN_ASSIGN(scene, read_scene(options.input, tasks, paged_terrain));
        TARN_TRY(outputs.check_not_read_by(*scene));
    }
    TARN_TRY(outputs.check_replacements());
    TARN_ASSIGN(World world, scene ? bake_world(*scene, tasks) : World::open_file(options.input));
    TARN_TRY(step_to(options.time_s.value_or(0), world, tasks));
    TARN_ASSIGN(const Exported done, export_layer(world, scene ? &scene->terrain : nullptr, options, tasks));
    for (const std::string& warning : done.warnings) {
        print_remark("warning: {}", warning);
    }

    nlohmann::ordered_json about = describe(options, done, world.info());
    if (has_legend(options)) {
        TARN_TRY(write_legend(outputs.files.back(), about));
    }
    if (options.json) {
        print_json(about);
    } else {
        print_summary(options, done);
    }
    return {};
}

} // namespace tarn::cli
