#include "terrain/generate/erosion.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tarn::erosion {
namespace {

constexpr float hectare_m2 = 10'000;
constexpr float hillslope_m2 = 600; // drains less than this, and a slope gets no steeper
constexpr float diagonal = std::numbers::sqrt2_v<float>;

/// Neighbours go round the compass from east, so the odd ones are diagonal.
constexpr std::array<float, 8> neighbour_cells{1, diagonal, 1, diagonal, 1, diagonal, 1, diagonal};

std::array<int, 8> neighbour_offsets(int side) {
    return {1, side + 1, side, side - 1, -1, -side - 1, -side, -side + 1};
}

/// Calls visit(index) for every sample off the border.
template <class Function>
void for_interior(int side, const Tasks& tasks, const Function& visit) {
    tasks.run(side - 2, [&](std::size_t job) {
        const int row_start = (static_cast<int>(job) + 1) * side;
        for (int index = row_start + 1; index < row_start + side - 1; ++index) {
            visit(index);
        }
    });
}

/// Doubles the samples along each row and transposes, so that twice over doubles both ways.
std::vector<float> double_and_transpose(const std::vector<float>& values, int columns, int rows) {
    std::vector<float> result(values.size() * 2);
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < rows; ++row) {
            const auto at = [&](int step) {
                return values[row * columns + std::clamp(column + step, 0, columns - 1)];
            };
            // Catmull-Rom's weights a quarter of a cell from a sample.
            const auto towards = [&](int way) {
                return (-9 * at(-way) + 111 * at(0) + 29 * at(way) - 3 * at(2 * way)) / 128;
            };
            result[2 * column * rows + row] = towards(-1);
            result[(2 * column + 1) * rows + row] = towards(1);
        }
    }
    return result;
}

/// Where each sample's water goes.
struct Drainage {
    std::vector<int> receiver{};       // itself at an outlet or in a pit
    std::vector<float> run_m{};        // the distance over which it falls to the receiver's height
    std::vector<float> area_m2{};      // its own ground and all that drains through it
    std::vector<int> upstream_first{}; // the samples that drain, each before its receiver
};

/// Always taking the steepest of eight neighbours draws streaks along the grid. This picks at random between
/// the two that flank the true fall line (Tarboton 1997), so that on average water follows it.
void choose_receivers(Drainage& drainage, const Field& heights_m, const Field& steepness, std::uint64_t seed,
                      const Tasks& tasks) {
    const auto offsets = neighbour_offsets(heights_m.side);
    const auto& height = heights_m.values;
    for_interior(heights_m.side, tasks, [&](int index) {
        int steepest = 0;
        float steepest_fall = 0;
        for (int way = 0; way < 8; ++way) {
            const float fall = (height[index] - height[index + offsets[way]]) * (1 / neighbour_cells[way]);
            steepest = fall > steepest_fall ? way : steepest;
            steepest_fall = std::max(fall, steepest_fall);
        }
        if (steepest_fall <= 0 || steepness.values[index] <= 0) {
            drainage.receiver[index] = index;
            return;
        }
        const auto drop = [&](int way) { return height[index] - height[index + offsets[way]]; };
        const int left = (steepest + 7) % 8;
        const int right = (steepest + 1) % 8;
        const int flank = drop(left) > drop(right) ? left : right;
        const int straight = steepest % 2 == 0 ? steepest : flank;
        const int slanted = steepest % 2 == 0 ? flank : steepest;
        const float ahead = std::max(drop(straight), 0.0F);
        const float aside = std::max(drop(slanted) - ahead, 0.0F);
        const int way = hash_unit(seed, index) * ahead < aside ? slanted : straight;
        drainage.receiver[index] = index + offsets[way];
        const float fall = aside < ahead ? std::sqrt(ahead * ahead + aside * aside) : steepest_fall;
        drainage.run_m[index] = static_cast<float>(heights_m.cell_m) * drop(way) / fall;
    });
}

