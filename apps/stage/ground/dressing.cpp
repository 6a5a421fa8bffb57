#include "stage/ground/dressing.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

constexpr int turned_quads = turned_sides * turned_rings;

/// How far a model reaches from its origin.
double radius_of(const Model& model) {
    float radius = 0;
    for (const ModelVertex& vertex : model.vertices) {
        radius = std::max(radius, glm::length(to_glm(vertex.position)));
    }
    return radius;
}

/// The kind and the number of quads that draw a prop of this size on screen.
std::pair<int, int> shape_of(PropKind kind, double pixels) {
    switch (kind) {
    case PropKind::boulder:
        return {kind_boulder, stone_quads(pixels)};
    case PropKind::log:
        return {kind_log, turned_quads};
    case PropKind::reeds:
        return {kind_reeds, pixels > 40 ? 160 : pixels > 12 ? 60 : 16};
    case PropKind::tree:
        return {kind_tree, tree_quads(pixels)};
    case PropKind::model:
        break;
    }
    return {kind_model, 0};
}

} // namespace

void select_dressing(const Landscape& land, const Viewpoint& viewpoint, const PropDetail& detail,
                     std::vector<PropBatch>& batches) {
    const WorldInfo& info = land.world().info();
    std::vector<double> model_radii(info.models.size());
    std::ranges::transform(info.models, model_radii.begin(), radius_of);
    const Frustum frustum(viewpoint);
    std::map<std::tuple<int, int, int>, std::vector<Instance>> groups; // by kind, quads and model
    for (const Prop& prop : info.props) {
        const bool model = prop.kind == PropKind::model;
        if (model && prop.model >= model_radii.size()) {
            continue;
        }
        const glm::dvec3 foot = to_glm(prop.position);
        const double size_m = prop.size_m * (model ? model_radii[prop.model] : 1);
        const double away_m = std::max(glm::distance(foot, detail.eye), 1e-3);
        const double pixels = size_m / (away_m * detail.pixel_rad);
        if (pixels < 1 || size_m < detail.smallest_m || away_m < detail.nearest_m ||
            away_m > detail.farthest_m + size_m || !frustum.meets(foot - size_m, foot + size_m)) {
            continue;
        }
        const glm::dvec2 point(foot.x, foot.z);
        const auto height_m = static_cast<float>(foot.y);
        const glm::dvec2 random(hash_unit(prop.variant, std::llround(64 * foot.x), std::llround(64 * foot.z)),
                                prop.yaw_deg / 360);
        const float trait =
            prop.kind == PropKind::tree
                ? tree_trait(0.2F, Landscape::broadleaf_share(height_m) + 0.3F > glm::fract(77 * random.x))
                : land.waterside(point, height_m, land.carving({to_api(point)})[0]).over_m;
        const auto [kind, quads] = shape_of(prop.kind, pixels / detail.coarseness);
        groups[{kind, quads, model ? prop.model : 0}].push_back(
            {foot - viewpoint.position, prop.size_m, random, trait, land.relief(point).open_sky});
    }
    for (auto& [key, props] : groups) {
        const auto [kind, quads, model] = key;
        batches.push_back({kind, quads, std::move(props), model});
    }
}

void select_movers(std::span<const Mover> movers, int first_model, const Viewpoint& viewpoint,
                   std::vector<PropBatch>& batches) {
    for (const auto& [model, pose] : movers) {
        const Instance instance{to_glm(pose.position) - viewpoint.position, 1, {}, 0, 1};
        const auto [x, y, z, w] = pose.rotation;
        batches.push_back({kind_model, 0, {instance}, first_model + model, glm::vec4(x, y, z, w)});
    }
}

void select_posts(const Landscape& land, std::span<const Lamp> lamps, const Viewpoint& viewpoint,
                  std::vector<PropBatch>& batches) {
    PropBatch posts{kind_post, turned_quads};
    for (const Lamp& lamp : lamps) {
        const glm::dvec2 point(lamp.position.x, lamp.position.z);
        const glm::dvec3 foot(point.x, land.height_m(point, land.carving({to_api(point)})[0]), point.y);
        const auto height_m = static_cast<float>(lamp.position.y - foot.y);
        if (height_m > globe_radius_m && height_m < 10) {
            posts.props.push_back({foot - viewpoint.position, height_m, {}, 0, 1});
        }
    }
    batches.push_back(std::move(posts));
}

void select_globes(std::span<const LocalLight> lights, const Viewpoint& viewpoint,
                   std::vector<PropBatch>& batches) {
    PropBatch globes{kind_globe, turned_quads};
    for (const LocalLight& light : lights) {
        globes.props.push_back({to_glm(light.position) - viewpoint.position,
                                globe_radius_m,
                                {},
                                static_cast<float>(globes.props.size()),
                                1});
    }
    batches.push_back(std::move(globes));
}

} // namespace tarn::stage
