// Cutting triangles where a value that varies across them passes a limit.
#pragma once

#include <tarn/props.hpp>
#include <tarn/result.hpp>

namespace tarn::io::gltf {

inline constexpr std::size_t most_triangles = 2'000'000;
Error too_many_triangles();

struct Corner {
    ModelVertex vertex{};
    double value = 0;
};

using Polygon = std::vector<Corner>; // convex

/// Takes off the part whose values are below `limit`, and returns it.
Polygon cut_below(Polygon& polygon, double limit);

void add_triangles(const Polygon& polygon, std::vector<ModelVertex>& vertices);

} // namespace tarn::io::gltf
