#include "stage/ground/props.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace tarn::stage {
namespace {

constexpr int plot_sites = 16; // along a side
constexpr std::size_t most_kept = 20000;

/// A place where a prop may stand.
struct Site {
    glm::dvec2 point;
    float height_m;
    float slope;
    GroundSample carved;
    Relief relief;
    float forest;
    Waterside water;
    glm::vec2 random; // from 0 to 1
};

struct Growth {
    float chance = 0;
    float size_m = 0;
    float trait = 0; // see Instance
};

float clumps(std::uint64_t seed, const Site& site, double wavelength_m) {
    return 0.5F + 0.5F * static_cast<float>(value_noise(seed, site.point / wavelength_m));
}

/// From `least_m` to `most_m`, mostly small.
float stone_size_m(const Site& site, float least_m, float most_m) {
    return least_m * std::pow(most_m / least_m, std::pow(site.random.x, 3.0F));
}

Growth grow_tree(const Landscape& land, const Site& site) {
    const float vigour = glm::mix(0.62F, 1.0F, site.forest) * glm::mix(0.75F, 1.0F, clumps(20, site, 60)) *
                         (1 - 0.45F * glm::smoothstep(-200.0F, 40.0F, site.height_m - land.tree_line_m()));
    const float size_m = 30 * vigour * glm::mix(0.3F, 1.0F, std::pow(site.random.x, 0.7F));
    const bool broadleaf = 0.5F * (glm::fract(91 * site.random.x) + clumps(26, site, 45)) <
                           Landscape::broadleaf_share(site.height_m) * 0.85F;
    return {site.forest * (broadleaf ? 0.6F : 1), size_m * (broadleaf ? 0.8F : 1),
            tree_trait(site.forest, broadleaf)};
}

Growth grow_boulder(const Landscape& /*land*/, const Site& site) {
    const float bank = site.water.sea ? glm::smoothstep(0.15F, 0.4F, site.slope)
                                      : 1 - glm::smoothstep(1.5F, 5.0F, std::abs(site.water.shore_m + 1));
    const float field = site.water.shore_m < -8 && site.water.over_m > 0.5F ? 0.008F + 0.05F * site.slope : 0;
    const float chance = (0.9F * bank + field) * (0.1F + 2 * std::pow(clumps(21, site, 31), 3.0F));
    const float size_m = stone_size_m(site, 0.45F, bank > 0.3F ? 1.3F : 3.0F);
    // The flow and the foam know nothing of these stones, so each keeps clear of the surface and its waves.
    const float swing_m = site.water.sea ? 1.5F : 0.1F;
    const bool dry = site.water.shore_m < -0.7F * size_m && site.water.over_m > swing_m;
    const bool sunk = site.water.over_m + 0.75F * size_m < -swing_m;
    return {site.slope < 0.8F && (dry || sunk) ? chance : 0, size_m, site.water.over_m};
}

Growth grow_cobble(const Landscape& /*land*/, const Site& site) {
    const float shore_m = site.water.shore_m;
    // By BedMaterial. Where the bake names none, the shallows are stony.
    const std::array stoniness{glm::smoothstep(-2.5F, -0.3F, site.water.over_m), 0.5F, 1.0F, 0.25F, 0.1F};
    const float bed = (1 - glm::smoothstep(0.8F, 1.3F, site.water.up_bank())) *
                      stoniness.at(static_cast<std::size_t>(site.carved.bed)) *
                      (1 - glm::smoothstep(0.6F, 1.0F, site.slope)) * (shore_m > 1 ? 0.45F : 1);
    const float chance = bed * (0.15F + 1.5F * clumps(22, site, 3.1) * clumps(23, site, 11));
    return {site.water.sea ? 0 : chance, stone_size_m(site, 0.09F, 0.36F), site.water.over_m};
}

Growth grow_grass(const Landscape& land, const Site& site) {
    const float lush = clumps(24, site, 1.3) * (0.4F + 0.6F * clumps(25, site, 6));
    const float soil = glm::smoothstep(0.65F, 1.05F, site.water.up_bank() + 0.6F * (lush - 0.4F)) *
                       (1 - glm::smoothstep(0.45F, 0.7F, site.slope)) * (1 - 0.9F * site.forest) *
                       (1 - glm::smoothstep(0.0F, 200.0F, site.height_m - land.tree_line_m()));
    const float sedge = 1 - glm::smoothstep(3.0F, 8.0F, -site.water.shore_m);
    const float size_m =
        (0.14F + (0.3F + 0.4F * sedge) * lush * lush) * (0.7F + 0.9F * std::pow(site.random.x, 3.0F));
    return {site.water.shore_m < -0.2F ? soil : 0, size_m, site.water.over_m};
}

struct Level {
    double least_pixels; // of the prop's size on screen
    int quads;
};

struct Layer {
    int kind;
    double spacing_m;
    Growth (*grow)(const Landscape&, const Site&);
    double largest_m;
    double vanishing_pixel_m; // the layer ends where a pixel is this wide
    double most_reach_m;
    std::array<Level, 5> levels; // finest first, down to 0 pixels

