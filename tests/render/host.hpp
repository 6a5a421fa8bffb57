// A bare host for the renderer's tests. Its scene is worked out on the CPU, so every input is known exactly.
#pragma once

#include "core/math.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "host/context.hpp"
#include "support/support.hpp"

#include <tarn/query.hpp>
#include <tarn/renderer.hpp>
#include <tarn/scene.hpp>

#include <functional>

namespace tarn::test {

inline constexpr double near_m = 0.05;
inline constexpr int shadow_side = 128;

enum class Depth : std::uint8_t { reversed_infinite, standard, opengl };

/// What the host's opaque scene shows along a ray.
struct Opaque {
    glm::vec3 radiance{};
    double distance_m = 0; // 0 for nothing
};

struct Take {
    glm::dvec3 eye{};
    glm::dvec3 target{};
    double roll_deg = 0;
    double fov_deg = 60;
    double orthographic_height_m = 0; // 0 for perspective
    glm::ivec3 shift{};  // of CameraBlockPos from the eye, as a host with a floating origin might have it
    glm::dvec2 jitter{}; // pixels
    int width = 160;
    int height = 90;
    Depth depth = Depth::reversed_infinite;
    double far_m = 1e4;
    Tessellation tessellation = Tessellation::automatic;
    glm::vec3 sky{1};
    std::function<Opaque(const Ray&)> scene{}; // by default only the sky
    ViewFrame frame{};                         // its camera and images are filled in
    Quality quality = Quality::medium;
    std::function<Opaque(const Ray&)> glass{}; // what the host draws after the water, through the veil
    std::function<glm::vec3(glm::dvec3 direction)> surroundings{}; // by default `sky` all round
    std::vector<float> shadow_depths{}; // shadow_side squared, for frame.sun.shadow_from_camera
    glm::dvec4 near_plane{};            // oblique: in view space, and positive on what is kept
    glm::ivec2 spare_pixels{};          // by which the view and its images are larger than what is drawn
    std::vector<glm::vec3> ambient{};   // one row, as frame.ambient_image
    std::function<void(ViewFrame&)> adjust{}; // has the last word
    bool reuse_last_frame = false;
    std::optional<glm::dvec3> cube_position{}; // the cube map then shows `scene` from here
    std::uint32_t cube_side = 16;
    std::optional<double> mirror_level_m{}; // of a planar image of `scene`

    [[nodiscard]] glm::dmat3 world_from_view() const;
    [[nodiscard]] Ray ray(int column, int row) const;
    [[nodiscard]] Ray ray(int pixel) const { return ray(pixel % width, pixel / width); }
    [[nodiscard]] int pixels() const { return width * height; }
    [[nodiscard]] glm::ivec2 pixel_of(const Ray& ray) const; // with perspective, and no jitter
    [[nodiscard]] Take showing(std::string_view debug_view) const;
};

struct Frame {
    int width = 0;
    std::vector<glm::vec3> color;
    std::vector<float> depth;
    std::vector<glm::vec4> surface; // as ViewFrame::surface_positions
    std::uint32_t clusters = 0;
    std::vector<glm::vec2> motion{};
    std::vector<float> reactive{};
    std::vector<glm::vec3> glass{}; // Take::glass as it comes through the water

    [[nodiscard]] glm::vec3 at(int column, int row) const { return color[row * width + column]; }
    [[nodiscard]] bool wet(std::size_t pixel) const { return surface[pixel].w > 0; }
};

/// One frame of a film.
struct Moment {
    Snapshot world;
    Take take;
    double time_s = 0;
};

/// Validation and synchronisation validation are on, and any message throws.
class Host {
public:
    /// `adjust` may change what the renderer is made with.
    explicit Host(bool optional_features = true, const std::function<void(RendererDesc&)>& adjust = {});

    /// Makes the renderer anew, with calm water.
    void restart(const RippleDesc& ripples = {});

    /// One frame without a view.
    Result<void> stir(const Snapshot& world, double time_s, const Stirring& stirring);
    [[nodiscard]] std::shared_ptr<const RippleSquare> readback() const { return renderer_.readback(); }

    [[nodiscard]] bool can_compute() const { return context_->host().enabled.int64_atomics; }

    [[nodiscard]] bool has_half_floats() const { return context_->has_half_floats(); }

    /// Records all the views in one command buffer.
    Result<std::vector<Frame>> draw_all(const Snapshot& world, const std::vector<Take>& takes,
                                        double time_s = 0);
    Frame draw(const Snapshot& world, const Take& take, double time_s = 0) {
        return must(draw_all(world, {take}, time_s))[0];
    }

    /// Draws one view again and again, with as many frames in flight as the renderer allows. Only the last
    /// frame has its glass drawn.
    std::vector<Frame> film(const std::vector<Moment>& moments, bool split);

private:
    std::unique_ptr<host::Context> context_;
    RendererDesc desc_;
    Renderer renderer_;
};

/// The share of pixels that differ by more than so many steps of 8 bits.
double share_apart(const Frame& a, const Frame& b, float steps);

/// The peak signal-to-noise ratio of their 8-bit colours.
double decibels(const Frame& a, const Frame& b);

glm::vec3 in_8_bits(glm::vec3 color);

/// One for the whole program, as a software driver takes seconds to compile the shaders.
Host& host();

Snapshot baked(const Scene& scene);

SurfaceSample water_at(const Snapshot& world, double x, double z, double time_s = 0);

Terrain terrain_of(int side, double cell_m, const std::function<double(double x, double z)>& height_m);

/// Open sea at level 0 around (256, 256), over a bed at -depth_m. The default waves are about 1 m high.
Scene sea_scene(Wind wind = {10, 270, 30'000}, double depth_m = 30);

/// A lake at 100 m around (150, 128), and a river that runs into it from the east, along z = 128.
Scene lake_and_river_scene();

/// A river 14 m wide that runs east along z = 64 at 2.3 m/s, past a boulder at x = 60, and falls 6 m at x =
/// 100.
Scene rapids_scene();

/// A gate at x = 30.5 opens at once. Its pond runs east, round a boulder, and off the terrain.
Scene flood_scene();

/// A calm lake at 100 m, 400 m across around (512, 512), among hills up to 100 m high.
Scene lake_in_hills_scene();

/// The sea, with no waves and no ripples.
Scene flat_sea_scene(double depth_m = 30);

/// The sea on a beach of 1 in 25, whose shore runs along x = 200 with the land to the east.
Scene beach_scene(Wind wind = {10, 270, 30'000});

/// A level floor for Take::scene.
std::function<Opaque(const Ray&)> floor_at(double y, glm::vec3 radiance, glm::vec3 sky);

} // namespace tarn::test
