// One frame of a block world through a pack's shaders, in the game's order.
#pragma once

#include "minecraft/packs/check.hpp"

#include <tarn/environment_io.hpp>
#include <tarn/scene.hpp>
#include <tarn/world.hpp>

#include <set>

namespace tarn::host {
class Context;
}

namespace tarn::packs {

/// What `Shot::hidden` may hold.
inline constexpr auto scene_parts =
    std::to_array<std::string_view>({"sky", "clouds", "terrain", "exhibits", "weather", "gui"});

inline constexpr int most_render_distance_chunks = 32;

/// What packs take their signals from.
struct Signals {
    std::string text = "Tarn";
    Color8 text_color{255, 255, 255};
    Color8 particle_color{255, 214, 120, 200};
    std::string model{}; // a block model to put on the raft, such as "minecraft:block/lantern"
};

struct Shot {
    Environment environment{}; // with the picture's size, and the camera in the scene's coordinates
    int frames = 1;            // one tick apart; the last is the picture
    Signals signals{};
    std::set<std::string, std::less<>> hidden{};
    std::vector<std::string> chains{"transparency"}; // with "entity_outline", the figure glows
    bool tarn_water = false;
};

struct Picture {
    RgbImage<std::uint8_t> screen{};
    RgbImage<std::uint8_t> lightmap{}; // block light grows to the right, and sky light downwards
};

/// A lake among wooded hills, for when the user names no scene.
Scene lakeside_scene();

/// "transparency", and each other chain that the packs bring a file of their own for.
std::vector<std::string> chains_to_show(const PackSet& set);

/// Loads the world's tiles around the camera. `on_step` gets an empty text before work that is not a pack's.
Result<Picture> render(host::Context& context, const PackSet& set, const Terrain& terrain, World& world,
                       const Shot& shot, const StepListener& on_step = {});

} // namespace tarn::packs
