// The things in a scene, and their points.
#pragma once

#include "bake/bodies/spline.hpp"

#include <tarn/scene.hpp>

namespace tarn::editor {

/// The first four are in the order of a world's bodies.
enum class Kind : std::uint8_t {
    lake,
    ocean,
    river,
    surface,
    prop,
    camera,
    paint,
    fall,
    lamp,
    water,
    live,
    gate,
    spring
};

struct Item {
    Kind kind = Kind::lake;
    std::size_t index = 0;

    auto operator<=>(const Item&) const = default;
};

/// A point of a line or an outline.
struct Knot {
    Item item{};
    std::size_t ring = 0; // a lake's islands count from 1
    std::size_t index = 0;

    bool operator==(const Knot&) const = default;
};

/// Its key in a scene file.
std::string_view key_of(Kind kind);
std::string_view name_of(PropKind kind);
std::size_t count_of(const Scene& scene, Kind kind);
std::vector<Item> items_of(const Scene& scene, std::initializer_list<Kind> kinds);

/// All that has a line or an outline.
std::vector<Item> lines_of(const Scene& scene);

/// Whether its table has a name. `name_of` makes one up for the rest.
bool has_name(Kind kind);
std::string name_of(const Scene& scene, Item item);

/// Of a body, of paint or of a live region. Empty for the rest.
std::string_view water_of(const Scene& scene, Item item);

/// Among the bodies of water.
std::optional<Item> item_named(const Scene& scene, std::string_view name);

/// The first of river1, river2 and so on that nothing has, with `skipped` such names passed over.
std::string unused_name(const Scene& scene, Kind kind, std::size_t skipped = 0);

/// The path of its table in the scene's text, which bodies from one map file share.
std::string table_of(const Scene& scene, Item item);
bool from_map_file(const Scene& scene, Item item);

/// Its points by ring; none for what has no line.
std::vector<std::span<const Xz>> rings_of(const Scene& scene, Item item);
bool is_closed(const Scene& scene, Item item);
Curve curve_of(const Scene& scene, Item item, std::size_t ring, double spacing_m);
bool exists(const Scene& scene, const Knot& knot);

/// The place of what is dragged as one point: a prop, a fall, a lamp, a spring, or the middle of a mesh.
std::optional<Xz> spot_of(const Scene& scene, Item item);

/// From above.
struct Footprint {
    glm::dvec2 low{HUGE_VAL};
    glm::dvec2 high{-HUGE_VAL};

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Xz middle() const { return to_api((low + high) / 2.0); }
    void add(Xz place) {
        low = glm::min(low, to_glm(place));
        high = glm::max(high, to_glm(place));
    }
};

Footprint extent_of(const Scene& scene, std::span<const Item> items);

} // namespace tarn::editor
