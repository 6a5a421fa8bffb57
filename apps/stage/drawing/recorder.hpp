// Records whole frames, scenery and water, into a host's command buffers. It never submits or waits.
#pragma once

#include "stage/drawing/scenery.hpp"

namespace tarn::stage {

/// The images of one picture, which later pictures use again.
struct Targets {
    Scenery scenery{};
    std::optional<View> water{};
    ViewDesc water_desc{};
    gpu::Image color{}, depth{}; // with the water
    gpu::Buffer positions{};     // see ViewFrame::surface_positions
    gpu::Image toned{};
    gpu::Image finished{}; // in `display_format`
};

/// A picture that has been begun. Beginning another in the same targets abandons it.
struct PendingPicture {
    Targets* targets;
    Snapshot world;
    PictureContents contents;
    std::deque<Scenery::Step> steps; // that are yet to be recorded
};

/// Destroy the targets that it has drawn into first.
class Recorder {
public:
    static Result<Recorder> create(const gpu::Device& device, const HostDevice& host,
                                   std::uint32_t frames_in_flight);

    /// Makes the water's pipelines for such a shot, which would otherwise hold up its first frame.
    Result<void> warm_up(Targets& targets, const Shot& shot);

    /// The survey's setting takes the place of the shot's, and `world` must have the survey's ground. More
    /// `slices` make more and shorter steps.
    static Result<PendingPicture> begin(Targets& targets, std::shared_ptr<const Survey> survey,
                                        Snapshot world, Shot shot, int slices = 1);

    /// Records the next step, which must exist. Steps in frames of their own let other work run between them.
    Result<void> step(host::Frame& frame, PendingPicture& picture) const;

    /// Records all that is left, up to `Targets::finished`. Call it once in a frame at most.
    Result<void> finish(host::Frame& frame, PendingPicture& picture, const Stirring* stirring = nullptr);

    /// Likewise, for async compute. `meanwhile` runs on the graphics queue beside the compute part.
    Result<void> finish_split(host::Frame& frame, const SplitCommands& parts, VkCommandBuffer meanwhile,
                              PendingPicture& picture, const Stirring* stirring = nullptr);

    Renderer renderer;

private:
    Recorder(const gpu::Device& device, Renderer water, Pipelines pipelines)
        : renderer(std::move(water)), device_(&device), pipelines_(std::move(pipelines)) {}

    Result<void> fit_water(host::Frame& frame, Targets& targets, const Shot& shot);
    Result<void> record_water(const SplitCommands& parts, VkCommandBuffer meanwhile,
                              const PendingPicture& picture);
    Result<void> record_display(host::Frame& frame, const PendingPicture& picture) const;

    const gpu::Device* device_;
    Pipelines pipelines_;
};

} // namespace tarn::stage
