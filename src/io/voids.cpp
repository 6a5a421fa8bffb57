// Fills voids with a solution of Laplace's equation, by cascadic multigrid (Bornemann and Deuflhard 1996):
// a grid of half the size gives the first guess, so that a few sweeps are enough however wide the void.
#include "io/raster.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr int finest_sweeps = 20;
constexpr int most_sweeps = 320;
constexpr float over_relaxation = 1.6F;

struct Grid {
    std::vector<float>& values;
    int columns;
    int rows;

    /// Repeats the edge outside the grid, so that the fill levels out there.
    [[nodiscard]] float& at(int column, int row) const {
        return values[static_cast<std::size_t>(std::clamp(row, 0, rows - 1)) * columns +
                      std::clamp(column, 0, columns - 1)];
    }
};

/// Void cells side by side in a row.
struct Run {
    int row, first, end;
};

std::vector<Run> find_voids(const Grid& grid) {
    std::vector<Run> runs;
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.columns; ++column) {
            if (!std::isnan(grid.at(column, row))) {
                continue;
            }
            if (runs.empty() || runs.back().row != row || runs.back().end != column) {
                runs.push_back({row, column, column});
            }
            ++runs.back().end;
        }
    }
    return runs;
}

void average_known(const Grid& fine, const Grid& coarse) {
    for (int row = 0; row < coarse.rows; ++row) {
        for (int column = 0; column < coarse.columns; ++column) {
            float sum = 0;
            float count = 0;
            for (int corner = 0; corner < 4; ++corner) {
                if (const float value = fine.at(2 * column + corner % 2, 2 * row + corner / 2);
                    !std::isnan(value)) {
                    sum += value;
                    ++count;
                }
            }
            coarse.at(column, row) = count > 0 ? sum / count : void_height;
        }
    }
}

/// Bilinear, at the centre of a cell of the grid twice as fine.
float interpolate(const Grid& coarse, int fine_column, int fine_row) {
    const int column = fine_column / 2;
    const int row = fine_row / 2;
    const int beside = column + (fine_column % 2 == 0 ? -1 : 1);
    const auto along_row = [&](int at_row) {
        return std::lerp(coarse.at(column, at_row), coarse.at(beside, at_row), 0.25F);
    };
    return std::lerp(along_row(row), along_row(row + (fine_row % 2 == 0 ? -1 : 1)), 0.25F);
}

/// One sweep over the cells of one colour of a chessboard, none of which depends on another.
void relax(const Grid& grid, const std::vector<Run>& voids, int colour) {
    for (const Run& run : voids) {
        const float* north = &grid.at(0, run.row - 1);
        const float* south = &grid.at(0, run.row + 1);
        float* here = &grid.at(0, run.row);
        for (int column = run.first + (run.first + run.row + colour) % 2; column < run.end; column += 2) {
            const float sides = here[std::max(column - 1, 0)] + here[std::min(column + 1, grid.columns - 1)];
            const float mean = 0.25F * (sides + (north[column] + south[column]));
            here[column] += over_relaxation * (mean - here[column]);
        }
    }
}

void fill(const Grid& grid, int sweeps) {
    const std::vector<Run> voids = find_voids(grid);
    if (voids.empty() || grid.values.size() == 1) {
        return;
    }
    std::vector<float> coarse_values;
    const Grid coarse{coarse_values, (grid.columns + 1) / 2, (grid.rows + 1) / 2};
    coarse_values.resize(static_cast<std::size_t>(coarse.columns) * coarse.rows);
    average_known(grid, coarse);
    fill(coarse, std::min(2 * sweeps, most_sweeps));

    for (const Run& run : voids) {
        for (int column = run.first; column < run.end; ++column) {
            grid.at(column, run.row) = interpolate(coarse, column, run.row);
        }
    }
    for (int half_sweep = 0; half_sweep < 2 * sweeps; ++half_sweep) {
        relax(grid, voids, half_sweep % 2);
    }
}

} // namespace

void fill_voids(std::vector<float>& values, int columns, int rows) {
    fill({values, columns, rows}, finest_sweeps);
}

} // namespace tarn::io
