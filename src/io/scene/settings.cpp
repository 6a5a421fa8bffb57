#include "io/scene/settings.hpp"

#include "io/meshes/model_size.hpp"
#include "io/scene/keys.hpp"

#include <cmath>
#include <numbers>

namespace tarn::io {
namespace fs = std::filesystem;
namespace {

WaterType read_water(const SceneTable& table, const fs::path& folder) {
    const Stated stated(table, keys::water(), folder);
    const WaterType* start = find_water_type(stated.get<std::string>(table.has("like") ? "like" : "name"));
    WaterType water = stated.over(start != nullptr ? *start : *find_water_type(Lake{}.water));
    water.look = Stated(table, keys::look()).over(water.look);
    for (float* channel : {&water.scattering_per_m.x, &water.scattering_per_m.y, &water.scattering_per_m.z}) {
        *channel *= stated.get<float>("turbidity");
    }
    const Result<WaterType> asked =
        water_with({stated.find<Vec3>("color"), stated.find<double>("color_depth_m"),
                    stated.find<double>("visibility_m")},
                   water);
    if (!asked) {
        table.fail(asked.error().field, asked.error().message);
    }
    return asked ? *asked : water;
}

std::optional<Model> read_model(const SceneTable& table, const fs::path& path, const NamedFiles& files,
                                Scene& scene, VertexColors colors = VertexColors::tinted) {
    if (!table.status()) {
        return std::nullopt;
    }
    Result<Model> model = files.load_model(path, scene.shape_files, colors);
    if (!model) {
        table.fail("file", model.error().text());
        return std::nullopt;
    }
    return *std::move(model);
}

Surface read_surface(const SceneTable& table, const NamedFiles& files, Scene& scene) {
    const Stated stated(table, keys::surface(), files.folder);
    Surface surface = stated.over({.source = table.source()});
    surface.look = read_look(table, surface.water, scene.waters);
    const auto origin = stated.get<DVec3>("position");
    const double yaw = stated.get<double>("yaw_deg") * std::numbers::pi / 180;
    const auto turned = [&](double x, double z) {
        return Xz{x * std::cos(yaw) - z * std::sin(yaw), x * std::sin(yaw) + z * std::cos(yaw)};
    };
    const auto model =
        read_model(table, stated.get<fs::path>("file"), files, scene, VertexColors::as_painted);
    if (!model) {
        return surface;
    }
    const bool has_painted_flow = surface.flow_mps.kind == SurfaceFlow::Kind::mesh;
    for (const ModelVertex& vertex : model->vertices) {
        const Xz offset = turned(vertex.position.x, vertex.position.z);
        surface.vertices.push_back({origin.x + offset.x, origin.y + vertex.position.y, origin.z + offset.z});
        if (has_painted_flow) {
            const Xz flow = turned(2.0 * vertex.color.x - 1, 2.0 * vertex.color.y - 1);
            const double most = std::max({std::abs(flow.x), std::abs(flow.z), 1.0});
            surface.vertex_flows.push_back({flow.x / most, flow.z / most});
        }
    }
    if (has_painted_flow && std::ranges::all_of(model->vertices, [](const ModelVertex& vertex) {
            return std::min({vertex.color.x, vertex.color.y, vertex.color.z}) == 1;
        })) {
        table.fail("flow_mps", "is \"mesh\", and the mesh has no vertex colours; export them as COLOR_0");
    }
    return surface;
}

/// Reads [[scatter]] and [[prop]]. A model that several of them name is loaded once.
class DressingReader {
public:
    DressingReader(Scene& scene, const NamedFiles& files) : scene_(scene), files_(files) {}

    void add_rule(const SceneTable& table) {
        const Stated stated(table, keys::scatter(), files_.folder);
        ScatterRule rule = stated.over({.source = table.source()});
        const Shape shape = give_shape(rule, table, stated.get<fs::path>("file"));
        rule.size_m =
            table.has("size_m")
                ? Interval{rule.size_m.low / shape.metres_per_size, rule.size_m.high / shape.metres_per_size}
                : Interval{rule.size_m.low * shape.usual_size, rule.size_m.high * shape.usual_size};
        scene_.dressing.rules.push_back(std::move(rule));
    }

