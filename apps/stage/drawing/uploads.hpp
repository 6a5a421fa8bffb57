// A survey's meshes, props and textures in the device's memory.
#pragma once

#include "host/frame.hpp"
#include "stage/ground/survey.hpp"

#include <unordered_map>

namespace tarn::stage {

class Uploads {
public:
    /// Records the upload of what `survey` does not share with the last one.
    Result<void> update(host::Frame& frame, const std::shared_ptr<const Survey>& survey);

    /// In `ground`.
    [[nodiscard]] std::int32_t first_vertex(const Chunk& chunk) const {
        return places_.at(&chunk) * Chunk::vertex_count;
    }
    /// In `props`, where a list's batches follow one another.
    [[nodiscard]] int first_prop(const DrawList& list) const { return first_props_.at(&list); }

    gpu::Buffer ground, props, model_vertices;
    gpu::Image sky, foam, algae; // each is empty where the setting has none
    std::vector<gpu::Image> model_textures;

private:
    Result<void> update_ground(host::Frame& frame, std::span<const DrawList* const> lists);
    Result<void> update_props(host::Frame& frame, std::span<const DrawList* const> lists);
    Result<void> update_models(host::Frame& frame, const ModelSet& models);

    std::shared_ptr<const Survey> survey_; // keeps the addresses below from being used again
    std::unordered_map<const Chunk*, std::int32_t> places_;
    std::unordered_map<const DrawList*, int> first_props_;
};

} // namespace tarn::stage
