#include "io/rasters/undeclared_voids.hpp"

#include "core/groups.hpp"
#include "core/try.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace tarn::io {
namespace {

constexpr float deepest_made_bed_m = -990; // under a sea, a higher flat is a bed that someone made
constexpr float highest_land_m = 9000;     // Everest is 8,849
constexpr float marker_gap_m = 100;
constexpr std::size_t most_markers = 3; // at each end of the range

// Even a steep coast has samples that are this near the sea, somewhere and along a tenth of it.
constexpr float beach_m = 3;
constexpr float low_coast_m = 10;
// Along nine tenths of a flat at 0, a wall this high is no cliff: round a survey, round any model, or
// anywhere.
constexpr float surveyed_wall_m = 15;
constexpr float made_up_wall_m = 50;
constexpr float sheer_wall_m = 100;
constexpr int blended_samples = 2;
constexpr double least_sea_share = 0.02;

/// Samples side by side in a row.
struct Run {
    int row, first, end;
};

/// Samples that are joined by their sides or corners.
struct Region {
    std::vector<Run> runs{};
    std::size_t size = 0;
    unsigned edges = 0;       // a bit for each edge of the raster that it reaches
    std::vector<float> rim{}; // the heights beside it, rising

    [[nodiscard]] float rim_at(double share) const {
        return rim[static_cast<std::size_t>(share * static_cast<double>(rim.size() - 1))];
    }
};

constexpr unsigned all_edges = 15;

/// Reads the raster once, and keeps only the regions' runs and rims.
template <class Belongs>
Result<std::vector<Region>> find_regions(const Raster& raster, const Belongs& belongs) {
    std::vector<Run> runs;
    std::vector<std::pair<std::size_t, float>> rims; // by run
    std::vector<std::pair<std::size_t, std::size_t>> joins;
    std::vector<float> above;
    std::size_t first_above = 0;
    TARN_TRY(raster.visit_rows([&](int row, std::span<float> values) {
        const auto add_rim = [&](std::size_t run, std::span<const float> line, int first, int end) {
            for (int column = std::max(first, 0); column < std::min<std::ptrdiff_t>(end, std::ssize(line));
                 ++column) {
                if (!belongs(line[column]) && !std::isnan(line[column])) {
                    rims.emplace_back(run, line[column]);
                }
            }
        };
        const std::size_t first_here = runs.size();
        for (std::size_t run = first_above; run < first_here; ++run) {
            add_rim(run, values, runs[run].first, runs[run].end);
        }
        for (int column = 0; column < raster.columns; ++column) {
            const int first = column;
            while (column < raster.columns && belongs(values[column])) {
                ++column;
            }
            if (column == first) {
                continue;
            }
            add_rim(runs.size(), values, first - 1, column + 1);
            add_rim(runs.size(), above, first, column);
            while (first_above < first_here && runs[first_above].end < first) {
                ++first_above;
            }
            for (std::size_t run = first_above; run < first_here && runs[run].first <= column; ++run) {
                joins.emplace_back(run, runs.size());
            }
            runs.push_back({row, first, column});
        }
        first_above = first_here;
        above.assign(values.begin(), values.end());
    }));

    Groups groups(runs.size());
    for (const auto& [upper, lower] : joins) {
        groups.join(upper, lower);
    }
    std::map<std::size_t, Region> by_group;
    for (std::size_t number = 0; const Run& run : runs) {
        Region& region = by_group[groups.of(number++)];
        region.runs.push_back(run);
        region.size += run.end - run.first;
        region.edges |= (run.row == 0 ? 1U : 0U) | (run.row == raster.rows - 1 ? 2U : 0U) |
                        (run.first == 0 ? 4U : 0U) | (run.end == raster.columns ? 8U : 0U);
    }
    for (const auto& [run, height] : rims) {
        by_group[groups.of(run)].rim.push_back(height);
    }
    std::vector<Region> regions;
    for (auto& [group, region] : by_group) {
        if (!region.rim.empty()) {
            std::ranges::sort(region.rim);
            regions.push_back(std::move(region));
        }
    }
    return regions;
}

/// Gives the number of samples that it has set.
Result<std::size_t> set_regions(Raster& raster, std::span<const Region> regions, float value) {
    std::vector<std::vector<Run>> by_row(raster.rows);
    std::size_t count = 0;
    for (const Region& region : regions) {
        count += region.size;
        for (const Run& run : region.runs) {
            by_row[run.row].push_back(run);
        }
    }
    if (count > 0) {
        TARN_TRY(raster.change_rows([&](int row, std::span<float> values) {
            for (const Run& run : by_row[row]) {
                std::fill(values.begin() + run.first, values.begin() + run.end, value);
            }
        }));
    }
    return count;
}

void widen(Region& region, int samples, const Raster& raster) {
    for (const Run& run : std::exchange(region.runs, {})) {
        for (int row = std::max(run.row - samples, 0); row <= std::min(run.row + samples, raster.rows - 1);
             ++row) {
            region.runs.push_back(
                {row, std::max(run.first - samples, 0), std::min(run.end + samples, raster.columns)});
        }
    }
}

bool is_ninety_nine(float value) {
    return value <= -99 && value > -100;
}

} // namespace

