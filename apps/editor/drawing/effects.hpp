// What the editor does to the stage's finished pictures.
#pragma once

#include "editor/navigator.hpp"
#include "stage/drawing/recorder.hpp"

namespace tarn::editor {

class Effects {
public:
    static Result<Effects> create(const gpu::Device& device);

    /// Contours and shaded relief over `Targets::finished`, for a camera that looks straight down.
    Result<void> add_relief(host::Frame& frame, stage::Targets& targets, const Camera& camera,
                            const std::shared_ptr<const Terrain>& terrain);

    /// Makes `changes` hold `now` wherever that differs from `before`, and clears the rest.
    Result<void> find_changes(host::Frame& frame, gpu::Image& before, gpu::Image& now,
                              gpu::Image& changes) const;

    /// Shaded relief, with `picture` draped over it if there is one. That was taken through `earlier`.
    Result<gpu::Image*> stand_in(host::Frame& frame, const Land& land, const Lens& lens, gpu::Image* picture,
                                 const Lens& earlier);

private:
    Result<void> upload_heights(host::Frame& frame, const Terrain& terrain);
    Result<void> fill(host::Frame& frame, VkPipeline pipeline, const std::array<gpu::Image*, 3>& inputs,
                      gpu::Image& target, VkSampler sampler) const;

    gpu::Layout layout_;
    gpu::Pipeline relief_, changes_, drape_;
    gpu::Owned<VkSampler> nearest_, linear_;
    gpu::Image heights_, sketch_relief_, sketch_drape_, draped_;
    std::weak_ptr<const Terrain> uploaded_;
};

} // namespace tarn::editor
