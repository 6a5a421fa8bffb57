#include "minecraft/packs/exhibits.hpp"

#include "core/noise.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tarn::packs {
namespace {

constexpr glm::vec3 east(1, 0, 0);
constexpr glm::vec3 up(0, 1, 0);
constexpr glm::vec3 south(0, 0, 1);
constexpr glm::vec4 whole_texture(0, 0, 1, 1);

glm::u8vec4 bytes_of(Color8 color) {
    return {color.r, color.g, color.b, color.a};
}

glm::mat4 turn(float degrees, glm::vec3 axis) {
    return glm::rotate(glm::mat4(1), glm::radians(degrees), axis);
}

float chance(int seed, int a, int b = 0) {
    return static_cast<float>(hash_unit(seed, a, b));
}

/// The game poses the sky's parts in ModelViewMat, where packs look for the sun's direction.
DynamicTransforms posed(const EnvironmentFrame& frame, DrawKind kind, const glm::mat4& pose) {
    DynamicTransforms transforms = transforms_for(frame, kind);
    transforms.ModelViewMat = to_api(to_glm(transforms.ModelViewMat) * pose);
    return transforms;
}

Mesh sky_disc() {
    Mesh fan{{16.0F * up}};
    for (int degrees = -180; degrees <= 180; degrees += 45) {
        const float angle = glm::radians(static_cast<float>(degrees));
        fan.push_back({{512 * std::cos(angle), 16, 512 * std::sin(angle)}});
    }
    return fan;
}

Exhibit sunrise_glow(const EnvironmentFrame& frame) {
    Mesh fan{{100.0F * up}};
    for (int step = 0; step <= 16; ++step) {
        const float angle = glm::radians(22.5F * static_cast<float>(step));
        fan.push_back({.position = {120 * std::sin(angle), 120 * std::cos(angle), -40 * std::cos(angle)},
                       .color = {255, 255, 255, 0}});
    }
    const float height = frame.attributes.sunrise_sunset_color.a / 255.0F;
    const glm::mat4 pose =
        glm::scale(turn(90, east) * turn(frame.sun_direction.x > 0 ? 270 : 90, south), {1, 1, height});
    return {.pipeline = "sunrise",
            .mesh = fan,
            .transforms = posed(frame, DrawKind::sunrise_glow, pose),
            .shape = Shape::fan};
}

glm::mat4 across_the_sky(float degrees_past_noon) {
    return turn(-90, up) * turn(degrees_past_noon, east);
}

Exhibit heavenly_body(const EnvironmentFrame& frame, float angle, float size, std::string_view texture) {
    const Mesh quad{{{-1, 0, -1}, {0, 0}}, {{1, 0, -1}, {1, 0}}, {{1, 0, 1}, {1, 1}}, {{-1, 0, 1}, {0, 1}}};
    const glm::mat4 pose = glm::scale(glm::translate(across_the_sky(angle), 100.0F * up), {size, 1, size});
    return {"celestial", quad, posed(frame, DrawKind::sun_and_moon, pose), texture};
}

Exhibit stars(const EnvironmentFrame& frame) {
    Mesh mesh;
    for (int star = 0; star < 1500; ++star) {
        const glm::vec3 place = 2.0F * glm::vec3(chance(1, star), chance(2, star), chance(3, star)) - 1.0F;
        if (const float reach = glm::length(place); reach > 0.1F && reach < 1) {
            const glm::vec3 right = glm::normalize(glm::cross(place, up)) * (0.15F + 0.1F * chance(4, star));
            add_quad(mesh, 100 / reach * place, right, glm::cross(right, place / reach));
        }
    }
    return {"stars", mesh, posed(frame, DrawKind::stars, across_the_sky(frame.attributes.star_angle))};
}

Exhibit end_sky(const EnvironmentFrame& frame) {
    Mesh mesh;
    for (const Side& side : sides) {
        add_quad(mesh, -100 * side.normal, 100 * side.right, 100 * side.up, {0, 0, 16, 16},
                 {.color = {40, 40, 40, 255}});
    }
    return {"end_sky", mesh, frame.transforms, "environment/end_sky"};
}

/// A box of a figure, in texels, with its sides unfolded from `skin` as the game's are.
void add_limb(Mesh& mesh, glm::vec3 low, glm::vec3 size, glm::vec2 skin, const Vertex& rest,
              const glm::mat4& place) {
    const float deep = size.z;
    const std::array<glm::vec4, 6> patches{{{deep + size.x, 0, size.x, deep},
                                            {deep, 0, size.x, deep},
                                            {2 * deep + size.x, deep, size.x, size.y},
                                            {deep, deep, size.x, size.y},
                                            {0, deep, deep, size.y},
                                            {deep + size.x, deep, deep, size.y}}};
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const glm::vec4 patch = patches.at(side);
        const glm::vec2 start = skin + glm::vec2(patch);
        add_side(mesh, sides.at(side), low / 16.0F, (low + size) / 16.0F,
                 glm::vec4(start, start + glm::vec2(patch.z, patch.w)) / 64.0F, rest, place);
    }
}

