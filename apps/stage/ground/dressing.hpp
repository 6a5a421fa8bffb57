// What the scene and the bake have placed: the world's props, and the posts and globes of lamps.
#pragma once

#include "stage/ground/props.hpp"
#include "stage/setting.hpp"

#include <span>

namespace tarn::stage {

/// Appends what the view sees of WorldInfo::props.
void select_dressing(const Landscape& land, const Viewpoint& viewpoint, const PropDetail& detail,
                     std::vector<PropBatch>& batches);

/// The setting's models follow the world's, from `first_model` on.
void select_movers(std::span<const Mover> movers, int first_model, const Viewpoint& viewpoint,
                   std::vector<PropBatch>& batches);

/// A lamp within 10 m over the ground stands on a post.
void select_posts(const Landscape& land, std::span<const Lamp> lamps, const Viewpoint& viewpoint,
                  std::vector<PropBatch>& batches);

/// A globe for each light, whose `trait` is the light's index.
void select_globes(std::span<const LocalLight> lights, const Viewpoint& viewpoint,
                   std::vector<PropBatch>& batches);

} // namespace tarn::stage
