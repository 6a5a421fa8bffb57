// The demo's terrain: a fixed glacial floor, with mountains grown round it by erosion, coarse to fine.
#include "bake/erosion.hpp"
#include "bake/valley_layout.hpp"
#include "core/noise.hpp"

#include <tarn/terrain.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace tarn {
namespace {

using erosion::Field;
using erosion::make_field;
using Polyline = std::vector<glm::dvec2>;

constexpr double extent_m = 4032;
constexpr int coarsest_side = 112; // doubled three times, to cells of 4.5 m
constexpr double summit_m = 830;   // above the floor beneath it
constexpr std::uint64_t floor_seed = 1;

/// About [-1, 1]. Each octave is turned against the last, which hides the noise's lattice.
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

/// Points along the Catmull-Rom spline through `knots`.
Polyline trace_spline(std::span<const Xz> knots, bool closed) {
    constexpr int steps = 4;
    const int count = static_cast<int>(knots.size());
    const auto knot = [&](int i) {
        return to_glm(knots[closed ? (i + count) % count : std::clamp(i, 0, count - 1)]);
    };
    Polyline line;
    for (int sample = 0; sample <= (closed ? count : count - 1) * steps; ++sample) {
        const int i = sample / steps;
        const double t = static_cast<double>(sample % steps) / steps;
        const glm::dvec2 chord = knot(i + 1) - knot(i);
        const glm::dvec2 leaving = 0.5 * (knot(i + 1) - knot(i - 1)) - chord;
        const glm::dvec2 arriving = 0.5 * (knot(i + 2) - knot(i)) - chord;
        line.push_back(knot(i) + t * chord + t * (1 - t) * ((1 - t) * leaving - t * arriving));
    }
    return line;
}

/// The river's course without its meanders: the way the glacier went.
Polyline trace_trough() {
    Polyline line;
    for (const Xz knot : valley::course) {
        line.push_back(to_glm(knot));
    }
    for (int pass = 0; pass < 4; ++pass) {
        for (std::size_t i = 1; i + 1 < line.size(); ++i) {
            line[i] = (line[i - 1] + line[i] + line[i + 1]) / 3.0;
        }
    }
    return line;
}

double distance_to(const Polyline& line, glm::dvec2 point) {
    double nearest_m2 = std::numeric_limits<double>::max();
    for (std::size_t i = 1; i < line.size(); ++i) {
        const glm::dvec2 edge = line[i] - line[i - 1];
        const glm::dvec2 offset = point - line[i - 1];
        const glm::dvec2 gap =
            offset - edge * std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0);
        nearest_m2 = std::min(nearest_m2, glm::dot(gap, gap));
    }
    return std::sqrt(nearest_m2);
}

bool encloses(const Polyline& ring, glm::dvec2 point) {
    bool inside = false;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        const glm::dvec2 a = ring[i - 1] - point;
        const glm::dvec2 b = ring[i] - point;
        if ((a.y > 0) != (b.y > 0) && (a.x * b.y > b.x * a.y) == (b.y > a.y)) {
            inside = !inside;
        }
    }
    return inside;
}

/// How far each sample is outside the lake's shore; negative in the lake.
Field measure_shore(int side, const Tasks& tasks) {
    const Polyline shore = trace_spline(valley::shore, true);
    return make_field(side, extent_m / side, tasks, [&](std::size_t, glm::dvec2 point) {
        return distance_to(shore, point) * (encloses(shore, point) ? -1 : 1);
    });
}

/// How far each sample is beyond the foot of the mountains; negative on the floor.
Field measure_foot(const Tasks& tasks) {
    const Polyline trough = trace_trough();
    const Field shore_m = measure_shore(coarsest_side, tasks);
    return make_field(shore_m.side, shore_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double half_width_m = glm::mix(70.0, 150.0, glm::smoothstep(1100.0, 2700.0, point.y));
        const double wander_m = 30 * fractal_noise(floor_seed, point / 240.0, 2);
        return std::min(distance_to(trough, point) - half_width_m, shore_m.values[index] - 40.0) + wander_m;
    });
}

/// The floor's height above the lake. It goes on under the mountains.
double floor_height_m(glm::dvec2 point, double shore_m, double river_m) {
    if (shore_m <= 0) {
        return 0;
    }
    // A river's profile is concave: 1.4% at the mouth and 3% at the head.
    const double profile_m = shore_m * (0.014 + 5e-6 * shore_m);
    const double off_river = glm::smoothstep(8.0, 110.0, river_m);
    const double hummocks = off_river * fractal_noise(floor_seed, point / 60.0, 3);
    const double bank_m = 0.6 * glm::smoothstep(8.0, 35.0, river_m) + 4 * off_river + 2.2 * hummocks;
    return profile_m + bank_m * 1.5 * shore_m / (shore_m + 40);
}

