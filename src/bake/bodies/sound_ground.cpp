#include "bake/bodies/sound_ground.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tarn {
namespace {

constexpr double widest_dip_cells = 8;
constexpr double dip_surround_cells = 24;
constexpr double least_dip_m = 2;

constexpr int patches = 256; // of the terrain, in which its heights are counted
constexpr int patch_side = 12;
constexpr int least_repeats = 4; // of a height that is a step, and not one that resampling made
constexpr double step_tolerance = 0.02;
constexpr double finest_step_m = 0.05;
constexpr double coarsest_step_m = 35; // 8 bits for the height of Everest
// Fewer equal steps are cliffs that someone meant. Whole metres or feet are no cliffs, and two show them.
constexpr std::ptrdiff_t least_steps = 5;
constexpr std::ptrdiff_t least_blurred_steps = 12; // where there is other ground too, as resampling makes
constexpr double least_share_on_steps = 0.9;
constexpr double same_height_m = 0.01;
constexpr double least_share_in_step = 0.7;

/// A valley's floor always has ground as low downstream, and a ridge as high. What has none on a whole ring
/// is stray.
double sound_sample(const Terrain& terrain, glm::ivec2 at) {
    at = glm::clamp(at, glm::ivec2(0), glm::ivec2(terrain.columns - 1, terrain.rows - 1));
    const double own_m = terrain.at(at.x, at.y);
    double sound_m = own_m;
    for (int ring = 1; ring <= widest_stray; ++ring) {
        double lowest_m = HUGE_VAL;
        double highest_m = -HUGE_VAL;
        const auto stands_out = [&] { return lowest_m > own_m + stray_m || highest_m < own_m - stray_m; };
        for (int step = 0; step < 8 * ring && stands_out(); ++step) {
            const int along = step / 4 - ring;
            const std::array<glm::ivec2, 4> sides{
                {{along, -ring}, {-along, ring}, {ring, along}, {-ring, -along}}};
            const glm::ivec2 other = at + sides[step % 4];
            if (other.x >= 0 && other.y >= 0 && other.x < terrain.columns && other.y < terrain.rows) {
                lowest_m = std::min<double>(lowest_m, terrain.at(other.x, other.y));
                highest_m = std::max<double>(highest_m, terrain.at(other.x, other.y));
            }
        }
        if (stands_out() && lowest_m <= highest_m) {
            sound_m = lowest_m > own_m ? std::max(sound_m, lowest_m) : std::min(sound_m, highest_m);
        }
    }
    return sound_m;
}

} // namespace

double SoundGround::height_at(glm::dvec2 place) {
    const AmongSamples among(terrain_, place);
    const auto sample_m = [&](glm::ivec2 step) {
        const glm::ivec2 at = among.first + step;
        Sample& kept = kept_[(at.y & (kept_side - 1)) * kept_side + (at.x & (kept_side - 1))];
        if (kept.at != at) {
            kept = {at, sound_sample(terrain_, at)};
        }
        return kept.height_m;
    };
    const auto along_row = [&](int row) {
        return std::lerp(sample_m({0, row}), sample_m({1, row}), among.share.x);
    };
    return std::lerp(along_row(0), along_row(1), among.share.y);
}

void fill_lone_dips(double terrain_cell_m, double spacing_m, std::span<Station> stations) {
    const auto stations_in = [&](double cells) {
        return 1 + static_cast<std::ptrdiff_t>((cells * terrain_cell_m + stations.front().width_m / 2) /
                                               spacing_m);
    };
    const std::ptrdiff_t half = stations_in(widest_dip_cells / 2);
    const std::ptrdiff_t around = stations_in(dip_surround_cells);
    const double deep_m = std::max(least_dip_m, terrain_cell_m / 4);
    const auto lowest_m = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        first = std::max<std::ptrdiff_t>(first, 0);
        return std::ranges::min(stations.subspan(first, std::min(end, std::ssize(stations)) - first), {},
                                &Station::ground_m)
            .ground_m;
    };
    for (std::ptrdiff_t at = half; at + half < std::ssize(stations); ++at) {
        const double rim_m = stations[at].ground_m + deep_m;
        if (stations[at - half].ground_m < rim_m || stations[at + half].ground_m < rim_m) {
            continue;
        }
        // `at` is anywhere on the dip's floor, so the dip ends within twice its reach.
        const std::ptrdiff_t first = std::max<std::ptrdiff_t>(at - 2 * half, 0);
        const std::ptrdiff_t last = std::min(at + 2 * half, std::ssize(stations) - 1);
        const double before_m = lowest_m(first - around, first + 1);
        const double after_m = lowest_m(last, last + around);
        for (std::ptrdiff_t in = first; std::min(before_m, after_m) >= rim_m && in <= last; ++in) {
            const double share = static_cast<double>(in - first) / static_cast<double>(last - first);
            stations[in].ground_m = std::max(stations[in].ground_m, glm::mix(before_m, after_m, share));
        }
    }
}

