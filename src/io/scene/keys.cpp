// The tables of a scene file that need no terrain. docs/scenes.md is their manual.
#include "io/scene/keys.hpp"

#include "core/suggest.hpp"
#include "io/files.hpp"
#include "io/meshes/gltf.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace tarn::io {
namespace fs = std::filesystem;
namespace {

void require(const SceneTable& table, std::string_view key, std::string_view form) {
    if (!table.has(key)) {
        table.fail(key, fmt::format("is missing; give it as {}", form));
    }
}

std::optional<Vec3> read_rgb(const SceneTable& table, std::string_view key) {
    const auto rgb = table.tuple(key, 3, "[red, green, blue]");
    if (!rgb) {
        return std::nullopt;
    }
    return Vec3{static_cast<float>((*rgb)[0]), static_cast<float>((*rgb)[1]), static_cast<float>((*rgb)[2])};
}

std::optional<Interval> read_interval(const SceneTable& table, std::string_view key) {
    const auto ends = table.numbers(key);
    if (ends && ends->size() > 2) {
        table.fail(key, fmt::format("has {} values; give one number, or [lowest, highest]", ends->size()));
    }
    return ends ? std::optional(Interval{ends->front(), ends->back()}) : std::nullopt;
}

WaterLook changed_look(const SceneTable& table, WaterLook look) {
    assign(look.amplitude, table.number("amplitude"));
    assign(look.scale, table.number("scale"));
    assign(look.speed, table.number("speed"));
    assign(look.roughness, table.number("roughness"));
    assign(look.foam, table.number("foam"));
    assign(look.algae, table.number("algae"));
    return look;
}

WaterType read_water(const SceneTable& table) {
    constexpr double most_turbidity = 1000;
    table.allow_only(
        {"name", "like", "absorption_per_m", "scattering_per_m", "backscatter_share", "turbidity"},
        look_keys);
    require(table, "name", "text in quotes");
    const std::string name = table.text("name").value_or("");
    std::vector<std::string_view> built_in;
    for (const WaterType& type : water_types()) {
        built_in.emplace_back(type.name);
    }
    const WaterType* start = find_water_type(find_water_type(name) != nullptr ? name : Lake{}.water);
    if (const auto like = read_choice(table, "like", "built-in water type", built_in)) {
        start = &water_types()[*like];
    }

    WaterType water = *start;
    water.name = name;
    water.look = changed_look(table, water.look);
    assign(water.absorption_per_m, read_rgb(table, "absorption_per_m"));
    assign(water.scattering_per_m, read_rgb(table, "scattering_per_m"));
    assign(water.backscatter_share, table.number("backscatter_share"));
    const double turbidity = table.number("turbidity").value_or(1);
    if (turbidity < 0 || turbidity > most_turbidity) {
        table.fail("turbidity", fmt::format("is {}, must be from 0 to {}", turbidity, most_turbidity));
    }
    for (float* channel : {&water.scattering_per_m.x, &water.scattering_per_m.y, &water.scattering_per_m.z}) {
        *channel *= static_cast<float>(turbidity);
    }
    return water;
}

std::optional<Model> read_model(const SceneTable& table, const fs::path& path, Scene& scene) {
    if (!table.status()) {
        return std::nullopt;
    }
    Result<Model> model = load_model(path, scene.shape_files);
    if (!model) {
        table.fail("file", model.error().text());
        return std::nullopt;
    }
    return *std::move(model);
}

Surface read_surface(const SceneTable& table, const fs::path& folder, Scene& scene) {
    table.allow_only({"name", "file", "position", "yaw_deg", "depth_m", "water"}, look_keys);
    require(table, "file", "the path of a .glb or .gltf file");
    Surface surface{.source = table.source()};
    assign(surface.name, table.text("name"));
    assign(surface.depth_m, table.number("depth_m"));
    assign(surface.water, table.text("water"));
    surface.look = read_look(table, surface.water, scene.waters);
    const DVec3 origin = read_xyz(table, "position").value_or(DVec3{});
    const double yaw = table.number("yaw_deg").value_or(0) * std::numbers::pi / 180;
    if (const auto model = read_model(table, read_path(table, folder), scene)) {
        for (const ModelVertex& vertex : model->vertices) {
            const Vec3 local = vertex.position;
            surface.vertices.push_back({origin.x + local.x * std::cos(yaw) - local.z * std::sin(yaw),
                                        origin.y + local.y,
                                        origin.z + local.x * std::sin(yaw) + local.z * std::cos(yaw)});
        }
    }
    return surface;
}

/// Reads [[scatter]] and [[prop]]. A model that several of them name is loaded once.
class DressingReader {
public:
    DressingReader(Scene& scene, fs::path folder) : scene_(scene), folder_(std::move(folder)) {}

