// The editor's camera, and the ways between its picture and the land.
#pragma once

#include "core/math.hpp"

#include <tarn/query.hpp>
#include <tarn/scene.hpp>

#include <optional>

namespace tarn::editor {

/// In the window's pixels.
struct Rectangle {
    glm::dvec2 corner{};
    glm::dvec2 size{1};

    [[nodiscard]] glm::dvec2 middle() const { return corner + size / 2.0; }
    [[nodiscard]] bool contains(glm::dvec2 pixel) const {
        return glm::clamp(pixel, corner, corner + size) == pixel;
    }
    bool operator==(const Rectangle&) const = default;
};

/// A camera that fills a rectangle, as the stage's does.
struct Lens {
    Lens() = default;
    Lens(const Camera& camera, const Rectangle& rectangle);

    /// Nothing behind the eye.
    [[nodiscard]] std::optional<glm::dvec2> pixel_of(glm::dvec3 point) const;
    [[nodiscard]] glm::dvec3 ray_through(glm::dvec2 pixel) const; // of length 1
    [[nodiscard]] std::optional<glm::dvec3> at_height(glm::dvec2 pixel, double height_m) const;
    [[nodiscard]] double pixel_m(glm::dvec3 point) const;

    bool operator==(const Lens&) const = default;

    Rectangle view{};
    glm::dvec3 eye{};
    glm::dvec3 right{1, 0, 0}, up{0, 1, 0}, ahead{0, 0, -1};
    double focal_px = 1;
};

/// The terrain, with the beds and the water of a bake if there is one.
struct Land {
    [[nodiscard]] double ground_m(Xz place) const;
    [[nodiscard]] SurfaceSample water_at(Xz place) const;

    /// On the water where there is some, and else on the ground.
    [[nodiscard]] glm::dvec3 surface_at(Xz place) const;
    [[nodiscard]] std::optional<glm::dvec3> pick(const Lens& lens, glm::dvec2 pixel) const;

    std::shared_ptr<const Terrain> terrain{};
    std::optional<Snapshot> world{};
};

inline Xz place_of(glm::dvec3 point) {
    return {point.x, point.z};
}

/// Each `index` is a golden angle on from the last, so that a search spreads evenly around `middle`.
Xz on_spiral(Xz middle, int index, double radius_m);

/// The longest that is 1, 2 or 5 times a power of ten, and at most this.
double round_length_m(double most_m);

enum class Travel : std::uint8_t { orbit, fly, map };

class Navigator {
public:
    [[nodiscard]] Camera camera() const;
    [[nodiscard]] Travel travel() const { return travel_; }
    [[nodiscard]] glm::dvec3 target() const { return now_.target; }
    [[nodiscard]] double distance_m() const { return now_.distance_m; }
    [[nodiscard]] double bearing_rad() const { return now_.bearing_rad; }
    [[nodiscard]] bool gliding() const { return goal_.has_value(); }

    // These glide.
    void set_travel(Travel travel);
    void go_to(const Camera& camera);
    void frame(glm::dvec3 middle, double radius_m, double aspect);
    void frame_terrain(const Terrain& terrain, double aspect);
    void advance(double seconds);

    // These act at once.
    /// Moves the target along the line of sight, onto the land.
    void anchor(const Land& land, const Lens& lens);
    /// About the target, or about the eye when flying.
    void turn(glm::dvec2 by_rad);
    void shift(glm::dvec3 by_m);
    void zoom(double factor, glm::dvec3 towards);
    /// `way` is to the right, up and ahead. The pace follows the height over the ground.
    void fly(glm::dvec3 way, double seconds, const Land& land);
    void keep_over(const Land& land);

private:
    struct Stance {
        [[nodiscard]] glm::dvec3 ahead() const;
        [[nodiscard]] glm::dvec3 eye() const { return target - distance_m * ahead(); }

        glm::dvec3 target{};
        double bearing_rad = 0; // clockwise from north
        double dip_rad = 0.75;
        double distance_m = 100;
        double fov_deg = 50;
    };

    void glide_to(Stance goal);

    Stance now_;
    std::optional<Stance> goal_;
    Stance start_;
    double glided_ = 0; // from 0 to 1
    Travel travel_ = Travel::orbit;
};

} // namespace tarn::editor
