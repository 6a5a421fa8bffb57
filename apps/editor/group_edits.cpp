#include "editor/group_edits.hpp"

#include "core/try.hpp"
#include "editor/edits.hpp"
#include "editor/line_edits.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace tarn::editor {
namespace {

constexpr int decimals = 2;

bool is_on(const Scene& scene, Item river, Xz place) {
    const Curve curve = curve_of(scene, river, 0, scene.bake_cell_m);
    for (std::size_t at = 0; at < curve.points.size(); ++at) {
        if (glm::distance(curve.points[at], to_glm(place)) <
            value_along(scene.rivers[river.index], &River::width_m, curve.knots[at]) / 2 +
                scene.bake_cell_m) {
            return true;
        }
    }
    return false;
}

/// In order.
Result<std::set<Item>> with_their_falls(const Scene& scene, std::span<const Item> items) {
    std::set<Item> all(items.begin(), items.end());
    for (const Item item : items) {
        if (from_map_file(scene, item)) {
            return Error{"it shares a map file with others; choose Make editable first"};
        }
        for (const Item fall :
             item.kind == Kind::river ? items_of(scene, {Kind::fall}) : std::vector<Item>()) {
            if (is_on(scene, item, scene.falls[fall.index].at)) {
                all.insert(fall);
            }
        }
    }
    return all;
}

class Mover {
public:
    Mover(SceneText& text, const Scene& scene, const Move& move) : text_(text), scene_(scene), move_(move) {}

    Result<void> move(Item item) {
        const std::string table = table_of(scene_, item);
        for (std::size_t ring = 0; const std::span<const Xz> points : rings_of(scene_, item)) {
            TARN_ASSIGN(const std::string list, open_ring(text_, scene_, {item, ring++}));
            move_points(list, points);
        }
        switch (item.kind) {
        case Kind::surface:
            turn_vector(table, keys::surface()["flow_mps"]);
            move_mesh(table, keys::surface());
            break;
        case Kind::prop:
            move_mesh(table, keys::prop());
            break;
        case Kind::paint:
            turn_vector(table, keys::paint()["flow_mps"]);
            break;
        case Kind::fall:
            move_place(table, keys::fall()["at"]);
            break;
        case Kind::spring:
            move_place(table, keys::spring()["at"]);
            break;
        case Kind::lamp:
            move_place(table, keys::lamp()["position"]);
            turn_vector(table, keys::lamp()["direction"]);
            break;
        case Kind::camera:
            move_place(table, keys::camera()["position"]);
            move_place(table, keys::camera()["look_at"]);
            break;
        default:
            break;
        }
        return {};
    }

private:
    [[nodiscard]] glm::dvec2 turned(glm::dvec2 way) const {
        const double turn = glm::radians(move_.turn_deg);
        return way * std::cos(turn) + glm::dvec2(-way.y, way.x) * std::sin(turn);
    }

    [[nodiscard]] Xz moved(Xz place) const {
        return to_api(turned(to_glm(place) - to_glm(move_.about)) + to_glm(move_.about) + to_glm(move_.by));
    }

    /// One by one where comments stand among them, which is slower.
    void move_points(const std::string& list, std::span<const Xz> points) {
        keys::Points after(points.size());
        std::ranges::transform(points, after.begin(), [&](Xz point) { return moved(point); });
        if (text_.get(list)->find('#') == std::string::npos) {
            text_.set(list, io::value_text(after, keys::types::points, {{}, decimals}));
            return;
        }
        for (std::size_t index = 0; index < after.size(); ++index) {
            set(fmt::format("{}[{}]", list, index), {after[index].x, after[index].z});
        }
    }

    void set(const std::string& path, const keys::Numbers& numbers) {
        text_.set(path, io::value_text(numbers, keys::types::xyz, {decimals}));
    }

    /// Its x is first and its z last.
    void move_place(const std::string& table, const keys::Key& key) {
        keys::Numbers numbers = stated_numbers(text_, table, key);
        const Xz place = moved({numbers.front(), numbers.back()});
        numbers.front() = place.x;
        numbers.back() = place.z;
        set(fmt::format("{}.{}", table, key.name), numbers);
    }

    void turn_vector(const std::string& table, const keys::Key& key) {
        if (const std::string path = fmt::format("{}.{}", table, key.name);
            move_.turn_deg != 0 && text_.count(path) > 0) {
            keys::Numbers numbers = stated_numbers(text_, table, key);
            const glm::dvec2 way = turned({numbers.front(), numbers.back()});
            numbers.front() = way.x;
            numbers.back() = way.y;
            set(path, numbers);
        }
    }

    void move_mesh(const std::string& table, const keys::AnyTable& rows) {
        move_place(table, rows["position"]);
        if (move_.turn_deg != 0) {
            const keys::Numbers yaw_deg = stated_numbers(text_, table, rows["yaw_deg"]);
            text_.set(table + ".yaw_deg",
                      number_text(std::remainder((yaw_deg.empty() ? 0 : yaw_deg[0]) + move_.turn_deg, 360)));
        }
    }

    SceneText& text_;
    const Scene& scene_;
    const Move& move_;
};

} // namespace

Edit rearrange(std::vector<Item> items, Move move, Falls falls) {
    return [items = std::move(items), move, falls](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::set<Item> all, with_their_falls(scene, items));
        for (const Item item : falls == Falls::with_rivers ? all : std::set(items.begin(), items.end())) {
            TARN_TRY(Mover(text, scene, move).move(item));
        }
        return {};
    };
}

Edit duplicate(std::vector<Item> items) {
    return [items = std::move(items)](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::set<Item> all, with_their_falls(scene, items));
        std::map<Kind, std::size_t> copies;
        for (const Item item : all) {
            if (item.kind == Kind::ocean) {
                return Error{"a scene has only one sea"};
            }
            const std::string_view kind = key_of(item.kind);
            text.append(kind, text.keys(table_of(scene, item)));
            if (has_name(item.kind)) {
                text.set(fmt::format("{}[{}].name", kind, text.count(kind) - 1),
                         io::quoted_text(unused_name(scene, item.kind, copies[item.kind]++)));
            }
        }
        return {};
    };
}

Edit remove(std::vector<Item> items) {
    return [items = std::move(items)](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::set<Item> all, with_their_falls(scene, items));
        for (const Item item : all | std::views::reverse) { // which leaves the numbers of the rest
            text.erase(table_of(scene, item));
        }
        return {};
    };
}

} // namespace tarn::editor
