// Everything that would stop a bake, said in the scene's own terms. What concerns one key is in its row.
#include "core/suggest.hpp"
#include "core/try.hpp"
#include "scene/keys.hpp"
#include "scene/shapes.hpp"
#include "world/waves/weather.hpp"

#include <fmt/core.h>

#include <set>

namespace tarn {
namespace {

constexpr std::size_t most_bodies = 65000;     // a body's index has 16 bits
constexpr std::size_t most_points = 2'000'000; // of all shores, islands, centre lines, surfaces and paint
constexpr std::size_t most_models = 4096;

/// A scene built in code has no file, but its errors should still name the table.
Source named(Source source, std::string_view table, std::optional<std::size_t> index = {}) {
    if (source.table.empty()) {
        source.table = index ? fmt::format("{}[{}]", table, *index) : std::string(table);
    }
    return source;
}

template <class Owner>
Result<void> check_table(const keys::Table<Owner>& table, const Owner& owner, const Source& source,
                         const Terrain& terrain) {
    TARN_TRY(table.check(owner, source));
    TARN_TRY(check_figures(table, &owner, source, terrain));
    if constexpr (requires { check_shape(owner, source, terrain); }) {
        return check_shape(owner, source, terrain);
    } else {
        return {};
    }
}

/// `check_more` takes each of them and its source.
template <class Owner>
Result<void> check_each(const keys::Table<Owner>& table, const std::vector<Owner>& owners,
                        const Terrain& terrain, const auto& check_more) {
    for (std::size_t index = 0; index < owners.size(); ++index) {
        const Source source = named(owners[index].source, table.name, index);
        TARN_TRY(check_table(table, owners[index], source, terrain));
        TARN_TRY(check_more(owners[index], source));
    }
    return {};
}

/// The waters that bodies use. Each pair of a type and a look takes one place in the world's table.
class WatersInUse {
public:
    explicit WatersInUse(std::span<const WaterType> own) {
        for (const std::span<const WaterType> types : {own, water_types()}) {
            for (const WaterType& type : types) {
                looks_.emplace(type.name, type.look);
            }
        }
    }

    Result<void> add(const std::string& water, const std::optional<WaterLook>& own_look,
                     const Source& source) {
        const auto type = looks_.find(water);
        if (type == looks_.end()) {
            std::vector<std::string_view> known;
            known.reserve(looks_.size());
            for (const auto& named_look : looks_) {
                known.push_back(named_look.first);
            }
            return source.error("water",
                                fmt::format("unknown water type \"{}\"; {}", water, suggest(water, known)));
        }
        const WaterLook look = own_look.value_or(type->second);
        TARN_TRY(keys::look().check(look, source));
        used_.insert({type->first, std::bit_cast<LookValues>(look)});
        if (used_.size() > most_waters) {
            return source.error(
                "water",
                fmt::format("makes more than {} different waters; let bodies share a type and a look",
                            most_waters));
        }
        return {};
    }

private:
    using LookValues = std::array<float, std::size(look_parameters)>;