    void add_prop(const SceneTable& table) {
        const Stated stated(table, keys::prop(), files_.folder);
        PlacedProp prop = stated.over({.source = table.source()});
        const Shape shape = give_shape(prop, table, stated.get<fs::path>("file"));
        if (const auto place = stated.get<keys::Numbers>("position"); !place.empty()) {
            prop.place = {place.front(), place.back()};
            prop.height_m = place.size() == 3 ? std::optional(place[1]) : std::nullopt;
        }
        prop.size_m = table.has("size_m") ? prop.size_m / shape.metres_per_size : shape.usual_size;
        scene_.dressing.props.push_back(std::move(prop));
    }

private:
    struct Shape {
        std::uint16_t model = 0;
        double usual_size = 1;
        double metres_per_size = 1; // a model's size is a scale, but a scene gives its longest side
    };

    Shape give_shape(auto& prop, const SceneTable& table, const fs::path& file) {
        if (!table.has("file")) {
            return {.usual_size = keys::usual_prop_sizes_m.at(static_cast<std::size_t>(prop.kind))};
        }
        const auto [known, is_new] = models_.try_emplace(file.lexically_normal());
        if (auto model = is_new ? read_model(table, known->first, files_, scene_) : std::nullopt) {
            known->second = {.model = static_cast<std::uint16_t>(scene_.dressing.models.size()),
                             .metres_per_size = longest_side_m(*model)};
            scene_.dressing.models.push_back(*std::move(model));
        }
        prop.kind = PropKind::model;
        prop.model = known->second.model;
        return known->second;
    }

    Scene& scene_;
    const NamedFiles& files_;
    std::map<fs::path, Shape> models_;
};

void read_dressing(const SceneTable& root, const NamedFiles& files, Scene& scene) {
    if (const auto table = root.table("dressing")) {
        scene.dressing = Stated(*table, keys::dressing(), files.folder)
                             .over({.built_in_rules = true, .source = table->source()});
    }
    DressingReader reader(scene, files);
    for (const SceneTable& table : root.tables("scatter")) {
        reader.add_rule(table);
    }
    for (const SceneTable& table : root.tables("prop")) {
        reader.add_prop(table);
    }
}

void read_images(const SceneTable& table, const NamedFiles& files, Scene& scene) {
    const Stated stated(table, keys::images(), files.folder);
    scene = stated.over(std::move(scene));
    for (const keys::Key& key : keys::images().keys) {
        if (key.type.form == keys::Form::path && table.has(key.name) && table.status()) {
            if (const auto found = files.find(stated.get<fs::path>(key.name)); !found) {
                table.fail(key.name, found.error().text());
            }
        }
    }
}

/// For tables whose rows say everything.
template <class Owner>
std::vector<Owner> read_each(const SceneTable& root, const keys::Table<Owner>& rows, const fs::path& folder) {
    const std::vector<SceneTable> tables = root.tables(rows.name);
    std::vector<Owner> owners(tables.size());
    std::ranges::transform(tables, owners.begin(), [&](const SceneTable& table) {
        return Stated(table, rows, folder).over({.source = table.source()});
    });
    return owners;
}

} // namespace

Scene read_settings(const SceneTable& root, const NamedFiles& files) {
    const fs::path& folder = files.folder;
    Scene scene;
    if (const auto table = root.table("bake")) {
        scene = Stated(*table, keys::bake(), folder).over({.bake_source = table->source()});
    }
    if (const auto table = root.table("wind")) {
        scene.wind = Stated(*table, keys::wind(), folder).over({});
        scene.wind_source = table->source();
    }
    for (const SceneTable& table : root.tables("swell")) {
        scene.swells.push_back(Stated(table, keys::swell(), folder).over({}));
        scene.swell_sources.push_back(table.source());
    }
    for (const SceneTable& table : root.tables("water")) {
        scene.waters.push_back(read_water(table, folder));
        scene.water_sources.push_back(table.source());
    }
    for (const SceneTable& table : root.tables("surface")) {
        scene.surfaces.push_back(read_surface(table, files, scene));
    }
    read_dressing(root, files, scene);
    scene.falls = read_each(root, keys::fall(), folder);
    scene.paints = read_each(root, keys::paint(), folder);
    scene.live_regions = read_each(root, keys::live(), folder);
    scene.gates = read_each(root, keys::gate(), folder);
    scene.springs = read_each(root, keys::spring(), folder);
    scene.lamps = read_each(root, keys::lamp(), folder);
    scene.cameras = read_each(root, keys::camera(), folder);
    if (const auto table = root.table("images")) {
        read_images(*table, files, scene);
    }
    if (const auto table = root.table("environment")) {
        scene.environment_json = table->json();
        scene.environment_source = table->source();
    }
    return scene;
}

} // namespace tarn::io
