#include "stage/drawing/uploads.hpp"

#include <algorithm>

namespace tarn::stage {
namespace {

using gpu::Use;

constexpr std::size_t chunk_bytes = sizeof(GroundVertex) * Chunk::vertex_count;
constexpr std::int32_t no_place = -1;

/// True if it had to be made anew, and so is empty.
Result<bool> reserve(host::Frame& frame, gpu::Buffer& buffer, std::size_t bytes, VkBufferUsageFlags usage) {
    if (buffer.size > bytes) {
        return false;
    }
    frame.retire(buffer);
    TARN_ASSIGN(buffer, gpu::Buffer::create(frame.device(), bytes + bytes / 2, usage, gpu::Memory::device));
    return true;
}

void copy(const host::Frame& frame, VkBuffer from, gpu::Buffer& to, std::span<const VkBufferCopy> regions) {
    if (!regions.empty() && regions.front().size > 0) {
        gpu::use(frame.device(), frame.commands, to, Use::transfer_write);
        vkCmdCopyBuffer(frame.commands, from, to.handle, static_cast<std::uint32_t>(regions.size()),
                        regions.data());
    }
    gpu::use(frame.device(), frame.commands, to, Use::geometry);
}

Result<void> upload(host::Frame& frame, const PackedTexture& texture, gpu::Image& image) {
    frame.retire(image);
    if (texture.texels.empty()) {
        return {};
    }
    TARN_ASSIGN(image, gpu::Image::create(frame.device(), {.format = VK_FORMAT_R16G16B16A16_SFLOAT,
                                                           .width = texture.width,
                                                           .height = texture.height,
                                                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                                           .levels = texture.levels,
                                                           .queues = gpu::Queues::both}));
    return frame.upload(std::as_bytes(std::span(texture.texels)), sizeof texture.texels[0], image);
}

} // namespace

Result<void> Uploads::update(host::Frame& frame, const std::shared_ptr<const Survey>& survey) {
    if (survey == survey_) {
        return {};
    }
    const std::shared_ptr<const Survey> last = std::exchange(survey_, nullptr); // none, after a failure
    if (!last) {
        places_.clear();
    }
    std::vector<const DrawList*> lists{&survey->camera, &survey->mirror};
    const auto address = [](const DrawList& list) { return &list; };
    std::ranges::transform(survey->cascades, std::back_inserter(lists), address);
    std::ranges::transform(survey->faces, std::back_inserter(lists), address);
    TARN_TRY(update_ground(frame, lists));
    TARN_TRY(update_props(frame, lists));
    if (!last || last->textures != survey->textures) {
        TARN_TRY(upload(frame, survey->textures->sky, sky));
        TARN_TRY(upload(frame, survey->textures->foam, foam));
        TARN_TRY(upload(frame, survey->textures->algae, algae));
    }
    if (!last || last->models != survey->models) {
        TARN_TRY(update_models(frame, *survey->models));
    }
    survey_ = survey;
    return {};
}

Result<void> Uploads::update_ground(host::Frame& frame, std::span<const DrawList* const> lists) {
    const auto before = std::exchange(places_, {});
    for (const DrawList* list : lists) {
        for (const auto& chunk : list->chunks) {
            places_.emplace(chunk.get(), no_place);
        }
    }
    TARN_ASSIGN(const bool emptied,
                reserve(frame, ground, places_.size() * chunk_bytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    std::vector<bool> taken(ground.size / chunk_bytes);
    std::size_t missing = places_.size();
    for (auto& [chunk, place] : places_) {
        if (const auto kept = before.find(chunk); kept != before.end() && !emptied) {
            place = kept->second;
            taken[place] = true;
            --missing;
        }
    }
    TARN_ASSIGN(const host::BufferRange staged, frame.allocate(missing * chunk_bytes));
    std::vector<VkBufferCopy> regions;
    auto next = taken.begin();
    for (auto& [chunk, place] : places_) {
        if (place == no_place) {
            next = std::find(next, taken.end(), false);
            place = static_cast<std::int32_t>(next++ - taken.begin());
            const std::size_t offset = regions.size() * chunk_bytes;
            std::memcpy(staged.bytes + offset, chunk->vertices.data(), chunk_bytes);
            regions.push_back({staged.offset + offset, place * chunk_bytes, chunk_bytes});
        }
    }
    copy(frame, staged.buffer, ground, regions);
    return {};
}

Result<void> Uploads::update_props(host::Frame& frame, std::span<const DrawList* const> lists) {
    first_props_.clear();
    std::size_t count = 0;
    for (const DrawList* list : lists) {
        first_props_[list] = static_cast<int>(count);
        for (const PropBatch& batch : list->props) {
            count += batch.props.size();
        }
    }
    const std::size_t bytes = count * sizeof(Instance);
    TARN_TRY(reserve(frame, props, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    TARN_ASSIGN(const host::BufferRange staged, frame.allocate(bytes));
    std::byte* next = staged.bytes;
    for (const DrawList* list : lists) {
        for (const PropBatch& batch : list->props) {
            next = std::ranges::copy(std::as_bytes(std::span(batch.props)), next).out;
        }
    }
    copy(frame, staged.buffer, props, std::array{VkBufferCopy{staged.offset, 0, bytes}});
    return {};
}

Result<void> Uploads::update_models(host::Frame& frame, const ModelSet& models) {
    frame.retire(model_textures);
    for (const ModelSet::Mesh& mesh : models.meshes) {
        TARN_TRY(upload(frame, mesh.texture, model_textures.emplace_back()));
    }
    const std::span vertices(models.vertices);
    TARN_TRY(reserve(frame, model_vertices, vertices.size_bytes(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    TARN_ASSIGN(const host::BufferRange staged, frame.write(vertices));
    copy(frame, staged.buffer, model_vertices,
         std::array{VkBufferCopy{staged.offset, 0, vertices.size_bytes()}});
    return {};
}

} // namespace tarn::stage
