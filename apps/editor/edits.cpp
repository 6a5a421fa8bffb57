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
constexpr int number_decimals = 3;
constexpr int point_decimals = 1;

/// The keys that have a value for each point of a river.
auto river_lists() {
    return keys::river().keys |
           std::views::filter([](const keys::Key& key) { return key.type.form == keys::Form::per_point; });
}

const keys::Key& key_for(RiverValues values) {
    auto lists = river_lists();
    return *std::ranges::find(lists, values, &keys::Key::member<RiverValues>);
}

std::string key_path(const std::string& table, const keys::Key& key) {
    return fmt::format("{}.{}", table, key.name);
}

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
        std::string name = fmt::format("{}{}", key_of(kind), number);
        if (!item_named(scene, name) && std::ranges::count(scene.cameras, name, &Camera::name) == 0) {
            return name;
        }
    }
}

template <class Owner>
void append(SceneText& text, const keys::Table<Owner>& table, const Owner& owner,
            std::vector<std::string_view> even_if_default = {}) {
    text.append(table.name, io::entries_of(table, owner, {2, point_decimals, std::move(even_if_default)}));
}

std::vector<double> at_each_point(const River& river, RiverValues values) {
    std::vector<double> each(river.points.size());
    for (std::size_t index = 0; index < each.size(); ++index) {
        each[index] = value_along(river, values, static_cast<double>(index));
    }
    return each;
}

std::string item_path(const std::string& list, std::size_t index) {
    return fmt::format("{}[{}]", list, index);
}

void erase_point(SceneText& text, const std::string& table, const std::string& list, std::size_t index) {
    text.erase(item_path(list, index));
    for (const keys::Key& key : river_lists()) {
        if (const std::string path = key_path(table, key); text.count(path) > 1) {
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

River with_each_point(River river) {
    for (const keys::Key& key : river_lists()) {
        // A size that is not stated follows from what flows in, and has to stay unstated.
        if (const auto values = key.member<RiverValues>(); !(river.*values).empty()) {
            river.*values = at_each_point(river, values);
        }
    }
    return river;
}

/// What the map gave a body is written from the body, and the rest as its table has it: `shared`.
template <class Body>
void write_out_body(SceneText& text, const keys::Table<Body>& table, const Body& body, const Keys& shared) {
    Keys entries = io::entries_of(table, body, {number_decimals, point_decimals, table.names_from_map()});
    for (const auto& entry : shared) {
        const auto key = std::ranges::find(table.keys, entry.first, &keys::Key::name);
        if (key == table.keys.end() ||
            (key->is_bound() && !key->notes.from_map && key->type.form != keys::Form::per_point)) {
            std::erase_if(entries, [&](const auto& made) { return made.first == entry.first; });
            entries.insert(entries.begin() + 1, entry);
        }
    }
    text.append(table.name, entries);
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
        for (const Item body : bodies) {
            const Keys shared = table.starts_with(key_of(body.kind)) ? text.keys(table) : Keys();
            if (body.kind == Kind::lake) {
                write_out_body(text, keys::lake(), scene.lakes[body.index], shared);
            } else {
                write_out_body(text, keys::river(), with_each_point(scene.rivers[body.index]), shared);
            }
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

std::string_view name_of(PropKind kind) {
    return kind == PropKind::model ? "model"
                                   : keys::prop()["kind"].allowed.choices.at(static_cast<std::size_t>(kind));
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
    return fmt::format("{} {}", name_of(scene.dressing.props.at(item.index).kind), item.index + 1);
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
    const std::span<const double> values = river.*which;
    if (values.empty()) {
        const double* usual = std::get_if<double>(&key_for(which).notes.usual);
        return usual != nullptr ? *usual : std::numeric_limits<double>::quiet_NaN();
    }
    const auto last = static_cast<double>(values.size() - 1);
    const double place = std::clamp(knot * last / static_cast<double>(river.points.size() - 1), 0.0, last);
    const auto below = static_cast<std::size_t>(place);
    return glm::mix(values[below], values[static_cast<std::size_t>(std::ceil(place))], glm::fract(place));
}

bool takes_outflow_level(const River& river) {
    return keys::river()["outflow_level_m"].is_used(&river);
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
        append(text, keys::river(),
               {.name = unused_name(scene, Kind::river),
                .points = points,
                .width_m = {io::rounded(width_m, 1)},
                .depth_m = {io::rounded(depth_m, 1)},
                .discharge_m3s = io::rounded(2 * width_m * depth_m / 3, 1)});
        return {};
    };
}

Edit add_lake(std::vector<Xz> shore) {
    return [shore = std::move(shore)](SceneText& text, const Scene& scene) -> Result<void> {
        append(text, keys::lake(), {.name = unused_name(scene, Kind::lake), .shore = shore});
        return {};
    };
}

Edit add_lake(io::FoundLake lake) {
    return [lake = std::move(lake)](SceneText& text, const Scene& scene) -> Result<void> {
        append(text, keys::lake(), io::lake_of(lake, unused_name(scene, Kind::lake)), {"depth_m"});
        return {};
    };
}

Edit add_prop(PropKind kind, Xz place, double size_m) {
    return [=](SceneText& text, const Scene&) -> Result<void> {
        const double yaw_deg = 360 * hash_unit(1, std::llround(10 * place.x), std::llround(10 * place.z));
        text.append("prop", {{"kind", io::quoted_text(name_of(kind))},
                             {"position", point_text(place)},
                             {"size_m", number_text(size_m)},
                             {"yaw_deg", number_text(yaw_deg, 0)}});
        return {};
    };
}

Edit add_camera(const Camera& camera) {
    return [camera](SceneText& text, const Scene& scene) -> Result<void> {
        Camera named = camera;
        named.name = unused_name(scene, Kind::camera);
        append(text, keys::camera(), named, {"fov_deg"});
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
        for (const keys::Key& key : river_lists()) {
            if (const std::string path = key_path(table_of(scene, knot.item), key); text.count(path) > 1) {
                const River& river = scene.rivers[knot.item.index];
                text.insert(path, knot.index,
                            number_text(value_along(river, key.member<RiverValues>(),
                                                    static_cast<double>(knot.index) - 0.5)));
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
        for (const keys::Key& key : river_lists()) {
            text.reverse(key_path(table_of(scene, {Kind::river, river}), key));
        }
        return {};
    };
}

Edit set_along(Knot knot, RiverValues values, double value_m, bool whole_river) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_TRY(open_ring(text, scene, knot));
        const std::string path = key_path(table_of(scene, knot.item), key_for(values));
        std::vector<double> each = at_each_point(scene.rivers[knot.item.index], values);
        const double factor = value_m / each.at(knot.index);
        const bool listed = text.count(path) > 1;
        for (std::size_t index = 0; index < each.size(); ++index) {
            if (whole_river || index == knot.index) {
                each[index] = index != knot.index && std::isfinite(factor) ? each[index] * factor : value_m;
                if (listed) {
                    text.set(item_path(path, index), number_text(each[index]));
                }
            }
        }
        if (!listed) {
            text.set(path, io::value_text(each, keys::types::per_point, {2}));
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
