#include "render/world_cache/body_table.hpp"

#include "core/try.hpp"
#include "render/shaderlib/world_shared.glsl"
#include "world/drawing.hpp"

#include <algorithm>

namespace tarn::render {
namespace {

std::uint32_t rows_for(std::size_t texels) {
    return static_cast<std::uint32_t>((texels + body_row - 1) / body_row);
}

} // namespace

// The records take whole rows. With live water each body has a twin that never rises, and the last record
// stands for none.
Result<void> BodyTable::update(Steps& steps, const WorldState& world, bool shelter_changed) {
    constexpr float never_m = -1e30F;
    const std::size_t count = world.resident->index.info.bodies.size();
    const std::size_t twins = live_body_offset(world);
    const std::uint32_t record_rows = rows_for(body_texels * (count + twins + 1));
    std::vector<vec4>& texels = texels_;
    texels.assign(std::size_t{record_rows} * body_row, {});
    starts_.clear();
    std::size_t end = texels.size();
    std::optional<std::size_t> sea_start;
    for (std::size_t body = 0; body <= count; ++body) {
        const LevelChange change = world.levels && body < count ? world.levels->bodies[body] : LevelChange{};
        vec4& head = texels[body_texels * body] = {change.rise_m, std::max(change.backed_up_to_m, never_m), 0,
                                                   widest_beach_m};
        if (const ShelterGrid* grid = body < count ? world.shelter->grid_of(body) : nullptr) {
            const Lattice& lattice = grid->lattice;
            const bool at_sea = world.resident->meets_the_sea(static_cast<std::uint16_t>(body));
            if (!at_sea || !sea_start) { // only the sea's grid is shared
                starts_.emplace_back(grid, end);
                sea_start = at_sea ? end : sea_start;
                end += grid->nodes.size();
            }
            head.z = static_cast<float>(at_sea ? *sea_start : starts_.back().second);
            head.w = grid->beach_m;
            texels[body_texels * body + 1] = {lattice.first.x, lattice.first.y,
                                              at_sea ? lattice.step : -lattice.step,
                                              lattice.size.x + body_row * lattice.size.y};
        }
    }
    const vec4 unmoved = texels[body_texels * count];
    texels[body_texels * (count + twins)] = unmoved;
    for (std::size_t body = 0; body < twins; ++body) {
        const vec4* own = &texels[body_texels * body];
        texels[body_texels * (count + body)] = {unmoved.x, unmoved.y, own[0].z, own[0].w};
        texels[body_texels * (count + body) + 1] = own[1];
    }
    const std::uint32_t rows = rows_for(end);
    const bool grows = rows > rows_;
    if (grows) {
        rows_ = 0;
        TARN_ASSIGN(image_, resources_.create("bodies", {.kind = plan::ResourceKind::image,
                                                         .uses = bits_of(Use::sampled, Use::copy_destination),
                                                         .format = Format::rgba32_float,
                                                         .width = body_row,
                                                         .height = rows}));
        rows_ = rows;
    }
    if (grows || shelter_changed) {
        texels.resize(std::size_t{rows} * body_row);
        for (const auto& [grid, start] : starts_) {
            std::ranges::copy(grid->nodes, texels.begin() + static_cast<std::ptrdiff_t>(start));
        }
    }
    steps.begin();
    steps.begin_pass("world");
    steps.upload(*image_, std::as_bytes(std::span(texels)), {0, 0, body_row, rows_for(texels.size())});
    return steps.run();
}

} // namespace tarn::render
