// All that is drawn beside the blocks: the sky, the weather, what stands on the raft, and the interface.
#pragma once

#include "minecraft/packs/blocks.hpp"
#include "minecraft/packs/render.hpp"

namespace tarn::packs {

/// The targets of the transparency chain, then that of the outline chain.
enum class Sheet : std::uint8_t {
    main,
    translucent,
    item_entity,
    particles,
    weather,
    clouds,
    entity_outline
};

/// One draw. Positions are relative to the camera, but for the sky's and the interface's.
struct Exhibit {
    std::string_view pipeline;
    Mesh mesh;
    DynamicTransforms transforms{};
    std::string_view texture{}; // Sampler0: an id for find_texture, or `font`
    Sheet sheet = Sheet::main;
    Shape shape = Shape::quads;
    std::string_view second_texture{}; // Sampler1; the overlay by default
};

inline constexpr std::string_view font = "(font)";

/// Without `with_lights`, it has no sun and no moon.
std::vector<Exhibit> sky_exhibits(const EnvironmentFrame& frame, bool with_lights);

std::vector<Exhibit> stand_exhibits(const BlockWorld& world, const EnvironmentFrame& frame,
                                    const Signals& signals);

Exhibit rain_exhibit(const BlockWorld& world, const EnvironmentFrame& frame);

/// The interface's size in its own units, each a whole number of pixels.
Vec2 gui_size(const EnvironmentFrame& frame);
std::vector<Exhibit> gui_exhibits(const EnvironmentFrame& frame, const Signals& signals);

struct Clouds {
    std::vector<std::int8_t> faces{}; // CloudFaces: three for each
    PackedBlock info{};
};

/// `cover` has a texel for each cell of 12 x 12 blocks, which is cloud unless it is clear.
Clouds clouds_of(const EnvironmentFrame& frame, const RgbaImage& cover, std::int64_t game_time);

glm::dvec3 camera_of(const EnvironmentFrame& frame);

} // namespace tarn::packs
