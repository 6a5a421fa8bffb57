#include "io/meshes/atlas.hpp"

#include "core/try.hpp"
#include "io/meshes/polygon.hpp"

#include <fmt/core.h>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace tarn::io::gltf {
namespace {

constexpr int most_side = 4096;   // what every Vulkan device can hold
constexpr int side_step = 64;     // so that the first mip levels halve exactly
constexpr int widest_gutter = 32; // texels around an image, which keep its neighbours out of five mip levels
constexpr double gutter_share = 1.0 / 16; // of the longest side that an image may have
constexpr int most_repeats = 1024;
constexpr double ample_cuts = 4096; // for any one image; more are spared by repeating it in the atlas
constexpr double uv_slack = 1e-3;   // exporters' rounding past an image's edge cuts no triangle
constexpr double shrink_step = 0.95;
constexpr std::size_t most_held_texels = std::size_t{4} * most_side * most_side;
constexpr int half_alpha = 128;

using Texel = std::array<std::uint8_t, 4>;

/// Moves the paint's cutoff to a half, and keeps the slopes either side of it for filtering.
Result<RgbaImage> image_of(const Paint& paint, const ImageReader& read_image) {
    if (!paint.image) {
        return RgbaImage{1, 1, {{255, 255, 255, 255}}};
    }
    TARN_ASSIGN(RgbaImage image, read_image(*paint.image));
    const int least = paint.least_alpha;
    for (Texel& texel : image.pixels) {
        texel[3] = static_cast<std::uint8_t>(
            least == 0 || texel[3] == 255 ? 255
            : texel[3] < least            ? texel[3] * half_alpha / least
                                          : 255 - (255 - texel[3]) * (255 - half_alpha) / (255 - least));
    }
    return image;
}

/// Each new texel is the mean, in linear light, of those that it covers. No side grows.
void shrink(RgbaImage& image, glm::ivec2 size) {
    if (size == glm::ivec2(image.width, image.height)) {
        return;
    }
    std::array<float, 256> linear{};
    for (std::size_t code = 0; code < linear.size(); ++code) {
        linear[code] = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(code) / 255)).x;
    }
    const glm::dvec2 span = glm::dvec2(image.width, image.height) / glm::dvec2(size);
    std::vector<Texel> texels;
    for (int at = 0; at < size.x * size.y; ++at) {
        const glm::dvec2 low = glm::dvec2(at % size.x, int{at / size.x}) * span;
        const glm::dvec2 high = glm::min(low + span, glm::dvec2(image.width, image.height));
        glm::dvec4 sum{};
        for (auto y = static_cast<int>(low.y); y < high.y; ++y) {
            for (auto x = static_cast<int>(low.x); x < high.x; ++x) {
                const glm::dvec2 within =
                    glm::min(glm::dvec2(x + 1, y + 1), high) - glm::max(glm::dvec2(x, y), low);
                const auto [red, green, blue, alpha] =
                    image.pixels[static_cast<std::size_t>(y) * image.width + x];
                sum +=
                    within.x * within.y * glm::dvec4(linear[red], linear[green], linear[blue], alpha / 255.0);
            }
        }
        const glm::u8vec4 mean(glm::round(255.0 * glm::convertLinearToSRGB(sum / (span.x * span.y))));
        texels.push_back({mean.r, mean.g, mean.b, mean.a});
    }
    image = {size.x, size.y, std::move(texels)};
}

double uv_along(const ModelVertex& vertex, int axis) {
    return axis == 0 ? vertex.uv.x : vertex.uv.y;
}

/// A paint's place in the atlas.
struct Patch {
    std::size_t number = 0; // in the order of first use
    std::array<Wrap, 2> wrap{};
    RgbaImage image{};

    std::size_t triangles = 0;
    glm::dvec3 spans{}; // over its triangles, the sums of their extents in u, in v, and in both multiplied

    glm::ivec2 repeats{1}; // of the image
    glm::ivec2 image_size{};
    int gutter = 0;
    glm::ivec2 corner{}; // inside the gutter

    [[nodiscard]] glm::ivec2 size() const { return image_size * repeats; }
    [[nodiscard]] glm::ivec2 room() const { return size() + 2 * gutter; }
    [[nodiscard]] double expected_cuts() const {
        return spans.x / repeats.x + spans.y / repeats.y + spans.z / repeats.x / repeats.y;
    }

