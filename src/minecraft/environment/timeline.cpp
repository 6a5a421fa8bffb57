// The day's keyframes, from Minecraft 1.21.11's data, and the sun's motion.
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/layers.hpp"

namespace tarn::environment {
namespace {

template <class Value>
struct Keyframe {
    int tick;
    Value value;
};

constexpr auto rgb = Color8::rgb;
constexpr auto argb = Color8::argb;

constexpr auto fog_tint = std::to_array<Keyframe<Color8>>(
    {{133, rgb(0xffffff)}, {11867, rgb(0xffffff)}, {13670, rgb(0x0f0f16)}, {22330, rgb(0x0f0f16)}});

constexpr auto sky_tint = std::to_array<Keyframe<Color8>>(
    {{133, rgb(0xffffff)}, {11867, rgb(0xffffff)}, {13670, rgb(0x000000)}, {22330, rgb(0x000000)}});

constexpr auto cloud_tint = std::to_array<Keyframe<Color8>>({{133, argb(0xffffffff)},
                                                             {11867, argb(0xffffffff)},
                                                             {13670, argb(0xff191926)},
                                                             {22330, argb(0xff191926)}});

constexpr auto sky_light_tint = std::to_array<Keyframe<Color8>>(
    {{730, rgb(0xffffff)}, {11270, rgb(0xffffff)}, {13140, rgb(0x7a7aff)}, {22860, rgb(0x7a7aff)}});

constexpr auto sky_light_gain =
    std::to_array<Keyframe<float>>({{730, 1}, {11270, 1}, {13140, 0.24F}, {22860, 0.24F}});

constexpr auto star_brightness = std::to_array<Keyframe<float>>({
    {92, 0.037F},
    {627, 0},
    {11373, 0},
    {11732, 0.016F},
    {11959, 0.044F},
    {12399, 0.143F},
    {12729, 0.258F},
    {13228, 0.5F},
    {22772, 0.5F},
    {23032, 0.364F},
    {23356, 0.225F},
    {23758, 0.101F},
});

constexpr auto horizon_glow = std::to_array<Keyframe<Color8>>({
    {71, argb(0x5fefa333)},    {310, argb(0x29f5ba33)},   {565, argb(0x06fbd433)},
    {730, argb(0x00ffe533)},   {11270, argb(0x00ffe533)}, {11397, argb(0x04fcd833)},
    {11522, argb(0x0ff9cb33)}, {11690, argb(0x29f5ba33)}, {11929, argb(0x5fefa333)},
    {12243, argb(0xb1e78733)}, {12358, argb(0xcce47e33)}, {12512, argb(0xe9e07233)},
    {12613, argb(0xf6dd6b33)}, {12732, argb(0xfeda6333)}, {12841, argb(0xfed75c33)},
    {13035, argb(0xecd25133)}, {13252, argb(0xc1cc4733)}, {13775, argb(0x36be3733)},
    {13888, argb(0x1fbb3533)}, {14039, argb(0x09b73333)}, {14192, argb(0x00b33333)},
    {21807, argb(0x00b23333)}, {21961, argb(0x09b73333)}, {22112, argb(0x1fbb3533)},
    {22225, argb(0x36be3733)}, {22748, argb(0xc1cc4733)}, {22965, argb(0xecd25133)},
    {23159, argb(0xfed75c33)}, {23272, argb(0xfeda6333)}, {23488, argb(0xe9e07233)},
    {23642, argb(0xcce47e33)}, {23757, argb(0xb1e78733)},
});

/// Linear, and from the last keyframe round to the first.
template <class Value, std::size_t Count>
Value sample(const std::array<Keyframe<Value>, Count>& track, int tick) {
    const auto after = std::ranges::upper_bound(track, tick, {}, &Keyframe<Value>::tick);
    const Keyframe<Value>& from = after == track.begin() ? track.back() : *std::prev(after);
    const Keyframe<Value>& to = after == track.end() ? track.front() : *after;
    const float share = static_cast<float>(tick_of_day(tick - from.tick)) /
                        static_cast<float>(tick_of_day(to.tick - from.tick));
    return blend(share, from.value, to.value);
}

/// One coordinate of a cubic Bezier curve from 0 to 1.
struct Cubic {
    constexpr Cubic(float first_control, float second_control)
        : linear(3 * first_control), square(3 * second_control - 2 * linear), cube(1 - linear - square) {}

    [[nodiscard]] float at(float t) const { return ((cube * t + square) * t + linear) * t; }
    [[nodiscard]] float slope(float t) const { return (3 * cube * t + 2 * square) * t + linear; }

    float linear, square, cube;
};

/// The sun lingers around noon, which makes the day longer than the night.
float sun_turns(float days_since_noon) {
    constexpr Cubic time(0.362F, 0.638F);
    constexpr Cubic turns(0.241F, 0.759F);
    float t = days_since_noon;
    for (int newton_step = 0; newton_step < 4; ++newton_step) {
        t -= (time.at(t) - days_since_noon) / time.slope(t);
    }
    return turns.at(t);
}

} // namespace

void apply_day_timeline(EnvironmentAttributes& attributes, int tick) {
    attributes.fog_color = multiplied(attributes.fog_color, sample(fog_tint, tick));
    attributes.sky_color = multiplied(attributes.sky_color, sample(sky_tint, tick));
    attributes.cloud_color = multiplied(attributes.cloud_color, sample(cloud_tint, tick));
    attributes.sky_light_color = multiplied(attributes.sky_light_color, sample(sky_light_tint, tick));
    attributes.sky_light_factor *= sample(sky_light_gain, tick);
    attributes.star_brightness = std::max(attributes.star_brightness, sample(star_brightness, tick));
    attributes.sunrise_sunset_color = sample(horizon_glow, tick);
    attributes.sun_angle = 360 * sun_turns(static_cast<float>(tick_of_day(tick - noon_tick)) / ticks_per_day);
    attributes.moon_angle = attributes.sun_angle + 180;
    attributes.star_angle = attributes.sun_angle;
}

} // namespace tarn::environment
