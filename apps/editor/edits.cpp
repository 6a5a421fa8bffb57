#include "editor/edits.hpp"

#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"
#include "editor/line_edits.hpp"
#include "io/files.hpp"
#include "io/scene/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace tarn::editor {
namespace {

constexpr std::size_t most_written_out = 500;
constexpr int number_decimals = 3;
constexpr int point_decimals = 1;

template <class Owner>
void append(SceneText& text, const keys::Table<Owner>& table, const Owner& owner,
            std::vector<std::string_view> even_if_default = {}) {
    text.append(table.name, io::entries_of(table, owner, {2, point_decimals, std::move(even_if_default)}));
}

River with_each_point(River river) {
    for (const keys::Key& key : keys::river().keys) {
        // A size that is not stated follows from what flows in, and has to stay unstated.
        if (key.type.form == keys::Form::per_point && !(river.*key.member<RiverValues>()).empty()) {
            river.*key.member<RiverValues>() = at_each_point(river, key.member<RiverValues>());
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
        // A lake's file may hold a river's banks.
        std::vector<Item> bodies = items_of(scene, {Kind::lake, Kind::river});
        std::erase_if(bodies, [&](Item body) { return table_of(scene, body) != table; });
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

Edit state_key(std::string table, const keys::AnyTable& rows, std::string_view key, std::string value) {
    return [table = std::move(table), &rows, key, value = std::move(value)](SceneText& text,
                                                                            const Scene&) -> Result<void> {
        const auto own = std::ranges::find(rows.keys, key, &keys::Key::name);
        const auto erase = [&](std::string_view name) {
            text.erase(fmt::format("{}.{}", table, name));
            for (const keys::Key& other : rows.keys) {
                if (other.notes.with == name) {
                    text.erase(fmt::format("{}.{}", table, other.name));
                }
            }
        };
        if (value.empty()) {
            erase(key);
            return {};
        }
        for (const keys::Key& other : rows.keys) {
            if (std::ranges::count(other.notes.without, key) > 0 ||
                (own != rows.keys.end() && std::ranges::count(own->notes.without, other.name) > 0)) {
                erase(other.name);
            }
        }
        text.set(fmt::format("{}.{}", table, key), value);
        return {};
    };
}

Edit rename(Item item, std::string name) {
    return [item, name = std::move(name)](SceneText& text, const Scene& scene) -> Result<void> {
        if (item.kind == Kind::water) {
            const std::string old = name_of(scene, item);
            const std::string table = table_of(scene, item);
            if (find_water_type(old) != nullptr && !text.get(table + ".like")) {
                text.set(table + ".like", io::quoted_text(old));
            }
            for (const Item user : items_of(
                     scene, {Kind::lake, Kind::ocean, Kind::river, Kind::surface, Kind::paint, Kind::live})) {
                if (water_of(scene, user) == old) {
                    text.set(table_of(scene, user) + ".water", io::quoted_text(name));
                }
            }
        }
        text.set(table_of(scene, item) + ".name", io::quoted_text(name));
        return {};
    };
}

keys::Numbers stated_numbers(const SceneText& text, const std::string& table, const keys::Key& key) {
    if (const auto value = text.get(fmt::format("{}.{}", table, key.name))) {
        return io::SceneTable::parse("value = " + *value, "")->numbers("value").value_or(keys::Numbers());
    }
    const auto* one = std::get_if<double>(&key.notes.usual);
    const auto* several = std::get_if<keys::Numbers>(&key.notes.usual);
    return one != nullptr ? keys::Numbers{*one} : several != nullptr ? *several : keys::Numbers();
}

Edit add_river(std::vector<Xz> points, double width_m, bool fed) {
    return [points = std::move(points), width_m, fed](SceneText& text, const Scene& scene) -> Result<void> {
        // At these sizes the water runs at about 1 m/s through a parabolic section.
        const double depth_m = 0.3 * std::sqrt(width_m);
        append(
            text, keys::river(),
            {.name = unused_name(scene, Kind::river),
             .points = points,
             .width_m = {io::rounded(width_m, 1)},
             .depth_m = {io::rounded(depth_m, 1)},
             .discharge_m3s = fed ? std::nullopt : std::optional(io::rounded(2 * width_m * depth_m / 3, 1))});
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

Edit add_paint(Paint paint) {
    return [paint = std::move(paint)](SceneText& text, const Scene&) -> Result<void> {
        append(text, keys::paint(), paint);
        return {};
    };
}

Edit add_fall(Xz place, double drop_m) {
    return [=](SceneText& text, const Scene&) -> Result<void> {
        append(text, keys::fall(), {place, drop_m});
        return {};
    };
}

Edit add_swell(Swell swell) {
    return [=](SceneText& text, const Scene&) -> Result<void> {
        append(text, keys::swell(), swell, {"period_s", "from_deg"});
        return {};
    };
}

Edit add_lamp(DVec3 position) {
    return [=](SceneText& text, const Scene&) -> Result<void> {
        append(text, keys::lamp(), {position});
        return {};
    };
}

Edit add_mesh(std::string file, DVec3 position, bool as_water) {
    return [file = std::move(file), position, as_water](SceneText& text, const Scene& scene) -> Result<void> {
        Keys entries{{"file", file}, {"position", point_text(position)}};
        if (as_water) {
            entries.emplace(entries.begin(), "name", io::quoted_text(unused_name(scene, Kind::surface)));
        }
        text.append(key_of(as_water ? Kind::surface : Kind::prop), entries);
        return {};
    };
}

Edit add_water(Item user, std::string like) {
    return [user, like = std::move(like)](SceneText& text, const Scene& scene) -> Result<void> {
        const std::string name = io::quoted_text(unused_name(scene, Kind::water));
        const auto own = std::ranges::find(scene.waters, like, &WaterType::name);
        Keys entries;
        if (own != scene.waters.end()) {
            entries = text.keys(
                table_of(scene, {Kind::water, static_cast<std::size_t>(own - scene.waters.begin())}));
            std::erase_if(entries, [](const auto& entry) { return entry.first == "name"; });
        }
        if (find_water_type(like) != nullptr &&
            std::ranges::count(entries, "like", &Keys::value_type::first) == 0) {
            entries.emplace(entries.begin(), "like", io::quoted_text(like));
        }
        entries.emplace(entries.begin(), "name", name);
        text.append("water", entries);
        text.set(table_of(scene, user) + ".water", name);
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
