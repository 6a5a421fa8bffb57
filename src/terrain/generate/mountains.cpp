#include "terrain/generate/mountains.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tarn::erosion {
namespace {

using Massifs = std::span<const Xz>;

/// From 0 to 1: how near a point is to one of the massifs.
double massif_weight(Massifs massifs, glm::dvec2 point) {
    constexpr double radius_m = 620;
    double weight = 0;
    for (const Xz centre : massifs) {
        weight = std::max(weight, 1 - glm::distance(point, to_glm(centre)) / radius_m);
    }
    return weight;
}

/// The grade that streams settle at: gentle at the foot, for a glacier's U, and steep in hard rock.
Field map_steepness(const Field& foot_m, Massifs massifs, std::uint64_t seed, const Tasks& tasks) {
    return make_field(foot_m.side, foot_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double beyond_m = foot_m.values[index];
        const double hardness =
            1 + 0.45 * fractal_noise(seed, point / 450.0, 3) + 0.3 * massif_weight(massifs, point);
        const double wall = 0.16 + 0.4 * glm::smoothstep(0.0, 220.0, beyond_m) +
                            0.1 * glm::smoothstep(300.0, 800.0, beyond_m);
        return beyond_m > 0 ? wall * hardness : 0.0;
    });
}

/// Where erosion starts from. The border stays at this height, lower than the crests that hide it.
Field rough_out_mountains(const Field& foot_m, Massifs massifs, std::uint64_t seed, const Tasks& tasks) {
    return make_field(foot_m.side, foot_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double rise = std::clamp(foot_m.values[index] / 1100.0, 0.0, 1.0);
        return rise *
               (280 + 240 * fractal_noise(seed, point / 480.0, 4) + 500 * massif_weight(massifs, point));
    });
}

/// Streams alone leave a crest of even height. This breaks it into horns and passes.
void raise_horns(Field& relief_m, Massifs massifs, std::uint64_t seed, const Tasks& tasks) {
    relief_m = make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double crest = 0.3 - std::abs(fractal_noise(seed, point / 420.0, 2));
        return relief_m.values[index] * (1 + 0.3 * crest + 0.42 * massif_weight(massifs, point));
    });
}

/// Bends the gullies and adds knolls a few cells across, for the next round of streams to branch round.
void roughen(Field& relief_m, const Field& steepness, double height_cells, std::uint64_t seed,
             const Tasks& tasks) {
    relief_m = make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const glm::dvec2 cells = point / relief_m.cell_m;
        const double rockiness_m = std::min(steepness.values[index], 0.8F) * relief_m.cell_m;
        const glm::dvec2 bend{fractal_noise(seed + 1, cells / 9.0, 1),
                              fractal_noise(seed + 2, cells / 9.0, 1)};
        return relief_m.at(point + 4 * rockiness_m * bend) +
               height_cells * rockiness_m * fractal_noise(seed, cells / 5.0, 2);
    });
}

/// Weathers high ground into crags, and into cliffs and ledges along tilted beds of rock.
void expose_bedrock(Field& relief_m, std::uint64_t seed, const Tasks& tasks) {
    constexpr glm::dvec2 dip{0.3, -0.16}; // m/m
    constexpr double bed_m = 36;
    relief_m = make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double height_m = relief_m.values[index];
        const double patch = fractal_noise(seed, point / 170.0, 2);
        const double exposure = 0.15 * glm::smoothstep(0.0, 30.0, height_m) +
                                0.85 * glm::smoothstep(60.0, 420.0, height_m + 130 * patch);
        const double bed = (height_m + glm::dot(point, dip)) / bed_m + patch;
        const double ledge_m = 10 * value_noise(seed + 1, {bed, 2 * patch});
        const double crag_m = 11 * (0.25 - std::abs(fractal_noise(seed + 2, point / 48.0, 3)));
        return height_m + exposure * (ledge_m + crag_m);
    });
}

/// Loose scree low down lies at about 33 degrees; the bare rock above stands far steeper.
Field map_repose(const Field& relief_m, const Field& steepness, const Tasks& tasks) {
    return make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2) {
        const double bareness = glm::smoothstep(60.0, 520.0, static_cast<double>(relief_m.values[index]));
        return 0.62 + 1.2 * bareness * steepness.values[index];
    });
}

struct Refinement {
    double crag_height_cells;
    int stream_steps;
    float uplift_rate;
    float incision_rate;
    int talus_steps;
};

constexpr std::array<Refinement, 3> refinements{
    {{1.8, 16, 0.06F, 0.3F, 2}, {1.3, 12, 0.02F, 0.4F, 3}, {0.9, 4, 0, 0.8F, 4}}};

} // namespace

double fractal_noise(std::uint64_t seed, glm::dvec2 point, int octaves) {
    double sum = 0;
    double amplitude = 0.7;
    for (int octave = 0; octave < octaves; ++octave) {
        point = {0.8 * point.x - 0.6 * point.y, 0.6 * point.x + 0.8 * point.y};
        sum += amplitude * value_noise(mix_bits(seed) + octave, point);
        point *= 2.1;
        amplitude *= 0.55;
    }
    return sum;
}

Field grow_mountains(Field foot_m, std::span<const Xz> massifs, double summit_m, std::uint64_t seed,
                     const Tasks& tasks) {
    const auto next_seed = [&] { return seed = mix_bits(seed); };
    Field steepness = map_steepness(foot_m, massifs, next_seed(), tasks);
    Field relief_m = rough_out_mountains(foot_m, massifs, next_seed(), tasks);
    run_streams(relief_m, steepness,
                {.seed = next_seed(), .steps = 90, .uplift_rate = 0.6F, .incision_rate = 1}, tasks);

    raise_horns(relief_m, massifs, next_seed(), tasks);

    for (const Refinement& pass : refinements) {
        foot_m = foot_m.doubled();
        relief_m = relief_m.doubled();
        steepness = steepness.doubled();
        for (std::size_t index = 0; index < foot_m.values.size(); ++index) {
            steepness.values[index] = foot_m.values[index] > 0 ? steepness.values[index] : 0;
        }
        roughen(relief_m, steepness, pass.crag_height_cells, next_seed(), tasks);
        run_streams(relief_m, steepness,
                    {next_seed(), pass.stream_steps, pass.uplift_rate, pass.incision_rate}, tasks);
        shed_talus(relief_m, map_repose(relief_m, steepness, tasks), pass.talus_steps, tasks);
    }

    expose_bedrock(relief_m, next_seed(), tasks);
    run_streams(relief_m, steepness, {.seed = next_seed(), .steps = 2, .incision_rate = 0.4F}, tasks);

    const float scale = static_cast<float>(summit_m) / std::ranges::max(relief_m.values);
    return make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2) {
        // Fading to nothing at the foot keeps the seed off the floor.
        return std::max(relief_m.values[index], 0.0F) * scale *
               glm::smoothstep(0.0F, 50.0F, foot_m.values[index]);
    });
}

} // namespace tarn::erosion