Mesh figure(const Vertex& rest, const glm::mat4& place) {
    Mesh mesh;
    add_limb(mesh, {-4, 24, -4}, {8, 8, 8}, {0, 0}, rest, place);
    add_limb(mesh, {-4, 12, -2}, {8, 12, 4}, {16, 16}, rest, place);
    for (const float left : {0.0F, 1.0F}) {
        add_limb(mesh, {12 * left - 8, 12, -2}, {4, 12, 4}, {40, 16}, rest, place);
        add_limb(mesh, {4 * left - 4, 0, -2}, {4, 12, 4}, {0, 16}, rest, place);
    }
    return mesh;
}

Mesh box_edges(glm::vec3 low, Vertex rest) {
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (int edge = 0; edge < 4; ++edge) {
            rest.position = low;
            rest.position[(axis + 1) % 3] += static_cast<float>(edge & 1);
            rest.position[(axis + 2) % 3] += static_cast<float>(edge >> 1);
            rest.normal = {};
            rest.normal[axis] = 127;
            mesh.insert(mesh.end(), 2, rest);
            rest.position[axis] += 1;
            mesh.insert(mesh.end(), 2, rest);
        }
    }
    return mesh;
}

/// A letter that the font lacks becomes a question mark.
char printable(char letter) {
    return letter >= ' ' && letter <= '~' ? letter : '?';
}

float width_of(std::string_view text) {
    int width = 0;
    for (const char letter : text) {
        width += glyph_width(printable(letter));
    }
    return static_cast<float>(width);
}

/// `right` and `down` are one texel long.
Mesh letters(std::string_view text, glm::vec3 top_left, glm::vec3 right, glm::vec3 down, const Vertex& rest) {
    Mesh mesh;
    for (const char given : text) {
        const char letter = printable(given);
        const glm::vec2 cell = 16 * glm::ivec2(letter % 16, letter / 16);
        const glm::vec2 size(glyph_width(letter), glyph_height);
        add_quad(mesh, top_left + (size.x * right + size.y * down) / 2.0F, size.x / 2 * right,
                 -size.y / 2 * down, glm::vec4(cell, cell + size) / 256.0F, rest);
        top_left += size.x * right;
    }
    return mesh;
}

Mesh quad(glm::vec3 middle, glm::vec3 right, glm::vec3 upward, const Vertex& rest,
          glm::vec4 uv = whole_texture) {
    Mesh mesh;
    add_quad(mesh, middle, right, upward, uv, rest);
    return mesh;
}

Mesh sparks(glm::vec3 source, int seed, glm::vec3 right, glm::vec3 upward, const Vertex& rest) {
    Mesh mesh;
    for (int spark = 0; spark < 6; ++spark) {
        const glm::vec3 offset(chance(seed, spark) - 0.5F, 1.6F * chance(seed, spark, 1),
                               chance(seed, spark, 2) - 0.5F);
        // A particle starts at its bottom right corner.
        add_quad(mesh, source + offset, -0.11F * right, -0.11F * upward, {1, 1, 0, 0}, rest);
    }
    return mesh;
}

} // namespace

glm::dvec3 camera_of(const EnvironmentFrame& frame) {
    const IVec3 block = frame.globals.CameraBlockPos;
    return glm::dvec3(block.x, block.y, block.z) - glm::dvec3(to_glm(frame.globals.CameraOffset));
}

std::vector<Exhibit> sky_exhibits(const EnvironmentFrame& frame, bool with_lights) {
    if (frame.skybox != Skybox::overworld) {
        return frame.skybox == Skybox::end ? std::vector{end_sky(frame)} : std::vector<Exhibit>{};
    }
    const EnvironmentAttributes& sky = frame.attributes;
    std::vector<Exhibit> exhibits{{.pipeline = "sky",
                                   .mesh = sky_disc(),
                                   .transforms = transforms_for(frame, DrawKind::sky_disc),
                                   .shape = Shape::fan}};
    if (sky.sunrise_sunset_color.a > 0) {
        exhibits.push_back(sunrise_glow(frame));
    }
    if (with_lights) {
        exhibits.push_back(heavenly_body(frame, sky.sun_angle, 30, "environment/celestial/sun"));
        exhibits.push_back(heavenly_body(frame, sky.moon_angle, 20, "environment/celestial/moon/full_moon"));
    }
    if (sky.star_brightness > 0) {
        exhibits.push_back(stars(frame));
    }
    return exhibits;
}

