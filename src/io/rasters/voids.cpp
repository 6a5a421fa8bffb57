// Fills voids with a solution of Laplace's equation, by cascadic multigrid (Bornemann and Deuflhard 1996):
// a grid of half the size gives the first guess, so that a few sweeps are enough however wide the void.
#include "core/try.hpp"
#include "io/rasters/raster.hpp"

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

/// A grid that holds its own values.
struct OwnedGrid {
    OwnedGrid(int columns, int rows)
        : values(static_cast<std::size_t>(columns) * rows), grid{values, columns, rows} {}
    OwnedGrid(const OwnedGrid&) = delete;
    OwnedGrid& operator=(const OwnedGrid&) = delete;

    std::vector<float> values;
    Grid grid;
};

int halved(int count) {
    return (count + 1) / 2;
}

void refine(const Grid& grid, const std::vector<Run>& voids, const Grid& filled_coarse, int sweeps) {
    for (const Run& run : voids) {
        for (int column = run.first; column < run.end; ++column) {
            grid.at(column, run.row) = interpolate(filled_coarse, column, run.row);
        }
    }
    for (int half_sweep = 0; half_sweep < 2 * sweeps; ++half_sweep) {
        relax(grid, voids, half_sweep % 2);
    }
}

void fill(const Grid& grid, int sweeps) {
    const std::vector<Run> voids = find_voids(grid);
    if (voids.empty() || grid.values.size() == 1) {
        return;
    }
    const OwnedGrid coarse(halved(grid.columns), halved(grid.rows));
    average_known(grid, coarse.grid);
    fill(coarse.grid, std::min(2 * sweeps, most_sweeps));
    refine(grid, voids, coarse.grid, sweeps);
}

/// Averages the whole grid down twice, a strip at a time.
Result<void> quarter(const ScratchGrid& from, const Grid& quartered) {
    for (int top = 0; top < from.rows(); top += 4) {
        OwnedGrid strip(from.columns(), std::min(4, from.rows() - top));
        TARN_TRY(from.read({0, top, strip.grid.columns, strip.grid.rows}, strip.values));
        const OwnedGrid half(halved(strip.grid.columns), halved(strip.grid.rows));
        const OwnedGrid row(quartered.columns, 1);
        average_known(strip.grid, half.grid);
        average_known(half.grid, row.grid);
        std::ranges::copy(row.values, &quartered.at(0, top / 4));
    }
    return {};
}

/// Fills a window whose corner is at a multiple of 4, given the filled grid of a quarter the size.
void fill_window(const Grid& fine, Window window, const Grid& quartered) {
    const OwnedGrid half(halved(fine.columns), halved(fine.rows));
    const OwnedGrid guess(halved(half.grid.columns), halved(half.grid.rows));
    for (int row = 0; row < guess.grid.rows; ++row) {
        std::copy_n(&quartered.at(window.column / 4, window.row / 4 + row), guess.grid.columns,
                    &guess.grid.at(0, row));
    }
    average_known(fine, half.grid);
    refine(half.grid, find_voids(half.grid), guess.grid, 2 * finest_sweeps);
    refine(fine, find_voids(fine), half.grid, finest_sweeps);
}

} // namespace

void fill_voids(std::vector<float>& values, int columns, int rows) {
    fill({values, columns, rows}, finest_sweeps);
}

Result<void> fill_voids(const ScratchGrid& from, ScratchGrid& to) {
    // A half sweep carries a value one cell, so a window's cut edge is not felt beyond this.
    constexpr int apron = 2 * finest_sweeps + 2 * (4 * finest_sweeps) + 8;
    constexpr int side = 1024;
    const OwnedGrid quartered(halved(halved(from.columns())), halved(halved(from.rows())));
    TARN_TRY(quarter(from, quartered.grid));
    fill(quartered.grid, 4 * finest_sweeps);
    for (int top = 0; top < from.rows(); top += side) {
        for (int left = 0; left < from.columns(); left += side) {
            Window window{std::max(left - apron, 0), std::max(top - apron, 0)};
            window.columns = std::min(left + side + apron, from.columns()) - window.column;
            window.rows = std::min(top + side + apron, from.rows()) - window.row;
            OwnedGrid fine(window.columns, window.rows);
            TARN_TRY(from.read(window, fine.values));
            fill_window(fine.grid, window, quartered.grid);
            const auto kept = static_cast<std::size_t>(std::min(side, from.columns() - left));
            for (int row = top; row < std::min(top + side, from.rows()); ++row) {
                TARN_TRY(to.write(left, row, {&fine.grid.at(left - window.column, row - window.row), kept}));
            }
        }
    }
    return {};
}

} // namespace tarn::io
