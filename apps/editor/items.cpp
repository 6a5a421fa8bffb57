#include "editor/items.hpp"

#include "scene/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {
namespace {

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
    case Kind::paint:
        return scene.paints.at(item.index).source;
    case Kind::fall:
        return scene.falls.at(item.index).source;
    case Kind::lamp:
        return scene.lamps.at(item.index).source;
    case Kind::water:
        return scene.water_sources.at(item.index);
    case Kind::live:
        return scene.live_regions.at(item.index).source;
    case Kind::gate:
        return scene.gates.at(item.index).source;
    case Kind::spring:
        return scene.springs.at(item.index).source;
    case Kind::camera:
        break;
    }
    return scene.cameras.at(item.index).source;
}

std::string_view purpose_of(const Paint& paint) {
    return paint.dry              ? "dry"
           : !paint.water.empty() ? "water"
           : paint.foam           ? "foam"
           : paint.waves          ? "waves"
                                  : "flow";
}

} // namespace

std::string_view key_of(Kind kind) {
    return std::array{"lake", "ocean", "river", "surface", "prop", "camera", "paint",
                      "fall", "lamp",  "water", "live",    "gate", "spring"}
        .at(static_cast<std::size_t>(kind));
}

std::string_view name_of(PropKind kind) {
    return kind == PropKind::model ? "model"
                                   : keys::prop()["kind"].allowed.choices.at(static_cast<std::size_t>(kind));
}

std::size_t count_of(const Scene& scene, Kind kind) {
    return std::array{scene.lakes.size(),          std::size_t{scene.ocean ? 1U : 0U},
                      scene.rivers.size(),         scene.surfaces.size(),
                      scene.dressing.props.size(), scene.cameras.size(),
                      scene.paints.size(),         scene.falls.size(),
                      scene.lamps.size(),          scene.waters.size(),
                      scene.live_regions.size(),   scene.gates.size(),
                      scene.springs.size()}
        .at(static_cast<std::size_t>(kind));
}

std::vector<Item> items_of(const Scene& scene, std::initializer_list<Kind> kinds) {
    std::vector<Item> items;
    for (const Kind kind : kinds) {
        for (Item item{kind}; item.index < count_of(scene, kind); ++item.index) {
            items.push_back(item);
        }
    }
    return items;
}

std::vector<Item> lines_of(const Scene& scene) {
    return items_of(scene, {Kind::lake, Kind::river, Kind::paint, Kind::live, Kind::gate});
}

bool has_name(Kind kind) {
    return kind == Kind::lake || kind == Kind::river || kind == Kind::surface || kind == Kind::camera ||
           kind == Kind::water;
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
    case Kind::water:
        return scene.waters.at(item.index).name;
    case Kind::prop:
        return fmt::format("{} {}", name_of(scene.dressing.props.at(item.index).kind), item.index + 1);
    case Kind::paint:
        return fmt::format("{} {}", purpose_of(scene.paints.at(item.index)), item.index + 1);
    default:
        return fmt::format("{} {}", key_of(item.kind), item.index + 1);
    }
}

std::string_view water_of(const Scene& scene, Item item) {
    switch (item.kind) {
    case Kind::lake:
        return scene.lakes.at(item.index).water;
    case Kind::ocean:
        return scene.ocean.value().water;
    case Kind::river:
        return scene.rivers.at(item.index).water;
    case Kind::surface:
        return scene.surfaces.at(item.index).water;
    case Kind::paint:
        return scene.paints.at(item.index).water;
    case Kind::live:
        return scene.live_regions.at(item.index).water;
    default:
        return {};
    }
}

std::optional<Item> item_named(const Scene& scene, std::string_view name) {
    for (const Item item : items_of(scene, {Kind::lake, Kind::river, Kind::surface})) {
        if (name_of(scene, item) == name) {
            return item;
        }
    }
    return std::nullopt;
}

std::string unused_name(const Scene& scene, Kind kind, std::size_t skipped) {
    for (std::size_t number = count_of(scene, kind) + 1;; ++number) {
        std::string name = fmt::format("{}{}", key_of(kind), number);
        if (!item_named(scene, name) && std::ranges::count(scene.cameras, name, &Camera::name) == 0 &&
            std::ranges::count(scene.waters, name, &WaterType::name) == 0 && skipped-- == 0) {
            return name;
        }
    }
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
    } else if (item.kind == Kind::paint) {
        const Paint& paint = scene.paints.at(item.index);
        rings.emplace_back(paint.outline.empty() ? paint.points : paint.outline);
    } else if (item.kind == Kind::live) {
        rings.emplace_back(scene.live_regions.at(item.index).outline);
    } else if (item.kind == Kind::gate) {
        rings.emplace_back(scene.gates.at(item.index).points);
    } else if (item.kind == Kind::lake) {
        const Lake& lake = scene.lakes.at(item.index);
        rings.emplace_back(lake.shore);
        rings.insert(rings.end(), lake.islands.begin(), lake.islands.end());
    }
    return rings;
}

bool is_closed(const Scene& scene, Item item) {
    return item.kind == Kind::lake || item.kind == Kind::live ||
           (item.kind == Kind::paint && !scene.paints.at(item.index).outline.empty());
}

Curve curve_of(const Scene& scene, Item item, std::size_t ring, double spacing_m) {
    const bool smooth = item.kind == Kind::lake ? scene.lakes[item.index].smooth
                                                : item.kind == Kind::river && scene.rivers[item.index].smooth;
    return (smooth ? spline_through : straight_through)(
        rings_of(scene, item).at(ring), is_closed(scene, item) ? Ends::closed : Ends::open, spacing_m);
}

bool exists(const Scene& scene, const Knot& knot) {
    if (knot.item.index >= count_of(scene, knot.item.kind)) {
        return false;
    }
    const auto rings = rings_of(scene, knot.item);
    return knot.ring < rings.size() && knot.index < rings[knot.ring].size();
}

std::optional<Xz> spot_of(const Scene& scene, Item item) {
    switch (item.kind) {
    case Kind::prop:
        return scene.dressing.props.at(item.index).place;
    case Kind::fall:
        return scene.falls.at(item.index).at;
    case Kind::spring:
        return scene.springs.at(item.index).at;
    case Kind::lamp:
        return Xz{scene.lamps.at(item.index).position.x, scene.lamps[item.index].position.z};
    case Kind::surface:
        return extent_of(scene, {&item, 1}).middle();
    default:
        return std::nullopt;
    }
}

Footprint extent_of(const Scene& scene, std::span<const Item> items) {
    Footprint extent;
    for (const Item item : items) {
        if (item.kind == Kind::surface) {
            for (const DVec3& vertex : scene.surfaces.at(item.index).vertices) {
                extent.add({vertex.x, vertex.z});
            }
        } else if (const std::optional<Xz> spot = spot_of(scene, item)) {
            extent.add(*spot);
        }
        for (const std::span<const Xz> ring : rings_of(scene, item)) {
            std::ranges::for_each(ring, [&](Xz point) { extent.add(point); });
        }
    }
    return extent;
}

} // namespace tarn::editor