Result<std::vector<float>> void_markers(Raster& raster, bool has_sea) {
    std::vector<float> markers;
    if (raster.lowest >= 0 && raster.highest < highest_land_m) {
        return markers;
    }
    std::array<std::set<float>, 2> ends; // the lowest values, and the highest negated
    TARN_TRY(raster.visit_rows([&](int /*row*/, std::span<float> values) {
        for (const float value : values) {
            for (std::size_t end = 0; end < 2 && !std::isnan(value); ++end) {
                std::set<float>& least = ends[end];
                const float key = end == 0 ? value : -value;
                if ((least.size() <= most_markers || key < *least.rbegin()) && least.insert(key).second &&
                    least.size() > most_markers + 1) {
                    least.erase(std::prev(least.end()));
                }
            }
        }
    }));
    for (std::size_t end = 0; end < 2; ++end) {
        const std::vector<float> least(ends[end].begin(), ends[end].end());
        for (std::size_t count = least.size(); count-- > 1;) {
            const float last = least[count - 1];
            const float gap = least[count] - last;
            const bool far = gap > std::max(marker_gap_m, end == 0 ? 0 : -last / 2);
            if (end == 0 ? (last < (has_sea ? deepest_made_bed_m : 0) && far) ||
                               (is_ninety_nine(last) && gap > marker_gap_m / 2)
                         : -last > highest_land_m && far) {
                for (std::size_t at = 0; at < count; ++at) {
                    markers.push_back(end == 0 ? least[at] : -least[at]);
                }
                break;
            }
        }
    }
    if (!markers.empty()) {
        TARN_TRY(raster.change_rows([&](int /*row*/, std::span<float> values) {
            std::ranges::replace_if(
                values, [&](float value) { return std::ranges::count(markers, value) > 0; }, void_height);
        }));
    }
    return markers;
}

Result<std::size_t> void_zero_border(Raster& raster, double metres_per_value) {
    if (raster.lowest > 0 || raster.highest <= 0) {
        return 0;
    }
    TARN_ASSIGN(std::vector<Region> regions, find_regions(raster, [](float value) { return value == 0; }));
    const auto wall_m = [&](const Region& region) { return region.rim_at(0.1) * metres_per_value; };
    const double least_m = raster.crs.empty() ? made_up_wall_m : surveyed_wall_m;
    std::erase_if(regions, [&](const Region& region) { return wall_m(region) <= least_m; });
    unsigned edges = 0;
    for (const Region& region : regions) {
        edges |= region.edges;
    }
    std::erase_if(regions, [&](const Region& region) {
        return wall_m(region) <= sheer_wall_m && (region.edges == 0 || edges != all_edges);
    });
    for (Region& region : regions) {
        // Resampled since it was clipped, the model has samples along its rim that are part zero.
        if (region.rim.front() < region.rim_at(0.5) / 4) {
            widen(region, blended_samples, raster);
        }
    }
    return set_regions(raster, regions, void_height);
}

Result<std::size_t> flood_voids(Raster& raster, float level_m, bool certain) {
    if (raster.void_count == 0) {
        return 0;
    }
    TARN_ASSIGN(std::vector<Region> regions,
                find_regions(raster, [](float value) { return std::isnan(value); }));
    double sea_samples = 0;
    TARN_TRY(raster.visit_rows([&](int /*row*/, std::span<float> values) {
        sea_samples +=
            static_cast<double>(std::ranges::count_if(values, [&](float value) { return value <= level_m; }));
    }));
    const bool has_no_other_sea = sea_samples < least_sea_share * raster.columns * raster.rows;
    const auto is_sea = [&](const Region& region) {
        const float usual_m = region.rim_at(0.5);
        const bool is_large =
            static_cast<double>(region.size) >= least_sea_share * raster.columns * raster.rows;
        if (usual_m < level_m - beach_m) { // a gap in a real bed, which is better filled
            return false;
        }
        if (usual_m == level_m || region.edges == 0) { // a tile that is all sea, or an inland sea
            return usual_m == level_m || (certain && is_large && usual_m <= level_m + beach_m);
        }
        if (!has_no_other_sea &&
            usual_m > level_m + low_coast_m) { // land that was clipped away beside a coast
            return false;
        }
        const bool has_beach = region.rim.front() <= level_m + beach_m;
        return certain ? has_beach ||
                             (is_large && (has_no_other_sea || region.rim.front() <= level_m + low_coast_m))
                       : has_beach && is_large && region.rim_at(0.1) <= level_m + low_coast_m;
    };
    std::erase_if(regions, std::not_fn(is_sea));
    return set_regions(raster, regions, level_m);
}

Result<void> flood_corners(Raster& raster, float level_m) {
    if (raster.void_count == 0 || raster.lowest > level_m) {
        return {};
    }
    // For each column, the first and the last row with a height, and those heights.
    struct End {
        int row = 0;
        float height_m = void_height;
    };
    std::vector<End> north(raster.columns);
    std::vector<End> south(raster.columns);
    TARN_TRY(raster.visit_rows([&](int row, std::span<float> values) {
        for (std::size_t column = 0; column < values.size(); ++column) {
            if (!std::isnan(values[column])) {
                south[column] = {row, values[column]};
                north[column] = std::isnan(north[column].height_m) ? south[column] : north[column];
            }
        }
    }));
    return raster.change_rows([&](int row, std::span<float> values) {
        const auto flood_to_first_height = [&](const auto& from, const auto& end) {
            const auto known = std::find_if(from, end, [](float value) { return !std::isnan(value); });
            if (known != end && *known == level_m) {
                std::fill(from, known, level_m);
            }
        };
        flood_to_first_height(values.begin(), values.end());
        flood_to_first_height(values.rbegin(), values.rend());
        for (std::size_t column = 0; column < values.size(); ++column) {
            // Beside the western and eastern edges a column leads far off, so it counts only nearby.
            const auto is_past_sea = [&](const End& end, int rows_past) {
                const auto columns_in = static_cast<int>(std::min(column, values.size() - 1 - column));
                return end.height_m == level_m && rows_past > 0 && rows_past <= columns_in + 1;
            };
            if (is_past_sea(north[column], north[column].row - row) ||
                is_past_sea(south[column], row - south[column].row)) {
                values[column] = level_m;
            }
        }
    });
}

} // namespace tarn::io