/// From 0 to 1: how near a point is to one of the massifs that frame the view up the valley.
double massif_weight(glm::dvec2 point) {
    constexpr double radius_m = 620;
    constexpr auto centres =
        std::to_array<Xz>({{2230, 760}, {1330, 640}, {1130, 1650}, {2950, 1600}, {3130, 2650}});
    double weight = 0;
    for (const Xz centre : centres) {
        weight = std::max(weight, 1 - glm::distance(point, to_glm(centre)) / radius_m);
    }
    return weight;
}

/// The grade that streams settle at: gentle at the foot, for a glacier's U, and steep in hard rock.
Field map_steepness(const Field& foot_m, std::uint64_t seed, const Tasks& tasks) {
    return make_field(foot_m.side, foot_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double beyond_m = foot_m.values[index];
        const double hardness = 1 + 0.45 * fractal_noise(seed, point / 450.0, 3) + 0.3 * massif_weight(point);
        const double wall = 0.16 + 0.4 * glm::smoothstep(0.0, 220.0, beyond_m) +
                            0.1 * glm::smoothstep(300.0, 800.0, beyond_m);
        return beyond_m > 0 ? wall * hardness : 0.0;
    });
}

/// Where erosion starts from. The border stays at this height, lower than the crests that hide it.
Field rough_out_mountains(const Field& foot_m, std::uint64_t seed, const Tasks& tasks) {
    return make_field(foot_m.side, foot_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double rise = std::clamp(foot_m.values[index] / 1100.0, 0.0, 1.0);
        return rise * (280 + 240 * fractal_noise(seed, point / 480.0, 4) + 500 * massif_weight(point));
    });
}

/// Streams alone leave a crest of even height. This breaks it into horns and passes.
void raise_horns(Field& relief_m, std::uint64_t seed, const Tasks& tasks) {
    relief_m = make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double crest = 0.3 - std::abs(fractal_noise(seed, point / 420.0, 2));
        return relief_m.values[index] * (1 + 0.3 * crest + 0.42 * massif_weight(point));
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

/// Height above the floor, at full resolution.
Field grow_mountains(std::uint64_t seed, const Tasks& tasks) {
    const auto next_seed = [&] { return seed = mix_bits(seed); };
    Field foot_m = measure_foot(tasks);
    Field steepness = map_steepness(foot_m, next_seed(), tasks);
    Field relief_m = rough_out_mountains(foot_m, next_seed(), tasks);
    erosion::run_streams(relief_m, steepness,
                         {.seed = next_seed(), .steps = 90, .uplift_rate = 0.6F, .incision_rate = 1}, tasks);

    raise_horns(relief_m, next_seed(), tasks);

    for (const Refinement& pass : refinements) {
        foot_m = foot_m.doubled();
        relief_m = relief_m.doubled();
        steepness = steepness.doubled();
        for (std::size_t index = 0; index < foot_m.values.size(); ++index) {
            steepness.values[index] = foot_m.values[index] > 0 ? steepness.values[index] : 0;
        }
        roughen(relief_m, steepness, pass.crag_height_cells, next_seed(), tasks);
        erosion::run_streams(relief_m, steepness,
                             {next_seed(), pass.stream_steps, pass.uplift_rate, pass.incision_rate}, tasks);
        erosion::shed_talus(relief_m, map_repose(relief_m, steepness, tasks), pass.talus_steps, tasks);
    }

    expose_bedrock(relief_m, next_seed(), tasks);
    erosion::run_streams(relief_m, steepness, {.seed = next_seed(), .steps = 2, .incision_rate = 0.4F},
                         tasks);

    const float scale = static_cast<float>(summit_m) / std::ranges::max(relief_m.values);
    return make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2) {
        // Fading to nothing at the foot keeps the seed off the floor.
        return std::max(relief_m.values[index], 0.0F) * scale *
               glm::smoothstep(0.0F, 50.0F, foot_m.values[index]);
    });
}

} // namespace

Terrain generate_valley(std::uint64_t seed, const Tasks& tasks) {
    tasks.report("valley", 0);
    const Field relief_m = grow_mountains(seed, tasks);
    tasks.report("valley", 0.8);

    // Distances are smooth, so a quarter of the resolution is enough to measure them at.
    const int side = relief_m.side / 4;
    const Polyline river = trace_spline(valley::course, false);
    const auto from_river = [&](std::size_t, glm::dvec2 point) { return distance_to(river, point); };
    const Field river_m = make_field(side, extent_m / side, tasks, from_river).doubled().doubled();
    const Field shore_m = measure_shore(side, tasks).doubled().doubled();
    Field ground_m =
        make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
            return valley::lake_level_m +
                   floor_height_m(point, shore_m.values[index], river_m.values[index]) +
                   relief_m.values[index];
        });
    tasks.report("valley", 1);
    return {.columns = ground_m.side,
            .rows = ground_m.side,
            .cell_m = {ground_m.cell_m, ground_m.cell_m},
            .heights_m = std::move(ground_m.values)};
}

} // namespace tarn
