#include <tarn/environment_stepper.hpp>

#include "core/noise.hpp"
#include "core/try.hpp"
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/fields.hpp"
#include "minecraft/environment/layers.hpp"

namespace tarn {

using namespace environment;

namespace {

constexpr int darkness_fade_ticks = 22;
constexpr int full_water_vision_ticks = 600;

/// Nothing that is ticked remembers further back than this, so a long wait ticks only its end.
constexpr std::int64_t longest_memory_ticks = 700;

/// Frames that add up to a whole tick reach it, though their sum may be a rounding error short.
constexpr double rounding_allowance = 1e-9;

/// Adds `amount` to `fraction`, and takes out the whole part.
std::int64_t carry(double& fraction, double amount) {
    const double whole = std::floor(fraction + amount + rounding_allowance);
    fraction = std::max(0.0, fraction + amount - whole);
    return static_cast<std::int64_t>(whole);
}

float moved_towards(float value, float target, float step) {
    return std::clamp(target, value - step, value + step);
}

void count_down(int& effect_ticks, std::int64_t ticks) {
    if (effect_ticks != endless_effect) {
        effect_ticks = static_cast<int>(std::max<std::int64_t>(0, effect_ticks - ticks));
    }
}

float next_flicker(float flicker, std::uint64_t seed, std::int64_t game_time) {
    const auto uniform = [&](int draw) { return static_cast<float>(hash_unit(seed, game_time, draw)); };
    return 0.9F * (flicker + 0.1F * (uniform(0) - uniform(1)) * uniform(2) * uniform(3));
}

/// Each window of 600 ticks holds one flash, half a sine long.
float end_flash(std::uint64_t seed, std::int64_t game_time) {
    constexpr int window_ticks = 600;
    const auto between = [&](int draw, int least, int most) {
        return least +
               static_cast<int>(hash_unit(~seed, game_time / window_ticks, draw) * (most - least + 1));
    };
    const int start = between(0, 0, 200);
    const int length = between(1, 100, std::min(380, window_ticks - start));
    const auto tick = static_cast<int>(game_time % window_ticks) - start;
    return tick < 0 || tick >= length ? 0 : table_sine(pi * tick / length);
}

Result<void> check_targets(const EnvironmentTargets& targets) {
    TARN_TRY(check_range("targets.rain_level", targets.rain_level, unit_range));
    TARN_TRY(check_range("targets.thunder_level", targets.thunder_level, unit_range));
    TARN_TRY(check_range("targets.fov_multiplier", targets.fov_multiplier, {0, 1000}));
    return check_range("targets.darkness_ticks", static_cast<double>(targets.darkness_ticks), effect_range);
}

} // namespace

EnvironmentStepper::EnvironmentStepper(EnvironmentState start, EnvironmentPresets presets, std::uint64_t seed)
    : state(std::move(start)), targets{.rain_level = state.rain_level,
                                       .thunder_level = state.thunder_level,
                                       .fov_multiplier = state.fov_multiplier,
                                       .darkness_ticks = state.darkness_active ? endless_effect : 0,
                                       .boss_darkens = state.boss_darkening > 0},
      presets_(std::move(presets)), seed_(seed) {}

EnvironmentStepper::Gradual EnvironmentStepper::gradual() const {
    return {state.rain_level, state.thunder_level, state.darkness_blend, state.boss_darkening,
            state.fov_multiplier};
}

void EnvironmentStepper::count_ticks(std::int64_t ticks) {
    state.game_time += ticks;
    state.player_age_ticks += ticks;
    state.day_time += state.day_time_advancing ? ticks : 0;
    count_down(state.blindness_ticks, ticks);
    count_down(state.night_vision_ticks, ticks);
    count_down(targets.darkness_ticks, ticks);
}

void EnvironmentStepper::tick() {
    previous_ = gradual();
    count_ticks(1);
    state.rain_level = moved_towards(state.rain_level, targets.rain_level, 0.01F);
    state.thunder_level = moved_towards(state.thunder_level, targets.thunder_level, 0.01F);

    const int adapting = state.spectator ? 10 : 1;
    const int change = state.camera_medium == CameraMedium::water ? adapting : -10;
    state.water_vision_ticks = std::clamp(state.water_vision_ticks + change, 0, full_water_vision_ticks);

    const bool darkening =
        targets.darkness_ticks == endless_effect || targets.darkness_ticks > darkness_fade_ticks;
    state.darkness_active = targets.darkness_ticks != 0;
    state.darkness_blend = moved_towards(state.darkness_blend, darkening ? 1 : 0, 1.0F / darkness_fade_ticks);
    state.boss_darkening = saturate(state.boss_darkening + (targets.boss_darkens ? 0.05F : -0.0125F));
    state.fov_multiplier = std::clamp(blend(0.5F, state.fov_multiplier, targets.fov_multiplier),
                                      static_cast<float>(fov_multiplier_range.least),
                                      static_cast<float>(fov_multiplier_range.most));
    state.block_flicker = next_flicker(state.block_flicker, seed_, state.game_time);
    state.end_flash_intensity = end_flash(seed_, state.game_time);
}

void EnvironmentStepper::begin(const Place& place) {
    previous_ = gradual();
    tick_fraction_ = state.partial_tick;
    attributes_ = tick_attributes(state, place, state.day_time);
    previous_attributes_ = tick_attributes(state, place, state.day_time - (state.day_time_advancing ? 1 : 0));
    state.rain_fog = state.rain_fog.value_or(settled_rain_fog(state, place, state.rain_level));
    if (place.previous_biome != nullptr) {
        water_blend_ = {water_color_of(place, *place.previous_biome),
                        water_color_of(place, *place.camera_biome), state.wall_clock_ms - state.ms_in_biome};
    }
    begun_ = true;
}

void EnvironmentStepper::run_ticks(const Place& place, std::int64_t ticks) {
    if (ticks > 1) {
        const std::int64_t ticked = std::min(ticks - 1, longest_memory_ticks);
        count_ticks(ticks - 1 - ticked);
        for (std::int64_t i = 0; i < ticked; ++i) {
            tick();
        }
        attributes_ = tick_attributes(state, place, state.day_time);
    }
    if (ticks > 0) {
        previous_attributes_ = attributes_;
        tick();
    }
    if (ticks > 0 || state.ticks_frozen) {
        attributes_ = tick_attributes(state, place, state.day_time);
    }
}

Color8 EnvironmentStepper::shown_water_color() const {
    return water_blend_ ? classic_water_blend(water_blend_->from, water_blend_->to,
                                              state.wall_clock_ms - water_blend_->start_ms)
                        : Color8{};
}

void EnvironmentStepper::follow_water_color(const Place& place) {
    const Color8 wanted = water_color_of(place, *place.camera_biome);
    if (place.medium != CameraMedium::water) {
        water_blend_.reset();
    } else if (!water_blend_ || water_blend_->to != wanted) {
        water_blend_ = {water_blend_ ? shown_water_color() : wanted, wanted, state.wall_clock_ms};
    }
}

void EnvironmentStepper::follow_rain_fog(const Place& place, float rain_level, double elapsed_ticks) {
    const float settled = settled_rain_fog(state, place, rain_level);
    // Without the limit, a frame longer than five ticks would overshoot.
    const float share =
        place.medium == CameraMedium::air ? saturate(0.2F * static_cast<float>(elapsed_ticks)) : 0;
    state.rain_fog = saturate(blend(share, state.rain_fog.value_or(settled), settled));
}

Result<EnvironmentFrame> EnvironmentStepper::advance(double elapsed_s, std::vector<FogStep>* fog_steps) {
    TARN_TRY(check_range("elapsed_s", elapsed_s, {0, 1e9}));
    TARN_TRY(check_targets(targets));
    TARN_ASSIGN(const Place place, locate(state, presets_));
    if (!begun_) {
        begin(place);
    }
    follow_water_color(place);
    state.wall_clock_ms += carry(ms_fraction_, elapsed_s * 1000);
    const double elapsed_ticks = state.ticks_frozen ? 0 : elapsed_s * state.tick_rate;
    run_ticks(place, carry(tick_fraction_, elapsed_ticks));
    state.partial_tick = static_cast<float>(tick_fraction_);

    const float partial_tick = state.ticks_frozen ? 1 : state.partial_tick;
    const float rain_level = blend(partial_tick, previous_.rain_level, state.rain_level);
    follow_rain_fog(place, rain_level, elapsed_ticks);
    const Instant now{.partial_tick = partial_tick,
                      .attributes = between_ticks(partial_tick, previous_attributes_, attributes_),
                      .rain_level = rain_level,
                      .raw_thunder_level = blend(partial_tick, previous_.thunder_level, state.thunder_level),
                      .darkness_blend = blend(partial_tick, previous_.darkness_blend, state.darkness_blend),
                      .boss_darkening = blend(partial_tick, previous_.boss_darkening, state.boss_darkening),
                      .fov_multiplier = blend(partial_tick, previous_.fov_multiplier, state.fov_multiplier),
                      .rain_fog = *state.rain_fog,
                      .classic_water_color = shown_water_color()};
    const FogTrace trace(fog_steps);
    if (fog_steps != nullptr) {
        tick_attributes(state, place, state.day_time, trace); // again, to note its steps
    }
    return compose_frame(state, place, now, attributes_, trace);
}

} // namespace tarn
