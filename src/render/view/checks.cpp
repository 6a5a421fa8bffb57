#include "render/view/checks.hpp"

#include "core/suggest.hpp"
#include "core/try.hpp"
#include "render/shaderlib/frame_shared.glsl"
#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace tarn::render {
namespace {

struct HostImage {
    const char* name;
    plan::HostHandle handle;
    BasicImageFacts<plan::HostHandles> facts{};
    bool wanted = true;
    const char* asked_by = nullptr; // a member of RendererDesc
};

Result<void> check_image(const HostImage& image, const ViewDesc& view) {
    const auto refuse = [&](std::string message) { return Error{std::move(message), "", 0, image.name}; };
    if (image.wanted == (image.handle == 0)) {
        return refuse(
            image.wanted
                ? "needs an image view"
                : fmt::format("must be given exactly when RendererDesc::{} is, or a planner was told of it",
                              image.asked_by));
    }
    const auto& facts = image.facts;
    if ((facts.width != 0 || facts.height != 0) &&
        (facts.width != view.width || facts.height != view.height)) {
        return refuse(fmt::format("is {}x{}, and the view is {}x{}; call resize", facts.width, facts.height,
                                  view.width, view.height));
    }
    return {};
}

Result<void> check_images(const plan::ViewFrame& frame, const plan::PlannerDesc& desc, const ViewDesc& view) {
    const auto& facts = frame.facts;
    for (const HostImage& image : {HostImage{"scene_color", frame.scene_color, facts.scene_color},
                                   HostImage{"scene_depth", frame.scene_depth.view, facts.scene_depth},
                                   HostImage{"surroundings", frame.surroundings},
                                   HostImage{"target_color", frame.target_color, facts.target_color},
                                   HostImage{"target_depth", frame.target_depth.view, facts.target_depth,
                                             desc.target_depth, "depth_format"},
                                   HostImage{"target_motion", frame.target_motion, facts.target_motion,
                                             desc.target_motion, "motion_format"},
                                   HostImage{"target_reactive", frame.target_reactive, facts.target_reactive,
                                             desc.target_reactive, "reactive_format"}}) {
        TARN_TRY(check_image(image, view));
    }
    if (frame.target_color == frame.scene_color || frame.target_depth.view == frame.scene_depth.view) {
        return Error{
            "water reads the scene while it draws: copy the scene's colour and depth to other images first"};
    }
    if (frame.render_width > view.width || frame.render_height > view.height ||
        (frame.render_width == 0) != (frame.render_height == 0)) {
        return Error{fmt::format("and render_height are {}x{}, and must both be 0 or fit the view's {}x{}",
                                 frame.render_width, frame.render_height, view.width, view.height),
                     "", 0, "render_width"};
    }
    return {};
}

Result<void> check_reflections(const plan::ViewFrame& frame) {
    if (!std::isfinite(glm::length(to_glm(frame.surroundings_position.value_or(DVec3{}))))) {
        return Error{"must be finite", "", 0, "surroundings_position"};
    }
    const auto& planar = frame.planar_reflection;
    if ((planar.color == 0) != (planar.depth == 0)) {
        return Error{"must be given exactly when its colour is", "", 0, "planar_reflection.depth"};
    }
    if (planar.color == 0) {
        return {};
    }
    if (!std::isfinite(planar.level_m)) {
        return Error{"must be finite", "", 0, "planar_reflection.level_m"};
    }
    const glm::dmat4 matrix(to_glm(planar.image_from_camera));
    if (!std::isnormal(glm::determinant(matrix)) || glm::dvec3(glm::transpose(matrix)[3]) == glm::dvec3(0)) {
        return Error{"must be a column-major perspective projection", "", 0,
                     "planar_reflection.image_from_camera"};
    }
    return {};
}

} // namespace

Result<void> check_frame(const plan::ViewFrame& frame, const plan::PlannerDesc& desc, const ViewDesc& view) {
    TARN_TRY(check_images(frame, desc, view));
    TARN_TRY(check_reflections(frame));
    const auto is_finite = [](Vec3 value) { return std::isfinite(value.x + value.y + value.z); };
    if (const auto& given = frame.ambient_harmonics;
        !given.empty() && (given.size() != harmonic_count || !std::ranges::all_of(given, is_finite))) {
        return Error{fmt::format("must be empty, or {} finite colours", harmonic_count), "", 0,
                     "ambient_harmonics"};
    }
    if (!(frame.pre_exposure > 0)) {
        return Error{"must be greater than 0", "", 0, "pre_exposure"};
    }
    if (!std::isfinite(frame.jitter_pixels.x + frame.jitter_pixels.y)) {
        return Error{"must be finite", "", 0, "jitter_pixels"};
    }
    if (!(frame.rain >= 0 && frame.rain <= 1)) {
        return Error{"must be from 0 to 1", "", 0, "rain"};
    }
    if (frame.lights.size() > most_local_lights) {
        return Error{fmt::format("has {} lights; pass the {} that matter most", frame.lights.size(),
                                 most_local_lights),
                     "", 0, "lights"};
    }
    if (!frame.debug_view.empty() && std::ranges::count(debug_views(), frame.debug_view) == 0) {
        return Error{fmt::format("there is no view \"{}\"; {}", frame.debug_view,
                                 suggest(frame.debug_view, debug_views())),
                     "", 0, "debug_view"};
    }
    return {};
}

} // namespace tarn::render
