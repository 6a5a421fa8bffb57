#include "editor/line_edits.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace tarn::editor {
namespace {

constexpr double least_apart_m = 0.2;
constexpr int kept_decimals = 3; // of numbers that an edit only moves to another place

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

/// `gap` is 1 where `place` takes the knot's place, and 0 where it comes before it.
Result<void> check_apart(const Scene& scene, const Knot& knot, Xz place, std::size_t gap) {
    const std::span<const Xz> points = rings_of(scene, knot.item).at(knot.ring);
    const bool closed = is_closed(scene, knot.item);
    for (const std::size_t beside : {knot.index + points.size() - 1, knot.index + points.size() + gap}) {
        if ((closed || beside / points.size() == 1) &&
            glm::distance(to_glm(points[beside % points.size()]), to_glm(place)) < least_apart_m) {
            return Error{"a point cannot lie on its neighbour"};
        }
    }
    return {};
}

/// A list of the same values for each point, as far as `lower` or `upper` states them.
std::vector<double> joined_values(const River& upper, const River& lower, RiverValues values,
                                  std::size_t shared) {
    if ((upper.*values).empty() && (lower.*values).empty()) {
        return {};
    }
    std::vector<double> each = at_each_point(upper, values);
    const std::vector<double> below = at_each_point(lower, values);
    each.back() = shared > 0 && std::isnan(each.back()) ? below.front() : each.back();
    each.insert(each.end(), below.begin() + static_cast<std::ptrdiff_t>(shared), below.end());
    return each;
}

/// Empty for a list that states nothing.
std::string values_text(const std::vector<double>& each) {
    return std::ranges::all_of(each, [](double value) { return std::isnan(value); })
               ? ""
               : io::value_text(each, keys::types::per_point, {kept_decimals});
}

void set_values(SceneText& text, const std::string& path, const std::vector<double>& each) {
    const std::string value = values_text(each);
    value.empty() ? text.erase(path) : text.set(path, value);
}

std::string points_text(std::span<const Xz> points) {
    return io::value_text(keys::Points(points.begin(), points.end()), keys::types::points,
                          {{}, kept_decimals});
}

} // namespace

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

std::vector<double> at_each_point(const River& river, RiverValues values) {
    std::vector<double> each(river.points.size());
    for (std::size_t index = 0; index < each.size(); ++index) {
        each[index] = value_along(river, values, static_cast<double>(index));
    }
    return each;
}

bool takes_outflow_level(const River& river) {
    return keys::river()["outflow_level_m"].is_used(&river);
}

/// The reader drops a point that repeats the one before it.
Result<std::string> open_ring(SceneText& text, const Scene& scene, const Knot& knot) {
    if (from_map_file(scene, knot.item)) {
        return Error{"its points are in a map file; choose Make editable first"};
    }
    const std::string table = table_of(scene, knot.item);
    std::string list = !is_closed(scene, knot.item)   ? table + ".points"
                       : knot.item.kind != Kind::lake ? table + ".outline"
                       : knot.ring == 0               ? table + ".shore"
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

Edit move_point(Knot knot, Xz place) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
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
                const double value = value_along(scene.rivers[knot.item.index], key.member<RiverValues>(),
                                                 static_cast<double>(knot.index) - 0.5);
                text.insert(path, knot.index, io::value_text(value, keys::types::number, {2}));
            }
        }
        return {};
    };
}

Edit delete_point(Knot knot) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::string list, open_ring(text, scene, knot));
        const bool closed = is_closed(scene, knot.item);
        if (text.count(list) > (closed ? 3 : 2)) {
            erase_point(text, table_of(scene, knot.item), list, knot.index);
        } else if (knot.ring > 0) {
            text.erase(list);
        } else {
            return Error{fmt::format("{} needs {} points; delete the {} instead",
                                     knot.item.kind == Kind::lake    ? "a shore"
                                     : knot.item.kind == Kind::river ? "a river"
                                                                     : "it",
                                     closed ? "three" : "two", key_of(knot.item.kind))};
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
        const double before_m = each.at(knot.index);
        const bool listed = text.count(path) > 1;
        for (std::size_t index = 0; index < each.size(); ++index) {
            if (!whole_river && index != knot.index) {
                continue;
            }
            each[index] = index == knot.index || std::isnan(before_m) ? value_m
                          : values == &River::level_m                 ? each[index] + value_m - before_m
                                                                      : each[index] * value_m / before_m;
            if (listed) {
                text.set(item_path(path, index), io::value_text(each[index], keys::types::number, {2}));
            }
        }
        if (std::ranges::all_of(each, [](double value) { return std::isnan(value); })) {
            text.erase(path);
        } else if (!listed) {
            text.set(path, io::value_text(each, keys::types::per_point, {2}));
        }
        return {};
    };
}

