#include "minecraft/packs/blocks.hpp"

#include "core/noise.hpp"
#include "core/try.hpp"

#include <tarn/query.hpp>

#include <algorithm>

namespace tarn::packs {
namespace {

constexpr int chunk = 16;
constexpr int sea_level = 63;
constexpr float water_height = 8.0F / 9; // of a block with air above it

struct Look {
    std::string_view side, top;
    Layer layer = solid_layer;
    std::uint32_t top_tint = 0xffffff;
    std::uint32_t side_tint = 0xffffff;
};

constexpr std::uint32_t grass_tint = 0x91bd59;
constexpr std::uint32_t leaf_tint = 0x77ab2f;

// In the order of Block, from stone.
constexpr auto looks =
    std::to_array<Look>({{"stone", "stone"},
                         {"dirt", "dirt"},
                         {"sand", "sand"},
                         {"grass_block_side", "grass_block_top", solid_layer, grass_tint},
                         {"oak_log", "oak_log"},
                         {"oak_planks", "oak_planks"},
                         {"glowstone", "glowstone"},
                         {"oak_leaves", "oak_leaves", cutout_layer, leaf_tint, leaf_tint},
                         {"glass", "glass", cutout_layer},
                         {"red_stained_glass", "red_stained_glass", translucent_layer},
                         {"water_still", "water_still", translucent_layer},
                         {"short_grass", "short_grass", cutout_layer, grass_tint, grass_tint}});

bool is_opaque(Block block) {
    return block >= Block::stone && block <= Block::glowstone;
}

glm::vec3 channels(Color8 color) {
    return {color.r, color.g, color.b};
}

class Mesher {
public:
    Mesher(const BlockWorld& world, const Atlas& atlas, const MeshDesc& desc)
        : world_(world), atlas_(atlas), desc_(desc) {
        for (const Look& look : looks) {
            sprites_.push_back({atlas.sprites.at("block/" + std::string(look.side)),
                                atlas.sprites.at("block/" + std::string(look.top))});
        }
    }

    void add_block(glm::ivec3 place, Block block) {
        const std::size_t kind = static_cast<std::size_t>(block) - 1;
        if (block == Block::short_grass) {
            return add_plant(place, sprites_[kind][0]);
        }
        if (block == Block::water && !desc_.with_water) {
            return;
        }
        for (const Side& side : sides) {
            const Block beside = world_.at(place + side.normal);
            if (is_opaque(beside) || beside == block) {
                continue;
            }
            const Look& look = looks.at(kind);
            const bool top = side.normal.y > 0;
            const glm::vec3 tint =
                channels(block == Block::water ? desc_.water_color
                                               : Color8::rgb(top ? look.top_tint : look.side_tint));
            const bool lowered =
                block == Block::water && world_.at(place + glm::ivec3(0, 1, 0)) != Block::water;
            const glm::vec3 low(place & (chunk - 1));
            Mesh& mesh = mesh_at(place, look.layer);
            add_side(mesh, side, low, low + glm::vec3(1, lowered ? water_height : 1, 1),
                     sprites_[kind][top ? 1 : 0]);
            light_face(std::span(mesh).last<4>(), place + side.normal, side, tint, block != Block::water);
            if (block == Block::water) { // it shows from below too
                const std::array back{mesh.end()[-4], mesh.end()[-1], mesh.end()[-2], mesh.end()[-3]};
                mesh.insert(mesh.end(), back.begin(), back.end());
            }
        }
    }

    void add_model(glm::ivec3 place) {
        const glm::vec3 low(place & (chunk - 1));
        for (const ModelFace& face : desc_.model) {
            const Side& side = sides.at(face.side);
            const glm::vec4 sprite = atlas_.sprites.at(face.texture);
            const glm::vec4 share = std::bit_cast<glm::vec4>(face.uv) / 16.0F;
            add_side(mesh_at(place, cutout_layer), side, low + std::bit_cast<glm::vec3>(face.from) / 16.0F,
                     low + std::bit_cast<glm::vec3>(face.to) / 16.0F,
                     glm::mix(glm::vec4(sprite.x, sprite.y, sprite.x, sprite.y),
                              glm::vec4(sprite.z, sprite.w, sprite.z, sprite.w), share),
                     {.color = {glm::vec3(255 * side.shade), 255}, .light = 16 * world_.light_at(place)});
        }
    }

