#include "editor/edits.hpp"

#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace tarn::editor {
namespace {

constexpr std::size_t most_written_out = 500;
constexpr std::array<std::pair<const char*, RiverValues>, 2> river_lists{
    {{"width_m", &River::width_m}, {"depth_m", &River::depth_m}}};

const Source& source_of(const Scene& scene, Item item) {
    switch (item.kind) {
    case Kind::lake:
        return scene.lakes.at(item.index).source;
    case Kind::ocean:
        return scene.ocean.value().source;
    case Kind::river:
        return scene.rivers.at(item.index).source;
    case Kind::surface:
        return scene.surfaces.at(item.index).source;
    case Kind::prop:
        return scene.dressing.props.at(item.index).source;
    case Kind::camera:
        break;
    }
    return scene.cameras.at(item.index).source;
}

/// The first of river1, river2 and so on that nothing has.
std::string unused_name(const Scene& scene, Kind kind) {
    for (std::size_t number = count_of(scene, kind) + 1;; ++number) {
        const std::string name = fmt::format("{}{}", key_of(kind), number);
        if (!item_named(scene, name) && std::ranges::count(scene.cameras, name, &Camera::name) == 0) {
            return io::quoted_text(name);
        }
    }
}

std::string points_text(std::span<const Xz> points) {
    std::vector<std::string> items;
    for (const Xz point : points) {
        items.push_back(point_text(point));
    }
    return list_text(items, 5);
}

std::string values_text(std::span<const double> values) {
    std::vector<std::string> items;
    for (const double value : values) {
        items.push_back(number_text(value));
    }
    return std::ranges::count(items, items.front()) == std::ssize(items) ? items.front()
                                                                         : list_text(items, 15);
}

std::vector<double> at_each_point(const River& river, RiverValues values) {
    std::vector<double> each(river.points.size());
    for (std::size_t index = 0; index < each.size(); ++index) {
        each[index] = value_along(river, values, static_cast<double>(index));
    }
    return each;
}

void add_outline(Keys& keys, std::span<const Xz> shore, std::span<const std::vector<Xz>> islands) {
    keys.emplace_back("shore", points_text(shore));
    std::string rings;
    for (const std::vector<Xz>& island : islands) {
        rings += (rings.empty() ? "" : ", ") + points_text(island);
    }
    if (!islands.empty()) {
        keys.emplace_back("islands", "[" + rings + "]");
    }
}

std::string item_path(const std::string& list, std::size_t index) {
    return fmt::format("{}[{}]", list, index);
}

void erase_point(SceneText& text, const std::string& table, const std::string& list, std::size_t index) {
    text.erase(item_path(list, index));
    for (const auto& [key, values] : river_lists) {
        if (const std::string path = table + "." + key; text.count(path) > 1) {
            text.erase(item_path(path, index));
        }
    }
}

/// The path of a ring's list. The reader drops a point that repeats the one before it, so they are dropped
/// here too, and then text and scene number their points alike.
Result<std::string> open_ring(SceneText& text, const Scene& scene, const Knot& knot) {
    if (from_map_file(scene, knot.item)) {
        return Error{"its points are in a map file; choose Make editable first"};
    }
    const std::string table = table_of(scene, knot.item);
    std::string list = knot.item.kind == Kind::river ? table + ".points"
                       : knot.ring == 0              ? table + ".shore"
                                                     : item_path(table + ".islands", knot.ring - 1);
    const std::span<const Xz> points = rings_of(scene, knot.item).at(knot.ring);
    const auto coordinate = [&](std::size_t index, std::size_t axis) {
        std::string digits = text.get(item_path(item_path(list, index), axis)).value_or("");
        std::erase(digits, '_');
        return std::strtod(digits.c_str(), nullptr);
    };
    for (std::size_t index = 1; text.count(list) > points.size();) {
        if (index < points.size() &&
            glm::dvec2(coordinate(index, 0), coordinate(index, 1)) != to_glm(points[index - 1])) {
            ++index;
        } else {
            erase_point(text, table, list, index);
        }
    }
    return list;
}

/// `gap` is 1 where `place` takes the knot's place, and 0 where it comes before it.
Result<void> check_apart(const Scene& scene, const Knot& knot, Xz place, std::size_t gap) {
    const std::span<const Xz> points = rings_of(scene, knot.item).at(knot.ring);
    const bool closed = knot.item.kind == Kind::lake;
    for (const std::size_t beside : {knot.index + points.size() - 1, knot.index + points.size() + gap}) {
        if ((closed || beside / points.size() == 1) &&
            glm::distance(to_glm(points[beside % points.size()]), to_glm(place)) < 0.2) {
            return Error{"a point cannot lie on its neighbour"};
        }
    }
    return {};
}

Keys keys_of(const Lake& lake) {
    Keys keys{{"name", io::quoted_text(lake.name)}, {"smooth", lake.smooth ? "true" : "false"}};
    if (lake.level_m) {
        keys.emplace_back("level_m", number_text(*lake.level_m, 3));
    }
    keys.emplace_back("depth_m", number_text(lake.depth_m));
    add_outline(keys, lake.shore, lake.islands);
    return keys;
}

Keys keys_of(const River& river) {
    Keys keys{{"name", io::quoted_text(river.name)}};
    if (river.discharge_m3s) {
        keys.emplace_back("discharge_m3s", number_text(*river.discharge_m3s, 3));
    }
    // A size that is not stated follows from what flows in, and has to stay unstated.
    for (const auto& [key, values] : river_lists) {
        if (!(river.*values).empty()) {
            keys.emplace_back(key, values_text(at_each_point(river, values)));
        }
    }
    keys.emplace_back("points", points_text(river.points));
    return keys;
}

/// Replaces a table that names a map file by one for each of its bodies.
Edit write_out_table(std::string table) {
    return [table = std::move(table)](SceneText& text, const Scene& scene) -> Result<void> {
        std::vector<Item> bodies;
        for (const Kind kind : {Kind::lake, Kind::river}) { // a lake's file may hold a river's banks
            for (Item body{kind}; body.index < count_of(scene, kind); ++body.index) {
                if (table_of(scene, body) == table) {
                    bodies.push_back(body);
                }
            }
        }
        if (bodies.size() > most_written_out) {
            return Error{fmt::format(
                "it has {} bodies, and at most {} can be written out; import fewer with a condition",
                bodies.size(), most_written_out)};
        }
        Keys shared = text.keys(table);
        std::erase_if(shared, [](const auto& entry) {
            const std::string& key = entry.first;
            return key == "file" || key == "layer" || key == "where" || key == "attributes";
        });
        for (const Item body : bodies) {
            Keys keys = body.kind == Kind::lake ? keys_of(scene.lakes[body.index])
                                                : keys_of(scene.rivers[body.index]);
            for (const auto& entry : table.starts_with(key_of(body.kind)) ? shared : Keys()) {
                if (std::ranges::count(keys, entry.first, &Keys::value_type::first) == 0) {
                    keys.insert(keys.begin() + 1, entry);
                }
            }
            text.append(key_of(body.kind), keys);
        }
        text.erase(table);
        return {};
    };
}

} // namespace

