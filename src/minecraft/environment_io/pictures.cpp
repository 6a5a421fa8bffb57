// The light map, and the chart of fog over a day.
#include <tarn/environment_io.hpp>

#include "core/try.hpp"
#include "minecraft/environment/arithmetic.hpp"

namespace tarn {
namespace {

using namespace environment;
using Picture = RgbImage<std::uint8_t>;
using Layout = FogChartLayout;

constexpr int columns = ticks_per_day / Layout::ticks_per_column;
constexpr auto band_names = std::to_array<std::string_view>({"SKY", "FOG AHEAD", "FOG EAST", "FOG WEST"});
constexpr int plot_top = Layout::top + static_cast<int>(band_names.size()) * Layout::band_height + 12;
constexpr int plot_height = 256;
constexpr int plot_bottom = plot_top + plot_height;
constexpr Color8 paper = Color8::rgb(0xffffff);
constexpr Color8 ink = Color8::rgb(0x303030);
constexpr Color8 grid = Color8::rgb(0xdcdcdc);

Picture blank(int width, int height) {
    return {width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
}

void fill(Picture& picture, IVec2 corner, IVec2 size, Color8 color) {
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + size.y, picture.height); ++y) {
        for (int x = std::max(corner.x, 0); x < std::min(corner.x + size.x, picture.width); ++x) {
            std::ranges::copy(std::array{color.r, color.g, color.b},
                              picture.channels.begin() + 3 * (y * picture.width + x));
        }
    }
}

/// 3 x 5 dots: an octal digit a row, from the top. Only what the chart's labels need.
unsigned glyph(char character) {
    constexpr std::string_view characters = "01234568.ADEFGHIKMOSTWY";
    constexpr auto shapes = std::to_array<unsigned>(
        {075557, 026227, 071747, 071717, 055711, 074717, 074757, 075757, 000002, 025755, 065556, 074647,
         074644, 034553, 055755, 072227, 055655, 057755, 025552, 034216, 072222, 055775, 055222});
    static_assert(characters.size() == shapes.size());
    const std::size_t index = characters.find(character);
    return index == std::string_view::npos ? 0 : shapes[index];
}

constexpr int dot = 2;
constexpr int letter_advance = 4 * dot;

int width_of(std::string_view text) {
    return static_cast<int>(text.size()) * letter_advance - dot;
}

void label(Picture& picture, IVec2 left_middle, std::string_view text) {
    for (const char character : text) {
        for (int bit = 0; bit < 15; ++bit) {
            if ((glyph(character) >> (14 - bit) & 1U) != 0) {
                fill(picture, {left_middle.x + bit % 3 * dot, left_middle.y - 5 * dot / 2 + bit / 3 * dot},
                     {dot, dot}, ink);
            }
        }
        left_middle.x += letter_advance;
    }
}

void label_row(Picture& picture, int y, std::string_view text) {
    label(picture, {Layout::left - 10 - width_of(text), y}, text);
}

int plot_row(float value) {
    return plot_bottom - static_cast<int>(std::lround(value * plot_height));
}

Picture empty_chart() {
    Picture picture = blank(Layout::left + columns + 30, plot_bottom + 32);
    fill(picture, {}, {picture.width, picture.height}, paper);
    int band_middle = Layout::top + Layout::band_height / 2;
    for (const std::string_view name : band_names) {
        label_row(picture, band_middle, name);
        band_middle += Layout::band_height;
    }
    for (const auto& [value, text] : {std::pair{0.0F, "0"}, {0.5F, "0.5"}, {1.0F, "1"}}) {
        fill(picture, {Layout::left, plot_row(value)}, {columns, 1}, grid);
        label_row(picture, plot_row(value), text);
    }
    for (int tick = 0; tick <= ticks_per_day; tick += 2000) {
        const int x = Layout::left + tick / Layout::ticks_per_column;
        const std::string text = std::to_string(tick);
        fill(picture, {x, plot_top}, {1, plot_height + 6}, grid);
        label(picture, {x - width_of(text) / 2, plot_bottom + 17}, text);
    }
    label_row(picture, plot_bottom + 17, "DAY TIME");
    return picture;
}

Vec3 fog_color(const EnvironmentFrame& frame) {
    return {frame.fog.FogColor.x, frame.fog.FogColor.y, frame.fog.FogColor.z};
}

Result<Vec3> fog_facing(EnvironmentState state, const EnvironmentPresets& presets, float yaw_degrees) {
    state.yaw_degrees = yaw_degrees;
    state.pitch_degrees = 0;
    TARN_ASSIGN(const EnvironmentFrame frame, compute_frame(state, presets));
    return fog_color(frame);
}

void plot_step(Picture& picture, int x, float from, float to, Color8 color) {
    const int top = plot_row(std::max(from, to));
    fill(picture, {x, top - 1}, {1, plot_row(std::min(from, to)) - top + 2}, color);
}

} // namespace

RgbImage<std::uint8_t> lightmap_image(const LightmapInfo& info) {
    Picture picture = blank(16, 16);
    for (int sky = 0; sky < picture.height; ++sky) {
        for (int block = 0; block < picture.width; ++block) {
            fill(picture, {block, sky}, {1, 1}, nearest_color8(lightmap_texel(info, block, sky).color));
        }
    }
    return picture;
}

Result<RgbImage<std::uint8_t>> fog_chart(const Environment& environment) {
    Picture picture = empty_chart();
    EnvironmentState state = environment.state;
    Vec3 last;
    for (int column = 0; column < columns; ++column) {
        state.day_time = column * Layout::ticks_per_column;
        TARN_ASSIGN(const EnvironmentFrame frame, compute_frame(state, environment.presets));
        TARN_ASSIGN(const Vec3 east, fog_facing(state, environment.presets, -90));
        TARN_ASSIGN(const Vec3 west, fog_facing(state, environment.presets, 90));
        const Vec3 ahead = fog_color(frame);
        const int x = Layout::left + column;
        int y = Layout::top;
        for (const Vec3 color : {unit_color(frame.attributes.sky_color), ahead, east, west}) {
            fill(picture, {x, y}, {1, Layout::band_height - 2}, nearest_color8(color));
            y += Layout::band_height;
        }
        last = column == 0 ? ahead : last;
        plot_step(picture, x, last.x, ahead.x, Color8::rgb(0xd62728));
        plot_step(picture, x, last.y, ahead.y, Color8::rgb(0x2ca02c));
        plot_step(picture, x, last.z, ahead.z, Color8::rgb(0x1f5fd6));
        last = ahead;
    }
    return picture;
}

} // namespace tarn
