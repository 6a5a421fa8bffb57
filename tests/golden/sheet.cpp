#include "golden/sheet.hpp"

#include <glm/glm.hpp>
#include <stb_easy_font.h>

#include <algorithm>

namespace tarn::test {
namespace {

void put(Srgb& image, glm::ivec2 place, glm::vec3 color) {
    for (int channel = 0; channel < 3; ++channel) {
        image.channels[3 * (place.y * image.width + place.x) + channel] =
            static_cast<std::uint8_t>(color[channel]);
    }
}

void paste(Srgb& sheet, glm::ivec2 corner, const Srgb& image) {
    const std::ptrdiff_t row_size = std::ptrdiff_t{3} * image.width;
    for (std::ptrdiff_t row = 0; row < image.height; ++row) {
        std::copy_n(image.channels.begin() + row * row_size, row_size,
                    sheet.channels.begin() + 3 * ((corner.y + row) * sheet.width + corner.x));
    }
}

void write(Srgb& sheet, glm::ivec2 corner, std::string text) {
    constexpr std::size_t most_strokes = 16; // of a letter
    using Stroke = std::array<glm::vec4, 4>; // the corners of a rectangle, clockwise
    std::vector<Stroke> strokes(most_strokes * text.size());
    strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                       static_cast<int>(strokes.size() * sizeof(Stroke))));
    for (const Stroke& stroke : strokes) {
        const glm::ivec2 low = corner + glm::ivec2(stroke[0]);
        const glm::ivec2 high = glm::min(corner + glm::ivec2(stroke[2]), {sheet.width, sheet.height});
        for (int row = low.y; row < high.y; ++row) {
            for (int column = low.x; column < high.x; ++column) {
                put(sheet, {column, row}, glm::vec3(255));
            }
        }
    }
}

Srgb heat_of(const Change& change) {
    constexpr float units_a_channel = 5;
    Srgb heat = change.after;
    for (int pixel = 0; const float distance : difference_of(change.before, change.after).by_pixel) {
        put(heat, {pixel % heat.width, pixel / heat.width},
            255.0F * glm::clamp(distance / units_a_channel - glm::vec3(0, 1, 2), 0.0F, 1.0F));
        ++pixel;
    }
    return heat;
}

} // namespace

Srgb sheet_of(std::span<const Change> changes) {
    constexpr int label_height = 14;
    constexpr int gap = 4;
    constexpr std::uint8_t paper = 48;
    const int count = static_cast<int>(changes.size());
    const int columns = std::min(count, 3);
    const int step = changes[0].after.width + gap;
    const glm::ivec2 cell(3 * step + 2 * gap, changes[0].after.height + label_height + gap);
    Srgb sheet{columns * cell.x, (count + columns - 1) / columns * cell.y};
    sheet.channels.assign(std::size_t{3} * sheet.width * sheet.height, paper);
    for (int at = 0; const Change& change : changes) {
        const glm::ivec2 corner = cell * glm::ivec2(at % columns, at / columns) + gap;
        write(sheet, corner, change.label);
        for (int place = 0; const Srgb& image : {change.before, change.after, heat_of(change)}) {
            paste(sheet, corner + glm::ivec2(step * place++, label_height - gap), image);
        }
        ++at;
    }
    return sheet;
}

} // namespace tarn::test
