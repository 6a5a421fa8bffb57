// Landscape evolution on a square grid: running water, then falling rock.
#pragma once

#include "core/math.hpp"

#include <tarn/tasks.hpp>

#include <cstdint>
#include <vector>

namespace tarn::erosion {

/// A square of samples, laid out as a Terrain's are.
struct Field {
    int side = 0;
    double cell_m = 1;
    std::vector<float> values{};

    /// Bilinear between samples, with the edge repeated outside the grid.
    [[nodiscard]] double at(glm::dvec2 point_m) const;

    /// Catmull-Rom between samples at half the cell size, over the same ground.
    [[nodiscard]] Field doubled() const;
};

/// The field whose samples are value_at(index, position in m).
template <class Function>
Field make_field(int side, double cell_m, const Tasks& tasks, const Function& value_at) {
    Field field{side, cell_m, std::vector<float>(static_cast<std::size_t>(side) * side)};
    tasks.run(side, [&](std::size_t row) {
        for (int column = 0; column < side; ++column) {
            const std::size_t index = row * side + column;
            const glm::dvec2 position = (glm::dvec2(column, row) + 0.5) * cell_m;
            field.values[index] = static_cast<float>(value_at(index, position));
        }
    });
    return field;
}

struct StreamDesc {
    std::uint64_t seed = 0;
    int steps = 1;
    float uplift_rate = 0;   ///< Share of the way a slope gentler than its grade rises towards it in a step.
    float incision_rate = 0; ///< The same for a steeper slope, where it drains one hectare.
};

/// Moves every slope towards the grade at which a stream cuts as fast as the rock rises, which is gentler the
/// more ground it drains. `steepness` is that grade (m/m) where one hectare drains. Water leaves at the
/// border and wherever steepness is 0, and those samples keep their height.
void run_streams(Field& heights_m, const Field& steepness, const StreamDesc& desc, const Tasks& tasks);

/// Slides rock from slopes steeper than `repose` (m/m) on to the ground below (Musgrave, Kolb and Mace 1989).
void shed_talus(Field& heights_m, const Field& repose, int steps, const Tasks& tasks);

} // namespace tarn::erosion
