// What is selected, and the commands that work on it.
#include "editor/session.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {

void Session::select(std::optional<Item> item, std::optional<Knot> point) {
    selected = item;
    knot = point;
    also_selected_.clear();
}

void Session::select_all(std::span<const Item> items) {
    select(items.empty() ? std::nullopt : std::optional(items.back()));
    also_selected_.assign(items.begin(), items.end() - (items.empty() ? 0 : 1));
}

void Session::toggle_selected(Item item) {
    std::vector<Item> items = selection();
    if (std::erase(items, item) == 0) {
        items.push_back(item);
    }
    select_all(items);
}

std::vector<Item> Session::selection() const {
    std::vector<Item> items = also_selected_;
    if (selected) {
        items.push_back(*selected);
    }
    std::erase_if(items, [&](Item item) { return item.index >= count_of(scene(), item.kind); });
    return items;
}

void Session::delete_selection() {
    const std::vector<Item> items = selection();
    if (knot) {
        if (apply("Delete point", delete_point(*knot))) {
            knot.reset();
        }
    } else if (!items.empty() && apply(items.size() == 1 ? "Delete " + name_of(scene(), items[0])
                                                         : fmt::format("Delete {} things", items.size()),
                                       remove(items))) {
        select(std::nullopt);
    }
}

void Session::duplicate_selection() {
    constexpr double aside_px = 30;
    const std::shared_ptr<const Version> before = document.version();
    if (!preview(duplicate(selection()))) {
        return;
    }
    std::vector<Item> copies =
        items_of(scene(), {Kind::fall, Kind::water, Kind::camera, Kind::lamp, Kind::prop, Kind::paint,
                           Kind::surface, Kind::live, Kind::gate, Kind::spring, Kind::lake, Kind::river});
    std::erase_if(copies, [&](Item item) { return item.index < count_of(before->scene, item.kind); });
    // The copy of a river lies on the falls of both, so those that are its own are named.
    const double aside_m = std::ceil(aside_px * scale * lens().pixel_m(navigator.target()));
    if (check(document.amend(rearrange(copies, {{aside_m, aside_m}}, Falls::as_listed)))) {
        commit("Duplicate");
        select_all(copies);
    } else {
        document.abandon();
    }
}

void Session::split_selection() {
    if (!knot || knot->item.kind != Kind::river) {
        check(Error{"select the point of a river at which to split it"});
    } else if (apply("Split river", split_river(*knot))) {
        select_newest(Kind::river);
    }
}

void Session::join_selection() {
    const std::vector<Item> items = selection();
    if (items.size() != 2 || items[0].kind != Kind::river || items[1].kind != Kind::river) {
        check(Error{"select two rivers to join: click one, and the other with Shift"});
        return;
    }
    const std::array names{name_of(scene(), items[0]), name_of(scene(), items[1])};
    if (apply("Join rivers", join_rivers(items[0].index, items[1].index))) {
        const std::optional<Item> first = item_named(scene(), names[0]);
        select(first ? first : item_named(scene(), names[1]));
    }
}

} // namespace tarn::editor