std::vector<Exhibit> stand_exhibits(const BlockWorld& world, const EnvironmentFrame& frame,
                                    const Signals& signals) {
    const Stand& stand = *world.stand();
    const glm::dvec3 camera = camera_of(frame);
    // From the stand's axes, with the origin in the middle of the deck.
    const glm::mat4 place(glm::vec4(stand.right, 0), glm::vec4(up, 0), glm::vec4(stand.towards_camera(), 0),
                          glm::vec4(glm::dvec3(stand.origin) + glm::dvec3(0.5, 0, 0.5) - camera, 1));
    const auto at = [&](float x, float y, float z) { return glm::vec3(place * glm::vec4(x, y, z, 1)); };
    const glm::mat3 view_axes = glm::transpose(glm::mat3(to_glm(frame.transforms.ModelViewMat)));
    const glm::vec3 right = view_axes[0];
    const glm::vec3 upward = view_axes[1];
    const glm::i16vec2 light = 16 * world.light_at(stand.origin);
    const DynamicTransforms& plain = frame.transforms;

    const Mesh body = figure({.light = light}, glm::translate(place, {-1.5F, 0, 0}) * turn(25, up));
    Mesh portal;
    for (const Side& side : sides) {
        add_side(portal, side, {1.2F, 0, -0.5F}, {2.2F, 1.5F, 0.5F}, whole_texture, {}, place);
    }
    const auto gem = [&](glm::vec4 uv) {
        return quad(at(0.1F, 1, 0), 0.5F * glm::vec3(stand.right), 0.5F * up, {.light = light}, uv);
    };
    constexpr float texel = 0.05F;
    const float half_text = width_of(signals.text) / 2;
    const glm::vec3 label = at(-1.5F, 2.55F, 0);
    const glm::u8vec4 spark = bytes_of(signals.particle_color);

    return {
        {"entity_cutout_no_cull", body, plain, "entity/zombie/zombie"},
        {"outline", body, plain, "entity/zombie/zombie", Sheet::entity_outline},
        {"entity_shadow",
         quad(at(-1.5F, 0.01F, 0), 0.6F * east, -0.6F * south, {.color = {255, 255, 255, 110}}), plain,
         "misc/shadow"},
        {"end_portal", portal, plain, "environment/end_sky", Sheet::main, Shape::quads, "entity/end_portal"},
        {"text_background",
         quad(label - 0.01F * view_axes[2], (half_text + 1) * texel * right, 5.5F * texel * upward,
              {.color = {0, 0, 0, 64}, .light = light}),
         plain,
         {},
         Sheet::translucent},
        {"text",
         letters(signals.text, label + texel * (4.0F * upward - half_text * right), texel * right,
                 -texel * upward, {.color = bytes_of(signals.text_color), .light = light}),
         plain, font},
        {"opaque_particle",
         sparks(at(-4, 1.2F, 0), 21, right, upward, {.color = {255, 150, 40, 255}, .light = {240, 240}}),
         plain, "particle/generic_5"},
        {"item", gem(whole_texture), plain, "item/diamond", Sheet::item_entity},
        {"glint", gem({0, 0, 1.0F / 32, 1.0F / 32}), transforms_for(frame, DrawKind::item_glint),
         "misc/enchanted_glint_item", Sheet::item_entity},
        {"lines",
         box_edges(glm::dvec3(stand.block(outlined_on_stand)) - camera,
                   {.color = {0, 0, 0, 102}, .line_width = frame.line_width}),
         plain,
         {},
         Sheet::item_entity,
         Shape::lines},
        {"translucent_particle",
         sparks(at(-3.6F, 1.3F, 0), 22, right, upward, {.color = spark, .light = {240, 240}}), plain,
         "particle/generic_5", Sheet::particles}};
}

Exhibit rain_exhibit(const BlockWorld& world, const EnvironmentFrame& frame) {
    constexpr int reach = 10;
    const glm::dvec3 camera = camera_of(frame);
    Exhibit rain{"weather", {}, frame.transforms, "environment/rain", Sheet::weather};
    for (int index = 0; index < (2 * reach + 1) * (2 * reach + 1); ++index) {
        const glm::ivec3 block =
            glm::ivec3(glm::floor(camera)) +
            glm::ivec3(index % (2 * reach + 1) - reach, 0, index / (2 * reach + 1) - reach);
        const glm::vec3 middle = (glm::dvec3(block) + 0.5 - camera) * glm::dvec3(1, 0, 1);
        const float bottom = std::max(static_cast<float>(world.ground_at(block) - camera.y), -float{reach});
        const float away = glm::length(middle) / reach;
        if (away > 0.05F && bottom < reach) {
            const float start = chance(31, block.x, block.z) - 3000 * frame.globals.GameTime;
            const float half = (reach - bottom) / 2;
            add_quad(
                rain.mesh, middle + (bottom + half) * up, 0.5F * glm::normalize(glm::cross(middle, up)),
                half * up, {0, start, 1, start + half / 2},
                {.color = {255, 255, 255, 255 * frame.rain_level * std::max(1 - 0.5F * away * away, 0.0F)}});
        }
    }
    return rain;
}