std::string_view key_of(Kind kind) {
    return std::array{"lake", "ocean", "river", "surface", "prop", "camera"}.at(
        static_cast<std::size_t>(kind));
}

std::size_t count_of(const Scene& scene, Kind kind) {
    return std::array{scene.lakes.size(),    std::size_t{scene.ocean ? 1U : 0U}, scene.rivers.size(),
                      scene.surfaces.size(), scene.dressing.props.size(),        scene.cameras.size()}
        .at(static_cast<std::size_t>(kind));
}

std::string name_of(const Scene& scene, Item item) {
    switch (item.kind) {
    case Kind::lake:
        return scene.lakes.at(item.index).name;
    case Kind::ocean:
        return "sea";
    case Kind::river:
        return scene.rivers.at(item.index).name;
    case Kind::surface:
        return scene.surfaces.at(item.index).name;
    case Kind::camera:
        return scene.cameras.at(item.index).name;
    case Kind::prop:
        break;
    }
    const auto kind = static_cast<std::size_t>(scene.dressing.props.at(item.index).kind);
    return fmt::format("{} {}", kind < prop_names.size() ? prop_names.at(kind) : "model", item.index + 1);
}

std::optional<Item> item_named(const Scene& scene, std::string_view name) {
    for (const Kind kind : {Kind::lake, Kind::river, Kind::surface}) {
        for (Item item{kind}; item.index < count_of(scene, kind); ++item.index) {
            if (name_of(scene, item) == name) {
                return item;
            }
        }
    }
    return std::nullopt;
}

std::string table_of(const Scene& scene, Item item) {
    const std::string& table = source_of(scene, item).table;
    return table.substr(0, table.find('.'));
}

bool from_map_file(const Scene& scene, Item item) {
    return source_of(scene, item).table.find('.') != std::string::npos;
}

std::vector<std::span<const Xz>> rings_of(const Scene& scene, Item item) {
    std::vector<std::span<const Xz>> rings;
    if (item.kind == Kind::river) {
        rings.emplace_back(scene.rivers.at(item.index).points);
    } else if (item.kind == Kind::prop) {
        rings.emplace_back(&scene.dressing.props.at(item.index).place, 1);
    } else if (item.kind == Kind::lake) {
        const Lake& lake = scene.lakes.at(item.index);
        rings.emplace_back(lake.shore);
        rings.insert(rings.end(), lake.islands.begin(), lake.islands.end());
    }
    return rings;
}

