// The GLSL library on a device, against forms on the CPU that are written from the formulas.
#include "core/math.hpp"
#include "core/noise.hpp"
#include "minecraft/environment/shader_bench.hpp"
#include "minecraft/environment/shaders/probe.glsl"
#include "support/support.hpp"

#include <tarn/environment_layouts.hpp>

#include <spirv/chunk.frag.h>
#include <spirv/lightmap.frag.h>
#include <spirv/line.vert.h>
#include <spirv/probe.frag.h>
#include <spirv/screen.vert.h>

#include <cstddef>
#include <cstring>

namespace tarn::test {
namespace {

using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

/// Vulkan lets a sampler keep as few as 8 bits of its weights.
constexpr double filter_tolerance = 1.0 / 128;

/// The largest difference between channels; infinite for NaN.
double gap(dvec4 a, dvec4 b) {
    const dvec4 d = glm::abs(a - b);
    return glm::any(glm::isnan(d)) ? HUGE_VAL : std::max({d.x, d.y, d.z, d.w});
}

template <class Expected>
double worst_gap(const Pixels& pixels, Expected expected_at) {
    double worst = 0;
    for (int y = 0; y < pixels.height; ++y) {
        for (int x = 0; x < pixels.width; ++x) {
            worst = std::max(worst, gap(pixels.at(x, y), expected_at(x, y)));
        }
    }
    return worst;
}

Pixels noise(int width, int height) {
    Pixels pixels{width, height};
    for (int i = 0; i < width * height; ++i) {
        pixels.values.emplace_back(hash_unit(width, i, 0), hash_unit(width, i, 1), hash_unit(width, i, 2),
                                   hash_unit(width, i, 3));
    }
    return pixels;
}

dvec4 texel(const Pixels& image, int x, int y, bool repeat) {
    const auto inside = [&](int i, int size) {
        return repeat ? (i % size + size) % size : std::clamp(i, 0, size - 1);
    };
    return image.at(inside(x, image.width), inside(y, image.height));
}

dvec4 bilinear(const Pixels& image, dvec2 uv, bool repeat) {
    const dvec2 place = uv * dvec2(image.width, image.height) - 0.5;
    const glm::ivec2 first = glm::floor(place);
    const dvec2 share = glm::fract(place);
    const auto row = [&](int y) {
        return glm::mix(texel(image, first.x, y, repeat), texel(image, first.x + 1, y, repeat), share.x);
    };
    return glm::mix(row(first.y), row(first.y + 1), share.y);
}

using Offsets = std::vector<std::pair<std::string, std::size_t>>;

/// Reads OpName, OpMemberName and the Offset decorations of OpMemberDecorate.
Offsets reflect(gpu::Spirv words, std::string_view block) {
    constexpr std::uint32_t op_name = 5, op_member_name = 6, op_member_decorate = 72, decoration_offset = 35;
    const auto text = [&](std::size_t at) { return std::string(reinterpret_cast<const char*>(&words[at])); };
    std::uint32_t type = 0;
    Offsets members;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> 16U) {
        const std::uint32_t op = words[at] & 0xffffU;
        if (op == op_name && text(at + 2) == block) {
            type = words[at + 1];
        } else if (op == op_member_name && words[at + 1] == type) {
            members.emplace_back(text(at + 3), SIZE_MAX);
        } else if (op == op_member_decorate && words[at + 1] == type && words[at + 3] == decoration_offset) {
            members.at(words[at + 2]).second = words[at + 4];
        }
    }
    return members;
}

void expect_layout(gpu::Spirv shader, const PackedBlock& packed, const Offsets& in_cpp,
                   std::size_t game_bytes, const Offsets& in_game) {
    SCOPED_TRACE(packed.name);
    Offsets in_bytes;
    for (const BlockMember& member : packed.members) {
        in_bytes.emplace_back(member.name, member.offset);
    }
    EXPECT_EQ(reflect(shader, packed.name), in_game);
    EXPECT_EQ(in_cpp, in_game);
    EXPECT_EQ(in_bytes, in_game);
    EXPECT_EQ(packed.bytes.size(), game_bytes);
}

#define OFFSET_ROW(type, name, initial) {#name, offsetof(Block, name)},
#define CPP_OFFSETS(Struct, MEMBERS)                                                                         \
    [] {                                                                                                     \
        using Block = Struct;                                                                                \
        return Offsets{MEMBERS(OFFSET_ROW)};                                                                 \
    }()

TEST(BlockOffsets, AreTheGamesInSpirvInCppAndInPackedBytes) {
    using enum UniformBlock;
    expect_layout(probe_frag, pack_block({}, globals), CPP_OFFSETS(Globals, TARN_GLOBALS_MEMBERS), 56,
                  {{"CameraBlockPos", 0},
                   {"CameraOffset", 16},
                   {"ScreenSize", 32},
                   {"GlintAlpha", 40},
                   {"GameTime", 44},
                   {"MenuBlurRadius", 48},
                   {"UseRgss", 52}});
    expect_layout(probe_frag, pack_block({}, fog), CPP_OFFSETS(Fog, TARN_FOG_MEMBERS), 40,
                  {{"FogColor", 0},
                   {"FogEnvironmentalStart", 16},
                   {"FogEnvironmentalEnd", 20},
                   {"FogRenderDistanceStart", 24},
                   {"FogRenderDistanceEnd", 28},
                   {"FogSkyEnd", 32},
                   {"FogCloudsEnd", 36}});
    expect_layout(probe_frag, pack_block({}, dynamic_transforms),
                  CPP_OFFSETS(DynamicTransforms, TARN_TRANSFORMS_MEMBERS), 160,
                  {{"ModelViewMat", 0}, {"ColorModulator", 64}, {"ModelOffset", 80}, {"TextureMat", 96}});
    expect_layout(probe_frag, pack_block({}, projection), CPP_OFFSETS(Projection, TARN_PROJECTION_MEMBERS),
                  64, {{"ProjMat", 0}});
    expect_layout(probe_frag, pack_block({}, lightmap_info), CPP_OFFSETS(LightmapInfo, TARN_LIGHTMAP_MEMBERS),
                  64,
                  {{"AmbientLightFactor", 0},
                   {"SkyFactor", 4},
                   {"BlockFactor", 8},
                   {"NightVisionFactor", 12},
                   {"DarknessScale", 16},
                   {"DarkenWorldFactor", 20},
                   {"BrightnessFactor", 24},
                   {"SkyLightColor", 32},
                   {"AmbientColor", 48}});
    expect_layout(probe_frag, pack_block({}, lighting), CPP_OFFSETS(Lighting, TARN_LIGHTING_MEMBERS), 32,
                  {{"Light0_Direction", 0}, {"Light1_Direction", 16}});
    expect_layout(chunk_frag, pack_block(ChunkSection{}),
                  CPP_OFFSETS(ChunkSection, TARN_CHUNK_SECTION_MEMBERS), 96,
                  {{"ModelViewMat", 0}, {"ChunkVisibility", 64}, {"TextureSize", 72}, {"ChunkPosition", 80}});
}

class EnvironmentGlsl : public testing::Test {
protected:
    ShaderBench bench;
    ShaderRun run{.vertex = screen_vert, .fragment = probe_frag};