Edit extend_river(Knot end, std::vector<Xz> points) {
    return [end, points = std::move(points)](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::string list, open_ring(text, scene, end));
        for (const Xz point : points) {
            const std::size_t at = end.index == 0 ? 0 : text.count(list);
            text.insert(list, at, point_text(point));
            for (const keys::Key& key : river_lists()) {
                if (const std::string path = key_path(table_of(scene, end.item), key); text.count(path) > 1) {
                    text.insert(path, at,
                                key.allowed.gaps ? "nan" : *text.get(item_path(path, at == 0 ? 0 : at - 1)));
                }
            }
        }
        return {};
    };
}

Edit split_river(Knot knot) {
    return [knot](SceneText& text, const Scene& scene) -> Result<void> {
        TARN_ASSIGN(const std::string list, open_ring(text, scene, knot));
        const River& river = scene.rivers[knot.item.index];
        if (knot.index == 0 || knot.index + 1 == river.points.size()) {
            return Error{"a river cannot be split at its end; choose a point between"};
        }
        const std::string table = table_of(scene, knot.item);
        const std::string lower = item_path("river", text.count("river"));
        text.append("river", text.keys(table));
        text.set(lower + ".name", io::quoted_text(unused_name(scene, Kind::river)));
        text.erase(lower + ".discharge_m3s");
        text.erase(table + ".outflow_level_m");
        text.set(lower + ".points", points_text(std::span(river.points).subspan(knot.index)));
        for (const keys::Key& key : river_lists()) {
            if (text.count(key_path(table, key)) > 1) {
                const std::vector<double>& each = river.*key.member<RiverValues>();
                set_values(text, key_path(lower, key),
                           {each.begin() + static_cast<std::ptrdiff_t>(knot.index), each.end()});
            }
        }
        while (text.count(list) > knot.index + 1) {
            erase_point(text, table, list, knot.index + 1);
        }
        return {};
    };
}

Edit join_rivers(std::size_t one, std::size_t other) {
    return [=](SceneText& text, const Scene& scene) -> Result<void> {
        const auto gap_m = [&](std::size_t from, std::size_t to) {
            return glm::distance(to_glm(scene.rivers[from].points.back()),
                                 to_glm(scene.rivers[to].points.front()));
        };
        const Item upper{Kind::river, gap_m(one, other) <= gap_m(other, one) ? one : other};
        const Item lower{Kind::river, one + other - upper.index};
        TARN_TRY(open_ring(text, scene, {lower}));
        TARN_ASSIGN(const std::string list, open_ring(text, scene, {upper}));
        const River& below = scene.rivers[lower.index];
        const std::size_t shared = gap_m(upper.index, lower.index) < below.widths_m().front() / 2 ? 1 : 0;
        for (const Xz point : std::span(below.points).subspan(shared)) {
            text.insert(list, text.count(list),
                        io::value_text(keys::Numbers{point.x, point.z}, keys::types::xz, {kept_decimals}));
        }
        const std::string table = table_of(scene, upper);
        for (const keys::Key& key : river_lists()) {
            set_values(text, key_path(table, key),
                       joined_values(scene.rivers[upper.index], below, key.member<RiverValues>(), shared));
        }
        below.outflow_level_m
            ? text.set(table + ".outflow_level_m", number_text(*below.outflow_level_m, kept_decimals))
            : text.erase(table + ".outflow_level_m");
        text.erase(table_of(scene, lower));
        return {};
    };
}

} // namespace tarn::editor
