#include "render/world_cache/world_cache.hpp"

#include "core/try.hpp"
#include <algorithm>

namespace tarn::render {
namespace {

template <class Item>
std::span<const std::byte> bytes_of(const std::vector<Item>& items) {
    return std::as_bytes(std::span(items));
}

void begin_uploads(Steps& steps) {
    steps.begin();
    steps.begin_pass("world");
}

} // namespace

WorldCache::WorldCache(Resources& resources, FixedImages fixed, TextureSlots textures)
    : resources_(resources), fixed_(std::move(fixed)), textures_(std::move(textures)), atlas_(resources),
      bodies_(resources), mesh_(resources) {
    name_resources();
}

void WorldCache::name_resources() {
    std::ranges::copy(atlas_.images(), refs_.field.begin());
    refs_.field.back() = bodies_.image();
    refs_.hulls = {hull_vertices_->as("hull_vertices"), hull_places_->as("hull_places")};
    refs_.mesh = mesh_.triangles();
    refs_.clusters = mesh_.clusters();
    refs_.cluster_count = mesh_.cluster_count();
    refs_.water_types = water_types_->as("water_types");
    refs_.falls = falls_->as("falls");
    refs_.foam = *fixed_.foam;
    refs_.algae = *fixed_.algae;
    refs_.splash_shape = *fixed_.splash_shape;
    refs_.blank = *fixed_.blank;
    refs_.water_textures = textures_.array();
    refs_.atlas_columns = atlas_.columns();
    refs_.land = land_.land(*fixed_.blank);
}

Result<void> WorldCache::update(Steps& steps, const Snapshot& world) {
    // Taken out, so that a failure starts the next update afresh.
    const std::optional<Snapshot> last = std::exchange(snapshot_, std::nullopt);
    const WorldState& now = world.state();
    const WorldState* was = last && last->state().resident == now.resident ? &last->state() : nullptr;
    if (!last) {
        atlas_.clear();
        mesh_.clear();
    }
    if (was == nullptr) {
        textures_.clear();
        TARN_TRY(upload_falls(steps, world));
        TARN_TRY(land_.update(resources_, steps, now.resident->index.height_map));
    }
    const bool new_tiles = was == nullptr || was->tiles != now.tiles || was->pools != now.pools ||
                           was->live.water != now.live.water;
    const bool new_levels = was == nullptr || was->levels != now.levels;
    if (new_tiles || new_levels || most_runup_m(*was) != most_runup_m(now)) {
        const Drawing drawing(world);
        TARN_TRY(new_tiles ? upload_tiles(steps, drawing) : Result<void>{});
        TARN_TRY(mesh_.update(steps, drawing));
    }
    if (const bool new_shelter =
            was == nullptr || was->shelter != now.shelter || live_body_offset(*was) != live_body_offset(now);
        new_levels || new_shelter) {
        TARN_TRY(bodies_.update(steps, now, new_shelter));
    }
    begin_uploads(steps);
    if (!fixed_uploaded_) {
        fixed_.upload(steps);
        textures_.upload_own(steps);
    }
    if (was == nullptr || was->hulls != now.hulls) {
        TARN_TRY(upload_hulls(steps, world));
    }
    if (textures_.update(steps, world.waters(), loaded_waters_) || was == nullptr ||
        was->waters != now.waters) {
        TARN_TRY(upload_waters(steps, world));
    }
    TARN_TRY(steps.run());
    fixed_uploaded_ = true;
    name_resources();
    snapshot_ = world;
    return {};
}

Result<void> WorldCache::upload(Steps& steps, Name name, Owned& to, std::span<const std::byte> bytes) {
    TARN_TRY(fit_buffer(resources_, name, to, bytes.size()));
    steps.upload(*to, bytes);
    return {};
}

Result<void> WorldCache::upload_falls(Steps& steps, const Snapshot& world) {
    const std::vector<FallRecord> records = falls_of(world.info());
    refs_.fall_count = static_cast<std::uint32_t>(records.size());
    begin_uploads(steps);
    TARN_TRY(upload(steps, "falls", falls_, bytes_of(records)));
    return steps.run();
}

Result<void> WorldCache::upload_hulls(Steps& steps, const Snapshot& world) {
    write_hulls(world, hulls_);
    refs_.hull_vertex_count = static_cast<int>(hulls_.vertices.size());
    TARN_TRY(upload(steps, "hull_vertices", hull_vertices_, bytes_of(hulls_.vertices)));
    return upload(steps, "hull_places", hull_places_, bytes_of(hulls_.places));
}

Result<void> WorldCache::upload_waters(Steps& steps, const Snapshot& world) {
    refs_.has_algae =
        std::ranges::any_of(world.waters(), [](const WaterType& type) { return type.look.algae > 0; });
    refs_.has_tints = std::ranges::any_of(world.waters(), [](const WaterType& type) {
        const WaterLook& look = type.look;
        return std::tuple(look.foam_red, look.foam_green, look.foam_blue,
                          look.glow_red + look.glow_green + look.glow_blue) != std::tuple(1, 1, 1, 0);
    });
    refs_.wave_speeds = wave_speeds_of(world.waters());
    optics_.resize(world.waters().size());
    for (std::size_t water = 0; water < optics_.size(); ++water) {
        optics_[water] = optics_of(world.waters()[water], textures_.slot_of(water));
    }
    return upload(steps, "water_types", water_types_, bytes_of(optics_));
}

Result<void> WorldCache::upload_tiles(Steps& steps, const Drawing& drawing) {
    TARN_TRY(atlas_.update(steps, drawing, textures_.streams()));
    loaded_waters_ = atlas_.waters();
    if (const std::optional<Texel>& sea = drawing.snapshot().state().open_sea) {
        loaded_waters_.set(sea->water);
    }
    return {};
}

} // namespace tarn::render
