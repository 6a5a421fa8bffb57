#include "editor/fonts.hpp"

#include "editor/edits.hpp"
#include "io/files.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr double font_size = 15; // in units of the interface

constexpr std::array text_fonts{
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "C:/Windows/Fonts/segoeui.ttf",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"};
constexpr std::array east_asian_fonts{"/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
                                      "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                                      "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
                                      "C:/Windows/Fonts/msyh.ttc"};

} // namespace

bool Fonts::update(const Document& document, double scale) {
    if (std::exchange(version_, document.version()) == document.version() && scale == scale_) {
        return false;
    }
    letters_.AddText(io::utf8(document.path()).c_str());
    for (const Item item :
         items_of(document.scene(), {Kind::lake, Kind::river, Kind::surface, Kind::camera, Kind::water})) {
        letters_.AddText(name_of(document.scene(), item).c_str());
    }
    static constexpr ImWchar european[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0};
    letters_.AddRanges(european);
    ImVector<ImWchar> ranges;
    letters_.BuildRanges(&ranges);
    if (std::exchange(scale_, scale) == scale && std::ranges::equal(ranges, ranges_)) {
        return false;
    }
    ranges_ = ranges;
    build();
    return true;
}

void Fonts::build() const {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    ImFontConfig config;
    config.SizePixels = static_cast<float>(std::round(font_size * scale_));
    config.OversampleH = 2;
    const auto add_first_of = [&](std::span<const char* const> files) {
        std::error_code ignored;
        const auto file = std::ranges::find_if(
            files, [&](const char* path) { return std::filesystem::is_regular_file(path, ignored); });
        return file != files.end() &&
               atlas.AddFontFromFileTTF(*file, config.SizePixels, &config, ranges_.Data) != nullptr;
    };
    if (!add_first_of(text_fonts)) {
        atlas.AddFontDefault(&config);
    }
    config.MergeMode = true;
    if (ranges_[ranges_.Size - 2] > 0x2E00) {
        add_first_of(east_asian_fonts);
    }
    atlas.Build();
}

} // namespace tarn::editor
