// The game's arithmetic: binary32, a table sine, and colours whose channels are floored after every step.
#pragma once

#include <tarn/environment_presets.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tarn::environment {

inline constexpr int ticks_per_day = 24000;
inline constexpr int noon_tick = 6000;
inline constexpr int blocks_per_chunk = 16;
inline constexpr float pi_f = std::numbers::pi_v<float>;
inline constexpr double radians_per_degree = std::numbers::pi / 180;

inline float saturate(float x) {
    return std::clamp(x, 0.0F, 1.0F);
}

/// Not std::lerp, which rounds differently.
inline float blend(float share, float from, float to) {
    return from + share * (to - from);
}

inline Vec3 blend(float share, Vec3 from, Vec3 to) {
    return {blend(share, from.x, to.x), blend(share, from.y, to.y), blend(share, from.z, to.z)};
}

inline Vec3 scaled(Vec3 v, Vec3 by) {
    return {v.x * by.x, v.y * by.y, v.z * by.z};
}

inline Vec3 scaled(Vec3 v, float by) {
    return scaled(v, {by, by, by});
}

inline float brightest(Vec3 color) {
    return std::max({color.x, color.y, color.z});
}

/// What a boss bar that darkens the screen does to fog and light.
inline Vec3 darkened_by_boss(Vec3 color, float darkening) {
    return blend(darkening, color, scaled(color, {0.7F, 0.6F, 0.6F}));
}

/// The game's sine has 65,536 entries and does not interpolate.
inline float table_sine(double radians, double entries_ahead = 0) {
    constexpr double entries_per_radian = 65536 / (2 * std::numbers::pi);
    const double entry = std::fmod(std::trunc(radians * entries_per_radian + entries_ahead), 65536);
    return static_cast<float>(std::sin(entry / entries_per_radian));
}

inline float table_cosine(double radians) {
    return table_sine(radians, 16384);
}

inline int tick_of_day(std::int64_t ticks) {
    return static_cast<int>((ticks % ticks_per_day + ticks_per_day) % ticks_per_day);
}

inline std::uint8_t floor_channel(float value) {
    return static_cast<std::uint8_t>(std::clamp(std::floor(value), 0.0F, 255.0F));
}

inline Color8 blend(float share, Color8 from, Color8 to) {
    const auto channel = [share](float a, float b) { return floor_channel(a + std::floor(share * (b - a))); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), channel(from.a, to.a)};
}

inline Color8 multiplied(Color8 color, Color8 by) {
    const auto channel = [](int a, int b) { return static_cast<std::uint8_t>(a * b / 255); };
    return {channel(color.r, by.r), channel(color.g, by.g), channel(color.b, by.b), channel(color.a, by.a)};
}

inline Color8 scaled(Color8 color, Vec3 by) {
    const auto channel = [](float value, float factor) { return floor_channel(value * factor); };
    return {channel(color.r, by.x), channel(color.g, by.y), channel(color.b, by.z), color.a};
}

inline float unit_channel(std::uint8_t channel) {
    return static_cast<float>(channel) / 255;
}

inline Vec3 unit_color(Color8 color) {
    return {unit_channel(color.r), unit_channel(color.g), unit_channel(color.b)};
}

inline Color8 nearest_color8(Vec3 color) {
    const auto channel = [](float value) { return floor_channel(value * 255 + 0.5F); };
    return {channel(color.x), channel(color.y), channel(color.z)};
}

} // namespace tarn::environment