    std::map<std::string_view, WaterLook> looks_;
    std::set<std::pair<std::string_view, LookValues>> used_;
};

template <class PropOrRule>
Result<void> check_prop_size(const keys::Table<PropOrRule>& table, const PropOrRule& prop,
                             const Source& source, const Dressing& dressing) {
    constexpr double most_scale = 1e6; // of a model in any unit
    keys::Key size = keys::built_in_size(table["size_m"]);
    if (prop.kind == PropKind::model) {
        if (prop.model >= dressing.models.size()) {
            return source.error("file", fmt::format("is model {} of {}; add the model to the dressing",
                                                    prop.model, dressing.models.size()));
        }
        size.allowed = {1 / most_scale, most_scale};
    }
    return size.check(size.get(&prop), source);
}

Result<void> check_dressing(const Dressing& dressing, const Terrain& terrain) {
    const Source whole = named(dressing.source, "dressing");
    TARN_TRY(keys::dressing().check(dressing, whole));
    if (dressing.models.size() > most_models) {
        return whole.error("", fmt::format("has {} models, and the limit is {}; reuse some",
                                           dressing.models.size(), most_models));
    }
    for (const Model& model : dressing.models) {
        const bool whole_rows = model.texture.empty() ||
                                (model.texture_width > 0 && model.texture.size() % model.texture_width == 0);
        if (model.vertices.empty() || model.vertices.size() % 3 != 0 || !whole_rows) {
            return whole.error(
                "", fmt::format(
                        "the model \"{}\" needs three vertices for each triangle, and whole rows of texture",
                        model.name));
        }
    }
    const auto check_all = [&](const auto& table, const auto& props) {
        return check_each(table, props, terrain, [&](const auto& prop, const Source& source) {
            return check_prop_size(table, prop, source, dressing);
        });
    };
    TARN_TRY(check_all(keys::scatter(), dressing.rules));
    return check_all(keys::prop(), dressing.props);
}

Result<void> check_body_count(const Scene& scene) {
    const std::size_t count =
        scene.lakes.size() + scene.rivers.size() + scene.surfaces.size() + (scene.ocean ? 1 : 0);
    if (count <= most_bodies) {
        return {};
    }
    const Source last = !scene.rivers.empty()  ? named(scene.rivers.back().source, "river")
                        : !scene.lakes.empty() ? named(scene.lakes.back().source, "lake")
                                               : named(scene.surfaces.back().source, "surface");
    return last.error(
        "", fmt::format(
                "makes {} bodies of water, and the limit is {}; leave out the smallest, or split the world",
                count, most_bodies));
}

Result<void> check_point_count(const Scene& scene) {
    std::size_t count = 0;
    const auto add_each = [&](const auto& bodies, std::string_view table,
                              const auto& points_of) -> Result<void> {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            count += points_of(bodies[index]);
            if (count > most_points) {
                return named(bodies[index].source, table, index)
                    .error("",
                           fmt::format("takes the scene past the limit of {} points; simplify the shapes, "
                                       "as ogr2ogr -simplify can, or split the world",
                                       most_points));
            }
        }
        return {};
    };
    TARN_TRY(add_each(scene.lakes, "lake", [](const Lake& lake) {
        std::size_t points = lake.shore.size();
        for (const std::vector<Xz>& island : lake.islands) {
            points += island.size();
        }
        return points;
    }));
    TARN_TRY(add_each(scene.rivers, "river", [](const River& river) { return river.points.size(); }));
    TARN_TRY(add_each(scene.paints, "paint",
                      [](const Paint& paint) { return paint.outline.size() + paint.points.size(); }));
    return add_each(scene.surfaces, "surface",
                    [](const Surface& surface) { return surface.vertices.size(); });
}

/// From each name to the table that has it. Things without a name do not clash.
using NameOwners = std::map<std::string_view, std::string>;

Result<void> claim_name(NameOwners& owners, const std::string& name, const Source& source) {
    if (const auto [owner, is_new] = owners.emplace(name, source.table); !is_new && !name.empty()) {
        return source.error(
            "name", fmt::format("\"{}\" is already the name of {}; rename one of them", name, owner->second));
    }
    return {};
}

Result<void> check_water_types(const Scene& scene) {
    NameOwners names;
    for (std::size_t index = 0; index < scene.waters.size(); ++index) {
        const Source source =
            named(index < scene.water_sources.size() ? scene.water_sources[index] : Source{}, "water", index);
        if (index == most_waters) {
            return source.error("",
                                fmt::format("passes the limit of {} water types; merge some", most_waters));
        }
        const WaterType& type = scene.waters[index];
        if (type.name.empty()) {
            return source.error("name", "is missing; bodies choose a water type by it");
        }
        TARN_TRY(keys::water().check(type, source));
        TARN_TRY(keys::look().check(type.look, source));
        TARN_TRY(claim_name(names, type.name, source));
    }
    return {};
}

Result<void> check_weather(const Scene& scene) {
    const auto placed = [](const Result<void>& result, const Source& source) -> Result<void> {
        return result ? result : source.error(result.error().field, result.error().message);
    };
    const Source wind = named(scene.wind_source, "wind");
    TARN_TRY(keys::wind().check(scene.wind, wind));
    TARN_TRY(placed(check_stated_sea(scene.wind), wind));
    for (std::size_t index = 0; index < scene.swells.size(); ++index) {
        const Source source =
            named(index < scene.swell_sources.size() ? scene.swell_sources[index] : Source{}, "swell", index);
        if (index == most_swells) {
            return source.error(
                "", fmt::format("passes the limit of {} swells; leave out the lowest", most_swells));
        }
        TARN_TRY(keys::swell().check(scene.swells[index], source));
        TARN_TRY(placed(check_swell(scene.swells[index]), source));
    }
    return {};
}

Result<void> check_bodies(const Scene& scene) {
    WatersInUse waters(scene.waters);
    if (scene.ocean) {
        const Source source = named(scene.ocean->source, "ocean");
        TARN_TRY(check_table(keys::ocean(), *scene.ocean, source, scene.terrain));
        TARN_TRY(waters.add(scene.ocean->water, scene.ocean->look, source));
    }
    NameOwners names;
    const auto add = [&](const auto& body, const Source& source) -> Result<void> {
        TARN_TRY(waters.add(body.water, body.look, source));
        return claim_name(names, body.name, source);
    };
    TARN_TRY(check_each(keys::lake(), scene.lakes, scene.terrain, add));
    TARN_TRY(check_each(keys::river(), scene.rivers, scene.terrain, add));
    TARN_TRY(check_each(keys::surface(), scene.surfaces, scene.terrain, add));
    const auto add_any = [&](const auto& thing, const Source& source) {
        return thing.water.empty() ? Result<void>{} : waters.add(thing.water, {}, source);
    };
    TARN_TRY(check_each(keys::paint(), scene.paints, scene.terrain, add_any));
    return check_each(keys::live(), scene.live_regions, scene.terrain, add_any);
}

} // namespace

Result<void> validate(const Scene& scene) {
    TARN_TRY(keys::bake().check(scene, named(scene.bake_source, "bake")));
    TARN_TRY(check_weather(scene));
    TARN_TRY(check_body_count(scene));
    TARN_TRY(check_point_count(scene));
    TARN_TRY(check_terrain(scene.terrain));
    TARN_TRY(check_water_types(scene));
    TARN_TRY(check_bodies(scene));
    TARN_TRY(check_dressing(scene.dressing, scene.terrain));
    const auto nothing_more = [](const auto& /*thing*/, const Source& /*source*/) { return Result<void>{}; };
    TARN_TRY(check_each(keys::fall(), scene.falls, scene.terrain, nothing_more));
    TARN_TRY(check_each(keys::gate(), scene.gates, scene.terrain, nothing_more));
    TARN_TRY(check_each(keys::spring(), scene.springs, scene.terrain, nothing_more));
    TARN_TRY(check_each(keys::lamp(), scene.lamps, scene.terrain, nothing_more));
    NameOwners cameras;
    return check_each(
        keys::camera(), scene.cameras, scene.terrain,
        [&](const Camera& camera, const Source& source) { return claim_name(cameras, camera.name, source); });
}

} // namespace tarn
