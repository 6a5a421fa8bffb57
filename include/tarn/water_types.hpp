// What a body of water is made of, and the wind over it.
#pragma once

#include <tarn/vectors.hpp>

#include <span>
#include <string>
#include <string_view>

namespace tarn {

/// Optical properties for red, green and blue (610, 550 and 450 nm).
struct WaterType {
    std::string name;
    Vec3 absorption_per_m;
    Vec3 scattering_per_m;
    float backscatter_share = 0.02F; // of scattered light, the part sent backwards
};

std::span<const WaterType> water_types();

/// The built-in type of that name, or null.
const WaterType* find_water_type(std::string_view name);

struct Wind {
    double speed_mps = 4;   // 10 m above the water
    double from_deg = 270;  // compass bearing: 270 blows from the west
    double fetch_m = 10000; // open sea upwind; a lake's comes from its shape
};

} // namespace tarn
