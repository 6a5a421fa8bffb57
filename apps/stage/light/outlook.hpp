// Where a frame is seen from, and in what light and air.
#pragma once

#include "core/math.hpp"
#include "stage/light/daylight.hpp"
#include "stage/stage.hpp"

#include <array>

namespace tarn::stage {

inline constexpr float near_plane_m = 0.05F;

/// A place to draw from: the camera, its mirror image, a face of the cube map or the sun. Clip y is up.
struct Viewpoint {
    glm::dvec3 position{};
    glm::mat4 view_from_world{1}; // without translation
    glm::mat4 clip_from_view{1};
    glm::ivec2 size{1};

    /// What one pixel spans at the middle of the picture: radians, or metres without perspective.
    [[nodiscard]] double pixel_span() const {
        return 2.0 / (clip_from_view[1][1] * static_cast<double>(size.y));
    }
    /// `rest`, with this place and size.
    [[nodiscard]] Globals globals(Globals rest) const;

    bool operator==(const Viewpoint&) const = default;
};

/// The four sides of what a viewpoint sees.
class Frustum {
public:
    explicit Frustum(const Viewpoint& viewpoint);
    [[nodiscard]] bool meets(glm::dvec3 lowest, glm::dvec3 highest) const;

private:
    glm::dvec3 origin_;
    std::array<glm::dvec4, 4> planes_{};
};

struct Outlook {
    Viewpoint camera; // its pixels are the picture's samples
    int samples = 1;  // along each side of the picture's pixels
    Daylight daylight;
    std::vector<LocalLight> lights; // the nearest lamps
    float exposure = 1;
};

bool is_submerged(const Snapshot& world, const Shot& shot);

/// The camera and light of a shot, or the field that is wrong. The sky is that of `altitude_m`.
Result<Outlook> set_up_outlook(const Shot& shot, float altitude_m, bool submerged = false);

/// In the order and orientation of Vulkan's cube faces.
Viewpoint cube_face(glm::dvec3 position, int face, int size);

/// The camera's samples along a side of a pixel of the planar image.
int mirror_coarseness(const Shot& shot);

/// The camera's mirror image. It sees a little more, for rays that waves turn aside.
Viewpoint mirror_view(const Viewpoint& camera, double level_m, int coarseness);

/// The sun's view of what the `views` see within `reach_m` of the first. Depth runs from 0 on the sun's side
/// to 1.
Viewpoint sun_view(std::span<const Viewpoint> views, glm::vec3 to_sun, double reach_m, int size);

/// From a position relative to `origin`, to homogeneous (u, v, depth) in the picture that `view` takes.
glm::mat4 image_from_relative(const Viewpoint& view, glm::dvec3 origin);

} // namespace tarn::stage
