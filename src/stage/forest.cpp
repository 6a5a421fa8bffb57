#include "stage/forest.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

constexpr int plot_trees = 16; // along a side
constexpr double spacing_m = 7;
constexpr double plot_m = plot_trees * spacing_m;
constexpr double tallest_m = 28;
constexpr std::size_t most_kept = 20000;

/// The least height on screen, in pixels, for each entry of tree_branches.
constexpr std::array<double, tree_branches.size()> least_pixels{170, 70, 32, 16, 0};

std::vector<TreeInstance> plant(const Landscape& land, glm::ivec2 plot, glm::dvec2 corner) {
    const auto random = [&](std::uint64_t seed, int tree) {
        return hash_unit(seed, plot.x * plot_trees + tree % plot_trees,
                         plot.y * plot_trees + tree / plot_trees);
    };
    std::vector<Xz> points;
    for (int tree = 0; tree < plot_trees * plot_trees; ++tree) {
        const glm::dvec2 cell(glm::ivec2(tree % plot_trees, tree / plot_trees));
        points.push_back(to_api(corner + (cell + glm::dvec2(random(1, tree), random(2, tree))) * spacing_m));
    }
    const std::vector<GroundSample> carved = land.carving(points);
    std::vector<TreeInstance> trees;
    for (int tree = 0; tree < plot_trees * plot_trees; ++tree) {
        const glm::dvec2 point = to_glm(points[tree]);
        const float natural_m = land.natural_height_m(point);
        if (natural_m > land.tree_line_m() + 80) {
            continue;
        }
        constexpr double run_m = 3;
        const float slope = std::hypot(land.natural_height_m(point + glm::dvec2(run_m, 0)) - natural_m,
                                       land.natural_height_m(point + glm::dvec2(0, run_m)) - natural_m) /
                            float{run_m};
        const float ground_m = glm::mix(natural_m, carved[tree].height_m, carved[tree].weight);
        const Relief relief = land.relief(point);
        const float density = land.forest(point, ground_m, slope, relief, carved[tree]);
        if (random(3, tree) >= density) {
            continue;
        }
        const double vigour = glm::mix(0.62, 1.0, double{density}) *
                              (1 - 0.45 * glm::smoothstep(-200.0F, 40.0F, ground_m - land.tree_line_m()));
        const double height_m = tallest_m * vigour * glm::mix(0.35, 1.0, std::pow(random(4, tree), 0.7));
        trees.push_back({{point.x - corner.x, ground_m - 0.3F, point.y - corner.y},
                         static_cast<float>(height_m),
                         {random(5, tree), random(6, tree), density, relief.open_sky}});
    }
    return trees;
}

/// Plots within reach that the frustum may meet, nearest first.
std::vector<glm::ivec2> plots_in_view(const Landscape& land, const Frustum& frustum,
                                      const TreeDetail& detail) {
    const glm::dvec2 origin = to_glm(land.terrain().origin_m);
    const glm::dvec2 eye = glm::dvec2(detail.eye.x, detail.eye.z) - origin;
    const glm::ivec2 first(glm::floor((eye - detail.farthest_m) / plot_m));
    const glm::ivec2 last(glm::floor((eye + detail.farthest_m) / plot_m));
    const auto away_m = [&](glm::ivec2 plot) {
        return glm::distance((glm::dvec2(plot) + 0.5) * plot_m, eye);
    };
    std::vector<glm::ivec2> plots;
    for (int j = first.y; j <= last.y; ++j) {
        for (int i = first.x; i <= last.x; ++i) {
            const glm::dvec2 middle = origin + (glm::dvec2(i, j) + 0.5) * plot_m;
            if (away_m({i, j}) > detail.farthest_m + plot_m ||
                land.distance_outside_m(middle, middle) > land.margin_m()) {
                continue;
            }
            const glm::dvec3 centre(middle.x, land.natural_height_m(middle), middle.y);
            const glm::dvec3 half(0.6 * plot_m, plot_m, 0.6 * plot_m);
            if (glm::distance(centre, detail.eye) < detail.farthest_m + plot_m &&
                frustum.meets(centre - half, centre + half)) {
                plots.emplace_back(i, j);
            }
        }
    }
    std::ranges::stable_sort(plots, {}, away_m);
    return plots;
}

} // namespace

TreesByDetail Forest::select(const Landscape& land, const Viewpoint& viewpoint, const TreeDetail& detail,
                             const Tasks& tasks) {
    const Frustum frustum(viewpoint);
    const std::vector<glm::ivec2> places = plots_in_view(land, frustum, detail);
    const auto corner_of = [&](std::size_t index) {
        return to_glm(land.terrain().origin_m) + glm::dvec2(places[index]) * plot_m;
    };
    std::vector<Plot*> plots(places.size());
    std::ranges::transform(places, plots.begin(),
                           [&](glm::ivec2 place) { return &plots_[{place.x, place.y}]; });
    tasks.run(plots.size(), [&](std::size_t index) {
        Plot& plot = *plots[index];
        plot.last_frame = frame_;
        if (!std::exchange(plot.planted, true)) {
            plot.trees = plant(land, places[index], corner_of(index));
        }
    });

    TreesByDetail chosen;
    for (std::size_t index = 0; index < plots.size(); ++index) {
        const glm::dvec2 corner = corner_of(index);
        for (TreeInstance tree : plots[index]->trees) {
            const glm::dvec3 foot = glm::dvec3(corner.x, 0, corner.y) + glm::dvec3(tree.foot);
            const double height_m = tree.height_m;
            const glm::dvec3 lowest = foot - glm::dvec3(0.25, 0, 0.25) * height_m;
            const glm::dvec3 highest = foot + glm::dvec3(0.25, 1, 0.25) * height_m;
            const double away_m = glm::distance(detail.eye, glm::clamp(detail.eye, lowest, highest));
            if (away_m < detail.nearest_m || away_m > detail.farthest_m * (1 - tree.traits.y / 3) ||
                !frustum.meets(lowest, highest)) {
                continue;
            }
            const auto fits = std::ranges::find_if(
                least_pixels, [&](double pixels) { return height_m >= pixels * detail.pixel_rad * away_m; });
            tree.foot = foot - viewpoint.position;
            chosen[fits - least_pixels.begin()].push_back(tree);
        }
    }
    return chosen;
}

void Forest::end_frame() {
    if (plots_.size() > most_kept) {
        std::erase_if(plots_, [&](const auto& entry) { return entry.second.last_frame != frame_; });
    }
    ++frame_;
}

} // namespace tarn::stage
