// What a scene gives the stage besides ground and water: environment, lamps and images.
#pragma once

#include "core/math.hpp"

#include <tarn/environment_io.hpp>
#include <tarn/floating.hpp>
#include <tarn/scene.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace tarn::stage {

enum class Encoding : std::uint8_t { linear, srgb };

/// Linear colour and alpha, in rows from the top. Empty where the scene has no such image.
struct Texels {
    /// Halves an image that a device might not hold.
    static Texels from_bytes(std::span<const std::array<std::uint8_t, 4>> pixels, int width,
                             Encoding encoding);

    int width = 0;
    int height = 0;
    std::vector<glm::vec4> values{};

    /// The next mip level.
    [[nodiscard]] Texels halved() const;
};

/// Halves it until every Vulkan device can hold it.
Texels within_device_limit(Texels texels);

/// An equirectangular sky whose middle column faces north, with its sun taken out. Units are the image's.
struct SkyImage {
    Texels texels{};
    glm::vec3 sun_direction{0, 1, 0};
    glm::vec3 sun_irradiance{}; // 0 where no sun stands out
    glm::vec3 irradiance{};     // on level ground, without the sun
    glm::vec3 haze{};           // mean radiance of the low sky
};

SkyImage separate_sun(Texels panorama);

struct Setting {
    Environment environment{.state = open_world_state()};
    std::vector<Lamp> lamps{};
    std::optional<SkyImage> sky{};
    Texels foam{}, algae{};
    std::vector<Model> models{}; // of movers
};

/// Something that a simulation carries about.
struct Mover {
    int model = 0; // index into Setting::models
    Pose pose{};

    bool operator==(const Mover& other) const {
        return model == other.model && to_glm(pose.position) == to_glm(other.pose.position) &&
               pose.rotation == other.pose.rotation;
    }
};

/// Checks the scene's [environment] and reads its images.
Result<std::shared_ptr<const Setting>> load_setting(const Scene& scene);

} // namespace tarn::stage