double find_height_step_m(const Terrain& terrain) {
    std::map<float, int> counts; // of flats
    std::vector<float> all_m;
    const glm::ivec2 size(terrain.columns, terrain.rows);
    const glm::ivec2 side = glm::min(size, patch_side);
    const int patch_count = std::min(patches, 4 * (size.x / side.x) * (size.y / side.y));
    for (int patch = 0; patch < patch_count; ++patch) {
        const glm::ivec2 corner(glm::dvec2(hash_unit(patch, 0), hash_unit(patch, 1)) *
                                glm::dvec2(size - side + 1));
        std::array<float, std::size_t{patch_side} * patch_side> heights_m{};
        for (int index = 0; index < side.x * side.y; ++index) {
            const float height_m = heights_m.at(index) =
                terrain.at(corner.x + index % side.x, corner.y + index / side.x);
            all_m.push_back(height_m);
            // Only a flat makes a terrace, and only there does a step come through resampling.
            const bool as_west = index % side.x > 0 && height_m == heights_m.at(index - 1);
            const bool as_north = index >= side.x && height_m == heights_m.at(index - side.x);
            if (as_west && as_north) {
                ++counts[height_m];
            }
        }
    }
    std::erase_if(counts, [](const auto& entry) { return entry.second < least_repeats; });
    std::vector<double> gaps_m;
    for (auto level = counts.begin(); level != counts.end() && std::next(level) != counts.end(); ++level) {
        gaps_m.push_back(std::next(level)->first - level->first);
    }
    std::erase_if(gaps_m, [](double gap_m) { return gap_m < same_height_m; });
    std::ranges::sort(gaps_m);
    for (auto gap = std::ranges::lower_bound(gaps_m, finest_step_m);
         gap != gaps_m.end() && *gap <= coarsest_step_m;) {
        const double step_m = *gap;
        const auto next = std::upper_bound(gap, gaps_m.end(), step_m * (1 + step_tolerance));
        const auto in_step = std::ranges::count_if(gaps_m, [&](double gap_m) {
            return gap_m >= step_m && std::abs(std::remainder(gap_m, step_m)) <= step_tolerance * gap_m;
        });
        const auto on_steps = std::ranges::count_if(all_m, [&](float height_m) {
            const double rise_m = height_m - counts.begin()->first;
            return std::abs(std::remainder(rise_m, step_m)) <= same_height_m + 1e-3 * std::abs(rise_m);
        });
        const bool is_pure =
            static_cast<double>(on_steps) >= least_share_on_steps * static_cast<double>(all_m.size());
        if (next - gap >= (step_m < 1 + step_tolerance ? 2
                           : is_pure                   ? least_steps
                                                       : least_blurred_steps) &&
            static_cast<double>(in_step) >= least_share_in_step * static_cast<double>(gaps_m.size())) {
            return *(next - 1);
        }
        gap = next;
    }
    return 0;
}

void slope_terraces(double step_m, Course& course) {
    std::vector<Station>& stations = course.stations;
    std::vector<double> levels_m; // as they were
    std::ranges::transform(stations, std::back_inserter(levels_m), &Station::level_m);
    std::vector<double> along_m{0};
    for (std::size_t at = 0; at + 1 < stations.size(); ++at) {
        along_m.push_back(along_m.back() + course.step_m(at));
    }
    const auto is_flat = [&](std::size_t at) { return std::abs(levels_m[at + 1] - levels_m[at]) < 1e-4; };
    const auto is_open = [&](std::size_t at) { return course.stills[at].touches; };
    // Where the level has come down by a step from that of `top`, or else meets still water or ends.
    const auto foot_of = [&](std::size_t top) {
        std::size_t foot = top + 1;
        while (foot + 1 < stations.size() && !is_open(foot) &&
               levels_m[foot] > levels_m[top] - (1 - step_tolerance) * step_m) {
            ++foot;
        }
        return foot;
    };
    for (std::size_t top = 0; top + 2 < stations.size(); ++top) {
        const double top_m = levels_m[top];
        if (is_open(top + 1) || (top > 0 && (!is_flat(top) || (is_flat(top - 1) && !is_open(top))))) {
            continue;
        }
        const std::size_t foot = foot_of(top);
        const double foot_m = std::max(levels_m[foot], top_m - step_m);
        double length_m = along_m[foot] - along_m[top];
        // A river starts anywhere on its first terrace, which is then as long as the next.
        if (top == 0 && !is_open(0) && foot + 1 < stations.size()) {
            length_m = std::max(length_m, along_m[foot_of(foot)] - along_m[foot]);
        }
        for (std::size_t at = top; at < foot; ++at) {
            const double sloped_m = glm::mix(foot_m, top_m, (along_m[foot] - along_m[at]) / length_m);
            stations[at].level_m = std::min(stations[at].level_m, sloped_m);
        }
    }
}

} // namespace tarn