    void add_rule(const SceneTable& table) {
        table.allow_only({"kind", "file", "per_hectare", "size_m", "shore_m", "speed_mps"});
        require(table, "per_hectare", "the number of props on 100 x 100 m of fitting ground");
        const Shape shape = read_shape(table);
        ScatterRule rule{.kind = shape.kind, .model = shape.model, .source = table.source()};
        assign(rule.per_hectare, table.number("per_hectare"));
        assign(rule.shore_m, read_interval(table, "shore_m"));
        assign(rule.speed_mps, read_interval(table, "speed_mps"));
        rule.size_m = {0.5 * shape.usual_size, 1.5 * shape.usual_size};
        if (const auto size = read_interval(table, "size_m")) {
            rule.size_m = {scaled(table, size->low, shape), scaled(table, size->high, shape)};
        }
        scene_.dressing.rules.push_back(std::move(rule));
    }

    void add_prop(const SceneTable& table) {
        table.allow_only({"kind", "file", "position", "size_m", "yaw_deg"});
        require(table, "position", "[x, z] on the ground, or [x, y, z]");
        const Shape shape = read_shape(table);
        PlacedProp prop{.kind = shape.kind, .model = shape.model, .source = table.source()};
        if (const auto place = table.numbers("position")) {
            if (place->size() != 2 && place->size() != 3) {
                table.fail("position", "must be [x, z] on the ground, or [x, y, z]");
            }
            prop.place = {place->front(), place->back()};
            prop.height_m = place->size() == 3 ? std::optional((*place)[1]) : std::nullopt;
        }
        const auto size = table.number("size_m");
        prop.size_m = size ? scaled(table, *size, shape) : shape.usual_size;
        assign(prop.yaw_deg, table.number("yaw_deg"));
        scene_.dressing.props.push_back(std::move(prop));
    }

private:
    struct Shape {
        PropKind kind = PropKind::boulder;
        std::uint16_t model = 0;
        double usual_size = 1;
        double metres_per_size = 1; // a model's size is a scale, but a scene gives its longest side
    };

    static double scaled(const SceneTable& table, double size_m, const Shape& shape) {
        if (size_m <= 0) {
            table.fail("size_m", fmt::format("is {}, must be greater than 0", size_m));
        }
        return size_m / shape.metres_per_size;
    }

    Shape read_shape(const SceneTable& table) {
        constexpr std::string_view kinds[] = {"boulder", "log", "reeds", "tree"}; // in PropKind's order
        constexpr double usual_sizes_m[] = {1, 4, 1.2, 10};
        require_one_of(table, "kind", "file");
        if (!table.has("file")) {
            const std::size_t kind = read_choice(table, "kind", "kind of prop", kinds).value_or(0);
            return {.kind = static_cast<PropKind>(kind), .usual_size = usual_sizes_m[kind]};
        }
        const fs::path path = read_path(table, folder_).lexically_normal();
        if (const auto known = models_.find(path); known != models_.end()) {
            return known->second;
        }
        std::optional<Model> model = read_model(table, path, scene_);
        if (!model) {
            return {};
        }
        const Shape shape{.kind = PropKind::model,
                          .model = static_cast<std::uint16_t>(scene_.dressing.models.size()),
                          .metres_per_size = longest_side_m(*model)};
        scene_.dressing.models.push_back(*std::move(model));
        return models_[path] = shape;
    }

    Scene& scene_;
    fs::path folder_;
    std::map<fs::path, Shape> models_;
};

void read_dressing(const SceneTable& root, const fs::path& folder, Scene& scene) {
    Dressing& dressing = scene.dressing;
    if (const auto table = root.table("dressing")) {
        table->allow_only({"seed", "built_in"});
        assign(dressing.seed, table->integer("seed"));
        dressing.built_in_rules = table->flag("built_in").value_or(true);
        dressing.source = table->source();
    }
    DressingReader reader(scene, folder);
    for (const SceneTable& table : root.tables("scatter")) {
        reader.add_rule(table);
    }
    for (const SceneTable& table : root.tables("prop")) {
        reader.add_prop(table);
    }
}

Lamp read_lamp(const SceneTable& table) {
    table.allow_only({"position", "color", "candela", "range_m", "direction", "cone_deg"});
    require(table, "position", "[x, y, z]");
    Lamp lamp{.source = table.source()};
    assign(lamp.position, read_xyz(table, "position"));
    assign(lamp.color, read_rgb(table, "color"));
    assign(lamp.candela, table.number("candela"));
    assign(lamp.range_m, table.number("range_m"));
    assign(lamp.direction, read_xyz(table, "direction"));
    assign(lamp.cone_deg, table.number("cone_deg"));
    return lamp;
}

Camera read_camera(const SceneTable& table) {
    table.allow_only({"name", "position", "look_at", "fov_deg"});
    Camera camera{.source = table.source()};
    assign(camera.name, table.text("name"));
    assign(camera.fov_deg, table.number("fov_deg"));
    for (const auto& [key, place] : {std::pair{"position", &camera.position}, {"look_at", &camera.look_at}}) {
        require(table, key, "[x, y, z]");
        assign(*place, read_xyz(table, key));
    }
    return camera;
}

void read_images(const SceneTable& table, const fs::path& folder, Scene& scene) {
    table.allow_only({"sky", "foam", "algae"});
    for (const auto& [key, path] :
         {std::pair{"sky", &scene.sky_image}, {"foam", &scene.foam_image}, {"algae", &scene.algae_image}}) {
        if (table.has(key)) {
            *path = read_path(table, folder, key);
            if (const auto found = local_file(*path); !found) {
                table.fail(key, found.error().text());
            }
        }
    }
}

} // namespace