    Pixels draw(int width, int height, Probe probe = {}) {
        run.width = width;
        run.height = height;
        run.probe = probe;
        return bench.draw(run);
    }
};

Mat4 counting_from(float first) {
    Mat4 matrix;
    for (float& element : matrix.m) {
        element = first++;
    }
    return matrix;
}

/// The shaders write 0 where a member leaves a channel spare.
void expect_count_to(const Pixels& pixels, int last) {
    float next = 1;
    for (const glm::vec4 pixel : pixels.values) {
        for (int channel = 0; channel < 4 && pixel[channel] != 0; ++channel) {
            ASSERT_EQ(pixel[channel], next++);
        }
    }
    EXPECT_EQ(next, last + 1);
}

TEST_F(EnvironmentGlsl, ReadsBackEveryMember) {
    run.frame = {.globals = {{1, 2, 3}, {4, 5, 6}, {7, 8}, 9, 10, 11, 12},
                 .fog = {{13, 14, 15, 16}, 17, 18, 19, 20, 21, 22},
                 .transforms = {counting_from(23), {39, 40, 41, 42}, {43, 44, 45}, counting_from(46)},
                 .projection = {counting_from(62)},
                 .lightmap = {78, 79, 80, 81, 82, 83, 84, {85, 86, 87}, {88, 89, 90}},
                 .lighting = {{91, 92, 93}, {94, 95, 96}}};
    expect_count_to(draw(32, 1, {.mode = probe_members}), 96);

    run.fragment = chunk_frag;
    run.section = {counting_from(1), 17, {18, 19}, {20, 21, 22}};
    expect_count_to(draw(8, 1, {.mode = probe_members}), 22);
}

TEST_F(EnvironmentGlsl, CameraFarOutMovesByMillimetres) {
    run.fragment = chunk_frag;
    run.section.ChunkPosition = {29'999'008, 64, -29'999'008};
    const dvec3 local{1.25, 7.5, 3.75};
    for (int step = -20; step <= 20; ++step) { // across a block's edge on every axis
        const dvec3 camera = dvec3(29'999'000, 70, -29'999'000) + 0.001 * step;
        run.frame = must(compute_frame({.camera_position = to_api(camera)}));
        const dvec3 expected = dvec3(29'999'008, 64, -29'999'008) + local - camera;
        const Pixels seen = draw(1, 1, {.a = dvec4(local, 0), .mode = probe_camera_relative});
        EXPECT_LT(gap(seen.at(0), dvec4(expected, 0)), 1e-6) << step; // a float's spacing at 9 m
    }
}

TEST_F(EnvironmentGlsl, FogsLandSkyAndClouds) {
    run.frame.fog = {{0.2F, 0.4F, 0.9F, 0.8F}, 20, 400, 90, 110, 70, 120};
    const dvec4 color{1, 0.5, 0.25, 0.6};
    const auto fogged = [&](double share) {
        return dvec4(glm::mix(dvec3(color), dvec3(0.2, 0.4, 0.9), 0.8 * share), color.a);
    };
    const auto ramp = [](double d, double start, double end) {
        return std::clamp((d - start) / (end - start), 0.0, 1.0);
    };
    for (const dvec3 step : {dvec3(1.5, 0.5, -2), dvec3(0.5, -2.5, 1), dvec3(-1.5, 2, 1.5)}) {
        const auto expected = [&](int column, int row) {
            const double sphere = row * glm::length(step);
            const double cylinder = row * std::max(std::hypot(step.x, step.z), std::abs(step.y));
            const double value = std::max(ramp(sphere, 20, 400), ramp(cylinder, 90, 110));
            return std::array{dvec4(0.8 * value), fogged(value), fogged(ramp(sphere, 0, 70)),
                              dvec4(dvec3(color), color.a * (1 - ramp(sphere, 0, 120)))}[column];
        };
        EXPECT_LT(worst_gap(draw(4, 64, {dvec4(step, 0), color, probe_fog}), expected), 1e-5);
    }
    run.frame.fog = {};
    EXPECT_LT(gap(draw(4, 2, {{1e6, 0, 0, 0}, color, probe_fog}).at(1, 1), color), 1e-6);
}

TEST_F(EnvironmentGlsl, LightMapMatchesTheCpuAndHasNoNanInDarkness) {
    run.fragment = lightmap_frag;
    int undefined_texels = 0;
    for (const EnvironmentState& state : std::vector<EnvironmentState>{
             {},
             {.day_time = 18000, .night_vision_ticks = 148, .gamma = 1},
             {.boss_darkening = 1, .block_flicker = 0.1F, .gamma = 0},
             {.player_age_ticks = 1, .darkness_active = true, .darkness_blend = 1},
             {.player_age_ticks = 1, .darkness_active = true, .darkness_blend = 0.5F, .gamma = 1},
             {.dimension = "the_nether", .boss_darkening = 1, .player_age_ticks = 1, .darkness_blend = 1},
             {.dimension = "the_end", .end_flash_intensity = 0.6F}}) {
        run.frame = must(compute_frame(state));
        const auto expected = [&](int block, int sky) {
            const LightmapTexel cpu = lightmap_texel(run.frame.lightmap, block, sky);
            undefined_texels += cpu.undefined_in_game ? 1 : 0;
            return dvec4(to_glm(cpu.color), 1);
        };
        EXPECT_LT(worst_gap(draw(16, 16), expected), 1e-5); // far inside 1/255
    }
    EXPECT_GT(undefined_texels, 0);
}

TEST_F(EnvironmentGlsl, LightLevelsLandOnTexelCentres) {
    EXPECT_LT(gap(draw(1, 1, {.a = {16 * 4, 16 * 9, 0, 0}, .mode = probe_lightmap_uv}).at(0),
                  {4.5 / 16, 9.5 / 16, 0, 0}),
              1e-7);
    EXPECT_LT(
        gap(draw(1, 1, {.a = {-9, 255, 0, 0}, .mode = probe_lightmap_uv}).at(0), {0.5 / 16, 15.5 / 16, 0, 0}),
        1e-7);
}

/// Twice the largest distance of a drawn pixel from the line, and of the smallest of an undrawn one, within
/// 40 pixels along it of `centre`. The true width lies between the two.
std::pair<double, double> measure_width(const Pixels& pixels, dvec2 centre, dvec2 along) {
    double widest_drawn = 0;
    double narrowest_undrawn = HUGE_VAL;
    for (int y = 0; y < pixels.height; ++y) {
        for (int x = 0; x < pixels.width; ++x) {
            const dvec2 offset = dvec2(x, y) + 0.5 - centre;
            const double across = 2 * std::abs(offset.x * along.y - offset.y * along.x);
            if (std::abs(glm::dot(offset, along)) < 40) {
                widest_drawn = std::max(widest_drawn, pixels.at(x, y).a > 0 ? across : 0);
                narrowest_undrawn = std::min(narrowest_undrawn, pixels.at(x, y).a > 0 ? HUGE_VAL : across);
            }
        }
    }
    return {widest_drawn, narrowest_undrawn};
}

TEST_F(EnvironmentGlsl, LinesKeepTheirWidthAtAnyAspectRatio) {
    run.vertex = line_vert;
    run.vertices = 6;
    const dvec3 middle{0, 0, 10}; // straight ahead
    for (const IVec2 size : {IVec2{128, 128}, IVec2{640, 100}, IVec2{100, 400}}) {
        run.frame = must(compute_frame({.framebuffer_size = size}));
        // The last one starts behind the camera.
        for (const dvec3 half : {dvec3(19, 1, 3), dvec3(1, 20, -4), dvec3(-13, 17, 5), dvec3(31, 19, 14)}) {
            for (const double width : {1.0, 2.5, 9.0}) {
                const Pixels pixels =
                    draw(size.x, size.y, {dvec4(middle - half, width), dvec4(middle + half, 0), probe_white});
                // Facing south, east is to the left. Pixels are square.
                const auto [drawn, undrawn] = measure_width(pixels, dvec2(size.x, size.y) / 2.0,
                                                            glm::normalize(dvec2(-half.x, half.y)));
                EXPECT_NEAR(drawn, width, 0.25) << size.x << 'x' << size.y << ' ' << half.x;
                EXPECT_NEAR(undrawn, width, 0.25) << size.x << 'x' << size.y << ' ' << half.x;
            }
        }
    }
}

TEST_F(EnvironmentGlsl, GlintScrollsFadesAndAddsItsSquare) {
    run.frame = must(compute_frame({.wall_clock_ms = 12345, .color_modulator = {1, 0.5F, 1, 0.5F}}));
    run.frame.transforms = transforms_for(run.frame, DrawKind::item_glint);
    const double turn = glm::radians(10.0);
    const dvec2 uv = 8.0 * dvec2(0.3 * std::cos(turn) - 0.7 * std::sin(turn),
                                 0.3 * std::sin(turn) + 0.7 * std::cos(turn)) +
                     dvec2(-49380.0 / 110000, 19380.0 / 30000);
    const dvec3 source = dvec3(0.8, 0.3, 0.4) * 0.75 * (1 - 256.0 / 1024);
    const Pixels pixels = draw(3, 1, {{0.3, 0.7, 256, 100}, {0.8, 0.6, 0.4, 0.9}, probe_glint});
    EXPECT_LT(gap(pixels.at(0), dvec4(uv, 0, 0)), 1e-5);
    EXPECT_LT(gap(pixels.at(1), dvec4(source, 0.45)), 1e-6);
    EXPECT_LT(gap(pixels.at(2), dvec4(source * source, 0)), 1e-6);
    EXPECT_EQ(gap(draw(3, 1, {{}, {1, 1, 1, 0.19}, probe_glint}).at(1), dvec4(0)), 0);
}

TEST_F(EnvironmentGlsl, PortalSumsItsLayers) {
    const std::vector<dvec3> tints{
        {0.022087, 0.098399, 0.110818}, {0.011892, 0.095924, 0.089485}, {0.027636, 0.101689, 0.100326},
        {0.046564, 0.109883, 0.114838}, {0.064901, 0.117696, 0.097189}, {0.063761, 0.086895, 0.123646},
        {0.084817, 0.111994, 0.16638},  {0.097489, 0.15412, 0.091064},  {0.106152, 0.131144, 0.195191},
        {0.097721, 0.110188, 0.187229}, {0.133516, 0.138278, 0.148582}, {0.070006, 0.243332, 0.235792},
        {0.196766, 0.142899, 0.214696}, {0.047281, 0.315338, 0.32197},  {0.204675, 0.39001, 0.302066},
        {0.080955, 0.314821, 0.661491},
    };
    run.frame = must(compute_frame({.game_time = 7000, .framebuffer_size = {24, 16}}));
    run.texture = {noise(8, 8)};
    for (const int layers : {15, 16}) {
        const auto expected = [&](int x, int y) {
            const dvec2 screen{(x + 0.5) / 24, (y + 0.5) / 16};
            dvec3 color = dvec3(bilinear(run.texture[0], screen, false)) * tints[0];
            for (int index = 0; index < layers; ++index) {
                const double n = index + 1;
                const double angle =
                    std::atan2(screen.y, screen.x) + glm::radians(2 * (4321 * n * n + 9 * n));
                const dvec2 turned = glm::length(screen) * dvec2(std::cos(angle), std::sin(angle));
                const dvec2 uv = ((9 - n / 2) * turned + dvec2(17 / n, (3 + n) * 7000 / 24000)) / 2.0 + 0.25;
                color += dvec3(bilinear(run.texture[0], uv, true)) * tints[index];
            }
            return dvec4(color, 0);
        };
        EXPECT_LT(worst_gap(draw(24, 16, {.a = {layers, 3, 0, 0}, .mode = probe_portal}), expected),
                  filter_tolerance);
    }
}

TEST_F(EnvironmentGlsl, BlurIsTheMeanOfItsTexels) {
    run.texture = {noise(32, 16)};
    struct Case {
        float pass_radius;
        int option, radius;
    };
    for (const Case blur :
         {Case{0, 0, 0}, {0.49F, 5, 5}, {0.5F, 5, 1}, {2.4F, 5, 2}, {6.5F, 0, 7}, {15, 0, 15}}) {
        run.frame = must(compute_frame({.framebuffer_size = {32, 16}, .menu_blur_radius = blur.option}));
        for (const glm::ivec2 axis : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
            const auto mean = [&](int x, int y) {
                dvec4 sum{0};
                for (int i = -blur.radius; i <= blur.radius; ++i) {
                    sum += texel(run.texture[0], x + i * axis.x, y + i * axis.y, false);
                }
                return sum / (2.0 * blur.radius + 1);
            };
            const Pixels pixels = draw(32, 16, {.a = {axis, blur.pass_radius, 0}, .mode = probe_blur});
            EXPECT_LT(worst_gap(pixels, mean), 1e-5) << blur.radius; // weights of one half are exact
        }
    }
}

/// Level 0 stands for the sharp sample's level, so minify only a texture that has no other.
dvec4 terrain_sample(const std::vector<Pixels>& levels, dvec2 uv, dvec2 du, dvec2 dv, bool rgss) {
    const dvec2 z = 1.0 / dvec2(levels[0].width, levels[0].height);
    const dvec2 footprint{std::hypot(du.x, dv.x), std::hypot(du.y, dv.y)};
    const dvec2 k = glm::round(uv / z);
    const dvec4 sharp =
        bilinear(levels[0], (k - 0.5 + glm::clamp((uv / z - k) * z / footprint + 0.5, 0.0, 1.0)) * z, true);
    if (!rgss) {
        return sharp;
    }
    const double least = std::min(z.x, z.y);
    const double lambda = std::max(0.0, std::log2(std::sqrt(glm::length(du) * glm::length(dv)) / least));
    const auto four_taps = [&](std::size_t level) {
        dvec4 sum{0};
        for (const dvec2 eighths : {dvec2(1, 3), dvec2(-1, -3), dvec2(3, -1), dvec2(-3, 1)}) {
            sum += bilinear(levels[std::min(level, levels.size() - 1)], uv + eighths / 8.0 * z, true);
        }
        return sum / 4.0;
    };
    const auto lower = static_cast<std::size_t>(lambda);
    return glm::mix(sharp, glm::mix(four_taps(lower), four_taps(lower + 1), glm::fract(lambda)),
                    glm::smoothstep(least, 2 * least, std::max(footprint.x, footprint.y)));
}

TEST_F(EnvironmentGlsl, SamplesSharplyAndOnARotatedGrid) {
    struct Case {
        double texels_per_pixel;
        bool rgss, mipmapped;
    };
    for (const Case view : {Case{0.2, false, true},
                            {1.5, false, false},
                            {0.3, true, true},
                            {1.5, true, false},
                            {2.9, true, true},
                            {5.3, true, true}}) {
        run.frame = must(compute_frame({.rgss = view.rgss}));
        run.texture = {noise(32, 16), noise(16, 8), noise(8, 4), noise(4, 2)};
        run.texture.resize(view.mipmapped ? 4 : 1);
        const dvec2 du = view.texels_per_pixel / 32 * dvec2(0.9, 0.3);
        const dvec2 dv = view.texels_per_pixel / 32 * dvec2(-0.4, 0.7);
        const auto expected = [&](int x, int y) {
            return terrain_sample(run.texture, 0.137 + (x + 0.5) * du + (y + 0.5) * dv, du, dv, view.rgss);
        };
        const Pixels pixels = draw(24, 24, {dvec4(du, dv), dvec4(0.137), probe_sampling});
        EXPECT_LT(worst_gap(pixels, expected), filter_tolerance) << view.texels_per_pixel << ' ' << view.rgss;
    }
    // A constant coordinate on a texel's edge would be 0 / 0.
    const Pixels constant = draw(2, 2, {{}, dvec4(0.5), probe_sampling});
    EXPECT_LT(gap(constant.at(0), bilinear(run.texture[0], dvec2(0.5), true)), filter_tolerance);
}

} // namespace
} // namespace tarn::test