Vec2 gui_size(const EnvironmentFrame& frame) {
    const Vec2 screen = frame.globals.ScreenSize;
    const float scale = std::max(1.0F, std::floor(std::min(screen.x / 320, screen.y / 240)));
    return {screen.x / scale, screen.y / scale};
}

std::vector<Exhibit> gui_exhibits(const EnvironmentFrame& frame, const Signals& signals) {
    const DynamicTransforms flat = transforms_for(frame, DrawKind::gui);
    const float half = (width_of(signals.text) + 24) / 2;
    const glm::vec3 corner(4, gui_size(frame).y - 22, 0);
    return {{"gui", quad(corner + glm::vec3(half, 9, 0), half * east, -9.0F * up, {.color = {0, 0, 0, 128}}),
             flat},
            {"gui_textured", quad(corner + glm::vec3(10, 9, 0), 8.0F * east, -8.0F * up, {}), flat,
             "item/diamond"},
            {"gui_text",
             letters(signals.text, corner + glm::vec3(21, 5, 0), east, up,
                     {.color = bytes_of(signals.text_color), .light = {240, 240}}),
             flat, font}};
}

Clouds clouds_of(const EnvironmentFrame& frame, const RgbaImage& cover, std::int64_t game_time) {
    constexpr glm::dvec3 cell_size(12, 4, 12);
    constexpr double drift_a_tick = 0.03;
    const glm::dvec3 camera = camera_of(frame);
    const double drift = static_cast<double>(game_time % (400 * std::int64_t{cover.width})) * drift_a_tick;
    const glm::dvec3 in_cells = (camera + glm::dvec3(drift, -frame.attributes.cloud_height, 0)) / cell_size;
    const glm::ivec3 home(std::floor(in_cells.x), 0, std::floor(in_cells.z));
    const auto cloudy = [&](glm::ivec3 cell) {
        const auto wrapped = [](int index, int size) { return index - floor_div(index, size) * size; };
        return cover.pixels[wrapped(home.z + cell.z, cover.height) * cover.width +
                            wrapped(home.x + cell.x, cover.width)][3] >= 10;
    };
    const auto reach =
        static_cast<int>(std::clamp(std::ceil(frame.fog.FogCloudsEnd / cell_size.x), 0.0, 171.0));
    std::vector<glm::ivec3> cells;
    for (int z = -reach; z <= reach; ++z) {
        for (int x = -reach; x <= reach; ++x) {
            if (x * x + z * z <= reach * reach && cloudy({x, 0, z})) {
                cells.emplace_back(x, 0, z);
            }
        }
    }
    // The nearest come first, and hide what lies behind them.
    std::ranges::sort(cells, {}, [](glm::ivec3 cell) { return std::abs(cell.x) + std::abs(cell.z); });
    Clouds clouds{.info = {"CloudInfo"}};
    for (const glm::ivec3 cell : cells) {
        for (int side = 0; side < 6; ++side) {
            const glm::ivec3 normal = sides.at(side).normal;
            const bool faces_camera =
                glm::dot(in_cells - glm::dvec3(home + cell) - 0.5, glm::dvec3(normal)) > 0.5;
            if (faces_camera && (normal.y != 0 || !cloudy(cell + normal))) {
                for (const int byte :
                     {cell.x >> 1, cell.z >> 1, side | (cell.x & 1) << 7 | (cell.z & 1) << 6}) {
                    clouds.faces.push_back(static_cast<std::int8_t>(byte));
                }
            }
        }
    }
    append_member(
        clouds.info, "vec4",
        std::bit_cast<std::array<float, 4>>(glm::vec4(bytes_of(frame.attributes.cloud_color)) / 255.0F));
    append_member(clouds.info, "vec3",
                  std::bit_cast<std::array<float, 3>>(glm::vec3((glm::dvec3(home) - in_cells) * cell_size)));
    append_member(clouds.info, "vec3", std::bit_cast<std::array<float, 3>>(glm::vec3(cell_size)));
    return clouds;
}

} // namespace tarn::packs
