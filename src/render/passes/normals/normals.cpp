#include "render/passes/normals/normals.hpp"

#include "render/passes/normals/normals_shared.glsl"
#include <algorithm>

namespace tarn::render {
namespace {

void add_debug_views(const Frame& frame, const Surface& surface) {
    constexpr auto names =
        std::to_array<std::string_view>({"medium", "displacement", "tiles", "sectors", "flow", "depth",
                                         "shore", "material", "normals", "smoothness", "foam"});
    static_assert(names.size() == show_foam + 1);
    const auto chosen = static_cast<int>(std::ranges::find(names, frame.given.debug_view) - names.begin());
    frame.steps.draw_last({.when = chosen <= show_foam,
                           .vertex = shaders::whole_target_vert,
                           .fragment = shaders::normals_debug_frag,
                           .parameters = SurfaceDebugParameters{chosen},
                           .targets = frame.color_target,
                           .vertices = whole_target_vertices,
                           .reads = {surface.all, frame.world.field}});
}

} // namespace

Surface add_normals(const Frame& frame, const Ref& materials, const Hits& hits, const Ref& scene_depth,
                    const Ref& hull_counts, const Splashes& splashes, const ScreenTiles& tiles,
                    const Nodes& nodes) {
    frame.steps.begin_pass("normals");
    const WorldRefs& world = frame.world;
    const Ref depths = frame.image("surface", Format::r32_float, frame.all_pixels);
    const Ref shading = frame.image("shading", Format::rgba16_float, frame.all_pixels);
    const Ref mixture = frame.image("mixture", Format::rgba16_float, frame.all_pixels);
    const Ref cover = frame.image("cover", Format::rgba8_unorm, frame.all_pixels);
    const Ref motion =
        frame.buffer("motion", frame.desc.target_motion ? area_of(frame.all_pixels) * sizeof(uint) : 0);
    const std::array outputs{depths.as("new_surface"), shading, mixture, cover, motion};
    const std::array patterns{world.water_textures,
                              Frame::host_or("foam_texture", frame.given.foam_texture, world.foam),
                              Frame::host_or("algae_texture", frame.given.algae_texture, world.algae)};
    const std::array inputs{tiles.table, scene_depth,          hull_counts,
                            materials,   frame.cascades.image, nodes.image};
    const auto shade = [&](int list, const plan::Shader& shader, std::initializer_list<uint> variants) {
        frame.steps.dispatch({.shader = shader,
                              .variants = variants,
                              .arguments = nodes.each_pixel_on(list),
                              .reads = {inputs, hits.either(), splashes.stirred, world.field, patterns},
                              .writes = {outputs}});
    };
    constexpr uint plain = with_lamps | with_host_ambient;
    shade(uneven_tiles, shaders::uneven_tiles_comp,
          {plain, plain | with_levels, plain | with_algae | with_paint | with_rapids});
    if (shares_shading(frame.view)) {
        constexpr uint blended =
            plain | with_pools | with_levels | with_rapids; // the nodes have seen to those
        shade(foamy_tiles, shaders::foamy_tiles_comp, {blended, blended | with_algae | with_paint});
        shade(clear_tiles, shaders::clear_tiles_comp, {blended | with_algae | with_stirring | with_paint});
    }
    const Surface surface{tiles, {depths, shading, mixture, cover, tiles.table, materials}, motion};
    add_debug_views(frame, surface);
    return surface;
}

} // namespace tarn::render