bool exists(const Scene& scene, const Knot& knot) {
    if (knot.item.index >= count_of(scene, knot.item.kind)) {
        return false;
    }
    const auto rings = rings_of(scene, knot.item);
    return knot.ring < rings.size() && knot.index < rings[knot.ring].size();
}

double value_along(const River& river, RiverValues which, double knot) {
    const std::span<const double> values = which == &River::width_m ? river.widths_m() : river.depths_m();
    const auto last = static_cast<double>(values.size() - 1);
    const double place = std::clamp(knot * last / static_cast<double>(river.points.size() - 1), 0.0, last);
    const auto below = static_cast<std::size_t>(place);
    return glm::mix(values[below], values[std::min(below + 1, values.size() - 1)], glm::fract(place));
}

bool takes_outflow_level(const River& river) {
    return river.flow == FlowModel::hydraulic || (!river.carve && river.depth_m.empty());
}

Edit set_key(std::string path, std::string value) {
    return [path = std::move(path), value = std::move(value)](SceneText& text, const Scene&) -> Result<void> {
        text.set(path, value);
        return {};
    };
}

Edit erase_key(std::string path) {
    return [path = std::move(path)](SceneText& text, const Scene&) -> Result<void> {
        text.erase(path);
        return {};
    };
}

Edit rename(Item item, std::string name) {
    return [item, name = std::move(name)](SceneText& text, const Scene& scene) {
        return set_key(table_of(scene, item) + ".name", io::quoted_text(name))(text, scene);
    };
}

Edit remove(Item item) {
    return
        [item](SceneText& text, const Scene& scene) { return erase_key(table_of(scene, item))(text, scene); };
}

Edit add_river(std::vector<Xz> points, double width_m) {
    return [points = std::move(points), width_m](SceneText& text, const Scene& scene) -> Result<void> {
        // At these sizes the water runs at about 1 m/s through a parabolic section.
        const double depth_m = 0.3 * std::sqrt(width_m);
        text.append("river", {{"name", unused_name(scene, Kind::river)},
                              {"width_m", number_text(width_m, 1)},
                              {"depth_m", number_text(depth_m, 1)},
                              {"discharge_m3s", number_text(2 * width_m * depth_m / 3, 1)},
                              {"points", points_text(points)}});
        return {};
    };
}

Edit add_lake(std::vector<Xz> shore) {
    return [shore = std::move(shore)](SceneText& text, const Scene& scene) -> Result<void> {
        text.append("lake", {{"name", unused_name(scene, Kind::lake)}, {"shore", points_text(shore)}});
        return {};
    };
}

Edit add_lake(io::FoundLake lake) {
    return [lake = std::move(lake)](SceneText& text, const Scene& scene) -> Result<void> {
        // A hollow has its bed already.
        const double depth_m = lake.is_flat ? std::clamp(std::sqrt(lake.area_m2) / 60, 1.0, 30.0) : 1;
        Keys keys{{"name", unused_name(scene, Kind::lake)},
                  {"level_m", number_text(lake.level_m)},
                  {"depth_m", number_text(depth_m, 1)}};
        add_outline(keys, lake.shore, lake.islands);
        text.append("lake", keys);
        return {};
    };
}

Edit add_prop(PropKind kind, Xz place, double size_m) {
    return [=](SceneText& text, const Scene&) -> Result<void> {
        const double yaw_deg = 360 * hash_unit(1, std::llround(10 * place.x), std::llround(10 * place.z));
        text.append("prop", {{"kind", io::quoted_text(prop_names.at(static_cast<std::size_t>(kind)))},
                             {"position", point_text(place)},
                             {"size_m", number_text(size_m)},
                             {"yaw_deg", number_text(yaw_deg, 0)}});
        return {};
    };
}

Edit add_camera(const Camera& camera) {
    return [camera](SceneText& text, const Scene& scene) -> Result<void> {
        text.append("camera", {{"name", unused_name(scene, Kind::camera)},
                               {"position", point_text(camera.position)},
                               {"look_at", point_text(camera.look_at)},
                               {"fov_deg", number_text(camera.fov_deg)}});
        return {};
    };
}

Edit move_camera(std::size_t index, const Camera& camera) {
    return [index, camera](SceneText& text, const Scene& scene) -> Result<void> {
        const std::string table = table_of(scene, {Kind::camera, index});
        text.set(table + ".position", point_text(camera.position));
        text.set(table + ".look_at", point_text(camera.look_at));
        if (camera.fov_deg != scene.cameras[index].fov_deg) {
            text.set(table + ".fov_deg", number_text(camera.fov_deg));
        }
        return {};
    };
}

