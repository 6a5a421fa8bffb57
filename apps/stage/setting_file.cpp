// The one part of the stage that reads files.
#include "core/try.hpp"
#include "stage/setting.hpp"

namespace tarn::stage {
namespace {

Result<Texels> read_pattern(const std::filesystem::path& path, Encoding encoding) {
    if (path.empty()) {
        return Texels{};
    }
    TARN_ASSIGN(const RgbaImage image, load_rgba_image(path));
    return Texels::from_bytes(image.pixels, image.width, encoding);
}

Result<Texels> read_panorama(const std::filesystem::path& path) {
    TARN_ASSIGN(const RgbImage<float> image, load_hdr_image(path));
    Texels texels{image.width, image.height};
    texels.values.reserve(image.channels.size() / 3);
    for (std::size_t at = 0; at < image.channels.size(); at += 3) {
        texels.values.emplace_back(image.channels[at], image.channels[at + 1], image.channels[at + 2], 1);
    }
    return within_device_limit(std::move(texels));
}

} // namespace

Result<std::shared_ptr<const Setting>> load_setting(const Scene& scene) {
    Setting setting{.lamps = scene.lamps};
    TARN_ASSIGN(setting.environment, scene_environment(scene));
    if (!scene.sky_image.empty()) {
        TARN_ASSIGN(Texels sky, read_panorama(scene.sky_image));
        setting.sky = separate_sun(std::move(sky));
    }
    TARN_ASSIGN(setting.foam, read_pattern(scene.foam_image, Encoding::linear));
    TARN_ASSIGN(setting.algae, read_pattern(scene.algae_image, Encoding::srgb));
    return std::make_shared<const Setting>(std::move(setting));
}

} // namespace tarn::stage