    void survey(std::span<const ModelVertex> corners) {
        glm::dvec2 span{};
        for (int axis = 0; axis < 2; ++axis) {
            const auto [low, high] = std::minmax(
                {uv_along(corners[0], axis), uv_along(corners[1], axis), uv_along(corners[2], axis)});
            span[axis] = wrap[axis] == Wrap::clamp ? 0 : high - low;
        }
        spans += glm::dvec3(span, span.x * span.y);
        ++triangles;
    }

    void choose_repeats() {
        while (expected_cuts() >
               ample_cuts + 3 * static_cast<double>(triangles)) { // 3 is for a whole image each
            int& count = repeats[spans.x / repeats.x > spans.y / repeats.y ? 0 : 1];
            if (count == most_repeats) {
                return;
            }
            count *= 2;
        }
    }

    /// The image's texel at this distance from `corner`, along an axis.
    [[nodiscard]] int source_of(int offset, int axis) const {
        const int side = image_size[axis];
        const int in_pair = (offset % (2 * side) + 2 * side) % (2 * side);
        return wrap[axis] == Wrap::clamp                       ? std::clamp(offset, 0, side - 1)
               : wrap[axis] == Wrap::mirror && in_pair >= side ? 2 * side - 1 - in_pair
                                                               : in_pair % side;
    }

    /// Cuts `rest` where the patch ends along an axis, and moves that coordinate of each piece into the
    /// atlas.
    template <class Keep>
    void fold(Polygon rest, int axis, int atlas_side, const Keep& keep) const {
        if (rest.size() < 3) {
            return;
        }
        for (Corner& point : rest) {
            point.value = uv_along(point.vertex, axis) / repeats[axis];
        }
        const auto [low, high] = std::ranges::minmax(rest, {}, &Corner::value);
        const double slack = uv_slack / repeats[axis];
        const bool clamped = wrap[axis] == Wrap::clamp;
        const double bound = clamped ? 1 : HUGE_VAL;
        const double first = std::clamp(std::floor(low.value + slack), -bound, bound);
        const auto cuts =
            static_cast<int>(std::clamp(std::ceil(high.value - slack) - 1, first, bound) - first);
        for (int cut = 0; cut <= cuts; ++cut) {
            const double tile = first + cut;
            const bool flipped = wrap[axis] == Wrap::mirror && repeats[axis] == 1 && std::fmod(tile, 2) != 0;
            Polygon piece = cut_below(rest, cut < cuts ? tile + 1 : HUGE_VAL);
            for (Corner& point : piece) {
                const double share = std::clamp(point.value - (clamped ? 0 : tile), 0.0, 1.0);
                (axis == 0 ? point.vertex.uv.x : point.vertex.uv.y) = static_cast<float>(
                    (corner[axis] + size()[axis] * (flipped ? 1 - share : share)) / atlas_side);
            }
            keep(piece);
        }
    }
};

int rounded_side(double texels) {
    return side_step * static_cast<int>(std::ceil(std::min<double>(texels, most_side) / side_step));
}

/// Sets the patches' corners, in rows. Returns the height that they take.
int lay_in_rows(std::span<Patch* const> tallest_first, int width) {
    glm::ivec2 next{};
    int bottom = 0;
    for (Patch* patch : tallest_first) {
        const glm::ivec2 room = patch->room();
        next = next.x + room.x > width ? glm::ivec2(0, bottom) : next;
        patch->corner = next + patch->gutter;
        next.x += room.x;
        bottom = std::max(bottom, next.y + room.y);
    }
    return bottom;
}

/// Gives each patch its size and place, shrinking the largest until all fit. Returns the atlas's size.
Result<glm::ivec2> lay_out(std::vector<Patch*> patches) {
    for (double longest = most_side - 2 * widest_gutter; longest >= 1; longest *= shrink_step) {
        double area = 0;
        int widest = 0;
        for (Patch* patch : patches) {
            patch->image_size = glm::clamp(static_cast<int>(longest) / patch->repeats, glm::ivec2(1),
                                           glm::ivec2(patch->image.width, patch->image.height));
            patch->gutter = std::clamp(static_cast<int>(longest * gutter_share), 1, widest_gutter);
            const glm::ivec2 room = patch->room();
            area += room.x * room.y;
            widest = std::max(widest, room.x);
        }
        std::ranges::sort(patches, {},
                          [](const Patch* patch) { return std::pair(-patch->size().y, patch->number); });
        for (const int width : {rounded_side(std::max<double>(widest, std::sqrt(area))), most_side}) {
            if (const int height = lay_in_rows(patches, width); height <= most_side) {
                return glm::ivec2(width, rounded_side(height));
            }
        }
    }
    return Error{
        fmt::format("has more textures than fit in {0} x {0} texels; merge its materials", most_side)};
}