Edit move_point(Knot knot, Xz place) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        if (knot.item.kind == Kind::prop) {
            const std::string position = table_of(scene, knot.item) + ".position";
            text.set(item_path(position, 0), number_text(place.x, 1));
            text.set(item_path(position, text.count(position) - 1), number_text(place.z, 1));
            return {};
        }
        TARN_ASSIGN(const std::string list, open_ring(text, scene, knot));
        TARN_TRY(check_apart(scene, knot, place, 1));
        text.set(item_path(list, knot.index), point_text(place));
        return {};
    };
}

Edit insert_point(Knot knot, Xz place) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::string list, open_ring(text, scene, knot));
        TARN_TRY(check_apart(scene, knot, place, 0));
        text.insert(list, knot.index, point_text(place));
        for (const auto& [key, values] : river_lists) {
            if (const std::string path = table_of(scene, knot.item) + "." + key; text.count(path) > 1) {
                const River& river = scene.rivers[knot.item.index];
                text.insert(path, knot.index,
                            number_text(value_along(river, values, static_cast<double>(knot.index) - 0.5)));
            }
        }
        return {};
    };
}

Edit delete_point(Knot knot) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::string list, open_ring(text, scene, knot));
        if (text.count(list) > (knot.item.kind == Kind::lake ? 3 : 2)) {
            erase_point(text, table_of(scene, knot.item), list, knot.index);
        } else if (knot.ring > 0) {
            text.erase(list);
        } else {
            return Error{knot.item.kind == Kind::lake ? "a shore needs three points; delete the lake instead"
                                                      : "a river needs two points; delete the river instead"};
        }
        return {};
    };
}

Edit reverse_river(std::size_t river) {
    return [river](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::string list, open_ring(text, scene, {{Kind::river, river}}));
        text.reverse(list);
        for (const auto& [key, values] : river_lists) {
            text.reverse(table_of(scene, {Kind::river, river}) + "." + key);
        }
        return {};
    };
}

Edit set_along(Knot knot, RiverValues values, double value_m, bool whole_river) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_TRY(open_ring(text, scene, knot));
        const std::string path =
            table_of(scene, knot.item) + (values == &River::width_m ? ".width_m" : ".depth_m");
        std::vector<double> each = at_each_point(scene.rivers[knot.item.index], values);
        const double factor = value_m / each.at(knot.index);
        const bool listed = text.count(path) > 1;
        for (std::size_t index = 0; index < each.size(); ++index) {
            if (whole_river || index == knot.index) {
                each[index] *= factor;
                if (listed) {
                    text.set(item_path(path, index), number_text(each[index]));
                }
            }
        }
        if (!listed) {
            text.set(path, values_text(each));
        }
        return {};
    };
}

Edit write_out(Item item) {
    return [item](SceneText& text, const Scene& scene) {
        return write_out_table(table_of(scene, item))(text, scene);
    };
}

Error refusal_of(const Error& error) {
    return {.message = error.message, .field = error.field.substr(error.field.find('.') + 1)};
}

Result<Imported> import_map(Document& document, const std::filesystem::path& file, bool rivers, bool lakes,
                            const std::string& where) {
    Keys keys{{"file", path_text(file, document.path().parent_path())}};
    if (!where.empty()) {
        keys.emplace_back("where", io::quoted_text(where));
    }
    Imported imported;
    std::string last_cause;
    const auto body_count = [&] { return document.scene().lakes.size() + document.scene().rivers.size(); };
    const std::size_t known = body_count();
    std::vector<std::string> tables;
    for (const Kind kind : {Kind::lake, Kind::river}) {
        if (!(kind == Kind::lake ? lakes : rivers)) {
            continue;
        }
        const Result<void> read = document.amend([&](SceneText& text, const Scene&) -> Result<void> {
            tables.push_back(fmt::format("{}[{}]", key_of(kind), text.count(key_of(kind))));
            text.append(key_of(kind), keys);
            return {};
        });
        if (!read) { // a file may well hold only one of the two
            const std::string cause = refusal_of(read.error()).text();
            imported.left_out = std::exchange(last_cause, cause) == cause
                                    ? cause
                                    : fmt::format("{}{}No {}s: {}", imported.left_out,
                                                  imported.left_out.empty() ? "" : "\n", key_of(kind), cause);
            tables.pop_back();
        }
    }
    imported.bodies = body_count() - known;
    // Rivers first, while the lakes' table still says which polygons are lakes.
    for (const std::string& table : tables | std::views::reverse) {
        // They stay in their file if they are too many, or if rounding makes a shore touch itself.
        static_cast<void>(document.amend(write_out_table(table)));
    }
    if (imported.bodies == 0) {
        return Error{lakes || rivers ? imported.left_out : "choose rivers, lakes or both"};
    }
    return imported;
}

} // namespace tarn::editor
