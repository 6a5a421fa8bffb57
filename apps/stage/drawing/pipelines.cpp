#include "stage/drawing/pipelines.hpp"

#include "stage/ground/chunks.hpp"
#include "stage/shaders/params.hpp"

#include <algorithm>

#include <spirv/stage_compose.frag.h>
#include <spirv/stage_edges.frag.h>
#include <spirv/stage_grass.vert.h>
#include <spirv/stage_ground.frag.h>
#include <spirv/stage_ground.vert.h>
#include <spirv/stage_ground_shadow.vert.h>
#include <spirv/stage_light.frag.h>
#include <spirv/stage_model.frag.h>
#include <spirv/stage_model.vert.h>
#include <spirv/stage_model_shadow.frag.h>
#include <spirv/stage_prop.frag.h>
#include <spirv/stage_prop_shadow.frag.h>
#include <spirv/stage_screen.vert.h>
#include <spirv/stage_stone.vert.h>
#include <spirv/stage_tone.frag.h>
#include <spirv/stage_tree.vert.h>
#include <spirv/stage_turned.vert.h>

namespace tarn::stage {

Pipelines::Shape Pipelines::shape_of(int kind) {
    switch (kind) {
    case kind_tree:
        return tree;
    case kind_stone:
    case kind_boulder:
        return stone;
    case kind_grass:
    case kind_reeds:
        return blades;
    default:
        return turned;
    }
}

Result<Pipelines> Pipelines::create(const gpu::Device& device) {
    Pipelines made;
    std::vector<VkDescriptorType> types(texture_binding + 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    std::fill_n(types.begin(), scenery_binding + 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    types[props_binding] = types[lights_binding] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    TARN_ASSIGN(made.scenery_layout, gpu::Layout::create(device, types, sizeof(DrawParams)));

    const std::vector<VkVertexInputAttributeDescription> attributes{
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(GroundVertex, position)},
        {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(GroundVertex, form)},
        {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(GroundVertex, cover)},
        {3, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(GroundVertex, bed)}};
    const auto pipeline = [&](const gpu::GraphicsDesc& desc) {
        return gpu::create_graphics(device, made.scenery_layout, desc);
    };
    TARN_ASSIGN(made.surfaces[ground], pipeline({stage_ground_vert,
                                                 stage_ground_frag,
                                                 {surface_format},
                                                 depth_format,
                                                 VK_COMPARE_OP_GREATER,
                                                 sizeof(GroundVertex),
                                                 attributes}));
    TARN_ASSIGN(made.casters[ground], pipeline({stage_ground_shadow_vert,
                                                {},
                                                {},
                                                depth_format,
                                                VK_COMPARE_OP_LESS,
                                                sizeof(GroundVertex),
                                                {attributes[0]}}));
    gpu::GraphicsDesc model{stage_model_vert,
                            stage_model_frag,
                            {surface_format},
                            depth_format,
                            VK_COMPARE_OP_GREATER,
                            sizeof(ModelVertex),
                            {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, position)},
                             {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, normal)},
                             {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ModelVertex, uv)},
                             {3, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, color)}}};
    TARN_ASSIGN(made.surfaces[mesh], pipeline(model));
    model.fragment = stage_model_shadow_frag;
    model.colors = {};
    model.depth_test = VK_COMPARE_OP_LESS;
    TARN_ASSIGN(made.casters[mesh], pipeline(model));
    const std::array<gpu::Spirv, ground> shapes{stage_tree_vert, stage_stone_vert, stage_grass_vert,
                                                stage_turned_vert};
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        TARN_ASSIGN(made.surfaces[shape],
                    pipeline({shapes[shape], stage_prop_frag, {surface_format}, depth_format}));
        TARN_ASSIGN(made.casters[shape],
                    pipeline({shapes[shape], stage_prop_shadow_frag, {}, depth_format, VK_COMPARE_OP_LESS}));
    }
    TARN_ASSIGN(made.light, pipeline({stage_screen_vert, stage_light_frag, {color_format}}));
    TARN_ASSIGN(
        made.compose,
        pipeline(
            {stage_screen_vert, stage_compose_frag, {color_format}, depth_format, VK_COMPARE_OP_ALWAYS}));

    TARN_ASSIGN(made.display_layout,
                gpu::Layout::create(device, std::vector(4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER),
                                    sizeof(DisplayParams)));
    TARN_ASSIGN(made.tone, gpu::create_graphics(device, made.display_layout,
                                                {stage_screen_vert, stage_tone_frag, {color_format}}));
    TARN_ASSIGN(made.edges, gpu::create_graphics(device, made.display_layout,
                                                 {stage_screen_vert, stage_edges_frag, {display_format}}));

    TARN_ASSIGN(made.nearest, gpu::create_sampler(device, VK_FILTER_NEAREST));
    TARN_ASSIGN(made.linear, gpu::create_sampler(device, VK_FILTER_LINEAR));
    TARN_ASSIGN(made.repeating,
                gpu::create_sampler(device, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT));

    std::vector<std::uint16_t> indices = Chunk::indices();
    made.chunk_index_count = static_cast<std::uint32_t>(indices.size());
    for (std::uint32_t quad = 0; quad < quads_per_draw; ++quad) {
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) {
            indices.push_back(static_cast<std::uint16_t>(4 * quad + corner));
        }
    }
    const auto bytes = std::as_bytes(std::span(indices));
    TARN_ASSIGN(made.indices, gpu::Buffer::create(device, bytes.size(), VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                                                  gpu::Memory::host));
    std::ranges::copy(bytes, made.indices.bytes());
    return made;
}

} // namespace tarn::stage
