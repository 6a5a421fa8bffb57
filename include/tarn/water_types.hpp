// What a body of water is made of, and the wind over it.
#pragma once

#include <tarn/api.h>
#include <tarn/look_members.h>
#include <tarn/result.hpp>
#include <tarn/vectors.hpp>

#include <optional>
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

/// What is asked of a water, seen from straight above under a high sun. What is left empty is not asked.
struct Appearance {
    static constexpr float bed_albedo = 0.18F;

    std::optional<Vec3> color{}; // linear, as the albedo of matte ground that looks the same
    std::optional<double>
        color_depth_m{}; // at which it has that colour, over a grey bed; else it is bottomless
    std::optional<double> visibility_m{}; // the depth at which a bed keeps 2% of its contrast
};

/// `like`, with the absorption and scattering that give it this appearance. It fails, and says what is within
/// reach, for a colour that no water of that visibility has.
TARN_API Result<WaterType> water_with(const Appearance& wanted, WaterType like);

/// Its colour at a depth, and its visibility.
TARN_API Appearance appearance_of(const WaterType& water, std::optional<double> color_depth_m = {});

struct Wind {
    double speed_mps = 4;   // 10 m above the water
    double from_deg = 270;  // compass bearing: 270 blows from the west
    double fetch_m = 10000; // open sea upwind; a lake's comes from its shape
    // Either states the open sea's waves, in place of the fetch.
    std::optional<double> height_m{}; // significant
    std::optional<double> period_s{}; // of the peak

    bool operator==(const Wind&) const = default;
};

/// Waves from a distant storm, as they are in deep water.
struct Swell {
    double height_m = 0; // significant; 0 for none
    double period_s = 12;
    double from_deg = 270; // compass bearing

    bool operator==(const Swell&) const = default;
};

inline constexpr std::size_t most_swells = 2;

} // namespace tarn
