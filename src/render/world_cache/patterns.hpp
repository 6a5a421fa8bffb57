// The repeating textures that Tarn makes for itself.
#pragma once

#include "render/plan/steps.hpp"

namespace tarn::render {

inline constexpr std::uint32_t pattern_levels = 9;
inline constexpr std::size_t pattern_bytes =
    std::size_t{4} * water_texture_side * water_texture_side; // of level 0
inline constexpr std::size_t chain_bytes = (4 * pattern_bytes - 4) / 3;

enum class Pattern : std::uint8_t {
    foam,  // red: where it gathers first, spread evenly from 0 to 1; then its lumps
    algae, // its albedo, and in alpha where it gathers first
};

/// RGBA8, one mip level after another.
std::span<const std::byte> chain_of(Pattern pattern);

void upload_chain(Steps& steps, std::span<const std::byte> chain, const Ref& to, std::uint32_t layer = 0);

} // namespace tarn::render