    std::vector<Section> finish() {
        std::vector<Section> sections;
        for (auto& [key, section] : sections_) {
            sort_far_to_near(section.layers[translucent_layer], desc_.camera - glm::dvec3(section.corner));
            sections.push_back(std::move(section));
        }
        std::ranges::sort(sections, {}, [&](const Section& section) {
            return glm::distance(glm::dvec3(section.corner + chunk / 2), desc_.camera);
        });
        return sections;
    }

private:
    Mesh& mesh_at(glm::ivec3 place, Layer layer) {
        const glm::ivec3 corner = place & ~(chunk - 1);
        return sections_.try_emplace({corner.x, corner.y, corner.z}, Section{corner})
            .first->second.layers.at(layer);
    }

    void add_plant(glm::ivec3 place, glm::vec4 sprite) {
        const Vertex rest{.color = {channels(Color8::rgb(grass_tint)), 255},
                          .light = 16 * world_.light_at(place)};
        for (const glm::vec2 along : quad_corners) {
            add_quad(mesh_at(place, cutout_layer), glm::vec3(place & (chunk - 1)) + 0.5F,
                     0.45F * glm::vec3(along.x, 0, along.y), {0, 0.5F, 0}, sprite, rest);
        }
    }

    /// A corner takes the mean light of the four blocks before it, and is darker for each that is solid.
    void light_face(std::span<Vertex, 4> quad, glm::ivec3 before, const Side& side, glm::vec3 tint,
                    bool occludes) const {
        for (std::size_t corner = 0; corner < quad.size(); ++corner) {
            const glm::ivec3 right = quad_corners.at(corner).x * side.right;
            const glm::ivec3 up = quad_corners.at(corner).y * side.up;
            glm::ivec2 light(0);
            float openness = 1;
            for (const glm::ivec3 place : {before, before + right, before + up, before + right + up}) {
                const bool solid = is_opaque(world_.at(place));
                light += 4 * world_.light_at(solid ? before : place);
                openness -= solid && occludes ? 0.2F : 0;
            }
            quad[corner].light = light;
            quad[corner].color = {tint * side.shade * openness, 255};
        }
    }

    static void sort_far_to_near(Mesh& mesh, glm::vec3 camera) {
        std::vector<std::array<Vertex, 4>> quads(mesh.size() / 4);
        for (std::size_t at = 0; at < mesh.size(); ++at) {
            quads[at / 4][at % 4] = mesh[at];
        }
        std::ranges::sort(quads, std::greater{}, [&](const auto& quad) {
            return glm::distance((quad[0].position + quad[2].position) / 2.0F, camera);
        });
        for (std::size_t at = 0; at < mesh.size(); ++at) {
            mesh[at] = quads[at / 4][at % 4];
        }
    }