    [[nodiscard]] double plot_m() const { return plot_sites * spacing_m; }
    [[nodiscard]] double reach_m(double pixel_rad) const {
        return std::min(vanishing_pixel_m / pixel_rad, most_reach_m);
    }
};

// A stone has five faces of n by n quads.
constexpr std::array<Level, 5> stone_levels{{{90, 500}, {30, 125}, {9, 45}, {3, 20}, {0, 5}}};
constexpr std::array<Layer, 4> layers{{
    {kind_tree, 6.5, grow_tree, 30, 7, 5000, {{{170, 480}, {70, 170}, {30, 60}, {13, 20}, {0, 1}}}},
    {kind_stone, 2.5, grow_boulder, 3, 0.7, 600, stone_levels},
    {kind_stone, 0.33, grow_cobble, 0.36, 0.1, 80, stone_levels},
    {kind_grass, 0.22, grow_grass, 1.3, 0.1, 70, {{{26, 56}, {12, 26}, {6, 12}, {3, 5}, {0, 2}}}},
}};

std::size_t level_for(const Layer& layer, double pixels) {
    return std::ranges::find_if(layer.levels,
                                [&](const Level& level) { return !(pixels < level.least_pixels); }) -
           layer.levels.begin();
}

/// Plots within reach that the frustum may meet, nearest first.
std::vector<glm::ivec2> plots_in_view(const Landscape& land, const Layer& layer, const Frustum& frustum,
                                      glm::dvec3 eye, double reach_m) {
    const double plot_m = layer.plot_m();
    const glm::dvec2 origin = to_glm(land.terrain().origin_m);
    const glm::dvec2 local = glm::dvec2(eye.x, eye.z) - origin;
    const glm::ivec2 first(glm::floor((local - reach_m) / plot_m));
    const glm::ivec2 last(glm::floor((local + reach_m) / plot_m));
    std::vector<Xz> middles;
    for (int j = first.y; j <= last.y; ++j) {
        for (int i = first.x; i <= last.x; ++i) {
            middles.push_back(to_api(origin + (glm::dvec2(i, j) + 0.5) * plot_m));
        }
    }
    const std::vector<GroundSample> carved = land.carving(middles);
    const glm::dvec3 half = glm::dvec3(0.5, 0.7, 0.5) * plot_m + layer.largest_m;
    std::vector<glm::ivec2> plots;
    for (std::size_t index = 0; index < middles.size(); ++index) {
        const glm::dvec2 middle = to_glm(middles[index]);
        const glm::dvec3 centre(middle.x, land.height_m(middle, carved[index]), middle.y);
        if (glm::distance(centre, eye) < reach_m + plot_m && frustum.meets(centre - half, centre + half) &&
            land.distance_outside_m(middle, middle) < land.margin_m()) {
            plots.emplace_back(glm::floor((middle - origin) / plot_m));
        }
    }
    std::ranges::sort(
        plots, {}, [&](glm::ivec2 plot) { return glm::distance((glm::dvec2(plot) + 0.5) * plot_m, local); });
    return plots;
}

/// The entry of `layer.levels` to draw a prop with, if the view draws it.
std::optional<std::size_t> level_of(const Layer& layer, const Instance& prop, glm::dvec3 foot,
                                    const Frustum& frustum, const PropDetail& detail) {
    const double size_m = prop.size_m;
    const double radius_m =
        layer.kind == kind_tree ? (prop.trait < 0 ? 0.42 : 0.25) * size_m : std::max(size_m, layer.spacing_m);
    const glm::dvec3 lowest = foot - glm::dvec3(radius_m, 0, radius_m);
    const glm::dvec3 highest = foot + glm::dvec3(radius_m, size_m, radius_m);
    const double away_m = glm::distance(detail.eye, glm::clamp(detail.eye, lowest, highest));
    const double thinning = prop.random.y * (layer.kind == kind_tree ? 0.33 : 0.7);
    // A tree around the camera would hide everything.
    const double nearest_m = std::max(detail.nearest_m, layer.kind == kind_tree ? 1.5 : 0.0);
    if (size_m < detail.smallest_m || away_m < nearest_m ||
        away_m > layer.reach_m(detail.pixel_rad) * (1 - thinning) || !frustum.meets(lowest, highest)) {
        return std::nullopt;
    }
    const double pixel_m = detail.pixel_rad * detail.coarseness * glm::distance(detail.eye, foot);
    return level_for(layer, size_m / pixel_m);
}

} // namespace

double tree_reach_m(double pixel_rad) {
    return layers[0].reach_m(pixel_rad);
}

