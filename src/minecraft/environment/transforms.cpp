// View, projection and texture matrices, and the per-draw blocks that hold them.
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/layers.hpp"

namespace tarn::environment {
namespace {

constexpr double near_plane = 0.05;

/// Takes the elements as a matrix is written, row by row.
Mat4 from_rows(const std::array<std::array<double, 4>, 4>& rows) {
    Mat4 matrix;
    for (std::size_t i = 0; i < matrix.m.size(); ++i) {
        matrix.m[i] = static_cast<float>(rows[i % 4][i / 4]);
    }
    return matrix;
}

Mat4 product(const Mat4& left, const Mat4& right) {
    std::array<std::array<double, 4>, 4> rows{};
    for (std::size_t row = 0; row < 4; ++row) {
        for (std::size_t column = 0; column < 4; ++column) {
            for (std::size_t k = 0; k < 4; ++k) {
                rows[row][column] += double{left.m[4 * k + row]} * right.m[4 * column + k];
            }
        }
    }
    return from_rows(rows);
}

Mat4 scale_then_move(double scale, DVec3 by = {}) {
    return from_rows({{{scale, 0, 0, by.x}, {0, scale, 0, by.y}, {0, 0, scale, by.z}, {0, 0, 0, 1}}});
}

Mat4 perspective(double fov_degrees, double aspect, double far_plane) {
    const double focal = 1 / std::tan(fov_degrees * radians_per_degree / 2);
    const double depth = near_plane - far_plane;
    return from_rows({{{focal / aspect, 0, 0, 0},
                       {0, focal, 0, 0},
                       {0, 0, (near_plane + far_plane) / depth, 2 * near_plane * far_plane / depth},
                       {0, 0, -1, 0}}});
}

/// x runs from 0 at the left to `width`.
Mat4 orthographic(double width, double bottom, double top, double nearest, double farthest) {
    const double depth = nearest - farthest;
    return from_rows({{{2 / width, 0, 0, -1},
                       {0, 2 / (top - bottom), 0, (top + bottom) / (bottom - top)},
                       {0, 0, 2 / depth, (nearest + farthest) / depth},
                       {0, 0, 0, 1}}});
}

/// Exactly 0 at every half turn.
double sine_of_degrees(double degrees) {
    return std::fmod(degrees, 180) == 0 ? 0 : std::sin(degrees * radians_per_degree);
}

double phase(std::int64_t count, std::int64_t period) {
    return static_cast<double>(count % period) / static_cast<double>(period);
}

Mat4 glint_matrix(const EnvironmentFrame& frame, double scale) {
    const auto clock =
        static_cast<std::int64_t>(static_cast<double>(frame.wall_clock_ms) * frame.glint_speed * 8);
    const double cosine = scale * std::cos(10 * radians_per_degree);
    const double sine = scale * std::sin(10 * radians_per_degree);
    return from_rows({{{cosine, -sine, 0, -phase(clock, 110000)},
                       {sine, cosine, 0, phase(clock, 30000)},
                       {0, 0, scale, 0},
                       {0, 0, 0, 1}}});
}

Vec4 unit_rgba(Color8 color) {
    return {unit_channel(color.r), unit_channel(color.g), unit_channel(color.b), unit_channel(color.a)};
}

Vec4 all_channels(float value) {
    return {value, value, value, value};
}

} // namespace

Mat4 view_rotation(float yaw_degrees, float pitch_degrees) {
    const double sin_yaw = sine_of_degrees(yaw_degrees);
    const double cos_yaw = sine_of_degrees(yaw_degrees + 90.0);
    const double sin_pitch = sine_of_degrees(pitch_degrees);
    const double cos_pitch = sine_of_degrees(pitch_degrees + 90.0);
    return from_rows({{{-cos_yaw, 0, -sin_yaw, 0},
                       {-sin_yaw * sin_pitch, cos_pitch, cos_yaw * sin_pitch, 0},
                       {sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch, 0},
                       {0, 0, 0, 1}}});
}

Projection world_projection(const EnvironmentState& state, const Place& place, float fov_scale) {
    const double far_plane =
        blocks_per_chunk * std::max(4 * place.render_distance_chunks, place.cloud_range_chunks);
    const double aspect = static_cast<double>(state.framebuffer_size.x) / state.framebuffer_size.y;
    return {product(perspective(state.fov_degrees * fov_scale, aspect, far_plane), state.view_effects)};
}

} // namespace tarn::environment

namespace tarn {

using namespace environment;

DynamicTransforms transforms_for(const EnvironmentFrame& frame, DrawKind kind) {
    constexpr double decal_step = 1.0 / 4096;
    const Mat4& view = frame.transforms.ModelViewMat;
    DynamicTransforms draw = frame.transforms;
    switch (kind) {
    case DrawKind::ordinary:
        break;
    case DrawKind::sky_disc:
        return {view, unit_rgba(frame.attributes.sky_color)};
    case DrawKind::lower_sky_disc:
        return {view, {0, 0, 0, 1}};
    case DrawKind::sunrise_glow:
        return {view, unit_rgba(frame.attributes.sunrise_sunset_color)};
    case DrawKind::sun_and_moon:
        return {view, {1, 1, 1, 1 - frame.rain_level}};
    case DrawKind::stars:
        return {view, all_channels(frame.attributes.star_brightness)};
    case DrawKind::end_flash:
        return {view, all_channels(frame.end_flash_intensity)};
    case DrawKind::world_border: {
        const double scroll = phase(frame.wall_clock_ms, 3000);
        draw.TextureMat = scale_then_move(1, {scroll, scroll, 0});
        break;
    }
    case DrawKind::item_glint:
        draw.TextureMat = glint_matrix(frame, 8);
        break;
    case DrawKind::entity_glint:
        draw.TextureMat = glint_matrix(frame, 0.5);
        break;
    case DrawKind::armor_glint:
        draw.TextureMat = glint_matrix(frame, 0.16);
        break;
    case DrawKind::decal_in_front:
        draw.ModelViewMat = product(view, scale_then_move(1 - decal_step));
        break;
    case DrawKind::decal_behind:
        draw.ModelViewMat = product(view, scale_then_move(1 + decal_step));
        break;
    case DrawKind::gui:
        return {scale_then_move(1, {0, 0, -11000})};
    }
    return draw;
}

Projection hand_projection(const EnvironmentFrame& frame) {
    const Vec2 screen = frame.globals.ScreenSize;
    return {perspective(70 * frame.medium_fov_scale, double{screen.x} / screen.y, 100)};
}

Projection gui_projection(Vec2 size) {
    return {orthographic(size.x, size.y, 0, 1000, 11000)};
}

Projection post_projection(Vec2 size) {
    return {orthographic(size.x, 0, size.y, 0.1, 1000)};
}

ChunkSection chunk_section(const EnvironmentFrame& frame, const SectionDesc& section) {
    const auto to_centre = [](double corner, double camera_block, double camera_offset) {
        return corner + blocks_per_chunk / 2.0 - camera_block + camera_offset;
    };
    const Globals& globals = frame.globals;
    const double x = to_centre(section.position.x, globals.CameraBlockPos.x, globals.CameraOffset.x);
    const double y = to_centre(section.position.y, globals.CameraBlockPos.y, globals.CameraOffset.y);
    const double z = to_centre(section.position.z, globals.CameraBlockPos.z, globals.CameraOffset.z);
    const bool fades = section.fade_s > 0 && x * x + y * y + z * z >= 768;
    return {frame.transforms.ModelViewMat, fades ? saturate(section.age_s / section.fade_s) : 1,
            section.atlas_size, section.position};
}

} // namespace tarn
