// A pack's JSON files: pack.mcmeta, post chains and block models.
#pragma once

#include "minecraft/packs/game.hpp"

#include <array>

namespace tarn::packs {

inline constexpr int most_json_depth = 64;
inline constexpr std::size_t most_passes = 256;                    // in a chain
inline constexpr int largest_target_side = 8192;                   // also of a texture
inline constexpr std::int64_t most_target_pixels = 256 * mebibyte; // in a chain: 1 GiB

/// Major and minor.
using Format = std::pair<int, int>;

struct FormatRange {
    Format lowest{}, highest{};

    [[nodiscard]] bool holds(const Release& release) const {
        return lowest <= Format{release.format, 0} && Format{release.format, 0} <= highest;
    }
};

struct Overlay {
    std::string folder{};
    FormatRange formats{};
};

struct PackMeta {
    std::optional<FormatRange> formats{};
    int formats_line = 0;
    std::vector<Overlay> overlays{};
    Findings findings{};
};

PackMeta read_pack_meta(const Archive& pack);

/// The release that a client jar's version.json names, or nothing.
std::string read_jar_release(const Archive& jar);

struct ChainTarget {
    std::optional<int> width{}, height{}; // by default the screen's
    bool persistent = false;
    std::array<float, 4> clear{}; // RGBA
};

struct PassInput {
    std::string sampler{}; // in GLSL
    std::string target{};  // or else
    std::string texture{}; // as a Stack names it
    bool depth = false;
    bool bilinear = false;
    std::array<int, 2> texture_size{}; // as the chain states it
};

struct Pass {
    Pipeline pipeline{}; // with the pass's own uniforms among its blocks
    std::vector<PassInput> inputs{};
    std::string output{};
};

/// Targets in the namespace "minecraft" go without it.
struct Chain {
    std::map<std::string, ChainTarget> targets{};
    std::vector<Pass> passes{};
    Findings findings{};
    std::vector<std::shared_ptr<const std::string>> block_names{}; // what the passes' blocks point at
};

Chain read_chain(const Stack& stack, const ChainName& name, const Release& release);

struct ModelFace {
    int side = 0;                          // down, up, north, south, west, east
    std::array<float, 3> from{}, to{};     // of its box, in sixteenths of a block
    std::array<float, 4> uv{0, 0, 16, 16}; // in sixteenths of the texture
    std::string texture{};                 // an id, such as "minecraft:block/stone"
};

/// The faces of a model's boxes, with its parents' followed. Rotations are not applied.
Result<std::vector<ModelFace>> read_model(const Stack& stack, const std::string& id);

} // namespace tarn::packs
