// Edits to the points of a river, a shore or paint, and to what a river has at each of them.
#pragma once

#include "editor/document.hpp"
#include "editor/items.hpp"

namespace tarn::editor {

using RiverValues = std::vector<double> River::*;

/// A river's width, depth or level at a place among its points: 1.5 is midway from point 1 to point 2.
/// NaN for a level that is left to the bake.
double value_along(const River& river, RiverValues which, double knot);
std::vector<double> at_each_point(const River& river, RiverValues values);

/// Whether the bake heeds its `outflow_level_m`.
bool takes_outflow_level(const River& river);

/// The path of a ring's list, after making the text number its points as the scene does.
Result<std::string> open_ring(SceneText& text, const Scene& scene, const Knot& knot);

Edit move_point(Knot knot, Xz place);

/// The new point becomes `knot`.
Edit insert_point(Knot knot, Xz place);
Edit delete_point(Knot knot);
Edit reverse_river(std::size_t river);

/// Sets a value that a river has for each point at one point. For the whole river, the others' sizes are
/// scaled by as much, and their levels shifted. NaN leaves a level to the bake.
Edit set_along(Knot knot, RiverValues values, double value_m, bool whole_river);

/// Carries a river on from `end`, its first or last point, through these.
Edit extend_river(Knot end, std::vector<Xz> points);

/// What lies downstream of that point becomes the scene's last river, which the rest feeds.
Edit split_river(Knot knot);

/// The mouth of one is joined to the source of the other, whichever pair is nearer. The upper keeps its keys.
Edit join_rivers(std::size_t one, std::size_t other);

} // namespace tarn::editor
