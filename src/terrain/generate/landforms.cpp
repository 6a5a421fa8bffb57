// The generated terrains. The seed shapes the hills; what the scenes put water on stays where it is.
#include "core/noise.hpp"
#include "core/suggest.hpp"
#include "terrain/generate/mountains.hpp"

#include <tarn/terrain.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tarn {
namespace {

using erosion::Field;
using erosion::fractal_noise;
using erosion::make_field;
using glm::smoothstep;

constexpr std::uint64_t fixed_seed = 3;

Terrain terrain_from(Field heights_m) {
    return {.columns = heights_m.side,
            .rows = heights_m.side,
            .cell_m = {heights_m.cell_m, heights_m.cell_m},
            .heights_m = std::move(heights_m.values)};
}

template <class Height>
Terrain terrain_from(int side, double cell_m, const Tasks& tasks, const Height& height_m) {
    return terrain_from(
        make_field(side, cell_m, tasks, [&](std::size_t, glm::dvec2 point) { return height_m(point); }));
}

/// About [-1, 1], in flat-topped blocks about 1 across, as jointed rock breaks.
double blocks(std::uint64_t seed, glm::dvec2 point) {
    const auto layer = [&](std::uint64_t which, glm::dvec2 place) {
        const glm::dvec2 corner = glm::floor(place);
        return value_noise(seed + which, corner + smoothstep(0.3, 0.7, place - corner));
    };
    return 0.7 * layer(0, {0.9 * point.x + 0.44 * point.y, 0.9 * point.y - 0.44 * point.x}) +
           0.35 * layer(1, {1.9 * point.x - 1.3 * point.y, 1.9 * point.y + 1.3 * point.x});
}

/// From 0 to 1 as `share` goes from 0 to 1, by faces and ledges.
double ledges(double share, double count, double phase) {
    const auto stair = [](double x) { return std::floor(x) + smoothstep(0.1, 0.7, glm::fract(x)); };
    const double inside = std::clamp(share, 0.0, 1.0);
    return glm::mix(inside, (stair(inside * count + phase) - stair(phase)) / count, 0.7);
}

namespace gorge {

constexpr double lip_z_m = 380;
constexpr double lip_level_m = 816;
constexpr double drop_m = 15;
constexpr double pool_radius_m = 14;

/// The river runs south, and straight over the lip.
double course_x_m(double z_m) {
    return 384 + 9 * (1 - std::cos((z_m - lip_z_m) / 26)) * (z_m < lip_z_m ? -1 : 1);
}

/// Pools and rapids by turns, 4.5% steep on average.
double rise_m(double run_m) {
    constexpr double rapid_spacing_m = 34;
    const double phase = 2 * pi * run_m / rapid_spacing_m;
    return 0.045 * (run_m - 0.85 * std::sin(phase) * rapid_spacing_m / (2 * pi));
}

double height_m(std::uint64_t seed, glm::dvec2 point) {
    const double past_lip_m = point.y - lip_z_m;
    const double aside_m = std::abs(point.x - course_x_m(point.y));
    const double jointed_m =
        2.2 * blocks(fixed_seed, point / 9.0) + 0.7 * blocks(fixed_seed + 2, point / 2.9);

    const double off_river = smoothstep(5.0, 16.0, aside_m);
    const double along_m = past_lip_m < 0 ? glm::mix(rise_m(-past_lip_m), -0.045 * past_lip_m, off_river)
                                          : -0.075 * past_lip_m * smoothstep(0.0, 90.0, past_lip_m);
    const double banks_m = 3.2 * ledges((aside_m - 5.2 + 0.4 * jointed_m) / 7, 2, 0.3);
    const double hill_m = std::max(aside_m - 14, 0.0);
    const double hills_m = 130 * std::tanh(hill_m / 330) * smoothstep(-20.0, 50.0, hill_m) *
                           (1 + 0.5 * fractal_noise(seed, point / 150.0, 5));
    const double upland_m = lip_level_m + along_m + banks_m + hills_m + 0.25 * off_river * jointed_m;

    const double pool_end_m = 2 * pool_radius_m + 4;
    const double beside_m = std::min(std::hypot(point.x - 384, past_lip_m - pool_radius_m) - pool_radius_m,
                                     std::hypot(aside_m, std::min(past_lip_m - pool_end_m, 0.0)) - 7);
    const double floor_m = lip_level_m - drop_m - rise_m(std::max(past_lip_m - pool_end_m, 0.0)) +
                           0.2 * std::clamp(beside_m, 0.0, 5.0);
    // The wall is sheer at the lip. Elsewhere it stands back behind a shore, and leans out downstream.
    const double off_lip = smoothstep(5.0, 13.0, std::hypot(point.x - 384, past_lip_m));
    const double wall_m = glm::mix(1.2, 7 + 9 * smoothstep(10.0, 70.0, past_lip_m), off_lip);
    const double up_wall = (beside_m + off_lip * (jointed_m - 3)) / wall_m;
    return glm::mix(floor_m, std::max(upland_m, floor_m),
                    ledges(up_wall, 3, off_lip * fractal_noise(fixed_seed, point / 30.0, 1)));
}

} // namespace gorge

namespace coast {

/// How far a point is inland of the beach's waterline, which curves out to the headland. The sea is south.
double inland_m(glm::dvec2 point) {
    const double along = (point.x - 700) / 500;
    return 620 + 70 * along * along / (1 + 0.3 * along * along) - point.y +
           2.5 * fractal_noise(fixed_seed, point / 70.0, 2);
}

double beach_m(std::uint64_t seed, glm::dvec2 point) {
    const double in_m = inland_m(point);
    if (in_m < 0) {
        // Dean's equilibrium profile for fine sand, moved so that it is 1 in 28 at the waterline.
        return 0.13 * (std::cbrt(14.0 * 14) - std::cbrt((14 - in_m) * (14 - in_m)));
    }
    const double dunes_m =
        4 * smoothstep(38.0, 75.0, in_m) * (1 + 0.8 * fractal_noise(seed, point / 28.0, 3));
    const double hills_m =
        70 * smoothstep(70.0, 560.0, in_m) * (1 + 0.6 * fractal_noise(seed + 1, point / 260.0, 4));
    return 2.6 * std::tanh(in_m / 62) + dunes_m + hills_m;
}

/// The headland and its stacks, falling to far below the sea away from them.
double rock_m(std::uint64_t seed, glm::dvec2 point) {
    struct Crag {
        Xz from, to;
        double radius_m, height_m;
    };
    constexpr auto crags = std::to_array<Crag>({{{1130, 420}, {1075, 690}, 95, 46},
                                                {{1075, 690}, {1030, 815}, 48, 31},
                                                {{1006, 892}, {1010, 896}, 15, 23},
                                                {{985, 938}, {988, 938}, 9, 11},
                                                {{935, 742}, {944, 750}, 8, 4.5}});
    double highest_m = -100;
    for (const Crag& crag : crags) {
        const glm::dvec2 spine = to_glm(crag.to) - to_glm(crag.from);
        const glm::dvec2 offset = point - to_glm(crag.from);
        const double share = std::clamp(glm::dot(offset, spine) / glm::dot(spine, spine), 0.0, 1.0);
        double inside_m = crag.radius_m - glm::distance(offset, share * spine);
        if (inside_m < -70) {
            continue;
        }
        const double broken = blocks(fixed_seed, point / 11.0);
        inside_m += 0.22 * crag.radius_m * fractal_noise(fixed_seed + 1, point / 45.0, 2) + 3 * broken;
        const double face_m = std::min(0.55 * crag.height_m, 0.8 * crag.radius_m);
        const double top = 0.72 + 0.28 * smoothstep(0.0, crag.radius_m, inside_m) +
                           0.1 * fractal_noise(seed, point / 40.0, 3);
        const double reef_m = 0.3 * std::min(inside_m, 0.0) + 1.4 * blocks(fixed_seed + 4, point / 5.0);
        highest_m =
            std::max(highest_m, reef_m + crag.height_m * top * ledges(inside_m / face_m, 3, 0.4 * broken));
    }
    return highest_m;
}

/// How far a point is from the line through `points`.
double distance_to(std::span<const Xz> points, glm::dvec2 point) {
    double least_m = HUGE_VAL;
    for (std::size_t at = 1; at < points.size(); ++at) {
        const glm::dvec2 spine = to_glm(points[at]) - to_glm(points[at - 1]);
        const glm::dvec2 offset = point - to_glm(points[at - 1]);
        const double share = std::clamp(glm::dot(offset, spine) / glm::dot(spine, spine), 0.0, 1.0);
        least_m = std::min(least_m, glm::distance(offset, share * spine));
    }
    return least_m;
}

/// A basin dredged out of the beach, inside two moles of boulders with a gap to the south.
double harbour_m(std::uint64_t seed, glm::dvec2 point) {
    constexpr auto west_mole = std::to_array<Xz>({{520, 600}, {530, 800}, {600, 870}, {740, 880}});
    constexpr auto east_mole = std::to_array<Xz>({{880, 600}, {870, 760}, {780, 812}});
    const double aside_m = std::min(distance_to(west_mole, point), distance_to(east_mole, point));
    const double mole_m = 3.9 - 0.62 * aside_m + (aside_m < 30 ? 0.9 * blocks(fixed_seed, point / 2.6) : 0);
    const double out_m = std::max(-inland_m(point) - 25, 0.0);
    return std::max(beach_m(seed, point) - 5 * std::tanh(out_m / 110), mole_m);
}

/// A tongue of reef off the beach, with a steep face and a flat 1.3 m down, along which a swell peels.
double reef_m(std::uint64_t seed, glm::dvec2 point) {
    constexpr auto spine = std::to_array<Xz>({{760, 690}, {690, 800}});
    const double off_m = distance_to(spine, point) - 45 + 9 * fractal_noise(fixed_seed, point / 60.0, 2);
    const double top_m =
        -1.3 - 0.085 * std::max(off_m, 0.0) + 0.12 * fractal_noise(fixed_seed + 1, point / 9.0, 2);
    const double out_m = std::max(-inland_m(point) - 40, 0.0);
    return std::max(beach_m(seed, point) - 14 * std::tanh(out_m / 260), top_m);
}

} // namespace coast

namespace dale {

constexpr double narrows_z_m = 300;
constexpr double narrows_floor_m = 400;

/// The dale runs south, and straight through its narrows.
double course_x_m(double z_m) {
    return 320 + 13 * (1 - std::cos((z_m - narrows_z_m) / 42)) * (z_m < narrows_z_m ? -1 : 1);
}

/// A basin above a narrows, and below it meadows with knolls.
double height_m(std::uint64_t seed, glm::dvec2 point) {
    const double down_m = point.y - narrows_z_m;
    const double aside_m = std::abs(point.x - course_x_m(point.y));
    const double floor_m = narrows_floor_m - (down_m < 0 ? 0.045 : 0.016) * down_m;
    const double open = smoothstep(4.0, down_m < 0 ? 70.0 : 90.0, std::abs(down_m));
    const double up_m = std::max(
        aside_m - glm::mix(11.0, 36.0, open) + 4 * open * fractal_noise(fixed_seed, point / 40.0, 2), 0.0);
    const double sides_m = 95 * std::tanh(glm::mix(0.9, 0.42, open) * up_m * up_m / (up_m + 4) / 95) *
                           (1 + 0.45 * smoothstep(20.0, 90.0, up_m) * fractal_noise(seed, point / 130.0, 4));
    const double crags_m = 0.9 * (1 - open) * smoothstep(0.0, 5.0, up_m) * blocks(fixed_seed, point / 5.0);
    const double knolls_m =
        open * (0.012 * aside_m + 0.22 * fractal_noise(fixed_seed + 1, point / 11.0, 3) +
                3.2 * smoothstep(0.25, 0.85, fractal_noise(fixed_seed + 2, point / 21.0, 2)) *
                    smoothstep(6.0, 16.0, aside_m));
    return floor_m + sides_m + crags_m + knolls_m;
}

} // namespace dale

/// Level within `radius_m` of `centre`, and rising to hills of about `hills_m` further off.
double plain_m(std::uint64_t seed, glm::dvec2 point, Xz centre, double radius_m, double hills_m) {
    const double beyond_m = glm::distance(point, to_glm(centre)) - radius_m;
    if (beyond_m <= 0) {
        return 0;
    }
    const double rolling = 0.6 + 0.6 * fractal_noise(seed, point / 380.0, 4);
    return hills_m * std::max(rolling, 0.02) * smoothstep(-60.0, 600.0, beyond_m) *
           smoothstep(0.0, 40.0, beyond_m);
}

Terrain generate_gorge(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(1024, 0.75, tasks, [&](glm::dvec2 point) { return gorge::height_m(seed, point); });
}

Terrain generate_dale(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(640, 1, tasks, [&](glm::dvec2 point) { return dale::height_m(seed, point); });
}

Terrain generate_coast(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(1024, 1.5, tasks, [&](glm::dvec2 point) {
        return std::max(coast::beach_m(seed, point), coast::rock_m(seed, point));
    });
}

Terrain generate_harbour(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(896, 1.5, tasks, [&](glm::dvec2 point) { return coast::harbour_m(seed, point); });
}

Terrain generate_reef(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(640, 2, tasks, [&](glm::dvec2 point) { return coast::reef_m(seed, point); });
}

Terrain generate_meadow(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(512, 4, tasks, [&](glm::dvec2 point) {
        return 100.8 + plain_m(seed, point, {1024, 1024}, 180, 110);
    });
}

/// Hummocks and pools about a level of 20 m, in a ring of low hills.
Terrain generate_marsh(std::uint64_t seed, const Tasks& tasks) {
    return terrain_from(768, 1, tasks, [&](glm::dvec2 point) {
        constexpr Xz middle{384, 384};
        const double rim_m = 1.6 * smoothstep(110.0, 170.0, glm::distance(point, to_glm(middle)));
        const double hummocks_m = 1.1 * fractal_noise(fixed_seed, point / 34.0, 2) +
                                  0.45 * fractal_noise(fixed_seed + 1, point / 7.0, 2);
        return 19.85 + hummocks_m + rim_m + plain_m(seed, point, middle, 170, 60);
    });
}

/// A plain under a wall of peaks in the north-west, open to the morning sun.
Terrain generate_range(std::uint64_t seed, const Tasks& tasks) {
    constexpr Xz basin{3000, 2900};
    constexpr auto massifs = std::to_array<Xz>({{1080, 1480}, {1750, 800}, {700, 2300}});
    const Field foot_m = make_field(112, 36, tasks, [&](std::size_t, glm::dvec2 point) {
        return glm::dot(to_glm(basin) - point, {0.8, 0.6}) - 1050 +
               160 * fractal_noise(fixed_seed, point / 600.0, 2);
    });
    const Field relief_m = erosion::grow_mountains(foot_m, massifs, 900, seed, tasks);
    return terrain_from(
        make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
            return 1500.6 + plain_m(seed, point, basin, 200, 75) + relief_m.values[index];
        }));
}

} // namespace

std::span<const std::string_view> generated_terrain_names() {
    static constexpr auto names = std::to_array<std::string_view>(
        {"valley", "gorge", "coast", "meadow", "range", "marsh", "harbour", "reef", "dale"});
    return names;
}

Result<Terrain> generate_terrain(std::string_view name, std::uint64_t seed, const Tasks& tasks) {
    constexpr std::array generators{generate_valley,  generate_gorge, generate_coast,
                                    generate_meadow,  generate_range, generate_marsh,
                                    generate_harbour, generate_reef,  generate_dale};
    const auto names = generated_terrain_names();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        return Error{"unknown terrain \"" + std::string(name) + "\"; " + suggest(name, names)};
    }
    return generators.at(found - names.begin())(seed, tasks);
}

} // namespace tarn