    const BlockWorld& world_;
    const Atlas& atlas_;
    const MeshDesc& desc_;
    std::vector<std::array<glm::vec4, 2>> sprites_; // each look's side and top
    std::map<std::array<int, 3>, Section> sections_;
};

/// Whether any of a column of chunks lies between the picture's left and right edges.
bool may_show(glm::ivec2 corner, const MeshDesc& desc) {
    const glm::mat4 rows = glm::transpose(desc.clip_from_relative);
    const glm::vec3 middle =
        glm::dvec3(corner.x + chunk / 2.0, desc.camera.y, corner.y + chunk / 2.0) - desc.camera;
    const glm::vec3 half(chunk, 256, chunk);
    return std::ranges::all_of(std::array{rows[3] + rows[0], rows[3] - rows[0]}, [&](glm::vec4 plane) {
        return glm::dot(plane, glm::vec4(middle, 1)) + glm::dot(glm::abs(glm::vec3(plane)), half) >= 0;
    });
}

} // namespace

Result<BlockWorld> BlockWorld::create(const Terrain& terrain, const Snapshot& water, glm::dvec3 camera,
                                      int reach) {
    BlockWorld world;
    const int chunks_out = (reach + chunk - 1) / chunk;
    world.corner_ =
        (glm::ivec2(glm::floor(glm::dvec2(camera.x, camera.z))) & ~(chunk - 1)) - chunks_out * chunk;
    world.side_ = (2 * chunks_out + 1) * chunk;
    std::vector<Xz> points(world.side_);
    std::vector<DVec3> from_above(world.side_);
    std::vector<GroundSample> ground(world.side_);
    std::vector<SurfaceSample> surface(world.side_);
    for (int row = 0; row < world.side_; ++row) {
        for (int at = 0; at < world.side_; ++at) {
            points[at] = to_api(glm::dvec2(world.corner_ + glm::ivec2(at, row)) + 0.5);
            from_above[at] = {points[at].x, topmost, points[at].z};
        }
        TARN_TRY(sample_ground(water, points, ground));
        TARN_TRY(sample_still_water(water, from_above, surface));
        for (int at = 0; at < world.side_; ++at) {
            const bool wet = surface[at].wet();
            const double level_m = wet ? surface[at].level_m : ground[at].level_m;
            const double height_m = glm::mix(terrain.height_at(points[at]), double{ground[at].height_m},
                                             double{ground[at].weight});
            // Banks stand above the true level, and beds below it, so that Tarn's water fits too.
            const auto brim = static_cast<int>(std::ceil(level_m + 0.05));
            Column column{static_cast<int>(std::lround(height_m))};
            const bool on_shore = ground[at].shore_m > -2;
            if (wet) {
                column.ground = std::min(column.ground, static_cast<int>(std::floor(level_m - 0.3)));
            } else if (on_shore && brim - column.ground <= 2) {
                column.ground = std::max(column.ground, brim);
            }
            column.water = wet ? brim : column.ground;
            column.top = wet || on_shore ? Block::sand : Block::grass;
            world.columns_.push_back(column);
        }
    }
    if (const int below = world.column(glm::floor(camera)).water; below < 0 || below > 128) {
        world.lift_ = below - sea_level;
    }
    for (Column& column : world.columns_) {
        column.ground -= world.lift_;
        column.water -= world.lift_;
    }
    world.cover_ground();
    return world;
}

/// Rock shows on steep ground, and plants grow on the rest.
void BlockWorld::cover_ground() {
    for (int row = 0; row < side_; ++row) {
        for (int at = 0; at < side_; ++at) {
            Column& here = columns_[row * side_ + at];
            const glm::ivec3 foot(corner_.x + at, here.ground, corner_.y + row);
            const auto rise = [&](glm::ivec3 step) {
                return std::abs(ground_at(foot + step) - ground_at(foot - step));
            };
            if (std::max(rise({2, 0, 0}), rise({0, 0, 2})) > 4) {
                here.top = Block::stone;
            } else if (here.top == Block::grass) {
                plant(foot);
            }
        }
    }
}

void BlockWorld::plant(glm::ivec3 foot) {
    const double luck = hash_unit(11, foot.x, foot.z);
    if (luck > 0.93) {
        put(foot, Block::short_grass);
    }
    if (luck > 0.012 * value_noise(12, glm::dvec2(foot.x, foot.z) / 40.0) + 0.004) {
        return;
    }
    const int trunk = hash_unit(13, foot.x, foot.z) < 0.5 ? 4 : 5;
    for (int y = 0; y <= trunk + 1; ++y) {
        if (y <= trunk) {
            put(foot + glm::ivec3(0, y, 0), Block::log);
        }
        const int spread = y < trunk - 2 ? 0 : y < trunk ? 2 : 1;
        for (int z = -spread; z <= spread; ++z) {
            for (int x = -spread; x <= spread; ++x) {
                if (std::abs(x * z) < spread * spread) {
                    put(foot + glm::ivec3(x, y, z), Block::leaves);
                }
            }
        }
    }
}

void BlockWorld::add_stand(glm::dvec3 camera, glm::dvec3 ahead) {
    const glm::ivec3 forward = std::abs(ahead.x) > std::abs(ahead.z) ? glm::ivec3(ahead.x > 0 ? 1 : -1, 0, 0)
                                                                     : glm::ivec3(0, 0, ahead.z > 0 ? 1 : -1);
    const glm::dvec3 level = glm::normalize(glm::dvec3(ahead.x, 0, ahead.z) + 1e-6 * glm::dvec3(forward));
    Stand stand{glm::floor(camera + 7.0 * level - glm::dvec3(0, 3.2, 0)), {-forward.z, 0, forward.x}};
    const bool dived = at(glm::floor(camera)) == Block::water;
    std::vector<glm::ivec3> deck;
    for (int z = -1; z <= 2; ++z) {
        for (int x = -4; x <= 4; ++x) {
            deck.emplace_back(x, -1, z);
            const Column& below = column(stand.block(deck.back()));
            stand.origin.y = std::max(stand.origin.y, (dived ? below.ground : below.water) + 1);
        }
    }
    for (const glm::ivec3 own : deck) {
        put(stand.block(own), own.x == -3 && own.z == 1 ? Block::grass : Block::planks);
    }
    put(stand.block({-3, 0, 1}), Block::short_grass);
    put(stand.block(lamp_on_stand), Block::glowstone);
    put(stand.block({-3, 0, -1}), Block::leaves);
    put(stand.block(outlined_on_stand), Block::glass);
    put(stand.block({4, 0, 0}), Block::stained_glass);
    stand_ = stand;
}

const BlockWorld::Column& BlockWorld::column(glm::ivec3 place) const {
    const glm::ivec2 index = glm::clamp(glm::ivec2(place.x, place.z) - corner_, 0, side_ - 1);
    return columns_[index.y * side_ + index.x];
}

/// Only into air or water.
void BlockWorld::put(glm::ivec3 place, Block block) {
    const glm::ivec2 index = glm::ivec2(place.x, place.z) - corner_;
    if (const Block old = at(place);
        index == glm::clamp(index, 0, side_ - 1) && (old == Block::air || old == Block::water)) {
        columns_[index.y * side_ + index.x].placed.emplace_back(place.y, block);
    }
}

Block BlockWorld::at(glm::ivec3 place) const {
    const Column& here = column(place);
    if (const int depth = here.ground - place.y; depth > 0) {
        return depth > 3 ? Block::stone : depth > 1 && here.top == Block::grass ? Block::dirt : here.top;
    }
    for (const auto& [y, block] : here.placed) {
        if (y == place.y) {
            return block;
        }
    }
    return place.y < here.water ? Block::water : Block::air;
}

glm::ivec2 BlockWorld::light_at(glm::ivec3 place) const {
    const Column& here = column(place);
    int shade = std::max(0, here.water - place.y);
    for (const auto& [y, block] : here.placed) {
        shade += y > place.y && block <= Block::leaves ? 1 : 0;
    }
    const glm::ivec3 steps = stand_ ? glm::abs(place - stand_->block(lamp_on_stand)) : glm::ivec3(15);
    return glm::max(15 - glm::ivec2(steps.x + steps.y + steps.z, shade), 0);
}

void BlockWorld::for_each_exposed(glm::ivec2 corner,
                                  const std::function<void(glm::ivec3, Block)>& visit) const {
    for (int index = 0; index < chunk * chunk; ++index) {
        glm::ivec3 place(corner.x + index % chunk, 0, corner.y + index / chunk);
        const Column& here = column(place);
        place.y = here.ground - 1;
        for (const Side& side : sides) {
            place.y = std::min(place.y, ground_at(place + side.normal));
        }
        for (; place.y < std::max(here.ground, here.water); ++place.y) {
            visit(place, at(place));
        }
        for (const auto& [y, block] : here.placed) {
            if (y >= place.y) {
                visit({place.x, y, place.z}, block);
            }
        }
    }
}

std::vector<glm::ivec2> BlockWorld::chunks() const {
    std::vector<glm::ivec2> corners;
    const int middle = side_ / chunk / 2;
    for (int z = 0; z < side_ / chunk; ++z) {
        for (int x = 0; x < side_ / chunk; ++x) {
            if (std::hypot(x - middle, z - middle) < middle + 1.5) {
                corners.push_back(corner_ + chunk * glm::ivec2(x, z));
            }
        }
    }
    return corners;
}

std::vector<std::string> block_textures() {
    std::vector<std::string> ids;
    for (const Look& look : looks) {
        ids.push_back("block/" + std::string(look.side));
        ids.push_back("block/" + std::string(look.top));
    }
    return ids;
}

std::vector<Section> mesh_sections(const BlockWorld& world, const Atlas& atlas, const MeshDesc& desc) {
    Mesher mesher(world, atlas, desc);
    for (const glm::ivec2 corner : world.chunks()) {
        if (may_show(corner, desc)) {
            world.for_each_exposed(corner,
                                   [&](glm::ivec3 place, Block block) { mesher.add_block(place, block); });
        }
    }
    if (world.stand()) {
        mesher.add_model(world.stand()->block(model_on_stand));
    }
    return mesher.finish();
}

} // namespace tarn::packs
