// Edits to several things at once. A river takes its placed falls along in each.
#pragma once

#include "editor/document.hpp"
#include "editor/items.hpp"

namespace tarn::editor {

/// A turn, and then a shift.
struct Move {
    Xz by{};
    double turn_deg = 0; // from +x towards +z
    Xz about{};
};

enum class Falls : std::uint8_t { with_rivers, as_listed };

Edit rearrange(std::vector<Item> items, Move move, Falls falls = Falls::with_rivers);

/// The copies come last among their kinds.
Edit duplicate(std::vector<Item> items);
Edit remove(std::vector<Item> items);

} // namespace tarn::editor
