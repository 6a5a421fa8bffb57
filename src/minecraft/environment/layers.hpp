// The stages between a state and a frame, shared by the pure function and the stepper.
#pragma once

#include <tarn/environment.hpp>

#include <fmt/core.h>

#include <vector>

namespace tarn::environment {

/// Collects the steps of the fog's colour, and costs nothing when nobody asked for them.
class FogTrace {
public:
    explicit FogTrace(std::vector<FogStep>* steps = nullptr) : steps_(steps) {
        if (steps_ != nullptr) {
            steps_->clear();
        }
    }

    template <class... Values>
    void note(const char* name, Vec3 color, fmt::format_string<Values...> detail, Values&&... values) const {
        if (steps_ != nullptr) {
            steps_->push_back({name, fmt::format(detail, std::forward<Values>(values)...), color});
        }
    }

private:
    std::vector<FogStep>* steps_;
};

struct BiomeWeight {
    std::string_view name;
    const Biome* biome = nullptr;
    double weight = 0;
};

/// A state's names, looked up. It points into the state and the presets.
struct Place {
    const Dimension* dimension = nullptr;
    const Biome* camera_biome = nullptr;
    const Biome* previous_biome = nullptr; // may be null
    std::vector<BiomeWeight> biomes;       // around the camera, in the order that they are blended
    int render_distance_chunks = 0;
    int cloud_range_chunks = 0;
    CameraMedium medium = CameraMedium::air; // air in water that has its own optics
};

/// Validates the state first.
Result<Place> locate(const EnvironmentState& state, const EnvironmentPresets& presets);

/// Changes what the time of day changes. `tick` is 0 to 23,999.
void apply_day_timeline(EnvironmentAttributes& attributes, int tick);

/// One tick's value: dimension, then biomes, time of day, weather and lightning.
EnvironmentAttributes tick_attributes(const EnvironmentState& state, const Place& place,
                                      std::int64_t day_time, FogTrace trace = FogTrace{});

EnvironmentAttributes between_ticks(float partial_tick, const EnvironmentAttributes& previous,
                                    const EnvironmentAttributes& current);

/// The values that a frame interpolates between two ticks or follows by itself. The state holds the last
/// tick's, which the light map uses.
struct Instant {
    float partial_tick = 0;
    EnvironmentAttributes attributes{};
    float rain_level = 0;
    float raw_thunder_level = 0;
    float darkness_blend = 0;
    float boss_darkening = 0;
    float fov_multiplier = 1;
    float rain_fog = 0;
    Color8 classic_water_color{};
};

float settled_rain_fog(const EnvironmentState& state, const Place& place, float rain_level);
Color8 water_color_of(const Place& place, const Biome& biome);
Color8 classic_water_blend(Color8 from, Color8 to, std::int64_t elapsed_ms);

/// How far the eyes have adapted under water, 0 to 1.
float water_vision(const EnvironmentState& state, const Place& place);
/// 0 without the effect. It flickers as it runs out.
float night_vision(const EnvironmentState& state, float partial_tick);

/// Sets `fog` and `base_fog_color`. It reads the frame's weather.
void fill_fog(EnvironmentFrame& frame, const EnvironmentState& state, const Place& place, const Instant& now,
              FogTrace trace);
LightmapInfo lightmap_info(const EnvironmentState& state, const Place& place,
                           const EnvironmentAttributes& attributes, float end_flash_intensity);
Mat4 view_rotation(float yaw_degrees, float pitch_degrees);
Projection world_projection(const EnvironmentState& state, const Place& place, float fov_scale);

EnvironmentFrame compose_frame(const EnvironmentState& state, const Place& place, const Instant& now,
                               const EnvironmentAttributes& last_tick, FogTrace trace);

} // namespace tarn::environment