int tree_quads(double pixels) {
    return layers[0].levels[level_for(layers[0], pixels)].quads;
}

int stone_quads(double pixels) {
    return stone_levels[level_for(layers[1], pixels)].quads;
}

void Props::fill(const Landscape& land, std::size_t layer_index, glm::ivec2 place, glm::dvec2 corner,
                 Plot& plot) {
    const Layer& layer = layers[layer_index];
    constexpr int count = plot_sites * plot_sites;
    const auto random = [&](std::uint64_t stream, int index) {
        const glm::ivec2 cell = place * plot_sites + glm::ivec2(index % plot_sites, index / plot_sites);
        const std::uint64_t seed = 8 * layer_index + 2 * stream;
        return glm::vec2(hash_unit(seed, cell.x, cell.y), hash_unit(seed + 1, cell.x, cell.y));
    };
    std::vector<Xz> points;
    points.reserve(count);
    for (int index = 0; index < count; ++index) {
        const glm::dvec2 cell(glm::ivec2(index % plot_sites, index / plot_sites));
        points.push_back(to_api(corner + (cell + glm::dvec2(random(0, index))) * layer.spacing_m));
    }
    const std::vector<GroundSample> carved = land.carving(points);
    if (plot.checksum.holds(land.revision(), carved)) {
        return;
    }
    plot.props.clear();
    for (int index = 0; index < count; ++index) {
        Site site{.point = to_glm(points[index]), .carved = carved[index], .random = random(1, index)};
        constexpr float run_m = 3;
        const float natural_m = land.natural_height_m(site.point);
        const glm::vec2 beside_m(land.natural_height_m(site.point + glm::dvec2(run_m, 0)),
                                 land.natural_height_m(site.point + glm::dvec2(0, run_m)));
        site.slope = glm::length(beside_m - natural_m) / run_m;
        site.height_m = glm::mix(natural_m, site.carved.height_m, site.carved.weight);
        site.relief = land.relief(site.point);
        site.forest = land.forest(site.point, site.height_m, site.slope, site.relief, site.carved);
        site.water = land.waterside(site.point, site.height_m, site.carved);
        const Growth growth = layer.grow(land, site);
        if (site.random.y < growth.chance) {
            const glm::dvec2 foot = site.point - corner;
            plot.props.push_back({{foot.x, site.height_m, foot.y},
                                  growth.size_m,
                                  random(2, index),
                                  growth.trait,
                                  site.relief.open_sky});
        }
    }
}

std::vector<PropBatch> Props::select(const Landscape& land, const Viewpoint& viewpoint,
                                     const PropDetail& detail, const Tasks& tasks) {
    const Frustum frustum(viewpoint);
    std::vector<PropBatch> batches;
    for (std::size_t layer_index = 0; layer_index < layers.size(); ++layer_index) {
        const Layer& layer = layers[layer_index];
        const double reach_m = std::min(layer.reach_m(detail.pixel_rad), detail.farthest_m);
        if (layer.largest_m < detail.smallest_m || reach_m <= detail.nearest_m) {
            continue;
        }
        const std::vector<glm::ivec2> places = plots_in_view(land, layer, frustum, detail.eye, reach_m);
        const auto corner_of = [&](std::size_t index) {
            return to_glm(land.terrain().origin_m) + glm::dvec2(places[index]) * layer.plot_m();
        };
        std::vector<Plot*> plots(places.size());
        std::ranges::transform(places, plots.begin(),
                               [&](glm::ivec2 place) { return &plots_[{layer_index, place.x, place.y}]; });
        tasks.run(plots.size(), [&](std::size_t index) {
            Plot& plot = *plots[index];
            plot.last_frame = frame_;
            if (!plot.checksum.checked_in(land.revision())) {
                fill(land, layer_index, places[index], corner_of(index), plot);
            }
        });

        const std::size_t first_batch = batches.size();
        for (const Level& level : layer.levels) {
            batches.push_back({layer.kind, level.quads});
        }
        for (std::size_t index = 0; index < plots.size(); ++index) {
            const glm::dvec2 corner = corner_of(index);
            for (Instance prop : plots[index]->props) {
                const glm::dvec3 foot = glm::dvec3(corner.x, 0, corner.y) + glm::dvec3(prop.foot);
                if (const auto level = level_of(layer, prop, foot, frustum, detail)) {
                    prop.foot = foot - viewpoint.position;
                    batches[first_batch + *level].props.push_back(prop);
                }
            }
        }
    }
    std::erase_if(batches, [](const PropBatch& batch) { return batch.props.empty(); });
    return batches;
}

void Props::begin_frame() {
    if (plots_.size() > most_kept) {
        std::erase_if(plots_, [&](const auto& entry) { return entry.second.last_frame != frame_; });
    }
    ++frame_;
}

} // namespace tarn::stage
