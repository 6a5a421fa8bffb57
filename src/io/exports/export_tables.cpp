#include "io/exports/export_tables.hpp"

#include "io/exports/sampler.hpp"
#include "io/meshes/model_size.hpp"
#include "world/state.hpp"

#include <tarn/csv.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace tarn::io {
namespace {

std::string splines_csv(const WorldInfo& info, std::span<const RiverLine> rivers) {
    std::string text = "river,water,x,z,level_m,width_m,depth_m,speed_mps,discharge_m3s,easting,northing\n";
    for (const RiverLine& river : rivers) {
        const Body& body = info.bodies[river.body];
        for (const RiverPoint& point : river.points) {
            const DVec3 at = point.position;
            text += fmt::format("{},{},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f}\n",
                                csv_text(body.name), csv_text(info.waters[body.water].name), at.x, at.z, at.y,
                                point.width_m, point.depth_m, point.speed_mps, point.discharge_m3s,
                                info.map.easting + at.x / info.map.metres_per_unit,
                                info.map.northing - at.z / info.map.metres_per_unit);
        }
    }
    return text;
}

std::string splines_json(const WorldInfo& info, std::span<const RiverLine> rivers) {
    using Json = nlohmann::ordered_json;
    const auto thousandths = [](double value) { return std::round(1000 * value) / 1000; };
    Json list = Json::array();
    for (const RiverLine& river : rivers) {
        Json points = Json::array();
        for (const RiverPoint& point : river.points) {
            points.push_back({{"x", thousandths(point.position.x)},
                              {"z", thousandths(point.position.z)},
                              {"level_m", thousandths(point.position.y)},
                              {"width_m", thousandths(point.width_m)},
                              {"depth_m", thousandths(point.depth_m)},
                              {"speed_mps", thousandths(point.speed_mps)},
                              {"discharge_m3s", thousandths(point.discharge_m3s)}});
        }
        const Body& body = info.bodies[river.body];
        list.push_back({{"name", body.name}, {"water", info.waters[body.water].name}, {"points", points}});
    }
    return Json{{"rivers", list}}.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace

Result<std::size_t> export_props(World& world, const ExportDesc& desc, const Output& output,
                                 const Tasks& tasks) {
    constexpr std::string_view kinds[] = {"boulder", "log", "reeds", "tree", "model"};
    const Snapshot start = world.snapshot();
    const WorldInfo& info = start.info();
    const double block_m = loaded_cells * info.cell_m;
    std::map<std::pair<double, double>, std::vector<std::size_t>> blocks;
    for (std::size_t index = 0; index < info.props.size(); ++index) {
        const DVec3 at = info.props[index].position;
        if (is_in_area(desc, at)) {
            blocks[{std::floor(at.x / block_m), std::floor(at.z / block_m)}].push_back(index);
        }
    }
    std::map<std::size_t, std::uint16_t> bodies; // by prop
    for (const auto& [block, indices] : blocks) {
        const Xz middle{(block.first + 0.5) * block_m, (block.second + 0.5) * block_m};
        TARN_TRY(world.load_around({&middle, 1}, 0.71 * block_m, tasks));
        const Snapshot loaded = world.snapshot();
        for (const std::size_t index : indices) {
            // A query would call the place dry where the prop itself breaks the surface.
            const DVec3 at = info.props[index].position;
            bodies[index] = sample_field(loaded.state(), {at.x, at.z}).texel.body;
        }
    }
    std::vector<double> model_sizes_m(info.models.size());
    std::ranges::transform(info.models, model_sizes_m.begin(), longest_side_m);

    std::string text = "kind,model,x,y,z,size_m,scale,yaw_deg,variant,body,easting,northing\n";
    for (const auto& [index, body] : bodies) {
        const Prop& prop = info.props[index];
        const DVec3 at = prop.position;
        const bool has_model = prop.kind == PropKind::model && prop.model < info.models.size();
        text +=
            fmt::format("{},{},{:.3f},{:.3f},{:.3f},{:g},{:g},{:.2f},{},{},{:.3f},{:.3f}\n",
                        kinds[static_cast<std::size_t>(prop.kind)],
                        has_model ? csv_text(info.models[prop.model].name) : "", at.x, at.y, at.z,
                        prop.size_m * (has_model ? model_sizes_m[prop.model] : 1), prop.size_m, prop.yaw_deg,
                        prop.variant, body != no_body ? csv_text(info.bodies[body].name) : "",
                        info.map.easting + at.x / info.map.metres_per_unit,
                        info.map.northing - at.z / info.map.metres_per_unit);
    }
    TARN_TRY(write_output(output, std::as_bytes(std::span(text))));
    return bodies.size();
}

Result<std::size_t> export_splines(const World& world, const ExportDesc& desc, const Output& output) {
    const Snapshot start = world.snapshot();
    const WorldInfo& info = start.info();
    std::vector<RiverLine> rivers = start.state().resident->index.rivers;
    if (rivers.empty() && std::ranges::count(info.bodies, BodyKind::river, &Body::kind) > 0) {
        return Error{"needs the rivers' lines, which this world was baked without; bake it again, or export "
                     "from its scene",
                     utf8(output.path)};
    }
    std::erase_if(rivers, [&](const RiverLine& river) {
        return std::ranges::none_of(
            river.points, [&](const RiverPoint& point) { return is_in_area(desc, point.position); });
    });
    const std::string text =
        ending_of(desc) == ".csv" ? splines_csv(info, rivers) : splines_json(info, rivers);
    TARN_TRY(write_output(output, std::as_bytes(std::span(text))));
    return rivers.size();
}

} // namespace tarn::io
