// Everything that a view's shaders are told in a frame, worked out from the host's camera.
#pragma once

#include "render/shared.hpp"
#include "render/splashes.hpp"
#include "render/world_cache.hpp"

#include <tarn/renderer.hpp>

namespace tarn::render {

/// One buffer holds all the blocks, each at the coarsest alignment that a device may ask for.
struct Uniforms {
    alignas(256) Globals globals;
    alignas(256) Projection projection;
    alignas(256) DynamicTransforms transforms;
    alignas(256) Fog fog;
    alignas(256) FrameConstants frame;
    alignas(256) WaveTable waves;
    alignas(256) std::array<LightRecord, most_lights> lights;
    alignas(256) StirBlock stir;
};

/// The vertices of a view's grid: whole tiles, and one more row and column.
ivec2 grid_size_for(const ViewDesc& view);

glm::dvec3 camera_position(const Globals& globals);

/// Only the world and its waves, for work that has no camera. `origin` is in whole metres.
Uniforms uniforms_around(glm::dvec3 origin, const WorldCache& world, double time_s);

Result<Uniforms> make_uniforms(const ViewFrame& frame, const ViewDesc& view, const WorldCache& world,
                               double time_s);

} // namespace tarn::render