void accumulate_area(Drainage& drainage, float cell_m2) {
    constexpr std::uint8_t finished = 255;
    std::vector<std::uint8_t> donors_left(drainage.receiver.size());
    for (const int receiver : drainage.receiver) {
        ++donors_left[receiver]; // an outlet counts itself, so it never finishes and is left out of the order
    }
    drainage.area_m2.assign(donors_left.size(), cell_m2);
    drainage.upstream_first.clear();
    for (int start = 0; start < std::ssize(donors_left); ++start) {
        for (int index = start; donors_left[index] == 0; index = drainage.receiver[index]) {
            donors_left[index] = finished;
            drainage.upstream_first.push_back(index);
            drainage.area_m2[drainage.receiver[index]] += drainage.area_m2[index];
            --donors_left[drainage.receiver[index]];
        }
    }
}

/// Raises each pit to the mean of its neighbours, so that over a few steps it spills.
void silt_up_pits(Field& heights_m, const Field& steepness, const Drainage& drainage) {
    const auto offsets = neighbour_offsets(heights_m.side);
    for_interior(heights_m.side, Tasks{}, [&](int index) {
        if (drainage.receiver[index] == index && steepness.values[index] > 0) {
            float sum = 0;
            for (const int offset : offsets) {
                sum += heights_m.values[index + offset];
            }
            heights_m.values[index] = sum / 8;
        }
    });
}

} // namespace

double Field::at(glm::dvec2 point_m) const {
    const glm::dvec2 cells = glm::clamp(point_m / cell_m - 0.5, 0.0, side - 1.0);
    const glm::ivec2 corner = glm::min(glm::ivec2(cells), side - 2);
    const glm::dvec2 t = cells - glm::dvec2(corner);
    const auto along_row = [&](int row) {
        return glm::mix<double>(values[row * side + corner.x], values[row * side + corner.x + 1], t.x);
    };
    return glm::mix(along_row(corner.y), along_row(corner.y + 1), t.y);
}

Field Field::doubled() const {
    return {2 * side, cell_m / 2,
            double_and_transpose(double_and_transpose(values, side, side), side, 2 * side)};
}

void run_streams(Field& heights_m, const Field& steepness, const StreamDesc& desc, const Tasks& tasks) {
    auto& height = heights_m.values;
    Drainage drainage{.receiver = std::vector<int>(height.size()),
                      .run_m = std::vector<float>(height.size())};
    std::iota(drainage.receiver.begin(), drainage.receiver.end(), 0);
    for (int step = 0; step < desc.steps; ++step) {
        choose_receivers(drainage, heights_m, steepness, mix_bits(desc.seed) + step, tasks);
        accumulate_area(drainage, static_cast<float>(heights_m.cell_m * heights_m.cell_m));
        silt_up_pits(heights_m, steepness, drainage);
        // Receivers first makes the step implicit, and stable at any rate (Braun and Willett 2013).
        for (auto next = drainage.upstream_first.rbegin(); next != drainage.upstream_first.rend(); ++next) {
            const int index = *next;
            const float discharge_root = std::sqrt((drainage.area_m2[index] + hillslope_m2) / hectare_m2);
            // Flint's law with a concavity of 1/4, as in steep headwaters that debris flows scour.
            const float grade = steepness.values[index] / std::sqrt(discharge_root);
            const float graded_m = height[drainage.receiver[index]] + grade * drainage.run_m[index];
            const float power = desc.incision_rate * std::sqrt(drainage.area_m2[index] / hectare_m2);
            const float rate = graded_m > height[index] ? desc.uplift_rate : power;
            height[index] += (graded_m - height[index]) * rate / (1 + rate);
        }
    }
}

void shed_talus(Field& heights_m, const Field& repose, int steps, const Tasks& tasks) {
    constexpr float share_per_neighbour = 0.1F; // above 1/8 a spike would overshoot
    const auto offsets = neighbour_offsets(heights_m.side);
    const auto cell_m = static_cast<float>(heights_m.cell_m);
    auto& height = heights_m.values;
    std::vector<float> next = height;
    for (int step = 0; step < steps; ++step) {
        for_interior(heights_m.side, tasks, [&](int index) {
            float gain_m = 0;
            for (int way = 0; way < 8; ++way) {
                const float rise_m = height[index + offsets[way]] - height[index];
                const float stable_m = repose.values[index] * cell_m * neighbour_cells[way];
                gain_m += rise_m - std::min(std::max(rise_m, -stable_m), stable_m);
            }
            next[index] = height[index] + share_per_neighbour * gain_m;
        });
        height.swap(next);
    }
}

} // namespace tarn::erosion