void draw(Patch& patch, Model& model) {
    shrink(patch.image, patch.image_size);
    const int gutter = patch.gutter;
    for (int y = -gutter; y < patch.size().y + gutter; ++y) {
        const Texel* source =
            &patch.image.pixels[static_cast<std::size_t>(patch.source_of(y, 1)) * patch.image.width];
        Texel* row = &model.texture[(patch.corner.y + y) * model.texture_width + patch.corner.x];
        for (int x = -gutter; x < patch.size().x + gutter; ++x) {
            row[x] = source[patch.source_of(x, 0)];
        }
    }
}

/// Halves the largest images while those read so far hold far more than an atlas can.
void spare_memory(std::span<Patch* const> patches, std::size_t& held_texels) {
    while (held_texels > most_held_texels) {
        RgbaImage& image = std::ranges::max(patches, {}, [](const Patch* patch) {
                               return patch->image.pixels.size();
                           })->image;
        held_texels -= image.pixels.size();
        shrink(image, {(image.width + 1) / 2, (image.height + 1) / 2});
        held_texels += image.pixels.size();
    }
}

Result<void> attach_atlas(Model& model, std::span<const PaintedRun> runs, const ImageReader& read_image) {
    std::map<Paint, Patch> by_paint;
    std::vector<Patch*> patches;
    std::size_t held_texels = 0;
    for (const PaintedRun& run : runs) {
        Patch& patch = by_paint[run.paint];
        if (patch.image.pixels.empty()) {
            patch.number = patches.size();
            patch.wrap = run.paint.wrap;
            TARN_ASSIGN(patch.image, image_of(run.paint, read_image));
            patches.push_back(&patch);
            held_texels += patch.image.pixels.size();
            spare_memory(patches, held_texels);
        }
        for (std::size_t first = run.first; run.paint.image && first < run.first + run.count; first += 3) {
            patch.survey(std::span(model.vertices).subspan(first, 3));
        }
    }
    for (Patch* patch : patches) {
        patch->choose_repeats();
        if (patch->expected_cuts() > ample_cuts + 3.0 * most_triangles) {
            return Error{"repeats a texture millions of times; mend its texture coordinates"};
        }
    }
    TARN_ASSIGN(const glm::ivec2 size, lay_out(patches));
    model.texture_width = size.x;
    model.texture.assign(static_cast<std::size_t>(size.x) * size.y, {128, 128, 128, 255});
    for (Patch* patch : patches) {
        draw(*patch, model);
    }
    std::vector<ModelVertex> folded;
    folded.reserve(model.vertices.size());
    for (const PaintedRun& run : runs) {
        const Patch& patch = by_paint[run.paint];
        for (std::size_t first = run.first; first < run.first + run.count; first += 3) {
            Polygon triangle{
                {model.vertices[first]}, {model.vertices[first + 1]}, {model.vertices[first + 2]}};
            for (Corner& point : triangle) {
                point.vertex.uv = run.paint.image ? point.vertex.uv : Vec2{0.5, 0.5};
            }
            patch.fold(std::move(triangle), 0, size.x, [&](const Polygon& strip) {
                patch.fold(strip, 1, size.y, [&](const Polygon& piece) { add_triangles(piece, folded); });
            });
            if (folded.size() > 3 * most_triangles) {
                return too_many_triangles();
            }
        }
    }
    model.vertices = std::move(folded);
    return {};
}

/// Whether repeating the image shows what its own wrap modes would.
bool may_repeat(const Paint& paint, std::span<const ModelVertex> vertices) {
    return std::ranges::all_of(vertices, [&](const ModelVertex& vertex) {
        const auto holds = [&](int axis) {
            return paint.wrap[axis] == Wrap::repeat ||
                   std::abs(uv_along(vertex, axis) - 0.5) <= 0.5 + uv_slack;
        };
        return holds(0) && holds(1);
    });
}

} // namespace

Result<void> attach_texture(Model& model, std::span<const PaintedRun> runs, const ImageReader& read_image) {
    const Paint& paint = runs.front().paint;
    if (std::ranges::count(runs, paint, &PaintedRun::paint) != std::ssize(runs) ||
        !may_repeat(paint, model.vertices)) {
        return attach_atlas(model, runs, read_image);
    }
    if (paint.image) {
        TARN_ASSIGN(RgbaImage image, image_of(paint, read_image));
        model.texture_width = image.width;
        model.texture = std::move(image.pixels);
    }
    return {};
}

} // namespace tarn::io::gltf