void refuse_without(const SceneTable& table, std::string_view key, std::string_view partner) {
    if (table.has(key) && !table.has(partner)) {
        table.fail(key, fmt::format("applies only with {}; remove it", partner));
    }
}

void require_one_of(const SceneTable& table, std::string_view first, std::string_view second) {
    if (table.has(first) && table.has(second)) {
        table.fail(second, fmt::format("cannot go with {}; remove one of them", first));
    } else if (!table.has(first) && !table.has(second)) {
        table.fail(first, fmt::format("is missing; give {} or {}", first, second));
    }
}

std::optional<std::size_t> read_choice(const SceneTable& table, std::string_view key, std::string_view noun,
                                       std::span<const std::string_view> choices) {
    const auto text = table.text(key);
    if (!text) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(choices, *text);
    if (found == choices.end()) {
        table.fail(key, fmt::format("unknown {} \"{}\"; {}", noun, *text, suggest(*text, choices)));
        return std::nullopt;
    }
    return found - choices.begin();
}

fs::path read_path(const SceneTable& table, const fs::path& folder, std::string_view key) {
    return path_of(table, folder, key, table.text(key).value_or(""));
}

fs::path path_of(const SceneTable& table, const fs::path& folder, std::string_view key, std::string text) {
    std::ranges::replace(text, '\\', '/'); // a scene written on Windows works everywhere
    const fs::path path = path_from_utf8(text);
    if (is_remote(path)) {
        table.fail(key, fmt::format("\"{}\" is not a local file; download it, and give its path", text));
    }
    return folder / path;
}

std::optional<DVec3> read_xyz(const SceneTable& table, std::string_view key) {
    const auto xyz = table.tuple(key, 3, "[x, y, z]");
    return xyz ? std::optional(DVec3{(*xyz)[0], (*xyz)[1], (*xyz)[2]}) : std::nullopt;
}

std::optional<WaterLook> read_look(const SceneTable& table, std::string_view water,
                                   std::span<const WaterType> own_waters) {
    if (std::ranges::none_of(look_keys, [&](std::string_view key) { return table.has(key); })) {
        return std::nullopt;
    }
    const auto own = std::ranges::find(own_waters, water, &WaterType::name);
    const WaterType* type = own != own_waters.end() ? &*own : find_water_type(water);
    return changed_look(table, type != nullptr ? type->look : WaterLook{});
}

Scene read_settings(const SceneTable& root, const fs::path& folder) {
    Scene scene;
    if (const auto table = root.table("bake")) {
        table->allow_only({"cell_m"});
        assign(scene.bake_cell_m, table->number("cell_m"));
        scene.bake_source = table->source();
    }
    if (const auto table = root.table("wind")) {
        table->allow_only({"speed_mps", "from_deg", "fetch_m"});
        assign(scene.wind.speed_mps, table->number("speed_mps"));
        assign(scene.wind.from_deg, table->number("from_deg"));
        assign(scene.wind.fetch_m, table->number("fetch_m"));
        scene.wind_source = table->source();
    }
    for (const SceneTable& table : root.tables("water")) {
        scene.waters.push_back(read_water(table));
        scene.water_sources.push_back(table.source());
    }
    for (const SceneTable& table : root.tables("surface")) {
        scene.surfaces.push_back(read_surface(table, folder, scene));
    }
    read_dressing(root, folder, scene);
    for (const SceneTable& table : root.tables("lamp")) {
        scene.lamps.push_back(read_lamp(table));
    }
    for (const SceneTable& table : root.tables("camera")) {
        scene.cameras.push_back(read_camera(table));
    }
    if (const auto table = root.table("images")) {
        read_images(*table, folder, scene);
    }
    if (const auto table = root.table("environment")) {
        scene.environment_json = table->json();
        scene.environment_source = table->source();
    }
    return scene;
}

} // namespace tarn::io
