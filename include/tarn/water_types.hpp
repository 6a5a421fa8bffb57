// What a body of water is made of, and the wind over it.
#pragma once

#include <tarn/api.h>
#include <tarn/look_members.h>
#include <tarn/vectors.hpp>

#include <span>
#include <string>
#include <string_view>

namespace tarn {

/// How a water's surface looks. look_members.h lists the members, with their defaults and meanings.
struct WaterLook {
#define TARN_LOOK_MEMBER(name, initial, lowest, highest, meaning) float name = (initial);
    TARN_LOOK_MEMBERS(TARN_LOOK_MEMBER)
#undef TARN_LOOK_MEMBER

    bool operator==(const WaterLook&) const = default;
};

struct LookParameter {
    const char* name = "";
    float WaterLook::* member = nullptr;
    float lowest = 0; // that a scene may give
    float highest = 0;
    const char* meaning = "";
};

inline constexpr LookParameter look_parameters[] = {
#define TARN_LOOK_MEMBER(name, initial, lowest, highest, meaning)                                            \
    {#name, &WaterLook::name, lowest, highest, meaning},
    TARN_LOOK_MEMBERS(TARN_LOOK_MEMBER)
#undef TARN_LOOK_MEMBER
};

/// The parameter of that name, or null.
TARN_API const LookParameter* find_look_parameter(std::string_view name);

inline constexpr std::size_t most_waters = 2048; // in one world

/// Optical properties for red, green and blue (610, 550 and 450 nm).
struct WaterType {
    std::string name;
    Vec3 absorption_per_m;
    Vec3 scattering_per_m;
    float backscatter_share = 0.02F; // of scattered light, the part sent backwards
    WaterLook look{};
};

TARN_API std::span<const WaterType> water_types();

/// The built-in type of that name, or null.
TARN_API const WaterType* find_water_type(std::string_view name);

struct Wind {
    double speed_mps = 4;   // 10 m above the water
    double from_deg = 270;  // compass bearing: 270 blows from the west
    double fetch_m = 10000; // open sea upwind; a lake's comes from its shape
};

} // namespace tarn
