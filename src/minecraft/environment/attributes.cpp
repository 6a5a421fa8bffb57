// The attributes at the camera: which biomes surround it, and what weather does to their colours.
#include "core/try.hpp"
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/fields.hpp"
#include "minecraft/environment/layers.hpp"

namespace tarn::environment {
namespace {

constexpr int blocks_per_cell = 4;
constexpr int kernel_cells = 6;

struct KernelAxis {
    int first_cell = 0;
    std::array<double, kernel_cells> weights{};
};

/// A binomial kernel, slid along with the camera.
KernelAxis kernel_axis(double position) {
    constexpr std::array<double, kernel_cells + 1> binomial{0, 1, 4, 6, 4, 1, 0};
    const double cell = position / blocks_per_cell - 0.5;
    const double fraction = cell - std::floor(cell);
    KernelAxis axis{static_cast<int>(std::floor(cell)) - 2};
    for (std::size_t i = 0; i < kernel_cells; ++i) {
        axis.weights[i] = binomial[i + 1] + fraction * (binomial[i] - binomial[i + 1]);
    }
    return axis;
}

std::string_view biome_name(const EnvironmentState& state, IVec3 cell) {
    if (state.biome_at) {
        return state.biome_at(cell);
    }
    const bool east = state.east_biome && cell.x * blocks_per_cell >= state.east_biome_from_x;
    return east ? *state.east_biome : state.biome;
}

Result<std::vector<BiomeWeight>> weigh_biomes(const EnvironmentState& state,
                                              const EnvironmentPresets& presets) {
    const KernelAxis east = kernel_axis(state.camera_position.x);
    const KernelAxis up = kernel_axis(state.camera_position.y);
    const KernelAxis south = kernel_axis(state.camera_position.z);
    std::vector<BiomeWeight> biomes;
    // Flooring makes the blend depend on the order of meeting: z outermost, then x, then y.
    for (int z = 0; z < kernel_cells; ++z) {
        for (int x = 0; x < kernel_cells; ++x) {
            for (int y = 0; y < kernel_cells; ++y) {
                const auto name =
                    biome_name(state, {east.first_cell + x, up.first_cell + y, south.first_cell + z});
                auto met = std::ranges::find(biomes, name, &BiomeWeight::name);
                if (met == biomes.end()) {
                    TARN_ASSIGN(const Biome* biome, find_biome(presets, name, "biome_at"));
                    met = biomes.insert(met, {name, biome});
                }
                met->weight += east.weights[x] * up.weights[y] * south.weights[z];
            }
        }
    }
    return biomes;
}

void blend_biomes(EnvironmentAttributes& value, const Place& place, FogTrace trace) {
    const EnvironmentAttributes base = value;
    double weight_so_far = 0;
    for (const auto& [name, biome, weight] : place.biomes) {
        weight_so_far += weight;
        const auto share = static_cast<float>(weight / weight_so_far);
        const auto take = [&](auto member, auto own) {
            value.*member = share == 1 ? own : blend(share, value.*member, own);
        };
        using A = EnvironmentAttributes;
        take(&A::fog_color, biome->fog_color.value_or(base.fog_color));
        take(&A::sky_color, biome->sky_color.value_or(base.sky_color));
        take(&A::water_fog_color, biome->water_fog_color.value_or(base.water_fog_color));
        take(&A::fog_start_distance, biome->fog_start_distance.value_or(base.fog_start_distance));
        take(&A::fog_end_distance, biome->fog_end_distance.value_or(base.fog_end_distance));
        take(&A::water_fog_end_distance, base.water_fog_end_distance * biome->water_fog_end_multiplier);
        trace.note("biome", unit_color(value.fog_color), "{}, with a share of {:.3g}", name, share);
    }
}

struct Graying {
    float brightness;
    float share;
};

struct Storm {
    const char* name;
    Color8 fog_factor;
    Graying sky;
    Graying clouds;
    int night_light_alpha;
    float night_light_share;
};

constexpr Storm rain{"rain", Color8::rgb(0x7f7f99), {0.6F, 0.75F}, {0.24F, 0.5F}, 79, 0.3125F};
constexpr Storm thunder{"thunder", Color8::rgb(0x3f3f4c), {0.24F, 0.94F}, {0.095F, 0.94F}, 134, 0.52734375F};

Color8 grayed(Color8 color, Graying graying) {
    const auto weighted = [](float r, float g, float b) { return 0.3F * r + 0.59F * g + 0.11F * b; };
    const float luma = std::floor(weighted(color.r, color.g, color.b));
    const std::uint8_t gray = floor_channel(luma * graying.brightness);
    return blend(graying.share, color, {gray, gray, gray, color.a});
}

Color8 covered(Color8 under, Color8 over, int alpha) {
    const auto channel = [alpha](int a, int b) {
        return static_cast<std::uint8_t>((b * alpha + a * (255 - alpha)) / 255);
    };
    return {channel(under.r, over.r), channel(under.g, over.g), channel(under.b, over.b), under.a};
}

void apply_storm(EnvironmentAttributes& value, const Storm& storm, float level, FogTrace trace) {
    if (level <= 0) {
        return;
    }
    constexpr Color8 night_light_color = Color8::rgb(0x7a7aff);
    constexpr float night_light_factor = 0.24F;
    const auto move = [level](auto& member, auto target) { member = blend(level, member, target); };
    move(value.fog_color, multiplied(value.fog_color, storm.fog_factor));
    move(value.sunrise_sunset_color, multiplied(value.sunrise_sunset_color, storm.fog_factor));
    move(value.sky_color, grayed(value.sky_color, storm.sky));
    move(value.cloud_color, grayed(value.cloud_color, storm.clouds));
    move(value.sky_light_color, covered(value.sky_light_color, night_light_color, storm.night_light_alpha));
    move(value.sky_light_factor, blend(storm.night_light_share, value.sky_light_factor, night_light_factor));
    move(value.star_brightness, 0.0F);
    trace.note(storm.name, unit_color(value.fog_color), "at a level of {:.3g}", level);
}

/// A = clamp(1/2 + cos 2 pi T), where T is the part of a day that has passed since noon.
float classic_day_factor(int tick) {
    return saturate(0.5F + std::cos(2 * pi_f * static_cast<float>(tick - noon_tick) / ticks_per_day));
}

void apply_time_of_day(EnvironmentAttributes& value, EnvironmentRules rules, int tick, FogTrace trace) {
    const Vec3 daylight_fog = unit_color(value.fog_color);
    apply_day_timeline(value, tick);
    if (rules == EnvironmentRules::game) {
        trace.note("time of day", unit_color(value.fog_color), "the keyframes at tick {}", tick);
        return;
    }
    const float day = classic_day_factor(tick);
    const float red_and_green = 0.94F * day + 0.06F;
    value.fog_color =
        nearest_color8(scaled(daylight_fog, {red_and_green, red_and_green, 0.91F * day + 0.09F}));
    trace.note("time of day", unit_color(value.fog_color), "a day factor of {:.3g} at tick {}", day, tick);
}

float blend_angle(float share, float from_degrees, float to_degrees) {
    const float turn = std::remainder(to_degrees - from_degrees, 360.0F);
    return std::abs(turn) >= 90 ? to_degrees : from_degrees + share * turn;
}

} // namespace

Result<Place> locate(const EnvironmentState& state, const EnvironmentPresets& presets) {
    TARN_TRY(validate(state, presets));
    Place place;
    place.dimension = &presets.dimensions.find(state.dimension)->second;
    TARN_ASSIGN(place.biomes, weigh_biomes(state, presets));
    const auto cell_of = [](double position) {
        return static_cast<int>(std::floor(position / blocks_per_cell));
    };
    const DVec3 camera = state.camera_position;
    const auto name = biome_name(state, {cell_of(camera.x), cell_of(camera.y), cell_of(camera.z)});
    TARN_ASSIGN(place.camera_biome, find_biome(presets, name, "biome_at"));
    if (state.previous_biome) {
        place.previous_biome = &presets.biomes.find(*state.previous_biome)->second;
    }
    const std::optional<int> view = place.dimension->view_chunks;
    place.render_distance_chunks = state.render_distance_chunks.value_or(view.value_or(12));
    place.cloud_range_chunks = state.cloud_range_chunks.value_or(view.value_or(128));
    const bool left_to_renderer =
        state.camera_medium == CameraMedium::water && place.dimension->water_has_own_optics;
    place.medium = left_to_renderer ? CameraMedium::air : state.camera_medium;
    return place;
}

EnvironmentAttributes tick_attributes(const EnvironmentState& state, const Place& place,
                                      std::int64_t day_time, FogTrace trace) {
    const Dimension& dimension = *place.dimension;
    const bool classic = state.rules == EnvironmentRules::classic;
    if (place.medium != CameraMedium::air) {
        trace = FogTrace{}; // the air's colour plays no part
    }
    EnvironmentAttributes value = dimension.attributes;
    if (classic) {
        value.fog_color = dimension.classic_fog_color.value_or(value.fog_color);
    }
    trace.note("dimension", unit_color(value.fog_color), "{}", state.dimension);
    blend_biomes(value, place, trace);
    if (classic && dimension.classic_fog_scale != 1) {
        value.fog_color = nearest_color8(scaled(unit_color(value.fog_color), dimension.classic_fog_scale));
        trace.note("dimension scale", unit_color(value.fog_color), "times {}", dimension.classic_fog_scale);
    }
    if (dimension.uses_day_timeline) {
        apply_time_of_day(value, state.rules, tick_of_day(day_time), trace);
    }
    if (dimension.has_weather) {
        const float thunder_level = state.thunder_level * state.rain_level;
        apply_storm(value, rain, state.rain_level - thunder_level, trace);
        apply_storm(value, thunder, thunder_level, trace);
    }
    if (state.lightning_flash && !state.hide_flashes) {
        value.sky_color = blend(0.22F, value.sky_color, Color8::rgb(0xccccff));
        value.sky_light_factor = 1;
    }
    return value;
}

EnvironmentAttributes between_ticks(float partial_tick, const EnvironmentAttributes& previous,
                                    const EnvironmentAttributes& current) {
    using A = EnvironmentAttributes;
    A value;
    const auto blend_all = [&](auto... members) {
        ((value.*members = blend(partial_tick, previous.*members, current.*members)), ...);
    };
    blend_all(&A::fog_color, &A::fog_start_distance, &A::fog_end_distance, &A::sky_fog_end_distance,
              &A::cloud_fog_end_distance, &A::water_fog_color, &A::water_fog_start_distance,
              &A::water_fog_end_distance, &A::sky_color, &A::sunrise_sunset_color, &A::cloud_color,
              &A::cloud_height, &A::star_brightness, &A::sky_light_color, &A::sky_light_factor);
    for (const auto angle : {&A::sun_angle, &A::moon_angle, &A::star_angle}) {
        value.*angle = blend_angle(partial_tick, previous.*angle, current.*angle);
    }
    return value;
}

} // namespace tarn::environment
