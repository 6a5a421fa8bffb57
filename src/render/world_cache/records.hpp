// A snapshot's water types, falls and hulls, as the shaders read them.
#pragma once

#include "render/shaderlib/world_shared.glsl"
#include "world/drawing.hpp"

namespace tarn::render {

WaterOptics optics_of(const WaterType& type, std::uint32_t texture_slot);
std::vector<FallRecord> falls_of(const WorldInfo& info);

struct HullRecords {
    std::vector<vec4> vertices; // from their hull's place; w is its number
    std::vector<ivec4> places;  // in whole metres
};

/// Keeps the lists' memory, as hulls move in every frame.
void write_hulls(const Snapshot& world, HullRecords& records);

} // namespace tarn::render
